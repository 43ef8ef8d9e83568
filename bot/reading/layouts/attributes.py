"""Several things rated at once, in columns named after both the thing and the rater."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from bot.options import Options
from bot.reading import cells, evidence, headers, lookalikes
from bot.reading.column import Column
from bot.reading.dataset import Draft, Offer, Panel
from bot.reading.frame import Frame
from bot.reading.headers import Role

Groups = dict[str, dict[str, Column]]  # attribute → rater → column
_LONGEST_RATER = 3  # words


def offers(frame: Frame, options: Options) -> Iterator[Offer]:
    rated = set(lookalikes.candidates(frame.columns))
    columns = [
        c for c in frame.columns if c.is_named and c.size and (c in rated or not c.is_serial)
    ]
    splits = [
        _paired(columns, length, from_end)
        for from_end in (True, False)
        for length in range(_LONGEST_RATER, 0, -1)
    ]
    scored = [(_score(groups), groups) for groups in splits if groups]
    if scored:
        # The longest name for the rater wins a tie: cost, not cost_coder.
        score, groups = max(scored, key=lambda pair: (round(pair[0], 6), _size(pair[1])))
        if options.raters:
            cells.positions(options.raters, _raters(groups))
        yield Offer("attributes", score, partial(_build, frame, groups, options))


def _paired(columns: list[Column], length: int, from_end: bool) -> Groups:
    groups: Groups = defaultdict(dict)
    spelling: dict[str, str] = {}
    for column in columns:
        name, spans = column.name, headers.spans(column.name)
        if len(spans) > length:
            cut = len(spans) - length if from_end else length
            left, right = name[: spans[cut - 1][1]], name[spans[cut][0] : spans[-1][1]]
            parts = (spelling.setdefault(" ".join(headers.words(p)), p) for p in (left, right))
            attribute, rater = list(parts)[:: 1 if from_end else -1]
            if not attribute.isdecimal() and not headers.role(rater) & (Role.FINAL | Role.ASIDE):
                groups[attribute][rater] = column
    seen = Counter(rater for group in groups.values() for rater in group)
    series = {headers.stem(rater) for rater, uses in seen.items() if uses > 1} - {None}
    known = {rater for rater, uses in seen.items() if uses > 1 or headers.stem(rater) in series}
    shared = {
        attribute: {rater: column for rater, column in group.items() if rater in known}
        for attribute, group in groups.items()
    }
    paired = {attribute: group for attribute, group in shared.items() if len(group) > 1}
    rated = _rated(paired) if len(paired) > 1 else {}
    return rated if len(rated) > 1 else {}


def _rated(groups: Groups) -> Groups:
    """Without the raters' notes, confidence and timings."""
    members = {attribute: list(group.values()) for attribute, group in groups.items()}
    vocabularies = [frozenset(evidence.pooled_uses(columns)) for columns in members.values()]
    alike = Counter(vocabularies)

    def is_rated(attribute: str, vocabulary: frozenset[int]) -> bool:
        columns, role = members[attribute], headers.role(attribute)
        if any(column.is_date or column.is_prose for column in columns):
            return False
        if alike[vocabulary] > 2 and len(vocabulary) <= 10:
            return True
        is_sparse = all(c.size < len(c.codes) / 2 and not c.is_numeric for c in columns)
        is_id = role & Role.IDENTIFIER
        is_timing = role & Role.TIME and columns[0].is_measurement
        matches = np.mean(columns[0].codes == columns[1].codes)
        is_unlike = not columns[0].is_measurement and not matches
        return not (role & Role.ASIDE or is_id or is_timing or is_sparse or is_unlike)

    kept = {
        a: groups[a] for a, words in zip(groups, vocabularies, strict=True) if is_rated(a, words)
    }
    # "Reviewer 1" beside "Option 1" is a rater, not an attribute.
    people = [a for a in kept if headers.role(a) & Role.RATER and len(headers.words(a)) == 1]
    return {} if people else kept


def _score(groups: Groups) -> float:
    members = [list(group.values()) for group in groups.values()][:30]
    agreement = float(np.mean([evidence.agreement(columns) for columns in members]))
    shares_codes = all(len(evidence.clusters(columns)) == 1 for columns in members)
    raters, names = _raters(groups), [c.name for columns in members for c in columns]
    return (
        2.1
        + 1.5 * evidence.support(agreement)
        + 0.5 * max(agreement, 0)
        + 0.8 * shares_codes
        + 2.0 * all(headers.role(rater) & Role.RATER for rater in raters)
        - 2.0 * all(headers.role(attribute) & Role.RATER for attribute in groups)
        - 1.5 * (agreement < 0.15 and not any(headers.role(name) & Role.RATER for name in names))
    )


def _size(groups: Groups) -> int:
    return sum(map(len, groups.values()))


def _raters(groups: Groups) -> list[str]:
    return list(dict.fromkeys(rater for group in groups.values() for rater in group))


def _build(frame: Frame, groups: Groups, options: Options) -> Draft:
    everyone = _raters(groups)
    chosen = [everyone[at] for at in cells.positions(options.raters, everyone)] or everyone
    used = [column for group in groups.values() for column in group.values()]
    describe, panels = frame.describing(used), []
    for attribute, group in groups.items():
        raters = [rater for rater in chosen if rater in group]
        panels.append(Panel(raters, [group[rater].cells for rater in raters], attribute, describe))
    return Draft(panels, frame.ignored(used), everyone)
