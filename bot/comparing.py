"""Set two studies side by side, variable by variable."""

from collections.abc import Sequence
from typing import TypeGuard

import kappa
from bot.analysis import Findings
from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.matching import matched_items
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
    return matched_items(first.reading, second.reading, (own.items, other.items), items == "same")


def _lists_items(data: Study | Sample) -> TypeGuard[Study]:
    return isinstance(data, Study) and data.frequency is None
