"""Rayyan's export, which keeps every screener's decision in one notes cell."""

import re
from collections.abc import Iterator
from functools import partial

from bot.options import Options
from bot.reading import cells
from bot.reading.column import Column
from bot.reading.dataset import Draft, Offer, Panel
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.layouts.wide import CERTAIN

_DECISIONS = re.compile(r"RAYYAN-INCLUSION:\s*\{([^}]*)\}", re.IGNORECASE)
_DECISION = re.compile(r'"([^"]+)"\s*(?:=>|:)\s*"([^"]*)"')


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    for column in frame.columns:
        if any(map(_DECISIONS.search, column.examples)):
            yield Offer("columns", CERTAIN + 1, partial(_build, frame, column, options))
            return


def _build(frame: Frame, column: Column, options: Options) -> Draft:
    decisions = [
        dict(_DECISION.findall(" ".join(_DECISIONS.findall(text)))) for text in column.cells.texts
    ]
    everyone = sorted({name for decided in decisions for name in decided})
    raters = [everyone[at] for at in cells.positions(options.raters, everyone)] or everyone
    columns = [
        Cells.of([decided.get(name, "") for decided in decisions]).take(column.cells.codes)
        for name in raters
    ]
    return Draft([Panel(raters, columns, None, frame.describing([column]))], [], everyone)
