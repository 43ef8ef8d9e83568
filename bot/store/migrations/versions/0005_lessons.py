"""A quiz becomes a lesson of one or more questions, each stored whole; and homework."""

import random
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"
Counts = list[list[int]]


def upgrade() -> None:
    lessons, questions = _create()
    db = op.get_bind()
    for quiz in db.execute(sa.text("SELECT * FROM quizzes")).mappings().all():
        same = {name: quiz[name] for name in ("id", "chat_id", "teacher_id", "language", "expires")}
        closed = {"is_closed": bool(quiz["is_closed"])}
        db.execute(
            lessons.insert(), same | closed | {"source_id": 0, "setting": {"level": quiz["level"]}}
        )
        poll = {name: quiz[name] for name in ("id", "poll_id", "message_id")}
        posed = {
            "exercise": _exercise(quiz["level"], quiz["seed"]),
            "asked_at": quiz["expires"] - 30 * 86400,
        }
        db.execute(
            questions.insert(), poll | closed | posed | {"lesson_id": quiz["id"], "number": 0}
        )
    op.execute("INSERT INTO votes SELECT quiz_id, user_id, name, NULL, option FROM answers")
    op.drop_table("answers")
    op.drop_table("quizzes")


def _create() -> tuple[sa.Table, sa.Table]:
    def columns(**kinds: Any) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind) for name, kind in kinds.items()]

    def part_of(name: str, parent: str, **more: Any) -> sa.Column[str]:
        return sa.Column(name, sa.Text, sa.ForeignKey(f"{parent}.id", ondelete="CASCADE"), **more)

    def student() -> list[sa.Column[Any]]:
        key = sa.Column("user_id", sa.BigInteger, primary_key=True, autoincrement=False)
        return [key, *columns(name=sa.Text, handle=sa.Text)]

    lessons = op.create_table(
        "lessons",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("chat_id", sa.BigInteger, index=True),
        *columns(thread_id=sa.BigInteger, source_id=sa.BigInteger, teacher_id=sa.BigInteger),
        *columns(language=sa.Text, setting=sa.JSON, is_closed=sa.Boolean),
        sa.Column("expires", sa.Double, nullable=False, index=True),
    )
    questions = op.create_table(
        "questions",
        sa.Column("id", sa.Text, primary_key=True),
        part_of("lesson_id", "lessons", index=True),
        sa.Column("poll_id", sa.Text, index=True),
        sa.Column("due", sa.Double, index=True),
        *columns(number=sa.Integer, exercise=sa.JSON, message_id=sa.BigInteger),
        *columns(asked_at=sa.Double, is_closing=sa.Boolean, is_closed=sa.Boolean),
    )
    op.create_table(
        "votes",
        part_of("question_id", "questions", primary_key=True),
        *student(),
        *columns(option=sa.Integer),
    )
    op.create_table(
        "homework",
        part_of("lesson_id", "lessons", primary_key=True),
        *student(),
        *columns(counts=sa.JSON, attempts=sa.JSON),
    )
    return lessons, questions


# Format 0001 stored only a seed. What follows is how it made a question from one.


def _exercise(level: str, seed: int) -> dict[str, Any]:
    chance = random.Random(seed)
    while True:
        counts = _table(level, chance)
        right = _kappa(*_shares(counts))
        if right < 0.1:
            continue
        options = {_rounded(right, 2): ""}
        for slip, wrong in _slips(counts):
            if abs(wrong - right) > 0.02 and slip not in options.values():
                options.setdefault(_rounded(wrong, 2), slip)
        if len(options) >= 4:
            drawn = chance.sample(list(options.items())[:4], 4)
            shown = [[f"{float(value):.2f}", slip] for value, slip in drawn]
            correct = [slip for _, slip in drawn].index("")
            return {"topic": "calculation", "options": shown, "correct": correct, "counts": counts}


def _table(level: str, chance: random.Random) -> Counts:
    if level == "easy":
        b, c, a = 5 * chance.randint(1, 3), 5 * chance.randint(1, 3), 5 * chance.randint(2, 12)
        return [[a, b], [c, 100 - a - b - c]]
    k = range(3 if level == "hard" else 2)
    return [[chance.randint(*((8, 60) if i == j else (1, 14))) for j in k] for i in k]


def _slips(counts: Counts) -> Iterator[tuple[str, float]]:
    observed, expected = _shares(counts)
    yield "OBSERVED", float(observed)
    yield "EVEN_CHANCE", _kappa(observed, Fraction(1, len(counts)))
    yield "EVEN_CHANCE", _kappa(observed, Fraction(1, 2))
    yield "NO_DENOMINATOR", float(observed) - float(expected)
    yield "POOLED", _kappa(observed, sum(((r + c) / 2) ** 2 for r, c in _margins(counts)))
    for places in (2, 3, 1):
        short = _rounded(observed, places), _rounded(expected, places)
        early = sum(_rounded(r, places) * _rounded(c, places) for r, c in _margins(counts))
        for shares in (short, (observed, short[1]), (short[0], early)):
            yield "EARLY_ROUNDING", _kappa(*map(float, shares))
    for a, b, c, d in permutations([*counts[0], *counts[1]]) if len(counts) == 2 else ():
        yield "SWAPPED", _kappa(*_shares([[a, b], [c, d]]))
    yield "CHANCE", float(expected)


def _margins(counts: Counts) -> list[tuple[Fraction, Fraction]]:
    n, columns = sum(map(sum, counts)), zip(*counts, strict=True)
    return [
        (Fraction(sum(r), n), Fraction(sum(c), n)) for r, c in zip(counts, columns, strict=True)
    ]


def _shares(counts: Counts) -> tuple[Fraction, Fraction]:
    agreed = Fraction(sum(row[at] for at, row in enumerate(counts)), sum(map(sum, counts)))
    return agreed, sum((r * c for r, c in _margins(counts)), Fraction())


def _kappa(observed: Any, expected: Any) -> float:
    return float((observed - expected) / (1 - expected))


def _rounded(value: float | Fraction, places: int) -> Fraction:
    size = int(abs(Fraction(f"{float(value):.12f}")) * 10**places + Fraction(1, 2))
    return Fraction(size if value >= 0 else -size, 10**places)
