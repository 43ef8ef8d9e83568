"""A difference between two coefficients, in a sentence for the card and a line for the paper."""

from collections.abc import Sequence
from dataclasses import replace

import kappa
from bot.analysis import Findings
from bot.i18n import N_, Voice, clip
from bot.presentation import terms
from bot.reply import Block, aside, example, text, title
from kappa.contrasts import Between, Contrast, is_clear
from kappa.registry import COEFFICIENTS

# For a rise, a fall, and a difference that could be chance.
_CHANGE = (
    N_("From {first} to {second}, agreement rose by {size} ({span})."),
    N_("From {first} to {second}, agreement fell by {size} ({span})."),
    N_(
        "From {first} to {second}, agreement changed by {difference} ({span}), which could be "
        "chance."
    ),
)
_GROUPS = (
    N_("Agreement is higher for {second} than for {first}, by {size} ({span})."),
    N_("Agreement is lower for {second} than for {first}, by {size} ({span})."),
    N_("{second} differs from {first} by {difference} ({span}), which could be chance."),
)
_MESSAGES = {
    Between.OCCASIONS: _CHANGE,
    Between.STUDIES: _CHANGE,
    Between.GROUPS: _GROUPS,
    Between.RATERS: _GROUPS,
    Between.PEERS: (
        N_(
            "{second} agrees with the others ({after}) more than they do with each other "
            "({before}), by {size} ({span})."
        ),
        N_(
            "{second} agrees with the others ({after}) less than they do with each other "
            "({before}), by {size} ({span})."
        ),
        N_(
            "{second} agrees with the others at {after}, and they with each other at {before}. "
            "The difference ({span}) could be chance."
        ),
    ),
}
_POOLED_VARIABLES = N_("Pooled κ of {count} variables: {figures}")
_POOLED_PAIRS = N_("Pooled κ of {count} pairs: {figures}")
_MOST_COMPARED = 20


def sentence(contrast: Contrast, t: Voice) -> str:
    found, place = contrast.comparison, terms.sample_title(contrast.place, t)
    first, second = (
        clip(terms.occasion(n, t) if contrast.between is Between.OCCASIONS else n, 24)
        for n in contrast.names
    )
    if found.difference is None or found.interval is None:
        line = t(
            "{first} and {second} cannot be compared: a coefficient is undefined, or has no "
            "spread.",
            first=first,
            second=second,
        )
        return "" if contrast.between is Between.PEERS else placed(line, place, t)
    kind = int(found.difference < 0) if is_clear(found.interval) else 2
    span = (
        kappa.Interval(-found.interval.high, -found.interval.low) if kind == 1 else found.interval
    )
    before, after = (t.number(value, 2) for value in contrast.values)
    line = t(
        _MESSAGES[contrast.between][kind], first=first, second=second, before=before, after=after,
        size=t.number(abs(found.difference), 2), difference=t.number(found.difference, 2),
        span=terms.span(span, t),
    )  # fmt: skip
    return placed(line, place, t)


def group_sentence(first: kappa.Result, test: kappa.Test, t: Voice) -> str:
    if test.p is None:
        return ""
    if test.p < 1 - first.wishes.confidence:
        line = t("The groups differ by more than chance would explain ({p}).", p=t.p(test.p))
    else:
        line = t("The differences between the groups could be chance ({p}).", p=t.p(test.p))
    return placed(line, terms.sample_title(replace(first.sample, group=None), t), t)


def pooled_lines(findings: Findings, t: Voice) -> list[str]:
    message = _POOLED_PAIRS if findings.reading.is_by_pair else _POOLED_VARIABLES
    return [
        placed(
            t(message, count=each.variables, figures=terms.estimate(each.estimate, t)),
            each.occasion,
            t,
        )
        for each in findings.analysis.pooled
    ]


def caveat(contrasts: Sequence[Contrast], t: Voice) -> str:
    if any(each.is_rough for each in contrasts):
        return t("With few items or a rare category, chance gives a clear difference too often.")
    return ""


def placed(line: str, place: str | None, t: Voice) -> str:
    return f"{clip(place, 40)} — {line}" if place else line


def paper_line(contrast: Contrast, t: Voice) -> str:
    found, symbol = contrast.comparison, COEFFICIENTS[contrast.result.key].symbol
    if found.interval is None:
        return ""
    level = t.percent(contrast.result.wishes.confidence)
    limits = t(
        "{level} CI [{low}, {high}]",
        level=level,
        low=t.apa(found.interval.low),
        high=t.apa(found.interval.high),
    )
    test = (
        f"t({found.units - 1}) = {t.number(found.test.statistic, 2)}, "
        if contrast.has_t_test
        else ""
    )
    return f"Δ{symbol} = {t.apa(found.difference)}, {limits}, {test}{t.p(found.test.p, apa=True)}"


def comparison(contrasts: Sequence[Contrast], t: Voice) -> list[Block]:
    """The answer to /compare."""
    first, shown = contrasts[0], contrasts[:_MOST_COMPARED]
    blocks = (
        [
            title(
                t(
                    "The second minus the first: {value}",
                    value=t.number(first.comparison.difference, 4),
                )
            )
        ]
        if len(shown) == 1
        else [title(t("The second minus the first"))]
    )
    for each in shown:
        name = t(COEFFICIENTS[each.result.key].name)
        values = " → ".join(t.number(value, 4) for value in each.values)
        blocks += [
            text(sentence(each, t), f"{name}{t.colon}{values}"),
            example(paper_line(each, t)),
        ]
    if any(each.is_paired for each in shown):
        how = t("The two have items in common, so the test is Gwet's (2016) paired t.")
    elif any(each.shares_items for each in shown):
        how = t("The two have items in common, but no paired test is possible on them.")
    else:
        how = t("The two are taken to hold different items.")
    is_open = not all(is_clear(each.comparison.interval) for each in shown)
    unproven = (
        t("A difference that could be chance does not show that the two are equal.")
        if is_open
        else ""
    )
    more = (
        t("Further variables not shown: {count}.", count=len(contrasts) - len(shown))
        if contrasts[len(shown) :]
        else ""
    )
    return [*blocks, aside(how, unproven, caveat(shown, t), more)]
