"""What a teacher sets: a quiz or a homework; and what the students gave."""

import random
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.classroom import exercises
from bot.classroom.exercises import Counts, Exercise
from bot.classroom.homework import table_in
from bot.classroom.slips import Slip
from bot.limits import MAX_QUIZ_QUESTIONS
from bot.problems import Cause, problem
from bot.reading.prose.tokens import folded

MIXES = ("mixed", "calculations", "concepts")
SHORTEST_TIMER, LONGEST_TIMER, MOST_ATTEMPTS = 10, 600, 10
_LARGEST_COUNT, _MOST_CATEGORIES = 9999, 4  # so that a table fits in a poll


@dataclass(frozen=True)
class Setting:
    level: str = "medium"
    questions: int = 0  # besides the teacher's own tables
    mix: str = "mixed"
    timer: int = 0  # seconds
    leaderboard: bool = False
    attempts: int = 0  # Only a homework has any.


@dataclass(frozen=True)
class Lesson:
    id: str
    chat_id: int
    thread_id: int | None
    source_id: int
    teacher_id: int
    language: str
    setting: Setting
    is_closed: bool = False

    @property
    def is_homework(self) -> bool:
        return self.setting.attempts > 0


@dataclass(frozen=True)
class Asked:
    """One question of a quiz, and its poll once that is posted."""

    id: str
    lesson_id: str
    number: int
    exercise: Exercise
    poll_id: str = ""
    message_id: int = 0
    is_closed: bool = False
    asked_at: float = 0


@dataclass(frozen=True)
class Submission:
    message_id: int
    given: Mapping[str, float]  # po, pe and kappa
    wrong: Sequence[str]  # of these
    slip: str = ""


@dataclass(frozen=True)
class Student:
    user_id: int
    name: str
    handle: str | None = None
    votes: Mapping[str, int] = field(default_factory=dict)  # by question
    counts: Counts = ()  # of their homework
    attempts: Sequence[Submission] = ()

    def score(self, questions: Sequence[Asked]) -> int:
        return sum(self.votes.get(asked.id) == asked.exercise.correct for asked in questions)

    def is_done(self, setting: Setting) -> bool:
        is_solved = bool(self.attempts) and not self.attempts[-1].wrong
        return is_solved or len(self.attempts) >= setting.attempts


def setting_in(line: str, local_words: Mapping[str, str], refusal: Cause) -> Setting:
    """From words such as `5 hard 30s leaderboard`, or `questions=5 timer=30`, in any order."""
    setting = Setting()
    for word in re.sub(r" ?= ?| (?=s\b)", lambda found: found[0].strip(), line).split():
        name, _, value = folded(word).rpartition("=")
        value = local_words.get(value, value)
        if timer := re.fullmatch("([0-9]{1,4})s" + ("?" if name == "timer" else ""), value):
            setting = replace(setting, timer=int(timer[1]))
        elif (
            re.fullmatch("[0-9]{1,4}", value)
            and name in ("", "questions", "attempts")
            and int(value)
        ):
            setting = (
                replace(setting, attempts=int(value))
                if name == "attempts"
                else replace(setting, questions=int(value))
            )
        elif value in (*exercises.LEVELS, *MIXES):
            setting = (
                replace(setting, mix=value) if value in MIXES else replace(setting, level=value)
            )
        elif (name, value) in (("", "leaderboard"), ("leaderboard", "yes"), ("leaderboard", "no")):
            setting = replace(setting, leaderboard=value != "no")
        else:
            raise problem(refusal)
    if setting.timer and not SHORTEST_TIMER <= setting.timer <= LONGEST_TIMER:
        raise problem(refusal)
    return setting


def exercises_for(job: tuple[Setting, Sequence[str]], _: object) -> list[Exercise]:
    """The teacher's own tables first. A mix begins with a calculation."""
    (setting, lines), chance = job, random.Random()
    count = setting.questions or int(not lines)
    if count + len(lines) > MAX_QUIZ_QUESTIONS or setting.attempts:
        raise problem(Cause.BAD_QUIZ)
    posed, concepts = [_own(line, chance) for line in lines], exercises.concepts(chance)
    for at in range(count):
        is_concept = setting.mix == "concepts" or (setting.mix == "mixed" and at % 2)
        posed.append(next(concepts) if is_concept else exercises.calculation(setting.level, chance))
    return posed


def quiz_mistakes(questions: Sequence[Asked], students: Sequence[Student]) -> Counter[Slip | str]:
    """How many students made each slip, or missed a question on each concept."""
    tally: Counter[Slip | str] = Counter()
    for student in students:
        voted = [(q.exercise, student.votes[q.id]) for q in questions if q.id in student.votes]
        missed = {posed.concept or posed.slip(own) for posed, own in voted if own != posed.correct}
        tally.update(filter(None, missed))
    return tally


def homework_mistakes(students: Sequence[Student]) -> Counter[Slip | str]:
    return Counter(
        mistake
        for student in students
        for mistake in {
            Slip[each.slip] if each.slip else "other" for each in student.attempts if each.wrong
        }
    )


def _own(line: str, chance: random.Random) -> Exercise:
    table = table_in(line, Cause.BAD_QUIZ)
    fits = len(table.categories) <= _MOST_CATEGORIES and table.counts.max() <= _LARGEST_COUNT
    if not (posed := exercises.of_table(table, chance) if fits else None):
        raise problem(Cause.UNFIT_TABLE, words=line)
    return posed
