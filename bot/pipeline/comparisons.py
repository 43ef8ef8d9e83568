"""Two studies side by side: those of /compare, or a round and the one before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

from bot import figures
from bot.analysis import Findings, findings_of
from bot.comparing import contrasts_between
from bot.i18n import Voice, voice
from bot.lab.round import Round
from bot.options import parse_options
from bot.pipeline.as_json import result_figures
from bot.pipeline.inputs import findings_for
from bot.pipeline.job import Job, Outcome
from bot.presentation import contrasts, notes
from bot.presentation.since_before import since_before
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile
from bot.reply import Block, Reply, aside
from kappa.study import Study

_LEAVING_THE_DATA = {"view", "confidence", "scale", "coefficient", "weights"}


def compared(
    job: Job, other: Job, files: Sequence[LocalFile], second: Findings, items: str | None
) -> Outcome:
    t, own = voice(job.preferences.language), files[: len(other.file_ids)]
    try:
        first = findings_for(replace(other, preferences=job.preferences), own)
    except Problem as refusal:
        raise (
            problem(Cause.FIRST_UNSETTLED if own else Cause.BAD_COMPARISON)
            if refusal.choices
            else refusal
        ) from None
    sides = ((own, t("the first")), (files[len(own) :], t("the second")))
    names = [PurePath(each[0].name).stem if len(each) == 1 else word for each, word in sides]
    names = names if names[0] != names[1] else [word for _, word in sides]
    found = contrasts_between(first, second, (names[0], names[1]), items)
    results = (
        [result_figures(report) for each in (first, second) for report in each.reports]
        if job.wants_figures
        else []
    )
    shown = {
        "results": results,
        "summary": {},
        "comparisons": list(map(figures.comparison, found)),
        "left_out": [],
    }
    left_out = aside(
        *(line for each in (first, second) for line in notes.left_out(each.reading, t))
    )
    return Outcome("result", [Reply([*contrasts.comparison(found, t), left_out])], figures=shown)


def round_change(job: Job, now: Findings, t: Voice) -> list[Block]:
    """What changed since the round before; nothing once the reading was altered."""
    if job.round is None or job.round_before is None or job.round.round.plan.is_paired:
        return []
    if job.options.keys() - _LEAVING_THE_DATA:
        return []
    earlier = job.round_before
    earlier = replace(earlier, round=earlier.round.worded_as(job.round.round))
    try:
        before = findings_for(replace(job, round=earlier), ())
        if len(earlier.round.questions) != len(job.round.round.questions):
            before, now = _named(before, earlier.round, job), _named(now, job.round.round, job)
        are_same = job.round.items == earlier.items
        found = contrasts_between(before, now, ("", ""), "same" if are_same else "different")
    except Problem:
        return [aside(t("The round before has no question in common with this one."))]
    return since_before(before, now, found, t)


def _named(findings: Findings, of: Round, job: Job) -> Findings:
    """A lone question's variable has no name, and needs it to be found among several."""
    study = findings.reading.data
    if not isinstance(study, Study) or of.questions[1:]:
        return findings
    study = replace(study, variables=[replace(study.variables[0], name=of.questions[0].text)])
    return findings_of(
        replace(findings.reading, data=study), parse_options(job.options), findings.preferences
    )
