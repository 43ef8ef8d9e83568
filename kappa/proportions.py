"""Shares with their limits: specific agreement, and accuracy against a reference."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from kappa.coefficient import tail_of
from kappa.data import Table, as_table
from kappa.tally import tally


class Estimate(NamedTuple):
    """All three are None where the value comes to 0/0."""

    value: float | None
    low: float | None
    high: float | None


UNDEFINED = Estimate(None, None, None)


@dataclass(frozen=True, slots=True)
class CategoryAccuracy:
    """One category against the rest."""

    sensitivity: Estimate
    specificity: Estimate
    ppv: Estimate
    npv: Estimate
    f1: Estimate


@dataclass(frozen=True, slots=True)
class Accuracy:
    overall: Estimate
    categories: tuple[CategoryAccuracy, ...]
    macro_f1: float | None  # over the categories that either side used


def wilson(hits: float, total: float, level: float = 0.95, score: float | None = None) -> Estimate:
    """Wilson's (1927) score limits, without a continuity correction.

    >>> [round(figure, 3) for figure in wilson(34, 40)]
    [0.85, 0.709, 0.929]
    """
    if not total:
        return UNDEFINED
    z = score or NormalDist().inv_cdf(1 - tail_of(level))
    middle = (hits + z * z / 2) / (total + z * z)
    half = z * math.sqrt(max(0, hits * (total - hits)) / total + z * z / 4) / (total + z * z)
    return Estimate(hits / total, max(0.0, middle - half), min(1.0, middle + half))


def specific_agreement(data: Any, level: float = 0.95) -> list[Estimate]:
    """For each category, the chance that another rater chose it too, given that one did.

    For a `Table` it is 2a / (2a + b + c), with Wilson's limits for a / (a + b + c) mapped
    by 2J / (1 + J). For a panel it is Σ n_ij (n_ij − 1) / Σ n_ij (n_i − 1), with limits on the
    logit scale. Cicchetti and Feinstein (1990); de Vet et al. (2017).

    >>> round(specific_agreement(Table([[40, 10], [5, 45]]))[0].value, 3)
    0.842
    """
    if isinstance(data, Table):
        sides = zip(
            data.counts.diagonal().tolist(), data.row_totals, data.column_totals, strict=True
        )
        return [_dice(both, row + column - both, level) for both, row, column in sides]
    items = tally(data).with_at_least(2)
    votes = items.votes
    chosen = (((votes.category == at) * votes.amount).sum(axis=1) for at in range(votes.k))
    return [_ratio(own, votes.totals, items.frequency, level) for own in chosen]


def accuracy(data: Any, level: float = 0.95) -> Accuracy:
    """With the reference in the rows. All limits are Wilson's, and F1's are mapped from them.

    >>> accuracy([[34, 6], [9, 71]]).categories[0].sensitivity.value
    0.85
    """
    table, each = as_table(data), []
    for hit, true, called in zip(
        table.counts.diagonal().tolist(), table.row_totals, table.column_totals, strict=True
    ):
        neither = table.n - true - called + hit
        shares = (hit, true), (neither, table.n - true), (hit, called), (neither, table.n - called)
        sensitivity, specificity, ppv, npv = (wilson(*share, level) for share in shares)
        each.append(
            CategoryAccuracy(
                sensitivity, specificity, ppv, npv, _dice(hit, true + called - hit, level)
            )
        )
    scores = [own.f1.value for own in each if own.f1.value is not None]
    return Accuracy(
        wilson(table.agreements, table.n, level), tuple(each), sum(scores) / len(scores)
    )


def _dice(both: int, either: int, level: float) -> Estimate:
    return Estimate(*(None if j is None else 2 * j / (1 + j) for j in wilson(both, either, level)))


def _ratio(chosen: np.ndarray, raters: np.ndarray, frequency: np.ndarray, level: float) -> Estimate:
    """Where few items carry the category, its limits are at least Wilson's for so many.

    A rare category may so far have had only stray votes, so the upper limit also allows for one
    more item on which everyone chooses it.
    """
    from scipy.special import expit, logit, stdtrit

    agreeing, possible = chosen * (chosen - 1), chosen * (raters - 1)
    total, carriers = float(frequency @ possible), float(frequency @ (possible > 0))
    if not total:
        return UNDEFINED
    value = float(frequency @ agreeing) / total
    error = (
        math.sqrt(frequency @ (agreeing - value * possible) ** 2 * carriers / max(carriers - 1, 1))
        / total
    )
    _, low, high = wilson(value * carriers, carriers, level)
    assert low is not None and high is not None
    if 0 < value < 1:
        margin = stdtrit(max(carriers - 1, 1), 1 - tail_of(level)) * error / (value * (1 - value))
        low, high = (
            min(low, float(expit(logit(value) - margin))),
            max(high, float(expit(logit(value) + margin))),
        )
    unanimous = float(np.average(raters * (raters - 1), weights=frequency))
    return Estimate(value, low, max(high, (value * total + unanimous) / (total + unanimous)))
