"""Krippendorff's alpha at each level."""

from kappa import many_raters, snippets
from kappa.entry import N_, Applies, Entry, Family
from kappa.references import SOURCES


def _alpha(level: many_raters.Metric, name: str, purpose: str, applies: Applies) -> Entry:
    source = (
        SOURCES["passonneau_2006"] if level in ("masi", "jaccard") else SOURCES["krippendorff_2004"]
    )
    return Entry(
        name,
        "α",
        purpose,
        source,
        applies,
        lambda s: many_raters.krippendorff(s.votes, level),
        snippets.alpha(level),
        shows_interval=level == "ordinal",
        family=Family.ALPHA,
    )


ENTRIES = {
    "alpha_nominal": _alpha(
        "nominal",
        N_("Krippendorff's α"),
        N_("copes with missing ratings"),
        lambda s: s.is_coded and s.has_ratings,
    ),
    "alpha_ordinal": _alpha(
        "ordinal",
        N_("Ordinal α"),
        N_("uses the order of the categories"),
        lambda s: s.is_ordered and not s.is_measured,
    ),
    "alpha_interval": _alpha(
        "interval",
        N_("Interval α"),
        N_("uses the differences between values"),
        lambda s: s.has_values,
    ),
    "alpha_ratio": _alpha(
        "ratio",
        N_("Ratio α"),
        N_("uses the ratios between values"),
        lambda s: s.has_values and s.values.min() >= 0,
    ),
    "alpha_masi": _alpha(
        "masi",
        N_("α with the MASI distance"),
        N_("sets that overlap earn part credit"),
        lambda s: s.level == "sets",
    ),
    "alpha_jaccard": _alpha(
        "jaccard",
        N_("α with the Jaccard distance"),
        N_("credit is the share of codes in common"),
        lambda s: s.level == "sets",
    ),
}.items()
