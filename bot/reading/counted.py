"""Counts, which have no items: a cross-table, reported shares, or votes for each category."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import kappa
from bot.options import Options
from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.accounting import account
from bot.reading.categories import CategoryList
from bot.reading.dataset import Reading, Remark, note
from bot.reading.frame import Frame
from bot.reading.grid import Cells
from bot.reading.ledger import Ledger, Reason
from bot.reading.levels import Labels, scale_of
from bot.reading.melt import whole_numbers
from bot.reading.merges import Merges
from bot.reading.spec import Spec, Use
from kappa.arrays import Ints, used_in
from kappa.samples import Sample, counts_sample
from kappa.study import NUMERIC_LEVELS, RatingScale

ITEM_OPTIONS = ("item", "rater", "label", "occasion", "by", "cluster", "duplicates", "levels")


def votes(frame: Frame, spec: Spec) -> Reading:
    ledger, block = Ledger(), [frame.columns[at] for at in spec.having(Use.VOTES)]
    rows = account(frame, spec, np.ones(frame.height, bool), ledger)
    if any("%" in column.name for column in block):
        raise problem(Cause.PERCENTAGES)
    matrix = np.column_stack([whole_numbers(column, rows) for column in block])
    if matrix.sum(axis=1).max(initial=0) < 2:
        raise problem(Cause.NO_PAIRS)

    def describe() -> list[tuple[str, Cells]]:
        about = [
            c for c in frame.columns if spec.roles[c.index].reason in (Reason.ID, Reason.PROSE)
        ]
        return [(column.name, column.cells.take(rows)) for column in about]

    sample = counts_sample(kappa.Counts(matrix), [column.name for column in block])
    return Reading(sample, [note(Remark.COUNTS)], ledger, describe=describe)


def with_options(reading: Reading, options: Options) -> Reading:
    """The counts after merges, in their order and at their level."""
    sample = reading.data
    assert isinstance(sample, Sample)
    options.refuse(*ITEM_OPTIONS, "raters", "without", "count")
    data = sample.data
    if not isinstance(data, kappa.Table | kappa.Counts):
        options.refuse("level", "order", "categories", "merge", "missing", "weights", "key")
        return reading
    names = _names(sample.scale.names, len(data.categories), options)
    if options.level in ("continuous", "ranks", "sets"):
        raise problem(Cause.NOT_MEASUREMENTS, name=names[0])
    merges = Merges(CategoryList.of(list(map(cells.normal_form, names)), names), options)
    target = merges.without(cells.positions(options.missing, names))
    used = used_in(target)
    labels = Labels(merges.categories(used), merges.declared(options, target))
    scale, places = _scale(labels, bool(sample.scale.names or options.merge), options)
    move = merges.places(used, places)[target][:-1, None] == np.arange(len(scale.categories))
    is_table = isinstance(data, kappa.Table)
    counts = move.T @ data.counts @ move if is_table else data.counts @ move
    if counts.sum(axis=1).max(initial=0) < (1 if is_table else 2):
        raise problem(Cause.NO_PAIRS)
    sample = replace(sample, data=type(data)(counts, scale.categories), scale=scale)
    return replace(reading, data=_against_key(sample, options), labels=names)


def _scale(labels: Labels, is_named: bool, options: Options) -> tuple[RatingScale, Ints]:
    """The table's scale: in the order typed, unless its names give another."""
    is_named |= bool(labels.declared)
    level = options.level if options.level in NUMERIC_LEVELS else None
    scale, places = scale_of(labels, level, replace(options, weights=None))
    if not labels.declared and not (scale.is_ordered and is_named):
        # Places in an unnamed table are no values for an interval or ratio alpha.
        forms = tuple(form if is_named or level else f"#{form}" for form in labels.used.forms)
        scale = RatingScale(forms, "nominal", labels.used.names if is_named else ())
        places = np.arange(len(forms))
    stated = options.level or ("ordinal" if options.weights else None)
    return replace(scale, level=stated, is_guessed=False) if stated else scale, places


def _against_key(sample: Sample, options: Options) -> Sample:
    """The table with its reference first: `key=1` is the rows, and `key=2` the columns."""
    if not options.key:
        return sample
    if not isinstance(sample.data, kappa.Table):
        raise problem(Cause.IDLE_OPTION, name="key")
    if cells.positions([options.key], sample.raters) == [1]:
        flipped = kappa.Table(sample.data.counts.T, sample.data.categories)
        sample = replace(sample, data=flipped, raters=sample.raters[::-1])
    return replace(sample, has_reference=True)


def _names(own: Sequence[str], k: int, options: Options) -> Sequence[str]:
    """The table's own category names, or else those in the options, or else numbers."""
    numbers, listed = [str(number + 1) for number in range(k)], options.order or options.categories
    are_new = len(set(map(cells.normal_form, listed))) == len(listed) == k and listed[0][0] != "#"
    return own or (listed if are_new and set(listed) != set(numbers) else numbers)
