"""A spec and its frame → one entry for each cell that holds a rating. No threshold decides here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from bot.limits import MAX_TOTAL
from bot.problems import Cause, problem
from bot.reading import cells, naming
from bot.reading.accounting import account
from bot.reading.column import Column
from bot.reading.frame import Frame, distinct_names
from bot.reading.grid import Cells, require_size
from bot.reading.ledger import Ledger, Reason
from bot.reading.places import Facet, Places
from bot.reading.spec import Role, Spec, Use
from kappa.arrays import Flags, Ints, split_by, turns

RatingColumn = tuple[Column, Role]
_MOST_DESCRIBING = 4


@dataclass(frozen=True, eq=False)
class Entries:
    """One variable's cells, blank ones too."""

    row: Ints  # in the frame
    item: Ints
    rater: Ints
    occasion: Ints
    labels: Cells

    def take(self, kept: Ints | Flags) -> "Entries":
        arrays = (self.row, self.item, self.rater, self.occasion)
        row, item, rater, occasion = (array[kept] for array in arrays)
        return Entries(row, item, rater, occasion, self.labels.take(kept))

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        if len(parts) == 1:
            return parts[0]
        arrays = zip(*((p.row, p.item, p.rater, p.occasion) for p in parts), strict=True)
        row, item, rater, occasion = map(np.concatenate, arrays)
        return cls(row, item, rater, occasion, Cells.joined([part.labels for part in parts]))


@dataclass(frozen=True, eq=False)
class Melt:
    places: Places
    entries: dict[int, Entries]  # by place in `variables`
    items: int
    raters: Sequence[str]  # empty names where the rows do not say who rated
    variables: Sequence[str]
    occasions: Sequence[str]
    item_names: Sequence[str]  # of the items that headers name
    ledger: Ledger  # of all but the entries

    @cached_property
    def may_repeat(self) -> bool:
        """Whether one rater could have two ratings of an item."""
        spec, frame = self.places.spec, self.places.frame
        needed = [frame.row, frame.sheet] if frame.parts[1:] else [frame.row]
        roles = [spec.roles[at] for at in spec.having(Use.RATING)]
        are_apart = all(spec.roles[column.index].use is not Use.UNUSED for column in needed)
        is_mixed = bool(self.header_raters and self.places.rater)
        return not are_apart or is_mixed or len(set(roles)) < len(roles)

    @cached_property
    def header_raters(self) -> list[int]:
        return sorted({role.rater for role in self.places.spec.roles if role.rater is not None})

    def frequency(self) -> Ints | None:
        counted = self.places.spec.having(Use.COUNT)
        if not counted:
            return None
        counts = whole_numbers(self.places.frame.everything[counted[0]], self.places.is_placed)
        by_item = np.zeros(self.items // len(self.item_names), np.int64)
        by_item[self.places.item[self.places.is_placed]] = counts
        return np.repeat(by_item, len(self.item_names))

    def describe(self) -> list[tuple[str, Cells]]:
        """For each item, the columns that name it, then those that a person would know it by."""
        places, per_row = self.places, len(self.item_names)
        frame, spec = places.frame, places.spec
        first = np.full(self.items // per_row, -1)
        rows = np.flatnonzero(places.is_placed)[::-1]
        first[places.item[rows]] = rows
        keys = [frame.everything[at] for at in spec.having(Use.ITEM)]
        keys = [column for column in keys if column is not frame.row]
        about = (Reason.ID, Reason.PROSE, Reason.ABOUT_ITEM)
        telling = [
            frame.columns[at]
            for at in spec.having(Use.UNUSED)
            if spec.roles[at].reason in about and at < len(frame.columns)
        ]
        shown = (
            keys + telling[: max(0, _MOST_DESCRIBING - len(keys))] if spec.having(Use.ITEM) else []
        )
        described = [
            (column.name, column.cells.gather(np.repeat(first, per_row))) for column in shown
        ]
        if per_row > 1:
            described.append(("", Cells(np.tile(np.arange(per_row), len(first)), self.item_names)))
        return described


def melted(frame: Frame, spec: Spec) -> Melt:
    places, ledger = Places(frame, spec), Ledger()
    rated = [(frame.everything[at], spec.roles[at]) for at in spec.having(Use.RATING)]
    is_applied = bool(spec.having(Use.APPLIED))
    if not (rated or is_applied) or not frame.height:
        raise problem(Cause.NO_RATERS)
    rows = account(frame, spec, places.is_placed, ledger)
    if not len(rows):
        raise problem(Cause.NO_PAIRS)
    if is_applied:
        return _applied(places, rows, ledger)
    names = naming.named([(_title(frame, column), role) for column, role in rated])
    entries: dict[int, Entries] = {}
    for slot, own in _by_variable(rated).items():
        entries |= _by_row(places.variable, slot, _by_header(places, rows, own, names))
    raters = [*names.raters, *_row_raters(places, rated)]
    if places.rater is None and any(role.rater is None for _, role in rated):
        entries = {at: _by_turn(each, len(raters)) for at, each in entries.items()}
        raters += [""] * (max(int(each.rater.max()) for each in entries.values()) + 1 - len(raters))
    items = (int(places.item.max()) + 1) * len(names.items)
    require_size(items // len(names.items), 1)
    variables, occasions = (
        _product(names.variables, places.variable),
        _product(names.occasions, places.occasion),
    )
    return Melt(
        places,
        dict(sorted(entries.items())),
        items,
        raters,
        variables,
        occasions,
        names.items,
        ledger,
    )


def whole_numbers(column: Column, rows: Flags | Ints) -> Ints:
    texts, codes = column.cells.texts, column.cells.codes[rows]
    values = np.array([cells.amount(text.strip() or "0") for text in texts], dtype=float)[codes]
    has_shares = np.array(["%" in text for text in texts])[codes].any()
    if has_shares or (values != values.round()).any():
        raise problem(Cause.PERCENTAGES if np.isfinite(values).all() else Cause.FRACTION)
    if values.min(initial=0) < 0:
        raise problem(Cause.NEGATIVE)
    if values.sum() > MAX_TOTAL:
        raise problem(Cause.TOTAL_TOO_LARGE)
    counts: Ints = values.astype(np.int64)
    return counts


def _by_variable(rated: Sequence[RatingColumn]) -> dict[int, list[RatingColumn]]:
    columns: dict[int, list[RatingColumn]] = {}
    for column, role in rated:
        columns.setdefault(role.variable, []).append((column, role))
    return columns


def _by_header(
    places: Places, rows: Ints, rated: Sequence[RatingColumn], names: naming.HeaderNames
) -> Entries:
    """The cells of one variable's columns, one column after the other."""
    frame, parts = places.frame, list[Entries]()
    occasions = len(places.occasion.names) if places.occasion else 1
    labels = frame.cells([column.index for column, _ in rated])
    for at, (column, role) in enumerate(rated):
        own = rows
        if len(frame.parts_with(column)) < len(frame.parts):
            has_it = [part.source.columns[column.index] >= 0 for part in frame.parts]
            own = rows[np.repeat(has_it, frame.heights)[rows]]
        taken = slice(None) if len(own) == frame.height else own
        item = places.item[taken]
        if len(names.items) > 1:
            item = item.astype(np.int64) * len(names.items) + role.item
        if role.rater is None:
            rater = _filled(places.rater, taken, len(own)) + len(names.raters)
        else:
            rater = np.full(len(own), role.rater, np.int32)
        occasion = _filled(places.occasion, taken, len(own)) + role.occasion * occasions
        parts.append(Entries(own, item, rater, occasion, labels.column(at).take(taken)))
    return Entries.joined(parts)


def _filled(facet: Facet | None, rows: Ints | slice, size: int) -> Ints:
    return facet.codes[rows] if facet else np.zeros(size, np.int32)


def _by_row(variable: Facet | None, slot: int, entries: Entries) -> dict[int, Entries]:
    if variable is None:
        return {slot: entries}
    count = len(variable.names)
    split = enumerate(split_by(variable.codes[entries.row], count))
    return {slot * count + at: entries.take(own) for at, own in split if len(own)}


def _by_turn(entries: Entries, first: int) -> Entries:
    """The entries with each nameless rater numbered by their turn at the item."""
    is_nameless = entries.rater >= first
    slot = entries.item.astype(np.int64) * (int(entries.occasion.max()) + 1) + entries.occasion
    rater = entries.rater.copy()
    rater[is_nameless] = first + turns(slot[is_nameless])
    return replace(entries, rater=rater)


def _applied(places: Places, rows: Ints, ledger: Ledger) -> Melt:
    """A yes-or-no variable for each code. Every rater is taken to have read every coded item."""
    assert places.variable is not None
    raters = list(places.rater.names) if places.rater else [""]
    occasions = list(places.occasion.names) if places.occasion else [""]
    _, first, item = np.unique(places.item[rows], return_index=True, return_inverse=True)
    shape = len(places.variable.names), len(first), len(raters), len(occasions)
    require_size(int(np.prod(shape)), 1)
    who, when = (_filled(facet, rows, len(rows)) for facet in (places.rater, places.occasion))
    applied = np.zeros(shape, np.int8)
    applied[places.variable.codes[rows], item, who, when] = 1
    ledger.implied = applied.size
    item, who, when = map(np.ravel, np.indices(shape[1:]))
    row = rows[first][item]
    entries = {
        at: Entries(row, places.item[row], who, when, Cells(own.ravel(), ["0", "1"]))
        for at, own in enumerate(applied)
    }
    items = int(places.item.max()) + 1
    return Melt(places, entries, items, raters, places.variable.names, occasions, [""], ledger)


def _title(frame: Frame, column: Column) -> str:
    """The column's name, or its file's if the name is vague and only that file has it."""
    parts = frame.parts_with(column)
    is_vague = not column.is_named or column.hints == column.hints.LABEL
    return parts[0].grid.name if len(parts) == 1 < len(frame.parts) and is_vague else column.name


def _row_raters(places: Places, rated: Sequence[RatingColumn]) -> Sequence[str]:
    """The raters' names. Files whose one rating column is named after them go by that."""
    frame = places.frame
    if places.spec.having(Use.RATER) == [frame.sheet.index] and len(rated) == 1:
        titles = [part.names[rated[0][0].index] for part in frame.parts]
        if all(titles) and len(set(titles)) == len(titles) and all(frame.heights):
            return titles
    return distinct_names(places.rater.names) if places.rater else ()


def _product(by_header: Sequence[str], by_row: Facet | None) -> list[str]:
    if by_row is None:
        return list(by_header)
    if len(by_header) == 1:
        return list(by_row.names)
    return [f"{header} · {row}" for header in by_header for row in by_row.names]
