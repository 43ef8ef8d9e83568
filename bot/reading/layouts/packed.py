"""Every rating of an item in one cell: Rayyan's notes, or a list such as [2, 0, 1]."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from bot.options import Options
from bot.reading import cells
from bot.reading.column import Column
from bot.reading.dataset import Draft, Offer, Panel
from bot.reading.frame import Frame
from bot.reading.grid import Cells, require_size
from bot.reading.layouts.wide import CERTAIN

_DECISIONS = re.compile(r"RAYYAN-INCLUSION:\s*\{([^}]*)\}", re.IGNORECASE)
_DECISION = re.compile(r'"([^"]+)"\s*(?:=>|:)\s*"([^"]*)"')
_LIST = re.compile(r"\[[^][]+,[^][]+\]")
Unpack = Callable[[str], dict[str, str]]


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    notes = [c for c in frame.columns if any(map(_DECISIONS.search, c.examples))]
    lists = [c for c in frame.columns if c.examples and all(map(_LIST.fullmatch, c.examples))]
    if notes:
        yield Offer("columns", CERTAIN + 1, partial(_build, frame, notes[0], _decisions, options))
    elif len(lists) == 1 and len({key.count(",") for key in lists[0].examples}) == 1:
        # Lists of uneven length are more likely one rater's several codes.
        yield Offer("columns", 2.0, partial(_build, frame, lists[0], _listed, options))


def _decisions(text: str) -> dict[str, str]:
    return dict(_DECISION.findall(" ".join(_DECISIONS.findall(text))))


def _listed(text: str) -> dict[str, str]:
    labels = text.strip("[] ").split(",")
    return {str(place): label.strip(" '\"") for place, label in enumerate(labels, 1)}


def _build(frame: Frame, column: Column, unpack: Unpack, options: Options) -> Draft:
    unpacked = list(map(unpack, column.cells.texts))
    everyone = sorted(
        {name for each in unpacked for name in each},
        key=lambda name: name.zfill(9) if name.isdecimal() else name,
    )
    raters = [everyone[at] for at in cells.positions(options.raters, everyone)] or everyone
    require_size(len(column.cells.codes), len(raters))
    columns = [
        Cells.of([each.get(name, "") for each in unpacked]).take(column.cells.codes)
        for name in raters
    ]
    return Draft([Panel(raters, columns, None, frame.describing([column]))], [], everyone)
