"""Every figure that any view shows, unrounded, under the keys in docs/methods.md."""

import math
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import kappa
from bot.analysis import Findings, Report
from kappa.contrasts import Contrast
from kappa.differences import smallest_detectable_change
from kappa.entry import Family
from kappa.registry import COEFFICIENTS

Figures = dict[str, Any]
_ERRORS = {
    "ac1": "se_ac1",
    "fleiss": "se_fleiss",
    "kappa_linear": "se_linear",
    "kappa_quadratic": "se_quadratic",
}
MOST_PAIR_INTERVALS = 15


def statistics(report: Report, has_lists: bool = True) -> Figures:
    """`has_lists` adds the figures for each category and each pair."""
    result = report.result
    stats: Figures = {key: result[key].value for key in result.keys}
    stats |= {name: result[key].standard_error for key, name in _ERRORS.items() if key in stats}
    for key in result.keys:
        if key == report.key or COEFFICIENTS[key].shows_interval:
            stats |= _intervals(report, key)
    if report.design.has_cohens_error:
        plain = result["kappa"]
        stats |= {"po": plain.observed, "pe": plain.expected, "se_cohen": report.cohen_error}
    if report.design.has_table:
        stats |= _of_table(report)
    if report.design.pools_raters:
        stats |= {"po": result.observed, "z_fleiss": result["fleiss"].test.statistic}
    if has_lists and report.design.has_categories:
        stats["category_kappas"] = result.category_kappas
        stats |= _by_category("specific_agreement", result.specific_agreement)
    if "w" in stats:
        stats |= {"w_chi2": result["w"].test.statistic, "w_p": result["w"].test.p}
    if result.clusters and (linear := result.linearised()):
        stats |= {"clusters": result.clusters, "se_clustered": linear.standard_error}
    if result.code_kappas:
        stats["code_kappas"] = dict(result.code_kappas)
    return (
        stats
        | _of_accuracy(report)
        | _of_measurements(result)
        | (_of_raters(report) if has_lists else {})
    )


def summary(findings: Findings) -> Figures:
    analysis = findings.analysis
    pooled = [
        {"occasion": each.occasion, "variables": each.variables, "se": each.standard_error}
        | _estimate("pooled_kappa", each.estimate)
        for each in analysis.pooled
    ]
    groups = [
        {
            "name": first.sample.variable,
            "occasion": first.sample.occasion,
            "chi2": test.statistic,
            "p": test.p,
        }
        for first, test in analysis.group_tests
    ]
    repeats = [
        {"name": name, "n": each.n, "icc_inter": each.between, "icc_intra": each.within}
        for name, each in analysis.repeatability.items()
    ]
    found = {"pooled": pooled, "group_tests": groups, "repeatability": repeats}
    return {name: entries for name, entries in found.items() if entries}


def comparison(contrast: Contrast) -> Figures:
    found = contrast.comparison
    low, high = found.interval or (None, None)
    return {
        "between": contrast.between.value,
        "name": contrast.result.sample.variable,
        "coefficient": contrast.result.key,
        "first": contrast.names[0],
        "second": contrast.names[1],
        "values": list(contrast.values),
        "paired": contrast.is_paired,
        "difference": found.difference,
        "low": low,
        "high": high,
        "se": found.standard_error,
        "p": found.test.p,
    }


def _intervals(report: Report, key: str) -> Figures:
    """An ICC's plain keys keep the F limits wherever there are any."""
    result = report.result
    shown = report.interval if key == report.key else result.interval_of(key)
    if COEFFICIENTS[key].family is not Family.ICC or len(result[key].methods) == 1:
        return _limits(key, shown)
    each = {
        method: result[key].interval(report.preferences.level, method)
        for method in result[key].methods
    }
    clustered = _limits(f"{key}_clustered", shown) if result.clusters else {}
    return _limits(key, each["f"]) | _limits(f"{key}_generalized", each["generalized"]) | clustered


def _limits(name: str, interval: kappa.Interval | None) -> Figures:
    low, high = interval or (None, None)
    return {f"{name}_low": None if low == -math.inf else low, f"{name}_high": high}


def _estimate(name: str, estimate: kappa.Estimate) -> Figures:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def _by_category(name: str, estimates: list[kappa.Estimate]) -> Figures:
    each = [_estimate(name, estimate) for estimate in estimates]
    return {key: [own[key] for own in each] for key in each[0]}


def _of_table(report: Report) -> Figures:
    table, plain = report.table, report.result["kappa"]
    stats = {"se_fce": plain.standard_error, "se_null": plain.null_standard_error}
    stats |= {"z": plain.test.statistic, "p": plain.test.p, "kappa_max": kappa.maximum_kappa(table)}
    if len(table.categories) != 2:
        return stats | {"stuart_maxwell_p": report.bias_test.p}
    indices = {
        "prevalence_index": kappa.prevalence_index(table),
        "bias_index": kappa.bias_index(table),
    }
    return stats | indices | {"mcnemar_p": report.bias_test.p}


def _of_accuracy(report: Report) -> Figures:
    accuracy = report.result.accuracy
    if accuracy is None:
        return {}
    stats = _estimate("accuracy", accuracy.overall) | {"macro_f1": accuracy.macro_f1}
    for name in (field.name for field in fields(accuracy.categories[0])):
        estimates = [getattr(each, name) for each in accuracy.categories]
        stats |= _by_category(f"category_{name}", estimates)
        stats |= _estimate(name, estimates[report.positive]) if len(estimates) == 2 else {}
    return stats | dict(zip(("score", "questions"), report.score, strict=True))


def _of_measurements(result: kappa.Result) -> Figures:
    stats: Figures = {}
    if (error := result.measurement_error) is not None:
        stats |= {"sem": error, "sdc": smallest_detectable_change(error)}
    if (limits := result.bland_altman) and result.concordance:
        estimates: Mapping[str, kappa.Estimate] = {
            "bias": limits.bias, "loa_lower": limits.lower, "loa_upper": limits.upper,
            "ccc": result.concordance,
        }  # fmt: skip
        stats |= {
            key: value
            for name, each in estimates.items()
            for key, value in _estimate(name, each).items()
        }
        stats["sd_difference"] = limits.deviation
    return stats


def _of_raters(report: Report) -> Figures:
    result, names = report.result, report.raters
    if not result.shape.compares_raters:
        return {}
    has_intervals = len(result.pairs_by_place) <= MOST_PAIR_INTERVALS
    pairs = [
        {"raters": [names[a], names[b]], "n": own.n, "value": own.value}
        | (_limits("value", own.interval) if has_intervals else {})
        for (a, b), own in result.pairs_by_place.items()
    ]
    return {"pairs": pairs, "without_each": result.without_each}
