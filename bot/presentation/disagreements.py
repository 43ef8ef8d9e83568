"""Which categories get confused, and a sheet of the items to settle."""

from collections.abc import Sequence

import numpy as np

from bot.analysis import Findings, Report
from bot.i18n import Voice
from bot.presentation import terms
from bot.presentation.final_dataset import agreement_line
from bot.presentation.item_table import STATES, ItemTable, State, item_table
from bot.presentation.spreadsheets import MOST_WORKBOOK_CELLS, Rows, spreadsheet, workbook
from bot.presentation.tables import shortened
from bot.reading.grid import OPTIONS_SHEET, Cells
from bot.reply import Attachment, Block, text, title
from kappa.arrays import Ints

_MOST_CONFUSIONS = 6
_LONGEST_NAME = 30


def disagreements(
    findings: Findings, reports: Sequence[Report], t: Voice
) -> tuple[list[Block], Attachment | None]:
    overall = [report for report in reports if report.sample.group is None] or reports
    confused = [each for own in overall for each in _confusions(own, t, len(overall) == 1)]
    confused.sort(key=lambda each: -each[1])
    lines = [f"{pair}{t.colon}{t.number(n)}" for pair, n in confused[:_MOST_CONFUSIONS]]
    blocks = [title(t("Pairs of ratings that differ most often")), text(*lines)] if lines else []
    table = item_table(findings, reports, t)
    if table and (count := len(table.having(State.DISPUTED, State.SINGLE))):
        about = t(
            "Rows to settle: {count}. Fill in the Consensus column and send the sheet back, and "
            "you get the final dataset.",
            count=count,
        )
        return [*blocks, text(about)], _sheet(table, t)
    if not lines:
        return [text(t("The raters agreed on every item."))], None
    return [
        *blocks,
        text(t("Send the ratings item by item to get a list of those in dispute.")),
    ], None


def _confusions(report: Report, t: Voice, is_alone: bool) -> list[tuple[str, int]]:
    if not report.design.has_categories:
        return []
    matrix = report.confusions
    names = [shortened(name, _LONGEST_NAME) for name in terms.category_names(report, t)]
    prefix = "" if is_alone else f"{shortened(terms.title_of(report, t) or '', _LONGEST_NAME)} · "
    worst = np.argsort(-matrix, axis=None, kind="stable")[:_MOST_CONFUSIONS]
    return [
        (f"{prefix}{names[a]} ↔ {names[b]}", round(matrix[a, b]))
        for a, b in (divmod(int(cell), len(matrix)) for cell in worst)
        if matrix[a, b]
    ]


def _sheet(table: ItemTable, t: Voice) -> Attachment:
    """Where there is room, the workbook holds every item too, so that it needs no card."""

    def sheet(which: Ints, consensus: Sequence[str]) -> Rows:
        notes = Cells(table.state[which], [t(state) for state in STATES]).tolist()
        rows = zip(table.rows(which), notes, consensus, strict=True)
        return [[*table.header, t("Note"), t("Consensus")], *([*row, *rest] for row, *rest in rows)]

    open_rows = table.having(State.DISPUTED, State.SINGLE)
    disputed = sheet(open_rows, [""] * len(open_rows))
    if len(table.state) * len(disputed[0]) > MOST_WORKBOOK_CELLS:
        return spreadsheet("disagreements", t("Disagreements"), disputed, t)
    facts: Rows = [["described", len(table.about)], ["agreement", agreement_line(table.reports, t)]]
    everything = sheet(np.arange(len(table.state)), table.agreed.tolist())
    return workbook(
        "disagreements",
        {t("Disagreements"): disputed, t("All items"): everything, OPTIONS_SHEET: facts},
    )
