"""What the registry knows of a coefficient."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from kappa.coefficient import Coefficient
from kappa.references import Source
from kappa.shape import Shape
from kappa.snippets import Snippet

Applies = Callable[[Shape], bool]
_NO_SNIPPET = Snippet()


def N_(message: str) -> str:
    """Mark a name for the bot's catalogs."""
    return message


class Family(Enum):
    """The coefficients that are worked, judged and written up alike."""

    COHEN = auto()  # from two raters' table, weighted or not
    ALPHA = auto()
    ICC = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Entry:
    name: str
    symbol: str
    purpose: str  # when to prefer it
    source: Source
    applies: Applies
    compute: Callable[[Shape], Coefficient]
    snippet: Snippet = _NO_SNIPPET
    weights: str | None = None  # linear, quadratic or custom
    linearised_as: str | None = None  # the coefficient whose influences stand in for its own
    shows_interval: bool = False  # even where it does not lead
    leads: Applies | None = None  # where it takes the place of the usual coefficient
    family: Family = Family.OTHER
