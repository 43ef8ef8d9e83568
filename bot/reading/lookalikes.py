"""Raters who look like bookkeeping: by their initials, or by ranks or sorted measurements."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bot.reading import evidence
from bot.reading.column import Column
from bot.reading.headers import Role

_MOST_PAIRS = 6000
_MOST_PEOPLE = 8


def with_initials(columns: Sequence[Column]) -> list[Column]:
    """SD is a person, not a statistic, where it rates like AB beside it."""
    short = [c for c in columns if len(c.name) <= 2 and c.name.isalpha() and c.name.isupper()]
    people = [c for c in short if c.may_be_rated and not c.role][:_MOST_PEOPLE]
    misread = [c for c in short if c.role and c.may_be_rated and _rates_like(c, people)]
    return [replace(c, is_initials=True) if c in misread else c for c in columns]


def candidates(columns: Sequence[Column]) -> list[Column]:
    """The columns that may hold ratings."""
    followed = set(_followed_serials(columns))
    return [column for column in columns if column.may_be_rated or column in followed]


def row_counters(raters: Sequence[Column]) -> list[Column]:
    """1, 2, 3… may be a rater's ranks in order, or the numbers of rows sorted by score."""
    series = evidence.largest_series(raters)
    return [column for column in raters if column.counts_rows and column not in series]


def _rates_like(column: Column, people: Sequence[Column]) -> bool:
    pairs = ([column, person] for person in people if len(person.name) == len(column.name))
    noise = 1 / np.sqrt(column.size)
    return any(len(evidence.clusters(p)) == 1 and evidence.agreement(p) > noise for p in pairs)


def _followed_serials(columns: Sequence[Column]) -> list[Column]:
    """Another rater follows a rater value for value, as nothing follows an id."""
    numeric = [c for c in columns if c.is_numeric and not c.role & (Role.ITEM | Role.BOOKKEEPING)]
    serials = [column for column in numeric if column.is_serial]
    rated = [column for column in numeric if column.may_be_rated]
    # Two numberings of the same items follow each other too, so they count only for want of raters.
    has_raters = sum(column.may_be_rated for column in columns) > 1
    peers = (rated if has_raters else rated + serials)[: _MOST_PAIRS // max(len(serials), 1)]
    return [c for c in serials if any(_follows(peer, c) for peer in peers if peer is not c)]


def _follows(peer: Column, serial: Column) -> bool:
    pairs = np.array([serial.numbers, peer.numbers])
    first, second = pairs[:, np.isfinite(pairs).all(axis=0) & (abs(pairs) < 1e100).all(axis=0)]
    if len(first) < 2 or (peer.is_serial and not np.ptp(first - second)):
        return False
    if peer.is_named and peer.stem and peer.stem == serial.stem:
        return True
    # Lin's concordance, which unlike a correlation needs one scale.
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    needed = np.clip(2 / np.sqrt(len(first)), 0.3, 0.6)
    return bool(np.mean((first - second) ** 2) < (1 - needed) * by_chance)
