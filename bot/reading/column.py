"""A column's name, and what a sample of its cells shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bot.reading import cells, headers
from bot.reading.grid import Cells
from bot.reading.headers import Role
from kappa.arrays import Flags, Floats, Ints
from kappa.labels import factorize

_MOST_CODES = 20
_CYCLE_ROWS = 60


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The different keys in a grid's sample, shared so that columns compare as numbers."""

    keys: Sequence[str]
    numbers: Floats  # NaN for a word, and last for the code -1

    @classmethod
    def coding(cls, texts: Sequence[str]) -> tuple[Ints, "Vocabulary"]:
        """Each text's code, or -1 if it is blank or a missing mark."""
        raw, spellings = factorize(texts)
        codes, keys = factorize(list(map(cells.key, spellings)))
        marks = cells.MISSING_MARKS - ({"-"} if "+" in keys else set())
        codes[np.array([key in marks for key in keys], bool)[codes]] = -1
        return codes[raw], cls(keys, np.array([*map(cells.number, keys), None], dtype=float))


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    is_named: bool
    codes: Ints  # of the sampled rows
    vocabulary: Vocabulary
    load: Callable[[], Cells]
    is_initials: bool = False

    @cached_property
    def cells(self) -> Cells:
        """Every row, not just the sample."""
        return self.load()

    @cached_property
    def ids(self) -> Ints:
        """Every row as a small number that is equal for equal ids, and -1 for a blank."""
        return identify(self.cells)

    @cached_property
    def role(self) -> Role:
        return headers.role(self.name) if self.is_named and not self.is_initials else Role.NONE

    @cached_property
    def stem(self) -> str | None:
        return headers.stem(self.name) if self.is_named else None

    @cached_property
    def filled(self) -> Flags:
        return self.codes >= 0

    @cached_property
    def uses(self) -> dict[int, int]:
        values, counts = np.unique(self.codes[self.filled], return_counts=True)
        return dict(zip(values.tolist(), counts.tolist(), strict=True))

    @cached_property
    def size(self) -> int:
        return int(self.filled.sum())

    @property
    def distinct(self) -> int:
        return len(self.uses)

    @cached_property
    def numbers(self) -> Floats:
        return self.vocabulary.numbers[self.codes]

    @cached_property
    def is_numeric(self) -> bool:
        return bool(np.isfinite(self.numbers).sum() > 0.9 * self.size)

    @cached_property
    def is_count(self) -> bool:
        values = self.numbers[self.filled]
        return bool(self.size and ((values >= 0) & (values == values.round())).all())

    @property
    def is_unique(self) -> bool:
        return self.size > 1 and self.distinct >= 0.95 * self.size

    @cached_property
    def is_measurement(self) -> bool:
        return self.is_numeric and self.distinct > min(_MOST_CODES, max(5, self.size / 2))

    @cached_property
    def examples(self) -> list[str]:
        return [self.vocabulary.keys[code] for code in list(self.uses)[:50]]

    @cached_property
    def is_date(self) -> bool:
        return sum(map(cells.is_date, self.examples)) > 0.8 * len(self.examples)

    @cached_property
    def is_prose(self) -> bool:
        wordy = sum(key.count(" ") >= 2 or len(key) > 30 for key in self.examples)
        return self.distinct > max(3, self.size / 2) and wordy > len(self.examples) / 2

    @cached_property
    def is_serial(self) -> bool:
        """Whether it numbers the rows, which a rater's or a measurement's column does not."""
        if not self.is_count or not self.is_unique or self.role & Role.RATER:
            return False
        values = self.numbers[self.filled]
        if not self.is_named and self.size < 5:
            return False
        is_run = np.ptp(values) < 1.2 * self.size and (self.size > 7 or self.index == 0)
        rises = self.index == 0 and self.size >= 5 and (np.diff(values) > 0).all()
        return bool(is_run or rises or (self.role & Role.ITEM and self.stem is None))

    @property
    def counts_rows(self) -> bool:
        return self.is_serial and bool((np.diff(self.numbers[self.filled]) == 1).all())

    @cached_property
    def is_cyclic(self) -> bool:
        """Whether it repeats like 1 2 3 1 2 3, as the design of a study does and ratings do not."""
        codes, period = self.codes[:_CYCLE_ROWS], self.distinct
        return (
            period > 1
            and len(codes) >= max(12, 3 * period)
            and set(codes[:period].tolist()) == self.uses.keys()
            and bool((codes[period:] == codes[:-period]).all())
        )

    @property
    def may_be_rated(self) -> bool:
        return self.size > 0 and not (self.is_serial or self.is_date or self.is_prose)

    @property
    def names_a_rater(self) -> bool:
        return bool(self.role & (Role.RATER | Role.STUDENT)) and not self.role & (
            Role.ASIDE | Role.IDENTIFIER
        )


def identify(column: Cells) -> Ints:
    keys = list(map(cells.text_key, column.texts))
    codes, distinct = factorize(keys)
    if "" in distinct:
        codes[codes == distinct.index("")] = -1
    return codes[column.codes]
