"""Every rating of an item in one cell, as pandas and Parquet print a list: [2, 0, 1]."""

import re
from collections.abc import Sequence

from bot.limits import MAX_CATEGORIES, MAX_CELLS, MAX_COLUMNS
from bot.reading.grid import CodedGrid, Grid

_LIST = re.compile(r"\[[^][{}]+,[^][{}]+\]")
_JUDGED_ROWS = 50


def spread(grid: Grid, header: Sequence[str]) -> Grid | None:
    """A column for each place in lists of one length. Uneven lists are rather sets of codes."""
    opening = grid.rows(range(1, min(grid.height, _JUDGED_ROWS)))
    lists = {
        at: entries
        for at in range(grid.width)
        if all(_LIST.fullmatch(row[at].strip()) for row in opening)
        and (entries := _entries(grid, at, header[at]))
    }
    width = grid.width + sum(len(entries[header[at]]) - 1 for at, entries in lists.items())
    if not lists or width > MAX_COLUMNS or width * (grid.height - 1) > MAX_CELLS:
        return None
    rows = [
        [
            entry
            for at, cell in enumerate(row)
            for entry in (lists[at][cell] if at in lists else [cell])
        ]
        for row in grid.rows(range(grid.height))
    ]
    return CodedGrid.of(grid.name, rows, grid.about)


def _entries(grid: Grid, column: int, name: str) -> dict[str, list[str]]:
    """What each text of the column is spread into; empty if they are no ratings."""
    entries = {
        text: [label.strip(" '\"") for label in text.strip("[] ").split(",")]
        for text in grid.columns([column]).texts
        if text != name and text.strip()
    }
    lengths = set(map(len, entries.values()))
    if (
        len(lengths) > 1
        or len({label for each in entries.values() for label in each}) > MAX_CATEGORIES
    ):
        return {}
    places = range(1, lengths.pop() + 1)
    blanks = {text: ["" for _ in places] for text in grid.columns([column]).texts}
    return blanks | entries | {name: [f"{name} {place}" for place in places]}


RESHAPERS = (spread,)
