"""Typed lines of ratings: whether each is a rater or an item, and what names them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bot.options import Options
from bot.problems import Cause, Choice, preferring, problem
from bot.reading import cells, headers
from bot.reading.dataset import Attempt
from bot.reading.grid import CodedGrid
from bot.reading.headers import Hint
from bot.reading.proposing.sources import extent_of
from bot.reading.settling import read_columns, read_grids
from bot.reading.typed.numbers import Rows, are_numbers

_TALL = 8  # So many short lines are items pasted from a sheet, not raters.


def named_ratings(names: list[str], rows: Rows, options: Options) -> Attempt:
    if not _are_items(names, rows, options):
        return _raters(names, rows, options)
    header = ["#", *(str(rater + 1) for rater in range(len(rows[0])))]
    items = [[name, *row] for name, row in zip(names, rows, strict=True)]
    return read_columns(header, items, 1, options)


def _are_items(names: Sequence[str], rows: Rows, options: Options) -> bool:
    """Whether each line is an item, and not a rater. If it may be either, ask."""
    if options.layout:
        return options.layout == "columns"
    hints, (height, width) = list(map(headers.hints, names)), (len(rows), len(rows[0]))
    are_called = all(own & (Hint.ITEM | Hint.RATER) == Hint.ITEM for own in hints)
    if are_called and height > width:
        return True
    are_numbered = any(map(str.isdecimal, "".join(names)))
    is_tall = height >= (width if are_numbered else max(_TALL, 2 * width))
    if height > 2 and (are_called or is_tall) and not any(own & Hint.RATER for own in hints):
        answers = Choice({"layout": "columns"}), Choice({"layout": "rows"})
        is_likely = are_called or (
            are_numbered and height >= 2 * width and not names[0][:2].isalpha()
        )
        table = [Choice({"layout": "table"})] if height == width and are_numbers(rows) else []
        raise problem(Cause.WHICH_LAYOUT, *preferring(is_likely, *answers), *table)
    return False


def bare_ratings(rows: Rows, options: Options) -> Attempt:
    height, width = len(rows), len(rows[0])
    grid = CodedGrid.of("", rows)
    if are_numbers(rows):
        options = replace(options, header=options.header or "no")
    extent = extent_of(grid, 0, options)
    has_header = extent is not None and bool(extent.source.header) and height > 2
    has_header &= bool(options.header) or not numbers_the_items("", rows)
    if options.layout == "rows" or (options.layout is None and height <= width):
        if (options.layout or not has_header) and _starts_with_names(rows, options):
            return _raters([row[0] for row in rows], [row[1:] for row in rows], options)
        if options.layout or not has_header:
            names = ["#"] if numbers_the_items("", rows) else []
            names += [str(line + 1) for line in range(height - len(names))]
            return _raters(names, rows, options)
    if has_header or options.layout:
        return read_grids([grid], options)
    if height < max(_TALL, 2 * width):
        raise problem(Cause.WHICH_LAYOUT, Choice({"layout": "rows"}), Choice({"layout": "columns"}))
    return read_grids([grid], replace(options, layout="columns"))


def _starts_with_names(rows: Rows, options: Options) -> bool:
    """Whether each line's first word is a rater's name. If it may be a label, ask."""
    if options.header:
        return options.header == "yes"
    first, rest = [row[0] for row in rows], [word for row in rows for word in row[1:]]
    keys = set(map(cells.normal_form, first))
    if len(keys) < len(rows) or keys & {*map(cells.normal_form, rest), *cells.MISSING_MARKS}:
        return False
    if all(word[:1].isupper() for word in first) and not any(word[:1].isupper() for word in rest):
        return True
    choices = Choice({"header": "yes"}, "yes"), Choice({"header": "no"}, "no")
    raise problem(Cause.ARE_NAMES, *choices, names=first)


def _raters(names: list[str], rows: Rows, options: Options) -> Attempt:
    uses = Counter(map(cells.normal_name, names))
    if len(uses) > 1 and (repeated := [n for n in names if uses[cells.normal_name(n)] > 1]):
        raise problem(Cause.REPEATED_NAME, name=repeated[0])
    described = int(numbers_the_items(names[0], rows))
    return read_columns(names, list(zip(*rows, strict=True)), described, options)


def numbers_the_items(name: str, rows: Rows) -> bool:
    """Whether the first of these lines counts them. Ranks may too, but then the others' differ."""
    ids, *others = rows
    numbers = [int(found[1]) for text in ids if (found := re.fullmatch(r"\D*(\d{1,9})", text))]
    are_counted = len(numbers) == len(ids) > 2 and all(b == a + 1 for a, b in pairwise(numbers))
    is_called = headers.hints(name) & (Hint.ITEM | Hint.RATER) == Hint.ITEM
    have_few_labels = 2 * len({label for row in others for label in row}) <= len(ids)
    is_bare = name in ("", "#") and ids[0] == "1" and have_few_labels
    return len(others) > 1 and are_counted and (is_called or is_bare)
