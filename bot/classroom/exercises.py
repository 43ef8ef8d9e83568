"""Fresh questions. A calculation's wrong options are real slips, on either side of the key."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, cycle

import kappa
from bot.classroom.slips import Slip, wrong_answers

LEVELS = ("easy", "medium", "hard")
CALCULATION = "calculation"
# The concepts, and the questions on each.
CONCEPTS = {
    "value": ("label", "zero"),
    "paradox": ("paradox", "remedy"),
    "coefficient": ("two_raters", "ordered", "panel", "measured"),
    "interval": ("threshold", "narrower"),
}
_OPTIONS = 4
_APART = 0.025  # An option a hundredth away would test rounding, not understanding.
_LABELS = ("slight", "fair", "moderate", "substantial", "almost_perfect")
Counts = Sequence[Sequence[int]]
_LEAST_KAPPA = 0.1  # Nearer 0, the usual slips give almost the right answer.


@dataclass(frozen=True)
class Exercise:
    topic: str  # CALCULATION, or one of the questions in CONCEPTS
    options: Sequence[Sequence[str]]  # each a value or a key, and the name of its slip
    correct: int
    counts: Counts = ()
    figures: Sequence[float] = ()

    @property
    def concept(self) -> str | None:
        return next((name for name, topics in CONCEPTS.items() if self.topic in topics), None)

    def slip(self, option: int) -> Slip | None:
        name = self.options[option % len(self.options)][1]
        return Slip[name] if name else None


def calculation(level: str, chance: random.Random) -> Exercise:
    """The key's rank among the options is drawn first, so that no rank is a good guess."""
    below = chance.randrange(_OPTIONS)
    while (posed := _posed(fresh_table(level, chance), below, chance)) is None:
        pass
    return posed


def of_table(table: kappa.Table, chance: random.Random) -> Exercise | None:
    """None where κ is undefined, or the slips give too few other values."""
    ranks = chance.sample(range(_OPTIONS), _OPTIONS)
    return next(filter(None, (_posed(table, below, chance) for below in ranks)), None)


def concepts(chance: random.Random) -> Iterator[Exercise]:
    """Each concept in turn, and no question again before all have been asked."""
    decks = [
        chance.sample(topics, len(topics)) for topics in chance.sample([*CONCEPTS.values()], 4)
    ]
    order = [deck[at] for at in range(max(map(len, decks))) for deck in decks if at < len(deck)]
    return (_concept(topic, chance) for topic in cycle(order))


def fresh_table(level: str, chance: random.Random, step: int = 5) -> kappa.Table:
    """An easy one has 100 items, in multiples of `step`."""
    while True:
        if level == "easy":
            b, c, a = (
                chance.randrange(low, high + 1, step) for low, high in ((5, 15), (5, 15), (10, 60))
            )
            table = kappa.Table([[a, b], [c, 100 - a - b - c]])
        else:
            k = range(3 if level == "hard" else 2)
            table = kappa.Table(
                [[chance.randint(*((8, 60) if i == j else (1, 14))) for j in k] for i in k]
            )
        if (kappa.cohen(table).value or 0) >= _LEAST_KAPPA:
            return table


def _posed(table: kappa.Table, below: int, chance: random.Random) -> Exercise | None:
    right = kappa.cohen(table).value
    if right is None:
        return None
    wrong: dict[Slip, float] = {}
    for slip, value in wrong_answers(table):
        if value is not None and abs(value - right) > _APART and min(0, right - 0.3) < value <= 1:
            wrong.setdefault(slip, value)
    fitting = [
        three
        for three in combinations(wrong, _OPTIONS - 1)
        if sum(wrong[slip] < right for slip in three) == below
        and len({kappa.rounded(wrong[slip], 2) for slip in three}) == len(three)
    ]
    if not fitting:
        return None
    options = [(wrong[slip], slip.name) for slip in chance.choice(fitting)]
    shown = [(str(kappa.rounded(value, 2)), slip) for value, slip in [(right, ""), *options]]
    return _shuffled(CALCULATION, shown, chance, table.counts.tolist())


def _concept(topic: str, chance: random.Random) -> Exercise:
    """Its options are numbered as `presentation` words them, the right one first."""
    keys, figures = [str(at) for at in range(_OPTIONS)], []
    if topic == "label":
        band = chance.randrange(len(_LABELS))
        keys = [
            _LABELS[band],
            *chance.sample([*_LABELS[:band], *_LABELS[band + 1 :]], _OPTIONS - 1),
        ]
        figures = [(20 * band + chance.randint(4, 16)) / 100]
    elif topic in CONCEPTS["coefficient"]:
        keys = [topic, *(other for other in CONCEPTS["coefficient"] if other != topic)]
    elif topic == "threshold":
        value = chance.randint(63, 72)
        figures = [
            (value + shift) / 100 for shift in (0, -chance.randint(17, 22), chance.randint(12, 16))
        ]
    return _shuffled(topic, [(key, "") for key in keys], chance, figures=figures)


def _shuffled(
    topic: str,
    options: Sequence[Sequence[str]],
    chance: random.Random,
    counts: Counts = (),
    figures: Sequence[float] = (),
) -> Exercise:
    order = chance.sample(range(len(options)), len(options))
    return Exercise(topic, [options[at] for at in order], order.index(0), counts, figures)
