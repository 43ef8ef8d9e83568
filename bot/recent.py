"""The studies that this worker read last, so that a tap need not read its file again.

They go when the worker is replaced: within minutes, or at once after /forget.
"""

import gc
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from cachetools import LRUCache

from bot.analysis import Findings
from bot.preferences import Preferences
from bot.reading import Attempt, LocalFile


class Kept(NamedTuple):
    attempt: Attempt
    findings: Findings


_LARGE_BYTES = 1 << 20  # Two such studies are never held at once.
_studies: LRUCache[Hashable, Kept] = LRUCache(16)


def recall(
    file_ids: Sequence[str], options: Mapping[str, str], preferences: Preferences
) -> Kept | None:
    return _studies.get(_key(file_ids, options, preferences))


def keep(
    file_ids: Sequence[str],
    options: Mapping[str, str],
    preferences: Preferences,
    study: Kept,
) -> None:
    if file_ids:
        _studies[_key(file_ids, options, preferences)] = study


def make_room(files: Sequence[LocalFile]) -> None:
    if sum(file.path.stat().st_size for file in files) > _LARGE_BYTES:
        _studies.clear()
        gc.collect()  # A frame and its columns refer to each other.


def _key(file_ids: Sequence[str], options: Mapping[str, str], preferences: Preferences) -> Hashable:
    return tuple(file_ids), frozenset(o for o in options.items() if o[0] != "view"), preferences
