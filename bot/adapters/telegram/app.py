"""Wire the bot together, keep it running, and stop it cleanly."""

import asyncio
import gc
import logging
import signal
import time
import warnings
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from functools import partial

from aiohttp import web
from telegram import BotCommandScopeAllGroupChats
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError
from telegram.warnings import PTBUserWarning

from bot.adapters.telegram import monitoring, sources
from bot.adapters.telegram.channel import TelegramChannel, cause_of, seconds_of
from bot.adapters.telegram.dispatch import Dispatcher
from bot.adapters.telegram.intake import Intake
from bot.adapters.telegram.pacing import Pacer
from bot.adapters.telegram.sources import REVOKED, UPDATE_KINDS, Fatal
from bot.adapters.telegram.spool import Spool
from bot.adapters.telegram.transport import bot_of
from bot.conversation import Undelivered, guides, quiz, rounds
from bot.conversation.services import Services
from bot.i18n import voice
from bot.preferences import LANGUAGES
from bot.problems import Problem
from bot.reading.prose.topics import topic_of
from bot.settings import Settings
from bot.store.records import StoreError, UnfitDatabase
from bot.store.store import Store
from bot.workers import Workers
from bot.workers.folders import erase_abandoned_folders

log = logging.getLogger(__name__)
_DEAF_SECONDS = 150
_MENUS = (guides.PRIVATE_MENU, None), (guides.GROUP_MENU, BotCommandScopeAllGroupChats())


class App:
    def __init__(self, settings: Settings, workers: Workers, pacer: Pacer) -> None:
        self.settings, self.workers = settings, workers
        self.bot = bot_of(settings)
        self.store = Store(settings.database)
        channel = TelegramChannel(self.bot, pacer, lambda: self.stop(Fatal(REVOKED)))
        self.services = Services(channel, self.workers, self.store)
        self.dispatcher = Dispatcher(self.services, channel, self.store.inbox)
        self.intake = Intake(self.bot, self.dispatcher, settings)
        self._stopping = asyncio.Event()
        self._failure: BaseException | None = None
        self._heard_at = time.monotonic()
        self._is_delivered = True
        self._latest_erasure: str | None = None

    def stop(self, failure: BaseException | None = None) -> None:
        self._failure = self._failure or failure
        self._stopping.set()

    async def run(self) -> None:
        warnings.filterwarnings("ignore", category=PTBUserWarning)
        async with AsyncExitStack() as stack:
            stack.callback(self.store.database.close)
            stack.callback(self.workers.stop)
            stack.push_async_callback(self.bot.request.shutdown)
            stack.push_async_callback(self.dispatcher.drain, self.settings.drain_seconds)
            self._spawn(stack, self._start(stack))
            await self._stopping.wait()
        if self._failure:
            raise self._failure

    async def _start(self, stack: AsyncExitStack) -> None:
        settings = self.settings
        await self._insist(self.bot.initialize)
        try:
            await self.store.database.migrate()
        except StoreError:
            raise Fatal("The database cannot be opened. Check DATABASE_URL.") from None
        except UnfitDatabase as unfit:
            raise Fatal(str(unfit)) from None
        self.workers.start()
        for language in LANGUAGES:
            voice(language)
        topic_of("")  # loads the word lists
        if settings.health_port:
            await _serve(
                stack,
                monitoring.application(self._health),
                settings.health_host,
                settings.health_port,
            )
        if url := settings.webhook_url:
            secret = settings.webhook_secret.get_secret_value()
            await _serve(
                stack,
                sources.webhook(url, secret, self.intake, self.dispatcher),
                settings.webhook_host,
                settings.port,
            )
            await self._insist(self._set_webhook)
            self._spawn(stack, _every(30, self._keep_webhook))
        else:
            await self._insist(self.bot.delete_webhook)
            with suppress(StoreError):
                await self.store.inbox.postpone(None, 0)  # No other process holds a lease.
            spool = Spool(settings.spool)
            self._spawn(
                stack, sources.poll(self.bot, self.intake, self.dispatcher, spool, self._hear)
            )
        self._spawn(stack, self.dispatcher.run())
        self._spawn(stack, _every(1, self._run_what_is_due))
        self._spawn(stack, _every(1, self._follow_erasures))
        self._spawn(stack, _every(60, self._clean_up))
        log.info("@%s is running", self.bot.username)
        await self._publish_menus()

    def _spawn(self, stack: AsyncExitStack, work: Awaitable[None]) -> None:
        """If a part dies, the whole stops: a live but deaf process helps nobody."""

        def check(task: asyncio.Future[None]) -> None:
            if not task.cancelled() and (failure := task.exception()):
                self.stop(failure)

        task = asyncio.ensure_future(work)
        task.add_done_callback(check)
        stack.callback(task.cancel)

    async def _insist(self, call: Callable[[], Awaitable[object]]) -> None:
        while True:
            try:
                await call()
                return
            except InvalidToken:
                raise Fatal(REVOKED) from None
            except BadRequest as refusal:
                raise Fatal(f"Telegram refused the set-up: {refusal.message}") from None
            except TelegramError as error:
                log.warning("Telegram is not reachable (%s); trying again", cause_of(error))
                await asyncio.sleep(seconds_of(error) if isinstance(error, RetryAfter) else 2)

    async def _publish_menus(self) -> None:
        """Set the command menu in each language. Telegram's one slot for Portuguese is Brazil's."""
        slots = {"": "en"} | {name[:2]: name for name in LANGUAGES if name != "pt_PT"}

        async def publish(slot: str, language: str) -> None:
            t, bot = voice(language), self.bot
            for names, scope in _MENUS:
                commands = [(name, t(guides.COMMANDS[name])) for name in names]
                await self._insist(partial(bot.set_my_commands, commands, scope, slot or None))
            await self._insist(lambda: bot.set_my_description(t(guides.DESCRIPTION), slot or None))
            await self._insist(
                lambda: bot.set_my_short_description(t(guides.SHORT_DESCRIPTION), slot or None)
            )

        try:
            for slot, language in slots.items():
                await publish(slot, language)
        except Fatal as refusal:
            log.warning("The command menu was not published. %s", refusal)

    async def _run_what_is_due(self) -> None:
        for chore in (
            *await rounds.progress_edits(self.services),
            *await quiz.timers(self.services),
        ):
            self.dispatcher.in_background(_quietly(chore))

    async def _follow_erasures(self) -> None:
        """Empty this replica's caches whenever another has handled a /forget."""
        latest = await self.store.latest_erasure()
        if latest not in (None, self._latest_erasure):
            self.services.forget(None)
        self._latest_erasure = latest

    async def _clean_up(self) -> None:
        self.services.downloads.expire()
        self.services.disputes.expire()
        self.workers.expire()
        erase_abandoned_folders(older_than=self.settings.worker_seconds * 5)
        await self.store.expire()
        await self.store.database.scrub()

    async def _set_webhook(self) -> None:
        url, secret = self.settings.webhook_url, self.settings.webhook_secret.get_secret_value()
        await self.bot.set_webhook(url, allowed_updates=UPDATE_KINDS, secret_token=secret)

    async def _keep_webhook(self) -> None:
        """Watch the webhook, which falls silent if the token is revoked or a poller removes it."""

        async def check() -> None:
            info = await self.bot.get_webhook_info()
            failure = sources.delivery_failure(info, time.time())
            self._is_delivered = failure is None
            if failure:
                log.error("Telegram cannot deliver to the webhook. %s", failure)
            if info.url != self.settings.webhook_url:
                log.error("Another process removed or changed the webhook; setting it again")
                await self._set_webhook()

        await self._insist(check)
        self._hear()

    def _hear(self) -> None:
        self._heard_at = time.monotonic()

    async def _health(self) -> dict[str, bool]:
        is_heard = time.monotonic() - self._heard_at < _DEAF_SECONDS
        health = {"telegram": is_heard and self._is_delivered, "database": False}
        with suppress(StoreError):
            health["database"] = await self.store.inbox.backlog() >= 0
        return health


async def run(settings: Settings) -> None:
    caps = settings.worker_seconds, settings.worker_megabytes
    app = App(settings, Workers(settings.workers, *caps), Pacer(settings.messages_per_second))
    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, app.stop)
    gc.freeze()  # A collection of all the loaded modules would hold up every user.
    await app.run()


async def _serve(stack: AsyncExitStack, application: web.Application, host: str, port: int) -> None:
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port).start()
    except OSError as error:
        raise Fatal(f"Cannot listen on {host}:{port}: {error.strerror}") from None


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    while True:
        await _quietly(chore())
        await asyncio.sleep(seconds)


async def _quietly(chore: Awaitable[None]) -> None:
    with suppress(StoreError, Undelivered, Problem):
        await chore
