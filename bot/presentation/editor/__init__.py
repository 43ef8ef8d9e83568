"""The one editor of a reading, for every layout. Each page is a view, such as `column:3`."""

from collections.abc import Callable

from bot.i18n import Voice
from bot.presentation.editor import categories, columns, extent, raters
from bot.presentation.editor.page import Editing, Page
from bot.presentation.keyboard import Address, Keyboard
from bot.presentation.outline import outline
from bot.presentation.problems import explain
from bot.problems import Cause
from bot.reading import Attempt
from bot.reply import Reply, aside, in_rows, text, title

HUB = "fix"
PAGES: dict[str, Callable[[Editing], Page]] = {
    **columns.PAGES,
    **raters.PAGES,
    **extent.PAGES,
    **categories.PAGES,
}
VIEWS = (HUB, *PAGES)


def edit(address: Address, attempt: Attempt, t: Voice, keyboard: Keyboard) -> Reply:
    name, editing = address.name, Editing(attempt, address.numbers, t, keyboard)
    if name != HUB:
        try:
            return PAGES[name](editing).reply(editing, name)
        except LookupError:  # A page of another reading, as an older card may name.
            pass
    return _hub(editing)


def _hub(editing: Editing) -> Reply:
    attempt, t, keyboard = editing.attempt, editing.t, editing.keyboard
    draft, refusal = attempt.draft, attempt.problem
    blocks = [title(t("What should I change?"))]
    blocks += [text(*outline(attempt, t).values())] if draft else []
    if refusal and not refusal.choices and refusal.cause is not Cause.CONFIRM:
        blocks.append(aside(explain(refusal, t).blocks[0].text))
    melt = draft.melt if draft else None
    offered = [
        (draft and draft.spec.table is None, t("Columns"), "columns"),
        (melt and any(melt.raters), t("Raters"), "raters"),
        (melt, t("Variables and levels"), "variables"),
        (editing.labels, t("Categories"), "categories"),
        (draft and draft.spec.table is None, t("Rows"), "rows"),
        (draft and draft.frame.grids[1:], t("Sheets and files"), "sheet"),
        (True, t("Another layout"), "layout"),
    ]
    buttons = [keyboard.view(label, view) for applies, label, view in offered if applies]
    return Reply(blocks, [*in_rows(buttons, 2), [editing.done()]])
