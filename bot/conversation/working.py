"""Hand a task and its files to a worker, and tell the user if it takes long."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from bot.conversation.channel import Sent
from bot.conversation.turn import Turn
from bot.limits import MAX_FILE_BYTES, MAX_FILES
from bot.problems import Cause, problem
from bot.request import FileRef, Kind
from bot.workers import Result, Task, Upload, Work

LONG_WAIT_SECONDS = 5.0


async def in_worker(
    turn: Turn,
    task: Task[Result],
    job: Any,
    files: Sequence[FileRef] = (),
    owners: Sequence[int] = (),
) -> Result:
    """A /forget of any of the data's `owners` stops it, and withholds its result."""
    size = sum(file.size for file in files)
    if len(files) > MAX_FILES or size > MAX_FILE_BYTES:
        raise problem(Cause.TOO_MANY_FILES if len(files) > MAX_FILES else Cause.FILE_TOO_LARGE)

    async def fetch() -> list[Upload]:
        turn.require_remembered(owners)
        return [await _upload(turn, file) for file in files]

    work = Work(task, job, turn.request.user_id, owners, size, fetch)
    if turn.request.kind in (Kind.INLINE, Kind.GUEST):  # There is no chat to show a wait in.
        return await turn.services.workers.run(work)
    async with turn.channel.working(turn.place), _told_if_long(turn):
        result = await turn.services.workers.run(work)
    turn.require_remembered(owners)
    return result


@asynccontextmanager
async def _told_if_long(turn: Turn) -> AsyncIterator[None]:
    async def tell() -> Sent | None:
        await asyncio.sleep(LONG_WAIT_SECONDS)
        notice = turn.t("Still working on it. Large files can take a minute.")
        return await turn.channel.announce_wait(turn.place, notice)

    telling = asyncio.create_task(tell())
    try:
        yield
    finally:
        if not telling.cancel() and not telling.exception() and (sent := telling.result()):
            await turn.channel.delete(turn.request.chat_id, sent.message_id)


async def _upload(turn: Turn, file: FileRef) -> Upload:
    downloads = turn.services.downloads
    if (content := downloads.get(file.id)) is None:
        content = downloads[file.id] = await turn.channel.download(file)
    return file.name, content
