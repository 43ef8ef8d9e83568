"""The categories in their final form: merged, declared, ordered, and at which level."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.limits import MAX_CATEGORIES
from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, orders
from bot.reading.dataset import Note, Remark, note
from bot.reading.grid import Row
from kappa.arrays import Ints

Named = dict[str, str]  # each category's name, by its key
_MOST_STEPS = 21


class Merges:
    """The categories as written, after `merge=` and with the missing ones sent to -1."""

    def __init__(
        self, keys: Sequence[str], names: Sequence[str], missing: Sequence[int], options: Options
    ) -> None:
        self._written = names
        self.keys, self.names = list(keys), list(names)
        self.target = np.append(np.arange(len(names), dtype=np.int32), np.int32(-1))
        for rule in options.merge:
            self._merge(*(part.strip() for part in rule.split(">", 1)))
        self.target[list(missing)] = -1

    def named(self, used: Sequence[int]) -> Named:
        return {self.keys[at]: self.names[at] for at in used}

    def declared(self, options: Options) -> Named:
        """What `order=` or `categories=` lists, whether it occurs or not."""
        listed: Named = {}
        for name in options.order or options.categories:
            at = cells.position(name, self._written)
            if at is None:
                listed[cells.key(name)] = name
            elif self.target[at] >= 0:
                listed |= self.named([self.target[at]])
        return listed

    def places(self, order: Named) -> Ints:
        """Each written category's place in `order`, or -1; and -1 for the code -1."""
        place = {key: at for at, key in enumerate(order)}
        return np.array([*(place.get(key, -1) for key in self.keys), -1], np.int32)[self.target]

    def _merge(self, source: str, goal: str) -> None:
        known = self.names if cells.position(source, self._written) is None else self._written
        at, to = self.target[cells.positions([source], known)[0]], cells.position(goal, self.names)
        if to is not None and self.target[to] != at:
            self.target[self.target == at] = self.target[to]
        elif not goal.startswith("#"):  # A new name.
            self.keys[at], self.names[at] = cells.key(goal), goal


@dataclass(frozen=True)
class Scale:
    categories: Named  # in order
    level: str

    def gaps(self) -> list[Note]:
        """Weights go by position, so on 1, 2, 5 the last step counts no more than the first."""
        keys = self.categories
        if self.level != "ordinal" or not all(key.removeprefix("-").isdecimal() for key in keys):
            return []
        low, high = min(map(float, keys)), max(map(float, keys))
        has_gaps = len(keys) < high - low + 1 <= _MOST_STEPS
        return [note(Remark.SCALE_GAPS, low=int(low), high=int(high))] if has_gaps else []


def scale_of(
    used: Named, declared: Named, level: str | None, options: Options, known: Sequence[Row] = ()
) -> Scale:
    """`known` are orders that the file itself declares."""
    if declared and (unlisted := [name for key, name in used.items() if key not in declared]):
        raise problem(Cause.UNLISTED_CATEGORY, name=unlisted[0])
    names = declared | used
    values = {key: value for key in names if (value := cells.number(key)) is not None}
    if level == "continuous" and (words := [n for key, n in names.items() if key not in values]):
        raise problem(Cause.NOT_MEASUREMENTS, name=words[0])
    if level != "continuous" and len(names) > MAX_CATEGORIES:
        raise problem(Cause.TOO_MANY_CATEGORIES, count=len(names))
    order: list[str] | None = None
    if declared and options.order:
        order = list(names)
    elif len(values) == len(names):
        order = sorted(values, key=values.__getitem__)
    elif len(names) > 2:
        order = orders.natural_order(list(names), known)
        if order is None and level == "ordinal":
            raise problem(
                Cause.WHICH_ORDER, Choice({"level": "nominal"}), names=list(used.values())
            )
    level = level or ("ordinal" if order and len(order) > 2 else "nominal")
    order = order or (list(names) if declared else orders.yes_first(names))
    return Scale({key: names[key] for key in order}, level)


def are_measurements(used: Named, rated: Ints) -> bool:
    """Many different numbers that rarely match exactly."""
    if len(used) <= 10 or not all(key[0].isdecimal() or key[0] == "-" for key in used):
        return False
    pairs = rated[(rated[:, :2] >= 0).all(axis=1), :2]
    matches = np.mean(pairs[:, 0] == pairs[:, 1]) if len(pairs) else 0
    is_fine = len(used) > _MOST_STEPS or len(used) > 0.4 * (rated >= 0).sum()
    are_codes = (
        matches > 0.5 and len(used) <= MAX_CATEGORIES and not any("." in key for key in used)
    )
    # Numbers in mixed units count too, so that they are refused and not taken for categories.
    are_codes |= matches > 0.2 and any(cells.number(key) is None for key in used)
    return bool(is_fine and not are_codes)


def used_in(codes: Ints) -> list[int]:
    is_used = np.zeros(codes.max(initial=0) + 2, bool)  # The last place is for -1.
    is_used[codes.ravel("K")] = True
    used: list[int] = np.flatnonzero(is_used[:-1]).tolist()
    return used
