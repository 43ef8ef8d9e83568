"""The confirming question: the likeliest reading, and other whole readings as buttons."""

from collections.abc import Sequence

from bot.i18n import Voice, clip
from bot.presentation import notes
from bot.presentation.keyboard import Keyboard
from bot.presentation.outline import outline, rows_line, table_preview
from bot.presentation.problems import opposite_label
from bot.problems import Choice, Problem
from bot.reading import Attempt
from bot.reply import Reply, aside, text, title

_TELLING_TOPICS = ("sheets", "occasions", "reference", "raters", "counts", "rated", "items")
_LONGEST_LABEL = 60


def confirming(attempt: Attempt, choices: Sequence[Choice], t: Voice, keyboard: Keyboard) -> Reply:
    lines = outline(attempt, t)
    blocks = [title(t("Is this right?")), text(*lines.values()), *table_preview(attempt, t)]
    if attempt.reading:
        blocks.append(aside(*notes.assumptions(attempt.reading, t)))
    labels = [t("Yes, go on")]
    for choice in choices[1:]:
        labels.append(_label(choice, attempt, labels, t))
    buttons = [
        [keyboard.choice(label, c.options)] for label, c in zip(labels, choices, strict=True)
    ]
    return Reply(blocks, [*buttons, [keyboard.view(t("Change"), "fix")]])


def _label(choice: Choice, shown: Attempt, taken: Sequence[str], t: Voice) -> str:
    """What the other reading has that the one shown does not."""
    if isinstance(choice.about, Problem):
        return clip(opposite_label(choice.about, t), _LONGEST_LABEL)
    assert isinstance(choice.about, Attempt) and choice.about.draft and shown.draft
    own, other = outline(choice.about, t), outline(shown, t)
    differing = [
        own[topic]
        for topic in _TELLING_TOPICS
        if own.get(topic, other.get(topic)) != other.get(topic)
    ]
    if choice.about.draft.spec.roles == shown.draft.spec.roles != ():
        differing = (
            differing[:1]
            if "sheets" in own and own["sheets"] != other["sheets"]
            else [rows_line(choice.about.draft, t)]
        )
    elif (
        own.get("items") != other.get("items")
        and own.get("raters") == other.get("raters")
        and "occasions" not in own
        and "counts" not in own
    ):
        differing = (
            differing[::-1]
            if own.get("sheets") == other.get("sheets") and "items" in own
            else differing
        )
    labels = (
        clip(" · ".join(differing[:size]), _LONGEST_LABEL) for size in range(1, len(differing) + 1)
    )
    fresh = next((label for label in labels if label not in taken), None)
    return (
        fresh or f"{len(taken) + 1}. {clip(' · '.join(differing or own.values()), _LONGEST_LABEL)}"
    )
