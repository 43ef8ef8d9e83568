"""Every item with its final label and how that was reached, and a sentence for the paper."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from bot.analysis import Report
from bot.i18n import N_, Voice, clip, voice
from bot.lab.decisions import Way
from bot.preferences import LANGUAGES
from bot.presentation import terms
from bot.presentation.item_table import STATES, ItemTable, State
from bot.presentation.paragraph import one_line
from bot.presentation.spreadsheets import spreadsheet
from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.grid import Cells, Row
from bot.reading.returned import Returned
from bot.reply import Reply, aside, example, text, title

WAYS = {
    Way.AGREEMENT: N_("agreement"),
    Way.SINGLE: N_("rated once"),
    Way.PERSON: N_("adjudication"),
    Way.THIRD: N_("blind third rater"),
    Way.VOTE: N_("vote"),
    Way.MAJORITY: N_("majority of the ratings"),
    Way.UNRESOLVED: N_("unresolved"),
    Way.UNRATED: N_("not rated"),
}
_UNDECIDED = (Way.UNRATED, Way.SINGLE, Way.AGREEMENT, Way.UNRESOLVED)  # by State
_MOST_QUOTED = 5
Settled = Mapping[int, tuple[str, Way]]  # the label of each row that was decided


def agreement_line(reports: Sequence[Report], t: Voice) -> str:
    if len(reports) == 1:
        return one_line(reports[0], t)
    each = [
        f"{clip(terms.title_of(r, t) or '')}{t.colon}{one_line(r, t)}"
        for r in reports[:_MOST_QUOTED]
    ]
    return t.semicolon.join([*each, "…"] if reports[_MOST_QUOTED:] else each)


def final_dataset(table: ItemTable, settled: Settled, agreement: str, t: Voice) -> Reply:
    """`agreement` is that of the independent ratings, which no decision changes."""
    labels, ways = table.agreed.tolist(), [_UNDECIDED[state] for state in table.state.tolist()]
    for row, (label, way) in settled.items():
        labels[row], ways[row] = label, way
    words = {way: t(name) for way, name in WAYS.items()}
    rows = [
        [*row, label, words[way]]
        for row, label, way in zip(table.rows(np.arange(len(ways))), labels, ways, strict=True)
    ]
    header = [*table.header, t("Final label"), t("How it was reached")]
    tally = Counter(ways)
    reached = ", ".join(f"{words[way]} (n = {t.number(tally[way])})" for way in Way if tally[way])
    sentence = t(
        "Agreement between the independent ratings was {figures}. Final labels were then reached "
        "as follows: {ways}.",
        figures=agreement,
        ways=reached,
    )
    blocks = [title(t("The final dataset")), text(t("For your paper")), example(sentence)]
    return Reply(
        blocks, attachment=spreadsheet("final", t("The final dataset"), [header, *rows], t)
    )


def state_words() -> dict[str, State]:
    """What a sheet of disagreements says of a row, in any language."""
    return {
        cells.normal_form(voice(name)(STATES[state])): state
        for name in LANGUAGES
        for state in State
    }


def from_returned(returned: Returned, table: ItemTable | None, agreement: str, t: Voice) -> Reply:
    """The dataset that a filled-in sheet gives. Without `table`, the sheet must hold every item."""
    if table is None:
        table, agreement = _own_table(returned), returned.agreement
    described = len(table.about)
    keys = zip(*(map(cells.normal_name, column.tolist()) for _, column in table.about), strict=True)
    row_of = {key: row for row, key in enumerate(keys)}
    known = _known_labels(table)
    settled: dict[int, tuple[str, Way]] = {}
    for row, consensus in returned.filled():
        at = row_of.get(tuple(map(cells.normal_name, row[:described])))
        if at is None or not _has_the_ratings(row, table, at):
            raise problem(Cause.STRAY_DISPUTE, name=" · ".join(row[:described]))
        label = known.get(consensus) or known.get(_codes(consensus), consensus)
        if label != table.agreed[at]:
            settled[at] = label, Way.PERSON
    if not settled:
        raise problem(Cause.EMPTY_CONSENSUS)
    reply = final_dataset(table, settled, agreement, t)
    given = dict.fromkeys(label for label, _ in settled.values())
    new = [label for label in given if cells.tidy(label) not in known]
    warning = (
        t("No rater used these labels, so check their spelling: {names}.", names=new) if new else ""
    )
    return Reply([*reply.blocks, aside(warning)], attachment=reply.attachment)


def _known_labels(table: ItemTable) -> dict[str | frozenset[str], str]:
    """By their spelling, and by their codes in any spelling and order where no other has those."""
    columns = (*(column for _, column in table.ratings), table.agreed)
    labels = dict.fromkeys(name for column in columns for name in column.texts if name)
    uses = Counter(map(_codes, labels))
    by_codes = {codes: name for name in labels if uses[codes := _codes(name)] == 1}
    return {cells.tidy(name): name for name in labels} | by_codes


def _codes(label: str) -> frozenset[str]:
    return frozenset(cells.normal_form(code.strip()) for code in label.split(";"))


def _has_the_ratings(row: Sequence[str], table: ItemTable, at: int) -> bool:
    """Ids such as 1, 2, 3 are the same in any two studies."""
    given = Counter(cells.normal_form(column[at]) for _, column in table.ratings if column[at])
    return given <= Counter(map(cells.normal_form, row[len(table.about) :]))


def _own_table(returned: Returned) -> ItemTable:
    if returned.everything is None or not returned.described:
        raise problem(Cause.ONLY_DISPUTES)
    header, *rows = returned.everything.rows
    note, words = returned.everything.note, state_words()
    columns = [(name, Cells.of([row[at] for row in rows])) for at, name in enumerate(header)]
    state = np.array([words.get(cells.normal_form(row[note]), State.UNRATED) for row in rows])
    rated = slice(returned.described, note)
    agreed = [
        _agreed(header[rated], row[rated]) if own in (State.SINGLE, State.AGREED) else ""
        for row, own in zip(rows, state, strict=True)
    ]
    return ItemTable(columns[: returned.described], columns[rated], state, Cells.of(agreed))


def _agreed(headings: Row, ratings: Row) -> str:
    """The one label given, or the one category with votes. The consensus may have been edited."""
    labels = set(ratings) - {""}
    voted = [name for name, votes in zip(headings, ratings, strict=True) if votes != "0"]
    return labels.pop() if len(labels) == 1 else voted[0] if len(voted) == 1 else ""
