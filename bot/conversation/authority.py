"""Who may steer what: whoever began it, and a group's admins."""

from bot.conversation import cards
from bot.conversation.turn import Turn
from bot.request import Kind


async def admin_code(turn: Turn, chat_id: int) -> str | None:
    """None for a group's admin; for anyone else, the code by which one would prove it."""
    user_id = turn.request.user_id
    if user_id == chat_id or await turn.channel.is_admin(chat_id, user_id):
        return None
    return await turn.store.admins.challenge(chat_id, user_id)


async def is_admin(turn: Turn, chat_id: int, refusal: str) -> bool:
    """Whether the user is one. Anyone else gets `refusal`, with a way to prove it anonymously."""
    if turn.request.user_id == chat_id:
        return True
    if chat_id < 0:
        if (code := await admin_code(turn, chat_id)) is None:
            return True
        proof = f"/admin@{turn.channel.username} {code}"
        refusal += " " + turn.t("Anonymous admin? Send {command} in the group.", command=proof)
    await turn.notify(refusal)
    return False


async def may_answer_card(turn: Turn) -> bool:
    """For a set-up by buttons, which is for whoever began it."""
    card = await cards.earlier_card(turn) if turn.request.kind is Kind.TAP else None
    if card and not await is_in_charge(turn, card.user_id, card.chat_id):
        return False
    await turn.acknowledge()
    return True


async def is_in_charge(turn: Turn, starter_id: int, chat_id: int) -> bool:
    """Whether the user began it or is an admin. Anyone else is told so."""
    refusal = turn.t("Only whoever started this, or an admin, can do that.")
    return starter_id == turn.request.user_id or await is_admin(turn, chat_id, refusal)
