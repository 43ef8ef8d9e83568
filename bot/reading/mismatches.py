"""Raters whose labels, or whose rows, cannot be compared as they stand."""

from collections.abc import Sequence
from itertools import pairwise, permutations

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, headers, orders
from bot.reading.column import identify
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.merges import Merges
from bot.reading.shares import MOSTLY
from bot.reading.spec import Spec, Use
from kappa.arrays import Ints, used_in

_MOST_CHECKED_RATERS = 20
_MOST_MATCHED = 3
_SHOWN_CHARACTERS = 40


def require_common_category(
    label: Ints, rater: Ints, raters: Sequence[str], merges: Merges, options: Options
) -> None:
    if options.names or len(raters) > _MOST_CHECKED_RATERS or not all(raters):
        return
    is_used = np.zeros((len(raters), len(merges.names)), bool)
    is_used.flat[used_in(rater.astype(np.intp) * len(merges.names) + label)] = True
    # That all of them wrote "?" says nothing of their other labels.
    is_used[
        :, [at for name in options.keep if (at := cells.position(name, merges.names)) is not None]
    ] = False
    used = {at: np.flatnonzero(own).tolist() for at, own in enumerate(is_used) if own.any()}
    forms = [merges.forms[at] for at in np.flatnonzero(is_used.any(axis=0))]
    if len(used) < 2 or (max(map(len, used.values())) == 1 and orders.are_categories(forms)):
        return  # One said yes throughout, and the other no.
    names = merges.names
    for at, own in reversed(used.items()):
        others = sorted({code for other, codes in used.items() if other != at for code in codes})
        if not set(own) & set(others) and (len(used) == 2 or len(own) > 1):
            matchings = permutations(others) if len(own) == len(others) <= _MOST_MATCHED else ()
            raise problem(
                Cause.NO_COMMON_CATEGORY,
                *(_matching(list(zip(own, to, strict=True)), names) for to in matchings),
                Choice({"names": "different"}),
                example=f'merge="{names[own[0]][:_SHOWN_CHARACTERS]}>{names[others[0]][:_SHOWN_CHARACTERS]}"',
                rater=raters[at],
                names=[names[code] for code in own],
                others=[names[code] for code in others],
            )
    _require_one_word_each(np.flatnonzero(is_used.any(axis=0)).tolist(), merges)


def _require_one_word_each(used: Sequence[int], merges: Merges) -> None:
    """Ask whether Y and yes, or 1 and TRUE, are one answer, where both answers have two words."""
    sides = [
        [at for at in used if headers.plain(merges.forms[at]) in words]
        for words in (orders.YES | {"1"}, orders.NO | {"0"})
    ]
    are_all = len(sides[0]) == len(sides[1]) == 2 == len(used) / 2
    if are_all and any(len(merges.forms[at]) > 1 for at in used):
        same = _matching([(first, second) for first, second in sides], merges.names)
        names = [merges.names[at] for side in sides for at in side]
        raise problem(Cause.SAME_ANSWERS, same, Choice({"names": "different"}), names=names)


def require_aligned_ids(frame: Frame, spec: Spec) -> None:
    """Refuse raters side by side who each have their own ids, unless those match row by row."""
    rated = spec.having(Use.RATING)
    if spec.having(Use.ITEM) != [frame.row.index]:
        return
    ids = [
        c
        for c in frame.columns
        if c.index not in rated and c.is_unique and (c.is_id or c.could_be_id)
    ]
    rater_words = {word for at in rated for word in headers.words(frame.everything[at].name)}
    for first, second in pairwise(ids):
        have_raters = any(first.index < at < second.index < max(rated) for at in rated)
        is_filled = first.filled & second.filled
        # As in id_a and id_b, or Ana ID and Rui ID; but not in Patient ID and Blinded ID.
        differing = set(headers.words(first.name)) ^ set(headers.words(second.name))
        are_called_alike = all(len(word) == 1 or word in rater_words for word in differing)
        if have_raters and are_called_alike and (first.codes != second.codes)[is_filled].any():
            own, other = np.split(identify(Cells.joined([first.cells, second.cells])), 2)
            if np.isin(own[own >= 0], other).mean() >= MOSTLY:
                raise problem(Cause.IDS_OUT_OF_STEP, names=[first.name, second.name])


def _matching(pairs: Sequence[tuple[int, int]], names: Sequence[str]) -> Choice:
    rules = ",".join(f"#{a + 1}>#{b + 1}" for a, b in pairs)
    return Choice({"merge": rules}, ", ".join(f"{names[a]} = {names[b]}" for a, b in pairs))
