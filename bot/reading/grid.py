"""Rows and columns of text: what every format, and typed text, becomes first."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bot.limits import MAX_CELLS, MAX_COLUMNS
from bot.problems import Cause, problem
from kappa.arrays import Ints
from kappa.labels import factorize

Row = Sequence[str]


@dataclass(frozen=True, eq=False)
class Cells:
    """A column, with each different text held once."""

    codes: Ints
    texts: Sequence[str]

    @classmethod
    def of(cls, texts: Collection[str]) -> "Cells":
        return cls(*factorize(texts))

    @classmethod
    def compact(cls, codes: NDArray[Any], texts: Sequence[str]) -> "Cells":
        """A byte a cell where that is enough, with room for the blank that `gather` adds."""
        return cls(codes.astype(np.min_scalar_type(-len(texts) - 1)), texts)

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def take(self, rows: Ints | slice) -> "Cells":
        return Cells(self.codes[rows], self.texts)

    def gather(self, rows: Ints) -> "Cells":
        """Like `take`, with a blank wherever the row is -1."""
        codes = np.where(rows < 0, len(self.texts), self.codes[rows].astype(np.intp))
        return Cells(codes, [*self.texts, ""])

    def tolist(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        lookup, texts = factorize([text for part in parts for text in part.texts])
        starts = np.cumsum([0, *(len(part.texts) for part in parts)])
        codes = [lookup[start:][part.codes] for start, part in zip(starts, parts, strict=False)]
        return cls(np.concatenate(codes), texts)


class Grid(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def height(self) -> int: ...

    @property
    def scales(self) -> Sequence[Row]:
        """Orders of categories that the file itself declares."""

    def rows(self, indices: Sequence[int]) -> list[Row]: ...

    def column(self, index: int) -> Cells: ...


@dataclass(frozen=True)
class ListGrid:
    name: str
    content: Sequence[Row]  # all of one length
    scales: Sequence[Row] = ()

    @classmethod
    def of(cls, name: str, rows: Sequence[Row], scales: Sequence[Row] = ()) -> "ListGrid":
        width = max(map(len, rows), default=0)
        require_size(len(rows), width)
        padded = [row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows]
        return cls(name, padded, scales)

    @property
    def height(self) -> int:
        return len(self.content)

    def rows(self, indices: Sequence[int]) -> list[Row]:
        return [self.content[index] for index in indices]

    def column(self, index: int) -> Cells:
        return Cells.of([row[index] for row in self.content])


def require_size(height: int, width: int) -> None:
    if width > MAX_COLUMNS or (height - 1) * width > MAX_CELLS:
        raise problem(Cause.TOO_MANY_CELLS)


def cell_text(value: object) -> str:
    """A typed value as its file's own program would show it."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)
