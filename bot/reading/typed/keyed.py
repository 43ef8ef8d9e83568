"""Figures given by name: a=40 b=10 c=5 d=45, po=0.8 pe=0.51, or margins."""

import re

import numpy as np

import kappa
from bot.limits import MAX_TOTAL
from bot.options import Options
from bot.problems import Cause, Choice, preferring, problem
from bot.reading import cells
from bot.reading.contingency import CountBlock, tabulate
from bot.reading.dataset import Reading
from kappa.data import Shares
from kappa.samples import Sample

_PAIR = re.compile(r"([^\W\d_]\w*)\s*[=:]\s*([+-]?[.,]?\d(?:[\d.,'_/]| (?=\d{3}\b))*(?: ?%)?)")
_ALIASES = {"p0": "po", "pa": "po", "p_o": "po", "p_e": "pe", "pc": "pe"}
_ALIASES |= {
    "а": "a",
    "с": "c",
    "б": "b",
    "в": "c",
    "г": "d",
}  # Cyrillic look-alikes, and its order
_FORMS = (
    (("a", "b", "c", "d"), "a=40 b=10 c=5 d=45"),
    (("po", "pe"), "po=0.8 pe=0.51"),
    (("n", "yes1", "yes2", "both"), "n=100 yes1=60 yes2=55 both=45"),
    (("n", "yes1", "yes2", "agree"), "n=100 yes1=60 yes2=55 agree=75"),
)


def named_figures(text: str) -> dict[str, str] | None:
    """None unless the text is nothing but name=number pairs."""
    text = cells.tidy(text).casefold()
    pairs = [(_ALIASES.get(name, name), value.rstrip(".,/")) for name, value in _PAIR.findall(text)]
    if not pairs or _PAIR.sub("", text).strip(" ,;/|.()"):
        return None
    if any(value.count(",") > 1 and cells.amount(value) is None for _, value in pairs):
        return None  # a rater's name and ratings
    if len(dict(pairs)) < len(pairs):
        raise problem(Cause.INCOMPLETE_KEYS, example=_closest(dict(pairs))[1])
    return dict(pairs)


def keyed(figures: dict[str, str], options: Options) -> Reading:
    if "n" in figures and len(lacking := {"a", "b", "c", "d"} - figures.keys()) == 1:
        rest = _count(figures["n"]) - sum(
            _count(figures[name]) for name in {"a", "b", "c", "d"} - lacking
        )
        if rest < 0:
            raise problem(Cause.IMPOSSIBLE_MARGINS)
        figures = figures | {lacking.pop(): str(rest)}
    if "a" in figures and "yes1" in figures and "both" not in figures:
        figures = {"both" if name == "a" else name: value for name, value in figures.items()}
    needed, example = _closest(figures)
    is_margins = "yes1" in needed
    allowed = {*needed, "n", *(("both", "agree") if is_margins else ())}
    if not set(needed) <= figures.keys() <= allowed:
        raise problem(Cause.INCOMPLETE_KEYS, example=example)
    if "po" in needed:
        return Reading(Sample(_shares(figures, options), raters=("1", "2")))
    counts = {name: _count(text) for name, text in figures.items()}
    four = _from_margins(counts) if is_margins else [counts[name] for name in needed]
    if counts.get("n", sum(four)) != sum(four):
        raise problem(Cause.WRONG_TOTALS)
    return tabulate(CountBlock(np.array(four, dtype=float).reshape(2, 2)), options)


def _closest(figures: dict[str, str]) -> tuple[tuple[str, ...], str]:
    return max(_FORMS, key=lambda form: len(figures.keys() & form[0]))


def _count(text: str) -> int:
    value = cells.amount(text)
    if value is None or value != round(value) or "%" in text:
        raise problem(Cause.FRACTION)
    if not 0 <= value <= MAX_TOTAL:
        raise problem(Cause.NEGATIVE if value < 0 else Cause.TOTAL_TOO_LARGE)
    return round(value)


def _shares(figures: dict[str, str], options: Options) -> Shares:
    texts = figures["po"], figures["pe"]
    values = [cells.number(text) for text in texts]
    numbers = [value for value in values if value is not None]
    # Without a sign, 80 and 51 are percentages, but 80 beside 0.51 is a slip.
    are_percent = len(numbers) == 2 and min(numbers) > 1
    n = _count(figures.get("n", "0"))
    may_be_items = are_percent and "%" not in "".join(texts) and max(numbers) <= n != 100
    if may_be_items and max(numbers) <= 100 and numbers[0] % 1 == 0 and not options.unit:
        answers = Choice({"unit": "items"}), Choice({"unit": "percent"})
        raise problem(Cause.COUNTS_OR_SHARES, *preferring(n < 100, *answers))
    whole = n if may_be_items and (options.unit == "items" or max(numbers) > 100) else 100
    shares = [
        value / whole if "%" in text or are_percent else value
        for value, text in zip(numbers, texts, strict=False)
    ]
    if len(shares) < 2 or ("n" in figures and not n):
        raise problem(Cause.IMPOSSIBLE_SHARES)
    try:
        kappa.from_agreement(shares[0], shares[1])
    except kappa.DataError as error:
        raise problem(Cause.IMPOSSIBLE_SHARES) from error
    return Shares(shares[0], shares[1], n)


def _from_margins(counts: dict[str, int]) -> list[int]:
    n, first, second = counts["n"], counts["yes1"], counts["yes2"]
    fewest, most = max(0, first + second - n), min(first, second)
    if max(first, second) > n:
        raise problem(Cause.IMPOSSIBLE_MARGINS)
    # Each shared yes brings a shared no, so agreement moves in steps of two.
    possible = range(n - first - second + 2 * fewest, n - first - second + 2 * most + 1, 2)
    if "agree" in counts and counts["agree"] not in possible:
        wanted = min(max(counts["agree"], possible[0]), possible[-1])
        nearest = [near for near in (wanted - 1, wanted, wanted + 1) if near in possible]
        example = f"n={n} yes1={first} yes2={second} agree={nearest[0]}"
        raise problem(
            Cause.IMPOSSIBLE_AGREEMENT, count=counts["agree"], nearest=nearest, example=example
        )
    from_agreement = fewest + possible.index(counts["agree"]) if "agree" in counts else None
    both = counts.get("both", from_agreement or 0)
    if not fewest <= both <= most or from_agreement not in (None, both):
        raise problem(Cause.IMPOSSIBLE_MARGINS)
    return [both, first - both, second - both, n - first - second + both]
