"""A hand-worked kappa's mark in words, for one student or for a class."""

from collections.abc import Sequence

import kappa
from bot.classroom.homework import Work, class_work
from bot.classroom.slips import Mark, Slip, mark
from bot.i18n import N_, Voice, voice
from bot.presentation.spreadsheets import Value, workbook
from bot.reading import LocalFile
from bot.reply import Block, Reply, text, title

SLIPS = {
    Slip.OBSERVED: N_("That is the observed agreement; κ also takes chance out."),
    Slip.EVEN_CHANCE: N_(
        "pₑ was taken as an even chance, such as ½. It comes from the raters' totals."
    ),
    Slip.NO_DENOMINATOR: N_("That is pₒ − pₑ; it still has to be divided by 1 − pₑ."),
    Slip.POOLED: N_("The two raters' totals were pooled, which gives Scott's π. Keep them apart."),
    Slip.EARLY_ROUNDING: N_("It was rounded too early. Keep four decimals until the end."),
    Slip.TRUNCATED: N_("The last digit was cut off, not rounded."),
    Slip.SWAPPED: N_("Cells were swapped. The agreements are the first and the last count."),
    Slip.CHANCE: N_("That is the chance agreement, pₑ, not κ."),
}
_SYMBOLS = {"kappa": "κ", "po": "pₒ", "pe": "pₑ"}


def verdict(marks: dict[str, Mark], t: Voice) -> list[Block]:
    is_right = all(each.is_right for each in marks.values())
    heading = "✓ " + t("Right, to the digits given") if is_right else "✗ " + t("Not quite")
    lines = [
        f"{'✓' if each.is_right else '✗'} "
        + t(
            "{name} = {right}; you gave {given}",
            name=symbol,
            right=t.number(each.right, max(4, each.given.places)),
            given=t.number(float(each.given.value), each.given.places),
        )
        for name, symbol in _SYMBOLS.items()
        if (each := marks.get(name))
    ]
    return [title(heading), text(*lines), text(_diagnosis(marks, t))]


def marked_file(language: str, files: Sequence[LocalFile]) -> Reply:
    t = voice(language)
    names, works = class_work(files[0])
    marked = [_marked(work, t) for work in works]
    right = sum(row[0] == t("right") for row in marked)
    header = [*names, t("Mark"), "κ", "pₒ", "pₑ", t("Note")]
    rows = [[*work.row, *row] for work, row in zip(works, marked, strict=True)]
    summary = t("Right answers: {right} of {count}.", right=right, count=len(works))
    return Reply([text(summary)], attachment=workbook("marked", {t("Mark"): [header, *rows]}))


def _marked(work: Work, t: Voice) -> list[Value]:
    if work.table is None or "kappa" not in work.answers:
        return [t("unreadable")]
    marks = mark(work.table, work.answers)
    result = kappa.cohen(work.table)
    is_right = all(each.is_right for each in marks.values())
    wrong = [f"✗ {_SYMBOLS[name]}" for name, each in marks.items() if not each.is_right]
    figures = result.value, result.observed, result.expected
    return [
        t("right") if is_right else t("wrong"),
        *figures,
        " ".join([*wrong, _diagnosis(marks, t)]).strip(),
    ]


def _diagnosis(marks: dict[str, Mark], t: Voice) -> str:
    if all(each.is_right for each in marks.values()):
        return ""
    slip = next((each.slip for each in marks.values() if each.slip), None)
    if slip is None:
        return t("That matches none of the usual slips. Compare it with the steps.")
    return t("Likely slip:") + " " + t.after_colon(t(SLIPS[slip]))
