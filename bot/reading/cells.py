"""What one cell's text means, whatever its case, spacing or script."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from bot.problems import Cause, problem
from kappa.arrays import Floats

MISSING_MARKS = frozenset({
    "", "na", "n/a", "n.a", "#n/a", "#na", "<na>", "nan", "null", "missing", "(blank)", ".",
    "*", "-", "--", "---", "_", "\\n", "n/d", "n.d", "s/d", "k.a", "k. a", "н/д", "#н/д", "#n/d",
    "#nv", "#null!", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "not rated", "unrated",
})  # fmt: skip
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,.'’_ ])\d{3})(?:\1\d{3})*")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]\d{1,3})?")
_SHORT_DECIMAL = re.compile(r"-?[1-9][0-9]{0,6}\.[0-9]{0,7}[1-9]")  # It is its own normal form.
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,15}\.[0-9]{1,30}")
_PLAIN_CHARACTERS = re.compile(r"[0-9.-]*")
_GROUPED_DECIMAL = re.compile(r"([+-]?\d{1,3}(?:([,.' ])\d{3})+)(?!\2)[.,](\d+)")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\d{1,2}:\d\d\b|\d{1,2}[ -]\w{3,9}[ -]\d{4}")
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0f"
_DIRECTIONS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_PLAINER = dict(zip("−–—٫٬’", "---.''", strict=True)) | dict.fromkeys(_INVISIBLE + _DIRECTIONS, "")
_LOOKALIKE = re.compile(f"[{''.join(_PLAINER)}]")
_FOREIGN_DIGIT = re.compile(r"[^\D0-9]")
_VISIBLE = re.compile(rf"[^\s\0{_INVISIBLE}{_DIRECTIONS}]")
LARGEST_NUMBER = 1e100  # Sums of squares must not overflow.
_BATCH = 500  # forms; a stray word slows only its own batch
_MOST_OFFERED = 12  # names, where an option has an unknown one


def tidy(text: str) -> str:
    """One Unicode form, ASCII digits and single spaces; the case is kept."""
    if not text.isascii():
        text = _LOOKALIKE.sub(lambda mark: _PLAINER[mark[0]], unicodedata.normalize("NFKC", text))
        text = _FOREIGN_DIGIT.sub(lambda digit: str(int(digit[0])), text)
    return " ".join(text.replace("\0", " ").split())


def has_text(text: str) -> bool:
    """Whether it is more than spaces and invisible marks."""
    return bool(_VISIBLE.search(text))


def normal_name(text: str) -> str:
    """Equal for two spellings of one name or id."""
    folded = (text if text.isascii() and text.isalnum() else tidy(text)).casefold()
    whole = folded.removesuffix(".0")
    return (whole.lstrip("0") or "0") if whole.isdecimal() else folded


def normal_form(text: str) -> str:
    """Equal for two spellings of one category, 1 and 1,0 among them."""
    if _SHORT_DECIMAL.fullmatch(text):
        return text
    if _PLAIN_DECIMAL.fullmatch(text):
        return _number_form(float(text))
    folded = normal_name(text)
    if folded.isalnum():
        return folded
    if folded[:2] in ("'=", "'+", "'-", "'@"):  # A spreadsheet's guard against formulas.
        folded = folded[1:]
    value = number(folded)
    if value is None:
        return folded[:-1] if folded.endswith(".") and folded[-2:-1].isalpha() else folded
    return _number_form(value)


def _number_form(value: float) -> str:
    return f"{value + 0:.15g}"  # Adding 0 takes the sign off a negative zero.


def number(folded: str) -> float | None:
    if folded[-1:].isalpha() or folded[:1].isalpha():
        return None
    if not _NUMBER.fullmatch(folded):
        folded = folded.removesuffix("%").rstrip()
        if grouped := _GROUPED_DECIMAL.fullmatch(folded):
            folded = f"{grouped[1].replace(grouped[2], '')}.{grouped[3]}"
        elif not _NUMBER.fullmatch(folded):
            return None
    value = float(folded.replace(",", "."))
    return value if math.isfinite(value) else None


def numbers(forms: Sequence[str]) -> Floats:
    """Each normal form's number, or NaN for a word."""
    values = np.empty(len(forms))
    for start in range(0, len(forms), _BATCH):
        values[start : start + _BATCH] = _batch_of_numbers(forms[start : start + _BATCH])
    values[np.isinf(values)] = np.nan
    return values


def _batch_of_numbers(forms: Sequence[str]) -> Sequence[float | None]:
    if _PLAIN_CHARACTERS.fullmatch("".join(forms)):  # Measurements are read five times as fast.
        with suppress(ValueError):
            return list(map(float, forms))
    return list(map(number, forms))


def amount(text: str) -> float | None:
    """A number where a count is expected, so that 1,200 and 1.200 are twelve hundred."""
    text = tidy(text)
    return number(re.sub(r"\D", "", text) if GROUPED.fullmatch(text) else text.casefold())


def is_date(folded: str) -> bool:
    return bool(_DATE.match(folded))


def position(reference: str, names: Sequence[str]) -> int | None:
    """Where an option's name, or its `#3`, stands among the names."""
    if re.fullmatch(r"#[0-9]{1,6}", reference) and 1 <= int(reference[1:]) <= len(names):
        return int(reference[1:]) - 1
    if reference in names:  # Where case matters, aa is not AA.
        return names.index(reference)
    wanted = normal_form(reference)
    return next((index for index, name in enumerate(names) if normal_form(name) == wanted), None)


def positions(references: Sequence[str], names: Sequence[str]) -> list[int]:
    found = [position(reference, names) for reference in references]
    if None in found:
        raise problem(
            Cause.UNKNOWN_NAME,
            name=references[found.index(None)],
            names=list(names[:_MOST_OFFERED]),
        )
    return list(dict.fromkeys(index for index in found if index is not None))


def references(indices: Sequence[int]) -> str:
    return ",".join(f"#{index + 1}" for index in indices)


def are_column_names(forms: Sequence[str]) -> bool:
    """Whether a row is A, B, C or 1, 2, 3, which may name the raters or rate an item."""
    letters, digits = (list(series[: len(forms)]) for series in ("abcdefgh", "12345678"))
    return (len(forms) > 1 and list(forms) == letters) or (len(forms) > 2 and list(forms) == digits)
