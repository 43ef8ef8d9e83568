"""The two ways that updates arrive: long polling and a webhook."""

import asyncio
import hmac
import logging
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from telegram import Bot, WebhookInfo
from telegram.error import Conflict, EndPointNotFound, InvalidToken, RetryAfter, TelegramError

from bot.adapters.telegram.channel import cause_of, seconds_of
from bot.adapters.telegram.dispatch import MOST_WAITING, Dispatcher
from bot.adapters.telegram.intake import Intake
from bot.adapters.telegram.spool import Spool

log = logging.getLogger(__name__)
UPDATE_KINDS = [
    "message",
    "edited_message",
    "callback_query",
    "inline_query",
    "poll_answer",
    "guest_message",
    "my_chat_member",
]
REVOKED = "Telegram rejected TELEGRAM_BOT_TOKEN. Get the current token from @BotFather."
_LONG_POLL = 25
_MOST_CONFLICTS = 3  # One or two are normal while an old process makes way.
_LARGEST_BODY = 1 << 20
_RECENT_FAILURE = 600  # seconds; Telegram retries less and less often
_CONFLICT_WINDOW, _ESTABLISHED_AFTER = 120, 30  # seconds
_MOST_CONFLICTS_ONCE_ESTABLISHED = 5


class Fatal(Exception):
    """The bot cannot work until its operator acts. The message says how."""


async def poll(
    bot: Bot, intake: Intake, dispatcher: Dispatcher, spool: Spool, heard: Callable[[], None]
) -> None:
    """Updates come raw, because the library drops a whole batch over one that it cannot parse."""
    offset, failures, started = 0, 0, time.monotonic()
    conflicts: list[float] = []
    while True:
        if dispatcher.backlog >= MOST_WAITING:
            await asyncio.sleep(0.1)
            continue
        patience = 1 if spool.updates else _LONG_POLL
        query = {"offset": offset, "timeout": patience, "allowed_updates": UPDATE_KINDS}
        try:
            updates = await bot.do_api_request("getUpdates", query, read_timeout=_LONG_POLL + 10.0)
        except (InvalidToken, EndPointNotFound):
            raise Fatal(REVOKED) from None
        except Conflict:
            now = time.monotonic()
            conflicts = [*(at for at in conflicts if at > now - _CONFLICT_WINDOW), now]
            # Of two rivals, the newcomer gives up first.
            is_established = conflicts[0] - started > _ESTABLISHED_AFTER
            most = _MOST_CONFLICTS_ONCE_ESTABLISHED if is_established else _MOST_CONFLICTS
            if len(conflicts) >= most:
                raise Fatal(
                    "Conflict: another process is receiving this bot's updates. "
                    "Stop it, or use WEBHOOK_URL to run several."
                ) from None
            await asyncio.sleep(1)
        except TelegramError as error:
            log.warning("Polling failed: %s", cause_of(error))
            failures += 1
            await asyncio.sleep(
                seconds_of(error)
                if isinstance(error, RetryAfter)
                else min(0.1 * 2 ** min(failures, 9), 15)
            )
        else:
            failures = 0
            heard()
            updates = list(filter(_is_update, updates))
            offset = max((update["update_id"] + 1 for update in updates), default=offset)
            pending = {update["update_id"]: update for update in (*spool.updates, *updates)}
            unsafe = await intake.accept(list(pending.values()))
            spool.keep([pending[id_] for id_ in sorted(unsafe)])


def delivery_failure(info: WebhookInfo, now: float) -> str | None:
    """Telegram's account of why updates are waiting for the webhook, if any are."""
    failed = info.last_error_date
    if info.pending_update_count and failed and now - failed.timestamp() < _RECENT_FAILURE:
        return f"{info.pending_update_count} updates wait: {info.last_error_message}"
    return None


def webhook(url: str, secret: str, intake: Intake, dispatcher: Dispatcher) -> web.Application:
    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not hmac.compare_digest(given.encode("utf-8", "replace"), secret.encode()):
            raise web.HTTPForbidden
        try:
            update = await request.json()
        except (ValueError, LookupError, RecursionError):
            raise web.HTTPBadRequest from None
        if not _is_update(update):
            raise web.HTTPBadRequest
        if dispatcher.backlog >= MOST_WAITING or await intake.accept([update]):
            raise web.HTTPServiceUnavailable  # Telegram sends it again.
        return web.Response()

    app = web.Application(client_max_size=_LARGEST_BODY)
    app.router.add_post(urlsplit(url).path or "/", receive)
    return app


def _is_update(update: Any) -> bool:
    return (
        isinstance(update, dict)
        and type(update.get("update_id")) is int
        and 0 <= update["update_id"] < 2**62
    )
