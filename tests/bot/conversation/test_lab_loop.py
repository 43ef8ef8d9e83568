"""A lab's whole loop: rate, resolve, revise, rate again."""

import io
import random
from collections import Counter

import pytest
import xlsxwriter

from bot.i18n import voice
from bot.lab.codebook import Question, parse_codebook, typed
from bot.lab.round import Plan, Round
from bot.preferences import LANGUAGES
from tests.support.asking import as_csv, ask, plain_kappa, sheets_of, study
from tests.support.people import AT, Person
from tests.support.rounds import close, item_of, join, rate, start_round
from tests.support.running import running, settled

GROUP = -100
LABELS = ["benign", "unsure", "malignant"]
RATINGS = study(12, 3, LABELS, seed=3, skill=0.6)
ROWS = [
    [f"P{n // 2}", f"L{n % 2}", f"Secret finding number {n} of the scan", *row]
    for n, row in enumerate(RATINGS)
]
FILE = (
    "scans.csv",
    as_csv([["Patient", "Lesion", "Description", "Ana", "Rui", "Eva"], *ROWS]).encode(),
)
DISPUTED = [n for n, row in enumerate(RATINGS) if len(set(row)) > 1]


def photo(number):
    return [{"file_id": f"photo{number}", "file_unique_id": str(number), "width": 9, "height": 9}]


def first_sheet(said):
    return next(iter(sheets_of(said.file[1]).values()))


async def enter(member, said, label):
    link = (await member.tap_for_answer(said, label))["url"]
    return await member.within(None).say(f"/start {link.partition('=')[2]}")


async def rate_pictures(member, screen, labels, count):
    for _ in range(count):
        screen = await member.within(None).tap(
            screen, labels[int(screen.file.removeprefix("photo"))]
        )
    return screen


async def test_four_people_in_three_languages_through_two_rounds(telegram, sqlite):
    people = zip(
        range(1, 5), ("en", "es", "de", "es"), ("Olga", "Sofía", "Jan", "Sofía"), strict=True
    )
    lab = [Person(telegram, n, tag, GROUP, name=name) for n, tag, name in people]
    olga = lab[0]
    first, second = study(10, 4, LABELS, seed=1, skill=0.4), study(10, 3, LABELS, seed=2, skill=0.8)
    async with running(telegram, sqlite) as app:
        question = await olga.say(
            f"/round{AT} What does the scan show?\n{', '.join(LABELS)}\nunsure: cannot tell"
        )
        for n in range(9):
            olga.post(photo=photo(n), reply_to=question, media_group_id="album")
        await settled(app)
        preview = await olga.say(photo=photo(9), reply_to=olga.heard[-1])
        assert "10 items" in preview.text and "unsure: cannot tell" in preview.text
        announcement = await olga.tap(preview, "Start")
        screens = [await enter(member, announcement, "Join and rate") for member in lab]
        assert (
            "unsure: cannot tell" in screens[1].text and voice("es")("Skip ›") in screens[1].buttons
        )
        for at, member in enumerate(lab):
            screens[at] = await rate_pictures(
                member, screens[at], [row[at] for row in first], 4 if at < 3 else 0
            )
    async with running(telegram, sqlite) as app:
        for at, member in enumerate(lab[:3]):
            await rate_pictures(member, screens[at], [row[at] for row in first], 6)
        behind = await olga.within(None).after(lambda: olga.press(announcement, "Who is behind"))
        assert "… Sofía (2): 0/10" in behind.text and not any(
            label in behind.text for label in LABELS
        )
        reminder = await lab[3].within(None).after(lambda: olga.press(behind, "Remind them"))
        assert "organiza" in reminder.text
        warning = await close(olga, announcement, app)
        assert "1 of 4" in warning.text
        olga.press(warning, "Close anyway")
        await settled(app)
        card = olga.heard[-1]
        before = plain_kappa([row[:3] for row in first])
        assert f"κ = {before:.4f}" in card.text and "Raters: Olga, Sofía (1), Jan" in card.text
        await settled(app)

        prompt = await olga.tap(await olga.tap(card, "Next round"), "Edit the codebook")
        edited = prompt.text.partition("five questions.\n")[2].replace(
            "cannot tell", "the border is hidden"
        )
        announcement = await olga.tap(await olga.say(edited, reply_to=prompt), "Start")
        await settled(app)
        for at, member in enumerate(lab[:3]):
            own = member.within(None)
            screen = await own.tap(own.heard[-1], voice(member.language)("Rate"))
            assert "border is hidden" in screen.text
            await rate_pictures(member, screen, [row[at] for row in second], 10)
        card = await close(olga, announcement, app)
        assert (
            f"{before:.2f} → {plain_kappa(second):.2f}" in card.text
            and "κ by category" in card.text
        )
        benign = plain_kappa([[label == "benign" for label in row] for row in second])
        assert f"→ {benign:.2f}".replace("0.", ".") in card.text.replace("→  ", "→ ")
        await settled(app)
        screen = await olga.tap(card, "Resolve", "One person")
        decided = int(screen.file.removeprefix("photo"))
        assert "×" in screen.text and "Jan" not in screen.text
        await olga.tap(screen, "unsure")
    async with running(telegram, sqlite) as app:
        screen = await olga.tap(screen, "The majority for the rest")
        ties = [n for n, row in enumerate(second) if len(set(row)) == 3 and n != decided]
        for _ in ties:
            screen = await olga.tap(screen, "benign")
        await settled(app)
    header, *rows = first_sheet(olga.within(None).heard[-1])
    assert header[-5:-2] == ["Olga", "Sofía", "Jan"] and [row[-5:-2] for row in rows] == second
    chosen = {decided: "unsure"} | dict.fromkeys(ties, "benign")
    assert [row[-2] for row in rows] == [
        chosen.get(n, Counter(row).most_common(1)[0][0]) for n, row in enumerate(second)
    ]
    assert f"κ = {plain_kappa(second):.2f}".replace("0.", ".") in olga.heard[-1].text
    assert not any(isinstance(said.file, tuple) for said in olga.heard)


@pytest.fixture
async def card(ana):
    said = await ana.say("item=Patient,Lesion", file=FILE)
    return await ana.tap(said, "Yes, go on") if "Yes, go on" in said.buttons else said


def filled(content, consensus, only_first=False):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        for at, (name, rows) in enumerate(
            list(sheets_of(content).items())[: 1 if only_first else None]
        ):
            rows = (
                rows if at else [rows[0], *([*row[:-1], consensus] for row in reversed(rows[1:]))]
            )
            sheet = book.add_worksheet(name)
            for n, row in enumerate(rows):
                sheet.write_row(n, 0, row)
    return "settled.xlsx", stream.getvalue()


async def test_a_files_disputes_by_taps_or_by_its_sheet(ana, card, app, stored):
    screen = await ana.tap(card, "Resolve", "One person")
    assert (
        f"number {DISPUTED[0]} " in screen.text and f"Ana: {RATINGS[DISPUTED[0]][0]}" in screen.text
    )
    await ana.tap(
        screen,
        "benign",
        "‹ Undo",
        "Skip ›",
        *["unsure"] * (len(DISPUTED) - 1),
        "Go through the skipped ones",
        "unsure",
    )
    await settled(app)
    final = first_sheet(ana.heard[-1])
    assert [row[-2:] for row in final[1:]] == [
        ["unsure", "adjudication"] if n in DISPUTED else [row[0], "agreement"]
        for n, row in enumerate(RATINGS)
    ]
    kept = await stored(app)
    assert not any(word in kept for word in ("Secret", "unsure", "Eva"))
    sheet = await ana.tap(card, "Disagreements")
    assert first_sheet(sheet)[0][:3] == ["Patient", "Lesion", "Description"]
    assert "Fill in its Consensus" in (await ana.say(file=sheet.file)).text
    assert first_sheet(await ana.say(file=filled(sheet.file[1], "Unsure"))) == final
    assert (
        first_sheet(
            await ana.say(file=filled(sheet.file[1], "unsure", only_first=True), reply_to=card)
        )
        == final
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sheet_of_disputes_never_gets_a_coefficient_of_its_own(language):
    sheet = (
        ask("", "Ana,Rui\ny,y\ny,n\nn,n\nn,y\ny,y\n", view="disagreements", language=language)
        .replies[0]
        .attachment
    )
    rows = next(
        iter(sheets_of(ask("", filled(sheet.content, "n")).replies[0].attachment.content).values())
    )
    assert [row[-2] for row in rows[1:]] == list("ynnny")
    assert (
        "only the disputed"
        in ask("", filled(sheet.content, "n", only_first=True)).replies[0].plain()
    )


async def test_a_third_rater_sees_no_ratings(ana, card, app, telegram):
    waiting, third = await ana.tap(card, "Resolve", "A blind third rater"), Person(telegram, 9)
    start = f"/start {waiting.text.rpartition('=')[2]}"
    screen = await third.say(start)
    assert "Secret" in screen.text and not any(word in screen.text for word in ("Ana", *LABELS))
    assert "Only whoever" in (await Person(telegram, 10).say(start)).text
    await third.tap(screen, *["malignant"] * len(DISPUTED))
    await settled(app)
    assert [row[-1] for row in first_sheet(ana.heard[-1])].count("blind third rater") == len(
        DISPUTED
    )
    assert not any(said.file for said in third.heard)


async def test_votes_edit_nothing_until_they_are_counted(app, telegram):
    lead, *voters = [Person(telegram, n, group=GROUP) for n in range(1, 31)]
    card = await lead.say(f"/kappa{AT}", file=("r.csv", b"Ana,Rui\ny,y\ny,n\nn,n\n"))
    assert "Only whoever" in (await voters[0].tap_for_answer(card, "Resolve"))["text"]
    screen = await lead.tap(card, "Resolve", "A vote")
    assert "No label leads" in (await lead.tap_for_answer(screen, "Count the votes"))["text"]
    for voter in voters:
        voter.press(screen, "n" if voter.id % 3 else "y")
    await settled(app)
    assert screen.edits == 1
    lead.press(screen, "Count the votes")
    await settled(app)
    assert first_sheet(lead.heard[-1])[2][-2:] == ["n", "vote"]


async def test_a_round_by_link_with_two_questions_fields_and_a_note(ana, app, telegram):
    items = (
        "items.csv",
        as_csv(
            [
                ["id", "title", "abstract"],
                *([f"s{n}", f"Title {n}", f"Abstract {n}"] for n in range(6)),
            ]
        ).encode(),
    )
    preview = await ana.say(
        "/round Relevant? yes, no, NA\nQuality:\nlow < medium < high < top", file=items
    )
    start = f"/start {(await ana.tap(preview, 'Start')).text.partition('?start=')[2].split()[0]}"
    answers = [
        study(6, 2, labels, seed=5, skill=0.5)
        for labels in (["yes", "no", "NA"], ["low", "medium", "top"])
    ]
    for at, rater in enumerate(
        [Person(telegram, 2, name="Key", handle="kay"), Person(telegram, 3, name="Key")]
    ):
        screen = await rater.say(start)
        assert (
            "30 days" in screen.text
            and "title: Title" in screen.text
            and "abstract: Abstract" in screen.text
        )
        await rater.tap(screen, "Note")
        screen = await rater.say("hard to say")
        for _ in range(6):
            item = int(screen.text.partition("Title ")[2][0])
            await rater.tap(screen, answers[0][item][at], answers[1][item][at])
    ana.press(preview, "Close the round")
    await settled(app)
    file, card = ana.heard[-2:]
    assert "Key (2), Key @kay" in card.text and "hard to say" in str(
        sheets_of(file.file[1])["Notes"]
    )
    relevant, quality = ask("", file.file).figures["results"]
    assert relevant["stats"]["kappa"] == pytest.approx(plain_kappa(answers[0]))
    assert (quality["headline"], quality["categories"]) == (
        "kappa_quadratic",
        ["low", "medium", "high", "top"],
    )
    assert (await ana.say(file=file.file)).text.split("\n\n")[:2] == card.text.split("\n\n")[:2]
    assert "Title" in (await ana.tap(card, "Resolve", "One person")).text


async def test_an_item_that_nobody_rated_stays_in_a_round_of_two_questions(ana, app, telegram):
    items = "items.csv", b"id,text\ns0,Answer 0\ns1,Answer 1\ns2,Answer 2\n"
    preview = await ana.say("/round Relevant? yes, no\nUrgent? now, later", file=items)
    start = f"/start {(await ana.tap(preview, 'Start')).text.partition('?start=')[2].split()[0]}"
    for rater in (Person(telegram, 2), Person(telegram, 3)):
        screen = await rater.say(start)
        for _ in range(3):
            taps = {0: ("yes", "now"), 1: ("Skip ›",), 2: ("no", "later")}
            await rater.tap(screen, *taps[int(screen.text.partition("Answer ")[2][0])])
    await close(ana, preview, app)
    [rows, *_] = sheets_of(ana.heard[-2].file[1]).values()
    assert {row[0] for row in rows[1:]} == {"s0", "s1", "s2"}


async def test_an_unnamed_tally_does_not_show_who_gave_which_rating(app, telegram):
    group = [Person(telegram, n, group=GROUP) for n in (1, 2)]
    announcement = await start_round(group[0], ["a", "b"], 2)
    for member, ratings in zip(group, ("ab", "ba"), strict=True):
        await rate(member, await join(member, announcement), ratings, 2)
    screen = await group[0].tap(await close(group[0], announcement, app), "Resolve", "One person")
    assert "a × 1\nb × 1" in screen.text
    assert "a × 1\nb × 1" in (await group[0].tap(screen, "a")).text


async def test_voice_items_two_open_rounds_and_skipping_everything(ana, app):
    await ana.say("/round calm, angry")
    for n in range(2):
        preview = await ana.say(
            voice={"file_id": f"voice{n}", "file_unique_id": "v", "duration": 1}
        )
    screen = await ana.tap(preview, "Start", "Join and rate")
    assert screen.call["voice"].startswith("voice")
    assert "do not count as finished" in (await ana.tap(screen, "Skip ›", "Skip ›")).text
    await ana.tap(await ana.say("/round y, n\nAnswer 0\nAnswer 1"), "Start", "Join and rate")
    assert len((await ana.say("/round")).buttons) == 3
    assert "2 of 2" in (await close(ana, preview, app)).text


async def test_shared_out_items_names_for_the_group_and_raters_by_first_name(app, telegram):
    group = [
        Person(telegram, n, group=GROUP, name=f"{name} Silva")
        for n, name in enumerate(("Ana", "Rui", "Eva"), 1)
    ]
    ratings = study(10, 3, ["y", "n"])
    preview = await group[0].say(f"/round{AT} y, n\n" + "\n".join(f"Answer {n}" for n in range(10)))
    await group[0].tap(
        preview,
        "Who rates what",
        "Each item goes to 2 raters",
        "3",
        "1",
        "Show names to the group",
        "Start",
    )
    assert "whole group can see" in preview.text
    for at, member in enumerate(group):
        screen = await join(member, preview)
        assert screen.text.startswith("1/7") and item_of(screen) < 10
        await rate(member, screen, [row[at] for row in ratings], 7)
    card = await close(group[0], preview, app)
    rows = sheets_of((await group[1].tap(card, "Export")).file[1])["Ratings"]
    assert Counter(sum(map(bool, row[-3:])) for row in rows[1:]) == {2: 9, 3: 1}
    assert "Cohen" in (await group[0].say("raters=Ana,Rui", reply_to=card)).text


async def test_a_class_in_pairs(app, telegram):
    students = [Person(telegram, n, group=GROUP) for n in range(1, 8)]
    ratings = study(8, 7, ["y", "n"], skill=0.5)
    announcement = await start_round(students[0], ["pairs=yes y", "n"], 8)
    for at, student in enumerate(students):
        await rate(student, await join(student, announcement), [row[at] for row in ratings], 8)
    card = await close(students[0], announcement, app)
    assert "in each pair" in card.text and "Pooled κ of 3 pairs" in card.text
    report = await students[2].tap(card, "Report")
    assert "Pairs of raters: 3." in report.text and "ariable" not in report.text
    assert (await students[3].tap(card, "Chart")).file
    results = ask("", students[0].within(None).heard[-1].file).figures["results"]
    assert [each["name"] for each in results][:2] == ["Member 1 + Member 2", "Member 3 + Member 4"]
    expected = [
        plain_kappa([row[start:stop] for row in ratings])
        for start, stop in ((0, 2), (2, 4), (4, 7))
    ]
    assert [each["stats"][each["headline"]] for each in results] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "question", "items"),
    [
        ("level=ordinal low, medium, high\nA\nB", Question(["low", "medium", "high"], "", [], True), 2),
        ("good, bad\ngood: kind words\nbad - harsh, rude\nWhy so late?\nnice, but dear", Question(["good", "bad"], "", ["kind words", "harsh, rude"]), 2),
        ("praise: kind, warm words\ncomplaint: a fault is named\n\nA\nB", Question(["praise", "complaint"], "", ["kind, warm words", "a fault is named"]), 2),
        ("Tone: kind, harsh\nkind: warm\nA", Question(["kind", "harsh"], "Tone", ["warm", ""]), 1),
        ('Is it ok?\norder="no,partly,yes"\nWas it late?\nIt was fine, thank you.', Question(["no", "partly", "yes"], "Is it ok?", [], True), 2),
        ("<5 mm, 5-10 mm, >10 mm\nA", Question(["<5 mm", "5-10 mm", ">10 mm"], "", []), 1),
    ],
)  # fmt: skip
def test_codebooks_as_people_type_them(text, question, items):
    questions, rest = parse_codebook(text)
    assert (questions, len(rest)) == ([question], items)
    assert parse_codebook(typed(questions)) == (questions, [])


@pytest.mark.parametrize("seed", range(15))
def test_items_are_shared_out_in_balance(seed):
    chance = random.Random(seed)
    size, seats = chance.randint(10, 90), chance.randint(3, 9)
    plan = Plan(chance.randint(2, seats - 1), seats, chance.randint(0, 5))
    hands = [
        Round(str(seed), -1, None, 1, 1, "en", [], size, plan).items_of(seat)
        for seat in range(seats)
    ]
    assert max(map(len, hands)) - min(map(len, hands)) <= 1 and all(
        len(set(hand)) == len(hand) for hand in hands
    )
    assert (
        sorted(Counter(item for hand in hands for item in hand).values())
        == [plan.each] * (size - plan.shared) + [seats] * plan.shared
    )
