"""A resolution, loaded with its disputes and the decisions so far."""

from dataclasses import dataclass

from bot import resolution
from bot.conversation import jobs, working
from bot.conversation.turn import Turn
from bot.lab.decisions import Decision, Disputes
from bot.lab.round import Round
from bot.problems import Cause, problem
from bot.reply import Button, action
from bot.store.records import Recipe, Resolution

STEP = "d"  # the verb of its buttons, and its start link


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

    def require(self, place: int, label: int = 0) -> None:
        """Refuse a button that names no such item or label."""
        items = self.disputes.items
        if place >= len(items) or label >= len(items[place].categories):
            raise problem(Cause.EXPIRED)

    def button(self, label: str, step: str, *numbers: int) -> Button:
        return Button(label, action(STEP, self.record.id, step, ",".join(map(str, numbers))))

    async def decide(self, made: dict[int, Decision]) -> None:
        await self.turn.store.resolutions.decide(self.record.id, self.turn.request.user_id, made)
        self.decided = made | self.decided

    async def undo(self, places: list[int]) -> None:
        await self.turn.store.resolutions.undo(self.record.id, places)
        self.decided = {at: each for at, each in self.decided.items() if at not in places}


async def find(turn: Turn, id_: str) -> Resolution:
    if (record := await turn.store.resolutions.find(id_)) is None:
        raise problem(Cause.EXPIRED)
    return record


async def walk_of(turn: Turn, record: Resolution) -> Walk:
    recipe = await jobs.recipe(turn, record.recipe_id, record.chat_id)
    of = await turn.store.rounds.find(recipe.round_id) if recipe.round_id else None
    disputes = await disputes_of(turn, recipe)
    if disputes.digest != record.digest:
        raise problem(Cause.EXPIRED)
    return Walk(turn, record, recipe, of, disputes, await turn.store.resolutions.decided(record.id))


async def disputes_of(turn: Turn, recipe: Recipe) -> Disputes:
    known, key = turn.services.disputes, (recipe.id, turn.t.language)
    if (found := known.get(key)) is None:
        job = await jobs.job_of(turn, recipe)
        found = known[key] = await working.in_worker(
            turn, resolution.disputes, job, recipe.files, recipe.owners
        )
    return found


async def raters_of(turn: Turn, round_id: str | None) -> set[int]:
    return await turn.store.rounds.raters(round_id) if round_id else set()


async def volunteer(turn: Turn, record: Resolution) -> int:
    recipe = await jobs.recipe(turn, record.recipe_id, record.chat_id)
    if turn.request.user_id in await raters_of(turn, recipe.round_id):
        raise problem(Cause.NOT_A_THIRD_RATER)
    return turn.request.user_id
