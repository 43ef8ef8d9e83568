"""What must hold for any data."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx

import kappa

tables = (
    st.integers(2, 5)
    .flatmap(lambda k: arrays(int, (k, k), elements=st.integers(0, 12)))
    .filter(np.any)
)
panels = arrays(
    float,
    st.tuples(st.integers(2, 12), st.integers(3, 5)),
    elements=st.sampled_from([1, 2, 3, 4, np.nan]),
    fill=st.nothing(),
)
seeds = st.integers(0, 100).map(np.random.default_rng)
weights = st.sampled_from([None, "linear", "quadratic"])
MANY = [
    kappa.fleiss,
    kappa.gwet,
    kappa.brennan_prediger,
    kappa.conger,
    kappa.light,
    kappa.krippendorff,
]


def pairs_of(table):
    return np.repeat(np.argwhere(np.ones_like(table)), table.ravel(), axis=0)


@given(tables, weights)
def test_swapping_the_raters_changes_nothing(table, weights):
    result, swapped = kappa.cohen(table, weights), kappa.cohen(table.T, weights)
    assert (swapped.value, swapped.standard_error) == approx((result.value, result.standard_error))
    assert swapped.interval() == approx(result.interval(), abs=1e-12)


@given(tables, seeds)
def test_reordering_nominal_categories_changes_nothing(table, random):
    order = random.permutation(len(table))
    result, reordered = kappa.cohen(table), kappa.cohen(table[np.ix_(order, order)])
    assert reordered.value == result.value
    assert reordered.interval() == approx(result.interval(), abs=1e-12)


@given(tables, weights, st.sampled_from([0.8, 0.95, 0.99]))
def test_the_interval_holds_the_estimate_within_the_possible_range(table, weights, level):
    result = kappa.cohen(table, weights)
    assume(result.value is not None)
    low, high = result.interval(level)
    assert -1 <= low <= result.value <= high <= 1 and low < high


@given(tables, weights, seeds)
def test_a_table_equals_its_raw_ratings(table, weights, random):
    pairs, scale = random.permutation(pairs_of(table)), range(len(table))
    assert kappa.crosstab(*pairs.T, scale).counts.tolist() == table.tolist()
    for coefficient in (kappa.fleiss, kappa.gwet, kappa.brennan_prediger):
        raw, counted = (
            coefficient(pairs.tolist(), weights, categories=scale),
            coefficient(kappa.Table(table), weights),
        )
        assert (raw.value, raw.standard_error) == approx(
            (counted.value, counted.standard_error), abs=1e-9
        )


@pytest.mark.parametrize("coefficient", MANY)
@given(panels, seeds)
def test_relabelling_and_reordering_items_and_raters_change_nothing(coefficient, panel, random):
    assume((np.isfinite(panel).sum(axis=1) > 1).any())
    names = dict(zip([1, 2, 3, 4], random.permutation(list("abcd")), strict=True))
    shuffled = random.permutation(random.permutation(panel), axis=1)
    value = coefficient(panel).value
    assert coefficient([[names.get(x) for x in row] for row in shuffled]).value == approx(
        value, abs=1e-9
    )
    assert value is None or value <= 1 + 1e-12


@given(panels)
def test_counts_per_category_equal_the_ratings(panel):
    assume((np.isfinite(panel).sum(axis=1) > 1).any())
    counts = kappa.Counts([[(row == label).sum() for label in (1, 2, 3, 4)] for row in panel])
    for level in ("nominal", "ordinal", "interval", "ratio"):
        assert kappa.krippendorff(counts, level).value == approx(
            kappa.krippendorff(panel, level).value, abs=1e-9
        )


@given(tables)
def test_own_weights_may_be_credits_or_penalties(table):
    steps = abs(np.subtract.outer(*[np.arange(len(table))] * 2))
    expected = kappa.cohen(table, "linear").value
    assert kappa.cohen(table, 3 * steps).value == approx(expected, abs=1e-9)
    assert kappa.cohen(table, 1 - steps / steps.max()).value == approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "call",
    [
        lambda: kappa.cohen([[1, 2], [3, 4]], "cubic"),
        lambda: kappa.cohen([[1, 2], [3, 4]], [[2, 0], [0, 2]]),
        lambda: kappa.cohen([[1, 2], [3, 4]]).interval(95),
        lambda: kappa.cohen([[1, 2], [3, 4]]).interval(method="magic"),
        lambda: kappa.crosstab([1, 2], [1]),
        lambda: kappa.crosstab([1, 2], [1, 3], categories=[1, 2]),
        lambda: kappa.fleiss([1, 2, 3]),
        lambda: kappa.fleiss([[1, None], [None, 2]]),
        lambda: kappa.krippendorff([["a", "b"]], "interval"),
        lambda: kappa.krippendorff([[1, 2]], "cardinal"),
        lambda: kappa.icc([[1, 2], [3, 4]], "4"),
        lambda: kappa.mcnemar(np.eye(3)),
        lambda: kappa.size_for_test(0.4, 0.6, prevalence=1.5),
        lambda: kappa.interpret(None),
        lambda: kappa.crosstab([1, 2], ["1", "2"]),
        lambda: kappa.fleiss([{"a": 1, "b": 2}]),
        lambda: kappa.compare(0.5, 0.6),
    ],
)
def test_bad_arguments_raise_typed_errors(call):
    with pytest.raises(kappa.KappaError):
        call()


@pytest.mark.parametrize("low", [-3, 0, 7])
def test_an_array_gives_what_its_lists_give_whatever_comes_late_or_never(low):
    chance = np.random.default_rng(low + 3)
    rows = chance.choice([low, low + 1, low + 4, np.nan], (1500, 3))
    rows[-1] = low + 2, low + 2, np.nan
    listed = [[None if np.isnan(x) else int(x) for x in row] for row in rows]
    from_array, from_lists = kappa.ratings(rows), kappa.ratings(listed)
    assert from_array.categories == from_lists.categories == (low, low + 1, low + 2, low + 4)
    assert from_array.codes.tolist() == from_lists.codes.tolist()


def test_ratings_do_not_follow_later_changes_to_the_callers_array():
    rows = np.array([[0, 0], [1, 1], [0, 1]])
    coded = kappa.ratings(rows)
    rows[:] = 0
    assert coded.codes.tolist() == [[0, 0], [1, 1], [0, 1]]
