"""Label Studio: JSON, and the flat JSON-MIN and CSV. labelstud.io/guide/task_format"""

import json
import re
from collections.abc import Sequence
from typing import Any

from bot.problems import Cause, problem
from bot.reading.grid import Grid, Known, Record, cell_text, grid_of, records_of
from bot.reading.ledger import Reason

TOOL = "Label Studio"
_FLAT_FIELDS = ("id", "annotation_id", "created_at", "updated_at", "lead_time", "agreement")
_WHOLE_ITEM_TYPES = ("choices", "rating", "number", "taxonomy", "pairwise")
_CANCELLED = "was_cancelled"
_UPLOAD = re.compile(r"^/data/upload/\d+/[0-9a-f]{8}-")  # It differs for each upload of a file.
_REGION = re.compile(r'\[\{.*"(start|x|points|rle)":', re.DOTALL)


def tasks(name: str, records: list[Any]) -> Grid | None:
    annotated = [
        (task, annotation)
        for task in records
        if isinstance(task.get("data"), dict) and isinstance(task.get("annotations"), list)
        for annotation in task["annotations"]
        if isinstance(annotation, dict) and isinstance(annotation.get("result"), list)
    ]
    if not annotated:
        return None
    answers = [_answers(annotation["result"]) for _, annotation in annotated]
    questions = list(dict.fromkeys(question for each in answers for question in each))
    if not questions:
        raise problem(Cause.SPANS)
    regions = {
        str(result.get("from_name")): "…"
        for _, annotation in annotated
        for result in annotation["result"]
        if isinstance(result, dict) and result.get("from_name") not in questions
    }
    rows = [
        {"id": cell_text(task.get("id"))}
        | {f"data.{field}": _datum(cell_text(value)) for field, value in task["data"].items()}
        | {"annotator": _annotator(annotation.get("completed_by"))}
        | given
        | regions
        | {_CANCELLED: "1" if annotation.get(_CANCELLED) else ""}
        for (task, annotation), given in zip(annotated, answers, strict=True)
    ]
    skip = {_CANCELLED: Reason.CANCELLED}
    return grid_of(name, rows, Known(TOOL, (), ["id"], "annotator", questions, skip=skip))


def flat(grid: Grid, header: Sequence[str]) -> Grid | None:
    if not {"id", "annotator", "annotation_id"} <= set(header):
        return None
    rows = [{field: _flat_cell(cell) for field, cell in row.items()} for row in records_of(grid)]
    regions = {field for row in rows for field, cell in row.items() if _REGION.match(cell)}
    has_nested_regions = any(field.endswith((".start", ".x", ".points.1.1")) for field in header)
    if has_nested_regions or (regions and len(set(header) - regions - set(_FLAT_FIELDS)) <= 2):
        raise problem(Cause.SPANS)
    return grid_of(grid.name, rows, Known(TOOL, [*_FLAT_FIELDS, *regions], ["id"], "annotator"))


def _answers(results: list[Any]) -> Record:
    """The labels given to the whole item, by question; those of a span or a box are none."""
    answers = {}
    for result in results:
        kind, value = (
            (result.get("type"), result.get("value")) if isinstance(result, dict) else ("", 0)
        )
        if kind in _WHOLE_ITEM_TYPES and isinstance(value, dict) and len(value) == 1:
            answers[str(result.get("from_name", kind))] = _label(*value.values())
    return answers


def _label(value: Any) -> str:
    if not isinstance(value, list):
        return cell_text(value)
    paths = (" > ".join(map(str, each)) if isinstance(each, list) else str(each) for each in value)
    return "; ".join(paths)


def _flat_cell(cell: str) -> str:
    """The rating or the choices that a cell holds as JSON, as plain text."""
    if re.match(r'\[?\{"(choices|rating|number|taxonomy)":', cell):
        try:
            value = json.loads(cell)
        except ValueError:
            return cell
        return _label(next(iter((value[0] if isinstance(value, list) else value).values())))
    return _datum(cell)


def _annotator(who: Any) -> str:
    return cell_text(who.get("email") or who.get("id") if isinstance(who, dict) else who)


def _datum(text: str) -> str:
    return _UPLOAD.sub("", text)


FROM_RECORDS, FROM_GRID = (tasks,), (flat,)
