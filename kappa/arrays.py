"""Short names for the array types, and a few steps on arrays of codes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]
Flags = NDArray[np.bool_]
Value = TypeVar("Value")
_WIDEST_TALLIED = 8  # Up to so many possible codes for each entry, counting beats sorting.
_LARGEST_KEY = 2**62
_GLANCE = 2000  # So many entries nearly always show every category.
ROUNDING_ERROR = 1e-12  # Figures near 1 that differ by less are equal.


def compacted(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """The codes below `size` that occur, in order, and each entry's place among them."""
    if size > _WIDEST_TALLIED * codes.size:
        return np.unique(codes, return_inverse=True)
    occurs = np.zeros(size, bool)
    occurs[codes] = True
    present = np.flatnonzero(occurs)
    if len(present) == size:
        return present, codes
    places = np.empty(size, np.intp)
    places[present] = np.arange(len(present))
    return present, places[codes]


def by_first_use(codes: Ints, size: int) -> tuple[Ints, Ints]:
    """Like `compacted`, but in the order in which the codes first occur."""
    present, places = compacted(codes, size)
    first = np.empty(len(present), np.intp)
    first[places.ravel()[::-1]] = np.arange(places.size, 0, -1)  # The last assignment stays.
    order = first.argsort()
    return present[order], order.argsort()[places]


def crossed(first: Ints, second: Ints) -> Ints:
    """A small code for each pair of codes, in their order; -1 where either is -1."""
    width = int(second.max(initial=0)) + 2
    pairs = (first.astype(np.int64) + 1) * width + second + 1
    pairs[(first < 0) | (second < 0)] = 0
    present, codes = compacted(pairs, int(pairs.max(initial=0)) + 1)
    return codes - 1 if len(present) and not present[0] else codes


def distinct_rows(columns: Sequence[Ints]) -> int:
    """How many different rows these columns of codes make; -1 is a code like any other."""
    key: Ints = np.zeros(len(columns[0]), np.int64)
    size = 1
    for column in columns:
        width = int(column.max(initial=0)) + 2
        if size * width > _LARGEST_KEY:
            present, key = np.unique(key, return_inverse=True)
            size = len(present)
        key, size = key * width + column, size * width
    key.sort()
    return int(np.count_nonzero(key[1:] != key[:-1])) + min(1, len(key))


def tallies(codes: Ints, size: int) -> list[dict[int, int]]:
    """For each row, how often it has each code from 0 to size − 1, in their order."""
    starts = np.arange(len(codes) + 1) * size
    found, counts = np.unique((codes + starts[:-1, None])[codes >= 0], return_counts=True)
    pairs = list(zip((found % size).tolist(), counts.tolist(), strict=True))
    return [dict(pairs[start:end]) for start, end in pairwise(found.searchsorted(starts).tolist())]


def split_by(codes: Ints, size: int) -> list[Ints]:
    """The positions of each code from 0 to size − 1."""
    order = np.argsort(codes, kind="stable")
    return list(np.split(order, np.searchsorted(codes[order], np.arange(size + 1)))[1:-1])


def turns(codes: Ints) -> Ints:
    """How many earlier entries have the same code."""
    order = np.argsort(codes, kind="stable")
    result = np.empty(len(codes), np.intp)
    result[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return result


def picked(values: Sequence[Value], places: Ints) -> list[Value]:
    return list(map(values.__getitem__, places.tolist()))


def used_in(codes: Ints) -> Ints:
    """The codes from 0 up that occur, in order."""
    if len(codes) > _GLANCE:
        seen = used_in(codes[:: len(codes) // _GLANCE + 1])
        if len(seen) == codes.max() + 1:
            return seen
    return np.bincount(codes + 1)[1:].nonzero()[0]
