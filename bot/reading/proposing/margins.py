"""Tell data rows from the titles and headers above them and the summaries below."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.reading import cells, headers
from bot.reading.grid import Row
from bot.reading.headers import Hint

TOP_ROWS = 40
BOTTOM_ROWS = 20
_SUMMARY_WORDS = Hint.TOTAL | Hint.SUMMARY | Hint.FLAG | Hint.COUNT


@dataclass(frozen=True)
class MarginFinding:
    fits: int  # cells that look like the rest of their column
    misfits: int
    odd_id: bool  # A column of ids or measurements holds something else here.
    has_id: bool  # The first column holds ids, and this row has one like the others.


class Expectations:
    """What each column usually holds. Rows are lists of keys."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._copies = Counter(map(tuple, rows))
        self._height = len(rows)
        self._columns = [_Profile(Counter(filter(None, col))) for col in zip(*rows, strict=True)]
        self._everywhere: Counter[str] = Counter()
        for profile in self._columns:
            self._everywhere.update({} if profile.is_patterned else profile.uses)

    def judge(self, row: Row) -> MarginFinding:
        # A header that is repeated further down is no evidence for its own words.
        copies = self._copies[tuple(row)]
        copies = copies if copies <= max(2, self._height / 8) < self._height / 2 else 1
        own = Counter(
            key for key, profile in zip(row, self._columns, strict=True) if not profile.is_patterned
        )
        fits = misfits = 0
        odd_id, ids = False, self._columns[0]
        has_ids = ids.is_patterned and ids.is_id and ids.size >= self._height - TOP_ROWS // 8
        for key, profile in zip(row, self._columns, strict=True):
            recurs = self._everywhere[key] > own[key] * copies
            if key and key in cells.MISSING_MARKS and not (profile is ids and has_ids):
                continue
            if profile.is_patterned:
                if key or (profile is ids and has_ids):
                    fit = _shape(key) == profile.shape
                    fits += fit
                    odd_id |= not fit
            elif key and profile.is_categorical:
                fit = recurs or (profile.shape == _shape(key) == "9" and profile.is_near(key))
                fits, misfits = fits + fit, misfits + (not fit)
            elif key and recurs:
                fits += 1
        return MarginFinding(fits, misfits, odd_id, has_ids and _shape(row[0]) == ids.shape)

    def is_on_scale(self, row: Row) -> bool:
        """Whether its numbers lie near the others of their columns, as a sum does not."""
        pairs = [
            (key, p)
            for key, p in zip(row, self._columns, strict=True)
            if not p.is_id or len(row) < 3
        ]
        return bool(pairs) and all(profile.is_in_range(key) for key, profile in pairs)

    def has_words_for_numbers(self, row: Row) -> bool:
        pairs = list(zip(row, self._columns, strict=True))[1:]
        return any(key and profile.shape == "9" != _shape(key) for key, profile in pairs)

    def is_rare_rating(self, row: Row) -> bool:
        """Whether a row that is like no other may still be an item at the end of the scale."""
        if _are_digits(row):
            return all(profile.shape == "9" and profile.is_categorical for profile in self._columns)
        # All raters may choose one word that occurs nowhere else.
        pairs = zip(row, self._columns, strict=True)
        words = [key for key, profile in pairs if profile.is_categorical and not profile.shape]
        if not words or not all(row):
            return False
        [(word, uses)] = Counter(words).most_common(1)
        return uses > len(row) / 2 and not headers.hints(word)


@dataclass(frozen=True)
class _Profile:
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

    def is_in_range(self, key: str) -> bool:
        others = [
            value
            for other in self.uses
            if other != key and (value := cells.number(other)) is not None
        ]
        value = cells.number(key)
        if value is None or not others or (value % 1 and not any(other % 1 for other in others)):
            return False
        margin = max(1, (max(others) - min(others)) / 4)
        return min(others) - margin <= value <= max(others) + margin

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
    names = [key for key in row if headers.hints(key) & Hint.RATER]
    return len(set(names)) >= 2


def first_data_rows(
    rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]
) -> list[int]:
    """How many rows stand above the data: two answers if odd rows lie under a full header."""
    start = _first_data_row(rows, expected, numbers)
    width = sum(map(any, zip(*rows[start:], strict=True)))
    full = [at for at in range(start) if len(set(filter(None, rows[at]))) >= max(2, width - 1)]
    if not full or full[0] + 1 == start or numbers[full[0] + 1] > numbers[full[0]] + 1:
        return [start]
    odd = rows[full[0] + 1 : start]
    is_worded = any(
        expected.has_words_for_numbers(row)
        or all(map(headers.hints, filter(None, row)))
        or names_raters(row)
        for row in odd
    )
    return [start, full[0] + 1][:: 1 if is_worded or len(odd) > 1 or width > 6 else -1]


def last_data_rows(
    rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]
) -> list[int]:
    """One past the last row of data: two answers if odd rows follow, not called a summary."""
    end = _last_data_row(rows, expected, numbers)
    reach = end
    while (
        reach < len(rows)
        and not _is_summary_by_name(rows[reach])
        and _filled(rows[reach]) >= min(2, len(rows[0]) - 1)
    ):
        reach += 1
    if reach == end:
        return [end]
    is_apart = numbers[end] > numbers[end - 1] + 1
    has_words = not any(map(str.isdecimal, rows[end][0])) and expected.judge(rows[end]).odd_id
    is_unlike = (
        is_apart or has_words or _adds_up(rows[end], rows[:end]) or set(rows[end]) == {str(end)}
    )
    if not is_unlike and all(expected.is_on_scale(row) for row in rows[end:reach]):
        return [reach]
    return [end, reach][:: 1 if is_unlike or reach > end + 1 else -1]


def _is_summary_by_name(row: Row) -> bool:
    first = next(filter(None, row), "")
    is_worded = (
        headers.hints(first) & _SUMMARY_WORDS
        or "%" in first
        or set(filter(None, row)) <= cells.MISSING_MARKS
    )
    return bool(is_worded) and len(headers.words(first)) <= 4 and headers.stem(first) is None


def _first_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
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


def _last_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    """One past the last row of data."""
    start = max(len(rows) - BOTTOM_ROWS, min(2, len(rows)))
    gaps = [at for at in range(start, len(rows)) if numbers[at] > numbers[at - 1] + 1]
    end = len(rows)
    # Summary rows are no evidence for each other.
    usual = next(
        (at + 1 for at in reversed(range(start, end)) if not expected.judge(rows[at]).odd_id), start
    )
    if 5 <= usual < end:
        expected = Expectations(rows[:usual])
    while end > start:
        row, verdict = rows[end - 1], expected.judge(rows[end - 1])
        first = next(filter(None, row))
        is_apart = bool(gaps) and gaps[0] < end
        is_worded = bool(headers.hints(first) & _SUMMARY_WORDS or "%" in first)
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
    """Whether it holds the sum of a column. Single digits do so by chance, so there all must."""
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
