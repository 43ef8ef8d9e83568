"""Transactions off the event loop, and migrations at start."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, Executable, Table, create_engine, event, inspect, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from bot.store.records import StoreError, UnfitDatabase
from bot.store.tables import metadata

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Self = TypeVar("Self", bound="Repository")
Arguments = ParamSpec("Arguments")

_POSTGRES_CONNECTIONS = 8
_MIGRATION_LOCK = 0x6B61707061
_PAUSE_AFTER_FAILURE = 1.0
_SQLITE_PATIENCE = 0.2  # seconds; every message would wait as long for a locked file
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_MIGRATIONS = Path(__file__).parent / "migrations"
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON")


class Database:
    def __init__(self, address: str) -> None:
        url = make_url(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        options: dict[str, Any] = {"pool_size": 1} if url.database else {}
        options["connect_args"] = {"timeout": _SQLITE_PATIENCE}
        if not self.is_sqlite:
            url = url.set(drivername="postgresql+psycopg")
            patience = {"connect_timeout": 3, "tcp_user_timeout": 5000}
            options = {
                "pool_size": _POSTGRES_CONNECTIONS,
                "pool_pre_ping": True,
                "connect_args": patience,
            }
        self.engine = create_engine(url, hide_parameters=True, **options)
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)
        self._threads = ThreadPoolExecutor(1 if self.is_sqlite else _POSTGRES_CONNECTIONS)
        self._failed_at = float("-inf")

    async def run(self, work: Callable[[Connection], Result]) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._run, work)

    async def migrate(self) -> None:
        await self.run(self._migrate)

    async def inspect(self) -> tuple[str, str | None]:
        """The server's name and version, and the stored format. It must allow writing."""
        return await self.run(self._inspect)

    async def scrub(self) -> None:
        """SQLite keeps deleted rows in its write-ahead log until that is emptied."""
        if self.is_sqlite:
            await self.run(lambda db: db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all())

    def close(self) -> None:
        self._threads.submit(self.engine.dispose)
        self._threads.shutdown()

    def _run(self, work: Callable[[Connection], Result]) -> Result:
        # During an outage, answers must not each wait for their own time-out.
        if time.monotonic() - self._failed_at < _PAUSE_AFTER_FAILURE:
            raise StoreError
        try:
            with self.engine.begin() as connection:
                return work(connection)
        except DBAPIError as error:
            is_full = getattr(error.orig, "sqlstate", "") in ("25006", "53100")  # or read-only
            if not (isinstance(error, OperationalError | InterfaceError) or is_full):
                raise
            log.warning("The database failed: %s", type(error.orig).__name__)
            self._failed_at = time.monotonic()
            raise StoreError from error

    def _inspect(self, db: Connection) -> tuple[str, str | None]:
        version = db.dialect.server_version_info or ()
        shown = f"{'SQLite' if self.is_sqlite else 'PostgreSQL'} {'.'.join(map(str, version))}"
        if self.is_sqlite and version < _OLDEST_SQLITE:
            raise UnfitDatabase(
                f"{shown} is too old. Use a Python with 3.35 or later, or PostgreSQL."
            )
        # Replicas that start together take turns; the later ones find nothing to do.
        lock = f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK}), pg_current_xact_id()"
        db.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else lock)
        if not inspect(db).has_table("alembic_version"):
            return shown, None
        stored = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if stored and stored > latest_format():
            raise UnfitDatabase(f"A later release wrote this database (format {stored}). Upgrade.")
        return shown, stored

    def _migrate(self, db: Connection) -> None:
        """Alembic takes a third of a second to load, so it is kept for upgrades."""
        _, stored = self._inspect(db)
        if stored is None:
            metadata.create_all(db)
            db.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) PRIMARY KEY)")
            db.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{latest_format()}')")
        elif stored != latest_format():
            upgrade(db)


def latest_format() -> str:
    return max(path.name[:4] for path in _MIGRATIONS.glob("versions/[0-9]*.py"))


def upgrade(db: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")


class Repository:
    def __init__(self, database: Database) -> None:
        self.database = database

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that knows ON CONFLICT."""
        return sqlite.insert(table) if self.database.is_sqlite else postgresql.insert(table)

    def put(self, db: Connection, table: Table, **row: Any) -> None:
        db.execute(_upsert(table, tuple(row), self.database.is_sqlite), row)


@cache
def _upsert(table: Table, names: tuple[str, ...], is_sqlite: bool) -> Executable:
    insert = sqlite.insert(table) if is_sqlite else postgresql.insert(table)
    changes = {name: insert.excluded[name] for name in names}
    return insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes)


def transaction(
    method: Callable[Concatenate[Self, Connection, Arguments], Result],
) -> Callable[Concatenate[Self, Arguments], Coroutine[Any, Any, Result]]:
    """Make a method a coroutine that runs in its own transaction."""

    @wraps(method)
    async def run(self: Self, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return await self.database.run(lambda db: method(self, db, *args, **kwargs))

    return run


def _configure_sqlite(connection: Any, _: Any) -> None:
    for pragma in _SQLITE_PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
