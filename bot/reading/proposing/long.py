"""A row for each item and rater. The rater is named in a column, or by the sheet or file."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reading import headers
from bot.reading.column import FEWEST_NAMES, Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.proposing import evidence
from bot.reading.proposing.item_rows import FEW_OCCASIONS
from bot.reading.proposing.keys import ItemKey, key_of, keys_for, varies_within
from bot.reading.proposing.long_columns import FEW_ITEMS, GOOD_MATCH, MOST_REPEATS, Rest, rest_of
from bot.reading.proposing.long_evidence import is_sure_join, naming_points, score
from bot.reading.proposing.proposal import Points, Proposal, spec_of
from bot.reading.shares import NEARLY_ALL
from bot.reading.spec import Role, Spec, Use, rating, unused

_MOST_RATER_COLUMNS = 4
_MOST_KEYS_TRIED = 12
_MOST_RATERS_PER_ROW = 0.75  # Most raters of a long file have several rows.


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.rater_columns:
        return
    for rater in _rater_columns(frame, given):
        keys = keys_for(frame, given, rater)[:_MOST_KEYS_TRIED]
        by_position = _by_position(frame, given, keys) if rater is frame.sheet else []
        found = (_proposal(frame, given, rater, key) for key in _ordered(frame, keys, by_position))
        if best := next(filter(None, found), None):
            others = [_proposal(frame, given, rater, key) for key in by_position]
            variants = [*best.variants, *(other.spec for other in others if other)]
            yield replace(best, variants=variants)


def _rater_columns(frame: Frame, given: Given) -> list[Column | None]:
    if given.rater:
        return [given.rater]
    full = [
        c
        for c in given.free(frame)
        if c not in given.ratings
        and c not in frame.in_long_series
        and (c.size >= NEARLY_ALL * frame.sampled or headers.is_about_people(c.name))
    ]
    repeating = [
        c
        for c in full
        if 1 < c.distinct <= _MOST_RATERS_PER_ROW * c.size and not (c.is_date or c.is_prose)
    ]
    repeating = [c for c in repeating if not c.has_fractions and naming_points(c) >= 0]
    ranked = sorted(repeating, key=lambda column: (-naming_points(column), column.index))
    called = [column for column in ranked if naming_points(column) >= Points.NAMED]
    columns: list[Column | None] = list((called or ranked)[:_MOST_RATER_COLUMNS])
    if frame.parts[1:]:
        return (
            [*called[:_MOST_RATER_COLUMNS], frame.sheet]
            if not any(_is_the_sheet(frame, c) for c in called)
            else columns
        )
    return columns if called else [*columns, None]


def _is_the_sheet(frame: Frame, column: Column) -> bool:
    return not varies_within(column.labels, frame.sheet.ids) and column.distinct == len(frame.parts)


def _by_position(frame: Frame, given: Given, keys: Sequence[ItemKey]) -> list[ItemKey]:
    """The row number as a key, unless the files have ids that fail to match."""
    has_ids = any(c.is_id and c.size > frame.sampled / 2 for c in given.free(frame))
    if given.item or (has_ids and not keys):
        return []
    rows = frame.row_numbers(frame.keeps_its_blank_rows)
    return [ItemKey((frame.row,), [rows], frame.sheet.ids)]


def _ordered(
    frame: Frame, keys: Sequence[ItemKey], by_position: Sequence[ItemKey]
) -> list[ItemKey]:
    """The keys that may join files, in order: ids, and then the position."""
    if not by_position:
        return list(keys)
    rows = by_position[0].codes

    def is_row_counter(key: ItemKey) -> bool:
        return key.columns[0].is_numeric and not varies_within(key.columns[0].ids, rows)

    def names_items(column: Column) -> bool:
        return bool(
            column.hints & (Hint.ITEM | Hint.IDENTIFIER)
            or (
                column.distinct > max(FEWEST_NAMES, math.sqrt(max(frame.heights)) / 2)
                and not column.has_fractions
            )
        )

    ids = [key for key in keys if all(map(names_items, key.columns)) and not key.fills_down]
    ids = [
        key
        for key in ids
        if key.pairing >= GOOD_MATCH or not key.columns[0].is_numeric or key.columns[0].hints
    ]
    # A row counter is in the same order in every file, whatever the order of the items.
    best = max((key.pairing for key in ids), default=0)
    ids = sorted(ids, key=lambda key: (key.pairing < best * GOOD_MATCH, is_row_counter(key)))
    is_settled = any(key.pairing == 1 and key.columns[0].hints & Hint.ITEM for key in ids)
    return ids if is_settled else [*ids, *by_position]


def _proposal(frame: Frame, given: Given, rater: Column | None, key: ItemKey) -> Proposal | None:
    rest = rest_of(frame, given, rater, key)
    rated = rest.likely(key.items)
    applied = _applied(key) if not rest.rated and not given.ratings else None
    if not (rated or applied) or (rater is None and not _may_be_anonymous(key, rated)):
        return None
    uses = _uses(given, key, rated, applied)
    first, *others = (
        _spec(frame, given, rater, key, rest, [] if applied else rated, use) for use in uses
    )
    for choice in (rest.rated, rest.rated + rest.identical + rest.doubtful):
        if choice and not applied:
            others.append(_spec(frame, given, rater, key, rest, choice, uses[0]))
    is_joined = rater is frame.sheet or (
        rater is not None and bool(frame.parts[1:]) and _is_the_sheet(frame, rater)
    )
    if (
        len(rated) > 1
        and evidence.largest_series(rated) == rated
        and len(evidence.families(rated)) == 1
    ):
        others.insert(0, first.with_roles({c.index: rating(item=at) for at, c in enumerate(rated)}))
    if is_joined and not frame.has_header and len(rated) > 1 and len(evidence.families(rated)) == 1:
        by_cell = first.with_roles(
            {c.index: rating(item=c.index) for c in frame.columns if c not in key.columns}
        )
        first, others = by_cell, [first, *others]
    is_sure = len(uses) == 1 and not (rest.identical or rest.doubtful or applied or key.fills_down)
    is_sure &= bool(given.item) or _names_items(
        [c for c, use in uses[0].items() if use is Use.ITEM], key
    )
    if is_joined:
        is_sure &= is_sure_join(frame, key, rated)
    else:
        is_sure &= rater is not None and (
            rater is given.rater or naming_points(rater) >= Points.NAMED
        )
    return Proposal(
        "joined" if is_joined else "long",
        first,
        score(frame, given, rater, key, rated),
        is_sure,
        others,
    )


def _names_items(columns: Sequence[Column], key: ItemKey) -> bool:
    """Whether no part of the key could as well be a rating."""
    are_names = all(
        c.hints & Hint.ITEM or (c.distinct > FEW_ITEMS and key.pairing == 1) for c in columns
    )
    return len(columns) == 1 or (are_names and key.uniqueness == 1)


def _applied(key: ItemKey) -> Column | None:
    """The part of the key that may name applied codes, where no column holds ratings."""
    worded = [
        c for c in key.columns if not c.is_numeric and not c.is_prose and not c.hints & Hint.ITEM
    ]
    called = [column for column in worded if column.hints & (Hint.LABEL | Hint.VARIABLE)]
    return max(called, key=lambda column: column.distinct) if called and key.columns[1:] else None


def _may_be_anonymous(key: ItemKey, rated: Sequence[Column]) -> bool:
    """Whether an item's rows may be unnamed raters, and its columns not raters."""
    is_called = any(column.hints & (Hint.ITEM | Hint.IDENTIFIER) for column in key.columns)
    is_apart = key.is_balanced or len(evidence.families(rated)) == len(rated)
    return (
        bool(is_called) and key.pairing > GOOD_MATCH and key.items**2 > len(key.codes) and is_apart
    )


def _uses(
    given: Given, key: ItemKey, rated: Sequence[Column], applied: Column | None
) -> list[dict[Column, Use]]:
    """The roles of the key's columns: one way if it is plain, and else the likeliest first."""
    uses = dict.fromkeys(key.columns, Use.ITEM)
    uses |= {
        c: Use.VARIABLE for c in key.columns if c.hints & Hint.VARIABLE and c not in given.item
    }
    uses |= {
        column: use
        for column, use in ((given.occasion, Use.OCCASION), (applied, Use.APPLIED))
        if column
    }
    items = [column for column, use in uses.items() if use is Use.ITEM]
    if not items:
        return [uses | {max(key.columns, key=lambda column: column.distinct): Use.ITEM}]
    few = [c for c in items if c.distinct <= MOST_REPEATS and c not in given.item]
    if len(items) < 2 or not few or applied:
        return [uses]
    part = min(
        few, key=lambda c: (not c.hints & Hint.OCCASION, bool(c.hints & Hint.ITEM), c.distinct)
    )
    without = key_of([column for column in key.columns if column is not part], key.rater)
    is_crossed = key.items >= GOOD_MATCH * without.items * part.distinct
    order = [Use.ITEM, Use.OCCASION, Use.VARIABLE]
    if part.hints & Hint.OCCASION and (is_crossed or part.distinct <= FEW_OCCASIONS):
        is_plain = is_crossed and part.distinct <= FEW_OCCASIONS
        order = [Use.OCCASION] if is_plain else [Use.OCCASION, Use.ITEM, Use.VARIABLE]
    elif part.hints & Hint.ITEM and not is_crossed:
        order = [Use.ITEM]
    elif (
        is_crossed
        and len(rated) == 1
        and not part.is_numeric
        and not part.hints & Hint.ITEM
        and headers.stem(part.examples[0]) is None
    ):
        order = [Use.VARIABLE, Use.ITEM, Use.OCCASION]
    return [uses | {part: use} for use in order]


def _spec(
    frame: Frame,
    given: Given,
    rater: Column | None,
    key: ItemKey,
    rest: Rest,
    rated: Sequence[Column],
    uses: dict[Column, Use],
) -> Spec:
    roles = {column: unused(reason) for column, reason in rest.shown.items()}
    roles |= dict.fromkeys(rest.identical, unused(Reason.IDENTICAL))
    roles |= dict.fromkeys(rest.doubtful, unused(Reason.CHOSEN))
    ordered = sorted(set(rated), key=lambda column: column.index)
    roles |= {column: rating(variable=at) for at, column in enumerate(ordered)}
    roles |= {column: Role(use) for column, use in uses.items()}
    roles |= {rater: Role(Use.RATER)} if rater else {}
    spec = replace(spec_of(frame, given, roles), fills_down=key.fills_down)
    if key.columns == (frame.row,):
        spec = replace(spec, counts_blank_rows=frame.keeps_its_blank_rows)
    # In a file of texts, the same text twice is two items.
    is_text = (
        rater is frame.sheet and key.uniqueness < 1 and not key.columns[0].hints & Hint.IDENTIFIER
    )
    return replace(spec, duplicates="separate") if is_text and not spec.duplicates else spec
