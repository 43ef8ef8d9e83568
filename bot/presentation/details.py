"""The other coefficients, each category, rater bias, and each rater's part."""

import numpy as np

import kappa
from bot.analysis import Report
from bot.figures import MOST_PAIR_INTERVALS
from bot.i18n import N_, Voice, clip
from bot.presentation import tables, terms
from bot.reply import Block, text, title
from kappa.differences import smallest_detectable_change
from kappa.entry import Family
from kappa.registry import COEFFICIENTS
from kappa.scales import RELIABLE_DATA

ACCURACY = {
    "sensitivity": N_("Sensitivity"),
    "specificity": N_("Specificity"),
    "ppv": N_("Positive predictive value"),
    "npv": N_("Negative predictive value"),
    "f1": "F1",
}
_MOST_SPELLED_OUT = 4
_MOST_EXPECTED_SIDES = 3  # Each cell holds two figures.
_SIGNIFICANT = 0.05


def details(report: Report, t: Voice) -> list[Block]:
    blocks = [title(t("Coefficients")), text(*_coefficients(report, t)), *_measurements(report, t)]
    if report.design.has_categories:
        blocks += _accuracy(report, t) + _categories(report, t)
    if report.design.has_table and len(report.table.categories) > 1:
        blocks += _expected(report, t) + _bias(report, t)
    if report.result.shape.compares_raters:
        blocks += _raters(report, t)
    return blocks + _scales(report, t)


def is_abridged(report: Report) -> bool:
    """Whether the workbook holds tables that the message has no room for."""
    is_coded = report.design.has_categories
    many_categories = is_coded and len(report.sample.scale.names) > tables.MOST_ROWS
    return many_categories or (
        report.result.shape.compares_raters and len(report.raters) > tables.MOST_ROWS
    )


def _coefficients(report: Report, t: Voice) -> list[str]:
    result, lines = report.result, []
    for key in sorted(result.keys, key=lambda key: key != report.key):
        shown, entry = t.number(result[key].value, 3), COEFFICIENTS[key]
        if interval := report.shown_interval(key):
            shown += f" ({terms.span(interval, t)})"
        lines.append(f"{t(entry.name)} = {shown} — {t(entry.purpose)}")
    if report.design.has_table:
        most, error = (
            t.number(kappa.maximum_kappa(report.table), 3),
            t.number(result["kappa"].standard_error, 4),
        )
        lines.append(t("Maximum κ = {value} — the most that these totals allow", value=most))
        lines.append(t("Fleiss-Cohen-Everitt standard error: {value}", value=error))
    elif report.design.pools_raters and report.headline.standard_error is not None:
        lines.append(
            t("Gwet's standard error: {value}", value=t.number(report.headline.standard_error, 4))
        )
    if result.clusters and (linear := result.linearised()):
        lines.append(
            t("Standard error with clusters: {value}", value=t.number(linear.standard_error, 4))
        )
    if (
        report.method == "generalized"
        and "f" in report.headline.methods
        and (usual := report.headline.interval(report.preferences.level, "f"))
    ):
        lines.append(
            t(
                "The usual F interval is {span}. It is too narrow where raters differ in level.",
                span=terms.span(usual, t),
            )
        )
    return lines


def _measurements(report: Report, t: Voice) -> list[Block]:
    result, lines = report.result, []
    if (limits := result.bland_altman) and result.concordance:
        places = terms.unit_places(limits.deviation)
        lines += [
            t(
                "Lower limit of agreement: {figures}",
                figures=terms.estimate(limits.lower, t, places),
            ),
            t(
                "Upper limit of agreement: {figures}",
                figures=terms.estimate(limits.upper, t, places),
            ),
            t(
                "Standard deviation of the differences: {value}",
                value=t.number(limits.deviation, places),
            ),
            t("Lin's concordance: {figures}", figures=terms.estimate(result.concordance, t, 3)),
        ]
    if (error := result.measurement_error) is not None:
        places = terms.unit_places(error)
        lines += [
            t("Standard error of measurement: {value}", value=t.number(error, places)),
            t(
                "Smallest detectable change: {value}",
                value=t.number(smallest_detectable_change(error), places),
            ),
        ]
    return [title(t("In the data's units")), text(*lines)] if lines else []


def _accuracy(report: Report, t: Voice) -> list[Block]:
    accuracy, names = report.result.accuracy, terms.category_names(report, t)
    if accuracy is None:
        return []
    heading = title(t("Each category against the rest"))
    if len(names) > _MOST_SPELLED_OUT:
        rows = [
            [name, *(terms.short(e.value, t) for e in (own.sensitivity, own.ppv, own.f1))]
            for name, own in zip(names, accuracy.categories, strict=True)
        ]
        return [
            heading,
            text(" · ".join(t(ACCURACY[each]) for each in ("sensitivity", "ppv", "f1"))),
            tables.listing(rows),
        ]
    blocks = [heading]
    for at in [report.positive] if len(names) == 2 else range(len(names)):
        lines = [
            f"{t(label)}{t.colon}{terms.share(getattr(accuracy.categories[at], field), t)}"
            for field, label in ACCURACY.items()
        ]
        blocks.append(text(f"“{clip(names[at])}”", *lines))
    return [*blocks, text(t("Macro F1: {value}", value=t.number(accuracy.macro_f1, 2)))]


def _categories(report: Report, t: Voice) -> list[Block]:
    result, names = report.result, terms.category_names(report, t)
    if result.code_kappas:
        rows = [[code, _short(value, t)] for code, value in result.code_kappas.items()]
        return [title(t("Each code, present or absent")), tables.listing(rows, most=40)]
    each = zip(names, result.category_shares.tolist(), result.category_kappas, strict=True)
    rows = [[name, t.percent(share), _short(value, t)] for name, share, value in each]
    specific = zip(names[: tables.MOST_ROWS], result.specific_agreement, strict=False)
    return [
        title(t("Each category: its share and κ")),
        tables.listing(rows),
        title(t("If one rater chose it, how often another did")),
        text(*(f"{clip(name, 20)}{t.colon}{terms.share(own, t)}" for name, own in specific)),
    ]


def _expected(report: Report, t: Voice) -> list[Block]:
    names, counts = terms.category_names(report, t), report.table.counts
    expected = report.expected_counts
    heading = title(t("Observed (expected by chance)"))

    def cell(i: int, j: int) -> str:
        return f"{t.number(int(counts[i, j]))} ({t.number(expected[i, j], 1)})"

    k = range(len(names))
    whole = []
    if len(names) <= _MOST_EXPECTED_SIDES:
        whole = tables.square(names, [[cell(i, j) for j in k] for i in k])
    agreeing = [[f"{name} ✓", cell(i, i)] for i, name in enumerate(names)]
    if max(len(figures) for _, figures in agreeing) > tables.WIDTH - 8:
        return [
            heading,
            text(*(f"{clip(name)} {figures}" for name, figures in agreeing[: tables.MOST_ROWS])),
        ]
    return [heading, *(whole or [tables.listing(agreeing)])]


def _bias(report: Report, t: Voice) -> list[Block]:
    table, p = report.table, report.bias_test.p
    is_binary = len(table.categories) == 2
    test = t("McNemar") if is_binary else t("Stuart-Maxwell")
    lines = [f"{test}{t.colon}{t.p(p)}"]
    if p is not None and p < _SIGNIFICANT:
        gaps = np.subtract(table.row_totals, table.column_totals)
        at = int(abs(gaps).argmax())
        lines.append(
            t(
                "Rater “{rater}” chooses “{name}” more often than the other.",
                rater=clip(report.raters[int(gaps[at] < 0)]),
                name=clip(terms.category_names(report, t)[at]),
            )
        )
    else:
        lines.append(t("No clear sign that one rater favours a category."))
    if is_binary:
        lines.append(t("Bias index: {value}", value=t.number(kappa.bias_index(table), 3)))
        prevalence = t.number(kappa.prevalence_index(table), 3)
        lines.append(t("Prevalence index: {value}", value=prevalence))
    return [title(t("Rater bias")), text(*lines)]


def _raters(report: Report, t: Voice) -> list[Block]:
    result, names = report.result, report.raters
    pairs = sorted(
        result.pairs_by_place.items(), key=lambda each: (each[1].value is None, each[1].value or 0)
    )
    has_intervals = len(pairs) <= MOST_PAIR_INTERVALS
    lines = []
    for (a, b), own in pairs[:MOST_PAIR_INTERVALS]:
        limits = f" ({terms.span(own.interval, t)})" if has_intervals and own.interval else ""
        lines.append(
            f"{clip(names[a], 24)} – {clip(names[b], 24)}{t.colon}{_short(own.value, t)}{limits}"
        )
    kind = t(COEFFICIENTS[pairs[0][1].key].name) if pairs else ""
    ranked = sorted(zip(names, result.without_each, strict=True), key=lambda p: -(p[1] or -9))
    blocks = [title(t("Each pair of raters")), text(kind, *lines, "" if has_intervals else "…")]
    blocks += [
        title(t("Without each rater")),
        tables.listing([[name, _short(value, t)] for name, value in ranked]),
    ]
    if (apart := result.outlying_rater) is not None:
        blocks.append(text(t("{name} stands apart from the others.", name=clip(names[apart]))))
    return blocks


def _scales(report: Report, t: Voice) -> list[Block]:
    value = report.headline.value
    if value is None:
        return []
    scales = terms.usual_scales(report.entry.family is Family.ICC, report.benchmark)
    lines = [terms.label_line(value, scale, t) for scale in scales]
    if "mchugh" in scales:
        low, high = RELIABLE_DATA[kappa.interpret(value, "mchugh").label]
        shares = {"low": t.percent(low / 100), "high": t.percent(high / 100)}
        lines.append(t("By McHugh, {low} to {high} of such data are reliable.", **shares))
    return [title(t("On each scale")), text(*lines)]


def _short(value: float | None, t: Voice) -> str:
    return "—" if value is None else t.number(value, 2)
