"""Shortcuts through the pipeline, without a front end."""

import csv
import io
import random
import tempfile
from collections import Counter
from pathlib import Path

from python_calamine import CalamineWorkbook

from bot.options import split_options
from bot.pipeline import Job, answer
from bot.preferences import Preferences
from bot.reading import LocalFile


def ask(text="", *files, view="card", part=None, figures=True, **preferences):
    """`files` are CSV texts, bytes, or (name, content) pairs."""
    options, data = split_options(text)
    job = Job(
        data, None, options, Preferences(**preferences), view, part, "r" * 16, "n" * 16, figures
    )
    with tempfile.TemporaryDirectory() as folder:
        local = []
        for at, file in enumerate(files):
            name, content = file if isinstance(file, tuple) else (f"file{at}.csv", file)
            local.append(LocalFile(name, Path(folder) / str(at)))
            local[-1].path.write_bytes(content.encode() if isinstance(content, str) else content)
        return answer(job, local)


def said(*arguments, **more):
    return ask(*arguments, **more).replies[0].plain()


def with_first_choices(text="", *files, **more):
    """The text with the options that take the first choice of up to two questions."""
    for _ in range(2):
        outcome = ask(text, *files, **more | {"figures": False})
        if outcome.status != "question":
            break
        first, newline, rest = text.partition("\n")
        text = f"{first} {outcome.figures['choices'][0]['options']}{newline}{rest}"
    return text


def accepted(text="", *files, **more):
    outcome = ask(text, *files, **more)
    if outcome.status != "question":
        return outcome
    return ask(with_first_choices(text, *files, **more), *files, **more)


def results(*arguments, **more):
    outcome = accepted(*arguments, **more)
    assert outcome.status == "result", outcome.replies[0].plain()
    return outcome.figures["results"]


def result(*arguments, **more):
    first = results(*arguments, **more)[0]
    return first | first["stats"]


def readings(text="", *files, taps=3):
    """The results of every reading that the choices lead to: just one, if nothing is asked."""
    outcome = ask(text, *files)
    if outcome.status == "result":
        yield outcome.figures["results"]
    for choice in outcome.figures.get("choices", ()) if taps else ():
        yield from readings(f"{text} {choice['options']}", *files, taps=taps - 1)


def as_csv(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def sheets_of(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def study(items, raters, categories, seed=0, skill=0.7):
    """Items × raters, each rater right with chance `skill` and otherwise guessing."""
    chance = random.Random(seed)
    truths = [chance.choice(categories) for _ in range(items)]
    return [
        [truth if chance.random() < skill else chance.choice(categories) for _ in range(raters)]
        for truth in truths
    ]


def plain_kappa(rows):
    """Cohen's or Fleiss's kappa straight from the textbook, sharing no code with the product."""
    n, raters = len(rows), len(rows[0])
    agreeing = sum(c * (c - 1) for row in rows for c in Counter(row).values())
    observed = agreeing / (n * raters * (raters - 1))
    if raters == 2:
        first, second = (Counter(column) for column in zip(*rows, strict=True))
        expected = sum(first[label] * second[label] for label in first) / n**2
    else:
        uses = Counter(label for row in rows for label in row)
        expected = sum((used / (n * raters)) ** 2 for used in uses.values())
    return (observed - expected) / (1 - expected)
