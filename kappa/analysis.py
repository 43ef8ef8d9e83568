"""The one analysis: the right coefficients for a study, split and compared as its design asks."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from kappa import contrasts, influence
from kappa.coefficient import Test
from kappa.components import Repeatability, repeatability
from kappa.contrasts import Contrast
from kappa.data import Counts, Table
from kappa.distances import penalties
from kappa.errors import DataError, OptionError
from kappa.frames import Columns, study_of
from kappa.proportions import Estimate
from kappa.registry import COEFFICIENTS
from kappa.result import Choices, Result
from kappa.samples import Sample, counts_sample, everyone, samples
from kappa.study import Level, Standing, Study

_POOLED_KEYS = ("kappa", "fleiss", "alpha_nominal")


@dataclass(frozen=True, slots=True)
class Pooled:
    estimate: Estimate
    standard_error: float | None
    variables: int
    occasion: str | None


@dataclass(frozen=True, eq=False)
class Analysis:
    """Nothing is computed until it is asked for."""

    results: Sequence[Result]  # of each variable, the overall one first
    study: Study | None = None

    def __getitem__(self, index: int) -> Result:
        return self.results[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @cached_property
    def overall(self) -> list[Result]:
        """Those between raters, over all groups."""
        return [r for r in self.results if r.sample.group is None and r.sample.within is None]

    @cached_property
    def pooled(self) -> list[Pooled]:
        """Over the variables without an order, on each occasion."""
        found = []
        for occasion, results in _split(self.overall, lambda s: s.occasion).items():
            plain = [r for r in results if r.key in _POOLED_KEYS and not r.sample.has_reference]
            if len(plain) > 1:
                keys = ["kappa" if r.shape.is_pair else "fleiss" for r in plain]
                parts = [(r[key], r.itemised(key)) for r, key in zip(plain, keys, strict=True)]
                found.append(
                    Pooled(
                        *influence.pooled(parts, plain[0].wishes.confidence), len(plain), occasion
                    )
                )
        return found

    @cached_property
    def contrasts(self) -> list[Contrast]:
        by_occasion = _split(self.overall, lambda s: (s.variable, s.has_reference and s.raters[1]))
        marked = [result for result in self.overall if result.sample.has_reference]
        by_rater = _split(marked, lambda sample: (sample.variable, sample.occasion))
        return [
            *(each for own in by_occasion.values() for each in contrasts.of_occasions(own)),
            *(each for own in self._groups.values() for each in contrasts.of_groups(own)),
            *(each for own in by_rater.values() for each in contrasts.of_raters(own)),
        ]

    @cached_property
    def group_tests(self) -> list[tuple[Result, Test]]:
        """For each overall result that has groups, the first group's and whether they differ."""
        return [(own[0], contrasts.group_test(own)) for own in self._groups.values() if own[1:]]

    @cached_property
    def repeatability(self) -> dict[str | None, Repeatability]:
        """For each variable that was measured on several occasions."""
        study, found = self.study, {}
        for variable in study.variables if study and study.occasions and all(study.raters) else ():
            assert study is not None
            shape = study.items, len(study.raters), len(study.occasions)
            if variable.scale.level == "continuous" and np.prod(shape) <= 8 * len(variable.item):
                values = np.full(shape, np.nan)
                numbers = np.array(variable.scale.categories, dtype=float)[variable.label]
                values[variable.item, variable.rater, variable.occasion] = numbers
                raters = np.intersect1d(study.having(Standing.RATER), variable.rater)
                found[variable.name] = repeatability(values[:, raters])
        return {name: each for name, each in found.items() if each.between is not None}

    def beside_peers(self, rater: str) -> list[Contrast]:
        """For each variable: does this rater agree with the others as they do with each other?"""
        study, wishes = self.study, self.results[0].wishes
        if study is None or len(study.raters) > contrasts.MOST_PEERS + 2:
            return []
        panels = [Result(each, wishes) for each in everyone(study) if rater in each.raters]
        found = (
            contrasts.of_peers(panel, list(panel.sample.raters).index(rater)) for panel in panels
        )
        return [each for each in found if each]

    def to_frame(self) -> Any:
        """A pandas DataFrame with a row for each result."""
        import pandas

        return pandas.DataFrame(self._rows())

    def __repr__(self) -> str:
        rows = self._rows()
        lines = [list(rows[0]), *([_shown(value) for value in row.values()] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)

    def _repr_html_(self) -> str:
        from html import escape

        rows = self._rows()
        head = "".join(f"<th>{name}</th>" for name in rows[0])
        body = (
            "".join(f"<td>{escape(_shown(value))}</td>" for value in row.values()) for row in rows
        )
        return f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in body)}</table>"

    def _rows(self) -> list[dict[str, Any]]:
        rows = [_row(result) for result in self.results]
        unused = [name for name in _PLACES if all(row[name] is None for row in rows)]
        return [{name: value for name, value in row.items() if name not in unused} for row in rows]

    @cached_property
    def _groups(self) -> dict[Any, list[Result]]:
        grouped = [result for result in self.results if result.sample.group is not None]
        return _split(grouped, lambda s: (s.variable, s.occasion, s.has_reference and s.raters[1]))


_PLACES = ("variable", "rater", "occasion", "within", "group")


def agreement(
    data: Any,
    *,
    item: Columns = None,
    rater: Hashable | None = None,
    label: Columns = None,
    by: Hashable | None = None,
    occasion: Hashable | None = None,
    cluster: Hashable | None = None,
    key: Hashable | None = None,
    level: Level | Mapping[Hashable, Level] | None = None,
    order: Sequence[Hashable] | None = None,
    weights: Any = None,
    coefficient: str | None = None,
    confidence: float = 0.95,
    method: str | None = None,
) -> Analysis:
    """Measure agreement with the coefficient that the data call for.

    `data` is a DataFrame, a mapping of columns or rows of labels, with a column for each rater;
    or, with `item`, `rater` and `label`, a row for each rating. It may also be a `Study`,
    a `Table` or `Counts`. Any other argument that names a column gives it that role.

    >>> analysis = agreement({"Ana": ["y", "y", "n", "n", "y"], "Rui": ["y", "n", "n", "n", "y"]})
    >>> analysis[0].key, round(analysis[0].value, 3)
    ('kappa', 0.615)
    """
    if isinstance(data, Table | Counts):
        if any(
            each is not None for each in (item, rater, label, by, occasion, cluster, key, order)
        ):
            raise OptionError("counts have no columns to name, and take their order as categories=")
        data = counts_sample(data, level="ordinal" if weights is not None else level)
    elif not isinstance(data, Study | Sample):
        roles = {
            "item": item,
            "rater": rater,
            "label": label,
            "by": by,
            "occasion": occasion,
            "cluster": cluster,
            "key": key,
        }
        data = study_of(data, roles, level or ("ordinal" if weights is not None else None), order)
    found = samples(data) if isinstance(data, Study) else [data]
    if not found:
        raise DataError("no item has two ratings")
    results = [Result(each, Choices(weights, coefficient, confidence, method)) for each in found]
    _require_obeyed(results, weights, coefficient)
    several = len({each.variable for each in found}) > 1
    if several and any(
        r.shape.is_coded and r.shape.has_gaps
        for r in results
        if r.sample.group is None and r.sample.within is None
    ):
        results = [
            Result(r.sample, replace(r.wishes, prefers_alpha=r.sample.within is None))
            for r in results
        ]
    return Analysis(results, data if isinstance(data, Study) else None)


def _require_obeyed(results: Sequence[Result], weights: Any, coefficient: str | None) -> None:
    """Refuse weights or a coefficient that fit no result."""
    entry = COEFFICIENTS.get(coefficient or "")
    if coefficient is not None and not (entry and any(entry.applies(r.shape) for r in results)):
        raise OptionError(f"coefficient must be one of {', '.join(results[0].keys)} for these data")
    if weights is not None:
        weighted = [r for r in results if r.shape.is_coded and r.shape.is_ordered]
        if not weighted:
            raise OptionError("weights need ordered categories")
        for result in weighted:
            penalties(weights, len(result.sample.scale.categories), ordered=True)


def _split(results: Sequence[Result], place: Callable[[Sample], Any]) -> dict[Any, list[Result]]:
    groups: dict[Any, list[Result]] = {}
    for result in results:
        groups.setdefault(place(result.sample), []).append(result)
    return groups


def _row(result: Result) -> dict[str, Any]:
    sample = result.sample
    low, high = result.interval or (None, None)
    rater = sample.raters[1] if sample.has_reference else None
    places = sample.variable, rater, sample.occasion, sample.within, sample.group
    return dict(zip(_PLACES, places, strict=True)) | {
        "n": result.n,
        "agreement": result.observed,
        "coefficient": COEFFICIENTS[result.key].name,
        "value": result.value,
        "low": low,
        "high": high,
    }


def _shown(value: Any) -> str:
    return "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
