"""A stored recipe → the job that computes it again, and that job's outcome."""

from dataclasses import replace

from bot import pipeline
from bot.conversation import round_results, working
from bot.conversation.turn import Turn
from bot.lab.ratings import raters_among
from bot.pipeline import Job, Outcome
from bot.problems import Cause, problem
from bot.request import Kind
from bot.store.records import Recipe


async def recipe(turn: Turn, recipe_id: str, chat_id: int | None = None) -> Recipe:
    found = await turn.store.chats.recipe(recipe_id, chat_id or turn.request.chat_id)
    if found is None:
        raise problem(Cause.EXPIRED)
    return found


async def job_of(turn: Turn, made: Recipe, job: Job | None = None) -> Job:
    job = replace(
        job or Job(),
        text=made.text,
        options=made.options,
        preferences=turn.preferences,
        file_ids=[file.id for file in made.files],
    )
    if not made.round_id:
        return job
    records = await round_results.records_of(turn, made.round_id)
    if records is None or len(raters_among(records.members)) != made.round_raters:
        raise problem(Cause.EXPIRED)  # One of them may have used /forget.
    before = (
        await round_results.records_of(turn, records.round.previous_id)
        if job.view == "card"
        else None
    )
    return replace(job, round=records, round_before=before)


async def compute(turn: Turn, made: Recipe, job: Job, wants_figures: bool = True) -> Outcome:
    job = replace(
        await job_of(turn, made, job), wants_figures=wants_figures and turn.services.wants_figures
    )
    files = list(made.files)
    if made.against:
        job = replace(job, against=await job_of(turn, made.against))
        files = [*made.against.files, *files]
    at_once = None
    if not files:
        at_once = pipeline.answer_if_light(job)
    elif turn.request.kind is Kind.TAP:  # Handing a large file over takes longer than most views.
        at_once = await working.in_worker(turn, pipeline.answer_if_kept, job, (), made.owners)
    return at_once or await working.in_worker(turn, pipeline.answer, job, files, made.owners)
