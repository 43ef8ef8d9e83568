"""Shrink a model to a small quadratic form that is quick to evaluate many times."""

from dataclasses import dataclass

import numpy as np

from kappa.arrays import Floats, Ints
from kappa.model import Model

_KEPT_APART = 48
_POOLS = 32
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class Form:
    frequency: Floats
    linear: Floats  # rows: disagreement, pairable, mass
    quadratic: Floats

    def values(self, weights: Floats) -> Floats:
        """The coefficient for each column of weights; NaN where it is undefined."""
        disagreement, pairable, mass = self.linear @ weights
        expected = np.einsum("ij,ij->j", self.quadratic @ weights, weights)
        with np.errstate(divide="ignore", invalid="ignore"):
            values: Floats = 1 - disagreement * mass * mass / (pairable * expected)
        return values


def pooled(model: Model) -> Form:
    """The model's form, in an order that ignores how raters and categories were listed."""
    group = _groups(model)
    frequency = np.bincount(group, model.frequency).astype(float)
    share = model.frequency / frequency[group]
    parts = (model.disagreement, model.pairable, model.first.totals)
    linear = np.array([np.bincount(group, share * part) for part in parts], dtype=float)
    first, second = model.first.mixes(share, group), model.second.mixes(share, group)
    quadratic = first @ model.chance.to(second).T * model.correction
    quadratic = (quadratic + quadratic.T) / 2
    order = _canonical_order(np.vstack([linear, frequency]), quadratic)
    return Form(frequency[order], linear[:, order], quadratic[np.ix_(order, order)])


def _groups(model: Model) -> Ints:
    """Rare kinds that pull the coefficient equally act as one, up to terms in 1/n."""
    kinds = np.arange(len(model.frequency))
    if len(kinds) <= _KEPT_APART:
        return kinds
    frequency = model.frequency.round(9)
    rare = frequency <= np.partition(frequency, -_KEPT_APART)[-_KEPT_APART]
    kinds[rare] = -1 - _pools(model.influence[rare], frequency[rare])
    return np.unique(kinds, return_inverse=True)[1]


def _pools(pulls: Floats, frequency: Floats) -> Ints:
    """Cut the pulls where that loses least of their variance: at equal steps of ∛density.

    Pools of equal width would not do. The prior's few items pull so hard that all real items
    would share a pool or two, and the interval would lose their spread.
    """
    steps, step = np.unique(_hashed(pulls - pulls.min()), return_inverse=True)
    weights = np.bincount(step, frequency)
    reach = np.cumsum(np.cbrt(np.diff(steps).astype(float) ** 2 * (weights[1:] + weights[:-1])))
    # The odd fraction keeps evenly spaced pulls off the cuts, where rounding would decide.
    pools = np.append(0, reach / reach[-1:] * (_POOLS - 0.123)).astype(np.intp)
    return pools[step]


def _canonical_order(features: Floats, links: Floats) -> Ints:
    """Colour refinement: tell kinds apart by their own features, then by their neighbours'."""
    frequency = features[-1].round(9)
    if len(set(frequency.tolist())) == len(frequency):  # It sorts first, and here leaves no tie.
        return np.argsort(-frequency)
    edges = _hashed(links)
    colour = _ranks(np.vstack([_hashed(row) for row in features[:-1]] + [frequency]))
    while colour.max() + 1 < len(colour):
        neighbours = _scrambled(edges + _scrambled(colour.astype(np.uint64) + _GOLDEN)).sum(axis=1)
        refined = _ranks(np.vstack([neighbours, colour.astype(np.uint64)]))
        if refined.max() == colour.max():
            # What is still tied is symmetric, so any one of the tied may go first.
            chosen = np.argmax(colour == np.argmax(np.bincount(colour) > 1))
            refined = _ranks(np.vstack([np.arange(len(colour)) == chosen, colour]))
        colour = refined
    return np.argsort(-colour)


def _ranks(keys: np.ndarray) -> Ints:
    """Dense ranks of the columns, the last row sorting first."""
    order = np.lexsort(keys)
    ranks = np.zeros(len(order), np.intp)
    ranks[order[1:]] = np.cumsum((keys[:, order[1:]] != keys[:, order[:-1]]).any(axis=0))
    return ranks


def _hashed(values: Floats) -> np.ndarray:
    """Whole numbers that are equal where the values differ only by rounding error."""
    return np.asarray(np.rint(abs(values) / (abs(values).max() or 1) * 99_999_989), np.uint64)


def _scrambled(numbers: np.ndarray) -> np.ndarray:
    mixed: np.ndarray = numbers * _GOLDEN
    mixed ^= mixed >> np.uint64(29)
    mixed *= _GOLDEN
    return mixed
