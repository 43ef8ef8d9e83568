"""Fresh exercises whose wrong options are the usual slips."""

import random
from dataclasses import dataclass
from decimal import Decimal

import kappa
from bot.classroom.slips import Slip, wrong_answers

LEVELS = ("easy", "medium", "hard")
_OPTIONS = 4


@dataclass(frozen=True)
class Exercise:
    table: kappa.Table
    options: list[tuple[Decimal, Slip | None]]  # None marks the right one

    @property
    def correct(self) -> int:
        return [slip for _, slip in self.options].index(None)


def exercise(level: str, seed: int) -> Exercise:
    """The same level and seed always give the same exercise."""
    chance = random.Random(seed)
    while True:
        table = _table(level, chance)
        value = kappa.cohen(table).value
        if value is None or value < 0.1:
            continue
        options: dict[Decimal, Slip | None] = {kappa.rounded(value, 2): None}
        for slip, wrong in wrong_answers(table):
            # An option a hundredth away would test rounding, not understanding.
            if wrong is not None and abs(wrong - value) > 0.02 and slip not in options.values():
                options.setdefault(kappa.rounded(wrong, 2), slip)
        if len(options) >= _OPTIONS:
            return Exercise(table, chance.sample(list(options.items())[:_OPTIONS], _OPTIONS))


def _table(level: str, chance: random.Random) -> kappa.Table:
    if level == "easy":
        b, c, a = 5 * chance.randint(1, 3), 5 * chance.randint(1, 3), 5 * chance.randint(2, 12)
        return kappa.Table([[a, b], [c, 100 - a - b - c]])
    k = range(3 if level == "hard" else 2)
    return kappa.Table([[chance.randint(*((8, 60) if i == j else (1, 14))) for j in k] for i in k])
