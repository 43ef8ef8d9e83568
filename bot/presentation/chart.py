"""Pictures that read on a phone and in print. One hue, so colour-blindness hides nothing."""

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from matplotlib.transforms import offset_copy

import kappa
from bot.analysis import Report
from bot.i18n import Voice
from bot.limits import MAX_PLOTTED
from bot.presentation import terms
from bot.presentation.heat_map import heat_map
from bot.presentation.lettering import Lettering, broken
from bot.presentation.meaning import target_of
from bot.presentation.paragraph import one_line
from kappa.registry import COEFFICIENTS

_INK = "#08306b"
_STYLE: Any = {
    "font.size": 12,
    "text.parse_math": False,
    "axes.edgecolor": "#777777",
    "pdf.fonttype": 42,
}
_MOST_ANNOTATED = 15  # values; beyond, measurements are better seen as differences
_MOST_NAMED = 30
_MARGIN = 6  # points between the axes and the text beside them
_MOST_POINTS = 5000
_WHOLE_TICKS_FROM = 10  # An axis that spans less needs decimals.
_SMALLEST_LETTERS = 6  # points
_CROWDS_ZERO = -0.15  # A tick's label above this would overlap zero's.


class Plotted(NamedTuple):
    name: str
    value: float | None
    interval: kappa.Interval | None = None


@dataclass(frozen=True)
class Chart:
    content: bytes
    caption: str
    legend: Sequence[str]  # of the names that are drawn as numbers


def chart(
    reports: Sequence[Report], t: Voice, kind: str = "png", is_for_print: bool = False
) -> Chart:
    """The findings' chart. One for print has no title and no scale of labels."""
    stream, letters = io.BytesIO(), Lettering()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A warning could quote a user's text.
        if len(reports) == 1:
            figure, caption = _single(reports[0], letters, t, is_for_print)
        else:
            figure, caption = _forest(reports, letters, t, is_for_print)
        if kind == "png":
            FigureCanvasAgg(figure).print_png(stream, pil_kwargs={"compress_level": 3})  # type: ignore[no-untyped-call]
        else:
            figure.savefig(stream, format=kind)
    return Chart(stream.getvalue(), caption, letters.legend)


def _figure(height: float, is_for_print: bool) -> Figure:
    return Figure(figsize=(6.4, height), dpi=300 if is_for_print else 200, layout="constrained")


def _single(report: Report, letters: Lettering, t: Voice, is_for_print: bool) -> tuple[Figure, str]:
    is_bare = not report.design.has_ratings
    figure = _figure(2.2 if is_bare else 5.4 if is_for_print else 7.4, is_for_print)
    if not is_for_print:
        name = terms.title_of(report, t)
        figure.suptitle(
            "\n".join(filter(None, [name and letters(name), one_line(report, t)])), fontsize=14
        )
    if is_bare:
        _scale(figure.subplots(), report, t)
        return figure, one_line(report, t)
    if is_for_print:
        return figure, _data(figure.subplots(), report, letters, t)
    upper, lower = figure.subfigures(2, 1, squeeze=False, height_ratios=[4.4, 1]).flat
    _scale(lower.subplots(), report, t)
    return figure, _data(upper.subplots(), report, letters, t)


def _data(axes: Axes, report: Report, letters: Lettering, t: Voice) -> str:
    """Draw what suits the data, and return its caption."""
    names, result = terms.category_names(report, t), report.result
    if report.design.has_table and not (result.bland_altman and len(names) > _MOST_ANNOTATED):
        heat_map(axes, report.table.counts.astype(float), names, letters, t)
        rows, columns = (
            t("Rater {name}", name=n) if n.isdecimal() else letters(n) for n in report.raters
        )
        axes.set(ylabel=rows, xlabel=columns)
        return t("The two raters' ratings, with totals")
    if result.shape.compares_raters:
        matrix = np.full((len(report.raters),) * 2, np.nan)
        for (a, b), own in result.pairs_by_place.items():
            matrix[a, b] = matrix[b, a] = float(own)
        heat_map(axes, matrix, report.raters, letters, t, are_counts=False)
        kind = t(COEFFICIENTS[next(iter(result.pairs.values())).key].name)
        axes.set_xlabel(caption := f"{t('Each pair of raters')}{t.colon}{kind}")
        return caption
    if result.bland_altman:
        _bland_altman(axes, report, letters, t)
        return t(
            "Bland-Altman plot: the bias and the 95% limits of agreement, with their intervals"
        )
    if report.design.is_measured:
        _scatter(axes, report, t)
        return t("Two ratings of each item")
    each = map(Plotted, names[:_MOST_NAMED], result.category_kappas)
    _estimates(axes, list(each), letters, t)
    axes.set_xlabel(t("κ by category"))
    return t("κ by category")


def _forest(
    reports: Sequence[Report], letters: Lettering, t: Voice, is_for_print: bool
) -> tuple[Figure, str]:
    count, reports = len(reports), reports[:MAX_PLOTTED]
    figure = _figure(1.6 + 0.3 * len(reports), is_for_print)
    names = " · ".join(dict.fromkeys(t(report.entry.name) for report in reports))
    level = t("with {level} intervals", level=t.percent(reports[0].preferences.level))
    if count > MAX_PLOTTED:
        level += t.semicolon + t("the first {count} of {total}", count=MAX_PLOTTED, total=count)
    if not is_for_print:
        figure.suptitle(f"{textwrap.fill(names, 50)}\n{level}", fontsize=14)
    each = [
        Plotted(terms.title_of(r, t) or t("Overall"), r.headline.value, r.interval) for r in reports
    ]
    axes, targets = figure.subplots(), sorted(set(map(target_of, reports)))
    _estimates(axes, each, letters, t)
    for target in targets:
        axes.axvline(target, c="#b2182b", ls="--", lw=1.2)
    shown = t.list_separator.join(t.number(target, 2) for target in targets)
    axes.set_xlabel(t("Dashed: the usual target of {target}", target=shown), size=10)
    return figure, f"{names}, {level}"


def _bland_altman(axes: Axes, report: Report, letters: Lettering, t: Voice) -> None:
    limits, pairs = report.result.bland_altman, report.result.shape.measurements
    assert limits is not None
    pairs = pairs[np.isfinite(pairs).all(axis=1)][:: limits.n // _MOST_POINTS + 1]
    places, lines = terms.unit_places(limits.deviation), (limits.lower, limits.bias, limits.upper)
    for each, style in zip(lines, ("--", "-", "--"), strict=True):
        axes.axhspan(each.low or 0, each.high or 0, color="#e3edf7", lw=0)
        axes.axhline(each.value or 0, c=_INK, ls=style, lw=1.2)
    axes.axhline(0, c="#999999", lw=0.8)
    axes.scatter(
        pairs.mean(axis=1), pairs[:, 0] - pairs[:, 1], c=_INK, alpha=0.6, s=28, lw=0, zorder=3
    )
    axes.secondary_yaxis("right").set_yticks(
        [each.value or 0 for each in lines], [t.number(each.value, places) for each in lines]
    )
    axes.set(
        xlabel=t("Mean of the two"), ylabel=" − ".join(letters(name, 20) for name in report.raters)
    )
    for axis, spread in ((axes.xaxis, np.ptp(pairs)), (axes.yaxis, 4 * limits.deviation)):
        axis.set_major_formatter(_formatter(max(0, terms.unit_places(spread) - 1), t))


def _formatter(places: int, t: Voice) -> FuncFormatter:
    return FuncFormatter(lambda value, _: t.number(value, places))


def _scatter(axes: Axes, report: Report, t: Voice) -> None:
    votes = report.result.shape.paired_votes.votes
    rows = np.arange(len(votes.amount))
    last = votes.category[rows, (votes.amount > 0).cumsum(axis=1).argmax(axis=1)]
    first = votes.category[rows, (votes.amount > 0).argmax(axis=1)]
    values = report.result.shape.values[
        np.column_stack([first, last])[:: len(first) // _MOST_POINTS + 1]
    ]
    ends = values.min(), values.max()
    axes.plot(ends, ends, c="#999999", ls="--", lw=1)
    axes.scatter(values[:, 1], values[:, 0], c=_INK, alpha=0.6, s=28, lw=0)
    axes.set(ylabel=t("One rating of an item"), xlabel=t("Another rating of it"))
    places = 2 if np.ptp(values) < _WHOLE_TICKS_FROM else 0
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(lambda value, _: t.number(value, places))


def _estimates(axes: Axes, estimates: Sequence[Plotted], letters: Lettering, t: Voice) -> None:
    _points(axes, dict(enumerate(estimates)))
    # Plain text is laid out quicker than the labels of ticks.
    left, right = (
        offset_copy(axes.get_yaxis_transform(), axes.get_figure(root=True), x, units="points")
        for x in (-_MARGIN, _MARGIN)
    )
    for row, each in enumerate(estimates):
        axes.text(0, row, letters(each.name, 20), transform=left, ha="right", va="center_baseline")
        axes.text(1, row, _printed(each, t), transform=right, size=10, va="center_baseline")
    axes.set_yticks([])
    lowest = min([0.0, *(i.low if i else v or 0 for _, v, i in estimates)])
    axes.set(xlim=(max(lowest, -1) - 0.04, 1.04), ylim=(len(estimates) - 0.4, -0.6))
    axes.axvline(0, c="#555555", lw=1)
    axes.xaxis.set_major_formatter(lambda value, _: t.number(value, 2))
    axes.tick_params(axis="x", labelsize=10)
    axes.locator_params(axis="x", nbins=4)
    axes.grid(axis="x", c="#dddddd")
    axes.set_axisbelow(True)


def _printed(estimate: Plotted, t: Voice) -> str:
    limits = t.list_separator.join(t.number(limit, 2) for limit in estimate.interval or ())
    return (
        "—"
        if estimate.value is None
        else t.number(estimate.value, 2) + (f" [{limits}]" if limits else "")
    )


def _scale(axes: Axes, report: Report, t: Voice) -> None:
    """The coefficient and its interval on the labelled bands."""
    value, interval = report.headline.value, report.interval
    left = min(0.0, (interval.low if interval else value or 0) - 0.03)
    bands = [band for band in kappa.SCALES[report.benchmark].bands if band.high > left]
    # A published cut point is the round one of a band's end and the next band's start.
    cuts = [min(a.high, b.low or 0, key=lambda cut: cut * 20 % 1 != 0) for a, b in pairwise(bands)]
    edges = [left, *(max(float(cut), 0) for cut in cuts), 1.0]
    for at, band in enumerate(bands):
        low, high = edges[at], edges[at + 1]
        axes.axvspan(low, high, color="#e3edf7" if at % 2 else "#f5f5f5", lw=0)
        room = 560 * (high - low) / (1 - left)  # in letters of one point
        label = broken(t(terms.LABELS[band.label]), max(6, int(room / 9)))
        fitting = room / max(map(len, label.split("\n")))
        if fitting >= _SMALLEST_LETTERS:
            axes.text(
                (low + high) / 2, 0.68, label, ha="center", va="center", size=min(10, fitting)
            )
    _points(axes, {0.2: Plotted("", value, interval)})
    ticks = [edge for edge in edges if edge >= 0 or edge < _CROWDS_ZERO]
    axes.set_xticks(ticks, [t.number(edge, 2) for edge in ticks], fontsize=10)
    axes.set(xlim=(left, 1), ylim=(0, 1), yticks=[])
    axes.set_xlabel(t(terms.SCALES[report.benchmark]), size=10)


def _points(axes: Axes, by_height: Mapping[float, Plotted]) -> None:
    spans = [(*each.interval, height) for height, each in by_height.items() if each.interval]
    # NaN breaks the line between two intervals.
    ends = [(x, height) for low, high, height in spans for x in (low, high, np.nan)]
    dots = [(each.value, height) for height, each in by_height.items() if each.value is not None]
    axes.plot(*zip(*ends, strict=True), c=_INK, lw=2.5, marker="|", ms=9, clip_on=False)
    axes.plot(*zip(*dots, strict=True), c=_INK, lw=0, marker="o", ms=9, mec="white", clip_on=False)
