"""A worker's part in resolving: the disputes in a card's data, and the final dataset."""

from collections.abc import Mapping, Sequence

from bot.i18n import voice
from bot.lab.decisions import Decision, Disputes
from bot.limits import MAX_DISPUTES
from bot.pipeline import Job, findings_for
from bot.presentation.final_dataset import agreement_line, final_dataset, from_returned, state_words
from bot.presentation.item_table import ItemTable, State, disputes_in, item_table
from bot.problems import Cause, problem
from bot.reading import LocalFile, grids_of
from bot.reading.returned import returned_in
from bot.reply import Reply


def disputes(job: Job, files: Sequence[LocalFile]) -> Disputes:
    table = _table(job, files)
    if len(table.having(State.DISPUTED)) > MAX_DISPUTES:
        raise problem(Cause.TOO_MANY_DISPUTES)
    return disputes_in(table, voice(job.preferences.language))


def dataset(work: tuple[Job, Mapping[int, Decision]], files: Sequence[LocalFile]) -> Reply:
    job, decided = work
    t, table = voice(job.preferences.language), _table(job, files)
    rows, found = table.having(State.DISPUTED), disputes_in(table, t).items
    settled = {
        int(rows[place]): (found[place].categories[each.label], each.way)
        for place, each in decided.items()
        if each.label is not None
    }
    return final_dataset(table, settled, agreement_line(table.reports, t), t)


def dataset_from_sheet(job: Job, files: Sequence[LocalFile]) -> Reply:
    """The last file is a filled-in sheet of the disputes in the job's own data."""
    t, table = voice(job.preferences.language), _table(job, files[:-1])
    returned = returned_in(grids_of(files[-1:]), state_words)
    if returned is None:
        raise problem(Cause.ONLY_DISPUTES)
    return from_returned(returned, table, agreement_line(table.reports, t), t)


def _table(job: Job, files: Sequence[LocalFile]) -> ItemTable:
    findings = findings_for(job, files)
    table = item_table(findings, findings.reports, voice(job.preferences.language))
    if table is None:
        raise problem(Cause.ONLY_DISPUTES)
    return table
