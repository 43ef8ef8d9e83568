"""What the editor's pages share: the reading in hand, and a keyboard that pages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from bot.i18n import Voice
from bot.presentation.keyboard import Keyboard
from bot.reading.dataset import Attempt, Draft
from bot.reading.melt import Melt
from bot.reading.spec import Spec
from bot.reply import Button, Reply, in_rows, text

PAGE_SIZE = 16  # With the longest labels, a keyboard stays under Telegram's 4 KB or so.
LONGEST_LABEL = 28
Lazy = Callable[[], Button]  # Only the buttons of the page in view are made and stored.


@dataclass(frozen=True)
class Editing:
    attempt: Attempt
    arguments: Sequence[int]  # of the view; after a page's own comes its first button's place
    t: Voice
    keyboard: Keyboard

    @property
    def draft(self) -> Draft:
        if self.attempt.draft is None:
            raise LookupError
        return self.attempt.draft

    @property
    def melt(self) -> Melt:
        if self.draft.melt is None:
            raise LookupError
        return self.draft.melt

    @property
    def labels(self) -> Sequence[str]:
        source = self.attempt.draft or self.attempt.reading
        return source.labels if source else ()

    def change(self, label: str, spec: Spec, view: str) -> Button:
        before = self.draft.spec
        reads_the_same = (spec.roles, spec.sources) == (before.roles, before.sources)
        basis = {} if reads_the_same else {"basis": before.encoded()}
        return self.keyboard.step(label, basis | {"reading": spec.encoded()}, view)

    def done(self) -> Button:
        """Accepts the reading as it now stands."""
        label, draft = self.t("Done"), self.attempt.draft
        return (
            self.change(label, draft.spec, "card") if draft else self.keyboard.view(label, "card")
        )

    def later(self, label: str, spec: Callable[[], Spec], view: str) -> Lazy:
        return lambda: self.change(label, spec(), view)

    def link(self, label: str, view: str) -> Lazy:
        return partial(self.keyboard.view, label, view)


@dataclass(frozen=True)
class Page:
    prompt: str
    buttons: Sequence[Lazy]
    back: str = "fix"
    arguments: int = 0  # how many of the view's are its own
    width: int = 2

    def reply(self, editing: Editing, name: str) -> Reply:
        own, start = (
            editing.arguments[: self.arguments],
            sum(editing.arguments[self.arguments :][:1]),
        )
        shown = [make() for make in self.buttons[start : start + PAGE_SIZE]]
        turns = [("‹", start - PAGE_SIZE), ("›", start + PAGE_SIZE)]
        arrows = [
            editing.keyboard.view(arrow, f"{name}:{','.join(map(str, [*own, at]))}")
            for arrow, at in turns
            if 0 <= at < len(self.buttons)
        ]
        exits = [*editing.keyboard.back(editing.t, self.back), editing.done()]
        rows = [*in_rows(shown, self.width), arrows, exits]
        return Reply([text(self.prompt)], [row for row in rows if row])


def page_of(place: int) -> int:
    return place - place % PAGE_SIZE


def ticked(label: str, is_on: bool) -> str:
    return f"✓ {label}" if is_on else label
