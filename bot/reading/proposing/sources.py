"""Which rows of each sheet hold data, and which sheets can be stacked."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.options import Options, bad_option
from bot.reading import cells, headers
from bot.reading.column import Column
from bot.reading.frame import Frame, header_names, sample_of
from bot.reading.grid import Cells, Grid, Row
from bot.reading.headers import Hint
from bot.reading.proposing import margins, summaries
from bot.reading.proposing.profiles import Expectations
from bot.reading.spec import Source
from kappa.arrays import Flags, picked

_JUDGED_ROWS = 300
_JUDGED_CELLS, _FEWEST_JUDGED_ROWS = 12_000, 80  # A wide row says more than a narrow one.
_MOST_STACKS = 2
_SHARED_VALUES = 0.3
_FULL_HEADER = 0.85  # With fewer different names, a second row must tell the columns apart.
_MOST_MATCHED = 50  # columns
_SHARED_BY_CHANCE = 5  # So few common values are rather a scale than ids.


@dataclass(frozen=True)
class Extent:
    source: Source
    other: Source | None = None  # where some rows could be data or not


@dataclass(frozen=True, eq=False)
class _Sample:
    """The sampled rows of a grid that hold anything."""

    grid: Grid
    numbers: list[int]  # their places in the grid
    cells: Cells  # columns × rows
    has_text: Flags  # of each cell

    @classmethod
    def of(cls, grid: Grid) -> "_Sample":
        numbers = sample_of(grid.height, grid.width)
        taken = grid.columns_at(numbers)
        has_text = np.array(list(map(cells.has_text, taken.texts)), bool)[taken.codes]
        kept = np.flatnonzero(has_text.any(axis=0))
        own = Cells(taken.codes[:, kept], taken.texts)
        return cls(grid, picked(numbers, kept), own, has_text[:, kept])

    def rows(self, count: int) -> list[Row]:
        return Cells(self.cells.codes[:, :count], self.cells.texts).rows()


def extent_of(
    grid: Grid, sheet: int, options: Options, keeps_last_rows: bool = False
) -> Extent | None:
    """None if the grid holds no data."""
    sample = _Sample.of(grid)
    numbers = sample.numbers
    if not numbers:
        return None
    if grid.about.header_rows and not options.header:
        start = sum(at < grid.about.header_rows for at in numbers)
        bodies = [(start, len(numbers))]
    else:
        bodies = _bodies(grid, numbers, options.header)
    if options.rows:
        first, last = (row - 1 - grid.about.rows_above for row in options.rows)
        if first >= grid.height or last < 0:
            raise bad_option("rows", "{}-{}".format(*options.rows))
        bodies = [(sum(at < first for at in numbers), sum(at <= last for at in numbers))]
    bodies = [(start, len(numbers) if keeps_last_rows else end) for start, end in bodies]
    sources = [_source(sample, sheet, *body) for body in bodies if body[0] < body[1]]
    if sources and options.rows:
        sources = [sources[0]._replace(start=max(first, 0), stop=min(last + 1, grid.height))]
    if len(sources) > 1:  # Both must have the same columns, for one set of roles to fit them.
        sources[1] = sources[1]._replace(columns=sources[0].columns)
    return Extent(*dict.fromkeys(sources)) if sources else None


def stacks(frames: Sequence[Frame]) -> list[list[Source]]:
    """The sets of sheets that may belong together, each with its columns lined up."""
    if len(frames) < 2:
        return []
    groups = [[other for other in frames if _resemble(frame, other)] for frame in frames]
    distinct = dict.fromkeys(tuple(group) for group in groups if len(group) > 1)
    found = sorted(distinct, key=lambda group: (-len(group), group[0].sources))[:_MOST_STACKS]
    if not any(frame.parts[0].grid.about.is_sheet for frame in frames):
        found = list(dict.fromkeys([*found, tuple(frames)]))
    return list(map(lined_up, found))


def lined_up(frames: Sequence[Frame]) -> list[Source]:
    """The sources with their columns matched by name, or else by their values or their place."""
    names = Counter(cells.normal_form(name) for frame in frames for name in frame.names)
    shared = {name for name, count in names.items() if count > 1}
    stack: list[dict[int, Column]] = []
    for sheet, frame in enumerate(frames):
        by_name = {cells.normal_form(c.name): each for each in stack for c in each.values()}
        own = [column for column in frame.columns if cells.normal_form(column.name) not in shared]
        spare = [e for e in stack if not shared & {cells.normal_form(c.name) for c in e.values()}]
        matches = _matches(own, spare)
        for column in frame.columns:
            home = matches.get(column) or by_name.get(cells.normal_form(column.name))
            if home is None or sheet in home:
                stack.append(home := {})
            home[sheet] = column
    return [
        source._replace(
            columns=tuple(source.columns[e[at].index] if at in e else -1 for e in stack)
        )
        for at, [source] in enumerate(frame.sources for frame in frames)
    ]


def _matches(
    own: Sequence[Column], spare: list[dict[int, Column]]
) -> dict[Column, dict[int, Column]]:
    def likeness(column: Column, home: dict[int, Column]) -> float:
        values = set(column.examples), set(next(iter(home.values())).examples)
        return len(values[0] & values[1]) / max(1, min(map(len, values)))

    if len(own) == len(spare) == 1:
        return {own[0]: spare[0]}
    if len(own) == len(spare) and all(
        likeness(*pair) or pair[0].is_measurement for pair in zip(own, spare, strict=True)
    ):
        return dict(zip(own, spare, strict=True))
    # Only where nothing else fits, for several raters' columns in one file are all alike.
    fits = {
        c: [home for home in spare if likeness(c, home) >= _SHARED_VALUES]
        for c in own[:_MOST_MATCHED]
    }
    takers = Counter(id(home) for homes in fits.values() for home in homes)
    return {c: homes[0] for c, homes in fits.items() if len(homes) == 1 == takers[id(homes[0])]}


def _resemble(first: Frame, second: Frame) -> bool:
    shared = set(map(cells.normal_form, first.names)) & set(map(cells.normal_form, second.names))
    widths = len(first.columns), len(second.columns)
    ids = [set(frame.columns[0].examples) for frame in (first, second)]
    is_as_wide = abs(widths[0] - widths[1]) <= 2
    shares_ids = is_as_wide and len(ids[0] & ids[1]) > max(_SHARED_BY_CHANCE, len(ids[0]) / 2)
    return (
        shares_ids or len(shared) > max(widths) / 2 or len(shared) == widths[0] / 2 == widths[1] / 2
    )


def _bodies(grid: Grid, numbers: Sequence[int], header: str | None) -> list[tuple[int, int]]:
    """Where the data start and end among these rows: one way, or two if some are in doubt."""
    places, top, bottom = list(numbers), margins.TOP_ROWS, margins.BOTTOM_ROWS
    enough = min(_JUDGED_ROWS, max(_FEWEST_JUDGED_ROWS, _JUDGED_CELLS // grid.width))
    step = len(numbers) // enough
    if is_thinned := step > 1:
        places = places[:top] + places[top:-bottom:step] + places[-bottom:]
    judged = grid.columns_at(places)
    forms = Cells(judged.codes, list(map(cells.normal_form, judged.texts))).rows()
    if is_thinned:  # Rows skipped by the sample are no gap.
        places[-bottom - 1] = places[-bottom] - 1
    expected = Expectations(forms)
    starts = [0] if header == "no" else margins.first_data_rows(forms, expected, places)
    starts = [max(start, 1) for start in starts] if header == "yes" else starts
    if not header and starts == [0] and cells.are_column_names(forms[0]):
        starts = [1, 0]
    ends = margins.last_data_rows(forms[starts[0] :], expected, places[starts[0] :])
    ends = [len(numbers) - len(forms) + starts[0] + end for end in ends]
    return [(starts[0], ends[0]), (starts[-1], ends[-1])]


def _source(sample: _Sample, sheet: int, start: int, end: int) -> Source:
    numbers = sample.numbers
    used = np.flatnonzero(sample.has_text[:, start:end].any(axis=1)).tolist()
    above = sample.rows(min(start, 1 if sample.grid.about.header_rows else margins.TOP_ROWS))
    header, is_shifted = _header(above, used)
    names = header_names([above[at] for at in header], is_shifted)
    columns = sorted({*used, *(j for j, name in enumerate(names) if name)})
    is_repeated = bool(header) and not _could_be_ratings(sample, header[-1], used[0], start, end)
    first = numbers[start - 1] + 1 if start else 0
    return Source(
        sheet,
        tuple(numbers[at] for at in header),
        first,
        numbers[end - 1] + 1,
        tuple(columns),
        is_shifted,
        is_repeated,
        _summaries(sample, used[0], start, end),
    )


def _summaries(sample: _Sample, column: int, start: int, end: int) -> tuple[int, ...]:
    """The grid's rows that have a title such as Mean where the others have their id."""
    titles = summaries.titles_among_ids(sample.cells.column(column).take(slice(start, end)))
    if not titles:
        return ()
    ids = sample.grid.columns([column]).column(0)
    is_title = np.array([text in titles for text in ids.texts])
    titled = np.flatnonzero(is_title[ids.codes]).tolist()
    rows = zip(titled, sample.grid.rows(titled), strict=True)
    return tuple(at for at, row in rows if summaries.holds_figures(row))


def _could_be_ratings(sample: _Sample, header: int, column: int, start: int, end: int) -> bool:
    """Whether the header's words also occur as data, as A and B can."""
    codes = sample.cells.codes
    body = slice(start, min(end, start + _JUDGED_ROWS))
    is_other = (codes[:, body] != codes[:, [header]]).any(axis=0) & sample.has_text[column, body]
    return bool(np.isin(codes[column, body][is_other], codes[:, header]).any())


def _header(above: Sequence[Row], used: Sequence[int]) -> tuple[tuple[int, ...], bool]:
    """Which of the rows above the data name the columns, and whether they lack the first name."""
    levels = {at: list(map(cells.tidy, row)) for at, row in enumerate(above)}

    def distinct(at: int) -> int:
        return len({levels[at][j] for j in used} - {""})

    named = [at for at in levels if distinct(at) >= min(2, len(used))]
    if not named:
        return (), False
    best = max(named if len(used) > margins.NARROW else reversed(named), key=distinct)
    if (
        best in named[-2:]
        and len(named) > 1
        and distinct(best) < min(len(used) - 1, _FULL_HEADER * len(used))
    ):
        return (named[-2], named[-1]), False
    row = levels[best]
    is_short = (
        row[used[0]] and not row[used[-1]] and distinct(best) == len(used) - 1 == len(row) - 1
    )
    return (best,), bool(is_short and len(used) > 2 and headers.hints(row[0]) & Hint.RATER)
