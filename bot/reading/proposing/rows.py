"""A row for each rater and a column for each item, as forms and survey tools export them."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from bot.reading import headers
from bot.reading.column import Column
from bot.reading.frame import Frame
from bot.reading.given import Given
from bot.reading.headers import Hint
from bot.reading.ledger import Reason
from bot.reading.proposing import evidence
from bot.reading.proposing.header_grids import header_grids
from bot.reading.proposing.proposal import Points, Proposal, points, spec_of
from bot.reading.shares import MOSTLY, most_of
from bot.reading.spec import Role, Spec, Use, rating, unused

_PEOPLE = Hint.RATER | Hint.STUDENT
_JUDGED_ROWS = 40
_MOST_NAMES = 50
_FEWEST_ITEMS = 3
_ONE_ROW_EACH = 0.6  # different names for each row; some people answer twice
_FORM_COLUMNS = 3  # A form's timestamp is among its first.
# Studies have more items than raters. In doublings, a tall file says more than a wide one.
_TALLEST, _WIDEST = -2.5, 0.6
_SHAPE_BESIDE_QUESTIONS = 0.4  # A questionnaire often has more people than questions.


def proposals(frame: Frame, given: Given) -> Iterator[Proposal]:
    if given.item or given.rater_columns or given.known.item or frame.height < 2:
        return
    candidates = [column for column in given.free(frame) if not _is_background(column)]
    items = list(given.ratings) or _item_columns(frame, candidates)
    if len(items) < 2:
        return
    who = given.rater or _name_column(frame, frame.others(items), given)
    if given.rater and given.rater.distinct < _ONE_ROW_EACH * frame.sampled and not given.occasion:
        return
    placed = {*items, who}
    rest = [column for column in given.free(frame) if column not in placed and not column.reason]
    left = evidence.in_same_codes(rest, items)
    roles = {column: rating(item=at) for at, column in enumerate(items)}
    spec = _spec(frame, given, who, dict.fromkeys(left, unused(Reason.CHOSEN)) | roles)
    score = _score(frame, given, items, who)
    by_variable = _by_variable(frame, given, who, candidates) if score >= Points.CREDIBLE else None
    is_called = given.known.is_survey or bool(who and who.hints & _PEOPLE) or _are_asked(items)
    unplaced = sorted(set(candidates) - set(items), key=lambda column: column.index)
    is_sure = (
        score > Points.NAMED + Points.HINT
        and is_called
        and not left
        and not by_variable
        and len(evidence.families(items)) == 1
        and all(len(family) < _FEWEST_ITEMS for family in evidence.families(unplaced))
    )
    specs = [by_variable, spec] if by_variable else [spec]
    if odd := _outside_the_matrix(items) if given.known.is_survey and not given.ratings else []:
        specs.insert(-1, spec.with_roles({column.index: unused(Reason.CHOSEN) for column in odd}))
    yield Proposal("rows", specs[0], score, is_sure and not odd, specs[1:])


def _outside_the_matrix(items: Sequence[Column]) -> list[Column]:
    """Those such as Q1, where most are the rows of a survey's matrix: Q2_1, Q2_2 and so on."""
    numbers = {c: sum(map(str.isdecimal, headers.words(c.name))) for c in items if c.stem == "q"}
    usual, size = Counter(numbers.values()).most_common(1)[0] if numbers else (0, 0)
    is_matrix = usual > 1 and size > len(items) / 2
    return [column for column, own in numbers.items() if is_matrix and own < usual]


def _is_background(column: Column) -> bool:
    is_name = column.hints & Hint.RATER and column.stem is None and column.is_unique
    is_counter = column.index == 0 and column.is_serial
    is_aside = column.hints & Hint.BOOKKEEPING and column.stem is None
    return bool(column.is_date or is_name or is_counter or is_aside)


def _item_columns(frame: Frame, candidates: Sequence[Column]) -> list[Column]:
    largest = max(evidence.families(candidates), key=len, default=[])
    series = evidence.largest_series(candidates)
    if len(series) >= max(_FEWEST_ITEMS, MOSTLY * len(largest)):
        return series
    if len(largest) < 2:
        return []
    # An item on which everyone chose a rare category shares only its place or its wording.
    wording = set.intersection(*(set(headers.words(column.name)) for column in largest))

    def is_like(column: Column) -> bool:
        is_inside = largest[0].index <= column.index <= largest[-1].index
        is_worded = wording and wording <= set(headers.words(column.name))
        is_full = column.size > frame.sampled / 2 and not column.is_prose
        return (
            bool(is_inside or is_worded) and is_full and column.is_numeric == largest[0].is_numeric
        )

    members = set(largest)
    return [column for column in candidates if column in members or is_like(column)]


def _name_column(frame: Frame, others: Sequence[Column], given: Given) -> Column | None:
    rows = frame.sampled
    full = [
        c
        for c in others
        if c.size > rows / 2 and not (c.is_date or c.is_prose or c in given.bookkeeping)
    ]
    varied = [column for column in full if column.distinct > _ONE_ROW_EACH * rows]
    named = [column for column in varied if column.hints & _PEOPLE and column.size == rows]
    unique = [c for c in full if c.distinct == rows and c.could_be_id]
    # Someone may have answered twice, have a namesake, or have given no name.
    repeating = [c for c in full if _has_key(c) or (c in varied and _holds_people(c))]
    return next(iter(named + unique + repeating), None)


def _holds_people(column: Column) -> bool:
    is_called = headers.is_personal(column.name) or bool(column.hints & _PEOPLE)
    return is_called and not column.is_numeric


def _has_key(column: Column) -> bool:
    """Whether just one of its rows is called the key, among those of other names."""
    forms = column.vocabulary.forms
    named = islice(column.uses.items(), _MOST_NAMES)
    keys = [uses for code, uses in named if headers.hints(forms[code]) & Hint.KEY]
    return keys == [1] and column.distinct > 2 and not column.is_numeric


def _by_variable(
    frame: Frame, given: Given, who: Column | None, candidates: Sequence[Column]
) -> Spec | None:
    """Each item may have several questions: Clip1_warmth and Clip1_pace, or the same again."""
    questions: dict[str, list[Column]] = {}
    for column in candidates:
        if column.shared_heading and not column.is_prose:
            questions.setdefault(column.shared_heading, []).append(column)
    if len(questions) > 1:
        roles = {
            column: rating(variable=at, item=turn)
            for at, columns in enumerate(questions.values())
            for turn, column in enumerate(columns)
        }
        return _spec(frame, given, who, roles)
    grids = [grid for grid in header_grids(candidates) if len(grid.parts) > len(grid.groups)]
    if not grids or len(grids[0].columns) < MOSTLY * len(candidates):
        return None
    item = {part: at for at, part in enumerate(grids[0].parts)}
    groups = enumerate(grids[0].groups.values())
    roles = {
        c: rating(variable=at, item=item[part]) for at, group in groups for part, c in group.items()
    }
    return _spec(frame, given, who, roles)


def _spec(frame: Frame, given: Given, who: Column | None, roles: dict[Column, Role]) -> Spec:
    roles = roles | {who or frame.row: Role(Use.RATER)}
    if frame.parts[1:] and not who:
        roles[frame.sheet] = Role(Use.RATER)
    return spec_of(
        frame, given, roles | ({given.occasion: Role(Use.OCCASION)} if given.occasion else {})
    )


def _are_asked(items: Sequence[Column]) -> bool:
    return most_of(column.hints & Hint.ITEM or "?" in column.name for column in items)


def _score(frame: Frame, given: Given, items: Sequence[Column], who: Column | None) -> float:
    rows = list(np.array([column.codes[:_JUDGED_ROWS] for column in items]).T)
    names = who.examples if who else []
    are_named = most_of(headers.hints(name) & _PEOPLE for name in names)
    is_called = are_named or bool(who and who.hints & _PEOPLE)
    is_item = bool(who and who.hints & Hint.ITEM) and not is_called
    repeats_raters = not is_called and any(
        c.hints & Hint.RATER and not c.is_unique and c not in given.bookkeeping
        for c in frame.others(items)
    )
    is_form = given.known.is_survey or any(
        column.is_date for column in frame.columns[:_FORM_COLUMNS]
    )
    are_asked = _are_asked(items)
    width = min(max(math.log2(len(items) / frame.height), _TALLEST), _WIDEST)
    return (
        Points.HINT
        + evidence.agreement_points(rows, items[0].vocabulary.numbers)
        + points(
            (is_called, Points.NAMED),
            (given.known.is_survey, Points.NAMED),
            (are_asked, Points.ALIKE + Points.HINT * width * _SHAPE_BESIDE_QUESTIONS),
            (not are_asked, Points.HINT * width),
            (is_form, Points.HINT),
            (all(column.names_a_rater for column in items), -Points.NAMED),
            (repeats_raters, -Points.NAMED),
            (is_item, -Points.POSSIBLE),
            (len(items) < _FEWEST_ITEMS, -Points.POSSIBLE),
            (frame.parts[1:], -Points.NAMED),
        )
    )
