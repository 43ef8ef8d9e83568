"""The calculation worked through with the user's own numbers."""

import math
from collections.abc import Iterable
from statistics import NormalDist

from bot.analysis import Report
from bot.i18n import Voice, clip
from bot.presentation import tables, terms
from bot.reply import Block, text, title
from kappa.entry import Family
from kappa.intraclass import Anova, components_of

WorkedStep = tuple[str, Block]
_MOST_TERMS = 6
_SMALL_MEAN_SQUARE = 0.1


def steps(report: Report, t: Voice) -> list[Block]:
    worked = _worked(report, t)
    if report.interval and report.method != "cohen":
        method, span = t(terms.METHODS[report.method]), terms.span(report.interval, t)
        worked.append(
            (t("Interval on the card"), text(f"{terms.capitalized(method)}{t.colon}{span}"))
        )
    numbered = enumerate(worked, 1)
    return [block for n, (name, body) in numbered for block in (title(f"{n}. {name}"), body)]


def _worked(report: Report, t: Voice) -> list[WorkedStep]:
    key, result = report.key, report.headline
    if report.entry.family is Family.ICC:
        found = report.result.shape.variances
        return (
            _variances(report, found, t)
            if isinstance(found, Anova) and key == "icc2"
            else _components(report, t)
        )
    if key == "w":
        return _ranks(report, t)
    if report.entry.family is Family.ALPHA and result.observed is None:
        return _distances(report, t)
    if result.observed is None or result.expected is None:
        return [
            (t(report.entry.name), text(t(report.entry.purpose), f"= {t.number(result.value, 4)}"))
        ]
    if key == "kappa":
        table = _table(report, t) if report.design.has_table else []
        return [*table, _coefficient(report, t), *_large_sample(report, t)]
    if key in ("fleiss", "alpha_nominal") and (key != "fleiss" or not report.result.shape.has_gaps):
        return [*_pooled(report, t), _coefficient(report, t)]
    return [*_credits(report, t), _coefficient(report, t)]


def _credits(report: Report, t: Voice) -> list[WorkedStep]:
    """Observed and chance agreement, after the credit that a near miss earns."""
    result, weights, k = report.headline, report.entry.weights, len(report.sample.scale.categories)
    worked = []
    if weights in ("linear", "quadratic") and k > 1:
        power = 2 if weights == "quadratic" else 1
        formula = f"w = 1 − (|i − j| / {k - 1})" + ("²" if power == 2 else "")
        credits = [
            f"|i − j| = {step}{t.colon}{t.number(1 - (step / (k - 1)) ** power, 4)}"
            for step in range(min(k, _MOST_TERMS))
        ]
        worked.append((t("The credit for each pair of ratings"), text(formula, *credits)))
    observed, expected = (_share(share, report, t) for share in (result.observed, result.expected))
    return [
        *worked,
        (
            t("Observed agreement"),
            text(t("The mean credit of two ratings of one item:"), f"pₒ = {observed}"),
        ),
        (
            t("Chance agreement"),
            text(t("The mean credit that chance alone would give:"), f"pₑ = {expected}"),
        ),
    ]


def _distances(report: Report, t: Voice) -> list[WorkedStep]:
    model = report.headline.inference.model  # type: ignore[attr-defined]
    places = 4 - min(0, math.ceil(math.log10(model.expected or 1)))  # Ratio distances are tiny.
    observed, expected = (t.number(each, places) for each in (model.observed, model.expected))
    formula = (
        "α = 1 − Dₒ / Dₑ",
        f"= 1 − {observed} / {expected}",
        f"= {t.number(report.headline.value, 4)}",
    )
    return [
        (
            t("Observed disagreement"),
            text(t("The mean distance between two ratings of one item:"), f"Dₒ = {observed}"),
        ),
        (
            t("Disagreement by chance"),
            text(t("The mean distance between any two ratings:"), f"Dₑ = {expected}"),
        ),
        (t(report.entry.name), text(*formula)),
    ]


def _ranks(report: Report, t: Voice) -> list[WorkedStep]:
    result, m = report.headline, len(report.sample.raters)
    how = t(
        "Each rater's values become ranks. S sums the squared deviations of the items' rank "
        "totals, and T corrects for ties."
    )
    formula = (
        "W = 12 S / (m² (n³ − n) − m T)",
        f"m = {m}, n = {t.number(result.n)}",
        f"W = {t.number(result.value, 4)}",
    )
    test = f"χ² = m (n − 1) W = {t.number(result.test.statistic, 2)}, {t.p(result.test.p)}"
    return [(t(report.entry.name), text(how, *formula, test))]


def _components(report: Report, t: Voice) -> list[WorkedStep]:
    parts = components_of(report.result.shape.variances)
    places = terms.unit_places(parts.total) + 2
    item, rater, error = (t.number(each, places) for each in (parts.item, parts.rater, parts.error))
    lines = [
        t("Items: {item}. Raters: {rater}. Error: {error}.", item=item, rater=rater, error=error)
    ]
    formula = [f"{item} / ({item} + {rater} + {error})"] if report.key == "icc2" else []
    return [
        (t("Variance components"), text(*lines)),
        (report.entry.name, text(*formula, f"= {t.number(report.headline.value, 4)}")),
    ]


def _table(report: Report, t: Voice) -> list[WorkedStep]:
    table, result, names = report.table, report.headline, terms.category_names(report, t)
    n, expected = t.number(table.n), report.expected_counts.diagonal().tolist()
    margins = list(zip(names, table.row_totals, table.column_totals, strict=True))
    totals = [["", "1↓", "2→"], *([name, t.number(r), t.number(c)] for name, r, c in margins)]
    products = [
        f"{clip(name, 20)}{t.colon}{t.number(r)} × {t.number(c)} / {n} = {t.number(count, 2)}"
        for (name, r, c), count in zip(margins[: tables.MOST_ROWS], expected, strict=False)
    ]
    agreed = _sum(t.number(count) for count in table.counts.diagonal().tolist())
    chance = _sum(t.number(count, 2) for count in expected)
    return [
        (
            t("Each rater's totals"),
            tables.listing(totals)
            if table.n < 10**8
            else text(*map(" ".join, totals[: tables.MOST_ROWS])),
        ),
        (
            t("Observed agreement"),
            text(f"pₒ = ({agreed}) / {n} = {_share(result.observed, report, t)}"),
        ),
        (
            t("Agreements expected by chance"),
            text(*products, "…" if len(names) > len(products) else ""),
        ),
        (
            t("Chance agreement"),
            text(f"pₑ = ({chance}) / {n} = {_share(result.expected, report, t)}"),
        ),
    ]


def _pooled(report: Report, t: Voice) -> list[WorkedStep]:
    result, names = report.headline, terms.category_names(report, t)
    votes = report.result.shape.paired_votes
    uses = votes.votes.mix(votes.frequency).round().astype(int).tolist()
    total = sum(uses)
    rows = [
        [name, t.number(u), t.number(u / total, 4)] for name, u in zip(names, uses, strict=True)
    ]
    observed, expected = _share(result.observed, report, t), _share(result.expected, report, t)
    if report.key == "fleiss":
        raters = total // result.n
        pairs = raters * (raters - 1) // 2
        agreed = t.number(round((result.observed or 0) * pairs * result.n))
        how = t("Agreeing pairs of ratings, out of all pairs within items:")
        first = f"pₒ = {agreed} / ({t.number(result.n)} × {t.number(pairs)}) = {observed}"
        second = f"pₑ = {_sum(f'{row[2]}²' for row in rows)} = {expected}"
    else:
        how = t("Each rating scores the share of its item's other ratings that match it:")
        matched = t.number((result.observed or 0) * total, 2)
        first = f"pₒ = {matched} / {t.number(total)} = {observed}"
        chance = _sum(f"{t.number(u)} × {t.number(u - 1)}" for u in uses if u)
        second = f"pₑ = ({chance}) / ({t.number(total)} × {t.number(total - 1)}) = {expected}"
    return [
        (t("Ratings in each category"), tables.listing(rows)),
        (t("Observed agreement"), text(how, first)),
        (t("Chance agreement"), text(second)),
    ]


def _coefficient(report: Report, t: Voice) -> WorkedStep:
    result = report.headline
    observed, expected = _share(result.observed, report, t), _share(result.expected, report, t)
    lines = [
        f"{report.entry.symbol} = (pₒ − pₑ) / (1 − pₑ)",
        f"= ({observed} − {expected}) / (1 − {expected})",
        f"= {t.number(result.value, 4)}",
    ]
    return t(report.entry.name), text(*lines)


def _large_sample(report: Report, t: Voice) -> list[WorkedStep]:
    result, error, level = report.headline, report.cohen_error, report.preferences.level
    interval = result.interval(level, "cohen")
    if error is None or interval is None or result.observed is None or result.expected is None:
        return []
    agreed, differed = _share(result.observed, report, t), _share(1 - result.observed, report, t)
    room, z = (
        _share(1 - result.expected, report, t),
        t.number(NormalDist().inv_cdf(0.5 + level / 2), 2),
    )
    formula = [
        "√(pₒ (1 − pₒ) / (N (1 − pₑ)²))",
        f"= √({agreed} × {differed} / ({t.number(result.n)} × {room}²))",
        f"= {t.number(error, 4)}",
    ]
    limits = [
        f"{t.number(result.value, 4)} ± {z} × {t.number(error, 4)}",
        t("{level} interval: {span}", level=t.percent(level), span=terms.span(interval, t, 3)),
    ]
    if interval.high == 1 or interval.low == -1:
        limits.append(t("The limits stop at −1 and 1."))
    if not report.is_large_sample:
        limits.append(t("With under 10 agreements or disagreements, it misses too often."))
    return [
        (t("Approximate standard error"), text(*formula)),
        (t("Large-sample interval"), text(*limits)),
    ]


def _variances(report: Report, s: Anova, t: Voice) -> list[WorkedStep]:
    places = 4 if s.items >= _SMALL_MEAN_SQUARE else 8
    items, raters, error = (t.number(x, places) for x in (s.items, s.raters, s.residual))
    squares = [
        t("Between items: MSᵢ = {value}", value=items),
        t("Between raters: MSᵣ = {value}", value=raters),
        t("Residual: MSₑ = {value}", value=error),
        f"n = {t.number(s.n)}, k = {s.k}",
    ]
    formula = [
        "(MSᵢ − MSₑ) / (MSᵢ + (k − 1) MSₑ + k (MSᵣ − MSₑ) / n)",
        f"= ({items} − {error}) / ({items} + {s.k - 1} × {error} + {s.k} × ({raters} − {error}) "
        f"/ {s.n})",
        f"= {t.number(report.headline.value, 4)}",
    ]
    return [(t("Mean squares"), text(*squares)), ("ICC(2,1)", text(*formula))]


def _share(value: float | None, report: Report, t: Voice) -> str:
    return t.number(value, terms.share_places(report))


def _sum(addends: Iterable[str]) -> str:
    listed = list(addends)
    return " + ".join(listed if len(listed) <= _MOST_TERMS else [*listed[:3], "…", listed[-1]])
