"""Choose the sheets, the rows and the layout."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from bot.i18n import N_, clip
from bot.options import DUPLICATES
from bot.presentation.editor.page import (
    LONGEST_LABEL,
    PAGE_SIZE,
    Editing,
    Lazy,
    Page,
    page_of,
    ticked,
)
from bot.presentation.outline import rows_line
from bot.presentation.problems import ANSWERS, LAYOUTS
from bot.reading import edits

_EDGES = {
    "header": N_("Header row…"),
    "start": N_("First row…"),
    "stop": N_("Last row…"),
}
_FINEST_JUMP = PAGE_SIZE - 2


def _layout(editing: Editing) -> Page:
    t, step = editing.t, editing.keyboard.step
    changes = [(t(label), {"layout": layout}) for layout, label in LAYOUTS.items()]
    changes += [
        (t("First row is a header"), {"header": "yes"}),
        (t("First row is data"), {"header": "no"}),
    ]
    return Page(t("How are the data laid out?"), [partial(step, *change) for change in changes])


def _sheet(editing: Editing) -> Page:
    """Another set of sheets has other columns, so its reading is proposed anew."""
    draft = editing.draft
    read = {source.sheet for source in draft.spec.sources}
    buttons: list[Lazy] = []
    for at, grid in enumerate(draft.frame.grids):
        others = ",".join(f"#{sheet + 1}" for sheet in sorted(read ^ {at} or read))
        label = ticked(clip(grid.name, LONGEST_LABEL), at in read)
        buttons.append(
            partial(
                editing.keyboard.step, label, {"sheet": others}, f"sheet:{page_of(len(buttons))}"
            )
        )
        buttons.append(
            partial(editing.keyboard.step, editing.t("Only this"), {"sheet": f"#{at + 1}"}, "fix")
        )
    return Page(editing.t("Which sheet or file holds the ratings?"), buttons)


def _rows(editing: Editing) -> Page:
    draft, t = editing.draft, editing.t
    spec, buttons = draft.spec, list[Lazy]()
    for at, part in enumerate(draft.frame.parts):
        prefix = f"{clip(part.grid.name, 12)}{editing.t.colon}" if draft.frame.parts[1:] else ""
        for edge, label in enumerate(_EDGES.values()):
            buttons.append(editing.link(prefix + t(label), f"row:{at},{edge},0,{part.grid.height}"))
    merged = partial(replace, spec, fills_down=not spec.fills_down)
    buttons.append(
        editing.later(
            ticked(t("A blank name means the one above"), spec.fills_down), merged, "rows"
        )
    )
    blanks = partial(replace, spec, counts_blank_rows=not spec.counts_blank_rows)
    buttons.append(
        editing.later(
            ticked(t("Empty rows are skipped items"), spec.counts_blank_rows), blanks, "rows"
        )
    )
    buttons.append(editing.link(t("Repeated ratings…"), "repeats"))
    return Page(rows_line(draft, t), buttons, width=1)


def _row(editing: Editing) -> Page:
    """A long sheet is narrowed down range by range."""
    draft, t = editing.draft, editing.t
    at, edge, low, high = (editing.arguments[n] for n in range(4))
    grid, name = draft.frame.parts[at].grid, list(_EDGES)[edge]
    high, above = min(high, grid.height), grid.about.rows_above
    if high - low > _FINEST_JUMP:
        cuts = sorted(
            {low, low + 6, high - 6, high, *range(low, high, -((low - high) // (_FINEST_JUMP - 2)))}
        )
        spans = pairwise(cuts)
        buttons = [
            editing.link(f"{a + above + 1}–{b + above}", f"row:{at},{edge},{a},{b}")
            for a, b in spans
        ]
        return Page(t(_EDGES[name]), buttons, "rows", arguments=4)
    buttons = [
        editing.later(
            f"{row + above + 1}. {clip(' | '.join(filter(None, cells)), LONGEST_LABEL)}",
            partial(edits.with_edge, draft.spec, at, name, row, grid.height),
            "rows",
        )
        for row, cells in zip(range(low, high), grid.rows(range(low, high)), strict=True)
    ]
    return Page(t(_EDGES[name]), buttons, "rows", arguments=4, width=1)


def _repeats(editing: Editing) -> Page:
    spec, t = editing.draft.spec, editing.t
    buttons = [
        editing.later(
            ticked(t(ANSWERS[rule]), spec.duplicates == rule),
            partial(replace, spec, duplicates=rule),
            "fix",
        )
        for rule in DUPLICATES
    ]
    return Page(t("Where someone rated an item twice, which rating counts?"), buttons, "rows")


PAGES = {"layout": _layout, "sheet": _sheet, "rows": _rows, "row": _row, "repeats": _repeats}
