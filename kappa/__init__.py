"""Agreement between raters: arrays in, frozen results out.

>>> import kappa
>>> result = kappa.cohen([[40, 10], [5, 45]])
>>> result.value, kappa.interpret(result.value).label
(0.7, 'substantial')
"""

from kappa.categories import category_kappas, mcnemar, stuart_maxwell
from kappa.data import Counts, Ratings, Table, crosstab, ratings
from kappa.errors import DataError, KappaError, OptionError, OrderError, UnreachableError
from kappa.intraclass import ICC_FORMS, Anova, anova, icc
from kappa.many_raters import brennan_prediger, fleiss, gwet, krippendorff, pabak, scott
from kappa.named_raters import conger, leave_one_out, light, pairwise
from kappa.planning import Comparison, compare, size_for_interval, size_for_margins, size_for_test
from kappa.results import Coefficient, Interval, Method, Test
from kappa.scales import SCALES, Band, Scale, interpret, rounded
from kappa.two_raters import (
    bias_index,
    cohen,
    cohen_standard_error,
    from_agreement,
    maximum_kappa,
    prevalence_index,
)

__all__ = [
    "ICC_FORMS", "SCALES", "Anova", "Band", "Coefficient", "Comparison", "Counts", "DataError",
    "Interval", "KappaError", "Method", "OptionError", "OrderError", "Ratings", "Scale", "Table",
    "Test", "UnreachableError", "anova", "bias_index", "brennan_prediger", "category_kappas",
    "cohen", "cohen_standard_error", "compare", "conger", "crosstab", "fleiss", "from_agreement",
    "gwet", "icc", "interpret", "krippendorff", "leave_one_out", "light", "maximum_kappa",
    "mcnemar", "pabak", "pairwise", "prevalence_index", "ratings", "rounded", "scott",
    "size_for_interval", "size_for_margins", "size_for_test", "stuart_maxwell",
]  # fmt: skip
