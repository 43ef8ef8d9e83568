"""What real sheets have beside their ratings must not change the result, or must be asked about."""

import random
import statistics

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.support.asking import as_csv, ask, plain_kappa, readings, result, results, said, study

CHANCE = random.Random(3)
MEASURED = [
    [round(true + CHANCE.gauss(0, 3), 1) for _ in range(2)]
    for true in (CHANCE.gauss(50, 10) for _ in range(30))
]
SCORES = study(40, 2, [1, 2, 3, 4, 5])
WORDS = study(40, 2, ["cat", "dog", "bird"])
HEADER = ["ID", "Rater 1", "Rater 2"]


def numbered(rows, prefix=""):
    return [[f"{prefix}{n}", *row] for n, row in enumerate(rows, 1)]


def of_columns(figure, rows=MEASURED):
    return [round(figure(column), 2) for column in zip(*rows, strict=True)]


def assert_as_if_clean(found, rows=MEASURED):
    """ICC(3,1) of two raters is twice their covariance over the sum of their variances."""
    first, second = zip(*rows, strict=True)
    spread = statistics.variance(first) + statistics.variance(second)
    assert found["n"] == len(rows)
    assert found["icc3"] == pytest.approx(2 * statistics.covariance(first, second) / spread)


@pytest.mark.parametrize("gap", [[], [[]]])
@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    "figures", [[sum], [statistics.mean], [statistics.mean, statistics.stdev], [statistics.stdev]]
)
def test_untitled_figures_under_measurements_are_asked_about(gap, has_ids, figures):
    rows = [HEADER, *numbered(MEASURED), *gap, *(["", *of_columns(each)] for each in figures)]
    file = as_csv(row if has_ids else row[1:] for row in rows)
    assert ask("", file).status == "question"
    assert_as_if_clean(result("", file))
    assert 30 + len(figures) in [found[0]["n"] for found in readings("", file)]


def test_a_sum_under_more_rows_than_are_judged():
    rows = [[x + n % 7, y + n % 7] for n in range(40) for x, y in MEASURED]
    assert_as_if_clean(result("", as_csv([HEADER[1:], *rows, of_columns(sum, rows)])), rows)


@pytest.mark.parametrize("at", [0, 5, 15, 29])
@pytest.mark.parametrize("title", ["Mean", "Subtotal", "Summe:"])
def test_a_titled_summary_among_the_items_is_left_out_and_counted(at, title):
    rows = numbered(MEASURED)
    rows.insert(at, [title, *of_columns(statistics.mean, MEASURED[:at] or MEASURED)])
    assert_as_if_clean(result("", as_csv([HEADER, *rows])))
    assert "totals or means left out: 1" in said("", as_csv([HEADER, *rows]))


def test_a_word_that_is_rated_is_no_summary():
    names = ["mean", "total", "all", *(a + b for a in "bcdfg" for b in ("at", "ot", "ut"))]
    rows = [[name, *row] for name, row in zip(names, WORDS, strict=False)]
    assert result("", as_csv([["word", *HEADER[1:]], *rows]))["n"] == len(names)


def test_a_tally_under_the_scores_is_no_items():
    tally = [[n, *(own.count(n) for own in zip(*SCORES, strict=True))] for n in range(1, 6)]
    found = result("", as_csv([HEADER, *numbered(SCORES, "E"), [], *tally]))
    assert found["kappa"] == pytest.approx(plain_kappa(SCORES))


@pytest.mark.parametrize("name", ["Mean", "Total", "Mittelwert"])
def test_a_mean_in_a_long_file_is_no_rater(name):
    rows = [
        [n, who, value]
        for n, row in enumerate(MEASURED)
        for who, value in zip(("Ana", "Rui", name), (*row, sum(row) / 2), strict=True)
    ]
    assert_as_if_clean(result("", as_csv([["item", "rater", "score"], *rows])))


@pytest.mark.parametrize("heading", ["Patients", "Number of cases", "N patients"])
def test_a_count_named_after_its_items(heading):
    rows = [["yes", "yes", 40], ["yes", "no", 10], ["no", "yes", 5], ["no", "no", 45]]
    assert result("", as_csv([[*HEADER[1:], heading], *rows]))["kappa"] == pytest.approx(0.7)


@pytest.mark.parametrize(
    "header", [["ID", "Rater 1", "ID", "Rater 2"], "id_a code_a id_b code_b".split()]
)
def test_raters_side_by_side_with_their_own_ids(header):
    first, second = ([[f"P{n}", row[at]] for n, row in enumerate(WORDS)] for at in (0, 1))
    aligned, shifted = (
        as_csv([header, *(a + b for a, b in zip(first, own, strict=True))])
        for own in (second, second[1:] + second[:1])
    )
    assert result("", aligned)["kappa"] == pytest.approx(plain_kappa(WORDS))
    assert "same ids in different orders" in said("", shifted)


def test_rows_that_are_there_twice_are_asked_about():
    file = as_csv([HEADER, *numbered(WORDS), *numbered(WORDS[:5])])
    assert [found[0]["n"] for found in readings("", file)] == [40, 45]
    assert result("", file)["kappa"] == pytest.approx(plain_kappa(WORDS))


@pytest.mark.parametrize("code", [99999, 999.9, 9998, -9999, -99.9])
def test_a_far_off_code_among_measurements(code):
    assert_as_if_clean(result("", as_csv([HEADER, *numbered([[code, 51.2], *MEASURED])])))


@pytest.mark.parametrize("codes", [(-2, -2), (-8, -9), (97, 98), (8, 9), (-1, -2)])
def test_far_off_codes_among_scores(codes):
    file = as_csv([HEADER, *numbered([*SCORES[:9], [codes[0], 3], [2, codes[1]], *SCORES[9:]])])
    assert result("", file)["kappa"] == pytest.approx(plain_kappa(SCORES))


@pytest.mark.parametrize("steps", [[-2, 0, 2], [-2, 1, 2], [-2, -1, 1, 2, 3], [0, 1, 2, 3, 8, 9]])
def test_common_scores_are_no_far_off_codes(steps):
    assert result("", as_csv([HEADER, *numbered(study(40, 2, steps))]))["n"] == 40


def test_more_items_after_a_blank_row_are_no_tally():
    rows = numbered(study(8, 2, [1, 2]) + study(8, 2, [5, 6, 7]))
    assert ask("", as_csv([HEADER, *rows[:8], [], *rows[8:]])).figures["results"][0]["n"] == 16


@pytest.mark.parametrize("as_text", [1, 30])
def test_percentages_as_text_beside_shares(as_text):
    rows = [[x / 100, f"{y}%" if n < as_text else y / 100] for n, (x, y) in enumerate(MEASURED)]
    assert_as_if_clean(result("", as_csv([HEADER, *numbered(rows)])))


def spss(tmp_path, rows, *labels):
    names = ["rater1", "rater2"]
    pyreadstat.write_sav(
        pd.DataFrame(rows, columns=names),
        tmp_path / "x.sav",
        variable_value_labels=dict(zip(names, labels, strict=True)),
        variable_measure=dict.fromkeys(names, "ordinal"),
    )
    return "x.sav", (tmp_path / "x.sav").read_bytes()


STEPS = dict(enumerate(["Not once", "Hardly", "At times", "As a rule", "Without fail"], 1))


def test_a_labelled_code_off_the_scale_is_not_its_top_step(tmp_path):
    labels = STEPS | {9: "Cannot say"}
    file = spss(tmp_path, [*SCORES, [9, 1], [2, 9]], labels, labels)
    assert "Cannot say" in said("", file) and ask("", file).status == "question"
    found = result("", file)
    assert found["categories"] == list(STEPS.values()) and found["headline"] == "kappa_quadratic"
    assert found["kappa"] == pytest.approx(plain_kappa(SCORES))


def test_one_coding_stays_one_despite_a_mistyped_or_a_missing_label(tmp_path):
    mistyped = spss(tmp_path, SCORES, STEPS, STEPS | {5: "Withuot fail"})
    assert result("", mistyped)["kappa"] == pytest.approx(plain_kappa(SCORES))
    unlabelled = spss(tmp_path, [*SCORES, [6, 5]], STEPS, STEPS)
    assert result("", unlabelled)["kappa"] == pytest.approx(plain_kappa([*SCORES, [6, 5]]))


def test_a_question_outside_a_surveys_matrix_is_asked_about():
    ratings = study(12, 6, [1, 2, 3, 4, 5])
    header = ["StartDate", "ResponseId", "Q1", *(f"Q2_{n}" for n in range(1, 13))]
    rows = [
        ["2025-01-01 10:00", f"R_{n}", 1 + n % 2, *own]
        for n, own in enumerate(zip(*ratings, strict=True))
    ]
    assert ask("", as_csv([header, *rows])).status == "question"
    assert result("", as_csv([header, *rows]))["fleiss"] == pytest.approx(plain_kappa(ratings))


@pytest.mark.parametrize("names", ["Ana,Rui,Eva,,Bo,Li", "Ana,Ana,Rui,Rui,Eva,Eva"])
def test_the_key_stays_the_key_whatever_the_students_are_called(names):
    answers = study(12, 7, "ABCD")
    rows = zip(["Answer key", *names.split(",")], *answers, strict=True)
    found = results("", as_csv([["Name", *(f"Q{n}" for n in range(1, 13))], *rows]))
    assert found[0]["stats"]["kappa"] == pytest.approx(plain_kappa([row[:2] for row in answers]))


@pytest.mark.parametrize("title", ["Average", "All good", "Social media"])
@pytest.mark.parametrize("others", ["Review {} was long.", "Q{}"])
def test_an_item_with_ratings_in_words_is_no_summary_whatever_it_is_called(title, others):
    rows = [[title if n == 7 else others.format(n), *row] for n, row in enumerate(WORDS)]
    assert result("", as_csv([["text", *HEADER[1:]], *rows]))["n"] == 40


@pytest.mark.parametrize("ratings", [study(40, 3, "abc"), study(40, 3, [1, 2, 3])])
def test_a_rater_whose_name_means_sum_is_a_rater(ratings):
    names = ["Ana", "Rui", "Suma"]
    rows = [[n, *each] for n, row in enumerate(ratings) for each in zip(names, row, strict=True)]
    assert result("", as_csv([["item", "rater", "label"], *rows]))["raters"] == names


def test_one_large_measurement_is_no_sum():
    rows = [*MEASURED[:20], [900.5, 880.1], *MEASURED[20:]]
    assert ask("", as_csv([HEADER[1:], *rows])).status == "result"


def test_a_percentage_without_its_sign_is_no_share():
    rows = [[f"{x}%", f"{y}%"] for x, y in MEASURED] + [["1.7%", 1.5]]
    assert_as_if_clean(result("", as_csv([HEADER, *numbered(rows)])), [*MEASURED, [1.7, 1.5]])


def test_another_numbering_after_the_raters_is_not_theirs():
    rows = [[n, *row, 41 - n] for n, row in enumerate(WORDS, 1)]
    assert result("", as_csv([[*HEADER, "Random ID"], *rows]))["n"] == 40
    between = [[n, first, blinded, second] for n, first, second, blinded in rows]
    assert result("", as_csv([["ID", "Rater 1", "Blinded ID", "Rater 2"], *between]))["n"] == 40


def test_a_code_that_is_missing_in_one_variable_stays_a_score_in_another():
    pairs = zip([[9, 1], *study(39, 2, [0, 1])], study(40, 2, range(1, 10)), strict=True)
    header = ["seen_rater1", "seen_rater2", "pain_rater1", "pain_rater2"]
    found = results("", as_csv([header, *(seen + pain for seen, pain in pairs)]))
    assert [each["n"] for each in found] == [39, 40]


@pytest.mark.parametrize("other", [("Y", "N"), ("1", "0")])
def test_two_words_for_each_answer_are_asked_about(other):
    rows = study(40, 2, ["yes", "no"])
    written = [[other[label == "no"] for label in row] for row in rows[:20]] + rows[20:]
    assert result("", as_csv([HEADER, *numbered(written)]))["kappa"] == pytest.approx(
        plain_kappa(rows)
    )


@pytest.mark.parametrize(
    "forms", [("; ".join, ", ".join), (repr, repr), [lambda codes: str(np.array(codes))] * 2]
)
def test_sets_of_codes_however_they_are_written(forms):
    sets = [("cost",), ("time",), ("trust",), ("cost", "time"), ("time", "trust")]
    rows = study(40, 2, sets)
    clean, written = (
        as_csv(
            [
                HEADER,
                *numbered(
                    [form(codes) for form, codes in zip(own, row, strict=True)] for row in rows
                ),
            ]
        )
        for own in (["; ".join] * 2, forms)
    )
    assert result("", written)["alpha_masi"] == pytest.approx(result("", clean)["alpha_masi"])


def test_groups_in_merged_cells():
    rows = [[n, {0: "North", 20: "South"}.get(n, ""), *row] for n, row in enumerate(WORDS)]
    found = results("by=site", as_csv([["ID", "site", *HEADER[1:]], *rows]))
    assert [each["n"] for each in found] == [40, 20, 20]


def test_statas_floats_equal_its_doubles(tmp_path):
    frame = pd.DataFrame(SCORES, columns=["rater1", "rater2"]) / 10
    frame.astype({"rater1": "float32"}).to_stata(tmp_path / "x.dta", write_index=False)
    found = result("", ("x.dta", (tmp_path / "x.dta").read_bytes()))
    assert found["kappa"] == pytest.approx(plain_kappa(SCORES))


def test_two_files_of_one_name_are_asked_about():
    files = [
        (f"{name}.csv", as_csv([["id", "label"], *numbered(row[at:][:1] for row in WORDS)]))
        for name, at in (("Ana", 0), ("Rui", 1), ("Ana", 0))
    ]
    assert [ask("", *files[:n]).status for n in (2, 3)] == ["result", "question"]
