"""Set two studies side by side, and tell by their ids whether they rated the same items."""

from collections.abc import Sequence
from typing import TypeGuard

import numpy as np

import kappa
from bot.analysis import Findings
from bot.problems import Cause, Choice, problem
from bot.reading import cells
from kappa.arrays import Ints
from kappa.contrasts import Between, Contrast, contrast
from kappa.samples import Sample
from kappa.study import Study


def contrasts_between(
    first: Findings, second: Findings, names: tuple[str, str], items: str | None
) -> list[Contrast]:
    """`items` is the user's word on whether they are the same, where the ids cannot tell."""
    pairs = _matched(first.analysis.overall, second.analysis.overall)
    if not pairs:
        raise problem(Cause.NOTHING_IN_COMMON)
    numbers = _renumbered(first, second, items)
    return [contrast(Between.STUDIES, names, *pair, numbers is not None, numbers) for pair in pairs]


def _matched(
    first: Sequence[kappa.Result], second: Sequence[kappa.Result]
) -> list[tuple[kappa.Result, kappa.Result]]:
    def place(result: kappa.Result) -> tuple[str, ...]:
        sample = result.sample
        rater = sample.raters[1] if sample.has_reference else None
        return tuple(
            cells.normal_form(name or "") for name in (sample.variable, sample.occasion, rater)
        )

    theirs = {place(result): result for result in second}
    pairs = [(result, theirs[place(result)]) for result in first if place(result) in theirs]
    pairs = [(first[0], second[0])] if len(first) == len(second) == 1 else pairs
    return [(own, other) for own, other in pairs if set(own.keys) & set(other.keys)]


def _renumbered(first: Findings, second: Findings, items: str | None) -> Ints | None:
    """The first study's number for each of the second's items; None if they share none."""
    own, other = first.reading.data, second.reading.data
    if not (_lists_items(own) and _lists_items(other)) or items == "different":
        if items == "same":
            raise problem(Cause.IDLE_OPTION, name="items")
        return None
    ids = _identities(first, second)
    if ids is None and own.items != other.items and items is None:
        return None
    # Rows numbered from 1 look alike in any two files.
    if items is None and (ids is None or all(map(_count_rows, ids))):
        raise problem(
            Cause.SAME_ITEMS, Choice({"items": "same"}, "yes"), Choice({"items": "different"}, "no")
        )
    ids = ids or ([(str(n),) for n in range(own.items)], [(str(n),) for n in range(other.items)])
    place = {name: at for at, name in enumerate(ids[0])}
    numbers = np.array([place.get(name, own.items + at) for at, name in enumerate(ids[1])])
    return numbers if (numbers < own.items).any() else None


def _lists_items(data: Study | Sample) -> TypeGuard[Study]:
    return isinstance(data, Study) and data.frequency is None


def _identities(
    first: Findings, second: Findings
) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]] | None:
    """Each item's cells in the columns that both studies have; None if items share them."""
    own, other = (dict(each.reading.describe()) for each in (first, second))
    shared = [(own[name], other[name]) for name in own if name in other]
    shared = shared or list(zip(own.values(), other.values(), strict=False))[:1]
    sides = [
        list(zip(*(map(cells.normal_name, pair[side].tolist()) for pair in shared), strict=True))
        for side in (0, 1)
    ]
    are_distinct = shared and all(len(set(side)) > 0.9 * len(side) for side in sides)
    return (sides[0], sides[1]) if are_distinct else None


def _count_rows(ids: Sequence[tuple[str, ...]]) -> bool:
    numbers = {name[0] for name in ids}
    return len(ids[0]) == 1 and any(
        numbers == set(map(str, range(start, start + len(ids)))) for start in (0, 1)
    )
