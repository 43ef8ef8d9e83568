"""One model behind every chance-corrected coefficient: 1 − D_o / D_e.

Items of the same kind (a cell of a table, a pattern of ratings) are held once,
with their frequency. Standard errors and intervals all come from here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from kappa.arrays import Floats, Ints
from kappa.distances import Distance


@dataclass(frozen=True, eq=False)
class Slots:
    """A sparse kinds × categories matrix: each slot holds a category and an amount."""

    category: Ints
    amount: Floats
    k: int

    @cached_property
    def totals(self) -> Floats:
        return self.amount @ np.ones(self.amount.shape[1])

    def mix(self, weights: Floats) -> Floats:
        """The weighted sum of the rows."""
        amounts = self.amount * weights[:, None]
        return np.bincount(self.category.ravel(), amounts.ravel(), self.k).astype(float)

    def mixes(self, weights: Floats, group: Ints) -> Floats:
        """The weighted sum of the rows in each group."""
        size = (int(group.max()) + 1) * self.k
        cell = group[:, None] * self.k + self.category
        amounts = self.amount * weights[:, None]
        return np.bincount(cell.ravel(), amounts.ravel(), size).reshape(-1, self.k).astype(float)

    def dot(self, vector: Floats) -> Floats:
        products: Floats = np.einsum("ij,ij->i", self.amount, vector[self.category])
        return products

    def scaled(self, factors: Floats) -> "Slots":
        return Slots(self.category, self.amount * factors[:, None], self.k)

    def stacked(self, other: "Slots") -> "Slots":
        width = max(self.amount.shape[1], other.amount.shape[1])
        pads = [(each, ((0, 0), (0, width - each.amount.shape[1]))) for each in (self, other)]
        return Slots(
            np.vstack([np.pad(each.category, pad) for each, pad in pads]),
            np.vstack([np.pad(each.amount, pad) for each, pad in pads]),
            self.k,
        )


@dataclass(frozen=True, eq=False)
class Model:
    frequency: Floats
    disagreement: Floats  # what each kind adds to D_o's numerator
    pairable: Floats  # and to its denominator
    first: Slots  # the two distributions from which chance draws a pair of ratings
    second: Slots
    chance: Distance
    correction: float = 1.0  # alpha draws its chance pairs without replacement

    @cached_property
    def observed(self) -> float:
        return float(self.frequency @ self.disagreement / (self.frequency @ self.pairable))

    @cached_property
    def expected(self) -> float:
        first, second = self._shares
        return float(first @ self.chance.to(second)) * self.correction

    @property
    def value(self) -> float | None:
        return 1 - self.observed / self.expected if self.expected > 0 else None

    @cached_property
    def influence(self) -> Floats:
        return (self.on_expected * self.observed / self.expected - self.on_observed) / self.expected

    @cached_property
    def on_observed(self) -> Floats:
        return (self.disagreement - self.observed * self.pairable) / self.mean(self.pairable)

    @cached_property
    def on_expected(self) -> Floats:
        first, second = self._shares
        pull = self.first.dot(self.chance.to(second))
        pull += self.second.dot(self.chance.reverse.to(first))
        mass = self.first.totals
        return (pull * self.correction - 2 * self.expected * mass) / self.mean(mass)

    def mean(self, values: Floats) -> float:
        return float(self.frequency @ values / self.frequency.sum())

    def extended(self, other: "Model") -> "Model":
        return replace(
            self,
            frequency=np.concatenate([self.frequency, other.frequency]),
            disagreement=np.concatenate([self.disagreement, other.disagreement]),
            pairable=np.concatenate([self.pairable, other.pairable]),
            first=self.first.stacked(other.first),
            second=self.second.stacked(other.second),
        )

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        first = self.first.mix(self.frequency)
        second = first if self.second is self.first else self.second.mix(self.frequency)
        return first / first.sum(), second / second.sum()


@dataclass(frozen=True, eq=False)
class Recomputed:
    """A coefficient outside the model, which each resample computes anew."""

    frequency: Floats
    influence: Floats
    statistic: Callable[[Floats], float | None]


def standard_error(frequency: Floats, influence: Floats, lost_degrees: int) -> float | None:
    """The delta method: √(Σ u² / (n (n − lost_degrees)))."""
    n = frequency.sum()
    if n <= lost_degrees:
        return None
    centred = influence - influence[np.argmax(frequency)]  # Equal values cancel exactly.
    centred -= frequency @ centred / n
    return float(np.sqrt(frequency @ centred**2 / (n * (n - lost_degrees))))
