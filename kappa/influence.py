"""Each item's pull on a coefficient: the root of paired tests, clustered errors and pooling."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats, Ints
from kappa.coefficient import Coefficient, tail_of
from kappa.comparing import Linearised, combination
from kappa.data import Ratings
from kappa.entry import Family
from kappa.model import Model
from kappa.proportions import UNDEFINED, Estimate, wilson
from kappa.registry import COEFFICIENTS
from kappa.shape import Shape
from kappa.tally import Crowd


@dataclass(frozen=True, eq=False)
class Itemised:
    """A coefficient's model, and where each item that counts stands in it."""

    model: Model
    kind: Ints
    items: Ints  # their numbers in the study
    clusters: Ints | None

    def linearised(self, value: float, influence: Floats | None = None) -> Linearised:
        pulls = (self.model.influence if influence is None else influence)[self.kind]
        units = self.items if self.clusters is None else self.clusters
        return Linearised(value, units, (pulls - pulls.sum() / len(pulls)) / len(pulls), self.items)


def itemised(shape: Shape, key: str, computed: Callable[[str], Coefficient]) -> Itemised | None:
    """None where the data list no items, or the coefficient has no model.

    `computed` gives the shape's coefficients by their keys.
    """
    own, data = shape.sample.observations, shape.sample.data
    if own is None or not isinstance(data, Ratings | Crowd) or data.frequency is not None:
        return None
    if key == "w":  # Kendall's W needs each rater's own column, and has no model.
        return None
    entry, has_pair = COEFFICIENTS[key], np.bincount(own.item) > 1
    [kept] = has_pair.nonzero()
    if entry.family is Family.COHEN:  # Its kinds are the occupied cells of its table.
        counts, (first, second) = shape.table.counts, shape.ratings.codes.T
        kind = ((counts > 0).cumsum() - 1).take((first * len(counts) + second).take(kept))
        coefficient = computed(entry.linearised_as or key)
    else:
        kind, is_paired = np.arange(len(kept)), has_pair[own.item]
        item = (has_pair.cumsum() - 1)[own.item[is_paired]]
        label = data.label if isinstance(data, Crowd) else data.codes[own.item, own.rater]
        one_by_one = Crowd(
            item, own.rater[is_paired], label[is_paired], data.categories, data.ordered
        )
        shape = Shape(replace(shape.sample, data=one_by_one), shape.weights)
        coefficient = COEFFICIENTS[entry.linearised_as or key].compute(shape)
    model = getattr(coefficient.inference, "model", None)
    clusters = None if own.cluster is None else own.cluster[kept]
    return None if model is None else Itemised(model, kind, own.items[kept], clusters)


def pooled(
    parts: Sequence[tuple[Coefficient, Itemised | None]], level: float
) -> tuple[Estimate, float | None]:
    """(mean p_o − mean p_e) / (1 − mean p_e) over several variables, and its standard error.

    De Vries et al. (2008), doi:10.1177/1525822X08317166. The limits are Wilson's for the mean
    disagreement, at the number of independent ratings that its standard error implies.
    """
    from scipy.special import stdtrit

    observed = sum(1 - (own.observed or 0) for own, _ in parts)
    expected = sum(1 - (own.expected or 0) for own, _ in parts)
    if expected <= 0:
        return UNDEFINED, None
    value, varying = 1 - observed / expected, [each for own, each in parts if own.value is not None]
    if not all(varying):
        return Estimate(value, None, None), None
    terms = [
        each.linearised(
            0, (each.model.on_expected * (1 - value) - each.model.on_observed) / expected
        )
        for each in varying
        if each
    ]
    total = combination(terms, [1] * len(terms))
    error, units, share = total.standard_error, len(total.by_unit()), observed / len(varying)
    if error is None:
        return Estimate(value, None, None), None
    scale = expected / len(varying)
    size = (
        share * (1 - share) / (error * scale) ** 2
        if error > ROUNDING_ERROR and 0 < share < 1
        else units
    )
    size = min(size, sum(own.n for own, _ in parts if own.value is not None))
    _, low, high = wilson(share * size, size, score=float(stdtrit(units - 1, 1 - tail_of(level))))
    return Estimate(value, max(-1.0, 1 - (high or 0) / scale), 1 - (low or 0) / scale), error


def outlying_rater(shape: Shape, alpha: float = 0.05) -> int | None:
    """The rater who is further from the others than they are from each other, beyond chance.

    Each rater's excess distance, item by item, gets a one-sided test with Bonferroni's correction.
    """
    from scipy.special import chdtrc

    data = shape.ratings.patterns
    is_rated, raters = data.codes >= 0, data.raters
    places = shape.values if shape.has_values else np.arange(len(data.categories))
    values = places[data.codes]

    def distances(rater: int) -> Floats:
        gaps = (
            abs(values - values[:, [rater]])
            if shape.sample.scale.level not in ("nominal", "sets")
            else values != values[:, [rater]]
        )
        total: Floats = (gaps * is_rated * is_rated[:, [rater]]).sum(axis=1)
        return total

    own, count = (
        np.column_stack([distances(rater) for rater in range(raters)]),
        is_rated.sum(axis=1),
    )
    mean = own.sum(axis=1) / np.maximum(count, 1)
    excess = (own - mean[:, None]) * is_rated * (count > 2)[:, None]
    # Were the raters alike, any of an item's raters could have had any of its excesses.
    variances, skews = (
        ((excess**power).sum(axis=1) / np.maximum(count, 1) * data.repeats) @ is_rated
        for power in (2, 3)
    )
    scores = data.repeats @ excess / np.sqrt(np.where(variances > 0, variances, math.inf))
    worst = int(scores.argmax())
    if scores[worst] <= 0:
        return None
    # A lone dissent is rare and large, so the tail is that of a χ² with the same skewness.
    df = 8 * variances[worst] ** 3 / max(skews[worst], 1e-3 * variances[worst] ** 1.5) ** 2
    return (
        worst if chdtrc(df, df + scores[worst] * math.sqrt(2 * df)) < 0.7 * alpha / raters else None
    )
