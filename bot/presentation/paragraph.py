"""The write-up: a paragraph in APA style, its one-line form, and the references.

It reports what GRRAS asks for (Kottner et al. 2011): the design, what was done to the data,
the statistic and its level, and the estimate with its uncertainty.
"""

from collections.abc import Sequence

import numpy as np

import kappa
from bot.analysis import Findings, Report
from bot.i18n import N_, Voice, clip
from bot.presentation import contrasts, notes, terms
from bot.presentation.meaning import is_paradox, meaning
from bot.reply import Block, aside, example, text, title
from kappa.arrays import used_in
from kappa.bootstrap import RESAMPLES
from kappa.entry import Family
from kappa.references import SCALE_SOURCES, SOURCES
from kappa.registry import COEFFICIENTS

MOST_REPORTED = 25
_MOST_CONTRASTS = 6
_RARE = N_("Since one category was rare, Gwet's AC1 is given too ({source}): {figures}.")


def one_line(report: Report, t: Voice) -> str:
    n = report.headline.n
    return _estimate(report, report.key, t) + (f", N = {t.number(n)}" if n else "")


def write_up(findings: Findings, reports: Sequence[Report], t: Voice) -> list[Block]:
    words = paragraph(findings, reports, t)
    short = [text(t("In one line:")), example(one_line(reports[0], t))] if len(reports) == 1 else []
    return [
        title(t("For your paper")),
        text(words),
        *short,
        title(t("References")),
        aside(*references(words, reports)),
    ]


def paragraph(findings: Findings, reports: Sequence[Report], t: Voice) -> str:
    sentences = [
        _design(reports, findings.reading.is_by_pair, t),
        *notes.changes(findings.reading, t),
        *_coefficients(reports, t),
    ]
    sentences += _one(reports[0], t) if len(reports) == 1 else _several(reports, t)
    if len(reports) == len(findings.reports):
        sentences += _across(findings, t)
    sentences += dict.fromkeys(_method(report, t) for report in reports[:MOST_REPORTED])
    return " ".join(filter(None, sentences))


def references(words: str, reports: Sequence[Report]) -> list[str]:
    """Those that the paragraph cites."""
    known = (*SOURCES.values(), *(report.entry.source for report in reports))
    used = {reference for citation, reference in known if citation in words}
    return sorted(used | {SCALE_SOURCES[report.benchmark] for report in reports if report.band})


def _cited(source: str) -> str:
    return SOURCES[source].citation


def _design(reports: Sequence[Report], is_by_pair: bool, t: Voice) -> str:
    between = [r for r in reports if r.sample.within is None] or reports
    largest = max(between, key=lambda report: report.headline.n)
    if not largest.headline.n:
        return ""
    sample, names = largest.sample, {name for report in between for name in report.raters}
    items = terms.items(max(largest.headline.n, _items_in(between)), t)
    raters = terms.raters(len(names) - sample.has_reference, t) if names else t("several raters")
    sentences = [t("The data comprised {items} and {raters}.", items=items, raters=raters)]
    if sample.within is not None:
        sentences = [t("The data comprised {items}.", items=items)]
    elif len(reports) == 1 and largest.design.has_categories:
        categories = terms.categories(len(terms.category_names(largest, t)), t)
        sentences = [
            t(
                "The data comprised {items}, {raters} and {categories}.",
                items=items,
                raters=raters,
                categories=categories,
            )
        ]
    if largest.design.has_ratings and (not names or any(r.result.shape.has_gaps for r in between)):
        sizes = np.concatenate([r.result.shape.paired_votes.votes.totals for r in between])
        fewest, most = int(sizes.min()), int(sizes.max())
        span = t.number(most) if fewest == most else t("{low} to {high}", low=fewest, high=most)
        sentences.append(t("Ratings per item: {span}.", span=span))
    if (count := len({report.sample.variable for report in reports})) > 1:
        sentences.append(
            t("Pairs of raters: {count}.", count=count)
            if is_by_pair
            else t("Variables rated: {count}.", count=count)
        )
    if (count := len({report.sample.occasion for report in between})) > 1:
        sentences.append(t("Occasions of rating: {count}.", count=count))
    if sample.has_reference:
        sentences.append(t("The reference standard was “{name}”.", name=clip(sample.raters[0])))
    return " ".join(sentences)


def _items_in(reports: Sequence[Report]) -> int:
    """How many different items count in any of them; 0 where the data list none."""
    listed = [own.paired_items for report in reports if (own := report.sample.observations)]
    return len(used_in(np.concatenate(listed))) if listed else 0


def _coefficients(reports: Sequence[Report], t: Voice) -> list[str]:
    """How agreement was assessed, and for which results where that differs."""
    by_wording: dict[str, list[str]] = {}
    for report in reports:
        by_wording.setdefault(_coefficient(report, t), []).append(_name(report, t))
    if len(by_wording) == 1:
        return list(by_wording)
    return [f"{t.names(names)} — {wording}" for wording, names in by_wording.items()]


def _coefficient(report: Report, t: Voice) -> str:
    name = t(report.entry.name)
    if report.key == "icc2":
        name = t(
            "ICC(2,1), a two-way random-effects model of absolute agreement for single ratings"
        )
    level = t(terms.LEVEL_NAMES[report.sample.scale.level])
    sentence = t(
        "Agreement was assessed at the {level} level. Coefficient: {name} ({source}).",
        level=level,
        name=name,
        source=report.entry.source.citation,
    )
    is_fitted = report.entry.family is Family.ICC and report.headline.methods == ("generalized",)
    return (
        f"{sentence} {t('Some ratings are missing, so it is fitted by REML.')}"
        if is_fitted
        else sentence
    )


def _one(report: Report, t: Voice) -> list[str]:
    result, band = report.result, report.band
    if band is None:
        is_measured = report.design.is_measured
        return [
            meaning(report, t)
            if is_measured
            else t("All ratings were identical, so the coefficient is undefined.")
        ]
    p = None if result.clusters else report.headline.test.p
    figures = _estimate(report, report.key, t) + ("" if p is None else f", {t.p(p, apa=True)}")
    label = t(terms.LABELS[band.label])
    sentences = [
        t(
            "The result, {figures}, is classed as “{label}” on the scale of {source}.",
            figures=figures,
            label=label,
            source=_scale(report, t),
        )
    ]
    if (usual := report.conventional_interval) is not None:
        sentences.append(
            t(
                "The conventional interval is [{low}, {high}].",
                low=t.apa(usual.low),
                high=t.apa(usual.high),
            )
        )
    if result.observed is not None:
        sentences.append(t("Observed agreement: {share}.", share=t.percent(result.observed, 1)))
    beside = (
        ["kappa_linear", "kappa"]
        if report.key == "kappa_quadratic"
        else ["kappa_quadratic", "kappa"]
        if report.key == "kappa_linear"
        else []
    )
    sentences += [
        f"{t(COEFFICIENTS[key].name)}{t.colon}{_estimate(report, key, t)}." for key in beside
    ]
    if is_paradox(report):
        sentences.append(
            t(
                _RARE,
                source=_cited("gwet_2008"),
                figures=_estimate(report, "ac1", t),
            )
        )
    return [*sentences, *_accuracy(report, t), _differences(report, t)]


def _accuracy(report: Report, t: Voice) -> list[str]:
    accuracy = report.result.accuracy
    if accuracy is None:
        return []
    sentences = [
        t(
            "Accuracy against {name}: {figures}",
            name=clip(report.raters[0]),
            figures=terms.share(accuracy.overall, t),
        )
    ]
    if len(accuracy.categories) == 2:
        own, name = (
            accuracy.categories[report.positive],
            terms.category_names(report, t)[report.positive],
        )
        sentences.append(
            t(
                "Sensitivity for “{name}”: {figures}",
                name=clip(name),
                figures=terms.share(own.sensitivity, t),
            )
        )
        sentences.append(t("Specificity: {figures}", figures=terms.share(own.specificity, t)))
    return [f"{sentence}." for sentence in sentences]


def _differences(report: Report, t: Voice) -> str:
    limits = report.result.bland_altman
    if limits is None:
        return ""
    places, (first, second) = terms.unit_places(limits.deviation), map(clip, report.raters)
    return t(
        "The mean difference ({first} minus {second}) was {bias}, with 95% limits of agreement "
        "from {low} to {high} ({source}).",
        first=first, second=second, bias=terms.estimate(limits.bias, t, places),
        source=_cited("bland_1986"),
        low=t.number(limits.lower.value, places), high=t.number(limits.upper.value, places),
    )  # fmt: skip


def _several(reports: Sequence[Report], t: Voice) -> list[str]:
    def result(report: Report) -> str:
        label = f" ({t(terms.LABELS[report.band.label])})" if report.band else ""
        return f"{_name(report, t)}, {one_line(report, t)}{label}"

    defined = sorted(v for report in reports if (v := report.headline.value) is not None)
    sentences = []
    if defined:
        sentences.append(
            t(
                "The coefficients ranged from {low} to {high}.",
                low=t.apa(defined[0]),
                high=t.apa(defined[-1]),
            )
        )
    if len(reports) <= MOST_REPORTED:
        sentences.append(
            t(
                "The results were as follows: {results}.",
                results=t.semicolon.join(map(result, reports)),
            )
        )
        sources = t.listed(list(dict.fromkeys(_scale(report, t) for report in reports)))
        sentences.append(t("The labels follow {source}.", source=sources))
    rare = [r for r in reports[:MOST_REPORTED] if r.sample.group is None and is_paradox(r)]
    if rare:
        each = (f"{_name(r, t)}, {_estimate(r, 'ac1', t)}" for r in rare)
        figures = t.semicolon.join(each)
        sentences.append(t(_RARE, source=_cited("gwet_2008"), figures=figures))
    return sentences


def _name(report: Report, t: Voice) -> str:
    return clip(terms.title_of(report, t) or t("Overall"), 50)


def _across(findings: Findings, t: Voice) -> list[str]:
    analysis, source = findings.analysis, _cited("de_vries_2008")
    sentences = [f"{line} ({source})." for line in contrasts.pooled_lines(findings, t)]
    shown = [each for each in findings.contrasts[:_MOST_CONTRASTS] if each.comparison.interval]
    sentences += [
        f"{contrasts.sentence(each, t).removesuffix('.')}{t.semicolon}"
        f"{contrasts.paper_line(each, t)}."
        for each in shown
    ]
    if any(each.is_paired for each in shown):
        sentences.append(
            t(
                "Differences on the same items were tested with a paired t ({source}).",
                source=_cited("gwet_2016"),
            )
        )
    sentences += [
        contrasts.group_sentence(*test, t)
        for test in analysis.group_tests[:_MOST_CONTRASTS]
        if not shown
    ]
    for name, each in list(analysis.repeatability.items())[:_MOST_CONTRASTS]:
        line = t(
            "Over all occasions, the ICC is {between} between raters and {within} within a rater.",
            between=t.apa(each.between),
            within=t.apa(each.within),
        )
        sentences.append(contrasts.placed(line, name, t))
    return sentences


def _scale(report: Report, t: Voice) -> str:
    return f"{t(terms.SCALES[report.benchmark])} ({kappa.SCALES[report.benchmark].year})"


def _estimate(report: Report, key: str, t: Voice) -> str:
    symbol, value = COEFFICIENTS[key].symbol, report.result[key].value
    interval = report.interval if key == report.key else report.result.interval_of(key)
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
        sentence = t("The interval is a BCa bootstrap with {count} resamples.", count=RESAMPLES)
    elif report.method == "dirichlet":
        sentence = t(
            "Intervals are Bayesian, with a weak Dirichlet prior chosen so that they keep their "
            "coverage in small samples."
        )
    elif report.method == "generalized":
        sentence = t(
            "Intervals of the ICC are generalized confidence intervals ({source}).",
            source=_cited("tian_2004"),
        )
    else:
        sentence = t("Interval method: {method}.", method=t(terms.METHODS[report.method]))
    clustered = (
        t("They were widened to allow for the clustering of items.")
        if report.result.clusters
        else ""
    )
    return f"{sentence} {clustered}".strip()
