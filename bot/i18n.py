"""Sentences and numbers in the user's language."""

import gettext
import io
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale
from babel.lists import format_list
from babel.numbers import get_decimal_symbol, get_group_symbol, parse_pattern

from bot.reply import printable
from kappa import rounded

_PACKAGE = Path(__file__).parent
# A wheel carries the catalogs inside the package; a checkout has them beside it.
LOCALES = next(p for p in (_PACKAGE / "locales", _PACKAGE.parent / "locales") if p.is_dir())
_LONGEST_NAME = 40
_MOST_NAMES = 8
_FOUR_DIGITS_UNGROUPED = ("es", "pt_PT")  # as CLDR has it, and Babel ignores
_pattern = cache(parse_pattern)
_FIVE_DIGITS = 10_000
_MOST_PERCENT_PLACES = 10
_LEAST_P = 0.001


def N_(message: str) -> str:
    """Mark a message for the catalogs; it is translated where it is used."""
    return message


def clip(name: str, width: int = _LONGEST_NAME) -> str:
    """A user's text on one line of bounded length."""
    name = printable(" ".join(name[: 4 * width].split()))
    return name if len(name) <= width else name[: width - 1] + "…"


def _compiled(language: str) -> gettext.NullTranslations:
    """In memory, so that a checkout needs no build step."""
    if language == "en":  # Its catalog only repeats the source.
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (LOCALES / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


class Voice:
    def __init__(self, language: str) -> None:
        self.language = language
        self.locale = Locale.parse(language)
        self._catalog = _compiled(language)
        # Babel gives only the marks, because its formatting took an eighth of a card's time.
        marks = {".": get_decimal_symbol(self.locale), ",": get_group_symbol(self.locale)}
        self._marks = str.maketrans(marks)
        # French sets these off with a space.
        self.colon, self.semicolon = ("\u00a0: ", "\u202f; ") if language == "fr" else (": ", "; ")
        self.list_separator = ", " if get_decimal_symbol(self.locale) == "." else self.semicolon

    def __call__(self, message: str, /, **values: Any) -> str:
        """Whole numbers and lists of names are formatted here; other numbers by the caller."""
        return self._filled(self._catalog.gettext(message), values) if message else ""

    def plural(self, singular: str, plural: str, count: int, /, **values: Any) -> str:
        message = self._catalog.ngettext(singular, plural, count)
        return self._filled(message, {"count": count, **values})

    def number(self, value: float | None, places: int = 0) -> str:
        if value is None:
            return self("undefined")
        if value == float("-inf"):
            return "-∞"
        is_grouped = abs(value) >= _FIVE_DIGITS or self.language not in _FOUR_DIGITS_UNGROUPED
        return format(rounded(value, places), ",f" if is_grouped else "f").translate(self._marks)

    def example(self, typed: str) -> str:
        """Something to type, with this language's decimal mark and its letters for yes and no."""
        initials = {"y": self("yes")[0], "n": self("no")[0]}
        typed = re.sub(r"(?<= )[yn](?!\S)", lambda letter: initials[letter[0]], typed)
        return re.sub(r"(?<=\d)\.(?=\d)", get_decimal_symbol(self.locale), typed)

    def after_colon(self, sentence: str) -> str:
        is_kept = self.language == "de"
        return sentence if is_kept else sentence[:1].lower() + sentence[1:]

    def apa(self, value: float | None, places: int = 2) -> str:
        """APA style drops the zero before a decimal point, but not before a comma."""
        shown = self.number(value, places)
        return shown.replace("0.", ".", 1) if shown.lstrip("-").startswith("0.") else shown

    def percent(self, share: float, places: int = 0) -> str:
        while places < _MOST_PERCENT_PLACES and rounded(share, places + 2) == 1 != rounded(
            share, 12
        ):
            places += 1  # Short of perfect must not read as 100%.
        pattern = self.locale.percent_formats[None].pattern
        pattern = pattern.replace("0", "0." + "0" * places) if places else pattern
        return str(_pattern(pattern).apply(rounded(share, places + 2), self.locale))

    def p(self, value: float | None, apa: bool = False) -> str:
        shown = self.apa if apa else self.number
        if value is not None and value < _LEAST_P:
            return f"p < {shown(_LEAST_P, 3)}"
        return f"p = {shown(value, 3)}"

    def names(self, names: Sequence[str]) -> str:
        shown = [clip(str(name)) for name in names[:_MOST_NAMES]]
        return ", ".join([*shown, "…"] if len(names) > _MOST_NAMES else shown)

    def listed(self, phrases: Sequence[str]) -> str:
        return format_list(list(phrases), locale=self.locale)

    def _filled(self, message: str, values: dict[str, Any]) -> str:
        def shown(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return self.names(value)
            return self.number(value) if isinstance(value, int) else value

        filled = message.format_map({name: shown(value) for name, value in values.items()})
        return filled.replace("\xa0%-", "%-")  # A compound, such as 95%-KI, has no space.


voice = cache(Voice)
