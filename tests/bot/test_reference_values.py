"""Every statistic against values from R (irr, psych, irrCAC, epiR, vcd, DescTools) and Python
(statsmodels, scikit-learn, krippendorff, pingouin). docs/methods.md credits the published data."""

import json
from pathlib import Path

import pytest

from tests.support.asking import as_csv, result

CASES = json.loads(Path(__file__).with_name("reference.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_statistics(case):
    options = f"level={case['level']}"
    if "table" in case:
        found = result("\n".join([options, *(" ".join(map(str, row)) for row in case["table"])]))
    else:
        if case.get("categories"):
            options += f' order="{",".join(map(str, case["categories"]))}"'
        header = [f"rater {number}" for number, _ in enumerate(case["ratings"][0])]
        found = result(options, as_csv([header, *case["ratings"]]))
    for key, expected in case["expect"].items():
        is_p = key == "p" or key.endswith("_p")
        tolerance = {"rel": 1e-6, "abs": 1e-300} if is_p else {"rel": 1e-9, "abs": 1e-9}
        pairs = (
            zip(found[key], expected, strict=True)
            if key == "category_kappas"
            else [(found[key], expected)]
        )
        for value, right in pairs:
            assert value == (None if right is None else pytest.approx(right, **tolerance)), key
