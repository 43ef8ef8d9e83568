"""A hand-worked kappa's mark in words, for one student or for a class."""

from collections import Counter
from collections.abc import Sequence

import kappa
from bot.classroom.homework import StudentWork, class_work, table_in, typed_work
from bot.classroom.slips import Mark, Slip, mark
from bot.i18n import N_, Voice, voice
from bot.presentation.quiz_questions import CONCEPTS
from bot.presentation.spreadsheets import Value, workbook
from bot.problems import Cause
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
    Slip.OVER_CHANCE: N_("It was divided by pₑ. The denominator is 1 − pₑ."),
    Slip.OVER_OBSERVED: N_("It was divided by pₒ. The denominator is 1 − pₑ."),
    Slip.ONE_PRODUCT: N_("pₑ has only the first category's product. Add those of all categories."),
    Slip.COMPLEMENT: N_("That is (1 − pₒ) / (1 − pₑ). κ is 1 minus that."),
}
_SLIP_NAMES = {
    Slip.OBSERVED: N_("pₒ given as κ"),
    Slip.EVEN_CHANCE: N_("pₑ taken as an even chance"),
    Slip.NO_DENOMINATOR: N_("Not divided by 1 − pₑ"),
    Slip.POOLED: N_("The raters' totals pooled"),
    Slip.EARLY_ROUNDING: N_("Rounded too early"),
    Slip.TRUNCATED: N_("Cut off, not rounded"),
    Slip.SWAPPED: N_("Cells swapped"),
    Slip.CHANCE: N_("pₑ given as κ"),
    Slip.OVER_CHANCE: N_("Divided by pₑ"),
    Slip.OVER_OBSERVED: N_("Divided by pₒ"),
    Slip.ONE_PRODUCT: N_("pₑ from one category"),
    Slip.COMPLEMENT: N_("1 − κ given as κ"),
}
SYMBOLS = {"po": "pₒ", "pe": "pₑ", "kappa": "κ"}
_MOST_MISTAKES = 6
Mistakes = Counter[Slip | str]  # how many students made a slip, or missed a concept


def verdict(marks: dict[str, Mark], t: Voice, shows_key: bool = True) -> list[Block]:
    is_right = all(each.is_right for each in marks.values())
    heading = "✓ " + t("Right, to the digits given") if is_right else "✗ " + t("Not quite")

    def line(symbol: str, own: Mark) -> str:
        given, right = (
            t.number(float(own.given.value), own.given.places),
            t.number(own.right, max(4, own.given.places)),
        )
        told = t("{name} = {right}; you gave {given}", name=symbol, right=right, given=given)
        return f"{'✓' if own.is_right else '✗'} {told if shows_key else f'{symbol} = {given}'}"

    lines = [line(symbol, marks[name]) for name, symbol in SYMBOLS.items() if name in marks]
    is_unnamed = not (shows_key or any(each.slip for each in marks.values()))
    return [title(heading), text(*lines), text("" if is_unnamed else _diagnosis(marks, t))]


def checked(job: tuple[str, str], _: object) -> tuple[list[Block], str]:
    """The verdict on one typed answer, and its counts."""
    work = typed_work(job[0])
    assert work.table is not None
    counts = " ".join(map(str, work.table.counts.ravel()))
    return verdict(mark(work.table, work.answers), voice(job[1])), counts


def marked_file(job: tuple[str, str], files: Sequence[LocalFile]) -> Reply:
    """The job's words may give one table for the whole class."""
    words, t = job[0], voice(job[1])
    shared = table_in(words, Cause.BAD_CHECK) if any(map(str.isdecimal, words)) else None
    names, works = class_work(files[0], shared)
    each = [mark(work.table, work.answers) if work.table else {} for work in works]
    marked = [_marked(work, marks, t) for work, marks in zip(works, each, strict=True)]
    mistakes: Mistakes = Counter(
        next((m.slip for m in own.values() if m.slip), "other")
        for own in each
        if not all(m.is_right for m in own.values())
    )
    header: list[Value] = [*names, t("Mark"), "κ", "pₒ", "pₑ", t("Note")]
    rows = [[*work.row, *row] for work, row in zip(works, marked, strict=True)]
    right, unread = (
        sum(row[0] == word for row in marked) for word in (t("right"), t("unreadable"))
    )
    lines = [t("Right answers: {right} of {count}.", right=right, count=len(works))]
    lines += [t("Rows that I could not read: {count}.", count=unread)] if unread else []
    blocks = [text(*lines), *mistakes_block(mistakes, len(works), t)]
    return Reply(blocks, attachment=workbook("marked", {t("Mark"): [header, *rows]}))


def mistakes_block(mistakes: Mistakes, students: int, t: Voice) -> list[Block]:
    lines = [
        f"{count}/{students} · {_mistake_name(each, t)}"
        for each, count in mistakes.most_common(_MOST_MISTAKES)
    ]
    return [title(t("What the class got wrong")), text(*lines)] if lines else []


def mistakes_sheet(mistakes: Mistakes, t: Voice) -> list[list[Value]]:
    rows: list[list[Value]] = [
        [_mistake_name(each, t), count] for each, count in mistakes.most_common()
    ]
    return [[t("What the class got wrong"), t("Students")], *rows]


def _mistake_name(mistake: Slip | str, t: Voice) -> str:
    if isinstance(mistake, Slip):
        return t(_SLIP_NAMES[mistake])
    return t(CONCEPTS[mistake]) if mistake in CONCEPTS else t("Other slips")


def _marked(work: StudentWork, marks: dict[str, Mark], t: Voice) -> list[Value]:
    if work.table is None or "kappa" not in work.answers:
        return [t("unreadable")]
    result = kappa.cohen(work.table)
    is_right = all(each.is_right for each in marks.values())
    wrong = [f"✗ {SYMBOLS[name]}" for name, each in marks.items() if not each.is_right]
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
