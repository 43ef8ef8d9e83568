"""Coefficients that treat the raters as interchangeable.

Each takes items × raters labels (None and NaN are missing), a `Table` or `Counts`.
`categories` declares the whole scale, in order.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from kappa import priors
from kappa.arrays import Floats
from kappa.coefficient import (
    Coefficient,
    Method,
    normal_limits,
    posterior_quantiles,
    resampled_limits,
)
from kappa.data import Table, as_table
from kappa.distances import (
    Distance,
    Matrix,
    Nominal,
    Ratio,
    Squared,
    Weights,
    between_sets,
    require_order,
    weighted,
)
from kappa.errors import OptionError, OrderError
from kappa.labels import numeric_values
from kappa.model import Model, Slots, standard_error
from kappa.tally import Tally, pair_distances, tally

Metric = Literal["nominal", "ordinal", "interval", "ratio", "masi", "jaccard"]
Declared = Sequence[Hashable] | None
_MOST_PRIOR_CATEGORIES = 50


def fleiss(ratings: Any, weights: Weights = None, *, categories: Declared = None) -> Coefficient:
    """Fleiss's kappa: (p_o − p_e) / (1 − p_e), with p_e = Σ π_j² from the pooled shares.

    p_o is the mean share of agreeing pairs per item. An item with one rating
    counts towards π only, as in Gwet (2014). Fleiss (1971), doi:10.1037/h0031619.

    >>> round(fleiss([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]]).value, 2)
    0.55
    """
    votes = tally(ratings, categories)
    distance = _distance(weights, votes)
    return _by_item(votes, distance, distance, has_test=weights is None).called("Fleiss's κ")


def scott(table: Any, weights: Weights = None) -> Coefficient:
    """Scott's pi for a table: kappa with p_e = Σ ((p_i. + p_.i) / 2)². Scott (1955).

    >>> round(scott([[20, 5], [10, 15]]).value, 4)
    0.3939
    """
    return fleiss(as_table(table), weights).called("Scott's π")


def brennan_prediger(
    ratings: Any, weights: Weights = None, *, categories: Declared = None
) -> Coefficient:
    """Agreement beyond uniform guessing: p_e = 1/k. Brennan and Prediger (1981).

    >>> round(brennan_prediger([["a", "a", "a"], ["b", "b", "a"], ["b", "b", "b"]]).value, 4)
    0.5556
    """
    votes = tally(ratings, categories)
    distance = _distance(weights, votes)
    mean = _mean_distance(distance, votes.votes.k)
    return _by_item(votes, distance, Nominal(mean, mean)).called("Brennan-Prediger")


def pabak(table: Table | Any) -> Coefficient:
    """The prevalence- and bias-adjusted kappa of a table: (k·p_o − 1) / (k − 1).

    Byrt, Bishop and Carlin (1993), doi:10.1016/0895-4356(93)90018-V.

    >>> round(pabak([[15, 2, 3], [1, 3, 2], [0, 1, 3]]).value, 2)
    0.55
    """
    return brennan_prediger(as_table(table)).called("PABAK")


def gwet(ratings: Any, weights: Weights = None, *, categories: Declared = None) -> Coefficient:
    """Gwet's AC1, or AC2 with weights: p_e = Σ w_ij / (k (k − 1)) · Σ π_j (1 − π_j).

    Gwet (2008), doi:10.1348/000711006X126600.

    >>> round(gwet(Table([[118, 5], [2, 0]])).value, 4)
    0.9408
    """
    votes = tally(ratings, categories)
    distance, k = _distance(weights, votes), votes.votes.k
    credit = k * (1 - _mean_distance(distance, k)) / (k - 1) if k > 1 else 1.0
    name = "Gwet's AC1" if weights is None else "Gwet's AC2"
    return _by_item(votes, distance, Nominal(float(k > 1), 1 - credit)).called(name)


def krippendorff(
    ratings: Any, level: Metric = "nominal", *, categories: Declared = None
) -> Coefficient:
    """Krippendorff's alpha: 1 − D_o / D_e over all pairable ratings.

    The distance is 0 or 1 (nominal), the squared difference of mid-ranks (ordinal)
    or of values (interval), or ((a − b) / (a + b))² (ratio). Krippendorff (2004).
    For labels that are frozensets it is 1 − J (jaccard), or 1 − J·M (masi; Passonneau 2006).

    >>> round(krippendorff([[1, 1, 1], [1, 2, 1], [2, 2, 2]]).value, 3)
    0.6
    """
    votes = tally(ratings, categories, level not in ("interval", "ratio")).with_at_least(2)
    totals = votes.votes.mix(votes.frequency)
    distance, pairable = _metric(level, votes, totals), float(totals.sum())

    def build(slots: Slots, frequency: Floats) -> Model:
        disagreement = pair_distances(slots, distance) / (slots.totals - 1)
        correction = pairable / (pairable - 1)
        return Model(frequency, disagreement, slots.totals, slots, slots, distance, correction)

    found = _coefficient(votes, build, distance, is_share=level == "nominal")
    return found.called(f"Krippendorff's α ({level})")


def _by_item(
    votes: Tally, distance: Distance, chance: Distance, has_test: bool = False
) -> Coefficient:
    """The coefficient in which every item weighs the same, however many raters saw it."""

    def build(slots: Slots, frequency: Floats) -> Model:
        raters = slots.totals
        disagreement = pair_distances(slots, distance) / np.maximum(raters * (raters - 1), 1)
        shares = slots.scaled(1 / raters)
        return Model(frequency, disagreement, (raters >= 2).astype(float), shares, shares, chance)

    return _coefficient(votes, build, distance, has_test=has_test)


def _coefficient(
    votes: Tally,
    build: Callable[[Slots, Floats], Model],
    distance: Distance,
    is_share: bool = True,
    has_test: bool = False,
) -> Coefficient:
    model = build(votes.votes, votes.frequency)
    observed, expected = (1 - model.observed, 1 - model.expected) if is_share else (None, None)
    inference = _Inference(votes, model, build, distance, has_test)
    return Coefficient(model.value, observed, expected, votes.n, inference)


@dataclass(frozen=True)
class _Inference:
    tally: Tally
    model: Model
    build: Callable[[Slots, Floats], Model]
    distance: Distance
    has_test: bool
    methods: tuple[Method, ...] = ("dirichlet", "wald", "bca")

    def standard_error(self) -> float | None:
        """Gwet (2014) also counts the variation in which items have two ratings."""
        model, mass = self.model, self.model.first.totals
        gaps = model.pairable / model.mean(model.pairable) - mass / model.mean(mass)
        scores = model.influence + (model.value or 0) * gaps
        return standard_error(model.frequency, scores, 0 if self.tally.is_pair else 1)

    def null_standard_error(self) -> float | None:
        """Fleiss, Nee and Landis (1979), for the same number of ratings of every item."""
        if not (self.has_test and self.tally.is_complete):
            return None
        raters, n = self.tally.votes.totals[0], self.tally.n
        p = self.tally.votes.mix(self.tally.frequency) / (n * raters)
        spread = p @ (1 - p)
        variance = 2 * (spread**2 - p @ ((1 - p) * (1 - 2 * p))) / (n * raters * (raters - 1))
        return float(math.sqrt(max(variance, 0)) / spread)

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        if method == "wald":
            return normal_limits(value, self.standard_error(), tail)
        if method == "dirichlet" and not self.tally.is_pair:
            tail = priors.few_items_tail(tail, self.tally.n, self.tally.mean_raters)
        return resampled_limits(value, tail, method, self.model, self._posteriors)

    def at(self, shares: Floats, method: Method) -> Floats:
        if not self.tally.is_pair:
            size = self.tally.n, self.tally.mean_raters
            shares = np.array([priors.few_items_tail(share, *size) for share in shares])
        return posterior_quantiles(self._posteriors(), shares)

    def _posteriors(self) -> list[Model]:
        """Add a unanimous item for each category, and a split one for each two."""
        k, raters = self.tally.votes.k, self.tally.mean_raters
        anchors = np.linspace(0, k - 1, min(k, _MOST_PRIOR_CATEGORIES)).round().astype(np.intp)
        pairs = anchors[np.column_stack(np.triu_indices(len(anchors)))]
        is_split = pairs[:, 0] != pairs[:, 1]
        agreeing, split = (
            priors.table_prior(k) if self.tally.is_pair else priors.panel_prior(raters)
        )
        added, models = Slots(pairs, np.full(pairs.shape, raters / 2), k), []
        for spread in priors.spreads(self.distance.between(*pairs[is_split].T)):
            frequency = np.full(len(pairs), agreeing / len(anchors))
            frequency[is_split] = split * spread
            models.append(self.model.extended(self.build(added, frequency)))
        return models


def _distance(weights: Weights, votes: Tally) -> Distance:
    if weights is None:
        return Nominal()
    matrix = weighted(weights, votes.votes.k, votes.ordered).values
    return Matrix((matrix + matrix.T) / 2)


def _mean_distance(distance: Distance, k: int) -> float:
    return float(distance.to(np.ones(k)).sum()) / k**2


def _metric(level: Metric, votes: Tally, totals: Floats) -> Distance:
    if level == "nominal":
        return Nominal()
    if level == "ordinal":
        require_order(len(totals), votes.ordered)
        return Squared(np.cumsum(totals) - totals / 2)
    if level in ("masi", "jaccard"):
        return between_sets(votes.categories, is_masi=level == "masi")
    if level not in ("interval", "ratio"):
        raise OptionError(f"level must be one of {', '.join(get_args(Metric))}")
    values = numeric_values(votes.categories)
    if values is None or (level == "ratio" and min(values) < 0):
        raise OrderError("interval alpha needs numbers, and ratio alpha numbers from 0 up")
    return Squared(np.array(values)) if level == "interval" else Ratio(np.array(values))
