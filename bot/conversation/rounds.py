"""A round that has started: its message, joining it, who is behind, and its close."""

import asyncio
from collections.abc import Awaitable, Sequence
from dataclasses import replace

from bot.conversation import authority, calculate, rating, round_results
from bot.conversation.channel import Place
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.i18n import Voice, clip, voice
from bot.lab.round import Member, Progress, Round
from bot.people import names_of
from bot.presentation import rounds as shown
from bot.problems import Cause, problem
from bot.reply import Button, Reply, action, aside, text, title
from bot.store.records import HOUR, KEPT_DAYS, Recipe

JOIN, CLOSE, CLOSE_ANYWAY, BEHIND, REMIND = "join", "close", "closenow", "behind", "remind"
FILE, INVITATION, PROGRESS = "f", "j", "b"  # start links
PROGRESS_SECONDS = 15


async def find(turn: Turn, round_id: str) -> Round:
    found = await turn.store.rounds.find(round_id)
    if found is None:
        raise problem(Cause.EXPIRED)
    return found


async def on_join(turn: Turn, round_id: str) -> None:
    """Seat whoever tapped. Only a tap in the group itself shows that they belong to it."""
    request, found = turn.request, await find(turn, round_id)
    if found.chat_id != request.chat_id:
        await turn.notify(turn.t("Join with the button in the group first."))
    elif not await turn.store.rounds.join(found, _member(turn)):
        await turn.notify(turn.t("This round is closed."))
    elif request.is_group:
        await turn.acknowledge(start=rating.RATE + round_id)
    else:
        await turn.acknowledge()
        await rating.on_resume(turn.as_message(), round_id)


async def on_invitation(turn: Turn, round_id: str) -> None:
    """Tell a link's rater what is kept, before they join."""
    found, t = await find(turn, round_id), turn.t
    if not found.is_by_link:
        await turn.notify(t("Join with the button in the group first."))
    elif await turn.store.rounds.members(round_id, user_id=turn.request.user_id):
        await rating.on_resume(turn, round_id)
    elif await turn.store.rounds.join(found, _member(turn)):
        await rating.on_resume(turn, round_id, welcome=_notice(found, t))
    else:
        await turn.notify(t("This round is closed."))


async def on_behind(turn: Turn, round_id: str) -> None:
    found, t = await find(turn, round_id), turn.t
    if await authority.is_in_charge(turn, found.organiser_id, found.chat_id):
        standings = await turn.store.rounds.standings(found)
        names = names_of([each.member for each in standings])
        blocks = [
            title(shown.name_of(found, t)),
            text(shown.progress_line(standings, t)),
            shown.behind(standings, names, t),
        ]
        is_waiting = not found.is_closed and not all(each.is_finished for each in standings)
        remind = [[Button(t("Remind them"), action(REMIND, round_id))]] if is_waiting else []
        if await turn.channel.send(Place(turn.request.user_id), Reply(blocks, remind)):
            await (
                turn.notify(t("I sent it to you in private."))
                if turn.request.is_group
                else turn.acknowledge()
            )
        else:
            await turn.acknowledge(start=PROGRESS + round_id)


async def on_remind(turn: Turn, round_id: str) -> None:
    found, t = await find(turn, round_id), turn.t
    if not await authority.is_in_charge(turn, found.organiser_id, found.chat_id):
        return
    if found.is_closed or not await turn.store.rounds.may_remind(round_id, HOUR):
        await turn.notify(
            t("This round is closed.")
            if found.is_closed
            else t("I remind them at most once an hour.")
        )
        return
    await turn.acknowledge()
    late = [
        each.member for each in await turn.store.rounds.standings(found) if not each.is_finished
    ]
    reached = await invite(turn, found, late, is_reminder=True)
    await turn.send(
        Reply([text(t("Reminded: {reached} of {count}.", reached=reached, count=len(late)))])
    )


async def invite(turn: Turn, of: Round, members: Sequence[Member], is_reminder: bool) -> int:
    """Returns how many were reached."""

    def call(member: Member) -> Awaitable[object]:
        t = voice(member.language or of.language)
        words = (
            t("The organiser is waiting for your ratings.")
            if is_reminder
            else t("The next round has started.")
        )
        blocks = [
            title(words),
            text(*shown.summary(of, t)),
            aside("" if is_reminder else _notice(of, t)),
        ]
        return turn.channel.send(
            Place(member.user_id),
            Reply(blocks, [[Button(t("Rate"), action(rating.RESUME, of.id))]]),
        )

    return sum(map(bool, await asyncio.gather(*map(call, members))))


async def on_close(turn: Turn, round_id: str, is_sure: bool = False) -> None:
    found, t = await find(turn, round_id), turn.t
    if found.chat_id != turn.request.chat_id or found.is_delivered:
        await turn.notify(t("This round is closed."))
        return
    if not await authority.is_in_charge(turn, found.organiser_id, found.chat_id):
        return
    await turn.acknowledge()
    standings = await turn.store.rounds.standings(found)
    expected = max(len(standings), found.plan.seats, 2)
    unfinished = expected - sum(each.is_finished for each in standings)
    if is_sure or found.is_closed or not unfinished:
        await _close(turn, found)
        return
    question = t(
        "Raters who have not finished: {count} of {expected}. Nobody can rate after the close.",
        count=unfinished,
        expected=expected,
    )
    buttons = [
        Button(t("Close anyway"), action(CLOSE_ANYWAY, round_id)),
        Button(t("Who is behind"), action(BEHIND, round_id)),
    ]
    await turn.send(Reply([text(question)], [buttons]))


async def on_close_anyway(turn: Turn, round_id: str) -> None:
    await on_close(turn, round_id, is_sure=True)


async def on_file_link(turn: Turn, round_id: str) -> None:
    found = await find(turn, round_id)
    if await authority.is_in_charge(turn, found.organiser_id, found.chat_id):
        await _send_file(turn, found, turn.request.user_id)


async def progress_edits(services: Services) -> list[Awaitable[None]]:
    """One for each round with news. Each may wait on its own group's rate limit."""
    due = await services.store.rounds.take_news(PROGRESS_SECONDS) if services.store else []
    return [announce(services, changed) for changed in due]


async def announce(services: Services, of: Round) -> None:
    """Edit the round's message, or post it if there is none any more."""
    if services.store is None:
        return
    rounds, channel = services.store.rounds, services.channel
    reply = _message(of, await rounds.standings(of), channel.username)
    if not (of.message_id and await channel.edit(of.chat_id, of.message_id, reply)):
        if sent := await channel.send(Place(of.chat_id, of.thread_id), reply):
            await rounds.change(of.id, message_id=sent.message_id)
    elif not of.is_closed and (now := await rounds.find(of.id)) and now.is_closed:
        await announce(services, now)  # It closed while this edit waited its turn.


def _member(turn: Turn) -> Member:
    request = turn.request
    return Member(request.user_id, clip(request.user_name), request.handle, turn.own_language)


async def _close(turn: Turn, found: Round) -> None:
    await turn.store.rounds.change(found.id, is_closed=True)
    organiser = found.organiser_id if found.organiser_id > 0 else turn.request.user_id
    await _send_file(turn, found, organiser)
    if (raters := len(await turn.store.rounds.raters(found.id))) > 1:
        recipe = Recipe(found.chat_id, organiser, round_id=found.id, round_raters=raters)
        await calculate.present(turn.as_message(), recipe)
    else:
        await turn.send(
            Reply([text(turn.t("Fewer than two people rated, so there is nothing to compare."))])
        )
    # The button goes last, so that a close that failed half-way can be tried again.
    await announce(turn.services, replace(found, is_closed=True))
    await turn.store.rounds.change(found.id, is_delivered=True)


async def _send_file(turn: Turn, of: Round, user_id: int) -> None:
    words = turn.t("The round's ratings. Send me this file whenever you want the card again.")
    reply = Reply([text(words)], attachment=await round_results.workbook_of(turn, of.id))
    await turn.send_privately(user_id, reply, FILE + of.id)


def _notice(of: Round, t: Voice) -> str:
    kept = t(
        "You rate in private, and nobody sees another's ratings before the close. "
        "I keep the items, names and ratings for {days} days.",
        days=KEPT_DAYS,
    )
    return f"{kept} {shown.who_sees(of, t)}"


def _message(of: Round, standings: Sequence[Progress], username: str) -> Reply:
    t = voice(of.language)
    blocks = [
        title(t("This round is closed.") if of.is_closed else t("Blind rating round")),
        text(*shown.summary(of, t)),
        text(shown.progress_line(standings, t)),
    ]
    if of.is_closed:
        return Reply(blocks)
    if of.is_by_link:
        link = f"https://t.me/{username}?start={INVITATION}{of.id}"
        blocks.append(text(t("Send this link to your raters:"), link))
    buttons = [
        [Button(t("Join and rate"), action(JOIN, of.id))],
        [
            Button(t("Who is behind"), action(BEHIND, of.id)),
            Button(t("Close the round"), action(CLOSE, of.id)),
        ],
    ]
    return Reply([*blocks, aside(f"{shown.plan_line(of, t)} {_notice(of, t)}")], buttons)
