"""The answer to one figure without its data: a coefficient's value, or a share of agreements."""

from bot.i18n import Voice
from bot.preferences import Preferences
from bot.presentation import terms
from bot.presentation.problems import TABLE
from bot.reading.prose.topics import Agreed, QuotedValue
from bot.reply import Reply, example, text, title


def explained(figure: QuotedValue | Agreed, preferences: Preferences, t: Voice) -> Reply:
    return _value(figure, preferences, t) if isinstance(figure, QuotedValue) else _agreed(figure, t)


def _value(figure: QuotedValue, preferences: Preferences, t: Voice) -> Reply:
    if abs(figure.value) > 1:
        return Reply([text(t("Kappa lies between −1 and 1, so that value holds a slip."))])
    heading = f"{'ICC' if figure.is_icc else 'κ'} = {t.number(figure.value, figure.places)}"
    scales = terms.usual_scales(figure.is_icc, preferences.scale)
    advice = t(
        "These labels are conventions. Report the value with its interval, the number of items "
        "and the percentage of agreement. Send me the counts or the ratings, and I give you all "
        "of them."
    )
    lines = (terms.label_line(figure.value, scale, t) for scale in scales)
    below = t("Below 0, the raters agree less than chance would.") if figure.value < 0 else ""
    return Reply([title(heading), text(*lines), text(below, advice)])


def _agreed(figure: Agreed, t: Voice) -> Reply:
    share = t.percent(figure.share, int(round(figure.share * 100, 6) % 1 > 0))
    needed = t(
        "Kappa also needs to know how often each rater said yes, to work out what chance alone "
        "would give. Send four counts: both yes, only the first, only the second, both no."
    )
    blocks = [title(t("Observed agreement: {share}.", share=share)), text(needed), example(TABLE)]
    if figure.counts:
        agreed, items = figure.counts
        fill = t("Or fill in how many items each rater called yes:")
        blocks += [text(fill), example(f"n={items} agree={agreed} yes1=… yes2=…")]
    return Reply(blocks)
