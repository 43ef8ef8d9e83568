"""The bot against the baseline, each in its own process, through the fake Bot API."""

import asyncio
import tempfile
from contextlib import AsyncExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil

from benchmarks.shapes import SHAPES, pair
from benchmarks.timing import print_row, shown
from tests.support.fake_telegram import FakeTelegram
from tests.support.people import Person
from tests.support.running import megabytes, process

USERS = count(1)


async def timed(telegram, text=None, **more):
    """The seconds until the first reply, and its text."""
    started = perf_counter()
    person = Person(telegram, next(USERS))
    person.post(text, **more)
    await telegram.until(lambda: person.heard, 120)
    return person.heard[0].at - started, [person.heard[0].text]


async def timed_shape(make, telegram, turn):
    return await timed(telegram, file=(f"{make.__name__}.csv", make(turn)))


async def tap(telegram, file):
    person = Person(telegram, next(USERS))
    card = await person.say(file=file)
    await asyncio.sleep(0.5)
    started = perf_counter()
    return (await person.tap(card, "Details")).at - started


def agree(theirs, ours):
    """Our card shows the peer's value, to two decimals or to four."""
    value = float(theirs.removeprefix("κ = "))
    return f"{value:.4f}" in ours or f"{value:.2f}".lstrip("0") in ours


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
    return max(time for time, _ in replies), [text for _, [text] in replies]


async def compare():
    file = "pair.csv", pair()
    trials = [
        *((work, 5, partial(timed_shape, make)) for work, make in SHAPES.items()),
        (
            "Slowest typed reply while that file is handled",
            3,
            lambda t, _: file_and_bystanders(t, file),
        ),
        ("28 users at once, 50 ms of latency, last reply", 3, lambda t, _: burst(t)),
        (
            "One typed table on an idle bot",
            25,
            lambda t, n: timed(t, f"{40 + n} {10 + n} {5 + n} {45 + n}"),
        ),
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
        family = [bot := psutil.Process(ours.pid), *bot.children(recursive=True)]
        idle = sum(each.memory_full_info().pss for each in family) >> 20
        for work, rounds, trial in trials:
            times = [[], []]
            for turn in range(rounds):
                answers = []
                for server, taken in zip(servers, times, strict=True):
                    await asyncio.sleep(0.05 if rounds > 5 else 3)  # A workbook may follow a card.
                    time, answer = await trial(server, turn)
                    taken.append(time)
                    answers.append(answer)
                assert all(map(agree, *answers)), answers
            print_row(work, "baseline bot", *times)
        tapped = median([await tap(servers[1], file) for _ in range(3)])
        workers = psutil.Process(ours.pid).children(recursive=True)
        peak = max(megabytes(worker.pid, "VmHWM") for worker in workers)
    return (
        f"A tap on the 20 MB file's card: {shown(tapped)}.\n"
        f"Memory: {idle} MB for the idle bot with its workers, {peak} MB at a worker's peak."
    )
