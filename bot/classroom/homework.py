"""Read a student's table and answer from a message, or a class's from a file."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import kappa
from bot.classroom.slips import Answer
from bot.options import Options
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile, cells, headers, read_message
from bot.reading.column import Column
from bot.reading.formats import grids
from bot.reading.frame import Frame
from bot.reading.proposing.sources import extent_of
from kappa.samples import samples
from kappa.study import Study

_MOST_STUDENTS = 5000
_FIGURE = re.compile(
    r"(?:\b(kappa|κ|k|каппа|p[_ ]?[o0]|p[_ ]?e)\s*|(?<![^\W\d]))[=≈]\s*([+-]?[\d.,]*\d(?: ?%)?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Work:
    """`table` is None, or `answers` is empty, where a student's row cannot be read."""

    table: kappa.Table | None
    answers: dict[str, Answer]
    row: Sequence[str] = ()


def typed_work(text: str) -> Work:
    text = "\n".join(map(cells.tidy, text.splitlines()))
    answers = {_figure_name(name): Answer.of(value) for name, value in _FIGURE.findall(text)}
    counts = _FIGURE.sub(" ", text).strip(" ,;\n")
    if not answers or None in answers.values() or not counts:
        raise problem(Cause.BAD_CHECK)
    return Work(table_in(counts, Cause.BAD_CHECK), {n: a for n, a in answers.items() if a})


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


def class_work(file: LocalFile) -> tuple[list[str], list[Work]]:
    """The file's column names, and each row's work."""
    found = grids(file)
    extents = (
        extent_of(grid, at, Options(), keeps_last_rows=True) for at, grid in enumerate(found)
    )
    extent = next(filter(None, extents), None)
    if extent is None or extent.source.stop > _MOST_STUDENTS:
        raise problem(Cause.BAD_CHECK)
    frame = Frame(found, [extent.source])
    counts, figures = _columns(frame.columns)

    def work(row: int) -> Work:
        given = {name: Answer.of(column.cells[row]) for name, column in figures.items()}
        try:
            table = table_in(" ".join(column.cells[row] for column in counts), Cause.BAD_CHECK)
        except Problem:
            table = None
        texts = [column.cells[row] for column in frame.columns]
        return Work(table, {name: answer for name, answer in given.items() if answer}, texts)

    return frame.names, [work(row) for row in range(len(frame.columns[0].cells.codes))]


def _columns(columns: Sequence[Column]) -> tuple[list[Column], dict[str, Column]]:
    """By their names where they have the usual ones, and otherwise by what they hold."""
    named = {"".join(headers.words(column.name)): column for column in columns}
    figures: dict[str, Column] = {name: named[name] for name in ("po", "pe") if name in named}
    rest = [column for column in columns if column not in figures.values()]
    decimals = [c for c in rest if (c.numbers % 1 > 0).any() or "%" in c.cells[0]]
    worded = [c for c in rest if {"kappa", "κ", "k", "каппа"} & set(headers.words(c.name))]
    worded += [column for column in rest if column.hints & headers.Hint.LABEL]
    answer = next(iter(worded + decimals[-1:]), None)
    rest = [column for column in rest if column is not answer]
    counts = [named[name] for name in "abcd" if name in named]
    if len(counts) < 4:
        people = headers.Hint.ITEM | headers.Hint.STUDENT | headers.Hint.TOTAL
        counts = [c for c in rest if c.is_count and not c.hints & people]
        counts = counts[1:] if len(counts) in (5, 10) and counts[0].index == 0 else counts
    if len(counts) < 4 or math.isqrt(len(counts)) ** 2 != len(counts):
        counts = [
            c for c in rest if re.fullmatch(r"[\d\s,;/|\[\]]{7,}", c.cells[0]) and not c.is_numeric
        ][:1]
    if answer is None or not counts:
        raise problem(Cause.BAD_CHECK)
    return counts, {"kappa": answer, **figures}


def _figure_name(written: str) -> str:
    name = re.sub("[_ ]", "", written.lower()).replace("0", "o")
    return name if name in ("po", "pe") else "kappa"
