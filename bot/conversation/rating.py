"""A member's side of a round: one item at a time, in private."""

import random
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import cards
from bot.conversation.turn import Turn
from bot.dialogue import WritingNote
from bot.lab.round import Member, Round
from bot.presentation import rounds as shown
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, aside, in_rows, text, title

RATE, UNDO, RESUME, NOTE, CODEBOOK = "r", "u", "resume", "note", "codebook"
_SKIPPED = "skipped"
_SHORT_DEFINITIONS = 300  # Longer ones are behind a button, and not under every item.
_LONGEST_NOTE = 500
_MOST_OFFERED = 10
_SHORT_CAPTION = 300  # A longer item leaves a picture's caption no room for definitions.
_LONGEST_HALF_WIDTH_BUTTON = 16


async def offer_open_rounds(turn: Turn, others: Sequence[Button]) -> bool:
    """Resume the one open round, or ask which. False if there is none."""
    joined = await turn.store.rounds.open_to(turn.request.user_id)
    if len(joined) == 1:
        await on_resume(turn, joined[0].id, others=others)
    elif joined:
        rows = [
            [Button(shown.name_of(each, turn.t), action(RESUME, each.id))]
            for each in joined[:_MOST_OFFERED]
        ]
        await cards.show(turn, Reply([text(turn.t("Which round?"))], [*rows, others]))
    return bool(joined)


async def on_resume(
    turn: Turn, round_id: str, welcome: str = "", others: Sequence[Button] = ()
) -> None:
    if joined := await _membership(turn, round_id):
        screen = await _screen(turn, *joined)
        screen = replace(
            screen, blocks=[*screen.blocks, aside(welcome)], buttons=[*screen.buttons, others]
        )
        await turn.step(screen)


async def on_rating(turn: Turn, round_id: str, item: str, answers: str) -> None:
    """The button carries the item's answers so far. They are stored once they are complete."""
    if not (joined := await _membership(turn, round_id)):
        return
    found, member = joined
    chosen = [int(answer) for answer in answers.split(",") if answer]
    sizes = [len(question.categories) for question in found.questions]
    is_offered = len(chosen) <= len(sizes) and all(
        at < size for at, size in zip(chosen, sizes, strict=False)
    )
    if int(item) not in found.items_of(member.seat) or not is_offered:
        raise problem(Cause.EXPIRED)
    if 0 < len(chosen) < len(sizes):
        await turn.step(await _screen(turn, found, member, {int(item): chosen}))
    elif await turn.store.rounds.rate(round_id, member.user_id, int(item), chosen):
        given = {int(item): chosen or None, **member.answers}
        await turn.step(await _screen(turn, found, replace(member, answers=given)))
    else:
        await _closed(turn)


async def on_undo(turn: Turn, round_id: str, which: str) -> None:
    """The button names its item, so a double tap undoes only that one."""
    if not (joined := await _membership(turn, round_id)):
        return
    found, member = joined
    undone = [
        i for i, c in member.answers.items() if str(i) == which or (which == _SKIPPED and c is None)
    ]
    if await turn.store.rounds.undo(round_id, member.user_id, undone):
        rest = {item: chosen for item, chosen in member.answers.items() if item not in undone}
        await turn.step(await _screen(turn, found, replace(member, answers=rest)))
    else:
        await _closed(turn)


async def on_note(turn: Turn, round_id: str, item: str) -> None:
    if await _membership(turn, round_id):
        prompt = turn.t("Type your note on this item. It is shown after the close.")
        await turn.ask(Reply([text(prompt)]), WritingNote(round_id, int(item)))


async def on_note_text(turn: Turn, state: WritingNote, words: str) -> None:
    if not 0 < len(words) <= _LONGEST_NOTE:
        await turn.notify(
            turn.t("A note is text of up to {count} characters.", count=_LONGEST_NOTE)
        )
        return
    await turn.store.rounds.note(state.round, turn.request.user_id, state.item, words)
    await turn.set_dialogue(None)
    await on_resume(turn, state.round)


async def on_codebook(turn: Turn, round_id: str) -> None:
    if joined := await _membership(turn, round_id):
        for block in shown.codebook(joined[0], turn.t):
            await turn.send(Reply([block]))


async def _membership(turn: Turn, round_id: str) -> tuple[Round, Member] | None:
    found = await turn.store.rounds.find(round_id)
    if found is None or not found.is_started or turn.request.is_group:
        raise problem(Cause.EXPIRED)
    own = await turn.store.rounds.members(round_id, user_id=turn.request.user_id)
    if not own:
        await turn.send(Reply([text(turn.t("Join with the button in the group first."))]))
    elif found.is_closed:
        await _closed(turn)
    else:
        return found, own[0]
    return None


async def _closed(turn: Turn) -> None:
    await turn.step(Reply([text(turn.t("This round is closed."))]))


async def _screen(
    turn: Turn, of: Round, member: Member, begun: dict[int, list[int]] | None = None
) -> Reply:
    t, own = turn.t, of.items_of(member.seat)
    order = random.Random(f"{of.id} {member.user_id}").sample(own, len(own))
    place = next((at for at, item in enumerate(order) if item not in member.answers), len(order))
    undo = [Button(t("‹ Undo"), action(UNDO, of.id, order[place - 1]))] if place else []
    if place == len(order):
        return _last_screen(turn, of, member, undo)
    item = order[place]
    chosen = (begun or {}).get(item, [])
    question, [about] = of.questions[len(chosen)], await turn.store.rounds.items(of.id, item=item)
    choices = [
        Button(name, action(RATE, of.id, item, ",".join(map(str, [*chosen, at]))))
        for at, name in enumerate(question.categories)
    ]
    defined = shown.definitions(question, t)
    is_short = len("".join(defined)) <= _SHORT_DEFINITIONS and not (
        about.media and len(str(about.fields)) > _SHORT_CAPTION
    )
    asked = f"{len(chosen) + 1}. {question.text}" if of.questions[1:] else question.text
    note = f"✎ {member.notes[item]}" if item in member.notes else ""
    blocks = [
        title(f"{place + 1}/{len(order)}"),
        text(shown.item_text(about.fields, t)),
        title(asked),
        aside(*(defined if is_short else ()), note),
    ]
    moves = [Button(t("‹ Undo"), action(RESUME, of.id))] if chosen else undo
    moves += [
        Button(t("Note"), action(NOTE, of.id, item)),
        Button(t("Skip ›"), action(RATE, of.id, item, "")),
    ]
    more = [] if is_short else [Button(t("Definitions"), action(CODEBOOK, of.id))]
    are_long = max(map(len, question.categories)) > _LONGEST_HALF_WIDTH_BUTTON
    rows = in_rows(choices, 1 if are_long else 2)
    return Reply(blocks, [*rows, moves, more], media=about.media)


def _last_screen(turn: Turn, of: Round, member: Member, undo: list[Button]) -> Reply:
    t, skipped = turn.t, list(member.answers.values()).count(None)
    again = [Button(t("Rate the skipped ones"), action(UNDO, of.id, _SKIPPED))] if skipped else []
    if 2 * skipped >= len(member.answers):
        words = t("You skipped half of the items or more, so you do not count as finished.")
    elif of.is_by_link:
        words = t("That was the last item. Thank you! The organiser gets the result.")
    else:
        words = t(
            "That was the last item. Thank you! The result appears in the group when the round "
            "closes."
        )
    return Reply([text(words)], [undo + again])
