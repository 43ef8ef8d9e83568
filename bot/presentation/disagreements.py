"""Which categories get confused, and a sheet of the items to settle."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

import kappa
from bot.analysis import Design, Report
from bot.i18n import Voice, clip
from bot.presentation import terms
from bot.presentation.spreadsheets import Value, spreadsheet
from bot.reading.grid import Cells
from bot.reply import Attachment, Block, text, title
from kappa.tally import tally

_MOST_CONFUSIONS = 6


def disagreements(reports: Sequence[Report], t: Voice) -> tuple[list[Block], Attachment | None]:
    confused: Counter[str] = Counter()
    for report in reports:
        confused.update(_confusions(report, t, is_alone=len(reports) == 1))
    lines = [f"{pair}: {t.number(count)}" for pair, count in confused.most_common(_MOST_CONFUSIONS)]
    blocks = [title(t("Pairs of ratings that differ most often")), text(*lines)] if lines else []
    rows = _sheet(reports, t)
    if len(rows) > 1:
        count = len(rows) - 1
        about = t(
            "Rows to settle: {count}. The sheet has an empty column for your consensus.",
            count=count,
        )
        return [*blocks, text(about)], spreadsheet("disagreements", t("Disagreements"), rows, t)
    if not lines:
        return [text(t("The raters agreed on every item."))], None
    return [
        *blocks,
        text(t("Send the ratings item by item to get a list of those in dispute.")),
    ], None


def rated_columns(report: Report) -> list[tuple[str, Cells]]:
    """Each rater's labels item by item; empty for a table of counts."""
    data = report.dataset.data
    if isinstance(data, kappa.Counts):
        columns = [Cells.of(list(map(str, column))) for column in data.counts.T.tolist()]
        return list(zip(report.dataset.categories, columns, strict=True))
    if not isinstance(data, kappa.Ratings) or data.frequency is not None:
        return []
    names = [name or str(at + 1) for at, name in enumerate(report.dataset.raters)]
    return list(zip(names, report.dataset.written(), strict=True))


def _confusions(report: Report, t: Voice, is_alone: bool) -> dict[str, int]:
    if report.design not in (Design.PAIR, Design.PANEL):
        return {}
    items = tally(report.table if report.design is Design.PAIR else report.dataset.data)
    votes, k = items.votes, items.votes.k
    pairs = np.zeros(k * k)
    for shift in range(1, votes.amount.shape[1]):
        cell = votes.category[:, shift:] * k + votes.category[:, :-shift]
        amount = votes.amount[:, shift:] * votes.amount[:, :-shift] * items.frequency[:, None]
        pairs += np.bincount(cell.ravel(), amount.ravel(), k * k)
    matrix = np.triu(pairs.reshape(k, k) + pairs.reshape(k, k).T, 1)
    names = [clip(name, 30) for name in terms.category_names(report, t)]
    prefix = "" if is_alone else f"{clip(report.dataset.name or '', 30)} · "
    worst = np.argsort(-matrix, axis=None, kind="stable")[:_MOST_CONFUSIONS]
    return {
        f"{prefix}{names[a]} ↔ {names[b]}": round(matrix[a, b])
        for a, b in (divmod(int(cell), k) for cell in worst)
        if matrix[a, b]
    }


def _sheet(reports: Sequence[Report], t: Voice) -> list[Sequence[Value]]:
    rated = {report: columns for report in reports if (columns := rated_columns(report))}
    raters = list(dict.fromkeys(name for columns in rated.values() for name, _ in columns))
    is_paired = len(raters) > 12 and all(len(columns) == 2 for columns in rated.values())
    raters = ["1", "2"] if is_paired else raters  # A class against its key needs no column each.
    rows: list[Sequence[Value]] = []
    for report, columns in rated.items():
        disputed, is_single = _in_dispute(report, [cells for _, cells in columns])
        described = report.dataset.describe()
        by_name = dict(
            zip(raters if is_paired else dict(columns), dict(columns).values(), strict=True)
        )
        blank, named = [""] * len(disputed), len(reports) > 1
        table: list[Sequence[Value]] = [
            *([[report.dataset.name] * len(disputed)] if named else []),
            *(
                [cells.take(disputed).tolist() for _, cells in described]
                or [(disputed + 1).tolist()]
            ),
            *(
                by_name[name].take(disputed).tolist() if name in by_name else blank
                for name in raters
            ),
            Cells(is_single.astype(int), [t("disagreement"), t("rated once")]).tolist(),
            blank,
        ]
        if not rows:
            ids = [name or t("Item") for name, _ in described] or [t("Item")]
            rows.append([*[t("Name")] * named, *ids, *raters, t("Note"), t("Consensus")])
        rows += zip(*table, strict=True)
    return rows


def _in_dispute(report: Report, columns: Sequence[Cells]) -> tuple[np.ndarray, np.ndarray]:
    """The items with differing ratings or only one, and which of them have only one."""
    data = report.dataset.data
    if isinstance(data, kappa.Counts):
        ratings, differ = data.counts.sum(axis=1), (data.counts > 0).sum(axis=1) > 1
    else:
        codes = np.array([column.codes for column in columns])
        ratings = (codes > 0).sum(axis=0)
        differ = ((codes != codes.max(axis=0)) & (codes > 0)).any(axis=0)
    disputed = np.flatnonzero(differ | (ratings == 1))
    return disputed, ratings[disputed] == 1
