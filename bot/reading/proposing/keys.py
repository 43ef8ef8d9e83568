"""Which columns name an item, where a column names the rater."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import combinations
from typing import SupportsFloat

import numpy as np

from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.places import carried_down
from bot.reading.shares import MOSTLY, NEARLY_ALL
from kappa.arrays import Ints, compacted, crossed, distinct_rows

_KEY_WORDS = Hint.ITEM | Hint.IDENTIFIER | Hint.OCCASION | Hint.VARIABLE
_NEARLY_UNIQUE = 0.8
_LEAST_PAIRED = 0.05
_MOST_PARTS = 3
_TRIED_CELLS = 4_000_000  # rows × keys of one size
_MOST_COLUMNS = 10
_FEWEST_TRIED = 3
_WELL_PAIRED = 0.5  # With such a unique key, no longer one is sought.
_AS_WELL_PAIRED = 0.95
_LEAST_ROOM = 0.25  # of the rows; a sample does not show every value
_MOST_RATINGS = 8  # of an item, usually; what repeats more often is tried last
# What each sign, from 0 to 1, adds to a key's merit. Uniqueness outweighs all else.
_MERITS = {
    "unique": 4, "wholly unique": 0.5, "paired": 2, "balanced": 0.5, "named": 1, "worded": 0.1,
    "parts": -0.35, "items per row": -1, "filled down": -0.3, "unplaced": -2,
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class ItemKey:
    columns: tuple[Column, ...]
    parts: Sequence[Ints]  # each column's ids
    rater: Ints
    fills_down: bool = False

    @cached_property
    def codes(self) -> Ints:
        """For each row; -1 for none. In a key of several parts, a blank is a value."""
        parts = self.parts
        return reduce(crossed, (part + 1 for part in parts)) if parts[1:] else parts[0]

    @cached_property
    def _raters_by_item(self) -> Ints:
        slots = crossed(self.codes, self.rater)
        item = np.zeros(slots.max() + 1, np.intp)
        item[slots[slots >= 0]] = self.codes[slots >= 0]
        return np.bincount(item)

    @property
    def items(self) -> int:
        return int(np.count_nonzero(self._raters_by_item))

    @cached_property
    def uniqueness(self) -> float:
        """The share of the rows that do not repeat an item and a rater."""
        is_placed = self.rater >= 0
        if len(self.parts) == 1:
            is_placed &= self.codes >= 0
        rows = slice(None) if is_placed.all() else is_placed
        different = distinct_rows([each[rows] for each in (*self.parts, self.rater)])
        return different / max(1, int(np.count_nonzero(is_placed)))

    @cached_property
    def pairing(self) -> float:
        """The share of the rows whose item another rater has too."""
        raters = self._raters_by_item
        return float(raters[raters > 1].sum() / max(1, raters.sum()))

    @property
    def is_balanced(self) -> bool:
        """Whether nearly all items have the same number of raters."""
        return bool(np.bincount(self._raters_by_item)[2:].max(initial=0) >= NEARLY_ALL * self.items)

    @property
    def merit(self) -> float:
        """Higher for a key that is unique, named as one, short, and brings most rows together."""
        named = np.mean([bool(c.hints & _KEY_WORDS) - (not c.is_named) / 2 for c in self.columns])
        worded = np.mean([column.is_prose or not column.is_numeric for column in self.columns])
        signs: dict[str, SupportsFloat] = {
            "unique": self.uniqueness,
            "wholly unique": self.uniqueness == 1,
            "paired": self.pairing,
            "balanced": self.is_balanced,
            "named": named,
            "worded": worded,
            "parts": len(self.columns),
            "items per row": self.items / len(self.codes),
            "filled down": self.fills_down,
            "unplaced": np.mean(self.codes[self.rater >= 0] < 0),
        }
        return sum(_MERITS[sign] * float(amount) for sign, amount in signs.items())


def keys_for(frame: Frame, given: Given, rater: Column | None) -> list[ItemKey]:
    """The likeliest first. With no rater column, each row counts as a rater of its own."""
    raters = rater.ids if rater else np.arange(frame.height)
    fixed = tuple(filter(None, [*given.item, given.occasion]))
    candidates = _candidates(frame, given, rater)
    if given.item:  # Only a column that names the variable can join them.
        candidates = [column for column in candidates if column.hints & Hint.VARIABLE]
    found: list[ItemKey] = []
    for size in range(0 if given.item else 1, (_MOST_PARTS if rater else 2) + 1):
        tried = _tried(candidates, size, frame.height)
        tried = (each for each in tried if given.item or _has_room(frame, (*fixed, *each), rater))
        keys = (key_of((*fixed, *columns), raters) for columns in tried)
        found += [key for key in keys if _will_do(key) or (given.item and not size)]
        if rater and any(key.uniqueness == 1 and key.pairing > _WELL_PAIRED for key in found):
            break
    found.sort(key=lambda key: -key.merit)
    # Two items can have the same text, so a finer id goes first.
    finer = [key for key in found[1:] if _is_finer_id(key, found[0])]
    return list(dict.fromkeys([*finer[:1], *found]))


def _is_finer_id(key: ItemKey, other: ItemKey) -> bool:
    """Whether it is an id that parts the other's items further, and pairs rows as well."""
    column = key.columns[0]
    is_id = (
        len(key.columns) == 1
        and column.hints & (Hint.ITEM | Hint.IDENTIFIER)
        and not column.is_prose
    )
    return (
        bool(is_id)
        and key.items > other.items
        and key.uniqueness == 1
        and key.pairing >= _AS_WELL_PAIRED * other.pairing
    )


def key_of(columns: Sequence[Column], raters: Ints) -> ItemKey:
    fills_down = any(column.is_merged for column in columns)
    parts = [carried_down(column.ids) if fills_down else column.ids for column in columns]
    return ItemKey(tuple(columns), parts, raters, fills_down)


def varies_within(codes: Ints, groups: Ints) -> bool:
    """Whether any group has two different codes; -1 is none."""
    rows = (codes >= 0) & (groups >= 0)
    present, group = compacted(groups[rows], int(groups.max()) + 1)
    one = np.zeros(len(present), codes.dtype)
    one[group] = codes[rows]
    return bool((one[group] != codes[rows]).any())


def _has_room(frame: Frame, columns: Sequence[Column], rater: Column | None) -> bool:
    """Whether the sample has values enough for a key, so that whole columns are worth loading."""
    items = math.prod(column.distinct + 1 for column in columns)
    # Raters who are not named are no more than the items.
    raters = len(frame.parts) if rater is frame.sheet else rater.distinct if rater else items
    return raters * items >= min(column.size for column in columns) * _LEAST_ROOM


def _will_do(key: ItemKey) -> bool:
    return key.uniqueness >= _NEARLY_UNIQUE and key.pairing >= _LEAST_PAIRED and key.items > 1


def _tried(candidates: Sequence[Column], size: int, height: int) -> Iterator[tuple[Column, ...]]:
    room = max(_FEWEST_TRIED, _TRIED_CELLS // height)
    # Keys of the likeliest columns come first.
    ranked = sorted(combinations(range(len(candidates)), size), key=sum)[:room]
    return (
        tuple(sorted((candidates[at] for at in each), key=lambda c: c.index)) for each in ranked
    )


def _candidates(frame: Frame, given: Given, rater: Column | None) -> list[Column]:
    def may_name_items(column: Column) -> bool:
        is_full = column.size >= MOSTLY * (rater.size if rater else frame.sampled)
        repeats = column.is_merged or (is_full and 1 < column.distinct < column.size)
        is_name = not column.has_fractions or column.hints & _KEY_WORDS
        is_rating = column in given.ratings or column is rater or column is given.reference
        is_rating |= column in frame.in_long_series
        is_label = column.hints & (Hint.LABEL | Hint.NOTE) and not column.hints & _KEY_WORDS
        is_label = is_label and (column.is_numeric or rater is frame.sheet)
        return bool(repeats and is_name and not (is_rating or is_label))

    columns = filter(may_name_items, [*given.free(frame), *given.grouping])
    ranked = sorted(
        dict.fromkeys(columns),
        key=lambda c: (
            not c.hints & _KEY_WORDS and c.size > _MOST_RATINGS * c.distinct,
            c.is_date,
            c.index,
        ),
    )
    return ranked[:_MOST_COLUMNS]
