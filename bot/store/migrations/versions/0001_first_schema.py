"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "cards",
        sa.Column("chat_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("message_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("source_id", sa.BigInteger()),
        sa.Column("recipe_id", sa.Text()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("chat_id", "message_id"),
    )
    op.create_index("ix_cards_expires", "cards", ["expires"])
    op.create_index("ix_cards_source", "cards", ["chat_id", "source_id"])
    op.create_index("ix_cards_user_id", "cards", ["user_id"])
    op.create_table(
        "dialogues",
        sa.Column("chat_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("state", sa.JSON()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("chat_id", "user_id"),
    )
    op.create_index("ix_dialogues_expires", "dialogues", ["expires"])
    op.create_table(
        "inbox",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("lane", sa.Text()),
        sa.Column("chat_id", sa.BigInteger()),
        sa.Column("request", sa.Text()),
        sa.Column("due", sa.Double()),
        sa.Column("attempts", sa.Integer()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_inbox_expires", "inbox", ["expires"])
    op.create_index("ix_inbox_lane", "inbox", ["lane", "id"])
    op.create_table(
        "quizzes",
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("chat_id", sa.BigInteger()),
        sa.Column("teacher_id", sa.BigInteger()),
        sa.Column("level", sa.Text()),
        sa.Column("seed", sa.BigInteger()),
        sa.Column("correct", sa.Integer()),
        sa.Column("language", sa.Text()),
        sa.Column("poll_id", sa.Text()),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("is_closed", sa.Boolean()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_quizzes_chat_id", "quizzes", ["chat_id"])
    op.create_index("ix_quizzes_expires", "quizzes", ["expires"])
    op.create_index("ix_quizzes_poll_id", "quizzes", ["poll_id"])
    op.create_table(
        "recipes",
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("chat_id", sa.BigInteger()),
        sa.Column("user_id", sa.BigInteger()),
        sa.Column("body", sa.JSON()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_recipes_expires", "recipes", ["expires"])
    op.create_index("ix_recipes_user_id", "recipes", ["user_id"])
    op.create_table(
        "rounds",
        sa.Column("id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("chat_id", sa.BigInteger()),
        sa.Column("thread_id", sa.BigInteger()),
        sa.Column("source_id", sa.BigInteger()),
        sa.Column("organiser_id", sa.BigInteger()),
        sa.Column("language", sa.Text()),
        sa.Column("categories", sa.JSON()),
        sa.Column("size", sa.Integer()),
        sa.Column("message_id", sa.BigInteger()),
        sa.Column("is_closed", sa.Boolean()),
        sa.Column("is_delivered", sa.Boolean()),
        sa.Column("has_news", sa.Boolean()),
        sa.Column("shown_at", sa.Double()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_rounds_chat_id", "rounds", ["chat_id"])
    op.create_index("ix_rounds_expires", "rounds", ["expires"])
    op.create_table(
        "seen",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_seen_expires", "seen", ["expires"])
    op.create_table(
        "settings",
        sa.Column("chat_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("value", sa.Text()),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("chat_id", "name"),
    )
    op.create_index("ix_settings_expires", "settings", ["expires"])
    op.create_table(
        "answers",
        sa.Column("quiz_id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("option", sa.Integer()),
        sa.ForeignKeyConstraint(["quiz_id"], ["quizzes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("quiz_id", "user_id"),
    )
    op.create_table(
        "items",
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("item", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", "item"),
    )
    op.create_table(
        "members",
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text()),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", "user_id"),
    )
    op.create_table(
        "ratings",
        sa.Column("round_id", sa.Text(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("item", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("category", sa.Integer()),
        sa.ForeignKeyConstraint(["round_id"], ["rounds.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("round_id", "user_id", "item"),
    )
