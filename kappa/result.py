"""One sample's figures. Each is computed when it is first asked for."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from kappa import differences, influence, proportions
from kappa.arrays import Floats
from kappa.categories import category_kappas
from kappa.coefficient import Coefficient, Interval, Method
from kappa.comparing import Linearised
from kappa.data import Ratings
from kappa.errors import DataError, OptionError
from kappa.intraclass import components_of
from kappa.registry import COEFFICIENTS
from kappa.samples import Sample, by_code, of_raters
from kappa.shape import Shape

_LEADERS = {key: entry for key, entry in COEFFICIENTS.items() if entry.leads}
_BY_LEVEL = {"interval": "alpha_interval", "ratio": "alpha_ratio", "sets": "alpha_masi"}


@dataclass(frozen=True)
class Choices:
    """What the caller chose in place of the defaults."""

    weights: Any = None  # linear, quadratic or a matrix
    coefficient: str | None = None
    confidence: float = 0.95
    method: str | None = None  # of the intervals, where a coefficient has it
    prefers_alpha: bool = False  # Another variable in the same table has gaps.


@dataclass(frozen=True, eq=False)
class Result:
    sample: Sample
    wishes: Choices = field(default_factory=Choices)
    _computed: dict[str, Coefficient] = field(default_factory=dict, repr=False)
    _intervals: dict[str, Interval | None] = field(default_factory=dict, repr=False)

    @cached_property
    def shape(self) -> Shape:
        weights = self.wishes.weights
        return Shape(self.sample, None if isinstance(weights, str) else weights)

    @cached_property
    def keys(self) -> list[str]:
        """The coefficients that apply."""
        return [key for key, entry in COEFFICIENTS.items() if entry.applies(self.shape)]

    @cached_property
    def key(self) -> str:
        """The coefficient that leads."""
        return self.key_if(is_ordered=self.shape.level == "ordinal")

    def key_if(self, is_ordered: bool) -> str:
        """The one that would lead if the categories had an order, or if they had none."""
        shape, wishes = self.shape, self.wishes
        family = "kappa" if shape.is_pair else "fleiss"
        weights = wishes.weights if isinstance(wishes.weights, str | None) else "weighted"
        for wanted in (wishes.coefficient, weights and f"{family}_{weights}"):
            if wanted and COEFFICIENTS[wanted].applies(shape):
                return str(wanted)
        for key, entry in _LEADERS.items():
            if entry.applies(shape) and entry.leads and entry.leads(shape):
                return key
        if shape.level in ("continuous", "ranks"):
            usual = "icc2" if shape.is_measured else "w"
            fallback = "alpha_interval" if shape.is_measured else "alpha_ordinal"
            return usual if COEFFICIENTS[usual].applies(shape) else fallback
        if shape.level in _BY_LEVEL:
            return _BY_LEVEL[shape.level]
        if shape.is_pair and not wishes.prefers_alpha:
            return "kappa_quadratic" if is_ordered else "kappa"
        if is_ordered:
            return "alpha_ordinal"
        return "alpha_nominal" if wishes.prefers_alpha or shape.has_gaps else "fleiss"

    def __getitem__(self, key: str) -> Coefficient:
        if key not in self._computed:
            if key not in COEFFICIENTS or not COEFFICIENTS[key].applies(self.shape):
                raise OptionError(f"{key!r} does not apply here; these do: {', '.join(self.keys)}")
            entry = COEFFICIENTS[key]
            self._computed[key] = entry.compute(self.shape).called(entry.name)
        return self._computed[key]

    @property
    def headline(self) -> Coefficient:
        return self[self.key]

    @property
    def value(self) -> float | None:
        return self.headline.value

    @property
    def n(self) -> int:
        return self.headline.n

    @property
    def plain_key(self) -> str:
        """The unweighted coefficient of these data."""
        return (
            "kappa" if self.shape.is_pair else "alpha_nominal" if self.shape.has_gaps else "fleiss"
        )

    @property
    def observed(self) -> float | None:
        """The share of agreeing pairs of ratings, item by item; None for measurements."""
        shape = self.shape
        return self["kappa" if shape.is_pair else "fleiss"].observed if shape.is_coded else None

    def method_of(self, key: str) -> Method:
        methods, wanted = self[key].methods, self.wishes.method
        wanted = "wald" if wanted in ("cohen", "fce") and "wald" in methods else wanted
        # The F limits of absolute agreement miss too often where raters differ in level.
        usual: Method = "generalized" if "generalized" in methods else methods[0]
        is_classical = wanted in ("cohen", "fce") and "f" in methods
        return "f" if is_classical else next((m for m in methods if m == wanted), usual)

    @property
    def interval(self) -> Interval | None:
        return self.interval_of(self.key)

    def interval_of(self, key: str) -> Interval | None:
        """That coefficient's interval. With clusters, it is never narrower than without."""
        if key not in self._intervals:
            found = self[key].interval(self.wishes.confidence, self.method_of(key))
            linear = self.linearised(key) if self.clusters else None
            if found and linear and (clustered := linear.interval(self.wishes.confidence)):
                low = min(found.low, max(clustered.low, -1.0))
                found = Interval(low, max(found.high, min(clustered.high, 1.0)))
            self._intervals[key] = found
        return self._intervals[key]

    @cached_property
    def clusters(self) -> int:
        """How many; 0 where the items are independent."""
        own = self.sample.observations
        if own is None or own.cluster is None:
            return 0
        paired = own.cluster[np.bincount(own.item, minlength=len(own.items)) > 1]
        count = len(np.unique(paired))
        return count if count < len(paired) else 0

    def itemised(self, key: str) -> influence.Itemised | None:
        return influence.itemised(self.shape, key, self.__getitem__)

    def linearised(self, key: str | None = None) -> Linearised | None:
        value = self[key or self.key].value
        found = None if value is None else self.itemised(key or self.key)
        return (
            found.linearised(value)
            if found and value is not None and found.model.expected
            else None
        )

    @cached_property
    def design_effect(self) -> float:
        """How many times the clusters multiply the variance; at least 1."""
        found, value = self.itemised(self.key) if self.clusters else None, self.value
        if found is None or value is None or not found.model.expected:
            return 1.0
        clustered = found.linearised(value).standard_error
        alone = replace(found, clusters=None).linearised(value).standard_error
        return max(1.0, (clustered / alone) ** 2) if clustered and alone else 1.0

    @cached_property
    def category_shares(self) -> Floats:
        votes = self.shape.paired_votes
        uses = votes.votes.mix(votes.frequency)
        shares: Floats = uses / uses.sum()
        return shares

    @cached_property
    def category_kappas(self) -> list[float | None]:
        return category_kappas(self._counts)

    @cached_property
    def specific_agreement(self) -> list[proportions.Estimate]:
        return proportions.specific_agreement(self._counts, self.wishes.confidence)

    @cached_property
    def accuracy(self) -> proportions.Accuracy | None:
        is_marked = self.sample.has_reference and self.shape.is_coded
        return proportions.accuracy(self.shape.table, self.wishes.confidence) if is_marked else None

    @cached_property
    def code_kappas(self) -> Mapping[str, float | None]:
        """For sets: each code's presence against its absence."""
        found = by_code(self.sample) if self.shape.level == "sets" else {}
        return {code: Result(sample).value for code, sample in found.items()}

    @cached_property
    def bland_altman(self) -> differences.BlandAltman | None:
        pairs = self._measured_pairs
        return differences.bland_altman(*pairs, self.wishes.confidence) if pairs else None

    @cached_property
    def concordance(self) -> proportions.Estimate | None:
        pairs = self._measured_pairs
        return differences.concordance(*pairs, self.wishes.confidence) if pairs else None

    @property
    def measurement_error(self) -> float | None:
        """The standard error of measurement: √(rater + error variance)."""
        if not (self.shape.is_measured and self.shape.has_variances):
            return None
        parts = components_of(self.shape.variances)
        return math.sqrt(max(parts.rater, 0) + parts.error)

    @cached_property
    def pairs(self) -> Mapping[tuple[str, str], "Result"]:
        """Each two raters, by name, on the items that they share and at the same level."""
        names = self.sample.raters
        return {(names[a], names[b]): own for (a, b), own in self.pairs_by_place.items()}

    @cached_property
    def pairs_by_place(self) -> Mapping[tuple[int, int], "Result"]:
        wishes = replace(self.wishes, coefficient=None, prefers_alpha=False)
        chosen = (
            combinations(range(len(self.sample.raters)), 2) if self.shape.compares_raters else ()
        )
        found = {pair: of_raters(self.sample, pair) for pair in chosen}
        return {pair: Result(sample, wishes) for pair, sample in found.items() if sample}

    @cached_property
    def without_each(self) -> list[float | None]:
        everyone = range(len(self.sample.raters))
        return [self._of([at for at in everyone if at != left]) for left in everyone]

    @cached_property
    def outlying_rater(self) -> int | None:
        return influence.outlying_rater(self.shape) if self.shape.compares_raters else None

    def __repr__(self) -> str:
        return self.headline.described(
            COEFFICIENTS[self.key].name, self.interval, self.wishes.confidence
        )

    def __float__(self) -> float:
        return float(self.headline)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)

    @property
    def _counts(self) -> Any:
        return self.shape.table if self.shape.is_pair else self.shape.votes

    @property
    def _measured_pairs(self) -> tuple[Floats, Floats] | None:
        shape = self.shape
        is_numeric = shape.level in ("continuous", "interval", "ratio")
        if not (
            is_numeric
            and shape.is_pair
            and isinstance(self.sample.data, Ratings)
            and shape.votes.n > 1
        ):
            return None
        return shape.measurements[:, 0], shape.measurements[:, 1]

    def _of(self, raters: list[int]) -> float | None:
        """The leading coefficient of these raters, even where they are only two."""
        sample = of_raters(self.sample, raters)
        try:
            return (
                COEFFICIENTS[self.key].compute(Shape(sample, self.shape.weights)).value
                if sample
                else None
            )
        except DataError:
            return None
