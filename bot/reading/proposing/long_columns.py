"""In a long file, which of the columns outside the key were rated."""

from dataclasses import dataclass, field

import numpy as np

from bot.reading import headers
from bot.reading.column import FEWEST_NAMES, Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.places import distinct_count
from bot.reading.proposing.keys import ItemKey, varies_within

MOST_REPEATS = 12
GOOD_MATCH = 0.8  # the share of items that another rater has too
FEW_ITEMS = 30  # Among so few, raters often agree on all by chance.
_NOT_RATED = (
    Hint.ITEM | Hint.TIME | Hint.PROCESS | Hint.BACKGROUND | Hint.FLAG | Hint.OCCASION | Hint.RATER
)
_SHORTEST_QUESTION = 4  # words
_MOST_RANKS = 10  # So few different whole numbers may be scores.
_FEWEST_CONSTANT = 4  # items; on fewer, a rater gives one answer throughout by chance


@dataclass
class Rest:
    """The columns outside the key."""

    rated: list[Column] = field(default_factory=list)
    identical: list[Column] = field(default_factory=list)  # for all raters: background, or not?
    doubtful: list[Column] = field(default_factory=list)  # They vary, but are called otherwise.
    shown: dict[Column, Reason] = field(default_factory=dict)

    def likely(self, items: int) -> list[Column]:
        """The rated columns, with those among them on which nobody happens to differ."""
        if not self.rated:
            return [c for c in self.identical if c.hints & Hint.LABEL] or self.identical[-1:]
        first, last = self.rated[0].index, self.rated[-1].index
        reach = np.inf if items < FEW_ITEMS and self.rated[1:] else last
        series = {column.stem for column in self.rated} - {None}
        among = [c for c in self.identical if first < c.index < reach or c.stem in series]
        return sorted(self.rated + among, key=lambda column: column.index)


def rest_of(frame: Frame, given: Given, rater: Column | None, key: ItemKey) -> Rest:
    rest = Rest(list(given.ratings))
    placed = {*key.columns, rater, given.reference, *given.ratings}
    for column in (c for c in given.free(frame) if c not in placed and not c.reason):
        if reason := _shown_reason(frame, column, rater, key):
            rest.shown[column] = reason
        elif given.ratings:
            rest.shown[column] = Reason.BOOKKEEPING if given.known.tool else Reason.CHOSEN
        elif not varies_within(column.labels, key.codes):
            rest.identical.append(column)
        elif _is_called_otherwise(column):
            rest.doubtful.append(column)
        else:
            rest.rated.append(column)
    # What two people took from one paper may be called anything: its year, sex or dose.
    extracted = [c for c in rest.doubtful if c.hints & (Hint.BACKGROUND | Hint.ITEM)]
    rest.rated += extracted if rater is frame.sheet or rest.rated[1:] else []
    if not rest.rated and key.uniqueness == 1 and len(key.columns) == 1:
        rest.rated = rest.doubtful[-1:]
    rest.rated.sort(key=lambda column: column.index)
    return rest


def _is_called_otherwise(column: Column) -> bool:
    is_row_number = not column.is_named and column.index == 0 and column.is_count
    is_rating = column.hints & Hint.LABEL or is_question(column)
    return bool(column.hints & _NOT_RATED and not is_rating) or (
        is_row_number and column.distinct > MOST_REPEATS
    )


def is_question(column: Column) -> bool:
    """Whether its header is like Q1, or long enough to be a question's wording."""
    is_numbered = column.stem is not None and not column.hints & Hint.RATER
    return is_numbered or len(headers.words(column.name)) >= _SHORTEST_QUESTION


def _shown_reason(
    frame: Frame, column: Column, rater: Column | None, key: ItemKey
) -> Reason | None:
    is_label = column.hints & (Hint.LABEL | Hint.ORDERED) and not column.hints & Hint.FINAL
    if column.distinct == 1 and not is_label:
        return Reason.CONSTANT
    if rater is not None and distinct_count(rater.ids[column.labels >= 0]) < 2:
        return Reason.NO_PAIRS
    if is_label:
        return None
    if column.could_be_id and (column.size > _MOST_RANKS or not column.is_serial):
        return Reason.ID
    if column.hints & Hint.NOTE and not column.is_numeric and column.size < frame.sampled / 2:
        return Reason.PROSE
    if (
        rater is not None
        and not varies_within(column.labels, rater.ids)
        and key.items >= _FEWEST_CONSTANT
    ):
        return Reason.ABOUT_RATER
    if varies_within(column.labels, key.codes):
        return None
    if column.hints & Hint.FINAL:
        return Reason.CONSENSUS
    is_name = distinct_count(column.ids) >= GOOD_MATCH * key.items > FEWEST_NAMES and (
        column.is_count or not column.is_numeric
    )
    return Reason.ABOUT_ITEM if is_name or column.hints & (Hint.ITEM | Hint.BACKGROUND) else None
