"""What each button of a resolution does."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot import resolution
from bot.conversation import cards, jobs, working
from bot.conversation.channel import Place
from bot.conversation.resolving import screens
from bot.conversation.resolving.walk import (
    STEP,
    Walk,
    raters_of,
    volunteer,
)
from bot.lab.decisions import Decision, Way, clear_lead
from bot.presentation import disputes as shown
from bot.reply import Button, Reply, aside, text
from bot.request import Kind

_WAYS = (Way.PERSON, Way.THIRD, Way.VOTE)


async def show(walk: Walk, _: object = None, news: str = "") -> None:
    place, way = walk.place, walk.record.way
    if place is None and not walk.skipped:
        await _finish(walk)
    elif not way:
        question = screens.who_decides(walk)
        await walk.turn.step(replace(question, blocks=[text(news), *question.blocks]))
    elif way == Way.THIRD and not walk.is_blind:
        await walk.turn.step(screens.waiting(walk))
    elif place is None:
        await walk.turn.step(screens.only_skipped_are_left(walk))
    else:
        await walk.turn.step(await screens.dispute(walk, place, walk.disputes.items[place], news))


async def _choose_way(walk: Walk, given: list[int]) -> None:
    way = _WAYS[given[0]].value if given else ""
    await walk.turn.store.resolutions.choose(walk.record.id, way)
    walk.record = replace(walk.record, way=way)
    await show(walk)


async def _pick(walk: Walk, given: list[int]) -> None:
    place, label = given
    walk.require(place, label)
    is_news = place not in walk.decided
    await walk.decide({place: Decision(label, Way.THIRD if walk.is_blind else Way.PERSON)})
    if is_news or walk.place is not None:  # A double tap on the last item sends one dataset.
        await show(walk)


async def _skip(walk: Walk, given: list[int]) -> None:
    walk.require(given[0])
    await walk.decide({given[0]: Decision(None, Way.UNRESOLVED)})
    await show(walk)


async def _undo(walk: Walk, given: list[int]) -> None:
    """Take back one decision, or all those of the majority if it is one of them."""
    is_majority = given[0] in walk.decided and walk.decided[given[0]].way is Way.MAJORITY
    await walk.undo(
        [at for at, each in walk.decided.items() if each.way is Way.MAJORITY]
        if is_majority
        else given[:1]
    )
    await show(walk)


async def _again(walk: Walk, _: object) -> None:
    await walk.undo(walk.skipped)
    await show(walk)


async def _majority(walk: Walk, _: object) -> None:
    await walk.undo(walk.skipped)
    majorities = {
        at: each.majority for at, each in enumerate(walk.disputes.items) if at not in walk.decided
    }
    await walk.decide(
        {at: Decision(label, Way.MAJORITY) for at, label in majorities.items() if label is not None}
    )
    ties = list(majorities.values()).count(None)
    await show(walk, news=walk.turn.t("Ties, which have no majority: {count}.", count=ties))


async def _vote(walk: Walk, given: list[int]) -> None:
    """Record a vote. It edits no message, so a large group stays within its limit."""
    turn, (place, label) = walk.turn, given
    name = walk.disputes.items[place].categories[label]
    if walk.record.way != Way.VOTE or place != walk.place:
        await turn.notify(turn.t("The vote on that item is over."))
        return
    voters = await turn.store.resolutions.vote(walk.record.id, place, turn.request.user_id, label)
    await turn.notify(
        turn.t(
            "Your vote: {name}. Votes so far: {count}.", name=shown.label(name), count=len(voters)
        )
    )
    if (raters := await raters_of(turn, walk.recipe.round_id)) and raters <= voters:
        await _count(walk, [place], is_asked=False)


async def _count(walk: Walk, given: list[int], is_asked: bool = True) -> None:
    turn, place = walk.turn, given[0]
    votes = await turn.store.resolutions.votes(walk.record.id, place)
    if (label := clear_lead(votes)) is None:
        if is_asked:
            await turn.notify(
                turn.t("No label leads yet. Wait for another vote, or skip the item.")
            )
        return
    await turn.acknowledge()
    await walk.decide({place: Decision(label, Way.VOTE)})
    name = shown.label(walk.disputes.items[place].categories[label])
    await show(
        walk,
        news=turn.t(
            "The last vote: {name}, {votes} of {count}.",
            name=name,
            votes=votes[label],
            count=votes.total(),
        ),
    )


async def _third(walk: Walk, _: object) -> None:
    turn, record = walk.turn, walk.record
    user_id = await volunteer(turn, record)
    if (
        record.way == Way.THIRD
        and await turn.store.resolutions.third_rater(record.id, user_id) == user_id
    ):
        await turn.acknowledge(start=STEP + record.id)
    else:
        await turn.notify(turn.t("Someone else is the third rater."))


async def _private(walk: Walk, _: object) -> None:
    await walk.turn.acknowledge(start=STEP + walk.record.id)


async def _finish(walk: Walk, _: object = None) -> None:
    """Named ratings go to a group only if it has them already, or the round said so."""
    turn, record, recipe = walk.turn, walk.record, walk.recipe
    own = turn.speaking(record.language) if walk.is_blind else turn
    work = await jobs.job_of(own, recipe), walk.decided
    reply = await working.in_worker(turn, resolution.dataset, work, recipe.files, recipe.owners)
    undo = [walk.button(turn.t("‹ Undo"), "undo", max(walk.decided))] if walk.decided else []
    done = (
        turn.t("That was the last item. Thank you! The organiser gets the result.")
        if walk.is_blind
        else turn.t("Resolved.")
    )
    if turn.request.kind is Kind.TAP or walk.is_blind:
        await turn.step(Reply([text(done)], [undo]))
    home = Place(record.chat_id, record.thread_id)
    if walk.round is None or not walk.round.is_discreet:
        await turn.channel.send(home if walk.is_blind else turn.place, reply)
        return
    is_sent = await turn.channel.send(Place(record.organiser_id), reply)
    link = [] if is_sent else [Button(own.t("Get it in private"), start=STEP + record.id)]
    if turn.request.is_group or walk.is_blind:
        await turn.channel.send(
            home, Reply([*reply.blocks, aside(own.t("The organiser gets the file."))], [link])
        )


async def _finish_now(walk: Walk, _: object) -> None:
    if not await cards.repeats_noted_tap(walk.turn):
        await _finish(walk)
        await cards.note_tap(walk.turn)


@dataclass(frozen=True)
class Move:
    """A button's work, and who besides the organiser may tap it."""

    run: Callable[[Walk, list[int]], Awaitable[None]]
    is_for_third_rater: bool = False
    is_for_members: bool = False
    answers_its_tap: bool = False


STEPS = {
    "show": Move(show, is_for_third_rater=True),
    "pick": Move(_pick, is_for_third_rater=True),
    "skip": Move(_skip, is_for_third_rater=True),
    "undo": Move(_undo, is_for_third_rater=True),
    "again": Move(_again, is_for_third_rater=True),
    "finish": Move(_finish_now, is_for_third_rater=True),
    "way": Move(_choose_way),
    "majority": Move(_majority),
    "vote": Move(_vote, is_for_members=True, answers_its_tap=True),
    "third": Move(_third, is_for_members=True, answers_its_tap=True),
    "count": Move(_count, answers_its_tap=True),
    "private": Move(_private, answers_its_tap=True),
}
