"""/compare: two tables, two files, or a card and other data."""

import re
from contextlib import suppress
from dataclasses import replace

from bot.classroom.homework import table_in
from bot.conversation import calculate, working
from bot.conversation.turn import Turn
from bot.limits import FEWEST_CELLS
from bot.options import split_options
from bot.problems import Cause, problem
from bot.reading.prose.extract import extract
from bot.reading.prose.wishes import could_be_a_wish
from bot.store.records import Recipe, StoreError

_VERSUS = re.compile(r"\s(?:vs\.?|v\.?|versus|and|y|et|e|und|и|x|×|&)\s|\n\s*\n", re.IGNORECASE)
_RECENT_CARDS = 10


async def on_compare(turn: Turn, words: str) -> None:
    request, quoted = turn.request, turn.request.quoted
    options, data = split_options(words)
    blank = Recipe(request.chat_id, request.user_id, options=options, typed=options)
    card, halves = await calculate.quoted_recipe(turn), _halves(data)
    files = [*(quoted.files if quoted else ()), *request.files]
    wish = ""
    if len(files) == 2:
        first, second = (replace(blank, files=[file]) for file in files)
    elif halves and not files:
        wish = await working.in_worker(turn, _words_around_tables, halves)
        first, second = (replace(blank, text=half) for half in halves)
    elif card and (data or files):
        first, second = card, replace(blank, text="" if files else data, files=files)
    elif card and (other := await _other_card(turn, card)):
        first, second = other
        second = replace(second.copied_by(request.user_id), options={**second.options, **options})
    else:
        raise problem(Cause.BAD_COMPARISON)
    first = replace(
        first,
        options={name: value for name, value in first.options.items() if name != "items"},
        steps=(),
        against=None,
    )
    second = second.holding(*first.owners, quoted.user_id if quoted else None)
    await calculate.present(turn, replace(second, against=first), wish=wish)


def _words_around_tables(halves: list[str], _: object) -> str:
    """Refuses a half that is no table."""
    for half in halves:
        table_in(half, Cause.BAD_COMPARISON)
    around = (extract(half, is_table=True).around for half in halves)
    return ". ".join(words for words in around if could_be_a_wish(words.strip()))


async def _other_card(turn: Turn, card: Recipe) -> tuple[Recipe, Recipe] | None:
    """This card and the user's latest of other data, the older first."""
    request, chats = turn.request, turn.store.chats
    with suppress(StoreError):
        for each in await chats.latest_cards(request.chat_id, request.user_id, _RECENT_CARDS):
            other = await chats.recipe(each.recipe_id or "", request.chat_id)
            if (
                other
                and not other.against
                and (other.text, [*other.files], other.round_id)
                != (card.text, [*card.files], card.round_id)
            ):
                is_older = (
                    request.quoted is not None and each.message_id < request.quoted.message_id
                )
                return (other, card) if is_older else (card, other)
    return None


def _halves(words: str) -> list[str]:
    rows = [line.split("|") for line in words.splitlines()]
    if (
        rows[1:]
        and all(len(row) == 2 and len(row[0].split()) == len(rows) for row in rows)
        and not _VERSUS.search(words)
    ):
        # Side by side; but two such lines could as well be a table each.
        return ["\n".join(side) for side in zip(*rows, strict=True)] if rows[2:] else []
    for parts in (
        _VERSUS.split(words),
        words.splitlines(),
        words.split(";"),
        words.split("|"),
        words.split("/"),
    ):
        sizes = [len(re.findall(r"\d+|[^\W\d]+", part)) for part in parts]
        if len(parts) == 2 and min(sizes) >= FEWEST_CELLS:
            return parts
    if len(numbers := words.split()) == 2 * FEWEST_CELLS:
        return [" ".join(numbers[:FEWEST_CELLS]), " ".join(numbers[FEWEST_CELLS:])]
    return []
