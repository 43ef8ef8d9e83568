"""A layout's draft → datasets, by turning its cells' texts into categories."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import kappa
from bot.options import Options
from bot.problems import Cause, Menu, Problem, problem
from bot.reading import cells
from bot.reading.dataset import Dataset, Draft, Note, Panel, Reading, Remark, note
from bot.reading.grid import Cells, Row
from bot.reading.mismatches import refuse_several_codes, require_common_category
from bot.reading.missing import ask_about_ticks, missing_marks
from bot.reading.scale import Merges, Scale, are_measurements, scale_of, used_in
from bot.reading.spellings import Spellings, spellings_of
from bot.reading.weights import with_weights

_MOST_BUTTONS = 60


def finish(draft: Draft, options: Options, menu: Menu, scales: Sequence[Row] = ()) -> Reading:
    panels = [part for part in draft.parts if isinstance(part, Panel)]
    if not panels:
        [counted] = [part for part in draft.parts if isinstance(part, Dataset)]
        menu = replace(menu, categories=counted.categories)
        return Reading([with_weights(_from_counts(counted, options), options)], draft.notes, menu)
    spellings = spellings_of(panels, options)
    menu = replace(
        menu, categories=spellings.names if len(spellings.names) <= _MOST_BUTTONS else ()
    )
    datasets, notes, empty = [], [*draft.notes, *spellings.notes], []
    for panel in panels:
        try:
            dataset, remarks = _from_cells(panel, spellings, options, scales, len(panels) == 1)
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


def _from_cells(
    panel: Panel, spellings: Spellings, options: Options, scales: Sequence[Row], is_alone: bool
) -> tuple[Dataset, list[Note]]:
    if (raters := len(panel.columns)) < 2:
        raise problem(Cause.ONE_RATER)
    codes = spellings.codes(panel)
    # Equal rows are judged once, which makes a million of them as quick as ten.
    kinds = kappa.Ratings(codes, tuple(spellings.keys), frequency=panel.frequency).patterns
    missing = missing_marks(kinds, spellings, used_in(kinds.codes), options)
    merges = Merges(spellings.keys, spellings.names, missing, options)
    rated = merges.target[kinds.codes]
    ask_about_ticks(panel, rated, options)
    ratings = (rated >= 0).sum(axis=1)
    if ratings.max(initial=0) < 2:
        raise problem(Cause.NO_PAIRS)

    used = merges.named(used_in(rated[ratings == 2] if raters == 2 else rated))
    declared, level = merges.declared(options), options.level
    if not is_alone and not used.keys() <= declared.keys():
        declared = {}  # The list is meant for another attribute.
    if not declared:
        refuse_several_codes(used, options)
        level = level or ("continuous" if are_measurements(used, rated) else None)
        if is_alone and level != "continuous":
            require_common_category(rated, panel.raters, merges, options)
    scale = scale_of(used, declared, level, options, scales)

    is_usable = ratings >= (raters if scale.level == "continuous" else 2)
    if scale.level == "continuous" and kinds.repeats @ is_usable < 2:
        raise problem(Cause.NO_PAIRS)
    notes = [note(Remark.MISSING_MARKS, names=[spellings.names[at] for at in missing])] * bool(
        missing
    )
    if is_alone:
        left_out = int(kinds.repeats @ ~is_usable)
        notes += scale.gaps() + [note(Remark.LEFT_OUT, count=left_out)] * bool(left_out)
    places, is_ordered = merges.places(scale.categories), scale.level != "nominal"
    dataset = Dataset(
        kappa.Ratings(places[codes], tuple(scale.categories), is_ordered, panel.frequency),
        panel.raters,
        list(scale.categories.values()),
        scale.level,
        panel.name,
        panel.describe,
        questions=int(kinds.repeats @ (rated[:, 0] >= 0)),
        written=lambda: [Cells(merges.target[each] + 1, ["", *merges.names]) for each in codes.T],
    )
    return dataset, notes


def _from_counts(dataset: Dataset, options: Options) -> Dataset:
    data = dataset.data
    if not isinstance(data, kappa.Table | kappa.Counts):
        return dataset
    names = _names(dataset.categories, len(data.categories), options)
    if options.level == "continuous":
        raise problem(Cause.NOT_MEASUREMENTS, name=names[0])
    merges = Merges(
        list(map(cells.key, names)), names, cells.positions(options.missing, names), options
    )
    used, declared = merges.named(used_in(merges.target)), merges.declared(options)
    is_named = bool(dataset.categories or declared or options.merge)
    scale = scale_of(used, declared, None, options)
    if not declared and (scale.level == "nominal" or not is_named):
        scale = Scale(used, "nominal")  # A table keeps the order that it was typed in.
    move = merges.places(scale.categories)[:-1, None] == np.arange(len(scale.categories))
    is_table = isinstance(data, kappa.Table)
    counts = move.T @ data.counts @ move if is_table else data.counts @ move
    if counts.sum(axis=1).max(initial=0) < (1 if is_table else 2):
        raise problem(Cause.NO_PAIRS)
    # Places in an unnamed table are no values for an interval or ratio alpha.
    keys = [key if is_named else f"#{key}" for key in scale.categories]
    shown = list(scale.categories.values()) if is_named else []
    return replace(
        dataset, data=type(data)(counts, keys), categories=shown, level=options.level or scale.level
    )


def _names(own: Sequence[str], k: int, options: Options) -> Sequence[str]:
    """A table typed without names takes those in the options, or numbers."""
    numbers, listed = [str(number + 1) for number in range(k)], options.order or options.categories
    are_new = len(set(map(cells.key, listed))) == len(listed) == k and listed[0][0] != "#"
    return own or (listed if are_new and set(listed) != set(numbers) else numbers)
