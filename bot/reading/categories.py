"""A layout's draft → datasets, with their categories merged, ordered and given a level."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

import numpy as np

import kappa
from bot.limits import MAX_CATEGORIES
from bot.options import Options
from bot.problems import Cause, Choice, Menu, Problem, problem
from bot.reading import cells, orders
from bot.reading.dataset import Dataset, Draft, Note, Panel, Reading, Remark, note
from bot.reading.grid import Cells, Row
from bot.reading.spellings import (
    Spellings,
    ask_about_ticks,
    missing_marks,
    refuse_several_codes,
    spellings_of,
)
from bot.reading.weights import with_weights
from kappa.arrays import Ints

_MOST_STEPS = 20
_MOST_SHOWN = 60


def finish(draft: Draft, options: Options, menu: Menu, scales: Sequence[Row] = ()) -> Reading:
    panels = [part for part in draft.parts if isinstance(part, Panel)]
    if not panels:
        [tallied] = [part for part in draft.parts if isinstance(part, Dataset)]
        menu = replace(menu, categories=tallied.categories)
        return Reading([with_weights(_arranged(tallied, options), options)], draft.notes, menu)
    spellings = spellings_of(panels, options)
    menu = replace(menu, categories=spellings.names if len(spellings.names) <= _MOST_SHOWN else ())
    datasets, notes, empty = [], [*draft.notes, *spellings.notes], []
    for panel in panels:
        try:
            dataset, remarks = _dataset(panel, spellings, options, scales, len(panels) == 1)
        except Problem as error:
            error.menu = menu
            if len(panels) == 1 or error.cause not in (Cause.NO_PAIRS, Cause.ONE_RATER):
                raise
            empty.append(panel.name)
        else:
            datasets.append(with_weights(dataset, options))
            notes += [remark for remark in remarks if remark not in notes]
    if not datasets:
        raise problem(Cause.NO_PAIRS)
    notes += [note(Remark.EMPTY, names=empty)] if empty else []
    return Reading(datasets, notes, menu, draft.has_key)


def _dataset(
    panel: Panel, spellings: Spellings, options: Options, scales: Sequence[Row], is_alone: bool
) -> tuple[Dataset, list[Note]]:
    if len(panel.columns) < 2:
        raise problem(Cause.ONE_RATER)
    codes, names = spellings.codes(panel), list(spellings.names)
    # Equal rows are judged once, which makes a million of them as quick as ten.
    kinds = kappa.Ratings(codes, tuple(range(len(names))), frequency=panel.frequency).patterns
    missing = missing_marks(kinds.codes if len(codes) > 10**5 else codes, spellings,
                            _used(kinds.codes), options)  # fmt: skip
    target = _merged(names, options)
    target[missing] = -1
    rated = target[kinds.codes]
    ask_about_ticks(panel, rated, options)
    ratings = (rated >= 0).sum(axis=1)
    if ratings.max(initial=0) < 2:
        raise problem(Cause.NO_PAIRS)
    is_pair = len(panel.columns) == 2
    used = _used(rated[ratings >= (2 if is_pair else 1)])
    keys = [
        spellings.keys[at] if names[at] == spellings.names[at] else cells.key(names[at])
        for at in used
    ]
    labels = [names[at] for at in used]
    refuse_several_codes(keys, labels, options)
    level = options.level or _numeric_level(keys, rated, options)
    if is_alone and level != "continuous":
        _require_common_category(rated, panel.raters, names, options)
    declared = [names[target[at]] if (at := cells.position(name, spellings.names)) is not None and
                (name.startswith("#") or target[at] >= 0) else name
                for name in options.order or options.categories]  # fmt: skip
    if not is_alone and not set(keys) <= set(map(cells.key, declared)):
        declared = []  # The order is meant for another attribute.
    order, shown, level = _ordered(keys, labels, declared, level, scales, options)
    place = {key: at for at, key in enumerate(order)}
    final = np.full(len(target), -1, np.int32)
    final[used] = [place[key] for key in keys]
    data = kappa.Ratings(final[target][codes], tuple(order), level != "nominal", panel.frequency)
    notes = _gaps(order, level) if is_alone else []
    if missing:
        notes.append(note(Remark.MISSING_MARKS, names=[spellings.names[at] for at in missing]))
    needed = len(panel.columns) if level == "continuous" else 2
    if level == "continuous" and kinds.repeats[ratings >= needed].sum() < 2:
        raise problem(Cause.NO_PAIRS)
    if is_alone and (left_out := int(kinds.repeats[ratings < needed].sum())):
        notes.append(note(Remark.LEFT_OUT, count=left_out))
    questions = int(kinds.repeats[rated[:, 0] >= 0].sum())
    written = partial(_written, codes, target, names)
    described = panel.name, panel.describe, questions, written
    return Dataset(data, panel.raters, shown, level, *described), notes


def _written(codes: Ints, target: Ints, names: Sequence[str]) -> list[Cells]:
    return [Cells(target[column] + 1, ["", *names]) for column in codes.T]


def _used(codes: Ints) -> list[int]:
    used: list[int] = np.flatnonzero(np.bincount(codes.ravel("K") + 1)[1:]).tolist()
    return used


def _merged(names: list[str], options: Options) -> Ints:
    """Where each category goes, and -1 last. A target that is new renames it in `names`."""
    original, target = list(names), np.append(np.arange(len(names)), -1)
    for rule in options.merge:
        source, _, goal = (part.strip() for part in rule.partition(">"))
        known = names if cells.position(source, original) is None else original
        at = target[cells.positions([source], known)[0]]
        to = cells.position(goal, names)
        if to is None or target[to] == at:
            names[at] = names[at] if goal.startswith("#") else goal
        else:
            target[target == at] = target[to]
    return target


def _numeric_level(keys: Sequence[str], rated: Ints, options: Options) -> str | None:
    """Many different numbers that rarely match exactly are measurements."""
    if options.order or options.categories or len(keys) <= 10:
        return None
    if not all(key[0].isdecimal() or cells.number(key) is not None for key in keys):
        return None
    pairs = rated[(rated[:, :2] >= 0).all(axis=1), :2]
    matches = np.mean(pairs[:, 0] == pairs[:, 1]) if len(pairs) else 0
    is_whole = not any("." in key for key in keys)
    is_fine = len(keys) > _MOST_STEPS + 1 or len(keys) > 0.4 * (rated >= 0).sum()
    are_codes = is_whole and matches > 0.5 and len(keys) <= MAX_CATEGORIES
    has_words = any(cells.number(key) is None for key in keys)  # such as mixed units
    return "continuous" if is_fine and not are_codes and not (has_words and matches > 0.2) else None


def _ordered(
    keys: Sequence[str],
    labels: Sequence[str],
    declared: Sequence[str],
    level: str | None,
    scales: Sequence[Row],
    options: Options,
) -> tuple[list[str], list[str], str]:
    """The keys in order, their names, and the level of measurement."""
    name_of = dict(zip(map(cells.key, declared), declared, strict=True))
    if declared and (
        unlisted := [n for k, n in zip(keys, labels, strict=True) if k not in name_of]
    ):
        raise problem(Cause.UNLISTED_CATEGORY, name=unlisted[0])
    name_of |= zip(keys, labels, strict=True)
    values = {key: cells.number(key) for key in name_of}
    is_numeric = None not in values.values()
    if level == "continuous" and not is_numeric:
        word = next(name_of[key] for key, value in values.items() if value is None)
        raise problem(Cause.NOT_MEASUREMENTS, name=word)
    if level != "continuous" and len(name_of) > MAX_CATEGORIES:
        raise problem(Cause.TOO_MANY_CATEGORIES, count=len(name_of))
    order: list[str] | None = list(name_of)
    if not (declared and options.order):
        is_few = len(name_of) < 3
        order = None if is_few or is_numeric else orders.natural_order(list(name_of), scales)
        order = sorted(name_of, key=lambda key: values[key] or 0) if is_numeric else order
    if order is None and level == "ordinal" and len(name_of) > 2:
        raise problem(Cause.WHICH_ORDER, Choice({"level": "nominal"}), names=list(labels))
    level = level or ("ordinal" if order and len(order) > 2 else "nominal")
    order = order or (list(name_of) if declared else orders.yes_first(name_of))
    return order, [name_of[key] for key in order], level


def _require_common_category(
    rated: Ints, raters: Sequence[str], names: Sequence[str], options: Options
) -> None:
    if options.order or options.categories or options.keep or len(raters) > _MOST_STEPS:
        return
    used = [_used(column) for column in rated.T]
    for at in reversed(range(len(raters))):
        own, others = used[at], sorted({c for i, cs in enumerate(used) if i != at for c in cs})
        if own and not set(own) & set(others) and (len(raters) == 2 or len(own) > 1):
            matchings = permutations(others) if len(own) == len(others) <= 3 else ()
            choices = [
                Choice(
                    {"merge": ",".join(f"#{a + 1}>#{b + 1}" for a, b in zip(own, to, strict=True))},
                    ", ".join(f"{names[a]} = {names[b]}" for a, b in zip(own, to, strict=True)),
                )
                for to in matchings
            ]
            raise problem(
                Cause.NO_COMMON_CATEGORY, *choices, Choice({"keep": f"#{own[0] + 1}"}),
                rater=raters[at], names=[names[c] for c in own], others=[names[c] for c in others],
            )  # fmt: skip


def _gaps(order: Sequence[str], level: str) -> list[Note]:
    """Weights go by position, so on 1, 2, 5 the last step counts no more than the first."""
    if level != "ordinal" or not all(key.removeprefix("-").isdecimal() for key in order):
        return []
    low, high = min(map(int, order)), max(map(int, order))
    if not len(order) < high - low + 1 <= _MOST_STEPS + 1:
        return []
    return [note(Remark.SCALE_GAPS, low=low, high=high)]


def _arranged(dataset: Dataset, options: Options) -> Dataset:
    """Apply the options to data that came as counts."""
    data = dataset.data
    if not isinstance(data, kappa.Table | kappa.Counts):
        return dataset
    k = len(data.categories)
    declared = list(options.order or options.categories)
    names = list(dataset.categories) or [str(number + 1) for number in range(k)]
    if not dataset.categories and len(declared) == k and set(declared) != set(names):
        names = names if declared[0].startswith("#") else declared
    is_named, original = bool(dataset.categories or declared or options.merge), list(names)
    target = _merged(names, options)[:-1]
    target[cells.positions(options.missing, original)] = -1
    used = _used(target)
    keys, labels = [cells.key(names[at]) for at in used], [names[at] for at in used]
    declared = [
        names[target[at]] if (at := cells.position(n, original)) is not None else n
        for n in declared
    ]
    level = None if options.level == "ordinal" else options.level
    if level == "continuous":
        raise problem(Cause.NOT_MEASUREMENTS, name=names[0])
    order, shown, level = _ordered(keys, labels, declared, level, (), options)
    if not declared and (level == "nominal" or not is_named):
        order, shown, level = keys, labels, "nominal"  # A table keeps the order it was typed in.
    move = np.zeros((k, len(order)), np.int64)
    for at, key in zip(used, keys, strict=True):
        move[target == at, order.index(key)] = 1
    counts = data.counts @ move
    counts = move.T @ counts if isinstance(data, kappa.Table) else counts
    if counts.sum(axis=1).max(initial=0) < (1 if isinstance(data, kappa.Table) else 2):
        raise problem(Cause.NO_PAIRS)
    arranged = type(data)(counts, order if is_named else [f"#{key}" for key in order])
    return replace(
        dataset, data=arranged, categories=shown if is_named else (), level=options.level or level
    )
