"""/new: build a table by questions."""

import re
from dataclasses import replace

from bot.conversation import calculate
from bot.conversation.turn import Turn
from bot.dialogue import BuildingTable
from bot.i18n import clip
from bot.lab.codebook import category_list
from bot.limits import MAX_TOTAL
from bot.reading import cells
from bot.reply import Reply, aside, example, text
from bot.store.records import Recipe

_MOST_CATEGORIES = 6


async def on_new(turn: Turn, words: str = "") -> None:
    await (on_answer(turn, BuildingTable(), words) if words else _ask(turn, BuildingTable()))


async def on_answer(turn: Turn, state: BuildingTable, words: str) -> None:
    if not state.categories:
        names = [re.sub('[;">#]', "", clip(name)) for name in category_list(words)]
        if not 2 <= len(set(names) - {""}) == len(names) <= _MOST_CATEGORIES:
            await _ask(
                turn, state, turn.t("I need 2 to {count} different names.", count=_MOST_CATEGORIES)
            )
            return
        places = [str(at + 1) for at in range(len(names))]
        # In `categories=`, these would point at the table's rows and not rename them.
        await _ask(turn, replace(state, categories=places if set(names) == set(places) else names))
        return
    count = cells.amount(words)
    if count is None or "%" in words or count != round(count) or not 0 <= count <= MAX_TOTAL:
        await _ask(turn, state, turn.t("I need one whole number, 0 or more."))
        return
    counts = [*state.counts, round(count)]
    if len(counts) < len(state.categories) ** 2:
        await _ask(turn, replace(state, counts=counts))
        return
    options = {"categories": ";".join(state.categories), "totals": "no"}
    request = turn.request
    await calculate.present(
        turn, Recipe(request.chat_id, request.user_id, " ".join(map(str, counts)), options=options)
    )
    await turn.set_dialogue(None)


async def _ask(turn: Turn, state: BuildingTable, complaint: str = "") -> None:
    t, names, asked = turn.t, state.categories, len(state.counts)
    if not names:
        question = t("Which categories could the two raters choose? Separate them with commas:")
        blocks = [text(complaint, question), example(f"{t('yes')}, {t('no')}")]
    else:
        first, second = (names[at] for at in divmod(asked, len(names)))
        question = t(
            "How many items did the first rater call “{first}” and the second “{second}”?",
            first=first,
            second=second,
        )
        if first == second:
            question = t("How many items did both raters call “{name}”?", name=first)
        blocks = [text(complaint, f"{asked + 1}/{len(names) ** 2}. {question}")]
    await turn.ask(
        Reply([*blocks, aside(t("{command} stops this.", command=turn.mention("cancel")))]), state
    )


async def on_cancel(turn: Turn, _: str) -> None:
    await turn.send(Reply([text(turn.t("Stopped."))]))
