"""What the members of a rating round do."""

from tests.support.people import AT
from tests.support.running import settled


async def start_round(organiser, categories, items):
    listed = "\n".join(f"Answer {n}" for n in range(items))
    return await organiser.tap(
        await organiser.say(f"/round{AT} {', '.join(categories)}\n{listed}"), "Start"
    )


async def join(member, announcement):
    """The first item, in the member's private chat."""
    link = (await member.tap_for_answer(announcement, "Join and rate"))["url"]
    return await member.within(None).say(f"/start {link.partition('=')[2]}")


def item_of(screen):
    return int(screen.text.rpartition(" ")[2])


async def rate(member, screen, ratings, items):
    """Rate this many items by `ratings`, each time waiting for the next to appear."""
    for _ in range(items):
        before = screen.text
        member.press(screen, ratings[item_of(screen)])
        await member.telegram.until(lambda before=before: screen.text != before, 60)


async def close(organiser, announcement, app):
    """The round's card."""
    organiser.press(announcement, "Close the round")
    await settled(app)
    return organiser.heard[-1]
