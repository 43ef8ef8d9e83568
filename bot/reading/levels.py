"""One variable's labels → its scale: the level, and the categories in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from bot.limits import MAX_CATEGORIES
from bot.options import Options
from bot.problems import Cause, Choice, preferring, problem
from bot.reading import code_sets, headers, orders
from bot.reading.categories import CategoryList, Named
from bot.reading.dataset import Note, Remark, note
from bot.reading.grid import Row
from bot.reading.headers import Hint
from kappa.arrays import Ints
from kappa.study import (
    MOST_STEPS,
    NUMERIC_LEVELS,
    Level,
    RatingScale,
    are_measurements,
    seldom_repeat,
    suggests_order,
)

_FEW_MATCHES = 0.3  # Measurements match exactly less often than this, and codes more often.
_SLIDER_TOP = (90, 100)  # where the highest rating on a scale to 100 lies
_WIDEST_DENSE = 1.5  # whole numbers in the range, for each that is used
_SHORTEST_CODE_NUMBER = 3  # digits


@dataclass(frozen=True)
class Labels:
    """What is known of a variable's labels."""

    used: CategoryList
    declared: Named  # by `order=` or `categories=`
    ratings: int = 0
    title: str = ""  # the words of its headers
    known_orders: Sequence[Row] = ()  # that the file declares
    matches: Callable[[], float] = float  # the share of ratings that repeat another of their item

    @property
    def is_called_score(self) -> bool:
        return Hint.ORDERED in headers.hints(self.title)


def likely_levels(labels: Labels, options: Options) -> list[Level | None]:
    """The likeliest first, and two where it must be asked. None leaves it to the order."""
    used = labels.used
    if labels.declared:
        return [None]
    if not options.codes and (mark := code_sets.separator_in(used.names)):
        may_be_decimals = mark == "," and not used.words
        return ["sets", "ordinal"] if may_be_decimals else ["sets"]
    if options.weights or not are_measurements(len(used), labels.ratings):
        return [None]
    if used.words:  # Numbers in mixed units are refused, not taken for categories.
        has_units = all(form[0].isdecimal() or form[0] == "-" for form in used.forms)
        return ["continuous"] if has_units and seldom_repeat(len(used), labels.ratings) else [None]
    return _levels_of_many_numbers(labels)


def _levels_of_many_numbers(labels: Labels) -> list[Level | None]:
    values = labels.used.numbers
    low, high = float(values.min()), float(values.max())
    is_slider = low >= 0 and _SLIDER_TOP[0] <= high <= _SLIDER_TOP[1]
    if len(values) > MAX_CATEGORIES or is_slider or labels.is_called_score:
        return ["continuous"]
    if not (values % 1).any() and high - low < _WIDEST_DENSE * len(values):
        # How often the raters match only orders the two answers.
        return preferring(labels.matches() < _FEW_MATCHES, "continuous", "nominal")
    is_code = _may_be_outline(labels.used.forms) or _may_be_code_numbers(labels)
    return ["nominal", "continuous"] if is_code else ["continuous"]


def scale_of(labels: Labels, level: Level | None, options: Options) -> tuple[RatingScale, Ints]:
    """The scale, and the place in it of each label that is used."""
    listed = _listed(labels)
    if level == "sets":
        return _sets(labels.used.names)
    _require_fit(listed, level)
    order = _order(listed, labels, options)
    if order is None and len(listed) > 2 and (level == "ordinal" or options.weights):
        raise problem(Cause.WHICH_ORDER, Choice({"level": "nominal"}), names=labels.used.names)
    is_ordered = bool(options.weights) or (order is not None and len(order) > 2)
    is_stated = level or options.weights or (labels.declared and options.order)
    is_open = is_ordered and not (listed.words or is_stated or labels.known_orders)
    if is_open:
        is_scored = suggests_order(listed.numbers.tolist()) or labels.is_called_score
        is_ordered = options.numbers == "scores" if options.numbers else is_scored
    if order is None:
        order = listed.places_of(
            listed.forms if labels.declared else orders.yes_first(listed.forms)
        )
    steps, places = listed.take(order), np.full(len(listed), -1)
    places[order] = np.arange(len(order))
    scale = RatingScale(
        tuple(steps.forms),
        level or ("ordinal" if is_ordered else "nominal"),
        steps.names,
        is_declared=bool(labels.declared),
        is_guessed=is_open and not options.numbers,
    )
    return scale, places[listed.places_of(labels.used.forms)] if labels.declared else places


def gaps(scale: RatingScale) -> list[Note]:
    """A note if an ordinal scale skips steps, as 1, 2, 5 does, since weights go by position."""
    forms = list(map(str, scale.categories)) if scale.level == "ordinal" else []
    if not forms or not all(form.removeprefix("-").isdecimal() for form in forms):
        return []
    low, high = min(map(float, forms)), max(map(float, forms))
    has_gaps = len(forms) < high - low + 1 <= MOST_STEPS
    return [note(Remark.SCALE_GAPS, low=int(low), high=int(high))] if has_gaps else []


def _listed(labels: Labels) -> CategoryList:
    """Those declared, under the names in use; or else those used."""
    if not labels.declared:
        return labels.used
    used = dict(zip(labels.used.forms, labels.used.names, strict=True))
    if unlisted := [name for form, name in used.items() if form not in labels.declared]:
        raise problem(Cause.UNLISTED_CATEGORY, name=unlisted[0])
    return CategoryList.of(list(labels.declared), list((labels.declared | used).values()))


def _require_fit(listed: CategoryList, level: Level | None) -> None:
    if level in NUMERIC_LEVELS and listed.words:
        raise problem(Cause.NOT_MEASUREMENTS, name=listed.words[0])
    if level == "ratio" and listed.numbers.min() < 0:
        raise problem(Cause.NEGATIVE_RATIO)
    if level not in NUMERIC_LEVELS and len(listed) > MAX_CATEGORIES:
        raise problem(Cause.TOO_MANY_CATEGORIES, count=len(listed))


def _order(listed: CategoryList, labels: Labels, options: Options) -> Ints | None:
    if labels.declared and options.order:
        return np.arange(len(listed))
    if not listed.words:
        return np.argsort(listed.numbers, kind="stable")
    forms = orders.natural_order(listed.forms, labels.known_orders) if len(listed) > 2 else None
    return listed.places_of(forms) if forms else None


def _sets(used: Sequence[str]) -> tuple[RatingScale, Ints]:
    sets = code_sets.as_sets(used, code_sets.separator_in(used, is_sure=True) or "")
    names = dict(sorted(sets, key=lambda each: (len(each[0]), each[1])))
    if len(names) > code_sets.MOST_SETS:
        raise problem(Cause.TOO_MANY_CATEGORIES, count=len(names))
    place = {codes: at for at, codes in enumerate(names)}
    places = np.array([place[codes] for codes, _ in sets], np.intp)
    return RatingScale(tuple(names), "sets", list(names.values())), places


def _may_be_outline(forms: Sequence[str]) -> bool:
    """Whether all are like 23.1, with one decimal and only low digits there."""
    decimals = {form.partition(".")[2] for form in forms}
    return decimals <= set("123456") and len(decimals) > 1


def _may_be_code_numbers(labels: Labels) -> bool:
    """Whether all are like 2155, of one length, and often match exactly."""
    lengths = {len(form) if form.isdecimal() else 0 for form in labels.used.forms}
    is_one_length = len(lengths) == 1 and min(lengths) >= _SHORTEST_CODE_NUMBER
    return is_one_length and labels.matches() >= _FEW_MATCHES
