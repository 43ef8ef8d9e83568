"""A message → words and numbers, each word with the kinds that vocabulary.toml gives it."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bot.reading import cells, headers

NUMBER, STOP, PAUSE = "number", "stop", "pause"  # kinds that need no list
CHAT = frozenset({"filler", "and", "greeting", "thanks", "please", "question", "kappa", "cue"})
LONGEST_MESSAGE = 1500  # A longer text is a paste of data.
_PIECE = re.compile(
    r"(?P<number>(?<![^\W\d])(?:(?<![\w)])-)?(?:\d{1,3}(?:[.,']\d{3})+(?!\d|[.,]\d)"
    r"|(?<!\d[.,])\d+[.,]\d+(?![.,]?\d)|(?<![\w.])\.\d+|\d+)(?: ?%)?"
    r"(?!(?:st|nd|rd|th|e|er|re|ère|ème|o|a)\b(?!\))))"
    r"|(?P<word>ac1|p0|\d\w+|[^\W\d_]+(?:'[^\W\d_]+)?|[&/<>=→№👋👍🙏])"
    r"|(?P<stop>[.;!?\n])|(?P<pause>[,:])",
    re.IGNORECASE,
)
_ELIDED = re.compile(r"^(?:qu|[cdjlmnst]|dell|all|nell)'(?=\w{2})")
_NOT_FIGURES = re.compile(
    r"https?://\S+|\S+@\S+\.\w+"
    r"|(?<![\d/.-])(?:(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d"
    r"|[0-3]\d([/.])[01]\d\3\d\d)(?![/.-]?\d)"  # dates
    r"|(?<![\d:])[0-2]?\d[:h][0-5]\d(?::[0-5]\d)?(?![\d:])"  # times
    r"|(?<![\w+])\+\d{1,3}(?:[ ()-]{1,2}\d{2,4}){3,}"  # telephone numbers
    r"|\b([2-9]) ?(?:[x×х*]|by) ?\4\b",  # the size of a table
    re.IGNORECASE,
)
_LONGEST_PHRASE = 8  # words


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    start: int
    end: int
    kinds: frozenset[str] = frozenset()

    def is_(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)

    def named(self, section: str) -> str | None:
        """Its entry's name in a section of the vocabulary, such as `views`."""
        own = (kind.partition(":") for kind in sorted(self.kinds))
        return next((name for prefix, _, name in own if prefix == section), None)

    @property
    def count(self) -> int | None:
        value = cells.amount(self.text) if self.is_(NUMBER) and "%" not in self.text else None
        return round(value) if value is not None and value >= 0 and value % 1 == 0 else None


class Lexicon:
    """Phrases by their kinds."""

    def __init__(self, entries: Iterable[tuple[str, Sequence[str]]]) -> None:
        self._by_start: dict[str, list[tuple[Sequence[str], str]]] = defaultdict(list)
        for kind, words in entries:
            self._by_start[words[0][:2]].append((words, kind))

    def longest(self, words: Sequence[str], exact: str) -> tuple[int, frozenset[str]]:
        """How many of these folded words the longest fitting phrase takes, and its kinds."""
        fitting = [
            (len(phrase), kind)
            for phrase, kind in self._by_start.get(words[0][:2], ())
            if len(phrase) <= len(words) and all(map(_fits, phrase, words))
        ]
        fitting += [
            (1, kind)
            for (entry,), kind in self._by_start.get(f"={exact[0]}", ())
            if entry[1:] == exact
        ]
        length = max((own for own, _ in fitting), default=0)
        return length, frozenset(kind for own, kind in fitting if own == length)


def folded(word: str) -> str:
    return _ELIDED.sub("", headers.plain(word))


def words_of(text: str) -> list[str]:
    return [folded(piece[0]) for piece in _PIECE.finditer(cells.tidy(text))]


@cache
def vocabulary() -> Mapping[str, Mapping[str, str]]:
    return tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text("utf-8"))


@cache
def lexicon(*sections: str) -> Lexicon:
    def phrase(entry: str) -> list[str]:
        return (
            [entry] if entry[0] == "=" and entry[1:] else folded(entry.replace(".", " . ")).split()
        )

    return Lexicon(
        (kind if section == "words" else f"{section}:{kind}", phrase(entry.strip()))
        for section in sections
        for kind, listed in vocabulary()[section].items()
        for entry in listed.split(",")
    )


def tidied(text: str) -> str:
    """What the places of tokens point into."""
    return "\n".join(map(cells.tidy, text.splitlines()))


def without_dates(text: str) -> str:
    """Dates, times, links and other digits that count nothing become a dash of equal length."""
    return _NOT_FIGURES.sub(lambda found: "—".center(len(found[0])), text)


def tokens_of(text: str, *lexicons: Lexicon) -> list[Token]:
    """Of tidied text. Where phrases of one length fit, the earlier lexicon's is taken."""
    general = lexicon("words", "levels", "coefficients", "scales", "views")
    return list(scan(without_dates(text), (*lexicons, general)))


def scan(text: str, lexicons: Sequence[Lexicon]) -> Iterator[Token]:
    pieces = list(_PIECE.finditer(text))
    words, at = [folded(piece[0]) for piece in pieces], 0
    while at < len(pieces):
        piece = pieces[at]
        found = (
            each.longest(words[at : at + _LONGEST_PHRASE], piece[0].lower()) for each in lexicons
        )
        length, kinds = max(found, key=lambda each: each[0])
        if piece.lastgroup != "word" and length < 2:
            kinds |= {piece.lastgroup or ""}
        end = pieces[at + max(length, 1) - 1].end()
        yield Token(text[piece.start() : end], piece.start(), end, kinds)
        at += max(length, 1)


def has(tokens: Iterable[Token], *kinds: str) -> bool:
    return any(token.is_(*kinds) for token in tokens)


def _fits(entry: str, word: str) -> bool:
    return word.startswith(entry[:-1]) if entry[-1] == "*" else word == entry
