"""Labels that cannot be compared as they stand."""

import re
from collections.abc import Sequence
from itertools import permutations

from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, orders
from bot.reading.scale import Merges, Named, used_in
from kappa.arrays import Ints

_BETWEEN_CODES = re.compile(r"\s*[;,|+&/]\s*")
_HALF_MARK = re.compile(r"\d+,(0+|50?|25|75)")
_MOST_CHECKED = 2000
_FEW = 20


def refuse_several_codes(used: Named, options: Options) -> None:
    """A cell "A; B" beside A and B holds two codes, which kappa cannot weigh."""
    if options.codes or len(used) > _MOST_CHECKED:
        return
    codes = {
        name: set(map(cells.key, _BETWEEN_CODES.split(name.strip("[]")))) for name in used.values()
    }
    for name, parts in codes.items():
        is_decimal = cells.number(name) is not None and (
            _HALF_MARK.fullmatch(name) or len(used) > _FEW
        )
        if len(parts) > 1 and not is_decimal:
            recurs = (
                re.search("[;|]", name) and sum(bool(parts & other) for other in codes.values()) > 2
            )
            if recurs or parts <= used.keys():
                raise problem(Cause.SEVERAL_CODES, Choice({"codes": "combined"}), name=name)


def require_common_category(
    rated: Ints, raters: Sequence[str], merges: Merges, options: Options
) -> None:
    if options.keep or len(raters) > _FEW:
        return
    used, names = [used_in(column) for column in rated.T], merges.names
    if orders.are_categories(list(merges.named(used_in(rated)))) and max(map(len, used)) == 1:
        return  # One said yes throughout, and the other no.
    for at, own in reversed(list(enumerate(used))):
        others = sorted({code for other in used[:at] + used[at + 1 :] for code in other})
        if own and not set(own) & set(others) and (len(raters) == 2 or len(own) > 1):
            matchings = permutations(others) if len(own) == len(others) <= 3 else ()
            raise problem(
                Cause.NO_COMMON_CATEGORY,
                *(_matching(list(zip(own, to, strict=True)), names) for to in matchings),
                Choice({"keep": f"#{own[0] + 1}"}),
                example=f'merge="{names[own[0]][:40]}>{names[others[0]][:40]}"',
                rater=raters[at],
                names=[names[code] for code in own],
                others=[names[code] for code in others],
            )


def _matching(pairs: Sequence[tuple[int, int]], names: Sequence[str]) -> Choice:
    rules = ",".join(f"#{a + 1}>#{b + 1}" for a, b in pairs)
    return Choice({"merge": rules}, ", ".join(f"{names[a]} = {names[b]}" for a, b in pairs))
