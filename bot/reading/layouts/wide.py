"""A column per rater; also with an answer key, or with a column of counts."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import permutations

import numpy as np

from bot.limits import MAX_TOTAL
from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, evidence, lookalikes
from bot.reading.column import Column
from bot.reading.dataset import Describe, Draft, Offer, Panel, Remark, note
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.headers import Role
from bot.reading.layouts.decoys import Sifted, sift
from bot.reading.layouts.pivot import named_ids
from kappa.arrays import Ints

CERTAIN = 9.0


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    if options.raters:
        chosen = [frame.columns[at] for at in cells.positions(options.raters, frame.names)]
        yield Offer("columns", CERTAIN, partial(_build, frame, Sifted(chosen, []), options))
        return
    candidates = lookalikes.candidates(frame.columns)
    groups = [group for group in evidence.clusters(candidates) if len(group) > 1]
    crossed = evidence.crossed(frame.columns)
    for sifted in map(sift, groups or _unlike_pair(frame, candidates)):
        indices = [column.index for column in sifted.raters]
        # A long file's item numbers index the rows, but so does a balanced design's flawless rater.
        raters = set(sifted.raters)
        keys = {column for pair in crossed if pair != raters for column in pair & raters}
        matched = {key for key in keys if _is_matched(key, raters - {key})}
        score = _score(sifted) - 2.5 * any(key.is_numeric for key in keys - matched)
        is_arguable = any(not key.role for key in matched)
        yield Offer("columns", score, partial(_build, frame, sifted, options), indices, is_arguable)


def against_key(key: tuple[str, Cells], students: Panel, describe: Describe) -> list[Panel]:
    pairs = zip(students.raters, students.columns, strict=True)
    return [Panel((key[0], name), (key[1], answers), name, describe) for name, answers in pairs]


def _score(sifted: Sifted) -> float:
    raters = sifted.raters

    def share(role: Role) -> float:
        return sum(bool(column.role & role) for column in raters) / len(raters)

    matches = np.mean(raters[0].codes == raters[-1].codes)
    is_coded = not any(column.is_measurement for column in raters)
    return (
        1
        + 1.5 * evidence.support(evidence.agreement(raters))
        + 2 * all(column.names_a_rater for column in raters)
        + 0.5 * (len(evidence.largest_series(raters)) == len(raters))
        + 0.5 * (share(Role.LABEL) == 1)
        + 2.0 * _lists_every_combination(raters)
        + 1.0 * (sifted.key is not None)
        - 2.5 * (share(Role.ASIDE) >= 0.5)
        - 0.8 * (share(Role.TIME | Role.BACKGROUND | Role.COUNT) >= 0.5)
        - 1.0 * (share(Role.ITEM) > 0.5 and share(Role.RATER) < 0.5)
        - 1.0 * bool(evidence.designed(raters))
        - 0.7 * (is_coded and not matches)
        - 1.5 * (is_coded and all(c.is_unique and c.size > 8 for c in raters))
    )


def _is_matched(key: Column, others: Iterable[Column]) -> bool:
    """Ratings may rise with an item's number, but they do not repeat it."""
    return any(evidence.pair_agreement(key.codes, other.codes) >= 0.3 for other in others)


def _lists_every_combination(raters: Sequence[Column]) -> bool:
    rows, k = len(raters[0].codes), len(evidence.pooled_uses(raters))
    return (
        rows >= max(8, 0.75 * k ** min(len(raters), 20))
        and evidence.combinations_used(raters) == rows
    )


def _unlike_pair(frame: Frame, candidates: Sequence[Column]) -> list[list[Column]]:
    """Raters who wrote their codes differently share no vocabulary to be found by."""
    coded = [c for c in candidates if not c.role & Role.BOOKKEEPING and c.distinct <= c.size / 2]
    named = [column for column in coded if column.names_a_rater]
    if len(named) >= 2:
        return [named]
    is_pair = len(coded) == 2 and coded[0].distinct == coded[1].distinct and len(frame.columns) < 4
    return [coded] if is_pair and not any(c.role & Role.RATER for c in coded) else []


def _build(frame: Frame, sifted: Sifted, options: Options) -> Draft:
    raters, key = sifted.raters, sifted.key
    if options.key:
        key = frame.columns[cells.positions([options.key], frame.names)[0]]
        raters = [column for column in raters + sifted.doubtful if column is not key]
    elif sifted.doubtful:
        raise _is_it_a_rater(sifted)
    elif not options.raters and (unsure := lookalikes.row_counters(raters)):
        raise _is_it_a_rater(Sifted([c for c in raters if c not in unsure], unsure))
    _ask_about_header(frame, raters, options)
    empty = [c.name for c in frame.columns if not c.size and (c in raters or c.names_a_rater)]
    raters = [column for column in raters if column.size]
    if len(raters) + (key is not None) < 2:
        raise problem(Cause.EMPTY_RATER, name=empty[0]) if empty else problem(Cause.ONE_RATER)
    count = None if key else _count_column(frame, raters, options)
    used = [*raters, *filter(None, [key, count])]
    names, describe = [column.name for column in raters], frame.describing(used)
    panel = Panel(names, [c.cells for c in raters], None, describe, count and _counts(count))
    notes = [
        *([] if frame.has_header else [note(Remark.NO_HEADER)]),
        *([note(Remark.WEIGHTED, name=count.name)] if count else []),
        *([note(Remark.EMPTY, names=empty)] if empty else []),
        *frame.ignored(used),
    ]
    panels = against_key((key.name, key.cells), panel, describe) if key else [panel]
    if not (key or count) and (variable := _variable_column(frame, raters)):
        which, variables = named_ids(variable.cells)
        panels = [
            _part(panel, name, np.flatnonzero(which == at)) for at, name in enumerate(variables)
        ]
        notes = [each for each in notes if each.remark is not Remark.IGNORED] + frame.ignored(
            [*used, variable]
        )
    return Draft(panels, notes, frame.names, has_key=key is not None)


def _variable_column(frame: Frame, raters: Sequence[Column]) -> Column | None:
    """Each item may have a row for each thing that was rated."""
    others = [c for c in frame.others(raters) if c.size == frame.sampled and not c.is_unique]
    for variable, item in permutations(others[:6] if frame.is_whole else (), 2):
        is_grid = (
            variable.distinct > 1 and evidence.combinations_used([variable, item]) == item.size
        )
        if is_grid and variable.distinct < item.distinct <= item.size / 1.5:
            used = [set(raters[0].codes[variable.codes == code]) for code in variable.uses]
            if variable.role & Role.VARIABLE or (
                not set.intersection(*used) and min(map(len, used)) > 1 and item.distinct >= 10
            ):
                return variable
    return None


def _part(panel: Panel, name: str, rows: Ints) -> Panel:
    def describe() -> list[tuple[str, Cells]]:
        return [(title, column.take(rows)) for title, column in panel.describe()]

    return Panel(panel.raters, [column.take(rows) for column in panel.columns], name, describe)


def _is_it_a_rater(sifted: Sifted) -> Exception:
    sure, unsure = ([c.index for c in columns] for columns in (sifted.raters, sifted.doubtful))
    choices = [
        Choice({"raters": cells.references(sorted(sure + unsure))}, "yes"),
        Choice({"raters": cells.references(sure)}, "no"),
    ]
    if len(unsure) == 1:
        choices.append(Choice({"key": cells.references(unsure)}))
    return problem(Cause.IS_RATER, *choices, names=[column.name for column in sifted.doubtful])


def _ask_about_header(frame: Frame, raters: Sequence[Column], options: Options) -> None:
    """A first row of A, B, C names the raters just as well as it rates an item."""
    if frame.has_header or options.header:
        return
    first = [cells.key(column.cells[0]) for column in raters]
    if first == list("abcdefgh"[: len(first)]) or (
        first[2:] and first == list("12345678"[: len(first)])
    ):
        choices = Choice({"header": "yes"}, "yes"), Choice({"header": "no"}, "no")
        raise problem(Cause.IS_HEADER, *choices, names=[column.cells[0] for column in raters])


def _count_column(frame: Frame, raters: Sequence[Column], options: Options) -> Column | None:
    """A weight lists each combination of ratings once, and has no items to describe."""
    if options.count:
        wanted = [] if options.count == "none" else [options.count]
        return next((frame.columns[at] for at in cells.positions(wanted, frame.names)), None)
    others = frame.others(raters)
    numeric = [c for c in others if c.is_numeric and not c.role & Role.ITEM]
    numeric = [c for c in numeric if c.role & (Role.COUNT | Role.TOTAL)] or [
        c for c in numeric if c.is_count and not c.is_serial and not c.role & Role.BOOKKEEPING
    ]
    if not numeric or any(column.is_measurement for column in raters):
        return None
    count = numeric[0] if numeric[0].role else numeric[-1]
    is_called_count = bool(count.role & (Role.COUNT | Role.TOTAL))
    combinations = evidence.combinations_used(raters)
    is_listed_once = combinations == frame.sampled
    names = [c for c in others if c is not count and (not c.is_numeric or c.role & Role.ITEM)]
    has_items = any(c.is_unique and not (c.is_serial and c.index == 0) for c in names)
    has_items |= not is_listed_once and any(c.is_serial for c in others if c is not count)
    is_full = combinations >= 0.75 * len(evidence.pooled_uses(raters)) ** len(raters)
    if is_listed_once and not has_items and (is_called_count or is_full):
        return count
    if is_listed_once or (is_called_count and count.is_count and not has_items):
        yes, no = Choice({"count": f"#{count.index + 1}"}, "yes"), Choice({"count": "none"}, "no")
        raise problem(Cause.IS_WEIGHT, yes, no, name=count.name)
    return None


def _counts(column: Column) -> Ints:
    texts = column.cells.texts
    values = np.array([cells.amount(text.strip() or "0") for text in texts], dtype=float)
    values = values[column.cells.codes]
    if any("%" in text for text in column.cells.tolist()) or (values != values.round()).any():
        raise problem(Cause.PERCENTAGES if np.isfinite(values).all() else Cause.FRACTION)
    if values.min() < 0:
        raise problem(Cause.NEGATIVE)
    if not 0 < values.sum() <= MAX_TOTAL:
        raise problem(Cause.TOTAL_TOO_LARGE if values.any() else Cause.ALL_ZERO)
    counts: Ints = values.astype(np.int64)
    return counts
