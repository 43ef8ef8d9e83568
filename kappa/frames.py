"""A DataFrame, a mapping of columns or rows of labels → a study. Nothing here imports pandas."""

from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np

from kappa.arrays import Ints, crossed
from kappa.crosstabs import is_crosstab
from kappa.data import Ratings, as_ratings
from kappa.errors import DataError, OptionError, OrderError
from kappa.guards import JUDGED_ROWS, require_aligned
from kappa.labels import MISSING, declared_order, encode, numeric_values
from kappa.study import (
    LEVELS,
    NUMERIC_LEVELS,
    Level,
    RatingScale,
    Standing,
    Study,
    Variable,
    are_measurements,
    suggests_order,
)

Columns = Hashable | Sequence[Hashable] | None
Levels = Level | Mapping[Hashable, Level] | None


def study_of(
    data: Any, roles: Mapping[str, Any], level: Levels, order: Sequence[Hashable] | None
) -> Study:
    """`roles` names the columns, under the argument names of `agreement`."""
    columns = _columns(data)
    named = {role: _listed(names) for role, names in roles.items() if role != "key"}
    if unknown := [name for names in named.values() for name in names if name not in columns]:
        raise DataError(
            f"there is no column {unknown[0]!r}; there are {', '.join(map(repr, columns))}"
        )
    taken = {name for role, names in named.items() if role != "label" for name in names}
    rated = named["label"] or [name for name in columns if name not in taken]
    height = len(next(iter(columns.values())))
    if named["rater"] and not named["item"]:
        raise DataError("with rater=, say which column names the items: item=...")
    item = _key([columns[name] for name in named["item"]]) if named["item"] else np.arange(height)
    rater, raters = _coded(columns, named["rater"])
    occasion, occasions = _coded(columns, named["occasion"])
    (group, groups), (cluster, _) = _coded(columns, named["by"]), _coded(columns, named["cluster"])
    if cluster is not None:
        cluster = np.where(cluster < 0, cluster.max() + 1 + item, cluster)
    parts: dict[Hashable, list[Hashable]]
    if rater is None:
        if len(set(rated)) < 2:
            raise DataError("ratings must be items × raters, with at least two raters")
        is_stated = named["label"] or order is not None or isinstance(data, Ratings)
        if not (is_stated or level == "sets" or _holds_sets(columns[rated[0]])):
            as_ratings(
                {name: list(islice(columns[name], JUDGED_ROWS)) for name in rated},
                are_labels=level not in NUMERIC_LEVELS,
            )
        raters, parts = [str(name) for name in rated], {None: rated}
    else:
        parts = {name if rated[1:] else None: [name] for name in rated}
    variables = []
    for name, own in parts.items():
        wanted = level.get(own[0]) if isinstance(level, Mapping) else level
        scale, label = _scale(
            [columns[each] for each in own], wanted, order, is_alone=len(parts) == 1
        )
        who = np.repeat(np.arange(len(own)), height) if rater is None else rater
        places = [
            None if p is None else np.tile(p, len(own)) for p in (item, occasion, group, cluster)
        ]
        variables.append(_variable(name, scale, label, who, places))
    return Study(
        variables, int(item.max()) + 1, raters, _standings(raters, roles["key"]), occasions, groups
    )


def _variable(
    name: Hashable, scale: RatingScale, label: Ints, rater: Ints, places: Sequence[Ints | None]
) -> Variable:
    item, occasion, group, cluster = places
    assert item is not None
    slots = reduce(crossed, [item, rater, *([] if occasion is None else [occasion])])
    is_rated = label != MISSING
    if (slots[is_rated] < 0).any():
        raise DataError("a rating has no item, rater or occasion")
    if np.bincount(slots[is_rated]).max(initial=0) > 1:
        raise DataError(
            "a rater has two ratings of one item: add a column to item=, or pass occasion="
        )
    optional = (None if each is None else each[is_rated] for each in (occasion, group, cluster))
    return Variable(
        None if name is None else str(name),
        scale,
        item[is_rated],
        rater[is_rated],
        label[is_rated],
        *optional,
    )


def _columns(data: Any) -> dict[Hashable, Any]:
    if isinstance(data, Ratings):
        labels = np.array([*data.categories, None], object)[
            np.repeat(data.codes, data.repeats, axis=0)
        ]
        return dict(zip(data.names or range(1, data.raters + 1), labels.T, strict=True))
    if is_crosstab(data):
        raise DataError("this looks like a crosstab: pass kappa.Table(data)")
    try:
        if hasattr(data, "items") and not hasattr(data, "dtype"):
            columns = dict(data.items())
            require_aligned(list(columns.values()))
            if hasattr(data, "columns") and len(columns) < len(data.columns):
                raise DataError("two columns have the same name")
        elif any(isinstance(row, Mapping) for row in data):
            names = dict.fromkeys(name for row in data for name in row)
            columns = {name: [row.get(name) for row in data] for name in names}
        else:
            rows = [] if any(isinstance(row, str) for row in data) else data
            columns = dict(enumerate(map(list, zip(*rows, strict=True)), 1))
        [height] = set(map(len, columns.values()))
    except (TypeError, ValueError) as error:
        raise (
            error
            if isinstance(error, DataError)
            else DataError("data must be a table: a DataFrame, columns of one length, or rows")
        ) from error
    if not height:
        raise DataError("there are no ratings")
    return columns


def _listed(names: Columns) -> list[Hashable]:
    return [] if names is None else list(names) if isinstance(names, list) else [names]


def _key(columns: Sequence[Any]) -> Ints:
    return reduce(crossed, (encode([column]).codes[0] for column in columns))


def _coded(
    columns: Mapping[Hashable, Any], names: Sequence[Hashable]
) -> tuple[Ints | None, list[str]]:
    """Numbers come sorted, and other names in the order of the data."""
    if not names:
        return None, []
    if names[1:]:
        raise OptionError("only item= and label= take several columns: join the others into one")
    [codes], categories, is_ordered = encode([columns[names[0]]])
    present, first = np.unique(codes[codes >= 0], return_index=True)
    order = present if is_ordered else present[np.argsort(first)]
    place = np.full(len(categories) + 1, MISSING)
    place[order] = np.arange(len(order))
    return place[codes], [str(categories[at]) for at in order]


def _standings(raters: Sequence[str], key: Hashable | None) -> list[Standing]:
    if key is not None and str(key) not in raters:
        raise DataError(f"key must be one of the raters: {', '.join(raters)}")
    return [
        Standing.REFERENCE if key is not None and name == str(key) else Standing.RATER
        for name in raters
    ]


def _scale(
    columns: Sequence[Any], level: Level | None, order: Sequence[Hashable] | None, is_alone: bool
) -> tuple[RatingScale, Ints]:
    if level is not None and level not in LEVELS:
        raise OptionError(f"level must be one of {', '.join(LEVELS)}")
    if level == "sets" or (level is None and _holds_sets(columns[0])):
        columns, level = [[_as_set(cell) for cell in column] for column in columns], "sets"
    if order is not None and not is_alone:
        used = set(encode(columns).categories)
        # With few of its labels in it, the order is meant for another variable.
        order = order if len(used - set(order)) <= len(used) / 4 else None
    is_declared = order is not None or declared_order(columns) is not None
    codes, categories, is_ordered = encode(columns, order)
    label, values = np.concatenate(codes), numeric_values(categories)
    if level in NUMERIC_LEVELS and values is None:
        raise DataError(f"the level {level!r} needs numbers")
    if level == "ordinal" and not is_ordered and len(categories) > 2:
        raise OrderError("words have no order of their own: pass order=[lowest, ..., highest]")
    is_guessed = False
    if level is None and is_declared:
        level = "ordinal" if len(categories) > 2 else "nominal"
    elif level is None and values and are_measurements(len(values), int(np.sum(label >= 0))):
        level = "continuous"
    elif level is None:
        is_guessed = values is not None and len(values) > 2
        level = "ordinal" if values and is_guessed and suggests_order(values) else "nominal"
    names = [
        "; ".join(sorted(map(str, c))) if isinstance(c, frozenset) else str(c) for c in categories
    ]
    return RatingScale(categories, level, names, is_declared, is_guessed), label


def _holds_sets(column: Any) -> bool:
    return any(isinstance(cell, set | frozenset | list) for cell in islice(column, 20))


def _as_set(cell: Any) -> frozenset[Hashable] | None:
    if isinstance(cell, str):
        return frozenset(filter(None, map(str.strip, cell.split(";"))))
    return (
        frozenset(cell)
        if isinstance(cell, set | frozenset | list | tuple)
        else None
        if encode([[cell]]).codes[0][0] == MISSING
        else frozenset([cell])
    )
