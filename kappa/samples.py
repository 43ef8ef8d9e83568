"""Split a study into the sets of ratings that each get a coefficient."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from kappa.arrays import Flags, Ints, compacted, split_by, used_in
from kappa.data import Counts, Ratings, Shares, Table
from kappa.labels import MISSING
from kappa.study import RatingScale, Standing, Study, Variable
from kappa.tally import Crowd

MOST_COMPARED_RATERS = 60
_SPARSEST_GRID = 4  # Cells per rating, beyond which a crowd gets no column for each rater.


@dataclass(frozen=True, eq=False)
class Observations:
    """A sample's ratings. `item` points into `items`, and `label` into the variable's scale."""

    variable: Variable
    items: Ints  # their numbers in the study
    item: Ints
    rater: Ints
    label: Ints
    cluster: Ints | None  # of each item

    @property
    def paired_items(self) -> Ints:
        """The study's numbers of those with two ratings or more."""
        return self.items[np.bincount(self.item) > 1]


@dataclass(frozen=True, eq=False)
class Sample:
    """The ratings behind one result."""

    data: Table | Ratings | Crowd | Counts | Shares
    scale: RatingScale = field(default_factory=lambda: RatingScale(()))
    raters: Sequence[str] = ()  # or the occasions, `within` one rater
    variable: str | None = None
    occasion: str | None = None
    group: str | None = None
    within: str | None = None
    has_reference: bool = False  # Then it is the first of two raters.
    observations: Observations | None = None


def samples(study: Study) -> list[Sample]:
    """For each variable and occasion the overall sample, then each group's; then each rater's own.

    A sample in which no item has two ratings is left out.
    """
    found = (sample for variable in study.variables for sample in _of_variable(study, variable))
    return [sample for sample in found if sample is not None]


def everyone(study: Study) -> list[Sample]:
    """The overall samples, with the reference as one more rater."""
    standings = [Standing.RATER if s is Standing.REFERENCE else s for s in study.standings]
    found = samples(replace(study, standings=standings))
    return [sample for sample in found if sample.group is None and sample.within is None]


def every_rating(study: Study) -> list[Sample]:
    """Like `everyone`, but also for a variable and occasion on which no item has two ratings."""
    makers = (_Maker.of(study, variable) for variable in study.variables)
    return [
        maker.sample(rows, maker.variable.rater, study.raters, **place)
        for maker in makers
        for place, rows in maker.by_occasion()
        if len(maker.variable.item[rows])
    ]


def counts_sample(data: Table | Counts, names: Sequence[str] = (), level: Any = None) -> Sample:
    raters = ("1", "2") if isinstance(data, Table) else ()
    return Sample(data, RatingScale(data.categories, level or "nominal", names), raters)


def of_raters(sample: Sample, raters: Sequence[int]) -> Sample | None:
    """On the same scale, into which its observations point; None if no item has two ratings."""
    assert isinstance(sample.data, Ratings)
    data = sample.data.select(list(raters))
    is_rated = data.codes != MISSING
    if is_rated.sum(axis=1).max() < 2:
        return None
    own = sample.observations
    if own is not None:
        item, rater = np.nonzero(is_rated)
        own = replace(own, item=item, rater=rater, label=data.codes[item, rater])
    return replace(
        sample,
        data=data,
        raters=[sample.raters[at] for at in raters],
        observations=own,
        has_reference=False,
    )


def by_code(sample: Sample) -> dict[str, Sample]:
    """For sets of codes: a sample of presence and absence for each code."""
    data, sets = sample.data, cast(Sequence[frozenset[Any]], sample.scale.categories)
    assert isinstance(data, Ratings | Crowd)
    spelled = {part.casefold(): part for name in sample.scale.names for part in name.split("; ")}
    found = {}
    for code in sorted(frozenset().union(*sets), key=str):
        has_it = np.array([*(code in each for each in sets), MISSING], np.int32)
        own = (
            replace(data, codes=has_it[data.codes], categories=(0, 1))
            if isinstance(data, Ratings)
            else replace(data, label=has_it[data.label], categories=(0, 1))
        )
        found[spelled.get(str(code), str(code))] = Sample(own, RatingScale((0, 1)), sample.raters)
    return found


def _of_variable(study: Study, variable: Variable) -> Iterator[Sample | None]:
    maker = _Maker.of(study, variable)
    for place, rows in maker.by_occasion():
        yield from maker.with_groups(rows, **place)
    if variable.occasion is None:
        return
    rows = np.arange(len(variable.item))[maker.counted]
    raters = split_by(variable.rater[rows], len(study.raters))
    for name, places in zip(study.raters, raters, strict=True):
        if name:
            yield maker.paired(rows[places], variable.occasion, study.occasions, within=name)


def _paired_labels(study: Study, variable: Variable, rows: Ints | slice) -> Flags:
    """Which categories count. For two raters, not one seen only beside a gap."""
    item, label = variable.item[rows], variable.label[rows]
    is_complete = variable.occasion is None and len(item) == 2 * study.items
    if not is_complete and len(used_in(variable.rater[rows])) == 2:
        label = label[(np.bincount(item) != 1)[item]]
    is_used = np.zeros(len(variable.scale.categories), bool)
    is_used[used_in(label)] = True
    return is_used


@dataclass(frozen=True)
class _Maker:
    study: Study
    variable: Variable
    counted: Ints | slice  # its ratings, but for those of a consensus
    is_used: Flags  # each category, anywhere in the variable

    @classmethod
    def of(cls, study: Study, variable: Variable) -> "_Maker":
        is_counted = np.array([each is not Standing.CONSENSUS for each in study.standings])
        rows = slice(None) if is_counted.all() else np.flatnonzero(is_counted[variable.rater])
        return cls(study, variable, rows, _paired_labels(study, variable, rows))

    def by_occasion(self) -> list[tuple[dict[str, Any], Ints | slice]]:
        if self.variable.occasion is None:
            return [({}, self.counted)]
        rows, names = np.arange(len(self.variable.item))[self.counted], self.study.occasions
        split = zip(names, split_by(self.variable.occasion[rows], len(names)), strict=True)
        return [({"occasion": name}, rows[places]) for name, places in split]

    def with_groups(self, rows: Ints | slice, **place: str) -> Iterator[Sample | None]:
        yield from self._between_raters(rows, **place)
        if self.variable.group is not None:
            rows = np.arange(len(self.variable.item))[rows]
            groups = split_by(self.variable.group[rows], len(self.study.groups))
            for name, places in zip(self.study.groups, groups, strict=True):
                yield from self._between_raters(rows[places], group=name, **place)

    def _between_raters(self, rows: Ints | slice, **place: Any) -> Iterator[Sample | None]:
        names, rater = self.study.raters, self.variable.rater
        references = self.study.having(Standing.REFERENCE)
        if not references:
            yield self.paired(rows, rater, names, **place)
            return
        rows = np.arange(len(rater))[rows]
        own, side = split_by(rater[rows], len(names)), (rater != references[0]).astype(np.int8)
        for at in self.study.having(Standing.RATER):
            both = rows[np.concatenate([own[references[0]], own[at]])]
            pair = names[references[0]], names[at]
            yield self.paired(both, side, pair, has_reference=True, **place)

    def paired(
        self, rows: Ints | slice, who: Ints, names: Sequence[str], **place: Any
    ) -> Sample | None:
        """None if no item has two ratings."""
        sample = self.sample(rows, who, names, **place)
        own = sample.observations
        return sample if own and len(own.item) > len(own.items) else None

    def sample(self, rows: Ints | slice, who: Ints, names: Sequence[str], **place: Any) -> Sample:
        variable = self.variable
        items, item = compacted(variable.item[rows], self.study.items)
        present, rater = compacted(who[rows], len(names))
        cluster = None
        if variable.cluster is not None:
            cluster = np.zeros(len(items), np.intp)
            cluster[item] = variable.cluster[rows]
        label = variable.label[rows]
        scale, places = self._scale(label, is_whole=not place)
        frequency = None if self.study.frequency is None else self.study.frequency[items]
        coded = label if scale is variable.scale else places[label]
        data = _arranged(item, rater, coded, (len(items), len(present)), scale, frequency)
        observations = Observations(variable, items, item, rater, label, cluster)
        raters = [names[at] for at in present]
        return Sample(data, scale, raters, variable.name, observations=observations, **place)

    def _scale(self, label: Ints, is_whole: bool) -> tuple[RatingScale, Ints]:
        """Ordered samples share their variable's steps, so that their weights are the same."""
        scale, is_kept = self.variable.scale, self.is_used
        if not is_whole and not scale.is_ordered:
            is_kept = is_kept & (np.bincount(label, minlength=len(is_kept)) > 0)
        places = np.where(is_kept, np.cumsum(is_kept) - 1, MISSING)
        if scale.is_declared or is_kept.all():
            return scale, places
        kept = np.flatnonzero(is_kept).tolist()
        categories, names = tuple(scale.categories[i] for i in kept), [scale.names[i] for i in kept]
        return replace(scale, categories=categories, names=names), places


def _arranged(
    item: Ints,
    rater: Ints,
    label: Ints,
    shape: tuple[int, int],
    scale: RatingScale,
    frequency: Ints | None,
) -> Ratings | Crowd:
    items, raters = shape
    if raters > MOST_COMPARED_RATERS and items * raters > _SPARSEST_GRID * len(item):
        return Crowd(item, rater, label, scale.categories, scale.is_ordered, frequency)
    codes = np.full((raters, items), MISSING, np.int32)
    codes[rater, item] = label
    return Ratings(codes.T, scale.categories, scale.is_ordered, frequency)
