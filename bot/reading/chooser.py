"""Weigh every reader's offers: take a clear winner, ask between close ones, or say why not."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bot.options import Options
from bot.problems import Cause, Choice, Menu, Problem, problem
from bot.reading import cells
from bot.reading.categories import finish
from bot.reading.dataset import Offer, Reading, Remark, note
from bot.reading.frame import Frame, frame_of
from bot.reading.grid import Grid
from bot.reading.headers import Role
from bot.reading.layouts import (
    attributes,
    counts,
    joined,
    long,
    packed,
    rows,
    separate_key,
    table,
    wide,
)

READERS: Sequence[tuple[str, Callable[[Frame, Options], Iterable[Offer]]]] = (
    ("columns", wide.offers),
    ("columns", packed.offers),
    ("attributes", attributes.offers),
    ("long", long.offers),
    ("rows", rows.offers),
    ("counts", counts.offers),
)
_CLEAR_LEAD = 0.6
_CREDIBLE = 0.4


@dataclass(frozen=True)
class _Entry:
    offer: Offer
    sheet: int | None  # None for an offer that spans them all
    frame: Frame | None


def read_grids(grids: Sequence[Grid], options: Options) -> Reading:
    sheets = [grid.name for grid in grids]
    wanted = cells.positions([options.sheet], sheets) if options.sheet else range(len(grids))
    frames = {at: frame_of(grids[at], options) for at in wanted}
    filled = [frame for frame in frames.values() if frame]
    menu = Menu(
        raters=filled[0].names if len(filled) == 1 else (), sheets=sheets if sheets[1:] else ()
    )
    try:
        best = _choose(_entries(grids, frames, options), sheets, filled)
        draft = best.offer.build()
        notes = [*draft.notes, *(best.frame.notes if best.frame else ())]
        if best.sheet is not None and len(grids) > 1:
            notes.insert(0, note(Remark.SHEET, name=sheets[best.sheet]))
        menu = replace(menu, layout=best.offer.layout, raters=draft.candidates)
        scales = [scale for grid in grids for scale in grid.scales]
        return finish(replace(draft, notes=notes), options, menu, scales)
    except Problem as error:
        error.menu = replace(menu, categories=error.menu.categories)
        raise


def _entries(
    grids: Sequence[Grid], frames: dict[int, Frame | None], options: Options
) -> list[_Entry]:
    entries: list[_Entry] = []
    refusals: list[Problem] = []

    def gather(layout: str, offers: Iterable[Offer], at: int | None, frame: Frame | None) -> None:
        try:
            if options.layout in (None, layout):
                entries.extend(_Entry(offer, at, frame) for offer in offers)
        except Problem as refusal:  # The options name what this layout lacks.
            refusals.append(refusal)

    for at, frame in frames.items():
        gather("table", table.offers(grids[at], options), at, None)
        for layout, offers in READERS if frame else ():
            assert frame is not None
            gather(layout, offers(frame, options), at, frame)
    for spanning in (joined.offers, separate_key.offers):
        gather("joined", spanning(list(filter(None, frames.values())), options), None, None)
    if refusals and not entries:
        raise refusals[0]
    is_forced = options.layout or options.raters
    return [
        e for e in entries if e.offer.score >= _CREDIBLE or is_forced or e.offer.layout == "table"
    ]


def _choose(entries: list[_Entry], sheets: Sequence[str], frames: Sequence[Frame]) -> _Entry:
    if not entries:
        raise _why_not(frames)
    best = max(entries, key=lambda entry: entry.offer.score)
    close = [entry for entry in entries if entry.offer.score > best.offer.score - _CLEAR_LEAD]
    close += [
        e for e in entries if e.offer.is_arguable and e.sheet == best.sheet and e not in close
    ]
    if len(places := dict.fromkeys(entry.sheet for entry in close)) > 1:
        choices = [
            Choice({"layout": "joined"})
            if at is None
            else Choice({"sheet": f"#{at + 1}"}, sheets[at])
            for at in places
        ]
        raise problem(Cause.WHICH_SHEET, *choices)
    if len(layouts := dict.fromkeys(entry.offer.layout for entry in close)) > 1:
        raise problem(Cause.WHICH_LAYOUT, *(Choice({"layout": layout}) for layout in layouts))
    if len(close) > 1 and best.frame:
        names = best.frame.names
        choices = [
            Choice({"raters": cells.references(at)}, ", ".join(names[index] for index in at))
            for at in (entry.offer.columns for entry in close)
        ]
        raise problem(Cause.WHICH_COLUMNS, *choices)
    return best


def _why_not(frames: Sequence[Frame]) -> Problem:
    columns = [column for frame in frames for column in frame.columns]
    if not columns or all(frame.sampled < 2 for frame in frames):
        return problem(Cause.EMPTY_FILE)
    coded = [c for c in columns if c.may_be_rated and not c.role & Role.BOOKKEEPING]
    coded = [column for column in coded if column.is_numeric or not column.is_unique]
    if coded and (empty := [c for c in columns if not c.size and not c.role & Role.BOOKKEEPING]):
        return problem(Cause.EMPTY_RATER, name=empty[0].name)
    return problem(Cause.ONE_RATER if len(coded) == 1 else Cause.NO_RATERS)
