"""What a conversation needs of a front end."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from bot.reply import Reply
from bot.request import FileRef, Request


@dataclass(frozen=True, slots=True)
class Place:
    chat_id: int
    thread_id: int | None = None
    reply_to: int | None = None
    addressee: tuple[int, str] | None = None  # whom a question is for, if the quote does not say


@dataclass(frozen=True, slots=True)
class Sent:
    message_id: int
    poll_id: str = ""


class Channel(Protocol):
    """A front end. Sending gives None or False where the chat or the message is gone."""

    @property
    def username(self) -> str: ...

    async def send(self, place: Place, reply: Reply) -> Sent | None: ...

    async def edit(self, chat_id: int, message_id: int, reply: Reply) -> bool: ...

    async def delete(self, chat_id: int, message_id: int) -> None: ...

    async def announce_wait(self, place: Place, notice: str) -> Sent | None: ...

    async def answer_tap(self, request: Request, notice: str = "", start: str = "") -> None: ...

    async def answer_inline(
        self, request: Request, results: Sequence[Reply], hint: str
    ) -> None: ...

    async def stop_poll(self, chat_id: int, message_id: int) -> None: ...

    async def is_admin(self, chat_id: int, user_id: int) -> bool: ...

    async def download(self, file: FileRef) -> bytes: ...

    def working(self, place: Place) -> AbstractAsyncContextManager[None]: ...
