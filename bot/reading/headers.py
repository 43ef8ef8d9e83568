"""What a column's name hints at. The words are in header_words.toml."""

import re
import tomllib
import unicodedata
from enum import Flag, auto
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

_LONGEST_ROLE = 3  # words, as in second human coder
_READ_CHARACTERS = 200


class Hint(Flag):
    NONE = 0
    RATER = auto()
    STUDENT = auto()
    ITEM = auto()
    LABEL = auto()
    VARIABLE = auto()
    COUNT = auto()
    TOTAL = auto()
    SUMMARY = auto()
    KEY = auto()
    FINAL = auto()
    FLAG = auto()
    NOTE = auto()
    TIME = auto()
    PROCESS = auto()
    BACKGROUND = auto()
    IDENTIFIER = auto()
    OCCASION = auto()
    SOURCE = auto()  # rates, though it is no person
    ORDERED = auto()
    CLUSTER = auto()
    MODEL = auto()
    ASIDE = FLAG | NOTE | PROCESS
    BOOKKEEPING = ASIDE | FINAL | TIME | BACKGROUND | COUNT | TOTAL | IDENTIFIER

    # Flag's own operators took a twentieth of a wide file's time. Each value exists only once.
    if not TYPE_CHECKING:
        __hash__ = object.__hash__
        __and__, __or__ = cache(Flag.__and__), cache(Flag.__or__)


# Not \w, which would cut words at the vowel signs of Indic scripts.
_LETTER = r"[^\s\d!-/:-@\[-`{-~¡-¿×\u2010-\u2bff]"
_CAMEL = r"(?<=[a-zа-я])[A-ZА-Я]|(?<=[A-Z])[A-Z][a-z]"
_TOKEN = re.compile(rf"\d+|{_LETTER}(?:(?!{_CAMEL}){_LETTER})*")
_ORDINALS = frozenset(
    {"one", "two", "three", "first", "second", "third", "ii", "iii", "iv", "st", "nd", "rd", "th"}
)
SEPARATING = " _-.:,;/|"
RATER_INITIALS = ("r", "ann", "anno", "rev")  # as in R1
_OCCASION_INITIALS = ("t", "time", "s", "day", "week")  # as in T1
_PERSONAL_WORDS = frozenset("name initials email nombre nome nom имя фио".split())
_NAMING_WORDS = _PERSONAL_WORDS | set("id ids code number no nr num codigo".split())
_QUALIFIERS = frozenset("grand overall sub general geral generale общий общее".split())
_remembered = lru_cache(maxsize=4096)  # Every layout asks about every header.
_SHORTEST_PLURAL = 4  # letters
_LONGEST_NAME = 4  # In words; a longer header is a question or a sentence.


def plain(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def spans(name: str) -> list[tuple[int, int]]:
    """Where each word or number stands in a name such as costCoder_1."""
    return [match.span() for match in _TOKEN.finditer(name)]


def words(name: str) -> list[str]:
    return list(_words(name[:_READ_CHARACTERS]))


@_remembered
def _words(name: str) -> tuple[str, ...]:
    return tuple(map(plain, _TOKEN.findall(name)))


@lru_cache(maxsize=1)
def _index() -> dict[str, Hint]:
    index: dict[str, Hint] = {}
    listed = tomllib.loads(Path(__file__).with_name("header_words.toml").read_text("utf-8"))
    for hint, languages in listed.items():
        for word in plain(" ".join(languages.values())).split():
            index[word] = index.get(word, Hint.NONE) | Hint[hint.upper()]
    return index


@_remembered
def _hint_of(word: str) -> Hint:
    index, forms = _index(), [word]
    if len(word) >= _SHORTEST_PLURAL:
        forms += [word.removesuffix("s"), word.removesuffix("es")]
    found = next((index[form] for form in forms if form in index), Hint.NONE)
    return found | Hint.RATER if word.endswith(("ologist", "ologists")) else found


@_remembered
def hints(name: str) -> Hint:
    found, tokens = Hint.NONE, words(name)
    if "yes" in tokens:  # Then No is an answer, and not a number.
        tokens = [word for word in tokens if word != "no"]
    for word in tokens:
        found |= _hint_of(word)
    if len(tokens) == 2 and tokens[0] in RATER_INITIALS and tokens[1].isdecimal():
        found |= Hint.RATER
    if len(name) == 2 and name.isalpha() and name.isupper() and name != "ID":
        return Hint.NONE  # SD and NO are someone's initials.
    if "id" in tokens:
        found = found & ~Hint.NOTE | Hint.IDENTIFIER
    if tokens[-1:] == ["by"] and len(tokens) > 1 and tokens[-2].endswith("ed"):  # as in coded by
        return Hint.RATER
    if sum(len(word) > 1 and not word.isdecimal() for word in tokens) > _LONGEST_NAME:
        return found & (Hint.ITEM | Hint.NOTE | Hint.LABEL | Hint.RATER | Hint.ORDERED)
    return found


@_remembered
def stem(name: str) -> str | None:
    """What Coder 1 and Coder B have in common; None for a name that is in no series."""
    tokens = words(name)
    numbered = any(word.isdecimal() for word in tokens)
    kept = [
        word
        for word in tokens
        if not (
            word.isdecimal()
            or word in _ORDINALS
            or (len(word) == 1 and word.islower() and not numbered)
        )
    ]
    return " ".join(kept) if len(kept) < len(tokens) else None


def split_occasion(name: str) -> tuple[str, str]:
    """The name without a part such as T1 or session 2, and that part; it is empty if none."""
    tokens, places = words(name), spans(name[:_READ_CHARACTERS])
    for at in reversed(range(len(tokens) - 1)):
        is_word = tokens[at] in _OCCASION_INITIALS or hints(tokens[at]) & Hint.OCCASION
        if is_word and tokens[at + 1].isdecimal() and len(tokens) > 2:
            start, end = places[at][0], places[at + 1][1]
            return f"{name[:start].strip(SEPARATING)} {name[end:].strip(SEPARATING)}".strip(), name[
                start:end
            ]
    return name, ""


@_remembered
def is_about_people(name: str) -> bool:
    """Whether a column so named says who rated: Coder or worker_id, but not rater_age."""
    own = (
        name.rpartition(".")[2]
        if "." in name.strip(".") and len(words(name)) > _LONGEST_ROLE
        else name
    )
    tokens = [word for word in words(own) if word not in _NAMING_WORDS]
    if tokens[-1:] == ["by"]:
        return bool(hints(name) & Hint.RATER)
    return bool(
        0 < len(tokens) <= _LONGEST_ROLE
        and not hints(" ".join(tokens)) & (Hint.SUMMARY | Hint.ITEM)
        and hints(tokens[-1]) & (Hint.RATER | Hint.STUDENT)
    )


def is_personal(name: str) -> bool:
    """Whether a column so named holds what people go by, such as Full name or Email."""
    return not _PERSONAL_WORDS.isdisjoint(words(name))


def names_a_summary(name: str) -> bool:
    """Whether it is Mean, Subtotal, Grand total or the like."""
    tokens = [word for word in words(name) if word not in _QUALIFIERS]
    return bool(tokens) and all(_hint_of(word) & (Hint.TOTAL | Hint.SUMMARY) for word in tokens)


def names_a_model(name: str) -> bool:
    return bool(hints(name) & Hint.MODEL) or plain(name) in ("ai", "ia", "ki", "ии")
