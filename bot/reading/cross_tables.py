"""Find the contingency tables in a grid, with or without names and totals."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, groupby, product

import numpy as np

from bot.limits import MAX_CATEGORIES
from bot.reading import cells, headers, orders
from bot.reading.contingency import (
    LARGEST_CODE,
    MOST_LOPSIDED,
    CountBlock,
    matched_names,
    share_names,
)
from bot.reading.grid import Grid, Row
from bot.reading.headers import Hint

# How sure it is that a block is a table. Only their order counts.
MATCHED = 6.0  # Its rows and columns have the same names.
_LIKELY = 5.0
BARE = 0.2  # A bare square of small numbers is a table or ratings.
_UNLIKELY = 0.1
_EMPTY_COUNTS = ("", "-", ".", "–", "—")
_MOST_EXTRA = 4  # rows or columns of totals and shares
_BRACKETED_SHARE = re.compile(r"(?<=\d) ?\([\d.,]+ ?%?\)$")
_SHARE_ROW = re.compile(r"^%|^expected\b|^(row|col|column) ?%", re.IGNORECASE)
_TITLE_ROWS, _NAME_COLUMNS = 8, 3  # at most, above and left of the counts
_MOST_STRAYS = 0.4  # words in a row of counts
_HEAVY_DIAGONAL = 1.5  # times its even share


def tables_in(grid: Grid) -> list[tuple[float, CountBlock]]:
    """Each with the weight of the evidence that it is one: the whole grid's, or its islands'."""
    if grid.height > 2 * MAX_CATEGORIES or grid.width > 2 * MAX_CATEGORIES:
        return []
    rows = [list(map(cells.tidy, row)) for row in grid.rows(range(grid.height))]
    found = [_likeliest(island) for island in _islands(rows)]
    named = [each for each in found if each and each[0] == MATCHED]
    whole = named if len(named) > 1 else list(filter(None, [_likeliest(rows)])) or named
    _amount.cache_clear()  # A worker keeps nothing of a file.
    return whole


def _likeliest(rows: Sequence[Row]) -> tuple[float, CountBlock] | None:
    used = [j for j, column in enumerate(zip(*rows, strict=True)) if any(column)]
    rows = _counts_only([[row[j] for j in used] for row in rows if any(row)])
    scored = [(_score(block), block) for block in _blocks(rows)]
    rearranged = (block for each in _names_first(rows) for block in _blocks(each))
    scored += [(MATCHED, block) for block in rearranged if _score(block) == MATCHED]
    best = max(scored, key=lambda pair: (pair[0], pair[1].values.size), default=None)
    if best is None or best[0] <= 0:
        return None
    height, width = best[1].values.shape
    filled = sum(map(bool, chain.from_iterable(rows)))
    return best[0], replace(best[1], coverage=(height + 1) * (width + 1) / filled)


def _islands(rows: Sequence[Row], is_part: bool = False) -> Iterator[Sequence[Row]]:
    """The parts that blank columns and blank rows set apart; none if it is all one."""
    parts: list[Sequence[Row]] = [
        list(zip(*run, strict=True)) for run in _runs(list(zip(*rows, strict=True)))
    ]
    parts = parts if len(parts) > 1 else _runs(rows)
    if len(parts) > 1:
        yield from (island for part in parts for island in _islands(part, is_part=True))
    elif is_part and len(rows) > 2:
        yield rows


def _runs(lines: Sequence[Row]) -> list[Sequence[Row]]:
    return [list(run) for is_filled, run in groupby(lines, any) if is_filled]


def _counts_only(rows: Sequence[Row]) -> list[Row]:
    """Without the shares that statistics packages and papers print beside the counts."""
    rows = [[_BRACKETED_SHARE.sub("", text) for text in row] for row in rows]
    counted = [row for row in rows[1:] if not any(map(_SHARE_ROW.search, row[:_NAME_COLUMNS]))]
    return [*rows[:1], *counted] if len(counted) > 1 else list(rows)


def _blocks(rows: Sequence[Row]) -> Iterator[CountBlock]:
    """Every rectangle of numbers near the top left, with whatever names border it."""
    width = len(rows[0]) if rows else 0
    holds_counts = cache(lambda at, left: _is_counts(rows[at], left))
    corners = product(range(min(_TITLE_ROWS, len(rows) - 1)), range(min(_NAME_COLUMNS, width - 1)))
    for top, left in corners:
        end = next((at for at in range(top, len(rows)) if not holds_counts(at, left)), len(rows))
        if not 2 <= end - top <= MOST_LOPSIDED * width + _MOST_EXTRA:
            continue
        above = _titles(rows[:top], left, width)
        block = _block(rows[top:end], above, left)
        if block is None or any(_is_counts(row, left) and all(row[left:]) for row in rows[end:]):
            continue
        # A block that is cut out of other numbers is a table only if its names match.
        outside = [row for row in (*rows[:top], *rows[end:]) if row is not above]
        if not any(_is_counts(row, left) for row in outside) or _has_matching_words(block):
            yield block if all(block.columns) else replace(block, columns=())


def _titles(above: Sequence[Row], left: int, width: int) -> Row:
    """The nearer of the two rows above a block that has any."""
    titles = next((row for row in reversed(above[-2:]) if any(row[left:])), [""] * width)
    lacks_corner = left == 1 and not titles[-1] and all(titles[:-1])
    return ["", *titles[:-1]] if lacks_corner else titles


def _block(body: Sequence[Row], above: Row, left: int) -> CountBlock | None:
    kept = [j for j in range(left, len(above)) if above[j] or any(row[j] for row in body)]
    names = [row[left - 1] for row in body] if left else []
    is_lopsided = abs(len(body) - len(kept)) > _MOST_EXTRA
    if is_lopsided and not share_names(*matched_names(names, above[left:])):
        return None
    whole = [j for j in kept if not any(_amount(row[j]) % 1 > 0 or "%" in row[j] for row in body)]
    kept = whole if 2 * len(whole) > len(kept) else kept  # not a column such as Recall
    texts, titles = [[row[j] for j in kept] for row in body], [above[j] for j in kept]
    if len(names) > 2 and not names[-1]:
        names[-1] = body[-1][0] or "Σ"
    if len(titles) > 2 and all(titles[:-1]) and not titles[-1]:
        titles[-1] = "Σ"
    if len(kept) < 2 or not all(names):
        return None
    values = np.array([list(map(_amount, row)) for row in texts])
    is_percent = "%" in texts[0][0] + texts[1][1]
    return CountBlock(values, names, titles, is_percent, above[left - 1] if left else "")


def _has_matching_words(block: CountBlock) -> bool:
    are_numbers = _is_counts(block.rows[:-1], 0)
    return share_names(*matched_names(block.rows, block.columns)) and not are_numbers


def _names_first(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Each column of words beside the columns of numbers, without any notes."""
    columns = list(zip(*rows, strict=True))
    numbers = [column for column in columns if _is_counts(column, len(column) // 2)]
    words = [column for column in columns if column not in numbers]
    if len(numbers) > 1 and words != columns[:1]:
        yield from (list(zip(names, *numbers, strict=True)) for names in words[:_NAME_COLUMNS])


def _is_counts(row: Row, left: int) -> bool:
    filled = [text for text in row[left:] if text not in _EMPTY_COUNTS]
    return sum(map(math.isnan, map(_amount, filled))) < _MOST_STRAYS * len(filled)


@cache
def _amount(text: str) -> float:
    """NaN for a word, which is refused once the block is known to be a table."""
    value = 0 if text in _EMPTY_COUNTS else cells.amount(text)
    return np.nan if value is None else value


def _score(block: CountBlock) -> float:
    rows, columns = matched_names(block.rows, block.columns)
    height, width = block.values.shape
    are_numbers = [_is_counts(side[:-1], 0) or _is_counts(side, 0) for side in (rows, columns)]
    if any(
        cells.normal_form(name) in cells.MISSING_MARKS - {"-", "na"} for name in (*rows, *columns)
    ):
        return 0.0
    if any(len(set(map(cells.normal_form, side))) < len(side) for side in (rows, columns)):
        return 0.0
    if rows and columns and share_names(rows, columns):
        if not any(are_numbers):
            return MATCHED
        has_totals = headers.hints(columns[-1]) & Hint.TOTAL
        is_plain = cells.amount(block.corner) is None
        is_plain &= bool(has_totals or not headers.hints(block.corner) & Hint.ITEM)
        is_table = is_plain and abs(height - width) <= 2 and not np.isnan(block.values).any()
        return MATCHED if is_table else 0.0
    sides = [*block.rows, *block.columns]
    if np.isnan(block.values).any():
        return 0.0
    if (
        height != width
        or any(are_numbers)
        or _is_counts([block.corner], 0)
        or any(headers.hints(n) & Hint.RATER for n in sides)
    ):
        return 0.0
    if any(
        orders.are_categories(list(map(cells.normal_form, side)))
        for side in (rows, columns)
        if side
    ):
        return _LIKELY
    # Small numbers are as likely to be codes, so a question follows.
    is_large = block.values.max() > LARGEST_CODE and (block.values == block.values.round()).all()
    is_diagonal = block.values.trace() > _HEAVY_DIAGONAL * block.values.sum() / height
    if is_large and (height == 2 or is_diagonal):
        return _LIKELY
    return _UNLIKELY if sides else BARE
