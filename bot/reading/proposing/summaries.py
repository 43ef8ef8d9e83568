"""Rows that sum up other rows: by their title, or by their figures."""

import re
from collections.abc import Sequence

import numpy as np

from bot.reading import cells, headers
from bot.reading.grid import Cells, Row
from bot.reading.headers import Hint
from bot.reading.proposing.profiles import are_digits
from kappa.arrays import Floats

_SUMMARY_WORDS = Hint.TOTAL | Hint.SUMMARY | Hint.FLAG | Hint.COUNT
_LONGEST_TITLE = 4  # words
_SUMMED_COLUMNS = 20
_FEWEST_SUMMED = 4  # Fewer numbers add up to the next by chance.
_FEWEST_IDS = 12  # Fewer different numbers may be a scale, with a step called "all" or "average".
_NUMBERED = re.compile(r"\D{0,12}\d")
_JUDGED_COLUMNS = 3
_LEAST_SPREAD = 400  # roundings; within less, an item equals the mean by chance
_FEWEST_SAMPLED = 80  # So many rows may be a sample, whose sum is less than that of all.


def is_summary_title(form: str) -> bool:
    is_worded = bool(headers.hints(form) & _SUMMARY_WORDS) or "%" in form
    return is_worded and len(headers.words(form)) <= _LONGEST_TITLE and headers.stem(form) is None


def titles_among_ids(column: Cells) -> set[str]:
    """The texts such as Mean or Subtotal, in a column whose other texts are numbered."""
    texts = [column.texts[code] for code in np.unique(column.codes).tolist()]
    worded = [text for text in texts if not (text[-1:].isdecimal() or _NUMBERED.match(text))]
    if len(texts) - len(worded) < max(_FEWEST_IDS, len(worded)):
        return set()
    return {text for text in worded if headers.names_a_summary(text)}


def holds_figures(row: Row) -> bool:
    """Whether it has no words after its title."""
    _, *rest = filter(None, map(cells.normal_form, row))
    return all(cells.number(form) is not None or form in cells.MISSING_MARKS for form in rest)


def adds_up(row: Row, above: Sequence[Row]) -> bool:
    """Whether it holds the sum of a column. Single digits do so by chance, so there all must."""
    sums, is_digits = [], are_digits(row)
    for at, form in enumerate(row[:_SUMMED_COLUMNS]):
        if total := cells.number(form):
            values = [value for other in above if (value := cells.number(other[at]))]
            is_enough = len(above if is_digits else values) >= _FEWEST_SUMMED
            sums.append(is_enough and sum(values) == total)
    return any(sums) and (all(sums) or not is_digits)


def first_of_figures(rows: Sequence[Row], start: int, measured: Sequence[int]) -> int | None:
    """The first row from `start` on whose measurements are a figure of all those above it.

    In one column alone, that happens by chance.
    """
    columns = [[row[at] for row in rows] for at in measured[:_JUDGED_COLUMNS]]
    judged = [(forms, cells.numbers(forms)) for forms in columns]
    for at in range(max(start, _FEWEST_SUMMED), len(rows)) if judged[1:] else ():
        if all(_is_figure(forms[: at + 1], values[at], values[:at]) for forms, values in judged):
            return at
    return None


def _is_figure(forms: Sequence[str], value: float, above: Floats) -> bool:
    """Whether it is their sum, their mean or their standard deviation, as far as it is written."""
    above = above[abs(above) < cells.LARGEST_NUMBER]
    if len(above) < _FEWEST_SUMMED:
        return False
    # The last is its own. It has lost any final zeros, so those above show how fine it may be.
    roundings = [0.5 * 10.0 ** -len(form.partition(".")[2]) for form in forms[-_FEWEST_SUMMED:]]
    spread, rounding = np.ptp(above), roundings[-1]
    figures = [above.mean(), above.std(ddof=1)] if spread > _LEAST_SPREAD * min(roundings) else []
    is_far = len(above) >= _FEWEST_SAMPLED and value > above.sum() > 0
    return bool(is_far or np.isclose([above.sum(), *figures], value, 1e-9, rounding).any())
