"""One rating for each item, rater and occasion, where a file has several."""

import numpy as np

from bot.problems import Cause, Choice, Problem, problem
from bot.reading.ledger import Ledger, Reason
from bot.reading.melt import Entries, Melt
from bot.reading.spec import Spec, Use
from kappa.arrays import Flags, Ints


def without_repeats(
    melt: Melt, entries: Entries, label: Ints, spec: Spec, ledger: Ledger
) -> tuple[Flags, Problem | None]:
    """Which entries count, and the question to ask if some conflict and no rule settles it."""
    rated = entries.item.astype(np.int64) * len(melt.raters) + entries.rater
    slots = rated * len(melt.occasions) + entries.occasion
    _, first, slot = np.unique(slots, return_index=True, return_inverse=True)
    conflicts, question = label != label[first][slot], None
    if conflicts.any() and spec.duplicates in (None, "separate"):
        at = int(conflicts.argmax())
        question = _which_counts(melt, entries, int(first[slot[at]]), at)
    counted = first
    if spec.duplicates == "last":
        counted = len(slots) - 1 - np.unique(slots[::-1], return_index=True)[1]
    elif spec.duplicates == "drop":
        counted = np.delete(first, slot[conflicts])
    is_kept = np.zeros(len(slots), bool)
    is_kept[counted] = True
    restated = 0
    if melt.places.rater:  # A reference in a long file stands again in each of its item's rows.
        is_reference = np.isin(entries.rater, melt.header_raters)
        restated = int(np.count_nonzero(is_reference & ~is_kept & ~conflicts))
    ledger.used += restated
    ledger.skip(Reason.REPEATED, len(slots) - len(counted) - restated)
    return is_kept, question


def _which_counts(melt: Melt, entries: Entries, first: int, second: int) -> Problem:
    item = int(entries.item[second])
    key_columns = max(1, len(melt.places.spec.having(Use.ITEM)))
    described = [column[item] for _, column in melt.describe()[:key_columns]] or [str(item + 1)]
    return problem(
        Cause.CONFLICTING_DUPLICATES,
        *(Choice({"duplicates": rule}) for rule in ("first", "last", "drop", "separate")),
        rater=melt.raters[entries.rater[second]],
        item=" · ".join(described),
        names=[entries.labels[first], entries.labels[second]],
    )
