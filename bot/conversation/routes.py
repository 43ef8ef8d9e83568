"""Which handler takes each command, button and dialogue."""

import re
from collections.abc import Awaitable, Callable

from bot.conversation import (
    builder,
    calculate,
    checking,
    comparing,
    guides,
    planning,
    privacy,
    quiz,
    rating,
    rounds,
    settings,
    words,
)
from bot.conversation.turn import Turn
from bot.presentation import keys

Handler = Callable[[Turn, str], Awaitable[None]]
_ID = r"([A-Za-z0-9_-]{16})"
_NUMBER = "([0-9]{1,5})"
_OPTIONAL = "([0-9]{0,5})"
_WORD = "([A-Za-z0-9_]{0,20})"

START_LINKS: dict[str, Handler] = {
    rating.RATE: rating.on_resume,
    rounds.FILE: rounds.on_file_link,
    quiz.SCORES: quiz.on_scores_link,
}


async def _on_start(turn: Turn, payload: str) -> None:
    if re.fullmatch(f".{_ID}", payload) and payload[0] in START_LINKS and not turn.request.is_group:
        await START_LINKS[payload[0]](turn, payload[1:])
    else:
        await (guides.on_help if payload == "help" else guides.on_start)(turn, "")


COMMANDS: dict[str, Handler] = {
    "start": _on_start,
    "help": guides.on_help,
    "explain": words.on_explain,
    "kappa": words.on_message,
    "new": builder.on_new,
    "cancel": builder.on_cancel,
    "plan": planning.on_plan,
    "compare": comparing.on_compare,
    "check": checking.on_check,
    "quiz": quiz.on_quiz,
    "scores": quiz.on_scores,
    "round": rounds.on_round,
    "settings": settings.on_settings,
    "admin": settings.on_admin,
    "language": settings.on_language,
    "privacy": privacy.on_privacy,
    "forget": privacy.on_forget,
}
EDITABLE = ("kappa", "plan", "compare", "check")
DIALOGUES: dict[str, Handler] = {
    "new": builder.on_answer,
    "round": rounds.on_answer,
    "rename": calculate.on_new_name,
}
# A button's data can be forged, so each verb states what its arguments look like.
BUTTONS: dict[str, tuple[Callable[..., Awaitable[None]], tuple[str, ...]]] = {
    keys.VIEW: (calculate.on_view, (_ID, "([a-z]{1,20}(?::[0-9,]{1,24})?)", _OPTIONAL)),
    keys.CHOICE: (calculate.on_choice, (_ID, _NUMBER)),
    keys.RENAME: (calculate.on_rename, (_ID, _NUMBER)),
    guides.EXAMPLE: (guides.on_example, ()),
    guides.HELP: (guides.on_help, ()),
    guides.NEW: (builder.on_new, ()),
    guides.EXPLAIN: (guides.on_explain, (_WORD,)),
    settings.SETTING: (settings.on_setting, (_WORD, _WORD)),
    privacy.FORGET: (privacy.on_confirmed, ("(-?[0-9]{1,20})",)),
    planning.PLAN: (planning.on_answer, (_WORD, "([0-9. ]{0,40})")),
    quiz.AGAIN: (quiz.on_quiz, (_WORD,)),
    quiz.CLOSE: (quiz.on_close, (_ID,)),
    rounds.JOIN: (rounds.on_join, (_ID,)),
    rounds.CLOSE: (rounds.on_close, (_ID,)),
    rating.RATE: (rating.on_rating, (_ID, _NUMBER, _OPTIONAL)),
    rating.UNDO: (rating.on_undo, (_ID, _WORD)),
}
# These may answer a tap with a notice or a link. Every other tap is acknowledged on arrival.
ANSWER_THEIR_TAPS = (settings.SETTING, quiz.CLOSE, rounds.JOIN, rounds.CLOSE)
