"""A simulated study of each format, layout and design, at any size."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from benchmarks.library import WORDS, panel


def as_csv(frame):
    return [("ratings.csv", frame.to_csv(index=False).encode())]


@dataclass(frozen=True)
class Study:
    usual_size: int
    frame: Callable[[int], pd.DataFrame]
    files: Callable[[pd.DataFrame], list[tuple[str, bytes]]] = as_csv
    caption: str = ""
    arguments: dict | None = field(default_factory=dict)  # of `kappa.agreement`, if it takes it


def wide(ratings):
    return pd.DataFrame(ratings).add_prefix("coder ")


def words(items, raters=2):
    return wide(WORDS[panel(items, raters, k=3)])


def long(frame, **more):
    rows = frame.rename_axis("item").reset_index()
    return rows.melt("item", var_name="rater", value_name="label").dropna().assign(**more)


def measured(items, raters, missing=0.0):
    chance = np.random.default_rng(items)
    values = chance.normal(50, 9, (items, 1)) + chance.normal(0, 3, (items, raters))
    return wide(np.where(chance.random(values.shape) < missing, np.nan, values.round(2)))


def variables(count):
    ratings = panel(200 * count, 2, k=3).reshape(count, 200, 2)
    return pd.concat(long(wide(WORDS[each]), variable=f"q{n}") for n, each in enumerate(ratings))


def code_sets(items):
    first, second = (panel(items + shift, 2)[:items] for shift in (0, 1))
    return wide(np.where(first < second, WORDS[first] + "; " + WORDS[second], WORDS[first]))


def votes(items):
    ratings = panel(items, 5, k=3)
    return pd.DataFrame({word: (ratings == at).sum(axis=1) for at, word in enumerate(WORDS[:3])})


def saved_by(method, name):
    def files(frame):
        getattr(frame, method)(stream := io.BytesIO(), index=False)
        return [(name, stream.getvalue())]

    return files


def as_json_lines(frame):
    return [("ratings.jsonl", frame.to_json(orient="records", lines=True).encode())]


def per_rater(frame):
    own = {name: frame[name].rename("label").rename_axis("id") for name in frame}
    return [(f"{name}.csv", labels.to_csv().encode()) for name, labels in own.items()]


def raters_in_rows(frame):
    return as_csv(frame.T.add_prefix("Q").rename_axis("rater").reset_index())


LONG = {"item": "item", "rater": "rater", "label": "label"}
STUDIES = {
    "CSV, items": Study(10_000, words),
    "XLSX, items": Study(5000, words, saved_by("to_excel", "ratings.xlsx")),
    "Parquet, items": Study(10_000, words, saved_by("to_parquet", "ratings.parquet")),
    "JSON Lines, items": Study(5000, words, as_json_lines),
    "Long form, items": Study(10_000, lambda n: long(words(n, 3)), arguments=LONG),
    "A file per rater, items": Study(10_000, words, per_rater),
    "Raters in rows, items": Study(100, lambda n: words(n, 20), raters_in_rows),
    "Votes per category, items": Study(10_000, votes, arguments=None),
    "Raters": Study(6, lambda n: words(1000, n)),
    "Categories": Study(20, lambda n: wide(panel(5000, 2, k=n)).astype(str).radd("c")),
    "Variables in a column": Study(12, variables, arguments=None),
    "Ordered scores, items": Study(5000, lambda n: wide(panel(n, 4) + 1), caption="level=ordinal", arguments={"level": "ordinal"}),
    "Sets of codes, items": Study(2000, code_sets, arguments=None),
    "Measurements, items": Study(5000, lambda n: measured(n, 2)),
    "Measurements with gaps, items": Study(1000, lambda n: measured(n, 4, missing=0.2)),
    "Groups": Study(4, lambda n: words(5000).assign(site=[f"s{at % n}" for at in range(5000)]), caption="by site", arguments={"by": "site"}),
    "Clusters": Study(200, lambda n: words(5 * n).assign(patient=np.arange(5 * n) // 5), caption="cluster=patient", arguments={"cluster": "patient"}),
    "Two occasions, items": Study(1000, lambda n: pd.concat(long(words(n + at, 3)[:n], session=at) for at in (1, 2)), arguments=LONG | {"occasion": "session"}),
    "Students and a key": Study(30, lambda n: words(50, n + 1).rename(columns={"coder 0": "key"}), arguments={"key": "key"}),
}  # fmt: skip
