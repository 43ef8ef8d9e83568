"""Correcting a reading by buttons, and comparing studies, through the fake Bot API."""

import json

import pytest

from bot.presentation.keyboard import VIEW
from bot.reply import action
from bot.store.records import FileRef, Recipe
from tests.support.asking import as_csv, plain_kappa, study

LABELS = ["keep", "drop", "unsure"]
BEFORE, AFTER = study(60, 2, LABELS, 1, skill=0.5), study(60, 2, LABELS, 2, skill=0.95)


def file(name, rows, first=0):
    table = [["id", "Ana", "Rui"], *([f"s{n}", *row] for n, row in enumerate(rows, first))]
    return name, as_csv(table).encode()


def shown(rows):
    return f"κ = {plain_kappa(rows):.4f}"


def starting(said, words):
    return next(label for label in said.buttons if label.removeprefix("✓ ").startswith(words))


async def given_role(person, said, column, role):
    columns = await person.tap(said, "Columns")
    page = await person.tap(columns, starting(columns, column))
    return await person.tap(page, starting(page, role))


async def test_a_column_is_made_the_groups_by_buttons(ana):
    rows = [[f"s{n}", "AB"[n // 60], *row] for n, row in enumerate(BEFORE + AFTER)]
    card = await ana.say(
        file=("a.csv", as_csv([["id", "zona", "coder1", "coder2"], *rows]).encode())
    )
    assert shown(BEFORE + AFTER) in card.text
    edited = await given_role(ana, await ana.tap(card, "Change the reading"), "zona", "Result by")
    text = (await ana.tap(edited, "Done")).text
    assert f"higher for B than for A, by {plain_kappa(AFTER) - plain_kappa(BEFORE):.2f}" in text


async def test_a_column_that_was_passed_over_is_made_a_rater(ana):
    rows = study(40, 3, LABELS)
    table = as_csv([["coder1", "coder2", "consensus"], *rows])
    card = await ana.say(file=("a.csv", table.encode()))
    assert shown([row[:2] for row in rows]) in card.text
    page = await ana.tap(card, "Change the reading", "Raters", "Pick a consensus…")
    assert shown(rows) in (await ana.tap(page, "✓ consensus", "Done")).text


async def test_the_editor_of_a_very_wide_file_fits_a_keyboard(ana):
    table = as_csv([[f"coder {n}" for n in range(400)], *study(500, 400, LABELS)])
    card = await ana.say(file=("a.csv", table.encode()))
    page = await ana.tap(card, "Change the reading", "Columns", "›")
    assert len(json.dumps(page.buttons)) < 4096


@pytest.mark.parametrize(("first", "test"), [(0, "paired t"), (100, "different items")])
async def test_compare_as_a_reply_tells_the_items_by_their_ids(ana, first, test):
    card = await ana.say(file=file("pilot.csv", BEFORE))
    said = await ana.say("/compare", file=file("main.csv", AFTER, first), reply_to=card)
    rise = plain_kappa(AFTER) - plain_kappa(BEFORE)
    assert f"From pilot to main, agreement rose by {rise:.2f}" in said.text and test in said.text


async def test_compare_alone_takes_the_card_before(ana):
    await ana.say("20 5 10 15")
    card = await ana.say("40 10 5 45")
    assert "rose by 0.30" in (await ana.say("/compare", reply_to=card)).text


async def test_a_card_stored_with_option_words_alone_still_opens(ana, app):
    """As version 0.1.0 stored a correction: by positions, and with no `reading`."""
    card, (name, content) = await ana.say("40 10 5 45"), file("old.csv", BEFORE)
    ana.telegram.files["old"] = content
    options = {"layout": "columns", "raters": "#2,#3", "missing": "#3"}
    recipe = Recipe(1, 1, files=[FileRef("old", name, len(content))], options=options)
    await app.store.chats.save_recipe(recipe)
    opened = await ana.after(lambda: ana.press(card, data=action(VIEW, recipe.id, "card", "")))
    assert shown([row for row in BEFORE if "unsure" not in row]) in opened.text
