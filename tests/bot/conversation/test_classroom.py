"""/check and /quiz."""

import asyncio
import random
import re
import time
from collections import Counter
from itertools import islice

import pytest

from bot.classroom.exercises import LEVELS, calculation, concepts
from bot.i18n import voice
from bot.preferences import LANGUAGES
from bot.presentation import quiz_questions
from bot.store.tables import questions
from tests.support.asking import as_csv, plain_kappa, sheets_of
from tests.support.people import AT, Person
from tests.support.running import running, settled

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
        ("= 0.637", "first category's product"),
        ("= 0.777", "none of the usual slips"),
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


def by_hand(counts):
    """pₒ, pₑ and κ."""
    n, k = sum(map(sum, counts)), range(len(counts))
    observed = sum(counts[i][i] for i in k) / n
    expected = sum(sum(counts[i]) * sum(row[i] for row in counts) for i in k) / n**2
    return observed, expected, (observed - expected) / (1 - expected)


@pytest.mark.parametrize("level", LEVELS)
def test_neither_rank_nor_position_gives_the_key_away(level):
    ranks, positions = Counter(), Counter()
    for seed in range(200):
        posed = calculation(level, random.Random(seed))
        values = [float(value) for value, _ in posed.options]
        close = [abs(value - by_hand(posed.counts)[2]) <= 0.005 + 1e-9 for value in values]
        assert close == [at == posed.correct for at in range(4)] and len(set(values)) == 4
        assert [posed.slip(at) is None for at in range(4)] == close
        ranks[sorted(values).index(values[posed.correct])] += 1
        positions[posed.correct] += 1
    assert all(30 <= tally[at] <= 70 for tally in (ranks, positions) for at in range(4))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_concept_fits_a_poll(language):
    for posed in islice(concepts(random.Random(0)), 10):
        shown = quiz_questions.poll(posed, "20/20.", 0, voice(language))
        assert len(shown.question) <= 300 and len({o for o in shown.options if len(o) <= 100}) == 4


async def test_one_table_for_a_forms_export(ana):
    rows = [["Timestamp", "Total score", "Your name", "What is kappa?", "What is kappa? [Score]"]]
    rows += [
        [f"2027/01/04 10:0{n}:00", "0 / 1", f"S{n}", given, "0 / 1"]
        for n, given in enumerate(["0.56", "κ = 0,564", "56%", "0.82", "82%", "no idea"])
    ]
    marked = await ana.say("/check 62 7 11 20", file=("form.csv", as_csv(rows).encode()))
    assert [row[5] for row in sheets_of(marked.file[1])["Mark"][1:]] == ["right"] * 3 + [
        "wrong"
    ] * 2 + ["unreadable"]
    assert "2/6 · pₒ given as κ" in marked.text


@pytest.mark.parametrize(
    ("given", "sign"), [("7/10", "✓"), ("70%", "✓"), ("0.35 / 0.5", "✓"), ("17/20", "✗")]
)
async def test_fractions_and_percentages(ana, given, sign):
    assert (await ana.say(f"/check 40 10 5 45 = {given}")).text[0] == sign


async def test_a_class_of_35_through_a_quiz_and_a_homework(telegram, sqlite):
    teacher, chance = Person(telegram, 100), random.Random(1)
    students = [Person(telegram, n, name="Ana" if n < 3 else f"Student {n}") for n in range(1, 36)]
    names, room, points = (
        ["Ana (1)", "Ana (2)", *(each.name for each in students[2:])],
        teacher.within(GROUP),
        Counter(),
    )

    def everyone_votes(poll):
        for name, student in zip(names, students, strict=True):
            student.vote(poll, option := chance.randrange(4))
            points[name] += option == poll.call["correct_option_ids"][0]

    async with running(telegram, sqlite):
        await teacher.say("/start")
        poll = await room.say(f"/quiz{AT} 3 leaderboard\n62 7 11 20")
        assert (
            "Both yes: 62" in poll.text
            and poll.call["options"][poll.call["correct_option_ids"][0]]["text"] == "0.56"
        )
        everyone_votes(poll)
        everyone_votes(poll := await room.tap(poll, "Next question"))
    async with running(telegram, sqlite) as app:
        for _ in range(2):
            everyone_votes(poll := await room.tap(poll, "Next question"))
        summary = await room.tap(poll, "End the quiz")
        await settled(app)
        assert (
            len(room.heard) == 5
            and f"{max(points.values())}/4" in summary.text.partition("Leaderboard")[2]
        )
        book = sheets_of(teacher.heard[-1].file[1])
        assert {
            row[0]: row[1] for row in book["Quiz scores"][1:]
        } == points and "62 7 / 11 20" in book["Quiz scores"][0][2]
        assert "What the class got wrong" in teacher.heard[-1].text

        link = await teacher.tap(await teacher.say("/homework"), "2")
        tasks = await asyncio.gather(
            *(each.say(f"/start {link.text.rpartition('=')[2]}") for each in students)
        )
        assert "teacher sees" in tasks[0].text
        tables = [
            [list(map(int, row)) for row in re.findall(r"(?:yes|no) +(\d+) +(\d+)", task.text)]
            for task in tasks
        ]
        assert len(set(map(str, tables))) == 35
        right = [by_hand(table) for table in tables]
        first = await asyncio.gather(
            *(
                each.say(f"{po:.5f} {pe:.5f} {po if each.id % 2 else k:.5f}")
                for each, (po, pe, k) in zip(students, right, strict=True)
            )
        )
        assert "observed agreement" in first[0].text and f"{right[0][2]:.4f}" not in first[0].text
        assert "Each rater's totals" in first[1].text
        assert "did not count" in (await students[0].say("0.5")).text
    async with running(telegram, sqlite) as app:
        await app.store.expire(time.time() + 2 * 3600)  # The dialogues have lapsed.
        for each, (po, pe, k) in list(zip(students, right, strict=True))[::2]:
            last = await each.say(f"κ={k if each.id < 20 else -0.99:.5f}, po={po:.5f}, pe={pe:.5f}")
            assert "Each rater's totals" in last.text
        await students[-1].say("/forget")
        sent = await teacher.tap(link, "Gradebook")
    expected = {
        name: (2 if n > 20 and n % 2 else 3, 1 + n % 2) for n, name in enumerate(names[:-1], 1)
    }
    assert {
        row[0]: (row[1], row[2]) for row in sheets_of(sent.file[1])["Gradebook"][1:]
    } == expected
    assert "17/34 · pₒ given as κ" in sent.text


async def test_a_timer_moves_the_quiz_on_and_200_votes_all_count(app, telegram):
    teacher = Person(telegram, 1000)
    await teacher.say("/start")
    room = teacher.within(GROUP)
    await room.tap(
        await room.say(f"/quiz{AT}"), "A quiz of several questions", "3", "concepts", "30 s", "No"
    )
    await settled(app)
    for _ in range(3):
        poll = room.heard[-1]
        assert poll.call["open_period"] == 30
        for n in range(1, 201):
            Person(telegram, n).vote(poll, poll.call["correct_option_ids"][0])
        await settled(app)
        await app.store.database.run(
            lambda db: db.execute(questions.update().where(questions.c.due > 0).values(due=1))
        )
        await telegram.until(lambda poll=poll: room.heard[-1] is not poll)
    assert room.heard[-1].text.count("200/200") == 3 and "Leaderboard" not in room.heard[-1].text
    await telegram.until(lambda: teacher.heard[-1].file)


async def test_a_quiz_on_ones_own_goes_on_after_each_vote(ana, app):
    await ana.say("/quiz 2")
    for _ in range(2):
        ana.vote(ana.heard[-1], ana.heard[-1].call["correct_option_ids"][0])
        await settled(app)
    assert ana.heard[-1].text.count("✓ 1/1") == 2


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
    rows = sheets_of(scores.file[1])["Quiz scores"]
    assert {row[0]: row[1] for row in rows[1:]} == {f"Member {n}": 1 - n % 2 for n in range(1, 41)}
    assert len(students[0].heard) == 2 and telegram.called("stopPoll")


async def test_a_class_at_the_group_limit_loses_nothing_and_holds_nobody_up(app, telegram):
    students = [Person(telegram, n, group=GROUP) for n in range(1, 62)]
    asked = {student.post(f"/check{AT} 40 10 5 45 = 0.7")["message_id"] for student in students}
    elsewhere = await Person(telegram, 500).say("40 10 5 45")
    await settled(app)
    assert sorted(said.replies_to for said in students[0].heard) == sorted(asked)
    assert elsewhere.id < students[0].heard[-1].id


@pytest.mark.parametrize(
    "working",
    [
        "k=0.564 po=82/100=0.82",
        "po=0.82=82% pe=0.5037+0.0837=0.5874 k=(0.82-0.5874)/(1-0.5874)=0.564",
        "= 0.2326/0.4126 = 0.564",
        "pe=0.5874 1-pe=0.4126 k=0.564",
    ],
)
async def test_check_takes_the_end_of_each_working(ana, working):
    assert (await ana.say(f"/check 62 7 11 20 {working}")).text.startswith("✓")


async def marks_of(ana, rows, caption="/check"):
    marked = await ana.say(caption, file=("class.csv", as_csv(rows).encode()))
    [(header, *lines)] = sheets_of(marked.file[1]).values()
    return [line[header.index("Mark")] for line in lines]


async def test_a_lettered_table_is_marked_on_all_its_cells(ana):
    cells = [15, 2, 3, 1, 3, 2, 0, 1, 3]  # κ = .4727, and .146 for the first four
    rows = [["Name", *"abcdefghi", "kappa"], ["Ana", *cells, 0.473], ["Rui", *cells, 0.146]]
    assert await marks_of(ana, rows) == ["right", "wrong"]


async def test_questions_that_all_mention_kappa_each_ask_for_their_own_figure(ana):
    steps = ["observed agreement", "expected agreement", "kappa"]
    header = ["Name", *(f"Kappa step {n}: {step}" for n, step in enumerate(steps, 1))]
    rows = [header, ["Ana", 0.82, 0.59, 0.56], ["Rui", 0.82, 0.59, 0.82]]
    assert await marks_of(ana, rows, "/check 62 7 11 20") == ["right", "wrong"]


async def test_a_figure_that_cannot_be_read_is_not_right(ana):
    rows = [["Name", "po", "pe", "kappa"], *([name, 0.82, 0.587, 0.564] for name in "ABC")]
    rows[2][1], rows[3][2] = "no idea", ""
    assert await marks_of(ana, rows, "/check 62 7 11 20") == ["right", "unreadable", "unreadable"]


@pytest.mark.parametrize(
    "columns",
    [
        {"kappa": 0.564, "Why is kappa lower than the observed agreement?": "By chance"},
        {"Using the observed and expected agreement, what is kappa?": 0.564},
        {"kappa": 0.564, "Expected grade": 90},
        {"Observed agreement (%)": 82, "Expected agreement (%)": 58.74, "kappa": 0.564},
        {"po": 0.82, "1-pe": 0.413, "kappa": 0.564},
    ],
)
async def test_right_answers_are_right_whatever_else_the_form_asks(ana, columns):
    rows = [["Name", *columns], *([name, *columns.values()] for name in ("Ana", "Rui", "Eva"))]
    marked = await ana.say("/check 62 7 11 20", file=("class.csv", as_csv(rows).encode()))
    assert "3 of 3" in marked.text


async def test_check_takes_the_figure_that_is_called_kappa(ana):
    marked = await ana.say("/check 62 7 11 20 k=(po-pe)/(1-pe)=0.564 agreement = 0.82")
    assert "✓" in marked.text and "✗" not in marked.text
