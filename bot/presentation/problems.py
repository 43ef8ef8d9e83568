"""A Problem in words: its cause, an example to copy, and a question's buttons."""

# ruff: noqa: E501

from typing import Any

from bot import limits
from bot.i18n import N_, Voice, clip
from bot.presentation import terms
from bot.presentation.keyboard import Keyboard
from bot.problems import Cause, Choice, Problem
from bot.reading.prose.word_problem import NOT_GIVEN
from bot.reply import Reply, example, in_rows, text, title

TABLE = "40 10 5 45"
LINES = "Ana: y y n y\nRui: y n n y"
_MOST_CHOICES = 10
_SHARES = "po=0.8 pe=0.51"
_MARGINS = "n=100 yes1=60 yes2=55 both=45"

# Each cause's sentence, and the example that follows it.
MESSAGES: dict[Cause, tuple[str, str]] = {
    Cause.UNREADABLE: (N_("I found no counts or ratings in that. Send a file, or four counts: both yes, only the first, only the second, both no."), TABLE),
    Cause.NOT_SQUARE: (N_("A table needs 4, 9, 16… counts, and I found {count}."), TABLE),
    Cause.NEGATIVE: (N_("Counts cannot be negative."), TABLE),
    Cause.FRACTION: (N_("Counts must be whole numbers, not fractions or decimals."), TABLE),
    Cause.PERCENTAGES: (N_("These are shares, and I need counts. Send the counts, or give a table's number of items like this:"), "n=200 40% 10% 5% 45%"),
    Cause.ALL_ZERO: (N_("All the counts are zero, so there is nothing to compare."), TABLE),
    Cause.TOTAL_TOO_LARGE: (N_("The total is too large: the limit is 10¹²."), TABLE),
    Cause.AMBIGUOUS_MARKS: (N_("I cannot tell separators from thousands marks here. Use only digits and spaces."), "4000 1000 500 4500"),
    Cause.UNEVEN_LINES: (N_("I need two or more lines with the same number of values. Write NA for a gap, and put commas between labels that have spaces."), LINES),
    Cause.REPEATED_NAME: (N_("“{name}” has several lines. Put each rater's ratings on one line, or give the lines different names."), LINES),
    Cause.ONLY_MARGINS: (N_("Each rater's totals are not enough: I also need to know how often they agreed."), _MARGINS),
    Cause.COUNTS_OR_SHARES: (N_("Are observed and expected agreement given as numbers of items, or as percentages?"), ""),
    Cause.OTHER_TOTAL: (N_("The counts add up to {count}, and not to {total}."), ""),
    Cause.WRONG_TOTALS: (N_("The totals do not match the counts. Check them, or leave them out."), TABLE),
    Cause.INCOMPLETE_KEYS: (N_("A value is missing, repeated or out of place. Give each of these once:"), ""),
    Cause.IMPOSSIBLE_SHARES: (N_("No table has these figures. Both must lie between 0 and 1, and κ cannot fall below −1."), _SHARES),
    Cause.IMPOSSIBLE_MARGINS: (N_("No table has these counts: one of its cells would be negative, or they contradict each other."), _MARGINS),
    Cause.IMPOSSIBLE_AGREEMENT: (N_("No table with these totals has {count} agreements. The nearest possible: {nearest}."), ""),
    Cause.IS_TABLE: (N_("Are these the counts of a table, row by row? Four counts are: both yes, only the first, only the second, both no."), ""),
    Cause.WHICH_FIGURE: (N_("Tell me which number is which. If your categories are not yes and no, take one of them as yes."), ""),
    Cause.TOO_FEW_FIGURES: (N_("Those figures are not enough for a table. Start again, or send four counts: both yes, only the first, only the second, both no."), TABLE),
    Cause.DOES_NOT_ADD_UP: (N_("Those figures do not add up to a table. Start again, or send four counts: both yes, only the first, only the second, both no."), TABLE),
    Cause.NOT_A_WISH: (N_("I did not understand “{words}”, and changed nothing. Use the card's buttons, or words like these: weighted, without the third rater, 99%."), ""),
    Cause.CUT_PASTE: (N_("That paste is so long that Telegram may have cut it in two. Send it as a file, or send the counts:"), TABLE),
    Cause.NOT_DATA: (N_("I cannot read photos or other media. Send the spreadsheet as a file, or type the counts:"), TABLE),
    Cause.UNKNOWN_OPTION: (N_("I do not know the option “{name}”. Options look like this:"), 'level=ordinal order="low,medium,high"'),
    Cause.BAD_OPTION: (N_("“{value}” does not work for {name}. Try:"), ""),
    Cause.IDLE_OPTION: (N_("The option “{name}” does not apply to these data. Send them again without it."), ""),
    Cause.STALE_READING: (N_("That reading does not fit these data. Send them again without it."), ""),
    Cause.UNKNOWN_NAME: (N_("I cannot find “{name}”. These data have: {names}."), ""),
    Cause.UNLISTED_CATEGORY: (N_("“{name}” is in the data but not in your list. List every category:"), 'order="low,medium,high"'),
    Cause.UNKNOWN_FORMAT: (N_("I cannot read this kind of file. Send CSV, Excel, ODS, SPSS, Stata, JSON, Parquet or a ZIP of these."), ""),
    Cause.DAMAGED_FILE: (N_("This file is damaged or locked with a password. Save it again as XLSX or CSV."), ""),
    Cause.OPEN_QUOTE: (N_("A quotation mark before “{text}” is never closed, and it swallows the rows below. Remove it and send the file again."), ""),
    Cause.EMPTY_FILE: (N_("This file has no rows of ratings."), ""),
    Cause.FILE_TOO_LARGE: (N_("The limit is {megabytes} MB. Keep only the id and rating columns."), ""),
    Cause.TOO_MANY_FILES: (N_("I can join up to {files} files. For more raters, use one workbook with a sheet each."), ""),
    Cause.UNPACKS_TOO_LARGE: (N_("This file is too large once unpacked: the limit is {unpacked} MB. Keep only the id and rating columns."), ""),
    Cause.TOO_MANY_CELLS: (N_("This is too large: the limits are {cells} cells and {columns} columns. Keep only the id and rating columns."), ""),
    Cause.TOO_MANY_CATEGORIES: (N_("Different labels found: {count}. The limit is {categories}. If they are measurements, add:"), "level=continuous"),
    Cause.TOO_HEAVY: (N_("This took more time or memory than I allow. Keep only the id and rating columns, and try again."), ""),
    Cause.FILE_UNAVAILABLE: (N_("I could not get the file. Please send it again."), ""),
    Cause.FILES_OUT_OF_REACH: (N_("I cannot download files just now. If this goes on, tell whoever runs this bot. You can still paste the ratings as text."), ""),
    Cause.NO_RATERS: (N_("I could not tell which columns hold the ratings."), ""),
    Cause.ONE_RATER: (N_("I found only one rater. Reply to this message with the other rater's file, or send the files together."), ""),
    Cause.EMPTY_RATER: (N_("The column “{name}” is empty, so there is no second rater to compare with."), ""),
    Cause.NO_PAIRS: (N_("Too few items were rated by more than one rater, so there is nothing to compare."), ""),
    Cause.NO_COMMON_ITEMS: (N_("The raters ({names}) have no item in common, so there is nothing to compare. At least two must rate the same items."), ""),
    Cause.NEGATIVE_RATIO: (N_("A ratio scale has no negative values. Try:"), "level=interval"),
    Cause.SPANS: (N_("These annotations are text spans, boxes or other regions, which I do not support. I compare labels given to whole items."), ""),
    Cause.IDS_OUT_OF_STEP: (N_("These columns have the same ids in different orders: {names}. Sort them alike, or send a sheet for each rater. If each row does hold one item, tap Change and then Done."), ""),
    Cause.NO_COMMON_IDS: (N_("I cannot match the raters' rows: they share no ids. Give each item the same id in every file."), ""),
    Cause.NOT_MEASUREMENTS: (N_("Measurements must be numbers, item by item, and “{name}” is not one."), ""),
    Cause.NO_COMMON_CATEGORY: (N_("The raters share no category: “{rater}” wrote {names}, against {others}. Which matches which? You can also reply with:"), ""),
    Cause.SAME_ANSWERS: (N_("Are these two answers, each written in two ways: {names}?"), ""),
    Cause.WHICH_LAYOUT: (N_("This can be read in more than one way. What does it hold?"), ""),
    Cause.WHICH_ORDER: (N_("I need the order of the categories before I weight them: {names}."), ""),
    Cause.ARE_NAMES: (N_("Are these the raters' names: {names}?"), ""),
    Cause.IS_MISSING: (N_("Does “{name}” mean that the item was not rated?"), ""),
    Cause.SAME_ORDER: (N_("The rows ({names}) and the columns ({others}) have different names. Are they the same categories, in the same order?"), ""),
    Cause.CONFLICTING_DUPLICATES: (N_("Rater “{rater}” rated “{item}” twice, differently: {names}. Which rating counts in such cases?"), ""),
    Cause.REJECTED_WORK: (N_("Rejected assignments in this batch: {count}. Leave them out?"), ""),
    Cause.CONFIRM: (N_("Is this right?"), ""),
    Cause.CASE_MATTERS: (N_("Are these different categories: {names}?"), ""),
    Cause.WHICH_LEVEL: (N_("What kind of ratings are these: {names}?"), ""),
    Cause.WHICH_NUMBERS: (N_("Before I write it up: are the numbers ordered scores, or do they only name categories?"), ""),
    Cause.SAME_ITEMS: (N_("The ids cannot tell me: did both rate the same items, in the same order?"), ""),
    Cause.NOTHING_IN_COMMON: (N_("These two have no variable and level in common, so there is nothing to compare."), ""),
    Cause.FIRST_UNSETTLED: (N_("I need to ask about the first file. Send it alone, and then reply to its card with /compare and the second."), ""),
    Cause.BAD_PLAN: (N_("No study fits those figures: check that each lies between 0 and 1 and that the κ can be reached."), "/plan kappa=0.8 width=0.2 prevalence=0.5"),
    Cause.BAD_COMPARISON: (N_("Send two tables, or two files. Or reply to a card with /compare and the other data."), "/compare 40 10 5 45 vs 20 5 10 15"),
    Cause.BAD_CHECK: (N_("Send a table and your kappa, or a file with the columns name, a, b, c, d and kappa."), "/check 62 7 11 20 = 0.564"),
    Cause.BAD_QUIZ: (N_("A quiz has up to 20 questions, and a timer of 10 to 600 seconds. The words are: easy, medium, hard, calculations, concepts, leaderboard. Your own tables go on the lines below."), "/quiz 5 medium 60s leaderboard\n40 10 5 45"),
    Cause.UNFIT_TABLE: (N_("I cannot make a question of “{words}”. It needs up to four categories, counts below 10,000, and some disagreement."), ""),
    Cause.BAD_HOMEWORK: (N_("Give the attempts, from 1 to 10, and easy, medium or hard:"), "/homework attempts=3 medium"),
    Cause.BAD_ROUND: (N_("A round needs 2 to {round_items} items and up to five questions, each with 2 to {round_categories} different categories. A category may have 60 characters, and a question or a definition 300."), "/round A, B\n1. …\n2. …"),
    Cause.BAD_ROUND_PLAN: (N_("Give the raters for each item, the raters in all, and any shared items, as below. Or use pairs=yes, with one question."), "each=2 raters=5 shared=10"),
    Cause.LONG_ITEM: (N_("The item “{words}” is too long. The limit is 3,000 characters, or 700 in a caption."), ""),
    Cause.TOO_MANY_DISPUTES: (N_("I walk through up to {disputes} disputes. Tap Disagreements, fill in the sheet's Consensus column, and send it back."), ""),
    Cause.NOT_A_THIRD_RATER: (N_("You rated in this round, so someone else must be the third rater."), ""),
    Cause.ONLY_DISPUTES: (N_("This sheet holds only the disputed items. Send it in reply to the card that it came from, and I will add the others."), ""),
    Cause.STRAY_DISPUTE: (N_("I cannot find the item “{name}” among the rated ones. Change only the Consensus column, and send the sheet in reply to the card that it came from."), ""),
    Cause.EMPTY_CONSENSUS: (N_("This is a sheet of disagreements. Fill in its Consensus column and send it back, and you get the final dataset."), ""),
    Cause.EXPIRED: (N_("That button has expired. Please send the data again."), ""),
    Cause.NO_STORE: (N_("That needs a conversation, which a single question cannot have. Run:"), "kappa-bot chat"),
    Cause.STORE_DOWN: (N_("I cannot save anything just now, so that was not recorded. Please try again in a minute."), ""),
    Cause.TOO_FAST: (N_("That is faster than I can answer. I will skip your messages for a moment; please send them again in a minute."), ""),
    Cause.PRIVATE_INSTANCE: (N_("This bot is private. Ask whoever runs it to add your id: {id}."), ""),
    Cause.BUG: (N_("Something went wrong on my side, and I have no result to give. Please try again, or save the data another way."), ""),
}  # fmt: skip
LAYOUTS = {
    "columns": N_("A column per rater"),
    "rows": N_("A row per rater"),
    "long": N_("One rating per row"),
    "attributes": N_("Several attributes"),
    "table": N_("A table of counts"),
    "counts": N_("Votes per category"),
    "joined": N_("A sheet per rater"),
}
ANSWERS = {
    "first": N_("The first"),
    "last": N_("The last"),
    "drop": N_("Neither"),
    "separate": N_("They are different items"),
    "nominal": N_("They have no order"),
    "scores": N_("Ordered scores"),
    "codes": N_("Just categories"),
    "different": N_("They are all different"),
    "items": N_("Numbers of items"),
    "percent": N_("Percentages"),
} | LAYOUTS
# The other answer to a question, where the question itself is not shown.
_OPPOSITES = {
    "missing": N_("“{name}” means not rated"),
    "gaps": N_("“{name}” means not rated"),
    "keep": N_("“{name}” is a category"),
    "duplicates": N_("Of repeated ratings, the last counts"),
    "rejected": N_("Keep rejected assignments"),
}
_FIGURES = {
    "a": N_("How many did both call yes?"),
    "d": N_("How many did both call no?"),
    "n": N_("How many items were there in all?"),
    "b": N_("How many did the first call yes, and the second no?"),
    "c": N_("How many did the first call no, and the second yes?"),
    "yes1": N_("How many did the first call yes in all?"),
    "yes2": N_("How many did the second call yes in all?"),
    "agree": N_("On how many did they agree?"),
    "no1": N_("How many did the first call no in all?"),
    "no2": N_("How many did the second call no in all?"),
}
_LIMITS = {
    "megabytes": limits.MAX_FILE_BYTES // 2**20,
    "unpacked": limits.MAX_UNPACKED_BYTES // 2**20,
    "files": limits.MAX_FILES,
    "cells": limits.MAX_CELLS,
    "columns": limits.MAX_COLUMNS,
    "categories": limits.MAX_CATEGORIES,
    "round_categories": limits.MAX_ROUND_CATEGORIES,
    "disputes": limits.MAX_DISPUTES,
    "round_items": limits.MAX_ROUND_ITEMS,
}


def explain(
    problem: Problem, t: Voice, keyboard: Keyboard | None = None, is_editable: bool = False
) -> Reply:
    message, sample = MESSAGES[problem.cause]
    blocks = [
        text(t(message, **_LIMITS | _values(problem))),
        example(problem.values.get("example") or t.example(sample)),
    ]
    if problem.cause is Cause.WHICH_FIGURE:
        blocks.append(title(t(_FIGURES[problem.values["figure"]])))
    if keyboard is None:
        return Reply(blocks)
    view = problem.values.get("view", "card")
    rows = [
        [keyboard.choice(_label(problem, c, t), c.options, view)]
        for c in problem.choices[:_MOST_CHOICES]
    ]
    if problem.cause is Cause.WHICH_FIGURE:
        rows = [list(row) for row in in_rows([row[0] for row in rows[:-1]], 3)] + rows[-1:]
    elif problem.cause is Cause.WHICH_ORDER:
        rows.insert(0, [keyboard.view(t("Set the order"), "order")])
    elif problem.cause is Cause.NO_COMMON_CATEGORY:
        rows.append([keyboard.view(t("Merge categories"), "merge")])
    return Reply(blocks, [*rows, [keyboard.view(t("Change"), "fix")]] if is_editable else rows)


def opposite_label(question: Problem, t: Voice) -> str:
    """Its second answer, in words that need no question."""
    choice = question.choices[1]
    [(name, value)] = choice.options.items()
    if name == "case":
        return (" ≠ " if value == "keep" else " = ").join(question.values["names"])
    return (
        t(_OPPOSITES[name], **_values(question))
        if name in _OPPOSITES
        else _label(question, choice, t)
    )


def _values(problem: Problem) -> dict[str, Any]:
    return {name: clip(v) if isinstance(v, str) else v for name, v in problem.values.items()}


def _label(problem: Problem, choice: Choice, t: Voice) -> str:
    if problem.cause is Cause.WHICH_LEVEL:
        return t(terms.LEVELS[choice.label])
    if choice.options.get("cells") == NOT_GIVEN:
        return t("Start again")
    if problem.cause is Cause.WHICH_FIGURE and choice.label == NOT_GIVEN:
        return t("It does not say")
    if problem.cause is Cause.WRONG_TOTALS:
        return t("They are counts, not totals")
    if choice.label in ("yes", "no"):
        return t("Yes") if choice.label == "yes" else t("No")
    return clip(choice.label, 60) or t(ANSWERS[next(iter(choice.options.values()))])
