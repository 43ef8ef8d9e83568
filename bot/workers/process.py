"""One worker: a process that runs tasks, and the thread that talks to it."""

import asyncio
import errno
import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import psutil

from bot.logs import Bug, trace
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile
from bot.workers.folders import Upload, saved

Result = TypeVar("Result")
Task = Callable[[Any, list[LocalFile]], Result]
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EFBIG)


class WorkerLost(Exception):
    """The process died or ran out of memory."""


class Worker:
    def __init__(self, context: Any) -> None:
        self.owners: Collection[int] = ()  # of the data of its latest job
        self.used_since = float("inf")
        self.is_due_to_retire = False
        self._is_stopped = False
        self._thread = ThreadPoolExecutor(1)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._probe: psutil.Process | None = None
        self._seconds_before = 0.0
        self._cause: BaseException = WorkerLost()
        if context.get_start_method() == "fork":
            self._start(theirs)
        else:  # The first start waits for the libraries to load.
            self._thread.submit(self._start, theirs)

    @property
    def is_used(self) -> bool:
        return self.used_since < float("inf")

    def run(
        self, task: Task[Result], job: Any, uploads: Sequence[Upload], owners: Collection[int]
    ) -> asyncio.Future[Result]:
        self.owners, self.used_since = owners, min(self.used_since, time.monotonic())
        self._seconds_before += self.usage()[1]
        return asyncio.wrap_future(self._thread.submit(self._exchange, task, job, uploads))

    def usage(self) -> tuple[int, float]:
        """The bytes that it really holds, and the processor's seconds on its latest job."""
        with suppress(psutil.Error):
            if self._probe:
                seconds = sum(self._probe.cpu_times()[:2]) - self._seconds_before
                return self._probe.memory_info().rss, seconds
        return 0, 0.0

    def stop(self, cause: BaseException | None = None) -> None:
        """A running job ends with `cause`."""
        self._cause = cause or self._cause
        self.is_due_to_retire = self._is_stopped = True
        if self._probe:
            with suppress(psutil.Error):
                self._probe.kill()
        with suppress(RuntimeError):  # It was stopped before.
            self._thread.submit(self._clear_away)
        self._thread.shutdown(wait=False)

    def _start(self, theirs: Connection) -> None:
        with theirs:
            self._process.start()
        self._probe = psutil.Process(self._process.pid)

    def _clear_away(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.join()

    def _exchange(self, task: Task[Result], job: Any, uploads: Sequence[Upload]) -> Result:
        result: Result
        # The folder is ours, not the worker's, so it goes even if the worker is killed.
        with saved(uploads, self.owners) as files:
            try:
                if self._is_stopped:  # perhaps before its process had started
                    raise EOFError
                self._pipe.send((task, job, files))
                result, error = self._pipe.recv()
            except (EOFError, OSError):
                error = self._cause
        self.is_due_to_retire |= error is self._cause or isinstance(error, WorkerLost)
        if error:
            raise error
        return result


def _serve(pipe: Connection) -> None:
    # A native library's last words could quote a user's file.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    gc.set_threshold(100_000)  # Reading makes many objects, and hardly any cycles.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        os.nice(5)  # Typed answers come first.
    with suppress(EOFError):
        while True:
            pipe.send_bytes(_outcome(*pipe.recv()))


def _outcome(task: Task[Result], job: Any, files: list[LocalFile]) -> bytes:
    """The result and the error, pickled here so that a result that cannot be is a bug too."""
    try:
        return pickle.dumps((task(job, files), None))
    except Exception as error:
        return pickle.dumps((None, _reported(error)))


def _reported(error: Exception) -> Exception:
    if isinstance(error, Problem):
        return error
    if isinstance(error, OSError) and error.errno in _NO_ROOM:
        return problem(Cause.STORE_DOWN)
    return WorkerLost() if isinstance(error, MemoryError) else Bug(trace(error))
