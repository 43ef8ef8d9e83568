"""What the package raises for bad arguments."""


class KappaError(ValueError):
    """The base of every error that this package raises."""


class DataError(KappaError):
    """The counts or ratings are malformed, or too few."""


class OrderError(KappaError):
    """The statistic needs ordered or numeric categories, and these are not."""


class OptionError(KappaError):
    """A level, method or weighting is unknown or out of range."""


class UnreachableError(KappaError):
    """No table with the given margins has the given kappa."""
