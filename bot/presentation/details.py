"""The other coefficients, each category, rater bias, and each rater's part."""

import numpy as np

import kappa
from bot.analysis import Design, Report
from bot.i18n import N_, Voice, clip
from bot.presentation import tables, terms
from bot.reply import Block, text, title
from kappa.scales import RELIABLE_DATA

_WHEN = {
    "kappa": N_("two raters, each with their own habits"),
    "kappa_linear": N_("a near miss earns part credit"),
    "kappa_quadratic": N_("distant misses cost much more"),
    "kappa_weighted": N_("a near miss earns part credit"),
    "scott_pi": N_("raters who are interchangeable"),
    "pabak": N_("if all categories were equally common"),
    "fleiss": N_("raters who are interchangeable"),
    "conger": N_("Cohen's κ for a fixed team"),
    "light": N_("the mean over all pairs of raters"),
    "brennan_prediger": N_("if all categories were equally common"),
    "ac1": N_("steady when a category is rare"),
    "ac2_linear": N_("a near miss earns part credit"),
    "ac2_quadratic": N_("distant misses cost much more"),
    "alpha_nominal": N_("copes with missing ratings"),
    "alpha_ordinal": N_("uses the order of the categories"),
    "alpha_interval": N_("uses the differences between values"),
    "alpha_ratio": N_("uses the ratios between values"),
    "icc1": N_("different raters for each item"),
    "icc2": N_("absolute agreement"),
    "icc3": N_("consistency, whatever each rater's offset"),
    "icc1k": N_("the same, for the mean of the raters"),
    "icc2k": N_("the same, for the mean of the raters"),
    "icc3k": N_("the same, for the mean of the raters"),
}
_ICC_ORDER = ("icc1", "icc1k", "icc2", "icc2k", "icc3", "icc3k")
_STANDS_APART = 0.05


def details(report: Report, t: Voice) -> list[Block]:
    blocks = [title(t("Coefficients")), text(*_coefficients(report, t))]
    if report.design in (Design.PAIR, Design.PANEL):
        names = terms.category_names(report, t)
        shares = report.category_shares.tolist()
        rows = [
            [name, t.percent(share), _short(value, t)]
            for name, share, value in zip(names, shares, report.category_kappas, strict=True)
        ]
        blocks += [title(t("Each category: its share and κ")), tables.listing(rows)]
    if report.design is Design.PAIR and len(report.table.categories) > 1:
        blocks += _expected(report, t) + _bias(report, t)
    if report.compares_raters:
        blocks += _raters(report, t)
    return blocks + _scales(report, t)


def is_abridged(report: Report) -> bool:
    """Whether the workbook holds tables that the message has no room for."""
    is_coded = report.design in (Design.PAIR, Design.PANEL)
    many_categories = is_coded and len(report.dataset.categories) > tables.MOST_ROWS
    return many_categories or (report.compares_raters and len(report.raters) > tables.MOST_ROWS)


def _coefficients(report: Report, t: Voice) -> list[str]:
    lines = []
    for key in sorted(report.coefficients, key=lambda k: (*_ICC_ORDER, k).index(k)):
        shown = t.number(report.coefficients[key]().value, 3)
        if key.startswith(("kappa_", "icc", "ac1", "alpha_ordinal")):
            interval = report.interval_of(key)
            shown += f" ({terms.span(interval, t)})" if interval else ""
        lines.append(f"{t(terms.COEFFICIENTS[key])} = {shown} — {t(_WHEN[key])}")
    if report.design is Design.PAIR:
        most = t.number(kappa.maximum_kappa(report.table), 3)
        error = t.number(report.headline.standard_error, 4)
        lines.append(t("Maximum κ = {value} — the most that these totals allow", value=most))
        lines.append(t("Fleiss-Cohen-Everitt standard error: {value}", value=error))
    elif report.design is Design.PANEL:
        error = t.number(report.headline.standard_error, 4)
        lines.append(t("Gwet's standard error: {value}", value=error))
    return lines


def _expected(report: Report, t: Voice) -> list[Block]:
    names, counts = terms.category_names(report, t), report.table.counts
    expected = report.expected_counts
    heading = title(t("Observed (expected by chance)"))

    def cell(i: int, j: int) -> str:
        return f"{t.number(int(counts[i, j]))} ({t.number(expected[i, j], 1)})"

    k = range(len(names))
    whole = tables.square(names, [[cell(i, j) for j in k] for i in k]) if len(k) < 4 else []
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
    lines = [f"{'McNemar' if is_binary else 'Stuart-Maxwell'}: {t.p(p)}"]
    if p is not None and p < 0.05:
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
    names, pairs = report.raters, report.pairwise
    everyone = range(len(names))
    cells = [
        ["·" if a == b else _short(pairs.get((min(a, b), max(a, b))), t) for b in everyone]
        for a in everyone
    ]
    lowest = sorted((value, pair) for pair, value in pairs.items() if value is not None)
    listed = [[f"{clip(names[a], 11)}/{clip(names[b], 11)}", _short(v, t)] for v, (a, b) in lowest]
    matrix = tables.square(names, cells, corner="") or ([tables.listing(listed)] if listed else [])
    ranked = sorted(zip(names, report.without_each, strict=True), key=lambda p: -(p[1] or -9))
    blocks = [title(t("Each pair of raters")), *matrix, title(t("Without each rater"))]
    blocks.append(tables.listing([[name, _short(value, t)] for name, value in ranked]))
    (name, best), (_, second), value = ranked[0], ranked[1], report.headline.value
    if best is not None and best - max(second or -1, value or -1) >= _STANDS_APART:
        blocks.append(text(t("Rater “{name}” stands apart from the others.", name=clip(name))))
    return blocks


def _scales(report: Report, t: Voice) -> list[Block]:
    value = report.headline.value
    if value is None:
        return []
    scales = ["landis_koch", "mchugh", "fleiss", "cicchetti"]
    scales = ["koo_li", "cicchetti"] if report.key == "icc2" else scales
    lines = [terms.label_line(value, scale, t) for scale in dict.fromkeys([report.scale, *scales])]
    if "mchugh" in scales:
        low, high = RELIABLE_DATA[kappa.interpret(value, "mchugh").label]
        shares = {"low": t.percent(low / 100), "high": t.percent(high / 100)}
        lines.append(t("By McHugh, {low} to {high} of such data are reliable.", **shares))
    return [title(t("On each scale")), text(*lines)]


def _short(value: float | None, t: Voice) -> str:
    return "—" if value is None else t.number(value, 2)
