"""What each column of a sheet usually holds, and how well one row fits that."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.reading import cells, headers
from bot.reading.grid import Row
from bot.reading.shares import MOSTLY, NEARLY_ALL

_NUMBER = "9"  # In a shape, every run of digits is this one.
_SHAPED_CHARACTERS = 40
_USUAL_SHAPE = 0.6  # of the cells; the rest may be titles and summaries
_MOST_STEPS = 20  # More different numbers are told by their shape, and not by their repeats.
_MOST_ROWS_WITHOUT_ID = 5
_SHORTEST_PAGE = 8  # rows between the repeats of a header
_RANGE_MARGIN = 0.25  # of the range


@dataclass(frozen=True)
class RowFit:
    fits: int  # cells that look like the rest of their column
    misfits: int
    breaks_pattern: bool  # A column of ids or measurements holds something else here.
    has_id: bool  # The first column holds ids, and this row has one like the others.


@dataclass(frozen=True)
class ColumnProfile:
    uses: Counter[str]

    @cached_property
    def size(self) -> int:
        return self.uses.total()

    @cached_property
    def is_categorical(self) -> bool:
        return len(self.uses) <= MOSTLY * self.size + 1

    @property
    def seldom_repeats(self) -> bool:
        return len(self.uses) >= NEARLY_ALL * self.size

    @cached_property
    def shape(self) -> str | None:
        """What most of its cells look like, if that has digits: P9 for P1, P2 and P10."""
        shapes: Counter[str] = Counter()
        for form, uses in self.uses.items():
            shapes[_shape(form)] += uses
        shape, uses = shapes.most_common(1)[0] if shapes else ("", 0)
        return shape if _NUMBER in shape and uses >= max(2, _USUAL_SHAPE * self.size) else None

    @cached_property
    def is_patterned(self) -> bool:
        """Whether its cells are known by their shape, as ids and measurements are."""
        return (not self.is_categorical or len(self.uses) > _MOST_STEPS) and self.shape is not None

    @property
    def are_row_numbers(self) -> bool:
        following = sum(form.isdecimal() and str(int(form) + 1) in self.uses for form in self.uses)
        return self.seldom_repeats and following >= MOSTLY * self.size

    @cached_property
    def _numbers(self) -> dict[str, float]:
        return {form: value for form in self.uses if (value := cells.number(form)) is not None}

    def is_in_range(self, form: str) -> bool:
        """Whether it is a number near the column's others, and no finer than they are."""
        others = [value for other, value in self._numbers.items() if other != form]
        value = cells.number(form)
        if value is None or not others or _is_finer(value, others):
            return False
        margin = max(1, _RANGE_MARGIN * (max(others) - min(others)))
        return min(others) - margin <= value <= max(others) + margin

    def is_a_step(self, form: str) -> bool:
        """Whether it is a number on the column's scale, even if nobody else chose it."""
        value = cells.number(form)
        if value is None or self.shape != _NUMBER:
            return False
        steps = [step for other, step in self._numbers.items() if self.uses[other] > 1]
        return not steps or (
            min(steps) - 1 <= value <= max(steps) + 1 and not _is_finer(value, steps)
        )


class Expectations:
    """The profiles of a sheet's columns. Rows are lists of normal forms."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._copies = Counter(map(tuple, rows))
        self._height = len(rows)
        self._columns = [
            ColumnProfile(Counter(filter(None, column))) for column in zip(*rows, strict=True)
        ]
        self._labels: Counter[str] = Counter()
        for profile in self._columns:
            self._labels.update({} if profile.is_patterned else profile.uses)

    @cached_property
    def _ids(self) -> ColumnProfile | None:
        first = self._columns[0]
        is_full = first.size >= self._height - _MOST_ROWS_WITHOUT_ID
        return first if first.is_patterned and first.seldom_repeats and is_full else None

    def fit_of(self, row: Row) -> RowFit:
        pairs = list(zip(row, self._columns, strict=True))
        own = Counter(form for form, profile in pairs if not profile.is_patterned)
        copies, fits, misfits, breaks_pattern = self._copies_as_header(row), 0, 0, False
        for form, profile in pairs:
            if form in cells.MISSING_MARKS and profile is not self._ids:
                continue
            if profile.is_patterned:
                is_fit = _shape(form) == profile.shape
                breaks_pattern |= not is_fit
            else:
                is_fit = self._labels[form] > own[form] * copies
                if profile.is_categorical and not is_fit:
                    is_fit = profile.is_a_step(form)
                    misfits += not is_fit
            fits += is_fit
        has_id = self._ids is not None and _shape(row[0]) == self._ids.shape
        return RowFit(fits, misfits, breaks_pattern, has_id)

    def is_on_scale(self, row: Row) -> bool:
        """Whether its numbers lie near the others of their columns, as a sum does not."""
        pairs = [
            (form, profile)
            for form, profile in zip(row, self._columns, strict=True)
            if not profile.seldom_repeats or len(row) <= 2
        ]
        return bool(pairs) and all(profile.is_in_range(form) for form, profile in pairs)

    @cached_property
    def measured_columns(self) -> list[int]:
        """Those of many different numbers, but for the ids."""
        return [
            at
            for at, profile in enumerate(self._columns)
            if profile.is_patterned and profile.shape == _NUMBER and not profile.are_row_numbers
        ]

    def names_an_item(self, row: Row) -> bool:
        """Whether it begins with an id like the others, in a column that holds no measurements."""
        return 0 not in self.measured_columns and self.fit_of(row).has_id

    def has_words_for_numbers(self, row: Row) -> bool:
        pairs = list(zip(row, self._columns, strict=True))[1:]
        return any(form and profile.shape == _NUMBER != _shape(form) for form, profile in pairs)

    def is_rare_rating(self, row: Row) -> bool:
        """Whether a row that is like no other may still be an item at the end of the scale."""
        if are_digits(row):
            return all(each.shape == _NUMBER and each.is_categorical for each in self._columns)
        # All raters may choose one word that occurs nowhere else.
        pairs = zip(row, self._columns, strict=True)
        words = [form for form, profile in pairs if profile.is_categorical and not profile.shape]
        if not words or not all(row):
            return False
        [(word, uses)] = Counter(words).most_common(1)
        return uses > len(row) / 2 and not headers.hints(word)

    def _copies_as_header(self, row: Row) -> int:
        """How often it stands there, if it may be a header that is repeated; or else 1."""
        copies = self._copies[tuple(row)]
        return copies if copies <= max(2, self._height / _SHORTEST_PAGE) < self._height / 2 else 1


def are_digits(row: Row) -> bool:
    return all(len(form) == 1 and form.isdecimal() for form in row)


def _shape(form: str) -> str:
    if cells.number(form) is not None:
        return _NUMBER
    return re.sub(r"\d+", _NUMBER, form[:_SHAPED_CHARACTERS])


def _is_finer(value: float, others: Sequence[float]) -> bool:
    return bool(value % 1) and not any(other % 1 for other in others)
