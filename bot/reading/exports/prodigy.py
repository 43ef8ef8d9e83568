"""Prodigy's db-out. prodi.gy/docs/api-interfaces"""

from typing import Any

from bot.problems import Cause, problem
from bot.reading.grid import Grid, Known, Record, cell_text, grid_of
from bot.reading.ledger import Reason

_REGION_VIEWS = (
    "ner_manual",
    "spans_manual",
    "image_manual",
    "audio_manual",
    "pos_manual",
    "relations",
)


_SKIPS = {"ignored": Reason.CANCELLED, "rejected": Reason.REJECTED}


def tasks(name: str, records: list[Any]) -> Grid | None:
    if not all("_input_hash" in task and "answer" in task for task in records):
        return None
    has_choices = any("options" in task or "accept" in task for task in records)
    if not has_choices and any(task.get("_view_id") in _REGION_VIEWS for task in records):
        raise problem(Cause.SPANS)
    # One input can be put as several yes-or-no tasks, each with its own label.
    item, label = ("_input_hash", "accept") if has_choices else ("_task_hash", "answer")
    rows = [_row(task, item, has_choices) for task in records]
    known = Known("Prodigy", (), [item], "annotator", [label], skip=_SKIPS)
    return grid_of(name, rows, known)


def _row(task: dict[str, Any], item: str, has_choices: bool) -> Record:
    row = {
        item: cell_text(task.get(item, task["_input_hash"])),
        "text": cell_text(task.get("text")),
    }
    row["annotator"] = cell_text(task.get("_annotator_id") or task.get("_session_id"))
    if has_choices:
        chosen = task.get("accept")
        row["accept"] = "; ".join(map(cell_text, chosen)) if isinstance(chosen, list) else ""
    else:
        row["answer"] = cell_text(task["answer"])
    is_rejected = has_choices and task["answer"] == "reject" and row["accept"]
    return row | {
        "ignored": "1" if task["answer"] == "ignore" else "",
        "rejected": "1" if is_rejected else "",
    }


FROM_RECORDS = (tasks,)
