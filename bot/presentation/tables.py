"""Monospace tables that fit a phone."""

from collections.abc import Sequence
from string import ascii_uppercase

from bot.i18n import Voice, clip
from bot.reply import Block, aside, mono

WIDTH = 30
MOST_ROWS = 12
_CORNER = "1↓ 2→"
MOST_SIDES = 9  # More columns of even one digit are wider than a phone.
_MOST_LISTED_SIDES = 3


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """The first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        (" " * gap).join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]


def listing(rows: Sequence[Sequence[str]], most: int = MOST_ROWS) -> Block:
    """Names and figures; the names give way. A final … stands for the rows left out."""
    shown = rows[:most]
    figures = sum(max(map(len, column)) + 1 for column in list(zip(*shown, strict=True))[1:])
    lines = aligned([[shortened(row[0], WIDTH - figures), *row[1:]] for row in shown], gap=1)
    return mono(*lines, "…") if len(rows) > most else mono(*lines)


def square(
    names: Sequence[str], cells: Sequence[Sequence[str]], corner: str = _CORNER
) -> list[Block]:
    """A table with the same names on both sides; empty if it cannot fit."""
    if len(names) > MOST_SIDES:
        return []
    letters = ascii_uppercase[: len(names)]
    widths = (WIDTH, *range(10, 2, -1))
    attempts = (
        ([clip(n, side) for n in names], [clip(n, top) for n in names], gap)
        for top in widths
        for side, gap in ((max(top, 10), 2), (max(top, 10), 1), (max(top, 6), 1))
    )
    for sides, tops, gap in attempts:
        lines = aligned(
            [[corner, *tops], *([n, *row] for n, row in zip(sides, cells, strict=True))], gap
        )
        if max(map(len, lines)) <= WIDTH and len(set(tops)) == len(names):
            return [mono(*lines)]
    lines = aligned(
        [["", *letters], *([n, *row] for n, row in zip(letters, cells, strict=True))], 1
    )
    if max(map(len, lines)) > WIDTH:
        return []
    legend = " · ".join(
        f"{letter} = {clip(name)}" for letter, name in zip(letters, names, strict=True)
    )
    return [mono(*lines), aside(legend)]


def counts_table(names: Sequence[str], counts: Sequence[Sequence[int]], t: Voice) -> list[Block]:
    if len(names) > MOST_SIDES:
        return []
    shown = square(names, [[t.number(count) for count in row] for row in counts])
    if shown or len(names) > _MOST_LISTED_SIDES:
        return shown
    cells = [(a, b, counts[i][j]) for i, a in enumerate(names) for j, b in enumerate(names)]
    return [listing([[f"{clip(a, 6)}/{clip(b, 6)}", t.number(count)] for a, b, count in cells])]


def shortened(name: str, width: int) -> str:
    """Keep the end too: it is often all that tells Student 01 from Student 02."""
    name, width = clip(name, 200), max(width, 5)
    end = max(3, width // 3)
    return name if len(name) <= width else f"{name[: width - 1 - end]}…{name[-end:]}"


def with_caption(table: Sequence[Block], caption: str) -> list[Block]:
    """The caption beside the last row, which saves two lines; empty if there is no room."""
    if len(table) != 1:
        return []
    *above, last = table[0].text.split("\n")
    return [mono(*above, f"{last}   {caption}")] if len(last) + 3 + len(caption) <= WIDTH else []
