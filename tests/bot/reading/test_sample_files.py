"""Invented files in the layouts that people use, with their right answers in cases.json."""

import json
from pathlib import Path

import pytest

from tests.support.asking import ask, readings

FOLDER = Path(__file__).parent / "cases"
CASES = json.loads((FOLDER / "cases.json").read_text())
PLAIN = ("kappa", "fleiss", "alpha_nominal", "icc2", "alpha_interval")
# These are told by their names and structure, so a question would be a step back.
UNASKED = {case["id"] for case in CASES if case["id"] < "o31"} - {"o25"}


def files_of(case):
    return [(name, (FOLDER / name).read_bytes()) for name in case["files"]]


def is_right(results, expected):
    expected = dict(expected)
    names = {result["name"] for result in results}
    if expected.pop("variables", len(names)) != len(names):
        return False
    for value in expected.pop("attributes", {}).values():
        figures = [r["stats"].get(key, "absent") for r in results for key in PLAIN]
        if pytest.approx(value, abs=1.5e-4) not in figures:
            return False
    first = results[0]
    found = first["stats"] | {"n": first["n"], "raters": len(first["raters"])}
    is_in_order = expected.pop("order", first["categories"]) == first["categories"]
    return is_in_order and {key: found.get(key) for key in expected} == pytest.approx(
        expected, abs=1.5e-4
    )


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["files"][0])
def test_file(case):
    options, expected = case.get("options", ""), case["expect"] | case.get("ordered", {})
    outcome = ask(options, *files_of(case), figures="no_kappa" in expected)
    if "no_result" in expected:
        assert outcome.status == "error" and "spans" in outcome.replies[0].plain()
    elif "no_kappa" in expected:
        assert (
            outcome.status == "question" or outcome.figures["results"][0]["stats"]["kappa"] is None
        )
    else:
        assert outcome.status == "result" or case["id"] not in UNASKED
        assert any(is_right(results, expected) for results in readings(options, *files_of(case)))
