"""The sheet of disagreements, and the dataset that comes of it: each label with its own item."""

import io

import pytest
import xlsxwriter

from tests.support.asking import accepted, as_csv, ask, sheets_of, study

HEADER = ["id", "Ana", "Rui"]
AGREED = [[f"s{n}", label, label] for n, label in enumerate(["cat", "dog"] * 4)]


def sheets(rows, options=""):
    return sheets_of(
        accepted(options, as_csv(rows), view="disagreements").replies[0].attachment.content
    )


def sent_back(book, *decisions):
    """The final dataset's reply and rows, after these answers to the disputes."""
    for row, decision in zip(book["Disagreements"][1:], decisions, strict=True):
        row[-1] = decision
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as written:
        for name, rows in book.items():
            sheet = written.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    [reply] = ask("", ("back.xlsx", stream.getvalue())).replies
    [(_, *rows)] = sheets_of(reply.attachment.content).values()
    return reply.plain(), rows


@pytest.mark.parametrize("ids", [("07", "7"), ("aB", "Ab"), ("x", "x")])
def test_items_with_like_ids_each_get_their_own_decision(ids):
    rows = [HEADER, *AGREED, [ids[0], "cat", "dog"], [ids[1], "cat", "dog"]]
    _, final = sent_back(sheets(rows, "duplicates=separate"), "cat", "dog")
    assert [row[-2:] for row in final[-2:]] == [["cat", "adjudication"], ["dog", "adjudication"]]


def test_a_decision_keeps_its_case_where_case_matters():
    rows = [HEADER, *([n, a, b] for n, (a, b) in enumerate(["mm", "MM"] * 4 + ["mM", "Mm"], 1))]
    _, final = sent_back(sheets(rows, "case=keep"), "m", "M")
    assert [row[-2] for row in final] == list("mM" * 5)


def test_a_set_of_codes_is_known_in_any_order():
    labels = ["cost", "time", "cost; time"]
    rows = [
        HEADER,
        *([f"s{n}", each, each] for n, each in enumerate(labels * 3)),
        ["t", "cost", "time"],
    ]
    words, final = sent_back(sheets(rows, "level=sets"), "Time;cost")
    assert final[-1][-2] == "cost; time" and "spelling" not in words


@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *AGREED, ["s8", "cat", "dog"]],
        [["id", "cat", "dog"], *([f"s{n}", 3 - 3 * (n % 2), 3 * (n % 2)] for n in range(8)), ["s8", 2, 1]],
    ],
    ids=["ratings", "votes"],
)  # fmt: skip
def test_overruling_an_agreed_item_is_adjudication(rows):
    book = sheets(rows, "" if rows[0] == HEADER else "layout=counts")
    book["All items"][1][-1] = "dog"
    words, final = sent_back(book, "cat")
    assert [row[-2:] for row in final[:3]] == [
        ["dog", "adjudication"],
        ["dog", "agreement"],
        ["cat", "agreement"],
    ]
    assert "agreement (n = 7), adjudication (n = 2)" in words


@pytest.mark.parametrize("unrated", ["pet", "toy"])
def test_variables_share_their_columns_when_an_id_repeats(unrated):
    pets, toys = study(12, 2, ["cat", "dog"]), study(12, 2, ["ball", "rope"], 1)
    rows = [[f"s{n}", f"A long note about item {n}", *pets[n], *toys[n]] for n in range(12)]
    again = ["cat", "cat", "", ""] if unrated == "toy" else ["", "", "ball", "ball"]
    header = ["id", "text", "pet_Ana", "pet_Rui", "toy_Ana", "toy_Rui"]
    names, *items = sheets([header, *rows, [*rows[0][:2], *again]])["All items"]
    shown = [tuple(row[names.index(name)] for name in ("id", "text")) for row in items]
    assert len(shown) == 25 and set(shown) == {tuple(row[:2]) for row in rows}


def test_an_item_that_nobody_rated_is_listed_for_each_variable():
    pets, toys = study(12, 2, ["cat", "dog"]), study(12, 2, ["ball", "rope"], 1)
    rows = [[f"s{n}", *pets[n], *toys[n]] for n in range(12)]
    header = ["id", "pet_Ana", "pet_Rui", "toy_Ana", "toy_Rui"]
    items = sheets([header, *rows[:6], ["lost", "", "", "", ""], *rows[6:]])["All items"]
    assert [row[0] for row in items if row[1] == "lost" and row[-2] == "not rated"] == [
        "pet",
        "toy",
    ]


def test_an_item_has_one_row_for_each_occasion():
    days = [study(12, 2, ["cat", "dog"], seed, 0.4) for seed in (1, 2)]
    rows = [
        [f"s{n}", rater, session, label]
        for session, day in enumerate(days, 1)
        for n, labels in enumerate(day)
        for rater, label in zip(["Ana", "Rui"], labels, strict=True)
    ]
    book = sheets([["item", "rater", "session", "label"], *rows])
    assert [row[2:4] for row in book["All items"][1:]] == days[0] + days[1]
    assert len(book["Disagreements"]) - 1 == sum(a != b for a, b in days[0] + days[1])


def test_an_item_has_one_row_however_many_are_held_against_a_key():
    ratings = study(12, 3, ["cat", "dog"], skill=0.4)
    rows = [["id", "Gold", "Ana", "Rui"], *([f"s{n}", *row] for n, row in enumerate(ratings))]
    assert [row[:4] for row in sheets(rows, "key=Gold")["All items"]] == rows


def test_an_empty_set_of_codes_does_not_look_like_a_gap():
    rows = [
        HEADER,
        *([f"s{n}", *pair] for n, pair in enumerate([["[]", "time"], ["cost; time", "cost"]] * 4)),
    ]
    assert sheets(rows, "level=sets")["All items"][1][:4] == ["s0", "∅", "time", "disagreement"]


def test_confusions_of_categories_with_long_like_names_stay_apart():
    design, people = (f"Excluded because of the wrong study {end}" for end in ("design", "sample"))
    pairs = [["Included"] * 2] * 9 + [[design, "Included"]] * 9 + [["Included", people]] * 2
    file = as_csv([HEADER, *([f"s{n}", *pair] for n, pair in enumerate(pairs))])
    lines = accepted("", file, view="disagreements").replies[0].plain().splitlines()
    found = [("design" in line, line[-1]) for line in lines if "↔" in line]
    assert found == [(True, "9"), (False, "2")]


def test_an_occasion_with_one_rater_keeps_its_ratings():
    first = study(12, 2, ["cat", "dog"], skill=0.4)
    rows = [
        [f"s{n}", who, 1, row[at]]
        for n, row in enumerate(first)
        for at, who in enumerate(HEADER[1:])
    ]
    rows += [[f"s{n}", "Ana", 2, "cat"] for n in range(12, 18)]
    options = "item=item rater=rater occasion=session label=label"
    items = sheets([["item", "rater", "session", "label"], *rows], options)["All items"]
    assert [row[1:] for row in items[13:]] == [
        [f"s{n}", "cat", "", "rated once", "cat"] for n in range(12, 18)
    ]
