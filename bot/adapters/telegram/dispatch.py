"""Take stored updates, many users at once and each user's in order, and see them answered."""

import asyncio
import hashlib
import logging
import time
from collections import Counter
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any

from pydantic import TypeAdapter

from bot.adapters.telegram.channel import TelegramChannel
from bot.adapters.telegram.incoming import MAYBE_CUT, SURELY_CUT
from bot.adapters.telegram.monitoring import ANSWER_SECONDS, BACKLOG, UPDATES
from bot.conversation import Undelivered, answers_its_tap, handle, is_for_us
from bot.conversation.services import Services
from bot.problems import Cause
from bot.request import Kind, Request
from bot.store.inbox import LEASE, Entry, Inbox, Version
from bot.store.records import StoreError

log = logging.getLogger(__name__)
MOST_WAITING = 5000
_MOST_WAITING_PER_CHAT = 300
_MOST_RUNNING = 512
_MOST_ATTEMPTS = 6
_RETRY_SECONDS = 5
_GATHER_SECONDS = 1.2
_IDLE_POLL = 0.2  # Another replica's leftovers and held albums come without a wake-up.
_REQUEST = TypeAdapter(Request)


def entry_of(update_id: int, request: Request) -> Entry:
    chat_id, lane = request.chat_id, f"{request.chat_id}:{request.user_id}"
    if request.vote:
        lane = request.vote.poll_id
    elif request.is_group and answers_its_tap(request):
        # A tap that waits for its answer must not queue behind the group's rate limit.
        chat_id, lane = request.user_id, f"{lane}:tap"
    stored = _REQUEST.dump_json(request, warnings="error").decode()
    wait = _GATHER_SECONDS if _may_continue(request) else 0
    return Entry(update_id, lane, chat_id, stored, wait=wait, version=_version(request))


def _version(request: Request) -> Version | None:
    if request.kind is Kind.JOINED:  # Telegram tells of it in two ways, and it counts once.
        return Version(request.chat_id, 0, request.chat_id, "", is_edit=True)
    if request.kind not in (Kind.MESSAGE, Kind.EDIT):
        return None
    # A file's id can change from one update to the next.
    said = repr([request.text, *((file.name, file.size) for file in request.files)])
    digest = hashlib.blake2s(said.encode(), digest_size=8).hexdigest()
    where = request.chat_id, request.message_id, request.user_id
    return Version(*where, digest, is_edit=request.kind is Kind.EDIT)


def _may_continue(request: Request) -> bool:
    """Albums and long pastes arrive in parts, with nothing to mark the last."""
    return request.kind is Kind.MESSAGE and (
        bool(request.album_id) or len(request.text) > MAYBE_CUT
    )


class Dispatcher:
    def __init__(self, services: Services, channel: TelegramChannel, inbox: Inbox) -> None:
        self.channel, self.services, self._inbox = channel, services, inbox
        self.backlog = 0
        self.crowded: set[int] = set()
        self._running: dict[int, Entry] = {}
        self._finished: list[int] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._wake = asyncio.Event()

    async def enqueue(self, entries: Sequence[Entry]) -> None:
        self.backlog += len(await self._inbox.add(entries))
        self._wake.set()

    def in_background(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def run(self) -> None:
        renewed = 0.0
        while True:
            self._wake.clear()
            with suppress(StoreError):
                await self._settle()
                if time.monotonic() - renewed > LEASE / 4:
                    renewed = time.monotonic()
                    await self._renew()
                busy = Counter(entry.chat_id for entry in self._running.values())
                room = _MOST_RUNNING - len(self._running)
                for entry in await self._inbox.claim(room, busy, set(self._running)):
                    self._running[entry.id] = entry
                    self.in_background(self._work(entry))
            with suppress(TimeoutError):
                async with asyncio.timeout(_IDLE_POLL):
                    await self._wake.wait()

    async def drain(self, seconds: float) -> None:
        """Let running updates finish; hand those that do not to the next process."""
        deadline = time.monotonic() + seconds
        while self._tasks and (left := deadline - time.monotonic()) > 0:
            await asyncio.wait(self._tasks, timeout=min(left, LEASE / 4))
            with suppress(StoreError):
                await self._renew()
        for task in self._tasks:
            task.cancel()
        with suppress(StoreError):
            await self._settle()
            await self._inbox.postpone(list(self._running), 0)

    async def answer(self, request: Request) -> None:
        with ANSWER_SECONDS.time():
            turn = await handle(self.services, request)
        UPDATES.labels("failed" if turn.is_bug else "answered").inc()
        if request.kind is Kind.TAP:
            await self.channel.answer_tap(request)

    async def answer_first(self, entries: Sequence[Entry]) -> list[int]:
        """Answer the first entry with those that continue it, and return their ids."""
        first, *rest = (_REQUEST.validate_json(entry.request) for entry in entries)
        parts: list[Request] = []
        if _may_continue(first) and first.album_id:
            parts = list(takewhile(lambda later: later.album_id == first.album_id, rest))
            texts = sorted(
                (part.text for part in (first, *parts)), key=lambda text: text[:1] != "/"
            )
            captions = " ".join(filter(None, texts))
            files = tuple(file for part in (first, *parts) for file in part.files)
            media = tuple(each for part in (first, *parts) for each in part.media)
            quoted = next(filter(None, (part.quoted for part in (first, *parts))), None)
            captions = texts[0] if media and texts[0][:1] == "/" else captions  # Each has its own.
            first = replace(first, text=captions, files=files, media=media, quoted=quoted)
        elif _may_continue(first):
            for before, later in zip((first, *rest), rest, strict=False):
                is_text = later.kind is Kind.MESSAGE and not later.files and later.text[:1] != "/"
                if not (is_text and len(before.text) + len(later.text) >= SURELY_CUT):
                    break
                parts.append(later)
            first = replace(first, is_cut=first.is_cut or bool(parts))
        if is_for_us(first):
            await self.answer(first)
        return [entry.id for entry in entries[: 1 + len(parts)]]

    async def _work(self, entry: Entry) -> None:
        done = [entry.id]
        try:
            request = _REQUEST.validate_json(entry.request)
            if entry.attempts > _MOST_ATTEMPTS:
                await self._set_aside(entry, request)
            else:
                following = await self._inbox.following(entry) if _may_continue(request) else []
                done = await self.answer_first([entry, *following])
        except (Undelivered, StoreError):
            with suppress(StoreError):
                del self._running[entry.id]
                await self._inbox.give_back(entry.id, _RETRY_SECONDS)
            return
        except Exception:
            log.exception("Update %d is set aside", entry.id)
            UPDATES.labels("set_aside").inc()
        self._finished += done
        self._wake.set()

    async def _set_aside(self, entry: Entry, request: Request) -> None:
        log.error("Update %d failed %d times and is set aside", entry.id, _MOST_ATTEMPTS)
        UPDATES.labels("set_aside").inc()
        if (
            request.kind in (Kind.MESSAGE, Kind.EDIT, Kind.TAP)
            and entry.attempts == _MOST_ATTEMPTS + 1
        ):
            await handle(self.services, replace(request, kind=Kind.REFUSAL, refusal=Cause.BUG.name))

    async def _settle(self) -> None:
        """Delete what is answered. If that fails the entries stay held, and are not repeated."""
        if done := list(self._finished):
            await self._inbox.finish(done)
            del self._finished[: len(done)]
            self.backlog -= len(done)
            for id_ in done:
                self._running.pop(id_, None)

    async def _renew(self) -> None:
        if self._running:
            await self._inbox.postpone(list(self._running), LEASE)
        self.backlog = await self._inbox.backlog()
        self.crowded = await self._inbox.crowded_chats(_MOST_WAITING_PER_CHAT)
        BACKLOG.set(self.backlog)
