"""Which handler takes each command, button and dialogue."""

import re
from collections.abc import Awaitable, Callable
from typing import Any

from bot import dialogue
from bot.conversation import (
    builder,
    calculate,
    checking,
    comparing,
    guides,
    homework,
    planning,
    privacy,
    quiz,
    rating,
    resolving,
    round_setup,
    rounds,
    scores,
    settings,
    words,
)
from bot.conversation.turn import Turn
from bot.presentation import keyboard

Handler = Callable[[Turn, str], Awaitable[None]]
_ID = r"([A-Za-z0-9_-]{16})"
_NUMBER = "([0-9]{1,5})"
_OPTIONAL = "([0-9]{0,5})"
_NUMBERS = "((?:[0-9]{1,5},?){0,5})"
_WORDS = "([a-z0-9 ]{0,50})"
_WORD = "([A-Za-z0-9_]{0,20})"

_START_LINKS: dict[str, Handler] = {
    rating.RATE: rating.on_resume,
    rounds.FILE: rounds.on_file_link,
    rounds.INVITATION: rounds.on_invitation,
    rounds.PROGRESS: rounds.on_behind,
    resolving.STEP: resolving.on_link,
    scores.SCORES: scores.on_link,
    homework.OPEN: homework.on_open,
}


def is_start_link(payload: str) -> bool:
    return bool(re.fullmatch(f".{_ID}", payload)) and payload[0] in _START_LINKS


async def _on_start(turn: Turn, payload: str) -> None:
    if is_start_link(payload) and not turn.request.is_group:
        await _START_LINKS[payload[0]](turn, payload[1:])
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
    "homework": homework.on_homework,
    "scores": scores.on_scores,
    "round": round_setup.on_round,
    "settings": settings.on_settings,
    "admin": settings.on_admin,
    "language": settings.on_language,
    "privacy": privacy.on_privacy,
    "forget": privacy.on_forget,
}
EDITABLE = ("kappa", "plan", "compare", "check")
DIALOGUES: dict[type[dialogue.Dialogue], Callable[[Turn, Any, str], Awaitable[None]]] = {
    dialogue.BuildingTable: builder.on_answer,
    dialogue.SettingUpRound: round_setup.on_answer,
    dialogue.WritingNote: rating.on_note_text,
    dialogue.DoingHomework: homework.on_answer,
    dialogue.Renaming: calculate.on_new_name,
}
# A button's data can be forged, so each verb states what its arguments look like.
BUTTONS: dict[str, tuple[Callable[..., Awaitable[None]], tuple[str, ...]]] = {
    keyboard.VIEW: (calculate.on_view, (_ID, "([a-z]{1,20}(?::[0-9,]{1,24})?)", _OPTIONAL)),
    keyboard.CHOICE: (calculate.on_choice, (_ID, _NUMBER)),
    keyboard.RENAME: (calculate.on_rename, (_ID, _NUMBER)),
    guides.EXAMPLE: (guides.on_example, ()),
    guides.HELP: (guides.on_help, ()),
    guides.NEW: (builder.on_new, ()),
    guides.EXPLAIN: (guides.on_explain, (_WORD,)),
    settings.SETTING: (settings.on_setting, (_WORD, _WORD)),
    privacy.FORGET: (privacy.on_confirmed, ("(-?[0-9]{1,20})",)),
    planning.PLAN: (planning.on_answer, (_WORD, "([0-9. ]{0,40})")),
    quiz.AGAIN: (quiz.on_quiz, (_WORD,)),
    quiz.CLOSE: (quiz.on_close, (_ID,)),
    quiz.SERIES: (quiz.on_series, (_WORDS,)),
    homework.SET: (homework.on_homework, (_WORDS,)),
    homework.CLOSE: (homework.on_close, (_ID,)),
    scores.SCORES: (scores.on_link, (_ID,)),
    rounds.JOIN: (rounds.on_join, (_ID,)),
    rounds.CLOSE: (rounds.on_close, (_ID,)),
    rounds.CLOSE_ANYWAY: (rounds.on_close_anyway, (_ID,)),
    rounds.BEHIND: (rounds.on_behind, (_ID,)),
    rounds.REMIND: (rounds.on_remind, (_ID,)),
    round_setup.NEW: (round_setup.on_new, ()),
    round_setup.SET_UP: (round_setup.on_button, (_ID, _WORD, "([0-9 ]{0,14})")),
    keyboard.NEXT_ROUND: (round_setup.on_next, (_ID,)),
    keyboard.RESOLVE: (resolving.on_resolve, (_ID,)),
    resolving.STEP: (resolving.on_step, (_ID, _WORD, _NUMBERS)),
    rating.RESUME: (rating.on_resume, (_ID,)),
    rating.NOTE: (rating.on_note, (_ID, _NUMBER)),
    rating.CODEBOOK: (rating.on_codebook, (_ID,)),
    rating.RATE: (rating.on_rating, (_ID, _NUMBER, _NUMBERS)),
    rating.UNDO: (rating.on_undo, (_ID, _WORD)),
}
# These may answer a tap with a notice or a link. Every other tap is acknowledged on arrival.
ANSWER_THEIR_TAPS = (
    settings.SETTING,
    quiz.CLOSE,
    quiz.SERIES,
    homework.SET,
    homework.CLOSE,
    scores.SCORES,
    rounds.JOIN,
    rounds.CLOSE,
    rounds.CLOSE_ANYWAY,
    rounds.BEHIND,
    rounds.REMIND,
    round_setup.SET_UP,
    keyboard.NEXT_ROUND,
    keyboard.RESOLVE,
    resolving.STEP,
)
# These go on with what an allowed user or group began, so a private instance lets them in.
INVITED_TAPS = (
    rating.RATE,
    rating.UNDO,
    rating.RESUME,
    rating.NOTE,
    rating.CODEBOOK,
    resolving.STEP,
    rounds.REMIND,
    privacy.FORGET,
)
