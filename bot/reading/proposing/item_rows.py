"""What the rows are, where the headers name the raters: items, their repeats, or counts of them."""

from collections.abc import Sequence
from dataclasses import replace

from bot.problems import preferring
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.places import distinct_count
from bot.reading.proposing import evidence
from bot.reading.spec import Role, Spec, Use
from kappa.arrays import crossed

_MOST_REPEATS = 12
FEW_OCCASIONS = 3
_MOST_TRIED = 8
_FULLY_CROSSED = 0.9
_ITEM = Role(Use.ITEM)
_LISTED_COMBINATIONS = 0.75  # A table of counts may omit its empty cells.
_MOST_COUNTED_RATERS = 20  # More have more combinations than any file has rows.


def ways(frame: Frame, given: Given, spec: Spec, rated: Sequence[Column]) -> list[Spec]:
    """The spec with its items stated, the likeliest way first. Several call for a question."""
    others = [c for c in frame.others(rated) if c not in given.skip and c is not given.occasion]
    if given.occasion:
        spec = spec.with_roles({given.occasion.index: Role(Use.OCCASION)})
    if given.item:
        return [spec.with_roles({column.index: _ITEM for column in given.item})]
    if given.occasion:
        item = _item_across(given.occasion, others)
        return [
            spec.with_roles({item.index: _ITEM}) if item else replace(spec, duplicates="separate")
        ]
    by_row = spec.with_roles({frame.row.index: _ITEM})
    if frame.parts[1:]:
        return _stacked(frame, spec, rated, others)
    if counted := _counted(frame, given, by_row, rated, others):
        return counted
    free = [column for column in others if column not in given.grouping]
    by_id = [] if given.duplicates == "separate" else _without_copies(frame, spec, free)
    return _repeated(frame, spec, by_row, free) or [*by_id, by_row]


def _without_copies(frame: Frame, spec: Spec, others: Sequence[Column]) -> list[Spec]:
    """The way by an id, if some rows are there twice, and no id repeats otherwise."""
    for column in others:
        is_repeated = column.size / 2 <= column.distinct < column.size == frame.sampled
        if (
            is_repeated
            and column.reason is Reason.ID
            and evidence.combinations_used(frame.columns) == column.distinct
        ):
            return [spec.with_roles({column.index: _ITEM})]
    return []


def _item_across(repeat: Column, others: Sequence[Column]) -> Column | None:
    """The column that names an item once within each value of `repeat`."""
    for column in sorted(
        others, key=lambda c: (not c.hints & (Hint.ITEM | Hint.IDENTIFIER), -c.distinct)
    )[:_MOST_TRIED]:
        if column is not repeat and column.size == len(column.codes) > column.distinct > 1:
            pairs = distinct_count(crossed(column.ids, repeat.ids))
            if pairs == len(column.ids):
                return column
    return None


def _stacked(
    frame: Frame, spec: Spec, rated: Sequence[Column], others: Sequence[Column]
) -> list[Spec]:
    """The ways to read several sheets: as more raters, as the same again, or as more items."""
    item, sheet = _item_across(frame.sheet, others), frame.sheet.index
    by_item = spec.with_roles({(item or frame.row).index: _ITEM})
    pooled = spec.with_roles({frame.row.index: _ITEM, sheet: _ITEM})
    if any(len(frame.parts_with(column)) == 1 for column in rated):
        return [by_item] if item else [by_item, pooled]
    apart = [by_item.with_roles({sheet: Role(use)}) for use in (Use.VARIABLE, Use.OCCASION)]
    return [*apart, pooled] if item else [pooled, apart[0]]


def _repeated(frame: Frame, spec: Spec, by_row: Spec, others: Sequence[Column]) -> list[Spec]:
    """Each item may have a row for each of several variables or occasions."""
    if any(
        c.distinct == frame.sampled and c.is_named and c.is_id and not c.counts_rows for c in others
    ):
        return []
    few = [c for c in others if 1 < c.distinct <= _MOST_REPEATS and c.size == frame.sampled]
    few.sort(key=lambda column: not column.hints & (Hint.OCCASION | Hint.VARIABLE))
    for repeat in few[:_MOST_TRIED]:
        item = _item_across(repeat, others)
        if item and distinct_count(item.ids) * repeat.distinct * _FULLY_CROSSED <= frame.height:
            uses = preferring(Hint.OCCASION in repeat.hints, Use.OCCASION, Use.VARIABLE)
            split = [spec.with_roles({item.index: _ITEM, repeat.index: Role(use)}) for use in uses]
            is_worded = (
                not repeat.is_numeric
                and repeat.stem is None
                and not repeat.hints & (Hint.ITEM | Hint.BACKGROUND)
            )
            is_likely = repeat.hints & (Hint.OCCASION | Hint.VARIABLE) or is_worded
            if repeat.hints & (Hint.OCCASION | Hint.VARIABLE) and _is_plainly_repeated(repeat):
                return split[:1]
            return [split[0], by_row, split[1]] if is_likely else [by_row, *split]
    return []


def _is_plainly_repeated(repeat: Column) -> bool:
    """Whether it names occasions, and not numbered trials that are the items."""
    return not repeat.is_numeric or repeat.distinct <= FEW_OCCASIONS


def _counted(
    frame: Frame, given: Given, by_row: Spec, rated: Sequence[Column], others: Sequence[Column]
) -> list[Spec]:
    """The ways to read rows as counts of each combination of ratings; none if they are items."""
    if given.count:
        return [by_row.with_roles({given.count.index: Role(Use.COUNT)})]
    called, unnamed = _count_columns([c for c in others if c not in given.grouping])
    if given.has_no_count or not (called or unnamed) or any(c.is_measurement for c in rated):
        return []
    count = called[0] if called else unnamed[-1]
    counted = by_row.with_roles({count.index: Role(Use.COUNT)})
    combinations = evidence.combinations_used(rated)
    is_listed_once = combinations == frame.sampled
    names = [c for c in others if c is not count and (not c.is_numeric or c.hints & Hint.ITEM)]
    has_items = any(c.is_unique and not (c.is_serial and c.index == 0) for c in names)
    has_items |= not is_listed_once and any(c.is_serial for c in others if c is not count)
    possible = len(evidence.pooled_uses(rated)) ** min(len(rated), _MOST_COUNTED_RATERS)
    is_full = combinations >= _LISTED_COMBINATIONS * possible
    if is_listed_once and not has_items:
        return [counted] if called else preferring(is_full, counted, by_row)
    if called and count.is_count and (is_listed_once or not has_items):
        return preferring(has_items, by_row, counted)
    return []


def _count_columns(others: Sequence[Column]) -> tuple[list[Column], list[Column]]:
    """Those called counts, and those that only look like them, the likeliest last."""
    numeric = [column for column in others if column.is_numeric and not column.hints & Hint.ITEM]
    called = [column for column in numeric if column.hints & (Hint.COUNT | Hint.TOTAL)]
    plain = [column for column in numeric if not column.hints & Hint.BOOKKEEPING]
    # Patients, or Number of cases, may count the items as well as name them.
    of_items = [c for c in others if c.hints & (Hint.ITEM | Hint.IDENTIFIER) == Hint.ITEM]
    return called, [c for c in (*of_items, *plain) if c.is_count and not c.is_serial]
