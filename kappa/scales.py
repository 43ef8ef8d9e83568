"""Published scales for putting a word to a coefficient."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from numbers import Real
from types import MappingProxyType

from kappa.errors import OptionError

_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Band:
    """Both limits belong to the band; the lowest band has no `low`."""

    label: str
    low: Decimal | None
    high: Decimal


@dataclass(frozen=True, slots=True)
class Scale:
    year: int
    places: int
    bands: tuple[Band, ...]


def rounded(value: float, places: int) -> Decimal:
    """Round half up, as by hand: ⌊|x|·10ᵖ + ½⌋ / 10ᵖ, with binary noise removed first.

    >>> rounded(0.125, 2), rounded(-0.0001, 2)
    (Decimal('0.13'), Decimal('0.00'))
    """
    exact = Decimal(f"{value:.14f}" if abs(value) < 1 else f"{value:.15g}")
    return _HALF_UP.plus(_HALF_UP.quantize(exact, Decimal(1).scaleb(-places)))


def interpret(value: float, scale: str = "landis_koch") -> Band:
    """The band of a published scale that holds the value, rounded to that scale's precision.

    >>> interpret(0.6000000000000001).label, interpret(0.47, "mchugh").label
    ('moderate', 'weak')
    """
    value = getattr(value, "value", value)  # A result stands for its value.
    if not isinstance(scale, str) or scale not in SCALES:
        raise OptionError(f"scale must be one of {', '.join(SCALES)}")
    if not isinstance(value, Real) or not -float("inf") < float(value) <= 1 + 1e-9:
        raise OptionError("only a coefficient up to 1 has a label")
    shown = rounded(float(value), SCALES[scale].places)
    return next(band for band in SCALES[scale].bands if shown <= band.high)


def _scale(year: int, **highest: str) -> Scale:
    highs = [Decimal(high) for high in highest.values()]
    places = -int(highs[0].as_tuple().exponent)
    lows = [None, *(high + Decimal(1).scaleb(-places) for high in highs)]
    return Scale(year, places, tuple(map(Band, highest, lows, highs)))


SCALES = MappingProxyType({
    "landis_koch": _scale(
        1977, poor="-0.01", slight="0.20", fair="0.40", moderate="0.60", substantial="0.80",
        almost_perfect="1",
    ),
    "mchugh": _scale(
        2012, none="0.20", minimal="0.39", weak="0.59", moderate="0.79", strong="0.90",
        almost_perfect="1",
    ),
    "fleiss": _scale(1981, poor="0.39", fair_to_good="0.75", excellent="1"),
    "cicchetti": _scale(1994, poor="0.39", fair="0.59", good="0.74", excellent="1"),
    "krippendorff": _scale(2004, unreliable="0.666", tentative="0.799", reliable="1"),
    "koo_li": _scale(2016, poor="0.49", moderate="0.74", good="0.89", excellent="1"),
})  # fmt: skip

# McHugh's share of reliable data, in per cent, for each band of that scale.
RELIABLE_DATA = MappingProxyType({
    "none": (0, 4), "minimal": (4, 15), "weak": (15, 35), "moderate": (35, 63),
    "strong": (64, 81), "almost_perfect": (82, 100),
})  # fmt: skip
