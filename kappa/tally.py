"""How many raters chose each category for each item, whoever they were."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from kappa.arrays import Floats, Ints, turns
from kappa.data import Counts, as_ratings
from kappa.distances import Distance, Squared
from kappa.errors import DataError
from kappa.labels import MISSING, Categories
from kappa.model import Slots


@dataclass(frozen=True, eq=False)
class Tally:
    votes: Slots  # never wider than the raters or the categories, whichever are fewer
    frequency: Floats
    categories: Categories
    ordered: bool
    is_pair: bool  # Two raters follow the conventions of a table.

    @property
    def n(self) -> int:
        return round(float(self.frequency @ (self.votes.totals >= 2)))

    @property
    def mean_raters(self) -> float:
        """Per item with at least two."""
        pairable = self.with_at_least(2)
        return float(pairable.frequency @ pairable.votes.totals / pairable.n)

    @property
    def is_complete(self) -> bool:
        return bool(np.ptp(self.votes.totals) == 0)

    def with_at_least(self, ratings: int) -> "Tally":
        kept = (self.votes.totals >= ratings) & (self.frequency > 0)
        if kept.all():
            return self
        votes = Slots(self.votes.category[kept], self.votes.amount[kept], self.votes.k)
        return Tally(votes, self.frequency[kept], self.categories, self.ordered, self.is_pair)


@dataclass(frozen=True, eq=False)
class Crowd:
    """Ratings one by one, for many raters who each saw few of the items."""

    item: Ints
    rater: Ints
    label: Ints
    categories: Categories
    ordered: bool = False
    frequency: Ints | None = None  # of each item

    @cached_property
    def votes(self) -> Slots:
        k = len(self.categories)
        cells, counts = np.unique(self.item.astype(np.int64) * k + self.label, return_counts=True)
        item, label = np.divmod(cells, k)
        slot = turns(item)
        category = np.zeros((item[-1] + 1, slot.max() + 1), np.intp)
        amount = np.zeros(category.shape)
        category[item, slot], amount[item, slot] = label, counts
        return Slots(category, amount, k)


def tally(
    data: Any, categories: Sequence[Hashable] | None = None, are_labels: bool = True
) -> Tally:
    """Items with no rating are dropped; with two raters, so are incomplete pairs."""
    if isinstance(data, Tally):
        return data
    if isinstance(data, Counts) and categories is None:
        votes, repeats, is_pair = _dense(data.counts), np.ones(len(data.counts)), False
    elif isinstance(data, Crowd):
        votes, is_pair = data.votes, False
        repeats = np.ones(len(votes.amount)) * (1 if data.frequency is None else data.frequency)
    else:
        data = as_ratings(data, categories, are_labels).patterns
        codes, k = data.codes, len(data.categories)
        if data.raters <= k:
            votes = Slots(np.maximum(codes, 0), (codes != MISSING).astype(float), k)
        else:
            cell = codes + (np.arange(len(codes))[:, None] * (k + 1) + 1)
            counts = np.bincount(cell.ravel("K"), minlength=len(codes) * (k + 1))
            votes = _dense(counts.reshape(-1, k + 1)[:, 1:])
        repeats, is_pair = data.repeats.astype(float), data.raters == 2
    result = Tally(votes, repeats, data.categories, data.ordered, is_pair)
    if not result.n:
        raise DataError("no item has two ratings")
    return result.with_at_least(2 if is_pair else 1)


def pair_distances(votes: Slots, distance: Distance) -> Floats:
    """For each item, the sum of distances over all ordered pairs of its ratings."""
    if isinstance(distance, Squared):  # twice the item's size times its sum of squares
        values = distance.values[votes.category]
        values -= values[:, :1].copy()
        mean = (votes.amount * values).sum(axis=1) / np.maximum(votes.totals, 1)
        squares: Floats = (votes.amount * (values - mean[:, None]) ** 2).sum(axis=1)
        return 2 * votes.totals * np.where(squares > 1e-20 * mean**2, squares, 0)
    total = np.zeros(len(votes.amount))
    for shift in range(1, votes.amount.shape[1]):
        first, second = votes.category[:, shift:], votes.category[:, :-shift]
        pairs = votes.amount[:, shift:] * votes.amount[:, :-shift]
        total += np.einsum("ij,ij->i", pairs, distance.between(first, second))
    return 2 * total


def _dense(counts: np.ndarray) -> Slots:
    k = counts.shape[1]
    return Slots(np.broadcast_to(np.arange(k), counts.shape), counts.astype(float), k)
