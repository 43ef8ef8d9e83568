"""What the bot says. Text here is plain: only adapters know markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.request import Media

MAX_TEXT = 4000  # UTF-16 units, a little under Telegram's limit
MAX_CAPTION = 1000
# Control characters, and those that would reorder the text around a user's words.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffe\uffff]"
)
_LEAST_ROOM = 10  # for a block to be worth starting
_KEPT_FREE = 3  # for the space before a block, and an ellipsis


def printable(words: str) -> str:
    return _UNPRINTABLE.sub("", words)


class Style(Enum):
    TITLE = auto()
    TEXT = auto()
    ASIDE = auto()
    MONO = auto()
    EXAMPLE = auto()  # something to copy


@dataclass(frozen=True, slots=True)
class Block:
    style: Style
    text: str


def title(words: str) -> Block:
    return Block(Style.TITLE, words)


def text(*lines: str) -> Block:
    return Block(Style.TEXT, "\n".join(filter(None, lines)))


def aside(*lines: str) -> Block:
    return Block(Style.ASIDE, "\n".join(filter(None, lines)))


def mono(*lines: str) -> Block:
    return Block(Style.MONO, "\n".join(lines))


def example(*lines: str) -> Block:
    return Block(Style.EXAMPLE, "\n".join(lines))


@dataclass(frozen=True, slots=True)
class Button:
    label: str
    action: str = ""
    copy: str = ""
    start: str = ""  # opens the private chat with this payload
    typed: str = ""  # the option words that do the same, for where there are no buttons


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes

    @property
    def has_ratings(self) -> bool:
        return self.name.endswith((".xlsx", ".csv"))

    @property
    def is_picture(self) -> bool:
        return self.name.endswith(".png")


@dataclass(frozen=True, slots=True)
class Quiz:
    question: str
    options: Sequence[str]
    correct: int
    explanation: str
    seconds: int = 0  # until it closes by itself


@dataclass(frozen=True, slots=True)
class Reply:
    blocks: Sequence[Block] = ()
    buttons: Sequence[Sequence[Button]] = ()
    attachment: Attachment | None = None
    quiz: Quiz | None = None
    awaits_text: bool = False
    media: Media | None = None

    def laid_out(self) -> list[tuple[str, Block]]:
        """The blocks that fit one message, each with the space that goes before it."""
        room = MAX_CAPTION if self.attachment or self.media else MAX_TEXT
        result: list[tuple[str, Block]] = []
        for block in self.blocks:
            if not block.text or room < _LEAST_ROOM:
                continue
            is_close = block.style is Style.EXAMPLE or (
                result and result[-1][1].style is Style.TITLE
            )
            space = "" if not result else "\n" if is_close else "\n\n"
            units = printable(block.text).encode("utf-16-le", "replace")
            fitting = units[: 2 * (room - _KEPT_FREE)].decode("utf-16-le", "ignore")
            room -= len(units) // 2 + len(space)
            is_cut = room + len(space) < _KEPT_FREE
            result.append((space, replace(block, text=f"{fitting}…" if is_cut else fitting)))
        return result

    def plain(self) -> str:
        return "".join(space + block.text for space, block in self.laid_out())

    def without_buttons(self) -> "Reply":
        typed = [b for row in self.buttons for b in row if b.typed]
        hints = [block for b in typed for block in (text(b.label), example(b.typed))]
        return replace(self, blocks=[*self.blocks, *hints], buttons=())


def in_rows(buttons: Sequence[Button], width: int) -> list[Sequence[Button]]:
    return [buttons[start : start + width] for start in range(0, len(buttons), width)]


def action(verb: str, *arguments: object) -> str:
    return "|".join((verb, *map(str, arguments)))
