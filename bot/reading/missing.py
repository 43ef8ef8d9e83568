"""Which categories mean "not rated". Where that cannot be told, the user is asked."""

from bot.options import Options
from bot.problems import Cause, Choice, Problem, problem
from bot.reading import cells, orders
from bot.reading.dataset import Panel
from bot.reading.spellings import BLANK, Spellings
from kappa import Ratings
from kappa.arrays import Ints

_DOUBTFUL_WORDS = (
    "none",
    "?",
    "??",
    "skipped",
    "fehlt",
    "manquant",
    "mancante",
    "faltante",
    "пропуск",
)
_HIGH_SENTINELS = ("99", "999", "9999", "88", "888", "77", "98")
_SENTINELS = ("9", *_HIGH_SENTINELS, "-1", "-9", "-99", "-999")
# A mark is a real category in this company.
_COMPANY = {
    "-": {"+", "++"},
    "--": {"+", "++"},
    "*": {"**"},
    "na": set("eu as af oc apac emea latam asia europe africa eur afr anz mena".split()),
}


def missing_marks(
    data: Ratings, spellings: Spellings, used: list[int], options: Options
) -> list[int]:
    """Those among `used`, as places in `spellings`."""
    listed = (*options.order, *options.categories, *options.keep)
    kept = {cells.position(name, spellings.names) for name in listed}
    given = set(cells.positions([m for m in options.missing if m != BLANK], spellings.names))
    keys = {at: spellings.keys[at] for at in used if at not in given}
    words = set(keys.values())
    marks = {m for m in words & cells.MISSING_MARKS if not words & _COMPANY.get(m, set())}
    rest = words - marks
    values = {key: value for key in rest if (value := cells.number(key)) is not None}

    def is_missing(at: int, key: str) -> bool | None:
        if key in marks:
            return None if key in ("na", "n/a") and _is_used_as_a_category(data, at) else True
        if key in _DOUBTFUL_WORDS:
            if orders.natural_order(list(rest)) or _echo(data, at) > 0.2:
                return False
            return True if len(values) == len(rest) - 1 > 1 else None
        if key in values:
            is_odd = key in _SENTINELS and not options.level and _stands_apart(key, values)
            if is_odd and values[key] <= -99:
                return True
        else:  # a word among measurements
            is_odd = len(values) > max(20, 0.8 * len(rest)) and options.level in (
                None,
                "continuous",
            )
        return None if is_odd else False

    verdicts = {at: is_missing(at, key) for at, key in keys.items() if at not in kept}
    for at in (at for at, verdict in verdicts.items() if verdict is None):
        raise _question(f"#{at + 1}", spellings.names[at])
    return [at for at in used if at in given or verdicts.get(at)]


def ask_about_ticks(panel: Panel, rated: Ints, options: Options) -> None:
    """Raters who only ever tick leave a blank for "no"."""
    if (
        ((rated >= 0) & (rated != rated.max(initial=-1))).any()
        or options.missing
        or options.keep
        or options.order
        or options.categories
    ):
        return
    gaps = (rated < 0).sum(axis=1)
    # Without ids, the items that nobody ticked are lost among the empty rows.
    if ((gaps > 0) & (gaps < rated.shape[1])).any() and panel.describe():
        raise _question(BLANK, BLANK)


def _question(reference: str, name: str) -> Problem:
    yes, no = Choice({"missing": reference}, "yes"), Choice({"keep": reference}, "no")
    return problem(Cause.IS_MISSING, yes, no, name=name)


def _tallies(data: Ratings, category: int) -> tuple[Ints, Ints]:
    return (data.codes == category).sum(axis=1), (data.codes >= 0).sum(axis=1)


def _echo(data: Ratings, category: int) -> float:
    """How often another rater chose it too, given that one did."""
    chosen, rated = _tallies(data, category)
    return float(
        data.repeats @ (chosen * (chosen - 1)) / max(1, data.repeats @ (chosen * (rated - 1)))
    )


def _is_used_as_a_category(data: Ratings, category: int) -> bool:
    """Raters choose a real category mostly together; gaps fall apart, or on whole items."""
    chosen, rated = _tallies(data, category)
    share = data.repeats @ chosen / (data.repeats @ rated)
    is_shared = data.repeats @ (chosen > 1) >= 4 and _echo(data, category) > 0.35 + 0.65 * share
    return bool(is_shared and ((chosen > 0) & (chosen < rated)).any())


def _stands_apart(key: str, values: dict[str, float]) -> bool:
    """Whether a code such as 99 lies far off the scale of the other numbers."""
    scale = [value for other, value in values.items() if other not in (key, *_HIGH_SENTINELS)]
    if len(scale) < 2:
        return False
    low, high, value = min(scale), max(scale), values[key]
    return value - high >= max(4, high - low) or (value < 0 <= low and low - value >= 2)
