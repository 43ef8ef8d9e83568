"""One item in dispute, as those who settle it see it."""

from collections import Counter
from collections.abc import Sequence

from bot.i18n import Voice, clip
from bot.lab.decisions import Dispute
from bot.lab.round import Round
from bot.presentation import rounds
from bot.reading import headers
from bot.reading.headers import Hint
from bot.reply import Block, text, title

_MOST_NAMED = 8
_LONGEST_TEXT, _LONGEST_CAPTION = 2500, 400  # so that the ratings still fit below
_LONGEST_NAME = 39  # A longer first cell is the item's text.


def label(name: str) -> str:
    return clip(name, 40)


def item(dispute: Dispute, is_blind: bool, has_media: bool, t: Voice) -> list[Block]:
    """What describes the item. A blind rater sees no column that may hold raters' remarks."""
    raters = {word for name, _ in dispute.ratings for word in headers.words(name) if word.isalpha()}
    about = [
        (heading, words)
        for at, (heading, words) in enumerate(dispute.about)
        if not (
            is_blind
            and at
            and (headers.hints(heading) & Hint.NOTE or raters & set(headers.words(heading)))
        )
    ]
    (heading, name), *rest = about
    is_named = len(name) <= _LONGEST_NAME
    words = rounds.item_text(rest if is_named else about, t)
    room = _LONGEST_CAPTION if has_media else _LONGEST_TEXT
    shortened = words if len(words) <= room else f"{words[:room]}…"
    return [text(f"{clip(heading)} {name}" if is_named else "", shortened), title(dispute.variable)]


def ratings(dispute: Dispute, has_names: bool, t: Voice) -> list[str]:
    if (
        has_names
        and len(dispute.ratings) <= _MOST_NAMED
        and all(name for name, _ in dispute.ratings)
    ):
        return [f"{clip(name, 24)}{t.colon}{label(given)}" for name, given in dispute.ratings]
    # Ties must not stand in the raters' order, which the card gives.
    tally = Counter(sorted(given for _, given in dispute.ratings))
    return [
        f"{label(given)} × {t.number(count)}" for given, count in tally.most_common(_MOST_NAMED)
    ]


def notes(written: Sequence[tuple[str, str]], has_names: bool, t: Voice) -> list[str]:
    return [
        f"✎ {clip(name, 24)}{t.colon}{clip(words, 200)}" if has_names else f"✎ {clip(words, 200)}"
        for name, words in sorted(written, key=lambda note: note[1])[:4]
    ]


def definitions(dispute: Dispute, of: Round | None, t: Voice) -> list[str]:
    asked = [q for q in (of.questions if of else ()) if dispute.variable in ("", q.text)]
    wording = [q.text for q in asked[:1] if not dispute.variable]
    return [
        *wording,
        *(clip(line, 120) for q in asked[:1] for line in rounds.definitions(q, t)[:6]),
    ]
