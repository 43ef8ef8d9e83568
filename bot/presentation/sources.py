"""References in APA style: each coefficient's citation and entry, and each scale's entry."""

# ruff: noqa: E501
SOURCES = {
    "kappa": ("Cohen, 1960", "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and Psychological Measurement, 20(1), 37–46."),
    "weighted": ("Cohen, 1968", "Cohen, J. (1968). Weighted kappa: Nominal scale agreement with provision for scaled disagreement or partial credit. Psychological Bulletin, 70(4), 213–220."),
    "fleiss": ("Fleiss, 1971", "Fleiss, J. L. (1971). Measuring nominal scale agreement among many raters. Psychological Bulletin, 76(5), 378–382."),
    "alpha_nominal": ("Krippendorff, 2004", "Krippendorff, K. (2004). Content analysis: An introduction to its methodology (2nd ed.). Sage."),
    "icc2": ("Shrout & Fleiss, 1979", "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: Uses in assessing rater reliability. Psychological Bulletin, 86(2), 420–428."),
}  # fmt: skip
SCALE_SOURCES = {
    "landis_koch": "Landis, J. R., & Koch, G. G. (1977). The measurement of observer agreement for categorical data. Biometrics, 33(1), 159–174.",
    "mchugh": "McHugh, M. L. (2012). Interrater reliability: The kappa statistic. Biochemia Medica, 22(3), 276–282.",
    "fleiss": "Fleiss, J. L. (1981). Statistical methods for rates and proportions (2nd ed.). Wiley.",
    "cicchetti": "Cicchetti, D. V. (1994). Guidelines, criteria, and rules of thumb for evaluating normed and standardized assessment instruments in psychology. Psychological Assessment, 6(4), 284–290.",
    "krippendorff": SOURCES["alpha_nominal"][1],
    "koo_li": "Koo, T. K., & Li, M. Y. (2016). A guideline of selecting and reporting intraclass correlation coefficients for reliability research. Journal of Chiropractic Medicine, 15(2), 155–163.",
}  # fmt: skip
