"""Grids that Arrow holds. Of a large one, only a sample and the columns in use reach Python."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bot.problems import Cause, problem
from bot.reading.grid import PLAIN, About, Cells, CodedGrid, Grid, Row, cell_text, require_size
from kappa.arrays import Ints

_MOST_CODED_ROWS = 3000  # The sample takes every row of so few, so they are all coded at once.


@dataclass(eq=False)
class ArrowGrid:
    name: str
    table: Any
    about: About
    _columns: dict[tuple[int, ...], Cells] = field(default_factory=dict)

    @property
    def height(self) -> int:
        return int(self.table.num_rows)

    @property
    def width(self) -> int:
        return int(self.table.num_columns)

    def rows(self, indices: Sequence[int]) -> list[Row]:
        return self.columns_at(indices).rows()

    def columns_at(self, rows: Sequence[int]) -> Cells:
        return _coded(self.table.take(positions(np.array(rows, np.int64))).columns)

    def find(self, row: Row) -> Ints:
        found = _where(pc.equal(self.table.column(0), texts(row[:1])[0]))
        for at, text in enumerate(row[1:], 1):
            if len(found):
                cells = self.table.column(at).take(positions(found))
                found = found[_where(pc.equal(cells, texts([text])[0]))]
        return found

    def columns(self, indices: Sequence[int]) -> Cells:
        if (wanted := tuple(indices)) not in self._columns:
            self._columns[wanted] = _coded(self.table.select(wanted).columns)
        return self._columns[wanted]


def arrow_grid(name: str, columns: Sequence[Any], about: About = PLAIN) -> Grid:
    """From chunked arrays of text, without nulls."""
    if len(columns[0]) <= _MOST_CODED_ROWS:
        return CodedGrid(name, _coded(columns), about)
    return ArrowGrid(name, pa.Table.from_arrays(columns, [""] * len(columns)), about)


def rows_with_line_breaks(columns: Sequence[Any]) -> list[int]:
    found = _where(pc.match_substring(_end_to_end(columns), "\n"))
    rows: list[int] = np.unique(found % len(columns[0])).tolist()
    return rows


def _end_to_end(columns: Sequence[Any]) -> Any:
    return pa.chunked_array([chunk for column in columns for chunk in column.chunks], pa.string())


def _coded(columns: Sequence[Any]) -> Cells:
    coded = _end_to_end(columns).dictionary_encode().combine_chunks()
    codes = np.from_dlpack(coded.indices).astype(np.min_scalar_type(-len(coded.dictionary) - 1))
    return Cells(codes.reshape(len(columns), len(columns[0])), coded.dictionary.to_pylist())


# Arrays are made from buffers, because pa.array() imports pandas wherever that is installed.
def positions(rows: Ints) -> Any:
    own = np.ascontiguousarray(rows, np.int64)
    return pa.Array.from_buffers(pa.int64(), len(own), [None, pa.py_buffer(own)])


def texts(cells: Sequence[str]) -> Any:
    encoded = [cell.encode() for cell in cells]
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(encoded), buffers)


def _where(flags: Any) -> Ints:
    return np.from_dlpack(pc.indices_nonzero(flags)).astype(np.intp)


def parquet(name: str, path: Path) -> Grid:
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(path) as file:
            require_size(file.metadata.num_rows + 1, len(file.schema_arrow))
            table = file.read(use_threads=False)
        columns = [
            pa.chunked_array([texts([title]), *_as_text(column).chunks])
            for title, column in zip(table.column_names, table.columns, strict=True)
        ]
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError, OSError) as error:
        raise problem(Cause.DAMAGED_FILE) from error
    if not columns:
        raise problem(Cause.EMPTY_FILE)
    return arrow_grid(name, columns, About(header_rows=1))


def _as_text(column: Any) -> Any:
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        return pa.chunked_array([texts(list(map(_nested_text, column.to_pylist())))])
    return pc.coalesce(column.cast(pa.string()), texts([""])[0])


def _nested_text(value: object) -> str:
    return f"[{', '.join(map(cell_text, value))}]" if isinstance(value, list) else cell_text(value)
