"""The write-up: a paragraph in APA style, its one-line form, and the references."""

from collections.abc import Sequence

import kappa
from bot.analysis import Design, Report
from bot.i18n import Voice, clip
from bot.presentation import terms
from bot.presentation.meaning import meaning
from bot.presentation.sources import SCALE_SOURCES, SOURCES
from bot.reply import Block, aside, example, text, title
from kappa import priors
from kappa.bootstrap import RESAMPLES
from kappa.tally import tally

MOST_REPORTED = 25


def one_line(report: Report, t: Voice) -> str:
    n = report.headline.n
    return _estimate(report, report.key, t) + (f", N = {t.number(n)}" if n else "")


def write_up(reports: Sequence[Report], t: Voice) -> list[Block]:
    first = reports[0]
    sentences = _one(first, t) if len(reports) == 1 else _several(reports, t)
    used = {SOURCES[report.key][1] for report in reports}
    used |= {SCALE_SOURCES[report.scale] for report in reports if report.band}
    if len(reports) == 1 and "kappa_linear" in first.coefficients:
        used.add(SOURCES["weighted"][1])
    short = [text(t("In one line:")), example(one_line(first, t))] if len(reports) == 1 else []
    return [
        title(t("For your paper")),
        text(" ".join(filter(None, sentences))),
        *short,
        title(t("References")),
        aside(*sorted(used)),
    ]


def _one(report: Report, t: Voice) -> list[str]:
    result, band = report.headline, report.band
    sentences = [_design(report, t), _coefficient(report, t)]
    if band is None and report.design is Design.MEASUREMENTS:
        return [*sentences, meaning(report, t)]
    if band is None:
        return [*sentences, t("All ratings were identical, so the coefficient is undefined.")]
    p = report.anova.test.p if report.design is Design.MEASUREMENTS else result.test.p
    figures = _estimate(report, report.key, t) + ("" if p is None else f", {t.p(p, apa=True)}")
    label = t(terms.LABELS[band.label])
    sentences.append(
        t(
            "The result, {figures}, is classed as “{label}” on the scale of {source}.",
            figures=figures, label=label, source=_scale(report, t),
        )
    )  # fmt: skip
    if report.design is not Design.MEASUREMENTS:
        share = t.percent(result.observed or 0, 1)
        sentences.append(t("Observed agreement was {share}.", share=share))
    if "kappa_weighted" in report.coefficients:
        figures = _estimate(report, "kappa_weighted", t)
        sentences.append(t("With custom weights (Cohen, 1968), {figures}.", figures=figures))
    elif "kappa_linear" in report.coefficients:
        linear, quadratic = (_estimate(report, f"kappa_{w}", t) for w in ("linear", "quadratic"))
        sentences.append(
            t(
                "With linear weights (Cohen, 1968), {linear}; with quadratic weights, {quadratic}.",
                linear=linear, quadratic=quadratic,
            )
        )  # fmt: skip
    elif "alpha_ordinal" in report.coefficients:
        figures = _estimate(report, "alpha_ordinal", t)
        sentences.append(t("With the categories treated as ordered, {figures}.", figures=figures))
    return [*sentences, _method(report, t)]


def _several(reports: Sequence[Report], t: Voice) -> list[str]:
    def result(report: Report) -> str:
        label = f" ({t(terms.LABELS[report.band.label])})" if report.band else ""
        return f"{clip(report.dataset.name or '', 30)}, {one_line(report, t)}{label}"

    kinds = list({report.key: report for report in reports}.values())
    raters = len({name for report in reports for name in report.raters})
    defined = sorted(v for report in reports if (v := report.headline.value) is not None)
    sentences = [
        t(
            "There were {raters} and {count} comparisons.",
            raters=terms.raters(raters, t),
            count=len(reports),
        )
        if raters
        else "",
        *(_coefficient(report, t) for report in kinds),
    ]
    if defined:
        low, high = t.apa(defined[0]), t.apa(defined[-1])
        sentences.append(t("The coefficients ranged from {low} to {high}.", low=low, high=high))
    if len(reports) <= MOST_REPORTED:
        sentences.append(
            t("The results were as follows: {results}.", results="; ".join(map(result, reports)))
        )
        sources = t.listed([_scale(report, t) for report in kinds])
        sentences.append(t("The labels follow {source}.", source=sources))
        shapes = {(r.key, len(r.dataset.categories) == 2): r for r in reports if r.interval}
        sentences += dict.fromkeys(_method(report, t) for report in shapes.values())
    return sentences


def _design(report: Report, t: Voice) -> str:
    if not report.headline.n:
        return ""
    values = {"items": terms.items(report.headline.n, t)}
    values["raters"] = terms.raters(len(report.raters), t) if report.raters else t("several raters")
    if report.design in (Design.MEASUREMENTS, Design.REPORTED):
        return t("The data comprised {items} and {raters}.", **values)
    categories = terms.categories(len(terms.category_names(report, t)), t)
    return t(
        "The data comprised {items}, {raters} and {categories}.", categories=categories, **values
    )


def _coefficient(report: Report, t: Voice) -> str:
    name = t(terms.COEFFICIENTS[report.key])
    if report.key == "icc2":
        name = t(
            "ICC(2,1), a two-way random-effects model of absolute agreement for single ratings"
        )
    source = SOURCES[report.key][0]
    return t("Agreement was assessed with {name} ({source}).", name=name, source=source)


def _scale(report: Report, t: Voice) -> str:
    return f"{t(terms.SCALES[report.scale])} ({kappa.SCALES[report.scale].year})"


def _estimate(report: Report, key: str, t: Voice) -> str:
    symbol = terms.SYMBOLS.get(key, "α" if key.startswith("alpha") else "κ")
    value = report.coefficients[key]().value
    interval = report.interval if key == report.key else report.interval_of(key)
    if value is None:
        return t("{name} is undefined", name=symbol)
    if interval is None:
        return f"{symbol} = {t.apa(value)}"
    places = terms.interval_places(interval)
    low, high = (t.apa(limit, places) for limit in interval)
    level = t.percent(report.preferences.level)
    limits = t("{level} CI [{low}, {high}]", level=level, low=low, high=high)
    return f"{symbol} = {t.apa(value, places)}, {limits}"


def _method(report: Report, t: Voice) -> str:
    if report.interval is None:
        return ""
    if report.method == "bca":
        return t("The interval is a BCa bootstrap with {count} resamples.", count=RESAMPLES)
    if report.method != "dirichlet":
        return t("Interval method: {method}.", method=t(terms.METHODS[report.method]))
    if report.design is Design.PAIR:
        agreeing, other = priors.table_prior(len(report.table.categories))
        return t(
            "Intervals are equal-tailed Dirichlet posterior intervals (prior mass {agreeing} on "
            "the diagonal and {other} off it), extended to include the estimate.",
            agreeing=t.number(agreeing, 2), other=t.number(other, 2),
        )  # fmt: skip
    agreeing, other = priors.panel_prior(tally(report.dataset.data).mean_raters)
    return t(
        "Intervals are equal-tailed Dirichlet posterior intervals (prior mass {agreeing} on "
        "unanimous items and {other} on split ones), extended to include the estimate.",
        agreeing=t.number(agreeing, 2), other=t.number(other, 2),
    )  # fmt: skip
