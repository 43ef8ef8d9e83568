"""Faults of Telegram, the database and the process, and what becomes of each update."""

import asyncio
import os
import signal
import time
from dataclasses import replace

import aiohttp
import pytest

from bot.adapters.telegram import dispatch
from bot.adapters.telegram.sources import Fatal
from bot.conversation import routes
from bot.request import Request
from bot.store.records import StoreError
from bot.store.tables import inbox
from tests.support.fake_telegram import TOKEN, Refusal
from tests.support.people import AT, Person
from tests.support.running import free_port, process, running, settled

FILE = "r.csv", b"Ana,Rui\nsecretive,secretive\nsecretive,open\nopen,open\n"


def failing(method, *errors):
    left = list(errors)

    def fault(called, _):
        if called == method and left:
            raise left.pop(0)

    return fault


async def test_one_users_updates_keep_their_order(ana, app):
    sent = [ana.post(file=FILE), *(ana.post(f"{n} 10 5 45") for n in range(20))]
    await settled(app)
    assert [said.replies_to for said in ana.heard] == [message["message_id"] for message in sent]


@pytest.mark.parametrize("method", ["sendMessage", "getFile", "getUpdates"])
async def test_server_errors_and_dropped_connections_are_retried(ana, method):
    ana.telegram.fault = failing(method, Refusal(502, "Bad Gateway"), ConnectionError())
    for _ in range(2):
        assert "κ = 0.4000" in (await ana.say(file=FILE)).text


async def test_flood_control_is_honoured_for_that_chat_only(ana):
    ana.telegram.fault = failing("sendMessage", Refusal(429, "Too Many Requests", retry_after=1))
    started = time.perf_counter()
    ana.post("40 10 5 45")
    other = await Person(ana.telegram, 2).say("40 10 5 45")
    [card] = await ana.telegram.until(lambda: ana.heard)
    assert other.id < card.id and card.at - started >= 1


async def test_a_blocked_bot_is_not_retried(ana, app):
    attempts = []
    ana.telegram.fault = lambda method, _: attempts.append(method)
    ana.telegram.blocked.add(ana.id)
    ana.post("40 10 5 45")
    await settled(app)
    assert attempts.count("sendMessage") == 1


async def test_a_tap_on_a_deleted_card_gets_a_new_message(ana):
    card = await ana.say("40 10 5 45")
    ana.heard.clear()
    assert (await ana.tap(card, "Steps")).id != card.id


async def test_an_unparsable_update_is_set_aside(ana):
    ana.telegram.push(message={"message_id": "x", "chat": 5})
    ana.telegram.push(callback_query=[])
    assert "0.7000" in (await ana.say("40 10 5 45")).text


async def test_a_bug_gets_an_apology_and_the_rest_go_on(ana, monkeypatch):
    async def broken(*_):
        raise KeyError("secretive")

    monkeypatch.setitem(routes.COMMANDS, "help", broken)
    assert "Something went wrong" in (await ana.say("/help")).text
    assert "0.7000" in (await ana.say("40 10 5 45")).text


async def test_an_update_that_keeps_killing_the_process_is_set_aside(ana, app):

    ana.telegram.opened.add(ana.id)
    entry = replace(dispatch.entry_of(10**6, Request(text="40 10 5 45")), wait=0.3)
    await app.store.inbox.add([entry])
    await app.store.database.run(lambda db: db.execute(inbox.update().values(attempts=6)))
    await settled(app)
    assert ["Something went wrong" in said.text for said in ana.heard] == [True]


async def test_without_its_database_a_calculation_still_gets_its_card(ana, app, monkeypatch):
    poll = await ana.say("/quiz")
    await settled(app)

    def down(_):
        raise StoreError

    with monkeypatch.context() as outage:
        outage.setattr(app.store.database, "_run", down)
        ana.vote(poll, 0)
        card = await ana.say("40 10 5 45")
        assert "0.7000" in card.text and not card.buttons
        assert "cannot save" in (await ana.say("/language fr")).text
    await ana.telegram.until(lambda: len(ana.heard) == 4)
    await settled(app)
    assert "Each rater's totals" in ana.heard[-1].text and len(ana.heard) == 4


async def test_a_full_disk(ana, app):
    await app.store.database.run(lambda db: db.exec_driver_sql("PRAGMA max_page_count = 1").all())
    for _ in range(3):
        assert "κ" in (await ana.say("A: " + "y n " * 200 + "\nB: " + "y y " * 200)).text
    assert not ana.heard[-1].buttons


async def test_a_flooding_user_gets_one_notice(telegram, sqlite):
    async with running(telegram, sqlite, user_messages_per_minute=5) as app:
        flooder = Person(telegram, 1)
        for _ in range(30):
            flooder.post("40 10 5 45")
        await settled(app)
        assert ["faster than" in said.text for said in flooder.heard] == [False] * 5 + [True]
        assert "0.7000" in (await Person(telegram, 2).say("40 10 5 45")).text


async def test_a_private_instance(telegram, sqlite):
    async with running(telegram, sqlite, allowed_users="1, 3", allowed_chats="-100"):
        assert "0.7000" in (await Person(telegram, 1).say("40 10 5 45")).text
        assert "private" in (await Person(telegram, 2).say("40 10 5 45")).text
        assert (
            "0.7000" in (await Person(telegram, 2, group=-100).say(f"/kappa{AT} 40 10 5 45")).text
        )


async def test_a_revoked_token_stops_the_bot(ana, app):
    ana.telegram.token = "another"
    ana.post("40 10 5 45")
    with pytest.raises(Fatal, match="rejected TELEGRAM_BOT_TOKEN"):
        await app.task


async def test_a_second_poller_stops_the_bot(ana, app):
    ana.telegram.fault = failing("getUpdates", *[Refusal(409, "Conflict: terminated")] * 3)
    ana.post("40 10 5 45")
    with pytest.raises(Fatal, match="another process"):
        await app.task


async def test_the_webhook_wants_its_secret_and_filters_duplicates(telegram, sqlite):
    port, health = free_port(), free_port()
    url, ana = f"http://127.0.0.1:{port}/hook", Person(telegram, 1)
    settings = {
        "webhook_url": url,
        "webhook_secret": "s3",
        "webhook_host": "127.0.0.1",
        "port": port,
    }
    async with (
        running(telegram, sqlite, health_port=health, **settings) as app,
        aiohttp.ClientSession() as http,
    ):
        ana.post("40 10 5 45")
        update = telegram.updates.pop()

        async def status(secret, **body):
            headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
            return (await http.post(url, headers=headers, **body)).status

        assert [await status(secret, json=update) for secret in (None, "s4", "é", "s3", "s3")] == [
            403,
            403,
            403,
            200,
            200,
        ]
        assert await status("s3", data="{") == await status("s3", json=[1]) == 400
        assert await status("s3", data=" " * (2**20 + 1)) == 413
        await settled(app)
        assert len(ana.heard) == 1
        assert (await http.get(f"http://127.0.0.1:{port}/metrics")).status == 404
        assert await (await http.get(f"http://127.0.0.1:{health}/health")).json() == {
            "telegram": True,
            "database": True,
        }
        assert (
            "kappa_updates_total"
            in await (await http.get(f"http://127.0.0.1:{health}/metrics")).text()
        )


async def test_after_kill_9_a_restart_answers_everyone_and_the_log_is_clean(
    telegram, sqlite, tmp_path
):
    log, people = tmp_path / "log", [Person(telegram, n) for n in range(1, 151)]
    telegram.latency = 0.05
    async with process(telegram, sqlite, log, log_level="DEBUG") as child:
        for person in people:
            person.post(file=FILE) if person.id % 50 == 0 else person.post("40 10 5 45")
        await telegram.until(lambda: sum(bool(person.heard) for person in people) >= 20)
        child.kill()
    assert not all(person.heard for person in people)
    async with process(telegram, sqlite, log, log_level="DEBUG") as child:
        await telegram.until(lambda: all(person.heard for person in people))
        last = people[0].post(file=FILE)["document"]["file_id"]
        await telegram.until(lambda: {"file_id": last} in telegram.called("getFile"))
        os.kill(child.pid, signal.SIGTERM)
        assert await asyncio.wait_for(child.wait(), 20) == 0
    assert "κ = 0.4000" in people[0].heard[-1].text
    written = log.read_text()
    assert "is running" in written and "Traceback" not in written
    assert TOKEN.partition(":")[2] not in written and "secretive" not in written


async def test_a_wrong_token_is_reported_without_showing_it(telegram, sqlite, tmp_path):
    telegram.token = "another"
    async with process(telegram, sqlite, tmp_path / "log") as child:
        assert await child.wait() == 1
    written = (tmp_path / "log").read_text()
    assert "rejected TELEGRAM_BOT_TOKEN" in written and TOKEN not in written


async def test_one_chat_cannot_fill_the_inbox(telegram, app, monkeypatch):
    monkeypatch.setattr(dispatch, "_MOST_WAITING_PER_CHAT", 3)
    telegram.fault = failing("sendMessage", Refusal(429, "Too Many Requests", retry_after=3))
    flooder = Person(telegram, 1)
    for _ in range(4):
        flooder.post("40 10 5 45")
    while not app.dispatcher.crowded:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    flooder.post("40 10 5 45")
    await settled(app)
    assert ["faster than" in said.text for said in flooder.heard] == [False] * 4 + [True]


async def test_a_stop_hands_unfinished_work_to_the_next_process(telegram, sqlite):
    ana = Person(telegram, 1)
    telegram.fault = failing("sendMessage", Refusal(429, "Too Many Requests", retry_after=600))
    async with asyncio.timeout(60), running(telegram, sqlite, drain_seconds=0.1):
        ana.post("40 10 5 45")
        await telegram.until(lambda: not telegram.updates)
        await asyncio.sleep(0.2)
    assert not ana.heard
    async with running(telegram, sqlite):
        await telegram.until(lambda: ana.heard)


async def test_slow_work_shows_a_chat_action(ana):
    ana.telegram.latency = 0.2
    await ana.say(file=FILE)
    assert ana.telegram.called("sendChatAction")
