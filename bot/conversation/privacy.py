"""/privacy and /forget."""

# ruff: noqa: E501

from bot.conversation import cards
from bot.conversation.turn import Turn
from bot.reply import Button, Reply, action, text, title
from bot.store.records import KEPT_DAYS, SETTINGS_KEPT_DAYS

FORGET = "forget"


async def on_privacy(turn: Turn, _: str) -> None:
    t = turn.t
    lines = [
        t("The contents of files that I analyse are never stored. They stay in memory for a few minutes, and on disk only while I read them."),
        t("For {days} days I keep what you typed for a card, your files' names and Telegram ids, and your user and chat ids, so that buttons work.", days=KEPT_DAYS),
        t("Rounds, quizzes and homework keep their items, codebooks, names, usernames, answers, notes and marks for {days} days. Photos and recordings stay with Telegram. Decisions on disputes are kept as long as their card, by position only.", days=KEPT_DAYS),
        t("Settings are kept for {days} days after their last use, an unfinished dialogue for an hour, and a waiting message for a day at most.", days=SETTINGS_KEPT_DAYS),
        t("Logs hold none of this. {command} erases all that is yours. Telegram keeps its own copy of the chat.", command=turn.mention("forget")),
    ]  # fmt: skip
    await cards.show(turn, Reply([title(t("What is stored")), *map(text, lines)]))


async def on_forget(turn: Turn, _: str) -> None:
    """Erase at once, unless other people's ratings or answers would go too."""
    if await turn.store.runs_anything(turn.request.user_id):
        warning = turn.t(
            "This also deletes the rounds and quizzes that you ran, with everyone's answers."
        )
        confirm = Button(turn.t("Erase everything"), action(FORGET, turn.request.user_id))
        await turn.send(Reply([text(warning)], [[confirm]]))
    else:
        await on_confirmed(turn, str(turn.request.user_id))


async def on_confirmed(turn: Turn, user_id: str) -> None:
    if user_id == str(turn.request.user_id):
        turn.services.forget(turn.request.user_id)
        await turn.store.forget(turn.request.user_id)
        await turn.store.database.scrub()
        await turn.send(Reply([text(turn.t("Done. Everything that I kept about you is erased."))]))
