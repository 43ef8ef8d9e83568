"""Lines of R and Python that reproduce a coefficient from x, a table or items × raters.

`{k}` stands for the number of categories.
"""

from typing import NamedTuple


class Snippet(NamedTuple):
    r: str = ""
    python: tuple[str, ...] = ()


_STATSMODELS = "from statsmodels.stats import inter_rater as ir"
_PINGOUIN = "import pandas as pd, pingouin as pg"
_CAC_FUNCTIONS = {
    "fleiss": "fleiss.kappa",
    "gwet": "gwet.ac1",
    "conger": "conger.kappa",
    "bp": "bp.coeff",
}
_ALPHA_WEIGHTS = {"nominal": "unweighted", "interval": "quadratic", "ratio": "ratio"}

COHEN = Snippet("psych::cohen.kappa(x)$kappa", (_STATSMODELS, "print(ir.cohens_kappa(x).kappa)"))
# irr's kappam.light drops every item with a gap, and ours only from the pairs that lack it.
LIGHT = Snippet(
    "mean(combn(ncol(x), 2, function(p) "
    "if (any(complete.cases(x[, p]))) irr::kappa2(x[, p])$value else NA), na.rm = TRUE)"
)
KENDALL = Snippet(
    "irr::kendall(x, correct = TRUE)$value",
    (
        "from scipy.stats import friedmanchisquare",
        "x = x[~np.isnan(x).any(axis=1)]",
        "print(friedmanchisquare(*x).statistic / x.shape[1] / (len(x) - 1))",
    ),
)


def weighted_cohen(weights: str) -> Snippet:
    steps = "abs(row(x) - col(x))" + ("^2" if weights == "quadratic" else "")
    return Snippet(
        f"1 - sum({steps} * x) / sum({steps} * outer(rowSums(x), colSums(x)) / sum(x))",
        (_STATSMODELS, f'print(ir.cohens_kappa(x, wt="{weights}").kappa)'),
    )


def irrcac(method: str, weights: str = "unweighted") -> Snippet:
    function, in_python = _CAC_FUNCTIONS[method], weights.replace("unweighted", "identity")
    return Snippet(
        f'irrCAC::{function}.raw(x, "{weights}", categ.labels = 1:{{k}})$est$coeff.val',
        (
            "import pandas as pd",
            "from irrCAC.raw import CAC",
            f'cac = CAC(pd.DataFrame(x), "{in_python}", list(range(1, {{k}} + 1)))',
            f'print(cac.{method}()["est"]["coefficient_value"])',
        ),
    )


def alpha(level: str) -> Snippet:
    python = (
        "import krippendorff",
        f'print(krippendorff.alpha(x.T, level_of_measurement="{level}"))',
    )
    if level == "ordinal":
        # irr miscounts the pairs of three or more raters unless some rating is missing.
        return Snippet('irr::kripp.alpha(cbind(t(x), NA), "ordinal")$value', python)
    if level in _ALPHA_WEIGHTS:
        weights = _ALPHA_WEIGHTS[level]
        return Snippet(f'irrCAC::krippen.alpha.raw(x, "{weights}")$est$coeff.val', python)
    return Snippet()


def icc(row: int) -> Snippet:
    return Snippet(
        f"psych::ICC(x, lmer = anyNA(x))$results$ICC[{row + 1}]",
        (
            _PINGOUIN,
            'd = pd.DataFrame(x).reset_index().melt("index")',
            f'print(pg.intraclass_corr(d, "index", "variable", "value").ICC[{row}])',
        ),
    )
