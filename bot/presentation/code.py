"""R and Python lines that reproduce a result in other packages. They hold only numbers."""

import numpy as np

import kappa
from bot.analysis import Report
from bot.i18n import Voice
from bot.reply import Attachment, Block, example, text, title
from kappa.arrays import Floats, turns
from kappa.data import Shares
from kappa.entry import Family
from kappa.tally import Crowd

_LONGEST_TABLE = 8
_FILE = "ratings.csv"
_ALPHAS_BY_VALUE = ("alpha_interval", "alpha_ratio")


def code(report: Report, t: Voice) -> tuple[list[Block], Attachment | None]:
    r, python, data = _lines(report)
    blocks = [
        block
        for name, lines in (("R", r), ("Python", python))
        if lines
        for block in (title(name), example(*lines))
    ]
    if not blocks:
        return [
            text(t("I have no lines that reproduce this coefficient. Export has the ratings."))
        ], None
    blocks.append(text(t("These reproduce the coefficient. Their intervals use other methods.")))
    if data is None:
        return blocks, None
    rows = (",".join("NA" if x != x else f"{x:.15g}" for x in row) for row in data.tolist())
    return blocks, Attachment(_FILE, "\n".join(rows).encode() + b"\n")


def _lines(report: Report) -> tuple[list[str], list[str], np.ndarray | None]:
    data, entry = report.sample.data, report.entry
    if isinstance(data, Shares):
        formula = f"({data.observed:.15g} - {data.expected:.15g}) / (1 - {data.expected:.15g})"
        return [formula], [f"print({formula})"], None
    r = [f'x <- as.matrix(read.csv("{_FILE}", header = FALSE))']
    python = ["import numpy as np", f'x = np.genfromtxt("{_FILE}", delimiter=",", ndmin=2)']
    matrix: np.ndarray | None = (
        report.table.counts if report.entry.family is Family.COHEN else _ratings(report)
    )
    if report.entry.family is Family.COHEN and matrix is not None and len(matrix) <= _LONGEST_TABLE:
        r = [
            f"x <- matrix(c({', '.join(map(str, matrix.ravel()))}), "
            f"nrow = {len(matrix)}, byrow = TRUE)"
        ]
        python, matrix = [f"x = {matrix.tolist()}"], None
    k = str(len(report.sample.scale.categories))
    # With gaps, pingouin has no REML, and psych takes the one-way ICC from the two-way model.
    is_fitted = report.entry.family is Family.ICC and report.result.shape.has_gaps
    has_r = entry.snippet.r and not (is_fitted and report.key.startswith("icc1"))
    r = [*r, entry.snippet.r.replace("{k}", k)] if has_r else []
    python = (
        [*python, *(line.replace("{k}", k) for line in entry.snippet.python)]
        if entry.snippet.python and not is_fitted
        else []
    )
    return r, python, matrix


def _ratings(report: Report) -> Floats:
    """Items × raters, as the coefficient takes them."""
    shape, data = report.result.shape, report.sample.data
    if isinstance(data, Crowd):
        place = data.rater if report.entry.family is Family.ICC else turns(data.item)
        codes = np.full((data.item.max() + 1, place.max() + 1), -1)
        codes[data.item, place] = data.label
    elif isinstance(data, kappa.Counts):
        # The j-th rating of an item is the first category whose running count passes j.
        running = data.counts.cumsum(axis=1)
        codes = np.array(
            [np.searchsorted(row, np.arange(running.max()), side="right") for row in running]
        )
        codes[codes == len(data.categories)] = -1
    else:
        codes = np.repeat(shape.ratings.codes, shape.ratings.repeats, axis=0)
    is_by_value = report.entry.family is Family.ICC or report.key in _ALPHAS_BY_VALUE
    numbers = shape.values if is_by_value else np.arange(len(report.sample.scale.categories)) + 1
    fewest = 2 if shape.is_pair or report.entry.family in (Family.ICC, Family.ALPHA) else 1
    values: Floats = np.append(numbers, np.nan)[codes[(codes >= 0).sum(axis=1) >= fewest]]
    return values
