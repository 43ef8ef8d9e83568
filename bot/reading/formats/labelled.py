"""SPSS and Stata, whose numbers stand for value labels."""

from pathlib import Path
from typing import Any

import pyreadstat

from bot.limits import MAX_CELLS
from bot.problems import Cause, problem
from bot.reading.grid import About, CodedGrid, Grid, cell_text, require_size
from bot.reading.headers import stem


def cases(name: str, path: Path, is_spss: bool) -> Grid:
    """An SPSS or Stata file's grid, with user-missing values as gaps."""
    read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    try:
        _, about = read(str(path), metadataonly=True, output_format="dict")
        require_size(about.number_rows or 0, about.number_columns)
        most_rows = MAX_CELLS // max(about.number_columns, 1) + 2
        data, about = read(str(path), output_format="dict", row_limit=most_rows)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise problem(Cause.DAMAGED_FILE) from error
    columns, scales = [], []
    # Often only the first of rater1 and rater2 was given its labels.
    by_series = {stem(name): labels for name, labels in about.variable_value_labels.items()}
    for variable, values in data.items():
        declared = about.variable_value_labels.get(variable) or (
            by_series.get(stem(variable), {}) if stem(variable) else {}
        )
        labels = {cell_text(code): label for code, label in declared.items()}
        texts = list(map(cell_text, values))
        # A scale labelled only at its ends keeps its numbers.
        if labels.keys() >= set(texts) - {""}:
            texts = [labels.get(text, "") for text in texts]
            if about.variable_measure.get(variable) == "ordinal":
                scales.append([declared[code] for code in sorted(declared)])
        columns.append([variable, *texts])
    return CodedGrid.of(name, list(zip(*columns, strict=True)), About(scales, header_rows=1))
