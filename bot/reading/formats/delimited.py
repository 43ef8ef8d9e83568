"""CSV, TSV and TXT. Of a large file, only a sample and the columns in use become Python objects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chardet
import duckdb
import numpy as np
import pyarrow
from pyarrow import compute

from bot.limits import MAX_CELLS
from bot.problems import Cause, problem
from bot.reading.grid import Cells, Grid, Row, require_size
from bot.reading.separators import separator_of, split

_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp1250", "mac-roman", "koi8-r", "cp866", "cp1253", "cp1254",
    "gb18030", "cp932", "cp949",
)  # fmt: skip
_DUCKDB: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "threads": 1,
    "temp_directory": "",
}
_OPENING = 1 << 18  # characters from which the shape is judged


def decoded(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)
    if found["encoding"] is None:
        raise problem(Cause.UNKNOWN_FORMAT)
    return content.decode(found["encoding"], errors="replace")


def delimited(name: str, text: str, beside: Path) -> Grid:
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.removesuffix("\x1a")
    if declared := re.match(r'"?sep=([\t -~])"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = separator_of(text[:_OPENING])
    if not text.strip() or separator == '"':
        raise problem(Cause.EMPTY_FILE)
    if separator == " ":
        text = "\n".join(" ".join(line.split()) for line in text.split("\n"))
    width = max(1, *map(len, split(text[:_OPENING].splitlines(keepends=True), separator)))
    require_size(1, width)
    path = beside.with_suffix(".utf8")
    path.write_bytes(text.encode())
    grid = _load(name, path, separator, width)
    require_size(grid.height, width)
    if '"' in text:
        for row in grid.rows_with_line_breaks():
            _require_closed_quotes(row, separator)
    return grid


@dataclass(frozen=True)
class _ArrowGrid:
    name: str
    table: Any
    scales: Sequence[Row] = ()

    @property
    def height(self) -> int:
        return len(self.table)

    def rows(self, indices: Sequence[int]) -> list[Row]:
        wanted = np.array(indices, np.int64)
        # pyarrow.array() would import pandas wherever that is installed.
        taken = pyarrow.Array.from_buffers(
            pyarrow.int64(), len(wanted), [None, pyarrow.py_buffer(wanted)]
        )
        return list(
            zip(*(column.to_pylist() for column in self.table.take(taken).columns), strict=True)
        )

    def rows_with_line_breaks(self) -> Iterator[Row]:
        for column in self.table.columns:
            found = compute.indices_nonzero(compute.match_substring(column, "\n"))
            yield from self.rows(found.to_pylist()) if len(found) else ()

    def column(self, index: int) -> Cells:
        coded = self.table.column(index).dictionary_encode().combine_chunks()
        return Cells.compact(np.from_dlpack(coded.indices), coded.dictionary.to_pylist())


@cache
def database() -> duckdb.DuckDBPyConnection:
    return duckdb.connect(config=_DUCKDB)


def _load(name: str, path: Path, separator: str, width: int) -> _ArrowGrid:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    query = f"""
        SELECT coalesce(COLUMNS(*), '') FROM read_csv(
            {_literal(str(path))}, delim = {_literal(separator)}, columns = {{{columns}}},
            quote = '"', escape = '"', header = false, auto_detect = false,
            null_padding = true, parallel = false, strict_mode = false,
            max_line_size = {max(path.stat().st_size + 64, 1 << 16)},
            buffer_size = {max(path.stat().st_size + 128, 1 << 17)})
        LIMIT {MAX_CELLS // width + 2}
    """
    try:
        return _ArrowGrid(name, database().sql(query).to_arrow_table())
    except duckdb.InvalidInputException as error:
        raise problem(Cause.DAMAGED_FILE) from error


def _require_closed_quotes(row: Row, separator: str) -> None:
    """A quote left open swallows the rows below it into one cell."""
    for cell in row:
        first, *lines = cell.strip().split("\n")
        alike = sum(line.count(separator) == len(row) - 1 for line in lines)
        if len(row) > 1 and alike > len(lines) / 2 and (alike > 2 or not row[-1]):
            raise problem(Cause.OPEN_QUOTE, text=first)


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
