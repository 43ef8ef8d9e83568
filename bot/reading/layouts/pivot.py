"""Line up one-rating-per-row data by item and rater."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.limits import MAX_CELLS, MAX_COLUMNS
from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, headers
from bot.reading.column import Vocabulary, identify
from bot.reading.dataset import Note, Panel, Remark, note
from bot.reading.grid import Cells
from bot.reading.headers import Role
from kappa.arrays import Flags, Ints


@dataclass(frozen=True, eq=False)
class Entries:
    """Who rated what in each row. Rows with an id of -1 take no part."""

    items: Ints
    raters: Ints
    rater_names: Sequence[str]  # empty where the rows do not say who rated
    item_name: Callable[[int], str]  # of a row
    describe: Callable[[], list[tuple[str, Cells]]]  # by row

    def only(self, rows: Flags) -> "Entries":
        items = np.where(rows, self.items, -1)
        return Entries(items, self.raters, self.rater_names, self.item_name, self.describe)


def named_ids(column: Cells) -> tuple[Ints, list[str]]:
    """Each row's place among the different names, which sort as a person would sort them."""
    ids = identify(column)
    seen, first = np.unique(ids, return_index=True)
    names = {id_: cells.tidy(column[row]) for id_, row in zip(seen, first, strict=True) if id_ >= 0}
    order = sorted(names, key=lambda id_: (cells.number(names[id_]) or 0, names[id_].casefold()))
    place = np.full(len(column.texts) + 1, -1)
    place[order] = np.arange(len(order))
    return place[ids], [names[id_] for id_ in order]


def combined(first: Ints, second: Ints) -> Ints:
    """One id for each pair of ids."""
    pairs = first.astype(np.int64) * (int(second.max()) + 1) + second
    return np.where((first < 0) | (second < 0), -1, np.unique(pairs, return_inverse=True)[1])


def pivot(
    entries: Entries, labels: Cells, options: Options, name: str | None = None
) -> tuple[Panel, list[Note]]:
    names = entries.rater_names
    chosen = cells.positions(options.raters, names) or _without_consensus(names)
    unused = [names[at] for at in sorted(set(range(len(names))) - set(chosen))]
    is_blank = np.array([not text.strip() for text in labels.texts])[labels.codes]
    is_used, repeated = (entries.items >= 0) & ~is_blank, 0
    rows: Ints = np.flatnonzero(is_used & np.isin(entries.raters, chosen) if names else is_used)
    if names:
        rows, repeated = _without_duplicates(entries, labels, rows, options)
    _, first, item = np.unique(entries.items[rows], return_index=True, return_inverse=True)
    rater = entries.raters[rows]
    if not 0 < len(names) <= MAX_COLUMNS or len(first) * len(chosen) > MAX_CELLS:
        rater, chosen, names = _anonymous(item)
    source = np.full((len(names), len(first)), -1, np.int32)
    source[rater, item] = rows
    present = [at for at in chosen if source[at].max(initial=-1) >= 0]
    panel = Panel(
        [names[at] for at in present],
        [labels.gather(source[at]) for at in present],
        name,
        lambda: [(title, column.take(rows[first])) for title, column in entries.describe()],
    )
    notes = [note(Remark.DUPLICATES, count=repeated)] if repeated else []
    return panel, notes + ([note(Remark.IGNORED, names=unused)] if unused else [])


def _without_consensus(names: Sequence[str]) -> list[int]:
    raters = [
        at
        for at, name in enumerate(names)
        if headers.role(name) & (Role.FINAL | Role.KEY) != Role.FINAL
    ]
    return raters if len(raters) > 1 else list(range(len(names)))


def _without_duplicates(
    entries: Entries, labels: Cells, rows: Ints, options: Options
) -> tuple[Ints, int]:
    slots = entries.items[rows].astype(np.int64) * len(entries.rater_names) + entries.raters[rows]
    _, first, slot = np.unique(slots, return_index=True, return_inverse=True)
    if len(first) == len(rows):
        return rows, 0
    codes = Vocabulary.coding(labels.texts)[0][labels.codes[rows]]
    conflicts = codes != codes[first][slot]
    if conflicts.any() and options.duplicates is None:
        at = int(conflicts.argmax())
        row, earlier = int(rows[at]), int(rows[first[slot[at]]])
        raise problem(
            Cause.CONFLICTING_DUPLICATES,
            *(Choice({"duplicates": rule}) for rule in ("first", "last", "drop")),
            rater=entries.rater_names[entries.raters[row]],
            item=entries.item_name(row),
            names=[labels[earlier], labels[row]],
        )
    kept = first
    if options.duplicates == "last":
        kept = len(rows) - 1 - np.unique(slots[::-1], return_index=True)[1]
    elif options.duplicates == "drop":
        kept = np.delete(first, slot[conflicts])
    return rows[np.sort(kept)], len(rows) - len(kept)


def _anonymous(item: Ints) -> tuple[Ints, list[int], list[str]]:
    """A crowd is too sparse for a column each, so an item's ratings fill columns in turn."""
    order = np.argsort(item, kind="stable")
    turn = np.empty(len(item), np.intp)
    turn[order] = np.arange(len(item)) - np.searchsorted(item[order], item[order])
    width = int(turn.max(initial=0)) + 1
    if width > MAX_COLUMNS or width * (int(item.max(initial=0)) + 1) > MAX_CELLS:
        raise problem(Cause.TOO_MANY_CELLS)
    return turn, list(range(width)), [""] * width
