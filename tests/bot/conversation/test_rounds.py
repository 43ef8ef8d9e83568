"""Blind rating rounds."""

import asyncio

import pytest

from tests.support.asking import plain_kappa, sheets_of, study
from tests.support.people import AT, Person
from tests.support.rounds import item_of, join, rate, start_round
from tests.support.running import running, settled

GROUP = -100


@pytest.fixture
def group(telegram):
    return [Person(telegram, n, group=GROUP) for n in range(1, 41)]


async def test_forty_raters_and_thirty_items_with_a_restart_in_the_middle(telegram, sqlite, group):
    ratings = study(30, 40, ["praise", "complaint", "NA"])
    columns, organiser = list(zip(*ratings, strict=True)), group[0]

    def everyone_rates(items):
        each = zip(group, screens, columns, strict=True)
        return asyncio.gather(*(rate(*member, items) for member in each))

    async with running(telegram, sqlite):
        announcement = await start_round(organiser, ["praise", "complaint", "NA"], 30)
        screens = await asyncio.gather(*(join(member, announcement) for member in group))
        assert len({item_of(screen) for screen in screens}) > 10
        await everyone_rates(15)
    async with running(telegram, sqlite) as app:
        await everyone_rates(15)
        assert organiser.heard == [announcement] and announcement.edits < 6
        organiser.press(announcement, "Close the round")
        await settled(app)
        card, sent = organiser.heard[-1], organiser.within(None).heard[-1]
        assert f"Fleiss's κ = {plain_kappa(ratings):.4f}" in card.text
        assert "Ratings: 1,200" in announcement.text and not announcement.buttons
        assert "Each pair of raters" in (await group[5].tap(card, "Details")).text
        for label in ("Export", "Disagreements"):
            await group[5].tap(card, label)
        await settled(app)
        assert "organiser's file" in organiser.heard[-1].text
        assert not any(said.file for said in organiser.heard)
        rows = sheets_of(sent.file[1])["Ratings"]
        assert [
            [row[rows[0].index(f"Member {n}")] for n in range(1, 41)] for row in rows[1:]
        ] == ratings
        again = await organiser.within(None).say(file=sent.file)
        assert again.text.splitlines()[0] == card.text.splitlines()[0]


async def test_undo_skip_resume_and_a_double_tap(app, group):
    member = group[1].within(None)
    screen = await join(group[1], await start_round(group[0], ["y", "n"], 3))
    first = item_of(screen)
    for label in ("y", "n"):
        member.press(screen, label)
    await settled(app)
    assert screen.text.startswith("2/3")
    [held] = await app.store.rounds.open_to(2)
    assert [each.answers for each in await app.store.rounds.members(held.id)] == [{first: [0]}]
    assert item_of(await member.tap(screen, "‹ Undo")) == first
    await member.tap(screen, "Skip ›", "y")
    resumed = await member.say("/round")
    assert resumed.text.startswith("3/3")
    assert item_of(await member.tap(resumed, "n", "Rate the skipped ones")) == first


async def test_a_forwarded_link_and_forged_taps_let_nobody_in(app, group, telegram):
    announcement = await start_round(group[0], ["y", "n"], 3)
    link = (await group[1].tap_for_answer(announcement, "Join and rate"))["url"]
    outsider, payload = Person(telegram, 999), link.partition("=")[2]
    refusal = await outsider.say(f"/start {payload}")
    assert "Join with the button" in refusal.text
    assert "url" not in await outsider.tap_for_answer(refusal, data=f"join|{payload[1:]}")
    outsider.press(refusal, data=f"r|{payload[1:]}|0|0")
    for kind in "fjb":
        outsider.post(f"/start {kind}{payload[1:]}")
    await settled(app)
    assert not any(said.file for said in outsider.heard)
    assert [each.answers for each in await app.store.rounds.members(payload[1:])] == [{}]


async def test_only_the_organiser_or_an_admin_closes(app, group, telegram):
    organiser, member, admin = group[:3]
    telegram.admins.add((GROUP, admin.id))
    announcement = await start_round(organiser, ["y", "n"], 3)
    screens = [await join(person, announcement) for person in (member, admin)]
    for person, screen in zip((member, admin), screens, strict=True):
        await rate(person, screen, "yny", 3)
    assert "Only whoever" in (await member.tap_for_answer(announcement, "Close the round"))["text"]
    close = announcement.buttons["Close the round"]["callback_data"]
    admin.press(announcement, data=close)
    admin.press(announcement, data=close)
    await settled(app)
    _, link, card = organiser.heard  # The organiser has never opened the bot.
    assert "Cohen's κ = 1.0000" in card.text
    payload = link.buttons["Get it in private"]["url"].partition("=")[2]
    assert (await organiser.within(None).say(f"/start {payload}")).file
    assert "closed" in (await member.within(None).tap(screens[0], "‹ Undo")).text
    await member.within(None).say("/forget")
    assert "expired" in (await admin.tap(card, "Report")).text


@pytest.mark.parametrize(
    "content",
    [
        b'id,text\n7,Too slow\n8,"Nice, but dear"\n',
        b"Too slow\nNice, but dear\n",
        b'text\nToo slow\n"Nice, but dear"\n',
    ],
)
async def test_a_round_is_set_up_by_questions_and_a_file(app, group, content):
    organiser = group[0]
    question = await organiser.say("good, bad", reply_to=await organiser.say(f"/round{AT}"))
    announcement = await organiser.say(file=("items.txt", content), reply_to=question)
    assert "Nice, but dear" in announcement.text
    await organiser.tap(announcement, "Start")
    assert "2 items: good, bad" in announcement.text and "30 days" in announcement.text
    screen = await join(organiser, announcement)
    seen = {screen.text[4:], (await organiser.within(None).tap(screen, "good")).text[4:]}
    assert seen == {"Too slow", "Nice, but dear"}
