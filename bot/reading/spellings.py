"""Which texts are one category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import cells, orders
from bot.reading.dataset import Note, Remark, note
from bot.reading.grid import Cells
from kappa.arrays import Ints

BLANK = "∅"  # Blank cells, where they turn out to be a category.
_WITH_UNIT = re.compile(r"-?[\d.,]+\s*([^\d\s]{0,6})")
_OUTLINE_CODE = re.compile(r"\d+(\.[1-9]\d?)?")
_JUDGED = 2000
_LONGEST_SYMBOL = 4  # In a longer label, another letter case is a slip.


@dataclass(frozen=True, eq=False)
class Spellings:
    """Every category of every variable. Options point at them by their place in `names`."""

    keys: list[str]
    names: list[str]
    of_text: list[dict[str, int]]  # for each variable
    notes: list[Note]
    doubts: list[Problem]

    def codes(self, variable: int, labels: Cells) -> Ints:
        places = self.of_text[variable]
        return np.array([places.get(text, -1) for text in labels.texts], np.int32)[labels.codes]


def spellings_of(variables: Sequence[Cells], options: Options) -> Spellings:
    """The commonest spelling names each category."""
    uses = [_uses(labels) for labels in variables]
    keys = [_keyed(list(each), options) for each in uses]
    doubts = [] if options.case else list(filter(None, map(_case_question, uses, keys)))[:1]
    if doubts and doubts[0].choices[0].options["case"] == "keep":
        keys = [_keyed(list(each), Options(case="keep", keep=options.keep)) for each in uses]
    variants: dict[str, dict[str, int]] = {BLANK: {BLANK: 2**62}} if BLANK in options.keep else {}
    for own_uses, own_keys in zip(uses, keys, strict=True):
        for text, key in own_keys.items():
            spelled = variants.setdefault(key, {})
            spelled[text] = spelled.get(text, 0) + own_uses[text]
    variants.pop("", None)
    place = {key: at for at, key in enumerate(sorted(variants))}
    names = [" ".join(max(variants[key], key=variants[key].__getitem__).split()) for key in place]
    of_text = [{text: place[key] for text, key in each.items() if key} for each in keys]
    return Spellings(list(place), names, of_text, _merges(variants), doubts)


def _uses(labels: Cells) -> dict[str, int]:
    """The commonest first."""
    counts = np.bincount(labels.codes, minlength=len(labels.texts)).tolist()
    uses = {text: count for text, count in zip(labels.texts, counts, strict=True) if count}
    return {text: uses[text] for text in sorted(sorted(uses), key=uses.__getitem__, reverse=True)}


def _keyed(texts: Sequence[str], options: Options) -> dict[str, str]:
    keys = _keys([text.strip() for text in texts])
    if options.case == "keep":
        pairs = zip(texts, keys, strict=True)
        is_word = [key.isalpha() and key not in cells.MISSING_MARKS for key in keys]
        keys = [cells.tidy(t) if w else k for (t, k), w in zip(pairs, is_word, strict=True)]
    blank = BLANK if BLANK in options.keep else ""
    return {text: key or blank for text, key in zip(texts, keys, strict=True)}


def _case_question(uses: dict[str, int], keys: dict[str, str]) -> Problem | None:
    """AA, Aa and aa are three genotypes, though Yes and YES are one answer."""
    spelled: dict[str, dict[str, None]] = {}
    for text, key in keys.items():
        is_symbol = key.isalpha() and len(key) <= _LONGEST_SYMBOL and uses[text] > 2
        if is_symbol and key not in cells.MISSING_MARKS and not orders.are_categories([key]):
            spelled.setdefault(key, {})[cells.tidy(text)] = None
    for key, texts in spelled.items():
        is_drift = len(key) > 2 and set(texts) <= {key, key.upper(), key.title()}
        if len(texts) > 1 and not is_drift:
            choices = [Choice({"case": "keep"}, "yes"), Choice({"case": "ignore"}, "no")]
            is_likely = len(key) > 1 or len(set(keys.values()) - {""}) == 1
            return problem(
                Cause.CASE_MATTERS, *choices[:: 1 if is_likely else -1], names=list(texts)
            )
    return None


def _merges(variants: dict[str, dict[str, int]]) -> list[Note]:
    several = {key for key, texts in variants.items() if len(texts) > 1} - cells.MISSING_MARKS
    spelled = (
        dict.fromkeys(filter(None, map(str.strip, variants[key]))) for key in sorted(several)
    )
    merged = [" = ".join(texts) for texts in spelled if len(texts) > 1]
    return [note(Remark.MERGED, names=merged)] if merged else []


def _keys(texts: Sequence[str]) -> list[str]:
    """A number's meaning can depend on its company."""
    common = [text for text in texts[:_JUDGED] if cells.key(text) not in cells.MISSING_MARKS]
    if _is_outline(common):
        return [f"§{text}" if _OUTLINE_CODE.fullmatch(text) else cells.key(text) for text in texts]
    if unit := _one_unit(common):
        return _keys([text.removesuffix(unit).strip() or text for text in texts])
    if _has_thousands_marks(common):
        texts = [
            re.sub(r"\D", "", t) if cells.GROUPED.fullmatch(cells.tidy(t)) else t for t in texts
        ]
    return list(map(cells.key, texts))


def _is_outline(texts: Sequence[str]) -> bool:
    """Codes 1.1, 1.9 and 1.10 are no decimals."""
    known = set(texts)
    tenths = (text for text in texts if text.endswith(".10"))
    counts_to_ten = any({code[:-1], code[:-2] + "9"} <= known for code in tenths)
    return counts_to_ten and all(map(_OUTLINE_CODE.fullmatch, texts))


def _one_unit(texts: Sequence[str]) -> str | None:
    matches = [_WITH_UNIT.fullmatch(text) for text in texts]
    units = {match[1] for match in matches if match} - {""}
    return units.pop() if len(texts) > 10 and all(matches) and len(units) == 1 else None


def _has_thousands_marks(texts: Sequence[str]) -> bool:
    """1,050 beside 980 is a thousand and fifty; beside 2, or beside 1,5, it is a decimal."""
    plain = [float(text) for text in texts if text.isdecimal()]
    marked = [cells.tidy(text) for text in texts if not text.isdecimal()]
    if not (plain and marked and all(map(cells.GROUPED.fullmatch, marked))):
        return False
    return min(cells.amount(text) or 0 for text in marked) < 10 * max(plain)
