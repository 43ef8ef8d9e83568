"""How the input was read, and what the ledger says was left out."""

from collections.abc import Collection, Sequence

from bot.i18n import N_, Voice, clip
from bot.reading.dataset import Note, Reading, Remark
from bot.reading.ledger import LeftOut, Reason
from bot.reply import Block, aside, text

_REMARKS = {
    Remark.SHEET: N_("Sheet: {name}."),
    Remark.TOOL: N_("Read as an export of {name}."),
    Remark.NO_HEADER: N_("No header: the first row counts as an item."),
    Remark.TOTALS: N_("The totals were recognised and left out."),
    Remark.FROM_PERCENTAGES: N_("The percentages were turned into counts."),
    Remark.ROWS_ARE_RATERS: N_("Each row is a rater."),
    Remark.ITEMS: N_("Items are named by {names}."),
    Remark.COUNTS: N_("Each cell counts the raters who chose that category."),
    Remark.WEIGHTED: N_("Each row counts as often as “{name}” says."),
    Remark.MATCHED: N_("Rows matched: {names}."),
    Remark.JOINED_BY_POSITION: N_("There are no ids, so rows were matched by position."),
    Remark.APPLIED: N_(
        "A code that is not listed counts as not applied. Items that nobody coded are not in the "
        "file."
    ),
    Remark.SETS: N_("Cells hold sets of codes, in any order."),
    Remark.MISSING_MARKS: N_("Read as missing: {names}."),
    Remark.MERGED: N_("Spellings merged: {names}."),
    Remark.RECODED: N_("Recoded: {names}."),
    Remark.SCALE_GAPS: N_("The scale has gaps; weights count only the steps in use."),
}
# What could have been a rating. Every other reason is worded as plain "Not used".
_WEIGHTY = {
    Reason.CHOSEN: N_("Left out: {names}."),
    Reason.CONSENSUS: N_("Consensus, not counted as a rater: {names}."),
    Reason.IDENTICAL: N_("The same for all raters, and left out: {names}."),
    Reason.DERIVED: N_("Calculated from the ratings, and left out: {names}."),
    Reason.NO_PAIRS: N_("No ratings to compare: {names}."),
    Reason.FREE_TEXT: N_("Too many different labels to compare: {names}."),
    Reason.SUMMARY: N_("Rows of totals or means left out: {count}."),
    Reason.REJECTED: N_("Rejected assignments left out: {count}."),
    Reason.CANCELLED: N_("Skipped or cancelled tasks left out: {count}."),
    Reason.PREVIEW: N_("Previews and tests left out: {count}."),
    Reason.NO_KEY: N_("Rows left out for want of an item or a rater: {count}."),
    Reason.REPEATED: N_("Repeated ratings left out: {count}."),
    Reason.UNPAIRED: N_("Ratings left out because nobody else rated the item: {count}."),
}
_SLIGHT = {
    Reason.SHEET: N_("Other sheets or files not used: {names}."),
    Reason.TABLE: N_("Other tables on the sheet: {count}."),
    Reason.ABOVE: N_("Rows skipped above the data: {count}."),
    Reason.BELOW: N_("Rows skipped below the data: {count}."),
    Reason.EVENT: N_("Events that are not votes: {count}."),
}
_NOT_USED = N_("Not used: {names}.")
_IN_THE_OUTLINE = (Remark.SHEET, Remark.ITEMS, Remark.WEIGHTED, Remark.COUNTS, Remark.SCALE_GAPS)


def left_out(reading: Reading, t: Voice) -> list[str]:
    """What could have been a rating, for the place directly under the headline."""
    return [
        s for reason, message in _WEIGHTY.items() if (s := _sentence(message, reading, [reason], t))
    ]


def warnings(reading: Reading, t: Voice) -> Block:
    return text(*left_out(reading, t))


def footer(reading: Reading, t: Voice) -> Block:
    return aside(" ".join([*(_worded(note, t) for note in reading.notes), *_slight(reading, t)]))


def everything(reading: Reading, t: Voice) -> list[str]:
    return [
        *(_worded(note, t) for note in reading.notes),
        *left_out(reading, t),
        *_slight(reading, t),
    ]


def changes(reading: Reading, t: Voice) -> list[str]:
    """All that was done to the ratings, for the paper."""
    done = (Remark.MISSING_MARKS, Remark.MERGED, Remark.RECODED, Remark.APPLIED)
    return [_worded(note, t) for note in reading.notes if note.remark in done] + left_out(
        reading, t
    )


def assumptions(reading: Reading, t: Voice) -> list[str]:
    """What a question must show beside the outline."""
    notes = [_worded(note, t) for note in reading.notes if note.remark not in _IN_THE_OUTLINE]
    reasons = [reason for reason in _WEIGHTY if reason is not Reason.CONSENSUS]
    weighty = [_sentence(_WEIGHTY[reason], reading, [reason], t) for reason in reasons]
    return [*weighty, *notes, *_slight(reading, t)]


def _slight(reading: Reading, t: Voice) -> list[str]:
    others = set(Reason) - _WEIGHTY.keys() - _SLIGHT.keys() - {Reason.BOOKKEEPING, Reason.ID}
    sentences = [_sentence(_NOT_USED, reading, others, t)]
    sentences += [_sentence(message, reading, [reason], t) for reason, message in _SLIGHT.items()]
    return list(filter(None, sentences))


def _sentence(message: str, reading: Reading, reasons: Collection[Reason], t: Voice) -> str:
    entries: Sequence[LeftOut] = [
        each for each in reading.ledger.left_out if each.reason in reasons
    ]
    names = list(dict.fromkeys(each.name for each in entries if each.name))
    count = sum(each.count for each in entries)
    return t(message, names=names, count=count) if names or count else ""


def _worded(note: Note, t: Voice) -> str:
    values = {name: clip(v) if isinstance(v, str) else v for name, v in note.values.items()}
    return t(_REMARKS[note.remark], **values)
