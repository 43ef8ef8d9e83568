"""People's names, so that two of one name can be told apart."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol


class Person(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def handle(self) -> str | None: ...


def names_of(people: Sequence[Person], taken: Sequence[str] = ()) -> list[str]:
    """Bare names. Namesakes get their username, or else a number."""
    bare = [" ".join(person.name.replace(";", ",").split()) or "?" for person in people]
    uses, turns = Counter(name.casefold() for name in (*bare, *taken)), Counter[str]()
    names = []
    for person, name in zip(people, bare, strict=True):
        turns[name.casefold()] += 1
        mark = f"@{person.handle}" if person.handle else f"({turns[name.casefold()]})"
        names.append(f"{name} {mark}" if uses[name.casefold()] > 1 else name)
    return names
