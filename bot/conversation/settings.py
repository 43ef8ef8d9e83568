"""/settings and /language. A group's are its admins' to change."""

from dataclasses import replace

from bot.conversation import authority, cards
from bot.conversation.turn import Turn
from bot.i18n import N_, Voice
from bot.preferences import LANGUAGES, SETTINGS, language_of
from bot.presentation import terms
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, in_rows, text, title

SETTING = "set"
_NAMES = {
    "language": N_("Language"),
    "scale": N_("Scale"),
    "confidence": N_("Confidence level"),
    "method": N_("Interval method"),
}


async def on_settings(turn: Turn, _: str = "") -> None:
    t = turn.t
    heading = t("This group's settings") if turn.request.is_group else t("Settings")
    lines = [
        f"{t(label)}{t.colon}{_shown(name, getattr(turn.preferences, name), t)}"
        for name, label in _NAMES.items()
    ]
    buttons = [Button(t(label), action(SETTING, name, "")) for name, label in _NAMES.items()]
    await cards.show(turn, Reply([title(heading), text(*lines)], in_rows(buttons, 2)))


async def on_language(turn: Turn, tag: str) -> None:
    language = language_of(tag)
    if tag and tag[:2].lower() == language[:2]:
        await on_setting(turn, "language", language)
    else:
        await _offer(turn, "language")


async def on_setting(turn: Turn, name: str, value: str) -> None:
    request = turn.request
    if name and (name not in SETTINGS or value not in ("", *SETTINGS[name])):
        raise problem(Cause.EXPIRED)
    refusal = turn.t("Only admins can change this group's settings.")
    if request.is_group and not await authority.is_admin(turn, request.chat_id, refusal):
        return
    await turn.acknowledge()
    if name and not value:
        await _offer(turn, name)
        return
    if name:
        await turn.store.chats.choose(request.chat_id, name, value)
        turn.preferences = replace(turn.preferences, **{name: value})
        remembered = turn.services.last_settings
        for chat_id, user_id in [who for who in remembered if who[0] == request.chat_id]:
            remembered[chat_id, user_id] |= {name: value}
    await on_settings(turn)


async def on_admin(turn: Turn, code: str) -> None:
    request, t = turn.request, turn.t
    is_anonymous = request.is_group and request.user_id == request.chat_id
    if is_anonymous and await turn.store.admins.prove(request.chat_id, code):
        await turn.notify(t("Thank you. Tap the button again."))
    else:
        await turn.notify(
            t("That works only for an anonymous admin, with the code that a tap gave.")
        )


async def _offer(turn: Turn, name: str) -> None:
    t, current = turn.t, getattr(turn.preferences, name)
    buttons = [
        Button(
            ("✓ " if value == current else "") + _shown(name, value, t),
            action(SETTING, name, value),
        )
        for value in SETTINGS[name]
    ]
    back = [Button(t("‹ Back"), action(SETTING, "", ""))]
    await cards.show(
        turn,
        Reply([title(t(_NAMES[name]))], [*in_rows(buttons, 1 if name == "method" else 2), back]),
    )


def _shown(name: str, value: str, t: Voice) -> str:
    if name == "language":
        return LANGUAGES[value]
    if name == "confidence":
        return t.percent(int(value) / 100)
    return terms.capitalized(t((terms.SCALES if name == "scale" else terms.METHODS)[value]))
