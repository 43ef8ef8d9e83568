"""Time every layout, format and view at a usual size and at ten times that.

uv run python -m benchmarks.sweep
"""

import asyncio
import io
import json
import tempfile
from time import perf_counter

import xlsxwriter

from benchmarks.timing import seconds, shown
from tests.support.asking import as_csv, ask, study
from tests.support.fake_telegram import FakeTelegram
from tests.support.people import AT, Person
from tests.support.rounds import join
from tests.support.running import running

VIEWS = ("card", "details", "report", "chart", "word", "disagreements", "export")
WORDS = ["include", "exclude", "maybe"]


def wide(rows):
    header = ["id", *(f"coder {n}" for n in range(len(rows[0])))]
    return [header, *([n + 1, *row] for n, row in enumerate(rows))]


def workbook(rows):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return stream.getvalue()


def long(items):
    rows = enumerate(study(items, 3, WORDS))
    return [
        ["item", "rater", "label"],
        *([f"i{n}", r, x] for n, row in rows for r, x in enumerate(row)),
    ]


def per_rater(items):
    rows = study(items, 2, WORDS)
    return [
        as_csv([["id", "label"], *([f"i{n}", row[r]] for n, row in enumerate(rows))])
        for r in (0, 1)
    ]


def attributes(count):
    each = [study(200, 2, ["0", "1"], seed) for seed in range(count)]
    header = [f"code{n}_{rater}" for n in range(count) for rater in ("rater1", "rater2")]
    return [header, *([label for rows in each for label in rows[item]] for item in range(200))]


def form(items):
    columns = zip(*study(items, 20, WORDS), strict=True)
    return [
        ["rater", *(f"Q{n}" for n in range(items))],
        *([f"R{n}", *c] for n, c in enumerate(columns)),
    ]


def measurements(items):
    return wide([[n * 0.37 + (n * r % 7) / 3 for r in (1, 2, 3)] for n in range(items)])


WORK = {
    "CSV, items": (10_000, lambda n: [as_csv(wide(study(n, 2, WORDS)))]),
    "XLSX, items": (5000, lambda n: [workbook(wide(study(n, 2, WORDS)))]),
    "JSON Lines, items": (5000, lambda n: ["\n".join(json.dumps({"a1": a, "a2": b}) for a, b in study(n, 2, WORDS))]),
    "Long form, items": (10_000, lambda n: [as_csv(long(n))]),
    "A file per rater, items": (10_000, lambda n: per_rater(n)),
    "Raters in rows, items": (100, lambda n: [as_csv(form(n))]),
    "Votes per category, items": (10_000, lambda n: [as_csv([WORDS, *([*map(r.count, WORDS)] for r in study(n, 5, WORDS))])]),
    "Measurements, items": (5000, lambda n: [as_csv(measurements(n))]),
    "Raters": (6, lambda n: [as_csv(wide(study(1000, n, WORDS)))]),
    "Categories": (20, lambda n: [as_csv(wide(study(5000, 2, [f"c{c}" for c in range(n)])))]),
    "Attributes": (12, lambda n: [as_csv(attributes(n))]),
}  # fmt: skip


async def rating_round(items):
    """One tap and the close of a round that 40 members have all but finished."""
    with tempfile.TemporaryDirectory() as folder:
        async with (
            FakeTelegram() as telegram,
            running(telegram, f"sqlite:///{folder}/bot.db") as app,
        ):
            members = [Person(telegram, n, group=-1) for n in range(1, 41)]
            file = "items.txt", "\n".join(f"Answer {n}" for n in range(items)).encode()
            preview = await members[0].say(f"/round{AT} {', '.join(WORDS)}", file=file)
            announcement = await members[0].tap(preview, "Start")
            screens = [await join(member, announcement) for member in members]
            [held] = await app.store.rounds.open_to(1)
            for item, row in enumerate(study(items - 2, 40, range(3))):
                await asyncio.gather(
                    *(app.store.rounds.rate(held.id, n, item, [c]) for n, c in enumerate(row, 1))
                )
            started = perf_counter()
            await members[0].within(None).tap(screens[0], WORDS[0])
            tapped = perf_counter()
            members[0].press(await members[0].tap(announcement, "Close the round"), "Close anyway")
            await telegram.until(lambda: any("Details" in s.buttons for s in members[0].heard), 30)
            return tapped - started, perf_counter() - tapped


def main():
    ask("40 10 5 45", view="chart")
    print("| Data | Size | " + " | ".join(VIEWS) + " |\n" + "|---" * (len(VIEWS) + 2) + "|")
    for name, (usual, make) in WORK.items():
        for size in (usual, 10 * usual):
            files = make(size)
            assert ask("", *files).status == "result", name
            times = [seconds(lambda: ask("", *files, view=view, figures=False)) for view in VIEWS]  # noqa: B023
            print(f"| {name} | {size:,} | " + " | ".join(map(shown, times)) + " |", flush=True)
    for items in (50, 500):
        tap, close = map(shown, asyncio.run(rating_round(items)))
        print(f"A round of 40 raters and {items} items: a tap {tap}, the close {close}.")


if __name__ == "__main__":
    main()
