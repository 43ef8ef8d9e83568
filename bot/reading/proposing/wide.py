"""A column for each rater, of one variable."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.reading import headers
from bot.reading.column import FEWEST_NAMES, Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.proposing import evidence, item_rows
from bot.reading.proposing.extras import Panel, panel_of
from bot.reading.proposing.proposal import Points, Proposal, points, spec_of
from bot.reading.shares import most_of
from bot.reading.spec import Spec, Use, rating, unused
from kappa.study import MOST_STEPS

_MOST_FAMILIES = 4
_MOST_GROUP_SIZES = 3  # Ids that repeat by design do so about equally often.
_HARDLY_AGREEING = Points.AGREEMENT / 4
_MOST_DOUBT = 3 * Points.HINT
_TALL = 10  # rows for each column; so many are items, whatever the columns are called


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.rater or (given.ratings and not given.rater_columns):
        return
    if given.rater_columns:
        raters = [column for column in given.rater_columns if column is not given.reference]
        panel = Panel(raters, True, list(filter(None, [given.reference])))
        yield _proposal(frame, given, panel, Points.GIVEN, is_sure=True)
        return
    candidates = [c for c in given.free(frame) if not c.reason or c is given.reference]
    families = [family for family in evidence.families(candidates) if len(family) > 1]
    if given.reference:
        families = [family for family in families if given.reference in family]
    families = _named(frame, candidates, families) + families or _unlike_pair(candidates)
    seen = []
    for family in sorted(families, key=lambda family: -len(family))[:_MOST_FAMILIES]:
        panel = _panel(family, candidates, given)
        if panel.raters not in seen:
            seen.append(panel.raters)
            is_sure = panel.is_sure and _leaves_nothing_open(panel, candidates)
            is_sure &= _are_called(panel) or not _may_be_variables(frame, panel)
            yield _proposal(frame, given, panel, _score(frame, panel), is_sure)


def _named(
    frame: Frame, candidates: Sequence[Column], families: list[list[Column]]
) -> list[list[Column]]:
    """The series of columns that are called raters, if their codes made no family of them."""
    called = [c for c in frame.columns if c.names_a_rater and (c in candidates or not c.size)]
    series = evidence.largest_series(called)
    is_new = series and not any(set(series) <= set(family) for family in families)
    return [series] if is_new and any(column.size for column in series) else []


def _unlike_pair(candidates: Sequence[Column]) -> list[list[Column]]:
    """The only two columns that could be raters, though they share no label or range."""
    rated = [c for c in candidates if not c.hints & Hint.BOOKKEEPING and not c.could_be_id]
    are_measured = all(column.is_measurement for column in rated)
    is_pair = len(rated) == 2 and (are_measured or rated[0].distinct == rated[1].distinct)
    return [rated] if is_pair and len(candidates) <= len(rated) + 1 else []


def _panel(family: Sequence[Column], candidates: Sequence[Column], given: Given) -> Panel:
    if given.reference is None:
        return panel_of(family, candidates)
    rest = [column for column in candidates if column is not given.reference]
    panel = panel_of([column for column in family if column is not given.reference], rest)
    return replace(panel, reference=[given.reference], unlikely=panel.unlikely + panel.reference)


def _leaves_nothing_open(panel: Panel, candidates: Sequence[Column]) -> bool:
    """Whether no other column could be a rater, and no rater could be something else."""
    placed = {*panel.raters, *panel.reference, *panel.consensus, *panel.shown}
    rest = [c for c in candidates if c not in placed and c.distinct > 1]
    if any(c.names_a_rater and (c.stem or headers.is_about_people(c.name)) for c in rest):
        return False
    if panel.is_named and _are_called(panel):
        return True
    if any(c.hints & (Hint.BOOKKEEPING | Hint.ITEM) or c.counts_rows for c in panel.raters):
        return False
    unexplained = [c for c in rest if not c.hints & (Hint.BOOKKEEPING | Hint.ITEM | Hint.SUMMARY)]
    unexplained = [column for column in unexplained if not column.could_be_id]
    return not unexplained or (
        panel.is_named and all(len(f) == 1 for f in evidence.families(unexplained))
    )


def _are_called(panel: Panel) -> bool:
    return all(column.names_a_rater for column in panel.raters)


def _may_be_variables(frame: Frame, panel: Panel) -> bool:
    """Whether unnamed raters need a question: ids repeat, or they hardly agree."""
    if panel.is_named or any(c.hints & (Hint.RATER | Hint.MODEL) for c in panel.raters):
        return False
    ids = [column for column in frame.others(panel.raters) if column.is_id]
    has_repeats = any(
        min(column.uses.values()) > 1 and len(set(column.uses.values())) <= _MOST_GROUP_SIZES
        for column in ids
    )
    rated = [*panel.reference, *panel.raters]
    return has_repeats or evidence.column_agreement_points(rated) < _HARDLY_AGREEING


def _score(frame: Frame, panel: Panel) -> float:
    raters = [*panel.raters, *panel.likely, *panel.reference]

    def mostly(hint: Hint) -> bool:
        return most_of(column.hints & hint and not column.names_a_rater for column in raters)

    is_long = evidence.names_raters_by_row(c for c in frame.others(raters) if c not in panel.shown)
    wordings = [set(headers.words(column.name)) for column in raters]
    is_tall = len(raters) * _TALL < frame.height and all(c.distinct <= MOST_STEPS for c in raters)
    are_called = _are_called(panel)
    doubt = min(_MOST_DOUBT, Points.HINT * len(panel.unlikely) / len(raters) / 2)
    return (
        Points.POSSIBLE
        + evidence.column_agreement_points(raters)
        - doubt
        + points(
            (are_called, Points.NAMED),
            (panel.is_named or set.intersection(*wordings), Points.ALIKE),
            (panel.reference, Points.HINT),
            (mostly(Hint.LABEL | Hint.SOURCE), Points.HINT),
            (
                all(c.is_serial for c in raters) and any(c.counts_rows for c in raters),
                -Points.ALIKE,
            ),
            (is_long and not are_called, -Points.NAMED),
            (mostly(Hint.BOOKKEEPING) or (mostly(Hint.ITEM) and not is_tall), -Points.POSSIBLE),
            (all(map(_holds_names, raters)), -Points.NAMED),
        )
    )


def _holds_names(column: Column) -> bool:
    return column.is_unique and not column.is_numeric and column.size > FEWEST_NAMES


def _proposal(frame: Frame, given: Given, panel: Panel, score: float, is_sure: bool) -> Proposal:
    doubtful = [*panel.likely, *panel.unlikely]
    choices = [panel.likely, doubtful if panel.unlikely else [], []]
    first, *others = (_spec(frame, given, panel, extra) for extra in choices)
    if len(doubtful) == 1 and not panel.reference:
        others.append(_spec(frame, given, replace(panel, reference=doubtful), []))
    if panel.consensus and not panel.is_named:
        others.insert(
            0, _spec(frame, given, replace(panel, consensus=[]), [*panel.likely, *panel.consensus])
        )
    rated = [*panel.raters, *panel.likely, *panel.reference, *panel.consensus]
    placed = item_rows.ways(frame, given, first, rated)
    others = [
        item_rows.ways(frame, given, other, rated)[0]
        for other in dict.fromkeys(others)
        if other != first
    ]
    is_sure &= len(placed) == 1
    repeats = [frame.everything[at].hints for at in placed[0].having(Use.VARIABLE, Use.OCCASION)]
    if any(hints & (Hint.VARIABLE | Hint.OCCASION) for hints in repeats):
        score += Points.POSSIBLE
    return Proposal("columns", placed[0], score, is_sure, [*placed[1:], *others])


def _spec(frame: Frame, given: Given, panel: Panel, extra: Sequence[Column]) -> Spec:
    raters = (
        panel.raters
        if given.rater_columns
        else sorted([*panel.raters, *extra], key=lambda c: c.index)
    )
    rated = [*panel.reference, *raters, *panel.consensus]
    roles = {column: unused(reason) for column, reason in panel.shown.items()}
    roles |= dict.fromkeys([*panel.likely, *panel.unlikely], unused(Reason.CHOSEN))
    if given.rater_columns and not given.known.tool:
        rest = [column for column in given.free(frame) if not column.reason]
        roles |= dict.fromkeys(evidence.in_same_codes(rest, rated), unused(Reason.CHOSEN))
    roles |= {column: rating(at) for at, column in enumerate(rated)}
    return replace(
        spec_of(frame, given, roles),
        reference=0 if panel.reference else None,
        consensus=tuple(range(len(rated) - len(panel.consensus), len(rated))),
    )
