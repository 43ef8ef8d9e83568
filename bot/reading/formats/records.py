"""JSON and JSON Lines: records, maps keyed by id or rater, and bare lists."""

import json
import re
from collections.abc import Iterator
from typing import Any

from bot.problems import Cause, problem
from bot.reading import exports, headers
from bot.reading.grid import CodedGrid, Grid, Record, cell_text, grid_of, require_size
from bot.reading.headers import Hint

_OPENING = re.compile(r'\s*(\[\s*)?\{\s*"|\s*\[\s*\[|\s*\[.*,.*\]\s*\n\s*\[')
_BARE_LIST = re.compile(r'\s*\[\s*(["\d-]|null|true|false|NaN)')
_SPARSEST_MAP = 4  # cells for each label, beyond which a map of maps stays one label a row
_JUDGED_CHARACTERS = 2000
_LONGEST_CODE = 20  # characters


def looks_like_json(text: str) -> bool:
    opening, ending = text[:_JUDGED_CHARACTERS], text[-_JUDGED_CHARACTERS:]
    is_list = _BARE_LIST.match(opening) and ending.rstrip().endswith("]")
    return bool(is_list or _OPENING.match(opening))


def records(name: str, text: str) -> Grid:
    try:
        values = _values(text)
        if known := exports.from_records(name, values):
            return known
        if not any(isinstance(value, dict) for value in values):
            rows = (value if isinstance(value, list) else [value] for value in values)
            return CodedGrid.of(name, [list(map(cell_text, row)) or [""] for row in rows])
        keyed = (
            list(_document(values[0], depth=1))
            if len(values) == 1
            else [({}, value) for value in values]
        )
        schema = _Schema([value for _, value in keyed])
        return grid_of(
            name, [keys | row for keys, value in keyed for row in schema.rows(value, "")]
        )
    except (ValueError, RecursionError) as error:
        raise problem(Cause.DAMAGED_FILE) from error


def _values(text: str) -> list[Any]:
    decoder, space, values, at = json.JSONDecoder(), re.compile(r"\s*"), [], 0
    text = text.strip()
    while at < len(text):
        value, at = decoder.raw_decode(text, at)
        values.append(value)
        at += len(space.match(text, at)[0])  # type: ignore[index]
    return values[0] if len(values) == 1 and isinstance(values[0], list) else values


def _document(value: dict[str, Any], depth: int) -> Iterator[tuple[Record, Any]]:
    """The records of an object whose keys are ids or names, each with the keys that lead to it."""
    inner, key = list(value.values()), f"key {depth}"
    if all(map(_is_scalar, inner)):
        yield from (({key: name}, {"value": label}) for name, label in value.items())
    elif all(map(_are_scalars, inner)) and _is_by_column(value):
        columns = {n: c if isinstance(c, dict) else dict(enumerate(c, 1)) for n, c in value.items()}
        for row in dict.fromkeys(row for column in columns.values() for row in column):
            yield {"id": str(row)}, {name: column.get(row) for name, column in columns.items()}
    elif len({type(each) for each in inner}) == 1:
        is_keyed = all(isinstance(each, dict) for each in inner) and _hold_maps(inner)
        for name, each in value.items():
            own = {key: name} if len(value) > 1 else {}
            found = _document(each, depth + 1) if is_keyed else [({}, each)]
            yield from ((own | keys, record) for keys, record in found)
    else:
        yield {}, value


def _is_by_column(value: dict[str, Any]) -> bool:
    """Whether each key holds a whole column: a rater's labels, by item or in order."""
    sizes = [len(each) for each in value.values()]
    rows = len({row for each in value.values() if isinstance(each, dict) for row in each})
    rows = rows or max(sizes)
    return 1 < len(value) < rows and rows * len(value) <= _SPARSEST_MAP * sum(sizes)


def _hold_maps(objects: list[dict[str, Any]]) -> bool:
    """Whether the objects' own keys are ids or names too, and not the fields of a record."""
    values = [value for each in objects for value in each.values()]
    if all(isinstance(value, dict) for value in values):
        return True
    fields = {field for each in objects for field in each}
    return all(map(_is_scalar, values)) and len(fields) * len(objects) > _SPARSEST_MAP * len(values)


class _Schema:
    """What the records' fields are, judged from all of them."""

    def __init__(self, records: list[Any]) -> None:
        fields: dict[str, list[Any]] = {}
        for record in records:
            for field, inner in record.items() if isinstance(record, dict) else ():
                if _are_scalars(inner):
                    fields.setdefault(field, []).append(inner)
        lists = {f: found for f, found in fields.items() if all(isinstance(e, list) for e in found)}
        # One rater's several codes come in any number, and never repeat.
        self._sets = {
            field
            for field, found in lists.items()
            if min(map(len, found)) <= 1 and all(len(set(each)) == len(each) for each in found)
        }
        self._maps = {
            field
            for field, found in fields.items()
            if all(isinstance(each, dict) for each in found) and _hold_maps(found)
        }

    def rows(self, value: Any, path: str) -> list[Record]:
        """Nested fields get dotted names. Records become rows, and other lists columns."""
        if not path and isinstance(value, dict) and all(map(_is_scalar, value.values())):
            return [{field: cell_text(inner) for field, inner in value.items()}]
        if isinstance(value, dict) and (path in self._maps or _holds_alike_tables(value)):
            keys = f"{path}.key {path.count('.') + 1}"
            inner = f"{path}.value" if path in self._maps else f"{path}.*"
            rows = [
                {keys: key} | row for key, each in value.items() for row in self.rows(each, inner)
            ]
            return rows or [Record()]
        if isinstance(value, list):
            if value and all(isinstance(entry, dict) for entry in value):
                return [row for entry in value for row in self.rows(entry, path)]
            if path in self._sets:
                return [{path: "; ".join(map(cell_text, value))}]
            value = {str(index): entry for index, entry in enumerate(value, 1)}
        return self._record(value, path) if isinstance(value, dict) else [{path: cell_text(value)}]

    def _record(self, record: dict[str, Any], path: str) -> list[Record]:
        prefix, parallel = f"{path}." if path else "", _parallel_lists(record)
        rows: list[Record] = [
            {
                prefix + field: cell_text(entry)
                for field, entry in zip(parallel, entries, strict=True)
            }
            for entries in zip(*parallel.values(), strict=True)
        ] or [{}]
        for field, inner in record.items():
            if field in parallel:
                continue
            if _is_scalar(inner):
                for row in rows:
                    row[prefix + field] = cell_text(inner)
            else:
                parts = self.rows(inner, prefix + field)
                require_size(len(rows) * len(parts), len(rows[0]) + 1)
                rows = [row | part for row in rows for part in parts]
        return rows


def _holds_alike_tables(value: dict[str, Any]) -> bool:
    """Whether several entries each hold rows, and so must be stacked."""
    return len(value) > 1 and all(
        isinstance(each, dict) and _holds_rows(each) for each in value.values()
    )


def _holds_rows(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(_holds_rows, value.values()))
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _parallel_lists(record: dict[str, Any]) -> dict[str, list[Any]]:
    """A list of raters, and the lists as long as it that hold their labels."""
    joined = {
        field: inner.split(",")
        for field, inner in record.items()
        if isinstance(inner, str) and "," in inner[:_LONGEST_CODE]
    }
    lists = {
        f: inner for f, inner in record.items() if isinstance(inner, list) and _are_scalars(inner)
    }
    lists = (
        lists
        if len(lists) > 1
        else {f: each for f, each in joined.items() if headers.hints(f) & (Hint.RATER | Hint.LABEL)}
    )
    for field, inner in lists.items() if len(lists) > 1 else ():
        if headers.hints(field) & (Hint.RATER | Hint.LABEL) == Hint.RATER:
            alike = {other: each for other, each in lists.items() if len(each) == len(inner)}
            return alike if len(alike) > 1 else {}
    return {}


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _are_scalars(value: Any) -> bool:
    return not _is_scalar(value) and all(
        map(_is_scalar, value.values() if isinstance(value, dict) else value)
    )
