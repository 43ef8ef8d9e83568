"""Resolve: walk through a card's disputes in one message, and end with the final dataset."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from bot import resolution
from bot.conversation import jobs
from bot.conversation.turn import Place, Turn
from bot.lab.decisions import Decision, Dispute, Disputes, Way, clear_lead
from bot.lab.ratings import raters_among
from bot.lab.round import Round
from bot.presentation import disputes as shown
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, aside, in_rows, text, title
from bot.request import Kind
from bot.store.records import Recipe, Resolution

STEP = "d"  # also the start link
_WAYS = (Way.PERSON, Way.THIRD, Way.VOTE)


@dataclass
class Walk:
    """A resolution, with all that one of its steps needs."""

    turn: Turn
    record: Resolution
    recipe: Recipe
    round: Round | None
    disputes: Disputes
    decided: dict[int, Decision]
    is_blind: bool = False  # The user is the third rater.

    @property
    def place(self) -> int | None:
        return next((at for at in range(len(self.disputes.items)) if at not in self.decided), None)

    @property
    def skipped(self) -> list[int]:
        return [at for at, each in self.decided.items() if each.label is None]

    def button(self, label: str, step: str, *numbers: int) -> Button:
        return Button(label, action(STEP, self.record.id, step, ",".join(map(str, numbers))))

    async def decide(self, made: dict[int, Decision]) -> None:
        await self.turn.store.resolutions.decide(self.record.id, self.turn.request.user_id, made)
        self.decided = made | self.decided

    async def undo(self, places: list[int]) -> None:
        await self.turn.store.resolutions.undo(self.record.id, places)
        self.decided = {at: each for at, each in self.decided.items() if at not in places}


async def on_resolve(turn: Turn, recipe_id: str) -> None:
    request, recipe = turn.request, await jobs.recipe(turn, recipe_id)
    of = await turn.store.rounds.find(recipe.round_id) if recipe.round_id else None
    owner = of.organiser_id if of else recipe.user_id
    if not await turn.is_in_charge(owner, request.chat_id):
        return
    await turn.acknowledge()
    disputes = await _disputes(turn, recipe)
    new = Resolution(
        recipe.id,
        request.chat_id,
        request.thread_id,
        owner if owner > 0 else request.user_id,  # An anonymous admin has no private chat.
        turn.t.language,
        disputes.digest,
    )
    record = await turn.store.resolutions.open(new)
    await _show(await _walk(turn.as_message(), record))


async def on_link(turn: Turn, id_: str) -> None:
    """The third rater's way in, and the organiser's way out of a group's rate limit."""
    record = await _find(turn, id_)
    if (
        record.way == Way.THIRD
        and record.chat_id > 0
        and record.organiser_id != turn.request.user_id
    ):
        await turn.store.resolutions.third_rater(id_, await _volunteer(turn, record))
    await on_step(turn, id_, "show", "")


async def on_step(turn: Turn, id_: str, step: str, numbers: str) -> None:
    record, request = await _find(turn, id_), turn.request
    is_third = not request.is_group and request.user_id == await turn.store.resolutions.third_rater(
        id_
    )
    is_open_to_members = request.chat_id == record.chat_id and step in ("vote", "third")
    if step not in _STEPS or (is_third and step not in _BLIND_STEPS):
        raise problem(Cause.EXPIRED)
    if not (
        is_third
        or is_open_to_members
        or await turn.is_in_charge(record.organiser_id, record.chat_id)
    ):
        return
    if step not in ("vote", "third", "count", "private"):
        await turn.acknowledge()
    walk = replace(await _walk(turn, record), is_blind=is_third)
    given = [int(number) for number in numbers.split(",") if number]
    try:
        await _STEPS[step](walk, given)
    except (IndexError, ValueError):  # A button's data can be forged.
        raise problem(Cause.EXPIRED) from None


async def _find(turn: Turn, id_: str) -> Resolution:
    if (record := await turn.store.resolutions.find(id_)) is None:
        raise problem(Cause.EXPIRED)
    return record


async def _walk(turn: Turn, record: Resolution) -> Walk:
    recipe = await jobs.recipe(turn, record.recipe_id, record.chat_id)
    of = await turn.store.rounds.find(recipe.round_id) if recipe.round_id else None
    disputes = await _disputes(turn, recipe)
    if disputes.digest != record.digest:
        raise problem(Cause.EXPIRED)
    return Walk(turn, record, recipe, of, disputes, await turn.store.resolutions.decided(record.id))


async def _disputes(turn: Turn, recipe: Recipe) -> Disputes:
    known, key = turn.services.disputes, (recipe.id, turn.t.language)
    if (found := known.get(key)) is None:
        job = await jobs.job_of(turn, recipe)
        found = known[key] = await turn.in_worker(
            resolution.disputes, job, recipe.files, recipe.senders
        )
    return found


async def _raters(turn: Turn, round_id: str | None) -> set[int]:
    members = await turn.store.rounds.members(round_id) if round_id else []
    return {member.user_id for member in raters_among(members)}


async def _volunteer(turn: Turn, record: Resolution) -> int:
    recipe = await jobs.recipe(turn, record.recipe_id, record.chat_id)
    if turn.request.user_id in await _raters(turn, recipe.round_id):
        raise problem(Cause.NOT_A_THIRD_RATER)
    return turn.request.user_id


async def _show(walk: Walk, _: object = None, news: str = "") -> None:
    place, way = walk.place, walk.record.way
    if place is None and not walk.skipped:
        await _finish(walk)
    elif not way:
        await walk.turn.step(_who_decides(walk))
    elif way == Way.THIRD and not walk.is_blind:
        await walk.turn.step(_waiting(walk))
    elif place is None:
        await walk.turn.step(_only_skipped_are_left(walk))
    else:
        await walk.turn.step(await _dispute(walk, place, walk.disputes.items[place], news))


def _who_decides(walk: Walk) -> Reply:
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


def _waiting(walk: Walk) -> Reply:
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


def _ways_out(walk: Walk) -> list[list[Button]]:
    t = walk.turn.t
    finish = walk.button(t("Finish now"), "finish")
    if walk.is_blind:
        return [[finish]] if walk.place is None else []
    return [
        [walk.button(t("The majority for the rest"), "majority")],
        [walk.button(t("Who decides"), "way"), finish],
    ]


def _only_skipped_are_left(walk: Walk) -> Reply:
    t = walk.turn.t
    words = t(
        "Skipped items: {count}. If you finish now, they stay unresolved.", count=len(walk.skipped)
    )
    return Reply(
        [text(words)], [[walk.button(t("Go through the skipped ones"), "again")], *_ways_out(walk)]
    )


async def _dispute(walk: Walk, place: int, dispute: Dispute, news: str) -> Reply:
    turn, t, of = walk.turn, walk.turn.t, walk.round
    is_vote = walk.record.way == Way.VOTE and turn.request.is_group
    has_names = not (of and of.is_discreet and turn.request.is_group)
    items = await turn.store.rounds.items(of.id, name=dispute.about[0][1]) if of else []
    notes = await turn.store.rounds.notes_on(of.id, dispute.about[0][1]) if of else []
    told = (
        []
        if walk.is_blind
        else [text(*shown.ratings(dispute, has_names, t)), aside(*shown.notes(notes, has_names, t))]
    )
    media = items[0].media if items else None
    blocks = [
        aside(news),
        title(f"{place + 1}/{len(walk.disputes.items)}"),
        *shown.item(dispute, walk.is_blind, bool(media), t),
        *told,
    ]
    blocks += [aside(*shown.definitions(dispute, of, t))]
    labels = [
        walk.button(shown.label(name), "vote" if is_vote else "pick", place, at)
        for at, name in enumerate(dispute.categories)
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


async def _choose_way(walk: Walk, given: list[int]) -> None:
    way = _WAYS[given[0]].value if given else ""
    await walk.turn.store.resolutions.choose(walk.record.id, way)
    walk.record = replace(walk.record, way=way)
    await _show(walk)


async def _pick(walk: Walk, given: list[int]) -> None:
    place, label = given
    walk.disputes.items[place].categories[label]
    is_news = place not in walk.decided
    await walk.decide({place: Decision(label, Way.THIRD if walk.is_blind else Way.PERSON)})
    if is_news or walk.place is not None:  # A double tap on the last item sends one dataset.
        await _show(walk)


async def _skip(walk: Walk, given: list[int]) -> None:
    walk.disputes.items[given[0]]
    await walk.decide({given[0]: Decision(None, Way.UNRESOLVED)})
    await _show(walk)


async def _undo(walk: Walk, given: list[int]) -> None:
    """Undoing the majority undoes all that it decided."""
    is_majority = given[0] in walk.decided and walk.decided[given[0]].way is Way.MAJORITY
    await walk.undo(
        [at for at, each in walk.decided.items() if each.way is Way.MAJORITY]
        if is_majority
        else given[:1]
    )
    await _show(walk)


async def _again(walk: Walk, _: object) -> None:
    await walk.undo(walk.skipped)
    await _show(walk)


async def _majority(walk: Walk, _: object) -> None:
    await walk.undo(walk.skipped)
    majorities = {
        at: each.majority for at, each in enumerate(walk.disputes.items) if at not in walk.decided
    }
    await walk.decide(
        {at: Decision(label, Way.MAJORITY) for at, label in majorities.items() if label is not None}
    )
    ties = list(majorities.values()).count(None)
    await _show(walk, news=walk.turn.t("Ties, which have no majority: {count}.", count=ties))


async def _vote(walk: Walk, given: list[int]) -> None:
    """A vote edits nothing, so a large group stays within its limit."""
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
    if (raters := await _raters(turn, walk.recipe.round_id)) and raters <= voters:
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
    await _show(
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
    volunteer = await _volunteer(turn, record)
    if (
        record.way == Way.THIRD
        and await turn.store.resolutions.third_rater(record.id, volunteer) == volunteer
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
    reply = await turn.in_worker(resolution.dataset, work, recipe.files, recipe.senders)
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


_BLIND_STEPS = ("show", "pick", "skip", "undo", "again", "finish")
_STEPS: dict[str, Callable[[Walk, list[int]], Awaitable[None]]] = {
    "show": _show, "way": _choose_way, "pick": _pick, "skip": _skip, "undo": _undo, "again": _again,
    "majority": _majority, "vote": _vote, "count": _count, "third": _third, "private": _private,
    "finish": _finish,
}  # fmt: skip
