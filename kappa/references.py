"""The literature behind each method and scale: a citation, and its entry in APA style."""

# ruff: noqa: E501
from types import MappingProxyType
from typing import NamedTuple


class Source(NamedTuple):
    citation: str
    reference: str


SOURCES = MappingProxyType({
    "bland_1986": Source("Bland & Altman, 1986", "Bland, J. M., & Altman, D. G. (1986). Statistical methods for assessing agreement between two methods of clinical measurement. The Lancet, 327(8476), 307–310."),
    "brennan_1981": Source("Brennan & Prediger, 1981", "Brennan, R. L., & Prediger, D. J. (1981). Coefficient kappa: Some uses, misuses, and alternatives. Educational and Psychological Measurement, 41(3), 687–699."),
    "byrt_1993": Source("Byrt et al., 1993", "Byrt, T., Bishop, J., & Carlin, J. B. (1993). Bias, prevalence and kappa. Journal of Clinical Epidemiology, 46(5), 423–429."),
    "cohen_1960": Source("Cohen, 1960", "Cohen, J. (1960). A coefficient of agreement for nominal scales. Educational and Psychological Measurement, 20(1), 37–46."),
    "cohen_1968": Source("Cohen, 1968", "Cohen, J. (1968). Weighted kappa: Nominal scale agreement with provision for scaled disagreement or partial credit. Psychological Bulletin, 70(4), 213–220."),
    "conger_1980": Source("Conger, 1980", "Conger, A. J. (1980). Integration and generalization of kappas for multiple raters. Psychological Bulletin, 88(2), 322–328."),
    "de_vries_2008": Source("De Vries et al., 2008", "De Vries, H., Elliott, M. N., Kanouse, D. E., & Teleki, S. S. (2008). Using pooled kappa to summarize interrater agreement across many items. Field Methods, 20(3), 272–282."),
    "fleiss_1971": Source("Fleiss, 1971", "Fleiss, J. L. (1971). Measuring nominal scale agreement among many raters. Psychological Bulletin, 76(5), 378–382."),
    "gwet_2008": Source("Gwet, 2008", "Gwet, K. L. (2008). Computing inter-rater reliability and its variance in the presence of high agreement. British Journal of Mathematical and Statistical Psychology, 61(1), 29–48."),
    "gwet_2014": Source("Gwet, 2014", "Gwet, K. L. (2014). Handbook of inter-rater reliability (4th ed.). Advanced Analytics."),
    "gwet_2016": Source("Gwet, 2016", "Gwet, K. L. (2016). Testing the difference of correlated agreement coefficients for statistical significance. Educational and Psychological Measurement, 76(4), 609–637."),
    "kendall_1939": Source("Kendall & Babington Smith, 1939", "Kendall, M. G., & Babington Smith, B. (1939). The problem of m rankings. The Annals of Mathematical Statistics, 10(3), 275–287."),
    "krippendorff_2004": Source("Krippendorff, 2004", "Krippendorff, K. (2004). Content analysis: An introduction to its methodology (2nd ed.). Sage."),
    "light_1971": Source("Light, 1971", "Light, R. J. (1971). Measures of response agreement for qualitative data: Some generalizations and alternatives. Psychological Bulletin, 76(5), 365–377."),
    "passonneau_2006": Source("Krippendorff, 2004; Passonneau, 2006", "Passonneau, R. (2006). Measuring agreement on set-valued items (MASI) for semantic and pragmatic annotation. In Proceedings of the Fifth International Conference on Language Resources and Evaluation (pp. 831–836). ELRA."),
    "scott_1955": Source("Scott, 1955", "Scott, W. A. (1955). Reliability of content analysis: The case of nominal scale coding. Public Opinion Quarterly, 19(3), 321–325."),
    "shrout_1979": Source("Shrout & Fleiss, 1979", "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: Uses in assessing rater reliability. Psychological Bulletin, 86(2), 420–428."),
    "tian_2004": Source("Tian & Cappelleri, 2004", "Tian, L., & Cappelleri, J. C. (2004). A new approach for interval estimation and hypothesis testing of a certain intraclass correlation coefficient: The generalized variable method. Statistics in Medicine, 23(13), 2125–2135."),
})  # fmt: skip
SCALE_SOURCES = {
    "landis_koch": "Landis, J. R., & Koch, G. G. (1977). The measurement of observer agreement for categorical data. Biometrics, 33(1), 159–174.",
    "mchugh": "McHugh, M. L. (2012). Interrater reliability: The kappa statistic. Biochemia Medica, 22(3), 276–282.",
    "fleiss": "Fleiss, J. L. (1981). Statistical methods for rates and proportions (2nd ed.). Wiley.",
    "cicchetti": "Cicchetti, D. V. (1994). Guidelines, criteria, and rules of thumb for evaluating normed and standardized assessment instruments in psychology. Psychological Assessment, 6(4), 284–290.",
    "krippendorff": SOURCES["krippendorff_2004"][1],
    "koo_li": "Koo, T. K., & Li, M. Y. (2016). A guideline of selecting and reporting intraclass correlation coefficients for reliability research. Journal of Chiropractic Medicine, 15(2), 155–163.",
}  # fmt: skip
