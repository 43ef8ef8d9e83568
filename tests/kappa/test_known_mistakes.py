"""Inputs on which other tools go wrong."""

import tracemalloc

import numpy as np
import pytest
from pytest import approx

import kappa

THREE = [[15, 2, 3], [1, 3, 2], [0, 1, 3]]


@pytest.mark.parametrize("kind", [int, str, float])
def test_numeric_labels_sort_as_numbers(kind):
    table = kappa.crosstab(
        *([kind(x) for x in side] for side in ([1, 2, 10, 1, 2], [2, 1, 10, 1, 10]))
    )
    assert kappa.cohen(table, "linear").value == approx(0.348, abs=5e-4)


def test_words_are_never_weighted_in_alphabetical_order():
    first, second = ["low", "medium", "high", "low"], ["medium", "medium", "high", "low"]
    with pytest.raises(kappa.OrderError):
        kappa.cohen(kappa.crosstab(first, second), "linear")
    ordered = kappa.crosstab(first, second, ["low", "medium", "high"])
    assert kappa.cohen(ordered, "linear").value == approx(1 - (1 / 4) / (14 / 16))


def test_alpha_of_three_complete_raters():
    assert kappa.krippendorff(np.transpose([[1, 1, 2], [1, 2, 2], [1, 1, 2]])).value == approx(0.6)


def test_stuart_maxwell_and_pabak_on_three_categories():
    assert kappa.stuart_maxwell(THREE).p == approx(0.169, abs=5e-4)
    assert kappa.pabak(THREE).value == approx(0.55)


def test_p_of_a_negative_kappa():
    assert kappa.cohen([[3, 17], [14, 6]]).test.p == approx(0.000435, abs=1e-6)


def test_one_constant_rater():
    result = kappa.cohen([[17, 3], [0, 0]])
    assert (result.value, result.test) == (0, kappa.Test(None, None))


def test_everyone_gives_one_answer():
    result = kappa.cohen(kappa.crosstab(["no"] * 5, ["no"] * 5))
    assert (result.value, result.observed, result.interval()) == (None, 1, None)


@pytest.mark.parametrize("method", ["dirichlet", "cohen", "fce", "bca"])
def test_upper_limit_is_at_most_one(method):
    assert 0.9 < kappa.cohen([[9, 1], [0, 10]]).interval(method=method).high <= 1


def test_large_counts_do_not_overflow():
    assert kappa.cohen(np.array([[40000, 10000], [5000, 45000]], np.int32)).value == 0.7


def test_gaps_are_not_a_category():
    rows = [[1, 1, np.nan], [2, 2, 2], [1, np.nan, 1], [np.nan, 2, 2]]
    assert kappa.fleiss(rows).value == kappa.fleiss(np.array(rows)).value == 1


def test_alpha_needs_little_memory():
    values = np.random.default_rng(0).integers(100, size=(5000, 3))
    tracemalloc.start()
    kappa.krippendorff(values, "interval")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 << 20


@pytest.mark.parametrize(
    "table",
    [
        [[1, -1], [2, 3]],
        [[1.5, 1], [1, 1]],
        [[1, 2, 3]],
        [[0, 0], [0, 0]],
        [[1], [1, 2]],
        "ab",
        [[np.nan, 1], [1, 1]],
    ],
)
def test_bad_counts_are_an_error(table):
    with pytest.raises(kappa.DataError):
        kappa.cohen(table)


def test_a_kappa_that_the_margins_cannot_reach_has_no_sample_size():
    with pytest.raises(kappa.UnreachableError):
        kappa.size_for_margins(null=0.4, expected=0.9, rates=(0.1, 0.5))


@pytest.mark.parametrize(
    ("value", "scale", "label"),
    [
        (0.6000000000000001, "landis_koch", "moderate"), (0.3999999999999999, "fleiss", "fair_to_good"),
        (0.8, "landis_koch", "substantial"), (0.805, "landis_koch", "almost_perfect"),
        (0.11, "landis_koch", "slight"), (-0.01, "landis_koch", "poor"), (0.9, "mchugh", "strong"),
        (0.75, "cicchetti", "excellent"), (0.6665, "krippendorff", "tentative"), (0.9, "koo_li", "excellent"),
    ],
)  # fmt: skip
def test_cut_points(value, scale, label):
    assert kappa.interpret(value, scale).label == label


def test_an_iterator_loses_no_row():
    assert kappa.fleiss(iter([[1, 2], [1, 1], [2, 2], [2, 2]])).value == approx(7 / 15)


def test_an_icc_for_the_mean_never_exceeds_one():
    assert kappa.icc([[1, 5], [5, 2], [2, 4], [4, 1], [3, 3]], "2k").value is None
    low, high = kappa.icc([[1, 2], [3, 2], [2, 4], [4, 3]], "2k").interval()
    assert low == -np.inf and high < 1


@pytest.mark.parametrize("level", [95, -0.5, 1, "95%"])
@pytest.mark.parametrize(
    ("function", "data"),
    [
        (kappa.bland_altman, ([1, 2, 3, 4.5], [1.2, 2, 3.3, 4])),
        (kappa.concordance, ([1, 2, 3, 4.5], [1.2, 2, 3.3, 4])),
        (kappa.accuracy, (kappa.Table(THREE),)),
        (kappa.specific_agreement, (kappa.Table(THREE),)),
        (kappa.compare, (kappa.cohen(THREE), kappa.cohen([[40, 10], [5, 45]]))),
    ],
)
def test_a_confidence_level_that_is_no_share_is_refused(function, data, level):
    with pytest.raises(kappa.OptionError, match="between 0 and 1"):
        function(*data, level=level)


def test_a_lone_rating_says_nothing_of_agreement_on_its_category():
    rows = [["cat"] * 3, ["dog"] * 3, ["cat", "dog", "cat"], ["dog", "dog", "cat"]] * 2
    lone = [["fox", None, None]] * 5
    assert kappa.category_kappas(rows + lone)[2] is None
    # Of 9 items, one has a third of its votes for fox, and 2 of its 6 pairs set fox against another.
    expected = 1 - (2 / 6 / 9) / (1 / 27 * 26 / 27)
    assert kappa.category_kappas([*rows, ["fox", "dog", "dog"], *lone])[2] == approx(expected)


@pytest.mark.parametrize("more", [0, 300])
def test_ratio_alpha_takes_values_of_any_size(more):
    rows = [[1e-200, 3e-200], [1, 1], [2, 6], [1e-200, 1e-200], [0, 0]]
    rows += np.random.default_rng(0).lognormal(size=(more, 2)).tolist()
    values = np.ravel(rows).tolist()

    def distance(a, b):
        return ((a - b) / (a + b)) ** 2 if a + b else 0

    observed = np.mean([distance(*row) for row in rows])
    expected = sum(distance(a, b) for a in values for b in values) / (
        len(values) * (len(values) - 1)
    )
    assert kappa.krippendorff(rows, "ratio").value == approx(1 - observed / expected)
