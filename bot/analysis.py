"""A reading → the findings that feed every view: `kappa.agreement`, in a user's preferences."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import kappa
from bot.options import Options, bad_option
from bot.preferences import Preferences
from bot.problems import Cause, problem
from bot.reading import Reading, cells, headers
from bot.reading.dataset import Describe
from bot.reading.grid import Cells
from kappa.arrays import Floats
from kappa.contrasts import Contrast
from kappa.entry import Entry, Family
from kappa.registry import COEFFICIENTS
from kappa.samples import Sample
from kappa.study import Standing, Study

_ENOUGH_FOR_LARGE_SAMPLE = 10
_MOST_OUTSIDERS = 2


@dataclass(frozen=True)
class Design:
    """What a kind of data offers. Views ask for what they need, and never for the kind."""

    has_ratings: bool = True  # and not only observed and chance agreement
    has_categories: bool = False  # whose uses are known
    has_table: bool = False  # of two raters
    has_cohens_error: bool = False
    pools_raters: bool = False  # Agreement is that of all pairs of an item's ratings.
    is_measured: bool = False


_REPORTED = Design(has_ratings=False, has_cohens_error=True)
_PAIR = Design(has_categories=True, has_table=True, has_cohens_error=True)
_PANEL = Design(has_categories=True, pools_raters=True)
_MEASUREMENTS = Design(is_measured=True)


@dataclass(frozen=True, eq=False)
class Report:
    result: kappa.Result
    preferences: Preferences
    describe_study: Describe = list

    @property
    def sample(self) -> Sample:
        return self.result.sample

    @cached_property
    def design(self) -> Design:
        shape = self.result.shape
        if not shape.has_ratings:
            return _REPORTED
        if not shape.is_coded:
            return _MEASUREMENTS
        return _PAIR if shape.is_pair else _PANEL

    @cached_property
    def raters(self) -> list[str]:
        """Empty where the data do not say who gave which rating."""
        return [name for name in self.sample.raters if name]

    @property
    def table(self) -> kappa.Table:
        return self.result.shape.table

    @property
    def key(self) -> str:
        return self.result.key

    @property
    def entry(self) -> Entry:
        return COEFFICIENTS[self.key]

    @property
    def headline(self) -> kappa.Coefficient:
        return self.result.headline

    @property
    def is_unsettled(self) -> bool:
        """Whether numbers may be scores or codes, and another coefficient would lead for each."""
        return self.sample.scale.is_guessed and self.result.key_if(True) != self.result.key_if(
            False
        )

    @property
    def benchmark(self) -> str:
        """The published scale that gives the value its label."""
        chosen = self.preferences.scale
        return "koo_li" if self.entry.family is Family.ICC and chosen != "cicchetti" else chosen

    @property
    def band(self) -> kappa.Band | None:
        value = self.headline.value
        return None if value is None else kappa.interpret(value, self.benchmark)

    @property
    def method(self) -> kappa.Method:
        return self.result.method_of(self.key)

    @property
    def interval(self) -> kappa.Interval | None:
        if not self.design.has_ratings and not self.is_large_sample:
            return None
        return self.result.interval

    @property
    def is_large_sample(self) -> bool:
        return is_large_sample(self.result)

    def shown_interval(self, key: str) -> kappa.Interval | None:
        if key == self.key:
            return self.interval
        return self.result.interval_of(key) if COEFFICIENTS[key].shows_interval else None

    @property
    def conventional_interval(self) -> kappa.Interval | None:
        """What other packages give, where ours is another."""
        usual = next((each for each in ("fce", "wald", "f") if each in self.headline.methods), None)
        is_other = self.method in ("dirichlet", "generalized") and not self.result.clusters
        return self.headline.interval(self.preferences.level, usual) if usual and is_other else None

    @property
    def cohen_error(self) -> float | None:
        if not self.design.has_ratings:
            return self.headline.standard_error
        return kappa.cohen_standard_error(self.table)

    @property
    def expected_counts(self) -> Floats:
        margins = np.array([self.table.row_totals, self.table.column_totals], dtype=float)
        return np.outer(margins[0], margins[1] / self.table.n)

    @property
    def confusions(self) -> Floats:
        """How many pairs of ratings fall on each two categories, above the diagonal."""
        items = self.result.shape.votes
        votes, k = items.votes, items.votes.k
        pairs = np.zeros(k * k)
        for shift in range(1, votes.amount.shape[1]):
            cell = votes.category[:, shift:] * k + votes.category[:, :-shift]
            amount = votes.amount[:, shift:] * votes.amount[:, :-shift] * items.frequency[:, None]
            pairs += np.bincount(cell.ravel(), amount.ravel(), k * k)
        above: Floats = np.triu(pairs.reshape(k, k) + pairs.reshape(k, k).T, 1)
        return above

    @property
    def bias_test(self) -> kappa.Test:
        is_binary = len(self.table.categories) == 2
        return (kappa.mcnemar if is_binary else kappa.stuart_maxwell)(self.table)

    @property
    def positive(self) -> int:
        """Of two categories, the one that means "present": 1 of 0 and 1, and else the first."""
        return int(tuple(map(str, self.sample.scale.categories)) == ("0", "1"))

    @property
    def score(self) -> tuple[int, int]:
        """A student's right answers and the key's questions; a blank is not right."""
        own, data = self.sample.observations, self.sample.data
        if own is None or not isinstance(data, kappa.Ratings):
            return self.table.agreements, self.table.n
        asked = own.item[own.rater == 0]
        key, answer = data.codes[asked].T
        return int(data.repeats[asked] @ ((key == answer) & (key >= 0))), int(
            data.repeats[asked].sum()
        )

    def describe(self) -> list[tuple[str, Cells]]:
        own = self.sample.observations
        return [
            (name, column.take(own.items) if own else column)
            for name, column in self.describe_study()
        ]


@dataclass(frozen=True, eq=False)
class Findings:
    reading: Reading
    analysis: kappa.Analysis
    preferences: Preferences

    @cached_property
    def reports(self) -> list[Report]:
        return [Report(each, self.preferences, self.reading.describe) for each in self.analysis]

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """Those of the design, and a key's or a model's agreement beside the people's own."""
        study = self.analysis.study
        if study is None:
            return []
        outsiders = [study.raters[at] for at in study.having(Standing.REFERENCE)] or [
            name
            for name in study.raters[: kappa.contrasts.MOST_PEERS + 1]
            if headers.names_a_model(name)
        ]
        is_few = len(outsiders) <= _MOST_OUTSIDERS and len(study.raters) - len(outsiders) > 1
        beside = [self.analysis.beside_peers(name) for name in outsiders if is_few]
        return [*self.analysis.contrasts, *(each for own in beside for each in own)]


def is_large_sample(result: kappa.Result) -> bool:
    agreed = round(result.n * (result.observed or 0))
    return min(agreed, result.n - agreed) >= _ENOUGH_FOR_LARGE_SAMPLE


def findings_of(reading: Reading, options: Options, preferences: Preferences) -> Findings:
    try:
        analysis = kappa.agreement(
            reading.data,
            weights=_weights(options),
            coefficient=options.coefficient,
            confidence=preferences.level,
            method=preferences.method,
        )
    except kappa.DataError as error:
        raise problem(Cause.NO_PAIRS) from error
    except kappa.OptionError as error:
        raise _refusal(reading.data, options) from error
    return Findings(reading, analysis, preferences)


def report_of(table: kappa.Table, preferences: Preferences) -> Report:
    analysis = kappa.agreement(table, confidence=preferences.level, method=preferences.method)
    return Report(analysis[0], preferences)


def _weights(options: Options) -> str | Sequence[Sequence[float | None]] | None:
    if options.weights is None or options.weights.lower() in ("linear", "quadratic"):
        return options.weights and options.weights.lower()
    rows = [
        row.split() if " " in row.strip() else row.split(",") for row in options.weights.split(";")
    ]
    values = [cells.number(text.strip(",")) for row in rows for text in row]
    k = round(len(values) ** 0.5)
    return [values[start : start + k] for start in range(0, len(values), max(k, 1))]


def _refusal(data: Study | Sample, options: Options) -> Exception:
    try:
        keys = kappa.agreement(data, weights=_weights(options))[0].keys
    except kappa.OptionError:
        return bad_option("weights", options.weights or "")
    example = f"coefficient={'|'.join(keys)}"
    return problem(Cause.BAD_OPTION, name="coefficient", value=options.coefficient, example=example)
