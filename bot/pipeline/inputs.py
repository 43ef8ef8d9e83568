"""Read a job's text, files or round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bot import recent
from bot.analysis import Findings, findings_of
from bot.lab.ratings import Records, ratings_of
from bot.options import Options, parse_options
from bot.pipeline.job import Job
from bot.presentation.final_dataset import state_words
from bot.problems import Cause, problem
from bot.reading import Attempt, LocalFile, grids_of, read_columns, read_files, read_message
from bot.reading.grid import CodedGrid, Grid
from bot.reading.returned import returned_in

_PICKING_ITEMS = ("by", "cluster", "item", "rows", "reading")


class FilesNeeded(Exception):
    """The job came without its files, and must read them."""


@dataclass(frozen=True)
class Parsed:
    """Files that are parsed at most once, however many options they are read with."""

    files: Sequence[LocalFile] = ()

    @cached_property
    def grids(self) -> list[Grid]:
        recent.make_room(self.files)
        return grids_of(self.files)


def findings_for(job: Job, files: Sequence[LocalFile]) -> Findings:
    options = parse_options(job.options)
    preferences = job.preferences.amended(options.confidence, options.scale)
    return findings_of(read(job, Parsed(files), options).settled(), options, preferences)


def read(job: Job, parsed: Parsed, options: Options) -> Attempt:
    if job.round is not None:
        return _read_round(job.round, job.options)
    if job.file_ids and not parsed.files:
        raise FilesNeeded
    if not parsed.files:
        return read_message(job.text, options)
    if returned := returned_in(parsed.grids, state_words):
        raise problem(Cause.ONLY_DISPUTES, returned=returned)
    return read_files(parsed.grids, options)


def _read_round(records: Records, chosen: Mapping[str, str]) -> Attempt:
    """Where a group is not to see who said what, nothing may single out an item."""
    rated = ratings_of(records)
    if records.round.is_discreet:
        parse_options(chosen).refuse(*_PICKING_ITEMS)
    if rated.is_wide:
        options = parse_options({**rated.options, **chosen})
        return read_columns(rated.header, rated.rows, rated.described, options)
    options = parse_options({**rated.options, "reading": rated.spec.encoded(), **chosen})
    attempt = read_files([CodedGrid.of("", [rated.header, *rated.rows])], options)
    if attempt.reading and records.round.plan.is_paired:
        return replace(attempt, reading=replace(attempt.reading, is_by_pair=True))
    return attempt
