"""A file or a sheet per rater, joined by the items' ids."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bot.options import Options
from bot.problems import Cause, problem
from bot.reading import cells, evidence
from bot.reading.column import Column, Vocabulary, identify
from bot.reading.dataset import Draft, Offer, Remark, note
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.headers import Role
from bot.reading.layouts.pivot import Entries, pivot

Matched = list[Column]  # the same column in each rater's frame


def offers(frames: Sequence[Frame], options: Options) -> Iterator[Offer]:
    frames = _alike(frames)
    if len(frames) < 2:
        return
    matched = _matched_columns(frames)
    ids = _id_columns(matched, options)
    items = _items(frames, ids)
    starts = np.cumsum([len(frame.columns[0].cells.codes) for frame in frames])
    raters = np.searchsorted(starts, np.arange(len(items)), side="right")
    labels, agreement = _labels([m for m in matched if m is not ids], items, options)
    if not labels:
        return
    names = [frame.grid.name for frame in frames]
    if len(labels) == 1 and len({c.name for c in labels[0] if c.is_named}) == len(frames):
        names = [column.name for column in labels[0]]
    if len(set(names)) < len(names):
        names = [f"{name} {place}" for place, name in enumerate(names, 1)]
    shown = [
        m for m in matched if m is ids or (m[0].is_prose and m[0].size > frames[0].sampled / 2)
    ]
    entries = Entries(
        items, raters, names,
        lambda row: _stacked(ids)[row] if ids else str(items[row] + 1),
        lambda: [(m[0].name, _stacked(m)) for m in shown[:3]],
    )  # fmt: skip
    # Columns that agree within each sheet are raters themselves, and the sheets are rounds.
    within = max(map(evidence.agreement, evidence.clusters(m[0] for m in labels)))
    score = 2.5 + 1.5 * evidence.support(agreement) - 1.5 * (within > 0.3)
    score -= 2 * (len(labels) > 1 and all(m[0].names_a_rater for m in labels)) + 0.7 * (not ids)
    yield Offer("joined", score, partial(_build, entries, ids, labels, options))


def _alike(frames: Sequence[Frame]) -> list[Frame]:
    """The most frames that share a shape, which a codebook does not."""

    def resemble(first: Frame, second: Frame) -> bool:
        shared = set(map(cells.key, first.names)) & set(map(cells.key, second.names))
        widths = len(first.columns), len(second.columns)
        is_as_wide = widths[0] == widths[1] and (len(shared) >= widths[0] / 2 or len(frames) == 2)
        ids = [set(frame.columns[0].examples) for frame in (first, second)]
        shares_ids = (
            len(ids[0] & ids[1]) > max(5, len(ids[0]) / 2) and abs(widths[0] - widths[1]) < 3
        )
        return is_as_wide or shares_ids or len(shared) > min(widths) / 2

    groups = [[other for other in frames if resemble(frame, other)] for frame in frames]
    return max(groups, key=len, default=[])


def _matched_columns(frames: Sequence[Frame]) -> list[Matched]:
    """By name; a column named after its rater goes with the one that has its vocabulary."""
    everywhere = Counter(cells.key(name) for frame in frames for name in frame.names)

    def counterpart(column: Column, frame: Frame) -> Column | None:
        if everywhere[cells.key(column.name)] >= len(frames):
            at = cells.position(column.name, frame.names)
            return None if at is None else frame.columns[at]
        spare = [c for c in frame.columns if everywhere[cells.key(c.name)] < len(frames)]
        likeness = {c: len(set(c.examples) & set(column.examples)) for c in spare}
        best = max(spare, key=lambda c: (likeness[c], c.index == column.index), default=None)
        return best if best and (likeness[best] or best.index == column.index) else None

    found = [[c, *(counterpart(c, frame) for frame in frames[1:])] for c in frames[0].columns]
    return [list(filter(None, columns)) for columns in found if all(columns)]


def _id_columns(matched: Sequence[Matched], options: Options) -> Matched | None:
    if options.item:
        return matched[cells.positions([options.item], [m[0].name for m in matched])[0]]

    def is_id(column: Column) -> bool:
        is_distinct = column.distinct >= 0.8 * len(column.codes) and column.distinct > 1
        is_name = not column.is_numeric or column.is_serial or column.role & Role.ITEM
        is_code = column.is_count and column.index == 0 and column.distinct > 8
        return is_distinct and bool(is_name or is_code) and not column.is_date

    def merit(columns: Matched) -> tuple[bool, bool, float, bool]:
        ids = identify(_stacked(columns))
        shared = float(np.mean(np.bincount(ids[ids >= 0]) > 1))
        # A row counter is in the same order in every file, whatever the items' order.
        rises = all((np.diff(column.numbers) >= 0).all() for column in columns)
        return bool(shared > 0.3), not rises, round(shared, 1), not columns[0].is_prose

    def is_same_numbers(columns: Matched) -> bool:
        """Raters' own measurements would not make up nearly the same set."""
        are_distinct = all(c.is_count and c.is_unique and c.size > 8 for c in columns)
        return are_distinct and merit(columns)[2] >= 0.8

    found = (m for m in matched if matched[1:] and (all(map(is_id, m)) or is_same_numbers(m)))
    return max(found, key=merit, default=None)


def _items(frames: Sequence[Frame], ids: Matched | None) -> np.ndarray:
    if ids:
        return identify(_stacked(ids))
    return np.concatenate([np.arange(len(frame.columns[0].cells.codes)) for frame in frames])


def _labels(
    matched: Sequence[Matched], items: np.ndarray, options: Options
) -> tuple[list[Matched], float]:
    if options.label:
        names = [columns[0].name for columns in matched]
        return [matched[at] for at in cells.positions(options.label, names)], 1.0
    order = np.argsort(items, kind="stable")
    is_pair = items[order][1:] == items[order][:-1]
    varying: list[Matched] = []
    steady: list[Matched] = []
    best = 0.0
    for columns in matched:
        first = max(columns, key=lambda column: column.size)
        is_sparse = len(matched) > 1 and all(c.size < len(c.codes) / 3 for c in columns)
        is_aside = first.role & (Role.ASIDE | Role.FINAL) or is_sparse
        is_about = (first.role & Role.TIME and first.distinct > 3) or (
            first.is_unique and not first.is_numeric and first.size > 8
        )
        # Alone beside the ids, a serial column is ranks, or measurements in rising order.
        is_alone = len(matched) == 1 and first.is_serial and not first.role & Role.ITEM
        may_be_rated = first.may_be_rated or (is_alone and not all(c.counts_rows for c in columns))
        if is_aside or is_about or not may_be_rated or all(c.distinct < 2 for c in columns):
            continue
        stacked = _stacked(columns)
        codes, vocabulary = Vocabulary.coding(stacked.texts)
        codes = codes[stacked.codes][order]
        pairs = codes[:-1][is_pair], codes[1:][is_pair]
        best = max(best, evidence.pair_agreement(*pairs, vocabulary.numbers))
        (varying if (pairs[0] != pairs[1]).any() else steady).append(columns)
    worded = [columns for columns in varying + steady if columns[0].role & Role.LABEL]
    steady = [m for m in steady if not m[0].role & Role.BOOKKEEPING]
    later = [m for m in steady if not varying or m[0].index > varying[0][0].index]
    return worded + [m for m in varying + ([] if worded else later) if m not in worded], best


def _stacked(columns: Matched) -> Cells:
    return Cells.joined([column.cells for column in columns])


def _build(
    entries: Entries, ids: Matched | None, labels: Sequence[Matched], options: Options
) -> Draft:
    rows = np.bincount(entries.raters)
    is_shared = np.bincount(entries.items[entries.items >= 0]).max() > 1
    if not is_shared or (ids is None and np.ptp(rows)):
        raise problem(Cause.NO_COMMON_IDS)
    results = [
        pivot(entries, _stacked(columns), options, columns[0].name if len(labels) > 1 else None)
        for columns in labels
    ]
    how = note(Remark.JOINED_BY_POSITION)
    if ids:
        how = note(Remark.JOINED_BY_ID, name=ids[0].name, names=[m[0].name for m in labels])
    return Draft([panel for panel, _ in results], [how, *results[0][1]], entries.rater_names)
