"""Which items two studies have in common, by the columns that describe them."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product

import numpy as np

from bot.problems import Cause, Choice, Problem, problem
from bot.reading import cells, headers
from bot.reading.column import WIDEST_NUMBERING, identify
from bot.reading.dataset import Reading
from bot.reading.grid import Cells
from bot.reading.headers import Hint
from bot.reading.places import distinct_count
from bot.reading.shares import NEARLY_ALL
from kappa.arrays import Flags, Ints, crossed, turns


@dataclass(frozen=True, eq=False)
class _Ids:
    """Each study's items as numbers that are equal where their cells are, and -1 for a blank."""

    first: Ints
    second: Ints
    counts_rows: bool = False

    @classmethod
    def of(cls, first: Cells, second: Cells) -> "_Ids":
        both, size = identify(Cells.joined([first, second])), len(first.codes)
        return cls(both[:size], both[size:], _counts_rows(first) and _counts_rows(second))

    def beside(self, other: "_Ids") -> "_Ids":
        """By the columns of both together."""
        sides = (np.concatenate([each.first, each.second]) + 1 for each in (self, other))
        both = crossed(*sides)
        return _Ids(both[: len(self.first)], both[len(self.first) :])

    @property
    def tell_items_apart(self) -> bool:
        return all(distinct_count(ids) > NEARLY_ALL * len(ids) for ids in (self.first, self.second))

    @cached_property
    def numbers(self) -> Ints:
        """The first's number for each of the second's items, or else one past all of them."""
        place = np.full(max(self.first.max(), self.second.max()) + 2, -1)
        place[self.first] = np.arange(len(self.first))
        found = place[self.second]
        is_new = (found < 0) | (self.second < 0) | (turns(self.second) > 0)
        return np.where(is_new, len(self.first) + np.arange(len(found)), found)

    @property
    def is_matched(self) -> Flags:
        return self.numbers < len(self.first)

    def improve_on(self, other: "_Ids") -> bool:
        """Whether they match more items than the other ids, and mostly agree with those."""
        is_more = self.is_matched.sum() > other.is_matched.sum()
        return bool(is_more) and not other.are_contradicted_by(self)

    def are_contradicted_by(self, column: "_Ids") -> bool:
        """Whether most of the matched items differ in that column, where both have it filled."""
        own, other = column.first[self.numbers[self.is_matched]], column.second[self.is_matched]
        is_filled = (own >= 0) & (other >= 0)
        return bool(2 * np.sum(is_filled & (own != other)) > is_filled.sum())


def matched_items(
    first: Reading, second: Reading, sizes: tuple[int, int], are_said_same: bool
) -> Ints | None:
    """As `_Ids.numbers`; None if they share no item. Raises a question where ids cannot tell."""
    columns, renamed = _shared_columns(first, second)
    together = [reduce(_Ids.beside, columns[:n]) for n in range(2, len(columns) + 1)]
    keys = [ids for ids in (*columns, *together, *renamed) if ids.tell_items_apart]
    named = [ids for ids in keys if not ids.counts_rows]
    best = max(named, key=lambda ids: int(ids.is_matched.sum()), default=None)
    # Rows numbered from 1 look alike in any two files.
    counter = next((ids for ids in keys if ids.counts_rows), None)
    if best and best.is_matched.any():
        if counter and counter.improve_on(best):  # Some texts may have been edited.
            if not are_said_same:
                raise _question()
            return counter.numbers
        telling = (column for column in columns if not column.counts_rows)
        if not are_said_same and any(map(best.are_contradicted_by, telling)):
            raise _question()
        return best.numbers
    if are_said_same:
        return counter.numbers if counter else np.arange(sizes[1])
    if best is None and (counter or sizes[0] == sizes[1]):
        raise _question()
    return None


def _shared_columns(first: Reading, second: Reading) -> tuple[list[_Ids], list[_Ids]]:
    """Those of one name and each study's first; and any others that hold the same names.

    Notes are left out, since they may change.
    """
    own, other = (
        {
            cells.normal_name(name): column
            for name, column in each.describe()
            if not _holds_notes(name)
        }
        for each in (first, second)
    )
    shared = [(own[name], other[name]) for name in own if name in other]
    for name, other_name in list(zip(own, other, strict=False))[:1]:
        if name not in other and other_name not in own:
            shared.insert(0, (own[name], other[other_name]))
    rest = product(
        *([side[n] for n in side if n not in own.keys() & other.keys()] for side in (own, other))
    )
    renamed = [_Ids.of(*pair) for pair in rest if pair not in shared]
    return [_Ids.of(*pair) for pair in shared], [ids for ids in renamed if ids.is_matched.any()]


def _holds_notes(name: str) -> bool:
    return headers.hints(name) & (Hint.NOTE | Hint.ITEM) == Hint.NOTE


def _counts_rows(column: Cells) -> bool:
    """Whether it numbers them from about 1, even if a few were deleted."""
    if not cells.normal_name(column[0]).isdecimal():
        return False
    numbers = cells.numbers(list(set(map(cells.normal_name, column.tolist()))))
    return len(numbers) == len(column.codes) and bool(
        numbers.max() <= WIDEST_NUMBERING * len(numbers)
    )


def _question() -> Problem:
    same, different = Choice({"items": "same"}, "yes"), Choice({"items": "different"}, "no")
    return problem(Cause.SAME_ITEMS, same, different)
