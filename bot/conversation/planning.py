"""/plan: how many items a study needs."""

import kappa
from bot.conversation import cards, working
from bot.conversation.turn import Turn
from bot.i18n import N_, Voice, voice
from bot.preferences import Preferences
from bot.presentation import terms
from bot.problems import Cause, problem
from bot.reading import cells
from bot.reading.typed.keyed import named_figures
from bot.reply import Block, Button, Reply, action, aside, example, in_rows, text, title
from kappa.planning import simulated_power, simulated_width, smallest_size

PLAN = "plan"
Figures = dict[str, float]
# A button carries the answers so far, in this order, after the goal.
_QUESTIONS = {
    "kappa": (N_("What kappa do you expect?"), (0.5, 0.6, 0.7, 0.8, 0.9)),
    "width": (N_("How wide may the interval be, from end to end?"), (0.1, 0.15, 0.2, 0.3, 0.4)),
    "null": (
        N_("Which kappa do you want to show that it exceeds?"),
        (0.0, 0.4, 0.5, 0.6, 0.7, 0.8),
    ),
    "prevalence": (
        N_("What share of the items will fall in the rarer of two categories?"),
        (0.05, 0.1, 0.2, 0.3, 0.5),
    ),
    "raters": (N_("How many raters?"), (2, 3, 4, 5, 6)),
}
_EXTRAS = {"low", "high", "alpha", "power", "yes1", "yes2", "sides"}
# A published formula stands unless simulated studies of its size miss the aim by more than this.
_TOLERATED_POWER, _TOLERATED_WIDTH = 0.05, 1.1


async def on_plan(turn: Turn, words: str) -> None:
    t = turn.t
    if words:
        await cards.show(
            turn, Reply(await working.in_worker(turn, _plan, (_figures(words), turn.preferences)))
        )
        return
    goals = {"width": t("A narrow enough interval"), "null": t("A test against a lower kappa")}
    buttons = [[Button(label, action(PLAN, goal, ""))] for goal, label in goals.items()]
    await cards.show(
        turn,
        Reply([title(t("How many items do I need?")), text(t("What is the study for?"))], buttons),
    )


async def on_answer(turn: Turn, goal: str, answers: str) -> None:
    t, names = turn.t, ("kappa", "null" if goal == "null" else "width", "prevalence", "raters")
    given = answers.split()
    if len(given) >= len(names):
        await on_plan(turn, " ".join(f"{n}={v}" for n, v in zip(names, given, strict=False)))
        return
    name = names[len(given)]
    question, values = _QUESTIONS[name]
    expected = (cells.number(given[0]) or 0) if given else 1
    shown = {"prevalence": t.percent, "raters": t.number}.get(
        name, lambda value: t.number(value, 2)
    )
    buttons = [
        Button(shown(value), action(PLAN, goal, " ".join([*given, str(value)])))
        for value in values
        if name != "null" or value < expected
    ]
    await cards.show(turn, Reply([text(t(question))], in_rows(buttons, 3)))


def _figures(words: str) -> Figures:
    typed = named_figures(words.replace("κ", "kappa")) or {}
    values = {name: cells.number(text) for name, text in typed.items()}
    if "kappa" not in typed or None in values.values() or typed.keys() - {*_QUESTIONS, *_EXTRAS}:
        raise problem(Cause.BAD_PLAN)
    if idle := sorted(typed.keys() & ({"width", "low", "high"} if "null" in typed else {"power"})):
        raise problem(Cause.IDLE_OPTION, name=idle[0])
    return {name: (values[name] or 0) / (100 if "%" in text else 1) for name, text in typed.items()}


def _plan(job: tuple[Figures, Preferences], _: object) -> list[Block]:
    given, level, t = job[0], job[1].level, voice(job[1].language)
    figures = {"prevalence": 0.5, "raters": 2, "alpha": round(1 - level, 6), "power": 0.8} | given
    try:
        n, aim, source = _for_test(figures, t) if "null" in figures else _for_interval(figures, t)
    except (kappa.KappaError, KeyError, ArithmeticError) as error:
        raise problem(Cause.BAD_PLAN) from error
    shares = [figures[name] for name in ("yes1", "yes2") if name in figures] or [
        figures["prevalence"]
    ]
    assumed = t(
        "This assumes κ = {value}, {raters}, and two categories, one of them chosen for {share} "
        "of the items.",
        value=t.number(figures["kappa"], 2),
        raters=terms.raters(int(figures["raters"]), t),
        share=" / ".join(t.percent(share, int(round(share * 100, 6) % 1 > 0)) for share in shares),
    )
    command = " ".join(f"{name}={value:g}" for name, value in given.items())
    return [
        title(terms.items(n, t)),
        text(f"{aim} {assumed}"),
        aside(source),
        text(t("To change a figure, edit and send:")),
        example(t.example(f"/plan {command}")),
    ]


def _for_test(f: Figures, t: Voice) -> tuple[int, str, str]:
    sides, raters = f.get("sides", 2), _raters(f)
    if sides not in (1, 2) or ("yes1" in f and raters != 2) or ("yes2" in f) != ("yes1" in f):
        raise problem(Cause.BAD_PLAN)
    alpha = f["alpha"] * (2 / sides)
    if "yes1" in f:
        rates = f["yes1"], f["yes2"]
        n, source = (
            kappa.size_for_margins(f["null"], f["kappa"], rates, alpha, f["power"]),
            "Cantor (1996)",
        )
    else:
        study = f["null"], f["kappa"], f["prevalence"], raters, alpha
        n, source = kappa.size_for_test(*study, f["power"]), "Donner & Eliasziw (1992)"
        if simulated_power(n, *study) < f["power"] - _TOLERATED_POWER:
            source = _overruled(source, n, t)
            n = smallest_size(lambda size: simulated_power(size, *study) >= f["power"], n)
    aim = t(
        "That gives {power} power to tell κ from {null}, in a two-sided test at α = {alpha}.",
        power=t.percent(f["power"]), null=t.number(f["null"], 2),
        alpha=t.number(alpha, _places(alpha, 3)),
    )  # fmt: skip
    if sides == 1:
        aim += " " + t(
            "That equals a one-sided test at α = {alpha}.",
            alpha=t.number(f["alpha"], _places(f["alpha"], 3)),
        )
    return n, aim, source


def _for_interval(f: Figures, t: Voice) -> tuple[int, str, str]:
    if f.keys() & {"yes1", "yes2", "sides"} or ("width" in f and f.keys() & {"low", "high"}):
        raise problem(Cause.BAD_PLAN)
    low, high, alpha = f.get("low", 0.0), f.get("high"), f["alpha"]
    if "low" not in f:
        low, high = f["kappa"] - f["width"] / 2, f["kappa"] + f["width"] / 2
    level, is_one_sided = t.percent(1 - alpha, _places(100 * alpha, 0)), high is None
    span = terms.span(kappa.Interval(low, min(high or 1, 1)), t, 3 if round(low * 1000) % 10 else 2)
    if high is not None and high >= 1 - 1e-9:  # No interval passes 1, so only its lower half binds.
        high, alpha = None, alpha / 2
    study = f["kappa"], low, high, f["prevalence"], _raters(f), alpha
    n, source = kappa.size_for_interval(*study), "Rotondi & Donner (2012)"
    spread = f["kappa"], f["prevalence"], _raters(f), f["alpha"]
    if "width" in f and simulated_width(n, *spread) > _TOLERATED_WIDTH * f["width"]:
        source = _overruled(source, n, t)
        n = smallest_size(lambda size: simulated_width(size, *spread) <= f["width"], n)
    chance = t.percent(round(kappa.chance_within(n, *study) * 20) / 20)
    if "width" in f:
        aim = t(
            "The {level} interval will typically be up to {width} wide.",
            level=level,
            width=t.number(f["width"], 2),
        )
    elif is_one_sided:
        aim = t(
            "The chance is about {chance} that the one-sided {level} lower limit will be above "
            "{low}.",
            chance=chance,
            level=level,
            low=t.number(low, 2),
        )
    else:
        aim = t(
            "The chance is about {chance} that the {level} interval will lie within this range: "
            "{span}.",
            chance=chance,
            level=level,
            span=span,
        )
    return n, aim, source


def _overruled(source: str, size: int, t: Voice) -> str:
    return t(
        "Found by simulation. The formula of {source} gives {count}, which is too few here.",
        source=source,
        count=size,
    )


def _places(value: float, fewest: int) -> int:
    """As many decimals as it was typed with."""
    return max(fewest, len(f"{value:.6f}".rstrip("0").partition(".")[2]))


def _raters(figures: Figures) -> int:
    if figures["raters"] % 1:
        raise problem(Cause.BAD_PLAN)
    return int(figures["raters"])
