"""One request and all that a handler needs to answer it."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol

from cachetools import LRUCache, TTLCache

from bot.i18n import Voice, voice
from bot.lab.decisions import Disputes
from bot.limits import MAX_FILE_BYTES, MAX_FILES
from bot.preferences import Preferences, language_of
from bot.problems import Cause, problem
from bot.reply import Button, Reply, text
from bot.request import FileRef, Kind, Request
from bot.store.records import Card, StoreError
from bot.workers import KEPT_SECONDS, Result, Task, Upload, Work, Workers

if TYPE_CHECKING:
    from bot.store.store import Store

LONG_WAIT_SECONDS = 5.0
FRESH_SECONDS = 600
_MOST_RESOLVING = 32
_MOST_REMEMBERED = 50_000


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


@dataclass
class Services:
    channel: Channel
    workers: Workers
    store: "Store | None" = None
    wants_figures: bool = False  # every statistic, for `ask --json`
    downloads: TTLCache[str, bytes] = field(
        default_factory=lambda: TTLCache(MAX_FILE_BYTES * 3 // 2, KEPT_SECONDS, getsizeof=len)
    )
    disputes: TTLCache[tuple[str, str], Disputes] = field(
        default_factory=lambda: TTLCache(_MOST_RESOLVING, KEPT_SECONDS)
    )
    # By chat and user, for when the database is down.
    last_settings: LRUCache[tuple[int, int], dict[str, str]] = field(
        default_factory=lambda: LRUCache(_MOST_REMEMBERED)
    )

    def forget(self, user_id: int | None) -> None:
        """Empty what is held outside the database. None is a user of another replica."""
        self.downloads.clear()
        self.disputes.clear()
        self.last_settings.clear()
        self.workers.forget(user_id)


@dataclass
class Turn:
    services: Services
    request: Request
    preferences: Preferences
    dialogue: dict[str, Any] | None = None
    status: str = "result"  # or question, or error
    figures: Mapping[str, Any] = field(default_factory=dict)
    is_bug: bool = False
    has_lost_settings: bool = False

    @property
    def t(self) -> Voice:
        return voice(self.preferences.language)

    @property
    def channel(self) -> Channel:
        return self.services.channel

    @property
    def store(self) -> "Store":
        if self.services.store is None:
            raise StoreError
        return self.services.store

    @property
    def place(self) -> Place:
        """A reply quotes its request, which in a busy chat shows whose numbers these are."""
        request = self.request
        is_quoted = request.is_group or request.kind is not Kind.TAP
        tapper = (request.user_id, request.user_name) if request.kind is Kind.TAP else None
        quoted = request.message_id if is_quoted else None
        return Place(request.chat_id, request.thread_id, quoted, tapper)

    @property
    def files(self) -> Sequence[FileRef]:
        """Those attached, or else those of the message replied to."""
        return self.request.files or (self.request.quoted.files if self.request.quoted else ())

    @property
    def is_remark(self) -> bool:
        """Whether it is only a reply to the bot in a group, which may be meant for people."""
        request = self.request
        is_reply = request.is_group and request.kind in (Kind.MESSAGE, Kind.EDIT)
        return is_reply and not (request.files or request.text.startswith("/") or self.dialogue)

    def is_chatter(self, cause: Cause | None) -> bool:
        """Whether what failed to read is better left unanswered."""
        is_one_line = "\n" not in self.request.text
        return self.is_remark and (
            cause in (Cause.UNREADABLE, Cause.UNKNOWN_OPTION, Cause.NOT_A_WISH, Cause.IS_TABLE)
            or (cause in (Cause.UNEVEN_LINES, Cause.FRACTION, Cause.WHICH_FIGURE) and is_one_line)
            or (cause is Cause.NOT_SQUARE and len(self.request.text) < 4)  # +1
        )

    @property
    def own_language(self) -> str:
        """The user's, where a group has chosen another."""
        return language_of(self.request.language) if self.request.is_group else self.t.language

    def speaking(self, language: str) -> "Turn":
        return replace(self, preferences=replace(self.preferences, language=language))

    def as_message(self) -> "Turn":
        """For a tap whose answer is a new message, and leaves the tapped one as it is."""
        return replace(self, request=replace(self.request, kind=Kind.MESSAGE, message_id=0))

    def mention(self, command: str) -> str:
        """With privacy mode on, only a command that names the bot is sure to reach it."""
        return f"/{command}@{self.channel.username}" if self.request.is_group else f"/{command}"

    async def send(self, reply: Reply) -> Sent | None:
        sent = await self.channel.send(self.place, reply)
        if sent is None and (reply.attachment or reply.quiz):
            refused = self.t("Telegram did not accept my file or poll.")
            if self.request.is_group:
                refused = self.t("I am not allowed to send files or polls in this group.")
            await self.channel.send(self.place, Reply([*reply.blocks, text(refused)]))
        return sent

    async def send_privately(self, user_id: int, reply: Reply, start: str) -> None:
        """A bot cannot write first, so someone who never opened it gets a link that does."""
        if user_id < 0 or not await self.channel.send(Place(user_id), reply):
            link = Button(self.t("Get it in private"), start=start)
            await self.send(
                Reply([text(self.t("The file is ready for whoever started this."))], [[link]])
            )

    async def show(
        self, reply: Reply, recipe_id: str | None = None, keeps_the_card: bool = False
    ) -> None:
        """Answer in place of the tapped or edited message, in a copy beside it, or anew.

        A copy is made for someone else's message, and for a view that `keeps_the_card`.
        """
        request, earlier = self.request, await self.earlier_card()
        is_tap, is_text = (
            request.kind is Kind.TAP,
            not (reply.attachment or reply.quiz or reply.awaits_text),
        )
        card = earlier or Card(request.chat_id, 0, request.user_id, None, recipe_id)
        if not earlier and is_tap and not request.is_group:
            card = replace(card, message_id=request.message_id)
        elif not earlier and not is_tap and self.dialogue is None:
            card = replace(card, source_id=request.message_id or None)
        is_own = bool(card.message_id) and card.user_id == request.user_id
        if is_tap and (not is_own or not is_text or (keeps_the_card and card.beside is None)):
            card = await self._copy(is_text)
        elif card.user_id != request.user_id:
            card = Card(request.chat_id, 0, request.user_id, None, recipe_id)
        if not (
            card.message_id
            and is_text
            and await self.channel.edit(request.chat_id, card.message_id, reply)
        ):
            sent = await self.send(reply)
            card = replace(card, message_id=sent.message_id if sent and (is_text or is_tap) else 0)
        if card.message_id:
            tap = self._tap if card.beside == request.message_id else None
            with suppress(StoreError):
                await self.store.chats.save_card(replace(card, recipe_id=recipe_id, tap=tap))

    async def step(self, reply: Reply) -> None:
        """The next screen of a walk: in place of the tapped one, whoever tapped."""
        request = self.request
        if request.kind is not Kind.TAP:
            await self.send(reply)
        elif not await self.channel.edit(request.chat_id, request.message_id, reply):
            await self.channel.send(replace(self.place, reply_to=None), reply)
            await self.channel.delete(request.chat_id, request.message_id)

    async def was_just_posted(self) -> bool:
        """Whether the group already has a fresh copy of what this tap would post."""
        request = self.request
        if not request.is_group:
            return False
        copy = await self.store.chats.card(
            request.chat_id, FRESH_SECONDS, beside=request.message_id, tap=self._tap
        )
        return copy is not None

    @property
    def _tap(self) -> str:
        return f"{self.preferences.language} {self.request.text}"

    async def _copy(self, is_text: bool) -> Card:
        """The user's latest message if it is a copy of the tapped one; else one yet to be sent."""
        request = self.request
        with suppress(StoreError):
            for card in await self.store.chats.latest_cards(
                request.chat_id, request.user_id, 1, is_any=True
            ):
                if card.beside == request.message_id and is_text:
                    return card
        return Card(request.chat_id, 0, request.user_id, None, None, beside=request.message_id)

    async def acknowledge(self, start: str = "") -> None:
        """Stop a tapped button's spinner; `start` also opens the private chat."""
        if self.request.kind is Kind.TAP:
            await self.channel.answer_tap(self.request, start=start)

    async def notify(self, notice: str) -> None:
        """After a tap, only the one who tapped sees this."""
        if self.request.kind is Kind.TAP:
            await self.channel.answer_tap(self.request, notice)
        else:
            await self.send(Reply([text(notice)]))

    async def earlier_card(self) -> Card | None:
        field_name = {Kind.TAP: "message_id", Kind.EDIT: "source_id"}.get(self.request.kind)
        if field_name is not None:
            with suppress(StoreError):
                where: dict[str, Any] = {field_name: self.request.message_id}
                return await self.store.chats.card(self.request.chat_id, **where)
        return None

    async def ask(self, reply: Reply, state: dict[str, Any]) -> None:
        """Put a question whose typed answer continues a dialogue."""
        state = state | {"after": self.request.message_id, "asked": reply.plain()}
        await self.set_dialogue(state)
        sent = await self.send(Reply(reply.blocks, awaits_text=True))
        if sent and self.request.is_group and self.request.kind is Kind.TAP:
            await self.set_dialogue(state | {"prompt": sent.message_id})

    async def repeat_question(self) -> None:
        await self.send(Reply([text((self.dialogue or {})["asked"])], awaits_text=True))

    async def set_dialogue(self, state: dict[str, Any] | None) -> None:
        if state is not None or self.dialogue is not None:
            await self.store.chats.set_dialogue(self.request.chat_id, self.request.user_id, state)
        self.dialogue = state

    async def admin_code(self, chat_id: int) -> str | None:
        """None for a group's admin; for anyone else, the code by which one would prove it."""
        user_id = self.request.user_id
        if user_id == chat_id or await self.channel.is_admin(chat_id, user_id):
            return None
        return await self.store.admins.challenge(chat_id, user_id)

    async def is_admin(self, chat_id: int, refusal: str) -> bool:
        """Anyone else gets `refusal`, and after a tap also the way to prove it anonymously."""
        if self.request.user_id == chat_id:
            return True
        if chat_id < 0:
            if (code := await self.admin_code(chat_id)) is None:
                return True
            proof = f"/admin@{self.channel.username} {code}"
            refusal += " " + self.t("Anonymous admin? Send {command} in the group.", command=proof)
        await self.notify(refusal)
        return False

    async def may_answer_card(self) -> bool:
        """For a set-up by buttons, which is for whoever began it."""
        card = await self.earlier_card() if self.request.kind is Kind.TAP else None
        if card and not await self.is_in_charge(card.user_id, card.chat_id):
            return False
        await self.acknowledge()
        return True

    async def is_in_charge(self, starter_id: int, chat_id: int) -> bool:
        """Anyone else is told why nothing happens."""
        refusal = self.t("Only whoever started this, or an admin, can do that.")
        return starter_id == self.request.user_id or await self.is_admin(chat_id, refusal)

    async def in_worker(
        self,
        task: Task[Result],
        job: Any,
        files: Sequence[FileRef] = (),
        senders: Sequence[int] = (),
    ) -> Result:
        size = sum(file.size for file in files)
        if len(files) > MAX_FILES or size > MAX_FILE_BYTES:
            raise problem(Cause.TOO_MANY_FILES if len(files) > MAX_FILES else Cause.FILE_TOO_LARGE)

        async def fetch() -> list[Upload]:
            return [await self._upload(file) for file in files]

        work = Work(task, job, self.request.user_id, senders, size, fetch)
        if self.request.kind in (
            Kind.INLINE,
            Kind.GUEST,
        ):  # There is no chat in which to show a wait.
            return await self.services.workers.run(work)
        async with self.channel.working(self.place), self._told_if_long():
            return await self.services.workers.run(work)

    @asynccontextmanager
    async def _told_if_long(self) -> AsyncIterator[None]:
        async def tell() -> Sent | None:
            await asyncio.sleep(LONG_WAIT_SECONDS)
            notice = self.t("Still working on it. Large files can take a minute.")
            return await self.channel.announce_wait(self.place, notice)

        telling = asyncio.create_task(tell())
        try:
            yield
        finally:
            if not telling.cancel() and not telling.exception() and (sent := telling.result()):
                await self.channel.delete(self.request.chat_id, sent.message_id)

    async def _upload(self, file: FileRef) -> Upload:
        downloads = self.services.downloads
        if (content := downloads.get(file.id)) is None:
            content = downloads[file.id] = await self.channel.download(file)
        return file.name, content
