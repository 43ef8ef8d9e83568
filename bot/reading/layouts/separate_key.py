"""An answer key in one file or sheet, and a column per student in another."""

from collections.abc import Iterator, Sequence
from functools import partial

from bot.options import Options
from bot.problems import Cause, problem
from bot.reading import cells, headers
from bot.reading.column import Column
from bot.reading.dataset import Draft, Offer, Panel, Remark, note
from bot.reading.frame import Frame
from bot.reading.headers import Role
from bot.reading.layouts.wide import against_key
from kappa.labels import factorize


def offers(frames: Sequence[Frame], options: Options) -> Iterator[Offer]:
    keys = [f for f in frames if headers.role(f.grid.name) & Role.KEY and len(f.columns) == 2]
    classes = [frame for frame in frames if frame not in keys and len(frame.columns) > 2]
    if len(keys) == len(classes) == 1 and classes[0].columns[0].is_unique:
        yield Offer("joined", 6.0, partial(_build, keys[0], classes[0], options))


def _build(key: Frame, students: Frame, options: Options) -> Draft:
    (questions, right), asked = key.columns, students.columns[0]
    ids, _ = factorize([cells.text_key(t) for c in (questions, asked) for t in c.cells.tolist()])
    known = len(questions.cells.codes)
    if len(set(ids[:known])) < known or ids[known:].min() >= known:
        raise problem(Cause.NO_COMMON_IDS)
    rows = ids[known:]
    rows[rows >= known] = -1
    everyone = [c for c in students.others([asked]) if _answers(c, right)]
    names = [column.name for column in everyone]
    chosen = [everyone[at] for at in cells.positions(options.raters, names)] or everyone
    if not chosen:
        raise problem(Cause.NO_RATERS)
    panel = Panel([column.name for column in chosen], [column.cells for column in chosen])
    panels = against_key(
        (key.grid.name, right.cells.gather(rows)), panel, students.describing(everyone)
    )
    how = note(Remark.JOINED_BY_ID, name=asked.name, names=[key.grid.name, students.grid.name])
    return Draft(panels, [how, *students.ignored(everyone)], names, has_key=True)


def _answers(column: Column, key: Column) -> bool:
    return bool(set(column.examples) & set(key.examples)) and not column.role & Role.BOOKKEEPING
