"""One request and all that a handler needs to answer it."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from bot.conversation.channel import Channel, Place, Sent
from bot.conversation.services import Services
from bot.dialogue import Dialogue
from bot.i18n import Voice, voice
from bot.preferences import Preferences, language_of
from bot.problems import Cause, problem
from bot.reply import Button, Reply, text
from bot.request import FileRef, Kind, Request
from bot.store.records import StoreError

if TYPE_CHECKING:
    from bot.store.store import Store


@dataclass
class Turn:
    services: Services
    request: Request
    preferences: Preferences
    dialogue: Dialogue | None = None
    status: str = "result"  # or question, or error
    figures: Mapping[str, Any] = field(default_factory=dict)
    is_bug: bool = False
    has_lost_settings: bool = False
    began: float = field(default_factory=time.monotonic)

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
        """Where replies go. They quote the request, to show whose numbers these are."""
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
            or (cause is Cause.NOT_SQUARE and len(self.request.text) <= len("+10"))
        )

    @property
    def own_language(self) -> str:
        """The user's, where a group has chosen another."""
        return language_of(self.request.language) if self.request.is_group else self.t.language

    def speaking(self, language: str) -> "Turn":
        return replace(self, preferences=replace(self.preferences, language=language))

    def require_remembered(self, owners: Sequence[int]) -> None:
        """Refuse to go on with these users' data if one of them has since used /forget."""
        if any(self.services.forgotten_at.get(owner, 0) > self.began for owner in owners):
            raise problem(Cause.EXPIRED)

    def as_message(self) -> "Turn":
        """For a tap whose answer is a new message, and leaves the tapped one as it is."""
        return replace(self, request=replace(self.request, kind=Kind.MESSAGE, message_id=0))

    def mention(self, command: str) -> str:
        """The command as it must be typed here: in a group, with the bot's name."""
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
        """Send it, or offer a link to someone who has never opened the bot."""
        if user_id < 0 or not await self.channel.send(Place(user_id), reply):
            link = Button(self.t("Get it in private"), start=start)
            await self.send(
                Reply([text(self.t("The file is ready for whoever started this."))], [[link]])
            )

    async def step(self, reply: Reply) -> None:
        """The next screen of a walk: in place of the tapped one, whoever tapped."""
        request = self.request
        if request.kind is not Kind.TAP:
            await self.send(reply)
        elif not await self.channel.edit(request.chat_id, request.message_id, reply):
            await self.channel.send(replace(self.place, reply_to=None), reply)
            await self.channel.delete(request.chat_id, request.message_id)

    async def acknowledge(self, start: str = "") -> None:
        """Stop a tapped button's spinner; `start` also opens the private chat."""
        if self.request.kind is Kind.TAP:
            await self.channel.answer_tap(self.request, start=start)

    async def notify(self, notice: str) -> None:
        """Say something brief, which after a tap only the one who tapped sees."""
        if self.request.kind is Kind.TAP:
            await self.channel.answer_tap(self.request, notice)
        else:
            await self.send(Reply([text(notice)]))

    async def ask(self, reply: Reply, state: Dialogue) -> None:
        """Put a question whose typed answer continues a dialogue."""
        state = replace(state, after=self.request.message_id, asked=reply.plain())
        await self.set_dialogue(state)
        sent = await self.send(Reply(reply.blocks, awaits_text=True))
        if sent and self.request.is_group and self.request.kind is Kind.TAP:
            await self.set_dialogue(replace(state, prompt=sent.message_id))

    async def set_dialogue(self, state: Dialogue | None) -> None:
        if state is not None or self.dialogue is not None:
            await self.store.chats.set_dialogue(self.request.chat_id, self.request.user_id, state)
        self.dialogue = state
