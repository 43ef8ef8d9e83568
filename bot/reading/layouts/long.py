"""One row per item and rater, as databases, Label Studio and MTurk export them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, evidence, headers
from bot.reading.column import Column, Vocabulary
from bot.reading.dataset import Draft, Offer, Remark, note
from bot.reading.frame import Frame
from bot.reading.headers import Role
from bot.reading.layouts.pivot import Entries, combined, named_ids, pivot
from bot.reading.layouts.wide import CERTAIN
from kappa.arrays import Ints

_MOST_TRIED = 6
_MOST_VARIABLES = 100


@dataclass(frozen=True)
class _Keys:
    item: Column
    rater: Column | None
    extra: Column | None  # names the variable, or completes the item's id

    @property
    def columns(self) -> list[Column]:
        return [column for column in (self.item, self.rater, self.extra) if column]


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    frame, found = _filled_down(frame), []
    for keys in _possible_keys(frame, options):
        units = keys.item.ids if keys.extra is None else combined(keys.item.ids, keys.extra.ids)
        labels, agreement = _labels(frame, keys, units, options)
        if labels:
            found.append((_score(keys, labels, agreement), keys, labels))
    if found:
        score, keys, labels = max(found, key=lambda each: each[0])
        if options.raters:
            cells.positions(options.raters, named_ids(keys.rater.cells)[1] if keys.rater else [])
        score = CERTAIN if options.item or options.rater else score
        yield Offer("long", score, partial(_build, frame, keys, labels, options))


def _filled_down(frame: Frame) -> Frame:
    """Merged cells give an item's id only on the first of its rows."""
    first = frame.columns[0]
    if not (
        frame.is_whole and first.filled[0] and first.is_unique and first.size <= frame.sampled / 2
    ):
        return frame
    source = np.maximum.accumulate(np.where(first.filled, np.arange(frame.sampled), 0))
    whole = replace(first, codes=first.codes[source], load=lambda: first.cells.take(source))
    return replace(frame, columns=[whole, *frame.columns[1:]])


def _possible_keys(frame: Frame, options: Options) -> Iterator[_Keys]:
    """Pairs of columns that repeat apart and are all but unique together."""
    repeating = [
        c for c in frame.columns
        if 1 < c.distinct <= c.size - max(2, frame.is_whole * c.size // 10)
        and c.size > 0.9 * frame.sampled
    ]  # fmt: skip

    def likeliest(wanted: str | None, role: Role, against: Role, sign: int) -> list[Column]:
        if wanted:
            return [frame.columns[cells.positions([wanted], frame.names)[0]]]
        fit = [c for c in repeating if not c.role & against and not c.is_date]
        return sorted(fit, key=lambda c: (not c.role & role, sign * c.distinct))[:_MOST_TRIED]

    items = likeliest(options.item, Role.ITEM, Role.RATER | Role.ASIDE | Role.TIME, -1)
    raters = likeliest(options.rater, Role.RATER, Role.ASIDE | Role.FINAL, 1)
    raters = [c for c in raters if options.rater or c.stem is None or not c.role & Role.RATER]
    for item in items:
        for rater in (column for column in raters if column is not item):
            is_named = bool(rater.role & Role.RATER or options.rater)
            are_alike = not item.is_numeric and evidence.overlap(item.uses, rater.uses)[0] > 0.5
            is_unlikely = item.distinct < rater.distinct or frame.sampled < 6
            if (are_alike and not options.rater) or (is_unlikely and not is_named):
                continue
            pairs = combined(item.codes, rater.codes)
            share = _unique_share(pairs)
            extras = (
                [] if share > 0.8 and frame.is_whole else _completing(pairs, repeating, is_named)
            )
            if extra := next((c for c in extras if c not in (item, rater)), None):
                yield _Keys(item, rater, extra)
            elif share > (
                0.45 if is_named and item.role & Role.ITEM else 0.85 if is_named else 0.95
            ):
                yield _Keys(item, rater, None)
        if item.role & Role.ITEM and not any(c.role & Role.RATER for c in frame.columns):
            yield _Keys(item, None, None)


def _completing(pairs: Ints, repeating: Sequence[Column], is_named: bool) -> list[Column]:
    """The columns that tell apart one rater's several rows about an item."""
    share = _unique_share(pairs)
    if share == 1:
        return []
    fit = [
        c
        for c in repeating
        if not c.role & (Role.ASIDE | Role.TIME) and c.distinct <= _MOST_VARIABLES
    ]
    fit = [c for c in fit if is_named or c.role & Role.VARIABLE or len(repeating) == 4]
    completing = [c for c in fit[:20] if _unique_share(combined(pairs, c.codes)) > max(0.98, share)]
    return sorted(completing, key=lambda c: (bool(c.role & Role.LABEL), c.is_numeric))


def _unique_share(ids: Ints) -> float:
    return len(np.unique(ids[ids >= 0])) / max(1, int((ids >= 0).sum()))


def _labels(frame: Frame, keys: _Keys, units: Ints, options: Options) -> tuple[list[Column], float]:
    """The columns that were rated, and how well ratings of one item agree in a typical one."""
    order = np.argsort(units, kind="stable")
    is_pair = (units[order][1:] == units[order][:-1]) & (units[order][1:] >= 0)
    first, second = order[:-1][is_pair], order[1:][is_pair]
    if options.label:
        return [frame.columns[at] for at in cells.positions(options.label, frame.names)], 0.0
    if not len(first):
        return [], 0.0
    agreement, varying = {}, []
    for column in frame.others(keys.columns):
        if _is_bookkeeping(column, keys):
            continue
        codes, vocabulary = Vocabulary.coding(column.cells.texts)
        codes = codes[column.cells.codes]
        agreement[column] = evidence.pair_agreement(codes[first], codes[second], vocabulary.numbers)
        if (codes[first] != codes[second]).any():
            varying.append(column)
    worded = [c for c in agreement if c.role & Role.LABEL and not c.role & Role.ITEM]
    if worded:
        labels = [c for c in worded if c in varying] or worded
        labels += [
            c for c in varying if c not in worded and agreement[c] > 0.3 and not c.role & Role.ITEM
        ]
    else:
        best = max((agreement[c] for c in varying), default=0)
        labels = [c for c in varying if not c.is_measurement or agreement[c] >= min(best, 0.3)]
        # What never varies within an item describes it, unless it stands among the ratings.
        after = labels[0].index if labels else max(c.index for c in keys.columns)
        steady = [c for c in agreement if c not in varying and c.index > after]
        labels += [c for c in steady if 1 < c.distinct <= keys.item.distinct / 2 and not c.role]
        labels.sort(key=lambda column: column.index)
    values = sorted(agreement[column] for column in labels if column in varying) or [0.15]
    return labels, values[len(values) // 2]


def _is_bookkeeping(column: Column, keys: _Keys) -> bool:
    is_id = column.role & Role.ITEM and column.distinct > column.size / 3
    is_id = is_id or (column.role & Role.IDENTIFIER and not column.role & Role.LABEL)
    is_timing = column.role & Role.TIME and column.distinct > 3
    is_sparse_text = column.size < len(column.codes) / 3 and not column.role & Role.LABEL
    is_given = headers.words(column.name)[:1] in (["input"], ["data"])
    if column.role & (Role.ASIDE | Role.FINAL | Role.KEY) or not column.may_be_rated:
        return True
    follows_rater = False
    if keys.rater and not column.role & Role.LABEL:
        profiles = combined(keys.rater.codes, column.codes)
        follows_rater = len(np.unique(profiles[profiles >= 0])) <= keys.rater.distinct
    is_name = column.is_unique and not column.is_numeric and column.size > 8
    return bool(is_id or is_timing or is_sparse_text or is_given or follows_rater or is_name)


def _score(keys: _Keys, labels: Sequence[Column], agreement: float) -> float:
    names_rater = keys.rater is not None and bool(keys.rater.role & Role.RATER)
    are_raters = len(labels) > 1 and all(column.names_a_rater for column in labels)
    doubts = 0.0
    if keys.rater and not names_rater:
        # Any two columns can be unique together by luck. Real ones form a well-filled grid of
        # many items, and what they index does not agree across a row.
        filled = keys.item.size / (keys.item.distinct * keys.rater.distinct)
        is_small = keys.item.distinct < 5 and not evidence.crossed([keys.item, keys.rater])
        doubts += is_small or (filled < 0.7 and keys.item.distinct < 3 * keys.rater.distinct)
        doubts += evidence.support(evidence.agreement(labels)) + 0.5 * (1 - min(filled, 1))
        doubts += any(c.role & (Role.BACKGROUND | Role.COUNT) for c in (*keys.columns, labels[0]))
        doubts -= 0.3 * (keys.rater.is_cyclic or keys.item.is_cyclic)
    return (
        (1.2 if keys.rater else 0.0)
        - 1.5 * doubts
        + 1.5 * evidence.support(agreement)
        + 2.5 * names_rater
        + 0.5 * bool(keys.item.role & Role.ITEM)
        + 0.3 * bool(labels[0].role & Role.LABEL)
        + 0.1 * math.tanh(keys.item.distinct / 50)
        - 0.3 * (keys.extra is not None)
        - 1.0 * bool(keys.rater and keys.rater.role & (Role.LABEL | Role.ITEM) and not names_rater)
        - 3.0 * are_raters
    )


def _build(frame: Frame, keys: _Keys, labels: Sequence[Column], options: Options) -> Draft:
    raters, names = named_ids(keys.rater.cells) if keys.rater else (keys.item.ids, [])
    items, extra = keys.item.ids, keys.extra
    if extra and _is_part_of_id(extra, keys.item):
        items, extra = combined(items, extra.ids), None
    telling = [c for c in frame.others([*keys.columns, *labels]) if _follows(c, keys.item)][:2]
    shown = [c for c in keys.columns if c not in (keys.rater, extra)] + telling
    entries = Entries(
        items,
        raters,
        names,
        keys.item.cells.__getitem__,
        lambda: [(c.name, c.cells) for c in shown],
    )
    entries = _without_rejected(frame, entries, options)
    parts: list[tuple[str | None, Entries, Column]] = [
        (label.name if len(labels) > 1 else None, entries, label) for label in labels
    ]
    if extra:
        variable, variables = named_ids(extra.cells)
        parts = [
            (name, entries.only(variable == at), labels[0]) for at, name in enumerate(variables)
        ]
    results = [pivot(rows, label.cells, options, name) for name, rows, label in parts]
    layout = note(Remark.LONG, name=keys.item.name, names=[label.name for label in labels])
    notes = [layout, *results[0][1], *frame.ignored([*keys.columns, *labels, *telling])]
    return Draft([panel for panel, _ in results], notes, names)


def _is_part_of_id(extra: Column, item: Column) -> bool:
    """As a document is beside its sentence numbers."""
    is_numbered = all(headers.stem(key) is not None for key in extra.examples)
    is_outer = is_numbered and extra.index < item.index
    return not extra.role & Role.VARIABLE and bool(
        extra.is_numeric or extra.role & Role.ITEM or is_outer
    )


def _follows(column: Column, item: Column) -> bool:
    """Whether it says something of its own about each item, such as its text."""
    pairs = len(np.unique(combined(item.codes, column.codes)))
    return pairs <= item.distinct < 2 * column.distinct


def _without_rejected(frame: Frame, entries: Entries, options: Options) -> Entries:
    status = next((c for c in frame.columns if c.name == "AssignmentStatus"), None)
    if status is None or options.rejected == "keep":
        return entries
    rejected = np.array([cells.key(text) == "rejected" for text in status.cells.tolist()])
    if rejected.any() and options.rejected is None:
        choices = Choice({"rejected": "drop"}, "yes"), Choice({"rejected": "keep"}, "no")
        raise problem(Cause.REJECTED_WORK, *choices, count=int(rejected.sum()))
    return entries.only(~rejected)
