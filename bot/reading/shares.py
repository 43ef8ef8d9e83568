"""Rules of thumb speak of shares of a column's cells, or of a file's columns."""

from collections.abc import Iterable

NEARLY_ALL = 0.9  # It allows for a stray note, a gap or a summary row.
MOSTLY = 0.7  # a clear majority, with room for a kind of exception
ROUNDING = 0.051  # of a figure that is written with one decimal


def share_of(cases: Iterable[object]) -> float:
    """The share that is true; 0 of none."""
    truths = list(map(bool, cases))
    return sum(truths) / len(truths) if truths else 0.0


def most_of(cases: Iterable[object]) -> bool:
    """Whether more than half are true."""
    return 2 * share_of(cases) > 1
