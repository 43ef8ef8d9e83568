"""Sending through the Bot API: wait when told to, retry what may pass, give up on what cannot."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeVar, cast

from cachetools import TTLCache
from telegram import (
    Bot,
    ChatMember,
    ForceReply,
    InlineQueryResultArticle,
    InlineQueryResultsButton,
    InputMedia,
    InputMediaAudio,
    InputMediaDocument,
    InputMediaPhoto,
    InputMediaVideo,
    InputTextMessageContent,
    LinkPreviewOptions,
    Message,
    ReplyParameters,
)
from telegram.error import (
    BadRequest,
    ChatMigrated,
    Forbidden,
    InvalidToken,
    RetryAfter,
    TelegramError,
)

from bot.adapters.telegram.markup import mention, start_link, to_html, to_keyboard
from bot.adapters.telegram.pacing import Pacer
from bot.adapters.telegram.transport import SELF_HOSTED
from bot.conversation import Undelivered
from bot.conversation.channel import Place, Sent
from bot.limits import MAX_FILE_BYTES
from bot.problems import Cause, problem
from bot.reply import Reply, aside, text
from bot.request import FileRef, Kind, Request

log = logging.getLogger(__name__)
Result = TypeVar("Result")
_RETRY_PAUSES = (0.1, 0.5, 1, 2, 4, 8, 16)
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_LONGEST_NOTICE = 200
_EDITABLE_MEDIA: dict[str, Callable[..., InputMedia]] = {
    "photo": InputMediaPhoto,
    "video": InputMediaVideo,
    "audio": InputMediaAudio,
    "document": InputMediaDocument,
}


def seconds_of(error: RetryAfter) -> float:
    wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


def cause_of(error: TelegramError) -> str:
    """Safe to log: the transport names only a type, and Telegram's detail follows a colon."""
    return f"{type(error).__name__}, {error.message.partition(':')[0]}"


class TelegramChannel:
    def __init__(self, bot: Bot, pacer: Pacer, on_revoked: Callable[[], None]) -> None:
        self._bot, self._pacer, self._on_revoked = bot, pacer, on_revoked
        self._answered: TTLCache[str, bool] = TTLCache(10_000, ttl=300)

    @property
    def username(self) -> str:
        return self._bot.username

    async def send(self, place: Place, reply: Reply) -> Sent | None:
        try:
            message = await self._call(lambda: self._send(place, reply), place.chat_id)
        except ChatMigrated as moved:
            return await self.send(Place(moved.new_chat_id), reply)
        except Forbidden as refusal:
            log.info("A message was not sent: %s", cause_of(refusal))
            return None
        except BadRequest as refusal:
            log.warning("Telegram refused a reply: %s", cause_of(refusal))
            is_text = not (reply.attachment or reply.quiz)
            return await self._send_plainly(place, reply) if is_text else None
        return Sent(message.message_id, message.poll.id if message.poll else "")

    async def edit(self, chat_id: int, message_id: int, reply: Reply) -> bool:
        if reply.media and reply.media.kind not in _EDITABLE_MEDIA:
            return False

        def edit() -> Awaitable[object]:
            if media := reply.media:
                shown = _EDITABLE_MEDIA[media.kind](
                    media.id, caption=to_html(reply), parse_mode="HTML"
                )
                keyboard = to_keyboard(reply, self.username)
                return self._bot.edit_message_media(
                    shown, chat_id, message_id, reply_markup=keyboard
                )
            return self._bot.edit_message_text(
                to_html(reply), chat_id, message_id, parse_mode="HTML",
                reply_markup=to_keyboard(reply, self.username), link_preview_options=_NO_PREVIEW,
            )  # fmt: skip

        try:
            await self._call(edit, chat_id)
        except (BadRequest, Forbidden, ChatMigrated) as refusal:
            if "not modified" not in refusal.message.lower():
                log.info("An edit was refused: %s", cause_of(refusal))
                return False
        return True

    async def delete(self, chat_id: int, message_id: int) -> None:
        await self._try(lambda: self._bot.delete_message(chat_id, message_id))

    async def announce_wait(self, place: Place, notice: str) -> Sent | None:
        return await self.send(replace(place, reply_to=None), Reply([aside(notice)]))

    async def answer_tap(self, request: Request, notice: str = "", start: str = "") -> None:
        if request.query_id in self._answered:
            if notice:  # A tap can be answered only once.
                await self.send(Place(request.chat_id, request.thread_id), Reply([text(notice)]))
            return
        self._answered[request.query_id] = True
        url = start_link(self.username, start) if start else None
        shown = notice[:_LONGEST_NOTICE] or None
        await self._try(
            lambda: self._bot.answer_callback_query(request.query_id, shown, bool(shown), url)
        )

    async def answer_inline(self, request: Request, results: Sequence[Reply], hint: str) -> None:
        articles = [
            InlineQueryResultArticle(
                str(at),
                result.plain().partition("\n")[0],
                InputTextMessageContent(to_html(result), "HTML", link_preview_options=_NO_PREVIEW),
                description=" · ".join(result.plain().split("\n")[1:3]) or None,
            )
            for at, result in enumerate(results)
        ]
        if request.kind is Kind.GUEST:
            await self._try(lambda: self._bot.answer_guest_query(request.query_id, articles[0]))
            return
        button = None if results else InlineQueryResultsButton(hint, start_parameter="help")
        await self._try(
            lambda: self._bot.answer_inline_query(
                request.query_id, articles, 0, is_personal=True, button=button
            )
        )

    async def stop_poll(self, chat_id: int, message_id: int) -> None:
        await self._try(lambda: self._bot.stop_poll(chat_id, message_id))

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        """The first call is promised only to a bot that is an admin itself."""
        with suppress(BadRequest, Forbidden, ChatMigrated):
            member = await self._call(lambda: self._bot.get_chat_member(chat_id, user_id))
            return member.status in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)
        with suppress(BadRequest, Forbidden, ChatMigrated):
            admins = await self._call(lambda: self._bot.get_chat_administrators(chat_id))
            return any(admin.user.id == user_id for admin in admins)
        return False

    async def download(self, file: FileRef) -> bytes:
        try:
            found = await self._call(lambda: self._bot.get_file(file.id))
        except (BadRequest, Forbidden) as error:
            is_large = "too big" in error.message.lower()
            raise problem(Cause.FILE_TOO_LARGE if is_large else Cause.FILE_UNAVAILABLE) from None
        if (found.file_size or 0) > MAX_FILE_BYTES:
            raise problem(Cause.FILE_TOO_LARGE)
        content = await self._retrieve(found.file_path or "")
        if len(content) > MAX_FILE_BYTES:
            raise problem(Cause.FILE_TOO_LARGE)
        return content

    async def _retrieve(self, location: str) -> bytes:
        try:
            if location.startswith(("http://", "https://")):
                return await self._call(lambda: self._bot.request.retrieve(location), is_file=True)
            # A self-hosted server in --local mode gives a path on a shared disk.
            return await asyncio.to_thread(Path(location).read_bytes)
        except (BadRequest, Forbidden, InvalidToken, OSError):
            log.error("A file that the server knows could not be fetched. %s", SELF_HOSTED)
            raise problem(Cause.FILES_OUT_OF_REACH) from None

    @asynccontextmanager
    async def working(self, place: Place) -> AsyncIterator[None]:
        async def keep_typing() -> None:
            await asyncio.sleep(0.1)
            while True:
                with suppress(TelegramError):
                    await self._bot.send_chat_action(place.chat_id, "typing", place.thread_id)
                await asyncio.sleep(4.5)

        typing = asyncio.create_task(keep_typing())
        try:
            yield
        finally:
            typing.cancel()

    async def _send(self, place: Place, reply: Reply) -> Message:
        common: dict[str, Any] = {
            "chat_id": place.chat_id,
            "message_thread_id": place.thread_id,
            "reply_markup": to_keyboard(reply, self.username),
        }
        if place.reply_to:
            common["reply_parameters"] = ReplyParameters(
                place.reply_to, allow_sending_without_reply=True
            )
        html = to_html(reply)
        if reply.awaits_text and place.chat_id < 0:
            # The reply box opens for those mentioned, and for the sender of the quoted message.
            common["reply_markup"] = ForceReply(selective=True)
            html = f"{mention(*place.addressee)}\n{html}" if place.addressee else html
        if quiz := reply.quiz:
            return await self._bot.send_poll(
                question=quiz.question, options=quiz.options, type="quiz", is_anonymous=False,
                correct_option_ids=cast(Any, [quiz.correct]),
                explanation=quiz.explanation or None, open_period=quiz.seconds or None,
                hide_results_until_closes=place.chat_id < 0, **common,
            )  # fmt: skip
        common["parse_mode"] = "HTML"
        if media := reply.media:
            send: Callable[..., Awaitable[Message]] = getattr(self._bot, f"send_{media.kind}")
            return await send(**{media.kind: media.id}, caption=html, **common)
        if (file := reply.attachment) is None:
            return await self._bot.send_message(
                text=html, link_preview_options=_NO_PREVIEW, **common
            )
        common |= {"caption": html or None, "filename": file.name}
        if file.is_picture:
            return await self._bot.send_photo(photo=file.content, **common)
        return await self._bot.send_document(document=file.content, **common)

    async def _send_plainly(self, place: Place, reply: Reply) -> Sent | None:
        """With no markup, buttons or quotation, any of which may be what was refused."""
        words = reply.without_buttons().plain()

        def send() -> Awaitable[Message]:
            return self._bot.send_message(place.chat_id, words, message_thread_id=place.thread_id)

        try:
            return Sent((await self._call(send, place.chat_id)).message_id)
        except (BadRequest, Forbidden, ChatMigrated) as refusal:
            log.warning("Telegram refused the plain reply too: %s", cause_of(refusal))
            return None

    async def _try(self, call: Callable[[], Awaitable[object]]) -> None:
        """For what is worthless a few seconds later."""
        with suppress(TelegramError, Undelivered):
            await self._call(call, retries=2)

    async def _call(
        self,
        call: Callable[[], Awaitable[Result]],
        chat_id: int | None = None,
        retries: int = len(_RETRY_PAUSES),
        is_file: bool = False,
    ) -> Result:
        pauses = iter(_RETRY_PAUSES[:retries])
        while True:
            if chat_id is not None:
                await self._pacer.wait(chat_id)
            try:
                return await call()
            except RetryAfter as flood:
                if chat_id is not None:
                    self._pacer.pause(chat_id, seconds_of(flood))
                await asyncio.sleep(seconds_of(flood))
            except (BadRequest, Forbidden, ChatMigrated):
                raise
            except InvalidToken:
                if is_file:  # For a download, 404 only means that the file is gone.
                    raise
                self._on_revoked()
                raise Undelivered from None
            except TelegramError:
                if (pause := next(pauses, None)) is None:
                    raise Undelivered from None
                await asyncio.sleep(pause)
