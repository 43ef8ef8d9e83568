"""The steps on arrays of codes, against the same steps in plain Python."""

from collections import Counter

import numpy as np
import pytest

from kappa.arrays import by_first_use, distinct_rows, tallies, used_in


@pytest.fixture(params=range(30))
def codes(request):
    """Rows of codes with gaps, from few and common to many and rare."""
    chance = np.random.default_rng(request.param)
    shape = chance.integers(1, 6), chance.choice([1, 7, 300, 2500])
    values = chance.choice([1, 3, 50, 100_000])
    return (chance.random(shape) ** 4 * (values + 1)).astype(np.int32) - 1


def test_codes_are_numbered_by_their_first_use(codes):
    present, places = by_first_use(codes + 1, codes.max() + 2)
    assert present.tolist() == list(dict.fromkeys((codes + 1).ravel().tolist()))
    assert (present[places] == codes + 1).all()


def test_each_row_is_tallied_without_its_gaps(codes):
    found = tallies(codes, codes.max() + 2)
    expected = [Counter(code for code in row if code >= 0) for row in codes.tolist()]
    assert [list(each.items()) for each in found] == [sorted(each.items()) for each in expected]


def test_distinct_rows_are_counted(codes):
    assert distinct_rows(list(codes)) == len(set(zip(*codes.tolist(), strict=True)))


def test_rows_that_differ_only_beyond_64_bits_are_distinct():
    widest = np.full(3, 2**16 - 2)
    assert distinct_rows([np.arange(3), widest, widest, widest, widest]) == 3


def test_no_rare_code_is_overlooked(codes):
    assert used_in(codes.ravel()).tolist() == sorted(set(codes.ravel().tolist()) - {-1})
