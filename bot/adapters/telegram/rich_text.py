"""A rich message (Bot API 10.1) → plain text. A table's rows keep their empty cells."""

import csv
import io
from collections.abc import Iterator
from typing import Any


def plain_text(message: dict[str, Any]) -> str:
    return "\n".join(filter(None, _lines(message)))


def _lines(block: dict[str, Any]) -> Iterator[str]:
    if "cells" in block:
        yield _table(block["cells"])
    else:
        yield _words(block)
    for inner in (*block.get("blocks", ()), *block.get("items", ())):
        yield from _lines(inner)


def _words(text: Any) -> str:
    if isinstance(text, list):
        return "".join(map(_words, text))
    if isinstance(text, dict):
        return _words(text.get("text") or text.get("expression") or text.get("alternative_text"))
    return text or ""


def _table(rows: list[list[dict[str, Any]]]) -> str:
    """The table as lines. A cell that spans several leaves the others empty."""
    placed: dict[tuple[int, int], str] = {}
    for row, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while (row, column) in placed:
                column += 1
            below = range(row, min(row + cell.get("rowspan", 1), len(rows)))
            beside = range(column, column + min(cell.get("colspan", 1), 100))
            placed |= {(i, j): "" for i in below for j in beside}
            placed[row, column] = " ".join(_words(cell).split())
    width = 1 + max((column for _, column in placed), default=0)
    stream = io.StringIO()
    csv.writer(stream, delimiter="\t", lineterminator="\n").writerows(
        [placed.get((row, column), "") for column in range(width)] for row in range(len(rows))
    )
    return stream.getvalue().rstrip("\n")
