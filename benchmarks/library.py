"""The library and the terminal against statsmodels, scikit-learn, krippendorff and SciPy."""

import subprocess
import sys
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
from scipy.stats import bootstrap
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, cohens_kappa, fleiss_kappa

import kappa
from benchmarks.timing import print_row, seconds

WORDS = np.array(["include", "exclude", "maybe", "duplicate", "unclear"])


def panel(items, raters, k=5):
    random = np.random.default_rng(items)
    truth, guess = random.integers(k, size=(items, 1)), random.integers(k, size=(items, raters))
    return np.where(random.random((items, raters)) < 0.75, truth, guess)


def race(work, peer, theirs, ours, repeats=1, rounds=5, tolerance=1e-9):
    np.testing.assert_allclose(ours(), theirs(), atol=tolerance)
    times = [(seconds(theirs, repeats), seconds(ours, repeats)) for _ in range(rounds)]
    print_row(work, peer, *zip(*times, strict=True))


def two_raters(work, first, second, **how):
    def ours():
        return kappa.cohen(kappa.crosstab(first, second)).value

    race(work, "scikit-learn", lambda: cohen_kappa_score(first, second), ours, **how)


def process(*command):
    return subprocess.run(command, check=True, capture_output=True).returncode


def compare():
    table = [[40, 10], [5, 45]]
    race(
        "`kappa.cohen` on a table",
        "statsmodels",
        lambda: cohens_kappa(table).kappa,
        lambda: kappa.cohen(table).value,
        2000,
    )
    two_raters("Two raters, 100 integers", *panel(100, 2).T.copy(), repeats=200)
    two_raters("Two raters, 1,000,000 integers", *panel(10**6, 2).T.copy())
    two_raters("Two raters, 1,000,000 words in lists", *WORDS[panel(10**6, 2).T].tolist(), rounds=3)
    two_raters("Two raters, 1,000,000 words in arrays", *WORDS[panel(10**6, 2).T], rounds=3)
    frame = pd.DataFrame(WORDS[panel(10**6, 2)])
    two_raters("Two raters, 1,000,000 words in a DataFrame", frame[0], frame[1], rounds=3)
    many = panel(100_000, 5)
    race(
        "Fleiss, 100,000 × 5",
        "statsmodels",
        lambda: fleiss_kappa(aggregate_raters(many)[0]),
        lambda: kappa.fleiss(many).value,
    )
    gaps = np.where(np.random.default_rng(0).random(many.shape) < 0.2, np.nan, many)
    race(
        "Alpha with gaps, 100,000 × 5",
        "krippendorff",
        lambda: krippendorff.alpha(gaps.T, level_of_measurement="nominal"),
        lambda: kappa.krippendorff(gaps).value,
    )
    pair = tuple(panel(10_000, 2).T.copy())
    how = {
        "n_resamples": 2000,
        "paired": True,
        "vectorized": False,
        "method": "percentile",
        "rng": 0,
    }
    race(
        "2,000 bootstrap resamples of 10,000 items",
        "SciPy with scikit-learn",
        lambda: tuple(bootstrap(pair, cohen_kappa_score, **how).confidence_interval),
        lambda: kappa.cohen(kappa.crosstab(*pair)).interval(method="bca"),
        rounds=1,
        tolerance=0.003,
    )
    race(
        '`kappa-bot ask "40 10 5 45"`, whole process',
        "importing scikit-learn",
        lambda: process(sys.executable, "-c", "from sklearn.metrics import cohen_kappa_score"),
        lambda: process(Path(sys.executable).with_name("kappa-bot"), "ask", "40 10 5 45"),
    )
