"""The Dirichlet priors, as items added to the data. `benchmarks/` measures their coverage."""

import math

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats

_NEARNESS = 1.5
_MANY_RATERS = 10
_FEWEST_ITEMS = 8  # Below this the prior, not the items, sets the width.


def table_prior(k: int) -> tuple[float, float]:
    """What is spread evenly over a k×k table's diagonal, and over its other cells."""
    return (1.2 if k == 2 else 1.0), (0.65 if k <= 3 else 0.8)


def panel_prior(raters: float) -> tuple[float, float]:
    """What is spread over unanimous items, and over evenly split ones.

    An item says more the more raters saw it, so the prior must weigh less.
    """
    return 1.2 / math.sqrt(raters), 0.75 / math.sqrt(raters)


def spreads(distances: Floats) -> list[Floats]:
    """How the mass on disagreement is shared among pairs of categories this far apart.

    Evenly; and where the distances differ, also mostly on near misses. Neither covers well
    alone: the first is too gloomy when all misses are near, and the second too rosy when not.
    """
    even = np.full(len(distances), 1 / max(len(distances), 1))
    if (
        not len(distances)
        or np.ptp(distances) < ROUNDING_ERROR * distances.max()
        or not distances.any()
    ):
        return [even]
    near = 1 / np.maximum(distances, distances[distances > 0].min()) ** _NEARNESS
    return [even, near / near.sum()]


def few_items_tail(tail: float, items: int, raters: float = 2) -> float:
    """The normal tail that is as wide as Student's, with the bootstrap's n / (n + 1) undone.

    With many raters, the spread comes from a few extreme items, so half as many are counted.
    """
    from scipy.special import ndtr, stdtrit

    n = max(items / 2 if raters > _MANY_RATERS else items, _FEWEST_ITEMS)
    return float(ndtr(stdtrit(n - 1, tail) * math.sqrt((n + 1) / (n - 1))))
