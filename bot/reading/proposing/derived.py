"""Columns that are an exact function of several raters' columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.reading.column import Column
from bot.reading.shares import ROUNDING
from kappa.arrays import Flags, Floats, Ints

_FEWEST_ROWS = 8  # In fewer, a rater matches a function by chance.
_LEAST_SPREAD = 10 * ROUNDING  # Within less, any small numbers would match.
_MOST_COUNTED_LABELS = 20


@dataclass(frozen=True, eq=False)
class Summaries:
    """What a spreadsheet could compute from these raters, in the rows that all of them rated."""

    raters: Sequence[Column]

    def include(self, column: Column) -> bool:
        """Whether it is their match flag, majority, mean, sum, difference or count of one label."""
        rows = column.filled[self._is_complete]
        own = column.codes[self._is_complete][rows]
        if len(self.raters) < 2 or len(own) < _FEWEST_ROWS or not np.ptp(own):
            return False
        is_figure = column.is_numeric and self._is_figure(column.vocabulary.numbers[own], rows)
        is_summary = is_figure or self._is_flag(own, rows) or self._is_majority(own, rows)
        return is_summary and not (self._codes[:, rows] == own).all(axis=1).any()

    @cached_property
    def _is_complete(self) -> Flags:
        complete: Flags = np.logical_and.reduce([rater.filled for rater in self.raters])
        return complete

    @cached_property
    def _codes(self) -> Ints:
        return np.array([rater.codes[self._is_complete] for rater in self.raters])

    @cached_property
    def _majority(self) -> tuple[Ints, Ints]:
        """Each row's middle label, which is the majority's if there is one, and its votes."""
        middle = np.sort(self._codes, axis=0)[len(self._codes) // 2]
        return middle, (self._codes == middle).sum(axis=0)

    @cached_property
    def _figures(self) -> Floats:
        codes, numbers = self._codes, self.raters[0].vocabulary.numbers[self._codes]
        labels = np.unique(codes)[:_MOST_COUNTED_LABELS]
        gap = numbers[0] - numbers[-1]
        sums = [numbers.mean(axis=0), numbers.sum(axis=0), np.ptp(numbers, axis=0), gap, -gap]
        return np.array([*((codes == label).sum(axis=0) for label in labels), *sums], dtype=float)

    def _is_flag(self, own: Ints, rows: Flags) -> bool:
        agreed = self._majority[1][rows] == len(self.raters)
        sides = own[agreed], own[~agreed]
        return all(len(side) and not np.ptp(side) for side in sides)

    def _is_majority(self, own: Ints, rows: Flags) -> bool:
        """Whether it follows the majority, in enough rows where the raters are split."""
        middle, votes = (each[rows] for each in self._majority)
        has_majority = 2 * votes > len(self.raters)
        split = np.count_nonzero(has_majority & (votes < len(self.raters)))
        return bool(split >= _FEWEST_ROWS and (own == middle)[has_majority].all())

    def _is_figure(self, values: Floats, rows: Flags) -> bool:
        likely = self._figures[abs(self._figures[:, rows.argmax()] - values[0]) < ROUNDING]
        return any(
            (abs(values - figures) < ROUNDING).all() and np.ptp(figures) > _LEAST_SPREAD
            for figures in likely[:, rows]
        )


def settles_disputes(column: Column, raters: Sequence[Column]) -> bool:
    """Whether it never departs from the raters where they agree, as a consensus would not."""
    codes = np.array([rater.codes for rater in raters])
    agreed = (codes == codes[0]).all(axis=0) & (codes[0] >= 0)
    is_kept = (column.codes == codes[0]) | ~column.filled
    return len(raters) > 1 and agreed.sum() >= _FEWEST_ROWS and bool(is_kept[agreed].all())
