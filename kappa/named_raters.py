"""Statistics that need to know which rater gave which rating."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from kappa.arrays import Floats
from kappa.coefficient import Coefficient, Method, normal_limits, resampled_limits
from kappa.data import Ratings, as_ratings
from kappa.distances import Weights
from kappa.errors import DataError
from kappa.labels import MISSING
from kappa.many_raters import Declared, fleiss
from kappa.model import Recomputed, standard_error
from kappa.two_raters import cohen


def conger(ratings: Any, *, categories: Declared = None) -> Coefficient:
    """Conger's kappa: p_e is the mean of Σ_j p_gj p_hj over all pairs of raters g ≠ h.

    Each rater's shares come from the items that they rated.
    Conger (1980), doi:10.1037/0033-2909.88.2.322.

    >>> round(conger([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]]).value, 4)
    0.5714
    """
    data = as_ratings(ratings, categories).patterns
    if data.raters == 2:
        return cohen(data.table())
    pooled, k = fleiss(data), len(data.categories)
    uses = np.array([np.bincount(rater + 1, data.repeats, k + 1)[1:] for rater in data.codes.T])
    uses = uses[uses.any(axis=1)]
    shares = uses / uses.sum(axis=1, keepdims=True)
    pairs = len(shares) * (len(shares) - 1)
    expected = float(((shares.sum(axis=0) ** 2).sum() - (shares**2).sum()) / pairs)
    value = None
    if pooled.value is not None and pooled.observed is not None:
        value = (pooled.observed - expected) / (1 - expected)
    return Coefficient(
        value, pooled.observed, expected, pooled.n, _Jackknife(data, conger), "Conger's κ"
    )


def light(ratings: Any, *, categories: Declared = None) -> Coefficient:
    """Light's kappa: the mean of Cohen's kappa over the pairs of raters who share items.

    It is undefined if any of those is. Light (1971), doi:10.1037/h0031643.

    >>> round(light([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]]).value, 2)
    0.6
    """
    data = as_ratings(ratings, categories).patterns
    pairs = pairwise(data).values()
    if not pairs:
        raise DataError("no item has two ratings")
    values = [pair.value for pair in pairs if pair.value is not None]
    value = sum(values) / len(values) if len(values) == len(pairs) else None
    n = int(data.repeats[(data.codes != MISSING).sum(axis=1) >= 2].sum())
    return Coefficient(value, None, None, n, _Jackknife(data, light), "Light's κ")


def pairwise(ratings: Any, weights: Weights = None, *, categories: Declared = None) -> "Pairs":
    """Cohen's (1960) kappa for raters i < j, over the items that both rated, if any.

    Pairs go by the names of a DataFrame's columns, and otherwise by their positions.

    >>> pairwise([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]])[0, 2].value
    0.4
    """
    named = as_ratings(ratings, categories)
    data, pairs = named.patterns, Pairs(named.names or range(named.raters))
    for first, second in combinations(range(data.raters), 2):
        with suppress(DataError):
            pairs[pairs.names[first], pairs.names[second]] = cohen(
                data.table(first, second), weights
            )
    return pairs


class Pairs(dict[tuple[Any, Any], Coefficient]):
    """A pair is also found in the other order, and by its raters' positions."""

    def __init__(self, names: Sequence[Any]) -> None:
        self.names = names

    def __missing__(self, pair: tuple[Any, Any]) -> Coefficient:
        by_place = dict(enumerate(self.names))
        first, second = (each if each in self.names else by_place.get(each) for each in pair)
        for key in ((first, second), (second, first)):
            if key in self:
                return self[key]
        raise KeyError(pair)


def leave_one_out(
    ratings: Any,
    coefficient: Callable[[Ratings], Coefficient] = fleiss,
    *,
    categories: Declared = None,
) -> list[float | None]:
    """The coefficient without each rater in turn, as in the jackknife (Tukey 1958).

    >>> leave_one_out([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]])[2]
    1.0
    """
    data = as_ratings(ratings, categories).patterns
    if data.raters < 3:
        raise DataError("leaving a rater out needs at least three")
    others = [[r for r in range(data.raters) if r != left] for left in range(data.raters)]
    return [_value(coefficient, data.select(kept)) for kept in others]


def _value(coefficient: Callable[[Ratings], Coefficient], data: Ratings) -> float | None:
    try:
        return coefficient(data).value
    except DataError:
        return None


@dataclass
class _Jackknife:
    data: Ratings
    coefficient: Callable[[Ratings], Coefficient]
    methods: tuple[Method, ...] = ("dirichlet", "bca", "wald")

    def standard_error(self) -> float | None:
        return standard_error(self._jackknife.frequency, self._jackknife.influence, 1)

    def null_standard_error(self) -> None:
        return None

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        if method == "wald":
            return normal_limits(value, self.standard_error(), tail)
        if (
            method == "bca"
            and len(set(limits := resampled_limits(value, tail, method, self._jackknife))) > 1
        ):
            return limits
        pooled = fleiss(self.data)
        around = pooled.interval(1 - 2 * tail)
        if around is None or pooled.value is None:
            return None
        # It varies as Fleiss's kappa does, so that interval is moved to it.
        return around.low + min(value - pooled.value, 0), min(
            1.0, around.high + max(value - pooled.value, 0)
        )

    def at(self, shares: Floats, method: Method) -> Floats | None:
        pooled, own = fleiss(self.data), self.coefficient(self.data).value
        found = pooled.plausible(shares)
        return None if found is None or own is None else found + own - (pooled.value or 0)

    @cached_property
    def _jackknife(self) -> Recomputed:
        frequency = self.data.repeats.astype(float)
        kinds = np.arange(len(frequency))
        without = [self._statistic(frequency - (kinds == left)) for left in kinds]
        values = np.array(without, dtype=float)
        values[np.isnan(values)] = self._statistic(frequency)
        n = frequency.sum()
        return Recomputed(frequency, (n - 1) * (frequency @ values / n - values), self._statistic)

    def _statistic(self, frequency: Floats) -> float | None:
        return _value(self.coefficient, replace(self.data, frequency=frequency.astype(np.int64)))
