"""Correcting a reading by buttons, and comparing studies, through the fake Bot API."""

import json
import re
import statistics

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


SECOND = [[a, b if n % 5 else a] for n, (a, b) in enumerate(BEFORE)]  # a fifth reconsidered


def described(name, rows, **columns):
    """With a column for each function of an item's number and ratings."""
    table = [[*columns, "Ana", "Rui"]]
    table += [[*(cell(n, row) for cell in columns.values()), *row] for n, row in enumerate(rows)]
    return name, as_csv(table).encode()


def item_id(n, _):
    return f"s{n}"


async def compared(ana, first, second, captions=("", "")):
    card = await ana.say(captions[0] or None, file=first)
    if "Yes, go on" in card.buttons:
        card = await ana.tap(card, "Yes, go on")
    said = await ana.say(f"/compare {captions[1]}", file=second, reply_to=card)
    return await ana.tap(said, "Yes, go on") if "Yes, go on" in said.buttons else said


def assert_paired(said, units):
    """The t statistic is near the jackknife's, which leaves out one of these units at a time."""

    def rise(left_out=()):
        kept = [n for n in range(len(BEFORE)) if n not in left_out]
        return plain_kappa([SECOND[n] for n in kept]) - plain_kappa([BEFORE[n] for n in kept])

    error = statistics.pstdev(map(rise, units)) * (len(units) - 1) ** 0.5
    degrees, value = re.search(r"t\((\d+)\) = ([\d.]+),", said.text).groups()
    assert int(degrees) == len(units) - 1
    assert float(value) == pytest.approx(rise() / error, rel=0.05)


@pytest.mark.parametrize("clustered", [(True, True), (True, False), (False, True)])
async def test_compare_pairs_clustered_items_cluster_by_cluster(ana, clustered):
    columns = {"id": item_id, "patient": lambda n, _: f"p{n // 3}"}
    name, content = described("main.csv", SECOND, **columns)
    header, *lines = content.splitlines()
    second = name, b"\n".join([header, *reversed(lines)])
    captions = ["cluster=patient" if each else "" for each in clustered]
    said = await compared(ana, described("pilot.csv", BEFORE, **columns), second, captions)
    assert_paired(said, [range(start, start + 3) for start in range(0, 60, 3)])


async def test_compare_does_not_call_other_items_shared_because_they_are_clustered(ana):
    files = [
        described(
            name, rows, id=lambda n, _, name=name: f"{name}{n}", ward=lambda n, _: f"w{n // 3}"
        )
        for name, rows in (("a.csv", BEFORE), ("b.csv", SECOND))
    ]
    said = await compared(ana, *files, ["cluster=ward"] * 2)
    assert "different items" in said.text and "t(39)" in said.text


async def test_compare_finds_the_ids_under_another_heading_beside_row_numbers(ana):
    first = described("a.csv", BEFORE, No=lambda n, _: n + 1, id=item_id)
    second = described("b.csv", SECOND[::-1], No=lambda n, _: n + 1, item=lambda n, _: f"s{59 - n}")
    assert_paired(await compared(ana, first, second), [[n] for n in range(60)])


async def test_compare_asks_about_row_numbers_even_if_one_is_deleted(ana):
    first = described("a.csv", BEFORE, id=lambda n, _: n + 1)
    second = described("b.csv", SECOND[1:], id=lambda n, _: n + 1 + (n > 6))
    assert "ids cannot tell" in (await compared(ana, first, second)).text


async def test_compare_does_not_call_items_different_because_their_ratings_are_equal(ana):
    said = await compared(
        ana, *(described(name, BEFORE, id=item_id) for name in ("a.csv", "b.csv"))
    )
    assert "items in common, but no paired test" in said.text


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Comment", lambda n, row: f"In pass {row is SECOND[n]} we looked at item {n}"),
        ("Notes", lambda n, row: f"We differ on item {n} here" if row[0] != row[1] else ""),
        ("Talked over", lambda n, row: f"We differ on item {n} here" if row[0] != row[1] else ""),
    ],
)
async def test_compare_matches_items_by_their_ids_whatever_the_notes_say(ana, heading, cell):
    files = [
        described(name, rows, id=item_id, **{heading: cell})
        for name, rows in (("pilot.csv", BEFORE), ("main.csv", SECOND))
    ]
    assert_paired(await compared(ana, *files), [[n] for n in range(60)])


async def test_compare_asks_where_the_ids_match_and_the_texts_do_not(ana):
    first = described("a.csv", BEFORE, id=item_id, title=lambda n, _: f"A study of {n} mice")
    second = described("b.csv", SECOND, id=item_id, title=lambda n, _: f"A study of {n} rats")
    question = await compared(ana, first, second)
    assert "same items" in question.text
    assert_paired(await ana.tap(question, "Yes"), [[n] for n in range(60)])


@pytest.mark.parametrize("heading", ["ID", "item"])
async def test_compare_finds_the_ids_under_another_heading(ana, heading):
    def text(n, _):
        return f"One of forty texts, number {n % 40}"

    first = described("a.csv", BEFORE, id=item_id, text=text)
    name, content = described("b.csv", SECOND, **{heading: item_id}, text=text)
    header, *lines = content.splitlines()
    said = await compared(ana, first, (name, b"\n".join([header, *reversed(lines)])))
    assert_paired(said, [[n] for n in range(60)])


async def test_compare_asks_where_numbered_items_have_some_texts_edited(ana):
    def numbered(name, rows, edited):
        def text(n, _):
            return f"The text of item {n}" + (", edited" if n in edited else "")

        return described(name, rows, id=lambda n, _: n + 1, text=text)

    question = await compared(
        ana, numbered("a.csv", BEFORE, ()), numbered("b.csv", SECOND, range(30))
    )
    assert_paired(await ana.tap(question, "Yes"), [[n] for n in range(60)])
