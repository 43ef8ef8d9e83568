"""Decide what to keep of each update, and make it safe before Telegram hears that it arrived."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cachetools import LRUCache
from telegram import Bot, Update

from bot.adapters.telegram.dispatch import Dispatcher, entry_of
from bot.adapters.telegram.incoming import request_of
from bot.adapters.telegram.monitoring import UPDATES
from bot.adapters.telegram.pacing import Allowance
from bot.conversation import Undelivered, answers_its_tap, is_awaited, is_for_us, is_invited
from bot.problems import Cause
from bot.request import Kind, Request
from bot.settings import Settings
from bot.store.inbox import Entry
from bot.store.records import StoreError

log = logging.getLogger(__name__)
_FILE_COST = 5


class Intake:
    def __init__(self, bot: Bot, dispatcher: Dispatcher, settings: Settings) -> None:
        self._bot, self._dispatcher, self._settings = bot, dispatcher, settings
        self._allowance = Allowance(settings.user_messages_per_minute)
        self._answered_unstored: LRUCache[int, bool] = LRUCache(10_000)

    async def accept(self, updates: Sequence[dict[str, Any]]) -> list[int]:
        """Returns the ids that are neither stored nor answered, which must not be confirmed."""
        requests = {u["update_id"]: request for u in updates if (request := await self._admit(u))}
        for id_, request in list(requests.items()):
            if request.kind in (Kind.INLINE, Kind.GUEST):
                self._dispatcher.in_background(self._dispatcher.answer(requests.pop(id_)))
        if not requests:
            return []
        entries = [entry_of(id_, request) for id_, request in requests.items()]
        for request in requests.values():
            if request.kind is Kind.TAP and not answers_its_tap(request):
                self._dispatcher.in_background(self._dispatcher.channel.answer_tap(request))
        try:
            await self._dispatcher.enqueue(entries)
        except StoreError:
            lanes: dict[str, list[Entry]] = defaultdict(list)
            for entry in entries:
                lanes[entry.lane].append(entry)
            unsafe = await asyncio.gather(*map(self._answer_now, lanes.values()))
            return [id_ for ids in unsafe for id_ in ids]
        return []

    async def _answer_now(self, entries: list[Entry]) -> list[int]:
        """Answer what cannot be stored. Returns the ids that could not be answered either."""
        unsafe: list[int] = []
        while entries:
            try:
                done = await self._dispatcher.answer_first(entries)
                self._answered_unstored.update(dict.fromkeys(done, True))
            except (StoreError, Undelivered):
                done = [entries[0].id]
                unsafe += done
            entries = [entry for entry in entries if entry.id not in done]
        return unsafe

    async def _admit(self, update: dict[str, Any]) -> Request | None:
        if update["update_id"] in self._answered_unstored:
            return None
        try:
            request = request_of(Update.de_json(update, self._bot), self._bot.bot)
            # Only one file of an album has the caption that says whether it is for us.
            if request is None or not (
                is_for_us(request) or (request.album_id and (request.files or request.media))
            ):
                return None
            entry_of(update["update_id"], request)
        except Exception:
            log.exception("Update %d cannot be parsed and is set aside", update["update_id"])
            UPDATES.labels("set_aside").inc()
            return None
        is_allowed = self._settings.allows(request.user_id, request.chat_id) or is_invited(request)
        if not (is_allowed or await is_awaited(self._dispatcher.services, request)):
            return self._refusal(request, Cause.PRIVATE_INSTANCE)
        if request.kind in (Kind.VOTE, Kind.MIGRATION):
            return request
        has_room = request.chat_id not in self._dispatcher.crowded or answers_its_tap(request)
        if has_room and self._allowance.spend(request.user_id, _FILE_COST if request.files else 1):
            return request
        return self._refusal(request, Cause.TOO_FAST)

    def _refusal(self, request: Request, cause: Cause) -> Request | None:
        UPDATES.labels("refused").inc()
        if request.kind is Kind.TAP:
            self._dispatcher.in_background(self._dispatcher.channel.answer_tap(request))
        is_quiet = request.kind in (Kind.INLINE, Kind.GUEST) or not is_for_us(request)
        if is_quiet or not self._allowance.first_warning(request.user_id):
            return None
        bare = replace(request, text="", files=(), media=(), quoted=None, user_name="", album_id="")
        return replace(bare, kind=Kind.REFUSAL, refusal=cause.name, action="", query_id="")
