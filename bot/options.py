"""`name=value` words, typed in a caption or on a first line, or set by buttons."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from bot.problems import Cause, problem

VIEWS = ("card", "details", "report", "code", "chart", "steps", "disagreements", "export")
LAYOUTS = ("columns", "rows", "long", "attributes", "table", "counts", "joined")
CHOICES: Mapping[str, tuple[str, ...]] = {
    "level": ("nominal", "ordinal", "continuous"),
    "layout": LAYOUTS,
    "header": ("yes", "no"),
    "totals": ("yes", "no"),
    "duplicates": ("first", "last", "drop"),
    "rejected": ("drop", "keep"),
    "codes": ("combined",),
    "view": VIEWS,
}
LISTS = ("order", "categories", "raters", "label", "merge", "missing", "keep")
NAMES = ("sheet", "key", "count", "item", "rater", "total", "weights")
DATA_KEYS = frozenset("a b c d а с po pe p0 pa pc p_o p_e n yes1 yes2 both agree".split())
_CUMULATIVE = ("merge", "missing", "keep")
_CATEGORY_OPTIONS = ("order", *_CUMULATIVE)
_QUOTES = '"“”„«»'
_WORD = re.compile(
    rf"(?<!\S)([^\W\d_]\w*) ?= ?(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]|['‘]([^'’]*)['’]"
    r"|((?:\S*, +(?!\w+ ?=))*\S*))"
)


@dataclass(frozen=True, slots=True)
class Options:
    level: str | None = None
    layout: str | None = None
    header: str | None = None
    totals: str | None = None
    duplicates: str | None = None
    rejected: str | None = None
    codes: str | None = None
    view: str | None = None
    order: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    raters: tuple[str, ...] = ()
    label: tuple[str, ...] = ()
    merge: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    sheet: str | None = None
    key: str | None = None
    count: str | None = None
    item: str | None = None
    rater: str | None = None
    total: str | None = None
    weights: str | None = None


def split_options(text: str) -> tuple[dict[str, str], str]:
    """The option words on the first line, and the text without them."""
    first, newline, rest = text.strip().partition("\n")
    words: dict[str, str] = {}

    def take(match: re.Match[str]) -> str:
        name = unicodedata.normalize("NFKC", match[1]).lower()
        if name == "n" and text.count("=") == len(words) + 1:
            name = "total"  # Alone, n= can only be a table's size.
        if name in CHOICES or name in LISTS or name in NAMES:
            words.update(updated(words, {name: match[2] or match[3] or match[4] or ""}))
            return ""
        if name in DATA_KEYS:
            return match[0]
        raise problem(Cause.UNKNOWN_OPTION, name=match[1])

    remainder = _WORD.sub(take, first)
    return words, (remainder + newline + rest).strip()


def parse_options(words: Mapping[str, str]) -> Options:
    fields: dict[str, Any] = {}
    for name, value in words.items():
        if name in CHOICES:
            fields[name] = value.strip(" ,;").lower()
            valid = fields[name] in CHOICES[name]
        elif name in LISTS:
            fields[name] = _parts(name, value)
            valid = bool(fields[name]) and (name != "merge" or all(">" in p for p in fields[name]))
        else:
            fields[name] = value.strip()
            valid = name in NAMES and bool(fields[name])
        if not valid:
            raise bad_option(name, value)
    if "weights" in fields:
        fields.setdefault("level", "ordinal")
    return Options(**fields)


def bad_option(name: str, value: str) -> Exception:
    examples = {"merge": '"Maybe>Include"', "total": "100", "missing": "99", "keep": "NA"}
    examples["weights"] = '"1 0.5 0; 0.5 1 0.5; 0 0.5 1"'
    example = "|".join(CHOICES.get(name, ())) or examples.get(name, "A,B" if name in LISTS else "A")
    return problem(Cause.BAD_OPTION, name=name, value=value, example=f"{name}={example}")


def updated(words: Mapping[str, str], changes: Mapping[str, str]) -> dict[str, str]:
    """Apply changes. Positions point into one reading, so they lapse when the reading changes."""
    lapsed: tuple[str, ...] = ()
    if changes.keys() & {"sheet", "header", "layout"}:
        lapsed = (*_CATEGORY_OPTIONS, "raters", "key", "count")
    elif changes.keys() & {"raters", "key"}:
        lapsed = _CATEGORY_OPTIONS
    result = {
        name: value for name, value in words.items() if name not in lapsed or "#" not in value
    }
    for name, value in changes.items():
        if name in _CUMULATIVE and name in result:
            value = ";".join((*_parts(name, result[name]), *_parts(name, value))) + ";"
        result[name] = value
    return result


def _parts(name: str, value: str) -> tuple[str, ...]:
    """Semicolons separate names that hold commas, such as 0,5."""
    if name == "order" and not re.search("[,;]", value):
        value = value.replace("<", ";")
    return tuple(filter(None, map(str.strip, value.split(";" if ";" in value else ","))))
