"""Quizzes and homework, and the students' answers."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields, replace
from typing import Any

from sqlalchemy import Connection, Row, select, update

from bot.classroom.exercises import Counts, Exercise
from bot.classroom.lessons import Asked, Lesson, Setting, Student, Submission
from bot.store.database import Repository, transaction
from bot.store.records import DAY, KEPT_DAYS, new_id
from bot.store.tables import homework, lessons, questions, votes

_LESSON = [lessons.c[field.name] for field in fields(Lesson)]
_ASKED = [questions.c[field.name] for field in fields(Asked)]
_CLOSING_SECONDS = 120  # A close that has not ended by then was cut short, and is done again.
_MOST_DRAWS = 100  # After so many, a student shares a table with another.


class Lessons(Repository):
    @transaction
    def create(self, db: Connection, new: Lesson, exercises: Sequence[Exercise] = ()) -> Lesson:
        """Store the lesson, or return the one that the same message already made."""
        same = select(*_LESSON).filter_by(chat_id=new.chat_id, source_id=new.source_id)
        if new.source_id and (earlier := db.execute(same).first()):
            return _lesson(earlier)
        db.execute(lessons.insert(), asdict(new) | {"expires": time.time() + KEPT_DAYS * DAY})
        for number, exercise in enumerate(exercises):
            db.execute(questions.insert(), asdict(Asked(new_id(), new.id, number, exercise)))
        return new

    @transaction
    def all(self, db: Connection, /, **where: str | int) -> list[Lesson]:
        """The oldest first."""
        query = select(*_LESSON).filter_by(**where).where(lessons.c.expires > time.time())
        return list(map(_lesson, db.execute(query.order_by(lessons.c.expires))))

    @transaction
    def close(self, db: Connection, lesson_id: str) -> None:
        db.execute(update(lessons).filter_by(id=lesson_id).values(is_closed=True))

    @transaction
    def questions(self, db: Connection, /, **where: str) -> list[Asked]:
        rows = db.execute(select(*_ASKED).filter_by(**where).order_by(questions.c.number))
        return [replace(Asked(*row[:]), exercise=Exercise(**row.exercise)) for row in rows]

    @transaction
    def posted(self, db: Connection, id_: str, poll_id: str, message_id: int, timer: int) -> None:
        now = time.time()
        where = {"poll_id": poll_id, "message_id": message_id, "asked_at": now}
        db.execute(
            update(questions).filter_by(id=id_).values(**where, due=now + timer if timer else None)
        )

    @transaction
    def due(self, db: Connection) -> list[str]:
        """The questions whose time is up."""
        return list(db.scalars(select(questions.c.id).where(questions.c.due < time.time())))

    @transaction
    def begin_closing(self, db: Connection, id_: str) -> bool:
        """True for only one of a tap, a timer and the replicas."""
        is_free = questions.c.is_closing.is_not(True) | (questions.c.due < time.time())
        taken = update(questions).filter_by(id=id_, is_closed=False).where(is_free)
        return (
            db.execute(taken.values(is_closing=True, due=time.time() + _CLOSING_SECONDS)).rowcount
            == 1
        )

    @transaction
    def end_closing(self, db: Connection, id_: str) -> None:
        db.execute(update(questions).filter_by(id=id_).values(is_closed=True, due=None))

    @transaction
    def vote(self, db: Connection, question_id: str, who: Student, option: int) -> None:
        row = {
            "question_id": question_id,
            "user_id": who.user_id,
            "name": who.name,
            "handle": who.handle,
        }
        db.execute(self.insert(votes).on_conflict_do_nothing(), row | {"option": option})

    @transaction
    def voters(self, db: Connection, question_ids: Sequence[str]) -> list[Student]:
        found: dict[int, tuple[Row[Any], dict[str, int]]] = {}
        given = select(votes).where(votes.c.question_id.in_(question_ids))
        for row in db.execute(given.order_by(votes.c.user_id)):
            found.setdefault(row.user_id, (row, {}))[1][row.question_id] = row.option
        return [Student(row.user_id, row.name, row.handle, own) for row, own in found.values()]

    @transaction
    def enrol(
        self, db: Connection, lesson_id: str, who: Student, tables: Iterator[Counts]
    ) -> Student:
        """A student keeps their table. A new one gets the first that nobody has."""
        if own := self._students(db, lesson_id=lesson_id, user_id=who.user_id):
            return own[0]
        lock = update(lessons).filter_by(id=lesson_id).values(language=lessons.c.language)
        db.execute(lock)
        taken = list(db.scalars(select(homework.c.counts).filter_by(lesson_id=lesson_id)))
        counts = next(
            counts for at, counts in enumerate(tables) if counts not in taken or at > _MOST_DRAWS
        )
        row = {
            "lesson_id": lesson_id,
            "user_id": who.user_id,
            "name": who.name,
            "handle": who.handle,
        }
        db.execute(homework.insert(), row | {"counts": counts, "attempts": []})
        return replace(who, counts=counts)

    @transaction
    def students(self, db: Connection, /, **where: str | int) -> list[Student]:
        return self._students(db, **where)

    @transaction
    def homework_of(self, db: Connection, user_id: int) -> list[Lesson]:
        """That this user has opened and the teacher has not closed, the newest first."""
        query = (
            select(*_LESSON)
            .join(homework)
            .where(homework.c.user_id == user_id, ~lessons.c.is_closed)
        )
        return list(map(_lesson, db.execute(query.order_by(lessons.c.expires.desc()))))

    @transaction
    def hand_in(self, db: Connection, lesson_id: str, who: Student) -> None:
        own = update(homework).filter_by(lesson_id=lesson_id, user_id=who.user_id)
        db.execute(own.values(attempts=list(map(asdict, who.attempts))))

    def _students(self, db: Connection, /, **where: str | int) -> list[Student]:
        rows = db.execute(select(homework).filter_by(**where).order_by(homework.c.user_id))
        return [
            Student(
                row.user_id,
                row.name,
                row.handle,
                {},
                row.counts,
                [Submission(**each) for each in row.attempts],
            )
            for row in rows
        ]


def _lesson(row: Row[Any]) -> Lesson:
    return replace(Lesson(**row._asdict()), setting=Setting(**row.setting))
