"""Input → reading → reports → replies, as one pure function that a worker can run."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from bot import figures, recent
from bot.analysis import Findings, Report, findings_of
from bot.comparing import contrasts_between
from bot.i18n import Voice, voice
from bot.lab.ratings import Records, ratings_of
from bot.options import Options, combined, parse_options, updated
from bot.preferences import Preferences
from bot.presentation import changes, contrasts, editor, notes, paragraph, terms
from bot.presentation.final_dataset import from_returned, state_words
from bot.presentation.keys import Keys, Step
from bot.presentation.problems import explain
from bot.presentation.question import confirming
from bot.presentation.scene import Scene, View
from bot.presentation.since_before import since_before
from bot.presentation.views import VIEWS
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import Attempt, LocalFile, grids_of, read_columns, read_files, read_message
from bot.reading.dataset import Draft
from bot.reading.grid import ListGrid
from bot.reading.prose.extract import extract
from bot.reading.prose.wishes import wishes_in
from bot.reading.returned import Returned, returned_in
from bot.reply import Block, Reply, aside
from bot.wishing import names_of
from kappa.study import Study

# What takes a few milliseconds: the plain views of a small table of counts.
_LIGHT_TEXT = re.compile(r"(?:[\W\d]|[^\W\d]\w{0,4}\s*[=:]){0,120}+")
_LIGHT_OPTIONS = {"categories", "totals", "total"}
_LIGHT_VIEWS = ("card", "steps", "report")
_MOST_LIGHT_CATEGORIES = 5
_PICKING_ITEMS = ("by", "cluster", "item", "rows", "reading")
_LEAVING_THE_DATA = {"view", "confidence", "scale", "coefficient", "weights"}
_MENDED_IN_THE_EDITOR = (Cause.NO_RATERS, Cause.NO_COMMON_IDS)


@dataclass(frozen=True)
class Job:
    text: str = ""
    round: Records | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    preferences: Preferences = field(default_factory=Preferences)
    view: str = "card"
    part: int | None = None
    recipe_id: str = ""
    next_id: str = ""
    wants_figures: bool = False
    round_before: Records | None = None
    wish: str = ""  # a caption's or a follow-up's words, beside its options
    is_follow_up: bool = False
    against: "Job | None" = None  # for /compare: the first of the two
    file_ids: Sequence[str] = ()  # under which its study may be kept for the next tap
    file_count: int = 0  # of a job that is compared against; its files come first


@dataclass(frozen=True)
class Outcome:
    status: str  # result, question or error
    replies: Sequence[Reply]
    steps: Sequence[Step] = ()
    wants_more_files: bool = False
    figures: Mapping[str, Any] = field(default_factory=dict)  # for `ask --json`
    line: str = ""  # the one-line report
    cause: Cause | None = None
    keeps_the_card: bool = False
    is_abridged: bool = False  # The workbook should follow, once this has been sent.
    options: Mapping[str, str] | None = None  # with the reading of a file's result stated


def answer(job: Job, files: Sequence[LocalFile] = ()) -> Outcome:
    """The job's wishes become options, and the first reply says which."""
    t, wish = voice(job.preferences.language), job.wish or _words_around(job)
    if not wish.strip():
        return _answer(job, files)
    attempt = Attempt()
    with suppress(Problem):
        attempt = _read(job, files, parse_options(job.options))
    names = names_of(attempt)
    wishes = wishes_in(wish, names)
    if job.is_follow_up and (wishes.not_understood or not wishes.options):
        return _unsettled(Attempt(), problem(Cause.NOT_A_WISH, words=wish), t, Keys("", ""))
    options = updated(job.options, wishes.options)
    view = options.pop("view", job.view) if "view" in wishes.options else job.view
    outcome = _answer(replace(job, options=options, view=view), files)
    first, *rest = outcome.replies
    ignored = wishes.not_understood if job.wish else ()
    first = replace(
        first, blocks=changes.with_notice(first.blocks, wishes.options, ignored, names, t)
    )
    return replace(outcome, replies=[first, *rest], options=outcome.options or options)


def _words_around(job: Job) -> str:
    """A new message's wishes. Once granted, they are among its recipe's options."""
    with suppress(Problem):
        if (
            job.text
            and job.recipe_id == job.next_id
            and not job.options.keys() - {"total", "layout"}
        ):
            return extract(job.text, is_table=True).around
    return ""


def _answer(job: Job, files: Sequence[LocalFile], already_read: Attempt | None = None) -> Outcome:
    t, keys = voice(job.preferences.language), Keys(job.recipe_id, job.next_id, job.part)
    name, attempt = job.view.partition(":")[0], Attempt()
    try:
        options = parse_options(job.options)
        if options.view not in (None, *VIEWS):
            listed = "|".join(name for name, view in VIEWS.items() if view.label)
            raise problem(
                Cause.BAD_OPTION, name="view", value=options.view, example=f"view={listed}"
            )
        job = replace(job, preferences=job.preferences.amended(options.confidence, options.scale))
        own_files = files[job.against.file_count if job.against else 0 :]
        attempt, findings = recent.recall(job.file_ids, job.options, job.preferences) or (
            already_read or _read(job, own_files, options),
            None,
        )
        if name not in editor.VIEWS:
            findings = findings or findings_of(attempt.settled(), options, job.preferences)
            if job.against:
                return _compared(job, job.against, files, findings, options.items)
            options.refuse("items")
            view = VIEWS.get(name, VIEWS["card"])
            shown = _shown(job, view, findings, attempt.draft, keys, bool(files))
            recent.keep(
                job.file_ids, shown.options or job.options, job.preferences, (attempt, findings)
            )
            return shown
    except Problem as refusal:
        attempt = replace(attempt, problem=refusal)
        if returned := refusal.values.get("returned"):
            return _settled_by_sheet(returned, t, keys)
    if name in editor.VIEWS or attempt.problem is None:
        keys.part = None
        if job.round and job.round.round.is_discreet:  # A column's page would show its cells.
            attempt = replace(attempt, draft=None)
        return Outcome("question", [editor.edit(job.view, attempt, t, keys)], keys.steps)
    return _unsettled(attempt, attempt.problem, t, keys)


def answer_if_light(job: Job) -> Outcome | None:
    """None where the work belongs in a worker."""
    is_plain = job.view in _LIGHT_VIEWS and job.options.keys() <= _LIGHT_OPTIONS
    if job.round or job.against or job.wish or job.preferences.method == "bca" or not is_plain:
        return None
    if not _LIGHT_TEXT.fullmatch(job.text):
        return None
    with suppress(Problem):
        attempt = read_message(job.text, parse_options(job.options))
        data = attempt.settled().data
        if isinstance(data, Study) or len(data.scale.categories) > _MOST_LIGHT_CATEGORIES:
            return None
        return _answer(job, (), attempt)
    return answer(job)


def findings_for(job: Job, files: Sequence[LocalFile]) -> Findings:
    options = parse_options(job.options)
    preferences = job.preferences.amended(options.confidence, options.scale)
    return findings_of(_read(job, files, options).settled(), options, preferences)


def _read(job: Job, files: Sequence[LocalFile], options: Options) -> Attempt:
    if job.round is not None:
        return _read_round(job.round, job.options)
    if not files:
        return read_message(job.text, options)
    recent.make_room(files)
    grids = grids_of(files)
    if returned := returned_in(grids, state_words):
        raise problem(Cause.ONLY_DISPUTES, returned=returned)
    return read_files(grids, options)


def _read_round(records: Records, chosen: Mapping[str, str]) -> Attempt:
    """Where a group is not to see who said what, nothing may single out an item."""
    rated = ratings_of(records)
    if records.round.is_discreet:
        parse_options(chosen).refuse(*_PICKING_ITEMS)
    if rated.is_wide:
        options = parse_options({**rated.options, **chosen})
        return read_columns(rated.header, rated.rows, rated.described, options)
    options = parse_options({**rated.options, "reading": rated.spec.encoded(), **chosen})
    return read_files([ListGrid("", [rated.header, *rated.rows])], options)


def _since_before(job: Job, now: Findings, t: Voice) -> list[Block]:
    """Only for the ratings as they were given: a merge or a rater left out is no real change."""
    if job.round is None or job.round_before is None or job.round.round.plan.is_paired:
        return []
    if job.options.keys() - _LEAVING_THE_DATA:
        return []
    earlier = job.round_before
    earlier = replace(earlier, round=earlier.round.worded_as(job.round.round))
    try:
        before = findings_for(replace(job, round=earlier), ())
        are_same = job.round.items == earlier.items
        found = contrasts_between(before, now, ("", ""), "same" if are_same else "different")
    except Problem:
        return [aside(t("The round before has no question in common with this one."))]
    return since_before(before, now, found, t)


def _settled_by_sheet(returned: Returned, t: Voice, keys: Keys) -> Outcome:
    try:
        return Outcome("result", [from_returned(returned, None, "", t)])
    except Problem as refusal:
        return _unsettled(Attempt(), refusal, t, keys)


def _in_view(findings: Findings, view: View, keys: Keys) -> list[Report]:
    reports = findings.reports
    if keys.part is not None and 1 < len(reports) > keys.part:
        reports = [reports[keys.part]]
    else:
        keys.part = None
    if view.is_for_the_paper and any(report.is_unsettled for report in reports):
        answers = [Choice({"numbers": "scores"}), Choice({"numbers": "codes"})]
        raise problem(
            Cause.WHICH_NUMBERS,
            *answers[:: 1 if reports[0].sample.scale.level == "ordinal" else -1],
            view=view.name,
        )
    return reports


def _shown(
    job: Job, view: View, findings: Findings, draft: Draft | None, keys: Keys, has_files: bool
) -> Outcome:
    t, page, reports = (
        voice(job.preferences.language),
        job.view.partition(":")[2],
        _in_view(findings, view, keys),
    )
    scene = Scene(
        findings,
        reports,
        t,
        keys,
        VIEWS.values(),
        draft,
        int(page) if page.isdecimal() else 0,
        job.round.round.id if job.round else None,
        _since_before(job, findings, t) if keys.part is None else (),
    )
    stated = draft if has_files else None
    return Outcome(
        "result",
        view.render(scene),
        keys.steps,
        wants_more_files=bool(stated and stated.frame.parts[1:]),
        figures=_figures(findings) if job.wants_figures else {},
        line=paragraph.one_line(scene.only, t) if scene.only and not job.recipe_id else "",
        keeps_the_card=view.keeps_the_card,
        is_abridged=view.is_abridged(scene),
        options=combined(job.options, {"reading": stated.spec.encoded()}) if stated else None,
    )


def _compared(
    job: Job, other: Job, files: Sequence[LocalFile], second: Findings, items: str | None
) -> Outcome:
    t, own = voice(job.preferences.language), files[: other.file_count]
    try:
        first = findings_for(replace(other, preferences=job.preferences), own)
    except Problem as refusal:
        raise (
            problem(Cause.FIRST_UNSETTLED if own else Cause.BAD_COMPARISON)
            if refusal.choices
            else refusal
        ) from None
    sides = ((own, t("the first")), (files[other.file_count :], t("the second")))
    names = [PurePath(each[0].name).stem if len(each) == 1 else word for each, word in sides]
    names = names if names[0] != names[1] else [word for _, word in sides]
    found = contrasts_between(first, second, (names[0], names[1]), items)
    results = (
        [_result(report) for each in (first, second) for report in each.reports]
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


def _unsettled(attempt: Attempt, refusal: Problem, t: Voice, keys: Keys) -> Outcome:
    if refusal.cause is Cause.CONFIRM:
        reply = confirming(attempt, refusal.choices, t, keys)
    elif refusal.cause in _MENDED_IN_THE_EDITOR and attempt.draft:
        reply = editor.edit("columns", attempt, t, keys)
        reply = Reply([*explain(refusal, t).blocks, *reply.blocks], reply.buttons)
    else:
        reply = explain(refusal, t, keys, is_editable=attempt.draft is not None)
    is_one = refusal.cause is Cause.ONE_RATER or (
        refusal.cause is Cause.CONFIRM and bool(attempt.draft and attempt.draft.frame.parts[1:])
    )
    status = "question" if refusal.choices else "error"
    return Outcome(
        status, [reply], keys.steps, is_one, {"choices": keys.choices}, cause=refusal.cause
    )


def _figures(findings: Findings) -> dict[str, Any]:
    left_out = [
        {"what": each.name or each.count, "reason": each.reason.value, "cells": each.cells}
        for each in findings.reading.ledger.left_out
    ]
    return {
        "results": list(map(_result, findings.reports)),
        "summary": figures.summary(findings),
        "comparisons": list(map(figures.comparison, findings.contrasts)),
        "left_out": left_out,
    }


def _result(report: Report) -> dict[str, Any]:
    sample = report.sample
    return {
        "name": sample.variable or (sample.raters[1] if sample.has_reference else None),
        "group": sample.group,
        "occasion": sample.occasion,
        "within": sample.within,
        "level": sample.scale.level,
        "headline": report.key,
        "n": report.headline.n or None,
        "raters": report.raters,
        "categories": terms.category_names(report, voice(report.preferences.language))
        if report.result.shape.is_coded
        else [],
        "stats": figures.statistics(report),
    }
