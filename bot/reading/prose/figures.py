"""Which numbers of a message are figures, and which only number a rater or an exercise."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.reading.prose.tokens import NUMBER, PAUSE, STOP, Token, tokens_of

_ORDINALS = {"1": "first", "2": "second", "A": "first", "B": "second", "А": "first", "Б": "second"}
_LEADING_NUMBER = re.compile(r"\s*\d{1,2}[a-z]?[.)](?= )")
_AFTER_A_LABEL = re.compile(r"[a-z]?\s*(?:[:)\n?]|[.,-] |$)| [^\W\d]|[a-z]\b")
_LONGEST_ABBREVIATION = 3  # letters, as in "ex."


def figure_tokens(text: str) -> list[Token]:
    """Of tidied text. "Rater 2" becomes "second", and "Exercise 4" loses its number."""
    found: list[Token] = []
    for token in tokens_of(text):
        before = found[-1] if found else None
        if (
            before
            and before.is_("exercise_number")
            and before.end == token.start
            and token.text.isalpha()
        ):
            continue  # the b of 3b
        if _names_a_rater(token, before, text):
            found.append(replace(token, kinds=frozenset({_ORDINALS[token.text.upper()]})))
        elif token.is_(NUMBER) and _numbers_an_exercise(token, found, text):
            found.append(replace(token, kinds=frozenset({"exercise_number"})))
        else:
            found.append(token)
    return found


def numbers_in(tokens: Sequence[Token]) -> list[Token]:
    return [token for token in tokens if token.is_(NUMBER)]


def _names_a_rater(token: Token, before: Token | None, text: str) -> bool:
    if token.text.upper() not in _ORDINALS:
        return False
    is_introduced = before is not None and before.is_("rater", "only")
    if token.is_(NUMBER):  # In "only 2", it is a count.
        is_listed = re.match(r"[ ,]+\d+[ ,]+\d", text[token.end :])
        return before is not None and before.is_("rater") and not is_listed
    is_article = token.text in "aа" or (token.text == "А" and not is_introduced)
    ends_its_phrase = re.match(r"\s*(?:[:=\d]|yes|no\b|said)", text[token.end :]) is not None
    return not is_article or (is_introduced and ends_its_phrase)


def _numbers_an_exercise(token: Token, earlier: Sequence[Token], text: str) -> bool:
    if not earlier:
        return _LEADING_NUMBER.match(text) is not None and len(re.findall(r"\d[.)] ", text)) == 1
    words = [each for each in earlier[-2:] if each.text != "."]
    if not words or not words[-1].is_("exercise") or earlier[-1].is_(PAUSE):
        return False
    if earlier[-1].is_(STOP) and len(words[-1].text) > _LONGEST_ABBREVIATION:  # a full stop
        return False
    is_short = re.fullmatch(r"\d{1,3}|[1-9]\d?\.\d{1,2}", token.text) is not None
    return is_short and (
        words[-1].end == token.start or bool(_AFTER_A_LABEL.match(text, token.end))
    )
