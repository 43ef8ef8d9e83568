"""Write rows as a workbook or a CSV in which no text can become a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from babel.numbers import get_decimal_symbol

from bot.i18n import Voice
from bot.reply import Attachment, printable

Value = str | float | None
Rows = Sequence[Sequence[Value]]
MOST_WORKBOOK_CELLS = 60_000  # Beyond this a CSV is far quicker to write and to open.
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,15})?")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


class Share(float):
    """Shown as a percentage."""


class _Written(float):
    """Shown with the digits that it was given in."""


_FORMATS: Mapping[type, str] = {int: "#,##0", float: "0.000", Share: "0.0%", _Written: "General"}
_JUDGED_ROWS, _NARROWEST, _WIDEST = 200, 9, 70


def as_written(cell: str) -> Value:
    """A number, unless that would lose something, as the zeros of 007."""
    is_plain = _PLAIN_NUMBER.fullmatch(cell) and f"{float(cell):.15g}" == cell
    return _Written(cell) if is_plain else cell or None


def workbook(stem: str, sheets: Mapping[str, Rows]) -> Attachment:
    """Each sheet's first row is its header."""
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        formats = {kind: book.add_format({"num_format": shown}) for kind, shown in _FORMATS.items()}
        heading = book.add_format({"bold": True, "bottom": 1})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", name)[:31])
            sheet.freeze_panes(1, 0)
            for j, width in enumerate(_widths(rows)):
                sheet.set_column(j, j, width, wrapped if width == _WIDEST else None)
            for i, row in enumerate(rows):
                for j, value in enumerate(row):
                    if isinstance(value, str) and value:
                        # XlsxWriter takes <r>…</r> for its own markup.
                        safe = printable(value) + " " * value.startswith("<r>")
                        sheet.write_string(i, j, safe, None if i else heading)
                    elif isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(i, j, value, formats.get(type(value), formats[float]))
    return Attachment(f"{stem}.xlsx", stream.getvalue())


def _widths(rows: Rows) -> list[int]:
    columns = zip_longest(*rows[:_JUDGED_ROWS])
    longest = (
        max((len(cell) for cell in own if isinstance(cell, str)), default=0) for own in columns
    )
    return [min(max(size + 3, _NARROWEST), _WIDEST) for size in longest]


def spreadsheet(stem: str, name: str, rows: Rows, t: Voice) -> Attachment:
    if len(rows) * len(rows[0]) <= MOST_WORKBOOK_CELLS:
        return workbook(stem, {name: rows})
    # Excel expects a byte-order mark, and semicolons where the comma is decimal.
    stream = io.StringIO()
    separator = ";" if get_decimal_symbol(t.locale) == "," else ","
    csv.writer(stream, delimiter=separator).writerows(map(_guarded, rows))
    return Attachment(f"{stem}.csv", stream.getvalue().encode("utf-8-sig", "replace"))


def _guarded(row: Sequence[Value]) -> Iterable[Value]:
    return [
        f"'{value}"
        if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@")
        and not _NUMBER.fullmatch(value)
        else value
        for value in row
    ]  # fmt: skip
