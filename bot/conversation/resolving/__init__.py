"""Resolve: walk through a card's disputes in one message, and end with the final dataset."""

from dataclasses import replace

from bot.conversation import authority, jobs
from bot.conversation.resolving.steps import STEPS, show
from bot.conversation.resolving.walk import STEP, disputes_of, find, volunteer, walk_of
from bot.conversation.turn import Turn
from bot.lab.decisions import Way
from bot.problems import Cause, problem
from bot.store.records import Resolution

__all__ = ["STEP", "on_link", "on_resolve", "on_step"]


async def on_resolve(turn: Turn, recipe_id: str) -> None:
    request, recipe = turn.request, await jobs.recipe(turn, recipe_id)
    of = await turn.store.rounds.find(recipe.round_id) if recipe.round_id else None
    owner = of.organiser_id if of else recipe.user_id
    if not await authority.is_in_charge(turn, owner, request.chat_id):
        return
    await turn.acknowledge()
    disputes = await disputes_of(turn, recipe)
    new = Resolution(
        recipe.id,
        request.chat_id,
        request.thread_id,
        owner if owner > 0 else request.user_id,  # An anonymous admin has no private chat.
        turn.t.language,
        disputes.digest,
    )
    record = await turn.store.resolutions.open(new)
    await show(await walk_of(turn.as_message(), record))


async def on_link(turn: Turn, id_: str) -> None:
    """The third rater's way in, and the organiser's way out of a group's rate limit."""
    record = await find(turn, id_)
    if (
        record.way == Way.THIRD
        and record.chat_id > 0
        and record.organiser_id != turn.request.user_id
    ):
        await turn.store.resolutions.third_rater(id_, await volunteer(turn, record))
    await on_step(turn, id_, "show", "")


async def on_step(turn: Turn, id_: str, step: str, numbers: str) -> None:
    record, request, move = await find(turn, id_), turn.request, STEPS.get(step)
    third_rater = None if request.is_group else await turn.store.resolutions.third_rater(id_)
    is_third = request.user_id == third_rater
    if move is None or (is_third and not move.is_for_third_rater):
        raise problem(Cause.EXPIRED)
    is_let_in = is_third or (move.is_for_members and request.chat_id == record.chat_id)
    if not (is_let_in or await authority.is_in_charge(turn, record.organiser_id, record.chat_id)):
        return
    if not move.answers_its_tap:
        await turn.acknowledge()
    walk = replace(await walk_of(turn, record), is_blind=is_third)
    given = [int(number) for number in numbers.split(",") if number]
    try:
        await move.run(walk, given)
    except (IndexError, ValueError):  # A button's data can be forged.
        raise problem(Cause.EXPIRED) from None
