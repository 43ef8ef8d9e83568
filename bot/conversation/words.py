"""A message in words: one value to explain, a question, a greeting, or a wish about a card."""

from bot.conversation import (
    calculate,
    cards,
    comparing,
    guides,
    homework,
    planning,
    privacy,
    settings,
)
from bot.conversation.turn import Turn
from bot.presentation import values
from bot.presentation.problems import TABLE
from bot.problems import Cause, Problem
from bot.reading.prose.topics import figure_in, topic_of
from bot.reply import Button, Reply, action, example, text

_COMMANDS = {
    "plan": planning.on_plan,
    "compare": comparing.on_compare,
    "language": settings.on_language,
    "privacy": privacy.on_privacy,
    "settings": settings.on_settings,
    "help": guides.on_help,
}
_POINTERS = ("check", "quiz", "round")  # These would start something, so they are only named.


async def on_message(turn: Turn, words: str) -> None:
    """Data come first. What is no data is answered as words, or else refused."""
    request = turn.request
    if await homework.takes(turn, words):
        return
    if not request.files and not turn.is_remark and (figure := figure_in(words)):
        await cards.show(turn, values.explained(figure, turn.preferences, turn.t))
        return
    try:
        await calculate.on_data(turn, words)
    except Problem as refusal:
        if refusal.cause not in (Cause.UNREADABLE, Cause.NOT_A_WISH) or turn.is_remark:
            raise
        await _on_topic(turn, topic_of(words), refusal)


async def on_explain(turn: Turn, words: str) -> None:
    if figure := figure_in(f"kappa {words}"):
        await cards.show(turn, values.explained(figure, turn.preferences, turn.t))
    else:
        await guides.on_explain(turn, words if words in guides.TOPICS else topic_of(words) or "")


async def _on_topic(turn: Turn, topic: str | None, refusal: Problem) -> None:
    t = turn.t
    if topic in guides.TOPICS:
        await guides.on_explain(turn, topic)
    elif topic in _COMMANDS:
        await _COMMANDS[topic](turn, "")
    elif topic in _POINTERS:
        await cards.show(
            turn, Reply([text(f"{turn.mention(topic)} — {t(guides.COMMANDS[topic])}")])
        )
    elif topic == "greeting":
        hello = t("Hello! Send me a spreadsheet of ratings, or four counts like these:")
        await cards.show(turn, Reply([text(hello), example(TABLE)], next_steps(turn)))
    elif topic == "thanks":
        await cards.show(turn, Reply([text(t("You are welcome. Good luck with your work!"))]))
    elif topic == "link":
        steps = t(
            "I cannot open links. Download the sheet and send me the file. In Google Sheets: "
            "File → Download → Excel, or on a phone ⋮ → Share & export → Send a copy. In Excel "
            "online: File → Save As → Download a Copy."
        )
        await cards.show(turn, Reply([text(steps)]))
    else:
        raise refusal


def next_steps(turn: Turn) -> list[list[Button]]:
    t = turn.t
    return [
        [Button(t("Show an example"), guides.EXAMPLE)],
        [Button(t(guides.COMMANDS["new"]), guides.NEW)],
        [Button(t(guides.COMMANDS["explain"]), action(guides.EXPLAIN, "what"))],
        [Button(t(guides.COMMANDS["help"]), guides.HELP)],
    ]
