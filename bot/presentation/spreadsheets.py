"""Write rows as a workbook or a CSV in which no text can become a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from babel.numbers import get_decimal_symbol

from bot.i18n import Voice
from bot.reply import Attachment, printable

Value = str | float | None
Rows = Sequence[Sequence[Value]]
MOST_WORKBOOK_CELLS = 60_000  # Beyond this a CSV is far quicker to write and to open.
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def workbook(stem: str, sheets: Mapping[str, Rows]) -> Attachment:
    import xlsxwriter

    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(re.sub(r"[][:*?/\\']", " ", name)[:31])
            sheet.freeze_panes(1, 0)
            for j in range(max(map(len, rows))):
                longest = max(
                    (len(str(row[j] or "")) for row in rows[:50] if j < len(row)), default=0
                )
                sheet.set_column(j, j, min(max(longest + 2, 10), 60))
            for i, row in enumerate(rows):
                for j, value in enumerate(row):
                    if isinstance(value, str) and value:
                        # XlsxWriter takes <r>…</r> for its own markup.
                        safe = printable(value) + " " * value.startswith("<r>")
                        sheet.write_string(i, j, safe, None if i else bold)
                    elif isinstance(value, int | float):
                        sheet.write_number(i, j, value)
    return Attachment(f"{stem}.xlsx", stream.getvalue())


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
