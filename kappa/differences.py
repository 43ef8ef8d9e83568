"""How two raters' measurements differ, in the data's own units."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from kappa.arrays import Floats
from kappa.coefficient import tail_of
from kappa.errors import DataError
from kappa.proportions import UNDEFINED, Estimate

LIMITS_SCORE = 1.96  # Bland and Altman's own, for limits that hold 95% of the differences


@dataclass(frozen=True, slots=True)
class BlandAltman:
    bias: Estimate  # the first minus the second
    lower: Estimate  # the limits of agreement
    upper: Estimate
    deviation: float  # of the differences
    n: int


def bland_altman(first: ArrayLike, second: ArrayLike, level: float = 0.95) -> BlandAltman:
    """The mean difference ± 1.96 SD. Each limit's own interval is ± t·√(3/n)·SD.

    Bland and Altman (1986), doi:10.1016/S0140-6736(86)90837-8.

    >>> found = bland_altman([10, 12, 15, 11], [9, 12, 13, 10])
    >>> found.bias.value, round(found.upper.value, 2)
    (1.0, 2.6)
    """
    from scipy.special import stdtrit

    differences = np.subtract(*_complete(first, second))
    n, bias, deviation = len(differences), float(differences.mean()), float(differences.std(ddof=1))
    margin = float(stdtrit(n - 1, 1 - tail_of(level))) * deviation / math.sqrt(n)

    def around(value: float, reach: float) -> Estimate:
        return Estimate(value, value - reach, value + reach)

    lower, upper = (
        around(bias + side * LIMITS_SCORE * deviation, margin * 3**0.5) for side in (-1, 1)
    )
    return BlandAltman(around(bias, margin), lower, upper, deviation, n)


def concordance(first: ArrayLike, second: ArrayLike, level: float = 0.95) -> Estimate:
    """Lin's (1989) 2·s_xy / (s_x² + s_y² + (x̄ − ȳ)²), with limits on Fisher's z scale.

    >>> round(concordance([10, 12, 15, 11], [9, 12, 13, 10]).value, 3)
    0.786
    """
    x, y = _complete(first, second)
    n, shift, covariance = (
        len(x),
        x.mean() - y.mean(),
        float(np.mean((x - x.mean()) * (y - y.mean()))),
    )
    if not x.var() + y.var() + shift**2:
        return UNDEFINED
    value = float(2 * covariance / (x.var() + y.var() + shift**2))
    if n < 3 or not covariance or abs(value) >= 1:
        return Estimate(value, None, None)
    r, u = covariance / (x.std() * y.std()), shift / math.sqrt(x.std() * y.std())
    room = 1 - value**2
    variance = (1 - r * r) * value**2 / (room * r * r)
    variance += (2 * value**3 * (1 - value) * u**2 / r - value**4 * u**4 / (2 * r * r)) / room**2
    margin = NormalDist().inv_cdf(1 - tail_of(level)) * math.sqrt(max(variance, 0) / (n - 2))
    return Estimate(value, *(math.tanh(math.atanh(value) + side * margin) for side in (-1, 1)))


def smallest_detectable_change(standard_error: float) -> float:
    """1.96·√2·SEM (de Vet et al. 2006)."""
    return LIMITS_SCORE * math.sqrt(2) * standard_error


def _complete(first: ArrayLike, second: ArrayLike) -> tuple[Floats, Floats]:
    try:
        pairs = np.array([first, second], dtype=float)
    except (TypeError, ValueError) as error:
        raise DataError("measurements must be two equally long series of numbers") from error
    pairs = pairs[:, np.isfinite(pairs).all(axis=0)] if pairs.ndim == 2 else pairs[:0]
    if pairs.size < 4:
        raise DataError("two items must have both measurements")
    return pairs[0], pairs[1]
