"""CSV, TSV and TXT. Large files stay in DuckDB, which hands over only the columns in use."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chardet
import duckdb
import numpy as np

from bot.problems import Cause, problem
from bot.reading.grid import Cells, Grid, ListGrid, Row, require_size
from bot.reading.separators import separator_of, split

_ENCODINGS = (
    "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp1250", "mac-roman", "koi8-r", "cp866",
)  # fmt: skip
_DUCKDB: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "threads": 1,
    "temp_directory": "",
}
_OPENING = 1 << 18  # characters from which the shape is judged
_FEW_ROWS = 3000
_FEW_VALUES = 2000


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
    last = grid.rows(range(max(0, grid.height - _FEW_ROWS), grid.height))
    if '"' in text:
        _require_closed_quotes(last, separator, width)
    return ListGrid(name, last) if grid.height <= _FEW_ROWS else grid


@dataclass(frozen=True)
class _DatabaseGrid:
    name: str
    height: int
    database: duckdb.DuckDBPyConnection
    scales: Sequence[Row] = ()

    def rows(self, indices: Sequence[int]) -> list[Row]:
        # Binding a list of parameters would make DuckDB import pandas where it is installed.
        listed = ",".join(map(str, indices)) or "-1"
        wanted = f"SELECT unnest(string_split('{listed}', ',')::BIGINT[])"
        query = f"FROM grid WHERE rowid IN ({wanted}) ORDER BY rowid"
        return list(self.database.execute(query).fetchall())

    def column(self, index: int) -> Cells:
        run = self.database.execute
        texts = run(f"SELECT DISTINCT c{index} FROM grid LIMIT {_FEW_VALUES}").fetchall()
        if len(texts) == _FEW_VALUES:
            return Cells.of(run(f"SELECT c{index} AS text FROM grid").fetchnumpy()["text"].tolist())
        run(f"CREATE TYPE IF NOT EXISTS e{index} AS ENUM (SELECT DISTINCT c{index} FROM grid)")
        codes = run(f"SELECT enum_code(c{index}::e{index}) AS code FROM grid").fetchnumpy()["code"]
        return Cells(np.asarray(codes), run(f"SELECT enum_range(NULL::e{index})").fetchall()[0][0])


def _load(name: str, path: Path, separator: str, width: int) -> _DatabaseGrid:
    database = duckdb.connect(config=_DUCKDB)
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    try:
        [(height,)] = database.execute(f"""
            CREATE TABLE grid AS SELECT coalesce(COLUMNS(*), '') FROM read_csv(
                {_literal(str(path))}, delim = {_literal(separator)}, columns = {{{columns}}},
                quote = '"', escape = '"', header = false, auto_detect = false,
                null_padding = true, parallel = false, strict_mode = false,
                max_line_size = {max(path.stat().st_size + 64, 1 << 16)},
                buffer_size = {max(path.stat().st_size + 128, 1 << 17)})
        """).fetchall()
    except duckdb.InvalidInputException as error:
        raise problem(Cause.DAMAGED_FILE) from error
    return _DatabaseGrid(name, height, database)


def _require_closed_quotes(rows: list[Row], separator: str, width: int) -> None:
    """A quote left open swallows the rows below it into one cell."""
    for row in rows:
        for cell in row:
            lines = cell.strip().split("\n")[1:] if "\n" in cell else []
            alike = sum(line.count(separator) == width - 1 for line in lines)
            if width > 1 and alike > len(lines) / 2 and (alike > 2 or not row[-1]):
                raise problem(Cause.OPEN_QUOTE, text=cell.strip().partition("\n")[0])


def _literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
