"""Wishes in words, such as "without the third rater" or "99%" → the options that grant them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from bot.options import combined
from bot.reading import cells
from bot.reading.prose.tokens import (
    CHAT,
    LONGEST_MESSAGE,
    NUMBER,
    PAUSE,
    STOP,
    Lexicon,
    Token,
    has,
    tidied,
    tokens_of,
    words_of,
)

_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_MOST_NAMES = 500
# A letter for each kind of word, so that a wish is a regular expression. The first kind wins.
_LETTERS = {
    "instead_of": "x",
    "without": "w",
    "merge": "m",
    "missing": "0",
    "order": "<",
    "against": "k",
    "by": "b",
    "as": "a",
    "only": "o",
    "unweighted": "u",
    "linear": "l",
    "quadratic": "q",
    "weighted": "g",
    "confidence": "i",
    "rater": "r",
    "last": "#",
    **dict.fromkeys(_ORDINALS, "#"),
}
_SECTIONS = {
    "raters": "R",
    "labels": "L",
    "columns": "C",
    "levels": "e",
    "coefficients": "f",
    "scales": "s",
    "views": "v",
}
_TELLING = set("wm0<ulqg%fes")
_UNMISTAKABLE = ("ac1", "pabak")  # Alpha may be a level, and Scott a rater.
_WEIGHTED_FAMILIES = {"ac1": "ac2", "fleiss": "fleiss"}
_LONGEST_WISH, _LONGEST_NAME = 200, 80  # characters

_MOST_NUMBERS = 3  # More may be a table.


@dataclass(frozen=True)
class Names:
    """What the data call things, in the order that `#3` counts them."""

    raters: Sequence[str] = ()
    labels: Sequence[str] = ()
    columns: Sequence[str] = ()
    raters_shown: Sequence[int] = ()
    coefficients: Sequence[str] = ()  # the keys that apply, the most fitting first


@dataclass(frozen=True)
class Wishes:
    options: dict[str, str] = field(default_factory=dict)
    not_understood: Sequence[str] = ()
    unmet: Sequence[str] = ()  # those of them that have a word of a wish


Grant = Callable[[Sequence[Token], Names], dict[str, str]]


def wishes_in(words: str, names: Names, is_beside_data: bool = False) -> Wishes:
    """The options that the words ask for. A clause is granted whole or not at all.

    Beside data, a clause may also say what they are about, in words that we do not know.
    """
    text, options = tidied(words[:LONGEST_MESSAGE]), dict[str, str]()
    rest, unmet = [], []
    for clause in _clauses(tokens_of(text, _lexicon(names))):
        try:
            meant = _without_subject(clause) if is_beside_data else clause
            options = combined(options, _with_weights(_granted(meant, names)))
        except LookupError:
            rest.append(text[clause[0].start : clause[-1].end])
            unmet += rest[-1:] if set(map(_letter, clause)) & _TELLING else []
    return Wishes(options, rest, unmet)


def _without_subject(clause: Sequence[Token]) -> Sequence[Token]:
    """Only the wishes of "weighted kappa between the radiologists", if it plainly asks for them."""
    letters = "".join("κ" if token.is_("kappa") else _letter(token) or " " for token in clause)
    # In "T2-weighted" and "linear model", the word is part of the subject.
    rest = re.sub("[glqu]*κ+[glqu]*|a[lq]g|[%i]", "", letters)
    is_plain = set(rest) <= set("ab#r? ") and not has(clause, "no", "hedge")
    wishes = [token for token in clause if _letter(token) not in "b#r?"]
    return wishes if is_plain and "κ" in letters and set(letters) & set("glqu%") else clause


def statistics_in(text: str) -> str:
    """The words of tidied sentences that can only ask for a statistic, as a wish."""
    tokens = tokens_of(text)
    named = [
        t.text for t in tokens if t.named("scales") or t.named("coefficients") in _UNMISTAKABLE
    ]
    levels = [a.text for a, b in pairwise(tokens) if (_letter(a), _letter(b)) == ("%", "i")]
    return ". ".join([*named, *levels])


def _with_weights(wishes: Iterable[dict[str, str]]) -> dict[str, str]:
    """One clause's options. Weights beside a coefficient ask for its weighted form."""
    options, family = dict[str, str](), ""
    for wish in wishes:
        options, family = combined(options, wish), wish.get("coefficient") or family
    if family and "weights" in options:
        options["coefficient"] = f"{_WEIGHTED_FAMILIES[family]}_{options['weights']}"
    return options


def could_be_a_wish(words: str) -> bool:
    """Without the data's names: whether a short line has a word that wishes are made of."""
    tokens = tokens_of(tidied(words)) if len(words) < _LONGEST_WISH and "\n" not in words else []
    letters = "".join(map(_letter, tokens))
    is_asked = any(token.is_("question") and not token.is_("as") for token in tokens[:1])
    return bool(letters.strip("?n#r")) and letters.count("n") <= _MOST_NUMBERS and not is_asked


def _lexicon(names: Names) -> Lexicon:
    listed = {"raters": names.raters, "labels": names.labels, "columns": names.columns}
    return Lexicon(
        (f"{section}:{at}", words)
        for section, own in listed.items()
        for at, name in enumerate(own[:_MOST_NAMES])
        if (words := words_of(name[:_LONGEST_NAME]))
        and not (section != "labels" and name.isdecimal())
    )


def _clauses(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens in clauses. A comma between two names ends none."""

    def is_break(at: int) -> bool:
        beside = "".join(_letter(token) for token in tokens[max(at - 1, 0) : at + 2])
        is_listing = tokens[at].text == ":" or beside in ("RR", "LL")
        return tokens[at].is_(STOP) or (tokens[at].is_(PAUSE) and not is_listing)

    for are_breaks, places in groupby(range(len(tokens)), is_break):
        if not are_breaks:
            yield [tokens[at] for at in places]


def _letter(token: Token) -> str:
    """Nothing for a word that carries no wish, and ? for one that we do not know."""
    letters = [letter for section, letter in _SECTIONS.items() if token.named(section)]
    letters += [letter for kind, letter in _LETTERS.items() if token.is_(kind)]
    if token.is_(NUMBER) and not letters:
        return "%" if re.fullmatch(r"9[059] ?%", token.text) else "n"
    return letters[0] if letters else "" if token.is_(*CHAT, PAUSE, "agreement") else "?"


def _granted(clause: Sequence[Token], names: Names) -> Iterator[dict[str, str]]:
    tokens = [token for token in clause if _letter(token)]
    letters, at, is_withdrawn = "".join(map(_letter, tokens)), 0, False
    while at < len(letters):
        fitting = ((re.compile(shape).match(letters, at), grant) for shape, grant in _WISHES)
        found, grant = next(((m, g) for m, g in fitting if m), (None, None))
        if found and grant:
            if not is_withdrawn:
                yield grant(tokens[at : found.end()], names)
            at, is_withdrawn = found.end(), False
        elif letters[at] == "x":
            at, is_withdrawn = at + 1, True
        elif letters[at] in "abo" or tokens[at].is_("filler"):  # "with linear weights"
            at += 1
        else:
            raise LookupError


def _places(tokens: Sequence[Token], section: str, names: Names) -> list[str]:
    """As they were typed where an option would find them so, since positions lapse."""
    own = getattr(names, section)
    places = [(token.text, int(at)) for token in tokens if (at := token.named(section))]
    return [
        typed
        if cells.position(typed, own) == at and not re.search("[,;>]", typed)
        else f"#{at + 1}"
        for typed, at in places
    ]


def _raters_meant(tokens: Sequence[Token], names: Names) -> list[int]:
    meant = []
    for token in tokens:
        if at := token.named("raters"):
            meant.append(int(at))
        elif token.count:
            meant.append(names.raters_shown[token.count - 1])
        elif _letter(token) == "#":
            place = next((n for n, kind in enumerate(_ORDINALS) if token.is_(kind)), -1)
            meant.append(names.raters_shown[place])
    return meant


def _without(tokens: Sequence[Token], names: Names) -> dict[str, str]:
    return {"without": ",".join(f"#{at + 1}" for at in _raters_meant(tokens, names))}


def _only(tokens: Sequence[Token], names: Names) -> dict[str, str]:
    kept = _raters_meant(tokens, names)
    others = [f"#{at + 1}" for at in names.raters_shown if at not in kept]
    if not others or not set(kept) <= set(names.raters_shown):
        return {"raters": ";".join(token.text for token in tokens if token.named("raters")) + ";"}
    return {"without": ",".join(others)}


def _merge(tokens: Sequence[Token], names: Names) -> dict[str, str]:
    *sources, goal = _places(tokens, "labels", names)
    return {"merge": ";".join(f"{source}>{goal}" for source in sources) + ";"}


def _coefficient(tokens: Sequence[Token], names: Names) -> dict[str, str]:
    family = tokens[0].named("coefficients") or ""
    fitting = (key for key in names.coefficients if key.startswith(family))
    return {
        "coefficient": next(fitting, {"alpha": "alpha_nominal", "icc": "icc2"}.get(family, family))
    }


def _unweighted(_: Sequence[Token], names: Names) -> dict[str, str]:
    fitting = (key for key in ("kappa", "fleiss", "alpha_nominal") if key in names.coefficients)
    return {"coefficient": next(fitting, "kappa")}


def _named(option: str, section: str) -> Grant:
    return lambda tokens, _: {option: tokens[0].named(section) or ""}


def _listing(option: str, section: str) -> Grant:
    return lambda tokens, names: {option: ",".join(_places(tokens, section, names))}


_A_RATER = "(?:r?R|#r?|r[#nL])"
_WISHES: Sequence[tuple[str, Grant]] = (
    ("L+a0|wL+|0a?L+", _listing("missing", "labels")),
    ("mL+a?L|L+aLm?|LL+m", _merge),
    ("<?L(?:<L)+|<LL+", _listing("order", "labels")),
    (f"w{_A_RATER}(?:{_A_RATER}|n)*", _without),
    (f"o?{_A_RATER}k?(?:{_A_RATER}|n)+o?", _only),
    ("bC", _listing("by", "columns")),
    ("kR", lambda tokens, _: {"key": tokens[-1].text}),
    ("u", _unweighted),
    ("g?a?lg?", lambda *_: {"weights": "linear"}),
    ("g?a?qg?|g", lambda *_: {"weights": "quadratic"}),
    (
        "i*a?%i*",
        lambda tokens, _: {"confidence": next(t.text[:2] for t in tokens if t.is_(NUMBER))},
    ),
    ("f+", _coefficient),
    ("e", _named("level", "levels")),
    ("s+", _named("scale", "scales")),
    ("v", _named("view", "views")),
)
