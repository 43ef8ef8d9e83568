"""What the sampled rows of a frame hold, tallied for all its columns at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.reading import cells
from bot.reading.grid import Cells
from kappa.arrays import Flags, Floats, Ints, tallies
from kappa.labels import factorize


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The different normal forms in a grid's sample, shared so that columns compare as numbers."""

    forms: Sequence[str]

    @classmethod
    def coding(cls, texts: Cells) -> tuple[Ints, "Vocabulary"]:
        """Each cell's code, or -1 if it is blank or a missing mark."""
        codes, forms = factorize(list(map(cells.normal_form, texts.texts)))
        marks = cells.MISSING_MARKS - ({"-"} if "+" in forms else set())
        codes[np.array([form in marks for form in forms], bool)[codes]] = -1
        return codes[texts.codes], cls(forms)

    @cached_property
    def numbers(self) -> Floats:
        """NaN for a word, and last for the code -1."""
        return cells.numbers([*self.forms, ""]).clip(-cells.LARGEST_NUMBER, cells.LARGEST_NUMBER)


@dataclass(frozen=True, eq=False)
class FrameSample:
    """Each list has an entry for each column."""

    codes: Ints  # columns × rows
    vocabulary: Vocabulary

    @cached_property
    def uses(self) -> list[dict[int, int]]:
        return tallies(self.codes, len(self.vocabulary.forms))

    @cached_property
    def numeric_cells(self) -> list[int]:
        return self._counted(np.isfinite(self.vocabulary.numbers))

    @cached_property
    def count_cells(self) -> list[int]:
        """How many hold a whole number from 0 up."""
        numbers = self.vocabulary.numbers
        return self._counted((numbers >= 0) & (numbers == numbers.round()))

    def _counted(self, is_wanted: Flags) -> list[int]:
        counts: list[int] = np.count_nonzero(is_wanted[self.codes], axis=1).tolist()
        return counts
