"""How a round's agreement compares with the round before, overall and by category."""

from collections.abc import Sequence

from bot.analysis import Findings, Report
from bot.i18n import N_, Voice, clip
from bot.presentation import contrasts, tables, terms
from bot.reading import cells
from bot.reply import Block, aside, text, title
from kappa.contrasts import Contrast, is_clear
from kappa.registry import COEFFICIENTS

_ROSE = N_("Agreement rose. The change is {difference} ({span}).")
_FELL = N_("Agreement fell. The change is {difference} ({span}).")
_COULD_BE_CHANCE = N_("The change of {difference} ({span}) could be chance.")


def since_before(
    before: Findings, now: Findings, found: Sequence[Contrast], t: Voice
) -> list[Block]:
    blocks = [title(t("Since the round before"))]
    for each in found:
        values = " → ".join(t.number(value, 2) for value in each.values)
        blocks.append(
            text(_sentence(each, t), f"{COEFFICIENTS[each.result.key].symbol}{t.colon}{values}")
        )
        earlier, later = (_report_of(side, each.result.sample.variable) for side in (before, now))
        blocks += _by_category(earlier, later, t)
    return [*blocks, aside(contrasts.caveat(found, t))]


def _sentence(contrast: Contrast, t: Voice) -> str:
    found = contrast.comparison
    if found.difference is None or found.interval is None:
        return contrasts.placed(t("undefined"), contrast.result.sample.variable, t)
    figures = {"difference": t.number(found.difference, 2), "span": terms.span(found.interval, t)}
    message = _COULD_BE_CHANCE
    if is_clear(found.interval):
        message = _ROSE if found.difference > 0 else _FELL
    return contrasts.placed(t(message, **figures), contrast.result.sample.variable, t)


def _report_of(findings: Findings, variable: str | None) -> Report:
    same = (
        r
        for r in findings.reports
        if cells.normal_form(r.sample.variable or "") == cells.normal_form(variable or "")
    )
    return next(same, findings.reports[0])


def _by_category(earlier: Report, later: Report, t: Voice) -> list[Block]:
    if earlier.design.is_measured or later.design.is_measured:
        return []
    sides = [
        dict(zip(terms.category_names(r, t), r.result.category_kappas, strict=True))
        for r in (earlier, later)
    ]
    names = {cells.normal_form(name): name for side in sides for name in side}
    by_key = [{cells.normal_form(name): value for name, value in side.items()} for side in sides]
    rows = [
        [clip(name), terms.short(by_key[0].get(key), t), "→", terms.short(by_key[1].get(key), t)]
        for key, name in names.items()
    ]
    return [tables.listing([[t("κ by category"), "", "", ""], *rows], most=21)]
