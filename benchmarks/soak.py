"""Send mixed updates to the real process while Telegram fails and the process is killed.

uv run python -m benchmarks.soak [UPDATES]
"""

import asyncio
import random
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks import shapes
from tests.support.fake_telegram import SENDING, FakeTelegram, Refusal
from tests.support.people import AT, Person
from tests.support.running import megabytes, process

TEXTS = ["{} 10 5 45"] * 8 + ["{} 2 3 / 1 3 2 / 0 1 3", "po=0.{} pe=0.1", "A: y n {0}\nB: y y {0}", "{} 1", "/help", "/check {} 7 11 20 = 0.6"]  # fmt: skip
FILES = [b"id,Ana,Rui\n1,y,y\n2,y,n\n3,n,n\n4,y,y\n", b"%PDF-1.7", b"3,1,1\n2,3,2\n1,1,3\n"]
LARGE = [shapes.panel, shapes.crowd, shapes.variables, shapes.pair]
BATCH = 250


def send(telegram, chance, large):
    """One update, and the id of the message that its reply must quote, if it needs one."""
    person, roll = (
        Person(telegram, chance.randrange(1, 2000), chance.choice(["en", "fr", "ru"])),
        chance.random(),
    )
    cards = [said for said in person.heard if len(said.buttons) > 4]
    if roll < 0.01:
        return telegram.push(message={"broken": True})
    if roll < 0.15 and cards:
        person.press(cards[-1], next(iter(cards[-1].buttons)))
        return None
    if roll > 0.998:
        return person.post(file=("large.csv", chance.choice(large)))["message_id"]
    if roll > 0.97:
        return person.post(file=("r.csv", chance.choice(FILES)))["message_id"]
    if roll > 0.92:
        return person.within(-chance.randrange(1, 300)).post(f"/kappa{AT} 40 10 5 45")["message_id"]
    return person.post(chance.choice(TEXTS).format(chance.randrange(10, 99)))["message_id"]


async def soak(total):
    chance, faults, asked = random.Random(0), Counter(), set()

    large = [make() for make in LARGE]

    def fault(method, _):
        if method in (*SENDING, "getUpdates", "getFile") and chance.random() < 0.02:
            error = chance.choice(
                [
                    Refusal(502, "Bad Gateway"),
                    ConnectionError(),
                    Refusal(429, "Too Many Requests", retry_after=1),
                ]
            )
            faults[getattr(error, "code", "dropped")] += 1
            raise error

    def replies():
        return Counter(said.replies_to for chat in telegram.chats.values() for said in chat)

    async def answered(all_but):
        for _ in range(600):
            if len(asked - replies().keys()) <= all_but:
                return
            await asyncio.sleep(0.1)

    with tempfile.TemporaryDirectory() as folder:
        async with FakeTelegram() as telegram:
            telegram.fault, memory = fault, []
            # Two short lives end in kill -9; the long last one shows whether memory grows.
            for share in (0.1, 0.1, 0.8):
                async with process(
                    telegram, f"sqlite:///{folder}/bot.db", Path(folder) / "log"
                ) as bot:
                    memory.clear()
                    for _ in range(round(total * share / BATCH)):
                        asked |= {send(telegram, chance, large) for _ in range(BATCH)} - {None}
                        await answered(all_but=BATCH // 2)
                        memory.append(megabytes(bot.pid))
                    if share < 0.5:
                        bot.kill()
                    else:
                        await answered(all_but=0)
    counts, said = replies(), [each.text for chat in telegram.chats.values() for each in chat]
    print(
        f"Apologies: {sum('went wrong' in text or 'more time or memory' in text for text in said)}."
    )
    print(
        f"{total:,} updates, 2 kills, faults {dict(faults)}, {len(telegram.violations)} invalid calls"
    )
    print(
        f"Replies lost: {len(asked - counts.keys())}. Repeated: {sum(counts[n] > 1 for n in asked)}."
    )
    print(
        f"Memory: {memory[0]} MB at the start, {memory[len(memory) // 2]} MB halfway, {memory[-1]} MB at the end."
    )


if __name__ == "__main__":
    asyncio.run(soak(int(sys.argv[1]) if sys.argv[1:] else 20_000))
