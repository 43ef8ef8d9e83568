"""From grids to a reading that is sure or was accepted, or to the question that settles it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.options import NAMING_COLUMNS, Options, bad_option
from bot.problems import Cause, Choice, Problem
from bot.reading import cells, edits
from bot.reading.applying import apply
from bot.reading.dataset import Attempt
from bot.reading.frame import Frame
from bot.reading.grid import CodedGrid, Grid, Row
from bot.reading.ledger import Reason
from bot.reading.proposing import Ranking, propose
from bot.reading.spec import Role, Source, Spec, Use, decoded, rating, unused

MOST_CHOICES = 5


def read_grids(grids: Sequence[Grid], options: Options) -> Attempt:
    fixed: Sequence[Source] = ()
    if options.reading:
        spec = decoded(options.reading)
        spec = _within_rows(spec, grids, options.rows) if options.rows else spec
        frame, fixed = Frame(grids, spec.sources), spec.sources
        if not _asks_for_other_roles(spec, frame, options):
            return _asking(apply(spec, frame, options))
    names = [grid.name for grid in grids]
    whole = cells.position(",".join(options.sheet), names)  # A name may hold a comma.
    sheets = (
        [whole]
        if options.sheet and whole is not None
        else cells.positions(options.sheet, names) or range(len(grids))
    )
    ranking = propose(grids, sheets, options, fixed)
    if ranking.refusal:
        return replace(
            _applied(ranking.specs[0], ranking, grids, Options()),
            reading=None,
            problem=ranking.refusal,
        )
    attempts = (_applied(spec, ranking, grids, options) for spec in ranking.specs[:MOST_CHOICES])
    first = next(attempts)
    if ranking.is_sure:
        return _asking(first)
    # A reading that cannot be carried out is no choice.
    viable = [
        each
        for each in (first, *attempts)
        if each.reading or (each.problem and each.problem.choices)
    ]
    return _confirming(viable[0], viable[1:]) if viable else first


def read_columns(header: Row, rows: Sequence[Row], described: int, options: Options) -> Attempt:
    """Ratings whose shape is known: after the columns that describe an item, one for each rater."""
    grid = CodedGrid.of("", [header, *rows])
    options.refuse("sheet", "rows", "item", "rater", "label", "occasion", "count")
    if options.reading and not options.raters:
        return read_grids([grid], options)
    source = Source(0, (0,), 1, grid.height, tuple(range(grid.width)))
    raters = [rating(at) for at in range(grid.width - described)]
    spec = Spec((source,), (*[unused(Reason.ID)] * described, *raters, Role(), Role(Use.ITEM)))
    frame = Frame([grid], spec.sources)
    if options.raters:
        chosen = set(
            cells.positions(
                [_in_full(name, header[described:]) for name in options.raters], frame.names
            )
        )
        off = tuple(at for at in range(len(raters)) if at + described not in chosen)
        spec, options = replace(spec, raters_off=off), replace(options, raters=())
    return _asking(apply(spec, frame, options))


def _within_rows(spec: Spec, grids: Sequence[Grid], rows: tuple[int, int]) -> Spec:
    for at, part in enumerate(Frame(grids, spec.sources).parts):
        grid = part.grid
        first, last = (row - 1 - grid.about.rows_above for row in rows)
        first = max(first, *(row + 1 for row in part.source.header), 0)
        if first > min(last, grid.height - 1) or spec.table is not None:
            raise bad_option("rows", "{}-{}".format(*rows))
        spec = edits.with_edge(spec, at, "start", first, grid.height)
        spec = edits.with_edge(spec, at, "stop", min(last, grid.height - 1), grid.height)
    return spec


def _in_full(typed: str, names: Sequence[str]) -> str:
    """The one name that holds these words, as "Ana Silva" holds "Ana", or that they hold."""
    words = set(cells.normal_form(typed).split())
    fitting = [
        n for n in names if words <= (own := set(cells.normal_form(n).split())) or own <= words
    ]
    return fitting[0] if len(fitting) == 1 else typed


def _asks_for_other_roles(spec: Spec, frame: Frame, options: Options) -> bool:
    columns = [cells.position(name, frame.names) for name in options.raters]
    names_columns = bool(columns) and None not in columns and not spec.having(Use.RATER)
    return names_columns or any(getattr(options, name) for name in NAMING_COLUMNS)


def _applied(spec: Spec, ranking: Ranking, grids: Sequence[Grid], options: Options) -> Attempt:
    frame = next((each for each in ranking.frames if each.sources == spec.sources), None)
    return apply(spec, frame or Frame(grids, spec.sources), options, is_proposed=True)


def _asking(attempt: Attempt) -> Attempt:
    """The attempt with its question: a single doubt's own, or for several the confirming one."""
    doubts = attempt.reading.doubts if attempt.reading else ()
    if len(doubts) == 1:
        return replace(attempt, problem=doubts[0])
    return _confirming(attempt, ()) if doubts else attempt


def _confirming(best: Attempt, others: Sequence[Attempt]) -> Attempt:
    """The first choice accepts all that is shown. Each other one is a whole reading too."""
    assert best.draft is not None
    doubts = best.reading.doubts if best.reading else ()
    accepted = {"reading": best.draft.spec.encoded()}
    choices = [Choice(_answered(accepted, [doubt.choices[0] for doubt in doubts]))]
    flips = [
        Choice(_answered(accepted, [d.choices[d is doubt] for d in doubts]), about=doubt)
        for doubt in doubts
    ]
    drafts = {
        each.draft.spec: each
        for each in others
        if each.draft and each.draft.spec != best.draft.spec
    }
    readings = [Choice({"reading": spec.encoded()}, about=each) for spec, each in drafts.items()]
    room = MOST_CHOICES - 1 - min(len(flips), 2)
    choices += [*readings[:room], *flips][: MOST_CHOICES - 1]
    return replace(best, problem=Problem(Cause.CONFIRM, {}, choices))


def _answered(words: dict[str, str], answers: Sequence[Choice]) -> dict[str, str]:
    result = dict(words)
    for answer in answers:
        for name, value in answer.options.items():
            result[name] = f"{result[name]},{value}" if name in result else value
    return result
