"""How columns relate to each other: which share their codes, and which are named alike."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise
from operator import attrgetter

import numpy as np

from bot.reading.column import Column
from bot.reading.headers import is_about_people
from bot.reading.proposing.proposal import Points
from bot.reading.shares import MOSTLY
from kappa.arrays import Floats, Ints, distinct_rows

_CLEAR_AGREEMENT = 0.3  # a kappa that unrelated columns hardly reach
_TELLING_PAIRS = 10
_MOSTLY_NUMBERS = 0.8
_MOST_PAIRS = 30
_NEAREST_FAMILIES = 50
_MOST_CROSSED = 8  # Of more columns, only neighbours are compared.
_SHARED_USES = 0.5
_SHARED_RANGE = 0.25  # Two devices may be far out of calibration.
_FAR_MORE = 4
_SELDOM_REPEATED = 1 / 3  # different values for each cell


def agreement_points(series: Sequence[Ints], numbers: Floats) -> float:
    """From 0 for chance agreement up to what only raters show. It only orders the choices."""
    pairs = combinations(series, 2) if len(series) <= _MOST_CROSSED else pairwise(series)
    values = [_agreement(*pair, numbers) for pair in islice(pairs, _MOST_PAIRS)]
    mean = sum(values) / len(values) if values else 0.0
    return Points.AGREEMENT * min(1.0, max(0.0, mean / _CLEAR_AGREEMENT))


def column_agreement_points(columns: Sequence[Column]) -> float:
    return agreement_points([column.codes for column in columns], columns[0].vocabulary.numbers)


def pooled_uses(columns: Iterable[Column]) -> dict[int, int]:
    uses: dict[int, int] = {}
    for column in columns:
        _add(uses, column.uses)
    return uses


def families(columns: Iterable[Column]) -> list[list[Column]]:
    """Group the columns that draw on one vocabulary, or measure on one scale."""
    groups: list[tuple[list[Column], dict[int, int]]] = []
    for column in columns:
        nearest = groups[-_NEAREST_FAMILIES:]
        joined = [group for group in nearest if _belongs(column, group[0][0], group[1])]
        if not joined:
            groups.append(([column], dict(column.uses)))
            continue
        (members, uses), *others = joined
        for other in others:
            members += other[0]
            _add(uses, other[1])
            groups = [group for group in groups if group is not other]
        members.append(column)
        _add(uses, column.uses)
    return [sorted(members, key=attrgetter("index")) for members, _ in groups]


def are_alike(first: Column, second: Column) -> bool:
    return _belongs(first, second, second.uses)


def in_same_codes(columns: Iterable[Column], raters: Sequence[Column]) -> list[Column]:
    """Those that could be one more of these raters: nearly all their cells are on their scale."""
    uses, typical = pooled_uses(raters), max(raters, key=lambda rater: rater.distinct)

    def fits(column: Column) -> bool:
        if typical.is_numeric and column.is_numeric and typical.is_measurement:
            return column.distinct > 1 and are_alike(column, typical)
        return _share_within(column.uses, uses) >= MOSTLY and not (
            column.is_serial and column.distinct > len(uses)
        )

    return list(filter(fits, columns))


def names_raters_by_row(columns: Iterable[Column]) -> bool:
    """Whether one of them says who rated, so that the headers do not."""
    return any(is_about_people(column.name) and not column.is_unique for column in columns)


def combinations_used(columns: Sequence[Column]) -> int:
    return distinct_rows([column.codes for column in columns])


def largest_series(columns: Sequence[Column]) -> list[Column]:
    """The most columns that are named alike, such as Coder 1 and Coder 2."""
    stems = Counter(column.stem for column in columns if column.stem is not None)
    stem, size = stems.most_common(1)[0] if stems else (None, 0)
    return [column for column in columns if column.stem == stem] if size > 1 else []


def _agreement(first: Ints, second: Ints, numbers: Floats) -> float:
    """Kappa, or the correlation of numbers if higher; shrunk towards 0 where pairs are few."""
    both = (first >= 0) & (second >= 0)
    first, second = first[both], second[both]
    n = len(first)
    if n < 2:
        return 0.0
    size = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size) / n**2
    observed = np.count_nonzero(first == second) / n
    kappa = (observed - chance) / (1 - chance) if chance < 1 else 0.0
    value = max(kappa, _correlation(numbers[first], numbers[second]))
    return float(value) * min(1, math.sqrt(n / _TELLING_PAIRS))


def _correlation(first: Floats, second: Floats) -> float:
    """Pearson's, or −1 where the pairs are not mostly numbers that vary."""
    usable = ~np.isnan(first + second)
    if np.count_nonzero(usable) <= _MOSTLY_NUMBERS * len(first):
        return -1.0
    x, y = (side[usable] - side[usable][0] for side in (first, second))
    x, y = x - x.sum() / len(x), y - y.sum() / len(y)
    spread = math.sqrt(x @ x) * math.sqrt(y @ y)
    return float(x @ y / spread) if spread else -1.0


def _add(uses: dict[int, int], more: dict[int, int]) -> None:
    for code, count in more.items():
        uses[code] = uses.get(code, 0) + count


def _share_within(own: dict[int, int], other: dict[int, int]) -> float:
    return sum(map(own.__getitem__, own.keys() & other.keys())) / (sum(own.values()) or 1)


def _belongs(column: Column, member: Column, uses: dict[int, int]) -> bool:
    """Whether it fits a family, given one member and the uses of all of them."""
    few, many = (member, column) if member.distinct < column.distinct else (column, member)
    if _is_far_finer(many, few):
        return False
    if many.is_measurement and few.is_numeric:
        (low, high), (other_low, other_high) = column.middle_range, member.middle_range
        shared = min(high, other_high) - max(low, other_low)
        return bool(shared > _SHARED_RANGE * (max(high, other_high) - min(low, other_low)))
    return (
        (column.size > 0 and column.uses.keys() <= uses.keys())
        or _share_within(column.uses, uses) >= _SHARED_USES
        or _share_within(uses, column.uses) >= _SHARED_USES
    )


def _is_far_finer(many: Column, few: Column) -> bool:
    """Whether one holds ids or measurements that merely include the other's few codes."""
    seldom_repeats = many.distinct > _SELDOM_REPEATED * many.size
    often_repeats = few.size > _FAR_MORE * few.distinct
    return seldom_repeats and often_repeats and many.distinct > _FAR_MORE * (few.distinct + 1)
