"""Anonymous admins, whose taps carry an id that the bot cannot find among the admins.

Such a tap gets a code. Only an admin can post in the group's own name, so posting the code that
way proves the tapper's standing.
"""

import secrets
import time

from sqlalchemy import Connection, select, update

from bot.store.database import Repository, transaction
from bot.store.records import DAY, HOUR
from bot.store.tables import proofs


class Admins(Repository):
    @transaction
    def challenge(self, db: Connection, chat_id: int, user_id: int) -> str | None:
        """The code that would prove this user an admin; None if it has done so already."""
        who = {"chat_id": chat_id, "user_id": user_id}
        query = select(proofs.c.code).filter_by(**who).where(proofs.c.expires > time.time())
        if row := db.execute(query).first():
            return row.code or None
        code = f"{secrets.randbelow(10**6):06}"
        self.put(db, proofs, **who, code=code, expires=time.time() + HOUR)
        return code

    @transaction
    def prove(self, db: Connection, chat_id: int, code: str) -> bool:
        """Accept an anonymous admin's code, for a day, since an admin can be removed."""
        asked = update(proofs).filter_by(chat_id=chat_id, code=code)
        proven = asked.where(proofs.c.expires > time.time())
        return db.execute(proven.values(code=None, expires=time.time() + DAY)).rowcount > 0
