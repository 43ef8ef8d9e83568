"""A dataset → the Report that feeds every view. Each figure is computed when first asked for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import Any, cast

import numpy as np

import kappa
from bot.preferences import Preferences
from bot.reading.dataset import Dataset, Shares
from kappa.arrays import Floats
from kappa.labels import numeric_values
from kappa.tally import tally

MOST_COMPARED_RATERS = 60
_ENOUGH_FOR_LARGE_SAMPLE = 10


class Design(Enum):
    REPORTED = auto()  # only observed and chance agreement are known
    PAIR = auto()
    PANEL = auto()
    MEASUREMENTS = auto()


@dataclass(frozen=True, eq=False)
class Report:
    dataset: Dataset
    preferences: Preferences

    @cached_property
    def design(self) -> Design:
        if isinstance(self.dataset.data, Shares):
            return Design.REPORTED
        if self.dataset.level == "continuous":
            return Design.MEASUREMENTS
        return Design.PAIR if len(self.raters) == 2 else Design.PANEL

    @cached_property
    def raters(self) -> list[str]:
        """Empty where the data do not say who gave which rating."""
        return [name for name in self.dataset.raters if name]

    @cached_property
    def table(self) -> kappa.Table:
        data = self.dataset.data
        return data if isinstance(data, kappa.Table) else self.ratings.patterns.table()

    @property
    def ratings(self) -> kappa.Ratings:
        return cast(kappa.Ratings, self.dataset.data)

    @cached_property
    def anova(self) -> kappa.Anova:
        return kappa.anova(self.ratings)

    @cached_property
    def key(self) -> str:
        """The coefficient that leads: the one that these data call for."""
        if self.design is Design.PANEL:
            votes = tally(self.dataset.data)
            has_everyone = not self.raters or votes.votes.totals[0] == len(self.raters)
            return "fleiss" if votes.is_complete and has_everyone else "alpha_nominal"
        return "icc2" if self.design is Design.MEASUREMENTS else "kappa"

    @property
    def headline(self) -> kappa.Coefficient:
        return self.coefficients[self.key]()

    @cached_property
    def coefficients(self) -> Mapping[str, Callable[[], kappa.Coefficient]]:
        return {key: cache(compute) for key, compute in self._coefficients().items()}

    @property
    def scale(self) -> str:
        chosen = self.preferences.scale
        if self.key == "icc2":
            return chosen if chosen == "cicchetti" else "koo_li"
        return "krippendorff" if self.key == "alpha_nominal" else chosen

    @property
    def band(self) -> kappa.Band | None:
        value = self.headline.value
        return None if value is None else kappa.interpret(value, self.scale)

    @property
    def method(self) -> kappa.Method:
        return self._method(self.headline)

    @cached_property
    def interval(self) -> kappa.Interval | None:
        if self.design is Design.REPORTED and not self.is_large_sample:
            return None
        return self.interval_of(self.key)

    def interval_of(self, key: str) -> kappa.Interval | None:
        result = self.coefficients[key]()
        return result.interval(self.preferences.level, self._method(result))

    @property
    def is_large_sample(self) -> bool:
        agreed = round(self.headline.n * (self.headline.observed or 0))
        return min(agreed, self.headline.n - agreed) >= _ENOUGH_FOR_LARGE_SAMPLE

    @property
    def cohen_error(self) -> float | None:
        if self.design is Design.REPORTED:
            return self.headline.standard_error
        return kappa.cohen_standard_error(self.table)

    @cached_property
    def observed(self) -> float:
        """The share of agreeing pairs of ratings, item by item."""
        key = "fleiss" if self.design is Design.PANEL else "kappa"
        return self.coefficients[key]().observed or 0.0

    @cached_property
    def category_shares(self) -> Floats:
        votes = tally(self.table if self.design is Design.PAIR else self.dataset.data)
        uses = votes.votes.mix(votes.frequency)
        shares: Floats = uses / uses.sum()
        return shares

    @cached_property
    def category_kappas(self) -> list[float | None]:
        return kappa.category_kappas(
            self.table if self.design is Design.PAIR else self.dataset.data
        )

    @property
    def expected_counts(self) -> Floats:
        margins = np.array([self.table.row_totals, self.table.column_totals], dtype=float)
        return np.outer(margins[0], margins[1] / self.table.n)

    @property
    def bias_test(self) -> kappa.Test:
        is_binary = len(self.table.categories) == 2
        return (kappa.mcnemar if is_binary else kappa.stuart_maxwell)(self.table)

    @property
    def compares_raters(self) -> bool:
        return 2 < len(self.raters) <= MOST_COMPARED_RATERS

    @cached_property
    def pairwise(self) -> dict[tuple[int, int], float | None]:
        if self.design is not Design.MEASUREMENTS:
            return {pair: result.value for pair, result in kappa.pairwise(self.ratings).items()}
        pairs = [(a, b) for b in range(len(self.raters)) for a in range(b)]
        return {pair: kappa.icc(self.ratings.select(pair)).value for pair in pairs}

    @cached_property
    def without_each(self) -> list[float | None]:
        functions: dict[str, Any] = {"fleiss": kappa.fleiss, "icc2": kappa.icc}
        return kappa.leave_one_out(self.ratings, functions.get(self.key, kappa.krippendorff))

    @property
    def score(self) -> tuple[int, int]:
        """A student's right answers and the key's questions; a blank is not right."""
        key, answers = self.ratings.codes.T
        return int(((key == answers) & (key >= 0)).sum()), self.dataset.questions

    def _method(self, result: kappa.Coefficient) -> kappa.Method:
        wanted = self.preferences.method
        wanted = "wald" if wanted in ("cohen", "fce") and "wald" in result.methods else wanted
        return next((m for m in result.methods if m == wanted), result.methods[0])

    def _coefficients(self) -> dict[str, Callable[[], kappa.Coefficient]]:
        data = self.dataset.data
        if isinstance(data, Shares):
            return {"kappa": partial(kappa.from_agreement, data.observed, data.expected, data.n)}
        found: dict[str, Callable[[], kappa.Coefficient]] = {}
        is_pair, is_ordinal = self.design is Design.PAIR, self.dataset.level == "ordinal"
        data = self.table if is_pair else data
        if self.design is Design.MEASUREMENTS:
            found |= {
                f"icc{form}": partial(kappa.icc, self.anova, form) for form in kappa.ICC_FORMS
            }
        elif is_pair:
            functions = {"kappa": kappa.cohen, "pabak": kappa.pabak, "scott_pi": kappa.scott}
            found |= {key: partial(function, self.table) for key, function in functions.items()}
        else:
            found["fleiss"] = partial(kappa.fleiss, data)
            if self.raters:
                found["conger"] = partial(kappa.conger, data)
            if self.compares_raters:
                found["light"] = partial(kappa.light, data)
            found["brennan_prediger"] = partial(kappa.brennan_prediger, data)
        if self.design is not Design.MEASUREMENTS:
            found |= {"ac1": partial(kappa.gwet, data)}
            found |= {"alpha_nominal": partial(kappa.krippendorff, data)}
        for weights in ("linear", "quadratic") if is_ordinal else ():
            if is_pair:
                found[f"kappa_{weights}"] = partial(kappa.cohen, self.table, weights)
            found[f"ac2_{weights}"] = partial(kappa.gwet, data, weights)
        if self.dataset.weights:
            found["kappa_weighted"] = partial(kappa.cohen, self.table, self.dataset.weights)
        if is_ordinal:
            found["alpha_ordinal"] = partial(kappa.krippendorff, data, "ordinal")
        if self.dataset.level != "nominal" and (values := numeric_values(data.categories)):
            found["alpha_interval"] = partial(kappa.krippendorff, data, "interval")
            if min(values) >= 0:
                found["alpha_ratio"] = partial(kappa.krippendorff, data, "ratio")
        return found


def all_statistics(report: Report) -> dict[str, Any]:
    """Every figure that applies, under the keys in docs/methods.md."""
    results = {key: compute() for key, compute in report.coefficients.items()}
    stats: dict[str, Any] = {key: result.value for key, result in results.items()}
    errors = {"ac1": "se_ac1", "fleiss": "se_fleiss"}
    errors |= {"kappa_linear": "se_linear", "kappa_quadratic": "se_quadratic"}
    stats |= {name: results[key].standard_error for key, name in errors.items() if key in results}
    for key in results:
        if key.startswith("icc") or key == report.key:
            interval = report.interval if key == report.key else report.interval_of(key)
            stats[f"{key}_low"], stats[f"{key}_high"] = (
                None if limit == -math.inf else limit for limit in interval or (None, None)
            )
    headline = report.headline
    if report.design in (Design.REPORTED, Design.PAIR):
        stats |= {"po": headline.observed, "pe": headline.expected, "se_cohen": report.cohen_error}
    if report.design is Design.PAIR:
        table = report.table
        stats |= {"se_fce": headline.standard_error, "se_null": headline.null_standard_error}
        stats |= {"z": headline.test.statistic, "p": headline.test.p}
        stats["kappa_max"] = kappa.maximum_kappa(table)
        if len(table.categories) == 2:
            stats["prevalence_index"] = kappa.prevalence_index(table)
            stats["bias_index"] = kappa.bias_index(table)
        stats["mcnemar_p" if len(table.categories) == 2 else "stuart_maxwell_p"] = (
            report.bias_test.p
        )
    if report.design is Design.PANEL:
        stats |= {"po": report.observed, "z_fleiss": results["fleiss"].test.statistic}
    if report.design in (Design.PAIR, Design.PANEL):
        stats["category_kappas"] = report.category_kappas
    return stats
