"""Where each row stands: the item, rater, variable, occasion and group that its cells name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from bot.reading import cells
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.spec import Spec, Use
from kappa.arrays import Flags, Ints, compacted, crossed, turns


@dataclass(frozen=True, eq=False)
class Facet:
    codes: Ints  # for each row; -1 where it has no name
    names: Sequence[str]


@dataclass(frozen=True, eq=False)
class Places:
    """Each facet is None where no column gives it."""

    frame: Frame
    spec: Spec

    @cached_property
    def item(self) -> Ints:
        columns = self._columns(Use.ITEM)
        item = self._key(columns) if columns else np.zeros(self.frame.height, np.int32)
        if self.spec.duplicates != "separate":
            return item
        others = [f.codes for f in (self.rater, self.variable, self.occasion) if f]
        return crossed(item, turns(reduce(crossed, others, item)))

    @cached_property
    def rater(self) -> Facet | None:
        return self._facet(self._columns(Use.RATER), is_sorted=True)

    @cached_property
    def variable(self) -> Facet | None:
        return self._facet(self._columns(Use.VARIABLE, Use.APPLIED))

    @cached_property
    def occasion(self) -> Facet | None:
        return self._facet(self._columns(Use.OCCASION))

    @cached_property
    def group(self) -> Facet | None:
        at = self.spec.group
        return None if at is None else self._facet([self.frame.everything[at]])

    @cached_property
    def cluster(self) -> Ints | None:
        """Each row's cluster. An item that has none is one by itself."""
        if self.spec.cluster is None:
            return None
        ids = self._ids(self.frame.everything[self.spec.cluster])
        return np.where(ids < 0, ids.max() + 1 + self.item, ids)

    @cached_property
    def is_placed(self) -> Flags:
        facets = [f.codes for f in (self.rater, self.variable, self.occasion) if f]
        placed: Flags = np.logical_and.reduce([codes >= 0 for codes in (self.item, *facets)])
        return placed

    def _columns(self, *uses: Use) -> list[Column]:
        return [self.frame.everything[at] for at in self.spec.having(*uses)]

    def _ids(self, column: Column) -> Ints:
        if column is self.frame.row:
            return self.frame.row_numbers(self.spec.counts_blank_rows)
        return carried_down(column.ids) if self.spec.fills_down else column.ids

    def _key(self, columns: Sequence[Column]) -> Ints:
        """Each row's code over these columns; -1 only where all of them are blank."""
        parts = list(map(self._ids, columns))
        if len(parts) == 1:
            return parts[0]
        key = reduce(crossed, (part + 1 for part in parts))
        return np.where(np.max(parts, axis=0) < 0, -1, key)

    def _facet(self, columns: Sequence[Column], is_sorted: bool = False) -> Facet | None:
        """What these columns name. Numbers and raters are sorted; other names keep their order."""
        if not columns:
            return None
        key = self._key(columns)
        present, first = np.unique(key, return_index=True)
        first = np.sort(first[present >= 0])
        names = [" · ".join(cells.tidy(c.cells[row]) for c in columns) for row in first.tolist()]
        order = list(range(len(names)))
        is_sorted &= columns[0] is not self.frame.sheet
        if is_sorted or all(cells.number(name) is not None for name in names):
            order.sort(key=lambda at: (cells.number(names[at]) or 0, names[at].casefold()))
        place = np.full(int(key.max(initial=0)) + 2, -1)
        place[key[first[order]]] = np.arange(len(order))
        return Facet(place[key], [names[at] for at in order])


def carried_down(ids: Ints) -> Ints:
    """Each blank takes the id above it."""
    return ids[np.maximum.accumulate(np.where(ids >= 0, np.arange(len(ids)), 0))]


def distinct_count(codes: Ints) -> int:
    return len(compacted(codes + 1, int(codes.max(initial=0)) + 2)[0])
