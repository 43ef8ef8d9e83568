"""A typed message → a reading. The shape of its lines comes first."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, counted, orders
from bot.reading.contingency import LARGEST_CODE, CountBlock, tabulate
from bot.reading.cross_tables import tables_in
from bot.reading.dataset import Attempt, Reading
from bot.reading.grid import CodedGrid
from bot.reading.shares import MOSTLY
from bot.reading.typed.keyed import keyed, named_figures
from bot.reading.typed.numbers import (
    Rows,
    are_numbers,
    flat,
    is_square,
    lines_of,
    number_rows,
    rows_with_gaps,
)
from bot.reading.typed.ratings import bare_ratings, named_ratings, numbers_the_items
from bot.reading.typed.separators import separator_of, split

_NAMED_LINE = re.compile(r"(?!\d+:\d\d\b)([^:]{1,60}?) ?: ?(.+)")
_RULE = re.compile(r"[-|:+= ]*")
_ROWS_WITHOUT_TOTALS = 3  # of the smallest table, with its header


def read_text(text: str, options: Options) -> Attempt:
    text = re.sub(r"^\s*(kappa|κ|каппа)\b:?", "", text, flags=re.IGNORECASE)
    if figures := named_figures(text):
        return _finished(keyed(figures, options), options)
    if options.layout != "table" and (rows := rows_with_gaps(text)):
        return bare_ratings(rows, replace(options, header=options.header or "no"))
    if rows := number_rows(text):
        return _numbers(rows, options)
    lines = [
        line.strip("| ") for line in lines_of(text.replace("\t", ";")) if not _RULE.fullmatch(line)
    ]
    if len(lines) == 1:
        lines = [line.strip() for line in re.split(r" [/|] |;", lines[0]) if line.strip()]
    if len(lines) < 2:
        is_one_rater = lines and (named := _NAMED_LINE.fullmatch(lines[0])) and " " in named[2]
        raise problem(Cause.UNEVEN_LINES if is_one_rater else Cause.UNREADABLE)
    return _lines(lines, options)


def _numbers(rows: Rows, options: Options) -> Attempt:
    if (numbers := flat(rows)) is not None:
        if not is_square(rows):
            _refuse_non_counts(numbers)
            raise problem(Cause.NOT_SQUARE, count=len(numbers))
        k = math.isqrt(len(numbers))
        rows = [numbers[start : start + k] for start in range(0, k * k, k)]
    elif _has_numbers_for_names(rows):
        block = replace(_block([row[1:] for row in rows[1:]]), columns=rows[0])
        return _finished(
            tabulate(replace(block, rows=[row[0] for row in rows[1:]]), options), options
        )
    elif len(rows[-1]) == len(rows[0]) - 1 == len(rows) - 1 >= 2:  # Totals without the grand one.
        rows = [*rows[:-1], [*rows[-1], str(sum(cells.amount(text) or 0 for text in rows[-1]))]]
        options = replace(options, totals="yes")
    if len(set(map(len, rows))) > 1:
        raise problem(Cause.UNEVEN_LINES)
    block = _block(rows)
    if options.layout == "table" or (options.layout is None and _is_table(block)):
        return _finished(tabulate(block, options), options)
    return bare_ratings(rows, options)


def _has_numbers_for_names(rows: Rows) -> bool:
    """Whether they are a table whose categories are numbers, and whose corner is empty."""
    header, *body = rows
    is_even = all(len(row) == len(header) + 1 for row in body)
    return (
        is_even and sorted(header) == sorted({row[0] for row in body}) and len(header) == len(body)
    )


def _is_table(block: CountBlock) -> bool:
    """Whether the numbers are a square, with or without one line of totals."""
    values = block.values if len(block.values) >= len(block.values.T) else block.values.T
    has_totals = len(values) == len(values.T) + 1 and (values[:-1].sum(axis=0) == values[-1]).all()
    return len(values) == len(values.T) or bool(has_totals and values.max() > LARGEST_CODE)


def _lines(lines: list[str], options: Options) -> Attempt:
    named = [match for line in lines if (match := _NAMED_LINE.fullmatch(line))]
    if len(named) == len(lines):
        return _named_lines([m[1] for m in named], [_words(m[2]) for m in named], options)
    lines = _without_side_titles([re.sub(r"^([^:]+): ", r"\1 ", line) for line in lines])
    rows = [list(map(str.strip, row)) for row in split(lines, separator_of("\n".join(lines)))]
    if len(rows) < len(lines):  # An open quote joined them.
        raise problem(Cause.UNREADABLE)
    width = len(rows[-1])
    # Spaces cannot show the empty corner of a table, or a caption beside its names.
    header = rows[0][1 - width :] if len(rows[0]) != width else rows[0][1:]
    as_table = [
        [""] * (width - len(header)) + header if len(rows[0]) != width else rows[0],
        *rows[1:],
    ]
    if options.layout in (None, "table"):
        tables = tables_in(CodedGrid.of("", as_table))
        # Only the last line may be short, by its grand total.
        counted = [len(row) for row in rows if are_numbers([row[1:]]) and row[1:]]
        is_even = len(set(counted[:-1])) <= 1 and len(rows[-1]) >= len(rows[-2]) - (
            len(rows) > _ROWS_WITHOUT_TOTALS
        )
        if is_even and tables and (tables[0][0] > 1 or options.layout):
            return _finished(tabulate(tables[0][1], options), options)
    if len(set(map(len, rows))) > 1 or width < 2:
        shares_words = len({word.casefold() for row in rows for word in row}) < MOSTLY * sum(
            map(len, rows)
        )
        is_data = (width > 1 and shares_words) or all(
            cells.amount(row[-1]) is not None for row in rows
        )
        raise problem(Cause.UNEVEN_LINES if is_data else Cause.UNREADABLE)
    are_named = all(cells.amount(row[0]) is None for row in rows) and width > 2
    lists = [row[1:] for row in rows]
    if are_named and (
        are_numbers(lists) or (rows[0][0].isalpha() and numbers_the_items(rows[0][0], lists))
    ):
        return _named_lines([row[0] for row in rows], [row[1:] for row in rows], options)
    if len({cells.normal_form(word) for row in rows for word in row}) == len(rows) * width or (
        len(rows) == width == 2
    ):
        raise problem(Cause.UNREADABLE)
    return bare_ratings(rows, options)


def _without_side_titles(lines: list[str]) -> list[str]:
    """A table without the words that repeat in "Predicted 0 Predicted 1" and "Actual 0"."""
    header, *body = (re.split(r"[\s;]+", line.strip("; ")) for line in lines)
    titles, names = set(header[::2]), header[1::2]
    are_titled = len(titles) == len({row[0] for row in body}) == 1 < len(names)
    are_titled &= len(set(header)) == len(names) + 1 and len(header) == 2 * len(names)
    are_titled &= all(len(row) == len(names) + 2 for row in body) and are_numbers(
        [row[2:] for row in body]
    )
    if are_titled and [row[1:2] for row in body] == [[name] for name in names]:
        return [";".join(["", *names]), *(";".join(row[1:]) for row in body)]
    return lines


def _named_lines(names: list[str], rows: Rows, options: Options) -> Attempt:
    if len(set(map(len, rows))) > 1:
        raise problem(Cause.UNEVEN_LINES)
    if all(map(_is_tally, rows)):
        raise problem(Cause.ONLY_MARGINS)
    if are_numbers(rows) and _is_table(_block(rows)) and options.layout in (None, "table"):
        block = replace(_block(rows), rows=names)
        if options.layout or orders.are_categories(list(map(cells.normal_form, names))):
            return _finished(tabulate(block, options), options)
        if block.values.max() > LARGEST_CODE and options.level != "continuous":
            raise problem(
                Cause.WHICH_LAYOUT, Choice({"layout": "table"}), Choice({"layout": "rows"})
            )
    if len(rows[0]) < 2:
        raise problem(Cause.UNREADABLE)
    return named_ratings(names, rows, options)


def _is_tally(words: Sequence[str]) -> bool:
    """Whether it counts each label once, as "25 yes 25 no" does."""
    are_counts = [cells.amount(word.strip("=:")) is not None for word in words]
    labels = [word for word, is_count in zip(words, are_counts, strict=True) if not is_count]
    takes_turns = all(first != second for first, second in pairwise(are_counts))
    are_labels = len(set(labels) - cells.MISSING_MARKS) == len(labels) > 1
    is_large = any((cells.amount(word) or 0) > LARGEST_CODE for word in words)
    return is_large and takes_turns and are_labels and 2 * len(labels) == len(words)


def _words(line: str) -> list[str]:
    """One rater's labels; in `1,5 2,5` the commas are decimal."""
    line = line.strip("[]() ;")
    if len(words := line.split()) > 1 and all(
        cells.number(word) is not None and not word.endswith(",") for word in words
    ):
        return words
    marks = [mark for mark in ";|," if mark in line]
    return [word.strip() for word in split([line], marks[0] if marks else " ")[0]] if line else []


def _block(rows: Rows) -> CountBlock:
    values = np.array([[cells.amount(text) for text in row] for row in rows], dtype=float)
    return CountBlock(values, is_percent=any("%" in text for row in rows for text in row))


def _refuse_non_counts(numbers: list[str]) -> None:
    values = [cells.amount(text) or 0 for text in numbers]
    if min(values) < 0:
        raise problem(Cause.NEGATIVE)
    if any(value != round(value) for value in values):
        raise problem(Cause.FRACTION)


def _finished(reading: Reading, options: Options) -> Attempt:
    options.refuse("sheet", "rows", "reading")
    return Attempt(counted.with_options(reading, options))
