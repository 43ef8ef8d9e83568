"""A member's side of a round: one item at a time, in private."""

import random

from bot.conversation.turn import Turn
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, in_rows, text, title
from bot.store.records import Round

RATE, UNDO = "r", "u"
_SKIPPED = "skipped"
Answers = dict[int, int | None]


async def on_resume(turn: Turn, round_id: str) -> None:
    if joined := await _membership(turn, round_id):
        await _show_next(turn, *joined)


async def on_rating(turn: Turn, round_id: str, item: str, category: str) -> None:
    if joined := await _membership(turn, round_id):
        found, answers = joined
        chosen = int(category) if category else None
        if int(item) >= found.size or (chosen or 0) >= len(found.categories):
            raise problem(Cause.EXPIRED)
        is_open = await turn.store.rounds.rate(round_id, turn.request.user_id, int(item), chosen)
        await (_show_next(turn, found, {int(item): chosen} | answers) if is_open else _closed(turn))


async def on_undo(turn: Turn, round_id: str, which: str) -> None:
    """The button names its item, so a double tap undoes only that one."""
    if joined := await _membership(turn, round_id):
        found, answers = joined
        undone = [
            i for i, c in answers.items() if str(i) == which or (which == _SKIPPED and c is None)
        ]
        is_open = await turn.store.rounds.undo(round_id, turn.request.user_id, undone)
        rest = {item: category for item, category in answers.items() if item not in undone}
        await (_show_next(turn, found, rest) if is_open else _closed(turn))


async def _membership(turn: Turn, round_id: str) -> tuple[Round, Answers] | None:
    found = await turn.store.rounds.find(round_id)
    if found is None or turn.request.is_group:
        raise problem(Cause.EXPIRED)
    answers = await turn.store.rounds.answers(round_id, turn.request.user_id)
    if answers is None:
        await turn.send(Reply([text(turn.t("Join with the button in the group first."))]))
    elif found.is_closed:
        await _closed(turn)
    else:
        return found, answers
    return None


async def _closed(turn: Turn) -> None:
    await turn.show(Reply([text(turn.t("This round is closed."))]))


async def _show_next(turn: Turn, of: Round, answers: Answers) -> None:
    t = turn.t
    order = random.Random(f"{of.id} {turn.request.user_id}").sample(range(of.size), of.size)
    place = next((at for at, item in enumerate(order) if item not in answers), of.size)
    undo = [Button(t("‹ Undo"), action(UNDO, of.id, order[place - 1]))] * (place > 0)
    if place == of.size:
        skipped = list(answers.values()).count(None)
        again = [Button(t("Rate the skipped ones"), action(UNDO, of.id, _SKIPPED))] * (skipped > 0)
        done = t(
            "That was the last item. Thank you! The result appears in the group when the round "
            "closes."
        )
        await turn.show(Reply([text(done)], [undo + again]))
        return
    item = order[place]
    choices = [Button(name, action(RATE, of.id, item, at)) for at, name in enumerate(of.categories)]
    rows = in_rows(choices, 1 if max(map(len, of.categories)) > 16 else 2)
    blocks = [title(f"{place + 1}/{of.size}"), text(await turn.store.rounds.item_text(of.id, item))]
    await turn.show(
        Reply(blocks, [*rows, [*undo, Button(t("Skip ›"), action(RATE, of.id, item, ""))]])
    )
