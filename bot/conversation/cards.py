"""Where an answer goes: in place of an earlier message, in a copy beside it, or anew."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.conversation.turn import Turn
from bot.reply import Reply
from bot.request import Kind
from bot.store.records import Card, StoreError

FRESH_SECONDS = 600
_DOUBLE_TAP_SECONDS = 2


async def show(
    turn: Turn, reply: Reply, recipe_id: str | None = None, keeps_the_card: bool = False
) -> None:
    """Answer in place of the tapped or edited message, in a copy beside it, or anew.

    A copy is made for someone else's message, and for a view that `keeps_the_card`.
    """
    request, is_tap = turn.request, turn.request.kind is Kind.TAP
    is_text = not (reply.attachment or reply.quiz or reply.awaits_text)
    card = await (_card_for_tap(turn, is_text, keeps_the_card) if is_tap else _card_for_text(turn))
    is_editable = card.message_id and is_text
    if not (is_editable and await turn.channel.edit(request.chat_id, card.message_id, reply)):
        sent = await turn.send(reply)
        card = replace(card, message_id=sent.message_id if sent and (is_text or is_tap) else 0)
    if card.message_id:
        tap = _tap(turn) if card.beside == request.message_id else None
        with suppress(StoreError):
            await turn.store.chats.save_card(replace(card, recipe_id=recipe_id, tap=tap))


async def was_just_posted(turn: Turn) -> bool:
    """Whether the group already has a fresh copy of what this tap would post."""
    request = turn.request
    if not request.is_group:
        return False
    copy = await turn.store.chats.card(
        request.chat_id, FRESH_SECONDS, beside=request.message_id, tap=_tap(turn)
    )
    return copy is not None


async def note_tap(turn: Turn) -> None:
    request = turn.request
    card = Card(request.chat_id, request.message_id, request.user_id, None, None, tap=_tap(turn))
    await turn.store.chats.save_card(card)


async def repeats_noted_tap(turn: Turn) -> bool:
    request, chats = turn.request, turn.store.chats
    where: dict[str, Any] = {"message_id": request.message_id, "tap": _tap(turn)}
    return await chats.card(request.chat_id, _DOUBLE_TAP_SECONDS, **where) is not None


async def earlier_card(turn: Turn) -> Card | None:
    field_name = {Kind.TAP: "message_id", Kind.EDIT: "source_id"}.get(turn.request.kind)
    if field_name is not None:
        with suppress(StoreError):
            where: dict[str, Any] = {field_name: turn.request.message_id}
            return await turn.store.chats.card(turn.request.chat_id, **where)
    return None


async def _card_for_tap(turn: Turn, is_text: bool, keeps_the_card: bool) -> Card:
    request, card = turn.request, await earlier_card(turn)
    if card is None and not request.is_group:
        card = Card(request.chat_id, request.message_id, request.user_id, None, None)
    if card is None or not card.message_id or card.user_id != request.user_id or not is_text:
        return await _copy(turn, is_text)
    return await _copy(turn, is_text) if keeps_the_card and card.beside is None else card


async def _card_for_text(turn: Turn) -> Card:
    """The answer to the message that was edited, or else one yet to be sent."""
    request, earlier = turn.request, await earlier_card(turn)
    if earlier and earlier.user_id == request.user_id:
        return earlier
    source_id = None if earlier or turn.dialogue else request.message_id or None
    return Card(request.chat_id, 0, request.user_id, source_id, None)


def _tap(turn: Turn) -> str:
    return f"{turn.preferences.language} {turn.request.action}"


async def _copy(turn: Turn, is_text: bool) -> Card:
    """The user's latest message if it is a copy of the tapped one; else one yet to be sent."""
    request = turn.request
    with suppress(StoreError):
        for card in await turn.store.chats.latest_cards(
            request.chat_id, request.user_id, 1, is_any=True
        ):
            if card.beside == request.message_id and is_text:
                return card
    return Card(request.chat_id, 0, request.user_id, None, None, beside=request.message_id)
