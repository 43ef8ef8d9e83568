"""What a user or a group has chosen in /settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

LANGUAGES = {
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "it": "Italiano",
    "pt_BR": "Português (Brasil)",
    "pt_PT": "Português (Portugal)",
    "de": "Deutsch",
    "ru": "Русский",
}
SETTINGS: Mapping[str, tuple[str, ...]] = {
    "language": tuple(LANGUAGES),
    "scale": ("landis_koch", "mchugh", "fleiss", "cicchetti", "krippendorff"),
    "confidence": ("90", "95", "99"),
    "method": ("dirichlet", "cohen", "fce", "bca"),
}


@dataclass(frozen=True, slots=True)
class Preferences:
    language: str = "en"
    scale: str = "landis_koch"
    confidence: str = "95"
    method: str = "dirichlet"

    @property
    def level(self) -> float:
        return int(self.confidence) / 100

    def amended(self, confidence: str | None, scale: str | None) -> "Preferences":
        """For one card."""
        return replace(self, confidence=confidence or self.confidence, scale=scale or self.scale)


def language_of(tag: str | None) -> str:
    """Our language for a tag such as pt-br or de_AT."""
    language, _, region = (tag or "").lower().replace("_", "-").partition("-")
    if language == "pt":
        return "pt_BR" if region.startswith("br") else "pt_PT"
    return language if language in LANGUAGES else "en"
