"""Every figure as a workbook: one tidy table to a sheet."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

import kappa
from bot.analysis import Findings, Report
from bot.figures import MOST_PAIR_INTERVALS
from bot.i18n import Voice
from bot.presentation import notes, terms
from bot.presentation.details import ACCURACY
from bot.presentation.item_table import item_table
from bot.presentation.spreadsheets import MOST_WORKBOOK_CELLS, Share, Value, as_written, workbook
from bot.presentation.statistics import further_statistics
from bot.reply import Attachment
from kappa.registry import COEFFICIENTS

Row = dict[str, Value]  # by the headings of its columns
Lister = Callable[[Report, Voice], Iterable[Row]]
_MOST_WITH_EMPTY_CELLS = 20  # categories


def export(findings: Findings, reports: Sequence[Report], t: Voice) -> Attachment:
    listers: dict[str, Lister] = {
        t("Summary"): _summary,
        t("Coefficients"): _coefficients,
        t("Statistics"): _statistics,
        t("Categories"): _categories,
        t("Table"): _cells,
        t("Pairs"): _pairs,
        t("Raters"): _raters,
    }
    sheets = {
        name: _tidy(
            [{**terms.place_of(r.sample, t), **row} for r in reports for row in lister(r, t)]
        )
        for name, lister in listers.items()
    }
    if len(reports) == len(findings.reports):
        sheets[t("Comparisons")] = _tidy(list(_across(findings, t)))
    sheets[t("Ratings")] = _ratings(findings, reports, t)
    sheets[t("How the data were read")] = _tidy(
        list(_reading(findings, reports, bool(sheets[t("Ratings")]), t))
    )
    return workbook("agreement", {name: rows for name, rows in sheets.items() if rows})


def _tidy(rows: Sequence[Row]) -> list[list[Value]]:
    """Without the columns that hold nothing."""
    headings = dict.fromkeys(heading for row in rows for heading in row)
    used = [heading for heading in headings if any(row.get(heading) is not None for row in rows)]
    return [[*used], *([row.get(heading) for heading in used] for row in rows)] if rows else []


def _limits(limits: Iterable[float | None] | None, t: Voice, of: str = "") -> Row:
    low, high = limits or (None, None)
    prefix = f"{of}{t.colon}" if of else ""
    return {prefix + t("Lower limit"): low, prefix + t("Upper limit"): high}


def _shares(name: str, estimate: kappa.Estimate, t: Voice) -> Row:
    value, low, high = (None if each is None else Share(each) for each in estimate)
    return {name: value, **_limits((low, high), t, name)}


def _summary(report: Report, t: Voice) -> Iterator[Row]:
    result, band = report.result, report.band
    yield {
        "N": result.n or None,
        t("Agreement"): None if result.observed is None else Share(result.observed),
        t("Coefficient"): t(report.entry.name),
        t("Value"): result.value,
        **_limits(report.interval, t),
        t("Confidence level"): Share(report.preferences.level) if report.interval else None,
        t("Label"): t(terms.LABELS[band.label]) if band else t("undefined"),
        t("Scale"): t(terms.SCALES[report.benchmark]),
        t("Score"): report.score[0]
        if report.sample.has_reference and result.shape.is_coded
        else None,
    }


def _coefficients(report: Report, t: Voice) -> Iterator[Row]:
    result = report.result
    for key in sorted(result.keys, key=lambda key: key != report.key):
        entry, interval = COEFFICIENTS[key], report.shown_interval(key)
        yield {
            t("Coefficient"): t(entry.name),
            t("Value"): result[key].value,
            t("Standard error"): None if entry.linearised_as else result[key].standard_error,
            **_limits(interval, t),
            t("Interval method"): t(terms.METHODS[result.method_of(key)]) if interval else None,
        }


def _statistics(report: Report, t: Voice) -> Iterator[Row]:
    for name, (value, low, high) in further_statistics(report, t):
        yield {t("Statistic"): name, t("Value"): value, **_limits((low, high), t)}


def _categories(report: Report, t: Voice) -> Iterator[Row]:
    result = report.result
    if result.code_kappas:
        yield from ({t("Category"): code, "κ": value} for code, value in result.code_kappas.items())
    elif report.design.has_categories:
        for at, name in enumerate(terms.category_names(report, t)):
            row: Row = {
                t("Category"): as_written(name),
                t("Share"): Share(result.category_shares[at]),
            }
            row |= {
                "κ": result.category_kappas[at],
                **_shares(t("Specific agreement"), result.specific_agreement[at], t),
            }
            for field, label in ACCURACY.items() if result.accuracy else ():
                assert result.accuracy is not None
                row |= _shares(t(label), getattr(result.accuracy.categories[at], field), t)
            yield row


def _cells(report: Report, t: Voice) -> Iterator[Row]:
    """A row for each cell of two raters' table; of a large one, only those in use."""
    if not report.design.has_table:
        return
    names = list(map(as_written, terms.category_names(report, t)))
    counts, expected = report.table.counts, report.expected_counts
    least = 1 if len(names) > _MOST_WITH_EMPTY_CELLS else 0
    for i, j in np.argwhere(counts >= least).tolist():
        yield {
            t("First rater"): as_written(report.raters[0]),
            t("Second rater"): as_written(report.raters[1]),
            t("The first's category"): names[i],
            t("The second's category"): names[j],
            t("Observed"): int(counts[i, j]),
            t("Expected"): float(expected[i, j]),
        }


def _pairs(report: Report, t: Voice) -> Iterator[Row]:
    pairs = report.result.pairs
    for (first, second), own in pairs.items():
        yield {
            t("First rater"): as_written(first),
            t("Second rater"): as_written(second),
            "N": own.n,
            t("Coefficient"): t(COEFFICIENTS[own.key].name),
            t("Value"): own.value,
            **_limits(own.interval if len(pairs) <= MOST_PAIR_INTERVALS else None, t),
        }


def _raters(report: Report, t: Voice) -> Iterator[Row]:
    if report.result.shape.compares_raters:
        for name, value in zip(report.raters, report.result.without_each, strict=True):
            yield {
                t("Rater left out"): as_written(name),
                t("Coefficient"): t(report.entry.name),
                t("Value"): value,
            }


def _across(findings: Findings, t: Voice) -> Iterator[Row]:
    what, variable, occasion, analysis = (
        t("Statistic"),
        t("Variable"),
        t("Occasion"),
        findings.analysis,
    )
    for each in findings.contrasts:
        found = each.comparison
        yield {
            what: f"Δ {t(COEFFICIENTS[each.result.key].name)}",
            **terms.place_of(each.place, t),
            terms.capitalized(t("the first")): each.names[0] or t("The other raters"),
            terms.capitalized(t("the second")): each.names[1],
            t("Value"): found.difference,
            **_limits(found.interval, t),
            "p": found.test.p,
        }
    for pooled in analysis.pooled:
        yield {
            what: t("Pooled κ"),
            occasion: pooled.occasion,
            t("Value"): pooled.estimate.value,
            **_limits(pooled.estimate[1:], t),
        }
    for first, test in analysis.group_tests:
        yield {
            what: t("Test of the groups, χ²"),
            **terms.place_of(replace(first.sample, group=None), t),
            t("Value"): test.statistic,
            "p": test.p,
        }
    for name, own in analysis.repeatability.items():
        yield {what: t("ICC between raters"), variable: name, t("Value"): own.between}
        yield {what: t("ICC within a rater"), variable: name, t("Value"): own.within}


def _ratings(findings: Findings, reports: Sequence[Report], t: Voice) -> list[list[Value]]:
    sizes = (len(own.item) for report in reports if (own := report.sample.observations))
    table = item_table(findings, reports, t) if sum(sizes) <= 2 * MOST_WORKBOOK_CELLS else None
    if table is None or len(table.state) * len(table.header) > MOST_WORKBOOK_CELLS:
        return []
    return [
        [*table.header],
        *(list(map(as_written, row)) for row in table.rows(np.arange(len(table.state)))),
    ]


def _reading(
    findings: Findings, reports: Sequence[Report], has_ratings: bool, t: Voice
) -> Iterator[Row]:
    raters = list(dict.fromkeys(name for report in reports for name in report.raters))
    lines = [(t("Raters"), ", ".join(raters))]
    for name, report in {
        report.sample.variable: report for report in reports if report.design.has_ratings
    }.items():
        scale = report.sample.scale
        listed = (
            (" < " if scale.level == "ordinal" else ", ").join(terms.category_names(report, t))
            if report.result.shape.is_coded
            else ""
        )
        lines.append(
            (
                name or t("Categories"),
                t.colon.join(filter(None, [t(terms.LEVELS[scale.level]), listed])),
            )
        )
    lines += [(t("Note"), line) for line in notes.everything(findings.reading, t)]
    if not has_ratings and reports[0].sample.observations:
        lines.append((t("Note"), t("The ratings themselves are not in this workbook.")))
    for topic, words in lines:
        if words:
            yield {t("Topic"): topic, t("How the data were read"): words}
