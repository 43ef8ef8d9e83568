"""A row per rater and a column per item, as forms and survey tools export them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from bot.options import Options
from bot.reading import cells, evidence, headers
from bot.reading.column import Column
from bot.reading.dataset import Draft, Offer, Panel, Remark, note
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.headers import Role
from bot.reading.layouts.pivot import Entries, named_ids, pivot
from bot.reading.layouts.wide import against_key


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    items = _item_columns(frame) if frame.is_whole and frame.sampled > 1 else []
    if len(items) < (2 if options.layout == "rows" else 3):
        return
    who = _name_column(frame.others(items), frame.sampled)
    names = who.cells.tolist() if who else [str(row + 1) for row in range(frame.sampled)]
    if options.raters:
        cells.positions(options.raters, named_ids(Cells.of(names))[1])
    build = partial(_build, frame, items, who, names, options)
    yield Offer("rows", _score(frame, items, who, names), build)


def _item_columns(frame: Frame) -> list[Column]:
    def is_background(column: Column) -> bool:
        is_name = column.role & Role.RATER and column.stem is None and column.is_unique
        is_counter = column.index == 0 and column.is_serial
        is_aside = column.role & Role.BOOKKEEPING and column.stem is None
        return bool(not column.size or column.is_date or is_name or is_counter or is_aside)

    candidates = [column for column in frame.columns if not is_background(column)]
    largest = max(evidence.clusters(candidates), key=len, default=[])
    series = evidence.largest_series(candidates)
    if len(series) >= max(3, 0.7 * len(largest)):
        return series
    if len(largest) < 2:
        return []
    # An item on which everyone chose a rare category shares only its place or its wording.
    wording = set.intersection(*(set(headers.words(column.name)) for column in largest))
    inside = [
        column
        for column in candidates
        if largest[0].index <= column.index <= largest[-1].index
        or (wording and wording <= set(headers.words(column.name)))
    ]
    is_like = [c for c in inside if c.is_numeric == largest[0].is_numeric and not c.is_prose]
    return [c for c in inside if c in largest or (c in is_like and c.size > frame.sampled / 2)]


def _name_column(others: Sequence[Column], rows: int) -> Column | None:
    full = [c for c in others if c.size == rows and not c.is_date and not c.is_prose]
    named = [c for c in full if c.role & (Role.RATER | Role.STUDENT) and c.distinct > 0.6 * rows]
    unique = sorted((c for c in full if c.distinct == rows), key=lambda c: c.is_measurement)
    return next(iter(named + unique), None)


def _score(frame: Frame, items: Sequence[Column], who: Column | None, names: list[str]) -> float:
    rows = list(np.array([column.codes for column in items]).T)
    agreement = evidence.mean_agreement(rows, items[0].vocabulary.numbers)
    people = Role.RATER | Role.STUDENT
    are_named = np.mean([bool(headers.role(name) & people) for name in names[:20]]) > 0.5
    are_asked = np.mean([bool(c.role & Role.ITEM) or "?" in c.name for c in items]) > 0.5
    repeats_raters = who is None and any(c.role & Role.RATER for c in frame.others(items))
    return float(
        0.7
        + 1.5 * evidence.support(agreement)
        + 2.0 * (are_named or (who is not None and bool(who.role & people)))
        + 1.0 * are_asked
        + 0.4 * any(column.is_date for column in frame.columns[:3])
        + np.clip(np.log2(len(items) / frame.sampled), -2.5, 0.6) * (1 - 0.6 * are_asked)
        - 2.0 * all(column.names_a_rater for column in items)
        - 2.0 * repeats_raters
    )


def _build(
    frame: Frame, items: Sequence[Column], who: Column | None, names: list[str], options: Options
) -> Draft:
    raters, everyone = named_ids(Cells.of(names))
    item = np.repeat(np.arange(len(items)), len(names))
    titles = Cells(item, [column.name for column in items])
    entries = Entries(
        item, np.tile(raters, len(items)), everyone, titles.__getitem__, lambda: [("", titles)]
    )
    panel, notes = pivot(entries, Cells.joined([column.cells for column in items]), options)
    notes = [note(Remark.ROWS_ARE_RATERS), *notes, *frame.ignored([*items, *filter(None, [who])])]
    keys = [at for at, name in enumerate(panel.raters) if headers.role(name) & Role.KEY]
    if options.key:
        keys = cells.positions([options.key], panel.raters)
    if len(keys) != 1 or len(panel.raters) < 3:
        return Draft([panel], notes, everyone)
    students, answers = list(panel.raters), list(panel.columns)
    key = students.pop(keys[0]), answers.pop(keys[0])
    return Draft(against_key(key, Panel(students, answers), panel.describe), notes, everyone, True)
