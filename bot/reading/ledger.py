"""The account of every cell: used, missing, or left out for a reason."""

from dataclasses import dataclass, field, replace
from enum import StrEnum, auto


class Reason(StrEnum):
    # A column, rater or variable
    ID = auto()
    PROSE = auto()
    DATE = auto()
    OTHER_CODES = auto()
    CONSTANT = auto()
    EMPTY = auto()
    DERIVED = auto()
    ABOUT_ITEM = auto()
    IDENTICAL = auto()
    ABOUT_RATER = auto()
    BOOKKEEPING = auto()
    CONSENSUS = auto()
    NO_PAIRS = auto()
    FREE_TEXT = auto()
    CHOSEN = auto()
    # A sheet, or some rows
    SHEET = auto()
    TABLE = auto()
    ABOVE = auto()
    BELOW = auto()
    SUMMARY = auto()
    REJECTED = auto()
    CANCELLED = auto()
    PREVIEW = auto()
    EVENT = auto()
    NO_KEY = auto()
    # Single ratings
    REPEATED = auto()
    UNPAIRED = auto()


@dataclass(frozen=True, slots=True)
class LeftOut:
    reason: Reason
    cells: int
    name: str = ""  # of a column, rater, variable or sheet
    count: int = 0  # or else how many rows or ratings


@dataclass
class Ledger:
    """used + missing + the cells left out = the cells sent + implied."""

    used: int = 0  # ratings, and the headers and names that place them
    missing: int = 0  # blanks, and marks such as NA
    implied: int = 0  # ratings that no cell holds: codes that were not applied
    _left_out: dict[tuple[Reason, str], LeftOut] = field(default_factory=dict)

    @property
    def left_out(self) -> list[LeftOut]:
        return list(self._left_out.values())

    def copy(self) -> "Ledger":
        return replace(self, _left_out=dict(self._left_out))

    def leave(self, reason: Reason, name: str, cells: int) -> None:
        self._add(LeftOut(reason, cells, name))

    def skip(self, reason: Reason, count: int, cells_each: int = 1) -> None:
        if count:
            self._add(LeftOut(reason, count * cells_each, count=count))

    def _add(self, new: LeftOut) -> None:
        if old := self._left_out.get((new.reason, new.name)):
            new = replace(new, cells=old.cells + new.cells, count=old.count + new.count)
        self._left_out[new.reason, new.name] = new
