"""What reading produces, and its account of how."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import kappa
from bot.problems import Menu
from bot.reading.grid import Cells


class Remark(Enum):
    SHEET = auto()
    IGNORED = auto()
    NO_HEADER = auto()
    SUMMARY_ROWS = auto()
    TOTALS = auto()
    FROM_PERCENTAGES = auto()
    ROWS_ARE_RATERS = auto()
    LONG = auto()
    COUNTS = auto()
    WEIGHTED = auto()
    JOINED_BY_ID = auto()
    JOINED_BY_POSITION = auto()
    DUPLICATES = auto()
    EMPTY = auto()
    LEFT_OUT = auto()
    MISSING_MARKS = auto()
    MERGED = auto()
    SCALE_GAPS = auto()


@dataclass(frozen=True, slots=True)
class Note:
    remark: Remark
    values: dict[str, Any]


def note(remark: Remark, **values: Any) -> Note:
    return Note(remark, values)


@dataclass(frozen=True, slots=True)
class Shares:
    """Observed and chance agreement as someone reported them; n is 0 when unknown."""

    observed: float
    expected: float
    n: int = 0


# The columns that describe the items. Only the views that list items load them.
Describe = Callable[[], list[tuple[str, Cells]]]


@dataclass(frozen=True, eq=False)
class Dataset:
    """One thing that was rated."""

    data: kappa.Table | kappa.Ratings | kappa.Counts | Shares
    raters: Sequence[str]
    categories: Sequence[str]
    level: str = "nominal"
    name: str | None = None
    describe: Describe = list
    questions: int = 0  # how many items the first rater, or the answer key, has a rating for
    written: Callable[[], list[Cells]] = list  # each rater's labels, unpaired ones too
    weights: Sequence[Sequence[float]] = ()  # the user's own, for two raters


@dataclass(frozen=True, eq=False)
class Reading:
    datasets: Sequence[Dataset]
    notes: Sequence[Note] = ()
    menu: Menu = field(default_factory=Menu)
    has_key: bool = False  # Each dataset is then the answer key and one student.


@dataclass(frozen=True, eq=False)
class Panel:
    """Raters' cells, lined up by item, before their texts become categories."""

    raters: Sequence[str]
    columns: Sequence[Cells]
    name: str | None = None
    describe: Describe = list
    frequency: Any = None


@dataclass(frozen=True, eq=False)
class Draft:
    """What a layout reader makes of a grid."""

    parts: Sequence[Panel] | Sequence[Dataset]
    notes: Sequence[Note] = ()
    candidates: Sequence[str] = ()  # who could be picked as raters
    has_key: bool = False


@dataclass(frozen=True, eq=False)
class Offer:
    """One way to read the data, and the weight of the evidence for it."""

    layout: str
    score: float
    build: Callable[[], Draft]
    columns: Sequence[int] = ()  # the raters, where they are columns
    is_arguable: bool = False  # No evidence can rule it out, so a better score is a question.
