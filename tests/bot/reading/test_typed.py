"""Input as people type it on a phone."""

import pytest

from tests.support.asking import ask, plain_kappa, result, said


@pytest.mark.parametrize(
    "text",
    [
        "40 10 5 45", "40,10,5,45", "40; 10; 5; 45", "40/10/5/45", "40|10|5|45", "40\n10\n5\n45",
        "40 10 / 5 45", "40,10;5,45", "40, 10, 5, 45.", "[[40, 10], [5, 45]]", "(40,10),(5,45)",
        "D=45 a=40, c=5; B = 10", "a: 40\nb: 10\nc: 5\nd: 45", "٤٠ ١٠ ٥ ٤٥", "４０\u3000１０\u3000５\u3000４５",
        "40,000 10,000 5,000 45,000", "40.000 10.000 5.000 45.000", "40'000 10'000 5'000 45'000",
        "40 000 10 000 5 000 45 000", "4 400; 1 100; 550; 4 950", "4\u202f400 1\u202f100 550 4\u202f950",
        "400\u00a0100\u00a050\u00a0450", "800,200,100,900",
        "800 200\n100 900", "yes no\nyes 40 10\nno 5 45",
        "no yes\nyes 10 40\nno 45 5", "yes: 40 10\nno: 5 45", "cat dog\n40 10\n5 45",
        "B+ B-\nA+ 40 10\nA- 5 45", "| | y | n |\n|---|---|---|\n| y | 40 | 10 |\n| n | 5 | 45 |",
        "n=100 yes1=50 yes2=45 both=40", "n=100 yes1=50 yes2=45 agree=85", "po=0,85 pe=0,5",
        "pₒ = 85%, pₑ = 50 %", "n=200 40% 10% 5% 45%", "kappa 40 10 5 45",
    ],
)  # fmt: skip
def test_one_table_in_many_spellings(text):
    assert result(text)["kappa"] == pytest.approx(0.7)


@pytest.mark.parametrize(
    "text",
    [
        "40 10 50\n5 45 50\n45 55 100",
        "40 10 50\n5 45 50",
        "40 10 50\n5 45 50\n45 55",
        "y n total\ny 40 10 50\nn 5 45 50\ntotal 45 55 100",
    ],
)
def test_totals_are_recognised_and_said(text):
    assert result(text)["n"] == 100 and "totals were recognised" in said(text)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Ana: y y n y\nRui: y n n y", ["yyny", "ynny"]),
        ("Ana: y y n y; Rui: Y N N Y", ["yyny", "ynny"]),
        ("1: y y n y\n2: y n n y", ["yyny", "ynny"]),
        ("Ana y y n y n\nRui y n n y n", ["yynyn", "ynnyn"]),
        ("1 1 0 1 0 0 1 1\n1 0 0 1 0 1 1 1", ["11010011", "10010111"]),
        ("A: very good, bad, bad\nB: very good, very good, bad", ["vbb", "vvb"]),
        ("A: y y y\nB: n n n", ["yyy", "nnn"]),
        ("A: y y - y n\nB: y n n NA n", ["yyn", "ynn"]),
        ("Ana Rui\ny y\nn n\ny n\ny y", ["ynyy", "ynny"]),
    ],
)
def test_a_line_per_rater(text, lines):
    assert result(text)["kappa"] == pytest.approx(plain_kappa(list(zip(*lines, strict=True))))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("40 10 5", "I found 3"), ("40 10 5 45 3", "I found 5"), ("40 −10 5 45", "negative"),
        ("40.5 10 5 45", "whole numbers"), ("1,5 2 3", "whole numbers"), ("1/2 3 4", "whole numbers"),
        ("0.4 0.1 0.05 0.45", "shares"), ("0 0 0 0", "zero"), ("1000000000000 1 1 1", "10¹²"),
        ("40 10\n5", "same number"), ("1 2 3\n4 5 6\n7 8", "totals do not match"), ("A: y y n\nB: y n", "same number"), ("hello", "no counts"),
        ("hello there\nmy friend", "no counts"), ("po=1.2 pe=.5", "between 0 and 1"), ("po=.8", "missing"),
        ("n=100 yes1=60 yes2=55 both=58", "negative"), ("n=100 yes1=60 yes2=55 agree=80", "79, 81"),
        ("y n total\ny 40 10 50\nn 5 45 50\ntotal 45 56 100", "totals do not match"),
        ("level=high 40 10 5 45", "level=nominal|ordinal"),
    ],
)  # fmt: skip
def test_anything_else_names_its_cause_and_shows_an_example(text, cause):
    outcome = ask(text)
    assert outcome.status == "error" and cause in said(text) and outcome.replies[0].blocks[-1].text


def test_weights_of_ones_own():
    table = "88 14 18 / 10 40 10 / 2 6 12"  # Cohen (1968), whose weighted kappa is .348
    assert result(f'weights="0 1 3; 1 0 6; 3 6 0" {table}')["kappa_weighted"] == pytest.approx(
        0.348, abs=5e-4
    )
    assert "does not work for weights" in said(f'weights="0 1; 1 0" {table}')


def test_a_square_of_three_digit_counts_has_no_thousands_marks():
    assert result("\n".join(["100 200 300 400"] * 4))["n"] == 4000


def test_first_words_that_may_be_names_or_rare_labels_are_a_question():
    text = "cat dog dog hen\nowl dog hen hen"
    assert "names: cat, owl" in said(text)
    assert [result(f"header={answer}\n{text}")["n"] for answer in ("yes", "no")] == [3, 4]
