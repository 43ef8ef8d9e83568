"""Qualtrics and Google Forms, which give a row for each response."""

from collections.abc import Sequence
from dataclasses import replace

from bot.reading.grid import CodedGrid, Grid, Known
from bot.reading.ledger import Reason

_QUALTRICS_FIELDS = (
    "StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)", "Finished",
    "RecordedDate", "ResponseId", "RecipientLastName", "RecipientFirstName", "RecipientEmail",
    "ExternalReference", "LocationLatitude", "LocationLongitude", "DistributionChannel",
    "UserLanguage",
)  # fmt: skip
_TRIALS = ("preview", "test", "survey preview", "survey test")
_TRIAL_CODES = ("1", "2")  # Status, in a numeric export
_TIMESTAMPS = (
    "timestamp", "marca temporal", "horodateur", "informazioni cronologiche",
    "carimbo de data/hora", "zeitstempel", "отметка времени",
)  # fmt: skip


def qualtrics(grid: Grid, header: Sequence[str]) -> Grid | None:
    """A Qualtrics export, whose header may have rows of wording and import ids below it."""
    if not {"StartDate", "ResponseId"} <= set(header):
        return None
    _, *body = grid.rows(range(grid.height))
    response = header.index("ResponseId")
    channels = [header.index(name) for name in ("Status", "DistributionChannel") if name in header]
    worded = sum(not row[response].startswith("R_") for row in body[:2])

    def is_trial(row: Sequence[str]) -> bool:
        return any(row[at].strip().lower() in (*_TRIALS, *_TRIAL_CODES) for at in channels)

    rows = [[*header, "Preview"], *([*row, "1" if is_trial(row) else ""] for row in body)]
    known = Known("Qualtrics", _QUALTRICS_FIELDS, skip={"Preview": Reason.PREVIEW}, is_survey=True)
    about = replace(grid.about, known=known, header_rows=1 + worded)
    return CodedGrid.of(grid.name, rows, about)


def google_form(grid: Grid, header: Sequence[str]) -> Grid | None:
    if header[0].strip().lower() not in _TIMESTAMPS:
        return None
    about = replace(grid.about, known=Known("Google Forms", header[:1], is_survey=True))
    return CodedGrid.of(grid.name, grid.rows(range(grid.height)), about)


FROM_GRID = qualtrics, google_form
