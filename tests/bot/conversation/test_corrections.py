"""One correction after another: the earlier ones stay on what they were made for."""

import random
import re

import numpy as np
import pytest

from tests.support.asking import as_csv, plain_kappa, study

ROWS = study(40, 3, ["incl", "excl", "maybe"])
ROWS[-1][2] = "aside"  # It sorts first, so that every other label moves when it goes.
FILE = "x.csv", as_csv([["Rater 1", "Rater 2", "Rater 3"], *ROWS]).encode()
TABLE = "15 2 3 / 1 13 2 / 0 4 9"
MERGE = "Change the reading", "Categories", "Merge categories", "maybe", "incl"


def merged(rows):
    return [["incl" if label == "maybe" else label for label in row] for row in rows]


def shown(rows):
    return f"= {plain_kappa(rows):.4f}"


async def test_a_merge_outlives_a_change_of_columns(ana):
    card = await ana.tap(await ana.say(file=FILE), *MERGE)
    page = await ana.tap(card, "Change the reading", "Columns")
    page = await ana.tap(page, next(label for label in page.buttons if "Rater 3" in label))
    card = await ana.tap(page, "Not used", "Done")
    assert shown(merged(row[:2] for row in ROWS)) in card.text


@pytest.mark.parametrize(
    ("words", "rows"),
    [('raters="Rater 1,Rater 2"', [row[:2] for row in ROWS]), ("rows=2-40", ROWS[:-1])],
)
async def test_a_merge_outlives_typed_options(ana, words, rows):
    await ana.tap(await ana.say(file=FILE), *MERGE)
    assert shown(merged(rows)) in (await ana.say(words)).text


async def test_whoever_was_left_out_stays_out_when_the_rows_change(ana):
    names = ["Ana", "Bob", "Cy"]
    rows = [
        [n, who, own] for n, row in enumerate(ROWS[:4]) for who, own in zip(names, row, strict=True)
    ]
    file = as_csv([["item", "rater", "label"], [0, "Aaa", "incl"], *rows]).encode()
    await ana.say("item=item rater=rater label=label", file=("x.csv", file))
    page = await ana.tap(await ana.say("without Bob"), "Change the reading", "Rows", "First row…")
    card = await ana.tap(page, next(label for label in page.buttons if label[:2] == "3."), "Done")
    assert "Left out: Bob." in card.text and "1: Ana · 2: Cy" in card.text


@pytest.mark.parametrize(("words", "count"), [("rows=2-31", 30), ("item=id", 40)])
async def test_whoever_was_left_out_stays_out_after_typed_options(ana, words, count):
    rows = [["id", "Ana", "Bob", "Cy"], *([f"s{n}", *row] for n, row in enumerate(ROWS))]
    await ana.say("without Bob", file=("x.csv", as_csv(rows).encode()))
    assert shown([row[::2] for row in ROWS[:count]]) in (await ana.say(words)).text


async def test_what_was_merged_goes_missing_with_its_category(ana):
    rows = study(60, 2, "abcd")
    await ana.say("merge=a>b", file=("x.csv", as_csv([["Ana", "Rui"], *rows]).encode()))
    assert (
        shown([row for row in rows if set(row) <= {"c", "d"}]) in (await ana.say("missing=b")).text
    )


async def test_a_category_keeps_its_place_when_another_is_merged_into_it(ana):
    lines = "Ana: a b c d a b c d\nRui: a b c d b c d a"
    await ana.say(f"order=c,a,d,b\n{lines}")
    assert re.search(r"→ +a +d +b", (await ana.say("merge=c>d")).text)


@pytest.mark.parametrize(
    ("wishes", "headline"),
    [
        (["linear instead of quadratic"], "Linear weighted κ"),
        (["instead of quadratic use linear"], "Linear weighted κ"),
        (["unweighted", "weights=linear"], "Linear weighted κ"),
        (["linear", "nominal"], "Cohen's κ"),
        (["nominal", "weighted"], "Quadratic weighted κ"),
        (["weighted AC1"], "Quadratic AC2"),
        (["Gwet with linear weights"], "Linear AC2"),
        (["confidence=0.99"], "Cohen's κ"),
    ],
)
async def test_the_last_wish_leads(ana, wishes, headline):
    await ana.say(TABLE)
    cards = [await ana.say(wish) for wish in wishes]
    assert cards[-1].text.startswith(f"{headline} = ")


@pytest.mark.parametrize(
    ("message", "headline"),
    [
        (f"Please calculate linear weighted kappa for my thesis: {TABLE}", "Linear weighted κ"),
        (f"Calcula el kappa ponderado de mi tesis: {TABLE}", "Quadratic weighted κ"),
        (f"kappa with Cicchetti-Allison weights for {TABLE}", "Linear weighted κ"),
        (f"kappa for T2-weighted MRI: {TABLE}", "Cohen's κ"),
        (f"kappa and chi squared for {TABLE}", "Cohen's κ"),
        ("AC1 for both yes 20, both no 15, only A 5, only B 10", "Gwet's AC1"),
        (f"kappa for the radiologists but not the linear one: {TABLE}", "Cohen's κ"),
        ("linear weights\nlow mid high\nlow 15 2 3\nmid 1 13 2\nhigh 0 4 9", "Linear weighted κ"),
    ],
)
async def test_a_wish_beside_the_data_among_unknown_words(ana, message, headline):
    assert (await ana.say(message)).text.startswith(f"{headline} = ")


async def test_a_wish_beside_the_data_that_is_not_granted_is_named(ana):
    assert "did not understand" in (await ana.say(f"kappa for {TABLE} merging mild ones")).text
    assert "did not understand" not in (await ana.say(f"kappa for my thesis: {TABLE}")).text


OTHER = "10 5 1 / 4 8 3 / 2 3 9"


@pytest.mark.parametrize(
    ("wish", "option"),
    [("merge 3 into 2", "merge=3>2"), ("linear", "weights=linear"), ("missing=3", "missing=3")],
)
async def test_a_change_to_a_comparison_holds_for_both_halves(ana, wish, option):
    values = [(await ana.say(f"{option} {own}")).text.split("\n")[0][-6:] for own in (TABLE, OTHER)]
    await ana.say(f"/compare {TABLE} vs {OTHER}")
    for words in (wish, "99%"):
        assert " → ".join(values) in (await ana.say(words)).text


async def test_compare_takes_a_wish_and_tables_side_by_side(ana):
    assert "Linear" in (await ana.say(f"/compare linear kappa {TABLE} vs {OTHER}")).text
    side_by_side = "\n".join(map("|".join, zip(TABLE.split("/"), OTHER.split("/"), strict=True)))
    assert (await ana.say(f"/compare {side_by_side}")).text == (
        await ana.say(f"/compare {TABLE} vs {OTHER}")
    ).text
    assert "Send two tables" in (await ana.say("/compare 40 10 | 20 5\n5 45 | 10 15")).text


async def test_a_word_problem_checks_the_figure_that_it_does_not_need(ana):
    question = await ana.say(
        "Two doctors saw 100 patients. They liked 30 together and 40 not at all, one liked 10 more "
        "and the other another 10. Give kappa with a 99% confidence interval."
    )
    wrong = await ana.tap(question, "30", "40", "100", "10", "10")
    assert "do not add up" in wrong.text
    card = await ana.tap(wrong, "Start again", "30", "40", "It does not say", "10", "10")
    assert "N = 90" in card.text and "99% interval" in card.text


async def test_a_built_table_keeps_its_counts_under_numbers_given_out_of_order(ana):
    question = await ana.say("/new 2,1")
    for _ in range(4):
        question = await ana.say(
            {"1": "40", "2": "45", "12": "10", "21": "5"}[
                "".join(re.findall("“(.)”", question.text))
            ]
        )
    assert re.search(r"1 +40 +10\n2 +5 +45", question.text)


def fleiss_of_a_study(chance, items, kappa, prevalence, raters):
    """An item is unanimous with chance kappa, and otherwise its ratings are independent."""
    rows = [
        [chance.random() < prevalence] * raters
        if chance.random() < kappa
        else [chance.random() < prevalence for _ in range(raters)]
        for _ in range(items)
    ]
    return plain_kappa(rows) if len({label for row in rows for label in row}) > 1 else -1


async def test_a_plan_has_the_power_that_it_promises(ana):
    plan = await ana.say("/plan kappa=0.5 null=0 prevalence=0.1 raters=4")
    items, chance = int(plan.text.split()[0]), random.Random(0)
    under_null, values = (
        np.array([fleiss_of_a_study(chance, items, kappa, 0.1, 4) for _ in range(1000)])
        for kappa in (0, 0.5)
    )
    assert np.mean(values > np.quantile(under_null, 0.975)) == pytest.approx(0.8, abs=0.05)
    assert "gives 1, which is too few" in plan.text


async def test_a_plan_has_the_width_that_it_promises(ana):
    plan = await ana.say("/plan kappa=0.5 width=0.4 prevalence=0.05 raters=6")
    items, chance = int(plan.text.split()[0]), random.Random(0)
    values = [fleiss_of_a_study(chance, items, 0.5, 0.05, 6) for _ in range(400)]
    assert np.ptp(np.quantile(values, [0.025, 0.975])) == pytest.approx(0.4, abs=0.05)


async def test_a_plan_ignores_no_figure(ana):
    assert "“width” does not apply" in (await ana.say("/plan kappa=.7 null=.4 width=.1")).text
