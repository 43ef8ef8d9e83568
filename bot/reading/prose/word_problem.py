"""A table told in sentences. The user says which number is which, and the rest is worked out."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from bot.options import bad_option
from bot.problems import Cause, Choice, problem
from bot.reading.contingency import FOURFOLD
from bot.reading.prose.cell_names import CELL_KINDS
from bot.reading.prose.figures import figure_tokens, numbers_in
from bot.reading.prose.tokens import LONGEST_MESSAGE, has, tidied

NOT_GIVEN = "-"
MOST_NUMBERS = 9
# What can be asked, in order, as a sum of the cells a, b, c and d.
SUMS = {
    "a": (1, 0, 0, 0),
    "d": (0, 0, 0, 1),
    "n": (1, 1, 1, 1),
    "b": (0, 1, 0, 0),
    "yes1": (1, 1, 0, 0),
    "c": (0, 0, 1, 0),
    "yes2": (1, 0, 1, 0),
    "agree": (1, 0, 0, 1),
    "no1": (0, 0, 1, 1),
    "no2": (0, 1, 0, 1),
}
_MOST_REPEATS = 3


def numbers_of_a_word_problem(message: str) -> list[int]:
    """Empty if the message does not speak of raters, or holds too few counts for a table."""
    tokens = figure_tokens(tidied(message)) if len(message) <= LONGEST_MESSAGE else []
    counts = [count for number in numbers_in(tokens) if (count := number.count) is not None]
    verdicts = sum(token.is_(*CELL_KINDS) for token in tokens) if has(tokens, "yes") else 0
    is_told = has(tokens, "kappa", "agreement", "rater", "both") or verdicts > 1
    is_prose = sum(token.text.isalpha() for token in tokens) >= len(counts)
    distinct = list(dict.fromkeys(counts))
    fits = (
        FOURFOLD - 1 <= len(counts) <= MOST_NUMBERS + _MOST_REPEATS
        and len(distinct) <= MOST_NUMBERS
    )
    return counts if is_told and is_prose and fits else []


def four_counts(numbers: list[int], answered: str | None) -> list[int]:
    """The table's cells, or the next question. `answered` is `cells=`, such as a:20,d:-"""
    answers = _answers(answered, numbers)
    known = {name: int(answer) for name, answer in answers.items() if answer != NOT_GIVEN}
    rank = _rank(known)
    name = next((n for n in SUMS if n not in answers and _rank(known | {n: 0}) > rank), None)
    if name is None and Counter(numbers) - Counter([*known.values(), 2]):  # 2 may be the raters.
        name = next((n for n in "adnbc" if n not in answers), None)  # It may contradict the rest.
    if name:
        raise _question(name, numbers, answers)
    again = Choice({"cells": NOT_GIVEN})
    if rank < FOURFOLD:
        raise problem(Cause.TOO_FEW_FIGURES, again)
    sums = np.array([SUMS[name] for name in known])
    counts = np.linalg.lstsq(sums, list(known.values()))[0].round().astype(np.int64)
    if counts.min() < 0 or (sums @ counts).tolist() != list(known.values()):
        raise problem(Cause.DOES_NOT_ADD_UP, again)
    return [int(count) for count in counts]


def _answers(answered: str | None, numbers: list[int]) -> dict[str, str]:
    pairs = [part.partition(":") for part in (answered or "").split(",") if part.strip(NOT_GIVEN)]
    if any(
        name not in SUMS or value not in (NOT_GIVEN, *map(str, numbers)) for name, _, value in pairs
    ):
        raise bad_option("cells", answered or "")
    return {name: value for name, _, value in pairs}


def _rank(known: Mapping[str, int]) -> int:
    return int(np.linalg.matrix_rank([SUMS[name] for name in known])) if known else 0


def _question(name: str, numbers: list[int], answers: Mapping[str, str]) -> Exception:
    def choice(answer: str) -> Choice:
        listed = ",".join(f"{n}:{value}" for n, value in {**answers, name: answer}.items())
        return Choice({"cells": listed}, answer)

    unused_first = sorted(
        dict.fromkeys(map(str, numbers)), key=lambda number: number in answers.values()
    )
    return problem(Cause.WHICH_FIGURE, *map(choice, [*unused_first, NOT_GIVEN]), figure=name)
