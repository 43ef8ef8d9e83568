"""Mechanical Turk's batch results: a row for each assignment, with Input.* and Answer.* columns."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from bot.problems import Cause, problem
from bot.reading.grid import Grid, Known, Record, cell_text, grid_of, records_of
from bot.reading.ledger import Reason

_ANSWER, _INPUT, _PACKED = "Answer.", "Input.", "Answer.taskAnswers"
_PLACE, _REJECTED = "Item", "Rejected"
_NUMBER = re.compile(r"[_.-]?(\d+)[_.-]?")
_REGIONS = ("boundingBoxes", "entities", "polygons", "keypoints")


def batch(grid: Grid, header: Sequence[str]) -> Grid | None:
    if not {"HITId", "WorkerId"} <= set(header) or not any(h.startswith(_ANSWER) for h in header):
        return None
    rows = [_unpacked(row) for row in records_of(grid)]
    fields = list(dict.fromkeys(field for row in rows for field in row))
    if any(field.endswith(_REGIONS) for field in fields):
        raise problem(Cause.SPANS)
    item = ["HITId"]
    if places := _places(fields):
        rows, item = [each for row in rows for each in _by_place(row, places)], ["HITId", _PLACE]
    for row in rows:
        row[_REJECTED] = "1" if row.get("AssignmentStatus", "").strip() == "Rejected" else ""
    fields = list(dict.fromkeys(field for row in rows for field in row))
    answers = [field for field in fields if field.startswith(_ANSWER)]
    bookkeeping = [field for field in fields if not field.startswith((_ANSWER, _INPUT))]
    skip = {_REJECTED: Reason.REJECTED}
    return grid_of(
        grid.name, rows, Known("MTurk", bookkeeping, item, "WorkerId", answers, skip=skip)
    )


def _unpacked(row: Record) -> Record:
    """The grid with a column for each answer, which Crowd HTML Elements pack into one cell."""
    try:
        [answers] = json.loads(row[_PACKED])
        rest = {field: cell for field, cell in row.items() if field != _PACKED}
        return rest | dict(_leaves(answers, _ANSWER.rstrip(".")))
    except (KeyError, ValueError, TypeError):
        return row


def _leaves(value: Any, path: str) -> Iterator[tuple[str, str]]:
    if not isinstance(value, dict):
        yield (
            path,
            "; ".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value),
        )
    elif len(value) > 1 and all(isinstance(each, bool) for each in value.values()):  # radio buttons
        yield path, "; ".join(option for option, is_ticked in value.items() if is_ticked)
    else:
        for field, inner in value.items():
            yield from _leaves(inner, f"{path}.{field}")


def _places(fields: Iterable[str]) -> list[str]:
    """The numbers of a task's several items: those that both its inputs and its answers carry."""
    numbers = {
        side: {found[1] for f in fields if f.startswith(side) and (found := _NUMBER.search(f))}
        for side in (_INPUT, _ANSWER)
    }
    is_batch = len(numbers[_ANSWER]) > 1 and numbers[_ANSWER] <= numbers[_INPUT]
    return sorted(numbers[_ANSWER], key=int) if is_batch else []


def _by_place(row: Record, places: Sequence[str]) -> list[Record]:
    rows = {place: {_PLACE: place} for place in places}
    for field, cell in row.items():
        side = next((side for side in (_INPUT, _ANSWER) if field.startswith(side)), "")
        found = _NUMBER.search(field, len(side)) if side else None
        if found and found[1] in rows:
            rest = f"{field[len(side) : found.start()]}_{field[found.end() :]}".strip("_")
            rows[found[1]][side + rest] = cell
        else:
            # An answer about the whole task counts once.
            for each in list(rows.values())[: 1 if side == _ANSWER else None]:
                each[field] = cell
    return list(rows.values())


FROM_GRID = (batch,)
