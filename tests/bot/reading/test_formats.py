"""Workbooks and statistics packages' files."""

import csv
import io
import random
import zipfile

import pyarrow.parquet
import pytest
import xlsxwriter

from bot.problems import Cause
from bot.reading.formats.delimited import delimited
from tests.support.asking import ask, plain_kappa, result, said, study

ROWS = study(30, 2, ["cat", "dog", 3])


def book(**sheets):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as workbook:
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 4, 2, row)
    return stream.getvalue()


def by_one(rater):
    return [["id", "code"], *([n + 1, row[rater]] for n, row in enumerate(ROWS))]


def test_a_sheet_per_rater_beside_a_codebook_and_the_consensus():
    codebook = [
        ["code", "meaning", "example"],
        ["cat", "a feline", "purrs"],
        ["dog", "a canine", "barks"],
    ]
    found = result("", book(Codebook=codebook, Ana=by_one(0), Rui=by_one(1), Consensus=by_one(0)))
    assert (found["raters"], found["kappa"]) == (["Ana", "Rui"], pytest.approx(plain_kappa(ROWS)))


def test_two_rounds_on_two_sheets_are_a_question():
    first, second = (
        [["id", "Ana", "Rui"], *([n + 1, *r] for n, r in enumerate(rows))]
        for rows in (ROWS, ROWS[::-1])
    )
    assert "Sheets: Pilot" in said("", book(Pilot=first, Main=second))
    assert ask("", book(Pilot=first, Main=second)).status == "question"
    assert result("sheet=main", book(Pilot=first, Main=second))["kappa"] == pytest.approx(
        plain_kappa(ROWS)
    )


def test_an_over_compressed_workbook_is_refused_unread():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/big.xml", "w") as part,
    ):
        for _ in range(401):
            part.write(bytes(1 << 20))
    assert "too large" in said("", stream.getvalue())


def test_ids_that_never_match_are_not_joined_by_position():
    files = [
        "id,label\n" + "".join(f"{p}{n},{row[0]}\n" for n, row in enumerate(ROWS)) for p in "ab"
    ]
    assert ask("", *files).status == "error" and "share no ids" in said("", *files)


@pytest.mark.parametrize("seed", range(10))
def test_ragged_empty_and_multi_line_rows_keep_their_cells_and_places(seed):
    chance, texts = random.Random(seed), ["a", "", "b, c", 'say "no"', "one\n\ntwo", "é"]
    rows = [chance.choices(texts, k=chance.choice([3] * 6 + [0, 1, 2, 5])) for _ in range(60)]
    csv.writer(written := io.StringIO()).writerows(rows)
    grid = delimited("", "sep=,\n" + written.getvalue())
    assert list(map(tuple, grid.rows(range(grid.height)))) == [
        (*row, *[""] * (grid.width - len(row))) for row in rows
    ]


@pytest.mark.parametrize("height", [50, 3500])
def test_small_and_large_grids_give_the_cells_that_were_written(height):
    chance = random.Random(height)
    rows = [chance.choices(["a", "b", "", "é"], k=3) for _ in range(height)]
    grid = delimited("", "sep=,\n" + "".join(",".join(row) + "\n" for row in rows))
    assert grid.columns([2]).column(0).tolist() == [row[2] for row in rows]
    assert grid.columns_at([7, 3]).rows() == [rows[7], rows[3]]
    assert grid.find(rows[0]).tolist() == [at for at, row in enumerate(rows) if row == rows[0]]
    assert not len(grid.find(["a", "b", "absent"]))


def test_lists_too_long_for_columns_stay_whole_beside_the_ratings():
    def flags(n):
        return '"[' + ", ".join(str((n >> at % 5) & 1) for at in range(2100)) + ']"'

    rows = "".join(f"{a},{b},{flags(n)}\n" for n, (a, b) in enumerate(ROWS))
    with_lists = ask("", "Coder 1,Coder 2,mask\n" + rows)
    without = ask("", "Coder 1,Coder 2\n" + "".join(f"{a},{b}\n" for a, b in ROWS))
    assert with_lists.figures["results"] == without.figures["results"]


def test_a_file_whose_only_rows_repeat_its_header_is_empty():
    names = ["id", "site", "tone_Ana", "topic_Ana", "topic_Rui", "risk_Ana"]
    stream = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({name: [name, None] for name in names}), stream)
    assert ask("", ("empty.parquet", stream.getvalue())).cause is Cause.EMPTY_FILE
