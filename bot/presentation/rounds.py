"""What a round shows: its preview, its announcement, its codebook and its items."""

from collections.abc import Sequence

from bot.i18n import Voice, clip
from bot.lab.codebook import Question
from bot.lab.round import Item, Progress, Round
from bot.presentation import terms
from bot.reply import Block, aside, text, title

_MOST_PREVIEWED = 3
_MOST_LISTED = 60
_MEDIA_SIGNS = {"photo": "🖼", "document": "🖼", "video": "🎞", "audio": "🎧", "voice": "🎧"}
_LONGEST_PREVIEWED = 2500  # The codebook shares one message with the rest of the preview.


def name_of(of: Round, t: Voice) -> str:
    question = of.questions[0]
    return (
        f"{clip(question.text or ', '.join(question.categories), 36)} · {terms.items(of.size, t)}"
    )


def item_text(fields: Sequence[Sequence[str]], t: Voice) -> str:
    """The item's fields, each under its heading if there are several."""
    filled = [(heading, words) for heading, words in fields if words]
    if len(filled) == 1:
        return filled[0][1]
    return "\n\n".join(f"{clip(heading)}{t.colon}{words}" for heading, words in filled)


def definitions(question: Question, t: Voice) -> list[str]:
    return [f"{name}{t.colon}{meaning}" for name, meaning in question.defined()]


def codebook(of: Round, t: Voice, is_whole: bool = True) -> list[Block]:
    blocks = []
    for question in of.questions:
        listed = (" < " if question.is_ordered else ", ").join(question.categories)
        defined = (
            definitions(question, t)
            if is_whole
            else [clip(line, 80) for line in definitions(question, t)[:4]]
        )
        blocks.append(text(question.text, listed, *defined))
    return blocks


def summary(of: Round, t: Voice) -> list[str]:
    lines = [f"{q.text} {', '.join(q.categories)}".strip() for q in of.questions]
    if len(lines) == 1 and not of.questions[0].text:
        return [f"{terms.items(of.size, t)}{t.colon}{lines[0]}"]
    return [terms.items(of.size, t), *(clip(line, 400) for line in lines)]


def plan_line(of: Round, t: Voice) -> str:
    plan = of.plan
    if plan.is_paired:
        return t("Everyone rates every item, and each pair of raters gets its own result.")
    if not plan.each:
        return t("Everyone rates every item.")
    line = t("Each item goes to {each} of {seats} raters.", each=plan.each, seats=plan.seats)
    shared = t("Items that everyone rates: {count}.", count=plan.shared)
    return f"{line} {shared}" if plan.shared else line


def who_sees(of: Round, t: Voice) -> str:
    if of.plan.shares_names:
        return t("After the close, the whole group can see who gave which rating.")
    return t("Only the organiser will see who gave which rating.")


def preview(of: Round, items: Sequence[Item], carried: Sequence[str], t: Voice) -> list[Block]:
    def line(item: Item) -> str:
        sign = _MEDIA_SIGNS[item.media.kind] if item.media else "•"
        return f"{sign} {clip(item_text(item.fields, t), 120)}"

    shown = [*map(line, items[:_MOST_PREVIEWED]), "…" if items[_MOST_PREVIEWED:] else ""]
    people = t("Raters: {names}", names=list(carried)) if carried else ""
    adding = t("To add items, reply with text, a file, photos, audio or video.")
    return [
        title(t("Preview of the round")),
        text(terms.items(of.size, t), *shown),
        text(plan_line(of, t), who_sees(of, t), people),
        aside(adding),
        *codebook(of, t, is_whole=len(str(of.questions)) < _LONGEST_PREVIEWED),
    ]


def progress_line(standings: Sequence[Progress], t: Voice) -> str:
    return t(
        "Joined: {joined}. Finished: {finished}. Ratings: {ratings}.",
        joined=len(standings),
        finished=sum(each.is_finished for each in standings),
        ratings=sum(each.rated for each in standings),
    )


def behind(standings: Sequence[Progress], names: Sequence[str], t: Voice) -> Block:
    """How far each has come, the furthest behind first, and never what they answered."""
    ranked = sorted(
        zip(standings, names, strict=True), key=lambda each: (each[0].is_finished, each[0].rated)
    )
    lines = []
    for own, name in ranked[:_MOST_LISTED]:
        skipped = t("skipped: {count}", count=own.skipped)
        line = f"{'✓' if own.is_finished else '…'} {clip(name)}{t.colon}{own.rated}/{own.due}"
        lines.append(f"{line} ({skipped})" if own.skipped else line)
    return text(*lines, "…" if ranked[_MOST_LISTED:] else "")
