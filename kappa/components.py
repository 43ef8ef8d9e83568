"""Variance components of measurements with gaps, or with repeats."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kappa.arrays import Floats, Ints, compacted, split_by
from kappa.errors import DataError

_MOST_FITTED = 800  # With more raters and items than this, raters' offsets count as error.
_DRAWS = 20_000


@dataclass(frozen=True)
class Components:
    """The variances of y = μ + item + rater + error, and the size of the study behind them."""

    item: float
    rater: float
    error: float
    items: int
    raters: int  # 1 where the model has no term for them
    ratings: int

    @property
    def total(self) -> float:
        return self.item + self.rater + self.error

    @cached_property
    def plausible_agreement(self) -> Floats:
        """Draws of item / total, by generalized pivots (Tian and Cappelleri 2004).

        Each mean square is rescaled by a chi-square. With gaps, the mean squares are those
        of a balanced study with as many ratings.
        """
        per_item, per_rater = self.ratings / self.items, self.ratings / self.raters
        squares = self.error + np.array([per_item * self.item, per_rater * self.rater, 0])
        residual = self.ratings - self.items - self.raters + 1
        degrees = np.maximum([self.items - 1, self.raters - 1, residual], 1)
        chance = np.random.default_rng(0).chisquare(degrees, (_DRAWS, 3))
        items, raters, error = (squares * degrees / chance).T
        item, rater = (items - error) / per_item, (raters - error) / per_rater * (self.raters > 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            shares: Floats = item / (item + np.maximum(rater, 0) + error)
        return shares[np.isfinite(shares)]


def reml(item: Ints, rater: Ints | None, values: Floats) -> Components:
    """Fit the crossed model by restricted maximum likelihood; with no raters, the one-way model.

    >>> fit = reml(np.array([0, 0, 1, 1, 2, 2]), None, np.array([1.0, 2, 3, 4, 5, 6]))
    >>> round(fit.item, 2), round(fit.error, 2)
    (3.75, 0.5)
    """
    from scipy.optimize import minimize

    items, item = compacted(item, int(item.max()) + 1)
    raters, rater = compacted(np.zeros_like(item) if rater is None else rater, len(item) + 10**7)
    if len(items) < 2:
        raise DataError("an ICC needs two items with two ratings each")
    if min(len(items), len(raters)) > _MOST_FITTED:
        raters, rater = raters[:1], np.zeros_like(item)
    spread = float(np.std(values))
    if not spread:
        return Components(0, 0, 0, len(items), len(raters), len(values))
    is_flipped = len(raters) > len(items)  # The model is symmetric, and the cost is the second's.
    sides = (rater, item) if is_flipped else (item, rater)
    likelihood = _Likelihood(*sides, (values - values.mean()) / spread)
    start = np.array([1.0, 0.5])[: 1 + (len(raters) > 1)]
    tolerances = {"xatol": 1e-6, "fatol": 1e-9}
    best = minimize(likelihood.deviance, start, method="Nelder-Mead", options=tolerances)  # type: ignore[call-overload]
    ratios = _ratios(best.x)
    if is_flipped:
        ratios = ratios[::-1]
    error = float(likelihood.evaluated(*_ratios(best.x))[1]) * spread**2
    return Components(
        ratios[0] * error, ratios[1] * error, error, len(items), len(raters), len(values)
    )


def _ratios(point: Floats) -> list[float]:
    """Each variance over the error's, from unbounded coordinates."""
    return [*(np.sinh(np.clip(point, -13, 13)) ** 2).tolist(), 0.0][:2]


class _Likelihood:
    """The first factor is absorbed item by item, which leaves a matrix as small as the second."""

    def __init__(self, first: Ints, second: Ints, values: Floats) -> None:
        from scipy.sparse import csr_array, hstack

        self.n, self.width = len(values), int(second.max()) + 1
        design = csr_array((np.ones(self.n), (np.arange(self.n), second)))
        columns = hstack([design, csr_array(np.column_stack([np.ones(self.n), values]))]).tocsr()
        sums = csr_array((np.ones(self.n), (first, np.arange(self.n)))) @ columns
        self.sizes, size = np.unique(np.bincount(first), return_inverse=True)
        groups = split_by(size, len(self.sizes))
        self.counts = np.array([len(group) for group in groups])
        self.products = (columns.T @ columns).toarray()
        self.by_size = [sums[group].T @ sums[group] for group in groups]

    def deviance(self, point: Floats) -> float:
        return self.evaluated(*_ratios(point))[0]

    def evaluated(self, first: float, second: float) -> tuple[float, float]:
        """−2 log restricted likelihood, up to a constant, and the error variance."""
        weights, width = first / (1 + first * self.sizes), self.width
        matrix = self.products - sum(w * own for w, own in zip(weights, self.by_size, strict=True))
        scales = np.append(np.full(width, second**0.5), [1.0, 1.0])
        matrix = matrix * scales * scales[:, None] + np.diag([1.0] * width + [0, 0])
        try:
            pivots = np.linalg.cholesky(matrix).diagonal() ** 2
        except np.linalg.LinAlgError:  # Rounding, where the raters agree all but perfectly.
            return np.inf, 0.0
        determinant = self.counts @ np.log1p(first * self.sizes) + np.log(pivots[:-1]).sum()
        return float(determinant + (self.n - 1) * np.log(pivots[-1])), pivots[-1] / (self.n - 1)


@dataclass(frozen=True, slots=True)
class Repeatability:
    """ICCs of a study in which each rater measured each item on several occasions."""

    between: float | None  # item / total
    within: float | None  # all but the error / total
    n: int


def repeatability(values: Floats) -> Repeatability:
    """From items × raters × occasions, two-way random with replicates (Eliasziw et al. 1994).

    Incomplete items are left out. A component that would be negative is pooled with the next.

    >>> found = repeatability(np.array([[[1, 2], [2, 3]], [[5, 6], [7, 8]], [[9, 9], [9, 8]]]))
    >>> round(found.between, 2), round(found.within, 2)
    (0.91, 0.97)
    """
    values = values[np.isfinite(values).all(axis=(1, 2))]
    n, k, m = values.shape
    if min(n, k, m) < 2:
        return Repeatability(None, None, n)
    cells = values.mean(axis=2)
    by_item, by_rater = cells.mean(axis=1) - cells.mean(), cells.mean(axis=0) - cells.mean()
    rest = cells - cells.mean() - by_item[:, None] - by_rater
    raters = np.array([n * m * by_rater @ by_rater, k - 1])  # a sum of squares, and its degrees
    both = np.array([m * (rest**2).sum(), (n - 1) * (k - 1)])
    error = np.array([((values - cells[..., None]) ** 2).sum(), n * k * (m - 1)])

    def square(term: Floats) -> float:
        return float(term[0] / term[1])

    if square(raters) < square(both):
        both = raters = both + raters
    if square(both) < square(error):
        raters, error = (both + error if raters is both else raters), both + error
        both = error
    item = max(0.0, (k * m * by_item @ by_item / (n - 1) - square(both)) / (k * m))
    rater = max(0.0, (square(raters) - square(both)) / (n * m))
    total = item + rater + (square(both) - square(error)) / m + square(error)
    if not total:
        return Repeatability(None, None, n)
    return Repeatability(float(item / total), 1 - square(error) / float(total), n)
