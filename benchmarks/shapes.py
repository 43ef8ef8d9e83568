"""Files of each shape that is timed. Each is named after the baseline's function that reads it.

The wide ones differ at each turn, so that nothing that a worker remembers can help.
"""

import numpy as np

from benchmarks import library
from benchmarks.library import WORDS


def as_csv(header, rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header, *rows]).encode()


def with_ids(header, ratings):
    return as_csv(["id", *header], ([f"R{n:06}", *row] for n, row in enumerate(ratings.tolist())))


def pair(turn=0):
    return with_ids(["reviewer 1", "reviewer 2"], WORDS[library.panel(850_000, 2, k=3)])


def variables(turn=0):
    header = [f"code{120 * turn + n}_rater{rater}" for n in range(120) for rater in (1, 2)]
    return with_ids(header, library.panel(500 * 120 + turn, 2, k=2)[turn:].reshape(500, 240))


def students(turn=0):
    answers = library.panel(50, 301, k=4)
    return with_ids(
        ["key", *(f"student {300 * turn + n}" for n in range(300))], np.array(list("ABCD"))[answers]
    )


def crowd(turn=0):
    labels, chance = WORDS[library.panel(20_000, 3)].tolist(), np.random.default_rng(0)
    rows = (
        [f"i{item}", f"w{rater}", label]
        for item, own in enumerate(labels)
        for rater, label in zip(chance.choice(500, 3, replace=False), own, strict=True)
    )
    return as_csv(["item", "rater", "label"], rows)


def panel(turn=0):
    return with_ids([f"rater {n}" for n in range(6)], WORDS[library.panel(200_000, 6)])


def measurements(turn=0):
    chance = np.random.default_rng(0)
    values = chance.normal(120, 15, (850_000, 1)) + chance.normal(0, 5, (850_000, 2))
    return with_ids(["observer 1", "observer 2"], values.round(3))


SHAPES = {
    "20 MB, 850,000 items, two raters": pair,
    "500 items × 120 variables": variables,
    "A key and 300 students, 50 questions": students,
    "20,000 items, 3 of 500 raters each": crowd,
    "200,000 items × 6 raters": panel,
    "850,000 pairs of measurements": measurements,
}
