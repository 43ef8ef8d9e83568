"""Put every cell outside the ratings in the ledger: rows, columns and sheets left out."""

from collections.abc import Sequence

import numpy as np

from bot.reading.frame import Frame
from bot.reading.ledger import Ledger, Reason
from bot.reading.spec import Spec, Use
from kappa.arrays import Flags, Ints


def account(frame: Frame, spec: Spec, is_placed: Flags, ledger: Ledger) -> Ints:
    """The rows that are read. Every cell outside their rating columns goes in the ledger."""
    read = {source.sheet for source in spec.sources}
    for sheet, grid in enumerate(frame.grids):
        if sheet not in read:
            ledger.leave(Reason.SHEET, grid.name, grid.height * grid.width)
    skips = [(spec.roles[at].reason, frame.everything[at].ids >= 0) for at in spec.having(Use.SKIP)]
    is_read, start = np.ones(frame.height, bool), 0
    for part, height in zip(frame.parts, frame.heights, strict=True):
        grid, source, own = part.grid, part.source, slice(start, start + height)
        filled = np.delete(np.arange(grid.height), part.blank_rows)
        above, below = np.searchsorted(filled, [source.start, source.stop]).tolist()
        headers = len(set(source.header) - set(part.blank_rows.tolist()))
        ledger.missing += len(part.blank_rows) * grid.width
        ledger.used += (headers + below - above - height - len(part.summaries)) * grid.width
        ledger.skip(Reason.SUMMARY, len(part.summaries), grid.width)
        ledger.skip(Reason.ABOVE, above - headers, grid.width)
        ledger.skip(Reason.BELOW, len(filled) - below, grid.width)
        for reason, is_marked in (*skips, (Reason.NO_KEY, ~is_placed)):
            ledger.skip(reason, int(np.count_nonzero(is_marked[own] & is_read[own])), grid.width)
            is_read[own] &= ~is_marked[own]
        _account_columns(frame, spec, source.columns, int(is_read[own].sum()), grid.width, ledger)
        start += height
    return np.flatnonzero(is_read).astype(np.int32)


def _account_columns(
    frame: Frame, spec: Spec, places: Sequence[int], rows: int, width: int, ledger: Ledger
) -> None:
    present = [column for column, at in zip(frame.columns, places, strict=True) if at >= 0]
    ledger.missing += (width - len(present)) * rows  # columns with neither a name nor a cell
    is_applied = bool(spec.having(Use.APPLIED))
    for column in present:
        role = spec.roles[column.index]
        is_unread = role.use is Use.UNUSED and column.index not in (spec.group, spec.cluster)
        if is_unread or (role.use is Use.RATING and is_applied):
            ledger.leave(role.reason, column.name, rows)
        elif role.use is not Use.RATING:
            ledger.used += rows
