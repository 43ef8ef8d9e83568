"""The store, on SQLite and on PostgreSQL."""

import asyncio
import time
from collections import Counter

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.request import FileRef
from bot.store.database import Database, latest_format, upgrade
from bot.store.inbox import Entry
from bot.store.records import DAY, QuizRecord, Recipe, Round, StoreError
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
    await store.chats.save_recipe(Recipe(user, user, "typed secret", senders=[user + 100]))
    await store.chats.set_dialogue(user, user, {"name": "new"})
    made = await store.rounds.create(
        Round(-5, None, user, user, "en", ["y", "n"], 1), [("1", "an item")]
    )
    await store.rounds.join(made.id, user, "Name")
    await store.rounds.rate(made.id, user, 0, 1)
    quiz = QuizRecord(-5, user, "easy", 2**47, 0, "en")
    await store.quizzes.save(quiz)
    await store.quizzes.answer(quiz.id, user, "Name", 2)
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
    assert sum(await sizes(store)) == 9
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
        made.id, 2, "Late"
    )
    assert (await store.rounds.results(made.id))[1] == [("Name", {0: 1})]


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
