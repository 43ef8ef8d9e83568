"""Every coefficient that an analysis can report, from the `ENTRIES` of `kappa.coefficients`."""

from collections.abc import Mapping
from types import MappingProxyType

from kappa.discovery import gathered
from kappa.entry import Entry

COEFFICIENTS: Mapping[str, Entry] = MappingProxyType(
    dict(gathered("kappa.coefficients", "ENTRIES"))
)
