"""Figures that words name: "both yes 20", "yes/no 5", "TP 20", "observed agreement 70%"."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from bot.reading.prose.figures import numbers_in
from bot.reading.prose.tokens import NUMBER, PAUSE, STOP, Token, has

# Each figure's name in `a=40 b=10`, and the kinds of words, in their order, that say it.
_PHRASES = {
    "a": "both yes, yes both, yes yes, first yes second yes, first second yes, true_positive",
    "b": "only first, first only, only first yes, first only yes, yes only first, first yes only, "
    "only second no, yes no, first yes second no, second no first yes, false_positive",
    "c": "only second, second only, only second yes, second only yes, yes only second, "
    "second yes only, only first no, no yes, first no second yes, second yes first no, "
    "false_negative",
    "d": "both no, no both, no no, first no second no, first second no, neither, neither yes, "
    "true_negative",
    "yes1": "first yes",
    "yes2": "second yes",
    "n": "total",
    "agree": "agreement",
    "po": "observed, observed agreement, agreement observed",
    "pe": "expected, expected agreement, agreement expected, expected expected, "
    "agreement expected expected, expected agreement expected, expected expected agreement",
}
_NAMES = {
    tuple(phrase.split()): name for name, own in _PHRASES.items() for phrase in own.split(", ")
}
_KINDS = {kind for phrase in _NAMES for kind in phrase} | {"disagreement"}  # which names none
CELL_KINDS = _KINDS - {"disagreement", "total", "agreement", "observed", "expected"}
_ONE_OF_THEM = (("only",), ("only", "yes"), ("yes", "only"))
_CELLS = {"a", "b", "c", "d"}
_MARGINS = ({"n", "yes1", "yes2", "a"}, {"n", "yes1", "yes2", "agree"})


def named_figures_in(tokens: Sequence[Token], total: str | None) -> dict[str, str] | None:
    """None unless the words leave no doubt about any figure that the table needs."""
    figures: dict[str, str] = {"n": total} if total else {}
    unnamed: list[Token] = []
    for words, number in _labelled(tokens):
        name = None if has(words, "hedge") else _NAMES.get(_kinds(words))
        if _kinds(words) in _ONE_OF_THEM and not has(words, "hedge"):
            name = "c" if "b" in figures else "b"  # Whoever is named first is the first rater.
        if name == "agree" and number.count is None:
            name = "po"
        if name in figures or (name is None and _kinds(words)):
            return None
        if name:
            figures[name] = number.text
        else:
            unnamed.append(number)
    if figures.keys() >= _CELLS or figures.keys() >= {"po", "pe"}:
        return _with_total(figures, unnamed, tokens)
    # "A said yes to 25" could also be a cell, unless the total shows that it is a margin.
    has_margins = figures.keys() in _MARGINS and not _has_stray_words(tokens)
    has_three_cells = len(figures) == len(_CELLS) and figures.keys() - _CELLS == {"n"}
    return figures if (has_margins or has_three_cells) and not unnamed else None


def _with_total(
    figures: dict[str, str], unnamed: Sequence[Token], tokens: Sequence[Token]
) -> dict[str, str] | None:
    """The figures, if any number without a name is their total."""
    if "po" in figures:
        after = [b for a, b in pairwise(tokens) if a in unnamed]
        is_total = len(unnamed) == 1 and "n" not in figures and has(after, "list")
        return figures | {"n": unnamed[0].text} if is_total else None if unnamed else figures
    total = sum(each.count or 0 for each in numbers_in(tokens) if each not in unnamed)
    first = next(each for each in numbers_in(tokens) if each not in unnamed)
    raters = [
        a
        for a, b in pairwise(tokens)
        if a.count == 2 and (a.start < first.start or b.is_("rater", "cue"))
    ]
    rest = [each for each in unnamed if each not in raters]
    return figures if all(each.count in (total, total // 2) for each in rest) else None


def _kinds(words: Sequence[Token]) -> tuple[str, ...]:
    return tuple(min(token.kinds & _KINDS) for token in words if token.kinds & _KINDS)


def _clauses(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    """The tokens in clauses. A colon ends one only after an opening, and not after a name."""
    for is_break, run in groupby(tokens, lambda each: each.is_(STOP, PAUSE) and each.text != ":"):
        clause = [] if is_break else list(run)
        colon = next((at for at, each in enumerate(clause) if each.text == ":"), 0)
        if has(clause[:colon], NUMBER) and has(clause[colon:], NUMBER):
            yield clause[:colon]
            clause = clause[colon:]
        yield clause


def _labelled(tokens: Sequence[Token]) -> Iterator[tuple[Sequence[Token], Token]]:
    """Each number with the words that belong to it."""
    numbers = numbers_in(tokens)
    before = tokens[: tokens.index(numbers[0])] if numbers else ()
    heading = [[each] for each in before if any(kind.endswith("tive") for kind in each.kinds)]
    if len(heading) == len(numbers) == len(_CELLS):  # TP TN FP FN, and then the four counts
        yield from zip(heading, numbers, strict=True)
        return
    for clause in _clauses(tokens):
        places = [at for at, token in enumerate(clause) if token.is_(NUMBER)]
        if len(places) == 1:
            yield clause, clause[places[0]]
        elif places and not _kinds(clause[places[-1] :]):
            for start, end in zip([0, *places], places, strict=False):
                yield clause[start:end], clause[end]
        elif places and not _kinds(clause[: places[0]]):
            for start, end in zip(places, [*places[1:], len(clause)], strict=True):
                yield clause[start:end], clause[start]
        else:
            yield from ((clause, clause[at]) for at in places)


def _has_stray_words(tokens: Sequence[Token]) -> bool:
    return any(has(each, *CELL_KINDS) and not has(each, NUMBER) for each in _clauses(tokens))
