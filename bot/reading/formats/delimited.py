"""CSV, TSV and TXT."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow
from clevercsv import Detector

from bot.limits import MAX_UNPACKED_BYTES
from bot.problems import Cause, problem
from bot.reading.formats.columnar import arrow_grid, positions, rows_with_line_breaks, texts
from bot.reading.grid import CodedGrid, Grid, Row, require_size

_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp1250", "mac-roman", "koi8-r", "cp866", "cp1253", "cp1254",
    "gb18030", "cp932", "cp949",
)  # fmt: skip
_SEPARATORS = [",", ";", "\t", "|"]
_OPENING = 1 << 16  # characters from which the width is taken
_SNIFFED_LINES = 80
_SNIFFED_CHARACTERS = 12_000


def decoded(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)
    if found["encoding"] is None:
        raise problem(Cause.UNKNOWN_FORMAT)
    return content.decode(found["encoding"], errors="replace")


def delimited(name: str, text: str) -> Grid:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:  # Looking is ten times quicker than replacing nothing.
        text = text.replace("\0", "")
    text = text.removesuffix("\x1a")
    if declared := re.match(r'"?sep=([\t -~])"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    if not text or text.isspace() or separator == '"':
        raise problem(Cause.EMPTY_FILE)
    if not separator:
        return _unseparated(name, text)
    if '"' in text:  # Arrow sees a quote only at the very start of a cell.
        text = re.sub(
            rf'({re.escape(separator)}) +(?="[^"\n]*"(?:{re.escape(separator)}|\n|$))', r"\1", text
        )
    columns = _columns(text, separator)
    grid = arrow_grid(name, columns)
    for row in grid.rows(rows_with_line_breaks(columns)) if '"' in text else ():
        _require_closed_quotes(row, separator)
    return grid


def _separator(text: str) -> str:
    """Empty where there is none."""
    opening = "".join(text[:_SNIFFED_CHARACTERS].splitlines(keepends=True)[:_SNIFFED_LINES])
    dialect = Detector().detect(opening, _SEPARATORS, method="consistency") if opening else None
    return dialect.delimiter or "" if dialect else ","


def _unseparated(name: str, text: str) -> Grid:
    """Columns aligned by spaces, as R writes them, or else a single column."""
    require_size(text.count("\n"), 1)
    lines = text.removesuffix("\n").split("\n")
    words = list(_rows([" ".join(line.split()) for line in lines], " "))
    widths = [len(row) for row in words if row]
    is_aligned = len(set(widths[1:])) == 1 and widths[0] > 1 and widths[1] - widths[0] in (0, 1)
    rows = words if is_aligned else _rows([f"{line}\n" for line in lines], "\t")
    return CodedGrid.of(name, [row or [""] for row in rows])


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_UNPACKED_BYTES)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _columns(text: str, separator: str) -> list[Any]:
    """Each column as Arrow text. Rows of an unusual width are padded, and keep their place."""
    opening = _rows(text[:_OPENING].splitlines(keepends=True), separator)
    [(width, _)] = Counter(len(row) for row in opening if row).most_common(1) or [(1, 0)]
    content = text.encode() if text.endswith("\n") else f"{text}\n".encode()
    require_size(_fewest_rows(content), width)
    names, ragged = [str(at) for at in range(width)], dict[int, list[str]]()

    def set_aside(row: Any) -> str:
        ragged[row.number - 1] = next(_rows([row.text], separator))
        return "skip"

    try:
        table = arrow.read_csv(
            pa.py_buffer(content),
            arrow.ReadOptions(use_threads=False, block_size=len(content) + 1, column_names=names),
            arrow.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            arrow.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid as error:
        raise problem(Cause.DAMAGED_FILE) from error
    require_size(table.num_rows + len(ragged), max([width, *map(len, ragged.values())]))
    return _with_ragged_rows(table, ragged) if ragged else list(table.columns)


def _fewest_rows(content: bytes) -> int:
    if b'"' in content:  # A quoted cell may span lines.
        return content.count(b"\n\n")
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))


def _with_ragged_rows(table: Any, ragged: dict[int, list[str]]) -> list[Any]:
    """Each back in its place, and all rows padded to the widest."""
    regular = np.delete(np.arange(table.num_rows + len(ragged)), list(ragged))
    order = positions(np.argsort(np.concatenate([regular, list(ragged)]), kind="stable"))
    blank = texts([""]).take(positions(np.zeros(table.num_rows, np.intp)))
    columns = []
    for at in range(max(table.num_columns, *map(len, ragged.values()))):
        own = table.column(at).chunks if at < table.num_columns else [blank]
        others = texts([row[at] if at < len(row) else "" for row in ragged.values()])
        columns.append(pa.chunked_array([*own, others]).take(order))
    return columns


def _require_closed_quotes(row: Row, separator: str) -> None:
    """Refuse a row in which an open quote has swallowed the rows below it."""
    for cell in row:
        first, *lines = cell.strip().split("\n")
        alike = sum(line.count(separator) == len(row) - 1 for line in lines)
        if len(row) > 1 and alike > len(lines) / 2 and (alike > 2 or not row[-1]):
            raise problem(Cause.OPEN_QUOTE, text=first)
