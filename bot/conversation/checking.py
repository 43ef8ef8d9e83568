"""/check: mark a hand-worked kappa, or a file of them."""

from contextlib import suppress

from bot.classroom.homework import typed_work
from bot.classroom.slips import mark
from bot.conversation.turn import Turn
from bot.presentation.keys import Keys
from bot.presentation.marks import marked_file, verdict
from bot.problems import Cause, problem
from bot.reply import Button, Reply
from bot.store.records import Recipe, StoreError


async def on_check(turn: Turn, words: str) -> None:
    request = turn.request
    if turn.files:
        await turn.send(await turn.in_worker(marked_file, turn.preferences.language, turn.files))
        return
    work = typed_work(words or (request.quoted.text if request.quoted else ""))
    if work.table is None:
        raise problem(Cause.BAD_CHECK)
    counts = " ".join(map(str, work.table.counts.ravel()))
    recipe = Recipe(request.chat_id, request.user_id, counts, options={"totals": "no"})
    buttons: list[list[Button]] = []
    with suppress(StoreError):
        await turn.store.chats.save_recipe(recipe)
        buttons = [[Keys(recipe.id, recipe.id).view(turn.t("Steps"), "steps")]]
    await turn.show(Reply(verdict(mark(work.table, work.answers), turn.t), buttons))
