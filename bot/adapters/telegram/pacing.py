"""Telegram's sending limits, and ours on what one user may send."""

import asyncio
import time
from collections import deque

from cachetools import TTLCache

GROUP_MESSAGES_PER_MINUTE = 20
_MOST_REMEMBERED = 50_000


class Window:
    """At most `limit` passes in any `seconds`, first come first served."""

    def __init__(self, limit: int, seconds: float) -> None:
        self._passes: deque[float] = deque(maxlen=limit)
        self._seconds = seconds
        self._queue = asyncio.Lock()

    async def wait(self) -> None:
        async with self._queue:
            if len(self._passes) == self._passes.maxlen:
                await asyncio.sleep(self._passes[0] + self._seconds - time.monotonic())
            self._passes.append(time.monotonic())


class Pacer:
    """A chat that must wait holds up nobody else."""

    def __init__(self, per_second: int, group_seconds: float = 61) -> None:
        self._overall, self._group_seconds = Window(per_second, 1.02), group_seconds
        self._groups: TTLCache[int, Window] = TTLCache(_MOST_REMEMBERED, ttl=600)
        self._paused: TTLCache[int, float] = TTLCache(_MOST_REMEMBERED, ttl=3600)

    async def wait(self, chat_id: int) -> None:
        if chat_id < 0:
            window = self._groups.get(chat_id) or Window(
                GROUP_MESSAGES_PER_MINUTE, self._group_seconds
            )
            self._groups[chat_id] = window
            await window.wait()
        if (pause := self._paused.get(chat_id, 0) - time.monotonic()) > 0:
            await asyncio.sleep(pause)
        await self._overall.wait()

    def pause(self, chat_id: int, seconds: float) -> None:
        self._paused[chat_id] = time.monotonic() + seconds


class Allowance:
    """A token bucket for each user, refilled over a minute."""

    def __init__(self, per_minute: int) -> None:
        self._full = per_minute
        self._buckets: TTLCache[int, tuple[float, float]] = TTLCache(_MOST_REMEMBERED, ttl=60)
        self._warned: TTLCache[int, bool] = TTLCache(_MOST_REMEMBERED, ttl=60)

    def spend(self, user_id: int, cost: int) -> bool:
        now = time.monotonic()
        left, since = self._buckets.get(user_id, (self._full, now))
        left = min(self._full, left + (now - since) * self._full / 60)
        self._buckets[user_id] = (left - cost if left >= cost else left), now
        return left >= cost

    def first_warning(self, user_id: int) -> bool:
        """True once, until the user has kept within the limit for a minute."""
        is_first = user_id not in self._warned
        self._warned[user_id] = True
        return is_first
