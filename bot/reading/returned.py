"""A sheet of disagreements that comes back with its Consensus column filled in."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass

from bot.reading import cells, headers
from bot.reading.grid import OPTIONS_SHEET, Grid, Row
from bot.reading.headers import Hint

_JUDGED_ROWS = 20
_FEWEST_COLUMNS = 5  # a row number, two raters, the note and the consensus
_LAST_COLUMNS = 8  # Ours are last, but people add a few.


@dataclass(frozen=True)
class Sheet:
    rows: Sequence[Row]  # the header first
    note: int  # the column that says "disagreement"; the consensus is in the next


@dataclass(frozen=True)
class Returned:
    disputes: Sheet
    everything: Sheet | None  # the workbook's second sheet
    described: int = 0  # the first columns, which name the item
    agreement: str = ""

    def filled(self) -> Iterator[tuple[Row, str]]:
        """Each row that has a consensus. The first sheet's come last, and so prevail."""
        for sheet in filter(None, (self.everything, self.disputes)):
            for row in sheet.rows[1:]:
                if consensus := cells.tidy(row[sheet.note + 1]):
                    yield row, consensus


def returned_in(grids: Sequence[Grid], notes: Callable[[], Collection[str]]) -> Returned | None:
    """The sheet of disputes that came back, if any. `notes` gives our Note column's words."""
    sheets = [sheet for grid in grids if (sheet := _sheet(grid, notes))]
    if not sheets:
        return None
    stated = [
        row for grid in grids if grid.name == OPTIONS_SHEET for row in grid.rows(range(grid.height))
    ]
    facts = {row[0]: row[1] for row in stated if row[1:]}
    described = facts.get("described", "")
    return Returned(
        sheets[0],
        sheets[1] if sheets[1:] else None,
        int(described) if described.isdecimal() else 0,
        facts.get("agreement", ""),
    )


def _sheet(grid: Grid, notes: Callable[[], Collection[str]]) -> Sheet | None:
    if grid.height < 2 or grid.width < _FEWEST_COLUMNS:
        return None
    [header] = grid.rows([0])
    for at in range(max(0, grid.width - _LAST_COLUMNS), grid.width - 1):
        if headers.hints(header[at + 1]) & Hint.FINAL:
            judged = {
                cells.normal_form(row[at])
                for row in grid.rows(range(1, min(grid.height, _JUDGED_ROWS)))
            }
            if judged - {""} and judged <= {*notes(), ""}:
                return Sheet([row for row in grid.rows(range(grid.height)) if any(row)], at)
    return None
