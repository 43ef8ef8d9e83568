"""Every repository behind one door, and what cuts across them: expiry, erasure, migration."""

import time

from sqlalchemy import Connection, delete, select, update

from bot.store import tables
from bot.store.admins import Admins
from bot.store.chats import Chats
from bot.store.database import Database, Repository, transaction
from bot.store.inbox import Inbox
from bot.store.lessons import Lessons
from bot.store.records import HOUR, new_id
from bot.store.resolutions import Resolutions
from bot.store.rounds import Rounds


class Store(Repository):
    def __init__(self, address: str) -> None:
        super().__init__(Database(address))
        self.chats = Chats(self.database)
        self.admins = Admins(self.database)
        self.rounds = Rounds(self.database)
        self.resolutions = Resolutions(self.database)
        self.lessons = Lessons(self.database)
        self.inbox = Inbox(self.database)

    @transaction
    def expire(self, db: Connection, now: float | None = None) -> None:
        for table in tables.metadata.sorted_tables:
            if "expires" in table.c:
                db.execute(delete(table).where(table.c.expires < (now or time.time())))

    @transaction
    def runs_anything(self, db: Connection, user_id: int) -> bool:
        """Whether they have a round, or a lesson that others take part in."""
        lessons = tables.lessons
        rounds = select(tables.rounds.c.id).filter_by(organiser_id=user_id, is_started=True)
        has_students = lessons.c.id.in_(select(tables.homework.c.lesson_id))
        taught = select(lessons.c.id).filter_by(teacher_id=user_id)
        either = rounds.union(taught.where((lessons.c.chat_id != user_id) | has_students))
        return db.execute(either).first() is not None

    @transaction
    def forget(self, db: Connection, user_id: int) -> None:
        """Erase all that is theirs, with the rounds and quizzes that they ran."""
        db.execute(delete(tables.settings).filter_by(chat_id=user_id))
        copies = select(tables.senders.c.recipe_id).filter_by(user_id=user_id)
        db.execute(delete(tables.recipes).where(tables.recipes.c.id.in_(copies)))
        # A card of a round that they rated in may name them in its options.
        rated = select(tables.ratings.c.round_id).filter_by(user_id=user_id)
        chats = select(tables.rounds.c.chat_id).where(tables.rounds.c.id.in_(rated))
        of_round = tables.recipes.c.body["round_id"].as_string().in_(rated)
        db.execute(delete(tables.recipes).where(tables.recipes.c.chat_id.in_(chats), of_round))
        # What they decided is part of someone else's dataset, and stays without their id.
        db.execute(update(tables.decisions).filter_by(user_id=user_id).values(user_id=None))
        for table in tables.metadata.sorted_tables:
            for owner in {"user_id", "organiser_id", "teacher_id"} & set(table.c.keys()):
                db.execute(delete(table).where(table.c[owner] == user_id))
        db.execute(tables.erasures.insert(), {"id": new_id(), "expires": time.time() + HOUR})

    @transaction
    def latest_erasure(self, db: Connection) -> str | None:
        newest = select(tables.erasures.c.id).order_by(tables.erasures.c.expires.desc())
        latest: str | None = db.scalar(newest.limit(1))
        return latest

    @transaction
    def move_chat(self, db: Connection, old: int, new: int) -> None:
        """Move all that a group has to its supergroup, whose messages are numbered afresh."""
        for table in (tables.recipes, tables.resolutions):
            db.execute(update(table).filter_by(chat_id=old).values(chat_id=new))
        db.execute(update(tables.lessons).filter_by(chat_id=old).values(chat_id=new, source_id=0))
        moved = {"chat_id": new, "message_id": None, "source_id": 0, "has_news": True}
        db.execute(update(tables.rounds).filter_by(chat_id=old).values(moved))
        for table in (tables.settings, tables.dialogues):
            for row in db.execute(select(table).filter_by(chat_id=old)).mappings().all():
                db.execute(self.insert(table).on_conflict_do_nothing(), {**row, "chat_id": new})
            db.execute(delete(table).filter_by(chat_id=old))
