"""Exports of known tools, each told by its own documented fields.

A reader returns None for another tool's file, and otherwise a grid with one label to a cell,
whose `Known` says what the columns are. Each module lists its readers in `FROM_RECORDS` (for JSON)
or `FROM_GRID`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from bot.reading.grid import Grid
from kappa.discovery import gathered

FROM_RECORDS: Sequence[Callable[[str, list[Any]], Grid | None]] = gathered(__name__, "FROM_RECORDS")
# Those that only reshape a grid come after those that know its tool.
FROM_GRID: Sequence[Callable[[Grid, Sequence[str]], Grid | None]] = [
    *gathered(__name__, "FROM_GRID"),
    *gathered(__name__, "RESHAPERS"),
]


def from_records(name: str, records: list[Any]) -> Grid | None:
    if not records or not all(isinstance(record, dict) for record in records):
        return None
    return next(filter(None, (read(name, records) for read in FROM_RECORDS)), None)


def recognised(grid: Grid) -> Grid:
    """The grid itself where it is no known export."""
    if grid.about.known or grid.height < 2:
        return grid
    [header] = grid.rows([0])
    return next(filter(None, (read(grid, header) for read in FROM_GRID)), grid)
