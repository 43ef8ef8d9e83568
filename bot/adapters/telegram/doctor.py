"""`kappa-bot doctor`: check a deployment without changing it, and say what to change."""

import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass
from enum import StrEnum

from telegram import Bot, User, WebhookInfo
from telegram.error import InvalidToken, TelegramError

from bot.adapters.telegram.sources import REVOKED, delivery_failure
from bot.adapters.telegram.transport import SELF_HOSTED, bot_of
from bot.limits import MAX_FILE_BYTES, MAX_UNPACKED_BYTES
from bot.settings import Settings
from bot.store.database import Database, latest_format
from bot.store.records import StoreError, UnfitDatabase


class Verdict(StrEnum):
    FINE = "ok"
    NOTE = "note"  # The bot runs, without some feature.
    FAULT = "FAIL"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    topic: str
    words: str


async def doctor(settings: Settings) -> int:
    """Prints a line for each check. The exit status is 1 if any failed."""
    findings = [each async for each in _telegram(settings)]
    findings += [await _database(settings), _temporary_folder()]
    for each in findings:
        print(f"{each.verdict:4}  {each.topic}: {each.words}")
    return int(any(each.verdict is Verdict.FAULT for each in findings))


async def _telegram(settings: Settings) -> AsyncIterator[Finding]:
    if not settings.token:
        yield Finding(
            Verdict.FAULT, "Token", "Set TELEGRAM_BOT_TOKEN to the token from @BotFather."
        )
        return
    bot = bot_of(settings)
    try:
        for finding in await _findings_of(bot, settings):
            yield finding
    except InvalidToken:
        yield Finding(Verdict.FAULT, "Token", REVOKED)
    except TelegramError as error:
        yield _unreachable(error)
    finally:
        await bot.request.shutdown()


async def _findings_of(bot: Bot, settings: Settings) -> list[Finding]:
    await bot.initialize()
    tls = Finding(Verdict.FINE, "TLS", "The server's certificate is trusted.")
    if not settings.telegram_api_url.startswith("https"):
        tls = Finding(Verdict.NOTE, "TLS", "None is used. Keep the server on a private network.")
    return [
        Finding(Verdict.FINE, "Token", f"It belongs to @{bot.username}."),
        tls,
        *([Finding(Verdict.NOTE, "Files", SELF_HOSTED)] if settings.is_self_hosted else []),
        _delivery(await bot.get_webhook_info(), settings),
        *_bot_father(bot.bot),
    ]


def _unreachable(error: TelegramError) -> Finding:
    if "SSL" in error.message or "Certificate" in error.message:
        advice = (
            "No trusted connection could be made. Check the clock and TELEGRAM_API_URL. Behind a "
            "proxy with its own certificate, point SSL_CERT_FILE at it."
        )
        return Finding(Verdict.FAULT, "TLS", advice)
    advice = f"No answer ({error.message}). Check the network, HTTPS_PROXY and TELEGRAM_API_URL."
    return Finding(Verdict.FAULT, "Telegram", advice)


def _delivery(info: WebhookInfo, settings: Settings) -> Finding:
    if not settings.webhook_url:
        if info.url:
            advice = "One is set, and polling will remove it. To keep it, set WEBHOOK_URL."
            return Finding(Verdict.NOTE, "Webhook", advice)
        return Finding(Verdict.FINE, "Webhook", "None: the bot polls.")
    if info.url != settings.webhook_url:
        advice = "It is not yet set to WEBHOOK_URL. Start the bot, write to it, and check again."
        return Finding(Verdict.NOTE, "Webhook", advice)
    if failure := delivery_failure(info, time.time()):
        advice = f"{failure}. Check the certificate, the port and the proxy of WEBHOOK_URL."
        return Finding(Verdict.FAULT, "Webhook", advice)
    return Finding(Verdict.FINE, "Webhook", "Telegram reports no failed delivery.")


def _bot_father(me: User) -> Iterator[Finding]:
    for topic, is_set, advice in (
        ("Groups", me.can_join_groups, "For groups and classes, turn Allow Groups on"),
        (
            "Group privacy",
            not me.can_read_all_group_messages,
            "Chatter reaches the bot: turn it on",
        ),
        ("Inline mode", me.supports_inline_queries, "For cards in any chat, use /setinline"),
        ("Guest mode", me.supports_guest_queries, "To answer mentions anywhere, turn it on"),
    ):
        if is_set:
            yield Finding(Verdict.FINE, topic, "On.")
        else:
            yield Finding(Verdict.NOTE, topic, f"Off. {advice} in @BotFather.")


async def _database(settings: Settings) -> Finding:
    database = Database(settings.database)
    try:
        version, stored = await database.inspect()
    except UnfitDatabase as unfit:
        return Finding(Verdict.FAULT, "Database", str(unfit))
    except StoreError:
        advice = "It cannot be opened and written. Check DATABASE_URL, its rights and any lock."
        return Finding(Verdict.FAULT, "Database", advice)
    finally:
        database.close()
    state = f"format {stored}" if stored else "empty"
    coming = "" if stored == latest_format() else f" A start brings it to {latest_format()}."
    return Finding(Verdict.FINE, "Database", f"{version}, {state}.{coming}")


def _temporary_folder() -> Finding:
    needed = MAX_UNPACKED_BYTES + MAX_FILE_BYTES
    try:
        with tempfile.TemporaryDirectory() as folder:
            free = shutil.disk_usage(folder).free
    except OSError:
        free = 0
    if free < needed:
        advice = f"Point TMPDIR at a writable folder with {needed >> 20} MB free."
        return Finding(Verdict.FAULT, "Temporary folder", advice)
    return Finding(Verdict.FINE, "Temporary folder", f"{tempfile.gettempdir()} has room.")
