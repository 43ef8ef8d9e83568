"""Time every feature at a usual size and at ten times that, in each front end that has it.

uv run --group benchmark python -m benchmarks.sweep [part of a row's name]
"""

import asyncio
import sys
import tempfile
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from time import perf_counter

import kappa
from benchmarks.library import WORDS, panel
from benchmarks.studies import STUDIES, as_csv, words
from benchmarks.timing import seconds, shown
from bot.conversation import working
from bot.reply import action
from tests.support.fake_telegram import FakeTelegram
from tests.support.people import AT, Person
from tests.support.rounds import join
from tests.support.running import running, settled

VIEWS = ("details", "report", "chart", "word", "disagreements", "export")
USERS = count(1)
MEMBERS = 40


@asynccontextmanager
async def warm_bot():
    working.LONG_WAIT_SECONDS = 600  # Its notice would pass for the reply.
    with tempfile.TemporaryDirectory() as folder:
        database = f"sqlite:///{folder}/bot.db"
        async with FakeTelegram() as telegram, running(telegram, database) as app:
            await taps(app, as_csv(words(30)), "")
            yield app


async def timed(app, person, act):
    """The seconds until the first reply, and that reply, once all that follows it is sent."""
    started = perf_counter()
    said = await person.after(act)
    taken = perf_counter() - started
    await settled(app)
    return taken, said


async def card_of(app, person, files, caption=""):
    """Each further file is a reply to the bot's request for it."""
    said = None
    for file in files:
        taken, said = await timed(app, person, partial(person.post, caption or None, file, said))
    assert "Details" in said.buttons or "Report" in said.buttons, said.text
    return taken, said


async def taps(app, files, caption):
    person = Person(app.telegram, next(USERS))
    first, card = await card_of(app, person, files, caption)
    recipe = card.buttons["Report"]["callback_data"].split("|")[1]
    presses = [partial(person.press, card, data=action("v", recipe, view, "")) for view in VIEWS]
    return [first, *[(await timed(app, person, press))[0] for press in presses]]


def in_terminal(files, caption):
    """From the start of the process to the first line that it prints."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files:
            (Path(folder) / name).write_bytes(content)
        command = [Path(sys.executable).with_name("kappa-bot"), "ask", caption]
        command += [f"--file={name}" for name, _ in files]
        with Popen(command, cwd=folder, stdout=PIPE, stderr=DEVNULL) as child:
            taken = seconds(child.stdout.readline)
            child.communicate()
        assert child.returncode == 0
        return taken


def in_library(frame, arguments):
    """Every result with its interval."""
    return seconds(lambda: repr(kappa.agreement(frame, **arguments)))


async def studies(app, chosen):
    columns = ("Data", "Size", "Card", *map(str.title, VIEWS), "Terminal", "Library")
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    for name, study in STUDIES.items():
        for size in (study.usual_size, 10 * study.usual_size) if chosen in name else ():
            files = study.files(frame := study.frame(size))
            times = [*await taps(app, files, study.caption), in_terminal(files, study.caption)]
            library = "" if study.arguments is None else shown(in_library(frame, study.arguments))
            print(
                f"| {name} | {size:,} | {' | '.join(map(shown, times))} | {library} |", flush=True
            )


async def rating_round(app, items):
    """A tap, the close and the first dispute of a round that its members have all but finished."""
    group, rounds = -next(USERS), app.store.rounds
    members = [Person(app.telegram, next(USERS), group=group) for _ in range(MEMBERS)]
    organiser, file = (
        members[0],
        ("items.txt", "\n".join(map("Answer {}".format, range(items))).encode()),
    )
    preview = await organiser.say(f"/round{AT} {', '.join(WORDS[:3])}", file=file)
    announcement = await organiser.tap(preview, "Start")
    screens = [await join(member, announcement) for member in members]
    [held] = await rounds.open_to(organiser.id)
    for item, row in enumerate(panel(items - 2, MEMBERS, k=3).tolist()):
        pairs = zip(members, row, strict=True)
        await asyncio.gather(
            *(rounds.rate(held.id, each.id, item, [label]) for each, label in pairs)
        )
    rater = organiser.within(None)
    tap, _ = await timed(app, rater, partial(rater.press, screens[0], WORDS[0]))
    warning, started = await organiser.tap(announcement, "Close the round"), perf_counter()
    organiser.press(warning, "Close anyway")
    [card] = await app.telegram.until(
        lambda: [s for s in organiser.heard if "Details" in s.buttons], 30
    )
    close = perf_counter() - started
    await settled(app)
    resolve, _ = await timed(app, organiser, partial(organiser.press, card, "Resolve"))
    return {"A round of 40: a tap": tap, "Its close": close, "Resolve": resolve}


async def commands(app, items):
    person = Person(app.telegram, next(USERS))
    _, card = await card_of(app, person, as_csv(words(20 * items)))
    marked = "name,a,b,c,d,kappa\n" + "".join(f"S{n},{n + 9},7,11,20,0.5\n" for n in range(items))
    acts = {
        "A follow-up on 20 times the items": partial(person.post, "count maybe as include"),
        "`/compare` with as many": partial(person.post, "/compare", as_csv(words(20 * items + 1))[0], card),
        "`/check` of a class's answers": partial(person.post, "/check", ("class.csv", marked.encode())),
        "Typed ratings": partial(person.post, "\n".join(" ".join(row) for row in letters(items))),
        "`/plan`, for about that many": partial(person.post, f"/plan kappa=0.7 width={3 / items**0.5:.2f}"),
    }  # fmt: skip
    return {name: (await timed(app, person, act))[0] for name, act in acts.items()}


def letters(items):
    return [["yn"[label] for label in row] for row in panel(items, 2, k=2).T]


async def main(chosen=""):
    async with warm_bot() as app:
        await studies(app, chosen)
        print("\n| Through Telegram | 50 items | 500 items |\n|---|---|---|")
        small, large = [await commands(app, n) | await rating_round(app, n) for n in (50, 500)]
        for name, taken in small.items():
            print(f"| {name} | {shown(taken)} | {shown(large[name])} |")


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
