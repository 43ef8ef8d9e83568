"""Rayyan's articles.csv, with decisions in its notes, and its customizations_log.csv."""

import re
from collections.abc import Sequence

from bot.reading.grid import Grid, Known, grid_of, records_of
from bot.reading.ledger import Reason

TOOL = "Rayyan"
_DECISIONS = re.compile(r"RAYYAN-INCLUSION:\s*\{([^}]*)\}", re.IGNORECASE)
_DECISION = re.compile(r'"([^"]+)"\s*(?:=>|:)\s*"([^"]*)"')
_LOG_FIELDS = ("created_at", "user_id", "user_email", "article_id", "key", "value")
_VOTES = {"1": "Included", "0": "Maybe", "-1": "Excluded"}


def articles(grid: Grid, header: Sequence[str]) -> Grid | None:
    notes = [at for at, name in enumerate(header) if name.strip().lower() in ("notes", "note")]
    if not notes or not any(map(_DECISIONS.search, grid.columns(notes[:1]).texts)):
        return None
    rows = records_of(grid)
    decisions = [
        dict(_DECISION.findall(" ".join(_DECISIONS.findall(row[header[notes[0]]])))) for row in rows
    ]
    raters = sorted({name for each in decisions for name in each})
    rows = [
        row | {rater: each.get(rater, "") for rater in raters}
        for row, each in zip(rows, decisions, strict=True)
    ]
    return grid_of(grid.name, rows, Known(TOOL, rater_columns=raters))


def event_log(grid: Grid, header: Sequence[str]) -> Grid | None:
    """Rayyan's log of events. Votes are those called "included", and the last one stands."""
    if not set(_LOG_FIELDS) <= set(header):
        return None
    rows = sorted(records_of(grid), key=lambda row: row["created_at"])
    for row in rows:
        is_vote = row["key"].strip('" ') == "included"
        row["value"] = _VOTES.get(row["value"].strip(), row["value"]) if is_vote else row["value"]
        row["other event"] = "" if is_vote else "1"
    skip = {"other event": Reason.EVENT}
    known = Known(TOOL, _LOG_FIELDS, ["article_id"], "user_email", ["value"], (), skip, "last")
    return grid_of(grid.name, rows, known)


FROM_GRID = articles, event_log
