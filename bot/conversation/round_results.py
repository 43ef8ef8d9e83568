"""A closed round's ratings, for its card and for the organiser's file."""

from bot.conversation import working
from bot.conversation.turn import Turn
from bot.i18n import voice
from bot.lab import codebook
from bot.lab.ratings import Headings, Records, ratings_of
from bot.presentation.spreadsheets import Rows, workbook
from bot.problems import Cause, problem
from bot.reading import OPTIONS_SHEET
from bot.reply import Attachment


async def records_of(turn: Turn, round_id: str | None) -> Records | None:
    """None unless the round is closed: until then, nobody sees a rating."""
    rounds, t = turn.store.rounds, turn.t
    found = await rounds.find(round_id) if round_id else None
    if found is None or not found.is_closed:
        return None
    words = Headings(t("Rater"), t("Pair"), t("Rating"))
    return Records(found, await rounds.items(found.id), await rounds.members(found.id), words)


async def workbook_of(turn: Turn, round_id: str) -> Attachment:
    if (records := await records_of(turn, round_id)) is None:
        raise problem(Cause.EXPIRED)
    return await working.in_worker(turn, _workbook, (records, turn.t.language))


def _workbook(job: tuple[Records, str], _: object) -> Attachment:
    records, t = job[0], voice(job[1])
    rated = ratings_of(records)
    notes = [
        [records.items[item].name, name, words]
        for member, name in zip(records.members, rated.members, strict=True)
        for item, words in member.notes.items()
    ]
    sheets: dict[str, Rows] = {
        t("Ratings"): [rated.header, *rated.rows],
        OPTIONS_SHEET: [*rated.options.items(), ("reading", rated.spec.encoded())],
        t("Codebook"): [
            [line] for line in [t("Codebook"), *codebook.typed(records.round.questions).split("\n")]
        ],
    }
    return workbook(
        "ratings", sheets | ({t("Notes"): [["id", t("Rater"), t("Note")], *notes]} if notes else {})
    )
