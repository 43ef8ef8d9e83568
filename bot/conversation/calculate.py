"""Data in, card out; and the card's buttons."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot import resolution
from bot.conversation import authority, cards, jobs, working
from bot.conversation.turn import Turn
from bot.dialogue import Renaming
from bot.i18n import clip
from bot.lab.round import Round
from bot.options import for_both, split_options, updated
from bot.pipeline import Job, Outcome
from bot.presentation import values
from bot.presentation.problems import TABLE, explain
from bot.problems import Cause, Problem, problem
from bot.reading.prose.topics import figure_in
from bot.reading.prose.wishes import could_be_a_wish
from bot.reply import Reply, aside, example, text
from bot.request import FileRef, Kind, Quoted
from bot.store.records import Recipe, StoreError, new_id

_LONGEST_NAME = 100  # characters
_EDITED_WITHIN = 50  # cards


async def on_data(turn: Turn, words: str) -> None:
    request, quoted = turn.request, turn.request.quoted
    if request.is_cut:
        raise problem(Cause.CUT_PASTE)
    options, rest = split_options(words, has_data=not request.files)
    blank = Recipe(request.chat_id, request.user_id, options=options, typed=options)
    is_change = not request.files and (could_be_a_wish(rest) if rest else bool(options))
    earlier = await quoted_recipe(turn) or (
        await _last_recipe(turn) if is_change and not turn.files else None
    )
    if request.files:
        await _calculate(turn, _with_files(turn, blank, earlier), wish=rest)
    elif request.has_other_media and not any(map(str.isdecimal, rest)):
        raise problem(Cause.NOT_DATA)
    elif earlier and is_change:
        await _follow_up(
            turn, _changed(turn, _with_first_changed(earlier, options), options), rest, blank
        )
    elif quoted and (quoted.files or quoted.text) and (is_change or not rest):
        await _calculate(turn, _from_quoted(blank, quoted), wish=rest)
    elif rest:
        if not (earlier and turn.is_remark and _lists_items(rest, earlier)):
            await _calculate(turn, replace(blank, text=rest))
    else:
        prompt = turn.t("Reply to this message with your counts or your file. For example:")
        await turn.send(Reply([text(prompt), example(TABLE)], awaits_text=True))


def _with_files(turn: Turn, blank: Recipe, earlier: Recipe | None) -> Recipe:
    """The recipe of the attached files, and of those in a file or card that they reply to."""
    files, quoted = turn.request.files, turn.request.quoted
    if quoted and quoted.files:
        return replace(blank, files=[*quoted.files, *files]).holding(quoted.user_id)
    if earlier and earlier.wants_more_files:
        joined = replace(blank, files=[*earlier.files, *files])
        return joined.holding(*earlier.owners)
    return replace(blank, files=files)


def _from_quoted(blank: Recipe, quoted: Quoted) -> Recipe:
    theirs, data = split_options(re.sub(r"^/\w+(@\w+)?", "", quoted.text))
    options, data = theirs | dict(blank.options), "" if quoted.files else data
    recipe = replace(blank, text=data, files=quoted.files, options=options, typed=options)
    return recipe.holding(quoted.user_id)


def _lists_items(words: str, card: Recipe) -> bool:
    """Whether bare numbers in reply to a card more likely point at its items than make a table."""
    if not re.fullmatch(r"#?\d+(?:[ ,;#&]+\d+)*\.?", words):
        return False
    numbers = [int(number[:18]) for number in re.findall(r"\d+", words)]
    has_items = bool(card.files or card.round_id or "\n" in card.text)
    return len(set(numbers)) == len(numbers) and (has_items or numbers == sorted(numbers))


async def _follow_up(turn: Turn, changed: Recipe, wish: str, blank: Recipe) -> None:
    try:
        await present(turn, changed, _view_of(changed), wish=wish, is_follow_up=True)
    except Problem as refusal:
        if refusal.cause is not Cause.NOT_A_WISH:
            raise
        try:  # What looked like a wish may be data after all.
            await _calculate(turn, replace(blank, text=wish))
        except Problem:
            raise refusal from None


async def _calculate(turn: Turn, recipe: Recipe, wish: str = "") -> None:
    if before := await _edited_recipe(turn):
        if set(recipe.files) < set(before.files) and recipe.files:  # one caption of an album
            recipe = replace(recipe, files=before.files).holding(*before.senders)
        typed = before.typed
        if typed is None:
            typed = {name: value for name, value in before.options.items() if "#" not in value}
        # An edit that changes nothing must not undo a correction.
        is_same = (before.text, [*before.files], typed) == (
            recipe.text,
            [*recipe.files],
            recipe.options,
        )
        if is_same and not wish:
            return
    await present(turn, recipe, _view_of(recipe), wish=wish)


def _view_of(recipe: Recipe) -> str:
    return recipe.options.get("view", "card").lower()


async def on_view(turn: Turn, recipe_id: str, view: str, part: str) -> None:
    recipe = await jobs.recipe(turn, recipe_id)
    if not await cards.was_just_posted(turn) or await _organises(
        turn, await _discreet_round(turn, recipe)
    ):
        await present(turn, recipe, view, int(part) if part else None, is_new=False)


async def on_choice(turn: Turn, recipe_id: str, index: str) -> None:
    recipe = await jobs.recipe(turn, recipe_id)
    if int(index) >= len(recipe.steps):
        raise problem(Cause.EXPIRED)
    changes, view = recipe.steps[int(index)]
    await present(turn, _changed(turn, recipe, changes), view)


async def on_rename(turn: Turn, recipe_id: str, number: str) -> None:
    await jobs.recipe(turn, recipe_id)
    prompt = Reply([text(turn.t("Type the category's new name."))])
    await turn.ask(prompt, Renaming(recipe_id, number))


async def on_new_name(turn: Turn, state: Renaming, words: str) -> None:
    name = " ".join(words.replace(";", ",").split())[:_LONGEST_NAME]
    name = name.replace("#", "№")  # #2 would point at another category.
    rule = f"#{state.category}>{name};"
    try:
        await present(turn, _changed(turn, await jobs.recipe(turn, state.recipe), {"merge": rule}))
    finally:
        await turn.set_dialogue(None)


async def on_inline(turn: Turn) -> None:
    """Answer with cards that have no buttons, as nothing is stored. Only guests see errors."""
    request, results = turn.request, []
    try:
        options, data = split_options(
            request.text or (request.quoted.text if request.quoted else "")
        )
        recipe = Recipe(0, request.user_id, "" if turn.files else data, turn.files, options=options)
        if figure := figure_in(data):
            results = [values.explained(figure, turn.preferences, turn.t)]
        elif (outcome := await jobs.compute(turn, recipe, Job())).status == "result":
            results = [Reply(outcome.replies[0].blocks), Reply([text(outcome.line)])]
        elif request.kind is Kind.GUEST:
            results = [outcome.replies[0].without_buttons()]
    except Problem as refusal:
        results = [explain(refusal, turn.t)] if request.kind is Kind.GUEST else []
    shown = [result for result in results if result.plain()]
    await turn.channel.answer_inline(request, shown, turn.t("Type four counts: 40 10 5 45"))


async def present(
    turn: Turn,
    recipe: Recipe,
    view: str = "card",
    part: int | None = None,
    is_new: bool = True,
    wish: str = "",
    is_follow_up: bool = False,
) -> None:
    next_id = recipe.id if is_new else new_id()
    job = Job(view=view, part=part, recipe_id=recipe.id, next_id=next_id)
    outcome = await jobs.compute(
        turn, recipe, replace(job, wish=wish, is_follow_up=is_follow_up and bool(wish))
    )
    if outcome.cause in (Cause.UNREADABLE, Cause.NOT_A_WISH):
        raise problem(outcome.cause, words=wish)
    if outcome.cause is Cause.ONLY_DISPUTES:
        await _settle_by_sheet(turn, recipe.files[-1])
        return
    if turn.is_chatter(outcome.cause):
        return
    first, *rest = await _discreetly(turn, recipe, outcome.replies)
    first = replace(first, blocks=[*first.blocks, aside(*_asides(turn, outcome, is_follow_up))])
    turn.require_remembered(recipe.owners)
    if is_new or outcome.steps:
        stored = replace(
            recipe, id=next_id, steps=outcome.steps, wants_more_files=outcome.wants_more_files,
            options=outcome.options or recipe.options,
        )  # fmt: skip
        if stored.against and outcome.first_options:
            stored = replace(stored, against=replace(stored.against, options=outcome.first_options))
        try:
            await turn.store.chats.save_recipe(stored)
        except StoreError:
            first = first.without_buttons()
    turn.status, turn.figures = outcome.status, outcome.figures
    await cards.show(turn, first, recipe.id, keeps_the_card=outcome.keeps_the_card)
    for reply in rest:
        await turn.send(reply)
    if outcome.is_abridged:
        await _send_workbook(turn, replace(recipe, options=outcome.options or recipe.options), part)


async def _send_workbook(turn: Turn, recipe: Recipe, part: int | None) -> None:
    replies = (
        await jobs.compute(turn, recipe, Job(view="export", part=part), wants_figures=False)
    ).replies
    for reply in await _discreetly(turn, recipe, replies):
        await turn.send(reply)


def _asides(turn: Turn, outcome: Outcome, is_follow_up: bool) -> list[str]:
    t, lines = turn.t, []
    typed = split_options(turn.request.text)[0] if is_follow_up else {}
    if outcome.status == "result" and typed.keys() - {"view", "reading"}:
        words = " ".join(f"{name}={value}" for name, value in typed.items())
        lines.append(t("Changed: {changes}.", changes=clip(words, 200)))
    if outcome.status == "result" and turn.has_lost_settings:
        lines.append(t("I cannot load your settings just now, so these are the defaults."))
    return lines


async def _discreetly(turn: Turn, recipe: Recipe, replies: Sequence[Reply]) -> Sequence[Reply]:
    """The replies without who-answered-what, unless the round said the group gets that."""
    if (of := await _discreet_round(turn, recipe)) is None:
        return replies
    notice = turn.t("Who answered what is in the organiser's file, and is not sent to the group.")
    shown = []
    for reply in replies:
        if reply.attachment and reply.attachment.has_ratings:
            if await _organises(turn, of):
                await turn.send_privately(turn.request.user_id, reply, f"f{of.id}")
            reply = replace(reply, blocks=[*reply.blocks, text(notice)], attachment=None)
        shown.append(reply)
    return shown


async def _discreet_round(turn: Turn, recipe: Recipe) -> Round | None:
    round_id = recipe.round_id if turn.request.is_group else None
    of = await turn.store.rounds.find(round_id) if round_id else None
    return of if of and of.is_discreet else None


async def _organises(turn: Turn, of: Round | None) -> bool:
    """Whether the user runs the round. Every admin runs an anonymous admin's."""
    if of is None or of.organiser_id == turn.request.user_id:
        return of is not None
    return of.organiser_id == of.chat_id and await authority.admin_code(turn, of.chat_id) is None


async def _settle_by_sheet(turn: Turn, sheet: FileRef) -> None:
    """Send the final dataset, from a sheet of disputes and its card's other items."""
    card = await quoted_recipe(turn) or await _last_recipe(turn)
    if card is None or card.against:
        raise problem(Cause.ONLY_DISPUTES)
    job, files = await jobs.job_of(turn, card), [*card.files, sheet]
    reply = await working.in_worker(turn, resolution.dataset_from_sheet, job, files, card.owners)
    for each in await _discreetly(turn, card, [reply]):
        await turn.send(each)


def _changed(turn: Turn, recipe: Recipe, changes: dict[str, str]) -> Recipe:
    options = updated({k: v for k, v in recipe.options.items() if k != "view"}, changes)
    return replace(recipe.copied_by(turn.request.user_id), options=options)


def _with_first_changed(recipe: Recipe, changes: dict[str, str]) -> Recipe:
    """What is typed after a comparison holds for both its halves."""
    if (first := recipe.against) is None:
        return recipe
    return replace(
        recipe, against=replace(first, options=updated(first.options, for_both(changes)))
    )


async def quoted_recipe(turn: Turn) -> Recipe | None:
    quoted, chat_id = turn.request.quoted, turn.request.chat_id
    if quoted and quoted.is_ours:
        with suppress(StoreError):
            card = await turn.store.chats.card(chat_id, message_id=quoted.message_id)
            if card and card.recipe_id:
                return await turn.store.chats.recipe(card.recipe_id, chat_id)
    return None


async def _last_recipe(turn: Turn) -> Recipe | None:
    """In private, the latest card's; for an edit, that of the card before the message."""
    request = turn.request
    is_edit = request.kind is Kind.EDIT
    if not request.is_group:
        with suppress(StoreError):
            who = request.chat_id, request.user_id
            for card in await turn.store.chats.latest_cards(*who, _EDITED_WITHIN if is_edit else 1):
                if not is_edit or card.message_id < request.message_id:
                    return await turn.store.chats.recipe(card.recipe_id or "", request.chat_id)
    return None


async def _edited_recipe(turn: Turn) -> Recipe | None:
    card = await cards.earlier_card(turn) if turn.request.kind is Kind.EDIT else None
    if card is None or card.recipe_id is None:
        return None
    return await turn.store.chats.recipe(card.recipe_id, card.chat_id)
