"""How often the 95% intervals hold the true value. Prints the tables in docs/methods.md.

uv run python -m benchmarks.coverage [2x2] [tables] [panels]
"""

import os
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import product

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy.special import gammaln, xlogy

import kappa

SIZES = (15, 20, 25, 30, 40, 50, 75, 100, 200)
KAPPAS = np.arange(0, 0.91, 0.05).round(2)
EQUAL_RATES = [(rate, rate) for rate in (0.1, 0.15, 0.2, 0.3, 0.4, 0.5)]
UNEQUAL_RATES = [
    (0.1, 0.15),
    (0.1, 0.2),
    (0.1, 0.3),
    (0.2, 0.3),
    (0.2, 0.4),
    (0.3, 0.5),
    (0.4, 0.6),
]
SHARES = [(1, 1, 1), (6, 3, 1), (8, 1, 1), (1, 8, 1), (1, 1, 1, 1), (4, 3, 2, 1), (7, 1, 1, 1),
          (1, 1, 1, 1, 1), (1, 2, 4, 2, 1), (6, 1, 1, 1, 1)]  # fmt: skip
PANEL_SHARES = [(1, 1), (7, 3), (9, 1), (6, 3, 1), (1, 2, 4, 2, 1)]
SIMULATIONS = 1000


def two_by_two(n, methods=("dirichlet", "cohen", "fce")):
    """Exact: every table is weighed by its probability, given that its kappa is defined."""
    points = []
    for (first, second), true in product(EQUAL_RATES + UNEQUAL_RATES, KAPPAS):
        both = first * second + true * (first + second - 2 * first * second) / 2
        cells = np.array([both, first - both, second - both, 1 - first - second + both])
        if cells.min() > -1e-12:
            points.append((true, cells.clip(0)))
    three = np.indices((n + 1,) * 3, np.int16).reshape(3, -1).T
    three = three[three.sum(axis=1) <= n]
    tables = np.column_stack([three, n - three.sum(axis=1)])
    tables = tables[tables[:, [0, 3]].max(axis=1) < n]
    ways = gammaln(n + 1) - gammaln(tables + 1).sum(axis=1)
    known = {}

    def limits(a, b, c, d):
        key = (max(a, d), max(b, c), min(b, c), min(a, d))
        if key not in known:
            result = kappa.cohen([key[:2], key[2:]])
            known[key] = [result.interval(method=method) for method in methods]
        return known[key]

    for true, cells in points:
        chances = np.exp(ways + xlogy(tables, cells).sum(axis=1))
        likely = chances > 1e-7
        found = np.array([limits(*table) for table in tables[likely].tolist()])
        for method, scores in zip(methods, _scores(found, true, chances[likely]), strict=True):
            yield ("2×2", method), scores


def population(shares, true, shape, weights):
    """A k×k table of chances with this kappa, or None if its margins cannot reach it."""
    first = np.array(shares) / sum(shares)
    second = (3 * first + np.roll(first, 1)) / 4 if shape == "unequal" else first
    steps = abs(np.subtract.outer(range(len(first)), range(len(first))))
    best = np.diag(np.minimum(first, second))
    spare = first - best.diagonal(), second - best.diagonal()
    best += np.outer(*spare) / (spare[0].sum() or 1)
    penalty = {None: steps > 0, "linear": steps, "quadratic": steps**2}[weights]
    for share in np.linspace(0, 1, 1001):
        cells = (1 - share) * np.outer(first, second) + share * best
        if shape == "near":  # Neighbouring categories are confused most.
            cells = np.outer(first, second) * (1 - share) ** steps
            cells /= cells.sum()
        chance = cells.sum(axis=1) @ penalty @ cells.sum(axis=0)
        value = 1 - (cells * penalty).sum() / chance
        if value >= true - 1e-9:
            return cells, value
    return None


def larger_table(n, shares, true, shape, weights, methods=("dirichlet", "fce"), runs=SIMULATIONS):
    if model := population(shares, true, shape, weights):
        cells, true = model
        tables = np.random.default_rng(n).multinomial(n, cells.ravel(), runs)
        tables, repeats = np.unique(tables, axis=0, return_counts=True)
        results = [kappa.cohen(table.reshape(cells.shape), weights) for table in tables]
        yield from _summary(
            f"3 to 5 categories, {weights or 'plain'}", results, repeats, true, methods
        )


def panel(n, shares, true, raters, name, methods=("dirichlet", "wald", "bca"), runs=SIMULATIONS):
    """Each rater sees an item's real category with chance √κ, and otherwise guesses."""
    random, shares = np.random.default_rng(n), np.array(shares) / sum(shares)
    k, size = len(shares), (runs, n, raters)
    real, guess = random.choice(k, (runs, n, 1), p=shares), random.choice(k, size, p=shares)
    codes = np.where(random.random(size) < true**0.5, real, guess)
    if name == "alpha":
        codes[random.random(size) < 0.2] = -1
    if name == "AC1":
        chance = shares @ shares
        true = 1 - (1 - chance) * (1 - true) / (1 - (1 - chance) / (k - 1))
    coefficient = {"Fleiss": kappa.fleiss, "alpha": kappa.krippendorff, "AC1": kappa.gwet}[name]
    results = [coefficient(kappa.Ratings(study, tuple(range(k)))) for study in codes]
    yield from _summary(name, results, np.ones(runs), true, methods)


def _summary(name, results, repeats, true, methods):
    defined = [result.value is not None for result in results]
    found = [[r.interval(method=m) for m in methods] for r in results if r.value is not None]
    for method, scores in zip(
        methods, _scores(np.array(found), true, repeats[defined]), strict=True
    ):
        yield (name, method), scores


def _scores(limits, true, weights):
    """Coverage and mean width for each method."""
    low, high = limits[..., 0], limits[..., 1]
    covered = (low <= true + 1e-12) & (true - 1e-12 <= high)
    return zip(
        *(np.average(x, axis=0, weights=weights) for x in (covered, high - low)), strict=True
    )


def _sampled(function, count, *factors):
    """A seeded sample of the grid, since simulating all of it would take days."""
    grid = list(product(*factors))
    return [(function, grid[i]) for i in np.random.default_rng(0).permutation(len(grid))[:count]]


def _run(job):
    return list(job[0](*job[1]))


def main():
    shapes, weights = ("equal", "unequal", "near"), (None, "linear", "quadratic")
    corners = (15, 20), SHARES[2::4], (0, 0.85, 0.9)
    jobs = {
        "2x2": [(two_by_two, (n,)) for n in reversed(SIZES)],
        "tables": _sampled(larger_table, 150, SIZES, SHARES, KAPPAS, shapes, weights)
        + _sampled(larger_table, 60, *corners, shapes, weights),
        "panels": _sampled(
            panel, 120, SIZES, PANEL_SHARES, KAPPAS, (3, 5, 10), ("Fleiss", "alpha", "AC1")
        )
        + _sampled(
            panel, 45, (15, 20), PANEL_SHARES[2:4], (0, 0.9), (3, 5, 10), ("Fleiss", "alpha", "AC1")
        ),
    }
    print("| Data | Method | Points | Worst | Mean | Mean width |\n|---|---|---|---|---|---|")
    for part in sys.argv[1:] or jobs:
        scores = defaultdict(list)
        with ProcessPoolExecutor() as pool:
            for rows in pool.map(_run, jobs[part]):
                for key, score in rows:
                    scores[key].append(score)
        for (name, method), rows in sorted(scores.items(), key=lambda item: item[0][0]):
            cover, width = np.array(rows).T
            figures = f"{cover.min():.1%} | {cover.mean():.1%} | {width.mean():.3f}"
            print(f"| {name} | `{method}` | {len(rows)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
