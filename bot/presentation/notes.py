"""How the input was read."""

from bot.i18n import N_, Voice, clip
from bot.presentation.keys import Keys
from bot.reading.dataset import Note, Reading, Remark
from bot.reply import Block, Button, aside

_REMARKS = {
    Remark.SHEET: N_("Sheet: {name}."),
    Remark.IGNORED: N_("Not used: {names}."),
    Remark.NO_HEADER: N_("No header: the first row counts as an item."),
    Remark.SUMMARY_ROWS: N_("Summary rows skipped: {count}."),
    Remark.TOTALS: N_("The totals were recognised and left out."),
    Remark.FROM_PERCENTAGES: N_("The percentages were turned into counts."),
    Remark.ROWS_ARE_RATERS: N_("Each row is a rater."),
    Remark.LONG: N_("One rating per row: items from “{name}”, ratings from {names}."),
    Remark.COUNTS: N_("Each cell counts the raters who chose that category."),
    Remark.WEIGHTED: N_("Each row counts as often as “{name}” says."),
    Remark.JOINED_BY_ID: N_("Joined on “{name}”, with ratings from {names}."),
    Remark.JOINED_BY_POSITION: N_("There are no ids, so rows were matched by position."),
    Remark.DUPLICATES: N_("Repeated ratings left out: {count}."),
    Remark.EMPTY: N_("No ratings to compare: {names}."),
    Remark.LEFT_OUT: N_("Items left out for missing ratings: {count}."),
    Remark.MISSING_MARKS: N_("Read as missing: {names}."),
    Remark.MERGED: N_("Spellings merged: {names}."),
    Remark.SCALE_GAPS: N_("The scale has gaps; weights count only the steps in use."),
}


def notes(reading: Reading, t: Voice) -> Block:
    return aside(" ".join(_worded(note, t) for note in reading.notes))


def offers(reading: Reading, t: Voice, keys: Keys) -> list[list[Button]]:
    """One-tap corrections for what the notes mention."""
    rows = []
    for note in reading.notes:
        if note.remark is Remark.SCALE_GAPS:
            steps = range(note.values["low"], note.values["high"] + 1)
            label = t("Use the full scale, {low} to {high}", **note.values)
            rows.append([keys.step(label, {"order": ",".join(map(str, steps))})])
        elif note.remark is Remark.TOTALS and note.values["is_guess"]:
            rows.append([keys.step(t("Those are not totals"), {"totals": "no"})])
    return rows


def _worded(note: Note, t: Voice) -> str:
    values = {name: clip(v) if isinstance(v, str) else v for name, v in note.values.items()}
    return t(_REMARKS[note.remark], **values)
