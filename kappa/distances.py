"""How far apart two categories are: weights for kappa, metrics for alpha."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from kappa.arrays import Floats, Ints
from kappa.errors import OptionError, OrderError

Weights = Literal["linear", "quadratic"] | ArrayLike | None
_MOST_TABULATED = 500  # values; for more, the integral is quicker than the matrix
_NO_WEIGHT_BEYOND = 800  # exp(−x) is 0 from here on, and larger squares could overflow.


class Distance(Protocol):
    """A categories × categories matrix that need not be held in memory."""

    def between(self, first: Ints, second: Ints) -> Floats: ...

    def to(self, shares: Floats) -> Floats:
        """Each category's distance to a mix of categories, or to each row of mixes."""

    @property
    def reverse(self) -> "Distance": ...


class _Symmetric:
    @property
    def reverse(self: Distance) -> Distance:
        return self


@dataclass(frozen=True)
class Nominal(_Symmetric):
    """`same` on the diagonal and `different` everywhere else."""

    same: float = 0.0
    different: float = 1.0

    def between(self, first: Ints, second: Ints) -> Floats:
        return np.where(first == second, self.same, self.different)

    def to(self, shares: Floats) -> Floats:
        others: Floats = shares.sum(axis=-1, keepdims=True) - shares
        return self.same * shares + self.different * others


@dataclass(frozen=True, eq=False)
class Matrix:
    values: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        return self.values[first, second]

    def to(self, shares: Floats) -> Floats:
        return shares @ self.values.T

    @property
    def reverse(self) -> "Matrix":
        return Matrix(self.values.T)


@dataclass(frozen=True, eq=False)
class Squared(_Symmetric):
    """(a − b)²."""

    values: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        return (self.values[first] - self.values[second]) ** 2

    def to(self, shares: Floats) -> Floats:
        total = np.maximum(shares.sum(axis=-1, keepdims=True), np.finfo(float).tiny)
        shifted = self.values - self.values[np.argmax(shares, axis=-1, keepdims=True)]
        squares = (shifted - (shares * shifted).sum(axis=-1, keepdims=True) / total) ** 2
        distances: Floats = total * squares + (shares * squares).sum(axis=-1, keepdims=True)
        return distances


@dataclass(frozen=True, eq=False)
class Ratio(_Symmetric):
    """((a − b) / (a + b))², and 0 between two zeros."""

    values: Floats

    def between(self, first: Ints, second: Ints) -> Floats:
        a, b = self.values[first], self.values[second]
        return ((a - b) / np.where(a + b == 0, 1, a + b)) ** 2

    def to(self, shares: Floats) -> Floats:
        if len(self.values) <= _MOST_TABULATED:
            every = np.arange(len(self.values))
            return shares @ self.between(every[:, None], every)
        # 1/(a + b)² = ∫ t·exp(−t(a + b)) dt separates a from b, so the cost is linear in
        # the number of values. In log t the trapezoid rule is exact to 13 digits.
        distances = np.zeros_like(shares)
        positive, step = self.values[self.values > 0], 0.25
        if len(positive):
            logs = np.arange(-17 - np.log(positive.max()), 4 - np.log(positive.min()), step)
            for t in np.exp(logs):
                scaled = t * np.minimum(self.values, _NO_WEIGHT_BEYOND / float(t))
                decay = np.exp(-scaled)
                distances += step * decay * Squared(scaled).to(shares * decay)
        return distances


def between_sets(sets: Sequence[Any], is_masi: bool) -> Matrix:
    """1 − J·M. For MASI, M is 1 for equal sets, ⅔ for nested, and ⅓ for others; else it is 1."""
    if not all(isinstance(each, frozenset) for each in sets):
        raise OptionError("the MASI and Jaccard distances need labels that are frozensets")
    codes = list(frozenset().union(*sets))
    members = np.array([[code in each for code in codes] for each in sets], dtype=float)
    shared, sizes = members @ members.T, members.sum(axis=1)
    union = sizes + sizes[:, None] - shared
    jaccard = np.divide(shared, union, out=np.ones_like(shared), where=union > 0)
    is_nested = shared == np.minimum(sizes, sizes[:, None])
    return Matrix(1 - jaccard * (np.where(jaccard == 1, 1, (1 + is_nested) / 3) if is_masi else 1))


def penalties(weights: Weights, k: int, ordered: bool) -> Floats:
    """Disagreement weights, 0 on the diagonal; whole numbers for the named schemes."""
    if weights is None:
        return 1 - np.eye(k)
    require_order(k, ordered)
    if isinstance(weights, str):
        if weights not in ("linear", "quadratic"):
            raise OptionError("weights must be 'linear', 'quadratic' or a matrix")
        steps: Floats = abs(np.subtract.outer(np.arange(k, dtype=float), np.arange(k)))
        return steps if weights == "linear" else steps**2
    try:
        matrix = np.array(weights, dtype=float)
    except (TypeError, ValueError) as error:
        raise OptionError("a weight matrix must hold numbers") from error
    if matrix.shape != (k, k) or not np.isfinite(matrix).all() or matrix.min() < 0:
        raise OptionError(f"a weight matrix must be {k} × {k}, with no negative weight")
    if not matrix.diagonal().any():
        return matrix
    if (matrix.diagonal() == 1).all() and matrix.max() == 1:
        return np.asarray(1 - matrix)
    raise OptionError("the diagonal must be all 1 (agreement weights) or all 0 (penalties)")


def weighted(weights: Weights, k: int, ordered: bool) -> Matrix:
    """1 − w_ij, for agreement weights w between 0 and 1."""
    matrix = penalties(weights, k, ordered)
    return Matrix(matrix if weights is None else matrix / full_penalty(weights, matrix))


def full_penalty(weights: Weights, matrix: Floats) -> float:
    """The penalty that earns no credit: 1 for agreement weights, else the largest."""
    given = np.asarray(weights)
    given_as_agreement = given.ndim == 2 and given.diagonal().all()
    return 1.0 if given_as_agreement else float(matrix.max()) or 1.0


def require_order(k: int, ordered: bool) -> None:
    if k > 2 and not ordered:
        raise OrderError("words have no order of their own: pass categories=[lowest, ..., highest]")
