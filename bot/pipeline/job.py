"""What the pipeline is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from bot.lab.ratings import Records
from bot.preferences import Preferences
from bot.presentation.keyboard import Address, Step
from bot.problems import Cause
from bot.reply import Reply


@dataclass(frozen=True)
class Job:
    text: str = ""
    round: Records | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    preferences: Preferences = field(default_factory=Preferences)
    view: str = "card"
    part: int | None = None
    recipe_id: str = ""
    next_id: str = ""
    wants_figures: bool = False
    round_before: Records | None = None
    wish: str = ""  # a caption's or a follow-up's words, beside its options
    is_follow_up: bool = False
    against: "Job | None" = None  # for /compare: the first of the two, whose files come first
    file_ids: Sequence[str] = ()  # under which its study may be kept for the next tap

    @property
    def address(self) -> Address:
        return Address.of(self.view)


@dataclass(frozen=True)
class Outcome:
    status: str  # result, question or error
    replies: Sequence[Reply]
    steps: Sequence[Step] = ()
    wants_more_files: bool = False
    figures: Mapping[str, Any] = field(default_factory=dict)  # for `ask --json`
    line: str = ""  # the one-line report
    cause: Cause | None = None
    keeps_the_card: bool = False
    first_options: Mapping[str, str] | None = None  # of a comparison's first half, after a wish
    is_abridged: bool = False  # The workbook should follow, once this has been sent.
    options: Mapping[str, str] | None = None  # with the reading of a file's result stated
