"""Data in, card out; and the card's buttons."""

import re
from contextlib import suppress
from dataclasses import replace

from bot import pipeline
from bot.conversation import round_results
from bot.conversation.turn import Turn
from bot.options import split_options, updated
from bot.pipeline import Job, Outcome
from bot.presentation.problems import TABLE
from bot.problems import Cause, Problem, problem
from bot.reply import Reply, aside, example, text
from bot.request import Kind
from bot.store.records import Recipe, StoreError, new_id


async def on_data(turn: Turn, words: str) -> None:
    request, quoted = turn.request, turn.request.quoted
    if request.is_cut:
        raise problem(Cause.CUT_PASTE)
    options, data = split_options(words)
    recipe = Recipe(request.chat_id, request.user_id, options=options, typed=options)
    earlier = await quoted_recipe(turn)
    if request.files:
        recipe = replace(recipe, files=request.files)
        if quoted and quoted.files:
            recipe = replace(recipe, files=[*quoted.files, *request.files]).holding(quoted.user_id)
        elif earlier and earlier.wants_more_files:
            recipe = replace(recipe, files=[*earlier.files, *request.files])
            recipe = recipe.holding(earlier.user_id, *earlier.senders)
    elif request.has_other_media and not any(map(str.isdecimal, data)):
        raise problem(Cause.NOT_DATA)
    elif data:
        recipe = replace(recipe, text=data)
    elif earlier and options:
        recipe = _changed(turn, earlier, options)
    elif quoted and (quoted.files or quoted.text):
        theirs, data = split_options(re.sub(r"^/\w+(@\w+)?", "", quoted.text))
        data = "" if quoted.files else data
        recipe = replace(
            recipe, text=data, files=quoted.files, options=theirs | options, typed=theirs | options
        ).holding(quoted.user_id)
    else:
        prompt = turn.t("Reply to this message with your counts or your file. For example:")
        await turn.send(Reply([text(prompt), example(TABLE)], awaits_text=True))
        return
    if before := await _edited_recipe(turn):
        if set(recipe.files) < set(before.files) and recipe.files:  # one caption of an album
            recipe = replace(recipe, files=before.files).holding(*before.senders)
        typed = before.typed
        if typed is None:
            typed = {name: value for name, value in before.options.items() if "#" not in value}
        # Telegram also reports edits that change nothing; they must not undo a correction.
        if (before.text, [*before.files], typed) == (recipe.text, [*recipe.files], recipe.options):
            return
    await present(turn, recipe, recipe.options.get("view", "card").lower())


async def on_view(turn: Turn, recipe_id: str, view: str, part: str) -> None:
    await present(
        turn, await _recipe(turn, recipe_id), view, int(part) if part else None, is_new=False
    )


async def on_choice(turn: Turn, recipe_id: str, index: str) -> None:
    recipe = await _recipe(turn, recipe_id)
    if int(index) >= len(recipe.steps):
        raise problem(Cause.EXPIRED)
    changes, view = recipe.steps[int(index)]
    await present(turn, _changed(turn, recipe, changes), view)


async def on_rename(turn: Turn, recipe_id: str, number: str) -> None:
    await _recipe(turn, recipe_id)
    prompt = Reply([text(turn.t("Type the category's new name."))])
    await turn.ask(prompt, {"name": "rename", "recipe": recipe_id, "category": number})


async def on_new_name(turn: Turn, words: str) -> None:
    state = turn.dialogue or {}
    rule = f"#{state['category']}>{' '.join(words.replace(';', ',').split())[:100]};"
    try:
        await present(turn, _changed(turn, await _recipe(turn, state["recipe"]), {"merge": rule}))
    finally:
        await turn.set_dialogue(None)


async def on_inline(turn: Turn) -> None:
    """Nothing is stored, so these cards have no buttons."""
    results: list[Reply] = []
    with suppress(Problem):
        options, data = split_options(turn.request.text)
        outcome = await _compute(
            turn, Recipe(0, turn.request.user_id, data, options=options), Job()
        )
        if outcome.status == "result":
            results = [Reply(outcome.replies[0].blocks), Reply([text(outcome.line)])]
    await turn.channel.answer_inline(turn.request, results, turn.t("Type four counts: 40 10 5 45"))


async def present(
    turn: Turn, recipe: Recipe, view: str = "card", part: int | None = None, is_new: bool = True
) -> None:
    next_id = recipe.id if is_new else new_id()
    outcome = await _compute(
        turn, recipe, Job(view=view, part=part, recipe_id=recipe.id, next_id=next_id)
    )
    if turn.is_chatter(outcome.cause):
        return
    first, *rest = outcome.replies
    if recipe.round_id and turn.request.is_group and view != "chart":
        first, *rest = (_without_ratings(turn, reply) for reply in outcome.replies)
    if turn.has_lost_settings and outcome.status == "result":
        notice = turn.t("I cannot load your settings just now, so these are the defaults.")
        first = replace(first, blocks=[*first.blocks, aside(notice)])
    if is_new or outcome.steps:
        stored = replace(
            recipe, id=next_id, steps=outcome.steps, wants_more_files=outcome.wants_more_files,
            options=outcome.options or recipe.options,
        )  # fmt: skip
        try:
            await turn.store.chats.save_recipe(stored)
        except StoreError:
            first = first.without_buttons()
    turn.status, turn.figures = outcome.status, outcome.figures
    await turn.show(first, recipe.id)
    for reply in rest:
        await turn.send(reply)


def _without_ratings(turn: Turn, reply: Reply) -> Reply:
    """Every file but the chart says who answered what."""
    if reply.attachment is None:
        return reply
    notice = turn.t("Who answered what is in the organiser's file, and is not sent to the group.")
    return replace(reply, blocks=[*reply.blocks, text(notice)], attachment=None)


async def _compute(turn: Turn, recipe: Recipe, job: Job) -> Outcome:
    job = replace(await _with_data(turn, recipe, job), wants_figures=turn.services.wants_figures)
    files = list(recipe.files)
    if recipe.against:
        job = replace(job, against=await _with_data(turn, recipe.against, Job()))
        files = [*recipe.against.files, *files]
    at_once = None if files else pipeline.answer_if_light(job)
    return at_once or await turn.in_worker(pipeline.answer, job, files, recipe.senders)


async def _with_data(turn: Turn, recipe: Recipe, job: Job) -> Job:
    job = replace(
        job,
        text=recipe.text,
        options=recipe.options,
        preferences=turn.preferences,
        file_count=len(recipe.files),
    )
    if not recipe.round_id:
        return job
    rated, declared = await round_results.ratings_of(turn, recipe.round_id)
    if len(rated.header[2:]) != recipe.round_raters:  # One of them has used /forget.
        raise problem(Cause.EXPIRED)
    return replace(job, round=rated, options=declared | dict(recipe.options))


def _changed(turn: Turn, recipe: Recipe, changes: dict[str, str]) -> Recipe:
    options = updated({k: v for k, v in recipe.options.items() if k != "view"}, changes)
    return replace(recipe.copied_by(turn.request.user_id), options=options)


async def _recipe(turn: Turn, recipe_id: str) -> Recipe:
    recipe = await turn.store.chats.recipe(recipe_id, turn.request.chat_id)
    if recipe is None:
        raise problem(Cause.EXPIRED)
    return recipe


async def quoted_recipe(turn: Turn) -> Recipe | None:
    quoted, chat_id = turn.request.quoted, turn.request.chat_id
    if quoted and quoted.is_ours:
        with suppress(StoreError):
            card = await turn.store.chats.card(chat_id, message_id=quoted.message_id)
            if card and card.recipe_id:
                return await turn.store.chats.recipe(card.recipe_id, chat_id)
    return None


async def _edited_recipe(turn: Turn) -> Recipe | None:
    card = await turn.earlier_card() if turn.request.kind is Kind.EDIT else None
    if card is None or card.recipe_id is None:
        return None
    return await turn.store.chats.recipe(card.recipe_id, card.chat_id)
