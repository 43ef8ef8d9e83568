"""The settling of disputes. Items and labels are kept by position, never by their words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import Connection, delete, select, update

from bot.lab.decisions import Decision, Way
from bot.store.database import Repository, transaction
from bot.store.records import Resolution
from bot.store.tables import ballots, decisions, resolutions, third_raters


class Resolutions(Repository):
    @transaction
    def open(self, db: Connection, new: Resolution) -> Resolution:
        """Store the resolution, or return the one that its card already has."""
        same = select(resolutions).filter_by(recipe_id=new.recipe_id, digest=new.digest)
        if row := db.execute(same).mappings().first():
            return Resolution(**row)
        db.execute(resolutions.insert(), asdict(new))
        return new

    @transaction
    def find(self, db: Connection, id_: str) -> Resolution | None:
        row = db.execute(select(resolutions).filter_by(id=id_)).mappings().first()
        return Resolution(**row) if row else None

    @transaction
    def choose(self, db: Connection, id_: str, way: str) -> None:
        db.execute(update(resolutions).filter_by(id=id_).values(way=way))
        db.execute(delete(third_raters).filter_by(resolution_id=id_))

    @transaction
    def third_rater(self, db: Connection, id_: str, volunteer: int | None = None) -> int | None:
        """The first volunteer gets the task."""
        if volunteer:
            row = {"resolution_id": id_, "user_id": volunteer}
            db.execute(self.insert(third_raters).on_conflict_do_nothing(), row)
        found: int | None = db.scalar(select(third_raters.c.user_id).filter_by(resolution_id=id_))
        return found

    @transaction
    def decided(self, db: Connection, id_: str) -> dict[int, Decision]:
        rows = db.execute(select(decisions).filter_by(resolution_id=id_))
        return {row.place: Decision(row.label, Way(row.way)) for row in rows}

    @transaction
    def decide(self, db: Connection, id_: str, user_id: int, made: Mapping[int, Decision]) -> None:
        """The first decision stands, so a double tap counts once."""
        rows = [
            {"resolution_id": id_, "place": place, "user_id": user_id, **asdict(decision)}
            for place, decision in made.items()
        ]
        if rows:
            db.execute(self.insert(decisions).on_conflict_do_nothing(), rows)

    @transaction
    def undo(self, db: Connection, id_: str, places: Sequence[int]) -> None:
        for table in (decisions, ballots):
            db.execute(delete(table).filter_by(resolution_id=id_).where(table.c.place.in_(places)))

    @transaction
    def vote(self, db: Connection, id_: str, place: int, user_id: int, label: int) -> set[int]:
        """A later vote replaces one's earlier. Returns who has voted."""
        self.put(db, ballots, resolution_id=id_, place=place, user_id=user_id, label=label)
        return set(db.scalars(select(ballots.c.user_id).filter_by(resolution_id=id_, place=place)))

    @transaction
    def votes(self, db: Connection, id_: str, place: int) -> Counter[int]:
        return Counter(
            db.scalars(select(ballots.c.label).filter_by(resolution_id=id_, place=place))
        )
