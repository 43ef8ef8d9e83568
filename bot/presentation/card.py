"""One result's card: the answer first, then the data as read, on one phone screen."""

from bot.analysis import Report
from bot.i18n import Voice, clip
from bot.presentation import tables, terms
from bot.presentation.meaning import meaning
from bot.reply import Block, text, title
from kappa.entry import Family
from kappa.registry import COEFFICIENTS

_RARE_SHARE = 0.15
_USUAL_METHODS = ("dirichlet", "f", "generalized")


def card(report: Report, t: Voice, warning: Block, findings: list[str]) -> list[Block]:
    """`warning` says what was left out, and `findings` answer what else the design asks."""
    name = terms.title_of(report, t)
    return [
        *([title(clip(name, 60))] if name else []),
        *headline(report, t),
        warning,
        *_as_read(report, t),
        text(*_figures(report, t)),
        text(*findings, meaning(report, t)),
    ]


def headline(report: Report, t: Voice) -> list[Block]:
    name, value = t(report.entry.name), report.headline.value
    if value is None:
        return [title(t("{name} is undefined", name=name))]
    lines = [terms.label_line(value, report.benchmark, t), _interval(report, t)]
    if report.is_unsettled:
        is_ordered = report.sample.scale.level == "ordinal"
        other = report.result.key_if(not is_ordered)
        as_codes = t("if the numbers only name categories")
        as_scores = t("if the numbers are ordered scores")
        lines = [
            as_scores if is_ordered else as_codes,
            _stated(report, other, t, 4),
            as_codes if is_ordered else as_scores,
            " ",
            *lines,
        ]
    return [title(f"{name} = {t.number(value, 4)}"), text(*lines)]


def _interval(report: Report, t: Voice) -> str:
    if report.interval is None:
        return ""
    level, span = t.percent(report.preferences.level), terms.span(report.interval, t)
    line = t("{level} interval: {span}", level=level, span=span)
    if report.method not in _USUAL_METHODS:
        line += f" ({t(terms.METHODS[report.method])})"
    elif report.key == "kappa" and report.design.has_table and report.is_large_sample:
        line += " " + t("(to report)")  # The textbook's stands below it.
    return "\n".join(filter(None, [line, *terms.interval_caveats(report, t)]))


def who(report: Report, t: Voice) -> str:
    if report.raters in ([], ["1", "2"]):
        return ""
    if report.design.has_table:
        return " · ".join(f"{n}{t.colon}{clip(name)}" for n, name in enumerate(report.raters, 1))
    return t("Raters: {names}", names=report.raters)


def _as_read(report: Report, t: Voice) -> list[Block]:
    n, names = report.headline.n, terms.category_names(report, t)
    size = f"N = {t.number(n)}" if n else ""
    if not report.design.has_ratings:
        return [text(size)]
    shown = []
    if report.design.has_table:
        if len(names) <= tables.MOST_SIDES:
            shown = tables.counts_table(names, report.table.counts.tolist(), t)
        if beside := tables.with_caption(shown, size):
            shown, size = beside, ""
    elif report.raters:
        size += f" · {terms.raters(len(report.raters), t)}"
    listed = ""
    if not report.design.is_measured and not shown:
        listed = f"{terms.categories(len(names), t)}{t.colon}{t.names(names)}"
    return [*shown, text(size, who(report, t), listed)]


def _figures(report: Report, t: Voice) -> list[str]:
    if report.design.is_measured:
        return _measurements(report, t)
    result = report.result
    beside = [
        _stated(report, key, t, 4 if key == result.plain_key else 3) for key in _beside(report)
    ]
    plain, places = result[result.plain_key], terms.share_places(report) - 2
    observed, expected = (
        t.percent(share or 0, places) for share in (plain.observed, plain.expected)
    )
    lines = [
        *beside,
        t("Agreement {observed}, by chance {expected}", observed=observed, expected=expected),
    ]
    test = ""
    if plain.test.statistic is not None:
        test = f"z = {t.number(plain.test.statistic, 2)}, {t.p(plain.test.p)}"
    has_pabak = report.design.has_table and len(report.table.categories) > 1
    pabak = f"PABAK {t.number(result['pabak'].value, 3)}" if has_pabak else ""
    lines.append(" · ".join(filter(None, [pabak, test])))
    if report.design.has_table and not test and plain.value is not None:
        lines.append(t("z and p are undefined: these totals fix κ at 0."))
    if report.design.has_cohens_error:
        lines.append(_textbook(report, t))
    elif report.key == "alpha_nominal" and result.shape.has_gaps:
        lines.append(t("Alpha is used because some ratings are missing."))
    return [*lines, *_accuracy(report, t), _rare_category(report, t), *_differences(report, t)]


def _beside(report: Report) -> list[str]:
    """The coefficients that stay in view beside the leading one."""
    result = report.result
    keys = [result.plain_key]
    if report.sample.scale.level == "sets":
        keys = ["alpha_jaccard", *keys]
    elif report.sample.scale.level != "nominal" and not report.is_unsettled:
        keys = ["kappa_linear", "kappa_quadratic", *keys] if report.design.has_table else keys
        keys += (
            ["icc2"] if report.design.pools_raters or report.entry.family is Family.ALPHA else []
        )
    at_the_head = (
        [result.key_if(True), result.key_if(False)] if report.is_unsettled else [report.key]
    )
    return [key for key in keys if key in result.keys and key not in at_the_head]


def _textbook(report: Report, t: Voice) -> str:
    if (error := report.cohen_error) is None:
        return ""
    wald = report.result["kappa"].interval(report.preferences.level, "cohen")
    if wald and report.is_large_sample:
        return t(
            "Textbook error {error}: {span}", error=t.number(error, 4), span=terms.span(wald, t, 3)
        )
    line = t("Textbook error {error}", error=t.number(error, 4))
    if not report.design.has_ratings:
        line += "\n" + t("An interval needs 10 agreements and 10 disagreements, or the table.")
    return line


def _accuracy(report: Report, t: Voice) -> list[str]:
    accuracy = report.result.accuracy
    if accuracy is None:
        return []
    lines = [
        t(
            "Accuracy against {name}: {figures}",
            name=clip(report.raters[0], 20),
            figures=terms.share(accuracy.overall, t),
        )
    ]
    if len(accuracy.categories) != 2:
        return [*lines, t("Macro F1: {value}", value=t.number(accuracy.macro_f1, 2))]
    own, name = (
        accuracy.categories[report.positive],
        terms.category_names(report, t)[report.positive],
    )
    return [
        *lines,
        t(
            "Sensitivity for “{name}”: {figures}",
            name=clip(name, 20),
            figures=terms.share(own.sensitivity, t),
        ),
        t("Specificity: {figures}", figures=terms.share(own.specificity, t)),
    ]


def _rare_category(report: Report, t: Voice) -> str:
    if not report.design.has_ratings or report.key not in ("kappa", "fleiss", "alpha_nominal"):
        return ""
    shares = report.result.category_shares
    if len(shares) != 2 or not 0 < shares.min() < _RARE_SHARE or report.sample.has_reference:
        return ""
    rare = int(shares.argmin())
    name, figures = (
        terms.category_names(report, t)[rare],
        terms.share(report.result.specific_agreement[rare], t),
    )
    return t("Agreement on “{name}”: {figures}", name=clip(name, 16), figures=figures)


def _measurements(report: Report, t: Voice) -> list[str]:
    lines = [t("Absolute agreement of one rater's measurements.")] if report.key == "icc2" else []
    if report.result.shape.has_gaps and report.entry.family is Family.ICC:
        lines.append(t("Some ratings are missing, so it is fitted by REML."))
    if report.result.bland_altman or "icc3" not in report.result.keys:
        return [*lines, *_differences(report, t)]
    return [
        *lines,
        t("Consistency, ICC(3,1): {value}", value=t.number(report.result["icc3"].value, 3)),
        t("Mean of the raters, ICC(2,k): {value}", value=t.number(report.result["icc2k"].value, 3)),
    ]


def _differences(report: Report, t: Voice) -> list[str]:
    limits = report.result.bland_altman
    if limits is None:
        return []
    first, second = (clip(name, 14) for name in report.raters)
    places = terms.unit_places(limits.deviation)
    low, high = (t.number(each.value, places) for each in (limits.lower, limits.upper))
    return [
        t(
            "Bias, {first} − {second}: {figures}",
            first=first,
            second=second,
            figures=terms.estimate(limits.bias, t, places),
        ),
        t("Limits of agreement: {low} to {high}", low=low, high=high),
    ]


def _stated(report: Report, key: str, t: Voice, places: int) -> str:
    return f"{t(COEFFICIENTS[key].name)} = {t.number(report.result[key].value, places)}"
