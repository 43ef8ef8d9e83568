"""JSON Lines, and JSON arrays such as Label Studio's."""

import json
import re
from typing import Any

from bot.problems import Cause, problem
from bot.reading.grid import Grid, ListGrid, cell_text, require_size

_MACHINE_MADE = ("predictions", "drafts")


def looks_like_json(text: str) -> bool:
    return bool(re.match(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[|\s*\[.*,.*\]\s*\n\s*\[', text[:2000]))


def records(name: str, text: str) -> Grid:
    try:
        rows = [row for record in _values(text) for row in _rows(record, "")]
    except (ValueError, RecursionError) as error:
        raise problem(Cause.DAMAGED_FILE) from error
    header = list(dict.fromkeys(field for row in rows for field in row))
    require_size(len(rows), len(header))
    body = [[row.get(field, "") for field in header] for row in rows]
    is_bare = all(field.isdecimal() for field in header)
    return ListGrid(name, body if is_bare else [header, *body])


def _values(text: str) -> list[Any]:
    decoder, space, values, at = json.JSONDecoder(), re.compile(r"\s*"), [], 0
    text = text.strip()
    while at < len(text):
        value, at = decoder.raw_decode(text, at)
        values.append(value)
        at += len(space.match(text, at)[0])  # type: ignore[index]
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _rows(value: Any, path: str) -> list[dict[str, str]]:
    """Nested fields become dotted names, a list of records rows, and any other list columns."""
    if isinstance(value, list):
        if value and all(isinstance(entry, dict) for entry in value):
            return [row for entry in value for row in _rows(entry, path)]
        if path.endswith("choices"):  # One rater's several codes, not several raters.
            return [{path: "; ".join(map(cell_text, value))}]
        value = {str(index): entry for index, entry in enumerate(value, 1)}
    if not isinstance(value, dict):
        return [{path: cell_text(value)}]
    rows: list[dict[str, str]] = [{}]
    for field, inner in value.items():
        name = f"{path}.{field}" if path else field
        if not isinstance(inner, dict | list):
            for row in rows:
                row[name] = cell_text(inner)
        elif field not in _MACHINE_MADE:
            parts = _rows(inner, name)
            require_size(len(rows) * len(parts), len(rows[0]) + 1)
            rows = [row | part for row in rows for part in parts]
    return rows
