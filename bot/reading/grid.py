"""Rows and columns of text: what every format, and typed text, becomes first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import Protocol

import numpy as np

from bot.limits import MAX_CELLS, MAX_COLUMNS
from bot.problems import Cause, problem
from bot.reading.ledger import Reason
from kappa.arrays import Flags, Ints, by_first_use, compacted, picked
from kappa.labels import factorize

OPTIONS_SHEET = "kappa-bot"  # A workbook can carry its options here, as a round's does.
Row = Sequence[str]
Record = dict[str, str]  # a row, by the names of its columns


@dataclass(frozen=True, eq=False)
class Cells:
    """A column, or columns × rows, with each different text held once."""

    codes: Ints
    texts: Sequence[str]

    @classmethod
    def of(cls, texts: Collection[str]) -> "Cells":
        return cls(*factorize(texts))

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def take(self, rows: Ints | Flags | slice) -> "Cells":
        return Cells(self.codes[..., rows], self.texts)

    def column(self, index: int) -> "Cells":
        """One of several columns."""
        return Cells(self.codes[index], self.texts)

    def gather(self, rows: Ints) -> "Cells":
        """Like `take`, with a blank wherever the row is -1."""
        codes = np.where(rows < 0, len(self.texts), self.codes[rows].astype(np.intp))
        return Cells(codes, [*self.texts, ""])

    def tolist(self) -> list[str]:
        return picked(self.texts, self.codes)

    def rows(self) -> list[Row]:
        rows: list[Row] = np.array(self.texts, object)[self.codes.T].tolist()
        return rows

    @classmethod
    def joined(cls, parts: Sequence["Cells"]) -> "Cells":
        """One below the other."""
        if len(parts) == 1:
            return parts[0]
        if all(part.texts is parts[0].texts for part in parts):
            return cls(np.concatenate([part.codes for part in parts], axis=-1), parts[0].texts)
        lookup, texts = factorize([text for part in parts for text in part.texts])
        lookup = lookup.astype(np.int32)
        starts = np.cumsum([0, *(len(part.texts) for part in parts)])
        codes = [
            lookup[start:].take(part.codes) for start, part in zip(starts, parts, strict=False)
        ]
        return cls(np.concatenate(codes, axis=-1), texts)


@dataclass(frozen=True)
class Known:
    """What a tool's documentation says of its export's columns, by their names."""

    tool: str
    bookkeeping: Sequence[str] = ()
    item: Sequence[str] = ()
    rater: str | None = None
    ratings: Sequence[str] = ()
    rater_columns: Sequence[str] = ()
    skip: Mapping[str, Reason] = field(default_factory=dict)  # columns that mark rows to leave out
    duplicates: str | None = None
    is_survey: bool = False  # Each row is one person's response.


@dataclass(frozen=True)
class About:
    """What a file says of a grid, beside its cells."""

    scales: Sequence[Row] = ()  # orders of categories
    known: Known | None = None
    far_off: Collection[str] = ()  # labels of codes off their scale, as of 9 beside 1 to 5
    header_rows: int = 0  # If not 0, the first row is sure to be the header, and data start here.
    is_sheet: bool = False  # one of a workbook's several, and no file of its own
    rows_above: int = 0  # empty ones that the grid omits


PLAIN = About()


class Grid(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def height(self) -> int: ...

    @property
    def width(self) -> int: ...

    @property
    def about(self) -> About: ...

    def find(self, row: Row) -> Ints:
        """Where the rows equal to this one stand."""

    def rows(self, indices: Sequence[int]) -> list[Row]: ...

    def columns(self, indices: Sequence[int]) -> Cells:
        """Every row of these columns, with their texts in the order in which they first occur."""

    def columns_at(self, rows: Sequence[int]) -> Cells:
        """Every column, in these rows."""


@dataclass(frozen=True, eq=False)
class CodedGrid:
    """Every cell as the code of its text."""

    name: str
    cells: Cells  # columns × rows
    about: About = PLAIN

    @classmethod
    def of(cls, name: str, rows: Sequence[Row], about: About = PLAIN) -> "CodedGrid":
        """Short rows are padded with blanks."""
        width = max(map(len, rows), default=0)
        require_size(len(rows), width)
        codes, texts = factorize(list(chain.from_iterable(zip_longest(*rows, fillvalue=""))))
        return cls(name, Cells(codes.astype(np.int32).reshape(width, len(rows)), texts), about)

    @property
    def height(self) -> int:
        return int(self.cells.codes.shape[1])

    @property
    def width(self) -> int:
        return len(self.cells.codes)

    def find(self, row: Row) -> Ints:
        wanted = dict.fromkeys(row, -1)
        wanted |= {text: code for code, text in enumerate(self.cells.texts) if text in wanted}
        codes = np.array([wanted[text] for text in row])
        return np.flatnonzero((self.cells.codes == codes[:, None]).all(axis=0))

    def rows(self, indices: Sequence[int]) -> list[Row]:
        return self.columns_at(indices).rows()

    def columns(self, indices: Sequence[int]) -> Cells:
        used, codes = by_first_use(self.cells.codes[list(indices)], len(self.cells.texts))
        return Cells(codes, picked(self.cells.texts, used))

    def columns_at(self, rows: Sequence[int]) -> Cells:
        used, codes = compacted(self.cells.codes[:, rows], len(self.cells.texts))
        return Cells(codes, picked(self.cells.texts, used))


def grid_of(name: str, records: Sequence[Record], known: Known | None = None) -> CodedGrid:
    header = list(dict.fromkeys(title for record in records for title in record))
    require_size(len(records), len(header))
    body = [[record.get(title, "") for title in header] for record in records]
    return CodedGrid.of(name, [header, *body] if header else [], About(known=known, header_rows=1))


def records_of(grid: Grid) -> list[Record]:
    """The rows below the first, by the names in it."""
    header, *body = grid.rows(range(grid.height))
    return [dict(zip(header, row, strict=True)) for row in body]


def require_size(height: int, width: int) -> None:
    if width > MAX_COLUMNS or (height - 1) * width > MAX_CELLS:
        raise problem(Cause.TOO_MANY_CELLS)


def cell_text(value: object) -> str:
    """A typed value as its file's own program would show it."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)
