"""Which labels mean "not rated". How the raters agree on a label never settles it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, preferring, problem
from bot.reading import cells, orders
from bot.reading.spellings import BLANK, Spellings
from kappa.arrays import Floats, Ints, used_in

_DOUBTFUL_WORDS = (
    "?", "??", "skipped", "missing", "fehlt", "manquant", "mancante", "faltante", "пропуск",
)  # fmt: skip
_NINES = (99, 999, 9999, 99999, 999999, 99.9, 999.9, 9999.9, 99.99, 999.99)
_HIGH_SENTINELS = (*_NINES, 98, 998, 9998, 97, 997, 9997, 88, 888, 8888, 77, 777, 7777)
_FAR_SENTINELS = (*_HIGH_SENTINELS, *(-code for code in (7, 8, 9, *_HIGH_SENTINELS)))
_SENTINELS = frozenset([8, 9, -1, -2, -3, *_FAR_SENTINELS])
_PAIRED_SENTINELS, _ONLY_IN_A_PAIR = ((8, 9), (-1, -2)), 8  # as for don't know and refused
_SURE_SENTINEL = -99  # No scale from 0 up has a step so low.
_LEAST_GAP_ABOVE = 4  # as from 5 to 9
_LEAST_GAP_BELOW = 2  # as from 1 to -1; beside 0, -1 is a step
# A mark is a real category in this company.
_COMPANY = {
    "-": {"+", "++"},
    "--": {"+", "++"},
    "*": {"**"},
    "na": set("eu as af oc apac emea latam asia europe africa eur afr anz mena".split()),
}
_MEASUREMENT_VALUES = 20
_COMMON_SHARE = 0.1  # A doubtful word that is used so often is likelier a category.
_FEWEST_WITH_OTHER = 4  # categories, of which one may be "skipped"
_PYTHON_VALUES = 3  # True, False and None
_MOSTLY_NUMBERS = 0.8
_FEWEST_SHARED_ITEMS = 4
_LEAST_KAPPA = 0.35  # of a mark that raters choose as they choose a category
_MOST_ASKED = 3


class Verdict(Enum):
    CATEGORY = auto()
    LIKELY_CATEGORY = auto()
    LIKELY_MISSING = auto()
    MISSING = auto()


def verdicts(
    codes: Ints, item: Ints, spellings: Spellings, options: Options, far_off: Collection[str]
) -> dict[int, Verdict]:
    """For one variable's labels that are not plainly categories, by their place in `spellings`.

    `far_off` are the forms of labels whose codes, in their file, lie off the scale.
    """
    used = used_in(codes)
    listed = (*options.order, *options.categories, *options.keep)
    kept = {cells.position(name, spellings.names) for name in listed}
    given = set(cells.positions([m for m in options.missing if m != BLANK], spellings.names))
    found = dict.fromkeys(given, Verdict.MISSING)
    if found:
        used = used[~np.isin(used, list(found))]
    numbers = spellings.categories.numbers[used]
    is_word = np.isnan(numbers)
    words = {at: spellings.categories.forms[at] for at in used[is_word].tolist()}
    variable = _Variable(codes, item, set(words.values()), numbers[~is_word], options)
    judged = {at: variable.on_word(at, word) for at, word in words.items()}
    for value in variable.sentinels:
        judged |= {at: variable.on_sentinel(at, value) for at in used[numbers == value].tolist()}
    judged |= {
        at: Verdict.LIKELY_MISSING
        for at, word in words.items()
        if word in far_off and judged[at] is Verdict.CATEGORY
    }
    doubtful = {at: verdict for at, verdict in judged.items() if verdict is not Verdict.CATEGORY}
    gaps = doubtful.keys() & cells.positions(options.gaps, spellings.names)
    doubtful |= dict.fromkeys(gaps, Verdict.MISSING)
    return {at: doubtful[at] for at in sorted(doubtful.keys() - kept)} | found


@dataclass(frozen=True, eq=False)
class _Variable:
    """The company in which a label is judged."""

    codes: Ints
    item: Ints
    words: set[str]
    numbers: Floats
    options: Options

    @cached_property
    def marks(self) -> set[str]:
        listed = self.words & cells.MISSING_MARKS
        return {mark for mark in listed if not self.words & _COMPANY.get(mark, set())}

    @cached_property
    def answers(self) -> set[str]:
        """The words that are no marks."""
        return self.words - self.marks

    @cached_property
    def _ends(self) -> Floats:
        """The lowest and the highest numbers: more than could all be codes for missing."""
        ordered, most = np.sort(self.numbers), len(_SENTINELS) + 2
        return np.append(ordered[:most], ordered[most:][-most:])

    @property
    def sentinels(self) -> list[float]:
        return [value for value in self._ends.tolist() if value in _SENTINELS]

    @property
    def size(self) -> int:
        return len(self.answers) + len(self.numbers)

    def on_word(self, at: int, word: str) -> Verdict:
        if word == "none" or word in _DOUBTFUL_WORDS:
            return self._on_doubtful_word(at, word)
        if word in self.marks:
            may_be_answer = word == "n/a" or (word == "na" and bool(self.answers))
            is_chosen = may_be_answer and _is_chosen_together(self.codes, self.item, at)
            return Verdict.LIKELY_MISSING if is_chosen else Verdict.MISSING
        is_stray = len(self.numbers) > max(_MEASUREMENT_VALUES, _MOSTLY_NUMBERS * self.size)
        if is_stray and self.options.level != "nominal":
            return Verdict.LIKELY_MISSING
        return Verdict.CATEGORY

    def on_sentinel(self, at: int, value: float) -> Verdict:
        """The verdict on a code such as 99, which means missing if it lies far off the scale."""
        if not is_code_for_missing(value, self._ends):
            return Verdict.CATEGORY
        if _pair_of(value, self._ends) and 2 * self._share_of(at) >= _COMMON_SHARE:
            return Verdict.LIKELY_CATEGORY
        is_sure = value <= _SURE_SENTINEL and not self.options.level
        return Verdict.MISSING if is_sure else Verdict.LIKELY_MISSING

    def _share_of(self, at: int) -> float:
        return float(np.count_nonzero(self.codes == at) / np.count_nonzero(self.codes >= 0))

    def _on_doubtful_word(self, at: int, word: str) -> Verdict:
        others = self.answers - {word}
        if not others and len(self.numbers) > 1:
            return Verdict.MISSING
        if word == "none":
            forms = [*others, *(f"{number:g}" for number in self.numbers[:_PYTHON_VALUES])]
            is_python = self.size == _PYTHON_VALUES and orders.are_answers(forms)
            return Verdict.LIKELY_MISSING if is_python else Verdict.CATEGORY
        share = self._share_of(at)
        is_common = word.isalpha() and share >= _COMMON_SHARE and self.size >= _FEWEST_WITH_OTHER
        return Verdict.LIKELY_CATEGORY if is_common else Verdict.LIKELY_MISSING


def is_code_for_missing(value: float, numbers: Floats) -> bool:
    """Whether it is a usual one and far from a variable's other numbers, as 9 is from 1 to 5."""
    pair = _pair_of(value, numbers)
    scale = numbers[(numbers != np.c_[[*_FAR_SENTINELS, value, *pair]]).all(axis=0)]
    if len(scale) < 2 or value not in _SENTINELS or (value == _ONLY_IN_A_PAIR and not pair):
        return False
    value = max(pair, key=abs, default=value)
    low, high = float(scale.min()), float(scale.max())
    is_whole_scale = high - low + 1 == len(scale)
    if value in (-2, -3):  # These are also steps, of a scale that is not all in use.
        return is_whole_scale and low >= 0 and high > 1 - value
    if pair and not is_whole_scale:
        return False
    is_far_above = value - high >= max(_LEAST_GAP_ABOVE, high - low)
    is_below_zero = value < 0 <= low and low - value >= _LEAST_GAP_BELOW
    return is_far_above or is_below_zero or value <= min(_SURE_SENTINEL, low - 2 * (high - low))


def _pair_of(value: float, numbers: Floats) -> tuple[int, ...]:
    return next((p for p in _PAIRED_SENTINELS if value in p and np.isin(p, numbers).all()), ())


def questions(doubtful: Mapping[int, Verdict], names: Sequence[str], option: str) -> list[Problem]:
    """One for each label, or one for all that lean the same way where there are many.

    Yes sets this `option`.
    """
    groups = [[at] for at in doubtful]
    if len(groups) > _MOST_ASKED:
        leanings = dict.fromkeys(doubtful.values())
        groups = [[at for at in doubtful if doubtful[at] is leaning] for leaning in leanings]
    return [
        _question(
            cells.references(group),
            ", ".join(names[at] for at in group),
            doubtful[group[0]],
            option,
        )
        for group in groups
    ]


def tick_question(codes: Ints, item: Ints, options: Options) -> Problem | None:
    """The question whether a blank means "no", where raters only ever wrote one label."""
    is_settled = BLANK in (*options.missing, *options.keep) or options.order or options.categories
    is_blank = codes < 0
    if is_settled or not is_blank.any() or len(np.unique(codes[~is_blank])) != 1:
        return None
    is_split = np.isin(item[is_blank], item[~is_blank]).any()
    return _question(BLANK, BLANK, Verdict.LIKELY_MISSING) if is_split else None


def _question(reference: str, name: str, verdict: Verdict, option: str = "missing") -> Problem:
    yes, no = Choice({option: reference}, "yes"), Choice({"keep": reference}, "no")
    choices = preferring(verdict is Verdict.LIKELY_MISSING, yes, no)
    return problem(Cause.IS_MISSING, *choices, name=name)


def _is_chosen_together(codes: Ints, item: Ints, label: int) -> bool:
    """Whether raters pick it as they pick a category. This can only raise a question."""
    chosen = np.bincount(item[codes == label], minlength=int(item.max()) + 1)
    rated = np.bincount(item[codes >= 0], minlength=len(chosen))
    repeated = chosen @ (chosen - 1) / max(1, int(chosen @ (rated - 1)))
    chance = chosen.sum() / rated.sum()
    is_beyond_chance = repeated > chance + _LEAST_KAPPA * (1 - chance)
    is_shared = is_beyond_chance and (chosen > 1).sum() >= _FEWEST_SHARED_ITEMS
    return bool(is_shared and ((chosen > 0) & (chosen < rated)).any())
