"""Items in dispute, and the ways in which an item gets its final label."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TypeVar

Label = TypeVar("Label")


class Way(StrEnum):
    AGREEMENT = auto()
    SINGLE = auto()  # Only one rater rated it.
    PERSON = auto()
    THIRD = auto()
    VOTE = auto()
    MAJORITY = auto()
    UNRESOLVED = auto()
    UNRATED = auto()


@dataclass(frozen=True)
class Decision:
    label: int | None  # its place among the dispute's categories; None for a skip
    way: Way


@dataclass(frozen=True)
class Dispute:
    variable: str
    about: Sequence[tuple[str, str]]  # the item's id and texts, each under its heading
    ratings: Sequence[tuple[str, str]]  # each rater's name, which may be empty, and label
    categories: Sequence[str]

    @property
    def majority(self) -> int | None:
        label = clear_lead(Counter(label for _, label in self.ratings))
        return None if label is None else self.categories.index(label)


@dataclass(frozen=True)
class Disputes:
    items: Sequence[Dispute]
    digest: str  # Decisions by position hold only for the same disputes.


def clear_lead(tally: Counter[Label]) -> Label | None:
    """The commonest, unless it ties."""
    leaders = tally.most_common(2)
    is_tied = len(leaders) == 2 and leaders[0][1] == leaders[1][1]
    return leaders[0][0] if leaders and not is_tied else None
