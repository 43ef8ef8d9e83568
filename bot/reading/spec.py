"""A reading, stated whole: for each cell that holds a rating, where the rest comes from.

It holds only positions, so that it can be stored without any word of the file.
"""

import base64
import json
import zlib
from dataclasses import dataclass, fields, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

from bot.limits import MAX_CELLS, MAX_COLUMNS
from bot.options import DUPLICATES
from bot.problems import Cause, problem
from bot.reading.ledger import Reason
from kappa.study import LEVELS, Level

_LONGEST_JSON = 1 << 21


class Use(StrEnum):
    UNUSED = auto()
    RATING = auto()
    ITEM = auto()
    RATER = auto()
    VARIABLE = auto()
    OCCASION = auto()
    APPLIED = auto()  # names a code that was applied; the codes not named were not
    COUNT = auto()  # how many items the row stands for
    VOTES = auto()  # how many raters chose the category in the header
    SKIP = auto()  # A row with anything here is left out.


class Role(NamedTuple):
    """What a column does. The numbers are what a rating column's header says of its cells.

    Columns with the same number have the same rater, variable, occasion or item.
    """

    use: Use = Use.UNUSED
    reason: Reason = Reason.CHOSEN  # why the column, or a skipped row, is left out
    rater: int | None = None  # None where each row names its rater
    variable: int = 0
    occasion: int = 0
    item: int = 0


class Source(NamedTuple):
    """The part of one sheet or file that is read. Rows count from 0."""

    sheet: int
    header: tuple[int, ...]  # none, one row, or a spanning row and the one below it
    start: int
    stop: int
    columns: tuple[int, ...]  # where each column of the reading stands here, or -1
    is_shifted: bool = False  # The header has no cell for the row names, as R writes it.
    repeats_header: bool = False
    summaries: tuple[int, ...] = ()  # rows among the data that hold totals or means


@dataclass(frozen=True)
class Spec:
    """The sources are stacked. After their columns come two more: sheet name and row number."""

    sources: tuple[Source, ...]
    roles: tuple[Role, ...] = ()
    table: int | None = None  # which of the sheet's cross-tables, in place of roles
    group: int | None = None  # a column
    cluster: int | None = None
    fills_down: bool = False  # A blank name means the one above, as in merged cells.
    counts_blank_rows: bool = False  # in the row numbers
    duplicates: str | None = None
    # The rest point into the lists of raters and variables that the roles give.
    reference: int | None = None
    consensus: tuple[int, ...] = ()
    raters_off: tuple[int, ...] = ()
    variables_off: tuple[int, ...] = ()
    levels: tuple[tuple[int, Level], ...] = ()

    def having(self, *uses: Use) -> list[int]:
        return sorted(column for use in uses for column in self._columns_by_use.get(use, ()))

    @cached_property
    def _columns_by_use(self) -> dict[Use, list[int]]:
        columns: dict[Use, list[int]] = {}
        for column, role in enumerate(self.roles):
            columns.setdefault(role.use, []).append(column)
        return columns

    def with_roles(self, changes: dict[int, Role]) -> "Spec":
        return replace(self, roles=tuple(changes.get(*each) for each in enumerate(self.roles)))

    def encoded(self) -> str:
        """One word, as the value of the option `reading=`."""
        stated = {f.name: value for f in fields(self) if (value := vars(self)[f.name]) != f.default}
        packed = zlib.compress(json.dumps(stated, separators=(",", ":")).encode())
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")


def rating(rater: int | None = None, variable: int = 0, occasion: int = 0, item: int = 0) -> Role:
    return Role(Use.RATING, rater=rater, variable=variable, occasion=occasion, item=item)


def unused(reason: Reason) -> Role:
    return Role(Use.UNUSED, reason)


def decoded(word: str) -> Spec:
    """The inverse of `Spec.encoded`. Anyone can type a word, so every part is checked."""
    try:
        packed = base64.urlsafe_b64decode(word + "==")
        return _checked(json.loads(zlib.decompressobj().decompress(packed, _LONGEST_JSON)))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError, zlib.error) as error:
        raise problem(Cause.STALE_READING) from error


def _checked(stated: dict[str, Any]) -> Spec:
    def number(value: int, most: int = MAX_CELLS, least: int = 0) -> int:
        return range(least, most + 1).index(value) + least

    def optional(value: int | None, most: int = MAX_CELLS) -> int | None:
        return None if value is None else number(value, most)

    def source(own: Source) -> Source:
        return Source(
            number(own.sheet), tuple(map(number, own.header[:2])), number(own.start),
            number(own.stop), tuple(number(column, MAX_COLUMNS, -1) for column in own.columns),
            bool(own.is_shifted), bool(own.repeats_header), tuple(map(number, own.summaries)),
        )  # fmt: skip

    sources = tuple(source(Source(*each)) for each in stated["sources"])
    roles = tuple(
        Role(
            Use(use), Reason(reason), optional(rater, MAX_COLUMNS),
            *(number(place, MAX_COLUMNS) for place in places),
        )
        for use, reason, rater, *places in stated.get("roles", ())
    )  # fmt: skip
    [width] = {len(source.columns) for source in sources}
    is_whole = "table" in stated or len(roles) == width + 2
    if not is_whole or len({source.sheet for source in sources}) < len(sources):
        raise ValueError
    if stated.get("duplicates") not in (None, *DUPLICATES):
        raise ValueError
    return Spec(
        sources,
        roles,
        optional(stated.get("table")),
        optional(stated.get("group"), width + 1),
        optional(stated.get("cluster"), width + 1),
        bool(stated.get("fills_down")),
        bool(stated.get("counts_blank_rows")),
        stated.get("duplicates"),
        optional(stated.get("reference")),
        tuple(map(number, stated.get("consensus", ()))),
        tuple(map(number, stated.get("raters_off", ()))),
        tuple(map(number, stated.get("variables_off", ()))),
        tuple((number(at), LEVELS[LEVELS.index(level)]) for at, level in stated.get("levels", ())),
    )
