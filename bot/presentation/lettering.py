"""Users' names in a chart. Those that its font cannot draw get a number, and a legend."""

import textwrap
from collections.abc import Collection
from functools import cache

from matplotlib.font_manager import findfont, get_font

from bot.i18n import clip
from bot.presentation.tables import shortened

_VOWELS = "aeiouаеиоуыэюяё"
_SYLLABLE_ENDS = "lmnrлмнр"


class Lettering:
    def __init__(self) -> None:
        self._numbers: dict[str, str] = {}

    def __call__(self, name: str, width: int = 40) -> str:
        name = clip(name, 200)
        if all(ord(letter) in _drawable() for letter in name):
            return shortened(name, width)
        return self._numbers.setdefault(name, f"[{len(self._numbers) + 1}]")

    @property
    def legend(self) -> list[str]:
        return [f"{number} {clip(name, 60)}" for name, number in self._numbers.items()]


def broken(label: str, width: int) -> str:
    """On several lines, with a hyphen in a word that is too long for one."""
    words = []
    for word in label.split():
        cut = next(
            (at for at in range(len(word) // 2, len(word) - 2) if word[at - 1] in _VOWELS), 0
        )
        if cut and word[cut] in _SYLLABLE_ENDS and word[cut + 1] not in _VOWELS:
            cut += 1  # excel-lent, and not exce-llent
        words += [f"{word[:cut]}-", word[cut:]] if len(word) > width and cut else [word]
    return textwrap.fill(" ".join(words), width, break_long_words=False).replace("- ", "")


@cache
def _drawable() -> Collection[int]:
    return get_font(findfont("DejaVu Sans")).get_charmap().keys()
