"""What people copy into a paper: the paragraph, the documents, the workbook and the lines of code."""

import io
import re
from contextlib import redirect_stdout

import docx
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tests.support.asking import accepted, as_csv, ask, plain_kappa, result, said, sheets_of, study

GRADES = ["low", "medium", "high"]
TABLE = "20 5 1 / 9 15 6 / 4 2 18"


def wide(rows):
    header = ["id", *["Ana", "Rui", "Eva", "Tom"][: len(rows[0])]]
    return as_csv([header, *([f"P{n}", *row] for n, row in enumerate(rows))])


def apa(value):
    return f"{value:.2f}".replace("0.", ".")


def attachment(*arguments, view):
    return next(r.attachment for r in ask(*arguments, view=view).replies if r.attachment).content


def two_variables():
    tone, topic = study(40, 2, ["kind", "harsh"], seed=1), study(40, 2, ["a&b", "c_d"], seed=2)
    header = ["id", "tone_Ana", "tone_Rui", "50% topic_Ana", "50% topic_Rui"]
    rows = ([n, *a, *b] for n, (a, b) in enumerate(zip(tone, topic, strict=True)))
    return as_csv([header, *rows]), plain_kappa(tone), plain_kappa(topic)


def test_each_weighted_kappa_stands_beside_its_own_name():
    rows = study(60, 2, GRADES, seed=7, skill=0.5)
    first, second = zip(*rows, strict=True)
    linear, quadratic = (
        apa(cohen_kappa_score(first, second, labels=GRADES, weights=weights))
        for weights in ("linear", "quadratic")
    )
    words = said("", wide(rows), view="report")
    assert linear != quadratic
    assert re.search(rf"Coefficient: [^.]*[Qq]uadratic.*The result, κw = {quadratic}", words)
    assert re.search(rf"[Ll]inear[^.]*: κw = {linear}", words)


def test_the_mean_difference_names_its_direction():
    rows = [[100 + 3.1 * n + (n % 3), 95 + 3.1 * n] for n in range(30)]
    assert "(Ana minus Rui) was 6.0" in said("", wide(rows), view="report")


def test_the_bias_sentence_names_the_rater_who_reads_higher():
    rows = [[100 + 3.1 * n + (n % 3), 95 + 3.1 * n] for n in range(30)]
    assert re.search(r"Ana reads 6.0+ higher than Rui", said("", wide(rows)))
    assert re.search(r"Rui reads 6.0+ higher than Ana", said("", wide([row[::-1] for row in rows])))


def test_the_paragraph_says_what_was_done_to_the_data():
    rows = study(30, 4, ["in", "maybe", "out"], seed=3)
    for n, row in enumerate(rows):
        row[n % 3] = ""
    words = accepted("merge=maybe>out without=Tom", wide(rows), view="report").replies[0].plain()
    assert all(part in words for part in ("maybe → out", "Tom", "Ratings per item: 2."))


def test_a_column_that_is_not_used_is_named():
    rows = [
        [n, f"A long remark about the item number {n}", *row]
        for n, row in enumerate(study(20, 2, GRADES))
    ]
    assert re.search(
        "Not used: .*remark", said("", as_csv([["id", "remark", "Ana", "Rui"], *rows]))
    )


@pytest.mark.parametrize(
    ("rule", "kept"), [("first", [["yes", "yes"]]), ("last", [["no", "yes"]]), ("drop", [])]
)
def test_the_chosen_one_of_two_ratings_counts(rule, kept):
    rows = [["yes", "yes"], *study(20, 2, ["yes", "no"])]
    long = [
        [f"i{n}", who, label]
        for n, row in enumerate(rows)
        for who, label in zip(("Ana", "Rui"), row, strict=True)
    ]
    file = as_csv([["item", "rater", "label"], *long, ["i0", "Ana", "no"]])
    expected = plain_kappa([*kept, *rows[1:]])
    assert result(f"duplicates={rule}", file)["stats"]["kappa"] == pytest.approx(expected)


def test_the_commonest_spelling_names_a_category():
    rows = [["Yes", "Yes"]] * 8 + [["YES ", "No"]] + [["No", "No"]] * 6
    assert result("", wide(rows))["categories"] == ["Yes", "No"]


def test_ratings_without_a_partner_are_counted_as_left_out():
    rows = [*study(12, 2, ["yes", "no"]), ["yes", ""], ["", "no"]]
    ids, unpaired = ask("", wide(rows)).figures["left_out"]
    assert (ids["cells"], unpaired["cells"]) == (14, 2)


def test_the_paragraph_gives_the_range_of_several_results():
    file, *values = two_variables()
    low, high = map(apa, sorted(values))
    assert low != high and f"ranged from {low} to {high}" in said("", file, view="report")


def against_a_reference():
    rows = [["yes", "yes"]] * 30 + [["yes", "no"]] * 10 + [["no", "yes"]] * 6 + [["no", "no"]] * 54
    return "key=Ana", wide(rows)


def test_sensitivity_and_specificity_keep_their_names():
    words = said(*against_a_reference(), view="report")
    assert re.search(r"Sensitivity for “yes”: 75", words) and re.search(r"Specificity: 90", words)


def test_the_workbook_has_the_score_and_the_cells_the_right_way_round():
    sheets = sheets_of(attachment(*against_a_reference(), view="export"))
    header, summary = sheets["Summary"]
    assert summary[header.index("Score")] == 84
    assert ["Ana", "Rui", "yes", "no", 10] in [row[1:6] for row in sheets["Table"]]


def test_the_table_gives_the_observed_agreement():
    assert "| 100 | 85.0 | .70 |" in attachment("40 10 5 45", view="markdown").decode()


def test_the_word_document_has_the_table_the_figure_and_the_references():
    file, tone, topic = two_variables()
    paper = docx.Document(io.BytesIO(attachment("", file, view="word")))
    header, *rows = ([cell.text for cell in row.cells] for row in paper.tables[0].rows)
    shown = {row[0]: (row[header.index("N")], row[header.index("κ")]) for row in rows}
    assert shown == {"tone": ("40", apa(tone)), "50% topic": ("40", apa(topic))}
    assert len(paper.inline_shapes) == 1
    assert any(each.text.startswith("Cohen, J. (1960)") for each in paper.paragraphs)


@pytest.mark.parametrize(
    ("view", "row"), [("latex", r"50\% topic & 40 &"), ("markdown", "| 50% topic | 40 |")]
)
def test_names_stay_text_in_a_table(view, row):
    file, _, topic = two_variables()
    [line] = [each for each in attachment("", file, view=view).decode().splitlines() if row in each]
    assert apa(topic) in line


def test_the_workbook_is_tidy_and_holds_real_numbers():
    file, tone, topic = two_variables()
    sheets = sheets_of(attachment("", file, view="export"))
    header, *rows = sheets["Summary"]
    assert [row[header.index("Value")] for row in rows] == pytest.approx([tone, topic])
    assert all(isinstance(row[header.index("Lower limit")], float) for row in rows)
    assert "How the data were read" in sheets
    for header, *rows in sheets.values():
        assert all(header) and len(set(header)) == len(header) and all(map(any, rows))


@pytest.mark.parametrize(("view", "opening"), [("pdf", b"%PDF"), ("svg", b"<?xml")])
def test_a_chart_comes_for_print(view, opening):
    assert attachment(TABLE, view=view).startswith(opening)


def test_labels_that_cannot_be_drawn_are_numbered():
    assert re.search(r"\[\d\] 猫", said("", wide(study(30, 2, ["猫", "dog"])), view="chart"))


def lines_of(language, *arguments):
    first, *rest = ask(*arguments, view="code").replies
    blocks = [block.text for block in first.blocks]
    return blocks[blocks.index(language) + 1], rest[0].attachment.content if rest else b""


SCORES = [[round(n * 1.7 + (n * r % 5) / 2, 1) for r in (1, 2, 3)] for n in range(25)]
REPRODUCED = {
    "kappa": (TABLE,),
    "kappa_linear": (f"{TABLE} weights=linear",),
    "kappa_quadratic": ("", wide(study(40, 2, GRADES))),
    "alpha_ordinal": ("", wide(study(40, 3, GRADES))),
    "alpha_nominal": ("coefficient=alpha_nominal", wide(study(40, 3, ["cat", "dog", "cow"]))),
    "alpha_interval": ("coefficient=alpha_interval", wide(SCORES)),
    "w": ("level=ranks", wide([row[:2] for row in SCORES])),
    "icc2": ("", wide(SCORES)),
    "icc3k": ("coefficient=icc3k", wide(SCORES)),
}


@pytest.mark.parametrize("key", REPRODUCED)
def test_the_python_lines_print_the_coefficient(key, tmp_path, monkeypatch):
    lines, data = lines_of("Python", *REPRODUCED[key])
    (tmp_path / "ratings.csv").write_bytes(data)
    monkeypatch.chdir(tmp_path)
    with redirect_stdout(io.StringIO()) as printed:
        exec(lines, {})
    assert float(printed.getvalue()) == pytest.approx(result(*REPRODUCED[key])["stats"][key])


def test_the_r_lines_give_each_function_the_orientation_that_it_takes():
    """R fills a matrix by columns, and irr::kripp.alpha takes raters × items."""
    assert "c(20, 5, 1, 9, 15, 6, 4, 2, 18), nrow = 3, byrow = TRUE" in lines_of("R", TABLE)[0]
    lines, data = lines_of("R", *REPRODUCED["alpha_ordinal"])
    assert np.loadtxt(io.BytesIO(data), delimiter=",").shape == (40, 3)
    assert "kripp.alpha(cbind(t(x)" in lines


@pytest.mark.parametrize("view", ["word", "pdf"])
def test_a_figure_of_very_many_results_says_that_it_has_the_first(view):
    rows = study(8, 131, ["A", "B", "C"])
    file = as_csv([["key", *(f"student {n}" for n in range(130))], *rows])
    reply = ask("", file, view=view, figures=False).replies[0]
    words = reply.plain()
    if view == "word":
        words = " ".join(
            p.text for p in docx.Document(io.BytesIO(reply.attachment.content)).paragraphs
        )
    assert "the first 100 of 130" in words


def test_the_paragraph_counts_all_items_and_claims_no_pairing_of_separate_ones():
    rows = [
        [f"s{n}", key, *(answer if n // 20 == student else "" for student in range(3))]
        for n, (key, answer) in enumerate(study(60, 2, ["cat", "dog"]))
    ]
    file = as_csv([["id", "Gold", "Ana", "Rui", "Eva"], *rows])
    words = accepted("key=Gold raters=Ana,Rui,Eva", file, view="report").replies[0].plain()
    assert "comprised 60 items and 3 raters" in words and "paired t" not in words


@pytest.mark.parametrize("with_gaps", ["arm", "leg"])
def test_the_paragraph_says_which_variable_each_method_is_for(with_gaps):
    header = ["id", *(f"{name}_rater{n}" for name in ("arm", "leg") for n in (1, 2, 3))]
    rows = [[f"s{n}", *row, *(3 * value for value in row)] for n, row in enumerate(SCORES)]
    rows[5][header.index(f"{with_gaps}_rater2")] = ""
    words = accepted("", as_csv([header, *rows]), view="report").replies[0].plain()
    methods = dict(re.findall(r"(arm|leg) — ((?:(?! (?:arm|leg) — ).)*)", words))
    assert [name for name, method in methods.items() if "REML" in method] == [with_gaps]
    assert "Ratings per item: 2 to 3" in words
