"""The things that are stored, and for how long."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.request import FileRef

HOUR = 3600
DAY = 24 * HOUR
KEPT_DAYS = 30
SETTINGS_KEPT_DAYS = 365


class StoreError(Exception):
    """The database is out of reach or cannot be written."""


class UnfitDatabase(Exception):
    """Only the operator can mend this. The message says how."""


def new_id() -> str:
    """Unguessable, and short enough for a button or a start link."""
    return secrets.token_urlsafe(12)


@dataclass(frozen=True)
class Recipe:
    """How to compute a card again. It holds a file's id, never its contents."""

    chat_id: int
    user_id: int
    text: str = ""
    files: Sequence[FileRef] = ()
    round_id: str | None = None
    round_raters: int = 0
    options: Mapping[str, str] = field(default_factory=dict)
    typed: Mapping[str, str] | None = None  # the options before any correction
    steps: Sequence[tuple[dict[str, str], str]] = ()  # what its correcting buttons do
    wants_more_files: bool = False
    against: "Recipe | None" = None  # for /compare: the first of the two
    senders: Sequence[int] = ()  # other users whose data it holds; their /forget erases it too
    id: str = field(default_factory=new_id)

    @property
    def owners(self) -> list[int]:
        return [self.user_id, *self.senders]

    def holding(self, *user_ids: int | None) -> "Recipe":
        others = {*self.senders, *filter(None, user_ids)} - {self.user_id}
        return replace(self, senders=sorted(others))

    def copied_by(self, user_id: int) -> "Recipe":
        return replace(self, id=new_id(), user_id=user_id).holding(self.user_id)


@dataclass(frozen=True)
class Card:
    """One of the bot's messages: whose it is, and what it answered."""

    chat_id: int
    message_id: int
    user_id: int
    source_id: int | None
    recipe_id: str | None
    beside: int | None = None  # the message whose button it answers, which stays as it was
    tap: str | None = None  # that button, and the language


@dataclass(frozen=True)
class Resolution:
    """The settling of one card's disputes."""

    recipe_id: str
    chat_id: int
    thread_id: int | None
    organiser_id: int
    language: str
    digest: str
    way: str = ""  # until the organiser has chosen who decides
    id: str = field(default_factory=new_id)
