"""Tell data rows from the titles and headers above them and the summaries below.

Rows are lists of normal forms, and `numbers` are their places in the file.
"""

from collections.abc import Sequence

from bot.problems import preferring
from bot.reading import cells, headers
from bot.reading.grid import Row
from bot.reading.headers import Hint
from bot.reading.proposing import summaries
from bot.reading.proposing.profiles import Expectations, RowFit
from bot.reading.shares import most_of

TOP_ROWS = 40
BOTTOM_ROWS = 20
NARROW = 3  # In so few columns, a row of data can look like anything.
_WIDE = 6  # In more, it hardly looks like a header.
_FULL_HEADER = 0.75  # of the columns; a title fills fewer
_FEWEST_USUAL_ROWS = 5  # to say what is usual
_HIGHEST_USUAL_SCORE = 5
_MISFITS_BY_CHANCE = 3  # rare labels in one row


def first_data_rows(
    rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]
) -> list[int]:
    """How many rows stand above the data: two answers if odd rows lie under a full header."""
    start = _first_data_row(rows, expected, numbers)
    width = sum(map(any, zip(*rows[start:], strict=True)))
    full = [at for at in range(start) if _distinct(rows[at]) >= max(2, width - 1)]
    if not full or full[0] + 1 == start or _follows_gap(numbers, full[0] + 1):
        return [start]
    odd = rows[full[0] + 1 : start]
    is_worded = any(
        expected.has_words_for_numbers(row)
        or all(map(headers.hints, filter(None, row)))
        or _names_raters(row)
        for row in odd
    )
    return preferring(is_worded or len(odd) > 1 or width > _WIDE, start, full[0] + 1)


def last_data_rows(
    rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]
) -> list[int]:
    """One past the last row of data: two answers if odd rows follow, not called a summary."""
    ends, block = _ends_by_row(rows, expected, numbers), _block_of_figures(rows, expected, numbers)
    return [block, max(ends)] if block < min(ends) else ends


def _ends_by_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> list[int]:
    end = reach = _last_data_row(rows, expected, numbers)
    while (
        reach < len(rows)
        and not _is_called_summary(rows[reach])
        and _filled(rows[reach]) >= min(2, len(rows[0]) - 1)
    ):
        reach += 1
    if reach == end:
        return [end]
    row = rows[end]
    is_unlike = (
        _follows_gap(numbers, end)
        or (not _has_digits(row[0]) and expected.fit_of(row).breaks_pattern)
        or summaries.adds_up(row, rows[:end])
        or set(row) == {str(end)}
    )
    if not is_unlike and all(map(expected.is_on_scale, rows[end:reach])):
        return [reach]
    return preferring(is_unlike or reach > end + 1, end, reach)


def _first_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    width, header = len(rows[0]), None
    for at, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        fit = expected.fit_of(row)
        if _filled(row) < min(2, width):
            if header is not None and fit.fits:
                return at
            continue
        if header is None or (numbers[at] > numbers[header] + 1 and not fit.fits):
            is_header = _could_begin_header(row, fit)
        else:
            is_header = _continues_header(row, fit, rows[header], expected)
        is_item = fit.has_id and (fit.fits > 1 or header is not None or not _all_differ(row))
        is_header = (is_header or _numbers_the_columns(row)) and not is_item
        if not is_header and not (_names_raters(row) and fit.misfits >= fit.fits):
            return at
        is_full = _filled(row) >= max(2, _FULL_HEADER * width) and not row[0].endswith(":")
        if is_full or _names_raters(row):
            header = at
    return 0 if header is None else header + 1


def _could_begin_header(row: Row, fit: RowFit) -> bool:
    is_odd = fit.misfits > fit.fits and (_all_differ(row) or len(row) > NARROW)
    return fit.breaks_pattern or is_odd or (not fit.fits and _all_differ(row))


def _continues_header(row: Row, fit: RowFit, above: Row, expected: Expectations) -> bool:
    """Whether a row under a header is part of it, and not an item with rare labels."""
    if fit.breaks_pattern and _distinct(above) < len(row) - 1:
        return True
    is_odd = (fit.breaks_pattern and not fit.fits) or fit.misfits > max(
        _MISFITS_BY_CHANCE, 2 * fit.fits
    )
    return is_odd and not expected.is_rare_rating(row)


def _numbers_the_columns(row: Row) -> bool:
    return len(row) > _WIDE and list(row[1:]) == [str(n) for n in range(1, len(row))]


def _last_data_row(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    start, end = max(len(rows) - BOTTOM_ROWS, min(2, len(rows))), len(rows)
    first_gap = next((at for at in range(start, end) if _follows_gap(numbers, at)), end)
    usual = end
    while usual > start and expected.fit_of(rows[usual - 1]).breaks_pattern:
        usual -= 1
    if _FEWEST_USUAL_ROWS <= usual < end:  # Summary rows are no evidence for each other.
        expected = Expectations(rows[:usual])
    while end > start and _is_summary(rows, end - 1, expected, is_apart=first_gap < end):
        end -= 1
    return end


def _block_of_figures(rows: Sequence[Row], expected: Expectations, numbers: Sequence[int]) -> int:
    """Where untitled sums, means or tallies seem to begin below the data; else past all rows."""
    start, starts = max(len(rows) - BOTTOM_ROWS, _FEWEST_USUAL_ROWS), [len(rows)]
    gaps = [at for at in range(start, len(rows)) if _follows_gap(numbers, at)]
    if gaps and gaps[0] + 1 < len(rows) and _is_tally(rows[gaps[0] :], rows[: gaps[0]], expected):
        starts.append(gaps[0])
    figures = summaries.first_of_figures(rows, start, expected.measured_columns)
    if figures is not None and not any(map(expected.names_an_item, rows[figures:])):
        starts.append(figures)
    return min(starts)


def _is_tally(block: Sequence[Row], above: Sequence[Row], expected: Expectations) -> bool:
    """Whether, after their first cells, its rows hold numbers that are mostly off the scale."""
    if expected.names_an_item(block[0]) and all(block[0][0] != row[0] for row in above):
        return False
    figures = [["", *row[1:]] for row in block]
    are_numbers = all(cells.number(form) is not None for row in figures for form in row if form)
    return are_numbers and most_of(fit.misfits for fit in map(Expectations(above).fit_of, figures))


def _is_summary(rows: Sequence[Row], at: int, expected: Expectations, is_apart: bool) -> bool:
    """Whether the row sums up those above. `is_apart` says that a blank row parts them."""
    row, fit = rows[at], expected.fit_of(rows[at])
    if fit.has_id:
        return False
    title = next(filter(None, row))
    has_figures, is_alone = any(cells.number(form) is not None for form in row), _filled(row) == 1
    is_titled = summaries.is_summary_title(title) and sum(title in other for other in rows) == 1
    counts_items = at > _HIGHEST_USUAL_SCORE and set(row) == {str(at)}
    is_unlike = not fit.fits and (counts_items or not expected.is_rare_rating(row))
    has_word_for_id = fit.breaks_pattern and bool(row[0]) and not _has_digits(title)
    return (
        (is_titled and (has_figures or is_alone))
        or (fit.breaks_pattern and fit.misfits > 0 and (has_figures or not fit.fits))
        or (has_word_for_id and (is_apart or has_figures))
        or (fit.misfits > 0 and summaries.adds_up(row, rows[:at]))
        or (is_alone and not fit.fits)
        or (is_unlike and (is_apart or (has_figures and fit.misfits >= 2)))
    )


def _is_called_summary(row: Row) -> bool:
    filled = list(filter(None, row))
    return set(filled) <= cells.MISSING_MARKS or summaries.is_summary_title(filled[0])


def _names_raters(row: Row) -> bool:
    return len({form for form in row if headers.hints(form) & Hint.RATER}) >= 2


def _follows_gap(numbers: Sequence[int], at: int) -> bool:
    return numbers[at] > numbers[at - 1] + 1


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _distinct(row: Row) -> int:
    return len(set(row) - {""})


def _all_differ(row: Row) -> bool:
    return _distinct(row) == _filled(row)


def _has_digits(form: str) -> bool:
    return any(map(str.isdecimal, form))
