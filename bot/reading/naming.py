"""Names for the raters, variables and occasions that headers stand for. No figure depends on it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.reading import headers
from bot.reading.frame import distinct_names
from bot.reading.spec import Role

Span = tuple[int, int]


@dataclass(frozen=True)
class HeaderNames:
    """By the numbers in the roles; a number that no column has gets an empty name."""

    raters: list[str]
    variables: list[str]
    occasions: list[str]
    items: list[str]


def named(columns: Sequence[tuple[str, Role]]) -> HeaderNames:
    """From each rating column's header and role."""
    titles, roles = [title for title, _ in columns], [role for _, role in columns]
    occasions = _grouped(titles, [role.occasion for role in roles])
    if len(occasions) > 1:
        parts = [headers.split_occasion(title) for title in titles]
        occasions = _grouped([part or rest for rest, part in parts], [r.occasion for r in roles])
        titles = [rest for rest, _ in parts]
    raters = _grouped(titles, [role.rater for role in roles])
    variables = _grouped(titles, [role.variable for role in roles])
    items = _grouped(titles, [role.item for role in roles])
    rater_names = _shared(raters)
    if len(raters) > 1:
        rated_by = [rater_names.get(role.rater or 0, "") for role in roles]
        rests = [_without(*pair) for pair in zip(titles, rated_by, strict=True)]
        plain = _shared(_grouped(rests, [role.variable for role in roles]))
        variable_names = _shared(variables)
        variable_names = {at: _better(name, plain[at]) for at, name in variable_names.items()}
    else:
        variable_names = _shared(variables)
    # A lone occasion or item needs no name.
    others = (
        _shared(each) if len(each) > 1 else dict.fromkeys(each, "") for each in (occasions, items)
    )
    return HeaderNames(*map(_listed, (rater_names, variable_names, *others)))


def _grouped(titles: Sequence[str], numbers: Sequence[int | None]) -> dict[int, list[str]]:
    groups: dict[int, list[str]] = {}
    for title, number in zip(titles, numbers, strict=True):
        if number is not None:
            groups.setdefault(number, []).append(title)
    return groups


def _shared(groups: Mapping[int, Sequence[str]]) -> dict[int, str]:
    """What each group's headers have in common: by whole words such as coder1, if that will do."""
    for is_coarse in (True, False):
        names = {at: _common(titles, is_coarse) for at, titles in groups.items()}
        if all(names.values()) and len(set(names.values())) == len(names):
            break
    if len(set(names.values())) == len(names) and "" in names.values() and len(names) > 1:
        # The first of x, x1 and x2 has no name of its own.
        return {at: name or ("0" if "1" in names.values() else "1") for at, name in names.items()}
    return names


def _common(titles: Sequence[str], is_coarse: bool) -> str:
    if len(set(titles)) == 1:
        return titles[0]
    shared = _worded(titles[0], is_coarse)
    for title in titles[1:]:
        if shared:
            words = set(_worded(title, is_coarse).values())
            shared = {span: word for span, word in shared.items() if word in words}
    name = _joined(titles[0], list(shared))
    if not name.isdecimal():
        return name
    ending = os.path.commonprefix([title[::-1] for title in titles])[::-1]
    return ending if ending[:1].isupper() else name  # C1, of UserC1 and RRC1


def _worded(title: str, is_coarse: bool) -> dict[Span, str]:
    return {span: headers.plain(title[slice(*span)]) for span in _spans(title, is_coarse)}


def _spans(title: str, is_coarse: bool) -> list[Span]:
    if not is_coarse:
        return headers.spans(title)
    spans: list[Span] = []
    for start, end in headers.spans(title):
        word, before = title[start:end], title[slice(*spans[-1])] if spans else ""
        is_numbered = word.isdecimal() and before.isalpha() and spans[-1][1] == start
        if is_numbered or (len(word) == 1 and headers.Hint.RATER in headers.hints(before)):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _joined(title: str, spans: Sequence[Span]) -> str:
    """The words as they were written, with a space wherever others stood between them."""
    text, last = "", None
    for start, end in spans:
        between = "" if last is None else title[last:start]
        text += (" " if headers.words(between) else between) + title[start:end]
        last = end
    return text


def _without(title: str, part: str) -> str:
    for rest in (title.removesuffix(part), title.removeprefix(part)):
        if part and rest != title:
            return rest.strip(headers.SEPARATING + "()[]") or title
    return title


def _better(common: str, without_rater: str) -> str:
    return without_rater if 0 < len(without_rater) < len(common) or not common else common


def _listed(names: Mapping[int, str]) -> list[str]:
    numbers = sorted(names)
    distinct = dict(zip(numbers, distinct_names([names[at] for at in numbers]), strict=True))
    return [distinct.get(at, "") for at in range(max(numbers, default=-1) + 1)]
