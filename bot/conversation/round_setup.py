"""/round and Next round: a draft, its preview, and the changes that the organiser makes to it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from bot.conversation import authority, rating, round_plan, rounds, working
from bot.conversation.channel import Place
from bot.conversation.turn import Turn
from bot.dialogue import SettingUpRound
from bot.lab import codebook
from bot.lab.ratings import raters_among
from bot.lab.round import Item, Plan, Round
from bot.limits import MAX_ROUND_ITEMS
from bot.people import names_of
from bot.presentation import rounds as shown
from bot.problems import Cause, problem
from bot.reading.item_list import listed_items
from bot.reply import Button, Reply, action, example, text
from bot.request import Kind
from bot.store.records import StoreError, new_id

SET_UP, NEW = "rs", "newround"
_LONGEST_ITEM = 3000
_LONGEST_CAPTION = 700  # A picture's message holds its question too.


async def on_round(turn: Turn, words: str) -> None:
    if words:
        await _begin(turn, words)
    elif turn.request.is_group or not await rating.offer_open_rounds(
        turn, [Button(turn.t("Set up a new round"), NEW)]
    ):
        await on_new(turn)


async def on_new(turn: Turn) -> None:
    t = turn.t
    question = t("Which categories can the raters choose? Separate them with commas:")
    fuller = t("Or add a question, an order and definitions:")
    sample = t("How urgent is it?\nlow < medium < high\nhigh: someone must act today")
    blocks = [text(question), example(f"{t('yes')}, {t('no')}"), text(fuller), example(sample)]
    await turn.ask(Reply(blocks), SettingUpRound())


async def on_answer(turn: Turn, state: SettingUpRound, words: str) -> None:
    if state.draft is None:
        await _begin(turn, "\n".join([";".join(state.categories), words]))
        return
    draft = await _draft(turn, state.draft)
    if state.is_codebook:
        questions, lines = codebook.parse_codebook(words, has_items=False)
        draft = replace(draft, questions=questions, plan=round_plan.checked(draft.plan, questions))
        await turn.store.rounds.change(draft.id, questions=questions)
        await _add(turn, draft, lines)
    else:
        await _add(turn, draft, words.splitlines(), state.is_replacing)


async def takes(turn: Turn, words: str) -> bool:
    """Whether the message replied to a draft's preview, and so was taken as more items."""
    request, state = turn.request, turn.dialogue
    if request.quoted and request.quoted.is_ours:
        with suppress(StoreError):
            if draft := await turn.store.rounds.draft(request.chat_id, request.quoted.message_id):
                if await authority.is_in_charge(turn, draft.organiser_id, draft.chat_id):
                    await _add(turn, draft, words.splitlines())
                return True
    if isinstance(state, SettingUpRound) and not (state.asked or request.media or request.files):
        turn.dialogue = None
    return False


async def on_next(turn: Turn, round_id: str) -> None:
    """The same codebook, people and items, all of which the preview can change."""
    before, request = await rounds.find(turn, round_id), turn.request
    if before.chat_id != request.chat_id or not await authority.is_in_charge(
        turn, before.organiser_id, before.chat_id
    ):
        return
    await turn.acknowledge()
    store = turn.store.rounds
    draft = replace(
        before, id=new_id(), source_id=0, organiser_id=request.user_id, previous_id=before.id,
        message_id=None, is_started=False, is_closed=False, is_delivered=False,
    )  # fmt: skip
    made = await store.create(draft, raters_among(await store.members(before.id)))
    if made.is_started:
        await turn.notify(turn.t("The next round has already started."))
        return
    if made.id == draft.id:
        await store.add_items(made, 0, await store.items(before.id))
    await _preview(turn, replace(made, message_id=None))


async def on_button(turn: Turn, round_id: str, step: str, argument: str) -> None:
    draft = await rounds.find(turn, round_id)
    if draft.chat_id != turn.request.chat_id or step not in _STEPS:
        raise problem(Cause.EXPIRED)
    if not await authority.is_in_charge(turn, draft.organiser_id, draft.chat_id):
        return
    await turn.acknowledge()
    draft = replace(draft, message_id=turn.request.message_id)
    await (
        rounds.announce(turn.services, draft)
        if draft.is_started
        else _STEPS[step](turn, draft, argument)
    )


async def _begin(turn: Turn, words: str) -> None:
    request = turn.request
    plan, words = round_plan.taken_from(words)
    questions, lines = codebook.parse_codebook(words)
    where = request.chat_id, request.thread_id, request.message_id
    draft = Round(
        new_id(),
        *where,
        request.user_id,
        turn.t.language,
        questions,
        plan=round_plan.checked(plan, questions),
    )
    await _add(turn, await turn.store.rounds.create(draft), lines)


async def _add(turn: Turn, draft: Round, lines: Sequence[str], is_replacing: bool = False) -> None:
    items = await _items(turn, [line.strip() for line in lines if line.strip()])
    if len(items) + (0 if is_replacing else draft.size) > MAX_ROUND_ITEMS:
        raise problem(Cause.BAD_ROUND)
    if items:
        draft = await turn.store.rounds.add_items(
            draft, turn.request.message_id, items, is_replacing
        )
    if draft.size:
        await _preview(turn, draft)
    else:
        await _ask_for_items(turn, draft, "")


async def _items(turn: Turn, lines: Sequence[str]) -> list[Item]:
    request = turn.request
    if request.is_cut:
        raise problem(Cause.CUT_PASTE)
    if request.has_other_media and not request.media:
        raise problem(Cause.BAD_ROUND)
    if request.media:
        captions = [
            "" if re.match(r"/\w", each.caption) else each.caption for each in request.media
        ]
        pairs = zip(captions, request.media, strict=True)
        items = [
            Item(media.name, [("text", words)], replace(media, caption="", name=""))
            for words, media in pairs
        ]
    elif turn.files:
        items = [
            Item(name, fields)
            for name, fields in await working.in_worker(turn, listed_items, None, turn.files)
        ]
    else:
        items = [Item("", [("text", line)]) for line in lines]
    for item in items:
        if len(shown.item_text(item.fields, turn.t)) > (
            _LONGEST_CAPTION if item.media else _LONGEST_ITEM
        ):
            raise problem(Cause.LONG_ITEM, words=shown.item_text(item.fields, turn.t))
    return items


async def _preview(turn: Turn, draft: Round, _: str = "") -> None:
    t, store = turn.t, turn.store.rounds

    def button(label: str, step: str) -> Button:
        return Button(label, action(SET_UP, draft.id, step, ""))

    sharing = (
        t("Keep names from the group") if draft.plan.shares_names else t("Show names to the group")
    )
    buttons = [
        [button(t("Start"), "start")],
        [button(t("Edit the codebook"), "codebook"), button(t("New items"), "items")],
        [button(t("Who rates what"), "plan"), button(t("Cancel"), "cancel")],
        [] if draft.is_by_link else [button(sharing, "names")],
    ]
    carried = names_of(await store.members(draft.id))
    await turn.set_dialogue(SettingUpRound(draft.id))
    await _post(
        turn, draft, Reply(shown.preview(draft, await store.items(draft.id), carried, t), buttons)
    )


async def _post(turn: Turn, draft: Round, reply: Reply) -> None:
    """In place after a tap, and else below what the organiser has just sent."""
    channel, old = turn.channel, draft.message_id
    is_in_place = turn.request.kind is Kind.TAP or (turn.request.is_group and turn.request.media)
    if not (old and is_in_place and await channel.edit(draft.chat_id, old, reply)):
        if sent := await channel.send(Place(draft.chat_id, draft.thread_id), reply):
            await turn.store.rounds.change(draft.id, message_id=sent.message_id)
        if old:
            await channel.delete(draft.chat_id, old)


async def _draft(turn: Turn, round_id: str) -> Round:
    found = await turn.store.rounds.find(round_id)
    if found is None or found.is_started:
        await turn.set_dialogue(None)
        raise problem(Cause.EXPIRED)
    return found


async def _start(turn: Turn, draft: Round, _: str) -> None:
    if draft.size < 2:
        raise problem(Cause.BAD_ROUND)
    await turn.set_dialogue(None)
    await turn.store.rounds.change(draft.id, message_id=draft.message_id)
    await turn.store.rounds.start(draft)
    started = replace(draft, is_started=True)
    await rounds.announce(turn.services, started)
    await rounds.invite(turn, started, await turn.store.rounds.members(draft.id), is_reminder=False)


async def _ask_for_items(turn: Turn, draft: Round, _: str) -> None:
    question = turn.t("Now the items: reply with one per line, a file, or photos, audio or video.")
    await turn.ask(Reply([text(question)]), SettingUpRound(draft.id, is_replacing=True))


async def _ask_for_codebook(turn: Turn, draft: Round, _: str) -> None:
    how = turn.t(
        "Copy this, edit it and send it in reply. A question ends with ?, a < b < c gives an "
        "order, and “category: words” is a definition. There can be five questions."
    )
    blocks = [text(how), example(codebook.typed(draft.questions))]
    await turn.ask(Reply(blocks), SettingUpRound(draft.id, is_codebook=True))


async def _plan(turn: Turn, draft: Round, answers: str) -> None:
    outcome = round_plan.next_step(draft, answers, turn.t)
    if isinstance(outcome, Plan):
        await _replan(turn, draft, outcome)
        return
    question, choices = outcome
    rows = [
        [Button(label, action(SET_UP, draft.id, "plan", own)) for label, own in row]
        for row in choices
    ]
    back = Button(turn.t("‹ Back"), action(SET_UP, draft.id, "preview", ""))
    await _post(turn, draft, Reply([text(question)], [*rows, [back]]))


async def _toggle_names(turn: Turn, draft: Round, _: str) -> None:
    await _replan(turn, draft, replace(draft.plan, shares_names=not draft.plan.shares_names))


async def _replan(turn: Turn, draft: Round, plan: Plan) -> None:
    await turn.store.rounds.change(draft.id, plan=round_plan.checked(plan, draft.questions))
    await _preview(turn, replace(draft, plan=plan))


async def _cancel(turn: Turn, draft: Round, _: str) -> None:
    await turn.set_dialogue(None)
    await _post(turn, draft, Reply([text(turn.t("Stopped."))]))
    await turn.store.rounds.discard(draft.id)


_STEPS: dict[str, Callable[[Turn, Round, str], Awaitable[None]]] = {
    "preview": _preview,
    "start": _start,
    "items": _ask_for_items,
    "codebook": _ask_for_codebook,
    "plan": _plan,
    "names": _toggle_names,
    "cancel": _cancel,
}
