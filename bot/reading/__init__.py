"""Typed text and files → a Reading, or a Problem that names the cause or asks a question."""

from collections.abc import Sequence
from dataclasses import replace

from bot.options import Options, parse_options
from bot.reading.chooser import read_grids
from bot.reading.dataset import Reading
from bot.reading.formats import LocalFile, grids
from bot.reading.typed import read_text

__all__ = ["OPTIONS_SHEET", "LocalFile", "Reading", "read_files", "read_grids", "read_text"]
OPTIONS_SHEET = "kappa-bot"  # A workbook can carry its options here, as a round's does.


def read_files(files: Sequence[LocalFile], options: Options) -> Reading:
    found = [grid for file in files for grid in grids(file)]
    for grid in (grid for grid in found if grid.name == OPTIONS_SHEET):
        words = {row[0]: row[1] for row in grid.rows(range(grid.height)) if len(row) > 1}
        declared = parse_options(words)
        unset = {name: getattr(declared, name) for name in words if not getattr(options, name)}
        options = replace(options, **unset)
    return read_grids([grid for grid in found if grid.name != OPTIONS_SHEET], options)
