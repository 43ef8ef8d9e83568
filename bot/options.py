"""`name=value` words, typed in a caption or on a first line, or set by buttons."""

import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from typing import Any

from bot.preferences import SETTINGS
from bot.problems import Cause, problem
from kappa.study import LEVELS, Level

LAYOUTS = ("columns", "rows", "long", "attributes", "table", "counts", "joined")
DUPLICATES = ("first", "last", "drop", "separate")
CHOICES: Mapping[str, tuple[str, ...]] = {
    "layout": LAYOUTS,
    "header": ("yes", "no"),
    "totals": ("yes", "no"),
    "duplicates": DUPLICATES,
    "rejected": ("drop", "keep"),
    "codes": ("combined",),
    "case": ("ignore", "keep"),
    "names": ("same", "different"),
    "numbers": ("scores", "codes"),
    "items": ("same", "different"),
    "unit": ("items", "percent"),
    "confidence": SETTINGS["confidence"],
    "scale": SETTINGS["scale"],
}
LISTS = (
    "order",
    "categories",
    "sheet",
    "raters",
    "without",
    "item",
    "label",
    "merge",
    "missing",
    "gaps",
    "keep",
)
NAMES = (
    "key",
    "count",
    "rater",
    "occasion",
    "by",
    "cluster",
    "total",
    "weights",
    "coefficient",
    "cells",
    "view",
    "reading",
    "basis",
)
_DATA_KEYS = frozenset("a b c d а с б в г po pe p0 pa pc p_o p_e n yes1 yes2 both agree".split())
# After another name, these are data too: TP=20, or a line of R or Python.
_FIGURE_OR_CODE = re.compile(r"[-\d.,\[(]|[\w.]+\(|T\b|TRUE|F\b|FALSE|int|float")
# These choose which cells are read.
_PROPOSED_ANEW = ("sheet", "header", "layout")
EXTENT = (*_PROPOSED_ANEW, "rows")
# These amend a reading. Once it is accepted, `reading=` states them all.
ROLES = (
    "raters",
    "without",
    "item",
    "rater",
    "label",
    "key",
    "count",
    "occasion",
    "by",
    "cluster",
    "duplicates",
)
# These give a column another role, so an accepted reading's roles are proposed anew.
NAMING_COLUMNS = ("item", "rater", "label", "occasion", "count")
_CUMULATIVE = ("merge", "missing", "gaps", "keep", "without")
POSITIONAL = ("order", "level", *_CUMULATIVE)  # They may point at labels, variables or raters.
_AS_PERCENT = {".9": "90", ".90": "90", ".95": "95", ".99": "99"}
_QUOTES = '"“”„«»'
_WORD = re.compile(
    rf"(?<!\S)([^\W\d_]\w*) ?= ?(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|['‘]([^'’]*)['’]"
    r"|((?:\S*, +(?!\w+ ?=))*\S*))"
)
_EXAMPLES = {
    "merge": '"Maybe>Include"',
    "total": "100",
    "missing": "99",
    "keep": "NA",
    "rows": "3-40",
    "level": "|".join(LEVELS),
    "weights": '"1 0.5 0; 0.5 1 0.5; 0 0.5 1"',
}


@dataclass(frozen=True, slots=True)
class Options:
    level: Level | None = None
    levels: tuple[tuple[str, Level], ...] = ()  # of single variables
    layout: str | None = None
    header: str | None = None
    totals: str | None = None
    duplicates: str | None = None
    rejected: str | None = None
    codes: str | None = None
    case: str | None = None
    names: str | None = None
    numbers: str | None = None
    items: str | None = None
    unit: str | None = None  # of reported agreement
    coefficient: str | None = None
    view: str | None = None
    order: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    confidence: str | None = None
    scale: str | None = None
    cells: str | None = None
    codebook: tuple[
        tuple[bool, tuple[str, ...]], ...
    ] = ()  # each variable's categories, and if ordered
    raters: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    item: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    gaps: tuple[str, ...] = ()  # missing, but only in the variables where they are in doubt
    keep: tuple[str, ...] = ()
    rows: tuple[int, int] | None = None  # the first and the last, counted from 1
    sheet: tuple[str, ...] = ()
    key: str | None = None
    count: str | None = None
    rater: str | None = None
    occasion: str | None = None
    by: str | None = None
    cluster: str | None = None
    total: str | None = None
    weights: str | None = None
    reading: str | None = None
    basis: str | None = None  # the reading in which positions count, until they are renumbered

    def for_variable(self, at: int) -> "Options":
        """With that variable's categories from the codebook, unless others are given."""
        if at >= len(self.codebook) or self.order or self.categories:
            return self
        is_ordered, names = self.codebook[at]
        return replace(self, order=names) if is_ordered else replace(self, categories=names)

    def refuse(self, *names: str) -> None:
        """Raise if any of these options was given, since these data have no use for them."""
        for name in names:
            if getattr(self, name):
                raise problem(Cause.IDLE_OPTION, name="level" if name == "levels" else name)


_TYPED = {field.name for field in fields(Options)} - {"levels"}


def split_options(text: str, has_data: bool = True) -> tuple[dict[str, str], str]:
    """The option words on the first line, and the text without them.

    Where the text cannot hold data, as in a caption, every name=value must be an option.
    """
    first, newline, rest = text.strip().partition("\n")
    words: dict[str, str] = {}
    taken = 0

    def take(match: re.Match[str]) -> str:
        nonlocal words, taken
        name = unicodedata.normalize("NFKC", match[1]).lower()
        if name == "n" and text.count("=") == taken + 1:
            name = "total"  # Alone, n= can only be a table's size.
        if name in _TYPED:
            words, taken = (
                combined(words, {name: match[2] or match[3] or match[4] or ""}),
                taken + 1,
            )
            return ""
        if has_data and (name in _DATA_KEYS or _FIGURE_OR_CODE.match(match[4] or "")):
            return match[0]
        raise problem(Cause.UNKNOWN_OPTION, name=match[1])

    remainder = _WORD.sub(take, first)
    return words, (remainder + newline + rest).strip()


def parse_options(words: Mapping[str, str]) -> Options:
    values: dict[str, Any] = {}
    for name, value in words.items():
        parsed = _levels(value) if name == "level" else {name: _parsed(name, value)}
        if not parsed or not all(parsed.values()):
            raise bad_option(name, value)
        values |= parsed
    return Options(**values)


def bad_option(name: str, value: str) -> Exception:
    example = "|".join(CHOICES.get(name, ())) or _EXAMPLES.get(
        name, "A,B" if name in LISTS else "A"
    )
    return problem(Cause.BAD_OPTION, name=name, value=value, example=f"{name}={example}")


def combined(words: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """Later words over earlier ones. A whole reading replaces the words that led to it."""
    replaced: tuple[str, ...] = ()
    if "reading" in changes:
        replaced = (*ROLES, "rows", "basis")
    elif changes.keys() & _PROPOSED_ANEW:
        replaced = ("reading",)
    elif "raters" in changes:
        replaced = ("without",)
    result = {name: value for name, value in words.items() if name not in replaced}
    for name, value in changes.items():
        if name in _CUMULATIVE and name in result:
            earlier, later = parts_of(name, result[name]), parts_of(name, value)
            value = ";".join((*_still_standing(earlier, later), *later)) + ";"
        elif name == "level" and ":" in value and name in result:
            value = ";".join((*parts_of(name, result[name]), *parts_of(name, value)))
        result[name] = value
    for name, opposite in (("keep", "missing"), ("missing", "keep")):
        if name in changes and opposite in words:  # The later word on a label stands.
            withdrawn = parts_of(name, changes[name])
            rest = [
                part for part in parts_of(opposite, result.pop(opposite)) if part not in withdrawn
            ]
            result |= {opposite: ";".join(rest) + ";"} if rest else {}
    return result


def _still_standing(earlier: Sequence[str], later: Sequence[str]) -> list[str]:
    """The earlier merges, without those of labels that are merged anew."""
    moved = {rule.partition(">")[0].casefold() for rule in later if ">" in rule and rule[0] != "#"}
    return [rule for rule in earlier if rule.partition(">")[0].casefold() not in moved]


def updated(words: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """A card's words after a correction. If other cells may be read, they state their `basis`."""
    # The buttons of an earlier release's editor hold empty values.
    stated = {name: value for name, value in changes.items() if value or name not in POSITIONAL}
    lapsed = ROLES if changes.keys() & _PROPOSED_ANEW else ()
    kept = {
        name: value
        for name, value in _without_opposites(words, changes).items()
        if name not in lapsed or "#" not in value
    }
    result = combined(kept, stated)
    has_positions = any("#" in result.get(name, "") for name in POSITIONAL if name != "without")
    may_move = changes.keys() & {*EXTENT, *NAMING_COLUMNS} or (
        has_positions and changes.keys() & {"raters", "reading"}
    )
    basis = words.get("basis") or changes.get("basis") or (may_move and words.get("reading"))
    return result | {"basis": basis} if basis else result


def for_both(changes: Mapping[str, str]) -> dict[str, str]:
    """Those changes to a comparison that hold for its first half as well."""
    own = (*EXTENT, "reading", "basis", "items", "view")
    return {name: value for name, value in changes.items() if name not in own and "#" not in value}


def _without_opposites(words: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """New weights lead again and imply an order; and without an order, there are no weights."""
    opposed = set()
    if "weights" in changes:
        opposed = {"coefficient", *(["level"] if words.get("level") == "nominal" else [])}
    elif changes.get("level") == "nominal":
        opposed = {"weights", *(["coefficient"] if "weights" in words else [])}
    return {name: value for name, value in words.items() if name not in opposed}


def _parsed(name: str, value: str) -> Any:
    """Something false if the value will not do."""
    if name in CHOICES:
        choice = value.strip(" ,;%").lower()
        choice = _AS_PERCENT.get(choice.replace(",", ".").lstrip("0"), choice)
        return choice in CHOICES[name] and choice
    if name in LISTS:
        parts = parts_of(name, value)
        return (name != "merge" or all(">" in part for part in parts)) and parts
    if name == "codebook":
        with suppress(ValueError, TypeError):
            return tuple(
                (bool(ordered), tuple(map(str, own))) for ordered, *own in json.loads(value)
            )
    if name == "rows":
        span = re.fullmatch(r"([0-9]{1,8}) *[-–:] *([0-9]{1,8})", value.strip())
        return span and 0 < int(span[1]) <= int(span[2]) and (int(span[1]), int(span[2]))
    return name in NAMES and (
        value.strip().lower() if name in ("coefficient", "view") else value.strip()
    )


def _levels(value: str) -> dict[str, Any]:
    parts = [part.rpartition(":") for part in parts_of("level", value)]
    if any(level.strip().lower() not in LEVELS for _, _, level in parts):
        return {}
    named = [(name.strip(), level.strip().lower()) for name, _, level in parts]
    general = [level for name, level in named if not name]
    found = {"level": general and general[-1], "levels": tuple(each for each in named if each[0])}
    return {name: given for name, given in found.items() if given}


def parts_of(name: str, value: str) -> tuple[str, ...]:
    """Semicolons separate names that hold commas, such as 0,5."""
    if name == "order" and not re.search("[,;]", value):
        value = value.replace("<", ";")
    return tuple(filter(None, map(str.strip, value.split(";" if ";" in value else ","))))
