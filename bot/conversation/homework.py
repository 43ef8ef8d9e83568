"""/homework: one link for the class, a different table for each student, and marking in private."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import count

import kappa
from bot.classroom.exercises import fresh_table
from bot.classroom.homework import three_figures
from bot.classroom.lessons import MOST_ATTEMPTS, Lesson, Student, Submission, setting_in
from bot.classroom.slips import mark
from bot.conversation import authority, cards, quiz, scores
from bot.conversation.turn import Turn
from bot.dialogue import DoingHomework
from bot.i18n import clip
from bot.presentation import marks, tables
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, aside, example, text, title
from bot.request import Kind
from bot.store.records import KEPT_DAYS, StoreError, new_id

SET, CLOSE, OPEN = "homework", "homeworkend", "h"
_FORM = "0.85 0.50 0.70"


async def on_homework(turn: Turn, words: str) -> None:
    request, t = turn.request, turn.t
    if not await authority.may_answer_card(turn):
        return
    setting = setting_in(words, quiz.local_words(t), Cause.BAD_HOMEWORK)
    setting = replace(setting, attempts=setting.attempts or setting.questions, questions=0)
    if (
        setting.attempts > MOST_ATTEMPTS
        or setting.timer
        or setting.leaderboard
        or setting.mix != "mixed"
    ):
        raise problem(Cause.BAD_HOMEWORK)
    if not setting.attempts:
        about = t(
            "Each student gets a different table, and sends me pₒ, pₑ and κ. How many attempts do "
            "they have?"
        )
        buttons = [Button(str(n), action(SET, f"{setting.level} {n}")) for n in (1, 2, 3, 5)]
        await cards.show(turn, Reply([text(about)], [buttons]))
        return
    where = request.chat_id, request.thread_id, request.message_id
    new = Lesson(new_id(), *where, request.user_id, t.language, setting)
    await cards.show(turn, _announcement(turn, await turn.store.lessons.create(new)))


async def on_close(turn: Turn, lesson_id: str) -> None:
    lesson = await scores.find(turn, lesson_id)
    if await authority.is_in_charge(turn, lesson.teacher_id, lesson.chat_id):
        await turn.acknowledge()
        await turn.store.lessons.close(lesson.id)
        await turn.step(_announcement(turn, replace(lesson, is_closed=True)))
        await scores.send(turn, lesson, is_whole_term=False)


async def on_open(turn: Turn, lesson_id: str) -> None:
    lesson, request, t = await scores.find(turn, lesson_id), turn.request, turn.t
    if lesson.is_closed or not lesson.is_homework:
        await turn.notify(t("This homework is closed."))
        return
    chance = random.Random()
    offered = (fresh_table(lesson.setting.level, chance, step=1).counts.tolist() for _ in count())
    who = Student(request.user_id, clip(request.user_name), request.handle)
    student = await turn.store.lessons.enrol(lesson.id, who, offered)
    if student.is_done(lesson.setting):
        await turn.send(
            Reply([text(t("You have finished this homework.")), *quiz.worked(student.counts, turn)])
        )
        return
    names = [t("yes"), t("no")] if len(student.counts) == 2 else ["A", "B", "C"]
    task = t(
        "Work out pₒ, pₑ and κ for your table. Send all three in that order, to at least two "
        "decimals, like this:"
    )
    told = t(
        "Your teacher sees your name, answers and marks. I keep them for {days} days.",
        days=KEPT_DAYS,
    )
    blocks = [
        title(t("Homework")),
        *tables.counts_table(names, student.counts, t),
        text(task),
        example(t.example(_FORM)),
    ]
    await turn.set_dialogue(DoingHomework(lesson.id))
    await turn.send(Reply([*blocks, aside(_attempts_left(turn, lesson, student), told)]))


async def on_answer(turn: Turn, state: DoingHomework, words: str) -> None:
    await _hand_in(turn, await scores.find(turn, state.lesson), words)


async def takes(turn: Turn, words: str) -> bool:
    """Three figures answer an unfinished homework, however long ago its table was sent."""
    request = turn.request
    if request.is_group or request.kind is not Kind.MESSAGE or three_figures(words) is None:
        return False
    with suppress(StoreError):
        for lesson in await turn.store.lessons.homework_of(request.user_id):
            [student] = await turn.store.lessons.students(
                lesson_id=lesson.id, user_id=request.user_id
            )
            if (
                not student.is_done(lesson.setting)
                or student.attempts[-1].message_id == request.message_id
            ):
                await _hand_in(turn, lesson, words)
                return True
    return False


def _announcement(turn: Turn, lesson: Lesson) -> Reply:
    t = turn.t
    gradebook = Button(t("Gradebook"), action(scores.SCORES, lesson.id))
    if lesson.is_closed:
        return Reply([text(t("This homework is closed."))], [[gradebook]])
    link = f"https://t.me/{turn.channel.username}?start={OPEN}{lesson.id}"
    about = t(
        "Each student opens this link, and gets a table of their own. Attempts: {count}.",
        count=lesson.setting.attempts,
    )
    buttons = [
        [Button(t("Get my table"), start=OPEN + lesson.id)],
        [gradebook, Button(t("Close the homework"), action(CLOSE, lesson.id))],
    ]
    return Reply([title(t("Homework")), text(about, link)], buttons)


def _attempts_left(turn: Turn, lesson: Lesson, student: Student) -> str:
    return turn.t("Attempts left: {count}.", count=lesson.setting.attempts - len(student.attempts))


async def _hand_in(turn: Turn, lesson: Lesson, words: str) -> None:
    request, t = turn.request, turn.t
    own = await turn.store.lessons.students(lesson_id=lesson.id, user_id=request.user_id)
    if lesson.is_closed or not own:
        await turn.set_dialogue(None)
        await turn.notify(t("This homework is closed."))
        return
    if (answers := three_figures(words)) is None:
        how = t(
            "That did not count as an attempt. Send pₒ, pₑ and κ together, like this, or "
            "{command} to stop:",
            command="/cancel",
        )
        await turn.send(Reply([text(how), example(t.example(_FORM))]))
        return
    student, marked = own[0], mark(kappa.Table(own[0].counts), answers)
    is_new = all(each.message_id != request.message_id for each in student.attempts)
    if is_new and not student.is_done(lesson.setting):
        slip = next((each.slip.name for each in marked.values() if each.slip), "")
        given = {name: float(answer.value) for name, answer in answers.items()}
        attempt = Submission(
            request.message_id,
            given,
            [name for name, each in marked.items() if not each.is_right],
            slip,
        )
        student = replace(student, attempts=[*student.attempts, attempt])
        await turn.store.lessons.hand_in(lesson.id, student)
    if student.is_done(lesson.setting):
        await turn.send(Reply([*marks.verdict(marked, t), *quiz.worked(student.counts, turn)]))
        await turn.set_dialogue(None)
    else:
        await turn.send(
            Reply(
                [
                    *marks.verdict(marked, t, shows_key=False),
                    aside(_attempts_left(turn, lesson, student)),
                ]
            )
        )
