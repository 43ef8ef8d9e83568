"""python-telegram-bot over aiohttp, which stays quick with hundreds of calls in flight."""

from typing import Any
from urllib.request import getproxies

import aiohttp
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

from bot.limits import MAX_FILE_BYTES

_TIMEOUT = 30.0


class Transport(BaseRequest):
    _session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return _TIMEOUT

    async def initialize(self) -> None:
        if self._session is None:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0), trust_env=_has_proxy()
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
                    if (
                        size := size + len(chunk)
                    ) > MAX_FILE_BYTES:  # The caller refuses it by its length.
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
