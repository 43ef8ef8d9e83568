"""Read a student's table and answer from a message, or a class's from a file."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import kappa
from bot.classroom.slips import Answer
from bot.options import Options
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile, cells, headers, read_message
from bot.reading.column import Column
from bot.reading.formats import grids
from bot.reading.frame import Frame
from bot.reading.proposing.sources import extent_of
from bot.reading.prose.tokens import tidied, tokens_of
from kappa.samples import samples
from kappa.study import Study

_MOST_STUDENTS = 5000
_VALUE = r"[+-]?[\d.,]*\d(?: ?/ ?[\d.,]*\d| ?%)?"
_FIGURE = re.compile(
    rf"(?:\b(kappa|κ|k|каппа|p[_ ]?[o0]|p[_ ]?e)\s*(?:[=≈:]|is\b)|(?<![^\W\d])[=≈])\s*({_VALUE})",
    re.IGNORECASE,
)
_NAMED = re.compile(
    r"\b(kappa|κ|k|каппа|p[_ ]?[o0]|p[_ ]?e)\b\s*(?:[=≈:]|is\b|(?=-?[\d.]))", re.IGNORECASE
)
_RESULT = re.compile(rf"\s*((?>{_VALUE}))(?! ?[-+*×x·/] ?[\d(.])")  # and not a step towards one
_FEWEST_PLACES = 2  # in homework, where 0.6 must not pass for 0.56
_MARKING_WORDS = {"score", "points", "feedback", "total"}  # in the columns that a form adds
_ASKED = ("po", "pe", "kappa")
_CELLS = "abcd"


@dataclass(frozen=True)
class StudentWork:
    """`table` is None, or `answers` is empty, where a student's row cannot be read."""

    table: kappa.Table | None
    answers: dict[str, Answer]
    row: Sequence[str] = ()


def typed_work(text: str) -> StudentWork:
    text = "\n".join(map(cells.tidy, text.splitlines()))
    answers = {_figure_name(name): Answer.of(value) for name, value in _FIGURE.findall(text)}
    counts = _FIGURE.sub(" ", text).strip(" ,;\n")
    if not answers or None in answers.values() or not counts:
        raise problem(Cause.BAD_CHECK)
    return StudentWork(table_in(counts, Cause.BAD_CHECK), {n: a for n, a in answers.items() if a})


def three_figures(text: str) -> dict[str, Answer] | None:
    """pₒ, pₑ and κ: by name, each at the end of its working, or in that order."""
    text = cells.tidy(text)
    _, *parts = _NAMED.split(text)
    named = {
        _figure_name(name): found[1]
        for name, working in zip(parts[::2], parts[1::2], strict=True)
        if (found := _RESULT.match(re.split("[=≈]", working)[-1]))
    }
    bare = re.findall(
        r"[^\s;]*[^\s;,]", re.sub(r",(?=\d*\.)", " ", re.sub(r" ?([/%]) ?(?<!% )", r"\1", text))
    )
    values = named or (dict(zip(_ASKED, bare, strict=True)) if len(bare) == len(_ASKED) else {})
    answers = {name: answer for name, value in values.items() if (answer := Answer.of(value))}
    if len(answers) < len(_ASKED) or any(abs(answer.value) > 1 for answer in answers.values()):
        return None
    return {
        name: replace(own, places=max(own.places, _FEWEST_PLACES)) for name, own in answers.items()
    }


def table_in(text: str, otherwise: Cause) -> kappa.Table:
    try:
        data = read_message(text, Options()).settled().data
    except Problem as error:
        if error.choices or error.cause is Cause.UNREADABLE:
            raise problem(otherwise) from error
        raise
    found = samples(data) if isinstance(data, Study) else [data]
    return _table(found[0].data if found else None, otherwise)


def _table(data: object, otherwise: Cause) -> kappa.Table:
    if isinstance(data, kappa.Ratings) and data.raters == 2:
        return data.table()
    if not isinstance(data, kappa.Table):
        raise problem(otherwise)
    return data


def class_work(file: LocalFile, shared: kappa.Table | None) -> tuple[list[str], list[StudentWork]]:
    """The file's column names, and each row's work: on the `shared` table, or else on its own."""
    found = grids(file)
    extents = (
        extent_of(grid, at, Options(), keeps_last_rows=True) for at, grid in enumerate(found)
    )
    extent = next(filter(None, extents), None)
    if extent is None or extent.source.stop > _MOST_STUDENTS:
        raise problem(Cause.BAD_CHECK)
    frame = Frame(found, [extent.source])
    counts, figures = _columns(frame.columns)
    if not (counts or shared):
        raise problem(Cause.BAD_CHECK)

    def work(row: int) -> StudentWork:
        given = {name: Answer.of(column.cells[row]) for name, column in figures.items()}
        try:
            table = shared or table_in(
                " ".join(column.cells[row] for column in counts), Cause.BAD_CHECK
            )
        except Problem:
            table = None
        texts = [column.cells[row] for column in frame.columns]
        return StudentWork(table, {name: answer for name, answer in given.items() if answer}, texts)

    return frame.names, [work(row) for row in range(len(frame.columns[0].cells.codes))]


def _columns(columns: Sequence[Column]) -> tuple[list[Column], dict[str, Column]]:
    """By their names where they have the usual ones, and otherwise by what they hold."""
    columns = [
        c
        for c in columns
        if not (_MARKING_WORDS & set(headers.words(c.name)[-1:] + headers.words(c.name)[:1]))
    ]
    named = {"".join(headers.words(column.name)): column for column in columns}
    asked = {column: _figure_asked(column.name) for column in columns}
    figures = {name: column for column, name in reversed(asked.items()) if name}
    rest = [column for column in columns if column not in figures.values()]
    decimals = [c for c in rest if (c.numbers % 1 > 0).any() or "%" in c.cells[0]]
    worded = [column for column in rest if column.hints & headers.Hint.LABEL]
    answer = figures.get("kappa") or next(iter(worded + decimals[-1:]), None)
    rest = [column for column in rest if column is not answer]
    counts = [named[name] for name in _CELLS if name in named]
    if len(counts) < len(_CELLS):
        people = headers.Hint.ITEM | headers.Hint.STUDENT | headers.Hint.TOTAL
        counts = [c for c in rest if c.is_count and not c.hints & people]
        starts_with_ids = len(counts) - 1 in (2 * 2, 3 * 3) and counts[0].index == 0
        counts = counts[1:] if starts_with_ids else counts
    if len(counts) < len(_CELLS) or math.isqrt(len(counts)) ** 2 != len(counts):
        counts = [
            c for c in rest if re.fullmatch(r"[\d\s,;/|\[\]]{7,}", c.cells[0]) and not c.is_numeric
        ][:1]
    if answer is None:
        raise problem(Cause.BAD_CHECK)
    return counts, {"kappa": answer, **figures}


def _figure_asked(heading: str) -> str | None:
    """By a form's question, such as "What is the expected agreement?"."""
    tokens = tokens_of(tidied(heading.replace("_", "")[:200]))
    kinds = {"po": "observed", "pe": "expected", "kappa": "kappa"}
    return next((name for token in tokens for name, kind in kinds.items() if token.is_(kind)), None)


def _figure_name(written: str) -> str:
    name = re.sub("[_ ]", "", written.lower()).replace("0", "o")
    return name if name in ("po", "pe") else "kappa"
