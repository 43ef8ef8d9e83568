"""/check: mark a hand-worked kappa, or a file of them."""

from contextlib import suppress

from bot.conversation import cards, working
from bot.conversation.turn import Turn
from bot.presentation.keyboard import Keyboard
from bot.presentation.marks import checked, marked_file
from bot.reply import Button, Reply
from bot.store.records import Recipe, StoreError


async def on_check(turn: Turn, words: str) -> None:
    request = turn.request
    if turn.files:
        await turn.send(
            await working.in_worker(turn, marked_file, (words, turn.t.language), turn.files)
        )
        return
    typed = words or (request.quoted.text if request.quoted else "")
    verdict, counts = await working.in_worker(turn, checked, (typed, turn.t.language))
    recipe = Recipe(request.chat_id, request.user_id, counts, options={"totals": "no"})
    recipe = recipe.holding(request.quoted.user_id if request.quoted and not words else None)
    buttons: list[list[Button]] = []
    with suppress(StoreError):
        await turn.store.chats.save_recipe(recipe)
        buttons = [[Keyboard(recipe.id, recipe.id).view(turn.t("Steps"), "steps")]]
    await cards.show(turn, Reply(verdict, buttons))
