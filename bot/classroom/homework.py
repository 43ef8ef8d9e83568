"""Read a student's table and answer from a message, or a class's from a file."""

import math
import re
import string
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

import kappa
from bot.classroom.slips import Answer
from bot.options import Options
from bot.problems import Cause, Problem, problem
from bot.reading import LocalFile, cells, headers, read_message
from bot.reading.column import Column
from bot.reading.contingency import FOURFOLD
from bot.reading.formats import grids
from bot.reading.frame import Frame
from bot.reading.proposing.sources import extent_of
from bot.reading.prose.tokens import tidied, tokens_of
from bot.reading.shares import most_of
from kappa.samples import samples
from kappa.study import Study

_MOST_STUDENTS = 5000
_VALUE = r"[+-]?[\d.,]*\d(?: ?/ ?[\d.,]*\d| ?%)?"
_NAME = r"kappa|κ|k|каппа|p[_ ]?[o0]|p[_ ]?e"
# pₒ − pₑ and 1 − pₑ are steps towards κ, and not pₑ.
_STEP = r"\(?(?:\bp[_ ]?[o0]|(?<![\d.,])1) ?- ?p[_ ]?e\)?"
_WORKING = r"[(-]*[\d.,]*\d ?%?\)*(?: ?[-+*×x·/] ?\(*[\d.,]*\d\)*)*"
_FIGURE = re.compile(
    rf"(?:({_STEP}|\b(?:{_NAME}))\s*(?:[=≈:]|is\b)|(?<![^\W\d])[=≈])"
    rf"\s*(?:{_WORKING} ?[=≈] ?)*({_VALUE})",
    re.IGNORECASE,
)
_NAMED = re.compile(
    rf"((?<![/(]){_STEP}|\b(?:{_NAME})\b)\s*(?:[=≈:]|is\b|(?=-?[\d.]))", re.IGNORECASE
)
_RESULT = re.compile(rf"\s*((?>{_VALUE}))(?! ?[-+*×x·/] ?[\d(.])")  # and not a step towards one
# The formula written out, and 1 − pₒ: they name figures without giving them.
_BYWAYS = re.compile(
    r"\(p[_ ]?[o0] ?- ?p[_ ]?e\) ?/ ?\(1 ?- ?p[_ ]?e\) ?[=≈]"
    rf"|(?<=[\s,;])1 ?- ?p[_ ]?[o0] ?[=≈] ?(?:{_WORKING} ?[=≈] ?)*{_VALUE}",
    re.IGNORECASE,
)
_NEXT_LABEL = re.compile(r"[\s,;.]+[^\W\d]")  # as in SE=0.09
_FEWEST_PLACES = 2  # in homework, where 0.6 must not pass for 0.56
_MARKING_WORDS = {
    "score",
    "points",
    "feedback",
    "total",
    "grade",
}  # in the columns that a form adds
_ASKED = ("po", "pe", "kappa")


@dataclass(frozen=True)
class StudentWork:
    """`table` is None, or `answers` is empty, where a student's row cannot be read."""

    table: kappa.Table | None
    answers: dict[str, Answer]
    row: Sequence[str] = ()


def typed_work(text: str) -> StudentWork:
    text = _BYWAYS.sub("", "\n".join(map(cells.tidy, text.splitlines())))
    # A figure with no name is κ only if none is called so.
    found = sorted(_FIGURE.findall(text), key=lambda each: bool(each[0]))
    given = [(_figure_name(name), value) for name, value in found]
    answers = {name: Answer.of(value) for name, value in given if name in _ASKED}
    counts = _FIGURE.sub(" ", text).strip(" ,;\n")
    if not answers or None in answers.values() or not counts:
        raise problem(Cause.BAD_CHECK)
    return StudentWork(table_in(counts, Cause.BAD_CHECK), {n: a for n, a in answers.items() if a})


def three_figures(text: str) -> dict[str, Answer] | None:
    """pₒ, pₑ and κ: by name, each at the end of its working, or in that order."""
    text = _BYWAYS.sub("", cells.tidy(text))
    _, *parts = _NAMED.split(text)
    named = {
        _figure_name(name): result
        for name, working in zip(parts[::2], parts[1::2], strict=True)
        if _figure_name(name) in _ASKED and (result := _result_of(working))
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


def _result_of(working: str) -> str | None:
    """The figure after its last equals sign, or before whatever else is worked out next."""
    result = None
    for step in re.split("[=≈]", working):
        result = _RESULT.match(step)
        if result and _NEXT_LABEL.match(step, result.end()):
            break
    return result[1] if result else None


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
        given = {name: _answer_in(column, row) for name, column in figures.items()}
        table, typed = shared, [column.cells[row].strip() for column in counts]
        if table is None and all(typed):
            with suppress(Problem):
                table = table_in(" ".join(typed), Cause.BAD_CHECK)
        texts = [column.cells[row] for column in frame.columns]
        answers = {name: answer for name, answer in given.items() if answer}
        return StudentWork(table, answers if len(answers) == len(given) else {}, texts)

    return frame.names, [work(row) for row in range(len(frame.columns[0].cells.codes))]


def _answer_in(column: Column, row: int) -> Answer | None:
    """Under a heading with a percent sign, 82 is 82%."""
    text = column.cells[row]
    answer = Answer.of(text)
    is_percent = answer and "%" in column.name and abs(answer.value) > 1
    return Answer.of(f"{text}%") if is_percent else answer


def _columns(columns: Sequence[Column]) -> tuple[list[Column], dict[str, Column]]:
    """By their names where they have the usual ones, and otherwise by what they hold."""
    columns = [
        c
        for c in columns
        if not (_MARKING_WORDS & set(headers.words(c.name)[-1:] + headers.words(c.name)[:1]))
    ]
    figures = _figure_columns(columns)
    rest = [column for column in columns if column not in figures.values()]
    decimals = [c for c in rest if (c.numbers % 1 > 0).any() or "%" in c.cells[0]]
    worded = [column for column in rest if column.hints & headers.Hint.LABEL]
    answer = figures.get("kappa") or next(iter(worded + decimals[-1:]), None)
    rest = [column for column in rest if column is not answer]
    counts = _lettered(rest)
    if len(counts) < FOURFOLD:
        people = headers.Hint.ITEM | headers.Hint.STUDENT | headers.Hint.TOTAL
        counts = [c for c in rest if c.is_count and not c.hints & people]
        starts_with_ids = len(counts) - 1 in (2 * 2, 3 * 3) and counts[0].index == 0
        counts = counts[1:] if starts_with_ids else counts
    if len(counts) < FOURFOLD or math.isqrt(len(counts)) ** 2 != len(counts):
        counts = [
            c for c in rest if re.fullmatch(r"[\d\s,;/|\[\]]{7,}", c.cells[0]) and not c.is_numeric
        ][:1]
    if answer is None:
        raise problem(Cause.BAD_CHECK)
    return counts, {"kappa": answer, **figures}


def _lettered(columns: Sequence[Column]) -> list[Column]:
    """The columns a, b, c and so on, as far as they fill a square."""
    named = {"".join(headers.words(column.name)): column for column in columns}
    run = [named[letter] for letter in takewhile(named.__contains__, string.ascii_lowercase)]
    return run[: math.isqrt(len(run)) ** 2]


def _figure_columns(columns: Sequence[Column]) -> dict[str, Column]:
    """Each figure's column. A heading that mentions several asks for one that no other does."""
    mentions = {column: _figures_in(column.name) for column in columns if _holds_figures(column)}
    figures: dict[str, Column] = {}
    for column in sorted(mentions, key=lambda column: len(mentions[column])):
        if name := next((name for name in mentions[column] if name not in figures), None):
            figures[name] = column
    return figures


def _holds_figures(column: Column) -> bool:
    """Whether most of its cells are figures, and it is no step such as 1 − pe."""
    is_step = re.fullmatch(_STEP, cells.tidy(column.name), re.IGNORECASE)
    return not is_step and most_of(map(Answer.of, filter(str.strip, column.cells.tolist())))


def _figures_in(heading: str) -> list[str]:
    """In a form's question, such as "What is the expected agreement?"."""
    tokens = tokens_of(tidied(heading.replace("_", "")[:200]))
    kinds = {"po": "observed", "pe": "expected", "kappa": "kappa"}
    found = (name for token in tokens for name, kind in kinds.items() if token.is_(kind))
    return sorted(dict.fromkeys(found), key=lambda name: name != "kappa")


def _figure_name(written: str) -> str:
    name = re.sub("[_ ]", "", written.lower()).replace("0", "o")
    return name if name in ("po", "pe") or "-" in name else "kappa"
