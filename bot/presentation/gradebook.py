"""What a class did: the summary for all, and the gradebook and mistakes for the teacher."""

from collections.abc import Sequence
from datetime import UTC, datetime

from babel.dates import format_skeleton

import kappa
from bot.classroom.lessons import Asked, Student, homework_mistakes, quiz_mistakes
from bot.classroom.slips import Slip
from bot.i18n import Voice, clip, voice
from bot.people import names_of
from bot.presentation import quiz_questions as words
from bot.presentation import tables
from bot.presentation.marks import SLIPS, SYMBOLS, mistakes_block, mistakes_sheet
from bot.presentation.spreadsheets import Value, workbook
from bot.reply import Block, Reply, text, title

_MOST_LISTED = 15
_LEADERS = 10


def summary(
    questions: Sequence[Asked], students: Sequence[Student], has_leaderboard: bool, t: Voice
) -> list[Block]:
    lines = []
    for asked in questions:
        votes = [each.votes[asked.id] for each in students if asked.id in each.votes]
        key = words.option(asked.exercise, asked.exercise.correct, t)
        right = f"✓ {votes.count(asked.exercise.correct)}/{len(votes)}"
        lines.append(f"{asked.number + 1}. {words.short_name(asked.exercise, t)} → {key} ({right})")
    blocks = [title(t("The quiz is over")), text(*lines)]
    if has_leaderboard and students:
        scores = sorted(
            zip((each.score(questions) for each in students), names_of(students), strict=True),
            key=lambda each: -each[0],
        )
        cut = scores[:_LEADERS][-1][0]  # Those who tie with the last are shown too.
        rows = [
            [
                f"{1 + sum(other > score for other, _ in scores)}. {name}",
                f"{score}/{len(questions)}",
            ]
            for score, name in scores
            if score >= max(cut, 1)
        ]
        blocks += [title(t("Leaderboard")), tables.listing(rows, 3 * _LEADERS)] if rows else []
    return blocks


def of_quizzes(job: tuple[Sequence[Asked], Sequence[Student], str], _: object) -> Reply:
    questions, students, t = job[0], job[1], voice(job[2])
    ranked = sorted(
        zip(names_of(students), students, strict=True),
        key=lambda each: (-each[1].score(questions), each[0]),
    )
    headings = [_heading(number, asked, t) for number, asked in enumerate(questions, 1)]

    def marks(student: Student) -> list[Value]:
        return [
            int(student.votes[q.id] == q.exercise.correct) if q.id in student.votes else None
            for q in questions
        ]

    mistakes = quiz_mistakes(questions, students)
    asked: list[list[Value]] = [
        [at + 1, words.question(q.exercise, t), words.option(q.exercise, q.exercise.correct, t)]
        for at, q in enumerate(questions)
    ]
    sheets: dict[str, list[list[Value]]] = {
        t("Quiz scores"): [
            [t("Name"), t("Score"), *headings],
            *([name, own.score(questions), *marks(own)] for name, own in ranked),
        ],
        t("Mistakes"): mistakes_sheet(mistakes, t),
        t("Questions"): [["#", t("Question"), t("Right answer")], *asked],
    }
    listed = [[name, f"{own.score(questions)}/{len(questions)}"] for name, own in ranked]
    blocks = [
        *mistakes_block(mistakes, len(students), t),
        title(t("Quiz scores")),
        tables.listing(listed, _MOST_LISTED),
    ]
    return Reply(blocks, attachment=workbook("scores", sheets))


def of_homework(job: tuple[Sequence[Student], str], _: object) -> Reply:
    students, t = job[0], voice(job[1])
    given = [t("{name} given", name=symbol) for symbol in SYMBOLS.values()]
    header: list[Value] = [
        t("Name"),
        t("Score"),
        t("Attempts"),
        t("Table"),
        *given,
        *SYMBOLS.values(),
        t("Mistakes"),
    ]
    rows = sorted(
        (_homework_row(*each, t) for each in zip(names_of(students), students, strict=True)),
        key=lambda row: str(row[0]).casefold(),
    )
    mistakes = homework_mistakes(students)
    line = t(
        "Opened: {opened}. Answered: {answered}. All right: {right}.",
        opened=len(students),
        answered=sum(bool(each.attempts) for each in students),
        right=sum(row[1] == len(SYMBOLS) for row in rows),
    )
    sheets = {t("Gradebook"): [header, *rows], t("Mistakes"): mistakes_sheet(mistakes, t)}
    blocks = [title(t("Gradebook")), text(line), *mistakes_block(mistakes, len(students), t)]
    return Reply(blocks, attachment=workbook("gradebook", sheets))


def _heading(number: int, asked: Asked, t: Voice) -> str:
    day = format_skeleton("MMMd", datetime.fromtimestamp(asked.asked_at, UTC), locale=t.locale)
    return f"{number}. {words.short_name(asked.exercise, t)} ({day})"


def _homework_row(name: str, student: Student, t: Voice) -> list[Value]:
    """A point for each figure that is right in the last attempt."""
    last, right = student.attempts[-1] if student.attempts else None, kappa.cohen(student.counts)
    slips = dict.fromkeys(t(SLIPS[Slip[each.slip]]) for each in student.attempts if each.slip)
    return [
        clip(name, 100),
        len(SYMBOLS) - len(last.wrong) if last else None,
        len(student.attempts),
        words.rows_of(student.counts),
        *(last.given[figure] if last else None for figure in SYMBOLS),
        right.observed,
        right.expected,
        right.value,
        " ".join(slips),
    ]
