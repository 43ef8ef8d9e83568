"""Among columns that use the raters' codes, which are not raters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, islice, product

import numpy as np

from bot.reading import evidence
from bot.reading.column import Column
from bot.reading.headers import Role
from kappa.arrays import Flags, Ints

_CROWD = 8  # Among so many named raters, one odd column is a poor rater.
_ENOUGH_ROWS = 8


@dataclass(frozen=True)
class Sifted:
    raters: list[Column]
    doubtful: list[Column]
    key: Column | None = None


def sift(cluster: Sequence[Column]) -> Sifted:
    columns = list(cluster)
    key = _answer_key(columns)
    if key is not None:
        columns.remove(key)
    named = [column for column in columns if column.names_a_rater]
    plain = [c for c in columns if not c.role & (Role.BOOKKEEPING | Role.SUMMARY)]
    unmarked = [c for c in columns if c in plain or (c in named and not c.role & Role.FINAL)]
    columns = unmarked if len(unmarked) >= 2 - (key is not None) else columns
    if key is not None:  # Students may be as poor, or as alike, as they please.
        return Sifted(
            [c for c in columns if evidence.overlap(c.uses, key.uses)[1] > 0.3] or columns, [], key
        )
    vouched = _core(columns)
    core = vouched or _flagged_pair(columns, cluster)
    suspects = [c for c in columns if c not in core] if core or len(columns) <= _CROWD else []
    raters = list(columns)
    designed = evidence.designed(columns)
    doubtful: list[Column] = []
    # Derived columns come after what they derive from, so judge from the right.
    for column in reversed(suspects):
        before = [other for other in raters if other.index < column.index]
        sources = [core or before, *(before[-size:] for size in (2, 3, 4))]
        is_derived = any(_is_computed(column, source[:_CROWD]) for source in sources if source[1:])
        if len(raters) > 2 and (is_derived or column in designed):
            raters.remove(column)
            if not vouched and is_derived and _may_be_luck(column, before):
                doubtful.append(column)
    left = [column for column in suspects if column in raters]
    for column in left if core else sorted(left, key=partial(_fit, raters=list(raters))):
        rest = core or [other for other in raters if other is not column]
        verdict = len(rest) < 2 or _is_rater(column, rest, stands_out=bool(core))
        if not verdict:
            raters.remove(column)
        if verdict is None:
            doubtful.append(column)
    return Sifted(raters, doubtful, key)


def _fit(column: Column, raters: Sequence[Column]) -> tuple[float, int]:
    return evidence.agreement_with(column, [c for c in raters if c is not column]), column.index


def _answer_key(columns: Sequence[Column]) -> Column | None:
    has_students = any(column.role & Role.STUDENT for column in columns)
    roles = Role.KEY | Role.FINAL | Role.LABEL | Role.RATER if has_students else Role.KEY
    keys = [c for c in columns if c.role & roles and not c.role & Role.STUDENT]
    keys = [c for c in keys if c.role & Role.KEY] or keys
    return keys[0] if len(keys) == 1 and len(columns) > 2 else None


def _core(columns: Sequence[Column]) -> list[Column]:
    """The columns whose names vouch for them."""
    named = [column for column in columns if column.names_a_rater]
    if len(named) >= 2:
        return named
    series = evidence.largest_series(columns)
    rest = [column for column in columns if column not in series]
    if series and len(rest) >= 2 and evidence.agreement(rest) > evidence.agreement(series) + 0.2:
        return rest if evidence.agreement(series) < 0.15 else []
    return series


def _flagged_pair(columns: Sequence[Column], cluster: Sequence[Column]) -> list[Column]:
    """The two whose agreement another column records."""
    binary = [column for column in cluster[-3:] if column.distinct == 2]
    flags = [c for c in binary if c.size > (_ENOUGH_ROWS if c.role & Role.FLAG else 20)]
    for pair, flag in product(combinations(columns[:_CROWD], 2), flags):
        matches = pair[0].codes == pair[1].codes
        if flag.index > pair[1].index and _mirrors(flag.codes, matches):
            return list(pair)
    return []


def _is_rater(column: Column, rest: Sequence[Column], stands_out: bool) -> bool | None:
    """None where the contents leave it open."""
    own, theirs = evidence.agreement_with(column, rest), evidence.agreement(rest)
    noise = 1.5 / np.sqrt(column.size)
    if not stands_out and len(rest) > 2:  # Other decoys would dilute the raters' agreement.
        theirs = max(theirs, max(map(evidence.agreement, combinations(rest, 2))) - noise)
    shared, _ = evidence.overlap(column.uses, evidence.pooled_uses(rest))
    is_amid = rest[0].index < column.index < rest[-1].index
    if column.distinct == 1 and not stands_out and (is_amid or _echoed(column, rest) >= 0.7):
        return None  # A rater may give one answer throughout.
    is_alien = not rest[0].is_measurement and (shared < 0.5 or column.distinct == 1)
    if is_alien and (stands_out or (own < noise < theirs and column.size > _ENOUGH_ROWS)):
        return False
    if stands_out and own < 1.3 * noise:
        is_vouched = all(other.names_a_rater for other in rest) or theirs > own + noise / 2
        return False if is_vouched or shared < 0.9 else None
    is_full = column.size > 0.7 * len(column.codes)
    if is_alien and is_full and column.size > 2 * _ENOUGH_ROWS and theirs > own:
        return None
    if own < noise and theirs - own > max(0.25, noise) and column.is_named and is_full:
        is_open = shared > 0.7 or rest[0].is_measurement or column.size <= _ENOUGH_ROWS
        return None if is_open else False
    matrix = np.array([each.codes for each in (column, *rest[:_CROWD])])
    if column.is_measurement or _lone_dissents(matrix, 0):
        return None if stands_out else True
    # A consensus never stands alone against the others. How likely is that of a rater?
    others = sum(_lone_dissents(matrix, row) for row in range(1, len(matrix)))
    luck = (1 - 1 / len(matrix)) ** others
    if stands_out:
        return False if luck < 0.7 else None
    is_last = column.index > rest[-1].index
    if luck < 0.002 and is_last and column.is_named:
        return False
    return None if luck < (0.2 if is_last and column.is_named else 0.01) else True


def _echoed(column: Column, rest: Sequence[Column]) -> float:
    """The share of the others' ratings of its items that equal its own."""
    theirs = np.array([other.codes[column.filled] for other in rest[:_CROWD]])
    return float((theirs == column.codes[column.filled]).sum() / max(1, (theirs >= 0).sum()))


def _lone_dissents(matrix: Ints, row: int) -> int:
    """On how many items this row differs from a clear majority of the other rows."""
    others = np.delete(matrix, row, axis=0)
    votes = np.array([((others == each) & (each >= 0)).sum(axis=0) for each in others])
    majority = np.take_along_axis(others, votes.argmax(axis=0)[None], axis=0)[0]
    is_clear = votes.max(axis=0) > np.maximum((others >= 0).sum(axis=0) + 1, 2) / 2
    return int((is_clear & (matrix[row] >= 0) & (matrix[row] != majority)).sum())


def _is_computed(column: Column, rest: Sequence[Column]) -> bool:
    """Whether it flags, settles or sums up the others' ratings."""
    codes = np.array([other.codes for other in rest])
    complete = (codes >= 0).all(axis=0)
    rows, agreed = complete & column.filled, (codes == codes[0]).all(axis=0)
    if rows.any() and not agreed[rows].any():  # It rates only what the others dispute.
        luck = np.mean(~agreed[complete]) ** rows.sum()
        is_usual = rows.sum() >= 2 and agreed[complete].sum() >= _ENOUGH_ROWS
        if is_usual or (luck <= 0.1 and rows.sum() == column.size):
            return True
    if rows.sum() < _ENOUGH_ROWS or agreed[rows].all():
        return False
    flags = [agreed, *(a == b for a, b in islice(combinations(codes, 2), 6))]
    if any(_mirrors(column.codes[rows], flag[rows]) for flag in flags):
        return True
    numbers = np.array([other.numbers for other in rest])[:, rows]
    gap = numbers[0] - numbers[1]
    summaries = numbers.sum(axis=0), numbers.mean(axis=0), np.ptp(numbers, axis=0), gap, -gap
    slack = 0.02 * np.std(numbers)
    return any((abs(column.numbers[rows] - summary) <= slack).all() for summary in summaries)


def _may_be_luck(column: Column, rest: Sequence[Column]) -> bool:
    """Raters who nearly always give one answer look like flags of each other's agreement."""
    echoed = _echoed(column, rest)
    if echoed >= 0.5 and any(other.distinct == 1 for other in rest):
        return True
    return echoed >= 0.8 and max(column.uses.values()) >= 0.8 * column.size > 4


def _mirrors(codes: Ints, flag: Flags) -> bool:
    on, off = set(codes[flag].tolist()), set(codes[~flag].tolist())
    return len(on) == len(off) == 1 and on != off
