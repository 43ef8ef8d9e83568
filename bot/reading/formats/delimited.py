"""CSV, TSV and TXT."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import chardet
import duckdb
from clevercsv import Detector

from bot.problems import Cause, problem
from bot.reading.formats.columnar import literal, loaded
from bot.reading.grid import Grid, ListGrid, Row, require_size

_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1252", "cp1251", "cp1250", "mac-roman", "koi8-r", "cp866", "cp1253", "cp1254",
    "gb18030", "cp932", "cp949",
)  # fmt: skip
_SEPARATORS = [",", ";", "\t", "|"]
_OPENING = 1 << 18  # characters from which the width is taken
_SNIFFED_LINES = 80
_SNIFFED_CHARACTERS = 12_000


def decoded(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content) or 1)
    if found["encoding"] is None:
        raise problem(Cause.UNKNOWN_FORMAT)
    return content.decode(found["encoding"], errors="replace")


def delimited(name: str, text: str, beside: Path) -> Grid:
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.removesuffix("\x1a").replace("\0", "")
    if declared := re.match(r'"?sep=([\t -~])"?[,;\t]*\n', text, re.IGNORECASE):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    if not text or text.isspace() or separator == '"':
        raise problem(Cause.EMPTY_FILE)
    if not separator:
        return _unseparated(name, text)
    width = max(1, *map(len, _rows(text[:_OPENING].splitlines(keepends=True), separator)))
    require_size(1, width)
    path = beside.with_suffix(".utf8")
    # DuckDB skips an empty line, which would change the numbers of the rows below it.
    path.write_bytes(re.sub(r"\n(?=\n)", lambda _: "\n" + separator, text).encode())
    try:
        grid = loaded(name, _reader(path, separator, width), width)
    except duckdb.InvalidInputException as error:
        raise problem(Cause.DAMAGED_FILE) from error
    for row in grid.rows_with_line_breaks() if '"' in text else ():
        _require_closed_quotes(row, separator)
    return grid


def _separator(text: str) -> str:
    """CleverCSV's, since DuckDB's sniffer splits `2,0;0,5` at its decimal commas."""
    lines = text[:_SNIFFED_CHARACTERS].splitlines(keepends=True)[:_SNIFFED_LINES]
    dialect = Detector().detect("".join(lines), delimiters=_SEPARATORS) if lines else None
    return dialect.delimiter or "" if dialect else ","


def _unseparated(name: str, text: str) -> Grid:
    """Columns aligned by spaces, as R writes them, or else a single column."""
    require_size(text.count("\n"), 1)
    lines = text.removesuffix("\n").split("\n")
    words = list(_rows([" ".join(line.split()) for line in lines], " "))
    widths = [len(row) for row in words if row]
    is_aligned = len(set(widths[1:])) == 1 and widths[0] > 1 and widths[1] - widths[0] in (0, 1)
    rows = words if is_aligned else _rows([f"{line}\n" for line in lines], "\t")
    return ListGrid.of(name, [row or [""] for row in rows])


def _rows(lines: list[str], separator: str) -> Iterator[list[str]]:
    csv.field_size_limit(2**31 - 1)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _reader(path: Path, separator: str, width: int) -> str:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return f"""SELECT * FROM read_csv(
        {literal(str(path))}, delim = {literal(separator)}, columns = {{{columns}}},
        quote = '"', escape = '"', header = false, auto_detect = false,
        null_padding = true, parallel = false, strict_mode = false,
        max_line_size = {max(path.stat().st_size + 64, 1 << 16)},
        buffer_size = {max(path.stat().st_size + 128, 1 << 17)})"""


def _require_closed_quotes(row: Row, separator: str) -> None:
    """A quote left open swallows the rows below it into one cell."""
    for cell in row:
        first, *lines = cell.strip().split("\n")
        alike = sum(line.count(separator) == len(row) - 1 for line in lines)
        if len(row) > 1 and alike > len(lines) / 2 and (alike > 2 or not row[-1]):
            raise problem(Cause.OPEN_QUOTE, text=first)
