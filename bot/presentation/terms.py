"""The names of coefficients, labels, scales and methods."""

import math

import kappa
from bot.analysis import Design, Report
from bot.i18n import N_, Voice

COEFFICIENTS = {
    "kappa": N_("Cohen's κ"),
    "kappa_linear": N_("Linear weighted κ"),
    "kappa_quadratic": N_("Quadratic weighted κ"),
    "kappa_weighted": N_("κ with your weights"),
    "scott_pi": N_("Scott's π"),
    "pabak": "PABAK",
    "fleiss": N_("Fleiss's κ"),
    "conger": N_("Conger's κ"),
    "light": N_("Light's κ"),
    "brennan_prediger": "Brennan-Prediger",
    "ac1": N_("Gwet's AC1"),
    "ac2_linear": N_("Linear AC2"),
    "ac2_quadratic": N_("Quadratic AC2"),
    "alpha_nominal": N_("Krippendorff's α"),
    "alpha_ordinal": N_("Ordinal α"),
    "alpha_interval": N_("Interval α"),
    "alpha_ratio": N_("Ratio α"),
} | {f"icc{form}": f"ICC({form[0]},{form[1:] or 1})" for form in kappa.ICC_FORMS}
SYMBOLS = {"kappa": "κ", "fleiss": "κ", "alpha_nominal": "α", "icc2": "ICC"}
LABELS = {
    "poor": N_("poor"),
    "slight": N_("slight"),
    "fair": N_("fair"),
    "moderate": N_("moderate"),
    "substantial": N_("substantial"),
    "almost_perfect": N_("almost perfect"),
    "none": N_("none"),
    "minimal": N_("minimal"),
    "weak": N_("weak"),
    "strong": N_("strong"),
    "fair_to_good": N_("fair to good"),
    "good": N_("good"),
    "excellent": N_("excellent"),
    "unreliable": N_("unreliable"),
    "tentative": N_("tentative"),
    "reliable": N_("reliable"),
}
SCALES = {
    "landis_koch": N_("Landis and Koch"),
    "mchugh": "McHugh",
    "fleiss": "Fleiss",
    "cicchetti": "Cicchetti",
    "krippendorff": "Krippendorff",
    "koo_li": N_("Koo and Li"),
}
METHODS = {
    "dirichlet": N_("calibrated Dirichlet"),
    "cohen": N_("Cohen's large-sample"),
    "fce": "Fleiss-Cohen-Everitt",
    "wald": N_("Gwet's large-sample"),
    "bca": N_("BCa bootstrap"),
    "f": N_("F distribution"),
}


def capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def category_names(report: Report, t: Voice) -> list[str]:
    """A table typed without names is yes and no, or numbered."""
    if report.dataset.categories or report.design is Design.REPORTED:
        return list(report.dataset.categories)
    k = len(report.table.categories)
    return [t("yes"), t("no")] if k == 2 else [str(number + 1) for number in range(k)]


def label_line(value: float, scale: str, t: Voice) -> str:
    band, places = kappa.interpret(value, scale), kappa.SCALES[scale].places
    high = t.number(float(band.high), places)
    span = f"< {t.number(float(band.high) + 10**-places, places)}"
    if band.low is not None:
        span = t("{low} to {high}", low=t.number(float(band.low), places), high=high)
    return f"{capitalized(t(LABELS[band.label]))} ({span}), {t(SCALES[scale])}"


def interval_places(interval: kappa.Interval) -> int:
    """Two, or as many as it takes to tell the limits apart."""
    if interval.low == -math.inf:
        return 2
    differ = (p for p in range(2, 8) if len({kappa.rounded(limit, p) for limit in interval}) > 1)
    return next(differ, 2)


def share_places(report: Report) -> int:
    """Four, and more where agreement is so near 1 that its distance from 1 would be lost."""
    shares = report.headline.observed, report.headline.expected
    gap = min((1 - share for share in shares if share is not None and share < 1), default=1)
    return max(4, min(13, 2 - math.floor(math.log10(gap))))


def span(interval: kappa.Interval, t: Voice, places: int | None = None) -> str:
    low, high = (t.number(limit, places or interval_places(interval)) for limit in interval)
    return t("{low} to {high}", low=low, high=high)


def items(count: int, t: Voice) -> str:
    return t.plural("{count} item", "{count} items", count)


def raters(count: int, t: Voice) -> str:
    return t.plural("{count} rater", "{count} raters", count)


def categories(count: int, t: Voice) -> str:
    return t.plural("{count} category", "{count} categories", count)
