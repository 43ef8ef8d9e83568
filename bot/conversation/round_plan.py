"""Who rates what: chosen by buttons, or typed as `each=2 raters=5 shared=10` or `pairs=yes`."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.i18n import Voice
from bot.lab.codebook import Question
from bot.lab.round import Plan, Round
from bot.limits import MAX_ROUND_SEATS
from bot.problems import Cause, problem

Menu = tuple[str, Sequence[Sequence[tuple[str, str]]]]  # a question, and rows of labelled answers
_OPTION = re.compile(r"(?<!\S)(each|raters|shared|pairs) ?= ?(\S+)", re.IGNORECASE)
_EVERYONE, _PAIRS = "0", "1"  # as the number of raters for an item
_SEATS = (3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 20, 30)
_SHARED = (0.1, 0.2, 0.3)


def taken_from(words: str) -> tuple[Plan, str]:
    """The plan in the first line's options, and the text without them."""
    first, newline, rest = words.strip().partition("\n")
    given = {name.lower(): value.lower() for name, value in _OPTION.findall(first)}
    pairs = given.pop("pairs", "no")
    if pairs not in ("yes", "no") or not all(re.fullmatch("[0-9]{1,4}", n) for n in given.values()):
        raise problem(Cause.BAD_ROUND_PLAN)
    each, seats, shared = (int(given.get(name, 0)) for name in ("each", "raters", "shared"))
    return Plan(each, seats, shared, pairs == "yes"), _OPTION.sub("", first) + newline + rest


def checked(plan: Plan, questions: Sequence[Question]) -> Plan:
    is_shared_out = bool(plan.each or plan.seats or plan.shared)
    fewest = 1 if plan.shared > 1 else 2  # With one rater each, only shared items compare.
    if is_shared_out and (
        plan.is_paired or not fewest <= plan.each < plan.seats <= MAX_ROUND_SEATS
    ):
        raise problem(Cause.BAD_ROUND_PLAN)
    if plan.is_paired and len(questions) > 1:
        raise problem(Cause.BAD_ROUND_PLAN)
    return plan


def next_step(draft: Round, answers: str, t: Voice) -> Plan | Menu:
    """`answers` are those so far: the raters for an item, the raters in all, the shared items."""
    given, plain = answers.split(), Plan(shares_names=draft.plan.shares_names)
    if not given:
        rows = [[(t("Everyone rates every item"), _EVERYONE)]]
        rows += [[(t("Each item goes to {each} raters", each=each), str(each))] for each in (2, 3)]
        rows += [[(t("A class, in pairs"), _PAIRS)]] if len(draft.questions) == 1 else []
        return t("Who rates what"), rows
    if given[0] in (_EVERYONE, _PAIRS):
        return replace(plain, is_paired=given[0] == _PAIRS)
    if len(given) == 1:
        seats = [(str(n), f"{answers} {n}") for n in _SEATS if n > int(given[0])]
        return t("How many raters?"), [seats[:6], seats[6:]]
    if len(given) == 2:
        counts = dict.fromkeys([0, *(round(share * draft.size) for share in _SHARED)])
        question = t("How many items should everyone rate, as a shared sample?")
        return question, [[(t.number(count), f"{answers} {count}") for count in counts]]
    return replace(plain, each=int(given[0]), seats=int(given[1]), shared=int(given[2]))
