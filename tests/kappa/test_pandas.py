"""pandas objects, as a notebook would pass them."""

import pandas as pd
import pytest
from pytest import approx

import kappa

FIRST, SECOND = pd.Series([1, 1, 2, 2, 1, 2, 1, 1]), pd.Series([1, 2, 2, 2, 1, 1, 1, 1])
KAPPA = 7 / 15  # scikit-learn's 0.467


def test_a_crosstab_is_matched_by_name_without_its_margins():
    for table in (
        pd.crosstab(FIRST, SECOND, margins=True),
        pd.crosstab(FIRST, SECOND).astype("Int64")[[2, 1]],
    ):
        assert kappa.cohen(table).value == approx(KAPPA)
    assert kappa.cohen(pd.crosstab(FIRST, SECOND + 2)).observed == 0


def test_a_frame_without_row_names_is_read_by_position():
    assert kappa.cohen(pd.DataFrame([[40, 10], [5, 45]], columns=[1, 2])).value == 0.7


def test_a_crosstab_is_not_taken_for_ratings():
    with pytest.raises(kappa.DataError):
        kappa.gwet(pd.crosstab(FIRST, SECOND))


def test_nullable_columns_and_frames():
    frame = pd.DataFrame({"a": [*FIRST, None], "b": [*SECOND, 1]}).astype("Int64")
    assert kappa.cohen(kappa.crosstab(frame.a, frame.b)).value == approx(KAPPA)
    assert kappa.fleiss(frame).value == approx(KAPPA)


def test_an_ordered_categorical_keeps_its_unused_level():
    graded = pd.Categorical([1, 2, 4, 4, 1, None], [1, 2, 3, 4], ordered=True)
    assert kappa.crosstab([1, 4, 4, 2, 2, 1], graded).categories == (1, 2, 3, 4)


def test_counts_take_their_categories_from_the_columns():
    assert kappa.Counts(pd.DataFrame([[2, 1, 0]], columns=[1, 2, 10])).categories == (1, 2, 10)


def test_an_analysis_is_a_frame_and_a_table_in_which_names_stay_text():
    ratings = {"a": list("yynn" * 2), "b": list("yynnynny"), "site": ["<b>"] * 4 + ["c"] * 4}
    analysis = kappa.agreement(ratings, by="site")
    assert analysis.to_frame()["value"].tolist() == pytest.approx([0.5, 1, 0])
    assert "&lt;b&gt;" in analysis._repr_html_()


@pytest.mark.parametrize("dtype", ["string", "category", object])
def test_every_kind_of_text_column_gives_what_its_lists_give(dtype):
    first, second = ["b", "a", None, "c", "a", "b"], ["b", "a", "d", None, "c", "b"]
    table = kappa.crosstab(pd.Series(first, dtype=dtype), pd.Series(second, dtype=dtype))
    assert table.categories == ("a", "b", "c")
    assert table.counts.tolist() == [[1, 0, 1], [0, 2, 0], [0, 0, 0]]
