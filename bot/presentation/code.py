"""R and Python lines that reproduce a result in other packages. They hold only numbers."""

import numpy as np

import kappa
from bot.analysis import Design, Report
from bot.i18n import Voice
from bot.reading.dataset import Shares
from bot.reply import Attachment, Block, example, text, title

_LONGEST_TABLE = 8
_FILE = "ratings.csv"


def code(report: Report, t: Voice) -> tuple[list[Block], Attachment | None]:
    r, python, data = _lines(report)
    blocks = [title("R"), example(*r), title("Python"), example(*python)]
    blocks.append(text(t("These reproduce the coefficient. Their intervals use other methods.")))
    if data is None:
        return blocks, None
    rows = (",".join("NA" if x != x else f"{x:.15g}" for x in row) for row in data.tolist())
    return blocks, Attachment(_FILE, "\n".join(rows).encode() + b"\n")


def _lines(report: Report) -> tuple[list[str], list[str], np.ndarray | None]:
    data = report.dataset.data
    if isinstance(data, Shares):
        formula = f"({data.observed:.15g} - {data.expected:.15g}) / (1 - {data.expected:.15g})"
        return [formula], [f"print({formula})"], None
    r = [f'x <- as.matrix(read.csv("{_FILE}", header = FALSE))']
    python = ["import numpy as np", f'x = np.genfromtxt("{_FILE}", delimiter=",", ndmin=2)']
    if report.design is Design.PAIR:
        counts = report.table.counts
        if len(counts) <= _LONGEST_TABLE:
            cells = ", ".join(map(str, counts.ravel()))
            r = [f"x <- matrix(c({cells}), nrow = {len(counts)}, byrow = TRUE)"]
            python = [f"x = {counts.tolist()}"]
        r.append("psych::cohen.kappa(x)$kappa")
        python.insert(0, "from statsmodels.stats.inter_rater import cohens_kappa")
        python.append("print(cohens_kappa(x).kappa)")
        return r, python, counts if len(counts) > _LONGEST_TABLE else None
    if report.design is Design.MEASUREMENTS:
        values = np.array([*data.categories, np.nan], dtype=float)[report.ratings.codes]
        r.append('psych::ICC(na.omit(x), lmer = FALSE)$results["Single_random_raters", "ICC"]')
        python += [
            "import pandas as pd, pingouin as pg",
            'd = pd.DataFrame(x).dropna().reset_index().melt("index")',
            'print(pg.intraclass_corr(d, "index", "variable", "value").ICC[1])',
        ]
        return r, python, values
    codes = _codes(data)
    if report.key == "fleiss":
        r.append("irr::kappam.fleiss(x)$value")
        python.insert(0, "from statsmodels.stats import inter_rater as ir")
        python.append("print(ir.fleiss_kappa(ir.aggregate_raters(x)[0]))")
    else:
        r.append('irr::kripp.alpha(t(x), "nominal")$value')
        python.insert(0, "import krippendorff")
        python.append('print(krippendorff.alpha(x.T, level_of_measurement="nominal"))')
    return r, python, np.where(codes < 0, np.nan, codes + 1)[(codes >= 0).any(axis=1)]


def _codes(data: kappa.Table | kappa.Ratings | kappa.Counts) -> np.ndarray:
    if isinstance(data, kappa.Ratings):
        return np.repeat(data.codes, data.repeats, axis=0)
    # The j-th rating of an item is the first category whose running count passes j.
    running = data.counts.cumsum(axis=1)
    places = np.arange(running.max())
    codes = np.array([np.searchsorted(row, places, side="right") for row in running])
    return np.where(codes < len(data.categories), codes, -1)
