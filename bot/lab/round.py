"""What a round is made of, and who rates which of its items."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import lru_cache

from bot.lab.codebook import Question
from bot.request import Media

Answers = Mapping[int, Sequence[int] | None]  # a category for each question, or None for a skip


@dataclass(frozen=True)
class Plan:
    """Unless `each` is set, everyone rates everything."""

    each: int = 0  # raters for an item
    seats: int = 0  # the raters that the items are shared among
    shared: int = 0  # items that everyone rates all the same
    is_paired: bool = False  # a result for each pair of raters
    shares_names: bool = False  # The group may see who gave which rating.


@dataclass(frozen=True)
class Round:
    """Its chat is a group, or its organiser's own if raters come by a link."""

    id: str
    chat_id: int
    thread_id: int | None
    source_id: int
    organiser_id: int
    language: str
    questions: Sequence[Question]
    size: int = 0
    plan: Plan = Plan()
    previous_id: str | None = None
    message_id: int | None = None
    is_started: bool = False
    is_closed: bool = False
    is_delivered: bool = False

    @property
    def is_by_link(self) -> bool:
        return self.chat_id > 0

    @property
    def is_discreet(self) -> bool:
        """Whether its group must not learn who said what."""
        return not (self.is_by_link or self.plan.shares_names)

    def worded_as(self, later: "Round") -> "Round":
        """With the later wording of each question that was only reworded, and kept its place."""
        if len(self.questions) != len(later.questions):
            return self
        kept = {q.text for q in self.questions} & {q.text for q in later.questions}
        questions = [
            replace(own, text=new.text)
            if not kept & {own.text, new.text} and _is_reworded(own, new)
            else own
            for own, new in zip(self.questions, later.questions, strict=True)
        ]
        return replace(self, questions=questions)

    def items_of(self, seat: int) -> Sequence[int]:
        if not self.plan.each:
            return range(self.size)
        return _dealt(self.id, self.size, self.plan)[seat]


@dataclass(frozen=True)
class Item:
    name: str  # its id in the organiser's file, or empty
    fields: Sequence[Sequence[str]]  # each a heading and a text
    media: Media | None = None


@dataclass(frozen=True)
class Member:
    user_id: int
    name: str
    handle: str | None = None  # the Telegram username
    language: str | None = None
    seat: int = 0
    answers: Answers = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Progress:
    """How far a member has come."""

    member: Member
    rated: int
    skipped: int
    due: int

    @property
    def is_finished(self) -> bool:
        """They have seen every item, and rated more than they skipped."""
        return self.rated + self.skipped >= self.due and self.rated > self.skipped


def _is_reworded(before: Question, now: Question) -> bool:
    """Any two questions may have yes and no, so their words must be alike too."""
    shared = SequenceMatcher(None, before.text.casefold(), now.text.casefold()).find_longest_match()
    is_alike = shared.size >= min(len(before.text), len(now.text)) / 2
    return is_alike and set(before.categories) == set(now.categories)


@lru_cache(maxsize=64)
def _dealt(seed: str, size: int, plan: Plan) -> list[list[int]]:
    """Each seat's items. Loads differ by one at most, and who shares an item is left to chance."""
    chance = random.Random(seed)
    order = chance.sample(range(size), size)
    hands = [order[: plan.shared] for _ in range(plan.seats)]
    for item in order[plan.shared :]:
        for hand in sorted(chance.sample(hands, len(hands)), key=len)[: plan.each]:
            hand.append(item)
    return hands
