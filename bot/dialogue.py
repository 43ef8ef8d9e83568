"""The conversations that wait for a typed answer. Their fields are stored under these names."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar


@dataclass(frozen=True, kw_only=True)
class Dialogue:
    name: ClassVar[str]
    is_open_to_guests: ClassVar[bool] = False  # of a private instance, once they were invited
    ends_with_a_tap: ClassVar[bool] = False
    takes_files: ClassVar[bool] = False

    asked: str = ""  # the question, if one was put
    after: int | None = None  # the message that led to it
    prompt: int | None = None  # the message that holds it, where a tap in a group led to it

    def stored(self) -> dict[str, Any]:
        return {"name": self.name, **asdict(self)}


@dataclass(frozen=True)
class BuildingTable(Dialogue):
    name = "new"

    categories: Sequence[str] = ()
    counts: Sequence[int] = ()


@dataclass(frozen=True)
class Renaming(Dialogue):
    name = "rename"
    ends_with_a_tap = True

    recipe: str
    category: str


@dataclass(frozen=True)
class SettingUpRound(Dialogue):
    name = "round"
    takes_files = True

    draft: str | None = None
    is_codebook: bool = False  # The answer is a new codebook, and not items.
    is_replacing: bool = False  # Its items take the place of the draft's.
    categories: Sequence[str] = ()  # stored by format 0001, which had no drafts


@dataclass(frozen=True)
class WritingNote(Dialogue):
    name = "note"
    is_open_to_guests = True
    ends_with_a_tap = True

    round: str
    item: int


@dataclass(frozen=True)
class DoingHomework(Dialogue):
    name = "homework"
    is_open_to_guests = True

    lesson: str


def restored(state: Mapping[str, Any]) -> Dialogue:
    """The inverse of `Dialogue.stored`."""
    [kind] = [each for each in Dialogue.__subclasses__() if each.name == state["name"]]
    return kind(**{field: value for field, value in state.items() if field != "name"})
