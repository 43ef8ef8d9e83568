"""The intraclass correlations, and concordance of ranks."""

from kappa import intraclass, ranks, snippets
from kappa.entry import N_, Entry, Family
from kappa.references import SOURCES


def _icc(form: intraclass.IccForm, purpose: str) -> Entry:
    return Entry(
        f"ICC({form[0]},{form[1:] or 1})",
        "ICC",
        purpose,
        SOURCES["shrout_1979"],
        lambda s: s.has_values and (s.is_measured or form == "2") and s.has_variances,
        lambda s: intraclass.icc(s.variances, form),
        snippets.icc(intraclass.ICC_FORMS.index(form)),
        linearised_as="alpha_interval",
        shows_interval=True,
        family=Family.ICC,
    )


_MEAN = N_("the same, for the mean of the raters")

ENTRIES = {
    "icc1": _icc("1", N_("different raters for each item")),
    "icc1k": _icc("1k", _MEAN),
    "icc2": _icc("2", N_("absolute agreement")),
    "icc2k": _icc("2k", _MEAN),
    "icc3": _icc("3", N_("consistency, whatever each rater's offset")),
    "icc3k": _icc("3k", _MEAN),
    "w": Entry(
        N_("Kendall's W"),
        "W",
        N_("raters who put the items in order"),
        SOURCES["kendall_1939"],
        lambda s: s.level == "ranks" and s.complete_items > 1,
        lambda s: ranks.kendall_w(s.ratings),
        snippets.KENDALL,
    ),
}.items()
