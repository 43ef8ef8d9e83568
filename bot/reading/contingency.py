"""A block of numbers and its names → a table: totals off, names matched, counts checked."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import kappa
from bot.limits import MAX_CATEGORIES, MAX_TOTAL
from bot.options import Options, bad_option
from bot.problems import Cause, Choice, problem
from bot.reading import cells, headers
from bot.reading.dataset import Note, Reading, Remark, note
from bot.reading.headers import Hint
from kappa.arrays import Floats
from kappa.samples import counts_sample

MOST_LOPSIDED = 4  # One side of a table has at most so many times the names that both share.
_LONGEST_TOTAL = 40  # characters
_FLOAT_NOISE = 1e-13
_ROUNDED_TOTAL = 0.2  # per cent
_WHOLES = {1: 0.02, 100: 0.3}  # what shares add up to, give or take their rounding
_LEAST_TOTAL = 10  # Smaller counts add up by chance.
LARGEST_CODE = 10  # Larger numbers are rather counts than ratings.
FOURFOLD = 4  # the cells of the smallest table


@dataclass(frozen=True)
class CountBlock:
    values: Floats
    rows: Sequence[str] = ()
    columns: Sequence[str] = ()
    is_percent: bool = False
    corner: str = ""
    coverage: float = 1.0  # its share of the cells that hold anything

    @property
    def total(self) -> float:
        return float(np.nansum(self.values))


def tabulate(block: CountBlock, options: Options) -> Reading:
    notes: list[Note] = []
    if options.totals != "no":
        block, notes = _without_totals(_totals_last(block), options)
    if np.isnan(block.values).any():
        raise problem(Cause.FRACTION)
    values, converted = _counts(block, options)
    rows, columns = _aligned(*matched_names(block.rows, block.columns), values, options)
    names = list({cells.normal_form(name): name for name in reversed([*rows, *columns])}.values())
    names.sort(key=[*rows, *columns].index)
    if max(len(names), len(values)) > MAX_CATEGORIES:
        raise problem(Cause.TOO_MANY_CATEGORIES, count=max(len(names), len(values)))
    counts = values
    if names:
        counts = np.zeros((len(names),) * 2)
        np.add.at(counts, np.ix_(*(_places(side, names) for side in (rows, columns))), values)
    return Reading(counts_sample(kappa.Table(counts), names), notes + converted)


def _aligned(
    rows: list[str], columns: list[str], values: Floats, options: Options
) -> tuple[list[str], list[str]]:
    """The names of both sides, after asking whether those on one side only are misspelt."""
    is_square = values.shape[0] == values.shape[1]
    if not (is_square or (rows and columns and share_names(rows, columns))):
        raise problem(Cause.NOT_SQUARE, count=values.size)
    if not (rows and columns):
        return rows or columns, rows or columns
    odd_rows = [name for name in rows if cells.position(name, columns) is None]
    odd_columns = [name for name in columns if cells.position(name, rows) is None]
    are_steps = share_names(rows, columns) and all(map(str.isdecimal, odd_rows + odd_columns))
    if not (is_square and odd_rows) or options.names == "different" or options.keep or are_steps:
        return rows, columns
    if options.names is None and options.layout != "table":
        yes, no = Choice({"names": "same"}, "yes"), Choice({"names": "different"}, "no")
        no = no if share_names(rows, columns) else Choice({"layout": "columns"}, "no")
        raise problem(Cause.SAME_ORDER, yes, no, names=odd_rows, others=odd_columns)
    renamed = dict(zip(odd_columns, odd_rows, strict=True))
    return rows, [renamed.get(name, name) for name in columns]


def _totals_last(block: CountBlock) -> CountBlock:
    """What follows a line of totals is a summary, unless the totals came first."""

    def kept(names: Sequence[str], others: Sequence[str], size: int) -> list[int]:
        at = next((at for at, name in enumerate(names) if _is_total(name)), size)
        rest = [
            n for n in range(at + 1, size) if at < 2 or cells.position(names[n], others) is not None
        ]
        return [*range(at), *rest, at] if at < size else [*range(at), *rest]

    height, width = block.values.shape
    rows, columns = kept(block.rows, block.columns, height), kept(block.columns, block.rows, width)
    return CountBlock(
        block.values[np.ix_(rows, columns)],
        [block.rows[at] for at in rows if block.rows],
        [block.columns[at] for at in columns if block.columns],
        block.is_percent,
    )


def _without_totals(block: CountBlock, options: Options) -> tuple[CountBlock, list[Note]]:
    values, rows, columns = block.values, block.rows, block.columns
    if np.isnan(values).any():
        raise problem(Cause.FRACTION)
    named = [bool(side) and _is_total(side[-1]) for side in (rows, columns)]
    slack = _ROUNDED_TOTAL if block.is_percent else 0
    adds_up = [
        len(side) > 2 and np.allclose(side[:-1].sum(axis=0), side[-1], _FLOAT_NOISE, slack)
        for side in (values, values.T)
    ]
    if named == [True, True] and not values[-1, -1]:  # The grand total is often left blank.
        adds_up = [np.array_equal(s[:-1, :-1].sum(axis=0), s[-1, :-1]) for s in (values, values.T)]
    if options.totals == "yes" and not any(named):
        named = [True, True]
    if any(is_named and not adds for is_named, adds in zip(named, adds_up, strict=True)):
        raise problem(Cause.WRONG_TOTALS)
    if not any(named) and not all(adds_up) and _has_a_slip_in_its_totals(values):
        raise problem(Cause.WRONG_TOTALS, Choice({"totals": "no"}))
    extra = [len(values) == len(values.T) + 1, len(values.T) == len(values) + 1]
    has_row, has_column = (
        named[side] or (adds_up[side] and (all(adds_up) or extra[side])) for side in (0, 1)
    )
    if not (has_row or has_column):
        return block, []
    height, width = len(values) - has_row, len(values.T) - has_column
    trimmed = CountBlock(values[:height, :width], rows[:height], columns[:width], block.is_percent)
    return trimmed, [note(Remark.TOTALS, is_guess=not any(named))]


def _has_a_slip_in_its_totals(values: Floats) -> bool:
    """Whether the last row and column would be totals, but for one slip."""
    if not 2 < len(values) == len(values.T) or not (values[-1].all() and values[:, -1].all()):
        return False
    slips = [np.count_nonzero(side[:-1].sum(axis=0) != side[-1]) for side in (values, values.T)]
    return bool((slips == [1, 1] or not min(slips)) and values[-1, -1] > _LEAST_TOTAL)


def _counts(block: CountBlock, options: Options) -> tuple[Floats, list[Note]]:
    values = block.values
    if values.min() < 0:
        raise problem(Cause.NEGATIVE)
    if not 0 < values.sum() <= MAX_TOTAL:
        raise problem(Cause.TOTAL_TOO_LARGE if values.any() else Cause.ALL_ZERO)
    is_whole = (values == values.round()).all()
    whole = next((w for w, slack in _WHOLES.items() if abs(values.sum() - w) < slack), None)
    if options.total is None or (is_whole and str(int(values.sum())) == options.total):
        if (block.is_percent and options.total is None) or (whole and not is_whole):
            raise problem(Cause.PERCENTAGES)
        if not is_whole:
            raise problem(Cause.FRACTION)
        return values, []
    total = cells.amount(options.total) or 0
    counts = (values * total / (whole or np.inf)).round()
    if is_whole and not whole and total:
        raise problem(Cause.OTHER_TOTAL, count=int(values.sum()), total=options.total)
    if not 0 < total <= MAX_TOTAL or counts.sum() != total:
        raise bad_option("total", options.total)
    return counts, [note(Remark.FROM_PERCENTAGES)]


def _places(side: Sequence[str], names: Sequence[str]) -> list[int]:
    place = {cells.normal_form(name): index for index, name in enumerate(names)}
    return [place[cells.normal_form(name)] for name in side]


def share_names(rows: Sequence[str], columns: Sequence[str]) -> bool:
    if set(map(cells.normal_form, rows)).isdisjoint(map(cells.normal_form, columns)):
        return False
    sides = [{cells.normal_form(n) for n in side if not _is_total(n)} for side in (rows, columns)]
    return len(sides[0] & sides[1]) >= max(
        1, min(map(len, sides)) / 2, max(map(len, sides)) / MOST_LOPSIDED
    )


def matched_names(rows: Sequence[str], columns: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names without the rater's, if that makes them match: "A yes" and "B yes"."""

    def bare(side: Sequence[str]) -> list[str]:
        names = [name for name in side if not _is_total(name)]
        before = os.path.commonprefix(names)
        after = os.path.commonprefix([name[::-1] for name in names])[::-1]
        while before[-1:].isalnum() and any(n[len(before) :][:1].islower() for n in names):
            before = before[:-1]
        after = after.lstrip("".join(filter(str.isalnum, after)))
        return [name.removeprefix(before).removesuffix(after).strip() or name for name in side]

    stripped = bare(rows), bare(columns)
    is_better = rows and columns and not share_names(rows, columns) and share_names(*stripped)
    # S1 and J1 are not one category, though R's V1 is its row 1.
    is_better = is_better and (not stripped[0][0].isdecimal() or columns[0] == f"V{rows[0]}")
    return stripped if is_better else (list(rows), list(columns))


def _is_total(name: str) -> bool:
    is_short = len(name) <= _LONGEST_TOTAL and len(headers.words(name)) <= 2
    return is_short and bool(headers.hints(name) & Hint.TOTAL)
