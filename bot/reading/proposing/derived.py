"""Columns that are an exact function of several raters' columns."""

from collections.abc import Sequence

import numpy as np

from bot.reading.column import Column
from kappa.arrays import Floats, Ints

_FEWEST_ROWS = 8  # In fewer, a rater matches a function by chance.
_ROUNDING = 0.051


def is_derived(column: Column, raters: Sequence[Column]) -> bool:
    """Whether it is their match flag, majority, mean, sum, difference or count of one label."""
    codes = np.array([rater.codes for rater in raters])
    rows = column.filled & (codes >= 0).all(axis=0)
    own, codes = column.codes[rows], codes[:, rows]
    if (
        len(raters) < 2
        or len(own) < _FEWEST_ROWS
        or not np.ptp(own)
        or (codes == own).all(axis=1).any()
    ):
        return False
    if _is_flag(own, codes) or _is_majority(own, codes):
        return True
    values, numbers = column.numbers[rows], column.vocabulary.numbers[codes]
    return column.is_numeric and any(_equals(values, each) for each in _figures(codes, numbers))


def settles_disputes(column: Column, raters: Sequence[Column]) -> bool:
    """Whether it never departs from the raters where they agree, as a consensus would not."""
    codes = np.array([rater.codes for rater in raters])
    agreed = (codes == codes[0]).all(axis=0) & (codes[0] >= 0)
    is_kept = (column.codes == codes[0]) | ~column.filled
    return len(raters) > 1 and agreed.sum() >= _FEWEST_ROWS and bool(is_kept[agreed].all())


def _is_flag(own: Ints, codes: Ints) -> bool:
    agreed = (codes == codes[0]).all(axis=0)
    sides = set(own[agreed].tolist()), set(own[~agreed].tolist())
    return len(sides[0]) == len(sides[1]) == 1 and sides[0] != sides[1]


def _is_majority(own: Ints, codes: Ints) -> bool:
    """With fewer than three raters, a majority is only their agreement."""
    middle = np.sort(codes, axis=0)[len(codes) // 2]
    has_majority = 2 * (codes == middle).sum(axis=0) > len(codes)
    is_split = has_majority & (codes != middle).any(axis=0)
    return is_split.sum() >= _FEWEST_ROWS and bool((own == middle)[has_majority].all())


def _figures(codes: Ints, numbers: Floats) -> list[Floats]:
    labels = np.unique(codes)
    figures = [(codes == label).sum(axis=0).astype(float) for label in labels[:20]]
    if np.isfinite(numbers).all() and abs(numbers).max() < 1e100:
        gap = numbers[0] - numbers[-1]
        figures += [numbers.mean(axis=0), numbers.sum(axis=0), np.ptp(numbers, axis=0), gap, -gap]
    return figures


def _equals(values: Floats, figures: Floats) -> bool:
    return bool(np.ptp(figures) > 10 * _ROUNDING and (abs(values - figures) < _ROUNDING).all())
