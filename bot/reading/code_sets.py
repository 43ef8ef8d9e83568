"""Cells that hold several codes, such as "cost; time"."""

import re
from collections.abc import Collection, Sequence

from bot.reading import cells

_NO_CODES = "∅"  # A blank would pass for an item that was not rated.
_SEPARATORS = (";", "|", ",", "+", "&", "/")
_HALF_MARK = re.compile(r"\d+,(0+|50?|25|75)")
_EITHER = ";,"
MOST_SETS = 2000
_FEW_NUMBERS = 20


def codes_in(label: str, separator: str) -> list[str]:
    if re.fullmatch(r"[\[{].*[]}]|\(['\"].*\)", label):  # as Python and NumPy print them
        label = label[1:-1].replace("' '", separator)
    parts = (part.strip(" '\"") for part in re.split(f"[{re.escape(separator)}]", label))
    return [part for part in parts if part]


def separator_in(labels: Collection[str], is_sure: bool = False) -> str | None:
    """The mark between codes that also occur alone or in other company; None if there is none."""
    if len(labels) > MOST_SETS and not is_sure:
        return None
    rise = _list_rising_digits(labels)
    worded = [label for label in labels if rise or not _is_decimal(label, len(labels))]
    present = [mark for mark in _SEPARATORS if any(mark in label for label in worded)]
    if not present and any("' '" in label for label in worded):
        present = [","]
    if present[:2] == [";", ","] and _are_alike_but_for_marks(worded):
        return _EITHER
    for mark in present:
        sets = {frozenset(map(cells.normal_form, codes_in(label, mark))) for label in worded}
        if any(_is_combination(codes, sets, mark) for codes in sets if len(codes) > 1):
            return mark
    return next(iter(present), _SEPARATORS[0]) if is_sure else None


def as_sets(labels: Sequence[str], separator: str) -> list[tuple[frozenset[str], str]]:
    """Each label's set, and a name for it that ignores the order of its codes."""
    named = (
        {cells.normal_form(code): code for code in codes_in(label, separator)} for label in labels
    )
    return [
        (frozenset(each), "; ".join(each[form] for form in sorted(each)) or _NO_CODES)
        for each in named
    ]


def _are_alike_but_for_marks(labels: Collection[str]) -> bool:
    """Whether one coder writes "a; b" where another writes "a, b"."""
    first, second = (
        {frozenset(codes_in(label, mark)) for label in labels if mark in label} for mark in _EITHER
    )
    return bool(first & second)


def _list_rising_digits(labels: Collection[str]) -> bool:
    """Whether there are many like 2,5 and none like 5,2, as there would be among decimals."""
    pairs = [label.split(",") for label in labels if "," in label]
    return len(pairs) >= _FEW_NUMBERS / 2 and all(
        len("".join(pair)) == len(pair) and pair == sorted(set(pair)) for pair in pairs
    )


def _is_combination(codes: frozenset[str], sets: set[frozenset[str]], mark: str) -> bool:
    are_alone = all(frozenset([code]) in sets for code in codes)
    return are_alone or (mark in ";|" and sum(bool(codes & other) for other in sets) > 2)


def _is_decimal(label: str, count: int) -> bool:
    is_likely = count > _FEW_NUMBERS or "," not in label or bool(_HALF_MARK.fullmatch(label))
    return "," in label and cells.number(label) is not None and is_likely
