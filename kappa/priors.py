"""The Dirichlet priors, as items added to the data. `benchmarks/coverage.py` measures them."""

import math


def table_prior(k: int) -> tuple[float, float]:
    """What is spread evenly over a k×k table's diagonal, and over its other cells."""
    return (1.2 if k == 2 else 1.0), (0.65 if k <= 3 else 0.8)


def panel_prior(raters: float) -> tuple[float, float]:
    """What is spread over unanimous items, and over evenly split ones.

    An item says more the more raters saw it, so the prior must weigh less.
    """
    return 1.2 / math.sqrt(raters), 0.75 / math.sqrt(raters)
