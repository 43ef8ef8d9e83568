"""Replay the conversations in transcripts/: `>` lines are typed, `> [Label]` is a tap.

Each file is named after its user's language tag. What follows a `>` line is the whole reply.
"""

import re
from pathlib import Path

import pytest

from tests.support.people import Person

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").glob("*.txt"))


async def replay(person, script):
    said, lines = None, []
    for typed in re.findall(r"^> (.*)$", script, re.MULTILINE):
        is_tap = re.fullmatch(r"\[[^[]*\]", typed)
        said = await (
            person.tap(said, typed[1:-1]) if is_tap else person.say(typed.replace(" ⏎ ", "\n"))
        )
        buttons = " ".join(f"[{label}]" for label in said.buttons)
        lines.append("\n\n".join(filter(None, [f"> {typed}", said.text, buttons])))
    return "\n\n".join(lines) + "\n"


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
async def test_transcript(app, telegram, path, request):
    script = path.read_text(encoding="utf-8")
    replayed = await replay(Person(telegram, 1, path.stem), script)
    if request.config.getoption("--rewrite-transcripts"):
        path.write_text(replayed, encoding="utf-8")
    assert replayed == script
