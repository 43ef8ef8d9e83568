"""The shapes that ratings come in, each validated once."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kappa.arrays import Floats, Ints
from kappa.crosstabs import is_crosstab, table_by_name, votes_by_name
from kappa.errors import DataError
from kappa.guards import require_aligned, require_wide
from kappa.labels import MISSING, Categories, declared_order, encode, numbers_of

MAX_TOTAL = 10**15  # Below 2**53, so floats hold every count exactly.
MAX_TABLE_CATEGORIES = 2000
_MOST_INDEXED_PATTERNS = 1 << 20


@dataclass(frozen=True, eq=False, init=False)
class Table:
    """Two raters' counts: rows are the first rater's categories, columns the second's.

    >>> Table([[40, 10], [5, 45]], ["yes", "no"]).n
    100
    """

    counts: Ints
    categories: Categories
    ordered: bool
    row_totals: tuple[int, ...]
    column_totals: tuple[int, ...]
    agreements: int
    n: int

    def __init__(
        self, counts: ArrayLike, categories: Sequence[Hashable] | None = None, ordered: bool = True
    ) -> None:
        if hasattr(counts, "columns"):
            counts, categories, ordered = table_by_name(counts, categories, ordered)
        array = _whole_numbers(counts)
        # Python integers cannot overflow, and are quicker than numpy on small tables.
        rows = array.tolist()
        if len(rows) != len(rows[0]):
            raise DataError(
                "a table must be square. For labels, call kappa.cohen(first, second) or "
                "kappa.agreement(data)"
            )
        if min(map(min, rows)) < 0:
            raise DataError("counts cannot be negative")
        row_totals = tuple(map(sum, rows))
        n = sum(row_totals)
        if not 0 < n <= MAX_TOTAL:
            raise DataError(f"a table must hold from 1 to {MAX_TOTAL} items")
        vars(self).update(
            counts=array,
            categories=_names(categories, len(rows)),
            ordered=ordered,
            row_totals=row_totals,
            column_totals=tuple(map(sum, zip(*rows, strict=True))),
            agreements=sum([row[i] for i, row in enumerate(rows)]),
            n=n,
        )

    def ratings(self) -> "Ratings":
        """The same data as one weighted row per occupied cell."""
        cells = np.argwhere(self.counts)
        return Ratings(cells, self.categories, self.ordered, self.counts[self.counts > 0])


@dataclass(frozen=True, eq=False)
class Ratings:
    """Items × raters, as positions in `categories`; build one with `ratings()`."""

    codes: Ints  # -1 where a rater skipped the item
    categories: Categories
    ordered: bool = False
    frequency: Ints | None = None  # how many items each row stands for
    names: Sequence[Hashable] = ()  # of the raters, if the data gave any

    @property
    def raters(self) -> int:
        return int(self.codes.shape[1])

    @property
    def repeats(self) -> Ints:
        return np.ones(len(self.codes), np.int64) if self.frequency is None else self.frequency

    @cached_property
    def values(self) -> Floats | None:
        """Each category's number; None unless all are numbers."""
        return numbers_of(self.categories)

    @cached_property
    def patterns(self) -> "Ratings":
        """The same data with equal rows merged, where few kinds of row are possible."""
        shape = (len(self.categories) + 1,) * self.raters
        if shape[0] ** self.raters > min(_MOST_INDEXED_PATTERNS, 64 * len(self.codes)):
            return self
        key = np.zeros(len(self.codes), np.intp)
        for column in self.codes.T:
            key *= shape[0]
            key += column
        key += sum(shape[0] ** power for power in range(self.raters))  # Lifts -1 to 0.
        frequency = np.bincount(key, self.frequency).astype(np.int64)
        seen = np.flatnonzero(frequency)
        codes = np.stack(np.unravel_index(seen, shape), axis=1) - 1
        return Ratings(codes, self.categories, self.ordered, frequency[seen])

    def select(self, raters: Sequence[int]) -> "Ratings":
        """Keep only the raters at these positions."""
        return Ratings(self.codes[:, raters], self.categories, self.ordered, self.frequency)

    def table(self, first: int = 0, second: int = 1) -> Table:
        """Cross-tabulate two raters over the items that both rated."""
        pair = self.codes[:, first], self.codes[:, second]
        return _tabulate(*pair, self.categories, self.ordered, self.frequency)


@dataclass(frozen=True, eq=False, init=False)
class Counts:
    """Items × categories: how many raters put each item in each category.

    >>> Counts([[3, 0], [1, 2]], ["oak", "elm"]).categories
    ('oak', 'elm')
    """

    counts: Ints
    categories: Categories
    ordered: bool

    def __init__(
        self, counts: ArrayLike, categories: Sequence[Hashable] | None = None, ordered: bool = True
    ) -> None:
        if hasattr(counts, "columns"):
            counts, categories, ordered = votes_by_name(counts, categories, ordered)
        array = _whole_numbers(counts)
        if array.min() < 0:
            raise DataError("counts cannot be negative")
        names = _names(categories, array.shape[1])
        vars(self).update(counts=array, categories=names, ordered=ordered)


@dataclass(frozen=True, slots=True)
class Shares:
    """Observed and chance agreement as someone reported them; n is 0 when unknown."""

    observed: float
    expected: float
    n: int = 0


def crosstab(first: Any, second: Any, categories: Sequence[Hashable] | None = None) -> Table:
    """Count how often each pair of labels occurs: n_ij = #{first = i and second = j}.

    Labels are paired by position. None and NaN are missing, and only complete
    pairs count. `categories` declares the whole scale, in order; without it,
    numbers sort as numbers and words have no order.

    >>> crosstab(["y", "y", "n", None], ["y", "n", "n", "y"], ["y", "n"]).counts.tolist()
    [[1, 1], [0, 1]]
    """
    (rows, columns), names, ordered = encode([first, second], categories)
    table = _tabulate(rows, columns, names, ordered)
    if categories is not None or table.n == len(rows) or declared_order([first, second]):
        return table
    # A label seen only beside a gap must not shift the weights or change k.
    used = np.flatnonzero(np.add(table.row_totals, table.column_totals))
    return Table(table.counts[np.ix_(used, used)], [names[i] for i in used], ordered)


def ratings(rows: Any, categories: Sequence[Hashable] | None = None) -> Ratings:
    """Code an items × raters array, DataFrame or list of rows; None and NaN are missing.

    >>> ratings([["low", "high"], ["low", None]], ["low", "high"]).codes.tolist()
    [[0, 1], [0, -1]]
    """
    raters: list[Hashable] = []
    if isinstance(rows, Mapping):
        raters, columns = list(rows), list(rows.values())
        require_aligned(columns)
    elif hasattr(rows, "columns") and hasattr(rows, "items"):
        if is_crosstab(rows):
            raise DataError("this looks like a crosstab: pass Table(it), or it.to_numpy() if not")
        raters, columns = list(rows.columns), [column for _, column in rows.items()]
        if len(set(raters)) < len(raters):
            raters = []
    elif isinstance(rows, np.ndarray) and rows.ndim == 2:
        if type(rows) is np.ndarray and rows.shape[1] > 1:  # All at once is twice as quick.
            [flat], names, ordered = encode([rows.ravel()], categories)
            return Ratings(flat.reshape(rows.shape).astype(np.int32), names, ordered)
        columns = list(rows.T)
    else:
        try:
            rows = list(rows)
            are_rows = not any(isinstance(row, str | dict | set) for row in rows[:1])
            columns = list(zip(*rows, strict=True)) if are_rows else []
        except (TypeError, ValueError) as error:
            raise DataError("ratings must be rows of equal length, one per item") from error
    if len(columns) < 2:
        raise DataError("ratings must be items × raters, with at least two raters")
    codes, names, ordered = encode(columns, categories)
    return Ratings(np.stack(codes).T, names, ordered, names=raters)


def as_table(data: Any) -> Table:
    """The data as a table. A DataFrame with two columns and more rows is two raters' labels."""
    if isinstance(data, Table):
        return data
    if isinstance(data, Ratings) and data.raters == 2:
        return data.table()
    if hasattr(data, "columns") and hasattr(data, "iloc") and not is_crosstab(data):
        height, width = data.shape
        has_words = any(isinstance(cell, str) for cell in data.iloc[:1].to_numpy().ravel())
        is_table = (
            height == 3 and isinstance(data.index[0], str) and set(data.columns) <= set(data.index)
        )
        if width == 2 and (height > 2 or has_words) and not is_table:
            as_ratings(data)
            return crosstab(data.iloc[:, 0], data.iloc[:, 1])
        if has_words or height > 2 * width:
            raise DataError("pass two columns of labels, or for more call kappa.agreement(data)")
    return Table(data)


def as_ratings(
    data: Any, categories: Sequence[Hashable] | None = None, are_labels: bool = True
) -> Ratings:
    if isinstance(data, Counts):
        raise DataError("counts per category do not say which rater gave which rating")
    if not isinstance(data, Table | Ratings):
        found = ratings(data, categories)
        if categories is None:
            require_wide(
                found.codes, found.categories, found.names or range(found.raters), are_labels
            )
        return found
    if categories is not None:
        raise DataError("these data already have their categories")
    return data.ratings() if isinstance(data, Table) else data


def _tabulate(
    rows: Ints, columns: Ints, names: Categories, ordered: bool, frequency: Ints | None = None
) -> Table:
    if len(names) > MAX_TABLE_CATEGORIES:
        raise DataError(f"a table holds at most {MAX_TABLE_CATEGORIES} categories")
    side = len(names) + 1
    cell = np.multiply(rows, side, dtype=np.intp)
    cell += columns
    cell -= MISSING * (side + 1)  # Gaps land in row and column 0.
    counts = np.bincount(cell, frequency, side * side).reshape(side, side)[1:, 1:]
    if not counts.any():
        raise DataError("no item was rated by both raters")
    return Table(counts, names, ordered)


def _whole_numbers(counts: ArrayLike) -> Ints:
    try:
        array = np.array(counts)
        array = array.astype(float) if array.dtype.kind == "O" else array
    except (TypeError, ValueError, OverflowError) as error:
        raise DataError("counts must be rows of numbers, all of one length") from error
    if array.ndim != 2 or not array.size or array.dtype.kind not in "iuf":
        raise DataError(
            "counts must be rows of numbers. For labels, call kappa.cohen(first, second)"
        )
    if array.dtype.kind == "f" and not ((array == array.round()) & (abs(array) < 2**53)).all():
        raise DataError("counts must be whole numbers")
    whole = array.astype(np.int64, copy=False)
    whole.setflags(write=False)
    return whole


def _names(categories: Sequence[Hashable] | None, k: int) -> Categories:
    if categories is None:
        return tuple(range(1, k + 1))
    if len(categories) != k or len(set(categories)) != k:
        raise DataError(f"{k} different category names are needed")
    return tuple(categories)
