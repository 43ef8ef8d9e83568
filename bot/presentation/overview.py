"""The card of several results: one table, and a sentence for each question of the design."""

from collections.abc import Sequence

import kappa
from bot.analysis import Findings, Report
from bot.i18n import Voice, clip
from bot.presentation import card, contrasts, tables, terms
from bot.presentation.meaning import target_of
from bot.reply import Block, aside, mono, text, title
from kappa.registry import COEFFICIENTS
from kappa.samples import Sample

MOST_LISTED = 50
_LISTED_BEFORE_A_WORKBOOK = 20  # Of more, the workbook that follows has all.
_MOST_STUDENT_INTERVALS = 8
_MOST_CONTRASTS = 3
_SHORTEST_NAME = 6


def overview(findings: Findings, t: Voice, warning: Block) -> list[Block]:
    reports = findings.reports
    overall = [r for r in reports if r.sample.group is None and r.sample.within is None]
    within = [report for report in reports if report.sample.within is not None]
    grouped = [report for report in reports if report.sample.group is not None]
    if len(overall) == 1:
        blocks = [*card.headline(overall[0], t), warning]
    else:
        blocks = [title(_heading(findings, (overall or reports)[0].sample, t)), warning]
    room = _room(reports)
    for heading, own in (
        ("", overall if overall[1:] else []),
        (t("By group"), grouped),
        (t("Each rater with themselves"), within),
    ):
        if own and room > 0:
            blocks += [
                *([title(heading)] if heading and (overall or grouped) else []),
                table(own, t, room),
            ]
            room -= len(own)
    answers = [
        *_repeats(findings, overall, within, t),
        *sentences(findings, t, _MOST_CONTRASTS),
        _short(overall, t),
    ]
    return [*blocks, text(*answers), aside(*_legend(findings, overall or reports, t))]


def table(reports: Sequence[Report], t: Voice, most: int = MOST_LISTED) -> Block:
    """A row for each report. A name too long for its row gets a line of its own."""
    shown = reports[:most]
    is_marked = all(r.sample.has_reference and r.result.shape.is_coded for r in reports)
    has_intervals = not is_marked or len(reports) <= _MOST_STUDENT_INTERVALS
    symbols = {report.entry.symbol for report in shown}

    def row(report: Report) -> list[str]:
        value, observed = report.headline.value, report.result.observed
        symbol = report.entry.symbol if len(symbols) > 1 else ""
        share = "" if observed is None else t.number(100 * observed)
        figures = ["{}/{}".format(*report.score)] if is_marked else [str(report.headline.n), share]
        interval = report.interval if has_intervals else None
        limits = "–".join(terms.short(limit, t) for limit in interval) if interval else ""
        return ["", *figures, "—" if value is None else symbol + terms.short(value, t), limits]

    level = t.percent(shown[0].preferences.level).replace("\xa0", "") if has_intervals else ""
    head = [
        "",
        *([t("Score")] if is_marked else ["N", "%"]),
        min(symbols) if len(symbols) == 1 else "",
        level,
    ]
    lines = [line[1:] for line in tables.aligned([head, *map(row, shown)], gap=1)]
    names = [terms.title_of(report, t, is_listed=True) or "" for report in shown]
    room, longest = tables.WIDTH - max(map(len, lines)) - 1, max(map(len, names))
    if longest <= room or room >= 2 * _SHORTEST_NAME:
        width = min(room, longest)
        rows = [
            f"{tables.shortened(name, width):{width}} {line}"
            for name, line in zip(["", *names], lines, strict=True)
        ]
    else:
        rows = [f"  {lines[0]}"]
        for name, line in zip(names, lines[1:], strict=True):
            rows += [tables.shortened(name, tables.WIDTH), f"  {line}"]
    return mono(*rows, *(["…"] if len(reports) > most else []))


def sentences(findings: Findings, t: Voice, most: int, is_cut: bool = False) -> list[str]:
    """The pooled figures and comparisons. Past `most`, the first or a pointer to Details."""
    analysis = findings.analysis
    lines = contrasts.pooled_lines(findings, t)
    found = [contrasts.sentence(each, t) for each in findings.contrasts[: most + 1]]
    is_told = any(each.between == "groups" for each in findings.contrasts)
    found += [
        contrasts.group_sentence(*test, t)
        for test in analysis.group_tests[: most + 1]
        if not is_told
    ]
    if len(found) > most and not is_cut:
        return [*lines, t("The comparisons are under Details.")]
    return [
        *lines,
        *found[:most],
        "…" if found[most:] else "",
        contrasts.caveat(findings.contrasts[:most], t),
    ]


def _room(reports: Sequence[Report]) -> int:
    return MOST_LISTED if len(reports) <= MOST_LISTED else _LISTED_BEFORE_A_WORKBOOK


def _heading(findings: Findings, sample: Sample, t: Voice) -> str:
    if findings.reading.is_by_pair:
        return t("Agreement in each pair")
    if sample.has_reference:
        return t("Each against “{name}”", name=clip(sample.raters[0], 24))
    if sample.within is not None:
        return t("Each rater with themselves")
    return t("Agreement between raters") if sample.occasion else t("Agreement on each variable")


def _repeats(
    findings: Findings, overall: Sequence[Report], within: Sequence[Report], t: Voice
) -> list[str]:
    lines = [
        contrasts.placed(
            t(
                "Over all occasions, the ICC is {between} between raters and {within} within a "
                "rater.",
                between=t.number(each.between, 2),
                within=t.number(each.within, 2),
            ),
            name,
            t,
        )
        for name, each in findings.analysis.repeatability.items()
    ]
    spans = [_range(own, t) for own in (overall, within) if within]
    if not lines and spans and all(spans) and overall[0].sample.variable is None:
        lines.append(
            t(
                "The raters agree with each other at {between}, and with themselves at {within}.",
                between=spans[0],
                within=spans[1],
            )
        )
    return lines[:_MOST_CONTRASTS]


def _range(reports: Sequence[Report], t: Voice) -> str:
    values = sorted(value for report in reports if (value := report.headline.value) is not None)
    ends = list(dict.fromkeys(t.number(value, 2) for value in (*values[:1], *values[-1:])))
    return t("{low} to {high}", low=ends[0], high=ends[1]) if ends[1:] else "".join(ends)


def _short(reports: Sequence[Report], t: Voice) -> str:
    """Every variable that misses its target, the lowest first."""
    if len({report.sample.variable for report in reports}) < 2 or reports[0].sample.has_reference:
        return ""
    short = [
        r
        for r in reports
        if r.headline.value is not None and float(kappa.rounded(r.headline.value, 2)) < target_of(r)
    ]
    short.sort(key=lambda report: report.headline.value or 0)
    lines = []
    for target in sorted({target_of(report) for report in short}):
        names = ", ".join(
            clip(terms.title_of(r, t) or "", 24) for r in short if target_of(r) == target
        )
        lines.append(
            t("Below {target}: {names}.", target=t.number(target, 2), names=clip(names, 900))
        )
    return "\n".join(lines)


def _legend(findings: Findings, reports: Sequence[Report], t: Voice) -> list[str]:
    shown = findings.reports[: _room(findings.reports)]
    by_key: dict[str, dict[str, None]] = {}
    for report in shown:
        by_key.setdefault(report.key, {})[report.sample.variable or ""] = None
    variables = [name for names in by_key.values() for name in names]
    is_by_variable = len(by_key) > 1 and all(variables)
    lines = [
        t(COEFFICIENTS[key].name) + (f"{t.colon}{t.names(list(names))}" if is_by_variable else "")
        for key, names in by_key.items()
    ]
    first = reports[0]
    if not first.sample.has_reference:
        everyone = list(dict.fromkeys(name for report in reports for name in report.raters))
        lines.append(
            t("Raters: {names}", names=everyone)
            if everyone not in ([], ["1", "2"]) and first.sample.within is None
            else ""
        )
        lines.append(
            t("% is the share of ratings that agree.")
            if any(r.result.shape.is_coded for r in shown)
            else ""
        )
    if any(report.headline.value is None for report in shown):
        lines.append(t("— means undefined: every rating was the same."))
    lines += dict.fromkeys(
        line for report in shown for line in terms.interval_caveats(report, t) if len(reports) > 1
    )
    return [*lines, *_unsettled([r for r in reports if r.is_unsettled and reports[1:]], t)]


def _unsettled(reports: Sequence[Report], t: Voice) -> list[str]:
    """The other figure of each variable whose numbers may be scores or codes."""
    lines = []
    for level, message in (
        ("nominal", t("If the numbers are ordered scores: {figures}.", figures="{}")),
        ("ordinal", t("If the numbers only name categories: {figures}.", figures="{}")),
    ):
        own = [report for report in reports if report.sample.scale.level == level]
        others = [
            f"{clip(terms.title_of(r, t) or '', 16)} "
            f"{terms.short(r.result[r.result.key_if(level == 'nominal')].value, t)}"
            for r in own[:9]
        ]
        lines += [message.replace("{}", t.names(others))] if own else []
    return lines
