"""Messages in words: numbers among them, word problems, questions and follow-ups."""

import json
import random
import re
import textwrap
from pathlib import Path

import pytest

from bot.adapters.terminal import Terminal
from bot.conversation import handle
from bot.conversation.services import Services
from bot.i18n import voice
from bot.preferences import LANGUAGES
from bot.request import Request
from tests.support.asking import as_csv, ask, plain_kappa, result, said, study

MESSAGES = json.loads(Path(__file__).with_name("messages.json").read_text("utf-8"))
RATINGS = study(40, 3, ["include", "exclude", "maybe"])
ROWS = [[n, "north" if n % 2 else "south", *row] for n, row in enumerate(RATINGS, 1)]
FILE = "r.csv", as_csv([["id", "Site", "Ana", "Rui", "Eva"], *ROWS]).encode()


class InProcess:
    async def run(self, work):
        return work.task(work.job, [])


async def answer(text, language="en"):
    said = []
    terminal = Terminal(said.append)
    turn = await handle(
        Services(terminal, InProcess(), wants_figures=True), Request(text=text, language=language)
    )
    return turn, "\n\n".join(said)


def shown(value):
    return f"= {value:.4f}"


@pytest.mark.parametrize("case", MESSAGES, ids=lambda case: case["id"])
async def test_sample_messages(case):
    turn, text = await answer(case["text"], case["lang"])
    kappas = [each["stats"]["kappa"] for each in turn.figures.get("results", ())]
    if "kappa" not in case:
        assert not kappas and case.get("says", "") in text.casefold()
        assert case.get("may_refuse") or turn.status == "result"
    elif kappas or not case.get("may_ask"):
        assert kappas == [pytest.approx(case["kappa"], abs=1e-4)]
    else:
        assert turn.status == "question"


@pytest.mark.parametrize(
    "text",
    [
        "Yes & 20 & 5 \\\\\nNo & 10 & 15", "20 & 5 \\\\ 10 & 15", "np.array([[20, 5], [10, 15]])",
        "m <- matrix(c(20, 10, 5, 15), nrow = 2)", "matrix(c(20,5,10,15), 2, byrow=TRUE)",
        "cbind(c(20, 10), c(5, 15))", "TN TP FN FP: 15 20 10 5", "both no 15 both yes 20 only A 5 only B 10",
        "15 both no, 10 only the second, 5 only the first, 20 both yes", "only Ana 5, neither 15, only Rui 10, both yes 20",
        "both yes 20, only A 5, only B 10, total 50", "оба да 20, оба нет 15, только первый 5, только второй 10",
        "Aufgabe 3b) 20 5 10 15", "1) 20 5 10 15", "I have 50 items: 20 5 10 15", "hi!\n20 - 5\n10 - 15\nthanks",
    ],
)  # fmt: skip
def test_each_cell_lands_in_its_place(text):
    assert re.search(r" 20 +5\n\S+ +10 +15", said(text))


@pytest.mark.parametrize(
    "text",
    [
        "pages 12 15 18 21", "kappa for items 3 7 12 19?", "14/03/2026 15:30", "call me on 612 48 37 90 please",
        "+7 912 345 67", "order 4417, 2093, 881 and 5120", "both yes, both no, only A, only B: 20 15 5 10",
        "We had 20 apples, 5 pears, 10 plums and 15 figs", "they agreed on 20 and 15, and not on 5 and 10",
        "both yes 20, both no 15, A yes 25, B yes 30", "both didn't say yes 20, both no 15, only A 5, only B 10",
        "Rater 1: 1 0 1 1", "scores were 1 2 2 3",
    ],
)  # fmt: skip
def test_no_role_is_guessed(text):
    assert ask(text).status != "result"


@pytest.mark.parametrize(
    "text",
    ["rater A 1 2 2 1 2\nrater B 1 2 1 1 2", "a <- c(1, 2, 2, 1, 2)\nb <- c(1, 2, 1, 1, 2)", "Ana: 1,2,2,1,2\nRui: 1,2,1,1,2",
     "x = ['y', 'n', 'n', 'y', 'n']\nz = ['y', 'n', 'y', 'y', 'n']", "hello!\ncoder 1 y n n y n\ncoder 2 y n y y n\nthanks"],
)  # fmt: skip
def test_names_are_no_ratings(text):
    assert result(text)["kappa"] == pytest.approx(
        plain_kappa(list(zip("12212", "12112", strict=True)))
    )


@pytest.mark.parametrize("seed", range(20))
def test_words_around_a_run_never_change_its_table(seed):
    chance = random.Random(seed)
    counts = chance.choice([" ", ", ", "; ", " / "]).join(
        str(chance.randint(1, 99)) for _ in range(4)
    )
    before = chance.choice(
        ["kappa for", "Hi! Exercise 12:", "¿kappa de", "Q7. calculate", "посчитай каппу"]
    )
    after = chance.choice(["please", "?", "thanks!!", ". Merci", "🙏"])
    assert said(f"{before} {counts} {after}") == said(counts)


async def test_a_word_problem_is_asked_and_worked_out(ana):
    question = await ana.say(
        "Of 50 proposals, two judges liked 20 together; Ana liked 25 and Rui 30. Kappa?"
    )
    assert "both call yes?" in question.text and {"50", "20", "25", "30"} < set(question.buttons)
    unsaid = "It does not say"
    wrong = await ana.tap(question, "30", unsaid, "50", unsaid, "25", unsaid, "20")
    assert "do not add up" in wrong.text
    card = await ana.tap(wrong, "Start again", "20", unsaid, "50", unsaid, "25", unsaid, "30")
    assert re.search(r" 20 +5\n\S+ +10 +15", card.text)


async def test_what_is_not_understood_gets_buttons(ana):
    assert "0.7000" in (await ana.tap(await ana.say("zxq vbnm"), "Show an example")).text
    assert "Moderate" in (await ana.say("/explain 0.55")).text
    assert "swapped" in (await ana.say("why is it negative?")).text


async def test_follow_ups_apply_to_the_last_card_and_say_so(ana):
    await ana.say(file=FILE)
    card = await ana.say("without the third rater")
    assert (
        shown(plain_kappa([row[:2] for row in RATINGS])) in card.text and "without Eva" in card.text
    )
    await ana.say("thanks")
    card = await ana.say("count maybe as include")
    merged = [[label.replace("maybe", "include") for label in row[:2]] for row in RATINGS]
    assert shown(plain_kappa(merged)) in card.text and "maybe → include" in card.text
    assert "99% interval" in (await ana.say("99%")).text
    card = await ana.say("by site")
    assert "north" in card.text and "99%" in card.text
    assert "Changed: coefficient=ac1" in (await ana.say("coefficient=ac1")).text
    assert "changed nothing" in (await ana.say("don't merge exclude with include")).text
    assert "Moderate" in (await ana.say("0.45")).text


@pytest.mark.parametrize(
    "wish", ["weighted", "ponderado por favor", "avec poids quadratiques", "взвешенная каппа"]
)
async def test_weights_in_words(ana, wish):
    await ana.say("15 2 3 1 3 2 0 1 3")
    assert "Quadratic weighted κ = 0.5439" in (await ana.say(wish)).text  # as scikit-learn gives it


async def test_a_captions_wishes_are_granted_and_its_other_words_named(ana):
    card = await ana.say("only Ana and Rui, data from the spring wave", file=FILE)
    assert shown(plain_kappa([row[:2] for row in RATINGS])) in card.text
    assert "did not understand “data from the spring wave”" in card.text
    assert "understand" not in (await ana.say("hi, kappa please", file=FILE)).text


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("table", ["40 10 5 45", "20 5 10 15", "90 4 5 1", "3 1 1 4"])
def test_a_two_by_two_card_fits_a_phone(table, language):
    lines = said(table, language=language).split("\n")
    assert sum(len(textwrap.wrap(line, 38)) or 1 for line in lines) <= (
        20 if language == "en" else 23
    )


@pytest.mark.parametrize(
    "text",
    ["/settings", "/check 62 7 11 20 = 0,82", "view=details 4000 10 5 45", "view=steps 40 10 5 45"],
)
async def test_french_sets_off_its_colons(text):
    assert not re.search(r"[^\s][:;] ", (await answer(text, "fr"))[1])


async def test_examples_numbers_and_compounds_follow_the_language():
    assert "po=0,8 pe=0,51" in (text := (await answer("/help", "de"))[1]) and "Ana: j j n j" in text
    assert [voice("es").number(n) for n in (4000, 40000)] == ["4000", "40.000"]
    assert "95%-KI" in said("40 10 5 45", view="report", language="de")
    assert "Error probable: e" in (await answer("/check 62 7 11 20 = 0,82", "es"))[1]
    assert not re.search("Koch|McHugh|McNemar", said("40 10 5 45", view="details", language="ru"))
