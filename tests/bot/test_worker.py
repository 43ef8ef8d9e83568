"""Workers that die, hang or overeat, and files that must not be left behind."""

import asyncio
import io
import os
import sys
import tempfile

import pytest
import xlsxwriter

from bot import pipeline
from bot.logs import Bug
from bot.preferences import Preferences
from bot.problems import Cause, Problem
from bot.workers import Work, Workers
from tests.support.tasks import run_named


@pytest.fixture
async def workers(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    patient = Workers(2)
    await patient.run(work("read"))  # The very first worker loads the libraries.
    patient.stop()
    pool = Workers(2, seconds=2, megabytes=300)
    await pool.run(work("read"))
    yield pool
    pool.stop()
    assert not list(tmp_path.glob("kappa-bot-*"))


def work(job, content=b"1", task=run_named, **more):
    async def fetch():
        return [("a.csv", content)]

    return Work(task, job, fetch=fetch, **more)


@pytest.mark.parametrize("task", ["die", "hang", "overeat"])
async def test_a_lost_worker_is_replaced(workers, task):
    with pytest.raises(Problem) as refusal:
        await workers.run(work(task))
    assert refusal.value.cause is Cause.TOO_HEAVY
    assert await workers.run(work("read")) == b"1"


async def test_only_memory_in_use_counts_and_none_from_earlier_jobs(workers):
    assert await workers.run(work("reserve")) == 2 << 30
    assert [await workers.run(work("hoard")) for _ in range(3)] == [b"1"] * 3


async def test_a_bug_reports_its_place_and_not_its_data(workers):
    with pytest.raises(Bug, match="KeyError") as bug:
        await workers.run(work("fail", b"confidential"))
    assert "confidential" not in str(bug.value)


async def test_a_hugely_sparse_sheet_is_refused(workers):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, "b")
    outcome = await workers.run(work(pipeline.Job(), stream.getvalue(), pipeline.answer))
    assert "too large" in outcome.replies[0].plain()


@pytest.mark.parametrize("size", [30_000, 10**7])
async def test_a_small_file_does_not_wait_for_slow_ones_whatever_their_size(
    workers, size, monkeypatch
):
    monkeypatch.setattr(workers, "_seconds", 30)  # A busy machine must not time the slow ones out.
    slow = [asyncio.create_task(workers.run(work("spin", user_id=n, size=size))) for n in (1, 2, 3)]
    await asyncio.sleep(0.05)
    assert await workers.run(work("read", user_id=4, size=2000)) == b"1"
    assert not any(job.done() for job in slow)
    for job in slow:
        job.cancel()
    await asyncio.wait(slow)


async def test_forgetting_stops_a_job_on_ones_data_and_erases_left_files(workers, tmp_path):
    for owner in (1, 2):
        (tmp_path / f"kappa-bot-job-{owner}").mkdir()
        (tmp_path / f"kappa-bot-job-{owner}" / f"owner{owner}").touch()
    job = asyncio.create_task(workers.run(work("hang", user_id=3, senders=[1])))
    await asyncio.sleep(0.3)
    workers.forget(1)
    with pytest.raises(Problem) as refusal:
        await job
    assert refusal.value.cause is Cause.EXPIRED
    assert [path.name for path in tmp_path.glob("kappa-bot-job-*")] == ["kappa-bot-job-2"]
    workers.forget(2)


@pytest.mark.parametrize(
    ("job", "is_light"),
    [
        (pipeline.Job("40 10 5 45"), True),
        (pipeline.Job("po=0.8 pe=0.5 n=100"), True),
        (pipeline.Job("1 2 3 4 5 6 7\n1 2 3 4 5 6 6\n1 2 3 4 5 5 6"), False),
        (pipeline.Job("40 10 5 45", options={"order": "0,1,2"}), False),
        (pipeline.Job("40 10 5 45", preferences=Preferences(method="bca")), False),
        (pipeline.Job("1 " * 49), False),
    ],
)
def test_only_small_tables_are_worked_on_the_event_loop(job, is_light):
    assert (pipeline.answer_if_light(job) is not None) == is_light


async def test_forget_stops_a_job_that_is_still_downloading(workers):
    arrived = asyncio.Event()

    async def fetch():
        await arrived.wait()
        return [("a.csv", b"secret")]

    job = asyncio.create_task(workers.run(Work(run_named, "read", 1, [7], fetch=fetch)))
    await asyncio.sleep(0.01)
    workers.forget(7)
    arrived.set()
    with pytest.raises(Problem) as refusal:
        await job
    assert refusal.value.cause is Cause.EXPIRED


async def test_forget_stops_a_job_whose_worker_is_still_starting(workers):
    workers.forget(None)  # No worker is ready.
    job = asyncio.create_task(workers.run(work("read", user_id=7)))
    await asyncio.sleep(0)
    workers.forget(7)
    with pytest.raises(Problem):
        await job


async def test_a_worker_that_is_overdue_while_busy_goes_after_its_job(workers, monkeypatch):
    job = asyncio.create_task(workers.run(work("dawdle")))
    await asyncio.sleep(0.05)
    monkeypatch.setattr("bot.workers.KEPT_SECONDS", 0)
    workers.expire()
    assert await job != await workers.run(work("dawdle"))


@pytest.mark.parametrize(("task", "error"), [("lose", "FileNotFoundError"), ("hold", "TypeError")])
async def test_a_missing_file_or_an_unsendable_result_is_a_bug(workers, task, error):
    with pytest.raises(Bug, match=error):
        await workers.run(work(task))
