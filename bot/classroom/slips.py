"""The mistakes that students make, and the answers that each leads to."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from itertools import chain, permutations

import kappa
from bot.reading import cells

_FRACTION_PLACES = 4
_LONGEST_ANSWER = 24


class Slip(Enum):
    OBSERVED = auto()
    EVEN_CHANCE = auto()
    NO_DENOMINATOR = auto()
    POOLED = auto()
    EARLY_ROUNDING = auto()
    TRUNCATED = auto()
    SWAPPED = auto()
    CHANCE = auto()
    OVER_CHANCE = auto()
    OVER_OBSERVED = auto()
    ONE_PRODUCT = auto()
    COMPLEMENT = auto()


@dataclass(frozen=True, slots=True)
class Answer:
    """A figure, with the decimal places that it was given to."""

    value: Decimal
    places: int

    @classmethod
    def of(cls, text: str) -> "Answer | None":
        text = cells.tidy(text).replace("⁄", "/").rpartition("=")[2].strip(" ≈~").removesuffix(".")
        if fraction := re.fullmatch(
            r"(-?\d{1,9}(?:[.,]\d{1,9})?) ?/ ?(\d{1,9}(?:[.,]\d{1,9})?)", text
        ):
            above, below = (Decimal(part.replace(",", ".")) for part in fraction.groups())
            return cls(above / below, _FRACTION_PLACES) if below else None
        if cells.number(text) is None or len(text) > _LONGEST_ANSWER or "e" in text:
            return None
        digits = text.rstrip("% ").replace(",", ".")
        if digits.count(".") > 1 or " " in digits or "'" in digits:
            return None
        value = Decimal(digits).scaleb(-2 * text.endswith("%"))
        return cls(value, min(12, max(1, -int(value.as_tuple().exponent))))

    def matches(self, figure: float | None) -> bool:
        """Whether the figure rounds to this one. An exact half may go either way."""
        half = 0.5 * 10**-self.places
        return figure is not None and abs(figure - float(self.value)) <= half * (1 + 1e-9) + 1e-15


@dataclass(frozen=True, slots=True)
class Mark:
    right: float | None
    given: Answer
    slip: Slip | None

    @property
    def is_right(self) -> bool:
        return self.given.matches(self.right)


def wrong_answers(table: kappa.Table) -> Iterator[tuple[Slip, float | None]]:
    """The likeliest first."""
    result = kappa.cohen(table)
    observed, expected = result.observed or 0.0, result.expected or 0.0
    yield Slip.OBSERVED, observed
    yield Slip.EVEN_CHANCE, kappa.pabak(table).value
    yield Slip.EVEN_CHANCE, _kappa(observed, 0.5)
    yield Slip.NO_DENOMINATOR, observed - expected
    yield Slip.POOLED, kappa.scott(table).value
    for places in (2, 3, 1):
        short = [float(kappa.rounded(share, places)) for share in (observed, expected)]
        yield Slip.EARLY_ROUNDING, _kappa(*short)
        yield Slip.EARLY_ROUNDING, _kappa(observed, short[1])
        yield Slip.EARLY_ROUNDING, _kappa(short[0], _rounded_chance(table, places))
    if len(table.categories) == 2:
        for a, b, c, d in permutations(table.counts.ravel().tolist()):
            yield Slip.SWAPPED, kappa.cohen([[a, b], [c, d]]).value
    yield Slip.CHANCE, expected
    yield Slip.OVER_CHANCE, (observed - expected) / expected if expected else None
    yield Slip.OVER_OBSERVED, (observed - expected) / observed if observed else None
    yield Slip.ONE_PRODUCT, _kappa(observed, _first_product(table))
    yield Slip.COMPLEMENT, None if result.value is None else 1 - result.value


def _wrong_chances(table: kappa.Table) -> Iterator[tuple[Slip, float | None]]:
    yield Slip.EVEN_CHANCE, 1 / len(table.categories)
    yield Slip.POOLED, kappa.scott(table).expected
    yield Slip.ONE_PRODUCT, _first_product(table)
    yield Slip.EARLY_ROUNDING, _rounded_chance(table, 2)


_SLIPS_OF = {"kappa": wrong_answers, "pe": _wrong_chances}


def mark(table: kappa.Table, answers: dict[str, Answer]) -> dict[str, Mark]:
    """`answers` may hold kappa, po and pe."""
    result = kappa.cohen(table)
    right = {"kappa": result.value, "po": result.observed, "pe": result.expected}
    marks = {}
    for name, given in answers.items():
        figure, slip = right[name], None
        if figure is not None and not given.matches(figure):
            cut = int(figure * 10**given.places) / 10**given.places
            wrong = chain(
                _SLIPS_OF[name](table) if name in _SLIPS_OF else (), [(Slip.TRUNCATED, cut)]
            )
            slip = next((slip for slip, value in wrong if given.matches(value)), None)
        marks[name] = Mark(figure, given, slip)
    return marks


def _kappa(observed: float, expected: float) -> float | None:
    return (observed - expected) / (1 - expected) if expected < 1 else None


def _first_product(table: kappa.Table) -> float:
    return float(table.row_totals[0] / table.n * table.column_totals[0] / table.n)


def _rounded_chance(table: kappa.Table, places: int) -> float:
    margins = zip(table.row_totals, table.column_totals, strict=True)
    shares = [[float(kappa.rounded(total / table.n, places)) for total in pair] for pair in margins]
    return sum(row * column for row, column in shares)
