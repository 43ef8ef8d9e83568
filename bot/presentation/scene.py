"""What a view is, and all that it is given."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bot.analysis import Findings, Report
from bot.i18n import Voice, clip
from bot.presentation import terms
from bot.presentation.keyboard import Keyboard
from bot.reading.dataset import Draft
from bot.reply import Block, Button, Reply, in_rows, text

_PAGE = 24


def _always(_: "Scene") -> bool:
    return True


def _never(_: "Scene") -> bool:
    return False


@dataclass(frozen=True)
class View:
    name: str  # in a button's data, and in `view=`
    render: Callable[["Scene"], list[Reply]]
    label: str = ""  # of its button
    menu: str = "card"  # the view that has that button
    place: int = 100  # among the buttons there
    applies: Callable[["Scene"], bool] = _always
    is_abridged: Callable[["Scene"], bool] = _never  # Then the workbook follows it.
    keeps_the_card: bool = True  # It comes in a message beside the card.
    is_for_the_paper: bool = False  # Then numbers must first be settled as scores or codes.


@dataclass(frozen=True)
class Scene:
    findings: Findings
    reports: Sequence[Report]  # all of the findings', or the one that `keyboard.part` names
    t: Voice
    keyboard: Keyboard
    views: Iterable[View]
    draft: Draft | None = None
    page: int = 0
    round_id: str | None = None
    since_before: Sequence[Block] = ()
    is_discreet: bool = False  # Nothing may single out an item.

    @property
    def only(self) -> Report | None:
        return self.reports[0] if len(self.reports) == 1 else None

    def menu(self, of: str) -> list[Sequence[Button]]:
        offered = [v for v in self.views if v.menu == of and v.label and v.applies(self)]
        return in_rows([self.keyboard.view(self.t(view.label), view.name) for view in offered], 3)

    def which_part(self, view: str) -> Reply:
        """For a view of one result, where there are several."""
        t, keyboard, start = self.t, self.keyboard, self.page
        buttons = [
            keyboard.view_of(clip(terms.title_of(report, t) or t("Overall"), 32), view, at)
            for at, report in list(enumerate(self.reports))[start : start + _PAGE]
        ]
        if start + _PAGE < len(self.reports):
            buttons.append(keyboard.view("›", f"{view}:{start + _PAGE}"))
        return Reply([text(t("For which one?"))], [*in_rows(buttons, 2), keyboard.back(t)])
