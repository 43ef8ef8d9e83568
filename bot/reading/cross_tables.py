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
from bot.reading.contingency import MOST_LOPSIDED, CountBlock, matched_names, share_names
from bot.reading.grid import Grid, Row
from bot.reading.headers import Hint

MATCHED = 6.0
BARE = 0.2  # A bare square of small numbers is a table or ratings.
_EMPTY_COUNTS = ("", "-", ".", "–", "—")
_LARGEST_CODE = 10
_MOST_EXTRA = 4  # rows or columns of totals and shares
_BRACKETED_SHARE = re.compile(r"(?<=\d) ?\([\d.,]+ ?%?\)$")
_SHARE_ROW = re.compile(r"^%|^expected\b|^(row|col|column) ?%", re.IGNORECASE)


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
    counted = [row for row in rows[1:] if not any(map(_SHARE_ROW.search, row[:3]))]
    return [*rows[:1], *counted] if len(counted) > 1 else list(rows)


def _blocks(rows: Sequence[Row]) -> Iterator[CountBlock]:
    """Every rectangle of numbers near the top left, with whatever names border it."""
    width = len(rows[0]) if rows else 0
    holds_counts = cache(lambda at, left: _is_counts(rows[at], left))
    for top, left in product(range(min(8, len(rows) - 1)), range(min(3, width - 1))):
        end = next((at for at in range(top, len(rows)) if not holds_counts(at, left)), len(rows))
        body = rows[top:end]
        if not 2 <= len(body) <= MOST_LOPSIDED * width + _MOST_EXTRA:
            continue
        above = next((row for row in rows[:top][::-1][:2] if any(row[left:])), [""] * width)
        if left == 1 and above[0] and not above[-1] and all(above[:-1]):
            above = ["", *above[:-1]]  # A header typed without its corner.
        kept = [j for j in range(left, width) if above[j] or any(row[j] for row in body)]
        names = [row[left - 1] for row in body] if left else []
        if abs(len(body) - len(kept)) > _MOST_EXTRA and not share_names(
            *matched_names(names, above[left:])
        ):
            continue
        whole = [
            j for j in kept if not any(_amount(row[j]) % 1 > 0 or "%" in row[j] for row in body)
        ]
        kept = whole if 2 * len(whole) > len(kept) else kept  # not a column such as Recall
        texts = [[row[j] for j in kept] for row in body]
        values = np.array([list(map(_amount, row)) for row in texts])
        titles = [above[j] for j in kept]
        if names and not names[-1] and len(names) > 2:
            names[-1] = body[-1][0] or "Σ"
        if len(titles) > 2 and all(titles[:-1]) and not titles[-1]:
            titles[-1] = "Σ"
        outside = [row for row in (*rows[:top], *rows[top + len(body) :]) if row is not above]
        # Only names that match can vouch for a block that is cut out of other numbers.
        is_cut_out = any(_is_counts(row, left) for row in outside)
        is_vouched = share_names(*matched_names(names, titles)) and not _is_counts(names[:-1], 0)
        is_alone = not any(
            _is_counts(row, left) and all(row[left:]) for row in rows[top + len(body) :]
        )
        if len(kept) > 1 and all(names) and is_alone and (is_vouched or not is_cut_out):
            is_percent = "%" in texts[0][0] + texts[1][1]
            corner = above[left - 1] if left else ""
            yield CountBlock(values, names, titles if all(titles) else (), is_percent, corner)


def _names_first(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """Each column of words beside the columns of numbers, without any notes."""
    columns = list(zip(*rows, strict=True))
    numbers = [column for column in columns if _is_counts(column, len(column) // 2)]
    words = [column for column in columns if column not in numbers]
    if len(numbers) > 1 and words != columns[:1]:
        yield from (list(zip(names, *numbers, strict=True)) for names in words[:3])


def _is_counts(row: Row, left: int) -> bool:
    filled = [text for text in row[left:] if text not in _EMPTY_COUNTS]
    return sum(map(math.isnan, map(_amount, filled))) < 0.4 * len(filled)


@cache
def _amount(text: str) -> float:
    """NaN for a word, which is refused once the block is known to be a table."""
    value = 0 if text in _EMPTY_COUNTS else cells.amount(text)
    return np.nan if value is None else value


def _score(block: CountBlock) -> float:
    rows, columns = matched_names(block.rows, block.columns)
    height, width = block.values.shape
    are_numbers = [_is_counts(side[:-1], 0) or _is_counts(side, 0) for side in (rows, columns)]
    if any(cells.key(name) in cells.MISSING_MARKS - {"-", "na"} for name in (*rows, *columns)):
        return 0.0
    if any(len(set(map(cells.key, side))) < len(side) for side in (rows, columns)):
        return 0.0
    if rows and columns and share_names(rows, columns):
        if not any(are_numbers):
            return MATCHED
        has_totals = headers.hints(columns[-1]) & Hint.TOTAL
        is_plain = cells.amount(block.corner) is None
        is_plain &= bool(has_totals or not headers.hints(block.corner) & Hint.ITEM)
        return MATCHED * (
            is_plain and abs(height - width) <= 2 and not np.isnan(block.values).any()
        )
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
    if any(orders.are_categories(list(map(cells.key, side))) for side in (rows, columns) if side):
        return 5.0
    # Small numbers are as likely to be codes, so a question follows.
    is_large = block.values.max() > _LARGEST_CODE and (block.values == block.values.round()).all()
    is_diagonal = block.values.trace() > 1.5 * block.values.sum() / height
    return 5.0 if is_large and (height == 2 or is_diagonal) else 0.1 if sides else BARE
