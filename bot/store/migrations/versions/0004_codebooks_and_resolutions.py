"""Rounds gain a codebook, a plan, fields, media and notes; disputes gain their decisions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    added: dict[str, dict[str, Any]] = {
        "rounds": {
            "questions": sa.JSON(),
            "plan": sa.JSON(),
            "previous_id": sa.Text(),
            "is_started": sa.Boolean(),
            "reminded_at": sa.Double(),
        },
        "items": {"fields": sa.JSON(), "media": sa.JSON(), "source_id": sa.BigInteger()},
        "members": {
            "handle": sa.Text(),
            "language": sa.Text(),
            "seat": sa.Integer(),
            "joined_at": sa.Double(),
        },
        "ratings": {"further": sa.JSON()},
    }
    for table, columns in added.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    _convert()
    op.drop_column("rounds", "categories")
    op.drop_column("items", "text")
    _create()


def _convert() -> None:
    db = op.get_bind()
    rounds = sa.table(
        "rounds",
        sa.column("id"),
        sa.column("is_started", sa.Boolean()),
        *(sa.column(name, sa.JSON()) for name in ("categories", "questions", "plan")),
    )
    for id_, categories in db.execute(sa.select(rounds.c.id, rounds.c.categories)).all():
        changes = {"questions": [{"categories": categories}], "plan": {}, "is_started": True}
        db.execute(rounds.update().where(rounds.c.id == id_).values(changes))
    array = "json_array" if db.dialect.name == "sqlite" else "json_build_array"
    op.execute(f"UPDATE items SET fields = {array}({array}('text', text))")
    op.execute("UPDATE members SET seat = 0, joined_at = 0")


def _create() -> None:
    def part_of(name: str, parent: str, is_key: bool = True) -> sa.Column[str]:
        reference = sa.ForeignKey(f"{parent}.id", ondelete="CASCADE")
        return sa.Column(name, sa.Text(), reference, primary_key=is_key)

    def key(name: str, kind: type[sa.Integer] = sa.Integer) -> sa.Column[int]:
        return sa.Column(name, kind(), primary_key=True, autoincrement=False)

    op.create_table(
        "notes",
        part_of("round_id", "rounds"),
        key("user_id", sa.BigInteger),
        key("item"),
        sa.Column("text", sa.Text()),
    )
    op.create_table(
        "resolutions",
        sa.Column("id", sa.Text(), primary_key=True),
        part_of("recipe_id", "recipes", is_key=False),
        sa.Column("chat_id", sa.BigInteger()),
        sa.Column("thread_id", sa.BigInteger()),
        sa.Column("organiser_id", sa.BigInteger()),
        sa.Column("language", sa.Text()),
        sa.Column("digest", sa.Text()),
        sa.Column("way", sa.Text()),
    )
    op.create_index("ix_resolutions_recipe_id", "resolutions", ["recipe_id"])
    op.create_table(
        "third_raters",
        part_of("resolution_id", "resolutions"),
        sa.Column("user_id", sa.BigInteger()),
    )
    op.create_table(
        "decisions",
        part_of("resolution_id", "resolutions"),
        key("place"),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("label", sa.Integer()),
        sa.Column("way", sa.Text()),
    )
    op.create_table(
        "ballots",
        part_of("resolution_id", "resolutions"),
        key("place"),
        key("user_id", sa.BigInteger),
        sa.Column("label", sa.Integer()),
    )
