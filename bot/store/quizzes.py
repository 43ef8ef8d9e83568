"""Quizzes and their answers."""

import time
from dataclasses import asdict, fields

from sqlalchemy import Connection, select, update

from bot.store.database import Repository, transaction
from bot.store.records import DAY, KEPT_DAYS, QuizRecord
from bot.store.tables import answers, quizzes

_FIELDS = [quizzes.c[field.name] for field in fields(QuizRecord)]


class Quizzes(Repository):
    @transaction
    def save(self, db: Connection, quiz: QuizRecord) -> None:
        self.put(db, quizzes, **asdict(quiz), expires=time.time() + KEPT_DAYS * DAY)

    @transaction
    def latest(self, db: Connection, /, **where: str | int) -> QuizRecord | None:
        query = select(*_FIELDS).filter_by(**where).where(quizzes.c.expires > time.time())
        row = db.execute(query.order_by(quizzes.c.expires.desc())).first()
        return QuizRecord(*row) if row else None

    @transaction
    def close(self, db: Connection, quiz_id: str) -> None:
        db.execute(update(quizzes).filter_by(id=quiz_id).values(is_closed=True))

    @transaction
    def answer(self, db: Connection, quiz_id: str, user_id: int, name: str, option: int) -> None:
        row = {"quiz_id": quiz_id, "user_id": user_id, "name": name, "option": option}
        db.execute(self.insert(answers).on_conflict_do_nothing(), row)

    @transaction
    def scores(self, db: Connection, like: QuizRecord) -> list[tuple[str, list[bool | None]]]:
        """Each student's result in each of that teacher's quizzes in that group, oldest first."""
        same = (quizzes.c.chat_id == like.chat_id) & (quizzes.c.teacher_id == like.teacher_id)
        same &= quizzes.c.poll_id != ""
        held = db.scalars(select(quizzes.c.id).where(same).order_by(quizzes.c.expires)).all()
        students: dict[int, tuple[str, list[bool | None]]] = {}
        for row in db.execute(select(answers, quizzes.c.correct).join(quizzes).where(same)):
            _, results = students.setdefault(row.user_id, (row.name, [None] * len(held)))
            results[held.index(row.quiz_id)] = row.option == row.correct
        return list(students.values())
