"""Take the data out of a message, and leave the words that were around them."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.problems import Cause, Choice, problem
from bot.reading import cells
from bot.reading.contingency import FOURFOLD, LARGEST_CODE
from bot.reading.prose import lists, markup
from bot.reading.prose.cell_names import CELL_KINDS, named_figures_in
from bot.reading.prose.figures import figure_tokens, numbers_in
from bot.reading.prose.tokens import (
    CHAT,
    LONGEST_MESSAGE,
    NUMBER,
    Token,
    has,
    tidied,
    without_dates,
    words_of,
)
from bot.reading.prose.wishes import statistics_in
from bot.reading.typed.keyed import named_figures
from bot.reading.typed.numbers import is_square, number_rows

_WITHIN_A_RUN = re.compile(r"[\s,;/|\[\](){}-]*")
_DASHED = re.compile(r"\d+(?: ?- ?\d+){3,}|\d+(?:-| - )\d+[\s,;/]+\d+(?:-| - )\d+")
_YEARS = range(1900, 2101)
_NEAR = 2  # tokens, between a word such as "pages" and its numbers


@dataclass(frozen=True)
class Extract:
    data: str
    around: str = ""
    has_total: bool = False  # The data hold the total that an option gave.


def extract(message: str, total: str | None = None, is_table: bool = False) -> Extract:
    """The data among the words. `total` and `is_table` are what the user's options say."""
    if len(message) > LONGEST_MESSAGE:
        return Extract(message)
    message = lists.in_lines(markup.plain(message))
    text = tidied(message)
    if not re.search(r"[^\W\d_]|[-?!:¿¡\"+]|^\d+[.)] |\d[/.]\d+[/.]", text) or _is_keyed(text):
        return Extract(text.strip("¿?!¡ ") if _is_keyed(text) else message)
    tokens = figure_tokens(text)
    if named := named_figures_in(tokens, total):
        data = " ".join(f"{name}={value}" for name, value in named.items())
        return Extract(data, statistics_in(text), has_total=True)
    if keyed := _keyed_part(text, tokens):
        return keyed
    run = _run(text, tokens)
    table = _table(text, tokens, run, is_table) if run else None
    return table or _without_chat_lines(message, text)


def _is_keyed(text: str) -> bool:
    names = named_figures(text.strip("¿?!¡ ")) or {}
    return bool(names.keys() & {"a", "b", "c", "d", "po", "pe", "yes1", "yes2"})


def _keyed_part(text: str, tokens: Sequence[Token]) -> Extract | None:
    """a=20 b=5 c=10 d=15, among words that hold no other figure."""
    pair = r"(?<!\w)(?:[abcdасn]|yes[12]|both|agree) ?[=:] ?\d[\d.,]*"
    found = re.search(rf"{pair}(?:(?:[\s,;]|\b\w{{1,3}} (?!=))*{pair}){{3,}}", text, re.IGNORECASE)
    if not found or any(not found.start() <= n.start < found.end() for n in numbers_in(tokens)):
        return None
    pairs = re.findall(pair, found[0], re.IGNORECASE)
    return Extract(" ".join(pairs), f"{text[: found.start()]} {text[found.end() :]}")


def _run(text: str, tokens: Sequence[Token]) -> list[Token]:
    """The one unbroken run of four or more numbers; empty if any other number is unexplained."""
    numbers = numbers_in(tokens)
    if len({"%" in number.text for number in numbers}) > 1:  # 99% is a wish, beside counts.
        numbers = [
            number
            for number in numbers
            if number.text.rstrip(" %") not in ("90", "95", "99") or "%" not in number.text
        ]
    runs: list[list[Token]] = []
    for number in numbers:
        if runs and _continues(text, tokens, runs[-1], number):
            runs[-1].append(number)
        else:
            runs.append([number])
    longest = max(runs, key=len, default=[])
    total = sum(number.count or 0 for number in longest)
    explained = (total, 2, math.isqrt(len(longest)))  # the items, raters and categories
    others = [number for number in numbers if number not in longest]
    return (
        longest
        if len(longest) >= FOURFOLD and all(each.count in explained for each in others)
        else []
    )


def _continues(text: str, tokens: Sequence[Token], run: Sequence[Token], number: Token) -> bool:
    between = text[run[-1].end : number.start]
    if _WITHIN_A_RUN.fullmatch(between):
        return True
    words = [
        each for each in tokens if run[-1].end <= each.start < number.start and each.text != ","
    ]
    return len(run) > 1 and len(words) == 1 and words[0].is_("and")


def _table(
    text: str, tokens: Sequence[Token], run: Sequence[Token], is_table: bool
) -> Extract | None:
    """None where the run is only part of some lines of data."""
    start, end = run[0].start, run[-1].end
    outside = [token for token in tokens if not start <= token.start < end]
    parts = re.split(r"[^\W\d_]+|&", text[start:end])
    are_lists = all(len(re.findall(r"\d+", part)) > 2 for part in parts)
    if re.search(r"\b(?:vs|versus)\b", text[start:end], re.IGNORECASE) and all(
        map(_is_counts, parts)
    ):
        raise problem(Cause.BAD_COMPARISON)
    data = (" / " if are_lists else ",").join(part.strip(" ,") for part in parts)
    data = re.sub(r"(?<=\d) ?- ?(?=\d)", " ", data) if _DASHED.fullmatch(data) else data
    rows = number_rows(data)
    if has(outside, *CELL_KINDS - {"no", "yes"}) or _has_header(text, start, rows):
        return None
    if (rows and "\n" in data and not is_square(rows)) or _heads_lists(run, text[end:]):
        return None
    if not is_table and any(token.text.isalpha() for token in outside):
        _require_counts(tokens, run, outside, data)
    return Extract(data, f"{text[:start]} {text[end:]}")


def _is_counts(text: str) -> bool:
    """Whether it is a table by itself, and no list of ratings."""
    counts = [cells.amount(word) or 0 for word in re.findall(r"\d+", text)]
    return len(counts) == FOURFOLD and max(counts) > LARGEST_CODE


def _heads_lists(run: Sequence[Token], below: str) -> bool:
    """Whether the run numbers the items of the lines below it."""
    lengths = [len(line.rpartition(":")[2].split()) for line in below.splitlines()[1:]]
    are_as_long = len(lengths) > 1 and len(set(lengths)) == 1 and lengths[0] - len(run) in (0, 1)
    return are_as_long and all(b.count == (a.count or 0) + 1 for a, b in pairwise(run))


def _has_header(text: str, start: int, rows: list[list[str]] | None) -> bool:
    """Whether words on the run's own lines, or just above, name its rows or columns."""
    *above, beside = text[:start].split("\n")
    if not rows or len(rows) < 2 or not above:
        return False
    words = figure_tokens(above[-1])
    is_named = not has(words, *CHAT - {"filler"}, "exercise_number") and not above[-1].endswith(
        ("?", ":")
    )
    return is_named and not beside and len(above[-1].split()) - len(rows[0]) in (0, 1)


def _require_counts(
    tokens: Sequence[Token], run: Sequence[Token], outside: Sequence[Token], data: str
) -> None:
    """Refuse a list of pages or items, and ask about what could be one."""
    counts, first = [number.count or 0 for number in run], tokens.index(run[0])
    is_meant = has(outside, "kappa", "cue", "agreement", "rater", "exercise_number")
    is_list = has(tokens[max(0, first - _NEAR) : first], "list") or all(n in _YEARS for n in counts)
    is_rising = all(a < b for a, b in pairwise(counts))
    is_chat = all(each.kinds & CHAT or not each.text.isalpha() for each in outside)
    may_reorder = has(outside, "yes") and has(outside, "no") and "\n" not in data
    is_chat |= has(outside, "greeting", "thanks", "question") and not (
        is_rising or has(outside, "list")
    )
    has_total = any(number.count == sum(counts) for number in numbers_in(outside))
    if not may_reorder and (has_total or ((is_meant or is_chat) and not is_list)):
        return
    is_square_run = math.isqrt(len(counts)) ** 2 == len(counts)
    if not is_square_run or (is_list and (is_rising or not is_meant)):
        raise problem(Cause.UNREADABLE)
    raise problem(Cause.IS_TABLE, Choice({"layout": "table"}, "yes"), example=data)


def _without_chat_lines(message: str, text: str) -> Extract:
    """The data without a greeting above them or a question below."""
    written = message.splitlines()
    lines = [line for line in written if line.strip()]
    around = []
    for end in (0, -1):
        while len(lines) > 1 and _is_chat(lines[end], lines[1:] if end == 0 else lines[:-1]):
            around.append(lines.pop(end))
    if len(lines) == 1 and without_dates(text) != text:
        raise problem(Cause.UNREADABLE)
    if len(lines) == 1:  # It may be a word problem.
        around.append(statistics_in(tidied(lines[0])))
    return Extract("\n".join(lists.with_names(lines)), "\n".join(around))


def _is_chat(line: str, others: Sequence[str]) -> bool:
    tokens = figure_tokens(tidied(line))
    marks = [token for token in tokens if token.is_("exercise_number")]
    is_spoken = has(tokens, "greeting", "thanks", "please", "question", "kappa", "cue")
    is_spoken |= has(tokens, "weighted", "unweighted", "linear", "quadratic")
    is_spoken |= len(marks) == 1 or (line.rstrip().endswith("?") and not re.search("[\t;|]", line))
    is_spoken |= ":" not in line and has(tokens, "filler") and all(":" in each for each in others)
    own = {word for token in tokens if not token.is_("filler") for word in words_of(token.text)}
    shared = {word for word in own & set(words_of(" ".join(others))) if word.isalpha()}
    is_header = len(re.split(r"[\s,;|]+", line.strip())) == len(
        re.split(r"[\s,;|]+", others[0].strip())
    )
    is_header &= any(not token.kinds and token.text.isalpha() for token in tokens) and not marks
    is_header &= not line.rstrip().endswith(("?", "!", ":"))
    return is_spoken and not (has(tokens, NUMBER) or shared or is_header)
