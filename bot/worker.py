"""Warm processes for heavy work, under caps on time and memory."""

import asyncio
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

from bot.logs import Bug, trace
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile

if TYPE_CHECKING:
    from pebble import ProcessPool

Result = TypeVar("Result")
Upload = tuple[str, bytes]  # a file's name and content
_FOLDER_PREFIX = "kappa-bot-job-"
_LARGE_BYTES = 1 << 18


class Workers:
    def __init__(
        self,
        size: int = 3,
        seconds: float = 60,
        megabytes: int = 1500,
        warm_up: Callable[[], object] | None = None,
    ) -> None:
        self._size, self._seconds, self._setup = size, seconds, (megabytes, warm_up)
        self._pool: ProcessPool | None = None
        # Large files leave one process free, and a user has one job at a time.
        self._large = asyncio.Semaphore(max(1, size - 1))
        self._free = asyncio.Semaphore(size)
        self._users: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def start(self) -> "ProcessPool":
        if self._pool is None:
            from pebble import ProcessPool

            # A fork starts at once, but is safe only for a single job from a quiet process.
            is_quiet = sys.platform == "linux" and not self._setup[1] and self._size == 1
            context: Any = multiprocessing.get_context("fork" if is_quiet else "spawn")
            self._pool = ProcessPool(self._size, 200, _prepare, self._setup, context)
            self._pool.schedule(int)
        return self._pool

    @asynccontextmanager
    async def turn(self, user_id: int, size: int) -> AsyncIterator[None]:
        """Wait for room. Downloads come after this, so that waiting files take no memory."""
        async with AsyncExitStack() as held:
            await held.enter_async_context(self._users.setdefault(user_id, asyncio.Lock()))
            if size > _LARGE_BYTES:
                await held.enter_async_context(self._large)
            yield

    async def run(
        self, task: Callable[[Any, list[LocalFile]], Result], job: Any, uploads: Sequence[Upload]
    ) -> Result:
        from pebble import ProcessExpired

        pool = self.start()
        try:
            # The folder is ours, not the worker's, so it goes even if the worker is killed.
            with tempfile.TemporaryDirectory(prefix=_FOLDER_PREFIX) as folder:
                files = await asyncio.to_thread(_saved, uploads, Path(folder))
                for retries_left in (1, 0):  # A worker may die through no fault of this job.
                    try:
                        async with self._free:
                            future = pool.schedule(
                                _guarded, (task, job, files), timeout=self._seconds
                            )
                            result: Result = await asyncio.wrap_future(future)
                            return result
                    except ProcessExpired:
                        if not retries_left:
                            break
        except TimeoutError:
            pass
        except OSError as error:
            raise problem(Cause.STORE_DOWN) from error
        raise problem(Cause.TOO_HEAVY)

    def stop(self) -> None:
        if self._pool is not None:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()


def remove_abandoned_files(older_than: float) -> None:
    """Those of a process that was killed in the middle of a job."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_FOLDER_PREFIX}*"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > older_than:
                shutil.rmtree(folder)


def _saved(uploads: Sequence[Upload], folder: Path) -> list[LocalFile]:
    files = [LocalFile(name, folder / str(at)) for at, (name, _) in enumerate(uploads)]
    for file, (_, content) in zip(files, uploads, strict=True):
        file.path.write_bytes(content)
    return files


def _prepare(megabytes: int, warm_up: Callable[[], object] | None) -> None:
    # A native library's last words could quote a user's file.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)  # Typed answers come first.
    if warm_up:
        warm_up()


def _guarded(
    task: Callable[[Any, list[LocalFile]], Result], job: Any, files: list[LocalFile]
) -> Result:
    try:
        return task(job, files)
    except (Problem, OSError):
        raise
    except Exception as error:
        if "Memory" in type(error).__name__:  # Python's and DuckDB's share no base.
            raise problem(Cause.TOO_HEAVY) from None
        raise Bug(trace(error)) from None
