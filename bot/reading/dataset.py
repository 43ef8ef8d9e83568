"""What reading produces, and its account of how."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from bot.problems import Problem
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.ledger import Ledger
from bot.reading.melt import Melt
from bot.reading.spec import Spec
from kappa.samples import Sample
from kappa.study import Study


class Remark(Enum):
    SHEET = auto()
    TOOL = auto()
    NO_HEADER = auto()
    TOTALS = auto()
    FROM_PERCENTAGES = auto()
    ROWS_ARE_RATERS = auto()
    ITEMS = auto()
    COUNTS = auto()
    WEIGHTED = auto()
    MATCHED = auto()
    JOINED_BY_POSITION = auto()
    APPLIED = auto()
    SETS = auto()
    MISSING_MARKS = auto()
    MERGED = auto()
    RECODED = auto()
    SCALE_GAPS = auto()


@dataclass(frozen=True, slots=True)
class Note:
    remark: Remark
    values: dict[str, Any]


def note(remark: Remark, **values: Any) -> Note:
    return Note(remark, values)


# The columns that describe the study's items. Only the views that list items load them.
Describe = Callable[[], list[tuple[str, Cells]]]


@dataclass(frozen=True, eq=False)
class Reading:
    data: Study | Sample  # Counts have no items, and make a sample as they are.
    notes: Sequence[Note] = ()
    ledger: Ledger = field(default_factory=Ledger)
    labels: Sequence[str] = ()  # as written; `#3` in an option is the third of these
    doubts: Sequence[Problem] = ()  # questions to which this reading takes the first answer
    describe: Describe = list
    is_by_pair: bool = False  # Its variables are one question, as each pair of raters answered it.


@dataclass(frozen=True, eq=False)
class Draft:
    """A spec, with as much of its outcome as there is: what the editor works on."""

    frame: Frame
    spec: Spec
    melt: Melt | None = None
    labels: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Attempt:
    """With a problem, the reading is at most what a question shows."""

    reading: Reading | None = None
    problem: Problem | None = None
    draft: Draft | None = None

    def settled(self) -> Reading:
        if self.problem:
            raise self.problem
        assert self.reading is not None
        return self.reading
