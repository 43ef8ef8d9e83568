"""The one shape of data: who gave which label to which item, on which occasion."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, get_args

import numpy as np

from kappa.arrays import Ints
from kappa.labels import Categories

Level = Literal["nominal", "ordinal", "interval", "ratio", "continuous", "ranks", "sets"]
LEVELS: tuple[Level, ...] = get_args(Level)
NUMERIC_LEVELS: tuple[Level, ...] = ("interval", "ratio", "continuous", "ranks")
MOST_STEPS = 21  # of a rating scale: 0 to 20, or 0 to 10 in halves
_FEWEST_MEASUREMENTS = 11
_SELDOM_REPEATED = 0.4  # different values for each rating


class Standing(StrEnum):
    RATER = auto()
    REFERENCE = auto()  # Each rater is held against it.
    CONSENSUS = auto()  # Kept, but in no coefficient: it is not independent of the raters.


@dataclass(frozen=True, slots=True)
class RatingScale:
    """A variable's categories, in order. At the level "sets", each is a frozenset of codes."""

    categories: Categories
    level: Level = "nominal"
    names: Sequence[str] = ()  # how the categories are shown; none for a bare table
    is_declared: bool = False  # Then categories that nobody used still count.
    is_guessed: bool = False  # Numbers that may be scores or mere codes; `level` is the likelier.

    @property
    def is_ordered(self) -> bool:
        return self.is_guessed or self.level not in ("nominal", "sets")


@dataclass(frozen=True, eq=False)
class Variable:
    """One thing that was rated. The arrays have an entry for each rating, and none for a gap."""

    name: str | None
    scale: RatingScale
    item: Ints
    rater: Ints
    label: Ints
    occasion: Ints | None = None
    group: Ints | None = None  # -1 for none
    cluster: Ints | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """Items keep their numbers across variables and occasions.

    A rater rates an item at most once for each variable and occasion. Raters whose
    names are empty are anonymous: their number is only their turn at the item.
    """

    variables: Sequence[Variable]
    items: int
    raters: Sequence[str]
    standings: Sequence[Standing]
    occasions: Sequence[str] = ()
    groups: Sequence[str] = ()
    frequency: Ints | None = None  # how many alike items each item stands for

    def having(self, standing: Standing) -> list[int]:
        return [rater for rater, own in enumerate(self.standings) if own is standing]

    def rated_items(self) -> int:
        is_rated = np.zeros(self.items, bool)
        for variable in self.variables:
            is_rated[variable.item] = True
        return int(is_rated.sum() if self.frequency is None else self.frequency[is_rated].sum())


def suggests_order(values: Sequence[float]) -> bool:
    """Whether numbers look like scores: 0 to 10, halves, or both sides of zero."""
    low, high = min(values), max(values)
    is_out_of_ten = low >= 0 and len(values) > 5 and (high == 10 or (low == 0 and 8 <= high <= 10))
    has_halves = any(value % 1 for value in values) and not any(4 * value % 1 for value in values)
    return is_out_of_ten or has_halves or low == -high


def are_measurements(labels: int, ratings: int) -> bool:
    """Whether there are too many different numbers for the steps of a scale."""
    return labels > MOST_STEPS or (
        labels >= _FEWEST_MEASUREMENTS and seldom_repeat(labels, ratings)
    )


def seldom_repeat(labels: int, ratings: int) -> bool:
    return labels > _SELDOM_REPEATED * ratings
