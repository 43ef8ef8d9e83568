"""The differences that a study's design asks about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from itertools import combinations, pairwise

import numpy as np

from kappa.arrays import Ints
from kappa.coefficient import Interval, Test
from kappa.comparing import Comparison, Linearised, combination, compare, homogeneity, paired
from kappa.entry import Family
from kappa.registry import COEFFICIENTS
from kappa.result import Result
from kappa.samples import Sample

MOST_CONTRASTED = 4  # raters against a key, two by two
MOST_PEERS = 12
# With fewer items or clusters, or fewer outside the commonest category, a t test errs too often.
_FEW_UNITS, _FEW_OTHERS = 30, 20


class Between(StrEnum):
    OCCASIONS = auto()
    GROUPS = auto()
    RATERS = auto()  # each against the same reference
    PEERS = auto()  # the others among themselves, and one rater with each of them
    STUDIES = auto()


@dataclass(frozen=True)
class Contrast:
    """The second minus the first."""

    between: Between
    names: tuple[str, str]
    values: tuple[float | None, float | None]
    comparison: Comparison
    result: Result  # the second, which says what is compared
    shares_items: bool = True

    @property
    def place(self) -> Sample:
        """The second's sample, without that in which it differs from the first."""
        sample = self.result.sample
        return replace(
            sample,
            group=None,
            occasion=None if self.between is Between.OCCASIONS else sample.occasion,
            has_reference=sample.has_reference and self.between is not Between.RATERS,
        )

    @property
    def has_t_test(self) -> bool:
        """On shared items, or on clusters; otherwise the two posteriors are compared."""
        return self.comparison.units > 0

    @property
    def is_paired(self) -> bool:
        return self.shares_items and self.has_t_test

    @property
    def is_rough(self) -> bool:
        """Whether false alarms may be more frequent than the level promises."""
        units, result = self.comparison.units, self.result
        others = units * (1 - result.category_shares.max()) if result.shape.is_coded else units
        return self.has_t_test and bool(units < _FEW_UNITS or others < _FEW_OTHERS)


def contrast(
    between: Between,
    names: tuple[str, str],
    first: Result,
    second: Result,
    shares_items: bool,
    renumbered: Ints | None = None,
) -> Contrast:
    """By the coefficient that both have. `renumbered` maps the second's items to the first's."""
    level = first.wishes.confidence
    first, second = alike([first, second])
    linear = (
        [each.linearised() for each in (first, second)]
        if shares_items or first.clusters or second.clusters
        else []
    )
    comparison = None
    if linear and linear[0] and linear[1]:
        own, other = linear[0], linear[1]
        if between is Between.STUDIES:
            own, other = _on_common_units(own, other, renumbered)
        comparison = paired(other - own, level)
    if comparison is None or comparison.interval is None:
        # Treating the samples as independent is the cautious way where pairing says nothing.
        comparison = compare(second.headline, first.headline, level)
    return Contrast(between, names, (first.value, second.value), comparison, second, shares_items)


def alike(results: Sequence[Result]) -> list[Result]:
    """The results, led by one coefficient: the first that leads one and applies to all."""
    keys = [result.key for result in results]
    if len(set(keys)) == 1:
        return list(results)
    alphas = [key for key in keys if COEFFICIENTS[key].family is Family.ALPHA]
    ordered = ["alpha_ordinal"] if all(r.shape.level == "ordinal" for r in results) else []
    shared = next(
        (
            k
            for k in (*alphas, *keys, *ordered, "alpha_nominal")
            if all(k in r.keys for r in results)
        ),
        None,
    )
    return [
        Result(r.sample, replace(r.wishes, coefficient=shared)) if r.key != shared else r
        for r in results
    ]


def of_occasions(results: Sequence[Result]) -> Iterator[Contrast]:
    """Each against the one before. Items that both have are paired."""
    for first, second in pairwise(results):
        names = first.sample.occasion or "", second.sample.occasion or ""
        yield contrast(Between.OCCASIONS, names, first, second, _share_items(first, second))


def of_groups(results: Sequence[Result]) -> Iterator[Contrast]:
    if len(results) == 2:
        names = results[0].sample.group or "", results[1].sample.group or ""
        yield contrast(Between.GROUPS, names, results[0], results[1], _share_items(*results))


def of_raters(results: Sequence[Result]) -> Iterator[Contrast]:
    for first, second in combinations(results, 2) if len(results) <= MOST_CONTRASTED else ():
        names = first.sample.raters[1], second.sample.raters[1]
        yield contrast(Between.RATERS, names, first, second, _share_items(first, second))


def of_peers(panel: Result, rater: int) -> Contrast | None:
    """Whether one rater, such as a model, agrees with the others as they do with each other."""
    if not 2 < len(panel.sample.raters) <= MOST_PEERS + 1:
        return None
    pairs = {
        pair: own for pair, result in panel.pairs_by_place.items() if (own := result.linearised())
    }
    everyone = [_sides(pairs, at) for at in range(len(panel.sample.raters))]
    if (sides := everyone[rater]) is None:
        return None
    among, beside = sides
    # One who never slipped shows no spread. Were all alike, theirs would be as large as anyone's.
    errors = [(own[1] - own[0]).standard_error or 0 for own in everyone if own]
    usual_error = float(np.sqrt(np.mean(np.square(errors))))
    example = next(result for pair, result in panel.pairs_by_place.items() if rater in pair)
    comparison = paired(beside - among, panel.wishes.confidence, usual_error)
    return Contrast(
        Between.PEERS,
        ("", panel.sample.raters[rater]),
        (among.value, beside.value),
        comparison,
        example,
    )


def group_test(results: Sequence[Result]) -> Test:
    results = alike(results)
    return homogeneity([r.headline for r in results], [r.design_effect for r in results])


def is_clear(interval: Interval | None) -> bool:
    return interval is not None and not interval.low <= 0 <= interval.high


def _on_common_units(
    first: Linearised, second: Linearised, renumbered: Ints | None
) -> tuple[Linearised, Linearised]:
    """Two studies' terms, where units that share an item are one unit and all others differ."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    own, other = first.units, second.units + first.units.max() + 1
    if renumbered is not None:
        _, here, there = np.intersect1d(first.items, renumbered[second.items], return_indices=True)
        links = np.ones(len(here)), (own[here], other[there])
        _, unit = connected_components(coo_array(links, shape=(other.max() + 1,) * 2))
        own, other = unit[own], unit[other]
    return replace(first, units=own), replace(second, units=other)


def _share_items(first: Result, second: Result) -> bool:
    own, other = first.sample.observations, second.sample.observations
    return bool(own and other and len(np.intersect1d(own.paired_items, other.paired_items)))


def _sides(
    pairs: Mapping[tuple[int, int], Linearised], rater: int
) -> tuple[Linearised, Linearised] | None:
    """The mean of the pairs without this rater, and of those with them."""
    among, beside = (
        [own for pair, own in pairs.items() if (rater in pair) is is_in] for is_in in (False, True)
    )
    if not (among and beside):
        return None
    return (
        combination(among, [1 / len(among)] * len(among)),
        combination(beside, [1 / len(beside)] * len(beside)),
    )
