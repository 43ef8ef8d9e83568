"""Health and Prometheus metrics, on a port of their own."""

from collections.abc import Awaitable, Callable

from aiohttp import web
from prometheus_client import Counter, Gauge, Histogram, generate_latest

UPDATES = Counter("kappa_updates", "Updates by what became of them", ["outcome"])
ANSWER_SECONDS = Histogram("kappa_answer_seconds", "From taking an update to its last reply")
BACKLOG = Gauge("kappa_backlog", "Stored updates that are not yet answered")


def application(checks: Callable[[], Awaitable[dict[str, bool]]]) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        results = await checks()
        return web.json_response(results, status=200 if all(results.values()) else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(text=generate_latest().decode())

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    return app
