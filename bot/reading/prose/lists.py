"""Lists as people write them down → a line for each, with a colon after any name."""

import re
from collections.abc import Sequence

from bot.reading.prose.figures import figure_tokens
from bot.reading.prose.tokens import has

_NUMBERED = re.compile(r"\s*\(?(\d+)[.)]\s+(\S+[\s,;]+\S.*)")
_AFTERTHOUGHT = re.compile(r"(?: *\.\.\.| *…| +\((?:[nN] ?= ?\d+|\d+ [^\W\d]+)\)) *$", re.MULTILINE)
_BULLET = re.compile(r"^ *[•●▪·] *", re.MULTILINE)
_JOINED_BY_COMMAS = re.compile(r"\w(?:,\w){2,}(?: +\w(?:,\w){2,})+")
_WORDS_THEN_NUMBERS = re.compile(r"\s*([^\W\d]+\.? (?:[^\W\d]+ )+)((?:\d+ +){2,}\d+)\s*")
_VERBS = ("rated", "coded", "scored", "gave", "marked", "->", "→", "=>", "=")
_FEWEST_RATINGS = 2


def in_lines(text: str) -> str:
    """Lists that stand below their names, below each other, or side by side in one line."""
    if _JOINED_BY_COMMAS.fullmatch(text.strip()):
        return "\n".join(text.split())
    blocks = [block.strip().splitlines() for block in re.split(r"\n *\n", text.strip())]
    are_columns = all(block[1:] and len(" ".join(block).split()) == len(block) for block in blocks)
    if blocks[1:] and are_columns and not re.search("[,;]", text):
        return "\n".join(map(" ".join, blocks))
    lines = [line for block in blocks for line in block]
    names, lists = lines[::2], lines[1::2]
    if len(names) == len(lists) > 1 and all(name.rstrip().endswith(":") for name in names):
        return "\n".join(map(" ".join, zip(names, lists, strict=True)))
    if not lines[1:]:
        return text
    numbered = [found for line in lines if (found := _NUMBERED.fullmatch(line))]
    if _count_from_one([found[1] for found in numbered], len(lines)):
        rows = [found[2].split() for found in numbered]
        is_table = all(len(row) == len(rows) for row in rows) and re.search(r"\d\d", text)
        text = "\n".join(
            found[2] if is_table or ":" in found[2] else f"{found[1]}: {found[2]}"
            for found in numbered
        )
    elif all(map(_BULLET.match, lines)):
        text = _BULLET.sub("", text)
    return _AFTERTHOUGHT.sub("", text) if len(_AFTERTHOUGHT.findall(text)) > 1 else text


def with_names(lines: Sequence[str]) -> list[str]:
    """With a colon after names of several words, as in "Rater A y n y", if every line has one."""
    if not lines[1:] or any(":" in line for line in lines):
        return list(lines)
    rows = [line.split() for line in lines]
    if "\t" not in "".join(lines) and min(map(len, rows)) >= 2 + _FEWEST_RATINGS:
        if _begin_with_two_words_of_a_name(rows):
            return [f"{row[0]} {row[1]}: {' '.join(row[2:])}" for row in rows]
        if _have_a_verb(rows):
            return [f"{row[0]}: {' '.join(row[2:])}" for row in rows]
    named = [found for line in lines if (found := _WORDS_THEN_NUMBERS.fullmatch(line))]
    return [f"{each[1]}: {each[2]}" for each in named] if len(named) == len(lines) else list(lines)


def _begin_with_two_words_of_a_name(rows: Sequence[Sequence[str]]) -> bool:
    """Whether they begin as Day 1 and Day 2, Coder A and Judge B, or Dr Silva and Dr Costa do."""
    titles, seconds = [row[0] for row in rows], [row[1] for row in rows]
    ratings = {word.casefold() for row in rows for word in row[2:]}
    are_titles = all(
        title.rstrip(".").isalpha() and title.casefold() not in ratings for title in titles
    )
    if not are_titles or len(set(seconds)) < len(rows):
        return False
    are_marks = all(re.fullmatch(r"[A-ZА-Я]|\d", word) for word in seconds)
    if are_marks and all(has(figure_tokens(title), "rater") for title in titles):
        return True
    are_surnames = all(
        word.istitle() and word[2:] and word.casefold() not in ratings for word in seconds
    )
    are_surnames &= not any(word.istitle() and word[2:] for row in rows for word in row[2:])
    is_one_title = len({title.casefold() for title in titles}) == 1
    are_numbered = all(map(str.isdecimal, seconds)) and seconds == sorted(
        seconds, key=lambda n: (len(n), n)
    )
    return (is_one_title and are_numbered) or (are_surnames and all(map(str.istitle, titles)))


def _have_a_verb(rows: Sequence[Sequence[str]]) -> bool:
    """Whether they begin as "Ana said" and "Rui said" do."""
    verb, *others = {row[1] for row in rows}
    is_apart = not others and not any(verb in row[2:] for row in rows)
    return is_apart and (verb in _VERBS or (len(verb) > 2 and has(figure_tokens(verb), "filler")))


def _count_from_one(marks: Sequence[str], size: int) -> bool:
    return list(marks) == [str(number + 1) for number in range(size)]
