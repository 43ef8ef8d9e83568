"""Whether coefficients differ: between samples, on the same items, or among groups."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats, Ints, compacted
from kappa.coefficient import Coefficient, Interval, Test, tail_of
from kappa.errors import OptionError

_SHARES = (np.arange(400) + 0.5) / 400
_ALLOWANCE = 1.12  # `benchmarks/error_rates.py` measures it.
_UNTESTED = Test(None, None)


@dataclass(frozen=True, slots=True)
class Comparison:
    difference: float | None
    standard_error: float | None
    test: Test
    interval: Interval | None = None
    units: int = 0  # the items, or clusters, behind a comparison on the same items
    wald: Test = field(default=_UNTESTED, repr=False)  # z = difference / standard error


@dataclass(frozen=True, eq=False)
class Linearised:
    """A coefficient as its value plus a sum over independent units, items or clusters."""

    value: float
    units: Ints  # of each item
    terms: Floats  # each item's influence, divided by the number of items
    items: Ints  # their numbers in the study

    def __sub__(self, other: "Linearised") -> "Linearised":
        return combination([self, other], [1, -1])

    def by_unit(self) -> Floats:
        _, unit = compacted(self.units, int(self.units.max(initial=0)) + 1)
        return np.bincount(unit, self.terms).astype(float)

    @property
    def standard_error(self) -> float | None:
        terms = self.by_unit()
        return math.sqrt(len(terms) * terms.var(ddof=1)) if len(terms) > 1 else None

    def interval(self, level: float) -> Interval | None:
        error, units = self.standard_error, len(self.by_unit())
        return None if error is None else _t_interval(self.value, error, units, level)


def _t_interval(value: float, error: float, units: int, level: float) -> Interval:
    """value ± t·SE, with one degree of freedom fewer than units."""
    from scipy.special import stdtrit

    margin = float(stdtrit(units - 1, 1 - tail_of(level))) * error
    return Interval(value - margin, value + margin)


def combination(parts: Sequence[Linearised], weights: Sequence[float]) -> Linearised:
    weighted = list(zip(parts, weights, strict=True))
    return Linearised(
        sum(weight * part.value for part, weight in weighted),
        np.concatenate([part.units for part in parts]),
        np.concatenate([weight * part.terms for part, weight in weighted]),
        np.concatenate([part.items for part in parts]),
    )


def compare(first: Coefficient, second: Coefficient, level: float = 0.95) -> Comparison:
    """κ₁ − κ₂ from independent samples.

    The interval and p come from the difference of the two posteriors, which holds where a
    standard error is 0. `wald` is the z test of Fleiss, Levin and Paik (2003), chapter 18.

    >>> from kappa import cohen
    >>> found = compare(cohen([[40, 10], [5, 45]]), cohen([[20, 5], [10, 15]]))
    >>> round(found.difference, 2), round(found.test.p, 2), round(found.wald.p, 3)
    (0.3, 0.03, 0.039)
    """
    first, second = (getattr(each, "headline", each) for each in (first, second))  # of a Result
    if not (isinstance(first, Coefficient) and isinstance(second, Coefficient)):
        raise OptionError("compare takes two results, such as those of cohen()")
    if first.value is None or second.value is None:
        return Comparison(None, None, _UNTESTED)
    errors = [each.standard_error for each in (first, second) if each.standard_error is not None]
    difference, error = first.value - second.value, math.hypot(*errors) if errors[1:] else None
    wald = Test.normal(difference, error)
    own, other = first.plausible(_SHARES), second.plausible(_SHARES)
    if own is None or other is None:
        return Comparison(difference, error, _UNTESTED, wald=wald)
    differences = np.subtract.outer(own, other).ravel()
    low, high = np.quantile(differences, [tail_of(level), 1 - tail_of(level)]).tolist()
    p = min(1.0, 2 * float(min(np.mean(differences <= 0), np.mean(differences >= 0))))
    interval = Interval(min(low, difference), max(high, difference))
    return Comparison(difference, error, Test(wald.statistic, p), interval, wald=wald)


def paired(difference: Linearised, level: float = 0.95, least_error: float = 0) -> Comparison:
    """Gwet's (2016) t test for coefficients that share items, doi:10.1177/0013164415596420."""
    from scipy.special import stdtr

    error, units = difference.standard_error, len(difference.by_unit())
    if error is None or (error := max(error, least_error)) < ROUNDING_ERROR:
        return Comparison(difference.value, error, _UNTESTED, units=units)
    t = difference.value / error
    test = Test(t, 2 * float(stdtr(units - 1, -abs(t))))
    interval = _t_interval(difference.value, error, units, level)
    return Comparison(difference.value, error, test, interval, units)


def homogeneity(coefficients: Sequence[Coefficient], design_effects: Sequence[float] = ()) -> Test:
    """χ² = Σ (z_g − z̄)² / var(z_g) over independent groups, where z = −log(1.05 − κ).

    Means and variances are the posteriors', so a group with perfect agreement still has both.
    The variances are estimates, and are raised a little to keep false alarms in bounds.
    """
    from scipy.special import chdtrc

    effects = design_effects or [1.0] * len(coefficients)
    drawn = [
        (each.plausible(_SHARES), effect)
        for each, effect in zip(coefficients, effects, strict=True)
    ]
    scaled = [
        (-np.log(1.05 - own), effect) for own, effect in drawn if own is not None and np.ptp(own)
    ]
    if len(scaled) < 2:
        return _UNTESTED
    means = np.array([own.mean() for own, _ in scaled])
    weights = np.array([1 / (own.var() * effect * _ALLOWANCE) for own, effect in scaled])
    statistic = float(weights @ (means - weights @ means / weights.sum()) ** 2)
    return Test(statistic, float(chdtrc(len(scaled) - 1, statistic)))
