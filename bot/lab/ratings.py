"""A closed round's ratings as one table, with the options that leave nothing to be guessed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.lab.codebook import Question
from bot.lab.round import Item, Member, Round
from bot.people import names_of
from bot.reading.grid import Row
from bot.reading.ledger import Reason
from bot.reading.spec import Role, Source, Spec, Use, rating, unused

_LONGEST_NAME = 40


@dataclass(frozen=True)
class Headings:
    """The table's own headings, in the reader's language."""

    rater: str
    pair: str
    rating: str


@dataclass(frozen=True)
class Records:
    round: Round
    items: Sequence[Item]
    members: Sequence[Member]
    words: Headings


@dataclass(frozen=True)
class RoundRatings:
    header: Row
    rows: Sequence[Row]
    described: int  # the first columns, which say what the item is
    members: Sequence[str]  # their names, of those who rated nothing too
    options: Mapping[str, str]
    spec: Spec
    is_wide: bool  # Then the other columns are the raters'.


def raters_among(members: Sequence[Member]) -> list[Member]:
    return [member for member in members if any(member.answers.values())]


def ratings_of(records: Records) -> RoundRatings:
    """A column per rater; or a row per rater and item, for several questions or for pairs."""
    of, items, words = records.round, records.items, records.words
    headings = list(dict.fromkeys(heading for item in items for heading, _ in item.fields))
    described = [
        [item.name, *(dict(map(_pair, item.fields)).get(h, "") for h in headings)] for item in items
    ]
    raters, header = raters_among(records.members), ["id", *headings]
    everyone = names_of(records.members, header)
    names = [name for name, each in zip(everyone, records.members, strict=True) if each in raters]
    roles = [unused(Reason.ID)] * len(header)
    is_wide = len(of.questions) == 1 and not of.plan.is_paired
    if is_wide:
        rows = [
            [*about, *(_labels(of, rater, at)[0] for rater in raters)]
            for at, about in enumerate(described)
        ]
        header, roles = (
            [*header, *names],
            [*roles, *map(rating, range(len(raters))), Role(), Role(Use.ITEM)],
        )
    else:
        pairs = _pairs(names) if of.plan.is_paired else [[]] * len(names)
        rated = {at for rater in raters for at, chosen in rater.answers.items() if chosen}
        rows = [  # An item that nobody rated keeps one empty row.
            [*about, *pair, name, *_labels(of, rater, at)]
            for at, about in enumerate(described)
            for rater, name, pair in zip(raters, names, pairs, strict=True)
            if rater.answers.get(at) or (rater is raters[0] and at not in rated)
        ]
        asked = [question.text or words.rating for question in of.questions]
        header = [*header, *([words.pair] if of.plan.is_paired else []), words.rater, *asked]
        roles = [
            Role(Use.ITEM),
            *roles[1:],
            *([Role(Use.VARIABLE)] if of.plan.is_paired else []),
            Role(Use.RATER),
        ]
        roles += [*(rating(variable=at) for at in range(len(asked))), Role(), Role()]
    source = Source(0, (0,), 1, len(rows) + 1, tuple(range(len(header))))
    spec = Spec((source,), tuple(roles))
    return RoundRatings(
        header, rows, 1 + len(headings), everyone, _declared(of.questions), spec, is_wide
    )


def _pair(field: Sequence[str]) -> tuple[str, str]:
    return field[0], field[1]


def _labels(of: Round, rater: Member, item: int) -> list[str]:
    if chosen := rater.answers.get(item):
        return [question.categories[at] for question, at in zip(of.questions, chosen, strict=True)]
    return [""] * len(of.questions)


def _pairs(names: Sequence[str]) -> list[list[str]]:
    """The raters in pairs, in the order of joining. An odd one out joins the last pair."""
    last = max(0, len(names) // 2 * 2 - 2)
    teams = [names[last:] if at >= last else names[at - at % 2 :][:2] for at in range(len(names))]
    return [[" + ".join(name[:_LONGEST_NAME] for name in team)] for team in teams]


def _declared(questions: Sequence[Question]) -> dict[str, str]:
    if len(questions) == 1:
        return {
            "order" if questions[0].is_ordered else "categories": ";".join(questions[0].categories)
        }
    listed = [[question.is_ordered, *question.categories] for question in questions]
    return {"codebook": json.dumps(listed, ensure_ascii=False)}
