"""The rows that a spec's sources name, stacked as one set of named columns. Nothing is guessed."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count

import numpy as np

from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.column import Column
from bot.reading.frame_sample import FrameSample, Vocabulary
from bot.reading.grid import Cells, Grid, Row
from bot.reading.spec import Source
from kappa.arrays import Ints

_LONG_SERIES = 5
_WHOLE_SAMPLE = 3000
_SAMPLED_CELLS = 800_000
_SAMPLED_ENDS = 100
ROW_NUMBER = "#"
_REPEATS_SEEN = 6  # times √rows, which finds some 18 pairs where each id has two rows


@dataclass(frozen=True, eq=False)
class Part:
    """One source, with its grid."""

    grid: Grid
    source: Source

    @cached_property
    def blank_rows(self) -> Ints:
        return self.grid.find([""] * self.grid.width)

    @property
    def summaries(self) -> list[int]:
        return [row for row in self.source.summaries if self.source.start <= row < self.source.stop]

    @cached_property
    def rows(self) -> Ints:
        """The grid's rows of data, without blank ones, summaries and repeated headers."""
        grid, source = self.grid, self.source
        is_data = np.zeros(grid.height, bool)
        is_data[source.start : source.stop] = True
        is_data[self.blank_rows] = False
        is_data[self.summaries] = False
        for header in grid.rows(source.header) if source.repeats_header else ():
            is_data[grid.find(header)] = False
        return np.flatnonzero(is_data)

    @cached_property
    def names(self) -> list[str]:
        """For each column of the reading; empty where it has none here."""
        names = header_names(self.grid.rows(self.source.header), self.source.is_shifted)
        return [names[at] if names and at >= 0 else "" for at in self.source.columns]

    def cells(self, columns: Sequence[int]) -> Cells:
        """These columns of the reading × the part's rows; blank where it lacks the column."""
        places, rows = [self.source.columns[column] for column in columns], self.rows
        present = [at for at in places if at >= 0]
        if not present:
            return Cells(np.zeros((len(places), len(rows)), np.int8), [""])
        is_unbroken = len(rows) and rows[-1] - rows[0] + 1 == len(rows)
        own = self.grid.columns(present).take(slice(rows[0], rows[-1] + 1) if is_unbroken else rows)
        if present == places:
            return own
        codes = np.full((len(places), len(rows)), len(own.texts), np.int32)
        codes[np.array(places) >= 0] = own.codes
        return Cells(codes, [*own.texts, ""])

    def sample(self, rows: Ints, name: str) -> Cells:
        """The reading's columns in these of the part's rows, and then two that hold `name`.

        The first is the sheet's column. The second only keeps the place of the row numbers.
        """
        own = self.grid.columns_at(self.rows[rows].tolist())
        named, blank = (np.full(len(rows), len(own.texts) + at) for at in (0, 1))
        codes = np.vstack([own.codes, named, blank])
        return Cells(
            codes[[*self.source.columns, self.grid.width, self.grid.width]], [*own.texts, name, ""]
        )


class Frame:
    def __init__(self, grids: Sequence[Grid], sources: Sequence[Source]) -> None:
        for source in sources:
            grid = grids[source.sheet] if source.sheet < len(grids) else None
            if grid is None or not _fits(source, grid):
                raise problem(Cause.STALE_READING)
        self.grids, self.sources = grids, tuple(sources)
        self.parts = [Part(grids[source.sheet], source) for source in sources]
        self.heights = [len(part.rows) for part in self.parts]
        self.height = sum(self.heights)
        self.has_header = any(source.header for source in sources)
        given = [
            next(filter(None, n), "") for n in zip(*(p.names for p in self.parts), strict=True)
        ]
        self.names = distinct_names(given)
        uses = Counter(given)
        self.columns = [
            self._column(at, bool(name), name if uses[name] > 1 else "")
            for at, name in enumerate(given)
        ]
        self.sheet = self._added(len(given), "", self._sheet_names)
        self.row = self._added(len(given) + 1, ROW_NUMBER, self._row_names)
        self.everything = [*self.columns, self.sheet, self.row]

    @cached_property
    def sheet_names(self) -> list[str]:
        return distinct_names([part.grid.name for part in self.parts])

    @cached_property
    def sampled_rows(self) -> Ints:
        return np.array(sample_of(self.height, len(self.columns)), np.intp)

    @property
    def sampled(self) -> int:
        return len(self.sampled_rows)

    def row_numbers(self, counts_blank_rows: bool = False) -> Ints:
        """From 0 in each source."""
        if counts_blank_rows:
            return np.concatenate([part.rows - part.source.start for part in self.parts])
        return np.concatenate([np.arange(height, dtype=np.int32) for height in self.heights])

    @cached_property
    def keeps_its_blank_rows(self) -> bool:
        """Whether the sources are of one length only with them: each is then an item skipped."""
        spans = {source.stop - source.start for source in self.sources}
        return len(spans) == 1 and self.height < len(self.sources) * max(spans)

    def cells(self, columns: Sequence[int]) -> Cells:
        """These columns × every row."""
        return Cells.joined([part.cells(columns) for part in self.parts])

    def by_part(self, values: Ints) -> list[Ints]:
        return list(np.split(values, np.cumsum(self.heights)[:-1]))

    def others(self, used: Iterable[Column]) -> list[Column]:
        taken = set(used)
        return [column for column in self.columns if column not in taken and column.size]

    def parts_with(self, column: Column) -> list[Part]:
        return [part for part in self.parts if part.source.columns[column.index] >= 0]

    @cached_property
    def _sample(self) -> FrameSample:
        starts, parts = np.cumsum([0, *self.heights]), []
        for part, name, start in zip(self.parts, self.sheet_names, starts, strict=False):
            own = self.sampled_rows - start
            parts.append(part.sample(own[(own >= 0) & (own < len(part.rows))], f"sheet {name}"))
        return FrameSample(*Vocabulary.coding(Cells.joined(parts)))

    def _column(self, index: int, is_named: bool, shared_heading: str) -> Column:
        def load() -> Cells:
            return self.cells([index]).column(0)

        return Column(
            index, self.names[index], is_named, lambda: self._sample, load, shared_heading
        )

    def _added(self, index: int, name: str, load: Callable[[], Cells]) -> Column:
        return Column(index, name, False, lambda: self._sample, load)

    @cached_property
    def in_long_series(self) -> set[Column]:
        """The columns such as Coder 1 to Coder 5, which name neither raters nor items."""
        stems = Counter(column.stem for column in self.columns if column.stem)
        return {column for column in self.columns if stems[column.stem or ""] >= _LONG_SERIES}

    def _sheet_names(self) -> Cells:
        return Cells(np.repeat(np.arange(len(self.parts)), self.heights), self.sheet_names)

    def _row_names(self) -> Cells:
        return Cells(self.row_numbers(), [str(row + 1) for row in range(max(self.heights))])


def header_names(rows: Sequence[Row], is_shifted: bool = False) -> list[str]:
    """Each column's name. In two rows, an upper name spans to the right until the next."""
    levels = [[cells.tidy(cell) for cell in row] for row in rows]
    if len(levels) < 2:
        names = levels[0] if levels else []
        return ["", *names[:-1]] if is_shifted and names else names
    spanning: Iterable[str] = accumulate(levels[0], lambda left, name: name or left)
    return [
        f"{wide} {below}".strip() if below and own != below else own
        for wide, own, below in zip(spanning, *levels, strict=True)
    ]


def distinct_names(names: Sequence[str]) -> list[str]:
    """Number the unnamed and the namesakes."""
    uses = Counter(names)
    turns = {name: count(1) for name in uses}
    return [
        str(index) if not name else name if uses[name] == 1 else f"{name} {next(turns[name])}"
        for index, name in enumerate(names, 1)
    ]


def sample_of(height: int, width: int) -> list[int]:
    """Both ends and a random middle, large enough to show ids that repeat."""
    size = min(
        max(_WHOLE_SAMPLE, _REPEATS_SEEN * math.isqrt(height)), _SAMPLED_CELLS // max(width, 1)
    )
    if height <= size:
        return list(range(height))
    middle = np.random.default_rng(0).integers(height, size=size).tolist()
    return sorted({*range(_SAMPLED_ENDS), *middle, *range(height - _SAMPLED_ENDS, height)})


def _fits(source: Source, grid: Grid) -> bool:
    places = [column for column in source.columns if column >= 0]
    has_rows = max(source.header, default=-1) < source.start <= source.stop <= grid.height
    return has_rows and len(set(places)) == len(places) and max(places, default=0) < grid.width
