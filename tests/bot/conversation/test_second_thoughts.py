"""People who edit, tap twice, tap each other's buttons, or send the wrong thing at the wrong time."""

import pytest
from sqlalchemy import select

from bot.classroom.homework import three_figures
from bot.conversation import quiz, round_results
from bot.conversation.round_results import records_of
from bot.conversation.turn import Turn
from bot.lab.codebook import Question, parse_codebook
from bot.lab.decisions import Decision, Way
from bot.lab.ratings import Headings, Records
from bot.lab.round import Item, Member, Round
from bot.pipeline import Job, answer
from bot.preferences import Preferences
from bot.reading.formats import LocalFile
from bot.reading.item_list import listed_items
from bot.store import tables
from bot.store.records import Resolution
from tests.support.asking import as_csv, ask, plain_kappa, result, sheets_of, study
from tests.support.people import ANONYMOUS_ADMIN, AT, Person
from tests.support.rounds import close, join, rate, start_round
from tests.support.running import settled

LABELS = ["include", "maybe", "exclude"]


def table(rows):
    return as_csv([["id", "Ana", "Rui"], *([n, *row] for n, row in enumerate(rows, 1))]).encode()


@pytest.fixture
def lab(app, telegram):
    names = ("Ana", "Rui", "Eva", "Tom")
    return [Person(telegram, n, group=-100, name=name) for n, name in enumerate(names, 1)]


async def rated(announcement, raters, rows, app):
    for at, member in enumerate(raters):
        screen = await join(member, announcement)
        await rate(member.within(None), screen, [row[at] for row in rows], len(rows))
    return await close(raters[0], announcement, app)


async def test_a_sheet_of_disputes_does_not_settle_another_study(ana):
    card = await ana.say(file=("a.csv", table(study(20, 2, LABELS, seed=1, skill=0.6))))
    header, *rows = sheets_of((await ana.tap(card, "Disagreements")).file[1])["Disagreements"]
    filled = "back.csv", as_csv([header, *([*row[:-1], "maybe"] for row in rows)]).encode()
    await ana.say(file=("b.csv", table(study(20, 2, LABELS, seed=2, skill=0.9))))
    assert (await ana.say(file=filled)).file is None
    assert (await ana.say(file=filled, reply_to=card)).file is not None


@pytest.mark.parametrize("is_edit", [True, False])
async def test_a_second_merge_of_a_label_replaces_the_first(ana, is_edit):
    rows = study(40, 2, LABELS, seed=4)
    await ana.say(file=("a.csv", table(rows)))
    message = ana.post("count maybe as include")
    await ana.after(lambda: None)
    words = "count maybe as exclude"
    card = await (ana.edit(message, words) if is_edit else ana.say(words))
    merged = [[label.replace("maybe", "exclude") for label in row] for row in rows]
    assert f"{plain_kappa(merged):.2f}" in card.text.partition("κ")[2][:12]


async def test_a_group_cannot_single_out_an_item_of_a_round(lab, app):
    card = await rated(await start_round(lab[0], LABELS, 6), lab[:2], study(6, 2, LABELS), app)
    answer = await lab[3].say("by=text", reply_to=card)
    assert "Answer" not in answer.text and not answer.buttons
    assert "Columns" not in (await lab[3].tap(card, "Change the reading")).buttons


async def test_a_follow_up_is_no_change_since_the_round_before(lab, app):
    rows = study(10, 3, LABELS, seed=5)
    card = await rated(await start_round(lab[0], LABELS, 10), lab[:3], rows, app)
    preview = await lab[0].tap(card, "Next round")
    card = await rated(await lab[0].tap(preview, "Start"), lab[:3], rows, app)
    assert "Since the round before" in card.text
    assert "Since the round" not in (await lab[0].say("without Eva", reply_to=card)).text


async def test_only_a_reply_to_the_preview_adds_typed_items(ana):
    preview = await ana.say("/round yes, no\none\ntwo")
    assert "0.7000" in (await ana.say("40 10 5 45")).text
    await ana.say("/help")
    assert "3 items" in (await ana.say("three", reply_to=preview)).text


async def test_homework_is_set_once_and_by_whoever_began_it(lab, app):
    asked = await lab[0].say(f"/homework{AT}")
    data = asked.buttons["2"]["callback_data"]
    assert "Only whoever" in (await lab[1].tap_for_answer(asked, "2"))["text"]
    for _ in range(2):
        lab[0].press(asked, data=data)
    await settled(app)
    assert [each.teacher_id for each in await app.services.store.lessons.all()] == [lab[0].id]


@pytest.mark.parametrize(
    "answer",
    [
        "po = 47/50 = 0.94, pe = 0.2100 + 0.2934 = 0.5034, k = 0.432/0.497 = 0.87",
        "po 0.94 pe 0.5034 kappa 0.87",
        "po=0.94, pe=0.5034, po-pe=0.4366, k=0.87",
        "po = 0.94\npe = 0.5034\n1 − pe = 0.4966\nκ = (po − pe)/(1 − pe) = 0.87",
        "po = 0.94\nP(yes) = 0.21\nP(no) = 0.2934\npe = 0.5034\nk = 0.87 SE=0.09 p=0.001",
        "po=0.94, pe=0.5034, 1-po=0.06, 1-pe=0.4966, k = (po-pe) / (1-pe) = 0.87",
        "- po = 0.94\n- pe = 0.5034\n- kappa = 0.87",
    ],
)
def test_a_students_figure_is_the_end_of_its_working(answer):
    given = {name: float(each.value) for name, each in three_figures(answer).items()}
    assert given == {"po": 0.94, "pe": 0.5034, "kappa": 0.87}


def test_unfinished_working_is_no_answer():
    assert three_figures("po = 0.94 pe = 0.21 + 0.29 kappa = 0.87") is None


@pytest.mark.parametrize("word", ["and", "vs"])
def test_two_lists_on_one_line_are_two_raters(word):
    first, second = "1 0 1 1 0 0 1 1", "1 0 0 1 0 1 1 1"
    expected = plain_kappa(list(zip(first.split(), second.split(), strict=True)))
    found = result(f"kappa of {first} {word} {second}")
    assert found["stats"]["kappa"] == pytest.approx(expected)


@pytest.mark.parametrize(
    "message",
    [
        "observed disagreement 0.2, expected disagreement 0.5",
        "desacuerdo observado 0.2, desacuerdo esperado 0.5",
        "the data are from 2019, 2021, 2022 and 2024",
        "my kappas were 61 72 55 80, is that good?",
        "raters gave scores 3 4 4 5, what is the agreement?",
    ],
)
def test_numbers_that_are_no_counts_or_agreements_give_no_result(message):
    assert ask(message).status != "result"


def test_a_sentence_above_named_raters_is_no_rater():
    found = result("here are our judgements\nAna: 1 0 0 1 1\nRui: 1 0 1 1 1")
    assert found["stats"]["kappa"] == pytest.approx(
        plain_kappa(list(zip("10011", "10111", strict=True)))
    )


async def test_unweighted_suits_a_panel(ana):
    await ana.say("A: 1 2 3 3 2 1\nB: 1 2 3 2 2 1\nC: 1 3 3 3 2 2")
    assert "Fleiss" in (await ana.say("unweighted")).text


@pytest.mark.parametrize(
    ("content", "name", "shown"),
    [
        ("question,answer\nCapital?,Paris\nRiver?,Seine\n", "", ["Capital?", "Paris"]),
        (
            "Participant ID,What did you like about it?\nP1,The labs\nP2,The pace\n",
            "P1",
            ["The labs"],
        ),
    ],
)
def test_raters_see_all_but_an_items_id(tmp_path, content, name, shown):
    (path := tmp_path / "items.csv").write_text(content)
    [(found, fields), _] = listed_items(None, [LocalFile(path.name, path)])
    assert (found, [words for _, words in fields]) == (name, shown)


def test_codebooks_as_they_are_typed():
    [question], _ = parse_codebook("Is this relevant? yes no")
    assert (question.text, question.categories) == ("Is this relevant?", ["yes", "no"])
    questions, items = parse_codebook("in, out\nIs it an RCT?\nyes, no", has_items=False)
    assert (len(questions), items) == (2, [])


def test_a_reworded_question_is_still_compared():
    def asking(*texts):
        return Round("", 0, None, 0, 0, "en", [Question(["y", "n"], text) for text in texts])

    later = asking("Keep the paper?", "RCT?")
    assert asking("Keep it?", "RCT?").worded_as(later) == later
    assert asking("RCT?", "Keep it?").worded_as(later) == asking("RCT?", "Keep it?")
    assert asking("Polite?", "RCT?").worded_as(later) == asking("Polite?", "RCT?")


@pytest.mark.parametrize(
    "asked", [(["Kind?", "Urgent?"], ["Urgent?"]), (["Urgent?"], ["Kind?", "Urgent?"])]
)
def test_a_question_is_compared_when_another_comes_or_goes(asked):
    def records(texts, seed):
        given = {text: study(30, 2, [0, 1], seed + len(text)) for text in texts}
        of = Round("r", 1, None, 0, 1, "en", [Question(["y", "n"], text) for text in texts], 30)
        members = [
            Member(at, name, answers={n: [given[text][n][at] for text in texts] for n in range(30)})
            for at, name in enumerate(["Ana", "Rui"])
        ]
        items = [Item(str(n), []) for n in range(30)]
        return Records(of, items, members, Headings("rater", "pair", "rating")), given["Urgent?"]

    (before, first), (now, second) = records(asked[0], 0), records(asked[1], 9)
    card = answer(Job(round=now, round_before=before)).replies[0].plain()
    assert f"{plain_kappa(first):.2f} → {plain_kappa(second):.2f}" in card


async def test_a_rise_since_the_round_before_is_called_a_rise(lab, app):
    poor, perfect = study(24, 2, LABELS, skill=0.1), study(24, 2, LABELS, skill=1)
    card = await rated(await start_round(lab[0], LABELS, 24), lab[:2], poor, app)
    announcement = await lab[0].tap(card, "Next round", "Start")
    assert "Agreement rose" in (await rated(announcement, lab[:2], perfect, app)).text


async def test_an_open_round_has_no_records(lab, app):
    await start_round(lab[0], LABELS, 3)
    with app.store.database.engine.connect() as db:
        round_id = db.scalar(select(tables.rounds.c.id))
    assert await records_of(Turn(app.services, None, Preferences()), round_id) is None


async def test_forget_keeps_decisions_for_others_and_erases_a_raters_name(lab, app):
    rows = [["include", "exclude"], ["maybe", "maybe"], ["exclude", "exclude"]]
    card = await rated(await start_round(lab[0], LABELS, 3), lab[:2], rows, app)
    await lab[0].say("against Rui", reply_to=card)
    recipe = (await app.store.chats.card(-100, message_id=card.id)).recipe_id
    record = await app.store.resolutions.open(Resolution(recipe, -100, None, 1, "en", ""))
    await app.store.resolutions.decide(record.id, lab[2].id, {0: Decision(1, Way.THIRD)})
    await app.store.forget(lab[2].id)
    assert await app.store.resolutions.decided(record.id) == {0: Decision(1, Way.THIRD)}
    await app.store.forget(lab[1].id)
    with app.store.database.engine.connect() as db:
        assert "Rui" not in str(db.execute(select(tables.recipes)).all())


async def test_an_edit_of_a_round_is_not_ignored_in_silence(ana):
    message = ana.post("/round yes, no\none\ntwo")
    await ana.after(lambda: None)
    assert "cannot apply an edit" in (await ana.edit(message, "/round yes, no\none\nthree")).text


async def test_a_double_tap_on_finish_sends_one_dataset(ana, app):
    card = await ana.say(file=("a.csv", table(study(20, 2, LABELS, seed=1, skill=0.6))))
    screen = await ana.tap(card, "Resolve", "One person")
    data = screen.buttons["Finish now"]["callback_data"]
    for _ in range(2):
        ana.press(screen, data=data)
    await settled(app)
    assert sum(said.file is not None for said in ana.heard) == 1


async def test_a_resolution_that_an_admin_opens_stays_its_owners(lab, app, telegram):
    owner, admin = lab[:2]
    telegram.admins = {(admin.group, admin.id)}
    rows = table(study(20, 2, LABELS, seed=1, skill=0.6))
    card = await owner.say(f"/kappa{AT}", file=("a.csv", rows))
    who_decides = await admin.tap(card, "Resolve")
    assert "1/" in (await owner.tap(who_decides, "One person")).text


async def test_a_quiz_is_set_up_once_and_by_whoever_began_it(lab, app):
    teacher, student = lab[:2]
    menu = await teacher.say(f"/help{AT}")
    asked = await teacher.after(lambda: teacher.press(menu, data=f"{quiz.SERIES}|"))
    assert "Only whoever" in (await student.tap_for_answer(asked, "3"))["text"]
    for _ in range(2):
        teacher.press(asked, data=f"{quiz.SERIES}|3 mixed 0s leaderboard")
    await settled(app)
    assert [each.teacher_id for each in await app.services.store.lessons.all()] == [teacher.id]


async def test_pictures_sent_as_files_are_known_by_their_names(ana, app):
    question = await ana.say("/round yes, no")
    for name in ("left.png", "right.png"):
        picture = {"file_id": name, "file_unique_id": name, "file_name": name}
        question = await ana.say(document=picture | {"mime_type": "image/png"}, reply_to=question)
        await settled(app)
    draft = await app.services.store.rounds.draft(ana.chat_id, question.id)
    items = await app.services.store.rounds.items(draft.id)
    assert [item.name for item in items] == ["left.png", "right.png"]


async def test_an_anonymous_organisers_spreadsheet_goes_to_admins_only(lab, app, telegram):
    admin, member = lab[0], lab[1]
    telegram.admins = {(admin.group, admin.id)}
    preview = await Person(telegram, ANONYMOUS_ADMIN, group=admin.group).say(
        f"/round{AT} {', '.join(LABELS)}\n" + "\n".join(f"Answer {n}" for n in range(6))
    )
    rows = study(6, 2, LABELS, skill=0.5)
    card = await rated(await admin.tap(preview, "Start"), [admin, member], rows, app)

    def files_in(chat_id):
        return sum(said.file is not None for said in telegram.chats[chat_id])

    before = files_in(admin.id)
    for person in (member, admin):
        person.press(card, "Disagreements")
        await settled(app)
    assert [files_in(admin.id), files_in(member.id), files_in(admin.group)] == [before + 1, 0, 0]


def test_a_category_called_total_can_be_kept():
    typed = "totals=no\nnone partial total\nnone 20 3 1\npartial 4 15 2\ntotal 0 3 12"
    assert result(typed)["stats"]["kappa"] == pytest.approx(
        (47 / 60 - 1242 / 3600) / (1 - 1242 / 3600)
    )


def test_rejected_work_is_no_option_for_a_plain_file():
    assert "does not apply" in ask("rejected=drop", table(study(9, 2, LABELS))).replies[0].plain()


async def test_a_discreet_rounds_card_offers_no_grouping_that_it_would_refuse(lab, app):
    preview = await lab[0].say(f"/round{AT} pairs=yes {', '.join(LABELS)}\nAnswer 0\nAnswer 1")
    crowd = [*lab, *(Person(lab[0].telegram, n, group=-100) for n in range(5, 11))]
    card = await rated(await lab[0].tap(preview, "Start"), crowd, study(2, 10, LABELS), app)
    assert "Details" in card.buttons and not any(label.startswith("By ") for label in card.buttons)


def test_namesakes_have_one_name_in_every_sheet_of_a_round():
    answers = [{}, {0: [0], 1: [1]}, {0: [1], 1: [1]}]
    members = [
        Member(n, "Ana", None, "en", answers=own, notes={0: f"note of {n}"})
        for n, own in enumerate(answers)
    ]
    held = Round("", 1, None, 1, 1, "en", [Question(["yes", "no"])], size=2)
    items = [Item(name, [("text", name)]) for name in "ab"]
    records = Records(held, items, members, Headings("Rater", "Pair", "Rating"))
    book = sheets_of(round_results._workbook((records, "en"), None).content)
    noted = {words: name for _, name, words in book["Notes"][1:]}
    first_item = dict(zip(*book["Ratings"][:2], strict=True))
    assert [first_item.get(noted[f"note of {n}"]) for n in range(3)] == [None, "yes", "no"]
