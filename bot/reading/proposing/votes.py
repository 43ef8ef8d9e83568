"""A row per item and a column per category: how many raters chose it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from bot.limits import MAX_CATEGORIES, MAX_TOTAL
from bot.problems import preferring
from bot.reading import cells, orders
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.proposing.proposal import Points, Proposal, spec_of
from bot.reading.spec import Role, Use
from kappa.arrays import Floats

_CLEAR = Points.POSSIBLE + Points.NAMED + Points.ALIKE
_LIKELY = Points.POSSIBLE + Points.ALIKE
_BY_CHANCE = Points.POSSIBLE
_STRAY_LEFT, _STRAY_RIGHT = range(4), range(3)  # columns
_NO_CATEGORY = Hint.BOOKKEEPING | Hint.ITEM | Hint.SUMMARY | Hint.RATER
_FEW = 3  # items, raters or patterns
_ROWS_FOR_EQUAL, _ROWS_FOR_UNEQUAL = 5, 10  # before such totals are taken for no accident
_USUAL_ZEROS = 0.1  # Most items get no vote for some category.
_ROUNDED_SHARES = 0.03
_COMPETING, _STEADY, _VERY_STEADY = 1.1, 0.5, 0.25  # variance ratios


@dataclass(frozen=True, eq=False)
class _Votes:
    """Some columns, taken as each category's votes."""

    block: Sequence[Column]
    matrix: Floats  # categories × items

    @cached_property
    def totals(self) -> Floats:
        totals: Floats = self.matrix.sum(axis=0)
        return totals

    @cached_property
    def are_whole(self) -> bool:
        return all(column.is_count for column in self.block)

    @cached_property
    def are_categories(self) -> bool:
        return orders.are_categories([cells.normal_form(column.name) for column in self.block])

    @cached_property
    def has_zeros(self) -> bool:
        return bool(np.mean(self.matrix == 0) > _USUAL_ZEROS)

    @cached_property
    def variance_ratio(self) -> float:
        """The totals' over the columns'. Raters' scores rise together, and put it above 1."""
        return float(self.totals.var() / self.matrix.var(axis=1).sum())

    @property
    def add_up_alike(self) -> bool:
        slack = 0 if self.are_whole else _ROUNDED_SHARES * self.totals.max()
        return bool(np.ptp(self.totals) <= slack)

    def have_their_total_among(self, columns: Sequence[Column]) -> bool:
        return any((c.numbers == self.totals).all() for c in columns if c not in self.block)

    @property
    def are_possible(self) -> bool:
        matrix, totals = self.matrix, self.totals
        if matrix.min() < 0 or len(totals) < _FEW or not np.ptp(matrix, axis=1).any():
            return False
        holds_its_total = len(matrix) > 2 and any((2 * column == totals).all() for column in matrix)
        has_constant = any(c.distinct == 1 and c.numbers.min() > 0 for c in self.block)
        return not (holds_its_total or has_constant or (self.are_whole and totals.max() < 2))


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.rater_columns or given.rater or given.item or given.ratings or frame.parts[1:]:
        return
    everything = [c for c in frame.columns if c.size and c.is_numeric and not c.is_serial]
    numeric = [c for c in everything if not c.hints & (Hint.TOTAL | Hint.FINAL)]
    # A stray number or a total may stand at either end.
    blocks = [
        numeric[left : len(numeric) - right] for left, right in product(_STRAY_LEFT, _STRAY_RIGHT)
    ]
    scored = [
        (_score(block, everything), block) for block in blocks if 1 < len(block) <= MAX_CATEGORIES
    ]
    if not scored:
        return
    score, block = max(scored, key=lambda pair: pair[0])
    doubtful = [] if _is_complete(block, everything) else _possible_categories(frame, block)
    # Votes that were counted from raters' columns beside them say less than those do.
    is_alone = sum(column.names_a_rater for column in frame.others(block)) < 2
    choices = [block]
    if doubtful:
        wider = [*block, *doubtful]
        # A category takes its votes from the others, and so steadies the totals.
        choices = preferring(_votes(wider).totals.var() < _votes(block).totals.var(), wider, block)
    first, *others = (spec_of(frame, given, dict.fromkeys(c, Role(Use.VOTES))) for c in choices)
    is_sure = score >= _CLEAR and not doubtful and all(column.is_count for column in block)
    yield Proposal("counts", first, score if is_alone else min(score, _BY_CHANCE), is_sure, others)


def _votes(block: Sequence[Column]) -> _Votes:
    return _Votes(block, np.nan_to_num([column.numbers for column in block]).clip(-1, MAX_TOTAL))


def _is_complete(block: Sequence[Column], numeric: Sequence[Column]) -> bool:
    """Whether its totals show that no category is missing."""
    votes = _votes(block)
    return votes.add_up_alike or votes.have_their_total_among(numeric)


def _possible_categories(frame: Frame, block: Sequence[Column]) -> list[Column]:
    """The other columns of counts that neither their name nor their numbering explains."""
    counts = (column for column in frame.others(block) if column.is_count and not column.reason)
    return [c for c in counts if not c.hints & _NO_CATEGORY and (c.index or not c.is_serial)]


def _score(block: Sequence[Column], numeric: Sequence[Column]) -> float:
    """The points for these columns being votes, whose rows add up alike; 0 if they cannot be."""
    votes = _votes(block)
    if not votes.are_possible:
        return 0.0
    if votes.add_up_alike:
        score = _of_equal_totals(votes)
    elif votes.are_whole:
        score = _of_unequal_totals(votes, votes.have_their_total_among(numeric))
    else:
        return 0.0
    return score - _CLEAR if any(column.names_a_rater for column in block) else score


def _of_equal_totals(votes: _Votes) -> float:
    # Two or three patterns of scores add up alike by chance.
    is_varied = votes.are_categories or np.unique(votes.matrix, axis=1).shape[1] > _FEW
    is_telling = votes.has_zeros or (votes.totals[0] > _FEW and is_varied)
    return _CLEAR if len(votes.totals) >= _ROWS_FOR_EQUAL and is_telling else _BY_CHANCE


def _of_unequal_totals(votes: _Votes, has_total: bool) -> float:
    block, compete = votes.block, votes.variance_ratio < _COMPETING
    if has_total and votes.has_zeros and compete:
        return _CLEAR if votes.matrix.max() > 2 and votes.totals.min() > 1 else 0.0
    if votes.are_categories and not block[0].name.isdecimal():
        # J, N and K are raters' initials as readily as ja, nein and keine.
        are_letters = all(len(column.name) == 1 for column in block)
        return _BY_CHANCE if are_letters and not (votes.has_zeros or compete) else _CLEAR
    if votes.has_zeros and votes.variance_ratio < _STEADY and votes.matrix.max() > 2:
        # Blanks may as well be the items that a rater was not given.
        has_written_zeros = any((column.numbers == 0).any() for column in block)
        is_clear = has_written_zeros and len(votes.totals) >= _ROWS_FOR_UNEQUAL
        return _LIKELY if is_clear and votes.variance_ratio < _VERY_STEADY else _BY_CHANCE
    return 0.0
