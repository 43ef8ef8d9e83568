"""Logging that cannot leak: no token, and no exception messages, which may quote users' data."""

import logging
import re
import traceback
from typing import Any

_TOKEN = re.compile(r"\d{3,}(?::|%3A)[\w-]{10,}")


class Bug(Exception):
    """An error from a worker, already reduced to its `trace`."""


def trace(error: BaseException) -> str:
    """Where an error happened and its type, without what it says."""
    if isinstance(error, Bug):
        return str(error)
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


class _Formatter(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._secrets = secrets

    def formatException(self, exc_info: Any) -> str:
        return trace(exc_info[1])

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[secret]")
        return _TOKEN.sub("[secret]", line)


def configure(level: str = "WARNING", *secrets: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(list(filter(None, secrets))))
    # The level is for our own loggers: libraries log whole requests when asked for detail.
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
    logging.getLogger("telegram").setLevel(logging.CRITICAL)
