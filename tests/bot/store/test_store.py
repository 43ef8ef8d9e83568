"""The store, on SQLite and on PostgreSQL."""

import asyncio
import time
from collections import Counter

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.classroom.exercises import Exercise
from bot.classroom.lessons import Lesson, Setting, Student
from bot.dialogue import BuildingTable
from bot.lab.codebook import Question
from bot.lab.decisions import Decision, Way
from bot.lab.round import Item, Member, Round
from bot.request import FileRef
from bot.store.database import Database, latest_format, upgrade
from bot.store.inbox import Entry
from bot.store.records import DAY, Recipe, Resolution, StoreError, new_id
from bot.store.store import Store
from bot.store.tables import metadata


@pytest.fixture(params=["sqlite", "postgres"])
async def replicas(request):
    address = request.getfixturevalue(request.param)
    stores = [Store(address) for _ in range(3)]
    for store in stores:
        await store.database.migrate()
    yield stores
    for store in stores:
        store.database.close()


@pytest.fixture
def store(replicas):
    return replicas[0]


async def filled(store, user):
    await store.chats.choose(user, "language", "fr")
    await store.chats.save_recipe(
        recipe := Recipe(user, user, "typed secret", senders=[user + 100])
    )
    await store.chats.set_dialogue(user, user, BuildingTable())
    made = await store.rounds.create(
        Round(new_id(), -5, None, user, user, "en", [Question(["y", "n"])], is_started=True)
    )
    made = await store.rounds.add_items(made, 1, [Item("1", [("text", "an item")])])
    await store.rounds.join(made, Member(user, "Name"))
    await store.rounds.rate(made.id, user, 0, [1])
    await store.rounds.note(made.id, user, 0, "a note")
    settling = await store.resolutions.open(Resolution(recipe.id, -5, None, user, "en", "digest"))
    await store.resolutions.decide(settling.id, user, {0: Decision(1, Way.VOTE)})
    await store.resolutions.vote(settling.id, 0, user, 1)
    await store.resolutions.third_rater(settling.id, user)
    await store.admins.challenge(-5, user)
    lesson = Lesson(new_id(), -5, None, user, user, "en", Setting())
    await store.lessons.create(lesson, [Exercise("zero", [], 0)])
    [asked] = await store.lessons.questions(lesson_id=lesson.id)
    await store.lessons.vote(asked.id, Student(user, "Name"), 2)
    await store.lessons.enrol(lesson.id, Student(user, "Name"), iter([[[1, 2], [3, 4]]]))
    return made


def sizes(store):
    return store.database.run(
        lambda db: [
            len(db.execute(t.select()).all())
            for t in metadata.sorted_tables
            if t.name != "erasures"
        ]
    )


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
async def test_the_migrations_build_the_schema(request, kind):
    database = Database(request.getfixturevalue(kind))
    await database.run(upgrade)
    differences = await database.run(
        lambda db: compare_metadata(MigrationContext.configure(db), metadata)
    )
    assert differences == [] and (await database.inspect())[1] == latest_format()
    database.close()


async def test_a_recipe_comes_back_only_in_its_chat(store):
    recipe = Recipe(
        -(10**12),
        2**40,
        "40 10 5 45",
        [FileRef("id", "é'; --.csv", 3)],
        options={"level": "ordinal"},
        steps=[],
        senders=[7],
    )
    await store.chats.save_recipe(recipe)
    assert await store.chats.recipe(recipe.id, recipe.chat_id) == recipe
    assert await store.chats.recipe(recipe.id, 1) is None


async def test_expiry_really_deletes(store):
    await filled(store, 1)
    await store.expire(time.time() + 29 * DAY)
    assert sum(await sizes(store)) == 16
    await store.expire(time.time() + 31 * DAY)
    assert sum(await sizes(store)) == 1
    await store.expire(time.time() + 366 * DAY)
    assert sum(await sizes(store)) == 0


async def test_forget_erases_one_user_only(store):
    await filled(store, 1)
    alone = await sizes(store)
    await filled(store, 2)
    await store.forget(2)
    assert await sizes(store) == alone


async def test_erased_text_leaves_the_sqlite_files(sqlite, tmp_path):
    store = Store(sqlite)
    await store.database.migrate()
    await filled(store, 1)
    await store.forget(1)
    await store.database.scrub()
    assert not any(b"typed secret" in file.read_bytes() for file in tmp_path.iterdir())
    store.database.close()


async def test_no_rating_lands_after_the_close(store):
    made = await filled(store, 1)
    await store.rounds.change(made.id, is_closed=True)
    assert not await store.rounds.undo(made.id, 1, [0]) and not await store.rounds.join(
        made, Member(2, "Late")
    )
    assert [member.answers for member in await store.rounds.members(made.id)] == [{0: [1]}]


async def test_each_update_goes_to_one_replica_in_its_lanes_order(replicas):
    entries = [Entry(n, f"lane {n % 10}", n % 10, "{}") for n in range(60)]
    added = await asyncio.gather(*(store.inbox.add(entries) for store in replicas))
    assert sorted(n for ids in added for n in ids) == list(range(60))
    handled = []

    async def work(store):
        while await store.inbox.backlog():
            claimed = [entry.id for entry in await store.inbox.claim(4, Counter(), ())]
            handled.extend(claimed)
            await store.inbox.finish(claimed)

    await asyncio.gather(*map(work, replicas))
    assert sorted(handled, key=lambda n: n % 10) == sorted(range(60), key=lambda n: n % 10)
    assert await replicas[0].inbox.add(entries) == []


async def test_an_unreachable_server_is_a_store_error():
    store = Store("postgresql://nobody@127.0.0.1:1/none")
    with pytest.raises(StoreError):
        await store.inbox.backlog()
    store.database.close()
