"""/quiz: a poll for each question, moved on by a tap, a timer or a lone student's vote."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace

import kappa
from bot.analysis import report_of
from bot.classroom.exercises import LEVELS, Counts
from bot.classroom.lessons import MIXES, Asked, Lesson, Setting, Student, exercises_for, setting_in
from bot.conversation import authority, cards, scores, working
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.i18n import N_, Voice, clip
from bot.limits import FEWEST_CELLS
from bot.preferences import Preferences
from bot.presentation import gradebook, quiz_questions
from bot.presentation.marks import SLIPS
from bot.presentation.steps import steps
from bot.problems import Cause, problem
from bot.reading.prose.tokens import folded
from bot.reply import Block, Button, Reply, action, aside, in_rows, text, title
from bot.request import Request, Vote
from bot.store.records import new_id

AGAIN, CLOSE, SERIES = "quiz", "quizend", "series"
_WORDS = dict(
    zip(
        (*LEVELS, *MIXES, "leaderboard"),
        (
            N_("easy"),
            N_("medium"),
            N_("hard"),
            N_("mixed"),
            N_("calculations"),
            N_("concepts"),
            N_("leaderboard"),
        ),
        strict=True,
    )
)
_VOTES_PATIENCE = 300  # tenths of a second


def local_words(t: Voice) -> dict[str, str]:
    return {folded(t(word)): name for name, word in _WORDS.items()}


async def on_quiz(turn: Turn, words: str) -> None:
    """The first line may hold the setting, and each other line one of the teacher's tables."""
    lines = [line for line in words.splitlines() if line.strip()]
    first = lines[0].replace(",", " ").split() if lines else []
    is_table = sum(word.strip("[],;/").isdecimal() for word in first) >= FEWEST_CELLS
    setting = setting_in(
        "" if is_table or not lines else lines.pop(0), local_words(turn.t), Cause.BAD_QUIZ
    )
    await _begin(turn, setting, lines)


async def on_series(turn: Turn, answers: str) -> None:
    """Set a quiz up by buttons, which carry the answers so far."""
    t, given = turn.t, answers.split()
    if not given:
        await turn.acknowledge()
    elif not await authority.may_answer_card(turn):
        return
    asked: list[tuple[str, dict[str, str]]] = [
        (t("How many questions?"), {str(n): str(n) for n in (3, 5, 8, 10)}),
        (t("Which kind?"), {mix: t(_WORDS[mix]) for mix in MIXES}),
        (
            t("How long for each?"),
            {"0s": t("No timer"), **{f"{n}s": t("{count} s", count=n) for n in (30, 60, 120, 300)}},
        ),
    ]
    if turn.request.is_group:
        asked.append(
            (t("Show a leaderboard at the end?"), {"leaderboard": t("Yes"), "medium": t("No")})
        )
    if len(given) >= len(asked):
        await cards.show(turn, Reply([text(t("The quiz begins."))]))
        await on_quiz(turn, answers)
        return
    question, options = asked[len(given)]
    buttons = [
        Button(label, action(SERIES, " ".join([*given, word]))) for word, label in options.items()
    ]
    await cards.show(
        turn if given else turn.as_message(), Reply([text(question)], in_rows(buttons, 3))
    )


async def on_vote(turn: Turn, vote: Vote) -> None:
    request, lessons = turn.request, turn.store.lessons
    for pause in (0, 0.2, 1):  # A vote can overtake the saving of its poll's id.
        await asyncio.sleep(pause)
        if found := await lessons.questions(poll_id=vote.poll_id):
            break
    else:
        return
    asked, option = found[0], vote.option
    await lessons.vote(
        asked.id, Student(request.user_id, clip(request.user_name), request.handle), option
    )
    for lesson in await lessons.all(id=asked.lesson_id, chat_id=request.user_id):
        await _move_on(turn.as_message(), lesson, asked, option)


async def on_close(turn: Turn, question_id: str) -> None:
    lesson, asked = await _find(turn, question_id)
    if await authority.is_in_charge(turn, lesson.teacher_id, lesson.chat_id):
        await turn.acknowledge()
        await _move_on(turn.as_message(), lesson, asked)


async def timers(services: Services) -> list[Awaitable[None]]:
    """One for each question whose time is up."""

    async def ring(question_id: str) -> None:
        lesson, asked = await _find(Turn(services, Request(), Preferences()), question_id)
        where = Request(
            chat_id=lesson.chat_id,
            user_id=lesson.teacher_id,
            is_group=lesson.chat_id < 0,
            thread_id=lesson.thread_id,
        )
        await _move_on(Turn(services, where, Preferences(lesson.language)), lesson, asked)

    return list(map(ring, await services.store.lessons.due())) if services.store else []


def worked(counts: Counts, turn: Turn) -> list[Block]:
    return steps(report_of(kappa.Table(counts), replace(turn.preferences, method="cohen")), turn.t)


async def _find(turn: Turn, question_id: str) -> tuple[Lesson, Asked]:
    for asked in await turn.store.lessons.questions(id=question_id):
        for lesson in await turn.store.lessons.all(id=asked.lesson_id):
            return lesson, asked
    raise problem(Cause.EXPIRED)


async def _begin(turn: Turn, setting: Setting, tables: Sequence[str]) -> None:
    request, lessons = turn.request, turn.store.lessons  # A quiz that cannot be kept is not posed.
    is_again = request.verb == AGAIN
    source = 0 if is_again else request.message_id  # One message starts one quiz.
    new = Lesson(
        new_id(),
        request.chat_id,
        request.thread_id,
        source,
        request.user_id,
        turn.t.language,
        setting,
    )
    lesson = await lessons.create(
        new, await working.in_worker(turn, exercises_for, (setting, tables))
    )
    await _post(turn, lesson, await lessons.questions(lesson_id=lesson.id), 0)


async def _post(turn: Turn, lesson: Lesson, questions: Sequence[Asked], at: int) -> None:
    t, asked = turn.t, questions[at]
    if asked.poll_id:
        return
    label = (
        t("Close and show the steps")
        if len(questions) == 1
        else t("Next question")
        if questions[at + 1 :]
        else t("End the quiz")
    )
    buttons = [[Button(label, action(CLOSE, asked.id))]] if turn.request.is_group else []
    buttons += (
        [[Button(t("A quiz of several questions"), action(SERIES, ""))]]
        if len(questions) == 1
        else []
    )
    number = f"{at + 1}/{len(questions)}." if questions[1:] else ""
    poll = quiz_questions.poll(asked.exercise, number, lesson.setting.timer, t)
    if sent := await turn.send(Reply(quiz=poll, buttons=buttons)):
        await turn.store.lessons.posted(
            asked.id, sent.poll_id, sent.message_id, lesson.setting.timer
        )


async def _move_on(turn: Turn, lesson: Lesson, asked: Asked, option: int | None = None) -> None:
    """`option` is the vote of a student on their own."""
    lessons = turn.store.lessons
    if not await lessons.begin_closing(asked.id):
        return
    questions = await lessons.questions(lesson_id=lesson.id)
    if option is None:
        await turn.channel.stop_poll(lesson.chat_id, asked.message_id)
    if option is not None or len(questions) == 1:
        await turn.send(_explained(turn, lesson, asked, option, is_alone=len(questions) == 1))
    if questions[asked.number + 1 :]:
        await _post(turn, lesson, questions, asked.number + 1)
    else:
        await _end(turn, lesson, questions)
    await lessons.end_closing(asked.id)


def _explained(
    turn: Turn, lesson: Lesson, asked: Asked, option: int | None, is_alone: bool
) -> Reply:
    t, posed, blocks = turn.t, asked.exercise, []
    if option == posed.correct:
        blocks = [title("✓ " + t("Right"))]
    elif option is not None:
        slip = posed.slip(option)
        blocks = [title("✗ " + t("Not quite")), text(t(SLIPS[slip]) if slip else "")]
    if posed.counts and (is_alone or option != posed.correct):
        blocks += worked(posed.counts, turn)
    elif option != posed.correct:
        blocks.append(
            text(f"{t('Right answer')}{t.colon}{quiz_questions.option(posed, posed.correct, t)}")
        )
    again = [
        Button(
            t("Another one"), action(AGAIN, lesson.setting.level if posed.counts else "concepts")
        )
    ]
    return Reply(blocks, [again] if is_alone and not turn.request.is_group else [])


async def _end(turn: Turn, lesson: Lesson, questions: Sequence[Asked]) -> None:
    for _ in range(
        _VOTES_PATIENCE if turn.request.is_group else 0
    ):  # Votes wait in their poll's lane.
        if not any([await turn.store.inbox.backlog(lane=asked.poll_id) for asked in questions]):
            break
        await asyncio.sleep(0.1)
    if questions[1:]:
        students = await turn.store.lessons.voters([asked.id for asked in questions])
        told = turn.t("The teacher gets everyone's scores.") if turn.request.is_group else ""
        await turn.send(
            Reply(
                [
                    *gradebook.summary(questions, students, lesson.setting.leaderboard, turn.t),
                    aside(told),
                ]
            )
        )
    if turn.request.is_group:
        await scores.send(turn, lesson, is_whole_term=len(questions) == 1)
    await turn.store.lessons.close(lesson.id)
