"""The columns in the raters' own codes that are not called raters, and what to make of each."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.reading.column import Column
from bot.reading.headers import Hint, words
from bot.reading.ledger import Reason
from bot.reading.proposing import derived, evidence
from bot.reading.proposing.proposal import Points

_NOT_A_RATER = Hint.BOOKKEEPING | Hint.SUMMARY | Hint.ITEM | Hint.OCCASION | Hint.VARIABLE
_LONG_SERIES = 4
_MOST_CROSSED = 10
_MOST_SUMMARISED = 30
_RELATED = 0.75 * Points.AGREEMENT


@dataclass
class Panel:
    """A family of columns, sorted by their names and by what can be shown of them."""

    raters: list[Column]
    is_named: bool  # as a series, or by a word for a rater
    reference: list[Column] = field(default_factory=list)
    consensus: list[Column] = field(default_factory=list)
    shown: dict[Column, Reason] = field(default_factory=dict)
    likely: list[Column] = field(default_factory=list)  # only the user can tell
    unlikely: list[Column] = field(default_factory=list)

    @property
    def is_sure(self) -> bool:
        """Whether no column is in doubt. A consensus is sure only beside raters named as such."""
        is_plain = self.is_named or all(_is_hinted(column) for column in self.shown)
        return is_plain and not (
            self.likely or self.unlikely or (self.consensus and not self.is_named)
        )


def panel_of(family: Sequence[Column], others: Sequence[Column]) -> Panel:
    """Sort a family into raters and extras. `others` are all columns that could hold ratings."""
    raters, is_named = _core(family)
    panel = Panel(raters, is_named)
    core, summaries = set(raters), derived.Summaries(raters[:_MOST_SUMMARISED])
    rest = [column for column in others if column not in core]
    alike = set(evidence.in_same_codes(rest, raters))
    for column in rest:
        if column in alike and column.hints & Hint.KEY and not panel.reference:
            panel.reference.append(column)
        elif column in alike and column.hints & Hint.FINAL and not column.hints & Hint.FLAG:
            panel.consensus.append(column)
        elif summaries.include(column):
            panel.shown[column] = Reason.DERIVED
        elif column in alike or (column.names_a_rater and column in family):
            (panel.likely if _is_likely(column, panel) else panel.unlikely).append(column)
    if not is_named and len(raters) > 2:
        _doubt_the_ends(panel)
        _doubt_the_unrelated(panel)
    if not is_named and 2 < len(panel.raters) < len(raters):
        _doubt_the_ends(panel)  # Their sum or mean shows only once other columns are set aside.
    return panel


def _core(family: Sequence[Column]) -> tuple[list[Column], bool]:
    """The columns that are raters if any are, and whether their names say so."""
    plain = [c for c in family if not c.hints & (Hint.FINAL | Hint.KEY | Hint.SUMMARY | Hint.FLAG)]
    called = [column for column in plain if column.names_a_rater]
    series = evidence.largest_series(called) or evidence.largest_series(plain)
    if len(called) > 1:
        series = series if set(series) <= set(called) else []
        return series or called, True
    if series and not series[0].hints & _NOT_A_RATER and series[0].is_named:
        return series, bool(series[0].stem) or len(series) >= min(len(plain), _LONG_SERIES)
    unhinted = [c for c in plain if not c.hints & _NOT_A_RATER or c.names_a_rater]
    are_worded_alike = unhinted and set.intersection(*(set(words(c.name)) for c in unhinted))
    varied = [c for c in unhinted if are_worded_alike or (c.distinct > 1 and not c.counts_rows)]
    return next((each for each in (varied, unhinted, plain) if len(each) > 1), list(family)), False


def _is_hinted(column: Column) -> bool:
    return bool(column.hints & (Hint.SUMMARY | Hint.TOTAL | Hint.FLAG | Hint.FINAL))


def _is_likely(column: Column, panel: Panel) -> bool:
    """Which way the question leans."""
    if column.names_a_rater:
        return len(panel.raters) <= 2
    if column.hints & (_NOT_A_RATER | Hint.LABEL) or column.distinct < 2 or column.is_serial:
        return False
    is_beside = column.index > panel.raters[0].index and len(panel.raters) <= 2
    return is_beside and not derived.settles_disputes(column, panel.raters)


def _doubt_the_ends(panel: Panel) -> None:
    """Set aside the first or last of unnamed raters, if it may be the others' consensus."""
    for column in (panel.raters[-1], panel.raters[0]):
        rest = [other for other in panel.raters if other is not column][:_MOST_SUMMARISED]
        is_sparse = column.size < rest[0].size / 2
        if derived.Summaries(rest).include(column) or (
            is_sparse and derived.settles_disputes(column, rest)
        ):
            panel.unlikely.append(column)
        elif derived.settles_disputes(column, rest) and len(rest) == 2:
            panel.likely.append(column)
        else:
            continue
        panel.raters = [other for other in panel.raters if other is not column]
        return


def _doubt_the_unrelated(panel: Panel) -> None:
    """Set aside, for a question, the columns that agree with no other."""
    if len(panel.raters) > _MOST_CROSSED:
        return
    best = {
        column: max(
            evidence.column_agreement_points([column, other])
            for other in panel.raters
            if other is not column
        )
        for column in panel.raters
    }
    related = [column for column in panel.raters if best[column] > _RELATED]
    if len(related) > 1:
        panel.likely += [column for column in panel.raters if column not in related]
        panel.raters = related
