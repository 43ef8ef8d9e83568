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
from bot.problems import Cause, Problem
from bot.worker import Workers
from tests.support.tasks import run_named


@pytest.fixture
def workers(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    pool = Workers(2, seconds=3, megabytes=700)
    yield pool
    pool.stop()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("task", ["die", "hang", "overeat"])
async def test_a_lost_worker_is_replaced(workers, task):
    with pytest.raises(Problem) as refusal:
        await workers.run(run_named, task, [("a.csv", b"1")])
    assert refusal.value.cause is Cause.TOO_HEAVY
    assert await workers.run(run_named, "read", [("a.csv", b"1")]) == b"1"


async def test_a_bug_reports_its_place_and_not_its_data(workers):
    with pytest.raises(Bug, match="KeyError") as bug:
        await workers.run(run_named, "fail", [("a.csv", b"confidential")])
    assert "confidential" not in str(bug.value)


async def test_a_hugely_sparse_sheet_is_refused(workers):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, "b")
    outcome = await workers.run(pipeline.answer, pipeline.Job(), [("a.xlsx", stream.getvalue())])
    assert "too large" in outcome.replies[0].plain()


async def test_large_files_leave_room_for_small_ones(workers):
    entered = []

    async def job(user, size):
        async with workers.turn(user, size):
            entered.append(user)
            await asyncio.sleep(0.01)

    await asyncio.gather(job(1, 10**7), job(2, 10**7), job(1, 10), job(3, 10))
    assert entered[:2] == [1, 3]
