"""How many items a study needs."""

import math
from bisect import bisect_left
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats, Ints
from kappa.distances import Nominal
from kappa.errors import OptionError, UnreachableError
from kappa.model import Model, Slots

MAX_RATERS = 100
_SIMULATED = 4000
_score = NormalDist().inv_cdf


def size_for_test(
    null: float,
    expected: float,
    prevalence: float,
    raters: int = 2,
    alpha: float = 0.05,
    power: float = 0.8,
) -> int:
    """Items needed to tell `expected` from `null` on a yes/no rating, two-sided.

    n = λ / Σ_j (P_j(κ₁) − P_j(κ₀))² / P_j(κ₀), where P_j is the chance of j yeses
    and λ the χ² noncentrality that gives the power. Donner and Eliasziw (1992).

    >>> size_for_test(null=0.4, expected=0.6, prevalence=0.3)
    191
    """
    from scipy.special import chndtrinc

    _require_power(alpha, power)
    noncentrality = float(chndtrinc(_score(1 - alpha / 2) ** 2, 1, 1 - power))
    return math.ceil(noncentrality / _misfit(expected, null, prevalence, raters))


def size_for_interval(
    expected: float,
    low: float,
    high: float | None,
    prevalence: float,
    raters: int = 2,
    alpha: float = 0.05,
) -> int:
    """Items for which a typical study's interval just reaches `low` or `high`.

    n = χ²₁ / Σ_j (P_j(κ) − P_j(limit))² / P_j(limit) at the harder limit; without
    `high` the interval is one-sided. Rotondi and Donner (2012).

    >>> size_for_interval(expected=0.8, low=0.7, high=0.9, prevalence=0.5)
    196
    """
    _require_shares(alpha=alpha)
    if not low < expected < (math.inf if high is None else high):
        raise OptionError("the expected kappa must lie between the limits")
    limits = [low] if high is None else [low, high]
    critical = _score(1 - alpha / len(limits)) ** 2
    return max(math.ceil(critical / _misfit(expected, at, prevalence, raters)) for at in limits)


def chance_within(
    size: int,
    expected: float,
    low: float,
    high: float | None,
    prevalence: float,
    raters: int = 2,
    alpha: float = 0.05,
) -> float:
    """The chance that a study of this size gives an interval within the limits.

    It counts the seeded studies, of 4,000, whose goodness-of-fit interval excludes both.

    >>> round(chance_within(196, expected=0.8, low=0.7, high=0.9, prevalence=0.5), 1)
    0.3
    """
    studies, share, value = _simulated(size, expected, prevalence, raters)
    limits = [low] if high is None else [low, high]
    is_within = (value > low) & (value < (math.inf if high is None else high))
    critical = _score(1 - alpha / len(limits)) ** 2
    for limit in limits:
        assumed = _yes_counts(limit, share[:, None], raters).clip(1e-300) * size
        kinds = [0], [raters], list(range(1, raters))
        misfit = sum(
            (studies - assumed)[:, k].sum(axis=1) ** 2 / assumed[:, k].sum(axis=1) for k in kinds
        )
        is_within &= misfit > critical
    return float(is_within.mean())


def simulated_power(
    size: int, null: float, expected: float, prevalence: float, raters: int = 2, alpha: float = 0.05
) -> float:
    """The share of 4,000 seeded studies whose kappa lies outside its range under `null`.

    `size_for_test` promises too much where some counts of yeses are rare.

    >>> round(simulated_power(191, null=0.4, expected=0.6, prevalence=0.3), 1)
    0.8
    """
    under_null, values = (
        np.nan_to_num(
            np.sign(expected - null) * _simulated(size, kappa, prevalence, raters).value,
            nan=-np.inf,
        )
        for kappa in (null, expected)
    )
    return float(np.mean(values > np.quantile(under_null, 1 - alpha / 2, method="higher")))


def simulated_width(
    size: int, expected: float, prevalence: float, raters: int = 2, alpha: float = 0.05
) -> float:
    """The width of the range that holds all but `alpha` of 4,000 seeded studies' kappas.

    >>> round(simulated_width(196, expected=0.8, prevalence=0.5), 2)
    0.16
    """
    values = np.nan_to_num(_simulated(size, expected, prevalence, raters).value, nan=-1)
    return float(np.ptp(np.quantile(values, [alpha / 2, 1 - alpha / 2])))


def smallest_size(is_enough: Callable[[int], bool], too_few: int) -> int:
    """Above `too_few`, where larger studies are enough too."""
    while not is_enough(2 * too_few):
        too_few *= 2
    return too_few + bisect_left(range(too_few, 2 * too_few), True, key=is_enough)


def size_for_margins(
    null: float,
    expected: float,
    rates: tuple[float, float],
    alpha: float = 0.05,
    power: float = 0.8,
    two_sided: bool = True,
) -> int:
    """Items needed when two raters say yes at these rates.

    n = ((z_α σ(κ₀) + z_β σ(κ₁)) / (κ₁ − κ₀))², with σ the Fleiss-Cohen-Everitt
    standard error for one item. Cantor (1996), doi:10.1037/1082-989X.1.2.150.

    >>> size_for_margins(null=0.4, expected=0.7, rates=(0.4, 0.5))
    62
    """
    _require_power(alpha, power)
    if np.shape(rates) != (2,):
        raise OptionError("rates must be a pair, one for each rater")
    _require_shares(first_rate=rates[0], second_rate=rates[1])
    if null == expected:
        raise OptionError("the two kappas must differ")
    reach = _score(1 - alpha / (1 + two_sided)) * _deviation(null, *rates)
    reach += _score(power) * _deviation(expected, *rates)
    return math.ceil((reach / (expected - null)) ** 2)


class _Studies(NamedTuple):
    counts: Ints  # studies × how many items had 0, 1, 2… yeses
    share: Floats  # of yeses
    value: Floats  # NaN where every rating was the same


def _simulated(size: int, kappa: float, prevalence: float, raters: int) -> _Studies:
    chances = _yes_counts(kappa, prevalence, raters)
    counts = np.random.default_rng(0).multinomial(size, chances / chances.sum(), _SIMULATED)
    yeses = np.arange(raters + 1)
    share = counts @ yeses / (size * raters)
    split = counts @ (yeses * yeses[::-1]) / (size * raters * (raters - 1))
    with np.errstate(invalid="ignore"):
        return _Studies(counts, share.clip(1e-9, 1 - 1e-9), 1 - split / (share * (1 - share)))


def _misfit(true: float, tested: float, prevalence: float, raters: int) -> float:
    _require_shares(prevalence=prevalence)
    if raters not in range(2, MAX_RATERS + 1):
        raise OptionError(f"raters must be a whole number from 2 to {MAX_RATERS}")
    if true == tested:
        raise OptionError("the two kappas must differ")
    actual, assumed = (_yes_counts(kappa, prevalence, int(raters)) for kappa in (true, tested))
    if not (actual.min() >= 0 and assumed.min() > 0):
        raise UnreachableError("that kappa cannot occur at this prevalence")
    return float(((actual - assumed) ** 2 / assumed).sum())


def _yes_counts(kappa: float, prevalence: float | Floats, raters: int) -> Floats:
    """The common-correlation model: unanimous with chance κ, else independent."""
    yeses = np.arange(raters + 1)
    ways = np.array([math.comb(raters, j) for j in yeses], dtype=float)
    chances: Floats = (1 - kappa) * ways * prevalence**yeses * (1 - prevalence) ** yeses[::-1]
    chances[..., :1] += kappa * (1 - prevalence)
    chances[..., -1:] += kappa * prevalence
    return chances


def _deviation(kappa: float, first: float, second: float) -> float:
    both = first * second + kappa * (first + second - 2 * first * second) / 2
    cells = np.array([both, first - both, second - both, 1 - first - second + both])
    if not cells.min() >= -ROUNDING_ERROR:
        raise UnreachableError(f"raters with these rates cannot reach a kappa of {kappa}")
    ones = np.ones((4, 1))
    rows, columns = (Slots(np.array(side)[:, None], ones, 2) for side in ([0, 0, 1, 1], [0, 1] * 2))
    model = Model(cells.clip(0), np.array([0.0, 1, 1, 0]), ones[:, 0], rows, columns, Nominal())
    return math.sqrt(model.mean(model.influence**2))


def _require_power(alpha: float, power: float) -> None:
    _require_shares(alpha=alpha, power=power)
    if power <= alpha:
        raise OptionError("power must exceed alpha")


def _require_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not 0 < share < 1:
            raise OptionError(f"{name} must lie between 0 and 1")
