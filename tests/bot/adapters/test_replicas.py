"""Two webhook replicas behind nginx, sharing PostgreSQL. One is killed during a round."""

import asyncio
import shutil
from contextlib import AsyncExitStack, suppress

import aiohttp
import pytest

from tests.support.asking import plain_kappa, study
from tests.support.people import Person
from tests.support.rounds import join, rate, start_round
from tests.support.running import free_port, process

CONFIGURATION = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log {folder}/nginx.log; events {{}}
http {{
    access_log off; client_body_temp_path {folder}; proxy_temp_path {folder};
    fastcgi_temp_path {folder}; uwsgi_temp_path {folder}; scgi_temp_path {folder};
    upstream bots {{ server 127.0.0.1:{0} fail_timeout=1; server 127.0.0.1:{1} fail_timeout=1; }}
    server {{ listen 127.0.0.1:{2}; location / {{ proxy_pass http://bots; }} }}
}}
"""


@pytest.fixture
async def balancer(tmp_path):
    nginx = shutil.which("nginx") or pytest.skip("nginx is not installed")
    ports = [free_port() for _ in range(3)]
    (tmp_path / "nginx.conf").write_text(CONFIGURATION.format(*ports, folder=tmp_path))
    server = await asyncio.create_subprocess_exec(
        nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"
    )
    yield ports
    server.terminate()
    await server.wait()


async def deliver(telegram):
    """As Telegram does: post each update until it is accepted. Each goes twice, for good measure."""
    async with aiohttp.ClientSession() as http:
        while True:
            update = (await telegram.until(lambda: telegram.updates, None))[0]
            headers = {"X-Telegram-Bot-Api-Secret-Token": telegram.webhook["secret_token"]}
            with suppress(aiohttp.ClientError):
                posts = [
                    http.post(telegram.webhook["url"], json=update, headers=headers)
                    for _ in range(2)
                ]
                if any(response.status == 200 for response in await asyncio.gather(*posts)):
                    telegram.updates.popleft()
                    continue
            await asyncio.sleep(0.05)


async def test_a_round_survives_the_death_of_a_replica(telegram, postgres, balancer, tmp_path):
    settings = {
        "webhook_url": f"http://127.0.0.1:{balancer[2]}/hook",
        "webhook_secret": "s3",
        "webhook_host": "127.0.0.1",
    }
    members, ratings = (
        [Person(telegram, n, group=-100) for n in range(1, 7)],
        study(12, 6, ["y", "n"]),
    )
    async with AsyncExitStack() as stack:
        replicas = [
            await stack.enter_async_context(
                process(telegram, postgres, tmp_path / "log", port=port, **settings)
            )
            for port in balancer[:2]
        ]
        await telegram.until(lambda: len(telegram.called("setWebhook")) == 2, 60)
        stack.callback(asyncio.create_task(deliver(telegram)).cancel)
        announcement = await start_round(members[0], ["y", "n"], 12)
        screens = [await join(member, announcement) for member in members]
        each = zip(members, screens, zip(*ratings, strict=True), strict=True)
        rating = asyncio.gather(*(rate(*member, 12) for member in each))
        await telegram.until(lambda: sum(screen.edits for screen in screens) >= 30)
        replicas[0].kill()
        await rating
        members[0].press(announcement, "Close the round")
        await telegram.until(lambda: not announcement.buttons, 60)
    assert f"Fleiss's κ = {plain_kappa(ratings):.4f}" in members[0].heard[-1].text
    assert "Ratings: 72" in announcement.text and "Traceback" not in (tmp_path / "log").read_text()
