"""Tick raters and variables on and off, and set a rater's standing and a variable's level."""

from dataclasses import replace
from functools import partial

from bot.i18n import clip
from bot.presentation import terms
from bot.presentation.editor.page import LONGEST_LABEL, Editing, Lazy, Page, page_of, ticked
from bot.reading import edits
from bot.reading.spec import Spec
from bot.reading.standings import with_reference
from kappa.study import LEVELS


def _raters(editing: Editing) -> Page:
    spec, t = editing.draft.spec, editing.t
    buttons = [
        editing.link(t("Pick a key…"), "key"),
        editing.link(t("Pick a consensus…"), "consensus"),
    ]
    for at, name in _named(editing):
        toggled = partial(edits.toggled, spec, "raters_off", at)
        buttons.append(
            editing.later(
                ticked(name, at not in spec.raters_off), toggled, f"raters:{page_of(len(buttons))}"
            )
        )
    return Page(t("Tap a rater to count them or not."), buttons)


def _key(editing: Editing) -> Page:
    spec = editing.draft.spec
    buttons = [
        editing.later(
            ticked(name, at == spec.reference),
            partial(with_reference, spec, None if at == spec.reference else at),
            "fix",
        )
        for at, name in _named(editing)
    ]
    return Page(editing.t("Who is the key that the others are held against?"), buttons, "raters")


def _consensus(editing: Editing) -> Page:
    spec = editing.draft.spec

    def toggled(at: int) -> Spec:
        return edits.toggled(
            replace(spec, reference=None) if at == spec.reference else spec, "consensus", at
        )

    buttons = [
        editing.later(ticked(name, at in spec.consensus), partial(toggled, at), "fix")
        for at, name in _named(editing)
    ]
    return Page(editing.t("Which is a consensus, and no independent rater?"), buttons, "raters")


def _variables(editing: Editing) -> Page:
    spec, melt, t = editing.draft.spec, editing.melt, editing.t
    if len(melt.entries) == 1:
        return _levels(editing, next(iter(melt.entries)), "fix", arguments=0)
    buttons: list[Lazy] = []
    for at in melt.entries:
        label = ticked(clip(melt.variables[at], LONGEST_LABEL), at not in spec.variables_off)
        toggled = partial(edits.toggled, spec, "variables_off", at)
        buttons.append(editing.later(label, toggled, f"variables:{page_of(len(buttons))}"))
        buttons.append(editing.link(t("Level…"), f"level:{at}"))
    return Page(t("Tap a variable to count it or not."), buttons)


def _level(editing: Editing) -> Page:
    return _levels(editing, editing.arguments[0], "variables", arguments=1)


def _levels(editing: Editing, variable: int, back: str, arguments: int) -> Page:
    t, reading = editing.t, editing.draft.spec.encoded()
    buttons: list[Lazy] = [
        partial(
            editing.keyboard.step,
            t(terms.LEVELS[level]),
            {"reading": reading, "level": f"#{variable + 1}:{level}"},
            back,
        )
        for level in LEVELS
    ]
    prompt = t("What kind of ratings are these?")
    name = clip(editing.melt.variables[variable]) if arguments else ""
    return Page(f"{name}\n{prompt}".strip(), buttons, back, arguments, width=1)


def _named(editing: Editing) -> list[tuple[int, str]]:
    return [(at, clip(name, LONGEST_LABEL)) for at, name in enumerate(editing.melt.raters) if name]


PAGES = {
    "raters": _raters,
    "key": _key,
    "consensus": _consensus,
    "variables": _variables,
    "level": _level,
}
