"""Which replies each view of a reading makes."""

from collections.abc import Sequence

from bot.analysis import Design, Report
from bot.i18n import Voice, clip
from bot.presentation import card, notes, paragraph
from bot.presentation.code import code
from bot.presentation.details import details, is_abridged
from bot.presentation.disagreements import disagreements
from bot.presentation.export import export
from bot.presentation.keys import Keys
from bot.presentation.steps import steps
from bot.reading.dataset import Reading
from bot.reply import Button, Reply, in_rows, text

_PAGE = 40
_LONGEST_COPY = 256


def show(
    view: str, reading: Reading, reports: Sequence[Report], t: Voice, keys: Keys
) -> list[Reply]:
    """`reports` are all of the reading's, or the one that `keys.part` names."""
    name, _, page = view.partition(":")
    first, is_several = reports[0], len(reports) > 1

    def workbook() -> Reply:
        about = text(t("Every figure and table, unrounded."))
        return Reply([about], attachment=export(reports, reading.has_key, t))

    if name in ("details", "steps", "code") and is_several:
        return [_which_part(name, int(page) if page.isdecimal() else 0, reports, t, keys)]
    if name == "details":
        fix = [[keys.view(t("Change the reading"), "fix")]] * (first.design is not Design.REPORTED)
        return [
            Reply(details(first, t), [*fix, keys.back(t)]),
            *([workbook()] if is_abridged(first) else []),
        ]
    if name == "steps":
        return [Reply(steps(first, t), [keys.back(t)])]
    if name == "code":
        blocks, data = code(first, t)
        return [
            Reply(blocks, [keys.back(t, "report")]),
            *([Reply(attachment=data)] if data else []),
        ]
    if name == "report":
        buttons = [keys.view(t("R and Python"), "code")]
        if not is_several:
            line = paragraph.one_line(first, t)[:_LONGEST_COPY]
            buttons.insert(0, Button(t("Copy the line"), copy=line))
        rest = [workbook()] if len(reports) > paragraph.MOST_REPORTED else []
        return [Reply(paragraph.write_up(reports, t), [buttons, keys.back(t)]), *rest]
    if name == "chart":
        from bot.presentation.chart import MOST_PLOTTED, chart  # Only workers load matplotlib.

        caption = [] if is_several else [text(paragraph.one_line(first, t))]
        rest = [workbook()] if len(reports) > MOST_PLOTTED else []
        return [Reply(caption, attachment=chart(reports, t)), *rest]
    if name == "disagreements":
        blocks, sheet = disagreements(reports, t)
        return [Reply(blocks, attachment=sheet) if sheet else Reply(blocks, [keys.back(t)])]
    if name == "export":
        return [workbook()]
    rest = [workbook()] if len(reports) > card.MOST_SUMMARISED else []
    return [_card(reading, reports, t, keys), *rest]


def _card(reading: Reading, reports: Sequence[Report], t: Voice, keys: Keys) -> Reply:
    blocks = card.summary(reports, reading.has_key, t) if reports[1:] else card.card(reports[0], t)
    buttons = card.keyboard(reports, t, keys)
    if keys.part is not None:
        return Reply(blocks, [*buttons, [keys.view_of(t("‹ All results"), "card", None)]])
    buttons += notes.offers(reading, t, keys)
    if reading.menu.layout != "table":
        buttons.append([keys.view(t("Change the reading"), "fix")])
    return Reply([*blocks, notes.notes(reading, t)], buttons)


def _which_part(view: str, start: int, reports: Sequence[Report], t: Voice, keys: Keys) -> Reply:
    parts = list(enumerate(reports))[start : start + _PAGE]
    buttons = [keys.view_of(clip(report.dataset.name or "", 24), view, at) for at, report in parts]
    if start + _PAGE < len(reports):
        buttons.append(keys.view("›", f"{view}:{start + _PAGE}"))
    return Reply([text(t("For which one?"))], [*in_rows(buttons, 2), keys.back(t)])
