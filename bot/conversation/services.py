"""What all requests share: the front end, the workers, the store and a few caches."""

import time
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cachetools import LRUCache, TTLCache

from bot.conversation.channel import Channel
from bot.lab.decisions import Disputes
from bot.limits import MAX_FILE_BYTES
from bot.workers import KEPT_SECONDS, Workers

if TYPE_CHECKING:
    from bot.store.store import Store

_MOST_RESOLVING = 32
_MOST_REMEMBERED = 50_000


def _no_downloads() -> TTLCache[str, bytes]:
    return TTLCache(MAX_FILE_BYTES * 3 // 2, KEPT_SECONDS, getsizeof=len)


def _no_disputes() -> TTLCache[tuple[str, str], Disputes]:
    return TTLCache(_MOST_RESOLVING, KEPT_SECONDS)


@dataclass
class Services:
    channel: Channel
    workers: Workers
    store: "Store | None" = None
    wants_figures: bool = False  # every statistic, for `ask --json`
    downloads: TTLCache[str, bytes] = field(default_factory=_no_downloads)
    disputes: TTLCache[tuple[str, str], Disputes] = field(default_factory=_no_disputes)
    # By chat and user, for when the database is down.
    last_settings: LRUCache[tuple[int, int], dict[str, str]] = field(
        default_factory=lambda: LRUCache(_MOST_REMEMBERED)
    )
    # When each user last used /forget, for the turns that had their data in hand by then.
    forgotten_at: TTLCache[int | None, float] = field(
        default_factory=lambda: TTLCache(_MOST_REMEMBERED, KEPT_SECONDS)
    )

    def forget(self, user_id: int | None) -> None:
        """Empty what is held outside the database. None is a user of another replica."""
        # New caches, so that what is still on its way lands in the old ones.
        self.downloads, self.disputes = _no_downloads(), _no_disputes()
        self.last_settings.clear()
        self.forgotten_at[user_id] = time.monotonic()
        self.workers.forget(user_id)
