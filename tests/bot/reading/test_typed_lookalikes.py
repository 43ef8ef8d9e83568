"""Names, numbering and margins that are typed with the data must not be counted with them."""

import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.asking import ask, plain_kappa, result, said

FIRST, SECOND = "1 2 3 1 2 3 1 2 3 3".split(), "1 2 3 1 3 3 2 2 3 1".split()
KAPPA = pytest.approx(cohen_kappa_score(FIRST, SECOND))
WORDED = {"1": "y", "2": "n", "3": "m"}
NUMBERS = " ".join(map(str, range(1, 11)))


@pytest.mark.parametrize("are_words", [False, True])
@pytest.mark.parametrize(
    "form",
    [
        "Rater1 {}\nRater2 {}",
        "Rater 1 {}\nRater 2 {}",
        "Day 1 {}\nDay 7 {}",
        "Abstract: {}\nFull text: {}",
        "Ana Silva {}\nRui Costa {}",
        "Ana rated {}\nRui rated {}",
        "• {}\n• {}",
        "Item 11 12 13 14 15 16 17 18 19 20\nAna {}\nRui {}",
        "Dr Silva {}\nDr Costa {}",
        "Ana said {}\nRui said {}",
        "Ana:\n{}\nRui:\n{}",
        "Ana: {} (n=10)\nRui: {} (n=10)",
        "1) {}\n2) {}",
        "[1] {}\n[1] {}",
        "> a\n [1] {}\n> b\n [1] {}",
        f"Item: {NUMBERS}\nAna: {{}}\nRui: {{}}",
        f"{NUMBERS}\n{{}}\n{{}}",
    ],
)
def test_what_stands_around_two_lists(form, are_words):
    lists = (" ".join(map(WORDED.get, own) if are_words else own) for own in (FIRST, SECOND))
    found = result(form.format(*lists))
    assert (found["n"], found["kappa"]) == (10, KAPPA)


@pytest.mark.parametrize("form", ["Item {}: {} {}", "Q{} {} {}", "P{}: {} {}", "{}. {} {}"])
def test_a_line_for_each_item(form):
    lines = (form.format(*each) for each in zip(range(1, 11), FIRST, SECOND, strict=True))
    assert result("\n".join(lines))["kappa"] == KAPPA


@pytest.mark.parametrize(("within", "between"), [(",", " "), ("\n", "\n\n")])
def test_two_lists_of_eight_are_no_table_of_sixteen(within, between):
    found = result(between.join(within.join(own[:8]) for own in (FIRST, SECOND)))
    assert found["kappa"] == pytest.approx(cohen_kappa_score(FIRST[:8], SECOND[:8]))


@pytest.mark.parametrize("separator", "\t;")
@pytest.mark.parametrize("is_tall", [False, True])
@pytest.mark.parametrize("gaps", [(3, 5), (0, 4), (2, 9)])
def test_blank_cells_keep_their_places(separator, is_tall, gaps):
    rows = [list(FIRST), list(SECOND)]
    rows[0][gaps[0]] = rows[1][gaps[1]] = ""
    items = list(zip(*rows, strict=True))
    found = result("\n".join(map(separator.join, items if is_tall else rows)))
    assert found["kappa"] == pytest.approx(plain_kappa(list(filter(all, items))))


@pytest.mark.parametrize(
    "text",
    [
        "Yes 20 5 25\nNo 10 15 25",
        "20 (40%) 5 (10%)\n10 (20%) 15 (30%)",
        "40% (20) 10% (5)\n20% (10) 30% (15)",
        "20\t\t5\n10\t15",
        "2 tests: TP 20 FN 5 FP 10 TN 15",
        "kappa for 20 5 10 15\nRows are rater one\nColumns are rater two",
        "Predicted 0 Predicted 1\nActual 0 20 5\nActual 1 10 15",
        "2 000 500\n1 000 1 500",
        "1 200 300\n600 900",
        "1. 20 5\n2. 10 15",
        "0\t1\n0\t20\t5\n1\t10\t15",
        "1 0\n0 5 20\n1 15 10",
        "     [,1] [,2]\n[1,]   20    5\n[2,]   10   15",
        "   |  b\n a |  0   1 | Total\n---+-----+--\n 0 | 20   5 | 25\n 1 | 10  15 | 25",
        "а=20 б=5 в=10 г=15",
        "po=35 pe=25 n=50 unit=items",
        "po=140 pe=100 n=200",
    ],
)
def test_tables_that_all_have_a_kappa_of_four_tenths(text):
    assert result(text)["kappa"] == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("20 5 26\n10 15 25\n30 20 50", "question", "totals do not match"),
        ("20 5 25\n10 15 24\n30 20 49", "question", "totals do not match"),
        ("1. 3 3 2 3\n2. 1 1 1 2\n3. 2 2 2 2\n4. 4 4 4 5", "question", "more than one way"),
        ("40 10 5 45 vs 20 5 10 15", "error", "/compare"),
        ("both yes 20, both no 15, only A 5, only B 10, unsure 2", "question", "How many"),
        ("po=35 pe=25 n=50", "question", "or as percentages"),
        ("Ana: 25 yes 25 no\nRui: 30 yes 20 no", "error", "how often they agreed"),
        ("Ana: 1 2 1\nRui: 1 2 2\nAna: 2 1 2\nRui: 2 2 1", "error", "“Ana” has several lines"),
        ("20 5 10 15 N=60", "error", "add up to 50"),
    ],
)
def test_what_cannot_be_told_gets_no_number(text, status, words):
    assert ask(text).status == status and words in said(text)


@pytest.mark.parametrize(
    "text",
    [
        "98 102 97 101\n99 100 95 103",
        "45 120 80 160\n48 118 82 155",
        "4\t120\t8\t160\n9\t118\t3\t155",
    ],
)
def test_measurements_are_no_thousands(text):
    assert result(f"level=continuous\n{text}")["n"] == 4


@pytest.mark.parametrize(
    "text",
    [
        "yes yes yes no\nyes yes no no\nyes no no no",
        "n n n n n\ny n n n n\ny n y n n",
        "Ana: 1 2 3 4 5 6 7 8\nRui: 1 1 3 3 5 5 3 1\nEva: 1 3 3 5 5 5 3 3",
        "\n".join(f"{name}: y n {own}" for name, own in zip("ABCDEF", "ynyyny", strict=True)),
    ],
)
def test_plain_lines_of_ratings_are_all_counted(text):
    lines = [line.rpartition(":")[2].split() for line in text.splitlines()]
    assert ask(text).status == "result"
    assert result(text)["fleiss"] == pytest.approx(plain_kappa(list(zip(*lines, strict=True))))


def test_the_items_names_above_two_lists():
    assert result("Q1 Q2 Q3 Q4 Q5\ny y n y n\nn y n y n")["n"] == 5


def test_a_patient_who_rates_is_a_rater():
    lines = "Patient: 72 35 51 80 22\nNurse: 60 30 50 70 20\nDoctor: 70 20 40 80 10"
    assert result(lines)["raters"] == ["Patient", "Nurse", "Doctor"]


def test_labels_with_spaces_as_r_prints_them():
    found = result('[1] "not ok" "ok" "ok" "not ok"\n[1] "not ok" "ok" "ok" "ok"')
    assert (found["n"], found["kappa"]) == (4, 0.5)
