"""The kappas, and their relatives with another idea of chance."""

from kappa import many_raters, named_raters, snippets, two_raters
from kappa.coefficient import Coefficient
from kappa.data import Shares
from kappa.entry import N_, Entry, Family
from kappa.references import SOURCES
from kappa.shape import Shape


def _cohen(shape: Shape) -> Coefficient:
    if isinstance(data := shape.sample.data, Shares):
        return two_raters.from_agreement(data.observed, data.expected, data.n)
    return two_raters.cohen(shape.table)


def _pair(shape: Shape) -> bool:
    return shape.is_pair and shape.is_coded


def _panel(shape: Shape) -> bool:
    return not shape.is_pair and shape.is_coded


_NEAR_MISSES = {
    "linear": N_("a near miss earns part credit"),
    "quadratic": N_("distant misses cost much more"),
}


def _weighted(weights: str, kappa: str, fleiss: str, ac2: str) -> dict[str, Entry]:
    purpose = _NEAR_MISSES[weights]
    return {
        f"kappa_{weights}": Entry(
            kappa,
            "κw",
            purpose,
            SOURCES["cohen_1968"],
            lambda s: _pair(s) and s.is_ordered,
            lambda s: two_raters.cohen(s.table, weights),
            snippets.weighted_cohen(weights),
            weights,
            shows_interval=True,
            family=Family.COHEN,
        ),
        f"fleiss_{weights}": Entry(
            fleiss,
            "κw",
            purpose,
            SOURCES["gwet_2014"],
            lambda s: _panel(s) and s.is_ordered,
            lambda s: many_raters.fleiss(s.votes, weights),
            snippets.irrcac("fleiss", weights),
            weights,
        ),
        f"ac2_{weights}": Entry(
            ac2,
            "AC2",
            purpose,
            SOURCES["gwet_2014"],
            lambda s: s.is_coded and s.is_ordered,
            lambda s: many_raters.gwet(s.votes, weights),
            snippets.irrcac("gwet", weights),
            weights,
        ),
    }


_INTERCHANGEABLE = N_("raters who are interchangeable")
_EQUALLY_COMMON = N_("if all categories were equally common")

ENTRIES = {
    "kappa": Entry(
        N_("Cohen's κ"),
        "κ",
        N_("two raters, each with their own habits"),
        SOURCES["cohen_1960"],
        _pair,
        _cohen,
        snippets.COHEN,
        shows_interval=True,
        family=Family.COHEN,
    ),
    "fleiss": Entry(
        N_("Fleiss's κ"),
        "κ",
        _INTERCHANGEABLE,
        SOURCES["fleiss_1971"],
        _panel,
        lambda s: many_raters.fleiss(s.votes),
        snippets.irrcac("fleiss"),
    ),
    **_weighted(
        "linear",
        N_("Linear weighted κ"),
        N_("Linear weighted Fleiss's κ"),
        N_("Linear AC2"),
    ),
    **_weighted(
        "quadratic",
        N_("Quadratic weighted κ"),
        N_("Quadratic weighted Fleiss's κ"),
        N_("Quadratic AC2"),
    ),
    "kappa_weighted": Entry(
        N_("κ with your weights"),
        "κw",
        _NEAR_MISSES["linear"],
        SOURCES["cohen_1968"],
        lambda s: _pair(s) and s.weights is not None,
        lambda s: two_raters.cohen(s.table, s.weights),
        weights="custom",
        shows_interval=True,
        family=Family.COHEN,
    ),
    "fleiss_weighted": Entry(
        N_("Fleiss's κ with your weights"),
        "κw",
        _NEAR_MISSES["linear"],
        SOURCES["gwet_2014"],
        lambda s: _panel(s) and s.weights is not None,
        lambda s: many_raters.fleiss(s.votes, s.weights),
        weights="custom",
    ),
    "pabak": Entry(
        "PABAK",
        "PABAK",
        _EQUALLY_COMMON,
        SOURCES["byrt_1993"],
        lambda s: _pair(s) and s.has_ratings,
        lambda s: many_raters.brennan_prediger(s.votes),
        snippets.irrcac("bp"),
    ),
    "scott_pi": Entry(
        N_("Scott's π"),
        "π",
        _INTERCHANGEABLE,
        SOURCES["scott_1955"],
        lambda s: _pair(s) and s.has_ratings,
        lambda s: many_raters.fleiss(s.votes),
        snippets.irrcac("fleiss"),
    ),
    "conger": Entry(
        N_("Conger's κ"),
        "κ",
        N_("Cohen's κ for a fixed team"),
        SOURCES["conger_1980"],
        lambda s: _panel(s) and s.has_rater_columns,
        lambda s: named_raters.conger(s.ratings),
        snippets.irrcac("conger"),
        linearised_as="fleiss",
    ),
    "light": Entry(
        N_("Light's κ"),
        "κ",
        N_("the mean over all pairs of raters"),
        SOURCES["light_1971"],
        lambda s: _panel(s) and s.compares_raters,
        lambda s: named_raters.light(s.ratings),
        snippets.LIGHT,
        linearised_as="fleiss",
    ),
    "brennan_prediger": Entry(
        "Brennan-Prediger",
        "κ",
        _EQUALLY_COMMON,
        SOURCES["brennan_1981"],
        _panel,
        lambda s: many_raters.brennan_prediger(s.votes),
        snippets.irrcac("bp"),
    ),
    "ac1": Entry(
        N_("Gwet's AC1"),
        "AC1",
        N_("steady when a category is rare"),
        SOURCES["gwet_2008"],
        lambda s: s.is_coded and s.has_ratings,
        lambda s: many_raters.gwet(s.votes),
        snippets.irrcac("gwet"),
        shows_interval=True,
    ),
}.items()
