"""The result shape that the coefficients share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from statistics import NormalDist
from typing import Literal, NamedTuple, Protocol, cast

import numpy as np

from kappa.arrays import Floats
from kappa.bootstrap import bca
from kappa.errors import OptionError
from kappa.model import Model, Recomputed
from kappa.pooling import pooled
from kappa.posterior import quantiles

Method = Literal["dirichlet", "cohen", "fce", "wald", "bca", "f", "generalized"]


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Test:
    """A test statistic and its two-sided p; both are None where the test is undefined."""

    __test__ = False
    statistic: float | None
    p: float | None

    @classmethod
    def normal(cls, estimate: float | None, standard_error: float | None) -> "Test":
        if estimate is None or not standard_error:
            return cls(None, None)
        z = estimate / standard_error
        return cls(z, math.erfc(abs(z) / math.sqrt(2)))


class Inference(Protocol):
    """How sure a coefficient is. Nothing here is computed until it is asked for."""

    @property
    def methods(self) -> tuple[Method, ...]:
        """The interval methods on offer, the default first."""

    def standard_error(self) -> float | None: ...

    def null_standard_error(self) -> float | None: ...

    def limits(self, value: float, tail: float, method: Method) -> tuple[float, float] | None: ...

    def at(self, shares: Floats, method: Method) -> Floats | None:
        """Quantiles of the plausible values."""


@dataclass(frozen=True, repr=False)
class Coefficient:
    """An agreement coefficient. `value` is None where it comes to 0/0."""

    value: float | None
    observed: float | None  # agreement, where the coefficient has such a thing
    expected: float | None  # by chance
    n: int  # items with at least two ratings
    inference: Inference = field(repr=False, compare=False)
    name: str = field(default="Coefficient", compare=False)

    def __repr__(self) -> str:
        return self.described(self.name, self.interval())

    def __float__(self) -> float:
        """NaN where it is undefined."""
        return math.nan if self.value is None else float(self.value)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)

    def called(self, name: str) -> "Coefficient":
        return Coefficient(self.value, self.observed, self.expected, self.n, self.inference, name)

    @property
    def methods(self) -> tuple[Method, ...]:
        return self.inference.methods

    @cached_property
    def standard_error(self) -> float | None:
        """The large-sample one: Fleiss, Cohen and Everitt's for two raters, Gwet's for more."""
        return None if self.value is None else self.inference.standard_error()

    @cached_property
    def null_standard_error(self) -> float | None:
        """The standard error if the raters agreed only by chance."""
        return None if self.value is None else self.inference.null_standard_error()

    @property
    def test(self) -> Test:
        """Against agreement by chance alone: z = value / null standard error, or its own test."""
        if self.value is not None and (own := getattr(self.inference, "test", None)):
            return cast(Test, own())
        return Test.normal(self.value, self.null_standard_error)

    def interval(self, level: float = 0.95, method: Method | None = None) -> Interval | None:
        """The interval at this confidence level; None where the value is undefined.

        `method` is one of `self.methods`; the first of them is the default.
        """
        tail = tail_of(level)
        if method is not None and method not in self.methods:
            raise OptionError(f"the method must be one of {', '.join(self.methods)}")
        if self.value is None:
            return None
        limits = self.inference.limits(self.value, tail, method or self.methods[0])
        return None if limits is None else Interval(*limits)

    def plausible(self, shares: Floats) -> Floats | None:
        """Quantiles of the distribution behind the default interval."""
        return None if self.value is None else self.inference.at(shares, self.methods[0])

    def described(self, name: str, interval: Interval | None, level: float = 0.95) -> str:
        if self.value is None:
            return f"{name} is undefined, N = {self.n}"
        limits = f", {level:.0%} CI [{interval.low:.3f}, {interval.high:.3f}]" if interval else ""
        return f"{name} = {self.value:.3f}{limits}" + (f", N = {self.n}" if self.n else "")


def tail_of(level: float) -> float:
    """The share that an interval at this confidence level leaves out on each side."""
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise OptionError("the confidence level must lie between 0 and 1")
    return (1 - level) / 2


def normal_limits(value: float, error: float | None, tail: float) -> tuple[float, float] | None:
    """value ± z·error, cut to the possible range."""
    if error is None:
        return None
    margin = NormalDist().inv_cdf(1 - tail) * error
    return _possible(value, value - margin, value + margin)


def resampled_limits(
    value: float,
    tail: float,
    method: Method,
    sample: Model | Recomputed,
    posteriors: Callable[[], Sequence[Model]] | None = None,
) -> tuple[float, float]:
    """Under several priors, each limit is the wider."""
    if method == "bca" or posteriors is None:
        return bca(sample, value, tail)
    limits = [quantiles(pooled(model), [tail, 1 - tail]).tolist() for model in posteriors()]
    lows, highs = zip(*limits, strict=True)
    return _possible(value, min(value, *lows), max(value, *highs))


def posterior_quantiles(posteriors: Sequence[Model], shares: Floats) -> Floats:
    """Under several priors, the lowest below the median and the highest above it."""
    each = np.array([quantiles(pooled(model), shares.tolist()) for model in posteriors])
    widest: Floats = np.where(shares < 0.5, each.min(axis=0), each.max(axis=0))
    return widest


def normal_quantiles(value: float, error: float | None, shares: Floats) -> Floats | None:
    return np.array([NormalDist(value, error).inv_cdf(s) for s in shares]) if error else None


def _possible(value: float, low: float, high: float) -> tuple[float, float]:
    # Gaps and unusual weights can put a coefficient below −1.
    return (max(low, -1.0) if value >= -1 else low), min(high, 1.0)
