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
    texts = {
        variable: _texts(values, about.readstat_variable_types[variable])
        for variable, values in data.items()
    }
    scales, far_off, on_scale = [], set[str](), set[str]()
    for variables, declared in _labelled_alike(list(data), about.variable_value_labels):
        labels = {cell_text(code): label for code, label in declared.items()} | {"": ""}
        is_ordinal = any(about.variable_measure.get(each) == "ordinal" for each in variables)
        apart = _off_the_scale(declared) if is_ordinal else set()
        # A scale labelled only at its ends keeps its numbers, for all its raters.
        numbered = {stem(each) or each for each in variables if set(texts[each]) - labels.keys()}
        if worded := [each for each in variables if (stem(each) or each) not in numbered]:
            texts |= {each: list(map(labels.__getitem__, texts[each])) for each in worded}
            far_off |= {declared[code] for code in apart}
            on_scale |= {declared[code] for code in declared.keys() - apart}
            if is_ordinal:
                scales.append([declared[code] for code in sorted(declared.keys() - apart)])
    rows = [list(texts), *zip(*texts.values(), strict=True)]
    return CodedGrid.of(name, rows, About(scales, far_off=far_off - on_scale, header_rows=1))


def _texts(values: Sequence[object], kind: str) -> list[str]:
    """Stata's floats have seven digits, and the rest is noise."""
    if kind == "float":
        values = [float(f"{value:.7g}") if isinstance(value, float) else value for value in values]
    return list(map(cell_text, values))


def _labelled_alike(
    variables: Sequence[str], declared: Mapping[str, ValueLabels]
) -> list[tuple[list[str], ValueLabels]]:
    """The variables that share one coding, with its labels."""
    # Often only the first of rater1 and rater2 was given its labels.
    by_series = {stem(name): labels for name, labels in declared.items() if stem(name)}
    groups: list[tuple[list[str], ValueLabels]] = []
    for variable in variables:
        if own := declared.get(variable) or by_series.get(stem(variable)):
            home = next(
                (
                    group
                    for group in groups
                    if _are_one_coding(
                        own, group[1], stem(variable) == stem(group[0][0]) is not None
                    )
                ),
                None,
            )
            if home is None:
                groups.append(home := ([], own))
            home[0].append(variable)
    return groups


def _are_one_coding(first: ValueLabels, second: ValueLabels, is_series: bool) -> bool:
    """Whether they are equal, but for one label: mistyped, or reworded for another rater."""
    if first.keys() != second.keys():
        return False
    differing = [(first[code], second[code]) for code in first if first[code] != second[code]]
    if len(differing) != 1:
        return not differing
    return is_series or SequenceMatcher(None, *differing[0]).ratio() >= _MISTYPED


def _off_the_scale(declared: ValueLabels) -> set[Any]:
    codes = np.array([code for code in declared if not isinstance(code, str)], float)
    return {code for code in codes.tolist() if is_code_for_missing(code, codes)}
