"""One or two plain sentences on what a result means for these data."""

import kappa
from bot.analysis import Design, Report
from bot.i18n import Voice, clip
from bot.presentation.terms import LABELS

_WIDE = 0.4
_CODING_TARGET = 0.7
_STRICT_TARGET = 0.8


def meaning(report: Report, t: Voice) -> str:
    value = report.headline.value
    if value is None and report.design is Design.MEASUREMENTS:
        return t("The items do not differ from each other, so the coefficient is undefined.")
    if value is None:
        return t(
            "Every rating is the same, so chance alone explains the agreement and the coefficient "
            "comes to 0/0. Report the agreement, and rate items that differ."
        )
    cautions = _cautions(report, value, t)
    return " ".join(
        [*(cautions or [_plainly(report, value, t)]), _advice(report, value, t)]
    ).strip()


def constant_rater(report: Report) -> str | None:
    if report.design is not Design.PAIR:
        return None
    margins = report.table.row_totals, report.table.column_totals
    pairs = zip(report.raters, margins, strict=True)
    return next((name for name, totals in pairs if max(totals) == report.table.n), None)


def _cautions(report: Report, value: float, t: Voice) -> list[str]:
    found = []
    if (rater := constant_rater(report)) is not None:
        return [
            t(
                "Rater “{name}” gave the same answer throughout, so κ is 0 whatever the other "
                "did, and it cannot be tested.",
                name=clip(rater),
            )
        ]
    if _is_paradox(report, value):
        found.append(
            t(
                "Agreement is high, but one category is so rare that chance explains most of it: "
                "the kappa paradox. Report both figures, with Gwet's AC1 ({value}).",
                value=t.number(report.coefficients["ac1"]().value, 2),
            )
        )
    elif kappa.rounded(value, 2) < 0:
        found.append(
            t("The raters agree less than chance would. Check for swapped codes or columns.")
        )
    if report.interval and report.interval.high - report.interval.low > _WIDE:
        low, high = (kappa.interpret(limit, report.scale).label for limit in report.interval)
        if low != high:
            found.append(
                t(
                    "The interval is wide, from “{low}” to “{high}”, so the label means little: "
                    "rate more items.",
                    low=t(LABELS[low]),
                    high=t(LABELS[high]),
                )
            )
    return found


def _is_paradox(report: Report, value: float) -> bool:
    if report.design not in (Design.PAIR, Design.PANEL):
        return False
    is_high = report.observed >= 0.75 and report.observed - value >= 0.25
    return is_high and value < _CODING_TARGET and report.category_shares.max() >= 0.75


def _plainly(report: Report, value: float, t: Voice) -> str:
    if report.design is Design.MEASUREMENTS:
        return t(
            "Real differences between items explain {share} of the variation. "
            "The label is a rough guide.",
            share=t.percent(value),
        )
    return t(
        "The raters reached {share} of the agreement possible beyond chance. "
        "The label is a rough guide.",
        share=t.percent(value),
    )


def _advice(report: Report, value: float, t: Voice) -> str:
    shown = float(kappa.rounded(value, 2))
    if shown >= _STRICT_TARGET or (report.design is Design.MEASUREMENTS and shown >= 0.75):
        return ""
    next_steps = t("Go over the disagreements, sharpen the instructions, train, and rate again.")
    if report.design is Design.MEASUREMENTS:
        return next_steps
    if shown < _CODING_TARGET:
        return t("This is below the usual targets of 0.70 and 0.80.") + " " + next_steps
    return t("It meets 0.70, usual for coding, but not McHugh's 0.80.") + " " + next_steps
