"""Research groups, with privacy mode on and the bot no admin."""

import asyncio
import itertools

import pytest

from tests.support.fake_telegram import ME, Refusal
from tests.support.people import ANONYMOUS_ADMIN, AT, Person
from tests.support.running import settled

GROUP = -100
FILE = "r.csv", b"Ana,Rui\ny,y\ny,n\nn,n\ny,y\n"


@pytest.fixture
def ana(app, telegram):
    return Person(telegram, 1, group=GROUP)


@pytest.fixture
def rui(app, telegram):
    return Person(telegram, 2, group=GROUP)


async def test_every_way_to_give_the_data(ana, rui):
    assert "0.7000" in (await ana.say(f"/kappa{AT} 40 10\n5 45")).text
    assert "0.5000" in (await ana.say(f"/kappa{AT}", file=FILE)).text
    assert "0.4000" in (await ana.say(f"/kappa{AT}", reply_to=rui.post("20 5 10 15"))).text
    assert "0.5000" in (await ana.say(f"/kappa{AT}", reply_to=rui.post(file=FILE))).text
    request = await ana.say(f"/kappa{AT}")
    assert request.call["reply_markup"] == {"force_reply": True, "selective": True}
    assert "0.5000" in (await ana.say(file=FILE, reply_to=request)).text


async def test_silence_on_what_is_not_for_the_bot(ana, app, stored):
    card = await ana.say(f"/kappa{AT} 40 10 5 45")
    overheard = ana.within(GROUP, has_privacy_mode=False)
    for chatter in ("lunch at noon?", "20 5 10 15", "/kappa@other_bot 1 2 3 4", "/roll"):
        overheard.post(chatter)
    overheard.post(file=FILE)
    for remark in (
        "thanks!",
        "Thanks!\nSee you soon",
        "meet at 10:30",
        "0.70 is fine: go on",
        "+1",
    ):
        ana.post(remark, reply_to=card)
    await settled(app)
    assert ana.heard == [card] and "lunch" not in await stored(app)


async def test_help_teaches_the_command_that_privacy_mode_delivers(ana):
    assert f"/kappa{AT} 40 10 5 45" in (await ana.say(f"/help{AT}")).text


async def test_answers_stay_in_their_forum_topic(ana):
    in_topic = ana.within(GROUP, topic=77)
    card = await in_topic.say(f"/kappa{AT} 40 10 5 45")
    chart = await in_topic.tap(card, "Chart")
    request = await in_topic.say(f"/kappa{AT}")
    assert [said.call["message_thread_id"] for said in (card, chart, request)] == [77] * 3


async def test_only_admins_change_the_settings(ana, rui, telegram):
    telegram.admins.add((GROUP, ana.id))
    menu = await rui.say(f"/settings{AT}")
    assert "Only admins" in (await rui.tap_for_answer(menu, data="set|scale|mchugh"))["text"]
    assert "Only admins" in (await rui.say(f"/language{AT} de")).text
    await ana.tap(menu, "Scale", "McHugh")
    assert "McHugh\n" in (await rui.say(f"/kappa{AT} 40 10 5 45")).text
    assert "Landis" in (await rui.within(None).say("40 10 5 45")).text


async def test_an_anonymous_admin_is_an_admin(ana, telegram):
    await Person(telegram, ANONYMOUS_ADMIN, group=GROUP).say(f"/language{AT} de")
    assert "0,7000" in (await ana.say(f"/kappa{AT} 40 10 5 45")).text


async def test_one_members_taps_leave_anothers_card_alone(ana, rui):
    card = await ana.say(f"/kappa{AT} 40 10 5 45")
    steps = await rui.tap(card, "Steps")
    assert steps is not card and card.edits == 0
    assert await rui.tap(steps, "‹ Back") is steps
    assert await rui.tap(card, "Details") is steps


async def test_repeated_taps_post_one_copy(ana, rui, app):
    card = await ana.say(f"/kappa{AT} 40 10 5 45")
    for label in ("Steps", "Chart"):
        for member in (rui, rui, ana, rui):
            member.press(card, label)
            await settled(app)
    assert len(ana.heard) == 3 and card.edits == 0


async def test_item_numbers_in_reply_to_a_card_start_nothing(ana, app):
    of_file, typed = (
        await ana.say(f"/kappa{AT}", file=FILE),
        await ana.say(f"/kappa{AT} 40 10 5 45"),
    )
    for card, numbers in [
        (of_file, "12, 3, 40, 7"),
        (typed, "3 7 12 19"),
        (of_file, "items 3 7 12 19?"),
    ]:
        ana.post(numbers, reply_to=card)
    await settled(app)
    assert len(ana.heard) == 2
    assert "0.4000" in (await ana.say("20 5 10 15", reply_to=typed)).text
    assert "99%" in (await ana.say("99% please", reply_to=typed)).text


async def test_the_bot_introduces_itself_once(ana, app, telegram):
    chat, me = {"id": GROUP, "type": "supergroup"}, {"user": ME}
    members = {
        "old_chat_member": me | {"status": "left"},
        "new_chat_member": me | {"status": "member"},
    }
    telegram.push(my_chat_member={"chat": chat, "from": ana.user, "date": 1, **members})
    ana.within(GROUP, has_privacy_mode=False).post(new_chat_members=[ME])
    await settled(app)
    assert [f"/kappa{AT} 40 10 5 45" in said.text for said in ana.heard] == [True]


@pytest.mark.parametrize(
    ("words", "answer"),
    [("40 10 5 45", "κ = 0.7000"), ("is 0.45 ok?", "Moderate"), ("1 2 3", "I found 3")],
)
async def test_a_mention_is_answered_as_a_guest(ana, telegram, stored, app, words, answer):
    message = ana.post(f"{AT} {words}")
    telegram.push(guest_message=message | {"guest_query_id": "g"})
    assert answer in await telegram.until(lambda: telegram.inline_answers.get("g"))
    assert await stored(app) == ""


async def test_dialogues_are_each_members_own(ana, rui):
    questions = {person: await person.say(f"/new{AT} yes, no") for person in (ana, rui)}
    for first, second in zip((40, 10, 5, 45), (20, 5, 10, 15), strict=True):
        for person, count in ((ana, first), (rui, second)):
            questions[person] = await person.say(str(count), reply_to=questions[person])
    assert "0.7000" in questions[ana].text and "0.4000" in questions[rui].text


async def test_an_edit_updates_the_card(ana):
    message = ana.post(f"/kappa{AT} 40 10 5 45")
    [card] = await ana.telegram.until(lambda: ana.heard)
    assert await ana.edit(message, f"/kappa{AT} 20 5 10 15") is card and "0.4000" in card.text


async def test_settings_follow_a_group_that_becomes_a_supergroup(ana, telegram, app):
    telegram.admins.add((GROUP, ana.id))
    await ana.say(f"/language{AT} fr")
    ana.within(GROUP, has_privacy_mode=False).post(migrate_to_chat_id=-200)
    telegram.migrated[GROUP] = -200
    await settled(app)
    assert "0,7000" in (await ana.within(-200).say(f"/kappa{AT} 40 10 5 45")).text
    late = await ana.within(-200).after(lambda: ana.post(f"/kappa{AT} 20 5 10 15"))
    assert "κ" in late.text


async def test_an_album_with_the_command_in_one_caption(ana, app):
    overheard = ana.within(GROUP, has_privacy_mode=False)
    for album, caption in (("unrelated", None), ("ours", f"/kappa{AT}")):
        overheard.post(file=("a.csv", b"id,label\nq1,y\nq2,y\nq3,n\nq4,y\n"), media_group_id=album)
        overheard.post(
            caption, file=("b.csv", b"id,label\nq1,y\nq2,n\nq3,n\nq4,y\n"), media_group_id=album
        )
    await settled(app)
    assert ["0.5000" in said.text for said in ana.heard] == [True]


async def test_a_group_that_forbids_polls_hears_why(ana, telegram):
    def forbid(method, _):
        if method == "sendPoll":
            raise Refusal(400, "Bad Request: not enough rights to send polls to the chat")

    telegram.fault = forbid
    assert "not allowed" in (await ana.say(f"/quiz{AT}")).text


async def test_a_members_own_settings_stay_out_of_the_group(ana):
    private = ana.within(None)
    await private.tap(await private.say("/settings"), "Confidence level", "99%")
    assert "95% interval" in (await ana.say(f"/kappa{AT} 40 10 5 45")).text


@pytest.mark.parametrize("way", ["correcting", "quoting", "comparing"])
async def test_forget_reaches_the_cards_that_others_made_of_ones_data(ana, rui, app, stored, way):
    if way == "quoting":
        await rui.say(f"/kappa{AT}", reply_to=ana.post("4321 10 5 45"))
    else:
        card = await ana.say(f"/kappa{AT} 4321 10 5 45")
        words = "coefficient=ac1" if way == "correcting" else f"/compare{AT} 20 5 10 15"
        await rui.say(words, reply_to=card)
    await rui.say(f"/kappa{AT} 8765 10 5 45")
    await ana.within(None).say("/forget")
    await settled(app)
    kept = await stored(app)
    assert "4321 10" not in kept and "8765 10" in kept


@pytest.mark.parametrize("moment", ["downloading", "recalling", "computing"])
async def test_forget_stops_anothers_tap_on_ones_card(ana, rui, app, stored, monkeypatch, moment):
    card = await ana.say(f"/kappa{AT}", file=("private.csv", FILE[1]))
    await settled(app)
    app.services.forget(None)  # so that the tap needs the file
    reached, may_go_on = asyncio.Event(), asyncio.Event()
    owner, name, calls_to_pass = {
        "downloading": (app.services.channel, "download", 0),
        "recalling": (app.workers, "run", 0),
        "computing": (app.workers, "run", 1),
    }[moment]
    real, calls = getattr(owner, name), itertools.count()

    async def held(*arguments):
        result = await real(*arguments)
        if next(calls) == calls_to_pass:
            reached.set()
            await may_go_on.wait()
        return result

    monkeypatch.setattr(owner, name, held)
    rui.press(card, "Change the reading")
    await reached.wait()
    await ana.within(None).say("/forget")
    assert "expired" in (await rui.after(may_go_on.set)).text
    await settled(app)
    assert "private.csv" not in await stored(app) and not app.services.downloads
