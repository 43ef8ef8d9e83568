"""Anonymous admins' proofs, digests of editable messages, notices of erasure, copies of cards."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    columns: dict[str, list[sa.schema.SchemaItem]] = {
        "proofs": [
            sa.Column("chat_id", sa.BigInteger(), primary_key=True, autoincrement=False),
            sa.Column("user_id", sa.BigInteger(), primary_key=True, autoincrement=False),
            sa.Column("code", sa.Text()),
        ],
        "versions": [
            sa.Column("chat_id", sa.BigInteger(), primary_key=True, autoincrement=False),
            sa.Column("message_id", sa.BigInteger(), primary_key=True, autoincrement=False),
            sa.Column("user_id", sa.BigInteger()),
            sa.Column("digest", sa.Text()),
        ],
        "erasures": [sa.Column("id", sa.Text(), primary_key=True)],
    }
    for name, own in columns.items():
        op.create_table(name, *own, sa.Column("expires", sa.Double(), nullable=False))
        op.create_index(f"ix_{name}_expires", name, ["expires"])
    op.add_column("cards", sa.Column("beside", sa.BigInteger()))
    op.add_column("cards", sa.Column("tap", sa.Text()))
