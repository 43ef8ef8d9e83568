"""The result card: the answer first, then how the input was read, on one phone screen."""

from collections.abc import Sequence

from bot.analysis import Design, Report
from bot.i18n import Voice, clip
from bot.presentation import tables, terms
from bot.presentation.keys import Keys
from bot.presentation.meaning import meaning
from bot.reply import Block, Button, text, title

MOST_SUMMARISED = 50
_BESIDE = ("kappa_weighted", "kappa_linear", "kappa_quadratic", "alpha_ordinal")


def card(report: Report, t: Voice) -> list[Block]:
    name = report.dataset.name
    return [
        *([title(clip(name))] if name else []),
        *headline(report, t),
        *_as_read(report, t),
        text(*_figures(report, t)),
        text(meaning(report, t)),
    ]


def headline(report: Report, t: Voice) -> list[Block]:
    name, value = t(terms.COEFFICIENTS[report.key]), report.headline.value
    if value is None:
        return [title(t("{name} is undefined", name=name))]
    lines = [terms.label_line(value, report.scale, t)]
    if report.interval:
        level, span = t.percent(report.preferences.level), terms.span(report.interval, t)
        is_default = report.method in ("dirichlet", "f")
        how = "" if is_default else f" ({t(terms.METHODS[report.method])})"
        lines.append(t("{level} interval: {span}", level=level, span=span) + how)
    return [title(f"{name} = {t.number(value, 4)}"), text(*lines)]


def summary(reports: Sequence[Report], has_key: bool, t: Voice) -> list[Block]:
    """One line for each attribute, or for each student."""
    keys = list(dict.fromkeys(report.key for report in reports))
    heading = t("Each student against the key") if has_key else t("Agreement on each attribute")
    rows = [["", t("Score") if has_key else "N", terms.SYMBOLS[keys[0]] if len(keys) == 1 else ""]]
    for report in reports[: MOST_SUMMARISED + 1]:
        size = "{}/{}".format(*report.score) if has_key else t.number(report.headline.n)
        symbol = f"{terms.SYMBOLS[report.key]} " if len(keys) > 1 else ""
        value = report.headline.value
        rows.append(
            [report.dataset.name or "", size, "—" if value is None else symbol + t.number(value, 2)]
        )
    values = {r.dataset.name or "": r.headline.value for r in reports}
    weak = sorted(
        (n for n, v in values.items() if v is not None and v < 0.695), key=lambda n: values[n] or 0
    )
    lines = [
        " · ".join(t(terms.COEFFICIENTS[key]) for key in keys),
        t("Key: {name}", name=clip(reports[0].raters[0])) if has_key else _who(reports[0], t),
        t("Lowest, and below 0.70: {names}.", names=weak[:5]) if weak and not has_key else "",
        t("— means undefined: every rating was the same.") if None in values.values() else "",
    ]
    return [title(heading), tables.listing(rows, MOST_SUMMARISED + 1), text(*lines)]


def keyboard(reports: Sequence[Report], t: Voice, keys: Keys) -> list[list[Button]]:
    first = [keys.view(t("Details"), "details"), keys.view(t("Report"), "report")]
    second = [keys.view(t("Steps"), "steps"), keys.view(t("Export"), "export")]
    if reports[0].design is not Design.REPORTED:
        second.insert(1, keys.view(t("Disagreements"), "disagreements"))
    return [[*first, keys.view(t("Chart"), "chart")], second]


def _who(report: Report, t: Voice) -> str:
    if report.raters in ([], ["1", "2"]):
        return ""
    if report.design is Design.PAIR and report.dataset.name is None:
        return "1: {} · 2: {}".format(*map(clip, report.raters))
    return t("Raters: {names}", names=report.raters)


def _as_read(report: Report, t: Voice) -> list[Block]:
    n, names = report.headline.n, terms.category_names(report, t)
    size = f"N = {t.number(n)}" if n else ""
    if report.design is Design.REPORTED:
        return [text(size)]
    shown = []
    if report.design is Design.PAIR:
        shown = tables.counts_table(names, report.table.counts.tolist(), t)
    elif report.raters:
        size += f" · {terms.raters(len(report.raters), t)}"
    listed = ""
    if report.design is not Design.MEASUREMENTS and not shown:
        listed = f"{terms.categories(len(names), t)}: {t.names(names)}"
    return [*shown, text(size, _who(report, t), listed)]


def _figures(report: Report, t: Voice) -> list[str]:
    result = report.headline
    if report.design is Design.MEASUREMENTS:
        return [
            t("Absolute agreement of one rater's measurements."),
            t("Consistency, ICC(3,1): {value}", value=_value(report, "icc3", t)),
            t("Mean of the raters, ICC(2,k): {value}", value=_value(report, "icc2k", t)),
        ]
    lines = [
        f"{t(terms.COEFFICIENTS[key])} = {_value(report, key, t)}"
        for key in (_BESIDE[:-1] if report.design is Design.PAIR else _BESIDE[-1:])
        if key in report.coefficients
    ]
    places = terms.share_places(report) - 2
    lines += [
        t("Observed agreement: {share}", share=t.percent(result.observed or 0, places)),
        t("Expected by chance: {share}", share=t.percent(result.expected or 0, places)),
    ]
    if "pabak" in report.coefficients and len(report.table.categories) > 1:
        lines.append(f"PABAK = {_value(report, 'pabak', t)}")
    if result.test.statistic is not None:
        lines.append(f"z = {t.number(result.test.statistic, 2)}, {t.p(result.test.p)}")
    elif report.design is Design.PAIR and result.value is not None:
        lines.append(t("z and p are undefined: these totals fix κ at 0."))
    if report.design is Design.PANEL:
        return [
            *lines,
            t("Alpha is used because some ratings are missing.") * (report.key != "fleiss"),
        ]
    if (error := report.cohen_error) is not None:
        lines.append(t("Approximate standard error: {value}", value=t.number(error, 4)))
        wald = result.interval(report.preferences.level, "cohen")
        if wald and report.is_large_sample:
            lines.append(t("Large-sample interval: {span}", span=terms.span(wald, t, 3)))
        elif report.design is Design.REPORTED:
            lines.append(t("An interval needs 10 agreements and 10 disagreements, or the table."))
    return lines


def _value(report: Report, key: str, t: Voice) -> str:
    return t.number(report.coefficients[key]().value, 3)
