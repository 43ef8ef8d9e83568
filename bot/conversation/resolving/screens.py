"""What the one message of a resolution shows at each point."""

from bot.conversation.resolving.walk import STEP, Walk
from bot.lab.decisions import Dispute, Way
from bot.presentation import disputes as shown
from bot.reply import Button, Reply, aside, in_rows, text, title


def who_decides(walk: Walk) -> Reply:
    t = walk.turn.t
    labels = [
        t("One person"),
        t("A blind third rater"),
        *([t("A vote")] if walk.record.chat_id < 0 else []),
    ]
    rows = [[walk.button(label, "way", at)] for at, label in enumerate(labels)]
    count = len(walk.disputes.items) - len(walk.decided) + len(walk.skipped)
    return Reply(
        [text(t("Items in dispute: {count}. Who decides?", count=count))],
        [*rows, [walk.button(t("The majority for the rest"), "majority")]],
    )


def waiting(walk: Walk) -> Reply:
    t, record = walk.turn.t, walk.record
    blocks = [
        text(
            t(
                "A third rater decides in private, and sees nobody's ratings. "
                "Decided: {done} of {count}.",
                done=len(walk.decided) - len(walk.skipped),
                count=len(walk.disputes.items),
            )
        )
    ]
    rows = [[walk.button(t("I will be the third rater"), "third")]] if record.chat_id < 0 else []
    if record.chat_id > 0:
        link = f"https://t.me/{walk.turn.channel.username}?start={STEP}{record.id}"
        blocks.append(text(t("Send this link to the third rater:"), link))
    return Reply(blocks, [*rows, *_ways_out(walk)])


def only_skipped_are_left(walk: Walk) -> Reply:
    t = walk.turn.t
    words = t(
        "Skipped items: {count}. If you finish now, they stay unresolved.", count=len(walk.skipped)
    )
    return Reply(
        [text(words)], [[walk.button(t("Go through the skipped ones"), "again")], *_ways_out(walk)]
    )


async def dispute(walk: Walk, place: int, disputed: Dispute, news: str) -> Reply:
    turn, t, of = walk.turn, walk.turn.t, walk.round
    is_vote = walk.record.way == Way.VOTE and turn.request.is_group
    has_names = not (of and of.is_discreet and turn.request.is_group)
    items = await turn.store.rounds.items(of.id, name=disputed.about[0][1]) if of else []
    notes = await turn.store.rounds.notes_on(of.id, disputed.about[0][1]) if of else []
    told = (
        []
        if walk.is_blind
        else [
            text(*shown.ratings(disputed, has_names, t)),
            aside(*shown.notes(notes, has_names, t)),
        ]
    )
    media = items[0].media if items else None
    blocks = [
        aside(news),
        title(f"{place + 1}/{len(walk.disputes.items)}"),
        *shown.item(disputed, walk.is_blind, bool(media), t),
        *told,
    ]
    blocks += [aside(*shown.definitions(disputed, of, t))]
    labels = [
        walk.button(shown.label(name), "vote" if is_vote else "pick", place, at)
        for at, name in enumerate(disputed.categories)
    ]
    earlier = [at for at in walk.decided if at < place]
    moves = [walk.button(t("‹ Undo"), "undo", max(earlier))] if earlier else []
    rows = [
        *in_rows(labels, 2),
        [walk.button(t("Count the votes"), "count", place)] if is_vote else [],
        [*moves, walk.button(t("Skip ›"), "skip", place)],
        *_ways_out(walk),
    ]
    if turn.request.is_group and not is_vote:
        rows.append([walk.button(t("Go on in private"), "private")])
    return Reply(blocks, rows, media=media)


def _ways_out(walk: Walk) -> list[list[Button]]:
    t = walk.turn.t
    finish = walk.button(t("Finish now"), "finish")
    if walk.is_blind:
        return [[finish]] if walk.place is None else []
    return [
        [walk.button(t("The majority for the rest"), "majority")],
        [walk.button(t("Who decides"), "way"), finish],
    ]
