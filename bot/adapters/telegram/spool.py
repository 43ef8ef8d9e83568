"""Updates that can be neither stored nor answered yet, such as votes while the database is down.

Telegram hands a poller only the 100 oldest updates that it has not confirmed. So these wait in a
file of their own, and are confirmed like the rest.
"""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

log = logging.getLogger(__name__)
Update = dict[str, Any]


class Spool:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.updates: list[Update] = []
        with suppress(OSError, ValueError):
            self.updates = json.loads(path.read_text())

    def keep(self, updates: Sequence[Update]) -> None:
        """These replace what was kept."""
        if list(updates) == self.updates:
            return
        self.updates, draft = list(updates), self._path.with_suffix(".new")
        try:
            if updates:
                self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                draft.write_text(json.dumps(self.updates))
                draft.replace(self._path)
            else:
                self._path.unlink(missing_ok=True)
        except OSError as error:
            log.error("Waiting votes are held in memory only: %s", error.strerror)
