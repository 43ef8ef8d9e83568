"""The real application against the fake Telegram, in this process or in its own."""

import asyncio
import os
import re
import socket
import sys
from contextlib import asynccontextmanager
from pathlib import Path

from bot.adapters.telegram.app import App
from bot.adapters.telegram.pacing import Pacer
from bot.settings import Settings
from bot.workers import Workers
from tests.support.fake_telegram import TOKEN


@asynccontextmanager
async def running(telegram, database, **settings):
    defaults = {"telegram_bot_token": TOKEN, "messages_per_second": 10_000, "drain_seconds": 2}
    given = Settings(
        _env_file=None, telegram_api_url=telegram.url, database_url=database, **defaults | settings
    )
    app = App(given, Workers(2), Pacer(10_000, telegram.group_seconds + 0.05))
    polls = len(telegram.calls)
    app.telegram = telegram
    app.task = asyncio.create_task(app.run())
    await telegram.until(
        lambda: {"getUpdates", "setWebhook"} & {name for name, _ in telegram.calls[polls:]}
    )
    try:
        yield app
    finally:
        app.stop()
        await asyncio.wait([app.task])


async def settled(app):
    """Wait until every update that was sent has been dealt with."""
    async with asyncio.timeout(30):
        while app.telegram.updates or await app.store.inbox.backlog():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@asynccontextmanager
async def process(telegram, database, log, program=("-m", "bot", "run"), **settings):
    environment = os.environ | {
        "TELEGRAM_BOT_TOKEN": TOKEN,
        "TELEGRAM_API_URL": telegram.url,
        "DATABASE_URL": database,
        "WORKERS": "2",
        "MESSAGES_PER_SECOND": "10000",
        "TMPDIR": str(log.parent),
    }
    environment |= {name.upper(): str(value) for name, value in settings.items()}
    with log.open("a") as output:
        child = await asyncio.create_subprocess_exec(
            sys.executable, *program, env=environment, stderr=output, cwd=log.parent
        )
    try:
        yield child
    finally:
        if child.returncode is None:
            child.terminate()
        await child.wait()


def megabytes(pid, kind="VmRSS"):
    return int(re.search(rf"{kind}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) // 1024


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]
