"""Which character separates the cells of typed lines, where a space may too."""

import csv
from collections import Counter

from bot.limits import MAX_UNPACKED_BYTES

# In order of preference: the later ones also occur inside cells.
SEPARATORS = "\t;|, "
_LINES = 200
_MOST_FOR_SPACES = 0.5  # They also stand inside labels.
_PER_PLACE = 0.1  # Among equals, the earlier separator wins.


def split(lines: list[str], separator: str) -> list[list[str]]:
    csv.field_size_limit(MAX_UNPACKED_BYTES)
    return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))


def separator_of(text: str) -> str:
    """The one that splits the most lines, and splits them most evenly."""
    lines = text.splitlines(keepends=True)[:_LINES]

    def fit(separator: str) -> float:
        rows = [row for row in split(lines, separator) if any(map(str.strip, row))]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0.0
        score = (widths.total() + max(widths.values()) / 2) / len(rows)
        return (
            min(score, _MOST_FOR_SPACES)
            if separator == " "
            else score - _PER_PLACE * SEPARATORS.index(separator)
        )

    return max(SEPARATORS, key=fit)
