"""A list of categories, each with its key, its name and its number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.reading import cells
from kappa.arrays import Floats, Ints, picked

Named = dict[str, str]  # each category's name, by its key


@dataclass(frozen=True, eq=False)
class Categories:
    """Kept as lists side by side, since measurements can have a million."""

    keys: Sequence[str]
    names: Sequence[str]
    numbers: Floats  # NaN for a word

    @classmethod
    def of(cls, keys: Sequence[str], names: Sequence[str]) -> "Categories":
        return cls(keys, names, cells.numbers(keys))

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def words(self) -> list[str]:
        """The names of those that are no numbers."""
        return picked(self.names, np.flatnonzero(np.isnan(self.numbers)))

    def take(self, places: Ints) -> "Categories":
        is_every = len(places) == len(self) and (np.diff(places) == 1).all()
        if is_every:
            return self
        keys, names = picked(self.keys, places), picked(self.names, places)
        return Categories(keys, names, self.numbers[places])

    def places_of(self, keys: Sequence[str]) -> Ints:
        place = {key: at for at, key in enumerate(self.keys)}
        return np.array([place[key] for key in keys], np.intp)
