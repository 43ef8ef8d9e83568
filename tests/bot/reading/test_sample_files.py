"""Invented files in the layouts that people use, with their right answers in cases.json."""

import json
from pathlib import Path

import pytest

from tests.support.asking import ask

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["files"][0])
def test_file(case):
    outcome = ask("", *((name, (FOLDER / name).read_bytes()) for name in case["files"]))
    expected = case["expect"] | case.get("ordered", {})
    if "no_kappa" in expected:
        assert outcome.status == "question" or outcome.figures[0]["stats"]["kappa"] is None
        return
    if "attributes" in expected:
        found = {each["name"]: each["stats"]["kappa"] for each in outcome.figures}
        assert found == pytest.approx(expected["attributes"], abs=1e-6)
        return
    [only] = outcome.figures
    assert expected.pop("order", only["categories"]) == only["categories"]
    found = only["stats"] | {"n": only["n"], "raters": len(only["raters"])}
    assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-4)
