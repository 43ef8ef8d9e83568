"""What each view says, and that it fits."""

import csv
import io
import zipfile

import pytest

from bot.i18n import voice
from bot.preferences import LANGUAGES
from bot.presentation.problems import MESSAGES
from bot.presentation.spreadsheets import spreadsheet
from bot.problems import Cause
from bot.reply import Style
from tests.support.asking import accepted, as_csv, ask, said, sheets_of, study, with_first_choices

LONG = [f"Очень длинное название категории {n}" for n in range(200)]


def rated(rows):
    return as_csv([[f"coder {n}" for n in range(len(rows[0]))], *rows])


DATA = {
    "table": ["40 10 5 45"],
    "huge counts": ["400000000000 100000000000 50000000000 450000000000"],
    "undefined": ["25 0 0 0"],
    "reported": ["po=.8 pe=.51 n=100"],
    "ordinal": ["", rated(study(40, 2, list("12345")))],
    "200 categories": ["", rated(study(3000, 2, LONG))],
    "panel": ["", rated(study(20, 15, LONG[:3]))],
    "gaps": ["A: y y - n\nB: y n n n\nC: y y n -"],
    "measurements": ["level=continuous\nA: 9 6 8 7.5\nB: 8 5 8 6"],
    "votes": ["", "photo,oak,ash\n1,3,0\n2,1,2\n3,0,3\n4,3,0\n5,2,1\n"],
    "attributes": ["", as_csv([[f"{LONG[n]}_{r}" for n in range(30) for r in "AB"], *(
        [label for n in range(30) for label in study(25, 2, ["y", "n"], n)[row]] for row in range(25)
    )])],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "figures"),
    [
        ("40 10 5 45", "0.7000|85.00%|50.00%|0.0714|0.560 to 0.840|PABAK 0.700|Substantial (0.61 to 0.80)|z = 7.04, p < 0.001"),
        ("[[20, 5], [10, 15]]", "0.4000|0.1296|0.146 to 0.654|z = 2.89, p = 0.004|Fair|N = 50"),
        ("15 2 3 / 1 3 2 / 0 1 3", "70.00%|0.4727|p < 0.001|Moderate"),
        ("po=.75 pe=.25", "0.6667"), ("po=.3 pe=.2", "0.1250"), ("po=.8 pe=.51", "0.5918"),
        ("n=100 yes1=60 yes2=55 both=45", "0.4898|45  15|10  30"),
        ("999 1 0 1000", "0.9990|99.9500%"), ("level=continuous\nA: 1 2\nB: 2 1", "items do not differ"),
        ("1 1 1 100000", "99.99800%"), ("80 10 5 5", "kappa paradox"), ("3 17 14 6", "less than chance"), ("4 1 1 4", "does not rule that out|More items"),
        ("17 3 0 0", "same answer throughout|z and p are undefined"), ("25 0 0 0", "undefined|100.00%"),
        ("20 5 10 15", "below the usual target"), ("22 3 3 22", "does not rule out less"), ("4 0 6 6", "p and the interval disagree"),
        ("30 2 12 / 3 30 1 / 14 2 30", "Confusing “1” with “3” costs most"),
    ],
)  # fmt: skip
def test_the_card(text, figures):
    card = said(text)
    assert [figure for figure in figures.split("|") if figure not in card] == []


def test_the_large_sample_interval_needs_ten_of_each():
    assert "0.0600: 0.682 to 0.918" in said("45 5 5 45") and "0.0572\n" in said("46 4 5 45")
    assert "Large-sample interval" in said("46 4 5 45", view="steps")


@pytest.mark.parametrize("name", DATA)
def test_every_view_fits_a_message(name):
    language = list(LANGUAGES)[list(DATA).index(name) % len(LANGUAGES)]
    text, *files = DATA[name]
    text = with_first_choices(text, *files)
    for view in (
        "card",
        "details",
        "report",
        "code",
        "steps",
        "disagreements",
        "export",
        "chart",
        "latex",
        "markdown",
        "fix",
    ):
        outcome = ask(text, *files, view=view, language=language, figures=view == "card")
        assert outcome.status == "result" or view in ("fix", "report", "latex", "markdown")
        for reply in outcome.replies:
            whole = [block for block in reply.blocks if block.text]
            assert [block for _, block in reply.laid_out()] == whole
            lines = [line for b in whole if b.style is Style.MONO for line in b.text.split("\n")]
            assert max(map(len, lines), default=0) <= 30


def test_what_a_message_cannot_hold_is_attached():
    assert ask(*DATA["200 categories"], view="details").is_abridged
    [attached] = ask(*DATA["200 categories"], view="export").replies
    assert len(sheets_of(attached.attachment.content)["Categories"]) == 201


def test_items_that_only_one_person_rated_are_listed():
    file = "id,text,A,B\n1,one two three,y,y\n2,four five six,maybe,\n3,seven eight nine,n,y\n4,a b c,n,n\n"
    rows = sheets_of(ask("", file, view="disagreements").replies[0].attachment.content)[
        "Disagreements"
    ]
    assert rows[1:] == [
        ["2", "four five six", "maybe", "", "rated once", ""],
        ["3", "seven eight nine", "n", "y", "disagreement", ""],
    ]


def test_users_text_never_becomes_a_formula():
    cells = ["=1+1", "{=A1}", "@SUM(A1)", "+cmd", "<r>x</r>", "-3"]
    small = spreadsheet("s", "Sheet", [cells], voice("en")).content
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(small)).read("xl/worksheets/sheet1.xml")
    assert [cell.strip() for cell in sheets_of(small)["Sheet"][0]] == cells
    large = spreadsheet("s", "Sheet", [cells] * 20_000, voice("de")).content.decode()
    first = next(csv.reader(io.StringIO(large), delimiter=";"))
    assert first == ["\ufeff'=1+1", "{=A1}", "'@SUM(A1)", "'+cmd", "<r>x</r>", "-3"]


def test_every_cause_has_its_words():
    assert set(MESSAGES) == set(Cause)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("labels", [["cat", "dog", "fox"], ["3", "4", "5"]])
@pytest.mark.parametrize(
    ("options", "raters", "rare"),
    [("", 2, ["", "{}"]), ("key=coder0", 3, ["{label}", "{label}", "{}"])],
    ids=["beside a gap", "by one of those held against a key"],
)
def test_an_undisputed_item_keeps_its_label_whatever_is_rare(options, raters, rare, labels, seed):
    strays = ["ant", "bee", "zebu"] if labels[0].isalpha() else ["1", "2", "6"]
    rows = study(30, raters, labels, seed)
    rows += [[cell.format(each, label=labels[0]) for cell in rare] for each in strays[seed % 3 :]]
    file = as_csv(
        [
            ["id", *(f"coder{n}" for n in range(raters))],
            *([f"s{n}", *row] for n, row in enumerate(rows)),
        ]
    )
    sheet = accepted(f"{options} level=nominal", file, view="disagreements").replies[0].attachment
    header, *items = sheets_of(sheet.content)["All items"]
    given = [{row[at] for at, name in enumerate(header) if "coder" in name} - {""} for row in items]
    assert [row[-1] for row in items] == [min(own) if len(own) == 1 else "" for own in given]
