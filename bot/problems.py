"""A user's mistakes, and what only the user can decide. `presentation` puts them in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, TypeVar

Answer = TypeVar("Answer")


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
    REPEATED_NAME = auto()
    ONLY_MARGINS = auto()
    COUNTS_OR_SHARES = auto()
    WRONG_TOTALS = auto()
    OTHER_TOTAL = auto()
    INCOMPLETE_KEYS = auto()
    IMPOSSIBLE_SHARES = auto()
    IMPOSSIBLE_MARGINS = auto()
    IMPOSSIBLE_AGREEMENT = auto()
    IS_TABLE = auto()
    WHICH_FIGURE = auto()
    TOO_FEW_FIGURES = auto()
    DOES_NOT_ADD_UP = auto()
    NOT_A_WISH = auto()
    CUT_PASTE = auto()
    NOT_DATA = auto()
    UNKNOWN_OPTION = auto()
    BAD_OPTION = auto()
    IDLE_OPTION = auto()
    STALE_READING = auto()
    UNKNOWN_NAME = auto()
    UNLISTED_CATEGORY = auto()
    UNKNOWN_FORMAT = auto()
    DAMAGED_FILE = auto()
    OPEN_QUOTE = auto()
    EMPTY_FILE = auto()
    FILE_TOO_LARGE = auto()
    TOO_MANY_FILES = auto()
    UNPACKS_TOO_LARGE = auto()
    TOO_MANY_CELLS = auto()
    TOO_MANY_CATEGORIES = auto()
    TOO_HEAVY = auto()
    FILE_UNAVAILABLE = auto()
    FILES_OUT_OF_REACH = auto()
    NO_RATERS = auto()
    ONE_RATER = auto()
    EMPTY_RATER = auto()
    NO_PAIRS = auto()
    NO_COMMON_ITEMS = auto()
    NEGATIVE_RATIO = auto()
    SPANS = auto()
    NO_COMMON_IDS = auto()
    IDS_OUT_OF_STEP = auto()
    NOT_MEASUREMENTS = auto()
    NO_COMMON_CATEGORY = auto()
    SAME_ANSWERS = auto()
    WHICH_LAYOUT = auto()
    WHICH_ORDER = auto()
    ARE_NAMES = auto()
    IS_MISSING = auto()
    SAME_ORDER = auto()
    CONFLICTING_DUPLICATES = auto()
    REJECTED_WORK = auto()
    CONFIRM = auto()
    CASE_MATTERS = auto()
    WHICH_LEVEL = auto()
    WHICH_NUMBERS = auto()
    SAME_ITEMS = auto()
    NOTHING_IN_COMMON = auto()
    FIRST_UNSETTLED = auto()
    BAD_PLAN = auto()
    BAD_COMPARISON = auto()
    BAD_CHECK = auto()
    BAD_QUIZ = auto()
    UNFIT_TABLE = auto()
    BAD_HOMEWORK = auto()
    BAD_ROUND = auto()
    BAD_ROUND_PLAN = auto()
    LONG_ITEM = auto()
    TOO_MANY_DISPUTES = auto()
    NOT_A_THIRD_RATER = auto()
    ONLY_DISPUTES = auto()
    STRAY_DISPUTE = auto()
    EMPTY_CONSENSUS = auto()
    EXPIRED = auto()
    NO_STORE = auto()
    STORE_DOWN = auto()
    TOO_FAST = auto()
    PRIVATE_INSTANCE = auto()
    BUG = auto()


@dataclass(frozen=True, slots=True)
class Choice:
    """An answer to a question: the options that it sets, and the user's own words for it."""

    options: Mapping[str, str]
    label: str = ""
    about: object = None  # the other reading, or the question that it answers the other way


@dataclass(eq=False)
class Problem(Exception):
    cause: Cause
    values: dict[str, Any] = field(default_factory=dict)
    choices: Sequence[Choice] = ()  # With choices, it is a question.

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem, (self.cause, self.values, self.choices)


def problem(cause: Cause, *choices: Choice, **values: Any) -> Problem:
    return Problem(cause, values, choices)


def preferring(is_first_likelier: bool, first: Answer, second: Answer) -> list[Answer]:
    """Two answers to a question, the likelier first."""
    return [first, second] if is_first_likelier else [second, first]
