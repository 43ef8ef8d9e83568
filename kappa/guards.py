"""Refuse input that is plainly not items × raters, and name the call that takes it.

Only the shape of the data counts here, never how well raters agree. `ratings(rows)` skips this.
"""

import re
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np

from kappa.arrays import Floats, Ints
from kappa.errors import DataError
from kappa.labels import MISSING, Categories, numeric_values

JUDGED_ROWS, _JUDGED_COLUMNS = 600, 8
_FEWEST_LONG_ROWS = 12  # With fewer, ratings could fill a grid of two columns by chance.
_LARGEST_CODE = 10
_INSTEAD = " If these really are items × raters, pass kappa.ratings(data)."
_FEWEST_COUNTS, _MOST_COUNTS = 3, 5000  # different values, in a table or among votes
_WIDEST_PLAIN_TABLE = 8  # A wider square needs a heavy diagonal to pass for a table.
_FEWEST_FOR_A_PATTERN = 6  # So many equal totals, or numbers in a row, are no accident.
_FEW_LABELS = 4  # Ids and names would add more.
_SHARED_LABELS = 1.5  # Raters together use at most so many times the labels of any one.
_MOST_ITEMS_PER_ROW = 0.75  # In long form, items repeat.
_LEAST_FILLED = 0.6  # of the grid of items × raters
_WIDEST_NUMBERING = 1.5  # the range of row numbers over their count, where some were dropped
_USUAL_TOTAL = 0.8  # of the items have all their votes
_ID = re.compile(r"(.*[_ ])?id|item|subject|index", re.IGNORECASE)
_FOREIGN_NUMBERS = 4  # times the labels of the sparest rater


def require_wide(
    codes: Ints, categories: Categories, names: Sequence[Any], are_labels: bool
) -> None:
    """`are_labels` is False for measurements, which may form any square or sum."""
    head = codes[:JUDGED_ROWS]
    if are_labels and (values := _counts(head, categories)) is not None:
        if _is_a_table(values):
            raise DataError(f"this looks like a table of counts: pass kappa.Table(data).{_INSTEAD}")
        if _are_votes(values):
            raise DataError(
                f"this looks like counts per category: pass kappa.Counts(data).{_INSTEAD}"
            )
    if (
        isinstance(names[0], tuple)
        and sum(len(set(level)) > 1 for level in zip(*names, strict=False)) > 1
    ):
        raise DataError(
            "these columns cross two things, such as variables and raters: "
            f"pass one variable's.{_INSTEAD}"
        )
    if len(categories) <= _FEW_LABELS or len(names) > len(head):
        return
    used = [set(column) - {MISSING} for column in head.T[:_JUDGED_COLUMNS].tolist()]
    if len(set().union(*used)) <= _SHARED_LABELS * min(map(len, used)):
        return
    if key := _long_key(head, used):
        item, rater = (names[at] for at in key)
        raise DataError(
            "this looks like a row for each rating: call "
            f"kappa.agreement(data, item={item!r}, rater={rater!r}, label=...).{_INSTEAD}"
        )
    if (odd := _not_a_rater(head, used, categories, names)) is not None:
        raise DataError(
            f"the column {names[odd]!r} does not look like a rater's: drop it, or name it in "
            f"kappa.agreement(data, item=..., rater=..., by=...).{_INSTEAD}"
        )


def require_aligned(columns: Sequence[Any]) -> None:
    """Refuse Series that pandas would pair otherwise than by position."""
    indexes = [column.index for column in columns if hasattr(column, "iloc")]
    for other in indexes[1:]:
        if not other.equals(indexes[0]) and set(other) == set(indexes[0]):
            raise DataError(
                "these Series have one index in different orders: pass pandas.DataFrame(data)"
            )


def _counts(codes: Ints, categories: Categories) -> Floats | None:
    """The cells, if all are whole numbers from 0 up, and the first rows could be counts."""
    is_square = len(codes) == codes.shape[1]
    if not _FEWEST_COUNTS <= len(categories) <= _MOST_COUNTS or isinstance(categories[0], str):
        return None
    numbers = numeric_values(categories)
    if numbers is None or min(numbers) < 0 or not (is_square or min(numbers) == 0):
        return None
    values: Floats = np.append(numbers, np.nan)[codes]
    return values if (values == values.round()).all() else None


def _is_a_table(values: Floats) -> bool:
    k = len(values)
    if values.shape != (k, k):
        return False
    others = np.where(np.eye(k, dtype=bool), -1, values)
    has_diagonal = (
        values.diagonal() > np.maximum(others.max(axis=0), others.max(axis=1)) / 2
    ).all()
    is_varied = len(np.unique(values)) > k
    return bool(
        is_varied
        and (
            k == 2
            or (k <= _WIDEST_PLAIN_TABLE and values.max() > _LARGEST_CODE)
            or (has_diagonal and values.diagonal().sum() > values.sum() / 2)
        )
    )


def _are_votes(values: Floats) -> bool:
    totals = values.sum(axis=1)
    full = values[totals == totals.max()]
    return bool(
        len(full) >= max(_FEWEST_FOR_A_PATTERN, _USUAL_TOTAL * len(values))
        and totals.max() >= 2
        and np.ptp(full, axis=0).all()
    )


def _long_key(codes: Ints, used: Sequence[set[int]]) -> tuple[int, int] | None:
    """Two columns whose pairs never repeat, and nearly fill their grid."""
    n = len(codes)
    if len(used) <= 2 or n < _FEWEST_LONG_ROWS:
        return None
    for item, rater in permutations(range(len(used)), 2):
        items, raters = len(used[item]), len(used[rater])
        is_grid = (
            1 < raters <= items <= _MOST_ITEMS_PER_ROW * n and n >= _LEAST_FILLED * items * raters
        )
        if is_grid and len(set(zip(*codes[:, [item, rater]].T.tolist(), strict=True))) == n:
            return item, rater
    return None


def _counts_rows(codes: Ints, numbers: Sequence[float]) -> bool:
    """Whether its different `numbers` run on in order, or once each with few holes."""
    span = max(numbers) - min(numbers) + 1
    are_sorted = span == len(numbers) and (np.diff(codes) >= 0).all()
    are_ids = (
        span <= _WIDEST_NUMBERING * len(codes) and len(numbers) == len(codes) >= _FEWEST_LONG_ROWS
    )
    are_whole = not any(number % 1 for number in numbers)
    return len(numbers) >= _FEWEST_FOR_A_PATTERN and bool(are_sorted or (are_ids and are_whole))


def _not_a_rater(
    codes: Ints, used: Sequence[set[int]], categories: Categories, names: Sequence[Any]
) -> int | None:
    """A column of ids, names or texts."""
    for at, own in enumerate(used):
        others = [each for other, each in enumerate(used) if other != at]
        foreign, fewest = own - set().union(*others), min(map(len, others))
        numbers = numeric_values([categories[code] for code in own])
        if numbers is None:
            is_odd = foreign == own and len(own) > 1 and (len(others) > 1 or len(own) > 2 * fewest)
        else:
            is_counter = _counts_rows(codes[:, at], numbers)
            is_far_more_varied = fewest > 1 and len(foreign) > _FOREIGN_NUMBERS * (fewest + 1)
            is_odd = (is_counter and 2 * len(foreign) >= len(own)) or is_far_more_varied
        if is_odd or (len(own) == len(codes) and _ID.fullmatch(str(names[at]))):
            return at
    return None
