"""Typed text and files → a reading, or a Problem that names the cause or asks a question."""

from collections.abc import Sequence
from dataclasses import replace

from bot.limits import MAX_FILES
from bot.options import ROLES, Options, parse_options
from bot.problems import Cause, Problem, problem
from bot.reading.dataset import Attempt, Reading
from bot.reading.exports import recognised
from bot.reading.formats import LocalFile, grids
from bot.reading.grid import OPTIONS_SHEET, Grid, require_size
from bot.reading.prose.extract import extract
from bot.reading.prose.word_problem import four_counts, numbers_of_a_word_problem
from bot.reading.settling import read_columns, read_grids
from bot.reading.typed import read_text

__all__ = [
    "OPTIONS_SHEET",
    "Attempt",
    "LocalFile",
    "Reading",
    "grids_of",
    "read_columns",
    "read_files",
    "read_message",
    "read_text",
]
_NOT_PLAIN_DATA = (Cause.UNREADABLE, Cause.UNEVEN_LINES, Cause.INCOMPLETE_KEYS)


def read_message(message: str, options: Options) -> Attempt:
    """Typed data, whatever words surround them."""
    if options.cells is None:
        try:
            found = extract(message, options.total, options.layout == "table")
            return read_text(
                found.data, replace(options, total=None) if found.has_total else options
            )
        except Problem as refusal:
            if refusal.cause not in _NOT_PLAIN_DATA or not numbers_of_a_word_problem(message):
                raise
    if not (numbers := numbers_of_a_word_problem(message)):
        options.refuse("cells")
    a, b, c, d = four_counts(numbers, options.cells)
    return read_text(f"a={a} b={b} c={c} d={d}", options)


def grids_of(files: Sequence[LocalFile]) -> list[Grid]:
    found = [grid for file in files for grid in grids(file)]
    if sum(not grid.about.is_sheet for grid in found) > MAX_FILES:
        raise problem(Cause.TOO_MANY_FILES)
    require_size(sum(max(grid.height - 1, 0) * grid.width for grid in found), 1)
    return found


def read_files(found: Sequence[Grid], options: Options) -> Attempt:
    options.refuse("cells")
    for grid in (grid for grid in found if grid.name == OPTIONS_SHEET):
        words = {row[0]: row[1] for row in grid.rows(range(grid.height)) if len(row) > 1}
        declared = parse_options(words)
        unset = [name for name in words if not getattr(options, name)]
        unset = [name for name in unset if not (options.reading and name in ROLES)]
        options = replace(options, **{name: getattr(declared, name) for name in unset})
    return read_grids([recognised(grid) for grid in found if grid.name != OPTIONS_SHEET], options)
