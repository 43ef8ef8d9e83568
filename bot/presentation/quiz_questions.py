"""A quiz's questions in words."""

# ruff: noqa: E501

import kappa
from bot.classroom.exercises import CALCULATION, Counts, Exercise
from bot.i18n import N_, Voice
from bot.presentation import terms
from bot.reply import Quiz
from kappa.registry import COEFFICIENTS

CONCEPTS = {
    "value": N_("Reading a value"),
    "paradox": N_("The kappa paradox"),
    "coefficient": N_("Which coefficient fits"),
    "interval": N_("What an interval says"),
}
_COEFFICIENTS = {
    "two_raters": "kappa",
    "ordered": "kappa_quadratic",
    "panel": "fleiss",
    "measured": "icc2",
}
# Each question, and its options with the right one first.
_QUESTIONS: dict[str, tuple[str, ...]] = {
    "label": (N_("Two raters reach κ = {value}. What do Landis and Koch call that?"),),
    "zero": (
        N_("Two raters reach κ = 0. What does that mean?"),
        N_("They agree as often as chance predicts"), N_("They did not agree on a single item"),
        N_("They agree on exactly half of the items"), N_("One always says the opposite of the other"),
    ),
    "paradox": (
        N_("Two raters agree on 92 items in 100, yet κ is only 0.15. What is the likeliest reason?"),
        N_("Nearly all items fall in one category"), N_("There are too few items for κ"),
        N_("The two categories are equally common"), N_("There must be a slip in the calculation"),
    ),
    "remedy": (
        N_("Agreement is 95% but κ is low, because one category is rare. What should the paper give?"),
        N_("Both figures, and the table"), N_("Only the percentage, since κ is wrong"),
        N_("κ without the items in dispute"), N_("Whichever coefficient is highest"),
    ),
    "two_raters": (N_("Two raters sort tweets into three topics that have no order. Which coefficient fits best?"),),
    "ordered": (N_("Two doctors grade pain as mild, moderate or severe, and a near miss should earn credit. Which coefficient fits best?"),),
    "panel": (N_("Five raters each sort the same photos into cat, dog or other. Which coefficient fits best?"),),
    "measured": (N_("Two nurses measure the same patients' height in centimetres. Which coefficient fits best?"),),
    "threshold": (
        N_("κ = {value}, with a 95% interval from {low} to {high}. The target is 0.60. What can you conclude?"),
        N_("The true κ may be above or below the target"), N_("The true κ is surely above the target"),
        N_("The raters agree no better than chance"), N_("95% of the items have a κ within that interval"),
    ),
    "narrower": (
        N_("What makes the interval of κ narrower?"),
        N_("Rating more items"), N_("Using 99% in place of 95%"),
        N_("Giving κ to more decimals"), N_("Making one category rarer"),
    ),
}  # fmt: skip


def poll(posed: Exercise, number: str, timer: int, t: Voice) -> Quiz:
    options = [option(posed, at, t) for at in range(len(posed.options))]
    explanation = ""
    if posed.topic == CALCULATION:
        result = kappa.cohen(posed.counts)
        shown = (t.number(figure, 4) for figure in (result.observed, result.expected, result.value))
        explanation = t.semicolon.join(
            ("pₒ = {}", "pₑ = {}", "κ = (pₒ − pₑ) / (1 − pₑ) = {}")
        ).format(*shown)
    return Quiz(
        f"{number} {question(posed, t)}".strip(), options, posed.correct, explanation, timer
    )


def question(posed: Exercise, t: Voice) -> str:
    if posed.topic != CALCULATION:
        figures = zip(("value", "low", "high"), posed.figures, strict=False)
        return t(_QUESTIONS[posed.topic][0], **{name: t.number(each, 2) for name, each in figures})
    if len(posed.counts) == 2:
        [a, b], [c, d] = posed.counts
        return t(
            "Two raters said yes or no. Both yes: {a}. Only the first yes: {b}. "
            "Only the second yes: {c}. Both no: {d}. What is Cohen's κ?",
            a=a, b=b, c=c, d=d,
        )  # fmt: skip
    return t(
        "Two raters' table has the rows {rows}. What is Cohen's κ?", rows=rows_of(posed.counts)
    )


def option(posed: Exercise, at: int, t: Voice) -> str:
    key = posed.options[at % len(posed.options)][0]
    if posed.topic == CALCULATION:
        return t.number(float(key), 2)
    if posed.topic == "label":
        return terms.capitalized(t(terms.LABELS[key]))
    if key in _COEFFICIENTS:
        return t(COEFFICIENTS[_COEFFICIENTS[key]].name)
    return t(_QUESTIONS[posed.topic][1 + int(key)])


def short_name(posed: Exercise, t: Voice) -> str:
    return t(CONCEPTS[posed.concept]) if posed.concept else f"κ{t.colon}{rows_of(posed.counts)}"


def rows_of(counts: Counts) -> str:
    return " / ".join(" ".join(map(str, row)) for row in counts)
