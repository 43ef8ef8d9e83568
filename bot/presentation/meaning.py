"""What a result means, in a sentence or two, with advice only where the data call for it."""

import numpy as np

import kappa
from bot.analysis import Report
from bot.i18n import Voice, clip
from bot.presentation import terms
from kappa.contrasts import is_clear
from kappa.entry import Family

_WIDE = 0.4
_CODING_TARGET = 0.7
_MEASURING_TARGET = 0.75
_NOTABLE_BIAS = 0.5  # standard deviations of the differences
_HIGH_AGREEMENT, _PARADOX_GAP, _DOMINANT_SHARE = 0.75, 0.25, 0.75  # the kappa paradox


def meaning(report: Report, t: Voice) -> str:
    value = report.headline.value
    if value is None and report.design.is_measured:
        return t("The items do not differ from each other, so the coefficient is undefined.")
    if value is None:
        return t(
            "Every rating is the same, so chance alone explains the agreement and the coefficient "
            "comes to 0/0. Report the agreement, and rate items that differ."
        )
    if (rater := constant_rater(report)) is not None and report.entry.family is Family.COHEN:
        return t(
            "Rater “{name}” gave the same answer throughout, so κ is 0 whatever the other "
            "did, and it cannot be tested.",
            name=clip(rater),
        )
    if report.is_unsettled:
        return t("Are the numbers ordered scores? Tap below to settle it.")
    cause = _bias(report, t) or _odd_value(report, value, t)
    return " ".join(
        filter(None, [cause or _against_target(report, value, t), _test_differs(report, t)])
    )


def target_of(report: Report) -> float:
    return _MEASURING_TARGET if report.entry.family is Family.ICC else _CODING_TARGET


def constant_rater(report: Report) -> str | None:
    if not report.design.has_table:
        return None
    margins = report.table.row_totals, report.table.column_totals
    pairs = zip(report.raters, margins, strict=True)
    return next((name for name, totals in pairs if max(totals) == report.table.n), None)


def is_paradox(report: Report) -> bool:
    value, observed = report.headline.value, report.result.observed
    if (
        not report.design.has_ratings
        or report.key != report.result.plain_key
        or value is None
        or observed is None
    ):
        return False
    is_high = observed >= _HIGH_AGREEMENT and observed - value >= _PARADOX_GAP
    return (
        is_high
        and value < _CODING_TARGET
        and report.result.category_shares.max() >= _DOMINANT_SHARE
    )


def _bias(report: Report, t: Voice) -> str:
    limits = report.result.bland_altman
    if limits is None or limits.bias.value is None:
        return ""
    bias, low, high = limits.bias.value, limits.bias.low or 0, limits.bias.high or 0
    if not is_clear(kappa.Interval(low, high)) or abs(bias) < _NOTABLE_BIAS * limits.deviation:
        return ""
    first, second = (clip(name, 24) for name in report.raters)
    higher, lower = (first, second) if bias > 0 else (second, first)
    size = t.number(abs(bias), terms.unit_places(limits.deviation))
    return t(
        "{higher} reads {size} higher than {lower} on average. More items will not mend that; "
        "calibration may.",
        higher=higher,
        lower=lower,
        size=size,
    )


def _odd_value(report: Report, value: float, t: Voice) -> str:
    if is_paradox(report):
        return t(
            "One category is so rare that chance explains most of the agreement: the kappa "
            "paradox. Report Gwet's AC1 too ({value}).",
            value=t.number(report.result["ac1"].value, 2),
        )
    if kappa.rounded(value, 2) < 0:
        return t("The raters agree less than chance would. Check for swapped codes or columns.")
    return ""


def _against_target(report: Report, value: float, t: Voice) -> str:
    interval, target = report.interval, target_of(report)
    shown = {"target": t.number(target, 2)}
    meets = float(kappa.rounded(value, 2)) >= target
    if interval and float(kappa.rounded(interval.low, 2)) >= target:
        return t("The whole interval meets the usual target of {target}.", **shown)
    if meets and interval:
        return t(
            "It meets the usual {target}, but the interval does not rule out less.", **shown
        ) + (_more_items(report, t) or f" {_costliest(report, t)}".rstrip())
    if meets:
        return t("It meets the usual target of {target}.", **shown)
    if interval and interval.high >= target and (more := _more_items(report, t)):
        return (
            t("It is below the usual {target}, but the interval does not rule that out.", **shown)
            + f"{more} {_costliest(report, t)}".rstrip()
        )
    return " ".join(
        filter(
            None, [t("It is below the usual target of {target}.", **shown), _costliest(report, t)]
        )
    )


def _more_items(report: Report, t: Voice) -> str:
    """Where raters differ in level, it is their number and not the items' that makes it wide."""
    interval = report.interval
    if interval is None or interval.high - interval.low <= _WIDE or report.method == "generalized":
        return ""
    return " " + t("More items would narrow it.")


def _costliest(report: Report, t: Voice) -> str:
    if not report.design.has_categories or len(report.sample.scale.categories) < 3:
        return ""
    costs = report.confusions
    if weights := report.entry.weights or (
        report.key in ("alpha_ordinal", "alpha_interval") and "quadratic"
    ):
        steps = abs(np.subtract.outer(*[np.arange(len(costs))] * 2))
        costs = costs * steps ** (2 if weights == "quadratic" else 1)
    first, second = (
        clip(terms.category_names(report, t)[at], 20)
        for at in np.unravel_index(costs.argmax(), costs.shape)
    )
    return t("Confusing “{first}” with “{second}” costs most.", first=first, second=second)


def _test_differs(report: Report, t: Voice) -> str:
    p = report.headline.test.p
    if p is None or report.interval is None or report.key != report.result.plain_key:
        return ""
    if (p < 1 - report.preferences.level) == is_clear(report.interval):
        return ""
    return t(
        "p and the interval disagree about 0, since p is a large-sample approximation: trust the "
        "interval."
    )
