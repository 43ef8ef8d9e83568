"""A grid's data as named columns, without titles, blank rows or summaries."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import accumulate, count

import numpy as np

from bot.options import Options
from bot.reading import cells, headers, lookalikes
from bot.reading.column import Column, Vocabulary
from bot.reading.dataset import Describe, Note, Remark, note
from bot.reading.grid import Cells, Grid, Row
from bot.reading.margins import BOTTOM_ROWS, TOP_ROWS, Expectations, first_data_row, last_data_row
from kappa.arrays import Ints

_WHOLE_SAMPLE = 3000
_SAMPLED_CELLS = 800_000
_JUDGED_ROWS = 300


@dataclass(frozen=True, eq=False)
class Frame:
    grid: Grid
    columns: Sequence[Column]
    has_header: bool
    is_whole: bool  # The sample is every row.
    notes: Sequence[Note]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def sampled(self) -> int:
        return len(self.columns[0].codes)

    def others(self, used: Iterable[Column]) -> list[Column]:
        taken = set(used)
        return [column for column in self.columns if column not in taken and column.size]

    def describing(self, used: Iterable[Column]) -> Describe:
        """The ids and texts by which a person would recognise an item."""
        others = self.others(used)
        telling = [c for c in others if c.distinct > c.size / 2 and c.size > self.sampled / 2]
        return lambda: [(c.name, c.cells) for c in (telling or others[:1])[:4]]

    def ignored(self, used: Iterable[Column]) -> list[Note]:
        names = [c.name for c in self.others(used) if not (c.is_unique and c.index == 0)]
        return [note(Remark.IGNORED, names=names)] if names else []


def frame_of(grid: Grid, options: Options, keeps_last_rows: bool = False) -> Frame | None:
    """None if the grid holds no data."""
    places = _sample(grid.height, len(grid.rows([0])[0]) if grid.height else 1)
    sample = [
        (at, row) for at, row in zip(places, grid.rows(places), strict=True) if _has_text(row)
    ]
    if not sample:
        return None
    numbers, rows = [at for at, _ in sample], [row for _, row in sample]
    is_whole = len(places) == grid.height
    start, end = _body(rows, numbers, options)
    end = len(rows) if keeps_last_rows else end
    if start >= end:
        return None
    used = [j for j, column in enumerate(zip(*rows[start:end], strict=True)) if _has_text(column)]
    names = _names(rows[:start], used)
    used = sorted({*used, *(j for j, name in enumerate(names) if name)})
    above = {tuple(row) for row in rows[:start]}
    kept = [at for at in range(start, end) if tuple(rows[at]) not in above or (len(above) == 1
            and _is_repeatable(rows[at], rows[start:end]))]  # fmt: skip
    if not kept:
        return None
    codes, vocabulary = Vocabulary.coding([rows[at][j] for j in used for at in kept])
    body = np.take(numbers, kept) if is_whole else slice(numbers[start], numbers[end - 1] + 1)
    titles = _distinct([names[j] if names else "" for j in used])
    columns = [
        Column(
            index, titles[index], bool(names and names[j]), sampled, vocabulary,
            partial(_load, grid, j, body, "" if is_whole or not start else rows[start - 1][j]),
        )
        for index, (j, sampled) in enumerate(zip(used, codes.reshape(len(used), -1), strict=True))
    ]  # fmt: skip
    notes = [note(Remark.SUMMARY_ROWS, count=len(rows) - end)] if end < len(rows) else []
    return Frame(grid, lookalikes.with_initials(columns), bool(names), is_whole, notes)


def _body(rows: Sequence[Row], numbers: Sequence[int], options: Options) -> tuple[int, int]:
    judged = list(range(len(rows)))
    if len(rows) > _JUDGED_ROWS:
        step = len(rows) // _JUDGED_ROWS
        judged = judged[:TOP_ROWS] + judged[TOP_ROWS:-BOTTOM_ROWS:step] + judged[-BOTTOM_ROWS:]
    key = cache(cells.key)
    keys = [list(map(key, rows[at])) for at in judged]
    places = [numbers[at] for at in judged]
    if len(rows) > _JUDGED_ROWS:  # Rows skipped by the sample are no gap.
        places[-BOTTOM_ROWS - 1] = places[-BOTTOM_ROWS] - 1
    expected = Expectations(keys)
    start = 0 if options.header == "no" else first_data_row(keys, expected, places)
    start = max(start, options.header == "yes")
    dropped = len(keys) - start - last_data_row(keys[start:], expected, places[start:])
    return start, len(rows) - dropped


def _sample(height: int, width: int) -> list[int]:
    """Both ends and a random middle, large enough to show ids that repeat."""
    size = min(max(_WHOLE_SAMPLE, 6 * math.isqrt(height)), _SAMPLED_CELLS // max(width, 1))
    if height <= size:
        return list(range(height))
    middle = np.random.default_rng(0).integers(height, size=size).tolist()
    return sorted({*range(2 * TOP_ROWS), *middle, *range(height - 5 * BOTTOM_ROWS, height)})


def _names(above: Sequence[Row], used: Sequence[int]) -> list[str]:
    """The header among the rows above the data; a two-row header is joined."""
    levels = [[cells.tidy(cell) for cell in row] for row in above if "ImportId" not in "".join(row)]

    def distinct(level: Row) -> int:
        return len({level[j] for j in used} - {""})

    levels = [level for level in levels if distinct(level) >= min(2, len(used))]
    if not levels:
        return []
    best = max(levels if len(used) > 3 else reversed(levels), key=distinct)
    if len(levels) > 1 and distinct(best) < len(used) - 1:
        spanning: Iterable[str] = accumulate(levels[-2], lambda left, name: name or left)
        return [
            f"{wide} {below}".strip() if below and own != below else own
            for wide, own, below in zip(spanning, levels[-2], levels[-1], strict=True)
        ]
    if best[used[0]] and not best[used[-1]] and distinct(best) == len(used) - 1 == len(best) - 1:
        return best if len(used) < 3 or _is_id_name(best[0]) else ["", *best[:-1]]  # as R writes it
    return best


def _is_id_name(name: str) -> bool:
    return not headers.role(name) & headers.Role.RATER


def _distinct(names: Sequence[str]) -> list[str]:
    """Number the unnamed and the namesakes."""
    uses = Counter(names)
    turns = {name: count(1) for name in uses}
    return [
        str(index) if not name else name if uses[name] == 1 else f"{name} {next(turns[name])}"
        for index, name in enumerate(names, 1)
    ]


def _has_text(row: Row) -> bool:
    return bool(cells.tidy("".join(row)))


def _is_repeatable(row: Row, body: Sequence[Row]) -> bool:
    """A header such as A,B can also be two ratings."""
    return any(other != row and other[0] in row for other in body[:_JUDGED_ROWS])


def _load(grid: Grid, index: int, body: Ints | slice, header: str) -> Cells:
    column = grid.column(index).take(body)
    if header and header in column.texts:
        # Pasted-together files repeat their header, far more rarely than any real category.
        repeats = np.count_nonzero(column.codes == column.texts.index(header))
        if 0 < repeats < len(column.codes) / 200 and cells.number(header) is None:
            return Cells(column.codes, ["" if text == header else text for text in column.texts])
    return column
