"""A round's questions, categories and definitions, and how an organiser types them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.limits import MAX_ROUND_CATEGORIES, MAX_ROUND_QUESTIONS
from bot.problems import Cause, problem
from bot.reading import cells

LONGEST_CATEGORY = 60
LONGEST_WORDING = 300  # of a question or a definition
_LEVEL = re.compile(r"\blevel ?= ?(ordinal|nominal)\b", re.IGNORECASE)
_ORDER = re.compile(r"\b(order|categories) ?= ?[\"“«]?([^\"”»]*)[\"”»]?", re.IGNORECASE)
_DEFINITION = re.compile(r"[-•*]? ?(.{1,60}?) ?(?::| = | [-–—] )\s*(\S.*)")
_ASKED = re.compile(r"(.+?(?:\?|:(?= )))\s*(.*)")
_BEFORE_BARE_WORDS = re.compile(r"[^,;<]+ \w+\?(?: \w+){2,}")  # Is it relevant? yes no
_MOST_WORDS = 4  # in a category that follows a colon; a longer phrase is part of a definition


@dataclass(frozen=True)
class Question:
    categories: Sequence[str]
    text: str = ""
    definitions: Sequence[str] = ()  # of each category, if any has one
    is_ordered: bool = False

    def defined(self) -> list[tuple[str, str]]:
        return [each for each in zip(self.categories, self.definitions, strict=False) if each[1]]


def category_list(line: str) -> list[str]:
    """Names split by semicolons, commas or lines, or else by spaces; empty if any repeats."""
    mark = next((mark for mark in ";,\n/" if mark in line), " ")
    names = [name for part in line.split(mark) if (name := cells.tidy(part))]
    return names if len(set(map(cells.normal_form, names))) == len(names) else []


def parse_codebook(text: str, has_items: bool = True) -> tuple[list[Question], list[str]]:
    """The questions at the start of a text, and the lines after them.

    Where items follow, which may ask too, only a question with a wording can have another after it.
    """
    lines = [line.strip() for line in text.strip().splitlines()]
    questions = [_question(lines)]
    while (questions[0].text or not has_items) and _starts_a_question(lines):
        questions.append(_question(lines))
    if any(lines) and not has_items:
        raise problem(Cause.BAD_ROUND)
    if len(questions) > MAX_ROUND_QUESTIONS or not all(map(_fits, questions)):
        raise problem(Cause.BAD_ROUND)
    if len({cells.normal_form(question.text) for question in questions}) < len(questions):
        raise problem(Cause.BAD_ROUND)
    return questions, list(filter(None, lines))


def typed(questions: Sequence[Question]) -> str:
    """The inverse of `parse_codebook`."""
    lines = []
    for question in questions:
        has_commas = any("," in name for name in question.categories)
        mark = " < " if question.is_ordered else "; " if has_commas else ", "
        wording = question.text + ("" if question.text.endswith("?") else ":")
        lines += [wording] if question.text else []
        lines += [mark.join(question.categories), *(": ".join(each) for each in question.defined())]
    return "\n".join(lines)


def _question(lines: list[str]) -> Question:
    """Takes its lines off the list."""
    while lines and not lines[0]:
        del lines[0]
    wording, is_ordinal = "", False
    while lines and (level := _LEVEL.search(lines[0])):
        is_ordinal, lines[0] = level[1].lower() == "ordinal", _LEVEL.sub("", lines[0]).strip()
        lines[:1] = filter(None, lines[:1])
    if lines and lines[0].endswith(("?", ":")) and lines[1:]:
        wording = lines.pop(0).removesuffix(":")
        inner = _question(lines)
        return replace(inner, text=wording, is_ordered=inner.is_ordered or is_ordinal)
    is_asked = bool(lines) and (_asks_on_one_line(lines) or _BEFORE_BARE_WORDS.fullmatch(lines[0]))
    if is_asked and (asked := _ASKED.fullmatch(lines[0])):
        wording, lines[0] = asked[1].removesuffix(":"), asked[2]
    if len(lines) > 1 and all(map(_DEFINITION.fullmatch, lines[:2])) and not wording:
        return _from_definitions(lines, is_ordinal)
    names, is_listed_in_order = _categories(lines.pop(0) if lines else "")
    return Question(names, wording, _definitions(lines, names), is_ordinal or is_listed_in_order)


def _categories(line: str) -> tuple[list[str], bool]:
    if stated := _ORDER.search(line):
        return category_list(stated[2].replace("<", ";")), stated[1].lower() == "order"
    if re.search(r"[^\s,;] ?< ?[^\s=]", line) and not re.search("[,;]", line.replace("0,", "")):
        return category_list(line.replace("<", ";")), True
    return category_list(line), False


def _definitions(lines: list[str], names: Sequence[str]) -> list[str]:
    given: dict[int, str] = {}
    while (at := next((n for n, line in enumerate(lines) if line), None)) is not None:
        found = _DEFINITION.fullmatch(lines[at])
        place = cells.position(found[1], names) if found else None
        if not found or place is None or place in given:
            break
        given[place] = found[2]
        del lines[: at + 1]
    return [given.get(place, "") for place in range(len(names))] if given else []


def _from_definitions(lines: list[str], is_ordered: bool) -> Question:
    pairs = []
    while lines and (found := _DEFINITION.fullmatch(lines[0])):
        pairs.append(found.groups())
        del lines[0]
    names = category_list(";".join(name for name, _ in pairs))
    return Question(names, "", [definition for _, definition in pairs], is_ordered)


def _is_a_list(line: str) -> bool:
    names, _ = _categories(_LEVEL.sub("", line))
    is_separated = re.search("[,;</]", line) and not line.endswith((".", "!", "?"))
    return bool(is_separated and names[1:] and all(len(n.split()) <= _MOST_WORDS for n in names))


def _asks_on_one_line(lines: Sequence[str]) -> bool:
    """ "Tone: kind, harsh" is a question, unless it stands among definitions."""
    asked = _ASKED.fullmatch(lines[0])
    if not asked or not _is_a_list(asked[2]):
        return False
    below = _DEFINITION.fullmatch(lines[1]) if lines[1:] else None
    if below is None or asked[1].endswith("?") or _is_a_list(below[2]):
        return True
    return cells.position(below[1], _categories(asked[2])[0]) is not None


def _starts_a_question(lines: Sequence[str]) -> bool:
    rest = list(filter(None, lines))
    if rest[1:] and _LEVEL.sub("", rest[0]).rstrip().endswith(("?", ":")):
        return _is_a_list(rest[1])
    return bool(rest) and _asks_on_one_line(rest)


def _fits(question: Question) -> bool:
    return (
        2 <= len(question.categories) <= MAX_ROUND_CATEGORIES
        and max(map(len, question.categories)) <= LONGEST_CATEGORY
        and max(map(len, (question.text, *question.definitions))) <= LONGEST_WORDING
    )
