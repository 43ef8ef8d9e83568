"""What a released version stored opens whole, and all of it still works."""

import json
import sqlite3
import time
from collections import Counter
from contextlib import closing
from itertools import count
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from bot.request import Request, Vote
from bot.store.store import Store
from tests.support.asking import sheets_of
from tests.support.fake_telegram import Said
from tests.support.people import AT, Person
from tests.support.rounds import rate
from tests.support.running import running, settled

RELEASED = Path(__file__).with_name("format_0001.sql")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "old.db"
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript(RELEASED.read_text())
        for table in ("settings", "recipes", "cards", "rounds", "quizzes", "inbox"):
            db.execute(f"UPDATE {table} SET expires = ?", [time.time() + 600])
    return path


@pytest.fixture
async def old(path, telegram):
    """The bot on that database, and the messages that the released version had sent, by name."""
    kept = json.loads(RELEASED.with_suffix(".json").read_text())
    messages = {name: Said(**fields) for name, fields in kept["messages"].items()}
    for said in messages.values():
        telegram.chats[said.chat_id].append(said)
    telegram.files = {name: content.encode() for name, content in kept["files"].items()}
    telegram.opened, telegram.ids, telegram._update_ids = set(range(8)), count(1000), count(1000)
    async with running(telegram, f"sqlite:///{path}") as app:
        yield messages | {"app": app}


async def test_every_stored_value_is_kept(path):
    def values(columns):
        with closing(sqlite3.connect(path)) as db:
            return {
                table: set(db.execute(f"SELECT {names} FROM {table}"))
                for table, names in columns.items()
            }

    with closing(sqlite3.connect(path)) as db:
        listed = (
            "SELECT m.name, group_concat(p.name) FROM sqlite_master m, pragma_table_info(m.name) p"
        )
        columns = dict(
            db.execute(
                f"{listed} WHERE m.type = 'table' AND m.name NOT IN ('alembic_version', 'quizzes', 'answers') AND p.name NOT IN ('categories', 'text', 'request') GROUP BY 1"
            )
        )
    before, store = values(columns), Store(f"sqlite:///{path}")
    await store.database.migrate()
    [going_on] = await store.rounds.open_to(3)
    assert [question.categories for question in going_on.questions] == [["yes", "no"]]
    assert [item.fields for item in await store.rounds.items(going_on.id)] == [
        [["text", f"Answer {n}"]] for n in range(4)
    ]
    [asked] = await store.lessons.questions()
    poll = json.loads(RELEASED.with_suffix(".json").read_text())["messages"]["quiz"]["call"]
    assert [value for value, _ in asked.exercise.options] == [
        each["text"] for each in poll["options"]
    ]
    store.database.close()
    assert values(columns) == before and len(before["ratings"]) == 14


async def test_settings_corrections_and_waiting_updates(old, telegram):
    await settled(old["app"])
    assert [said.text[:18] for said in telegram.chats[7]] == [
        "Cohen's κ = 0.4000",
        "Cohen's κ = 0.5637",
    ]
    ana = Person(telegram, 1)
    assert (
        "= 0.5960" in (steps := await ana.tap(old["corrected"], "Steps")).text
        and "99%" in steps.text
    )
    assert "κ = .70, 99% CI" in (await ana.tap(old["typed"], "Report")).text


async def test_a_closed_round(old, telegram):
    assert "= 0.5000" in (await Person(telegram, 2, group=-1).tap(old["round card"], "Steps")).text


async def test_an_open_round_goes_on(old, telegram):
    await rate(Person(telegram, 3), old["rating"], ["yes", "no", "no", "no"], 2)
    Person(telegram, 2, group=-2).press(old["open round"], "Close the round")
    await settled(old["app"])
    assert any("κ = 0.5000" in said.text for said in telegram.chats[-2])


async def test_a_quiz_takes_more_votes_and_closes(old, telegram):
    poll = old["quiz"]
    Person(telegram, 6).vote(poll, (poll.call["correct_option_ids"][0] + 1) % 4)
    await settled(old["app"])
    teacher = Person(telegram, 4, group=-3)
    teacher.press(poll, "Close and show the steps")
    await settled(old["app"])
    assert poll.call["explanation"][-6:] in "".join(said.text for said in teacher.heard)
    teacher.post(f"/scores{AT}")
    await settled(old["app"])
    rows = next(iter(sheets_of(telegram.chats[4][-1].file[1]).values()))
    score = rows[0].index("Score")
    assert [(row[0], row[score]) for row in rows[1:]] == [("Member 5", 1), ("Member 6", 0)]


def left_waiting(path, id_, **fields):
    """An update as the released version stored it."""
    with closing(sqlite3.connect(path)) as db, db:
        [stored] = db.execute("SELECT request FROM inbox WHERE id = 39").fetchone()
        request = json.dumps(json.loads(stored) | fields)
        db.execute("INSERT INTO inbox VALUES (?, ?, 7, ?, 0, 0, 1e12)", [id_, str(id_), request])


async def test_waiting_taps_votes_moves_refusals_and_albums_keep_their_meaning(path):
    left_waiting(path, 50, kind="tap", text="v|abc|steps|", reference="q1")
    left_waiting(path, 51, kind="vote", text="2", reference="p1")
    left_waiting(path, 52, kind="migration", text="-100200")
    left_waiting(path, 53, kind="refusal", text="TOO_FAST")
    left_waiting(path, 54, text="caption", reference="album1")
    store = Store(f"sqlite:///{path}")
    await store.database.migrate()
    entries = await store.inbox.claim(9, Counter(), ())
    store.database.close()
    tap, vote, move, refusal, album = (
        TypeAdapter(Request).validate_json(entry.request) for entry in entries if entry.id >= 50
    )
    assert (tap.action, tap.query_id, tap.text) == ("v|abc|steps|", "q1", "")
    assert (vote.vote, move.new_chat_id, refusal.refusal) == (Vote("p1", 2), -100200, "TOO_FAST")
    assert (album.text, album.album_id) == ("caption", "album1")


@pytest.mark.parametrize(
    ("state", "answer", "reply"),
    [
        ({"name": "new", "categories": ["y", "n"], "counts": [40, 10, 5]}, "45", "κ = 0.7000"),
        ({"name": "round", "categories": ["cat", "dog"]}, "one\ntwo", "cat, dog"),
    ],
)
async def test_an_unfinished_dialogue_goes_on(path, telegram, state, answer, reply):
    with closing(sqlite3.connect(path)) as db, db:
        stored = json.dumps(state | {"after": 5, "asked": "?"})
        db.execute("INSERT INTO dialogues VALUES (9, 9, ?, 1e12)", [stored])
    telegram.ids, telegram._update_ids = count(1000), count(1000)
    async with running(telegram, f"sqlite:///{path}"):
        assert reply in (await Person(telegram, 9).say(answer)).text
