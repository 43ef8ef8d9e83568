"""Everyday scales in our languages, lowest step first. Words joined by / are one step."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from bot.reading.headers import plain

YES = frozenset(
    "yes y true t present positive pos + include included pass si sim s oui o vrai ja j wahr да д"
    " positivo positif positiv presente vero verdadero verdadeiro incluir".split()
)
NO = frozenset(
    "no n false f absent negative neg - exclude excluded fail nao non faux nein falsch нет н "
    "negativo negatif negativ ausente assente falso excluir".split()
)

_MOST_DIGITS = 12
_SCALES = """
none/no/absent/normal/nil, minimal/trace, very low, low/mild/slight/minor/weak/small, medium/moderate/mid/intermediate/average/middle, high/severe/marked/major/strong/large, very high/very severe/extreme/critical/profound
very poor/very bad/terrible, poor/bad, below average, fair/average/ok/okay/adequate/satisfactory/acceptable/moderate, above average, good, very good, excellent/great, outstanding
never, almost never, rarely/seldom, occasionally, sometimes, often/frequently, usually/very often, almost always, always
strongly disagree, disagree, somewhat disagree/slightly disagree, neutral/undecided/neither/neither agree nor disagree, somewhat agree/slightly agree, agree, strongly agree
very negative, negative, neutral, positive, very positive
very dissatisfied, dissatisfied, neutral, satisfied, very satisfied
very easy, easy, medium/moderate, hard/difficult, very hard/very difficult
beginner/novice, intermediate, advanced, expert
ninguno/ninguna/nulo/ausente/nada/normal, muy bajo/muy baja, bajo/baja/leve/ligero, medio/media/moderado/moderada, alto/alta/grave/severo/severa, muy alto/muy alta/muy grave
muy malo/muy mala, malo/mala/deficiente, regular/aceptable, bueno/buena, muy bueno/muy buena, excelente
nunca, casi nunca/raramente/rara vez, a veces/as vezes, a menudo/frecuentemente/frequentemente/muitas vezes, casi siempre/quase sempre, siempre/sempre
totalmente en desacuerdo/muy en desacuerdo, en desacuerdo, neutral/ni de acuerdo ni en desacuerdo, de acuerdo, totalmente de acuerdo/muy de acuerdo
negativo/negativa/negatif/negativ, neutro/neutra/neutral/neutre/neutrale, positivo/positiva/positif/positiv
nenhum/nenhuma/ausente/normal, muito baixo/muito baixa, baixo/baixa/leve/ligeiro/ligeira, medio/media/moderado/moderada, alto/alta/grave/severo/severa/elevado/elevada, muito alto/muito alta/muito grave
pessimo/muito mau/muito ruim, mau/ma/ruim/fraco/insuficiente, regular/razoavel/suficiente, bom/boa, muito bom/muito boa, otimo/excelente
discordo totalmente, discordo, discordo parcialmente, neutro/indiferente/nem concordo nem discordo, concordo parcialmente, concordo, concordo totalmente
aucun/aucune/absent/absente/nul/normal, tres faible, faible/leger/legere/bas/basse, moyen/moyenne/modere/moderee, eleve/elevee/fort/forte/severe/grave/haut/haute, tres eleve/tres elevee/tres fort
tres mauvais, mauvais/insuffisant/mediocre, passable/moyen, assez bien, bon/bien, tres bon/tres bien, excellent
jamais, rarement, parfois, souvent, toujours
pas du tout d'accord, pas d'accord, plutot pas d'accord, neutre, plutot d'accord, d'accord, tout a fait d'accord
nessuno/nessuna/assente/normale, molto basso/molto bassa, basso/bassa/lieve, medio/media/moderato/moderata, alto/alta/grave/severo/severa/elevato, molto alto/molto alta/molto grave
pessimo, insufficiente/scarso, sufficiente, discreto, buono, distinto/molto buono, ottimo, eccellente
mai, raramente, a volte/qualche volta/talvolta, spesso, sempre
fortemente in disaccordo/molto in disaccordo, in disaccordo, neutrale/neutro, d'accordo, molto d'accordo/completamente d'accordo
kein/keine/keiner/normal, sehr niedrig/sehr gering, niedrig/gering/leicht/schwach, mittel/massig/moderat/mittelschwer/mittelgradig, hoch/schwer/stark, sehr hoch/sehr schwer/sehr stark
ungenugend/sehr schlecht, mangelhaft/schlecht, ausreichend, befriedigend/mittel, gut, sehr gut, ausgezeichnet
nie, selten, manchmal/gelegentlich, oft/haufig, immer
stimme gar nicht zu/stimme uberhaupt nicht zu, stimme nicht zu/ablehnend, stimme eher nicht zu, neutral/teils teils, stimme eher zu, stimme zu/zustimmend, stimme voll zu/stimme voll und ganz zu
нет/отсутствует/норма, очень низкий/очень низкая, низкий/низкая/низкое/легкая/легкий/слабый/слабая, средний/средняя/среднее/умеренный/умеренная, высокий/высокая/высокое/тяжелая/тяжелый/сильный/сильная, очень высокий/очень высокая
очень плохо, плохо/неудовлетворительно, удовлетворительно/средне, хорошо, очень хорошо, отлично
никогда, редко, иногда, часто, всегда
полностью не согласен/совершенно не согласен, не согласен, скорее не согласен, нейтрально, скорее согласен, согласен, полностью согласен
негативный/отрицательный, нейтральный, позитивный/положительный
i, ii, iii, iv, v, vi
"""  # noqa: E501


def natural_order(forms: Sequence[str], declared: Iterable[Sequence[str]] = ()) -> list[str] | None:
    """The labels in order, if each is a different step of one known or declared scale."""
    bare = [_bare(word) for word in forms]
    own = ({_bare(word): step for step, word in enumerate(scale)} for scale in declared)
    for scale in (*own, *_known()):
        steps = [scale.get(word, -1) for word in bare]
        if -1 not in steps and len(set(steps)) == len(steps):
            return [word for _, word in sorted(zip(steps, forms, strict=True))]
    return None


def are_categories(forms: Sequence[str]) -> bool:
    """Whether these words can only be answers, and not the names of raters."""
    return are_answers(forms) or natural_order(forms) is not None


def are_answers(forms: Sequence[str]) -> bool:
    """Whether each is a word for yes or for no."""
    return all(_bare(word) in YES | NO for word in forms)


def yes_first(forms: Iterable[str]) -> list[str]:
    """Sorted with yes first, no second, and the rest by the alphabet, code 2 before code 10."""

    def place(word: str) -> tuple[bool, bool, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(_MOST_DIGITS), plain(word))
        return plain(word) not in YES, plain(word) not in NO, padded, word

    return sorted(forms, key=place)


def _bare(word: str) -> str:
    return plain(word).replace("_", " ")


@cache
def _known() -> list[dict[str, int]]:
    return [
        {
            plain(word): rank
            for rank, step in enumerate(line.split(", "))
            for word in step.split("/")
        }
        for line in _SCALES.strip().splitlines()
    ]
