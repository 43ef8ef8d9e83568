"""The bot against the baseline, each in its own process, through the fake Bot API."""

import asyncio
import re
import tempfile
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from time import perf_counter

from benchmarks.library import WORDS, panel
from benchmarks.timing import print_row
from tests.support.fake_telegram import FakeTelegram
from tests.support.people import Person
from tests.support.running import megabytes, process

USERS = count(1)


def large_file():
    rows = WORDS[panel(850_000, 2, k=3)].tolist()
    lines = (f"R{n:06},{first},{second}\n" for n, (first, second) in enumerate(rows))
    return "screening.csv", ("id,reviewer 1,reviewer 2\n" + "".join(lines)).encode()


def children(pid):
    listed = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for path in listed for child in path.read_text().split()]


async def timed(telegram, text=None, **more):
    """The seconds until the reply, and the kappa in it."""
    started = perf_counter()
    said = await Person(telegram, next(USERS)).say(text, **more)
    return said.at - started, re.search(r"κ = \S+", said.text)[0]


async def file_and_bystanders(telegram, file):
    """The file's time, and the slowest of the tables typed every 50 ms meanwhile."""
    work, typed = asyncio.create_task(timed(telegram, file=file)), []
    while not work.done():
        await asyncio.sleep(0.05)
        typed.append(asyncio.create_task(timed(telegram, "40 10 5 45")))
    return max(await asyncio.gather(*typed))


async def burst(telegram):
    telegram.latency = 0.05
    await timed(telegram, "1 2 3 4")  # The poll that is waiting has no latency yet.
    await asyncio.sleep(1.1)
    replies = await asyncio.gather(*(timed(telegram, f"{n + 20} 10 5 45") for n in range(28)))
    telegram.latency = 0
    return max(time for time, _ in replies), [value for _, value in replies]


async def compare():
    file = large_file()
    trials = [
        ("20 MB CSV of 850,000 rows, update to card", 5, lambda t: timed(t, file=file)),
        (
            "Slowest typed reply while that file is handled",
            3,
            lambda t: file_and_bystanders(t, file),
        ),
        ("28 users at once, 50 ms of latency, last reply", 3, burst),
        ("One typed table on an idle bot", 25, lambda t: timed(t, "40 10 5 45")),
    ]
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        servers = [await stack.enter_async_context(FakeTelegram()) for _ in range(2)]
        baseline = [str(Path(__file__).with_name("baseline_bot.py"))]
        await stack.enter_async_context(process(servers[0], "", folder / "log", baseline))
        database, defaults = f"sqlite:///{folder}/bot.db", {"workers": 3, "messages_per_second": 30}
        ours = await stack.enter_async_context(
            process(servers[1], database, folder / "log", **defaults)
        )
        for server in servers:
            await timed(server, "40 10 5 45")
        await asyncio.sleep(6)
        idle = megabytes(ours.pid)
        for work, rounds, trial in trials:
            times = [[], []]
            for _ in range(rounds):
                answers = []
                for server, taken in zip(servers, times, strict=True):
                    await asyncio.sleep(0.05)
                    time, answer = await trial(server)
                    taken.append(time)
                    answers.append(answer)
                assert answers[0] == answers[1], answers
            print_row(work, "baseline bot", *times)
        peak = max(megabytes(pid, "VmHWM") for pid in children(ours.pid))
    return f"Memory: {idle} MB for the idle main process, {peak} MB at a worker's peak."
