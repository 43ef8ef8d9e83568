"""Rating rounds: their items, members and ratings."""

import time
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, delete, func, select, update

from bot.store.database import Repository, transaction
from bot.store.records import DAY, KEPT_DAYS, Progress, Round
from bot.store.tables import items, members, ratings, rounds

_FIELDS = [rounds.c[field.name] for field in fields(Round)]
Item = tuple[str, str]  # its id in the organiser's file, and its text


class Rounds(Repository):
    @transaction
    def create(self, db: Connection, new: Round, listed: Sequence[Item]) -> Round:
        """A message that is handled twice still starts one round."""
        same = select(*_FIELDS).filter_by(chat_id=new.chat_id, source_id=new.source_id)
        if earlier := db.execute(same).first():
            return Round(*earlier)
        expires = time.time() + KEPT_DAYS * DAY
        db.execute(
            rounds.insert(), asdict(new) | {"has_news": False, "shown_at": 0, "expires": expires}
        )
        rows = [
            {"round_id": new.id, "item": at, "name": name, "text": text}
            for at, (name, text) in enumerate(listed)
        ]
        db.execute(items.insert(), rows)
        return new

    @transaction
    def find(self, db: Connection, round_id: str) -> Round | None:
        query = select(*_FIELDS).filter_by(id=round_id).where(rounds.c.expires > time.time())
        row = db.execute(query).first()
        return Round(*row) if row else None

    @transaction
    def latest_open(self, db: Connection, user_id: int) -> Round | None:
        query = (
            select(*_FIELDS).join(members).where(members.c.user_id == user_id, ~rounds.c.is_closed)
        )
        row = db.execute(query.order_by(rounds.c.expires.desc())).first()
        return Round(*row) if row else None

    @transaction
    def change(self, db: Connection, /, round_id: str, **values: Any) -> None:
        db.execute(update(rounds).filter_by(id=round_id).values(values))

    @transaction
    def join(self, db: Connection, round_id: str, user_id: int, name: str) -> bool:
        if is_open := self._lock_if_open(db, round_id):
            self.put(db, members, round_id=round_id, user_id=user_id, name=name)
        return is_open

    @transaction
    def answers(self, db: Connection, round_id: str, user_id: int) -> dict[int, int | None] | None:
        """A member's category for each item seen; None for someone who has not joined."""
        who = {"round_id": round_id, "user_id": user_id}
        if not db.execute(select(members).filter_by(**who)).first():
            return None
        rows = db.execute(select(ratings.c.item, ratings.c.category).filter_by(**who))
        return {row.item: row.category for row in rows}

    @transaction
    def rate(
        self, db: Connection, round_id: str, user_id: int, item: int, category: int | None
    ) -> bool:
        """The first answer stands, so a double tap counts once. False once the round is closed."""
        if is_open := self._lock_if_open(db, round_id):
            row = {"round_id": round_id, "user_id": user_id, "item": item, "category": category}
            db.execute(self.insert(ratings).on_conflict_do_nothing(), row)
        return is_open

    @transaction
    def undo(self, db: Connection, round_id: str, user_id: int, undone: Sequence[int]) -> bool:
        if is_open := self._lock_if_open(db, round_id):
            own = delete(ratings).filter_by(round_id=round_id, user_id=user_id)
            db.execute(own.where(ratings.c.item.in_(undone)))
        return is_open

    @transaction
    def item_text(self, db: Connection, round_id: str, item: int) -> str:
        return str(db.scalar(select(items.c.text).filter_by(round_id=round_id, item=item)))

    @transaction
    def progress(self, db: Connection, of: Round) -> Progress:
        joined = db.scalar(select(func.count()).select_from(members).filter_by(round_id=of.id))
        each = select(func.count(), func.count(ratings.c.category)).where(
            ratings.c.round_id == of.id
        )
        counts = db.execute(each.group_by(ratings.c.user_id)).all()
        return Progress(
            joined or 0, sum(n == of.size for n, _ in counts), sum(n for _, n in counts)
        )

    @transaction
    def take_news(self, db: Connection, every: float) -> list[Round]:
        """The rounds whose message is due an edit. Only one replica gets each."""
        now = time.time()
        due = rounds.c.has_news & ~rounds.c.is_closed & (rounds.c.shown_at < now - every)
        taken = update(rounds).where(due).values(has_news=False, shown_at=now).returning(*_FIELDS)
        return [Round(*row) for row in db.execute(taken)]

    @transaction
    def results(
        self, db: Connection, round_id: str
    ) -> tuple[list[Item], list[tuple[str, dict[int, int]]]]:
        """The items, and the name and ratings of each member who rated any."""
        listed = (
            select(items.c.name, items.c.text).filter_by(round_id=round_id).order_by(items.c.item)
        )
        given: dict[int, dict[int, int]] = {}
        for row in db.execute(select(ratings).filter_by(round_id=round_id)):
            if row.category is not None:
                given.setdefault(row.user_id, {})[row.item] = row.category
        joined = db.execute(
            select(members).filter_by(round_id=round_id).order_by(members.c.user_id)
        )
        raters = [(row.name, given[row.user_id]) for row in joined if row.user_id in given]
        return [(name, text) for name, text in db.execute(listed)], raters

    def _lock_if_open(self, db: Connection, round_id: str) -> bool:
        """The row lock orders every rating before or after the close."""
        news = update(rounds).filter_by(id=round_id, is_closed=False).values(has_news=True)
        return db.execute(news).rowcount == 1
