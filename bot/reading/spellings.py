"""Which texts are one category, and which mean "not rated"."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.options import Options
from bot.problems import Cause, Choice, problem
from bot.reading import cells, orders
from bot.reading.dataset import Note, Panel, Remark, note
from kappa.arrays import Ints

_DOUBTFUL_WORDS = ("none", "?", "??")
_SENTINELS = ("9", "99", "999", "9999", "88", "888", "77", "98", "-1", "-9", "-99", "-999")
_REGIONS = frozenset(
    [
        "eu",
        "as",
        "af",
        "oc",
        "apac",
        "emea",
        "latam",
        "asia",
        "europe",
        "africa",
        "eur",
        "afr",
        "anz",
        "mena",
    ]
)
_WITH_UNIT = re.compile(r"\s*-?[\d.,]+\s*([^\d\s]{0,6})\s*")
BLANK = "∅"  # Blank cells, where they turn out to be a category.
_SEVERAL = re.compile(r"\s*[;,|+&/]\s*")


@dataclass(frozen=True, eq=False)
class Spellings:
    """Every category of every panel. Options point at them by their place in `names`."""

    keys: list[str]
    names: list[str]
    of_text: dict[str, int]
    notes: list[Note]

    def codes(self, panel: Panel) -> Ints:
        """Items × raters."""
        lookups = [
            np.array([self.of_text.get(text, -1) for text in column.texts], np.int32)
            for column in panel.columns
        ]
        pairs = zip(lookups, panel.columns, strict=True)
        return np.array([lookup.take(column.codes) for lookup, column in pairs]).T


def spellings_of(panels: Sequence[Panel], options: Options) -> Spellings:
    uses: Counter[str] = Counter()
    for column in {column for panel in panels for column in panel.columns}:
        counts = np.bincount(column.codes, minlength=len(column.texts)).tolist()
        for text, count in zip(column.texts, counts, strict=True):
            if count and text:
                uses[text] += count
    if BLANK in options.keep:
        uses[BLANK] = 1
    texts = sorted(uses, key=lambda text: (-uses[text], text))
    key_of = dict(zip(texts, _keys(texts), strict=True))
    variants: dict[str, list[str]] = {}
    for text in texts:
        variants.setdefault(key_of[text], []).append(text)
    variants.pop("", None)
    keys = sorted(variants)
    merged = [
        " = ".join(shown)
        for key in keys
        if len(variants[key]) > 1 and key not in cells.MISSING_MARKS
        and len(shown := list(dict.fromkeys(text.strip() for text in variants[key]))) > 1
    ]  # fmt: skip
    of_text = {text: at for at, key in enumerate(keys) for text in variants[key]}
    return Spellings(
        keys,
        [" ".join(variants[key][0].split()) for key in keys],
        of_text | ({"": of_text[BLANK]} if BLANK in options.keep else {}),
        [note(Remark.MERGED, names=merged)] if merged else [],
    )


def _keys(texts: Sequence[str]) -> list[str]:
    """A number's meaning can depend on its company."""
    tenths = [text for text in texts[:500] if text.endswith(".10")]
    is_outline = any({text[:-1], text[:-2] + "9"} <= set(texts) for text in tenths)
    if is_outline and all(re.fullmatch(r"\d+(\.[1-9]\d?)?", text.strip()) for text in texts):
        return [f"§{text.strip()}" for text in texts]  # Codes 1.1 to 1.10 are no decimals.
    measured = [
        _WITH_UNIT.fullmatch(text)
        for text in texts[:2000]
        if cells.key(text) not in cells.MISSING_MARKS
    ]
    if (
        len(measured) > 10
        and all(measured)
        and len(units := {m[1] for m in measured if m} - {""}) == 1
    ):
        texts = [text.strip().removesuffix(*units).strip() or text for text in texts]
    marked = (
        text.strip() for text in texts if not text.strip().isdecimal() and text[0].isdecimal()
    )
    has_hundreds = any(len(text) == 3 and text.isdecimal() for text in texts)
    has_thousands = has_hundreds and all(cells.GROUPED.fullmatch(cells.tidy(t)) for t in marked)
    if has_thousands:
        return [cells.key(re.sub(r"(?<=\d)\D(?=\d{3})", "", text)) for text in texts]
    return list(map(cells.key, texts))


def missing_marks(
    codes: Ints, spellings: Spellings, used: list[int], options: Options
) -> list[int]:
    """The categories among `used` that mean "not rated"; asks where it cannot tell."""
    keys = {at: spellings.keys[at] for at in used}
    listed = (*options.order, *options.categories, *options.keep)
    kept = {cells.position(name, spellings.names) for name in listed}
    words = set(keys.values())
    marks = set(cells.MISSING_MARKS)
    if words & {"+", "++"}:
        marks -= {"-", "--"}
    if "**" in words:
        marks.remove("*")
    if words & _REGIONS:
        marks.remove("na")
    missing = {at for at in used if keys[at] in marks and at not in kept}
    missing |= set(cells.positions([m for m in options.missing if m != BLANK], spellings.names))
    rest = [at for at in used if at not in missing]
    values = {at: value for at in rest if (value := cells.number(keys[at])) is not None}
    for at in (at for at in used if at not in kept and keys[at] != ""):
        verdict: bool | None = at in missing
        if at in missing and keys[at] in ("na", "n/a") and not options.missing:
            verdict = None if _raters_agree_on(codes, at, always_counts=False) else True
        elif at not in missing and keys[at] in _DOUBTFUL_WORDS:
            is_grade = orders.natural_order([keys[other] for other in rest]) is not None
            is_category = is_grade or _raters_agree_on(codes, at, always_counts=True)
            verdict = (len(values) == len(rest) - 1 > 1 and not is_category) or (
                False if is_category else None
            )
        elif at in values and keys[at] in _SENTINELS and options.level is None:
            verdict = None if _stands_apart(at, values, keys) else False
        elif at not in missing and at not in values and len(values) > max(20, 0.8 * len(rest)):
            verdict = None if options.level in (None, "continuous") else False
        if verdict is None:
            choices = Choice({"missing": f"#{at + 1}"}, "yes"), Choice({"keep": f"#{at + 1}"}, "no")
            raise problem(Cause.IS_MISSING, *choices, name=spellings.names[at])
        if verdict:
            missing.add(at)
    return sorted(missing & set(used))


def _raters_agree_on(codes: Ints, category: int, always_counts: bool) -> bool:
    """Raters choose a real category together; gaps fall apart, or on whole items."""
    chosen, rated = (codes == category).sum(axis=1), (codes >= 0).sum(axis=1)
    share = chosen.sum() / rated.sum()
    echoed = (chosen * (chosen - 1)).sum() / max(1, (chosen * (rated - 1)).sum())
    if always_counts:
        return bool(echoed > 0.2)
    is_ever_disputed = ((chosen > 0) & (chosen < rated)).any()
    return bool(
        (chosen > 1).sum() >= 4 and echoed - share > 0.35 * (1 - share) and is_ever_disputed
    )


def _stands_apart(at: int, values: dict[int, float], keys: dict[int, str]) -> bool:
    """Whether a code such as 99 lies far off the scale of the other numbers."""
    scale = [v for other, v in values.items() if other != at and keys[other] not in _SENTINELS[1:8]]
    if len(scale) < 2:
        return False
    low, high, value = min(scale), max(scale), values[at]
    return value - high >= max(4, high - low) or (value < 0 <= low and low - value >= 2)


def ask_about_ticks(panel: Panel, rated: Ints, options: Options) -> None:
    """Raters who only ever tick leave a blank for "no"."""
    if ((rated >= 0) & (rated != rated.max(initial=-1))).any():
        return
    gaps = (rated < 0).sum(axis=1)
    is_ticked = ((gaps > 0) & (gaps < rated.shape[1])).any()
    # Without ids, the items that nobody ticked are lost among the empty rows.
    if is_ticked and not (options.missing or options.keep) and panel.describe():
        choices = Choice({"missing": BLANK}, "yes"), Choice({"keep": BLANK}, "no")
        raise problem(Cause.IS_MISSING, *choices, name=BLANK)


def refuse_several_codes(keys: Sequence[str], names: Sequence[str], options: Options) -> None:
    """ "A; B" beside A and B is two codes, which kappa cannot weigh."""
    if options.codes or options.order or options.categories or len(keys) > 2000:
        return
    known = set(keys)
    listed = {name: set(map(cells.key, _SEVERAL.split(name.strip("[]")))) for name in names}
    for name, parts in listed.items():
        is_half_mark = re.fullmatch(r"\d+,(0+|50?|25|75)", name)
        is_decimal = cells.number(name) is not None and (is_half_mark or len(keys) > 20)
        shares = sum(bool(parts & others) for others in listed.values()) > 2
        is_list = parts <= known or (re.search("[;|]", name) and shares)
        if len(parts) > 1 and is_list and not is_decimal:
            raise problem(Cause.SEVERAL_CODES, Choice({"codes": "combined"}), name=name)
