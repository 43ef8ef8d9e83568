"""What a message without data asks about: one value, a share of agreements, or a topic."""

from dataclasses import dataclass

from bot.reading import cells
from bot.reading.prose.figures import figure_tokens, numbers_in
from bot.reading.prose.tokens import (
    CHAT,
    LONGEST_MESSAGE,
    Token,
    has,
    lexicon,
    scan,
    tidied,
    tokens_of,
    vocabulary,
)

_MOST_FIGURES = 3  # More may be a table.
_MOST_WORDS_BETWEEN = 3  # as in 40 items out of 50
_MOST_PLACES = 6


@dataclass(frozen=True)
class QuotedValue:
    value: float
    places: int
    is_icc: bool


@dataclass(frozen=True)
class Agreed:
    share: float
    counts: tuple[int, int] | None = None  # the agreements and the items


def figure_in(message: str) -> QuotedValue | Agreed | None:
    if len(message) > LONGEST_MESSAGE or message.count("\n") > 1:
        return None
    tokens = figure_tokens(tidied(message))
    numbers = numbers_in(tokens)
    is_bare = all(each.is_(*CHAT, "out_of") or not each.text.isalpha() for each in tokens)
    if not numbers or len(numbers) > _MOST_FIGURES or has(tokens, "expected"):
        return None
    is_share = has(tokens, "agreement", "kappa", "rater") or not has(tokens, "list", "exercise")
    if is_share and (agreed := _agreed(tokens, numbers)):
        return agreed
    return _value(tokens, numbers, is_bare)


def topic_of(message: str) -> str | None:
    text = tidied(message[:LONGEST_MESSAGE])
    mentioned = {kind for token in scan(text, [lexicon("topics")]) for kind in token.kinds}
    topic = next((name for name in vocabulary()["topics"] if f"topics:{name}" in mentioned), None)
    tokens = tokens_of(text)
    manner = next((kind for kind in ("thanks", "greeting") if has(tokens, kind)), None)
    is_small_talk = all(
        token.is_(*CHAT - {"kappa"}) or not token.text.isalpha() for token in tokens
    )
    return manner if manner and (topic is None or is_small_talk) else topic


def _agreed(tokens: list[Token], numbers: list[Token]) -> Agreed | None:
    if len(numbers) == 1 and "%" in numbers[0].text and has(tokens, "agreement"):
        share = (cells.number(numbers[0].text) or 0) / 100
        return Agreed(share) if 0 <= share <= 1 else None
    counts = [number for number in numbers if number.count is not None][-2:]
    if len(counts) < 2 or numbers[0].count not in (2, counts[0].count):
        return None
    between = tokens[tokens.index(counts[0]) + 1 : tokens.index(counts[1])]
    agreed, items = (number.count or 0 for number in counts)
    fits = has(between, "out_of") and len(between) <= _MOST_WORDS_BETWEEN and agreed <= items > 0
    return Agreed(agreed / items, (agreed, items)) if fits else None


def _value(tokens: list[Token], numbers: list[Token], is_bare: bool) -> QuotedValue | None:
    number, before = numbers[0], tokens[: tokens.index(numbers[0])]
    is_named = has(before, "kappa") or any(each.named("coefficients") for each in before)
    if not has(before, "kappa") and has(before, "p_value", "observed", "confidence"):
        return None
    if len(numbers) > 1 and not (is_named and number.count is None):
        decimals = [each for each in numbers if "." in each.text or "," in each.text]
        if len(decimals) != 1 or not has(tokens, "kappa", "verdict"):
            return None
        number = decimals[0]
    value = None if "%" in number.text else cells.number(number.text)
    places = len(number.text.replace(",", ".").partition(".")[2])
    is_asked = is_named or has(tokens, "kappa", "verdict") or (is_bare and places > 0)
    is_asked |= places > 1 and not has(tokens, "list")
    if value is None or not is_asked or (abs(value) > 1 and not (is_named and places)):
        return None
    return QuotedValue(
        value,
        max(2, min(places, _MOST_PLACES)),
        any(t.named("coefficients") == "icc" for t in tokens),
    )
