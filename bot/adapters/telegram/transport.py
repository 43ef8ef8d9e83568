"""python-telegram-bot over aiohttp, which stays quick with hundreds of calls in flight."""

import ssl
from typing import Any
from urllib.request import getproxies

import aiohttp
import certifi
from telegram import Bot
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

from bot.limits import MAX_FILE_BYTES
from bot.settings import Settings

SELF_HOSTED = (
    "A self-hosted Bot API server serves no downloads. Run it with --local, and let the bot read "
    "its folder at the same path."
)
_TIMEOUT = 30.0


def bot_of(settings: Settings) -> Bot:
    root = settings.telegram_api_url.rstrip("/")
    transport = Transport(root.startswith("https"))
    return Bot(settings.token, f"{root}/bot", f"{root}/file/bot", transport, transport)


def trusted_roots() -> ssl.SSLContext:
    """The system's, and certifi's for the Pythons that come with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class Transport(BaseRequest):
    def __init__(self, uses_tls: bool) -> None:
        self._session: aiohttp.ClientSession | None = None
        self._tls = trusted_roots() if uses_tls else True

    @property
    def read_timeout(self) -> float:
        return _TIMEOUT

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, ssl=self._tls), trust_env=_has_proxy()
            )

    async def shutdown(self) -> None:
        if self._session is not None:
            await self._session.close()
            self._session = None

    async def do_request(
        self,
        url: str,
        method: str,
        request_data: RequestData | None = None,
        *_: Any,
        **timeouts: Any,
    ) -> tuple[int, bytes]:
        if self._session is None:
            raise NetworkError("The transport is closed")
        wanted = timeouts.get("read_timeout")
        patience = aiohttp.ClientTimeout(
            total=300, connect=10, sock_read=wanted if isinstance(wanted, float) else _TIMEOUT
        )
        try:
            async with self._session.request(
                method, url, data=_form(request_data), timeout=patience
            ) as response:
                chunks, size = [], 0
                async for chunk in response.content.iter_any():
                    chunks.append(chunk)
                    size += len(chunk)
                    if size > MAX_FILE_BYTES:  # The caller refuses it by its length.
                        break
                return response.status, b"".join(chunks)
        except (aiohttp.ClientError, TimeoutError) as error:
            # aiohttp's messages hold the URL, and the URL holds the token.
            raise NetworkError(type(error).__name__) from None


def _has_proxy() -> bool:
    """aiohttp looks for proxies on every call if allowed to, which is slow."""
    return bool(getproxies())


def _form(data: RequestData | None) -> aiohttp.FormData | None:
    if data is None:
        return None
    form = aiohttp.FormData(data.json_parameters)
    for field, (name, content, kind) in data.multipart_data.items():
        form.add_field(field, content, filename=name, content_type=kind)
    return form
