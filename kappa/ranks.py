"""Kendall's coefficient of concordance."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from kappa.arrays import Floats
from kappa.coefficient import Coefficient, Method, Test
from kappa.data import as_ratings
from kappa.distances import require_order
from kappa.errors import DataError
from kappa.labels import MISSING


def kendall_w(ratings: Any, *, categories: Any = None) -> Coefficient:
    """W = 12 S / (m² (n³ − n) − m Σ T), on each rater's mid-ranks of the complete items.

    `test` is χ² = m (n − 1) W. Kendall and Babington Smith (1939), doi:10.1214/aoms/1177732186.

    >>> round(kendall_w([[1, 1, 2], [2, 3, 1], [3, 2, 3]]).value, 4)
    0.4444
    """
    data = as_ratings(ratings, categories, are_labels=False)
    require_order(len(data.categories), data.ordered)
    is_complete = (data.codes != MISSING).all(axis=1)
    codes, repeats = data.codes[is_complete], data.repeats[is_complete]
    n, m = int(repeats.sum()), data.raters
    if n < 2:
        raise DataError("Kendall's W needs two items that every rater ranked")
    uses = [np.bincount(column, repeats, len(data.categories)) for column in codes.T]
    ranks = (
        np.array([(np.cumsum(u) - u / 2)[c] for u, c in zip(uses, codes.T, strict=True)]) - n / 2
    )
    spread = m * float((ranks**2 @ repeats).sum())
    value = float(ranks.sum(axis=0) ** 2 @ repeats) / spread if spread else None
    return Coefficient(value, None, None, n, _RankInference(value or 0.0, n, m), "Kendall's W")


@dataclass(frozen=True)
class _RankInference:
    """W is a function of the ranks' F ratio, so F limits map to it."""

    value: float
    n: int
    m: int
    methods: tuple[Method, ...] = ("f",)

    def standard_error(self) -> None:
        return None

    def null_standard_error(self) -> None:
        return None

    def test(self) -> Test:
        from scipy.special import chdtrc

        statistic = self.m * (self.n - 1) * self.value
        return Test(statistic, float(chdtrc(self.n - 1, statistic)))

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float]:
        low, high = self.at(np.array([tail, 1 - tail]), method)
        return min(float(low), value), max(float(high), value)

    def at(self, shares: Floats, method: Method) -> Floats:
        from scipy.special import fdtri

        # Ranks vary more than normal scores do, as in Fieller et al. (1957).
        degrees = max(self.n - 3, 1) / (1 + self.value**2 / 2)
        value = min(self.value, 1 - 1 / self.n**2)  # No wider step from 1 can be seen in n ranks.
        odds = value / (1 - value) / fdtri(degrees, degrees * (self.m - 1), 1 - shares)
        limits: Floats = odds / (1 + odds)
        return limits
