"""Input → reading → reports → replies, as one function that a worker can run."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot import recent
from bot.analysis import Findings, Report, findings_of
from bot.i18n import Voice, voice
from bot.options import combined, for_both, parse_options, updated
from bot.pipeline.as_json import figures_of
from bot.pipeline.comparisons import compared, round_change
from bot.pipeline.inputs import FilesNeeded, Parsed, findings_for, read
from bot.pipeline.job import Job, Outcome
from bot.pipeline.renumbering import renumbered
from bot.presentation import changes, editor, paragraph
from bot.presentation.final_dataset import from_returned
from bot.presentation.keyboard import Address, Keyboard
from bot.presentation.problems import explain
from bot.presentation.question import confirming
from bot.presentation.scene import Scene, View
from bot.presentation.views import VIEWS
from bot.problems import Cause, Choice, Problem, preferring, problem
from bot.reading import Attempt, LocalFile, read_message
from bot.reading.dataset import Draft
from bot.reading.prose.extract import extract
from bot.reading.prose.wishes import wishes_in
from bot.reading.returned import Returned
from bot.reply import Reply
from bot.wishing import names_of
from kappa.study import Study

__all__ = ["Job", "Outcome", "answer", "answer_if_kept", "answer_if_light", "findings_for"]


# What takes a few milliseconds: the plain views of a small table of counts.
_LIGHT_TEXT = re.compile(r"(?:[\W\d]|[^\W\d]\w{0,4}\s*[=:]){0,120}+")
_LIGHT_OPTIONS = {"categories", "totals", "total"}
_LIGHT_VIEWS = ("card", "steps", "report")
_MOST_LIGHT_CATEGORIES = 5
_MENDED_IN_THE_EDITOR = (Cause.NO_RATERS, Cause.NO_COMMON_IDS)


def answer(job: Job, files: Sequence[LocalFile] = ()) -> Outcome:
    """The job's wishes become options, and the first reply says which."""
    t, wish = voice(job.preferences.language), job.wish or _words_around(job)
    own = Parsed(files[len(job.against.file_ids) if job.against else 0 :])
    job = replace(job, options=renumbered(job, own))
    if not wish.strip():
        outcome = _answer(job, files, own)
        return replace(outcome, options=outcome.options or job.options)
    kept, attempt = recent.recall(job.file_ids, job.options, job.preferences), None
    with suppress(Problem):
        attempt = kept.attempt if kept else read(job, own, parse_options(job.options))
    names = names_of(attempt or Attempt())
    wishes = wishes_in(wish, names, is_beside_data=not job.is_follow_up)
    # A position in one half of a comparison means nothing in the other.
    is_one_sided = job.against and any("#" in value for value in wishes.options.values())
    if is_one_sided or (job.is_follow_up and (wishes.not_understood or not wishes.options)):
        return _unsettled(Attempt(), problem(Cause.NOT_A_WISH, words=wish), t, Keyboard("", ""))
    options = dict(renumbered(replace(job, options=updated(job.options, wishes.options)), own))
    view = options.pop("view", job.view) if "view" in wishes.options else job.view
    still_good = attempt if options == job.options and not job.against else None
    against = job.against and replace(
        job.against, options=updated(job.against.options, for_both(wishes.options))
    )
    outcome = _answer(
        replace(job, options=options, view=view, against=against), files, own, still_good
    )
    outcome = replace(outcome, first_options=against.options) if against else outcome
    first, *rest = outcome.replies
    ignored = wishes.not_understood if job.wish else wishes.unmet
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


def _answer(
    job: Job, files: Sequence[LocalFile], own: Parsed, already_read: Attempt | None = None
) -> Outcome:
    """`own` leaves out the files of what the job is compared against."""
    t, keyboard = voice(job.preferences.language), Keyboard(job.recipe_id, job.next_id, job.part)
    name, attempt = job.address.name, Attempt()
    try:
        options = parse_options(job.options)
        _require_known(options.view)
        job = replace(job, preferences=job.preferences.amended(options.confidence, options.scale))
        kept = recent.recall(job.file_ids, job.options, job.preferences)
        attempt = kept.attempt if kept else already_read or read(job, own, options)
        if name not in editor.VIEWS:
            findings = (
                kept.findings if kept else findings_of(attempt.settled(), options, job.preferences)
            )
            if job.against:
                return compared(job, job.against, files, findings, options.items)
            options.refuse("items")
            view = VIEWS.get(name, VIEWS["card"])
            shown = _shown(
                job, view, findings, attempt.draft, keyboard, bool(files or job.file_ids)
            )
            recent.keep(
                job.file_ids,
                shown.options or job.options,
                job.preferences,
                recent.Kept(attempt, findings),
            )
            return shown
    except Problem as refusal:
        attempt = replace(attempt, problem=refusal)
        if returned := refusal.values.get("returned"):
            return _settled_by_sheet(returned, t, keyboard)
    if name in editor.VIEWS or attempt.problem is None:
        keyboard.part = None
        if job.round and job.round.round.is_discreet:  # A column's page would show its cells.
            attempt = replace(attempt, draft=None)
        return Outcome("question", [editor.edit(job.address, attempt, t, keyboard)], keyboard.steps)
    return _unsettled(attempt, attempt.problem, t, keyboard)


def _require_known(view: str | None) -> None:
    if view not in (None, *VIEWS):
        listed = "|".join(name for name, each in VIEWS.items() if each.label)
        raise problem(Cause.BAD_OPTION, name="view", value=view, example=f"view={listed}")


def answer_if_kept(job: Job, _: Sequence[LocalFile]) -> Outcome | None:
    """Without its files. None if it needs them, as when this worker no longer holds the study."""
    if job.against:  # A comparison names its files.
        return None
    with suppress(FilesNeeded):
        return answer(job)
    return None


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
        return _answer(job, (), Parsed(), attempt)
    return answer(job)


def _settled_by_sheet(returned: Returned, t: Voice, keyboard: Keyboard) -> Outcome:
    try:
        return Outcome("result", [from_returned(returned, None, "", t)])
    except Problem as refusal:
        return _unsettled(Attempt(), refusal, t, keyboard)


def _in_view(findings: Findings, view: View, keyboard: Keyboard) -> list[Report]:
    reports = findings.reports
    if keyboard.part is not None and 1 < len(reports) > keyboard.part:
        reports = [reports[keyboard.part]]
    else:
        keyboard.part = None
    if view.is_for_the_paper and any(report.is_unsettled for report in reports):
        scores, codes = Choice({"numbers": "scores"}), Choice({"numbers": "codes"})
        answers = preferring(reports[0].sample.scale.level == "ordinal", scores, codes)
        raise problem(Cause.WHICH_NUMBERS, *answers, view=view.name)
    return reports


def _shown(
    job: Job,
    view: View,
    findings: Findings,
    draft: Draft | None,
    keyboard: Keyboard,
    has_files: bool,
) -> Outcome:
    t, reports = voice(job.preferences.language), _in_view(findings, view, keyboard)
    scene = Scene(
        findings,
        reports,
        t,
        keyboard,
        VIEWS.values(),
        draft,
        next(iter(job.address.numbers), 0),
        job.round.round.id if job.round else None,
        round_change(job, findings, t) if keyboard.part is None else (),
        is_discreet=bool(job.round and job.round.round.is_discreet),
    )
    stated = draft if has_files else None
    return Outcome(
        "result",
        view.render(scene),
        keyboard.steps,
        wants_more_files=bool(stated and stated.frame.parts[1:]),
        figures=figures_of(findings) if job.wants_figures else {},
        line=paragraph.one_line(scene.only, t) if scene.only and not job.recipe_id else "",
        keeps_the_card=view.keeps_the_card,
        is_abridged=view.is_abridged(scene),
        options=combined(job.options, {"reading": stated.spec.encoded()}) if stated else None,
    )


def _unsettled(attempt: Attempt, refusal: Problem, t: Voice, keyboard: Keyboard) -> Outcome:
    if refusal.cause is Cause.CONFIRM:
        reply = confirming(attempt, refusal.choices, t, keyboard)
    elif refusal.cause in _MENDED_IN_THE_EDITOR and attempt.draft:
        reply = editor.edit(Address("columns"), attempt, t, keyboard)
        reply = Reply([*explain(refusal, t).blocks, *reply.blocks], reply.buttons)
    else:
        reply = explain(refusal, t, keyboard, is_editable=attempt.draft is not None)
    is_one = refusal.cause is Cause.ONE_RATER or (
        refusal.cause is Cause.CONFIRM and bool(attempt.draft and attempt.draft.frame.parts[1:])
    )
    status = "question" if refusal.choices else "error"
    return Outcome(
        status, [reply], keyboard.steps, is_one, {"choices": keyboard.choices}, cause=refusal.cause
    )
