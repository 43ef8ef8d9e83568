"""Obey a spec: build the study and its ledger, and say how the rows were read."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import counted, standings
from bot.reading.coding import coded
from bot.reading.contingency import tabulate
from bot.reading.cross_tables import tables_in
from bot.reading.dataset import Attempt, Draft, Note, Reading, Remark, note
from bot.reading.frame import Frame
from bot.reading.given import known_of
from bot.reading.groupings import with_nesting
from bot.reading.ledger import Ledger, Reason
from bot.reading.melt import Melt, melted
from bot.reading.mismatches import require_aligned_ids
from bot.reading.spec import Spec, Use
from bot.reading.spellings import spellings_of
from kappa.arrays import used_in


def apply(spec: Spec, frame: Frame, options: Options, is_proposed: bool = False) -> Attempt:
    """The reading that the spec gives, or the problem that stops it.

    Only where it `is_proposed` do names such as Key and Consensus set the raters' standing.
    """
    draft = Draft(frame, spec)
    try:
        if spec.table is not None or spec.having(Use.VOTES):
            reading = (
                _table(frame, spec, options)
                if spec.table is not None
                else counted.votes(frame, spec)
            )
            reading = counted.with_options(reading, options)
            return Attempt(
                replace(reading, notes=[*_sheet_note(frame), *reading.notes]),
                draft=replace(draft, labels=reading.labels),
            )
        options.refuse("total", "totals")
        spec = standings.with_columns(spec, frame, options)
        melt = melted(frame, with_nesting(spec, frame) if is_proposed else spec)
        spec = standings.by_their_names(melt.places.spec, melt) if is_proposed else melt.places.spec
        draft = Draft(frame, spec, melt)
        if is_proposed:
            require_aligned_ids(frame, spec)
        spec = standings.with_raters(spec, melt, options)
        # Labels are numbered before anything is switched off, so that `#3` keeps its meaning.
        spellings = spellings_of([each.labels for each in melt.entries.values()], options)
        draft = Draft(frame, spec, melt, spellings.names)
        reading, spec = coded(melt, spec, spellings, options)
    except Problem as refusal:
        return Attempt(problem=refusal, draft=draft)
    notes = [*_sheet_note(frame), *_layout_notes(melt), *reading.notes]
    doubts = (
        [*_rejected_question(reading.ledger, options), *reading.doubts]
        if is_proposed
        else reading.doubts
    )
    return Attempt(replace(reading, notes=notes, doubts=doubts), draft=replace(draft, spec=spec))


def _table(frame: Frame, spec: Spec, options: Options) -> Reading:
    grid = frame.parts[0].grid
    tables = tables_in(grid)
    if spec.table is None or spec.table >= len(tables):
        raise problem(Cause.STALE_READING)
    block, ledger = tables[spec.table][1], Ledger()
    for other in frame.grids:
        if other is not grid:
            ledger.leave(Reason.SHEET, other.name, other.height * other.width)
    others = [each.values.size for _, each in tables if each is not block]
    for size in others:
        ledger.skip(Reason.TABLE, 1, size)
    ledger.used = grid.height * grid.width - sum(others)
    return replace(tabulate(block, options), ledger=ledger)


def _sheet_note(frame: Frame) -> list[Note]:
    is_one_of_several = len(frame.parts) == 1 < len(frame.grids)
    return [note(Remark.SHEET, name=frame.parts[0].grid.name)] if is_one_of_several else []


def _layout_notes(melt: Melt) -> list[Note]:
    frame, spec = melt.places.frame, melt.places.spec
    items = [frame.everything[at] for at in spec.having(Use.ITEM)]
    keys = [column.name for column in items if column in frame.columns]
    is_joined = bool(frame.parts[1:]) and spec.roles[frame.sheet.index].use in (
        Use.RATER,
        Use.UNUSED,
    )
    said: Sequence[tuple[object, Note]] = (
        (known_of(frame).tool, note(Remark.TOOL, name=known_of(frame).tool)),
        (not frame.has_header, note(Remark.NO_HEADER)),
        (not items, note(Remark.ROWS_ARE_RATERS)),
        (keys, note(Remark.ITEMS, names=keys)),
        (is_joined and items == [frame.row], note(Remark.JOINED_BY_POSITION)),
        (spec.having(Use.APPLIED), note(Remark.APPLIED)),
    )
    notes = [each for applies, each in said if applies]
    notes += [
        note(Remark.WEIGHTED, name=frame.everything[at].name) for at in spec.having(Use.COUNT)
    ]
    return notes + ([_matched(melt)] if is_joined and items else [])


def _matched(melt: Melt) -> Note:
    """How many rows of each file have their item in another."""
    frame, item = melt.places.frame, melt.places.item
    own = frame.by_part(item)
    files = np.bincount(np.concatenate(list(map(used_in, own))))
    counts = [
        f"{name} {np.sum(files[ids[ids >= 0]] > 1)}/{len(ids)}"
        for name, ids in zip(frame.sheet_names, own, strict=True)
    ]
    return note(Remark.MATCHED, names=counts)


def _rejected_question(ledger: Ledger, options: Options) -> list[Problem]:
    rejected = [entry.count for entry in ledger.left_out if entry.reason is Reason.REJECTED]
    choices = Choice({"rejected": "drop"}, "yes"), Choice({"rejected": "keep"}, "no")
    return (
        [problem(Cause.REJECTED_WORK, *choices, count=rejected[0])]
        if rejected and not options.rejected
        else []
    )
