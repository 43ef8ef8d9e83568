"""The six intraclass correlations, for measurements."""

import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from kappa.data import as_ratings
from kappa.errors import DataError, OptionError
from kappa.labels import MISSING, numeric_values
from kappa.results import Coefficient, Method, Test

IccForm = Literal["1", "2", "3", "1k", "2k", "3k"]
ICC_FORMS: tuple[IccForm, ...] = get_args(IccForm)


@dataclass(frozen=True, slots=True)
class Anova:
    """The mean squares of n complete items × k raters."""

    n: int
    k: int
    items: float
    raters: float
    residual: float
    within: float

    @property
    def test(self) -> Test:
        """F = MS_items / MS_residual, against no reliability at all (one-sided)."""
        from scipy.special import fdtrc

        if not self.residual:
            return Test(None, None)
        f = self.items / self.residual
        return Test(f, float(fdtrc(self.n - 1, (self.n - 1) * (self.k - 1), f)))


def anova(measurements: Any) -> Anova:
    """Split the variance of the complete items: MS = SS / df (Shrout and Fleiss 1979).

    >>> anova([[1, 2], [3, 4], [5, 6]]).items
    8.0
    """
    data = as_ratings(measurements)
    numbers = numeric_values(data.categories)
    if numbers is None:
        raise DataError("measurements must be finite numbers")
    complete = (data.codes != MISSING).all(axis=1)
    values, repeats = np.array(numbers)[data.codes[complete]], data.repeats[complete]
    n, k = int(repeats.sum()), data.raters
    if n < 2:
        raise DataError("an ICC needs two items that every rater measured")
    values -= values[0, 0]
    values -= repeats @ values.mean(axis=1) / n
    by_item, by_rater = values.mean(axis=1), repeats @ values / n
    rest = values - by_item[:, None] - by_rater
    sums = np.array([k * repeats @ by_item**2, n * by_rater @ by_rater, (repeats @ rest**2).sum()])
    items, raters, residual = np.where(sums > 1e-24 * sums.sum(), sums, 0).tolist()
    squares = items / (n - 1), raters / (k - 1), residual / ((n - 1) * (k - 1))
    return Anova(n, k, *squares, within=(raters + residual) / (n * (k - 1)))


def icc(measurements: Any, form: IccForm = "2") -> Coefficient:
    """An intraclass correlation of items × raters; incomplete items are left out.

    "1" is one-way, "2" absolute agreement and "3" consistency; with "k" they
    describe the mean of the k raters. The default is
    ICC(2,1) = (MS_i − MS_e) / (MS_i + (k − 1) MS_e + k (MS_r − MS_e) / n).

    Shrout and Fleiss (1979), doi:10.1037/0033-2909.86.2.420.

    >>> round(icc([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8],
    ...            [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]).value, 2)
    0.29
    """
    if form not in ICC_FORMS:
        raise OptionError(f"form must be one of {', '.join(ICC_FORMS)}")
    squares = measurements if isinstance(measurements, Anova) else anova(measurements)
    inference = _FInference(squares, form)
    return Coefficient(inference.at(1.0), None, None, squares.n, inference)


@dataclass(frozen=True)
class _FInference:
    squares: Anova
    form: IccForm
    methods: tuple[Method, ...] = ("f",)

    def at(self, factor: float) -> float | None:
        """The ICC with the items' mean square scaled; each limit is one such value."""
        s = self.squares
        error = s.within if self.form[0] == "1" else s.residual
        bias = (s.raters - s.residual) / s.n if self.form[0] == "2" else 0.0
        rest = bias if self.form.endswith("k") else (s.k - 1) * error + s.k * bias
        total = factor * s.items + rest
        return (factor * s.items - error) / total if total > 0 else None

    def standard_error(self) -> None:
        return None

    def null_standard_error(self) -> None:
        return None

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        from scipy.special import fdtri

        degrees = self.squares.n - 1, self._error_degrees()
        low, high = (self.at(1 / float(fdtri(*degrees, share))) for share in (1 - tail, tail))
        if high is None:
            return None
        # Stepped up to the mean of the raters, a low enough limit passes every bound.
        return (-math.inf if low is None else low), high

    def _error_degrees(self) -> float:
        s = self.squares
        two_way = (s.n - 1) * (s.k - 1)
        if self.form[0] != "2":
            return s.n * (s.k - 1) if self.form[0] == "1" else two_way
        # Satterthwaite's approximation, from the single-rater ICC.
        single = _FInference(s, "2").at(1.0) or 0.0
        raters = s.k * single * s.raters
        residual = (s.n * (1 + (s.k - 1) * single) - s.k * single) * s.residual
        spread = (s.n - 1) * raters**2 + residual**2
        return two_way * (raters + residual) ** 2 / spread if spread else two_way
