"""SPSS and Stata, whose numbers stand for value labels."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import numpy as np
import pyreadstat

from bot.limits import MAX_CELLS
from bot.problems import Cause, problem
from bot.reading.grid import About, CodedGrid, Grid, cell_text, require_size
from bot.reading.headers import stem
from bot.reading.missing import is_code_for_missing

ValueLabels = Mapping[Any, str]  # by their codes
_MISTYPED = 0.85  # how alike a label and its misspelling are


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
    texts = {variable: list(map(cell_text, values)) for variable, values in data.items()}
    scales, far_off = [], set[str]()
    for variables, declared in _labelled_alike(list(data), about.variable_value_labels):
        labels = {cell_text(code): label for code, label in declared.items()} | {"": ""}
        apart = _off_the_scale(declared)
        # A scale labelled only at its ends keeps its numbers.
        if all(labels.keys() >= set(texts[variable]) for variable in variables):
            texts |= {each: list(map(labels.__getitem__, texts[each])) for each in variables}
            far_off |= {declared[code] for code in apart}
            if any(about.variable_measure.get(each) == "ordinal" for each in variables):
                scales.append([declared[code] for code in sorted(declared.keys() - apart)])
    rows = [list(texts), *zip(*texts.values(), strict=True)]
    return CodedGrid.of(name, rows, About(scales, far_off=far_off, header_rows=1))


def _labelled_alike(
    variables: Sequence[str], declared: Mapping[str, ValueLabels]
) -> list[tuple[list[str], ValueLabels]]:
    """The variables that share one coding, with its labels."""
    # Often only the first of rater1 and rater2 was given its labels.
    by_series = {stem(name): labels for name, labels in declared.items() if stem(name)}
    groups: list[tuple[list[str], ValueLabels]] = []
    for variable in variables:
        if own := declared.get(variable) or by_series.get(stem(variable)):
            home = next((group for group in groups if _are_one_coding(own, group[1])), None)
            if home is None:
                groups.append(home := ([], own))
            home[0].append(variable)
    return groups


def _are_one_coding(first: ValueLabels, second: ValueLabels) -> bool:
    """Whether they are equal, or one label of several was mistyped."""
    if first.keys() != second.keys():
        return False
    differing = [(first[code], second[code]) for code in first if first[code] != second[code]]
    return not differing or (
        len(differing) == 1 < len(first) - 1
        and SequenceMatcher(None, *differing[0]).ratio() >= _MISTYPED
    )


def _off_the_scale(declared: ValueLabels) -> set[Any]:
    codes = np.array([code for code in declared if not isinstance(code, str)], float)
    return {code for code in codes.tolist() if is_code_for_missing(code, codes)}
