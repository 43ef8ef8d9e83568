"""How columns relate to each other: the evidence that layout readers weigh."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, islice, pairwise

import numpy as np

from bot.reading.column import Column
from kappa.arrays import Floats, Ints

_CLEAR_AGREEMENT = 0.3
_MOST_PAIRS = 30


def pair_agreement(first: Ints, second: Ints, numbers: Floats | None = None) -> float:
    """Kappa, or the correlation of numbers if higher; shrunk towards 0 where pairs are few."""
    both = (first >= 0) & (second >= 0)
    first, second, n = first[both], second[both], int(both.sum())
    if n < 2:
        return 0.0
    size = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size) / n**2
    value = (np.mean(first == second) - chance) / (1 - chance) if chance < 1 else 0.0
    if numbers is not None:
        pairs = np.array([numbers[first], numbers[second]])
        pairs = pairs[:, np.isfinite(pairs).all(axis=0)]
        if pairs.shape[1] > 0.8 * n and np.ptp(pairs, axis=1).all() and abs(pairs).max() < 1e100:
            value = max(value, np.corrcoef(pairs)[0, 1])
    return float(value) * min(1, math.sqrt(n / 10))


def mean_agreement(series: Sequence[Ints], numbers: Floats) -> float:
    pairs = combinations(series, 2) if len(series) < 9 else pairwise(series)
    values = [pair_agreement(*pair, numbers) for pair in islice(pairs, _MOST_PAIRS)]
    return sum(values) / len(values) if values else 0.0


def agreement(columns: Sequence[Column]) -> float:
    return mean_agreement([column.codes for column in columns], columns[0].vocabulary.numbers)


def agreement_with(column: Column, others: Sequence[Column]) -> float:
    return float(np.mean([agreement([column, other]) for other in others[:8]]))


def support(value: float) -> float:
    """From 0 for chance agreement to 1 for agreement that only raters show."""
    return math.pow(min(1.0, max(0.0, value / _CLEAR_AGREEMENT)), 1.5)


def pooled_uses(columns: Iterable[Column]) -> Counter[int]:
    uses: Counter[int] = Counter()
    for column in columns:
        uses.update(column.uses)
    return uses


def overlap(first: dict[int, int], second: dict[int, int]) -> tuple[float, float]:
    """The share of each side's cells whose value the other side uses too, smaller first."""
    shared = first.keys() & second.keys()
    a, b = (
        sum(map(side.__getitem__, shared)) / (sum(side.values()) or 1) for side in (first, second)
    )
    return min(a, b), max(a, b)


def clusters(columns: Iterable[Column]) -> list[list[Column]]:
    """Group the columns that draw on one vocabulary, or measure on one scale."""
    groups: list[tuple[list[Column], Counter[int]]] = []
    for column in columns:
        joined = [group for group in groups[-50:] if _belongs(column, *group)]
        if not joined:
            groups.append(([column], Counter(column.uses)))
            continue
        members, uses = joined[0]
        for other in joined[1:]:
            members += other[0]
            uses.update(other[1])
        groups = [group for group in groups if not any(group is other for other in joined[1:])]
        members.append(column)
        uses.update(column.uses)
    return [sorted(members, key=lambda column: column.index) for members, _ in groups]


def combinations_used(columns: Sequence[Column]) -> int:
    return int(np.unique([column.codes for column in columns], axis=1).shape[1])


def designed(columns: Sequence[Column]) -> list[Column]:
    """Those that cycle by design. In a list of all combinations, raters cycle too."""
    cyclic = [column for column in columns if column.is_cyclic and not column.names_a_rater]
    return cyclic if cyclic and combinations_used(columns) < len(columns[0].codes) else []


def crossed(columns: Sequence[Column]) -> list[set[Column]]:
    """Pairs whose every combination has one row, as a long file's items and raters do."""
    even = [c for c in columns if c.distinct > 1 and set(c.uses.values()) == {c.size / c.distinct}]
    return [
        {first, second}
        for first, second in combinations(even[:8], 2)
        if 8 <= first.distinct * second.distinct == len(first.codes) == first.size == second.size
        and combinations_used([first, second]) == first.size
    ]


def largest_series(columns: Sequence[Column]) -> list[Column]:
    """The most columns that are named alike, such as Coder 1 and Coder 2."""
    stems = Counter(column.stem for column in columns if column.stem is not None)
    stem, size = stems.most_common(1)[0] if stems else (None, 0)
    return [column for column in columns if column.stem == stem] if size > 1 else []


def _belongs(column: Column, members: list[Column], uses: Counter[int]) -> bool:
    first = members[0]
    if column.names_a_rater and column.stem is not None and column.stem == first.stem:
        return True
    few, many = sorted((column, first), key=lambda each: each.distinct)
    if many.distinct > 4 * few.distinct + 4 and many.distinct > many.size / 3:
        return False
    if column.is_numeric and first.is_numeric and many.is_measurement:
        spans = [np.nanpercentile(each.numbers, [10, 90]) for each in (column, first)]
        (low, high), (other_low, other_high) = spans
        shared = min(high, other_high) - max(low, other_low)
        whole = max(high, other_high) - min(low, other_low)
        return bool(shared > 0.4 * whole or (shared > -whole / 3 and agreement([few, many]) > 0.6))
    return overlap(column.uses, uses)[1] >= 0.5
