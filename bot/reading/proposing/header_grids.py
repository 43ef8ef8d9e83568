"""Headers that cross two things, such as cost_Ana, cost_Rui, trust_Ana and trust_Rui."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from bot.reading import headers
from bot.reading.column import Column
from bot.reading.headers import Hint
from bot.reading.proposing import evidence

Words = tuple[str, ...]
_LONGEST_PART = 3  # words
_SIMILAR_NAMES = 0.6
_MOST_DRIFTED = 20
_SHORTEST_ABBREVIATION = 3  # letters, as in rel


class Cut(NamedTuple):
    """Which of a header's words may name the rater."""

    start: int
    stop: int | None

    def split(self, words: Words) -> tuple[Words, Words]:
        """The rest, and that part."""
        after = () if self.stop is None else words[self.stop :]
        return words[: self.start] + after, words[self.start : self.stop]


@dataclass(frozen=True)
class HeaderGrid:
    """Within a group the columns share their codes, and one part of the header tells them apart."""

    groups: dict[Words, dict[Words, Column]]  # by the rest of the header, then by that part
    has_drifted: bool = False  # Some names match only roughly.

    @cached_property
    def parts(self) -> list[Words]:
        columns = sorted((c.index, part) for g in self.groups.values() for part, c in g.items())
        return list(dict.fromkeys(part for _, part in columns))

    @cached_property
    def columns(self) -> list[Column]:
        return [column for group in self.groups.values() for column in group.values()]

    def is_within(self, other: "HeaderGrid") -> bool:
        """Whether the other has all these groups, and more columns."""
        theirs = [set(group.values()) for group in other.groups.values()]
        return len(self.columns) < len(other.columns) and all(
            any(set(group.values()) <= each for each in theirs) for group in self.groups.values()
        )

    @property
    def named_share(self) -> float:
        """Of the parts, those that are a rater word, or a number or letter that follows one."""
        first = next(iter(self.groups.values()))
        return sum(_names_rater(part, column) for part, column in first.items()) / len(first)


def header_grids(columns: Sequence[Column]) -> list[HeaderGrid]:
    """Every way to cut the headers in two, without repeats; those that cover most come first."""
    worded = {column: tuple(headers.words(column.name)) for column in columns if column.is_named}
    found: dict[frozenset[frozenset[Column]], HeaderGrid] = {}
    families = cache(_families)  # Many cuts give the same groups.
    lengths = sorted({len(words) for words in worded.values()})
    # Cuts that take the same words of every header give the same grid.
    distinct = {
        tuple(cut.split(tuple(map(str, range(n)))) for n in lengths): cut for cut in _cuts()
    }
    for cut in distinct.values():
        grid = _with_drifted(_grid(worded, cut, families), worded)
        shape = frozenset(frozenset(group.values()) for group in grid.groups.values())
        if len(grid.groups) > 1 and (
            shape not in found or len(grid.parts) < len(found[shape].parts)
        ):
            found[shape] = grid
    return sorted(found.values(), key=lambda grid: (-len(grid.columns), len(grid.parts)))


def _cuts() -> Iterator[Cut]:
    for n in range(1, _LONGEST_PART + 1):
        yield Cut(-n, None)  # the last words
        yield Cut(0, n)  # the first
        yield Cut(n, None)  # all but the first
        yield Cut(0, -n)  # all but the last
        yield Cut(n, n + 1)  # one in the middle
        yield Cut(n, n + 2)  # two


def _grid(
    worded: dict[Column, Words],
    cut: Cut,
    families: Callable[..., list[list[Column]]],
) -> HeaderGrid:
    groups: dict[Words, dict[Words, Column]] = {}
    for column, words in worded.items():
        rest, part = cut.split(words)
        if rest and part:
            groups.setdefault(rest, {}).setdefault(part, column)
    # The first rater's columns often carry no part at all.
    bare = {words: column for column, words in worded.items() if words in groups}
    for words, column in bare.items():
        rest, part = cut.split(words)
        if part not in groups[words]:
            groups.get(rest, {}).pop(part, None)
            groups[words] = {(): column, **groups[words]}
    groups = {rest: group for rest, group in groups.items() if len(group) > 1}
    shared = {c for group in groups.values() for c in chain(*families(*group.values()))}
    members = [member for group in groups.values() for member in group.items()]
    present = Counter(part for part, _ in members)
    fitting = Counter(part for part, column in members if column in shared)
    parts = {
        p for p, count in fitting.items() if 2 * count > present[p] and count >= min(2, len(groups))
    }
    kept = {rest: {p: c for p, c in group.items() if p in parts} for rest, group in groups.items()}
    kept = {rest: group for rest, group in kept.items() if families(*group.values())}
    # In aim_1, aim_2, aim_sub1 and aim_sub2, one variable is not to swallow the other.
    mixed = sum(len(families(*group.values())) > 1 for group in kept.values())
    return HeaderGrid(kept if 2 * mixed <= len(kept) - (mixed > 0) else {})


def _families(*columns: Column) -> list[list[Column]]:
    return [family for family in evidence.families(columns) if len(family) > 1]


def _with_drifted(grid: HeaderGrid, worded: dict[Column, Words]) -> HeaderGrid:
    """The grid with the pairs whose names match only roughly, as Latency and Latncy_rel."""
    marked = [part for part in grid.parts if part]
    if () not in grid.parts or len(marked) != 1 or not marked[0][-1].isalpha():
        return grid
    members = set(grid.columns)
    rest = {column: words for column, words in worded.items() if column not in members}
    groups = dict(grid.groups)
    for column, words in list(rest.items())[-_MOST_DRIFTED:]:
        if (
            len(words) < 2
            or len(words[-1]) < _SHORTEST_ABBREVIATION
            or not marked[0][-1].startswith(words[-1])
        ):
            continue
        alike = {
            other: SequenceMatcher(None, "".join(own), "".join(words[:-1])).ratio()
            for other, own in rest.items()
            if other is not column and own not in groups and evidence.are_alike(other, column)
        }
        best = max(alike, key=alike.__getitem__, default=None)
        if best and alike[best] >= _SIMILAR_NAMES:
            groups[rest[best]] = {(): best, marked[0]: column}
    return HeaderGrid(groups, len(groups) > len(grid.groups))


def _names_rater(part: Words, column: Column) -> bool:
    words = headers.words(column.name)
    if headers.hints(" ".join(part)) & (Hint.RATER | Hint.SOURCE):
        return True
    before = [words[at - 1] for at in range(1, len(words)) if (words[at],) == part]
    return any(
        word in headers.RATER_INITIALS or headers.hints(word) & Hint.RATER for word in before
    )
