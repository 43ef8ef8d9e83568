"""The library as a pandas user meets it."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy.stats import bootstrap, norm, t
from sklearn.metrics import cohen_kappa_score

import kappa
from tests.support.asking import study

WIDE = pd.DataFrame(study(30, 3, [0, 1, 2]), columns=["Ana", "Rui", "Eva"])
LONG = WIDE.reset_index(names="item").melt("item", var_name="rater", value_name="label")


@pytest.mark.parametrize(
    ("call", "data", "advice"),
    [
        (kappa.krippendorff, LONG, "kappa.agreement(data, item='item', rater='rater'"),
        (kappa.fleiss, WIDE.reset_index(names="id"), "the column 'id'"),
        (kappa.gwet, [[40, 10], [5, 45]], "kappa.Table(data)"),
        (
            kappa.fleiss,
            [[3, 0, 2], [1, 4, 0], [0, 0, 5], [2, 2, 1], [5, 0, 0], [1, 1, 3]],
            "kappa.Counts(data)",
        ),
        (kappa.cohen, WIDE, "kappa.agreement(data)"),
    ],
)
def test_another_shape_is_refused_with_the_right_call(call, data, advice):
    with pytest.raises(kappa.DataError) as refusal:
        call(data)
    assert advice in str(refusal.value)


@pytest.mark.parametrize("seed", range(20))
def test_ordinary_ratings_are_not_refused(seed):
    rows = study(5 + 3 * seed, 2 + seed % 5, range(1, 3 + seed % 7), seed)
    assert kappa.fleiss(rows).value == kappa.fleiss(kappa.ratings(rows)).value


def test_a_result_prints_and_formats():
    found = kappa.cohen([[40, 10], [5, 45]])
    assert (f"{found:.2f}", float(found)) == ("0.70", 0.7)
    assert repr(found).startswith("Cohen's κ = 0.7") and "95%" in repr(found)


def test_pairs_keep_the_raters_names():
    expected = cohen_kappa_score(WIDE.Ana, WIDE.Eva)
    assert kappa.pairwise(WIDE)["Ana", "Eva"].value == pytest.approx(expected)
    assert kappa.cohen(WIDE.Ana, WIDE.Eva).value == pytest.approx(expected)


def test_the_import_needs_only_numpy():
    code = "import sys, kappa; print({'pandas', 'scipy', 'bot', 'babel'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_bca_is_scipys_on_skewed_data():
    first, second = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [3, 9, 7, 150], axis=0).T

    def statistic(a, b, axis):
        p, q = a.mean(axis), b.mean(axis)
        return 1 - (a != b).mean(axis) / (p + q - 2 * p * q)

    expected = bootstrap((first, second), statistic, paired=True, n_resamples=20_000, rng=0)
    found = kappa.cohen(first, second).interval(method="bca")
    assert tuple(found) == pytest.approx(tuple(expected.confidence_interval), abs=0.025)


def test_a_small_panels_interval_covers_a_high_kappa():
    """Raters who give the true label with chance √κ, and else guess, have that κ."""
    chance, true, covered = np.random.default_rng(0), 0.9, 0
    for _ in range(150):
        truth, guesses = chance.integers(3, size=(15, 1)), chance.integers(3, size=(15, 3))
        rows = np.where(chance.random((15, 3)) < true**0.5, truth, guesses)
        low, high = kappa.fleiss(rows).interval()
        covered += low <= true <= high
    assert covered >= 138


def test_a_panels_interval_has_the_documented_prior():
    """Twenty unanimous items and four raters, with the posterior of docs/methods.md drawn directly."""
    unanimous, split = 1.2 / 4**0.5, 0.75 / 4**0.5
    masses = [10 + unanimous / 2, 10 + unanimous / 2, split]
    first, _, even = np.random.default_rng(0).dirichlet(masses, 400_000).T
    share = first + even / 2
    draws = 1 - even * (2 / 3) / (2 * share * (1 - share))
    tail = norm.cdf(t.ppf(0.025, 19) * (21 / 19) ** 0.5)
    low, _ = kappa.fleiss([["a"] * 4] * 10 + [["b"] * 4] * 10).interval()
    assert low == pytest.approx(np.quantile(draws, tail), abs=0.01)


def test_every_icc_is_pingouins():
    chance = np.random.default_rng(1)
    scores = chance.normal(0, 2, (12, 1)) + np.array([0, 1, 3]) + chance.normal(size=(12, 3))
    long = pd.DataFrame(scores).reset_index().melt("index")
    expected = pingouin.intraclass_corr(long, "index", "variable", "value").ICC.tolist()
    assert [kappa.icc(scores, form).value for form in kappa.ICC_FORMS] == pytest.approx(expected)
