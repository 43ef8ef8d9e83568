"""Say what a wish in words changed, and what of it was not understood."""

from collections.abc import Mapping, Sequence

from bot.i18n import N_, Voice, clip
from bot.presentation import terms
from bot.reading.prose.wishes import Names
from bot.reply import Block, aside
from kappa.registry import COEFFICIENTS

_WEIGHTS = {"linear": N_("linear weights"), "quadratic": N_("quadratic weights")}


def with_notice(
    blocks: Sequence[Block],
    granted: Mapping[str, str],
    ignored: Sequence[str],
    names: Names,
    t: Voice,
) -> list[Block]:
    made = [
        _change(name, value, names, t)
        for name, value in granted.items()
        if value and name != "view"
    ]
    lines = [t("Changed: {changes}.", changes=t.semicolon.join(made))] if made else []
    if ignored:
        lines.append(
            t(
                "I did not understand “{words}”, so it changed nothing.",
                words=clip("; ".join(ignored), 80),
            )
        )
    return [*blocks, aside(*lines)]


def _change(option: str, value: str, names: Names, t: Voice) -> str:
    def listed(own: Sequence[str], references: str = value) -> list[str]:
        parts = filter(None, references.replace(";", ",").split(","))
        return [clip(own[int(part[1:]) - 1] if part[0] == "#" else part) for part in parts]

    match option:
        case "merge":
            rules = (rule.split(">") for rule in value.split(";") if rule)
            return ", ".join(" → ".join(listed(names.labels, ",".join(rule))) for rule in rules)
        case "order":
            return " < ".join(listed(names.labels))
        case "missing":
            return t("“{name}” means not rated", name=", ".join(listed(names.labels)))
        case "without":
            return t("without {names}", names=listed(names.raters))
        case "raters":
            return t("only {names}", names=listed(names.raters))
        case "by":
            return t("split by {name}", name=listed(names.columns))
        case "key":
            return t("held against {name}", name=clip(value))
    return _setting(option, value, t)


def _setting(option: str, value: str, t: Voice) -> str:
    if option == "confidence":
        return t("{level} intervals", level=t.percent(int(value) / 100))
    if option == "coefficient":
        return t(COEFFICIENTS[value].name)
    names = {"weights": _WEIGHTS, "scale": terms.SCALES, "level": terms.LEVELS}[option]
    return t.after_colon(t(names[value])) if option == "level" else t(names[value])
