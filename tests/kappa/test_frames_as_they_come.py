"""Frames that a notebook really holds give the peers' value, or an error that names the cause."""

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import kappa
from tests.support.asking import plain_kappa, study

ORDER = ["none", "low", "medium", "high"]
ROWS = study(60, 3, ORDER)
WIDE = pd.DataFrame(ROWS, columns=list("ABC"))
LONG = WIDE.rename_axis("id").reset_index().melt("id", var_name="who", value_name="y")
FLEISS, COHEN = (pytest.approx(plain_kappa([row[:n] for row in ROWS])) for n in (3, 2))


def test_records():
    assert kappa.agreement(WIDE.to_dict("records"))[0].value == FLEISS


def test_categories_put_a_crosstab_in_order():
    table = kappa.Table(pd.crosstab(WIDE.A, WIDE.B), ORDER)
    expected = cohen_kappa_score(WIDE.A, WIDE.B, labels=ORDER, weights="quadratic")
    assert kappa.cohen(table, weights="quadratic").value == pytest.approx(expected)


def test_votes_in_alphabetical_order_have_none_until_it_is_given():
    votes = pd.crosstab(LONG.id, LONG.y)
    with pytest.raises(kappa.OrderError):
        kappa.krippendorff(kappa.Counts(votes), "ordinal")
    steps = [[ORDER.index(label) for label in row] for row in ROWS]
    expected = krippendorff.alpha(np.transpose(steps), level_of_measurement="ordinal")
    assert kappa.krippendorff(kappa.Counts(votes, ORDER), "ordinal").value == pytest.approx(
        expected
    )


@pytest.mark.parametrize("name", ["All", "Sum"])
def test_margins_under_any_name(name):
    assert kappa.cohen(pd.crosstab(WIDE.A, WIDE.B, margins=True, margins_name=name)).value == COHEN
    votes = pd.crosstab(LONG.id, LONG.y, margins=True, margins_name=name)
    assert kappa.fleiss(kappa.Counts(votes)).value == FLEISS


def test_gaps_are_no_category():
    first, second = [*WIDE.A, None, "low"], [*WIDE.B, "low", None]
    assert (
        kappa.cohen(pd.crosstab(pd.Series(first), pd.Series(second), dropna=False)).value == COHEN
    )
    assert kappa.cohen(*([label or "" for label in own] for own in (first, second))).value == COHEN


def test_long_ids_stay_apart():
    data = LONG.assign(id=LONG.id + 10**18)
    assert kappa.agreement(data, item="id", rater="who", label="y")[0].value == FLEISS


MEASURED = pd.DataFrame(np.random.default_rng(0).normal(120, 15, (30, 3)), columns=list("ABC"))
TWO = LONG.assign(z=LONG.y.replace({LONG.y[0]: "High"}).where(LONG.index == 0, LONG.y))
ROLES = {"item": "id", "rater": "who"}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: kappa.icc(MEASURED.assign(n=range(30)).drop(7).sort_values("A")), "'n'"),
        (lambda: kappa.agreement(WIDE.assign(case_id=range(60)).iloc[::7]), "'case_id'"),
        (lambda: kappa.fleiss(pd.crosstab(LONG.id[1:], LONG.y[1:])), "counts per category"),
        (lambda: kappa.agreement({"A": WIDE.A, "B": WIDE.B[::-1]}), "different orders"),
        (lambda: kappa.fleiss(TWO.pivot(index="id", columns="who")), "cross two things"),
        (lambda: kappa.cohen([True, False, True], ["True", "False", "True"]), "one label"),
        (lambda: kappa.cohen(["y", "n", "y"], ["Y", "N", "Y"]), "one label"),
        (lambda: kappa.cohen(["y", "n", "y"], ["y", "n ", "y"]), "one label"),
        (lambda: kappa.agreement(TWO, **ROLES, label="y", by=["z", "who"]), "several columns"),
        (lambda: kappa.agreement(TWO, **ROLES, label=["y", "z"], order=ORDER), "'High'"),
        (lambda: kappa.agreement(kappa.Table([[1, 2], [3, 4]]), order=[2, 1]), "categories="),
    ],
)
def test_what_would_give_a_wrong_number_is_refused(call, words):
    with pytest.raises(kappa.KappaError, match=words):
        call()


def test_case_counts_where_the_raters_share_labels():
    assert kappa.crosstab(["AA", "Aa", "aa"], ["AA", "aa", "aa"]).counts.shape == (3, 3)
