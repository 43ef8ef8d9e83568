"""Which labels mean "not rated". How the raters agree on a label never settles it."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import cells, orders
from bot.reading.spellings import BLANK, Spellings
from kappa.arrays import Ints

_DOUBTFUL_WORDS = (
    "?", "??", "skipped", "missing", "fehlt", "manquant", "mancante", "faltante", "пропуск",
)  # fmt: skip
_HIGH_SENTINELS = ("99", "999", "9999", "88", "888", "77", "98")
_SENTINELS = ("9", *_HIGH_SENTINELS, "-1", "-9", "-99", "-999")
# A mark is a real category in this company.
_COMPANY = {
    "-": {"+", "++"},
    "--": {"+", "++"},
    "*": {"**"},
    "na": set("eu as af oc apac emea latam asia europe africa eur afr anz mena".split()),
}
_MEASUREMENT_VALUES = 20
_COMMON_SHARE = 0.1  # A doubtful word that is used so often is likelier a category.
_MOST_ASKED = 3


class Verdict(Enum):
    CATEGORY = auto()
    LIKELY_CATEGORY = auto()
    LIKELY_MISSING = auto()
    MISSING = auto()


def verdicts(codes: Ints, item: Ints, spellings: Spellings, options: Options) -> dict[int, Verdict]:
    """For one variable's labels that are not plainly categories, by their place in `spellings`."""
    uses = np.bincount(codes + 1, minlength=1)[1:]
    listed = (*options.order, *options.categories, *options.keep)
    kept = {cells.position(name, spellings.names) for name in listed}
    given = set(cells.positions([m for m in options.missing if m != BLANK], spellings.names))
    used: list[int] = np.flatnonzero(uses).tolist()
    keys = {at: spellings.keys[at] for at in used if at not in given}
    words = set(keys.values())
    marks = {m for m in words & cells.MISSING_MARKS if not words & _COMPANY.get(m, set())}
    rest = words - marks
    values = {key: value for key in rest if (value := cells.number(key)) is not None}

    def judged(at: int, key: str) -> Verdict:
        is_among_numbers = len(values) == len(rest) - (key in rest) > 1
        if key == "none" or key in _DOUBTFUL_WORDS:
            return _doubtful_word(key, rest, is_among_numbers, uses[at] / uses.sum())
        if key in marks:
            may_be_answer = key == "n/a" or (key == "na" and len(values) < len(rest))
            is_chosen = may_be_answer and _is_chosen_together(codes, item, at)
            return Verdict.LIKELY_MISSING if is_chosen else Verdict.MISSING
        if key in values:
            return _sentinel(key, values, options)
        is_stray = len(values) > max(_MEASUREMENT_VALUES, 0.8 * len(rest))
        return (
            Verdict.LIKELY_MISSING if is_stray and options.level != "nominal" else Verdict.CATEGORY
        )

    plain = values.keys() - set(_SENTINELS)
    found = {at: judged(at, key) for at, key in keys.items() if at not in kept and key not in plain}
    found |= dict.fromkeys(given & set(used), Verdict.MISSING)
    return {at: verdict for at, verdict in found.items() if verdict is not Verdict.CATEGORY}


def questions(doubtful: Mapping[int, Verdict], names: Sequence[str]) -> list[Problem]:
    """One for each label, or one for all that lean the same way where there are many."""
    groups = [[at] for at in doubtful]
    if len(groups) > _MOST_ASKED:
        leanings = dict.fromkeys(doubtful.values())
        groups = [[at for at in doubtful if doubtful[at] is leaning] for leaning in leanings]
    return [
        _question(cells.references(group), ", ".join(names[at] for at in group), doubtful[group[0]])
        for group in groups
    ]


def tick_question(codes: Ints, item: Ints, options: Options) -> Problem | None:
    """Raters who only ever tick leave a blank for "no"."""
    is_settled = BLANK in (*options.missing, *options.keep) or options.order or options.categories
    is_blank = codes < 0
    if is_settled or not is_blank.any() or len(np.unique(codes[~is_blank])) != 1:
        return None
    is_split = np.isin(item[is_blank], item[~is_blank]).any()
    return _question(BLANK, BLANK, Verdict.LIKELY_MISSING) if is_split else None


def _question(reference: str, name: str, verdict: Verdict) -> Problem:
    choices = [Choice({"missing": reference}, "yes"), Choice({"keep": reference}, "no")]
    order = 1 if verdict is Verdict.LIKELY_MISSING else -1
    return problem(Cause.IS_MISSING, *choices[::order], name=name)


def _doubtful_word(key: str, labels: set[str], is_among_numbers: bool, share: float) -> Verdict:
    if is_among_numbers:
        return Verdict.MISSING
    if key == "none":
        is_python = len(labels) == 3 and orders.are_answers(list(labels - {key}))
        return Verdict.LIKELY_MISSING if is_python else Verdict.CATEGORY
    is_common = key.isalpha() and share >= _COMMON_SHARE and len(labels) > 3
    return Verdict.LIKELY_CATEGORY if is_common else Verdict.LIKELY_MISSING


def _is_chosen_together(codes: Ints, item: Ints, label: int) -> bool:
    """Whether raters pick it as they pick a category. This can only raise a question."""
    chosen = np.bincount(item[codes == label], minlength=int(item.max()) + 1)
    rated = np.bincount(item[codes >= 0], minlength=len(chosen))
    repeated = chosen @ (chosen - 1) / max(1, int(chosen @ (rated - 1)))
    is_shared = (chosen > 1).sum() >= 4 and repeated > 0.35 + 0.65 * chosen.sum() / rated.sum()
    return bool(is_shared and ((chosen > 0) & (chosen < rated)).any())


def _sentinel(key: str, values: dict[str, float], options: Options) -> Verdict:
    """A code such as 99 that lies far off the scale of the other numbers."""
    if key not in _SENTINELS:
        return Verdict.CATEGORY
    scale = [value for other, value in values.items() if other not in (key, *_HIGH_SENTINELS)]
    if len(scale) < 2:
        return Verdict.CATEGORY
    low, high, value = min(scale), max(scale), values[key]
    if value - high < max(4, high - low) and not (value < 0 <= low and low - value >= 2):
        return Verdict.CATEGORY
    return Verdict.MISSING if value <= -99 and not options.level else Verdict.LIKELY_MISSING
