"""Order, merge, rename or drop the labels."""

from collections.abc import Callable
from functools import partial

from bot.i18n import clip
from bot.presentation.editor.page import LONGEST_LABEL, Editing, Lazy, Page
from bot.presentation.keyboard import RENAME, Address
from bot.reading.cells import references
from bot.reply import Button, action
from kappa.study import Study

_MOST_ORDERED = 15  # A longer order is quicker typed, and would not fit a page.


def _categories(editing: Editing) -> Page:
    t, count = editing.t, len(_in_use(editing))
    offered = [
        (2 < count <= _MOST_ORDERED, t("Set the order"), "order"),
        (count > 1, t("Merge categories"), "merge"),
        (True, t("Rename a category"), "rename"),
        (True, t("Mark as missing"), "missing"),
        (count < len(editing.labels), t("Count as a category"), "keep"),
    ]
    buttons = [editing.link(label, view) for applies, label, view in offered if applies]
    if count > 2:
        buttons.append(
            partial(editing.keyboard.step, t("They have no order"), {"level": "nominal"})
        )
    return Page(
        t("What should I change? You can also reply with options:") + '\norder="low,medium,high"',
        buttons,
    )


def _order(editing: Editing) -> Page:
    """What has been picked so far rides in the view's name."""
    picked, used, step = list(editing.arguments), _in_use(editing), editing.keyboard.step
    left = [at for at in used if at not in picked]

    def button(at: int) -> Button:
        if len(left) > 2:
            return step(used[at], {}, str(Address("order", [*picked, at])))
        order = [*picked, at, *(other for other in left if other != at)]
        return step(used[at], {"level": "ordinal", "order": references(order)})

    chosen = " < ".join(used[at] for at in picked)
    prompt = editing.t("Tap the categories from lowest to highest.") + f"\n{chosen}".rstrip()
    return Page(
        prompt, [partial(button, at) for at in left[:_MOST_ORDERED]], "categories", len(picked)
    )


def _merge(editing: Editing) -> Page:
    return _which(
        editing, _in_use(editing), lambda at, name: editing.keyboard.view(name, f"into:{at}")
    )


def _into(editing: Editing) -> Page:
    source, step = editing.arguments[0], editing.keyboard.step
    buttons: list[Lazy] = [
        partial(step, name, {"merge": f"#{source + 1}>#{at + 1}"})
        for at, name in _in_use(editing).items()
        if at != source
    ]
    return Page(editing.t("Merge it into which category?"), buttons, "categories", arguments=1)


def _rename(editing: Editing) -> Page:
    recipe = editing.keyboard.recipe_id
    return _which(
        editing, _in_use(editing), lambda at, name: Button(name, action(RENAME, recipe, at + 1))
    )


def _missing(editing: Editing) -> Page:
    return _which(
        editing,
        _in_use(editing),
        lambda at, name: editing.keyboard.step(name, {"missing": f"#{at + 1}"}),
    )


def _keep(editing: Editing) -> Page:
    used = _in_use(editing)
    dropped = {
        at: clip(name, LONGEST_LABEL) for at, name in enumerate(editing.labels) if at not in used
    }
    return _which(
        editing, dropped, lambda at, name: editing.keyboard.step(name, {"keep": f"#{at + 1}"})
    )


def _which(editing: Editing, labels: dict[int, str], button: Callable[[int, str], Button]) -> Page:
    return Page(
        editing.t("Which category?"),
        [partial(button, *each) for each in labels.items()],
        "categories",
    )


def _in_use(editing: Editing) -> dict[int, str]:
    """The written labels that are categories now; all of them after a renaming."""
    reading, labels = editing.attempt.reading, editing.labels
    data = reading.data if reading else None
    scales = (
        [v.scale for v in data.variables]
        if isinstance(data, Study)
        else [data.scale]
        if data
        else []
    )
    used = {name for scale in scales for name in scale.names}
    is_known = used and used <= set(labels)
    return {
        at: clip(name, LONGEST_LABEL)
        for at, name in enumerate(labels)
        if name in used or not is_known
    }


PAGES = {
    "categories": _categories, "order": _order, "merge": _merge, "into": _into,
    "rename": _rename, "missing": _missing, "keep": _keep,
}  # fmt: skip
