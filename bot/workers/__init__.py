"""Heavy work runs in other processes, under caps on time and memory, and quick work goes first.

A job is slow if its files are large, or once it has used half a second of processor time. Slow
jobs may fill every worker but one. A job that turns out slow when they already do is stopped,
and waits its turn among them.
"""

import asyncio
import multiprocessing
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any, Generic
from weakref import WeakValueDictionary

from bot.problems import Cause, problem
from bot.workers.folders import Upload, erase_folders
from bot.workers.process import Result, Task, Worker, WorkerLost

__all__ = ["KEPT_SECONDS", "Result", "Task", "Upload", "Work", "Workers"]
KEPT_SECONDS = 300  # in memory, of a file and of what was made from it
_LARGE_BYTES = 1 << 18
_QUICK_SECONDS = 0.5
_WATCH_SECONDS = 0.02
_BYTES_PER_SECOND_OF_WAITING = 10_000  # Smaller files go first, but not for ever.


async def _no_files() -> Sequence[Upload]:
    return ()


@dataclass(frozen=True, eq=False)
class Work(Generic[Result]):
    task: Task[Result]
    job: Any
    user_id: int = 0
    senders: Collection[int] = ()  # other users whose data it holds
    size: int = 0
    fetch: Callable[[], Awaitable[Sequence[Upload]]] = _no_files

    @property
    def owners(self) -> set[int]:
        return {self.user_id, *self.senders}


class _TurnedOutSlow(Exception):
    pass


class _SlowLane:
    """One job's place among the slow ones, held until `held` closes."""

    def __init__(self, places: asyncio.Semaphore, held: AsyncExitStack) -> None:
        self._places, self._held = places, held
        self.is_entered = False

    @property
    def is_full(self) -> bool:
        return self._places.locked()

    async def enter(self) -> None:
        await self._held.enter_async_context(self._places)
        self.is_entered = True


class Workers:
    def __init__(self, size: int = 3, seconds: float = 60, megabytes: int = 1500) -> None:
        self._size, self._seconds, self._most_bytes = size, seconds, megabytes << 20
        self._idle: list[Worker] = []
        self._busy: set[Worker] = set()
        self._wanted: set[Work[Any]] = set()  # begun, and not stopped by /forget
        self._waiting: list[float] = []
        self._freed = asyncio.Condition()
        self._slow_places = asyncio.Semaphore(max(1, size - 1))
        self._users: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def start(self) -> None:
        """Have a worker ready before it is needed."""
        if not self._idle:
            self._idle.append(self._new_worker())

    async def run(self, work: Work[Result]) -> Result:
        """Run it after the user's earlier jobs. Its files are fetched only when its turn comes."""
        async with AsyncExitStack() as held:
            self._wanted.add(work)
            held.callback(self._wanted.discard, work)
            await held.enter_async_context(self._users.setdefault(work.user_id, asyncio.Lock()))
            lane, has_failed = _SlowLane(self._slow_places, held), False
            if work.size > _LARGE_BYTES:
                await lane.enter()
            uploads = await work.fetch()
            while True:
                try:
                    size = 0 if lane.is_entered else work.size
                    async with self._worker(size, work.user_id, has_failed) as own:
                        if work not in self._wanted:
                            raise problem(Cause.EXPIRED)
                        return await self._watched(own, work, uploads, lane)
                except _TurnedOutSlow:
                    await lane.enter()
                except WorkerLost:  # Only a fresh worker's failure is surely this job's.
                    if has_failed:
                        raise problem(Cause.TOO_HEAVY) from None
                    has_failed = True

    def expire(self) -> None:
        """Replace the workers that have held users' data for long enough, busy ones afterwards."""
        for worker in (*self._idle, *self._busy):
            worker.is_due_to_retire |= time.monotonic() - worker.used_since > KEPT_SECONDS
        self._retire(lambda worker: worker.is_due_to_retire)
        self.start()

    def forget(self, user_id: int | None) -> None:
        """Stop this user's jobs and erase what is left of their files. None is an unknown user."""
        self._wanted -= {work for work in self._wanted if user_id in work.owners}
        for worker in self._busy:
            worker.is_due_to_retire = True
            if user_id in worker.owners:
                worker.stop(problem(Cause.EXPIRED))
        self._retire(lambda worker: worker.is_used)
        if user_id is not None:
            erase_folders(user_id)

    def stop(self) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop(asyncio.CancelledError())
        self._idle = []

    def _new_worker(self) -> Worker:
        # A fork starts at once, but is safe only for a single job from a quiet process.
        if sys.platform == "linux" and self._size == 1:
            return Worker(multiprocessing.get_context("fork"))
        if sys.platform == "win32":
            return Worker(multiprocessing.get_context("spawn"))
        multiprocessing.set_forkserver_preload(["bot.workers.warm"])
        return Worker(multiprocessing.get_context("forkserver"))

    def _retire(self, is_due: Callable[[Worker], bool]) -> None:
        for worker in list(filter(is_due, self._idle)):
            self._idle.remove(worker)
            worker.stop()

    @asynccontextmanager
    async def _worker(self, size: int, user_id: int, must_be_fresh: bool) -> AsyncIterator[Worker]:
        place = time.monotonic() + size / _BYTES_PER_SECOND_OF_WAITING
        self._waiting.append(place)
        async with self._freed:
            try:
                await self._freed.wait_for(
                    lambda: len(self._busy) < self._size and place == min(self._waiting)
                )
            finally:
                self._waiting.remove(place)
                self._freed.notify_all()
            self._retire(lambda _: must_be_fresh)
            self._idle.sort(key=lambda each: user_id in each.owners)  # It may hold their study.
            worker = self._idle.pop() if self._idle else self._new_worker()
            self._busy.add(worker)
        try:
            yield worker
        finally:
            self._busy.remove(worker)
            self._idle.append(worker)
            self._retire(lambda each: each.is_due_to_retire)
            async with self._freed:
                self._freed.notify_all()

    async def _watched(
        self, worker: Worker, work: Work[Result], uploads: Sequence[Upload], lane: _SlowLane
    ) -> Result:
        deadline = time.monotonic() + self._seconds
        running = worker.run(work.task, work.job, uploads, work.owners)
        try:
            while not (await asyncio.wait([running], timeout=_WATCH_SECONDS))[0]:
                memory, processor_seconds = worker.usage()
                if memory > self._most_bytes:
                    raise WorkerLost
                if time.monotonic() > deadline:
                    raise problem(Cause.TOO_HEAVY)
                if processor_seconds > _QUICK_SECONDS and not lane.is_entered:
                    if lane.is_full:
                        raise _TurnedOutSlow
                    await lane.enter()
        except BaseException:
            worker.stop()
            await asyncio.gather(running, return_exceptions=True)  # until its files are gone
            raise
        return running.result()
