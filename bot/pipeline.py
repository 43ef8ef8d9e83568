"""Input → reading → reports → replies, as one pure function that a worker can run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.analysis import Report, all_statistics
from bot.i18n import voice
from bot.options import parse_options
from bot.preferences import Preferences
from bot.presentation import corrections, paragraph, terms
from bot.presentation.keys import Keys, Step
from bot.presentation.problems import explain
from bot.presentation.views import show
from bot.problems import Cause, Problem
from bot.reading import LocalFile, Reading, read_files, read_grids, read_text
from bot.reading.grid import ListGrid
from bot.reply import Reply

_LIGHT_TEXT = 256
_HEAVY_VIEWS = ("chart", "export", "disagreements")


@dataclass(frozen=True)
class Job:
    text: str = ""
    grid: ListGrid | None = None  # a rating round's ratings
    options: Mapping[str, str] = field(default_factory=dict)
    preferences: Preferences = field(default_factory=Preferences)
    view: str = "card"
    part: int | None = None
    recipe_id: str = ""
    next_id: str = ""
    wants_figures: bool = False

    @property
    def is_light(self) -> bool:
        """Whether its text takes less time to answer than to hand to a worker."""
        return self.grid is None and len(self.text) <= _LIGHT_TEXT and self.view not in _HEAVY_VIEWS


@dataclass(frozen=True)
class Outcome:
    status: str  # result, question or error
    replies: Sequence[Reply]
    steps: Sequence[Step] = ()
    wants_more_files: bool = False
    figures: Sequence[dict[str, Any]] = ()
    line: str = ""  # the one-line report
    cause: Cause | None = None


def answer(job: Job, files: Sequence[LocalFile] = ()) -> Outcome:
    t = voice(job.preferences.language)
    keys = Keys(job.recipe_id, job.next_id, job.part)
    is_correction = job.view.partition(":")[0] in corrections.VIEWS
    try:
        reading = _read(job, files)
    except Problem as problem:
        reply = explain(problem, t, keys)
        if is_correction:
            reply = corrections.correction(job.view, problem.menu, (), t, keys)
        status = "question" if problem.choices else "error"
        return Outcome(
            status, [reply], keys.steps, problem.cause is Cause.ONE_RATER, cause=problem.cause
        )
    reports = [Report(dataset, job.preferences) for dataset in reading.datasets]
    if job.part is not None and 1 < len(reports) > job.part:
        reports = [reports[job.part]]
    else:
        keys.part = None
    if is_correction:
        used = [name for report in reports for name in report.dataset.categories]
        replies = [corrections.correction(job.view, reading.menu, used, t, keys)]
    else:
        replies = show(job.view, reading, reports, t, keys)
    figures = [_figures(report, reading.has_key) for report in reports if job.wants_figures]
    line = paragraph.one_line(reports[0], t) if len(reports) == 1 else ""
    return Outcome("result", replies, keys.steps, reading.menu.layout == "joined", figures, line)


def warm_up() -> None:
    """Load the heavy libraries, so that a worker's first user does not wait for them."""
    from bot.reading.formats import delimited

    delimited.decoded("sí".encode("cp1252"))
    delimited.database()
    answer(Job("40 10 5 45", view="chart"))


def _read(job: Job, files: Sequence[LocalFile]) -> Reading:
    options = parse_options(job.options)
    if job.grid is not None:
        return read_grids([job.grid], options)
    return read_files(files, options) if files else read_text(job.text, options)


def _figures(report: Report, has_key: bool) -> dict[str, Any]:
    score = dict(zip(("score", "questions"), report.score, strict=True)) if has_key else {}
    is_coded = report.dataset.level != "continuous"
    return {
        "name": report.dataset.name,
        "n": report.headline.n or None,
        "raters": report.raters,
        "categories": terms.category_names(report, voice(report.preferences.language)) * is_coded,
        "stats": all_statistics(report) | score,
    }
