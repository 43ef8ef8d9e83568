"""Split text that is only numbers into rows, where a comma or a space can mean several things."""

import math
import re

from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.contingency import FOURFOLD
from bot.reading.shares import most_of

Rows = list[list[str]]
_THIN_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009\u2007](?=\d{3}(?!\d))")
_BRACKETS = re.compile(r"[\])}]\s*[,;]?\s*[\[({]")
_ALIKE_WITHIN = 2  # times
_LONGEST_TABLE = 10**6  # characters


def lines_of(text: str) -> list[str]:
    text = text.replace("⁄", "/").replace("،", ",").replace("、", ",").replace("؛", ";")
    return [line for line in map(cells.tidy, text.splitlines()) if line]


def number_rows(text: str) -> Rows | None:
    """None if there is more than numbers. Refuses what can be read in two valid ways."""
    if re.search("[¼-¾⅐-⅞]", text):
        raise problem(Cause.FRACTION)
    plain = "\n".join(lines_of(text))
    if (
        len(plain) > _LONGEST_TABLE
        or not any(map(str.isdecimal, plain))
        or re.search(r"[^\d\s,.;/|'_%+\-\[\](){}]", plain)
    ):
        return None
    # A no-break space or a space before a leading zero may be a thousands mark.
    joined = re.sub(
        r"(?<=\d) (?=0\d\d(?!\d))", "'", "\n".join(lines_of(_THIN_SPACE.sub("'", text)))
    )
    readings: list[Rows] = []
    for variant in dict.fromkeys(
        [joined, plain, *([] if "\t" in text else _with_spaces_as_marks(plain))]
    ):
        rows = _rows(variant)
        for split in (_keeping_commas, _splitting_commas):
            reading = [split(row) for row in rows]
            if all(reading) and reading not in readings:
                readings.append(reading)
    numeric = list(filter(are_numbers, readings))
    valid = [rows for rows in numeric if _is_shaped(rows) and not _has_decimals(rows)]
    if len(valid) > 1 and all(is_square(rows) for rows in valid):
        raise problem(Cause.AMBIGUOUS_MARKS)
    valid.sort(key=lambda rows: not is_square(rows))
    best = next(iter(valid + [rows for rows in numeric if _is_shaped(rows)] + numeric), None)
    if best and not _is_shaped(best) and re.search(r"\d/\d", plain) and " " in plain:
        raise problem(Cause.FRACTION)
    return best


def _with_spaces_as_marks(text: str) -> list[str]:
    """The ways to read 1 200; 300; 400; 1 500, or 1 200 300 above 400 1 500."""
    lines = [row.split() for row in _rows(text)]
    is_table = len(lines) > 1 and all(len(line) == len(lines) for line in lines)
    sizes = [[float(digits) for digits in re.findall(r"\d+", " ".join(line))] for line in lines]
    # Two raters' measurements are alike item by item, as in 98 102 above 99 100.
    are_alike = len(lines) > 1 and len(set(map(len, sizes))) == 1
    are_alike = are_alike and most_of(
        max(own) < _ALIKE_WITHIN * min(own) for own in zip(*sizes, strict=True)
    )
    if is_table or are_alike or not re.search(r"[\n;/|]|, ", text):
        return []
    return [
        re.sub(rf"{before} (?=\d{{3}}(?!\d))", "'", text) for before in (r"(?<=\d)", r"(?<=\b\d)")
    ]


def rows_with_gaps(text: str) -> Rows | None:
    """The cells of pasted numbers, some of which are blank; None for any other text."""
    lines = [line for line in text.replace(";", "\t").splitlines() if line.strip()]
    rows = [list(map(cells.tidy, line.split("\t"))) for line in lines]
    if len(rows) < 2 or not all(_is_number(text) for row in rows for text in row if text):
        return None
    # Telegram trims the blanks at both ends of a message.
    width = max(map(len, rows))
    first, last = ([""] * (width - len(row)) for row in (rows[0], rows[-1]))
    padded = [first + rows[0], *rows[1:-1], rows[-1] + last]
    if any(len(row) != width for row in padded):
        return None
    filled = [at for at in range(width) if any(row[at] for row in padded)]
    has_gaps = any(not row[at] for row in rows[1:] for at in filled if at < len(row))
    has_gaps |= not first and not all(rows[0][at] for at in filled)
    is_table = len(filled) == len(rows) or all(sum(map(bool, row)) == len(rows) for row in rows)
    return [[row[at] for at in filled] for row in padded] if has_gaps and not is_table else None


def flat(rows: Rows) -> list[str] | None:
    """The numbers in order, if their lines say nothing about the table's shape."""
    is_flat = len(rows) == 1 or all(len(row) == 1 for row in rows)
    return [text for row in rows for text in row] if is_flat else None


def are_numbers(rows: Rows) -> bool:
    return all(_is_number(text) for row in rows for text in row)


def is_square(rows: Rows) -> bool:
    if (numbers := flat(rows)) is not None:
        return len(numbers) >= FOURFOLD and math.isqrt(len(numbers)) ** 2 == len(numbers)
    return all(len(row) == len(rows) for row in rows)


def _is_shaped(rows: Rows) -> bool:
    return is_square(rows) or (flat(rows) is None and len(set(map(len, rows))) == 1)


def _has_decimals(rows: Rows) -> bool:
    return any("," in text and not cells.GROUPED.fullmatch(text) for row in rows for text in row)


def _is_number(text: str) -> bool:
    return cells.amount(text) is not None


def _rows(text: str) -> list[str]:
    """The strongest separator present ends a row, and the weaker ones only a cell."""
    text = re.sub(r"[\[\](){}]", " ", _BRACKETS.sub("\n", text)).strip().removesuffix(".")
    breaker = next((mark for mark in "\n/|;" if mark in text.strip("/|; ")), "\n")
    rows = (re.sub("[/|;]", " ", row).strip(" ,") for row in text.split(breaker))
    return [row for row in rows if row.strip("- ")]


def _keeping_commas(row: str) -> list[str]:
    """The numbers, where a comma inside one is a thousands mark or a decimal point."""
    return [word.strip(",") for word in row.split() if word.strip(",")]


def _splitting_commas(row: str) -> list[str]:
    """The numbers, where every comma separates; none if no typist would place them so."""
    groups = [word.strip(",").split(",") for word in row.split() if word.strip(",")]
    is_even = len(set(map(len, groups))) == 1 or not re.search(r"[^, ] +[^, ]", row)
    numbers = [text for group in groups for text in group]
    has_stray_zeros = any(re.fullmatch(r"0\d\d", text) for text in numbers)
    return numbers if is_even and not has_stray_zeros and all(numbers) else []
