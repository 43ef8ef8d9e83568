"""Turn labels into integer codes, with -1 for a missing rating."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kappa.arrays import Floats, Ints, used_in
from kappa.errors import DataError

MISSING = -1
Categories = tuple[Hashable, ...]
_WIDEST_INDEXED_RANGE = 1 << 16
_OPENING = 1000  # labels


class Encoded(NamedTuple):
    codes: list[Ints]
    categories: Categories
    ordered: bool


def encode(columns: Sequence[Any], categories: Sequence[Hashable] | None = None) -> Encoded:
    """Code every column against one list of categories."""
    if categories is None:
        categories = declared_order(columns)
    factors = [_factorize(column) for column in columns]
    if len({len(codes) for codes, _ in factors}) > 1:
        raise DataError("every rater needs one entry per item; use None for a missing rating")
    used = dict.fromkeys(label for _, labels in factors for label in labels if label is not None)
    if categories is None or "" not in categories:
        used.pop("", None)
    if categories is None:
        values = numeric_values(used)
        if any(isinstance(label, str) for label in used):
            _require_one_spelling(list(used), values, [set(labels) for _, labels in factors])
        keys = list(map(str, used)) if values is None else values
        categories = [label for _, _, label in sorted(zip(keys, count(), used))]
        ordered = values is not None
    else:
        ordered = True
    position = {label: index for index, label in enumerate(categories)}
    if len(position) != len(categories):
        raise DataError("a category is listed twice")
    if unlisted := [label for label in used if label not in position]:
        raise DataError(f"{unlisted[0]!r} is not among the categories")
    recoded = []
    for codes, labels in factors:
        lookup = [position.get(label, MISSING) for label in labels]
        unchanged = lookup == list(range(len(lookup)))
        recoded.append(codes if unchanged else np.array([*lookup, MISSING], np.intp).take(codes))
    return Encoded(recoded, tuple(categories), ordered)


def _require_one_spelling(
    labels: Sequence[Hashable], values: Sequence[float] | None, by_rater: Sequence[set[Any]]
) -> None:
    """Refuse 1 beside "1", or "yes" beside "yes ". Case counts, unless nothing else is shared."""
    forms: Sequence[Hashable] = [str(label).strip() for label in labels]
    if by_rater[1:] and not set.intersection(*by_rater) - {None, ""}:
        forms = values or [str(form).casefold() for form in forms]
    elif values and not all(isinstance(label, str) for label in labels):
        forms = values
    if len(set(forms)) < len(forms):
        first: dict[Hashable, Hashable] = {}
        spelled = zip(forms, labels, strict=True)
        a, b = next(
            (first[form], own) for form, own in spelled if first.setdefault(form, own) is not own
        )
        raise DataError(
            f"{a!r} and {b!r} look like one label: spell it one way, or list both in categories="
        )


def numeric_values(labels: Collection[Any]) -> list[float] | None:
    """The labels as numbers, or None if any of them is not one."""
    try:
        values = list(map(float, labels))
    except (TypeError, ValueError):
        return None
    return values if all(map(math.isfinite, values)) else None


def numbers_of(categories: Categories) -> Floats | None:
    values = numeric_values(categories)
    return None if values is None else np.array(values, float)


def factorize(labels: Collection[Any]) -> tuple[Ints, list[Any]]:
    """Number the labels in order of first appearance."""
    seen: defaultdict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(seen.__getitem__, labels), np.intp, len(labels))
    return codes, list(seen)


def _factorize(column: Any) -> tuple[Ints, list[Any]]:
    """Codes and their labels. A gap has the code -1 or the label None, as has an unused code."""
    if isinstance(column, str | bytes | dict | set) or not hasattr(column, "__len__"):
        raise DataError("ratings must be a list, an array or a Series of labels")
    if np.ma.isMaskedArray(column):
        column = column.tolist()
    elif _is_coded_by_pandas(column):
        codes, labels = column.factorize()
        return codes, labels.tolist()
    elif hasattr(column, "__array__"):
        array = np.asarray(column)
        if array.ndim != 1:
            raise DataError("a rater's labels must be one-dimensional")
        if array.dtype.kind in "iuf" and len(array):
            return _factorize_numbers(array)
        if array.dtype.kind == "U":
            return _factorize_words(array)
        column = array.tolist()
    try:
        codes, labels = factorize(column)
    except TypeError as error:
        raise DataError("labels must be single values, such as words or numbers") from error
    return codes, [None if _is_missing(label) else label for label in labels]


def _is_coded_by_pandas(column: Any) -> bool:
    """Whether it is a Series of strings or categories, which pandas codes many times quicker."""
    return hasattr(column, "factorize") and column.dtype.name in ("str", "string", "category")


def _factorize_numbers(array: NDArray[Any]) -> tuple[Ints, list[Any]]:
    """Whole numbers in a small range are their own codes, which saves a sort."""
    low, high = np.fmin.reduce(array).item(), np.fmax.reduce(array).item()
    if high - low < _WIDEST_INDEXED_RANGE and max(high, -low) < 2**52:
        is_float = array.dtype.kind == "f"
        filled = np.fmax(array, np.float64(low + MISSING)) if is_float else array
        codes = filled.astype(np.intp, copy=False)
        if not is_float or (codes == filled).all():
            codes = codes - int(low) if low else codes
            labels: list[Any] = [None] * (int(high - low) + 1)
            for code in used_in(codes).tolist():
                labels[code] = low + code
            return codes, labels
    values, inverse = np.unique(array, return_inverse=True)
    return inverse, [None if _is_missing(value) else value for value in values.tolist()]


def _factorize_words(array: NDArray[np.str_]) -> tuple[Ints, list[Any]]:
    """The first labels nearly always hold the whole vocabulary, which saves a sort."""
    words = np.unique(array[:_OPENING])
    codes = np.searchsorted(words, array)
    if (is_new := words.take(codes, mode="clip") != array).any():
        words = np.union1d(words, array[is_new])
        codes = np.searchsorted(words, array)
    return codes, words.tolist()


def _is_missing(label: Any) -> bool:
    try:
        return label is None or bool(label != label)
    except TypeError:  # pandas.NA refuses to be a truth value.
        return True


def declared_order(columns: Sequence[Any]) -> list[Hashable] | None:
    """The categories of the first ordered pandas Categorical, if there is one."""
    dtypes: list[Any] = [getattr(column, "dtype", None) for column in columns]
    return next((list(each.categories) for each in dtypes if getattr(each, "ordered", False)), None)
