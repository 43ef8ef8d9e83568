"""The intervals against slow, plain computations of the same thing."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import kappa
from benchmarks.coverage import two_by_two


def kappas(tables, penalty):
    shares = tables / tables.sum(axis=(-2, -1), keepdims=True)
    chance = ((shares.sum(axis=-1) @ penalty) * shares.sum(axis=-2)).sum(axis=-1)
    return 1 - (shares * penalty).sum(axis=(-2, -1)) / chance


MANY = np.random.default_rng(0).poisson(0.3 + 6 * np.eye(16))


@pytest.mark.parametrize(
    ("table", "power", "prior", "draws"),
    [
        ([[40, 10], [5, 45]], 0, (1.2, 0.65), 400_000),
        ([[13, 1], [0, 1]], 0, (1.2, 0.65), 1_000_000),
        ([[15, 2, 3], [1, 3, 2], [0, 1, 3]], 2, (1.0, 0.65), 600_000),
        (MANY, 1, (1.0, 0.8), 30_000),
    ],
)
def test_the_default_is_the_posterior_interval_to_three_places(table, power, prior, draws):
    k = len(table)
    steps = abs(np.subtract.outer(range(k), range(k)))
    penalty, limits = steps**power * (steps > 0), []
    near = np.divide(1, penalty**1.5, out=np.zeros((k, k)), where=steps > 0)
    for spread in (steps > 0, near):
        shapes = table + np.where(steps, prior[1] * spread / spread.sum(), prior[0] / k)
        posterior = kappas(np.random.default_rng(0).gamma(shapes, size=(draws, k, k)), penalty)
        limits.append(np.quantile(posterior, [0.025, 0.975]))
    interval = kappa.cohen(table, [None, "linear", "quadratic"][power]).interval()
    assert interval == approx([np.min(limits), np.max(limits)], abs=0.004)


@pytest.mark.parametrize("n", [15, 20])
def test_exact_coverage_at_classroom_sizes(n):
    coverage, width = np.array([scores for _, scores in two_by_two(n, ["dirichlet"])]).T
    assert coverage.min() >= 0.9 and 0.94 <= coverage.mean() <= 0.965
    assert width.mean() < np.mean([scores[1] for _, scores in two_by_two(n, ["cohen"])])


def test_large_sample_intervals():
    result = kappa.cohen([[20, 5], [10, 15]])
    assert result.interval(method="cohen") == approx((0.146, 0.654), abs=5e-4)
    assert result.interval(0.9, "fce") == approx(
        0.4 + np.array([-1, 1]) * 1.644854 * 0.126996, abs=1e-6
    )


def test_bca_agrees_with_scipy():
    cells = np.repeat(range(4), [61, 22, 13, 104])

    def statistic(sample, axis):
        counts = np.stack([(sample == cell).sum(axis) for cell in range(4)], axis=-1)
        return kappas(counts.reshape(*counts.shape[:-1], 2, 2), 1 - np.eye(2))

    expected = stats.bootstrap([cells], statistic, rng=np.random.default_rng(0)).confidence_interval
    assert kappa.cohen([[61, 22], [13, 104]]).interval(method="bca") == approx(
        tuple(expected), abs=0.015
    )


@pytest.mark.parametrize(
    "coefficient", [kappa.fleiss, kappa.gwet, kappa.krippendorff, kappa.conger, kappa.light]
)
def test_every_method_converges_on_large_samples(coefficient):
    random = np.random.default_rng(1)
    panel = np.where(
        random.random((3000, 3)) < 0.75,
        random.integers(2, size=(3000, 1)),
        random.integers(2, size=(3000, 3)),
    )
    result = coefficient(panel)
    for method in result.methods:
        assert result.interval(method=method) == approx(result.interval(method="wald"), abs=0.004)


def test_ratio_alpha_matches_its_definition():
    values = np.random.default_rng(2).lognormal(0, 3, size=(40, 2))
    values[:3] = 0

    def distance(a, b):
        return ((a - b) / np.maximum(a + b, 1e-300)) ** 2

    expected = distance(*np.meshgrid(values, values)).sum() / (80 * 79)
    assert kappa.krippendorff(values, "ratio").value == approx(
        1 - distance(*values.T).mean() / expected, abs=1e-11
    )


@pytest.mark.parametrize("raters", [10, 30])
def test_many_raters_who_only_guess_are_seldom_said_to_agree(raters):
    """The prior's unanimous item pulls far harder than any real one, which pooling must survive."""
    studies = (np.random.default_rng(raters).random((150, 100, raters)) < 0.1).astype(int)
    lows = [kappa.fleiss(kappa.Ratings(study, (0, 1))).interval().low for study in studies]
    assert np.mean(np.array(lows) > 0) < 0.09
