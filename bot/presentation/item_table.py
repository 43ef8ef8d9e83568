"""Every item of a study in a row, with its ratings and whether they agree."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

import kappa
from bot.analysis import Report
from bot.i18n import N_, Voice, clip
from bot.lab.decisions import Dispute, Disputes
from bot.presentation import terms
from bot.reading import cells
from bot.reading.grid import Cells
from kappa.arrays import Ints, turns
from kappa.tally import Crowd

Columns = Sequence[tuple[str, Cells]]
_MOST_RATER_COLUMNS = 12  # of a class against its key, where each row has only two ratings
_MOST_OFFERED = 20  # categories; beyond, a dispute offers only those that it was given
_LONGEST_TEXT = 3000


class State(IntEnum):
    UNRATED = 0
    SINGLE = 1
    AGREED = 2
    DISPUTED = 3


STATES = (N_("not rated"), N_("rated once"), N_("agreement"), N_("disagreement"))


@dataclass(frozen=True, eq=False)
class ItemTable:
    about: Columns  # the variable, if there are several, and all that names or describes an item
    ratings: Columns
    state: Ints
    agreed: Cells  # the label, where nobody disputes it
    reports: Sequence[Report] = ()
    report: Ints | None = None  # of each row

    def rows(self, which: Ints) -> list[list[str]]:
        columns = (column.take(which).tolist() for _, column in (*self.about, *self.ratings))
        return list(map(list, zip(*columns, strict=True)))

    @property
    def header(self) -> list[str]:
        return [name for name, _ in (*self.about, *self.ratings)]

    def having(self, *states: State) -> Ints:
        return np.flatnonzero(np.isin(self.state, states))


def item_table(reports: Sequence[Report], t: Voice) -> ItemTable | None:
    """None for counts that name no items. A group's items are among the overall ones."""
    overall = [report for report in reports if report.sample.group is None] or reports
    parts = [part for report in overall if (part := _of_report(report, len(overall) == 1, t))]
    if len(parts) < 2:
        return next(iter(parts), None)
    names = list(dict.fromkeys(name for part in parts for name, _ in part.ratings))
    if len(names) > _MOST_RATER_COLUMNS and all(len(part.ratings) == 2 for part in parts):
        names = ["1", "2"]
        parts = [
            replace(p, ratings=[(n, own) for n, (_, own) in zip(names, p.ratings, strict=True)])
            for p in parts
        ]
    report = np.repeat(np.arange(len(parts)), [len(part.state) for part in parts])
    titles = [terms.title_of(part.reports[0], t) or "" for part in parts]
    about = [
        (name, Cells.joined([part.about[at][1] for part in parts]))
        for at, (name, _) in enumerate(parts[0].about)
    ]
    return ItemTable(
        [(t("Variable"), Cells(report, titles)), *about],
        [
            (name, Cells.joined([dict(p.ratings).get(name) or _blank(len(p.state)) for p in parts]))
            for name in names
        ],
        np.concatenate([part.state for part in parts]),
        Cells.joined([part.agreed for part in parts]),
        [part.reports[0] for part in parts],
        report,
    )


def disputes_in(table: ItemTable, t: Voice) -> Disputes:
    places, described, found = table.having(State.DISPUTED), len(table.about), []
    has_variable = len(table.reports) > 1
    for place, row in zip(places.tolist(), table.rows(places), strict=True):
        report = table.reports[0 if table.report is None else table.report[place]]
        about = [
            (name, text[:_LONGEST_TEXT])
            for name, text in zip(table.header, row[:described], strict=False)
        ]
        given = [
            (name, text)
            for name, text in zip(table.header[described:], row[described:], strict=True)
            if text
        ]
        if isinstance(report.sample.data, kappa.Counts):
            given = [("", name) for name, votes in given for _ in range(min(int(votes), 10_000))]
        names = terms.category_names(report, t)
        used = list(dict.fromkeys(label for _, label in given))[: 2 * _MOST_OFFERED]
        offered = names if len(names) <= _MOST_OFFERED else used
        variable, about = (row[0], about[1:]) if has_variable else ("", about)
        found.append(Dispute(variable, about, given, offered))
    stated = repr(
        [
            (at, [label for _, label in d.ratings], d.categories)
            for at, d in zip(places.tolist(), found, strict=True)
        ]
    )
    return Disputes(found, hashlib.blake2s(stated.encode(), digest_size=8).hexdigest())


def _rated_columns(report: Report) -> list[tuple[str, Cells]]:
    """Each rater's labels item by item, or each category's votes; empty for a table of counts."""
    data = report.sample.data
    if isinstance(data, kappa.Counts):
        columns = [Cells.of(list(map(str, column))) for column in data.counts.T.tolist()]
        return list(zip(report.sample.scale.names, columns, strict=True))
    own = report.sample.observations
    if own is None or getattr(data, "frequency", None) is not None:
        return []
    labels = ["", *own.variable.scale.names]
    is_crowd = isinstance(data, Crowd)
    place = turns(own.item) if is_crowd else own.rater
    codes = np.zeros((int(place.max()) + 1, len(own.items)), np.int32)
    codes[place, own.item] = own.label + 1
    names = [""] * len(codes) if is_crowd else report.sample.raters
    return [(name or str(at + 1), Cells(codes[at], labels)) for at, name in enumerate(names)]


def _of_report(report: Report, is_alone: bool, t: Voice) -> ItemTable | None:
    ratings = _rated_columns(report)
    if not ratings:
        return None
    state, agreed = _states(report, ratings)
    own, about = report.sample.observations, report.describe_study()
    items = own.items if own else np.arange(len(state))
    if is_alone and own and about:  # Items that nobody rated belong in the table too.
        is_named = np.array([bool(text.strip()) for text in about[0][1].texts])[about[0][1].codes]
        items = np.union1d(own.items, np.flatnonzero(is_named))
        rows = np.full(len(items), -1)
        rows[np.searchsorted(items, own.items)] = np.arange(len(state))
        ratings = [(name, column.gather(rows)) for name, column in ratings]
        state, agreed = np.append(state, State.UNRATED)[rows], agreed.gather(rows)
    about = [(clip(name, 200) or t("Item"), column.take(items)) for name, column in about]
    if not _tell_items_apart(about, len(items)):
        about = [
            (t("Item"), Cells(np.arange(len(items)), list(map(str, (items + 1).tolist())))),
            *about,
        ]
    return ItemTable(about, ratings, state, agreed, [report])


def _states(report: Report, columns: Columns) -> tuple[Ints, Cells]:
    data = report.sample.data
    if isinstance(data, kappa.Counts):
        ratings, label = data.counts.sum(axis=1), data.counts.argmax(axis=1) + 1
        differ, names = (data.counts > 0).sum(axis=1) > 1, ["", *report.sample.scale.names]
    else:
        codes = np.array([column.codes for _, column in columns])
        ratings, label = (codes > 0).sum(axis=0), codes.max(axis=0)
        differ = ((codes != label) & (codes > 0)).any(axis=0)
        names = list(columns[0][1].texts)  # The sample's scale may lack some of them.
    state = np.where(differ, State.DISPUTED, np.minimum(ratings, State.AGREED))
    return state, Cells(np.where(differ | (ratings == 0), 0, label), names)


def _tell_items_apart(about: Columns, count: int) -> bool:
    if not about or len(np.unique(about[0][1].codes)) == count:
        return bool(about)
    keys = zip(*(map(cells.normal_name, column.tolist()) for _, column in about), strict=True)
    return len(set(keys)) == count


def _blank(height: int) -> Cells:
    return Cells(np.zeros(height, np.int32), [""])
