"""A user's mistakes, and what only the user can decide. `presentation` puts them in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any


class Cause(Enum):
    UNREADABLE = auto()
    NOT_SQUARE = auto()
    NEGATIVE = auto()
    FRACTION = auto()
    PERCENTAGES = auto()
    ALL_ZERO = auto()
    TOTAL_TOO_LARGE = auto()
    AMBIGUOUS_MARKS = auto()
    UNEVEN_LINES = auto()
    WRONG_TOTALS = auto()
    INCOMPLETE_KEYS = auto()
    IMPOSSIBLE_SHARES = auto()
    IMPOSSIBLE_MARGINS = auto()
    IMPOSSIBLE_AGREEMENT = auto()
    CUT_PASTE = auto()
    NOT_DATA = auto()
    UNKNOWN_OPTION = auto()
    BAD_OPTION = auto()
    UNKNOWN_NAME = auto()
    UNLISTED_CATEGORY = auto()
    UNKNOWN_FORMAT = auto()
    DAMAGED_FILE = auto()
    OPEN_QUOTE = auto()
    EMPTY_FILE = auto()
    FILE_TOO_LARGE = auto()
    TOO_MANY_FILES = auto()
    TOO_MANY_CELLS = auto()
    TOO_MANY_CATEGORIES = auto()
    TOO_HEAVY = auto()
    FILE_UNAVAILABLE = auto()
    NO_RATERS = auto()
    ONE_RATER = auto()
    EMPTY_RATER = auto()
    NO_PAIRS = auto()
    NO_COMMON_IDS = auto()
    NOT_MEASUREMENTS = auto()
    SEVERAL_CODES = auto()
    NO_COMMON_CATEGORY = auto()
    WHICH_LAYOUT = auto()
    WHICH_COLUMNS = auto()
    WHICH_SHEET = auto()
    WHICH_ORDER = auto()
    IS_RATER = auto()
    IS_HEADER = auto()
    ARE_NAMES = auto()
    IS_WEIGHT = auto()
    IS_MISSING = auto()
    SAME_ORDER = auto()
    CONFLICTING_DUPLICATES = auto()
    REJECTED_WORK = auto()
    BAD_PLAN = auto()
    BAD_COMPARISON = auto()
    BAD_CHECK = auto()
    BAD_ROUND = auto()
    EXPIRED = auto()
    STORE_DOWN = auto()
    TOO_FAST = auto()
    PRIVATE_INSTANCE = auto()
    BUG = auto()


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer to a question: the options that it sets, and the user's own words for it."""

    options: Mapping[str, str]
    label: str = ""


@dataclass(frozen=True, slots=True)
class Menu:
    """What the correcting buttons can choose among; `#3` in an option is the third of these."""

    layout: str = "columns"
    raters: Sequence[str] = ()
    sheets: Sequence[str] = ()
    categories: Sequence[str] = ()


@dataclass(eq=False)
class Problem(Exception):
    cause: Cause
    values: dict[str, Any] = field(default_factory=dict)
    choices: Sequence[Choice] = ()  # With choices, it is a question.
    menu: Menu = field(default_factory=Menu)

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.cause, self.values, self.choices, self.menu)


def problem(cause: Cause, *choices: Choice, **values: Any) -> Problem:
    return Problem(cause, values, choices)
