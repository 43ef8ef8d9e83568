"""Tools' exports, nested JSON, archives, and files whose size is in their raters."""

import io
import json
import random
import zipfile

import pandas as pd
import pytest

from tests.support.asking import as_csv, ask, plain_kappa, result, results, said, study

ROWS = study(24, 2, ["spam", "ham", "unsure"])
RATERS = ("ana", "rui")
RATINGS = [(n, r, x) for n, row in enumerate(ROWS) for r, x in zip(RATERS, row, strict=True)]


def zipped(**files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"{name}.csv", content)
    return "ratings.zip", stream.getvalue()


def own(rater):
    return {f"m{n}": label for n, name, label in RATINGS if name == rater}


def label_studio(**value):
    def annotation(by, label):
        chosen = {"from_name": "kind", "to_name": "text", "type": "choices"}
        return {"completed_by": by, "result": [chosen | {"value": {"choices": [label]}} | value]}

    return json.dumps(
        [
            {"id": n, "data": {"text": f"m{n}"}, "annotations": list(map(annotation, (1, 2), row))}
            for n, row in enumerate(ROWS)
        ]
    )


def prodigy():
    tasks = (
        {"text": f"m{n}", "_input_hash": n, "_task_hash": -n, "accept": [label]}
        | {"answer": "accept", "_annotator_id": f"mail-{rater}", "_view_id": "choice"}
        for n, rater, label in RATINGS
    )
    return "\n".join(map(json.dumps, tasks))


def mturk():
    header = "HITId,AssignmentId,WorkerId,AssignmentStatus,WorkTimeInSeconds,Input.by,Answer.kind"
    body = (
        [f"H{n}", f"A{n}{rater}", rater, "Approved", 9 + n % 7, "Li, A; Roy, B; Oz, C", label]
        for n, rater, label in RATINGS
    )
    return as_csv([header.split(","), *body])


FILES = {
    "Label Studio": [label_studio()],
    "Prodigy": [prodigy()],
    "MTurk": [mturk()],
    "by rater, then item": [json.dumps({rater: own(rater) for rater in RATERS})],
    "by item, then rater": [
        json.dumps({f"m{n}": dict(zip(RATERS, row, strict=True)) for n, row in enumerate(ROWS)})
    ],
    "a file keyed by id for each": [(f"{rater}.json", json.dumps(own(rater))) for rater in RATERS],
    "a bare list for each": [(f"{r}.json", json.dumps([*own(r).values()])) for r in RATERS],
    "a ZIP": [zipped(**{r: as_csv([["id", "label"], *own(r).items()]) for r in RATERS})],
}


@pytest.mark.parametrize("name", FILES)
def test_the_ratings_come_back(name):
    found = result("", *FILES[name])
    assert (found["n"], found["kappa"]) == (len(ROWS), pytest.approx(plain_kappa(ROWS)))


def test_parquet(tmp_path):
    (tmp_path / "a.csv").write_text(as_csv([["item", "rater", "label"], *RATINGS]))
    pd.read_csv(tmp_path / "a.csv").to_parquet(tmp_path / "a.parquet")
    found = result("", ("a.parquet", (tmp_path / "a.parquet").read_bytes()))
    assert found["kappa"] == pytest.approx(plain_kappa(ROWS))


def test_spans_are_refused_by_name():
    spans = label_studio(type="labels", value={"start": 0, "end": 2, "labels": ["PER"]})
    assert "text spans" in said("", spans)


def test_a_zip_counts_as_its_files():
    files = {f"r{n}": as_csv([["id", "label"], *own("ana").items()]) for n in range(11)}
    assert ask("", zipped(**files)).status == "error"


def test_a_crowd_keeps_its_raters_however_many_the_items():
    chance, rows = random.Random(0), study(20_001, 3, ["yes", "no"])
    body = [
        [f"i{n}", f"w{worker}", label]
        for n, row in enumerate(rows)
        for worker, label in zip(chance.sample(range(500), 3), row, strict=True)
    ]
    found = result("", as_csv([["item", "worker", "label"], *body]))
    assert (len(found["raters"]), found["fleiss"]) == (500, pytest.approx(plain_kappa(rows)))


def test_a_form_may_have_more_respondents_than_a_file_has_columns():
    rows = study(12, 2100, ["happy", "sad", "angry"])
    header = ["Timestamp", *(f"Clip {n}" for n in range(1, 13))]
    answers = enumerate(zip(*rows, strict=True))
    body = ([f"2025-03-10 {at // 99:02}:{at % 60:02}", *each] for at, each in answers)
    found = result("", as_csv([header, *body]))
    assert (found["n"], found["fleiss"]) == (12, pytest.approx(plain_kappa(rows)))


def test_a_form_that_repeats_its_questions_has_a_variable_for_each():
    real, strong = study(9, 7, ["Yes", "No"]), study(9, 7, ["low", "mid", "top"], 1)
    header = ["Timestamp", *["Is it real?", "Which kind is it?"] * 9]
    body = (
        [f"2025-03-10 09:0{at}", *(own[n][at] for n in range(9) for own in (real, strong))]
        for at in range(7)
    )
    assert [each["stats"]["fleiss"] for each in results("", as_csv([header, *body]))] == [
        pytest.approx(plain_kappa(rows)) for rows in (real, strong)
    ]


def test_varied_lists_of_short_codes_are_not_prose():
    chance = random.Random(0)

    def codes():
        return ", ".join(map(str, chance.sample(range(1, 9), chance.choice([1, 3, 3, 4]))))

    lists = [[codes(), codes()] for _ in range(40)]
    assert result("", as_csv([["annotator1", "annotator2"], *lists]))["headline"] == "alpha_masi"


def test_a_legend_in_the_headers_does_not_make_them_ids():
    rows = study(60, 3, ["0", "1"])
    header = [f"Keep? 1=Yes, 0=No ({name})" for name in ("Ana", "Rui", "Eva")]
    body = ([*row, row.count("1"), int(row.count("1") > 1)] for row in rows)
    found = result("", as_csv([[*header, "keep_score", "keep_this"], *body]))
    assert found["fleiss"] == pytest.approx(plain_kappa(rows))
