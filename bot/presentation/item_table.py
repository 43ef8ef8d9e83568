"""Every item of a study in a row, with its ratings and whether they agree."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

import kappa
from bot.analysis import Findings, Report
from bot.i18n import N_, Voice, clip
from bot.lab.decisions import Dispute, Disputes
from bot.presentation import terms
from bot.reading.column import identify
from bot.reading.grid import Cells
from kappa.arrays import Ints, distinct_rows, turns, used_in
from kappa.samples import Sample, every_rating
from kappa.tally import Crowd

Columns = Sequence[tuple[str, Cells]]
_MOST_RATER_COLUMNS = 12  # of a class in pairs, where each row has only two ratings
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
    report: Ints | None = None  # of each row, where there are several variables or occasions

    def rows(self, which: Ints) -> list[list[str]]:
        columns = (column.take(which).tolist() for _, column in (*self.about, *self.ratings))
        return list(map(list, zip(*columns, strict=True)))

    @property
    def header(self) -> list[str]:
        return [name for name, _ in (*self.about, *self.ratings)]

    def having(self, *states: State) -> Ints:
        return np.flatnonzero(np.isin(self.state, states))


def item_table(findings: Findings, reports: Sequence[Report], t: Voice) -> ItemTable | None:
    """A row for each item, variable and occasion; None for counts that name no items.

    `reports` are all of the findings, or the one in view.
    """
    if not _lists_items(reports[0]):
        return None
    # A group's ratings, and a rater's repeated ones, are already among the overall ones.
    overall = [r for r in reports if r.sample.group is None and r.sample.within is None]
    quoted, study = overall or reports, findings.analysis.study
    samples, described = [report.sample for report in quoted], reports[0].describe_study()
    is_whole = bool(overall) and len(reports) == len(findings.reports)
    parts = list(map(_part, every_rating(study) if study and is_whole else samples))
    rated = used_in(np.concatenate([part.items for part in parts]))
    # Items that nobody rated belong in the table too.
    unrated = np.setdiff1d(_named(described) if is_whole else rated, rated, assume_unique=True)
    parts = [part.including(unrated) for part in parts]
    items = np.concatenate([part.items for part in parts])
    about, report = _about(described, used_in(items), items, t), None
    if parts[1:]:
        part = np.repeat(np.arange(len(parts)), [len(each.items) for each in parts])
        titles = [terms.sample_title(each.sample, t) or "" for each in parts]
        about = [(t("Variable"), Cells(part, titles)), *about]
        place = {_place(sample): at for at, sample in enumerate(samples)}
        report = np.array([place.get(_place(each.sample), 0) for each in parts])[part]
    state = np.concatenate([part.state for part in parts])
    agreed = Cells.joined([part.agreed for part in parts])
    return ItemTable(about, _stacked_ratings(parts), state, agreed, quoted, report)


def disputes_in(table: ItemTable, t: Voice) -> Disputes:
    places, described, found = table.having(State.DISPUTED), len(table.about), []
    has_variable = table.report is not None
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
        offered = list(dict.fromkeys([*names, *used])) if len(names) <= _MOST_OFFERED else used
        variable, about = (row[0], about[1:]) if has_variable else ("", about)
        found.append(Dispute(variable, about, given, offered))
    stated = repr(
        [
            (at, [label for _, label in d.ratings], d.categories)
            for at, d in zip(places.tolist(), found, strict=True)
        ]
    )
    return Disputes(found, hashlib.blake2s(stated.encode(), digest_size=8).hexdigest())


@dataclass(frozen=True, eq=False)
class _Part:
    """The rows of one variable on one occasion."""

    sample: Sample
    items: Ints  # their numbers in the study
    ratings: Columns
    state: Ints
    agreed: Cells

    def including(self, unrated: Ints) -> "_Part":
        if not len(unrated):
            return self
        items = used_in(np.concatenate([self.items, unrated]))
        rows = np.full(len(items), -1)
        rows[np.searchsorted(items, self.items)] = np.arange(len(self.items))
        ratings = [(name, column.gather(rows)) for name, column in self.ratings]
        state = np.append(self.state, State.UNRATED)[rows]
        return _Part(self.sample, items, ratings, state, self.agreed.gather(rows))


def _place(sample: Sample) -> Hashable:
    return sample.variable, sample.occasion, sample.within, sample.group


def _lists_items(report: Report) -> bool:
    data, own = report.sample.data, report.sample.observations
    return isinstance(data, kappa.Counts) or bool(own and getattr(data, "frequency", None) is None)


def _part(sample: Sample) -> _Part:
    items: Ints
    if isinstance(sample.data, kappa.Counts):
        counts, names = sample.data.counts, sample.scale.names
        votes = [Cells.of(list(map(str, column))) for column in counts.T.tolist()]
        items, columns = np.arange(len(counts)), list(zip(names, votes, strict=True))
        ratings, label = counts.sum(axis=1), counts.argmax(axis=1) + 1
        differ, labels = (counts > 0).sum(axis=1) > 1, ["", *names]
    else:
        items, columns = _rater_columns(sample)
        codes, labels = np.array([column.codes for _, column in columns]), list(columns[0][1].texts)
        ratings, label = (codes > 0).sum(axis=0), codes.max(axis=0)
        differ = ((codes != label) & (codes > 0)).any(axis=0)
    state = np.where(differ, State.DISPUTED, np.minimum(ratings, State.AGREED))
    agreed = Cells(np.where(differ | (ratings == 0), 0, label), labels)
    return _Part(sample, items, columns, state, agreed)


def _rater_columns(sample: Sample) -> tuple[Ints, list[tuple[str, Cells]]]:
    """The items, and each rater's labels of them."""
    own, is_crowd = sample.observations, isinstance(sample.data, Crowd)
    assert own is not None
    labels = ["", *own.variable.scale.names]  # The sample's own scale may lack some of them.
    place = turns(own.item) if is_crowd else own.rater
    codes = np.zeros((int(place.max()) + 1, len(own.items)), np.int32)
    codes[place, own.item] = own.label + 1
    names = [
        name or str(at + 1)
        for at, name in enumerate([""] * len(codes) if is_crowd else sample.raters)
    ]
    return own.items, [(name, Cells(codes[at], labels)) for at, name in enumerate(names)]


def _stacked_ratings(parts: Sequence[_Part]) -> Columns:
    ratings = [dict(part.ratings) for part in parts]
    names = list(dict.fromkeys(name for own in ratings for name in own))
    if len(names) > _MOST_RATER_COLUMNS and all(len(own) == 2 for own in ratings):
        names = ["1", "2"]
        ratings = [dict(zip(names, own.values(), strict=True)) for own in ratings]
    blanks = [Cells(np.zeros(len(part.items), np.int32), [""]) for part in parts]
    rows = list(zip(ratings, blanks, strict=True))
    return [(name, Cells.joined([own.get(name, blank) for own, blank in rows])) for name in names]


def _named(described: Columns) -> Ints:
    """The items that have an id or a text."""
    if not described:
        return np.zeros(0, np.intp)
    first = described[0][1]
    return np.flatnonzero(np.array([bool(text.strip()) for text in first.texts])[first.codes])


def _about(described: Columns, distinct: Ints, items: Ints, t: Voice) -> list[tuple[str, Cells]]:
    """What describes each of `items`, after a number if that fails to tell them apart."""
    about = [(clip(name, 200) or t("Item"), column.take(items)) for name, column in described]
    ids: list[Ints] = []
    for _, column in described:
        ids.append(identify(column)[distinct])
        if distinct_rows(ids) == len(distinct):
            return about
    numbers = Cells(np.searchsorted(distinct, items), list(map(str, (distinct + 1).tolist())))
    return [(t("Item"), numbers), *about]
