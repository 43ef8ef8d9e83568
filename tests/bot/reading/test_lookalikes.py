"""Raters who look like bookkeeping stay raters, and bookkeeping stays out."""

import random
from itertools import permutations

import krippendorff
import pytest

from tests.support.asking import as_csv, ask, plain_kappa, readings, result, results, study

CHANCE = random.Random(1)
SORTED = [
    [value, value + CHANCE.randint(-4, 4), value + CHANCE.randint(-4, 4)]
    for value in sorted(CHANCE.sample(range(90, 180), 20))
]
RANKS = [
    [2, 1, 3], [1, 2, 1], [4, 3, 2], [3, 5, 4], [5, 4, 6],
    [7, 6, 5], [6, 8, 7], [8, 7, 9], [10, 9, 8], [9, 10, 10],
]  # fmt: skip


def assert_all_three_are_offered(rows):
    file = as_csv([["Ana", "Rui", "Eva"], *rows])
    assert ask("", file).status == "question"
    assert ["Ana", "Rui", "Eva"] in [found[0]["raters"] for found in readings("", file)]


def consistency(rows):
    """ICC(3,1) from the two-way analysis of variance."""
    n, k, grand = len(rows), len(rows[0]), sum(map(sum, rows)) / (len(rows) * len(rows[0]))
    between = k * sum((sum(row) / k - grand) ** 2 for row in rows)
    raters = n * sum((sum(column) / n - grand) ** 2 for column in zip(*rows, strict=True))
    error = (sum((x - grand) ** 2 for row in rows for x in row) - between - raters) / (k - 1)
    return pytest.approx((between - error) / (between + (k - 1) * error))


@pytest.mark.parametrize("header", [[], ["Ana", "Rui", "Eva"], ["bp1", "bp2", "bp3"]])
@pytest.mark.parametrize("raters", [2, 3])
@pytest.mark.parametrize("rows", [SORTED, RANKS])
def test_sorted_measurements_and_ranks_are_no_row_numbers(header, raters, rows):
    rows = [row[:raters] for row in rows]
    assert result("level=continuous", as_csv([header[:raters], *rows]))["icc3"] == consistency(rows)


def test_attributes_sorted_by_the_first_rater():
    header = [f"{what}_{who}" for what in ("sbp", "dbp") for who in ("ana", "rui", "eva")]
    rows = [[*high, *(x - 40 for x in low)] for high, low in zip(SORTED, SORTED[::-1], strict=True)]
    found = results("", as_csv([header, *rows]))
    assert [each["stats"]["icc3"] for each in found] == [consistency(SORTED)] * 2


def test_a_file_per_rater_of_ranks_or_of_bare_measurements():
    ranks = [
        as_csv([["wine", "place"], *zip("ABCDEFGHIJ", column, strict=True)])
        for column in zip(*RANKS, strict=True)
    ]
    bare = [as_csv([["mmHg"], *zip(column)]) for column in zip(*SORTED, strict=True)]
    assert result("level=continuous", *ranks)["icc3"] == consistency(RANKS)
    assert result("", *bare)["icc3"] == consistency(SORTED)


@pytest.mark.parametrize("rows", [sorted(RANKS), [[1, 1, 2], [2, 2, 2]]])
def test_one_two_three_that_the_raters_follow_is_a_question(rows):
    assert_all_three_are_offered(rows)


def test_two_numberings_of_the_items_are_no_raters():
    rows = study(30, 2, ["kissa", "koira"], skill=0.2)
    body = [[n + 1, (n ^ 1) + 1, *row] for n, row in enumerate(rows)]
    assert result("", as_csv([["rivi", "vuoro", "Ana", "Rui"], *body]))["raters"] == ["Ana", "Rui"]


@pytest.mark.parametrize("names", ["AB SD JK", "IP AB", "J N K", "AB NO WT"])
def test_initials_that_spell_a_header_word(names):
    rows = study(40, len(names.split()), list("123"))
    found = result("", as_csv([["#", *names.split()], *([n, *r] for n, r in enumerate(rows, 1))]))
    assert found["raters"] == names.split()
    assert found["kappa" if len(rows[0]) == 2 else "fleiss"] == pytest.approx(plain_kappa(rows))


def test_initials_that_spell_id_are_asked_about():
    file = as_csv(
        [["#", "AB", "ID", "JK"], *([n, *r] for n, r in enumerate(study(40, 3, "123"), 1))]
    )
    assert ["AB", "ID", "JK"] in [found[0]["raters"] for found in readings("", file)]


def test_a_real_id_and_deviation_beside_initials():
    body = [[n, a, b, round(abs(a - b) / 2**0.5, 2)] for n, (a, b, _) in enumerate(SORTED, 1)]
    assert result("", as_csv([["ID", "AB", "JK", "SD"], *body]))["raters"] == ["AB", "JK"]


@pytest.mark.parametrize("at", [0, 30])
@pytest.mark.parametrize("raters_in_rows", [False, True])
def test_an_outermost_item_in_a_category_of_its_own_is_kept(at, raters_in_rows):
    rows = study(30, 5, ["kissa", "koira"])
    rows.insert(at, ["lintu"] * 5)
    grid = [["Ana", "Rui", "Eva", "Leo", "Ada"], *rows]
    if raters_in_rows:
        questions = [f"Is {chr(945 + n // 6)}{'abcdef'[n % 6]}ix a pet?" for n in range(31)]
        grid = [["Name", *questions], *zip(*grid, strict=True)]
    found = result("", as_csv(grid))
    assert (found["n"], found["fleiss"]) == (31, pytest.approx(plain_kappa(rows)))


def test_a_second_header_row_of_one_word_is_no_item():
    rows = study(30, 4, ["kissa", "koira"])
    assert result("", as_csv([["Ana", "Rui", "Eva", "Leo"], ["Response"] * 4, *rows]))["n"] == 30


def test_whoever_settled_the_only_dispute_is_no_rater():
    rows = [*study(20, 2, ["yes", "no"], skill=1), ["yes", "no", "no"]]
    assert result("", as_csv([["Ana", "Rui", "Eva"], *rows]))["raters"] == ["Ana", "Rui"]


def test_a_long_run_of_one_label_or_of_gaps_is_no_cycle_of_a_design():
    rows = sorted(study(400, 3, ["exclude", "include"]))
    late = [["", *row[1:]] if n < 70 else row for n, row in enumerate(study(400, 3, "abc"))]
    for body in (rows, late):
        assert result("", as_csv([["Ana", "Rui", "Eva"], *body]))["raters"] == ["Ana", "Rui", "Eva"]


@pytest.mark.parametrize(
    "rows",
    [
        ["11", "11", "22", "22", "33", "44"],
        ["11", "11", "11", "11", "14", "33"],
        ["444", "444", "434", "444", "444", "222"],
        ["00000", "33333", "33333", "33233", "33333", "33333", "23333"],
    ],
)
@pytest.mark.parametrize("gap", [[], [[]]])
def test_an_outermost_item_with_rare_scores_is_no_summary(rows, gap):
    header = [f"Rater {n}" for n in range(1, len(rows[0]) + 1)]
    found = result("", as_csv([header, *rows[:-1], *gap, rows[-1]]))
    assert found["n"] == len(rows)
    assert found["fleiss" if header[2:] else "kappa"] == pytest.approx(plain_kappa(rows))


def test_bare_sums_of_one_digit_are_no_item():
    rows = ["11", "00", "10", "00", "11", "01", "11", "00", "00", "01"]
    assert result("", as_csv([["Ana", "Rui"], *rows, "45"]))["n"] == len(rows)


@pytest.mark.parametrize("gap", [[], [[]]])
def test_a_bare_count_of_one_digit_is_no_item(gap):
    rows = ["11", "00", "10", "00", "11", "01", "11", "00"]
    assert result("", as_csv([["Ana", "Rui"], *rows, *gap, "88"]))["n"] == len(rows)


@pytest.mark.parametrize("labels", [["ilo", "suru", "viha", "pelko", "inho"], list("12345")])
@pytest.mark.parametrize("raters", [2, 3])
def test_a_flawless_rater_of_a_balanced_design_is_no_item_number(labels, raters):
    chance, names = random.Random(0), ["Ana", "Rui", "Eva"][:raters]
    body = [
        [f"P{speaker}", label, *(chance.choice(labels + [label] * 15) for _ in names[1:])]
        for speaker in range(8)
        for label in labels
    ]
    chance.shuffle(body)
    found = result("", as_csv([["puhuja", *names], *body]))
    assert (found["raters"], found["n"]) == (names, 40)


def test_a_small_balanced_design_in_order_could_be_a_long_file():
    labels = ["ilo", "suru", "viha", "pelko"]
    body = [[f"P{speaker}", label, label] for speaker in range(3) for label in labels]
    body[0][2] = "suru"
    assert ask("", as_csv([["puhuja", "Ana", "Rui"], *body])).status == "question"


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("items", [4, 6, 10])
def test_the_item_numbers_of_a_small_long_file_are_no_ratings(items, seed):
    rows = study(items, 3, list("123"), seed, skill=0.9)
    body = [
        [n, name, label]
        for n, row in enumerate(rows, 1)
        for name, label in zip(["Ana", "Rui", "Eva"], row, strict=True)
    ]
    found = readings("", as_csv([["kohde", "kuka", "arvo"], *body]))
    assert pytest.approx(plain_kappa(rows)) in (each[0]["stats"].get("fleiss") for each in found)


def test_scores_that_add_up_alike_by_luck_are_no_votes():
    body = [[f"S{n}", *row] for n, row in enumerate(["222"] * 9 + ["132"])]
    assert ask("", as_csv([["id", "Ana", "Rui", "Eva"], *body])).status == "question"


@pytest.mark.parametrize("seed", range(5))
def test_blanks_for_items_not_given_are_no_votes(seed):
    rows = study(30, 3, list("345"), seed, skill=0.3)
    body = [[x * (at != n % 3) for at, x in enumerate(row)] for n, row in enumerate(rows)]
    outcome = ask("", as_csv([["Ana", "Rui", "Eva"], *body]))
    assert outcome.status == "question" or outcome.figures["results"][0]["raters"] == [
        "Ana",
        "Rui",
        "Eva",
    ]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        (["nnn"] * 18 + ["yyn"] * 3, "Eva"),
        (["nnn"] * 20 + ["nyy", "yny"], "Eva"),
        (["yyy"] * 6 + ["nyn"] * 6, "Eva"),
        (["yyy"] * 6 + ["nyn"] * 6 + ["nyy"], "Rui"),
    ],
)
def test_a_rater_who_all_but_never_varies_is_not_dropped_unasked(rows, name):
    assert_all_three_are_offered(rows)


def test_a_first_row_with_an_id_and_a_rare_label_is_no_header():
    rows = [["lintu"] * 3, *study(20, 3, ["kissa", "koira"])]
    assert result("", as_csv([f"S{n:02}", *row] for n, row in enumerate(rows)))["n"] == 21


def test_a_file_per_rater_of_whom_the_first_rated_few():
    rows = study(40, 2, ["kissa", "koira"])
    few = as_csv([["id", "eläin"], *([f"S{n}", a * (n < 12)] for n, (a, _) in enumerate(rows))])
    full = as_csv([["id", "eläin"], *([f"S{n}", b] for n, (_, b) in enumerate(rows))])
    assert result("", few, full)["kappa"] == pytest.approx(plain_kappa(rows[:12]))


GENOTYPES = [row.split() for row in "AA AA,AA aa,Aa Aa,aa aa,Aa aa,aa AA,Aa Aa,AA AA".split(",")]


def kappa_after(options, rows):
    return result(options, as_csv([["Rater 1", "Rater 2"], *rows]))["stats"]["kappa"]


@pytest.mark.parametrize(("source", "goal"), list(permutations(["AA", "Aa", "aa"], 2)))
def test_where_case_matters_a_merge_takes_the_labels_as_typed(source, goal):
    merged = [[goal if label == source else label for label in row] for row in GENOTYPES]
    found = kappa_after(f"case=keep merge={source}>{goal}", GENOTYPES)
    assert found == pytest.approx(plain_kappa(merged))


@pytest.mark.parametrize("label", ["AA", "Aa", "aa"])
def test_where_case_matters_only_the_label_as_typed_is_missing(label):
    kept = [row for row in GENOTYPES if label not in row]
    assert kappa_after(f"case=keep missing={label}", GENOTYPES) == pytest.approx(plain_kappa(kept))


def test_where_case_matters_a_label_can_be_renamed_to_itself():
    found = kappa_after("case=keep merge=AA>AA order=AA,Aa,aa coefficient=kappa", GENOTYPES)
    assert found == pytest.approx(plain_kappa(GENOTYPES))


def test_a_merge_finds_a_label_written_with_a_thousands_mark():
    rows = [
        [{"AA": "900", "Aa": "980", "aa": "1,050"}[label] for label in row] for row in GENOTYPES
    ]
    merged = [[label.replace("980", "1,050") for label in row] for row in rows]
    assert kappa_after("merge=980>1050", rows) == pytest.approx(plain_kappa(merged))


@pytest.mark.parametrize("names", ["yes,no,maybe", "pos,neg,neu", "maybe,include,exclude"])
def test_no_category_of_votes_is_dropped_for_one_short_row(names):
    votes = [[3, 0, 0], [0, 3, 0], [0, 0, 3], [1, 0, 2], [0, 1, 2], [2, 0, 1], [0, 2, 1], [2, 0, 0]]
    file = as_csv([["id", *names.split(",")], *([f"s{n}", *row] for n, row in enumerate(votes))])
    expected = krippendorff.alpha(value_counts=votes, level_of_measurement="nominal")
    assert result("", file)["alpha_nominal"] == pytest.approx(expected)


def test_counts_beside_unequal_votes_are_asked_about():
    votes = [[3, 0], [0, 5], [1, 1], [4, 0], [0, 2], [6, 1], [0, 3], [2, 0]]
    rows = [[f"s{n}", *row, int(n == 5)] for n, row in enumerate(votes)]
    found = readings("", as_csv([["id", "yes", "no", "maybe"], *rows]))
    assert {2, 3} <= {len(first["categories"]) for first, *_ in found}


@pytest.mark.parametrize("heading", ["Name", "Who"])
def test_a_student_who_answers_twice_does_not_turn_the_key_into_a_rater(heading):
    answers = list(zip(*study(12, 6, "ABCD"), strict=True))
    names = ["Answer key", "Ana", "Rui", "Eva", "Bo", "Ana"]
    rows = [[name, *own] for name, own in zip(names, answers, strict=True)]
    file = as_csv([[heading, *(f"Q{n}" for n in range(1, 13))], *rows])
    assert ask("", file).status == "question"
    marked = {each["name"]: each["stats"]["kappa"] for each in results("duplicates=last", file)}
    assert marked["Ana"] == pytest.approx(
        plain_kappa(list(zip(answers[0], answers[5], strict=True)))
    )
