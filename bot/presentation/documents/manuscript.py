"""The paragraph, the reliability table and the references, before any markup."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import kappa
from bot.analysis import Findings, Report, is_large_sample
from bot.i18n import Voice, clip
from bot.presentation import paragraph, terms
from kappa.registry import COEFFICIENTS

_MOST_PAIRS = 28  # those of eight raters
_SYMBOL = re.compile(r"(?<![\w'’])(?:[Nnptz]|W)(?=(?:\(\d+\))? [=<])|^N$")
_PUBLICATION = re.compile(r"(?<=[.?] )[^.?]+, \d+(?=\(\d+\), \d)|(?<=\d\)\. )[^.]+(?= \(\d\w+ ed)")


@dataclass(frozen=True)
class Manuscript:
    heading: str
    paragraph: str
    table_word: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int  # the first columns, which hold words and not figures
    note: tuple[str, str]  # "Note." and its text
    references_word: str
    references: Sequence[str]


def manuscript_of(findings: Findings, reports: Sequence[Report], t: Voice) -> Manuscript:
    words, entries = paragraph.paragraph(findings, reports, t), list(_entries(reports, t))
    places = [name for name in entries[0][0] if any(place[name] for place, _ in entries)]
    keys = list(dict.fromkeys(result.key for _, result in entries))
    has_agreement = any(result.observed is not None for _, result in entries)
    limits = t("{level} CI", level=t.percent(reports[0].preferences.level))
    named, value = (
        ([t("Coefficient")], t("Value")) if keys[1:] else ([], COEFFICIENTS[keys[0]].symbol)
    )
    header = [
        *places,
        *named,
        "N",
        *([t("Agreement") + " (%)"] if has_agreement else []),
        value,
        limits,
    ]
    rows = [
        [
            *(clip(place[name] or "", 80) for name in places),
            *_figures(result, bool(named), has_agreement, t),
        ]
        for place, result in entries
    ]
    return Manuscript(
        t("Agreement between raters"), words, t("Table"), _caption(places, t), header, rows,
        len(places) + len(named), (t("Note"), _note(keys, reports, t)), t("References"),
        paragraph.references(words, reports),
    )  # fmt: skip


def emphasised(words: str, is_reference: bool = False) -> Iterator[tuple[str, bool]]:
    """Each run of text, and whether APA style sets it in italics."""
    start = 0
    for found in (_PUBLICATION if is_reference else _SYMBOL).finditer(words):
        yield words[start : found.start()], False
        yield found[0], True
        start = found.end()
    yield words[start:], False


def _entries(
    reports: Sequence[Report], t: Voice
) -> Iterator[tuple[dict[str, str | None], kappa.Result]]:
    """A row for each result; for one panel, also a row for each pair of its raters."""
    if len(reports) == 1 and 0 < len(pairs := reports[0].result.pairs) <= _MOST_PAIRS:
        yield {t("Raters"): t("Overall")}, reports[0].result
        for names, own in pairs.items():
            yield {t("Raters"): " – ".join(names)}, own
        return
    has_groups = any(report.sample.group for report in reports)
    for report in reports:
        place = terms.place_of(report.sample, t)
        place[t("Group")] = place[t("Group")] or (t("Overall") if has_groups else None)
        yield place, report.result


def _figures(result: kappa.Result, is_named: bool, has_agreement: bool, t: Voice) -> list[str]:
    interval = result.interval if result.shape.has_ratings or is_large_sample(result) else None
    places = terms.interval_places(interval) if interval else 2
    limits = t.list_separator.join(t.apa(limit, places) for limit in interval or ())
    share = "—" if result.observed is None else t.number(100 * result.observed, 1)
    return [
        *([t(COEFFICIENTS[result.key].name)] if is_named else []),
        t.number(result.n) if result.n else "—",
        *([share] if has_agreement else []),
        "—" if result.value is None else t.apa(result.value, places),
        f"[{limits}]" if limits else "—",
    ]


def _caption(places: Sequence[str], t: Voice) -> str:
    heading = t("Agreement between raters")
    return f"{heading} ({', '.join(map(t.after_colon, places))})" if places else heading


def _note(keys: Sequence[str], reports: Sequence[Report], t: Voice) -> str:
    entry = COEFFICIENTS[keys[0]]
    parts = [t("N = items with at least two ratings"), t("CI = confidence interval")]
    parts += (
        [] if keys[1:] or entry.symbol == t(entry.name) else [f"{entry.symbol} = {t(entry.name)}"]
    )
    undefined = (
        t("— means undefined: every rating was the same.")
        if any(r.headline.value is None for r in reports)
        else ""
    )
    return f"{t.semicolon.join(parts)}. {undefined}".strip()
