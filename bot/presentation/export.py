"""Every figure and table as a workbook."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from bot.analysis import Design, Findings, Report
from bot.figures import statistics
from bot.i18n import Voice
from bot.presentation import terms
from bot.presentation.item_table import rated_columns
from bot.presentation.paragraph import one_line
from bot.presentation.spreadsheets import MOST_WORKBOOK_CELLS, Rows, Value, workbook
from bot.reply import Attachment
from kappa.registry import COEFFICIENTS


def export(findings: Findings, reports: Sequence[Report], t: Voice) -> Attachment:
    has_key = all(report.result.accuracy for report in reports)
    sheets: dict[str, list[Sequence[Value]]] = defaultdict(list)
    sheets[t("Summary")] = [
        [
            t("Name"),
            t("Coefficient"),
            t("Value"),
            t("Label"),
            "N",
            t("Report"),
            *[t("Score")] * has_key,
        ],
        *(_summary(report, has_key, t) for report in reports),
    ]
    for report in reports:
        for name, rows in _tables(report, t, MOST_WORKBOOK_CELLS // len(reports)):
            sheets[name] += [[terms.title_of(report, t)], *rows, []] if len(reports) > 1 else rows
    return workbook("agreement", sheets)


def _summary(report: Report, has_key: bool, t: Voice) -> list[Value]:
    value = report.headline.value
    return [
        terms.title_of(report, t),
        t(report.entry.name),
        t("undefined") if value is None else value,
        None if value is None else terms.label_line(value, report.scale, t),
        report.headline.n or None,
        one_line(report, t),
        *([report.score[0]] if has_key else []),
    ]


def _tables(report: Report, t: Voice, room: int) -> Iterator[tuple[str, Rows]]:
    figures: list[list[Value]] = [
        [
            key,
            t("undefined") if value is None else value,
            t(COEFFICIENTS[key].name) if key in COEFFICIENTS else "",
        ]
        for key, value in statistics(report).items()
        if not isinstance(value, list | dict)
    ]
    yield t("Coefficients"), [[t("Name"), t("Value")], *figures]
    names = terms.category_names(report, t)
    if report.design is Design.PAIR:
        corner = "{} ↓ {} →".format(*report.raters)
        for name, matrix in (
            (t("Table"), report.table.counts),
            (t("Expected"), report.expected_counts),
        ):
            rows = zip(names, matrix.tolist(), strict=True)
            yield name, [[corner, *names], *([label, *row] for label, row in rows)]
    if report.design in (Design.PAIR, Design.PANEL):
        each = zip(
            names,
            report.result.category_shares.tolist(),
            report.result.category_kappas,
            strict=True,
        )
        yield t("Categories"), [[t("Name"), t("Share"), "κ"], *each]
    if report.result.shape.compares_raters:
        everyone = list(enumerate(report.raters))
        pairs: list[list[Value]] = [
            [
                name,
                *(
                    getattr(report.result.pairs.get((min(a, b), max(a, b))), "value", None)
                    for b, _ in everyone
                ),
                report.result.without_each[a],
            ]
            for a, name in everyone
        ]
        yield t("Raters"), [["", *report.raters, t("Without each rater")], *pairs]
    if (columns := rated_columns(report)) and len(columns) * len(columns[0][1].codes) <= room:
        columns = report.describe() + columns
        body = zip(*(cells.tolist() for _, cells in columns), strict=True)
        yield t("Ratings"), [[name for name, _ in columns], *body]
