"""Cohen's kappa, and what else two raters' table can say."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from operator import mul
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kappa import priors
from kappa.arrays import ROUNDING_ERROR, Floats
from kappa.coefficient import (
    Coefficient,
    Method,
    normal_limits,
    normal_quantiles,
    posterior_quantiles,
    resampled_limits,
)
from kappa.data import Table, as_table, crosstab
from kappa.distances import Matrix, Weights, full_penalty, penalties, weighted
from kappa.errors import DataError
from kappa.model import Model, Slots, standard_error


def cohen(table: Any, second: Any = None, weights: Weights = None) -> Coefficient:
    """Measure two raters' agreement beyond chance.

    Pass a table of counts, two sequences of labels, or a DataFrame with two columns of labels.
    After a table, the second argument is its weights.

    κ = (p_o − p_e) / (1 − p_e), where p_o = Σ w_ij p_ij and p_e = Σ w_ij p_i. p_.j.
    `weights` is None, "linear", "quadratic", or a matrix with 1 (agreement
    weights) or 0 (penalties) on its diagonal.

    Cohen (1960), doi:10.1177/001316446002000104; Cohen (1968), doi:10.1037/h0026256.

    >>> cohen([[40, 10], [5, 45]]).value
    0.7
    >>> cohen(["y", "y", "n", "n"], ["y", "n", "n", "n"]).value
    0.5
    """
    if second is None or _is_weights(second):
        table, weights = as_table(table), weights if second is None else second
    else:
        table = crosstab(table, second)
    n = table.n
    # Whole numbers up to the last division keep a true 0.6 out of the next band.
    if weights is None:
        scale: float = 1
        observed = n - table.agreements
        expected = n * n - sum(map(mul, table.row_totals, table.column_totals))
    else:
        matrix = penalties(weights, len(table.categories), table.ordered)
        scale = full_penalty(weights, matrix)
        exact = (matrix.astype(int) if isinstance(weights, str) else matrix).astype(object)
        observed = (exact * table.counts.astype(object)).sum()
        expected = np.array(table.row_totals, object) @ exact @ table.column_totals
    value = (expected - n * observed) / expected if expected else None
    p_o, p_e = (n * scale - observed) / (n * scale), (n * n * scale - expected) / (n * n * scale)
    name = "Cohen's κ" if weights is None else "Weighted κ"
    return Coefficient(value, p_o, p_e, n, _CohenInference(table, weights), name)


def _is_weights(argument: Any) -> bool:
    """Whether it is a name or a matrix, and not one rater's labels."""
    if isinstance(argument, str) or getattr(argument, "ndim", 1) == 2:
        return True
    return isinstance(argument, list | tuple) and any(
        isinstance(row, list) or np.ndim(row) for row in argument[:1]
    )


def from_agreement(observed: float, expected: float, n: int = 0) -> Coefficient:
    """Kappa from reported shares: κ = (p_o − p_e) / (1 − p_e) (Cohen 1960).

    With `n`, the result has Cohen's approximate standard error and its interval.

    >>> round(from_agreement(0.8, 0.51).value, 4)
    0.5918
    """
    are_numbers = all(isinstance(each, Real) for each in (observed, expected, n))
    if not (are_numbers and 0 <= observed <= 1 and 0 <= expected <= 1 and n >= 0):
        raise DataError("agreement must lie between 0 and 1, and n cannot be negative")
    if observed < 2 * expected - 1 - ROUNDING_ERROR:
        raise DataError("these shares would put kappa below −1, which no table can")
    value = (observed - expected) / (1 - expected) if expected < 1 else None
    return Coefficient(
        value, observed, expected, n, _ReportedInference(observed, expected, n), "Cohen's κ"
    )


def cohen_standard_error(table: Table | ArrayLike) -> float | None:
    """The textbook approximation √(p_o (1 − p_o) / (N (1 − p_e)²)) (Cohen 1960).

    >>> round(cohen_standard_error([[40, 10], [5, 45]]), 4)
    0.0714
    """
    inference = _CohenInference(as_table(table), None)
    return inference.approximate_error() if inference.model.expected > 0 else None


def maximum_kappa(table: Table | ArrayLike) -> float | None:
    """The most that these margins allow: p_o becomes Σ min(p_i., p_.i) (Cohen 1960).

    >>> maximum_kappa([[40, 10], [5, 45]])
    0.9
    """
    table = as_table(table)
    chance = sum(map(mul, table.row_totals, table.column_totals))
    best = sum(map(min, table.row_totals, table.column_totals))
    return (table.n * best - chance) / (table.n**2 - chance) if chance < table.n**2 else None


def prevalence_index(table: Table | ArrayLike) -> float:
    """(a − d) / N for a 2×2 table. Byrt, Bishop and Carlin (1993).

    >>> prevalence_index([[80, 10], [5, 5]])
    0.75
    """
    a, b, c, d = four_cells(table)
    return (a - d) / (a + b + c + d)


def bias_index(table: Table | ArrayLike) -> float:
    """(b − c) / N for a 2×2 table. Byrt, Bishop and Carlin (1993).

    >>> bias_index([[80, 10], [5, 5]])
    0.05
    """
    a, b, c, d = four_cells(table)
    return (b - c) / (a + b + c + d)


def four_cells(table: Table | ArrayLike) -> list[int]:
    cells: list[int] = as_table(table).counts.ravel().tolist()
    if len(cells) != 4:
        raise DataError("this statistic needs a 2×2 table")
    return cells


@dataclass
class _CohenInference:
    table: Table
    weights: Weights
    methods: tuple[Method, ...] = ("dirichlet", "cohen", "fce", "bca")

    @cached_property
    def model(self) -> Model:
        return self._model(self.table.counts.astype(float))

    def standard_error(self) -> float | None:
        return standard_error(self.model.frequency, self.model.influence, lost_degrees=0)

    def approximate_error(self) -> float:
        """Cohen's treats chance agreement as known, so only observed agreement varies."""
        model = self.model
        return standard_error(model.frequency, model.disagreement / model.expected, 0) or 0.0

    def null_standard_error(self) -> float:
        rows = np.array(self.table.row_totals) / self.table.n
        columns = np.array(self.table.column_totals) / self.table.n
        distance = self._distance[rows > 0][:, columns > 0]
        steps = distance - distance[:, :1]
        # These margins fix kappa at 0, as when one rater never varies.
        if abs(steps - steps[0]).max() <= ROUNDING_ERROR:
            return 0.0
        rows, columns = rows[rows > 0], columns[columns > 0]
        expected = self.model.expected
        residual = distance - (distance @ columns)[:, None] - rows @ distance + expected
        return math.sqrt(rows @ residual**2 @ columns / self.table.n) / expected

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        if method == "cohen":
            return normal_limits(value, self.approximate_error(), tail)
        if method == "fce":
            return normal_limits(value, self.standard_error(), tail)
        return resampled_limits(value, tail, method, self.model, self._posteriors)

    def at(self, shares: Floats, method: Method) -> Floats:
        return posterior_quantiles(self._posteriors(), shares)

    @cached_property
    def _distance(self) -> Floats:
        return weighted(self.weights, len(self.table.categories), self.table.ordered).values

    def _posteriors(self) -> list[Model]:
        k = len(self.table.categories)
        agreeing, other = priors.table_prior(k)
        is_miss, models = ~np.eye(k, dtype=bool), []
        for spread in priors.spreads(self._distance[is_miss]):
            added = np.full((k, k), agreeing / k)
            added[is_miss] = other * spread
            models.append(self._model(self.table.counts.astype(float) + added))
        return models

    def _model(self, counts: Floats) -> Model:
        rows, columns = np.nonzero(counts)
        ones = np.ones((len(rows), 1))
        first, second = (Slots(side[:, None], ones, len(counts)) for side in (rows, columns))
        disagreement, chance = self._distance[rows, columns], Matrix(self._distance)
        return Model(counts[rows, columns], disagreement, ones[:, 0], first, second, chance)


@dataclass(frozen=True)
class _ReportedInference:
    observed: float
    expected: float
    n: int
    methods: tuple[Method, ...] = ("cohen",)

    def standard_error(self) -> float | None:
        if not self.n:
            return None
        return math.sqrt(self.observed * (1 - self.observed) / self.n) / (1 - self.expected)

    def null_standard_error(self) -> None:
        return None

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None:
        return normal_limits(value, self.standard_error(), tail)

    def at(self, shares: Floats, method: Method) -> Floats | None:
        value = (self.observed - self.expected) / (1 - self.expected)
        return normal_quantiles(value, self.standard_error(), shares)
