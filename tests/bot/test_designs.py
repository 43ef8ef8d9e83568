"""Studies with occasions, groups, clusters, a key or measurements, against R's and Python's values."""

import json
from pathlib import Path

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.asking import accepted, as_csv, plain_kappa, result, sheets_of, study

CASES = json.loads(Path(__file__).with_name("designs.json").read_text(encoding="utf-8"))


def numbers_in(figures):
    if isinstance(figures, dict | list | tuple):
        values = figures.values() if isinstance(figures, dict) else figures
        return [number for value in values for number in numbers_in(value)]
    return [figures] if isinstance(figures, float | None) else []


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_design(case):
    columns = case["data"]
    outcome = accepted(
        case["options"], as_csv([list(columns), *zip(*columns.values(), strict=True)])
    )
    assert outcome.status == "result"
    found = numbers_in(dict(outcome.figures))
    for name, right in case["expect"].items():
        assert pytest.approx(right, abs=case["tolerance"]) in found, name
    leading = [each["stats"][each["headline"]] for each in outcome.figures["results"]]
    for right in case.get("leads", ()):
        assert pytest.approx(right, abs=case["tolerance"]) in leading


@pytest.mark.parametrize(
    ("third", "options"), [("Consensus", ""), ("Eva", "without=Eva"), ("Eva", "raters=Ana,Rui")]
)
def test_a_column_that_does_not_count_leaves_two_raters_figures_alone(third, options):
    pairs = [[1, 1], [1, 2], [2, 2], [2, 4], [4, 4], [4, 2], [1, 1], [4, 1]]
    rows = [[*row, row[n % 2]] for n, row in enumerate(pairs)] + [[3, "", 3]]
    found = result(f"level=ordinal {options}", as_csv([["Ana", "Rui", third], *rows]))
    expected = cohen_kappa_score(*zip(*pairs, strict=True), weights="quadratic")
    assert found["kappa_quadratic"] == pytest.approx(expected)


def test_each_comparison_of_groups_says_whose_it_is():
    rows = [
        [f"s{n}", "north" if n % 2 else "south", *row] for n, row in enumerate(study(60, 3, "xyz"))
    ]
    file = as_csv([["id", "site", "Gold", "Ana", "Rui"], *rows])
    workbook = accepted("key=Gold by=site", file, view="export").replies[0].attachment
    header, *lines = sheets_of(workbook.content)["Comparisons"]
    stated = [dict(zip(header, line, strict=True)) for line in lines]
    for at, name in ((3, "Ana"), (4, "Rui")):
        south, north = (plain_kappa([[r[2], r[at]] for r in rows[side::2]]) for side in (0, 1))
        change, test = (row for row in stated if row["Rater"] == name)
        assert change["Value"] == pytest.approx(north - south) and "χ²" in test["Statistic"]
