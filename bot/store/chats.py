"""Settings, recipes, cards and half-finished dialogues."""

import time
from dataclasses import asdict, fields, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select

from bot.dialogue import Dialogue, restored
from bot.request import FileRef
from bot.store.database import Repository, transaction
from bot.store.records import DAY, HOUR, KEPT_DAYS, SETTINGS_KEPT_DAYS, Card, Recipe
from bot.store.tables import cards, dialogues, recipes, senders, settings

_CARD = [cards.c[field.name] for field in fields(Card)]
# Built once, because every message runs them.
_SETTINGS = select(settings.c.chat_id, settings.c.name, settings.c.value, settings.c.expires).where(
    (settings.c.chat_id == bindparam("chat")) | (settings.c.chat_id == bindparam("user"))
)
_SAVE_RECIPE = recipes.insert()
_DIALOGUE = select(dialogues.c.state).where(
    dialogues.c.chat_id == bindparam("chat"),
    dialogues.c.user_id == bindparam("user"),
    dialogues.c.expires > bindparam("now"),
)


class Chats(Repository):
    @transaction
    def context(
        self, db: Connection, chat_id: int, user_id: int
    ) -> tuple[dict[str, str], Dialogue | None]:
        """The chat's settings, with a member's language if a group has none; and any dialogue."""
        who, now = {"chat": chat_id, "user": user_id}, time.time()
        rows = sorted(db.execute(_SETTINGS, who), key=lambda row: row.chat_id == chat_id)
        renewed = now + SETTINGS_KEPT_DAYS * DAY
        if any(row.expires < renewed - DAY for row in rows):
            db.execute(
                settings.update()
                .where(settings.c.chat_id.in_(who.values()))
                .values(expires=renewed)
            )
        chosen = {r.name: r.value for r in rows if r.chat_id == chat_id or r.name == "language"}
        state = db.scalar(_DIALOGUE, who | {"now": now})
        return chosen, restored(state) if state else None

    @transaction
    def choose(self, db: Connection, chat_id: int, name: str, value: str) -> None:
        expires = time.time() + SETTINGS_KEPT_DAYS * DAY
        self.put(db, settings, chat_id=chat_id, name=name, value=value, expires=expires)

    @transaction
    def set_dialogue(
        self, db: Connection, chat_id: int, user_id: int, dialogue: Dialogue | None
    ) -> None:
        if dialogue is None:
            db.execute(delete(dialogues).filter_by(chat_id=chat_id, user_id=user_id))
        else:
            state, expires = dialogue.stored(), time.time() + HOUR
            self.put(db, dialogues, chat_id=chat_id, user_id=user_id, state=state, expires=expires)

    @transaction
    def take_over_dialogue(self, db: Connection, chat_id: int, prompt_id: int) -> Dialogue | None:
        """Move the dialogue with this prompt to the group, whose anonymous admin answers."""
        waiting = (
            select(dialogues).filter_by(chat_id=chat_id).where(dialogues.c.expires > time.time())
        )
        for row in db.execute(waiting).mappings().all():
            if row["state"].get("prompt") == prompt_id:
                self.put(db, dialogues, **{**row, "user_id": chat_id})
                db.execute(delete(dialogues).filter_by(chat_id=chat_id, user_id=row["user_id"]))
                return restored(row["state"])
        return None

    @transaction
    def save_recipe(self, db: Connection, recipe: Recipe) -> None:
        body = asdict(recipe)
        row = {name: body.pop(name) for name in ("id", "chat_id", "user_id")}
        db.execute(_SAVE_RECIPE, row | {"body": body, "expires": time.time() + KEPT_DAYS * DAY})
        for user_id in recipe.senders:
            db.execute(senders.insert(), {"recipe_id": recipe.id, "user_id": user_id})

    @transaction
    def recipe(self, db: Connection, recipe_id: str, chat_id: int) -> Recipe | None:
        query = select(recipes).filter_by(id=recipe_id, chat_id=chat_id)
        row = db.execute(query.where(recipes.c.expires > time.time())).first()
        if row is None:
            return None
        return _recipe(row.body | {"chat_id": row.chat_id, "user_id": row.user_id, "id": row.id})

    @transaction
    def save_card(self, db: Connection, card: Card) -> None:
        self.put(db, cards, **asdict(card), expires=time.time() + KEPT_DAYS * DAY)

    @transaction
    def card(
        self, db: Connection, /, chat_id: int, within: float = KEPT_DAYS * DAY, **where: int | str
    ) -> Card | None:
        """By any of its fields, if it was shown `within` so many seconds."""
        query = select(*_CARD).filter_by(chat_id=chat_id, **where)
        query = query.where(cards.c.expires > time.time() + KEPT_DAYS * DAY - within)
        row = db.execute(query.order_by(cards.c.message_id)).first()
        return Card(*row) if row else None

    @transaction
    def latest_cards(
        self, db: Connection, chat_id: int, user_id: int, count: int, is_any: bool = False
    ) -> list[Card]:
        """The newest first. Unless `is_any`, those with a recipe, by when they last changed."""
        query = select(*_CARD).filter_by(chat_id=chat_id, user_id=user_id)
        if is_any:
            query = query.order_by(cards.c.message_id.desc())
        else:
            query = query.where(cards.c.recipe_id.is_not(None)).order_by(cards.c.expires.desc())
        return [Card(*row) for row in db.execute(query.limit(count))]


def _recipe(stored: dict[str, Any]) -> Recipe:
    files = [FileRef(**file) for file in stored["files"]]
    against = stored.get("against") and _recipe(stored["against"])
    return replace(Recipe(**stored), files=files, against=against)
