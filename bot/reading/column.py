"""A column's name, and what a sample of its cells shows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from bot.reading import cells, headers
from bot.reading.frame_sample import FrameSample, Vocabulary
from bot.reading.grid import Cells
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.shares import NEARLY_ALL, most_of, share_of
from kappa.arrays import Flags, Floats, Ints
from kappa.labels import factorize

_STEPS_OF_A_SCALE = (5, 20)  # always few enough, and never, however many rows there are
_UNIQUE_SHARE = 0.95  # An id may have been typed twice.
_DATED_SHARE = 0.8
_EXAMPLES = 50
_LONGEST_NAME, _LONGEST_LABEL = 30, 80  # characters
_FEWEST_TEXTS = 4  # Three phrases in a column are rather three categories.
WIDEST_NUMBERING = 1.2  # the range of row numbers over their count, where some were deleted
_FEWEST_NUMBERED_ROWS = 5  # In fewer, scores rise by one by chance.
_REPEATS_OF_A_LABEL = 4  # Labels are used so often on average, and ids are not.
_TRIMMED_SHARE = 0.1
_ADJACENT_NAMES = 0.02  # In merged cells, a name is nearly always followed by a blank.
FEWEST_NAMES = 8  # Up to so many different values are as likely to be categories.


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    is_named: bool
    load_sample: Callable[[], FrameSample]
    load: Callable[[], Cells]
    shared_heading: str = ""  # as written, where other columns have the very same

    @cached_property
    def codes(self) -> Ints:
        """Of the sampled rows."""
        codes: Ints = self.load_sample().codes[self.index]
        return codes

    @property
    def vocabulary(self) -> Vocabulary:
        return self.load_sample().vocabulary

    @cached_property
    def cells(self) -> Cells:
        """Every row, not just the sample."""
        return self.load()

    @cached_property
    def ids(self) -> Ints:
        """Every row as a small number that is equal for equal ids, and -1 for a blank."""
        return identify(self.cells)

    @cached_property
    def labels(self) -> Ints:
        """Every row as a number that is equal for equal labels, and -1 for a gap."""
        return Vocabulary.coding(self.cells)[0]

    @cached_property
    def hints(self) -> Hint:
        return headers.hints(self.name) if self.is_named else Hint.NONE

    @cached_property
    def stem(self) -> str | None:
        return headers.stem(self.name) if self.is_named else None

    @cached_property
    def filled(self) -> Flags:
        return self.codes >= 0

    @cached_property
    def uses(self) -> dict[int, int]:
        return self.load_sample().uses[self.index]

    @cached_property
    def size(self) -> int:
        return sum(self.uses.values())

    @cached_property
    def distinct(self) -> int:
        return len(self.uses)

    @cached_property
    def numbers(self) -> Floats:
        return self.vocabulary.numbers[self.codes]

    @cached_property
    def is_numeric(self) -> bool:
        return self.load_sample().numeric_cells[self.index] > NEARLY_ALL * self.size

    @property
    def is_count(self) -> bool:
        return 0 < self.size == self.load_sample().count_cells[self.index]

    @cached_property
    def has_fractions(self) -> bool:
        """Whether it holds decimals, and so cannot name items or raters."""
        is_possible = self.is_numeric and not self.is_count
        return is_possible and bool((self.numbers > np.floor(self.numbers)).any())

    @property
    def is_unique(self) -> bool:
        return self.size > 1 and self.distinct >= _UNIQUE_SHARE * self.size

    @cached_property
    def is_measurement(self) -> bool:
        fewest, most = _STEPS_OF_A_SCALE
        return self.is_numeric and self.distinct > min(most, max(fewest, self.size / 2))

    @cached_property
    def middle_range(self) -> tuple[float, float]:
        """Of its numbers, without the lowest and the highest tenth."""
        values = np.sort(self.numbers[np.isfinite(self.numbers)])
        trimmed = int(len(values) * _TRIMMED_SHARE)
        return values[trimmed], values[-1 - trimmed]

    @cached_property
    def examples(self) -> list[str]:
        return list(map(self.vocabulary.forms.__getitem__, islice(self.uses, _EXAMPLES)))

    @cached_property
    def is_date(self) -> bool:
        return share_of(map(cells.is_date, self.examples)) > _DATED_SHARE

    @cached_property
    def is_prose(self) -> bool:
        is_varied = self.distinct >= _FEWEST_TEXTS and self.distinct > self.size / 2
        if is_varied and most_of(map(_is_phrase, self.examples)):
            return True
        forms = self.vocabulary.forms
        long = sum(count for code, count in self.uses.items() if len(forms[code]) > _LONGEST_LABEL)
        return long > self.size / 2

    @cached_property
    def is_serial(self) -> bool:
        """Whether it could number the rows. Ranks and sorted measurements look the same."""
        if not (self.is_unique and self.is_count):
            return False
        values = self.numbers[self.filled]
        rises = self.index == 0 and (np.diff(values) > 0).all()
        return bool(rises or np.ptp(values) < WIDEST_NUMBERING * self.size)

    @cached_property
    def is_merged(self) -> bool:
        """Whether it names only the first row of each run, as merged cells do."""
        if not 1 < self.size <= len(self.codes) / 2:
            return False
        filled = self.filled
        return bool(filled[0] and np.mean(filled[1:] & filled[:-1]) < _ADJACENT_NAMES)

    @property
    def counts_rows(self) -> bool:
        return self.is_serial and bool((np.diff(self.numbers[self.filled]) == 1).all())

    @property
    def could_be_id(self) -> bool:
        """Whether its values alone tell the rows apart, as numbering or names do."""
        return self.is_serial or (self.is_unique and not self.is_numeric)

    @cached_property
    def is_id(self) -> bool:
        """Whether its name and its values both say that it tells items apart."""
        if self.hints & Hint.IDENTIFIER:  # ID among the ratings may be someone's initials.
            return not (
                self.name == "ID" and self.index and self.distinct < self.size / _REPEATS_OF_A_LABEL
            )
        is_called_item = self.hints & Hint.ITEM and not self.hints & (Hint.RATER | Hint.LABEL)
        is_nameless = not self.is_named or not headers.words(self.name)
        if is_nameless:
            return self.index == 0 and self.size >= _FEWEST_NUMBERED_ROWS and self.counts_rows
        is_name = self.is_unique and (self.is_count or not self.is_numeric)
        return bool(is_called_item and is_name and self.stem is None)

    @cached_property
    def reason(self) -> Reason | None:
        """Why it cannot hold ratings, whatever the other columns hold."""
        if not self.size:
            return Reason.EMPTY
        if self.is_date:
            return Reason.DATE
        if self.is_prose:
            return Reason.PROSE
        return Reason.ID if self.is_id else None

    @cached_property
    def names_a_rater(self) -> bool:
        """Whether its header is a rater's name, such as Coder 1."""
        is_other = self.hints & (Hint.ASIDE | Hint.IDENTIFIER | Hint.SUMMARY | Hint.FINAL)
        return bool(self.hints & (Hint.RATER | Hint.STUDENT)) and not is_other


def _is_phrase(form: str) -> bool:
    # A space after a comma or a semicolon may only part two codes.
    spaces = form.count(" ") - form.count(", ") - form.count("; ")
    return spaces >= 2 or len(form) > _LONGEST_NAME


def identify(column: Cells) -> Ints:
    forms = list(map(cells.normal_name, column.texts))
    codes, distinct = factorize(forms)
    if "" in distinct:
        codes[codes == distinct.index("")] = -1
    return codes[column.codes]
