"""Rank the ways to read some grids. All the guessing is here; `melt` and `coding` only obey."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from bot.options import Options
from bot.problems import Cause, Problem, problem
from bot.reading.cross_tables import BARE, MATCHED, tables_in
from bot.reading.frame import Frame
from bot.reading.given import Given, given_for
from bot.reading.grid import Grid
from bot.reading.headers import Hint
from bot.reading.proposing import attributes, long, rows, sources, votes, wide
from bot.reading.proposing.proposal import Points, Proposal, points, spec_of
from bot.reading.proposing.sources import Extent
from bot.reading.spec import Role, Source, Spec, Use

Proposer = Callable[[Frame, Given], Iterable[Proposal]]
PROPOSERS: Sequence[tuple[tuple[str, ...], Proposer]] = (
    (("columns",), wide.proposals),
    (("attributes",), attributes.proposals),
    (("long", "joined"), long.proposals),
    (("rows",), rows.proposals),
    (("counts",), votes.proposals),
)
_LEAST_COVERAGE = 0.45  # A block of fewer of the cells may be a corner of other data.
_CLEAR_GRID = Points.POSSIBLE + Points.NAMED
_EARLY_VARIANTS = 3  # of the best reading, offered before any other layout
# These only break ties between tables, so they are far below any evidence.
_FOR_COMING_FIRST, _MOST_FOR_SIZE, _PER_ITEM = 0.1, 0.01, 1e-9

_SCORE_PLACES = 12


@dataclass(frozen=True)
class Ranking:
    specs: Sequence[Spec]  # the likeliest first
    is_sure: bool
    frames: Sequence[Frame]  # those already built, which hold their columns
    refusal: Problem | None = None  # Then the one spec is only a start for the editor.


def propose(
    grids: Sequence[Grid], sheets: Sequence[int], options: Options, fixed: Sequence[Source] = ()
) -> Ranking:
    """Rank the readings of these sheets, or of sources that are `fixed` already."""
    extents = {at: sources.extent_of(grids[at], at, options) for at in sheets if not fixed}
    alone = [Frame(grids, [extent.source]) for extent in extents.values() if extent]
    frames = (
        [Frame(grids, fixed)]
        if fixed
        else [*alone, *(Frame(grids, s) for s in sources.stacks(alone))]
    )
    if options.sheet[1:] and alone[1:]:
        frames = [Frame(grids, sources.lined_up(alone))]
    found, refusals = list(_tables(grids, [] if fixed else sheets, options)), []
    for frame in frames:
        try:
            found += _of_frame(frame, options, len(alone))
        except Problem as refusal:  # The options name what this frame lacks.
            refusals.append(refusal)
    ranked = _ranked(found, options)
    if not ranked:
        if not frames:
            raise problem(Cause.EMPTY_FILE)
        frame = max(frames, key=lambda each: each.height)
        start = spec_of(frame, Given(), {frame.row: Role(Use.ITEM)})
        return Ranking([start], False, frames, next(iter(refusals), None) or _why_not(frame))
    best, *rivals = ranked
    other_rows = _with_other_rows(best.spec, extents)
    specs = [best.spec, *other_rows, *_alternatives(best, rivals)]
    is_sure = best.is_sure and not other_rows and not any(_rivals(best, other) for other in rivals)
    is_sure &= _reads_every_file(best.spec, grids, sheets)
    return Ranking(list(dict.fromkeys(specs)), is_sure, frames)


def _of_frame(frame: Frame, options: Options, sheets: int) -> list[Proposal]:
    if not frame.height:
        return []
    given, found = given_for(frame, options), list[Proposal]()
    for layouts, proposals in PROPOSERS:
        if options.layout in (None, *layouts) or (given.known.item and "long" in layouts):
            found += proposals(frame, given)
    # Files sent together belong together.
    is_one_of_files = len(frame.parts) < sheets and not frame.parts[0].grid.about.is_sheet
    is_unjoined = options.layout == "joined" and not frame.parts[1:]
    penalty = points((is_one_of_files, Points.NAMED), (is_unjoined, Points.GIVEN))
    grids = [proposal for proposal in found if proposal.layout == "attributes"]
    return [replace(each, score=_score_beside(each, grids) - penalty) for each in found]


def _score_beside(proposal: Proposal, grids: Sequence[Proposal]) -> float:
    """Its score, kept below that of any clear grid of headers that includes its columns."""
    if proposal.layout in ("columns", "attributes") and proposal.spec.sources[1:]:
        return proposal.score - Points.HINT  # Sheets that hold their own raters come one by one.
    if proposal.layout != "columns":
        return proposal.score
    rated = set(proposal.spec.having(Use.RATING))
    covering = [
        g.score for g in grids if rated <= set(g.spec.having(Use.RATING)) and g.score > _CLEAR_GRID
    ]
    return min(proposal.score, max(covering) - Points.POSSIBLE) if covering else proposal.score


def _tables(grids: Sequence[Grid], sheets: Sequence[int], options: Options) -> Iterator[Proposal]:
    names_columns = (
        options.raters or options.item or options.rater or options.label or options.count
    )
    for sheet in sheets if options.layout in (None, "table") and not names_columns else ():
        for at, (score, block) in enumerate(tables_in(grids[sheet])):
            spec = Spec((Source(sheet, (), 0, grids[sheet].height, ()),), table=at)
            # Among equals the first of a sheet comes first, and then the one with most items.
            tie_break = min(block.total * _PER_ITEM, _MOST_FOR_SIZE) - (
                _FOR_COMING_FIRST if at else 0
            )
            is_clear = score > BARE and block.coverage >= _LEAST_COVERAGE
            worth = Points.POSSIBLE + Points.HINT
            if is_clear:
                worth += Points.NAMED + Points.HINT / 2
            if is_clear and score == MATCHED:
                worth += Points.NAMED + Points.ALIKE
            yield Proposal("table", spec, worth + tie_break, is_clear or bool(options.layout))


def _ranked(found: Sequence[Proposal], options: Options) -> list[Proposal]:
    # Equal evidence must tie, in whatever order its points were added.
    rounded = (replace(each, score=round(each.score, _SCORE_PLACES)) for each in found)
    ranked = sorted(rounded, key=lambda proposal: -proposal.score)
    return [proposal for proposal in ranked if proposal.score >= Points.CREDIBLE or options.layout]


def _alternatives(best: Proposal, rivals: Sequence[Proposal]) -> list[Spec]:
    """The other readings in the order offered: other sheets before a second variant."""
    elsewhere: dict[int, Spec] = {}
    for rival in rivals:
        if not rival.spec.sources[1:] and _is_elsewhere(best, rival):
            elsewhere.setdefault(rival.spec.sources[0].sheet, rival.spec)
    near = [rival.spec for rival in rivals if rival.score > best.score - Points.NAMED]
    early, late = best.variants[:_EARLY_VARIANTS], best.variants[_EARLY_VARIANTS:]
    first = [*early[:1], *elsewhere.values(), *near[:1], *early[1:]]
    return [*first, *(rival.spec for rival in rivals), *late]


def _rivals(best: Proposal, other: Proposal) -> bool:
    """Whether the other reading is close enough to need a question."""
    if _is_elsewhere(best, other):  # Another sheet with ratings of its own is never passed over.
        return True
    if best.layout == "table" and other.is_sure and other.score > _CLEAR_GRID + Points.ALIKE:
        return True
    is_bare_table = other.layout == "table" and best.score < _CLEAR_GRID + Points.ALIKE
    return is_bare_table or other.score > best.score - Points.LEAD


def _is_elsewhere(best: Proposal, other: Proposal) -> bool:
    own, theirs = ({source.sheet for source in each.spec.sources} for each in (best, other))
    return not own & theirs and other.score >= Points.POSSIBLE + Points.HINT


def _reads_every_file(spec: Spec, grids: Sequence[Grid], sheets: Sequence[int]) -> bool:
    read = {source.sheet for source in spec.sources}
    return all(at in read or grids[at].about.is_sheet or not grids[at].height for at in sheets)


def _with_other_rows(spec: Spec, extents: dict[int, Extent | None]) -> list[Spec]:
    def other(source: Source) -> Source:
        extent = extents.get(source.sheet)
        return extent.other._replace(columns=source.columns) if extent and extent.other else source

    changed = replace(spec, sources=tuple(map(other, spec.sources)))
    return [changed] if changed != spec and spec.table is None else []


def _why_not(frame: Frame) -> Problem:
    if frame.height < 2:
        return problem(Cause.EMPTY_FILE)
    if frame.parts[1:] and any(column.is_id for column in frame.columns):
        return problem(Cause.NO_COMMON_IDS)
    coded = [c for c in frame.columns if not c.reason and not c.hints & Hint.BOOKKEEPING]
    coded = [column for column in coded if not column.could_be_id]
    empty = [c for c in frame.columns if not c.size and not c.hints & Hint.BOOKKEEPING]
    if coded and empty:
        return problem(Cause.EMPTY_RATER, name=empty[0].name)
    raters = [
        column for column in frame.columns if column.hints & Hint.RATER and column.stem is None
    ]
    if len(coded) > 1 and raters and raters[0].distinct > 1 and any(c.is_id for c in frame.columns):
        return problem(
            Cause.NO_COMMON_ITEMS, names=sorted(set(raters[0].cells.texts) - {raters[0].name})
        )
    return problem(
        Cause.ONE_RATER
        if len(coded) == 1 or (raters and raters[0].distinct == 1)
        else Cause.NO_RATERS
    )
