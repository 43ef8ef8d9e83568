"""Which texts are one category."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from statistics import median

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, Problem, preferring, problem
from bot.reading import cells, orders
from bot.reading.categories import CategoryList
from bot.reading.dataset import Note, Remark, note
from bot.reading.grid import Cells, cell_text
from kappa.arrays import Ints, picked

BLANK = "∅"  # Blank cells, where they turn out to be a category.
_WITH_UNIT = re.compile(r"-?[\d.,]+\s*([^\d\s]{0,6})")
_OUTLINE_CODE = re.compile(r"\d+(\.[1-9]\d?)?")
_JUDGED = 2000
_MOST_SLIPS = 2  # A spelling that is used more often may be meant.
_LONGEST_SYMBOL = 4  # In a longer label, another letter case is a slip.
_MOST_WORDED_STEPS = 10  # So few, such as 1a to 4a, are codes and have no unit.
_NEXT_MAGNITUDE = 10
_LONGEST_NUMBER = 24  # characters
_LARGEST_SHARE, _MOST_MARKED = 2, 2 / 3


@dataclass(frozen=True, eq=False)
class Spellings:
    """Every category of every variable. Options point at them by their place in `names`."""

    categories: CategoryList
    places: list[Ints]  # for each variable, of each of its texts; -1 for a blank
    notes: list[Note]
    doubts: list[Problem]

    @property
    def names(self) -> Sequence[str]:
        return self.categories.names

    def codes(self, variable: int, labels: Cells) -> Ints:
        return self.places[variable].take(labels.codes)


@dataclass(frozen=True, eq=False)
class _Written:
    """One variable's texts that occur. They keep their order, in which memory is read fastest."""

    places: Ints  # among the texts of its cells
    texts: list[str]
    uses: Ints

    @classmethod
    def of(cls, labels: Cells) -> "_Written":
        uses = np.bincount(labels.codes, minlength=len(labels.texts))
        [places] = uses.nonzero()
        return cls(places, picked(labels.texts, places), uses[places])

    @cached_property
    def commonest(self) -> Ints:
        return np.argsort(-self.uses, kind="stable")[:_JUDGED]


def spellings_of(variables: Sequence[Cells], options: Options) -> Spellings:
    """The commonest spelling names each category."""
    written = list(map(_Written.of, variables))
    normalised = [_normalised(each, options) for each in written]
    doubts = (
        [] if options.case else list(filter(None, map(_case_question, written, normalised)))[:1]
    )
    if doubts and doubts[0].choices[0].options["case"] == "keep":
        normalised = [
            _normalised(each, Options(case="keep", keep=options.keep)) for each in written
        ]
    own_forms = list(chain.from_iterable(normalised))
    forms, codes = _numbered([*own_forms, BLANK if BLANK in options.keep else ""])
    codes = codes[:-1]
    names, notes = _named(forms, codes, written)
    places, ends = list[Ints](), np.cumsum([len(each.texts) for each in written])
    for labels, each, end in zip(variables, written, ends, strict=True):
        places.append(np.full(len(labels.texts), -1, np.int32))
        places[-1][each.places] = codes[end - len(each.places) : end]
    return Spellings(CategoryList.of(forms, names), places, notes, doubts)


def _numbered(forms: Sequence[str]) -> tuple[list[str], Ints]:
    """The different forms in order, and each one's place among them; -1 for the empty one."""
    # Text of one width sorts twice as fast as objects, but every entry takes the longest's room.
    kind = str if max(map(len, forms)) <= _LONGEST_NUMBER else object
    ordered, codes = np.unique(np.array(["", *forms], kind), return_inverse=True)
    return ordered[1:].tolist(), codes[1:] - 1


def _named(
    forms: Sequence[str], codes: Ints, written: Sequence[_Written]
) -> tuple[list[str], list[Note]]:
    """Each category's commonest spelling, and a note of those that have several."""
    texts = np.fromiter(chain.from_iterable(each.texts for each in written), object)
    uses = np.concatenate([each.uses for each in written])
    names = np.full(len(forms) + 1, BLANK, object)  # The last place is for -1.
    names[codes] = texts
    is_varied = np.isin(codes, codes[names[codes] != texts], kind="table") & (codes >= 0)
    variants: dict[int, Counter[str]] = {}
    for code, text, count in zip(codes[is_varied], texts[is_varied], uses[is_varied], strict=True):
        variants.setdefault(code, Counter())[text] += count
    merged = []
    for code, spelled in sorted(variants.items()):
        ranked = sorted(spelled, key=lambda text: (-spelled[text], text))
        names[code], shown = ranked[0], dict.fromkeys(filter(None, map(str.strip, ranked)))
        if len(shown) > 1 and forms[code] not in cells.MISSING_MARKS:
            merged.append(" = ".join(shown))
    tidied = [" ".join(name.split()) or BLANK for name in names[:-1].tolist()]
    return tidied, [note(Remark.MERGED, names=merged)] if merged else []


def _normalised(written: _Written, options: Options) -> list[str]:
    forms = _normal_forms(list(map(str.strip, written.texts)), written.commonest)
    if options.case == "keep":
        pairs = zip(written.texts, forms, strict=True)
        forms = [cells.tidy(text) if _is_word(form) else form for text, form in pairs]
    return [form or BLANK for form in forms] if BLANK in options.keep else forms


def _is_word(form: str) -> bool:
    return form.isalpha() and form not in cells.MISSING_MARKS


def _case_question(written: _Written, forms: Sequence[str]) -> Problem | None:
    """The question whether case matters, as in AA, Aa and aa but not in Yes and YES."""
    spelled: dict[str, dict[str, int]] = {}
    for at in written.commonest.tolist():
        text, form, uses = written.texts[at], forms[at], int(written.uses[at])
        if uses > _MOST_SLIPS and len(form) <= _LONGEST_SYMBOL and _is_word(form):
            spelled.setdefault(form, {}).setdefault(cells.tidy(text), uses)
    for form, texts in spelled.items():
        is_drift = len(form) > 2 and set(texts) <= {form, form.upper(), form.title()}
        if len(texts) > 1 and not is_drift and not orders.are_categories([form]):
            keep, ignore = Choice({"case": "keep"}, "yes"), Choice({"case": "ignore"}, "no")
            is_likely = len(form) > 1 or len(set(forms) - {""}) == 1
            names = sorted(texts, key=lambda text: (-texts[text], text))
            return problem(Cause.CASE_MATTERS, *preferring(is_likely, keep, ignore), names=names)
    return None


def _normal_forms(texts: Sequence[str], commonest: Ints) -> list[str]:
    """Each text's, by its company: as an outline code, without a unit, or in thousands."""
    common = [
        text
        for text in picked(texts, commonest)
        if cells.normal_form(text) not in cells.MISSING_MARKS
    ]
    if _is_outline(common):
        return [
            f"§{text}" if _OUTLINE_CODE.fullmatch(text) else cells.normal_form(text)
            for text in texts
        ]
    if _has_shares_and_percentages(common):
        return _normal_forms(list(map(_as_share, texts)), commonest)
    if unit := _one_unit(common):
        return _normal_forms([text.removesuffix(unit).strip() or text for text in texts], commonest)
    if _has_thousands_marks(common):
        texts = [
            re.sub(r"\D", "", t) if cells.GROUPED.fullmatch(cells.tidy(t)) else t for t in texts
        ]
    return list(map(cells.normal_form, texts))


def _is_outline(texts: Sequence[str]) -> bool:
    """Whether they are codes such as 1.1, 1.9 and 1.10, and no decimals."""
    known = set(texts)
    tenths = (text for text in texts if text.endswith(".10"))
    counts_to_ten = any({code[:-1], code[:-2] + "9"} <= known for code in tenths)
    return counts_to_ten and all(map(_OUTLINE_CODE.fullmatch, texts))


def _has_shares_and_percentages(texts: Sequence[str]) -> bool:
    """Whether 52% stands beside 0.48, as a spreadsheet's text does beside its numbers."""
    marked = [text for text in texts if text.endswith("%")]
    # Beside many more percentages, a plain number has rather lost its sign.
    if not 0 < len(marked) <= _MOST_MARKED * len(texts):
        return False
    percentages, plain = (
        [value for text in own if (value := cells.number(cells.normal_form(text)))]
        for own in (marked, set(texts) - set(marked))
    )
    return (
        bool(percentages)
        and any(value % 1 for value in plain)
        and max(plain) <= _LARGEST_SHARE
        and max(plain) < median(percentages)
    )


def _as_share(text: str) -> str:
    value = cells.number(cells.normal_form(text)) if text.endswith("%") else None
    return text if value is None else cell_text(value / 100)


def _one_unit(texts: Sequence[str]) -> str | None:
    matches = [_WITH_UNIT.fullmatch(text) for text in texts]
    units = {match[1] for match in matches if match} - {""}
    return (
        units.pop()
        if len(texts) > _MOST_WORDED_STEPS and all(matches) and len(units) == 1
        else None
    )


def _has_thousands_marks(texts: Sequence[str]) -> bool:
    """Whether 1,050 is over a thousand, as it is beside 980 but not beside 2 or 1,5."""
    plain = [float(text) for text in texts if text.isdecimal()]
    marked = [cells.tidy(text) for text in texts if not text.isdecimal()]
    if not (plain and marked and all(map(cells.GROUPED.fullmatch, marked))):
        return False
    return min(cells.amount(text) or 0 for text in marked) < _NEXT_MAGNITUDE * max(plain)
