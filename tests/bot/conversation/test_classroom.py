"""/check and /quiz."""

import re

import pytest

from bot.classroom.exercises import LEVELS, exercise
from tests.support.asking import plain_kappa, sheets_of
from tests.support.people import AT, Person
from tests.support.running import settled

GROUP = -100


# For 62 7 11 20: pₒ = .82, pₑ = .5874, κ = .5637; pooled pₑ = .5882.
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("= 0.564", "Right"),
        ("= ,56", "Right"),
        ("kappa=56.4% po=0.82 pe=0.587", "Right"),
        ("= 0.82", "observed agreement"),
        ("= 0.64", "even chance"),
        ("= 0.233", "divided by 1 − pₑ"),
        ("= 0.5629", "pooled"),
        ("= 0.561", "rounded too early"),
        ("= 0.286", "swapped"),
        ("= 0.637", "none of the usual slips"),
        ("= 0.564 pe=0.5", "✗ pₑ = 0.5874"),
    ],
)
async def test_check_names_the_slip(ana, given, expected):
    verdict = (await ana.say(f"/check 62 7 11 20 {given}")).text
    assert expected in verdict and "κ = 0.5637" in verdict


async def test_a_file_of_answers_comes_back_marked(ana):
    content = (
        "Name;a;b;c;d;Kappa\n=A1;62;7;11;20;0,56\nB;40;10;5;45;0,85\nC;1;2;x;4;0,3\nD;20;5;10;15;\n"
    )
    marked = await ana.say("/check", file=("class.csv", content.encode()))
    [rows] = sheets_of(marked.file[1]).values()
    assert [(row[0], row[6]) for row in rows[1:]] == [
        ("=A1", "right"),
        ("B", "wrong"),
        ("C", "unreadable"),
        ("D", "unreadable"),
    ]
    assert "observed agreement" in rows[2][-1] and "1 of 4" in marked.text


@pytest.mark.parametrize("level", LEVELS)
def test_exercises_have_one_right_option_among_four_different_ones(level):
    for seed in range(60):
        posed = exercise(level, seed)
        cells = enumerate(posed.table.counts.tolist())
        right = plain_kappa(
            [(i, j) for i, row in cells for j, n in enumerate(row) for _ in range(n)]
        )
        close = [abs(float(value) - right) <= 0.005 + 1e-9 for value, _ in posed.options]
        assert close == [at == posed.correct for at in range(4)]
        assert len({value for value, _ in posed.options}) == 4


async def test_a_private_quiz_is_followed_by_the_steps(ana, app):
    poll = await ana.say("/quiz easy")
    a, b, c, d = map(int, re.findall(r"\d+", poll.text))
    right = plain_kappa(["yy"] * a + ["yn"] * b + ["ny"] * c + ["nn"] * d)
    [correct] = poll.call["correct_option_ids"]
    assert float(poll.call["options"][correct]["text"]) == pytest.approx(right, abs=0.0051)
    steps = await ana.after(lambda: ana.vote(poll, (correct + 1) % 4))
    assert steps.text.startswith("✗") and f"= {right:.4f}" in steps.text


async def test_forty_answer_at_once_and_the_teacher_gets_the_scores(app, telegram):
    teacher = Person(telegram, 100)
    await teacher.say("/start")
    poll = await teacher.within(GROUP).say(f"/quiz{AT} hard")
    [correct] = poll.call["correct_option_ids"]
    students = [Person(telegram, n, group=GROUP) for n in range(1, 41)]
    for student in students * 2:
        student.vote(poll, (correct + student.id % 2) % 4)
    await settled(app)
    assert (
        "Only whoever"
        in (await students[0].tap_for_answer(poll, "Close and show the steps"))["text"]
    )
    scores = await teacher.after(lambda: teacher.press(poll, "Close and show the steps"))
    [rows] = sheets_of(scores.file[1]).values()
    assert {row[0]: row[1] for row in rows[1:]} == {f"Member {n}": 1 - n % 2 for n in range(1, 41)}
    assert len(students[0].heard) == 2 and telegram.called("stopPoll")


async def test_a_class_at_the_group_limit_loses_nothing_and_holds_nobody_up(app, telegram):
    students = [Person(telegram, n, group=GROUP) for n in range(1, 62)]
    asked = {student.post(f"/check{AT} 40 10 5 45 = 0.7")["message_id"] for student in students}
    elsewhere = await Person(telegram, 500).say("40 10 5 45")
    await settled(app)
    assert sorted(said.replies_to for said in students[0].heard) == sorted(asked)
    assert elsewhere.id < students[0].heard[-1].id
