"""The six intraclass correlations, for measurements."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats, Ints
from kappa.coefficient import Coefficient, Method, Test
from kappa.components import Components, reml
from kappa.data import Ratings, as_ratings
from kappa.errors import DataError, OptionError
from kappa.labels import MISSING, numbers_of
from kappa.tally import Crowd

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


@dataclass(frozen=True)
class Fit:
    """Measurements with gaps, fitted by REML."""

    item: Ints
    rater: Ints | None  # None where raters are anonymous
    values: Floats

    @cached_property
    def two_way(self) -> Components:
        return reml(self.item, self.rater, self.values)

    @cached_property
    def one_way(self) -> Components:
        return self.two_way if self.rater is None else reml(self.item, None, self.values)


def variances(measurements: Any, are_named: bool = True) -> Anova | Fit:
    """Without the items that have one rating: the ANOVA if the rest are complete, or else a fit."""
    data = (
        measurements
        if isinstance(measurements, Crowd)
        else as_ratings(measurements, are_labels=False)
    )
    if isinstance(data, Crowd):
        item, rater, label = data.item, data.rater, data.label
    else:
        counts = (data.codes != MISSING).sum(axis=1)
        if are_named and not ((counts > 1) & (counts < data.raters)).any():
            return anova(data)
        codes = np.repeat(data.codes, data.repeats, axis=0)
        item, rater = np.nonzero(codes != MISSING)
        label = codes[item, rater]
    values, is_paired = _numbers(data)[label], np.bincount(item)[item] > 1
    if not is_paired.any():
        raise DataError("no item has two ratings")
    return Fit(item[is_paired], rater[is_paired] if are_named else None, values[is_paired])


def _numbers(data: Ratings | Crowd) -> Floats:
    numbers = data.values if isinstance(data, Ratings) else numbers_of(data.categories)
    if numbers is None:
        raise DataError("measurements must be finite numbers")
    return numbers


def components_of(found: Anova | Fit) -> Components:
    if isinstance(found, Fit):
        return found.two_way
    item, rater = (
        (found.items - found.residual) / found.k,
        (found.raters - found.residual) / found.n,
    )
    return Components(item, rater, found.residual, found.n, found.k, found.n * found.k)


def anova(measurements: Any) -> Anova:
    """Split the variance of the complete items: MS = SS / df (Shrout and Fleiss 1979).

    >>> anova([[1, 2], [3, 4], [5, 6]]).items
    8.0
    """
    data = as_ratings(measurements, are_labels=False)
    codes = np.ascontiguousarray(data.codes.T)  # NumPy is slow to sum along a few raters.
    complete = (codes != MISSING).all(axis=0)
    values = _numbers(data).take(codes.compress(complete, axis=1))
    repeats = data.repeats[complete].astype(float)
    n, k = int(repeats.sum()), data.raters
    if n < 2:
        raise DataError("an ICC needs two items that every rater measured")
    values -= values[0, 0]
    values -= repeats @ values.mean(axis=0) / n
    by_item, by_rater = values.mean(axis=0), values @ repeats / n
    rest = values - by_item - by_rater[:, None]
    sums = np.array([k * repeats @ by_item**2, n * by_rater @ by_rater, (rest**2 @ repeats).sum()])
    items, raters, residual = np.where(sums > 1e-24 * sums.sum(), sums, 0).tolist()
    squares = items / (n - 1), raters / (k - 1), residual / ((n - 1) * (k - 1))
    return Anova(n, k, *squares, within=(raters + residual) / (n * (k - 1)))


def icc(measurements: Any, form: IccForm = "2") -> Coefficient:
    """An intraclass correlation of items × raters; by REML where there are gaps.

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
    name = f"ICC({form[0]},{form[1:] or 1})"
    found = measurements if isinstance(measurements, Anova | Fit) else variances(measurements)
    if isinstance(found, Fit):
        fitted = _FitInference(found.one_way if form[0] == "1" else found.two_way, form)
        return Coefficient(fitted.value, None, None, fitted.parts.items, fitted, name)
    inference = _FInference(found, form)
    return Coefficient(inference.scaled(1.0), None, None, found.n, inference, name)


@dataclass(frozen=True)
class _FitInference:
    parts: Components
    form: IccForm
    methods: tuple[Method, ...] = ("generalized",)

    @property
    def value(self) -> float | None:
        own = self._counted
        return float(self._stepped_up(np.array(own.item / own.total))) if own.total > 0 else None

    def standard_error(self) -> None:
        return None

    def null_standard_error(self) -> None:
        return None

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        found = self.at(np.array([tail, 1 - tail]), method)
        return None if found is None else (min(float(found[0]), value), max(float(found[1]), value))

    def at(self, shares: Floats, method: Method) -> Floats | None:
        draws = self._counted.plausible_agreement
        return self._stepped_up(np.quantile(draws, shares)) if len(draws) else None

    @cached_property
    def _counted(self) -> Components:
        """Consistency overlooks the raters' offsets."""
        parts = self.parts
        if self.form[0] != "3":
            return parts
        return replace(parts, rater=0.0, raters=1, ratings=parts.ratings)

    def _stepped_up(self, single: Floats) -> Floats:
        """To the mean of all the raters, by Spearman and Brown."""
        k = (
            (self.parts.raters if self.parts.raters > 1 else self.parts.ratings / self.parts.items)
            if self.form.endswith("k")
            else 1
        )
        return k * single / np.maximum(1 + (k - 1) * single, ROUNDING_ERROR)


@dataclass(frozen=True)
class _FInference:
    squares: Anova
    form: IccForm

    @property
    def methods(self) -> tuple[Method, ...]:
        return ("f", "generalized") if self.form[0] == "2" else ("f",)

    def test(self) -> Test:
        return self.squares.test

    def at(self, shares: Floats, method: Method) -> Floats | None:
        return _FitInference(components_of(self.squares), self.form).at(shares, method)

    def scaled(self, factor: float) -> float | None:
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

        if method == "generalized":
            return _FitInference(components_of(self.squares), self.form).limits(value, tail, method)
        degrees = self.squares.n - 1, self._error_degrees()
        low, high = (self.scaled(1 / float(fdtri(*degrees, share))) for share in (1 - tail, tail))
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
        single = _FInference(s, "2").scaled(1.0) or 0.0
        raters = s.k * single * s.raters
        residual = (s.n * (1 + (s.k - 1) * single) - s.k * single) * s.residual
        spread = (s.n - 1) * raters**2 + residual**2
        return two_way * (raters + residual) ** 2 / spread if spread else two_way
