"""The names that a wish in words may use: those of the data that it is about."""

from contextlib import suppress

from bot.analysis import findings_of
from bot.options import Options
from bot.preferences import Preferences
from bot.problems import Problem
from bot.reading import Attempt
from bot.reading.prose.wishes import Names


def names_of(attempt: Attempt) -> Names:
    draft, reading = attempt.draft, attempt.reading
    labels = reading.labels if reading else draft.labels if draft else ()
    raters = draft.melt.raters if draft and draft.melt else ()
    apart = {*draft.spec.raters_off, *draft.spec.consensus} if draft else set()
    shown = [at for at, name in enumerate(raters) if name and at not in apart]
    keys: list[str] = []
    with suppress(Problem):
        if reading:
            result = findings_of(reading, Options(), Preferences()).analysis[0]
            level = result.sample.scale.level
            keys = sorted(result.keys, key=lambda key: not key.endswith((level, "icc2")))
    return Names(raters, labels, draft.frame.names if draft else (), shown, keys)
