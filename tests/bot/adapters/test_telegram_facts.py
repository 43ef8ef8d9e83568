"""Where Telegram behaves otherwise than one would guess."""

import asyncio
import re
import sqlite3
import ssl
from contextlib import closing

import aiohttp
import pytest

from bot.adapters.telegram.doctor import doctor
from bot.adapters.telegram.transport import trusted_roots
from bot.conversation import working
from bot.settings import Settings
from bot.store import database
from bot.store.records import StoreError, UnfitDatabase
from bot.store.store import Store
from tests.support.fake_telegram import ME, TOKEN, Refusal
from tests.support.people import ANONYMOUS_ADMIN, AT, Person
from tests.support.running import free_port, running, settled

FILE = "r.csv", b"Ana,Rui\ny,y\ny,n\nn,n\n"


def down(_):
    raise StoreError


async def test_a_question_after_a_tap_opens_the_tappers_reply_box(ana):
    member = ana.within(-5)
    question = await member.tap(await member.say(f"/start{AT}"), "Build a table step by step")
    assert [ana.telegram.opens_reply_box(question, user) for user in (1, 2)] == [True, False]
    anonymous = Person(ana.telegram, ANONYMOUS_ADMIN, group=-5)
    await asyncio.sleep(0.05)
    assert "“cat”" in (await anonymous.say("cat, dog", reply_to=question)).text


async def test_an_anonymous_admin_proves_their_standing_with_a_message(ana):
    tapper, voice = ana.within(-5), Person(ana.telegram, ANONYMOUS_ADMIN, group=-5)
    menu = await voice.say(f"/settings{AT}")
    notice = (await tapper.tap_for_answer(menu, "Scale"))["text"]
    proof = re.search(r"/admin\S+ \d+", notice)[0]
    assert "only for an anonymous admin" in (await tapper.say(proof)).text
    assert "again" in (await voice.say(proof)).text
    assert "McHugh" in (await tapper.tap(menu, "Scale")).buttons
    other = await Person(ana.telegram, 2, group=-5).tap_for_answer(menu, "Scale")
    assert "Only admins" in other["text"]


async def test_admins_are_found_where_members_are_hidden(ana):
    ana.telegram.hides_members, ana.telegram.admins = True, {(-5, 1)}
    assert "Français" in (await ana.within(-5).say(f"/language{AT} fr")).text


@pytest.mark.parametrize("file", [None, ("c.csv", b"name,a,b,c,d,kappa\nAna,62,7,11,20,0.56\n")])
async def test_a_reaction_reported_as_an_edit_reruns_nothing(ana, app, file):
    message = ana.post("/check" if file else "/plan", file=file)
    await settled(app)
    if not file:
        await ana.tap(ana.heard[0], "A narrow enough interval")
    before = len(ana.telegram.events[ana.id])
    ana.telegram.push(edited_message=message | {"edit_date": 2})
    await settled(app)
    assert len(ana.telegram.events[ana.id]) == before


async def test_an_edit_and_its_undoing_both_count(ana):
    message = ana.post("40 10 5 45")
    await ana.telegram.until(lambda: ana.heard)
    assert "0.4000" in (await ana.edit(message, "20 5 10 15")).text
    assert "0.7000" in (await ana.edit(message, "40 10 5 45")).text


def test_certificates_are_trusted_on_a_python_without_roots(monkeypatch):
    monkeypatch.setattr(
        ssl, "create_default_context", lambda: ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    )
    assert trusted_roots().cert_store_stats()["x509_ca"] > 50


async def test_a_self_hosted_server_needs_a_shared_disk(ana, tmp_path, caplog):
    ana.telegram.serves_files = False
    assert "whoever runs this bot" in (await ana.say(file=FILE)).text
    assert "--local" in caplog.text
    ana.telegram.local_folder = tmp_path
    assert "0.4000" in (await ana.say(file=FILE)).text


async def test_a_refused_reply_is_logged_and_followed_by_a_plain_one(ana, caplog):
    def fault(method, call):
        if "reply_markup" in call or method == "sendPhoto":
            raise Refusal(400, "Bad Request: reply markup is too long")

    card = await ana.say("40 10 5 45")
    ana.telegram.fault = fault
    plain = await ana.say("20 5 10 15")
    assert "0.4000" in plain.text and not plain.buttons
    assert "markup is too long" in caplog.text
    assert "Each rater's totals" in (await ana.tap(card, "Steps")).text
    assert "did not accept" in (await ana.tap(card, "Chart")).text


async def test_a_rich_table_keeps_its_empty_cells(ana):
    rows = [["Ana", "Rui", "Eva"], ["y", "y", ""], ["", "n", "n"], ["y", "n", "y"], ["n", "n", "n"]]
    cells = [
        [{"text": [{"type": "bold", "text": word}]} if word else {} for word in row] for row in rows
    ]
    card = await ana.say(rich_message={"blocks": [{"type": "table", "cells": cells}]})
    card = await ana.tap(card, "Yes, go on")
    # By hand: 1 − (2 / 10) / (2 · 4 · 6 / 90)
    assert "α = 0.6250" in card.text and "Ana, Rui, Eva" in card.text


async def test_a_groups_quiz_hides_its_key(ana):
    assert not (await ana.within(-5).say(f"/quiz{AT}")).shows_its_key_to_voters


async def test_failed_deliveries_to_the_webhook_fail_the_health_check(telegram, sqlite, caplog):
    port, health = free_port(), free_port()
    hook = {
        "webhook_url": f"http://127.0.0.1:{port}/",
        "webhook_secret": "s",
        "webhook_host": "127.0.0.1",
    }
    telegram.webhook_error = "SSL error {certificate verify failed}"
    async with (
        running(telegram, sqlite, port=port, health_port=health, **hook),
        aiohttp.ClientSession() as http,
    ):
        await telegram.until(lambda: telegram.called("getWebhookInfo"))
        await asyncio.sleep(0.1)
        assert (await http.get(f"http://127.0.0.1:{health}/health")).status == 503
    assert "certificate verify failed" in caplog.text


async def test_a_long_job_says_so_until_it_ends(ana, monkeypatch):
    monkeypatch.setattr(working, "LONG_WAIT_SECONDS", 0.01)
    ana.telegram.latency = 0.1
    assert "Still working" in (await ana.say(file=FILE)).text
    await ana.telegram.until(lambda: "0.4000" in "".join(said.text for said in ana.heard))
    assert len(ana.heard) == 1


async def test_a_waiting_vote_stalls_nobody_and_outlives_a_restart(telegram, sqlite):
    ana = Person(telegram, 1)
    async with running(telegram, sqlite) as app:
        poll = await ana.say("/quiz")
        await settled(app)
        app.store.database._run = down
        ana.vote(poll, 0)
        others = [Person(telegram, n) for n in range(2, 130)]
        for other in others:
            other.post("40 10 5 45")
        await telegram.until(lambda: all(other.heard for other in others) and not telegram.updates)
    async with running(telegram, sqlite):
        await telegram.until(lambda: len(ana.heard) == 2)


async def test_settings_outlive_the_database_or_the_card_says_so(ana, app):
    await ana.tap(await ana.say("/settings"), "Confidence level", "99%")
    await settled(app)
    app.store.database._run = down
    known, new = await ana.say("40 10 5 45"), await Person(ana.telegram, 2).say("40 10 5 45")
    assert "99%" in known.text and "defaults" not in known.text and "defaults" in new.text


async def test_a_locked_file_is_not_waited_for(ana, app, tmp_path):
    [(patience,)] = await app.store.database.run(
        lambda db: db.exec_driver_sql("PRAGMA busy_timeout").all()
    )
    with closing(sqlite3.connect(tmp_path / "bot.sqlite3")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert "0.7000" in (await ana.say("40 10 5 45")).text and patience <= 250


async def test_an_old_sqlite_is_refused_at_the_start(sqlite, monkeypatch):
    monkeypatch.setattr(database, "_OLDEST_SQLITE", (99,))
    store = Store(sqlite)
    with pytest.raises(UnfitDatabase, match="too old"):
        await store.database.migrate()
    store.database.close()


async def test_forget_on_another_replica_empties_this_ones_caches(ana, app, sqlite):
    await ana.say(file=FILE)
    assert app.services.downloads
    other = Store(sqlite)
    await other.forget(ana.id)
    other.database.close()
    async with asyncio.timeout(10):
        while app.services.downloads:  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def test_labels_cannot_reorder_a_card(ana):
    card = await ana.say(
        file=("r.csv", "A\u202ena,Rui\ny\u2066\x07,y\u2066\x07\nn,n\nn,y\u2066\x07\n".encode())
    )
    shown = [card.text, *card.buttons]
    shown.append((await ana.tap(card, "Details")).text)
    assert "0.4000" in shown[0] and not re.search("[\u202e\u2066\x07]", "".join(shown))


async def test_the_doctor_says_what_to_change(telegram, sqlite, capsys):
    async def examined(**changes):
        given = {
            "telegram_bot_token": TOKEN,
            "telegram_api_url": telegram.url,
            "database_url": sqlite,
        }
        return await doctor(Settings(_env_file=None, **given | changes)), capsys.readouterr().out

    telegram.me = ME | {"can_join_groups": True}
    status, said = await examined()
    assert status == 0 and "ok    Groups" in said and "/setinline" in said and "SQLite 3" in said
    telegram.webhook, telegram.webhook_error = {"url": "https://127.0.0.1/"}, "Connection refused"
    for changes, advice in [
        ({"telegram_bot_token": "123:wrong-token-123"}, "FAIL  Token"),
        ({"telegram_api_url": telegram.url.replace("http", "https")}, "FAIL  TLS"),
        ({"webhook_url": "https://127.0.0.1/", "webhook_secret": "s"}, "Connection refused"),
        ({"database_url": sqlite + "/missing/bot.db"}, "FAIL  Database"),
    ]:
        status, said = await examined(**changes)
        assert status == 1 and advice in said and TOKEN not in said and "wrong-token" not in said
