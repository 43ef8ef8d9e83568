"""Agreement on each category, and whether two raters use the categories equally often."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kappa.coefficient import Test
from kappa.data import Table, as_table
from kappa.many_raters import Declared
from kappa.tally import tally
from kappa.two_raters import cohen, four_cells


def category_kappas(data: Any, *, categories: Declared = None) -> list[float | None]:
    """Each category against the rest: Cohen's kappa for a `Table`, otherwise Fleiss's.

    κ_j = 1 − mean(n_ij (r_i − n_ij) / (r_i (r_i − 1))) / (π_j (1 − π_j)). Fleiss (1971).
    An item with one rating does not count.

    >>> category_kappas(Table([[40, 10], [5, 45]]))
    [0.7, 0.7]
    """
    if isinstance(data, Table):
        sides = data.counts.diagonal().tolist(), data.row_totals, data.column_totals
        return [
            cohen([[both, row - both], [column - both, data.n - row - column + both]]).value
            for both, row, column in zip(*sides, strict=True)
        ]
    items = tally(data, categories).with_at_least(2)
    votes, raters = items.votes, items.votes.totals
    discord = np.zeros(votes.k)
    weight = items.frequency / (raters * (raters - 1)) / items.n
    for category, amount in zip(votes.category.T, votes.amount.T, strict=True):
        others = (votes.amount * (votes.category != category[:, None])).sum(axis=1)
        discord += np.bincount(category, weight * amount * others, votes.k)
    shares = votes.mix(items.frequency / raters)
    shares /= shares.sum()
    return [
        1 - observed / (share * (1 - share)) if 0 < share < 1 else None
        for observed, share in zip(discord.tolist(), shares.tolist(), strict=True)
    ]


def mcnemar(table: Table | ArrayLike) -> Test:
    """McNemar's (1947) exact test that b = c: p = 2·P(X ≤ min(b, c)), X ~ Binomial(b + c, ½).

    >>> round(mcnemar([[17, 3], [0, 0]]).p, 2)
    0.25
    """
    from scipy.special import betainc

    fewer, more = sorted(four_cells(table)[1:3])
    tail = float(betainc(more, fewer + 1, 0.5)) if more else 1.0
    return Test(float(fewer), min(1.0, 2 * tail))


def stuart_maxwell(table: Table | ArrayLike) -> Test:
    """Test that the margins are equal: χ² = dᵀ V⁻ d, with rank(V) degrees of freedom.

    d holds row minus column totals. Categories that nobody confused, unused ones
    among them, add nothing to the rank. Stuart (1955); Maxwell (1970).

    >>> round(stuart_maxwell([[15, 2, 3], [1, 3, 2], [0, 1, 3]]).p, 3)
    0.169
    """
    from scipy.special import chdtrc

    table = as_table(table)
    confused = (table.counts + table.counts.T).astype(float)
    np.fill_diagonal(confused, 0)
    # The rank depends only on which categories are linked, not on how large the counts are.
    degrees = np.linalg.matrix_rank(np.diag((confused > 0).sum(axis=1)) - (confused > 0))
    if not degrees:
        return Test(0.0, 1.0)
    variances, axes = np.linalg.eigh(np.diag(confused.sum(axis=1)) - confused)
    differences = np.subtract(table.row_totals, table.column_totals) @ axes[:, -degrees:]
    statistic = float((differences**2 / variances[-degrees:]).sum())
    return Test(statistic, float(chdtrc(degrees, statistic)))
