"""A square of counts with its totals, or of coefficients, in shades of one hue."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from bot.i18n import Voice
from bot.presentation.lettering import Lettering
from kappa.arrays import Floats

_FEW, _MOST_ANNOTATED, _MOST_NAMED = 6, 15, 30
_LETTERS_ACROSS = 36  # that fit below the map without being turned
_WHOLE_TICKS_FROM = 10


def heat_map(
    axes: Axes,
    matrix: Floats,
    names: Sequence[str],
    letters: Lettering,
    t: Voice,
    are_counts: bool = True,
) -> None:
    k, darkest = len(names), matrix.max() if are_counts else 1
    axes.imshow(matrix, cmap="Blues", vmin=0, vmax=darkest, aspect="auto", interpolation="nearest")
    ticks = list(range(0, k, -(-k // _MOST_NAMED)))
    labels = [letters(names[at], 36 if k <= _FEW else 20) for at in ticks]
    if k > _MOST_ANNOTATED:
        _name_sides(axes, ticks, labels)
        bar = axes.figure.colorbar(axes.images[0], ax=axes)
        places = 1 if darkest < _WHOLE_TICKS_FROM else 0
        bar.formatter = FuncFormatter(lambda value, _: t.number(value, places))
        return
    if are_counts:
        matrix = np.column_stack([matrix, matrix.sum(axis=1)])
        matrix = np.vstack([matrix, matrix.sum(axis=0)])
        ticks, labels = [*ticks, k], [*labels, t("Total")]
        axes.set(xlim=(-0.5, k + 0.5), ylim=(k + 0.5, -0.5))
        axes.axhline(k - 0.5, c="#777777", lw=0.8)
        axes.axvline(k - 0.5, c="#777777", lw=0.8)
    _name_sides(axes, ticks, labels)
    texts = {
        cell: t.number(float(v), 0 if are_counts else 2)
        for cell, v in np.ndenumerate(matrix)
        if v == v
    }
    size = min(20, 400 // (len(matrix) * max([2, *map(len, texts.values())])))
    for (i, j), shown in texts.items():
        is_inside = max(i, j) < k
        colour = "white" if is_inside and matrix[i, j] > 0.55 * darkest else "black"
        weight = "bold" if i == j and is_inside else "normal"
        cell = axes.text(j, i, shown, ha="center", va="center", size=size, c=colour, weight=weight)
        cell.set_in_layout(False)


def _name_sides(axes: Axes, ticks: Sequence[int], labels: Sequence[str]) -> None:
    count = len(labels)
    size = 12 if count <= _FEW + 1 else 10 if count <= _MOST_ANNOTATED + 1 else 7
    if count <= _FEW + 1:
        labels = [textwrap.fill(label, 16, break_long_words=False) for label in labels]
    axes.set_yticks(ticks, labels, fontsize=size)
    if count * max(len(line) for label in labels for line in label.split("\n")) <= _LETTERS_ACROSS:
        axes.set_xticks(ticks, labels, fontsize=size)
    else:
        axes.set_xticks(
            ticks, labels, fontsize=size, rotation=45, ha="right", rotation_mode="anchor"
        )
    axes.tick_params(length=0)
