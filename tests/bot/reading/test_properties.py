"""What holds for every file: its cells are accounted for, and agreement decides nothing."""

import csv
import io
import json
import math
import random
from pathlib import Path

import pytest

from bot.options import parse_options, split_options
from bot.reading import LocalFile, cells, grids_of, read_files
from tests.support.asking import accepted, as_csv, ask, results, study, with_first_choices

CASES = sorted(Path(__file__).with_name("cases").glob("*.csv"))
LABELS = ["include", "exclude", "maybe"]


def wide(rows):
    return [["id", "Ana", "Rui", "Eva"], *([f"s{n}", *row] for n, row in enumerate(rows))]


def numbered(rows):
    header = ["id", "coder 1", "coder 2", "coder 3", "note"]
    return [header, *([n, *row, f"seen on day {n} of the study"] for n, row in enumerate(rows, 1))]


def long(rows):
    body = ([f"s{n}", f"r{at}", x] for n, row in enumerate(rows) for at, x in enumerate(row))
    return [["item", "rater", "label"], *body]


def variables(rows):
    header = [f"{name}_coder{at}" for name in ("topic", "tone") for at in (1, 2, 3)]
    return [header, *([*own, *other] for own, other in zip(rows, rows[::-1], strict=True))]


def form(rows):
    answers = ([f"R{at}", *own] for at, own in enumerate(zip(*rows, strict=True)))
    return [["Rater", *(f"Q{n}" for n in range(len(rows)))], *answers]


LAYOUTS = (wide, numbered, long, variables, form)


def counted(file):
    return [(each["name"], each["n"], each["raters"]) for each in results("", file)]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(4))
def test_shuffling_raters_labels_changes_nobody_and_nothing_that_is_counted(layout, seed):
    rows, chance = study(40, 3, LABELS, seed, skill=0.9), random.Random(seed)
    columns = [list(column) for column in zip(*rows, strict=True)]
    for column in chance.sample(columns, 1 + seed % 3):
        chance.shuffle(column)
    shuffled = list(zip(*columns, strict=True))
    assert counted(as_csv(layout(shuffled))) == counted(as_csv(layout(rows)))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(3))
def test_the_ledger_adds_up_to_the_cells_sent(layout, seed, tmp_path):
    chance = random.Random(seed)
    rows = [
        [chance.choice(["", "NA"]) if chance.random() < 0.15 else x for x in row]
        for row in study(30, 3, LABELS, seed)
    ]
    table = layout(rows)
    table = [*[["Pilot study"] + [""] * (len(table[0]) - 1)] * (seed % 2), *table]
    assert accounted_for(as_csv(table), tmp_path) == len(table) * len(table[0])


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_ledger_adds_up_for_the_sample_files(path, tmp_path):
    content = path.read_bytes()
    if accepted("", content, figures=False).status != "result":
        pytest.skip("it needs another file or an option")
    (tmp_path / "grid").write_bytes(content)
    attempt = read_files(grids_of([LocalFile("grid.csv", tmp_path / "grid")]), parse_options({}))
    [grid] = attempt.draft.frame.grids
    assert accounted_for(content, tmp_path) == grid.height * grid.width


def accounted_for(content, folder):
    file = LocalFile("file0.csv", folder / "file")
    file.path.write_bytes(content.encode() if isinstance(content, str) else content)
    options = parse_options(split_options(with_first_choices("", content))[0])
    ledger = read_files(grids_of([file]), options).settled().ledger
    return ledger.used + ledger.missing + sum(x.cells for x in ledger.left_out) - ledger.implied


def quoted(table):
    stream = io.StringIO()
    csv.writer(stream, quoting=csv.QUOTE_ALL).writerows(table)
    return stream.getvalue()


SAVED = {
    "semicolons": lambda table: as_csv(table, ";"),
    "tabs in UTF-16": lambda table: as_csv(table, "\t").encode("utf-16"),
    "a byte order mark": lambda table: as_csv(table).encode("utf-8-sig"),
    "quotes": quoted,
    "spaces after commas": lambda table: as_csv(table).replace(",", ", "),
    "capitals": lambda table: as_csv(table).upper(),
    "a stray NUL": lambda table: as_csv(table).replace("maybe", "maybe\0", 1),
    "a title": lambda table: "Screening, spring 2025\n\n" + as_csv(table),
    "empty rows": lambda table: as_csv([*table[:3], [], *table[3:], [], []]),
    "empty columns": lambda table: as_csv([["", *row, "", ""] for row in table]),
    "JSON": lambda table: json.dumps([dict(zip(table[0], row, strict=True)) for row in table[1:]]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("saved", SAVED)
def test_another_way_of_saving_gives_the_same_result(layout, saved):
    def figures(file):
        outcome = ask("", file)
        found = outcome.figures.get("results", ())
        return outcome.status, [(each["n"], round(each["stats"]["fleiss"], 9)) for each in found]

    table = layout(study(30, 3, LABELS))
    assert figures(SAVED[saved](table)) == figures(as_csv(table))


@pytest.mark.parametrize(
    "stray", ["", "-", ".", "1.2.3", "1-2", "nan", "inf", "1_0", "1e5", "9" * 400, "see note"]
)
def test_a_stray_word_among_measurements_is_no_number(stray):
    values = [random.Random(n).randrange(-9999, 9999) / 8 for n in range(1200)]
    found = cells.numbers([*map(str, values[:700]), stray, *map(str, values[700:])]).tolist()
    assert math.isnan(found.pop(700)) and found == values
