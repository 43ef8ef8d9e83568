"""A row per item and a column per category: how many raters chose it."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from bot.limits import MAX_CATEGORIES, MAX_TOTAL
from bot.reading import cells, orders
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.proposing.proposal import Points, Proposal, spec_of
from bot.reading.spec import Role, Use

_CLEAR = Points.POSSIBLE + Points.NAMED + Points.ALIKE
_LIKELY = Points.POSSIBLE + Points.ALIKE
_BY_CHANCE = Points.POSSIBLE


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.rater_columns or given.rater or given.item or given.ratings or frame.parts[1:]:
        return
    everything = [c for c in frame.columns if c.size and c.is_numeric and not c.is_serial]
    numeric = [c for c in everything if not c.hints & (Hint.TOTAL | Hint.FINAL)]
    # A stray number or a total may stand at either end.
    blocks = [numeric[left : len(numeric) - right] for left, right in product(range(4), range(3))]
    scored = [
        (_score(block, everything), block) for block in blocks if 1 < len(block) <= MAX_CATEGORIES
    ]
    if scored:
        score, block = max(scored, key=lambda pair: pair[0])
        spec = spec_of(frame, given, dict.fromkeys(block, Role(Use.VOTES)))
        # Votes that were counted from raters' columns beside them say less than those do.
        is_alone = sum(column.names_a_rater for column in frame.others(block)) < 2
        yield Proposal(
            "counts",
            spec,
            score if is_alone else min(score, _BY_CHANCE),
            score >= _CLEAR and all(c.is_count for c in block),
        )


def _score(block: Sequence[Column], numeric: Sequence[Column]) -> float:
    """Votes for one category are votes withheld from the others, so rows add up alike."""
    matrix = np.nan_to_num([column.numbers for column in block]).clip(-1, MAX_TOTAL)
    totals, rows = matrix.sum(axis=0), matrix.shape[1]
    spread = matrix.var(axis=1).sum()
    is_whole = all(column.is_count for column in block)
    if matrix.min() < 0 or not spread or rows < 3 or (is_whole and totals.max() < 2):
        return 0.0
    if any((2 * column == totals).all() for column in matrix) and len(block) > 2:
        return 0.0  # One of these is the total of the others.
    if any(column.distinct == 1 and column.numbers.min() > 0 for column in block):
        return 0.0
    has_total = any((c.numbers == totals).all() for c in numeric if c not in block)
    is_constant = np.ptp(totals) <= 0.03 * totals.max() * (not is_whole)
    are_categories = orders.are_categories([cells.key(column.name) for column in block])
    has_zeros = np.mean(matrix == 0) > 0.1
    if is_constant:
        # Two or three patterns of scores add up alike by chance.
        is_varied = are_categories or np.unique(matrix, axis=1).shape[1] > 3
        score = _CLEAR if rows >= 5 and (has_zeros or (totals[0] > 3 and is_varied)) else _BY_CHANCE
    elif is_whole and has_total and has_zeros and _compete(matrix):
        score = _CLEAR if matrix.max() > 2 and totals.min() > 1 else 0.0
    elif is_whole and are_categories and not block[0].name.isdecimal():
        # J, N and K are raters' initials as readily as ja, nein and keine.
        are_letters = all(len(column.name) == 1 for column in block)
        score = _BY_CHANCE if are_letters and not (has_zeros or _compete(matrix)) else _CLEAR
    elif is_whole and has_zeros and totals.var() < 0.5 * spread and matrix.max() > 2:
        # Blanks may as well be the items that a rater was not given.
        is_clear = rows >= 10 and any((column.numbers == 0).any() for column in block)
        score = _LIKELY if is_clear and totals.var() < 0.25 * spread else _BY_CHANCE
    else:
        return 0.0
    return score - _CLEAR * any(column.names_a_rater for column in block)


def _compete(matrix: np.ndarray) -> bool:
    """Raters' scores rise and fall together, and votes do not."""
    return bool(matrix.sum(axis=0).var() < 1.1 * matrix.var(axis=1).sum())
