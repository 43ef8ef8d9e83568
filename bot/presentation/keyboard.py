"""The buttons of one reply. Those that change the reading are stored with a recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.i18n import Voice
from bot.reply import Button, action

VIEW, CHOICE, RENAME, RESOLVE, NEXT_ROUND = "v", "c", "n", "resolve", "next"
Step = tuple[dict[str, str], str]  # the options to change, and the view to show then


class Address(NamedTuple):
    """A view's name, and its page or the choices made on it so far: `order:2,0,1`."""

    name: str
    numbers: Sequence[int] = ()

    @classmethod
    def of(cls, view: str) -> "Address":
        name, _, listed = view.partition(":")
        return cls(name, [int(number) for number in listed.split(",") if number.isdecimal()])

    def __str__(self) -> str:
        return f"{self.name}:{','.join(map(str, self.numbers))}" if self.numbers else self.name


@dataclass
class Keyboard:
    recipe_id: str
    next_id: str  # of the recipe that will hold `steps`
    part: int | None = None  # which attribute or student is in view
    steps: list[Step] = field(default_factory=list)
    choices: list[dict[str, str]] = field(default_factory=list)  # for `ask --json`

    def view(self, label: str, view: str) -> Button:
        return self.view_of(label, view, self.part)

    def view_of(self, label: str, view: str, part: int | None) -> Button:
        return Button(label, action(VIEW, self.recipe_id, view, "" if part is None else part))

    def step(self, label: str, changes: Mapping[str, str], view: str = "card") -> Button:
        self.steps.append((dict(changes), view))
        return Button(label, action(CHOICE, self.next_id, len(self.steps) - 1))

    def choice(self, label: str, changes: Mapping[str, str], view: str = "card") -> Button:
        """An answer to a question, which can also be typed as options."""
        typed = " ".join(f"{name}={value}" for name, value in changes.items())
        self.choices.append({"label": label, "options": typed})
        return replace(self.step(label, changes, view), typed=typed)

    def back(self, t: Voice, view: str = "card") -> list[Button]:
        return [self.view(t("‹ Back"), view)]
