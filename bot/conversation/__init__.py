"""Request → replies, for every front end. This is the one boundary between mistakes and bugs."""

import logging
import re
from contextlib import suppress
from dataclasses import replace

from bot.conversation import calculate, cards, guides, quiz, round_setup, routes, words
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.preferences import Preferences, language_of
from bot.presentation.problems import explain
from bot.problems import Cause, Problem, problem
from bot.reply import Reply, text
from bot.request import Kind, Request
from bot.store.records import StoreError

log = logging.getLogger(__name__)
_COMMAND = re.compile(r"/([A-Za-z0-9_]+)(?:@\w+)?(?:\s+|$)(.*)", re.DOTALL)


class Undelivered(Exception):
    """The front end could not send for now; the request should be handled again later."""


async def handle(services: Services, request: Request) -> Turn:
    turn = Turn(services, request, Preferences(language_of(request.language)))
    await _recall(turn)
    try:
        await _route(turn)
    except Problem as mistake:
        await _refuse(turn, mistake)
    except StoreError:
        if request.kind in (Kind.VOTE, Kind.MIGRATION):
            raise  # Nobody can send these a second time.
        await _refuse(turn, problem(Cause.STORE_DOWN if services.store else Cause.NO_STORE))
    except Undelivered:
        raise
    except Exception:
        log.exception("A %s failed", request.kind)
        turn.is_bug = True
        await _refuse(turn, problem(Cause.BUG))
    return turn


def is_for_us(request: Request) -> bool:
    """Whether a message deserves an answer; a group's chatter is not even stored."""
    command, _ = split_command(request.text)
    if request.kind not in (Kind.MESSAGE, Kind.EDIT):
        return True
    if request.kind is Kind.EDIT and command and command not in routes.EDITABLE:
        # A round's author is told that it is too late.
        return command == "round" and not request.is_group
    if command and request.is_group:
        return request.is_addressed or command in routes.COMMANDS
    return not request.is_group or bool(request.quoted and request.quoted.is_ours)


def is_invited(request: Request) -> bool:
    """Whether it continues what began in a group, so that a private instance lets it in."""
    command, payload = split_command(request.text)
    if request.kind is Kind.TAP:
        return request.verb in routes.INVITED_TAPS
    is_link = command == "start" and routes.is_start_link(payload)
    return request.kind is Kind.VOTE or is_link or command in ("privacy", "forget")


async def is_awaited(services: Services, request: Request) -> bool:
    """Whether it is the typed answer to a question that an invited user was asked."""
    if (
        request.kind is not Kind.MESSAGE
        or request.text.startswith("/")
        or request.files
        or not services.store
    ):
        return False
    with suppress(StoreError):
        _, dialogue = await services.store.chats.context(request.chat_id, request.user_id)
        return dialogue is not None and dialogue.is_open_to_guests
    return False


def answers_its_tap(request: Request) -> bool:
    return request.kind is Kind.TAP and request.verb in routes.ANSWER_THEIR_TAPS


def split_command(message: str) -> tuple[str | None, str]:
    match = _COMMAND.match(message.strip())
    return (match[1].lower(), match[2].strip()) if match else (None, message.strip())


async def _recall(turn: Turn) -> None:
    """Load the user's settings and dialogue. With the database down, the last known settings."""
    request, remembered = turn.request, turn.services.last_settings
    who = request.chat_id, request.user_id
    try:
        remembered[who], turn.dialogue = await turn.store.chats.context(*who)
        if request.is_group and request.user_id == request.chat_id and request.quoted:
            taken = await turn.store.chats.take_over_dialogue(who[0], request.quoted.message_id)
            turn.dialogue = taken or turn.dialogue
    except StoreError:
        turn.has_lost_settings = turn.services.store is not None and who not in remembered
    turn.preferences = replace(turn.preferences, **remembered.get(who, {}))


async def _route(turn: Turn) -> None:
    request = turn.request
    if request.kind is Kind.REFUSAL:
        raise problem(Cause[request.refusal], id=str(request.chat_id))
    if request.new_chat_id:
        await turn.store.move_chat(request.chat_id, request.new_chat_id)
    elif request.vote:
        await quiz.on_vote(turn, request.vote)
    elif request.kind in (Kind.INLINE, Kind.GUEST):
        await calculate.on_inline(turn)
    elif request.kind is Kind.JOINED:
        await guides.on_joined(turn)
    elif request.kind is Kind.TAP:
        await _on_tap(turn)
    else:
        await _on_message(turn)


async def _on_tap(turn: Turn) -> None:
    verb = turn.request.verb
    handler, shapes = routes.BUTTONS.get(verb, (None, ()))
    match = re.fullmatch(r"\|".join((verb, *shapes)), turn.request.action) if handler else None
    if handler is None or match is None:
        raise problem(Cause.EXPIRED)
    if turn.dialogue and turn.dialogue.ends_with_a_tap:
        await turn.set_dialogue(None)
    await handler(turn, *match.groups())


async def _on_message(turn: Turn) -> None:
    request = turn.request
    command, rest = split_command(request.text)
    is_new = request.kind is Kind.MESSAGE
    if is_new and not command and await round_setup.takes(turn, rest):
        return
    dialogue = turn.dialogue
    if dialogue and is_new and dialogue.after == request.message_id and not command:
        # This answer was already counted before a restart; only its question may be lost.
        await turn.send(Reply([text(dialogue.asked)], awaits_text=True))
    elif dialogue and is_new and not command and (not request.files or dialogue.takes_files):
        await routes.DIALOGUES[type(dialogue)](turn, dialogue, rest)
    elif command and (is_new or command in routes.EDITABLE):
        if is_new:
            await turn.set_dialogue(None)
        await routes.COMMANDS.get(command, guides.on_help)(turn, rest)
    elif is_new or (not command and await cards.earlier_card(turn)):
        await words.on_message(turn, rest)
    elif not request.is_group or dialogue:
        await turn.notify(turn.t("I cannot apply an edit to that message. Please send it anew."))


async def _refuse(turn: Turn, mistake: Problem) -> None:
    turn.status, request = "error", turn.request
    if turn.is_chatter(mistake.cause):
        return
    reply = explain(mistake, turn.t)
    if mistake.cause is Cause.UNREADABLE:
        reply = replace(reply, buttons=words.next_steps(turn))
    if answers_its_tap(request):
        await turn.notify(reply.plain())
    elif request.kind is Kind.TAP or mistake.cause is Cause.PRIVATE_INSTANCE:
        await turn.send(reply)
    elif request.kind not in (Kind.VOTE, Kind.INLINE, Kind.GUEST, Kind.MIGRATION):
        await cards.show(turn, reply)
