"""A list of categories, each with its normal form, its name and its number."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.reading import cells
from kappa.arrays import Floats, Ints, picked

Named = dict[str, str]  # each category's name, by its normal form


@dataclass(frozen=True, eq=False)
class CategoryList:
    """No two have the same form. Lists side by side, as measurements can have a million."""

    forms: Sequence[str]
    names: Sequence[str]
    numbers: Floats  # NaN for a word

    @classmethod
    def of(cls, forms: Sequence[str], names: Sequence[str]) -> "CategoryList":
        return cls(forms, names, cells.numbers(forms))

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def words(self) -> list[str]:
        """The names of those that are no numbers."""
        return picked(self.names, np.flatnonzero(np.isnan(self.numbers)))

    def take(self, places: Ints) -> "CategoryList":
        is_every = len(places) == len(self) and (places[1:] > places[:-1]).all()
        if is_every:
            return self
        forms, names = picked(self.forms, places), picked(self.names, places)
        return CategoryList(forms, names, self.numbers[places])

    def places_of(self, forms: Sequence[str]) -> Ints:
        place = {form: at for at, form in enumerate(self.forms)}
        return np.array([place[form] for form in forms], np.intp)
