"""The names of coefficients, labels, scales and methods."""

import math

import kappa
from bot.analysis import Report
from bot.i18n import N_, Voice, clip
from bot.preferences import SETTINGS
from kappa.samples import Sample

_FEW_CLUSTERS = 15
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
    "mchugh": N_("McHugh"),
    "fleiss": N_("Fleiss"),
    "cicchetti": N_("Cicchetti"),
    "krippendorff": N_("Krippendorff"),
    "koo_li": N_("Koo and Li"),
}
LEVELS = {
    "nominal": N_("Categories with no order"),
    "ordinal": N_("Ordered categories or scores"),
    "interval": N_("Scores with equal steps"),
    "ratio": N_("Counts or amounts from zero"),
    "continuous": N_("Measurements"),
    "ranks": N_("Ranks"),
    "sets": N_("Several codes in a cell"),
}
LEVEL_NAMES = {
    "nominal": N_("nominal"),
    "ordinal": N_("ordinal"),
    "interval": N_("interval"),
    "ratio": N_("ratio"),
    "continuous": N_("interval"),
    "ranks": N_("ordinal"),
    "sets": N_("nominal"),
}
METHODS = {
    "dirichlet": N_("calibrated Dirichlet"),
    "cohen": N_("Cohen's large-sample"),
    "fce": N_("Fleiss-Cohen-Everitt"),
    "wald": N_("Gwet's large-sample"),
    "bca": N_("BCa bootstrap"),
    "f": N_("F distribution"),
    "generalized": N_("generalized pivots"),
}


def capitalized(words: str) -> str:
    return words[:1].upper() + words[1:]


def category_names(report: Report, t: Voice) -> list[str]:
    """The names to show. A table typed without any is yes and no, or numbered."""
    if report.sample.scale.names or not report.design.has_ratings:
        return list(report.sample.scale.names)
    k = len(report.table.categories)
    return [t("yes"), t("no")] if k == 2 else [str(number + 1) for number in range(k)]


def title_of(report: Report, t: Voice, is_listed: bool = False) -> str | None:
    """What tells it from the study's other results. In a list, the heading says the rest."""
    return sample_title(report.sample, t, is_listed)


def sample_title(sample: Sample, t: Voice, is_listed: bool = False) -> str | None:
    rater = sample.raters[1] if sample.has_reference else None
    within = sample.within
    if within and not is_listed:
        within = t("{name}, repeated", name=clip(within))
    when = sample.occasion and occasion(sample.occasion, t)
    return " · ".join(filter(None, (sample.variable, rater, when, within, sample.group))) or None


def place_of(sample: Sample, t: Voice) -> dict[str, str | None]:
    """The same under headings, for a table's columns."""
    within = sample.within and t("{name}, repeated", name=clip(sample.within))
    return {
        t("Variable"): sample.variable,
        t("Rater"): sample.raters[1] if sample.has_reference else within,
        t("Occasion"): sample.occasion,
        t("Group"): sample.group,
    }


def occasion(name: str, t: Voice) -> str:
    return t("occasion {name}", name=name) if name.isdecimal() else name


def interval_caveats(report: Report, t: Voice) -> list[str]:
    """What must stand beside an interval: its clusters, and where it is known to fall short."""
    clusters, lines = report.result.clusters, []
    if clusters:
        lines.append(t("It allows for {count} clusters of items.", count=clusters))
    if 0 < clusters < _FEW_CLUSTERS:
        lines.append(t("With so few clusters, it misses more often than it should."))
    if report.method == "f" and report.key.startswith("icc2"):
        lines.append(t("It is too narrow where raters differ in level."))
    return lines


def short(value: float | None, t: Voice) -> str:
    """For a narrow column: .72"""
    shown = "—" if value is None else t.number(value, 2)
    return (
        shown.replace("0", "", 1)
        if shown.lstrip("-").startswith("0")
        else shown[:3]
        if value == 1
        else shown
    )


def estimate(figures: kappa.Estimate, t: Voice, places: int = 2) -> str:
    shown = t.number(figures.value, places)
    if figures.low is None or figures.high is None:
        return shown
    return f"{shown} ({span(kappa.Interval(figures.low, figures.high), t, places)})"


def share(figures: kappa.Estimate, t: Voice) -> str:
    if figures.value is None or figures.low is None or figures.high is None:
        return t("undefined")
    limits = t("{low} to {high}", low=t.percent(figures.low), high=t.percent(figures.high))
    return f"{t.percent(figures.value)} ({limits})"


def unit_places(spread: float) -> int:
    """Enough for three digits of the spread."""
    return 2 if not spread else max(0, min(10, 2 - math.floor(math.log10(spread))))


def usual_scales(is_icc: bool, chosen: str) -> list[str]:
    """The chosen one first, where it applies."""
    scales = ["koo_li", "cicchetti"] if is_icc else list(SETTINGS["scale"])
    return sorted(scales, key=lambda scale: scale != chosen)


def label_line(value: float, scale: str, t: Voice) -> str:
    band, places = kappa.interpret(value, scale), kappa.SCALES[scale].places
    high = t.number(float(band.high), places)
    span = f"< {t.number(float(band.high) + 10**-places, places)}"
    if band.low is not None:
        span = t("{low} to {high}", low=t.number(float(band.low), places), high=high)
    label, source = t(LABELS[band.label]), t(SCALES[scale])
    return capitalized(t("{label} ({span}), {source}", label=label, span=span, source=source))


def interval_places(interval: kappa.Interval) -> int:
    """Two, or as many as it takes to tell the limits apart."""
    if interval.low == -math.inf:
        return 2
    differ = (p for p in range(2, 8) if len({kappa.rounded(limit, p) for limit in interval}) > 1)
    return next(differ, 2)


def share_places(report: Report) -> int:
    """Four, and more where agreement is so near 1 that its distance from 1 would be lost."""
    plain = report.result[report.result.plain_key]
    shares = plain.observed, plain.expected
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
