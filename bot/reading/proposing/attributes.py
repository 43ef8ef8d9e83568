"""Several variables or occasions side by side, each with a column for each rater."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import mean

from bot.reading import headers
from bot.reading.column import FEWEST_NAMES, Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.proposing import derived, evidence, item_rows
from bot.reading.proposing.header_grids import HeaderGrid, Words, header_grids
from bot.reading.proposing.proposal import Points, Proposal, points, spec_of
from bot.reading.spec import Role, Spec, rating, unused

_MOST_GRIDS = 4
_JUDGED_GROUPS = 8
_MOST_COMPARISONS = 2000  # of a left-over column with a group


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.rater or given.rater_columns or given.ratings:
        return
    candidates = [column for column in given.free(frame) if not column.reason]
    grids = [
        grid
        for grid in (_rated_part(each, candidates) for each in header_grids(candidates))
        if len(grid.groups) > 1
    ]
    # A cut that covers fewer of the same columns is no rival.
    grids = [g for g in grids if not any(g.is_within(other) for other in grids)]
    found = [_proposal(frame, given, grid, candidates) for grid in grids[:_MOST_GRIDS]]
    if found:
        best, *others = sorted(found, key=lambda proposal: -proposal.score)
        yield replace(best, variants=[*(other.spec for other in others[:1]), *best.variants])


def _rated_part(grid: HeaderGrid, candidates: Sequence[Column]) -> HeaderGrid:
    """Without the groups that name things, such as Word 1 and Word 2, and the parts that count."""

    members = set(grid.columns)
    outside = Counter(c.stem for c in candidates if c not in members and c.stem)

    def is_apart(group: dict[Words, Column]) -> bool:
        are_names = all(
            c.distinct > max(FEWEST_NAMES, c.size / 2) and not c.is_numeric for c in group.values()
        )
        # Two of a series of ten pair up with Word 1 and Word 2 by chance.
        return are_names or outside[next(iter(group.values())).stem or ""] > len(group)

    parts = {p for p in grid.parts if not headers.hints(" ".join(p)) & (Hint.FLAG | Hint.SUMMARY)}
    groups = {
        rest: {part: column for part, column in group.items() if part in parts}
        for rest, group in grid.groups.items()
        if not is_apart(group)
    }
    return replace(grid, groups={rest: group for rest, group in groups.items() if len(group) > 1})


def _proposal(
    frame: Frame, given: Given, grid: HeaderGrid, candidates: Sequence[Column]
) -> Proposal:
    members, groups = set(grid.columns), [list(group.values()) for group in grid.groups.values()]
    rest = [column for column in candidates if column not in members]
    left = _left_over(rest, groups)
    places = _places(grid)
    spec = _spec(frame, given, grid, left, places)
    first, *placed = item_rows.ways(frame, given, spec, grid.columns)
    signs = _Signs(
        grid, any(occasion for _, occasion in places), len(evidence.families(grid.columns)) == 1
    )
    others = _other_roles(frame, given, signs, left, spec)
    variants = [*placed, *(item_rows.ways(frame, given, each, grid.columns)[0] for each in others)]
    is_long = evidence.names_raters_by_row(rest)
    score = (
        signs.score
        + Points.ALIKE * len(members) / len(candidates)
        + mean(map(evidence.column_agreement_points, groups[:_JUDGED_GROUPS]))
        - points((is_long, Points.NAMED))
    )
    is_sure = signs.is_plain and not (placed or is_long) and Reason.CHOSEN not in left.values()
    return Proposal("attributes", first, score, is_sure, variants)


@dataclass(frozen=True)
class _Signs:
    """What speaks for the grid's parts being the raters."""

    grid: HeaderGrid
    has_occasions: bool
    is_one_family: bool  # Then only the names can tell raters from variables.

    @cached_property
    def odd_parts(self) -> list[int]:
        """The lettered or worded parts beside numbered raters, which may be their consensus."""
        odd = [at for at, part in enumerate(self.grid.parts) if part and not part[-1].isdecimal()]
        return odd if 0 < len(odd) <= len(self.grid.parts) - 2 else []

    @cached_property
    def called_groups(self) -> int:
        return sum(
            all(c.names_a_rater for c in group.values()) for group in self.grid.groups.values()
        )

    @property
    def are_questions_repeated(self) -> bool:
        """Whether one question heads several columns, as a form has for its items."""
        return any("?" in column.shared_heading for column in self.grid.columns)

    @property
    def is_plain(self) -> bool:
        grid = self.grid
        is_rater_word = any(len(r) == 1 and headers.hints(r[0]) & Hint.RATER for r in grid.groups)
        is_even = self.called_groups in (0, len(grid.groups)) and not is_rater_word
        is_oriented = grid.named_share == 1 or not self.is_one_family or self.has_occasions
        is_doubtful = grid.has_drifted or self.odd_parts or self.are_questions_repeated
        return is_oriented and is_even and not is_doubtful

    @property
    def score(self) -> float:
        grid = self.grid
        are_raters_apart = 0 < self.called_groups < len(grid.groups) and not self.is_one_family
        are_initials = all(len(part) <= 1 and len("".join(part)) <= 2 for part in grid.parts)
        wordings = {tuple(word for word in rest if not word.isdecimal()) for rest in grid.groups}
        are_numbered = len(wordings) == 1 and grid.named_share < 1 and not self.has_occasions
        are_occasions = not self.has_occasions and all(
            _follows_occasion(part, column)
            for group in grid.groups.values()
            for part, column in group.items()
        )
        return (
            Points.POSSIBLE
            + Points.ALIKE
            + points(
                (self.has_occasions or not self.is_one_family, Points.ALIKE),
                (not are_raters_apart, Points.NAMED * grid.named_share),
                (are_initials, Points.HINT),
                (len(grid.parts) <= len(grid.groups), Points.HINT / 2),
                (are_occasions or are_raters_apart or self.are_questions_repeated, -Points.NAMED),
                (are_numbered and self.is_one_family, -Points.ALIKE),
            )
        )


def _other_roles(
    frame: Frame, given: Given, signs: _Signs, left: dict[Column, Reason], spec: Spec
) -> list[Spec]:
    grid, others = signs.grid, []
    if signs.odd_parts:
        others.append(replace(spec, consensus=tuple(signs.odd_parts)))
    if signs.is_one_family:
        alike = [column for column, reason in left.items() if reason is Reason.CHOSEN]
        everyone = sorted([*grid.columns, *alike], key=lambda column: column.index)
        others.append(spec.with_roles({c.index: rating(at) for at, c in enumerate(everyone)}))
    if signs.is_one_family and not signs.has_occasions:
        others.append(_spec(frame, given, grid, left, [(0, at) for at in range(len(grid.groups))]))
    return others


def _follows_occasion(part: Words, column: Column) -> bool:
    occasion = tuple(headers.words(headers.split_occasion(column.name)[1]))
    return bool(occasion) and (
        part == occasion or part == occasion[-1:] == tuple(headers.words(column.name)[-1:])
    )


def _left_over(rest: Sequence[Column], groups: Sequence[Sequence[Column]]) -> dict[Column, Reason]:
    """Those in some variable's codes. One that is neither derived nor final may be a rater."""
    reasons: dict[Column, Reason] = {}
    for group in groups[: max(_JUDGED_GROUPS, _MOST_COMPARISONS // (len(rest) + 1))]:
        summaries = derived.Summaries(group)
        for column in evidence.in_same_codes(rest, group):
            if summaries.include(column):
                reasons[column] = Reason.DERIVED
            elif column.hints & Hint.FINAL:
                reasons[column] = Reason.CONSENSUS
            else:
                reasons.setdefault(column, Reason.CHOSEN)
    return reasons


def _places(grid: HeaderGrid) -> list[tuple[int, int]]:
    """Each group's variable and occasion."""
    split = [headers.split_occasion(f"x {' '.join(rest)}") for rest in grid.groups]
    if not all(occasion for _, occasion in split):
        return [(at, 0) for at in range(len(split))]
    variables, occasions = (list(dict.fromkeys(side)) for side in zip(*split, strict=True))
    return [(variables.index(name), occasions.index(occasion)) for name, occasion in split]


def _spec(
    frame: Frame,
    given: Given,
    grid: HeaderGrid,
    left: dict[Column, Reason],
    places: Sequence[tuple[int, int]],
) -> Spec:
    roles: dict[Column, Role] = {column: unused(reason) for column, reason in left.items()}
    rater = {part: at for at, part in enumerate(grid.parts)}
    for group, (variable, occasion) in zip(grid.groups.values(), places, strict=True):
        roles |= {column: rating(rater[part], variable, occasion) for part, column in group.items()}
    return spec_of(frame, given, roles)
