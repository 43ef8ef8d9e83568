import multiprocessing.util
import os
import tempfile
import uuid

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from sqlalchemy import create_engine, make_url

from bot.conversation import working
from bot.store.tables import metadata
from tests.support.fake_telegram import FakeTelegram
from tests.support.people import Person
from tests.support.running import running

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.register_profile("long", deadline=None, max_examples=5000, database=None)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_addoption(parser):
    parser.addoption(
        "--rewrite-transcripts", action="store_true", help="save what the bot now says"
    )
    parser.addoption("--seeds", type=int, default=3, help="data sets to try in each file layout")


@pytest.fixture(autouse=True, scope="session")
def own_temporary_folder(tmp_path_factory):
    """A /forget erases its user's uploads there, and tests in another process have the same ids."""
    tmp_path_factory.getbasetemp()  # These two outlive it, and stay outside.
    multiprocessing.util.get_temp_dir()
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setattr(tempfile, "tempdir", folder)
        yield


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / uuid.uuid4().hex))


@pytest.fixture(autouse=True)
def no_notice_of_a_wait(monkeypatch):
    """On a busy machine it would come before the answer that a test waits for."""
    monkeypatch.setattr(working, "LONG_WAIT_SECONDS", 600)


@pytest.fixture
async def telegram():
    async with FakeTelegram(group_seconds=0.5) as server:
        yield server
    assert server.violations == []


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path / 'bot.sqlite3'}"


@pytest.fixture
def postgres():
    """A fresh database on the server that `.ci/run` starts."""
    address = os.environ.get("TEST_POSTGRES_URL") or pytest.skip("TEST_POSTGRES_URL is not set")
    url, name = make_url(address), f"test_{uuid.uuid4().hex}"
    server = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture
async def app(telegram, sqlite):
    async with running(telegram, sqlite) as started:
        yield started


@pytest.fixture
def ana(app, telegram):
    return Person(telegram, 1)


@pytest.fixture
def stored():
    """Everything in an app's database, as text."""

    def dump(app):
        tables = [
            table for table in metadata.sorted_tables if table.name not in ("seen", "erasures")
        ]
        return app.store.database.run(
            lambda db: "".join(str(row) for table in tables for row in db.execute(table.select()))
        )

    return dump
