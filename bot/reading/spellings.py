"""Which texts are one category."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.options import Options
from bot.reading import cells
from bot.reading.dataset import Note, Panel, Remark, note
from kappa.arrays import Ints

BLANK = "∅"  # Blank cells, where they turn out to be a category.
_WITH_UNIT = re.compile(r"-?[\d.,]+\s*([^\d\s]{0,6})")
_OUTLINE_CODE = re.compile(r"\d+(\.[1-9]\d?)?")
_JUDGED = 2000


@dataclass(frozen=True, eq=False)
class Spellings:
    """Every category of every panel. Options point at them by their place in `names`."""

    keys: list[str]
    names: list[str]
    of_text: dict[str, int]
    notes: list[Note]

    def codes(self, panel: Panel) -> Ints:
        """Items × raters."""
        codes = np.empty((len(panel.columns), len(panel.columns[0].codes)), np.int32)
        for rater, column in enumerate(panel.columns):
            lookup = np.array([self.of_text.get(text, -1) for text in column.texts], np.int32)
            codes[rater] = lookup[column.codes]
        return codes.T


def spellings_of(panels: Sequence[Panel], options: Options) -> Spellings:
    """The commonest spelling names each category."""
    uses = {BLANK: 1} if BLANK in options.keep else {}
    for column in {column for panel in panels for column in panel.columns}:
        counts = np.bincount(column.codes, minlength=len(column.texts)).tolist()
        for text, count in zip(column.texts, counts, strict=True):
            if count:
                uses[text] = uses.get(text, 0) + count
    texts = sorted(sorted(uses), key=uses.__getitem__, reverse=True)
    variants: dict[str, list[str]] = {}
    for text, key in zip(texts, _keys([text.strip() for text in texts]), strict=True):
        variants.setdefault(key, []).append(text)
    if (blanks := variants.pop("", [])) and BLANK in options.keep:
        variants[BLANK] += blanks
    keys = sorted(variants)
    return Spellings(
        keys,
        [" ".join(variants[key][0].split()) for key in keys],
        {text: at for at, key in enumerate(keys) for text in variants[key]},
        _merges(variants),
    )


def _merges(variants: dict[str, list[str]]) -> list[Note]:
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
