"""/scores: the teacher's gradebook, always in private."""

from bot.classroom.lessons import Lesson
from bot.conversation import authority, working
from bot.conversation.turn import Turn
from bot.presentation import gradebook
from bot.problems import Cause, problem
from bot.reply import Reply, text

SCORES = "s"  # a start link, and a button


async def on_scores(turn: Turn, _: str) -> None:
    """Of the teacher's latest lesson: its homework, or all their quizzes in that group."""
    request, lessons = turn.request, turn.store.lessons
    here = {"chat_id": request.chat_id} if request.is_group else {}
    found = await lessons.all(teacher_id=request.user_id, **here) or (
        await lessons.all(**here) if here else []
    )
    taught = [lesson for lesson in found if lesson.chat_id < 0 or lesson.is_homework] or found
    if not taught:
        await turn.notify(turn.t("There are no quiz answers yet."))
    else:
        await on_link(turn, taught[-1].id)


async def on_link(turn: Turn, lesson_id: str) -> None:
    lesson = await find(turn, lesson_id)
    if await authority.is_in_charge(turn, lesson.teacher_id, lesson.chat_id):
        await turn.acknowledge()
        await send(turn, lesson, is_whole_term=True)


async def find(turn: Turn, lesson_id: str) -> Lesson:
    for lesson in await turn.store.lessons.all(id=lesson_id):
        return lesson
    raise problem(Cause.EXPIRED)


async def send(turn: Turn, lesson: Lesson, is_whole_term: bool) -> None:
    lessons, language = turn.store.lessons, turn.t.language
    reply = Reply([text(turn.t("There are no quiz answers yet."))])
    if lesson.is_homework:
        reply = await working.in_worker(
            turn, gradebook.of_homework, (await lessons.students(lesson_id=lesson.id), language)
        )
    else:
        held = (
            await lessons.all(chat_id=lesson.chat_id, teacher_id=lesson.teacher_id)
            if is_whole_term
            else [lesson]
        )
        questions = [
            asked
            for each in held
            for asked in await lessons.questions(lesson_id=each.id)
            if asked.poll_id
        ]
        if students := await lessons.voters([asked.id for asked in questions]):
            reply = await working.in_worker(
                turn, gradebook.of_quizzes, (questions, students, language)
            )
    await turn.send_privately(turn.request.user_id, reply, SCORES + lesson.id)
