"""A result's figures other than its coefficients, each under its name."""

from collections.abc import Iterator

import kappa
from bot.analysis import Report
from bot.figures import statistics
from bot.i18n import N_, Voice

# By their keys in `figures.statistics`.
_NAMES = {
    "po": N_("Observed agreement"),
    "pe": N_("Chance agreement"),
    "se_cohen": N_("Approximate standard error"),
    "se_null": N_("Standard error under chance agreement"),
    "se_clustered": N_("Standard error with clusters"),
    "clusters": N_("Clusters"),
    "z": "z",
    "z_fleiss": "z",
    "p": "p",
    "w_chi2": "χ²",
    "w_p": "p",
    "kappa_max": N_("Maximum κ"),
    "prevalence_index": N_("Prevalence index"),
    "bias_index": N_("Bias index"),
    "mcnemar_p": N_("McNemar's p"),
    "stuart_maxwell_p": N_("Stuart-Maxwell p"),
    "accuracy": N_("Accuracy"),
    "macro_f1": N_("Macro F1"),
    "bias": N_("Mean difference"),
    "loa_lower": N_("Lower limit of agreement"),
    "loa_upper": N_("Upper limit of agreement"),
    "sd_difference": N_("Standard deviation of the differences"),
    "ccc": N_("Lin's concordance"),
    "sem": N_("Standard error of measurement"),
    "sdc": N_("Smallest detectable change"),
}


def further_statistics(report: Report, t: Voice) -> Iterator[tuple[str, kappa.Estimate]]:
    found = statistics(report, has_lists=False)
    for key, name in _NAMES.items():
        if found.get(key) is not None:
            yield (
                t(name),
                kappa.Estimate(found[key], found.get(f"{key}_low"), found.get(f"{key}_high")),
            )
    if report.design.has_ratings and (usual := report.conventional_interval):
        yield t("The conventional interval"), kappa.Estimate(report.headline.value, *usual)
