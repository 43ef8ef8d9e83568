"""/start, /help, /explain and the command menu."""

from bot.conversation import calculate, cards
from bot.conversation.turn import Turn
from bot.i18n import N_
from bot.presentation.problems import LINES, TABLE
from bot.reply import Button, Reply, action, example, text, title
from bot.store.records import Recipe

EXAMPLE, NEW, EXPLAIN, HELP = "example", "new", "explain", "help"
SHORT_DESCRIPTION = N_(
    "Agreement between raters: send counts or a spreadsheet, and get kappa explained."
)
DESCRIPTION = N_(
    "I measure how well raters agree. Send four counts or a spreadsheet, and get Cohen's kappa or "
    "the coefficient that fits, with its interval, a chart and a paragraph for your paper."
)
COMMANDS = {
    "kappa": N_("Measure agreement"),
    "new": N_("Build a table step by step"),
    "plan": N_("How many items do I need?"),
    "compare": N_("Compare two kappas"),
    "check": N_("Check a hand-worked kappa"),
    "quiz": N_("Practise with an exercise"),
    "homework": N_("Set a class its homework"),
    "round": N_("Collect blind ratings"),
    "explain": N_("What kappa means"),
    "settings": N_("Scale, confidence and interval"),
    "privacy": N_("What is stored"),
    "help": N_("What you can send"),
}
PRIVATE_MENU = ("new", "plan", "compare", "round", "quiz", "explain", "settings", "help")
GROUP_MENU = ("kappa", "round", "quiz", "check", "settings", "help")
TOPICS = {
    "what": (
        N_("What is kappa?"),
        N_(
            "Two raters will sometimes agree by luck. Kappa is the share of the remaining room "
            "that they cover: κ = (pₒ − pₑ) / (1 − pₑ), where pₒ is the agreement observed and pₑ "
            "the agreement expected by chance. 1 is perfect, 0 is chance, and below 0 is worse."
        ),
    ),
    "enough": (
        N_("What is good enough?"),
        N_(
            "It depends on the stakes. Coding of open answers usually asks for 0.70, and McHugh "
            "asks for 0.80 in health research. Labels such as “substantial” are conventions. "
            "Look at the interval's lower limit too: that is what your data can promise."
        ),
    ),
    "lower": (
        N_("Why is it below the percentage?"),
        N_(
            "The percentage counts lucky agreement too. If raters agree on 85 items in 100 and "
            "chance alone would give 50, they gained 35 of the 50 left to gain, so κ is 0.70."
        ),
    ),
    "paradox": (
        N_("What is the kappa paradox?"),
        N_(
            "When nearly every item falls in one category, chance agreement is very high, and κ "
            "can be low though the raters seldom differ. It means that the rare category is not "
            "yet rated reliably. Report the table, the percentage and Gwet's AC1 beside κ."
        ),
    ),
    "negative": (
        N_("Why is it negative?"),
        N_(
            "The raters agree less than chance would. Just below 0, read it as no agreement "
            "beyond chance, which is common with a rare category. Far below 0, check whether one "
            "rater's codes, or two cells of the table, were swapped."
        ),
    ),
    "interval": (
        N_("What does the interval say?"),
        N_(
            "Other items would give another κ. The interval holds the values that fit your data, "
            "and more items make it narrower. Report the one at the top of the card: the textbook "
            "one is for checking work by hand, and misses too often in small samples."
        ),
    ),
    "report": (
        N_("How do I report it?"),
        N_(
            "Name the coefficient, and give its value and interval, the number of items and "
            "raters, and the percentage of agreement. Send me your data and tap Report: I write "
            "the paragraph, the table and the references."
        ),
    ),
    "other": (
        N_("When do I need another coefficient?"),
        N_(
            "Ordered categories: weighted κ. Three or more raters: Fleiss's κ. Missing ratings: "
            "Krippendorff's α. Measurements: the ICC. Send the ratings, and I choose and name "
            "the one that fits."
        ),
    ),
}


async def on_start(turn: Turn, _: str) -> None:
    t = turn.t
    blocks = [text(t(DESCRIPTION)), text(t("Try it, or see /help."))]
    buttons = [[Button(t("Show an example"), EXAMPLE)], [Button(t(COMMANDS["new"]), NEW)]]
    await cards.show(turn, Reply(blocks, buttons))


async def on_joined(turn: Turn) -> None:
    t = turn.t
    how = t("Here I answer only commands and replies to me. For example:")
    commands = (f"{turn.mention(name)} — {t(COMMANDS[name])}" for name in ("round", "quiz", "help"))
    blocks = [text(t(DESCRIPTION)), text(how), example(f"{turn.mention('kappa')} {TABLE}")]
    await turn.send(Reply([*blocks, text(*commands)]))


async def on_example(turn: Turn) -> None:
    await calculate.present(turn, Recipe(turn.request.chat_id, turn.request.user_id, TABLE))


async def on_help(turn: Turn, _: str = "") -> None:
    """In a group every command is longer by the bot's name, so fewer are shown."""
    t, is_group = turn.t, turn.request.is_group
    counts = t(
        "Four counts (both yes, only the first, only the second, both no), or any square table:"
    )
    files = t("Or a file, as it is: CSV, Excel, ODS, SPSS, Stata.")
    if is_group:
        command = turn.mention("kappa")
        how = t("In a group, start with {command}, or reply to me.", command=command)
        blocks = [text(counts), example(f"{command} {TABLE}"), text(files, how)]
    else:
        blocks = [
            text(counts),
            example(TABLE),
            text(t("A line per rater:")),
            example(t.example(LINES)),
            text(t("Figures from a paper:")),
            example(t.example("po=0.8 pe=0.51 n=100")),
            text(files),
        ]
    offered = (*GROUP_MENU, "privacy") if is_group else COMMANDS
    names = [name for name in offered if name not in ("kappa", "help")]
    listed = text(*(f"{turn.mention(name)} — {t(COMMANDS[name])}" for name in names))
    await cards.show(turn, Reply([*blocks, listed]))


async def on_explain(turn: Turn, topic: str = "") -> None:
    t = turn.t
    others = [
        [Button(t(ask), action(EXPLAIN, name))]
        for name, (ask, _) in TOPICS.items()
        if name != topic
    ]
    question, answer = TOPICS.get(topic, (COMMANDS["explain"], None))
    await cards.show(turn, Reply([title(t(question)), text(t(answer) if answer else "")], others))
