"""Typed text and files → a Reading, or a Problem that names the cause or asks a question."""

from collections.abc import Sequence

from bot.options import Options
from bot.reading.chooser import read_grids
from bot.reading.dataset import Reading
from bot.reading.formats import LocalFile, grids
from bot.reading.typed import read_text

__all__ = ["LocalFile", "Reading", "read_files", "read_grids", "read_text"]


def read_files(files: Sequence[LocalFile], options: Options) -> Reading:
    return read_grids([grid for file in files for grid in grids(file)], options)
