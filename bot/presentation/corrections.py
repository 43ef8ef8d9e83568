"""The menus that correct a reading. What has been picked so far rides in the view's name."""

from collections.abc import Sequence

from bot.i18n import Voice, clip
from bot.presentation.keys import RENAME, Keys
from bot.presentation.problems import LAYOUTS
from bot.problems import Menu
from bot.reading.cells import references
from bot.reply import Button, Reply, action, example, in_rows, text

VIEWS = ("fix", "layout", "raters", "sheet", "order", "merge", "rename", "missing")
_MOST_BUTTONS = 60


def correction(view: str, menu: Menu, used: Sequence[str], t: Voice, keys: Keys) -> Reply:
    """`used` are the categories of the present reading."""
    name, _, draft = view.partition(":")
    picked = [int(at) for at in draft.split(",") if at.isdecimal()]
    if name == "fix":
        prompt, buttons = (
            t("What should I change? You can also reply with options:"),
            _menu(menu, t, keys),
        )
        hint = example('raters=Ana,Rui level=ordinal order="low,medium,high"')
        return Reply([text(prompt), hint], [*in_rows(buttons, 2), keys.back(t)])
    categories = [
        (at, c)
        for at, c in enumerate(menu.categories)
        if c in used or not set(used) <= set(menu.categories) or not used
    ]
    if name == "layout":
        prompt = t("How are the data laid out?")
        buttons = [keys.step(t(label), {"layout": layout}) for layout, label in LAYOUTS.items()]
        buttons.append(keys.step(t("First row is a header"), {"header": "yes"}))
        buttons.append(keys.step(t("First row is data"), {"header": "no"}))
    elif name == "sheet":
        prompt = t("Which sheet or file holds the ratings?")
        sheets = enumerate(menu.sheets[:_MOST_BUTTONS], 1)
        buttons = [keys.step(clip(sheet), {"sheet": f"#{number}"}) for number, sheet in sheets]
    elif name == "raters":
        prompt, buttons = t("Tap each rater, then Done."), _raters(menu, picked, t, keys)
    elif name == "order":
        chosen = " < ".join(clip(menu.categories[at]) for at in picked if at < len(menu.categories))
        prompt = t("Tap the categories from lowest to highest.") + f"\n{chosen}".rstrip()
        buttons = _order(categories, picked, keys)
    elif name == "merge" and picked:
        prompt = t("Merge it into which category?")
        buttons = [
            keys.step(clip(category), {"merge": f"#{picked[0] + 1}>#{at + 1}"})
            for at, category in categories
            if at != picked[0]
        ]
    else:
        prompt = t("Which category?")
        buttons = [_category(name, at, clip(category), keys) for at, category in categories]
    return Reply([text(prompt)], [*in_rows(buttons[: _MOST_BUTTONS + 1], 2), keys.back(t)])


def _menu(menu: Menu, t: Voice, keys: Keys) -> list[Button]:
    flipped = {"columns": "rows", "rows": "columns"}.get(menu.layout)
    offered = [
        (len(menu.raters) > 2 and menu.layout != "counts", t("Pick the raters"), "raters"),
        (True, t("Another layout"), "layout"),
        (menu.sheets, t("Pick a sheet"), "sheet"),
        (len(menu.categories) > 2, t("Set the order"), "order"),
        (len(menu.categories) > 1, t("Merge categories"), "merge"),
        (menu.categories, t("Rename a category"), "rename"),
        (menu.categories, t("Mark as missing"), "missing"),
    ]
    buttons = [keys.view(label, view) for applies, label, view in offered if applies]
    if flipped:
        buttons.insert(0, keys.step(t("Flip rows and columns"), {"layout": flipped}))
    if len(menu.categories) > 2:
        buttons.append(keys.step(t("They have no order"), {"level": "nominal"}))
    return buttons


def _raters(menu: Menu, picked: list[int], t: Voice, keys: Keys) -> list[Button]:
    buttons = []
    for at, name in enumerate(menu.raters[:_MOST_BUTTONS]):
        toggled = ",".join(map(str, sorted({*picked} ^ {at})))
        buttons.append(keys.step("✓ " * (at in picked) + clip(name), {}, f"raters:{toggled}"))
    if len(picked) > 1:
        changes = {"layout": menu.layout, "raters": references(picked)}
        buttons.append(keys.step(t("Done"), changes))
    return buttons


def _order(categories: list[tuple[int, str]], picked: list[int], keys: Keys) -> list[Button]:
    left = [at for at, _ in categories if at not in picked]

    def button(at: int, name: str) -> Button:
        if len(left) > 2:
            return keys.step(name, {}, "order:" + ",".join(map(str, [*picked, at])))
        order = [*picked, at, *(other for other in left if other != at)]
        return keys.step(name, {"level": "ordinal", "order": references(order)})

    return [button(at, clip(name)) for at, name in categories if at in left]


def _category(view: str, at: int, label: str, keys: Keys) -> Button:
    if view == "rename":
        return Button(label, action(RENAME, keys.recipe_id, at + 1))
    if view == "merge":
        return keys.step(label, {}, f"merge:{at}")
    return keys.step(label, {"missing": f"#{at + 1}"})
