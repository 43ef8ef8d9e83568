"""What a user did, in terms that every front end shares."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Kind(StrEnum):
    MESSAGE = auto()
    EDIT = auto()
    TAP = auto()
    VOTE = auto()
    INLINE = auto()
    GUEST = auto()  # a mention in a chat that the bot is not in
    JOINED = auto()  # The bot was added to a group.
    MIGRATION = auto()  # A group became a supergroup.
    REFUSAL = auto()  # The request itself was not kept.


@dataclass(frozen=True, slots=True)
class FileRef:
    id: str
    name: str
    size: int = 0


@dataclass(frozen=True, slots=True)
class Media:
    """Something to look at or listen to, which Telegram keeps."""

    kind: str  # photo, video, audio, voice or document
    id: str
    caption: str = ""
    name: str = ""  # of the file, which a photo lacks


@dataclass(frozen=True, slots=True)
class Quoted:
    """The message that a request replies to. The bot's own come without their content."""

    message_id: int
    is_ours: bool = False
    text: str = ""
    files: tuple[FileRef, ...] = ()
    user_id: int | None = None


@dataclass(frozen=True, slots=True)
class Vote:
    poll_id: str
    option: int


@dataclass(frozen=True, slots=True)
class Request:
    kind: Kind = Kind.MESSAGE
    text: str = ""  # what the user wrote
    chat_id: int = 1
    user_id: int = 1  # An anonymous admin has the group's own id.
    user_name: str = ""
    handle: str | None = None  # the username
    language: str | None = None
    is_group: bool = False
    thread_id: int | None = None
    message_id: int = 0
    files: tuple[FileRef, ...] = ()
    quoted: Quoted | None = None
    media: tuple[Media, ...] = ()
    has_other_media: bool = False
    is_cut: bool = False
    is_addressed: bool = True  # False for a group command that does not name the bot
    album_id: str = ""
    query_id: str = ""  # by which a tap, an inline query or a guest is answered
    action: str = ""  # of the tapped button
    vote: Vote | None = None
    new_chat_id: int | None = None  # after a migration
    refusal: str = ""  # the name of its Cause

    @property
    def verb(self) -> str:
        """Which kind of button was tapped."""
        return self.action.partition("|")[0]
