"""Grids that Arrow holds. Of a large one, only a sample and the columns in use reach Python."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bot.problems import Cause, problem
from bot.reading.grid import PLAIN, About, Cells, Grid, Row, cell_text, require_size
from kappa.arrays import Ints


@dataclass(eq=False)
class ArrowGrid:
    name: str
    columns: Sequence[Any]  # chunked arrays of text, without nulls
    about: About = PLAIN
    _coded: dict[int, Cells] = field(default_factory=dict)

    @property
    def height(self) -> int:
        return len(self.columns[0])

    @property
    def width(self) -> int:
        return len(self.columns)

    def rows(self, indices: Sequence[int]) -> list[Row]:
        wanted = positions(np.array(indices, np.int64))
        return list(zip(*(own.take(wanted).to_pylist() for own in self.columns), strict=True))

    def find(self, row: Row) -> Ints:
        found = _where(pc.equal(self.columns[0], texts(row[:1])[0]))
        for column, text in zip(self.columns[1:], row[1:], strict=True):
            if len(found):
                found = found[_where(pc.equal(column.take(positions(found)), texts([text])[0]))]
        return found

    def rows_with_line_breaks(self) -> list[Row]:
        found = [_where(pc.match_substring(column, "\n")) for column in self.columns]
        return self.rows(np.unique(np.concatenate(found)).tolist())

    def column(self, index: int) -> Cells:
        if index not in self._coded:
            coded = self.columns[index].dictionary_encode().combine_chunks()
            small = np.min_scalar_type(-len(coded.dictionary) - 1)
            codes = np.from_dlpack(coded.indices).astype(small)
            self._coded[index] = Cells(codes, coded.dictionary.to_pylist())
        return self._coded[index]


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
    return ArrowGrid(name, columns, About(header_rows=1))


def _as_text(column: Any) -> Any:
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        return pa.chunked_array([texts(list(map(_nested_text, column.to_pylist())))])
    return pc.coalesce(column.cast(pa.string()), texts([""])[0])


def _nested_text(value: object) -> str:
    return f"[{', '.join(map(cell_text, value))}]" if isinstance(value, list) else cell_text(value)
