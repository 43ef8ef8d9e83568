"""Rating rounds: their items, members, ratings and notes."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields, is_dataclass, replace
from functools import cache
from typing import Any

from sqlalchemy import Connection, Row, Text, cast, delete, func, select, update

from bot.lab.codebook import Question
from bot.lab.round import Item, Member, Plan, Progress, Round
from bot.people import names_of
from bot.reading.cells import normal_name
from bot.request import Media
from bot.store.database import Repository, transaction
from bot.store.records import DAY, KEPT_DAYS
from bot.store.tables import items, members, notes, ratings, rounds

_ROUND = [rounds.c[field.name] for field in fields(Round)]
_MEMBER = [members.c[name] for name in ("user_id", "name", "handle", "language", "seat")]
_RATING = ratings.c.user_id, ratings.c.item, ratings.c.category, cast(ratings.c.further, Text)
_ITEM = items.c.name, items.c.fields, items.c.media


class Rounds(Repository):
    @transaction
    def create(self, db: Connection, new: Round, carried: Sequence[Member] = ()) -> Round:
        """Store the round, or return the one that its message or its predecessor already has."""
        same = {"previous_id": new.previous_id} if new.previous_id else {"source_id": new.source_id}
        if earlier := db.execute(select(*_ROUND).filter_by(chat_id=new.chat_id, **same)).first():
            return _round(earlier)
        kept = {"has_news": False, "shown_at": 0, "expires": time.time() + KEPT_DAYS * DAY}
        db.execute(rounds.insert(), asdict(new) | kept)
        for member in carried:
            self._seat(db, new, member)
        return new

    @transaction
    def find(self, db: Connection, round_id: str) -> Round | None:
        query = select(*_ROUND).filter_by(id=round_id).where(rounds.c.expires > time.time())
        row = db.execute(query).first()
        return _round(row) if row else None

    @transaction
    def draft(self, db: Connection, chat_id: int, message_id: int) -> Round | None:
        """The one whose preview is that message."""
        query = select(*_ROUND).filter_by(chat_id=chat_id, message_id=message_id, is_started=False)
        row = db.execute(query).first()
        return _round(row) if row else None

    @transaction
    def open_to(self, db: Connection, user_id: int) -> list[Round]:
        """Those that this user can rate in, the newest first."""
        query = select(*_ROUND).join(members).where(members.c.user_id == user_id)
        query = query.where(
            rounds.c.is_started, ~rounds.c.is_closed, rounds.c.expires > time.time()
        )
        return list(map(_round, db.execute(query.order_by(rounds.c.expires.desc()))))

    @transaction
    def change(self, db: Connection, /, round_id: str, **values: Any) -> None:
        db.execute(update(rounds).filter_by(id=round_id).values(_plain(values)))

    @transaction
    def start(self, db: Connection, of: Round) -> None:
        """Those carried over from the round before get their seats under the final plan."""
        kept = {"is_started": True, "expires": time.time() + KEPT_DAYS * DAY}
        db.execute(update(rounds).filter_by(id=of.id, is_started=False).values(kept))
        for at, member in enumerate(self._members(db, of.id)):
            seated = update(members).filter_by(round_id=of.id, user_id=member.user_id)
            db.execute(seated.values(seat=at % (of.plan.seats or 1)))

    @transaction
    def discard(self, db: Connection, round_id: str) -> None:
        db.execute(delete(rounds).filter_by(id=round_id, is_started=False))

    @transaction
    def add_items(
        self,
        db: Connection,
        of: Round,
        source_id: int,
        added: Sequence[Item],
        replacing: bool = False,
    ) -> Round:
        """A message's items count once. Where ids are lacking or repeat, items get numbers."""
        own = select(items.c.name, items.c.source_id).filter_by(round_id=of.id)
        if any(row.source_id == source_id for row in db.execute(own)):
            return of
        if replacing:
            db.execute(delete(items).filter_by(round_id=of.id))
        taken = {normal_name(row.name) for row in db.execute(own)}
        rows = []
        for at, item in enumerate(added, len(taken)):
            name = item.name or str(at + 1)
            while normal_name(name) in taken:
                name = f"{name}-{at + 1}"
            taken.add(normal_name(name))
            rows.append(
                asdict(item) | {"round_id": of.id, "item": at, "name": name, "source_id": source_id}
            )
        if rows:
            db.execute(items.insert(), rows)
        db.execute(update(rounds).filter_by(id=of.id).values(size=len(taken)))
        return replace(of, size=len(taken))

    @transaction
    def items(self, db: Connection, /, round_id: str, **where: int | str) -> list[Item]:
        query = select(*_ITEM).filter_by(round_id=round_id, **where).order_by(items.c.item)
        return [Item(name, own, media and Media(**media)) for name, own, media in db.execute(query)]

    @transaction
    def join(self, db: Connection, of: Round, member: Member) -> bool:
        if is_open := self._lock_if_open(db, of.id):
            self._seat(db, of, member)
        return is_open

    @transaction
    def members(self, db: Connection, /, round_id: str, **where: int) -> list[Member]:
        """With their answers and notes, in the order of joining."""
        answers: dict[int, dict[int, list[int] | None]] = defaultdict(dict)
        given = db.execute(select(*_RATING).filter_by(round_id=round_id, **where)).all()
        decoded = cache(json.loads)  # Other users wait for this query, and few answers differ.
        for user_id, item, first, further in given:
            rest = decoded(further or "null") or ()
            answers[user_id][item] = None if first is None else [first, *rest]
        written: dict[int, dict[int, str]] = defaultdict(dict)
        for row in db.execute(select(notes).filter_by(round_id=round_id, **where)):
            written[row.user_id][row.item] = row.text
        return [
            replace(member, answers=answers[member.user_id], notes=written[member.user_id])
            for member in self._members(db, round_id, **where)
        ]

    @transaction
    def raters(self, db: Connection, round_id: str) -> set[int]:
        """The members who rated anything."""
        rated = select(ratings.c.user_id).filter_by(round_id=round_id).distinct()
        return set(db.scalars(rated.where(ratings.c.category.is_not(None))))

    @transaction
    def rate(
        self, db: Connection, round_id: str, user_id: int, item: int, chosen: Sequence[int]
    ) -> bool:
        """Nothing chosen is a skip. The first answer stands, so a double tap counts once."""
        if is_open := self._lock_if_open(db, round_id):
            row = {"round_id": round_id, "user_id": user_id, "item": item, "further": chosen[1:]}
            db.execute(
                self.insert(ratings).on_conflict_do_nothing(),
                row | {"category": next(iter(chosen), None)},
            )
        return is_open

    @transaction
    def undo(self, db: Connection, round_id: str, user_id: int, undone: Sequence[int]) -> bool:
        if is_open := self._lock_if_open(db, round_id):
            own = delete(ratings).filter_by(round_id=round_id, user_id=user_id)
            db.execute(own.where(ratings.c.item.in_(undone)))
        return is_open

    @transaction
    def note(self, db: Connection, round_id: str, user_id: int, item: int, words: str) -> bool:
        if is_open := self._lock_if_open(db, round_id):
            self.put(db, notes, round_id=round_id, user_id=user_id, item=item, text=words)
        return is_open

    @transaction
    def notes_on(self, db: Connection, round_id: str, name: str) -> list[tuple[str, str]]:
        """Who wrote what about the item with this id."""
        item = select(items.c.item).filter_by(round_id=round_id, name=name).scalar_subquery()
        query = select(notes.c.user_id, notes.c.text).filter_by(round_id=round_id, item=item)
        written = {note.user_id: note.text for note in db.execute(query)}
        everyone = self._members(db, round_id) if written else []
        named = zip(names_of(everyone), everyone, strict=True)
        return [(who, written[each.user_id]) for who, each in named if each.user_id in written]

    @transaction
    def standings(self, db: Connection, of: Round) -> list[Progress]:
        each = select(ratings.c.user_id, func.count(), func.count(ratings.c.category))
        counted = db.execute(each.where(ratings.c.round_id == of.id).group_by(ratings.c.user_id))
        counts = {user_id: (rated, seen - rated) for user_id, seen, rated in counted}
        return [
            Progress(member, *counts.get(member.user_id, (0, 0)), len(of.items_of(member.seat)))
            for member in self._members(db, of.id)
        ]

    @transaction
    def take_news(self, db: Connection, every: float) -> list[Round]:
        """The rounds whose message is due an edit. Only one replica gets each."""
        now = time.time()
        due = rounds.c.has_news & rounds.c.is_started & ~rounds.c.is_closed
        taken = update(rounds).where(due, rounds.c.shown_at < now - every)
        return list(
            map(_round, db.execute(taken.values(has_news=False, shown_at=now).returning(*_ROUND)))
        )

    @transaction
    def may_remind(self, db: Connection, round_id: str, every: float) -> bool:
        is_due = func.coalesce(rounds.c.reminded_at, 0) < time.time() - every
        taken = update(rounds).filter_by(id=round_id).where(is_due).values(reminded_at=time.time())
        return db.execute(taken).rowcount == 1

    def _members(self, db: Connection, /, round_id: str, **where: int) -> list[Member]:
        query = select(*_MEMBER).filter_by(round_id=round_id, **where)
        return [
            Member(*row)
            for row in db.execute(query.order_by(members.c.joined_at, members.c.user_id))
        ]

    def _seat(self, db: Connection, of: Round, member: Member) -> None:
        """An empty seat if there is one, and else that of whoever has rated least."""
        seats = (
            {each.user_id: each.seat for each in self._members(db, of.id)} if of.plan.each else {}
        )
        sitters, rated = Counter(seats.values()), Counter[int]()
        if of.plan.each and len(sitters) == of.plan.seats:
            given = (
                select(ratings.c.user_id)
                .filter_by(round_id=of.id)
                .where(ratings.c.category.is_not(None))
            )
            rated = Counter(seats.get(user_id, 0) for user_id in db.scalars(given))
        seat = min(range(of.plan.seats or 1), key=lambda seat: (sitters[seat], rated[seat]))
        row = {column.name: getattr(member, column.name) for column in _MEMBER}
        row |= {"round_id": of.id, "seat": seat, "joined_at": time.time()}
        db.execute(self.insert(members).on_conflict_do_nothing(), row)

    def _lock_if_open(self, db: Connection, round_id: str) -> bool:
        """The row lock orders every rating before or after the close."""
        news = update(rounds).filter_by(id=round_id, is_started=True, is_closed=False)
        return db.execute(news.values(has_news=True)).rowcount == 1


def _round(row: Row[Any]) -> Round:
    questions = [Question(**question) for question in row.questions]
    return replace(Round(**row._asdict()), questions=questions, plan=Plan(**row.plan))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _plain(own) for name, own in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value
