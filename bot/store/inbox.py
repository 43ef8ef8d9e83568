"""Updates that Telegram considers delivered and that are not yet answered.

Only the oldest of a lane (one user in one chat) can be claimed, which keeps their order.
A claim is a lease: if its holder dies, it runs out and another process takes the update.
"""

import time
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlalchemy import Connection, Executable, bindparam, delete, func, select, update

from bot.store.database import Repository, transaction
from bot.store.records import DAY, KEPT_DAYS
from bot.store.tables import inbox, seen, versions

LEASE = 6.0
_PER_CHAT = 16  # A class waiting on its group's rate limit must not fill every slot.

# Built once, because every message runs them.
_HEADS = (
    select(inbox.c.id, inbox.c.chat_id)
    .where(inbox.c.id.in_(select(func.min(inbox.c.id)).group_by(inbox.c.lane)))
    .where(inbox.c.due <= bindparam("now"))
    .order_by(inbox.c.id)
)
_LISTED = inbox.c.id.in_(bindparam("ids", expanding=True))
_CLAIM = (
    update(inbox)
    .where(_LISTED, inbox.c.due <= bindparam("now"))
    .values(due=bindparam("until"), attempts=inbox.c.attempts + 1)
    .returning(inbox.c.id, inbox.c.lane, inbox.c.chat_id, inbox.c.request, inbox.c.attempts)
)
_ADD = inbox.insert()
_FINISH = delete(inbox).where(_LISTED)


@dataclass(frozen=True, slots=True)
class Version:
    """What an editable message says. Telegram also reports a first reaction as an edit."""

    chat_id: int
    message_id: int
    user_id: int
    digest: str
    is_edit: bool


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    lane: str
    chat_id: int
    request: str
    attempts: int = 0
    wait: float = 0  # for the rest of an album or of a long paste
    version: Version | None = None


class Inbox(Repository):
    @transaction
    def add(self, db: Connection, entries: Sequence[Entry]) -> list[int]:
        """Returns the ids that were new."""
        now = time.time()
        marks = [{"id": entry.id, "expires": now + DAY} for entry in entries]
        new = set(db.scalars(self._mark_seen, marks))
        unseen = {entry.id: entry for entry in entries if entry.id in new}.values()
        fresh = [entry for entry in unseen if not entry.version or self._is_news(db, entry.version)]
        rows = [
            {"id": e.id, "lane": e.lane, "chat_id": e.chat_id, "request": e.request}
            | {"due": e.wait and now + e.wait, "attempts": 0, "expires": now + DAY}
            for e in fresh
        ]
        for entry in (entry for entry in fresh if entry.wait):
            waiting = update(inbox).filter_by(lane=entry.lane, attempts=0).where(inbox.c.due > now)
            db.execute(waiting.values(due=now + entry.wait))
        if rows:
            db.execute(_ADD, rows)
        return [entry.id for entry in fresh]

    @cached_property
    def _mark_seen(self) -> Executable:
        return self.insert(seen).on_conflict_do_nothing().returning(seen.c.id)

    def _is_news(self, db: Connection, version: Version) -> bool:
        said = {"chat_id": version.chat_id, "message_id": version.message_id}
        if version.is_edit:
            said_before = select(versions).filter_by(**said, digest=version.digest)
            if db.execute(said_before).first():
                return False
        expires = time.time() + KEPT_DAYS * DAY
        self.put(
            db, versions, **said, user_id=version.user_id, digest=version.digest, expires=expires
        )
        return True

    @transaction
    def claim(
        self, db: Connection, most: int, busy: Counter[int], held: Collection[int]
    ) -> list[Entry]:
        """`busy` counts this process's running updates by chat, and `held` are their ids."""
        now = time.time()
        wanted: list[int] = []
        for id_, chat_id in db.execute(_HEADS, {"now": now}):
            if len(wanted) < most and busy[chat_id] < _PER_CHAT and id_ not in held:
                busy[chat_id] += 1
                wanted.append(id_)
        if not wanted:
            return []
        claimed = db.execute(_CLAIM, {"ids": wanted, "now": now, "until": now + LEASE})
        return sorted((Entry(*row) for row in claimed), key=lambda entry: entry.id)

    @transaction
    def following(self, db: Connection, entry: Entry) -> list[Entry]:
        query = select(inbox.c.id, inbox.c.lane, inbox.c.chat_id, inbox.c.request)
        query = query.where(inbox.c.lane == entry.lane, inbox.c.id > entry.id)
        return [Entry(*row) for row in db.execute(query.order_by(inbox.c.id).limit(30))]

    @transaction
    def postpone(self, db: Connection, ids: Collection[int] | None, seconds: float) -> None:
        """Renew leases, or give them up. None stands for every entry."""
        query = update(inbox).values(due=time.time() + seconds)
        db.execute(query if ids is None else query.where(inbox.c.id.in_(ids)))

    @transaction
    def give_back(self, db: Connection, id_: int, seconds: float) -> None:
        """Release an entry after an outage, without counting the attempt."""
        later = {"due": time.time() + seconds, "attempts": inbox.c.attempts - 1}
        db.execute(update(inbox).filter_by(id=id_).values(later))

    @transaction
    def finish(self, db: Connection, ids: Sequence[int]) -> None:
        db.execute(_FINISH, {"ids": ids})

    @transaction
    def crowded_chats(self, db: Connection, most: int) -> set[int]:
        query = select(inbox.c.chat_id).group_by(inbox.c.chat_id).having(func.count() >= most)
        return set(db.scalars(query))

    @transaction
    def backlog(self, db: Connection, /, **where: str) -> int:
        return db.scalar(select(func.count()).select_from(inbox).filter_by(**where)) or 0
