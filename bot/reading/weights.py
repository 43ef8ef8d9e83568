"""The `weights=` option: a matrix of the user's own."""

from dataclasses import replace

import numpy as np

import kappa
from bot.options import Options, bad_option
from bot.reading import cells
from bot.reading.dataset import Dataset, Shares


def with_weights(dataset: Dataset, options: Options) -> Dataset:
    """Linear and quadratic weights need no matrix: ordered data get both."""
    if options.weights is None or options.weights.lower() in ("linear", "quadratic"):
        return dataset
    rows = [
        row.split() if " " in row.strip() else row.split(",") for row in options.weights.split(";")
    ]
    values = [cells.number(text.strip(",")) for row in rows for text in row]
    k = 0 if isinstance(dataset.data, Shares) else len(dataset.data.categories)
    if len(values) != k * k or len(dataset.raters) != 2 or dataset.level == "continuous":
        raise bad_option("weights", options.weights)
    matrix = np.array(values, dtype=float).reshape(k, k)
    try:
        kappa.cohen(np.eye(k), matrix)
    except kappa.OptionError as error:
        raise bad_option("weights", options.weights) from error
    return replace(dataset, weights=matrix.tolist())
