"""One way to read the data, and the points of evidence by which the ways are ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.ledger import Reason
from bot.reading.spec import Role, Spec, Use, unused


class Points(float, Enum):
    """Every score is a sum of these."""

    POSSIBLE = 2.0  # The structure allows it.
    NAMED = 3.0  # The raters, or their column, are called so.
    ALIKE = 1.5  # The headers form a series or a grid, or the rows an exact key.
    HINT = 1.0  # Another header word fits.
    # At most. It is less than LEAD, so agreement can order the choices but settle nothing.
    AGREEMENT = 1.4
    GIVEN = 9.0  # by the user, or by a tool's documentation
    LEAD = 1.6  # what the best needs over its nearest rival for there to be no question
    CREDIBLE = 0.9  # Below this, a reading is offered only if it was asked for.


def points(*signs: tuple[object, float]) -> float:
    """The sum of the points of those signs that are true."""
    return sum(amount for is_true, amount in signs if is_true)


@dataclass(frozen=True)
class Proposal:
    layout: str
    spec: Spec
    score: float
    is_sure: bool  # Every column is used or has a reason that can be shown.
    variants: Sequence[Spec] = ()  # what else its open points allow, the likeliest first


def spec_of(frame: Frame, given: Given, roles: Mapping[Column, Role]) -> Spec:
    """The spec with these roles. Any other column is unused, for the reason that it shows."""

    def role(column: Column) -> Role:
        if column.index >= len(frame.columns):
            return Role()
        if column in given.skip:
            return Role(Use.SKIP, given.skip[column])
        return unused(Reason.BOOKKEEPING if column in given.bookkeeping else shown_reason(column))

    every = tuple(roles.get(column) or role(column) for column in frame.everything)
    return Spec(frame.sources, every, duplicates=given.duplicates)


def shown_reason(column: Column) -> Reason:
    if column.reason:
        return column.reason
    if column.could_be_id:
        return Reason.ID
    return Reason.CONSTANT if column.distinct == 1 else Reason.OTHER_CODES
