"""Tell data rows from the titles and headers above them and the summaries below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.reading import cells, headers
from bot.reading.grid import Row
from bot.reading.headers import Role

TOP_ROWS = 40
BOTTOM_ROWS = 20
_SUMMARY_WORDS = Role.TOTAL | Role.SUMMARY | Role.FLAG | Role.COUNT


@dataclass(frozen=True)
class Verdict:
    fits: int  # cells that look like the rest of their column
    misfits: int
    odd_id: bool  # A column of ids or measurements holds something else here.
    has_id: bool  # The first column holds ids, and this row has one like the others.


class Expectations:
    """What each column usually holds. Rows are lists of keys."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._copies = Counter(map(tuple, rows))
        self._height = len(rows)
        self._columns = [_Habit(Counter(filter(None, col))) for col in zip(*rows, strict=True)]
        self._everywhere: Counter[str] = Counter()
        for habit in self._columns:
            self._everywhere.update({} if habit.is_patterned else habit.uses)

    def judge(self, row: Row) -> Verdict:
        # A header that is repeated further down must not vouch for itself.
        copies = self._copies[tuple(row)]
        copies = copies if copies <= max(2, self._height / 8) < self._height / 2 else 1
        own = Counter(
            key for key, habit in zip(row, self._columns, strict=True) if not habit.is_patterned
        )
        fits = misfits = 0
        odd_id, ids = False, self._columns[0]
        has_ids = ids.is_patterned and ids.is_id and ids.size >= self._height - TOP_ROWS // 8
        for key, habit in zip(row, self._columns, strict=True):
            recurs = self._everywhere[key] > own[key] * copies
            if key and key in cells.MISSING_MARKS and not (habit is ids and has_ids):
                continue
            if habit.is_patterned:
                if key or (habit is ids and has_ids):
                    fit = _shape(key) == habit.shape
                    fits += fit
                    odd_id |= not fit
            elif key and habit.is_categorical:
                fit = recurs or (habit.shape == _shape(key) == "9" and habit.is_near(key))
                fits, misfits = fits + fit, misfits + (not fit)
            elif key and recurs:
                fits += 1
        return Verdict(fits, misfits, odd_id, has_ids and _shape(row[0]) == ids.shape)

    def is_rare_rating(self, row: Row) -> bool:
        """Whether a row that is like no other may still be an item at the end of the scale."""
        if _are_digits(row):
            return all(habit.shape == "9" and habit.is_categorical for habit in self._columns)
        # All raters may choose one word that occurs nowhere else.
        pairs = zip(row, self._columns, strict=True)
        words = [key for key, habit in pairs if habit.is_categorical and not habit.shape]
        if not words or not all(row):
            return False
        [(word, uses)] = Counter(words).most_common(1)
        return uses > len(row) / 2 and not headers.role(word)


@dataclass(frozen=True)
class _Habit:
    uses: Counter[str]

    @cached_property
    def size(self) -> int:
        return self.uses.total()

    @cached_property
    def is_categorical(self) -> bool:
        return len(self.uses) <= 0.7 * self.size + 1

    @property
    def is_id(self) -> bool:
        return len(self.uses) >= 0.9 * self.size

    @cached_property
    def shape(self) -> str | None:
        shapes: Counter[str] = Counter()
        for key, uses in self.uses.items():
            shapes[_shape(key)] += uses
        shape, uses = shapes.most_common(1)[0] if shapes else ("", 0)
        return shape if "9" in shape and uses >= max(2, 0.6 * self.size) else None

    @cached_property
    def is_patterned(self) -> bool:
        return self.shape is not None and (not self.is_categorical or len(self.uses) > 20)

    def is_near(self, key: str) -> bool:
        """Whether a number seen only once is still on this column's scale."""
        others = [value for other in self.uses if (value := cells.number(other)) is not None
                  and self.uses[other] > 1]  # fmt: skip
        value = cells.number(key) or 0
        is_finer = value % 1 and not any(other % 1 for other in others)
        return not others or (min(others) - 1 <= value <= max(others) + 1 and not is_finer)


def _shape(key: str) -> str:
    return "9" if cells.number(key) is not None else re.sub(r"\d+", "9", key[:40])


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def names_raters(row: Row) -> bool:
    names = [key for key in row if headers.role(key) & Role.RATER]
    return len(set(names)) >= 2


def first_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    """How many rows stand above the data. `numbers` are their places in the file."""
    width, found = len(rows[0]), None
    for at, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        verdict = expected.judge(row)
        if _filled(row) < min(2, width):
            if found is not None and verdict.fits:
                return at
            continue
        all_differ = len(set(filter(None, row))) == _filled(row)
        if found is None or (numbers[at] > numbers[found] + 1 and not verdict.fits):
            is_header = verdict.odd_id or (
                verdict.misfits > verdict.fits and (all_differ or width > 3)
            )
            is_header |= not verdict.fits and all_differ
        else:
            # Under a full header it takes more, lest a row of rare labels be lost.
            is_header = not verdict.fits and (verdict.odd_id or verdict.misfits >= 4)
            is_header |= verdict.misfits > max(3, 2 * verdict.fits)
            is_header &= not expected.is_rare_rating(row)
            is_header |= verdict.odd_id and len(set(rows[found]) - {""}) < width - 1
        is_header |= width > 6 and list(row[1:]) == [str(n) for n in range(1, width)]
        is_header &= not (
            verdict.has_id and (verdict.fits > 1 or found is not None or not all_differ)
        )
        if not is_header and not (names_raters(row) and verdict.misfits >= verdict.fits):
            return at
        is_full = _filled(row) >= max(2, 0.75 * width) and not row[0].endswith(":")
        found = at if is_full or names_raters(row) else found
    return 0 if found is None else found + 1


def last_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    """One past the last row of data."""
    start = max(len(rows) - BOTTOM_ROWS, min(2, len(rows)))
    gaps = [at for at in range(start, len(rows)) if numbers[at] > numbers[at - 1] + 1]
    end = len(rows)
    # Summary rows must not vouch for each other.
    usual = next(
        (at + 1 for at in reversed(range(start, end)) if not expected.judge(rows[at]).odd_id), start
    )
    if 5 <= usual < end:
        expected = Expectations(rows[:usual])
    while end > start:
        row, verdict = rows[end - 1], expected.judge(rows[end - 1])
        first = next(filter(None, row))
        is_apart = bool(gaps) and gaps[0] < end
        is_worded = bool(headers.role(first) & _SUMMARY_WORDS or "%" in first)
        is_worded &= len(headers.words(first)) <= 4 and sum(first in other for other in rows) == 1
        has_figures = any(cells.number(key) is not None for key in row)
        counts_items = end > 6 and set(row) == {str(end - 1)}  # Up to 5, a score is likelier.
        is_unlike = not verdict.fits and (counts_items or not expected.is_rare_rating(row))
        is_summary = (
            (is_worded and (has_figures or _filled(row) == 1) and headers.stem(first) is None)
            or (verdict.odd_id and verdict.misfits > 0 and (has_figures or not verdict.fits))
            or (
                verdict.odd_id
                and (is_apart or has_figures)
                and bool(row[0])
                and not _is_numbered(first)
            )
            or (verdict.misfits > 0 and _adds_up(row, rows[: end - 1]))
            or (_filled(row) == 1 and not verdict.fits)
            or (is_unlike and (is_apart or (has_figures and verdict.misfits >= 2)))
        )
        if verdict.has_id or not is_summary:
            break
        end -= 1
    return end


def _adds_up(row: Row, above: Sequence[Row]) -> bool:
    """Whether it holds the sum of a column. Single digits do so by luck, so there all must."""
    sums, are_digits = [], _are_digits(row)
    for at, key in enumerate(row[:20]):
        if total := cells.number(key):
            values = [value for other in above if (value := cells.number(other[at]))]
            sums.append(len(above if are_digits else values) > 3 and sum(values) == total)
    return any(sums) and (all(sums) or not are_digits)


def _are_digits(row: Row) -> bool:
    return all(len(key) == 1 and key.isdecimal() for key in row)


def _is_numbered(key: str) -> bool:
    return any(map(str.isdecimal, key))
