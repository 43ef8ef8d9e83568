"""The labels as written → categories, after `merge=` and without those that mean "not rated"."""

from collections.abc import Collection

import numpy as np

from bot.options import Options
from bot.reading import cells
from bot.reading.categories import CategoryList, Named
from kappa.arrays import Ints, picked


class Merges:
    def __init__(self, written: CategoryList, options: Options) -> None:
        self._written = written.names
        self.forms, self.names = list(written.forms), list(written.names)
        self._numbers = written.numbers.copy()
        self._has_rules = bool(options.merge)
        self._target = np.append(np.arange(len(written), dtype=np.int32), np.int32(-1))
        for rule in options.merge:
            self._merge(*(part.strip() for part in rule.split(">", 1)))

    def without(self, missing: Collection[int]) -> Ints:
        """The label that each written one becomes, or -1; and last, -1 for the code -1."""
        target = self._target.copy()
        for at in missing:  # Whatever was merged into it goes with it.
            target[self._target == at] = target[at] = -1
        return target

    def categories(self, used: Ints) -> CategoryList:
        return CategoryList(self.forms, self.names, self._numbers).take(used)

    def declared(self, options: Options, target: Ints) -> Named:
        """What `order=` or `categories=` lists, whether it occurs or not."""
        listed: Named = {}
        names = options.order or options.categories
        places = [cells.position(name, self._written) for name in names]
        for name, at in zip(names, places, strict=True):
            if at is None:
                listed[cells.normal_form(name)] = name
            elif target[at] == at or (target[at] >= 0 and target[at] not in places):
                listed[self.forms[target[at]]] = self.names[target[at]]
        return listed

    def places(self, used: Ints, places: Ints) -> Ints:
        """Each label's place on a scale, or -1; and last, -1 for the code -1."""
        lookup = np.full(len(self.forms) + 1, -1, np.int32)
        lookup[used] = places
        return lookup

    def changes(self) -> list[str]:
        if not self._has_rules:
            return []
        became = zip(self._written, self._target.tolist(), strict=False)
        return [f"{name} → {self.names[to]}" for name, to in became if name != self.names[to]]

    def _merge(self, source: str, goal: str) -> None:
        known = self.names if cells.position(source, self._written) is None else self._written
        at, to = self._target[cells.positions([source], known)[0]], self._place_of(goal)
        if to is not None and self._target[to] != at:
            self._target[self._target == at] = self._target[to]
        elif not goal.startswith("#"):
            self._rename(at, goal)

    def _rename(self, at: int, name: str) -> None:
        """Its form changes too, unless another has that one, as `aa` may beside `AA`."""
        self.names[at], form = name, cells.normal_form(name)
        is_live = self._target[:-1] == np.arange(len(self.forms))
        if form not in picked(self.forms, np.flatnonzero(is_live)):
            self.forms[at], [self._numbers[at]] = form, cells.numbers([form])

    def _place_of(self, name: str) -> int | None:
        """By its name, or by its form where that differs, as 1050 does from the label 1,050."""
        at, form = cells.position(name, self.names), cells.normal_form(name)
        return self.forms.index(form) if at is None and form in self.forms else at
