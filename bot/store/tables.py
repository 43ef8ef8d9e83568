"""The schema. Any change here needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
)

metadata = MetaData()


def _key(name: str, kind: Any = BigInteger) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def _part_of(name: str, parent: str) -> Column[str]:
    return Column(name, Text, ForeignKey(f"{parent}.id", ondelete="CASCADE"), primary_key=True)


def _expiring(name: str, *columns: Any) -> Table:
    return Table(name, metadata, *columns, Column("expires", Double, nullable=False, index=True))


settings = _expiring("settings", _key("chat_id"), _key("name", Text), Column("value", Text))
recipes = _expiring(
    "recipes",
    _key("id", Text),
    Column("chat_id", BigInteger),
    Column("user_id", BigInteger, index=True),
    Column("body", JSON),
)
senders = Table(
    "senders",
    metadata,
    _part_of("recipe_id", "recipes"),
    _key("user_id"),
    Index("ix_senders_user_id", "user_id"),
)
cards = _expiring(
    "cards",
    _key("chat_id"),
    _key("message_id"),
    Column("user_id", BigInteger, index=True),
    Column("source_id", BigInteger),
    Column("recipe_id", Text),
    Column("beside", BigInteger),
    Column("tap", Text),
    Index("ix_cards_source", "chat_id", "source_id"),
)
dialogues = _expiring("dialogues", _key("chat_id"), _key("user_id"), Column("state", JSON))
rounds = _expiring(
    "rounds",
    _key("id", Text),
    Column("chat_id", BigInteger, index=True),
    Column("thread_id", BigInteger),
    Column("source_id", BigInteger),
    Column("organiser_id", BigInteger),
    Column("language", Text),
    Column("questions", JSON),
    Column("plan", JSON),
    Column("previous_id", Text),
    Column("is_started", Boolean),
    Column("reminded_at", Double),
    Column("size", Integer),
    Column("message_id", BigInteger),
    Column("is_closed", Boolean),
    Column("is_delivered", Boolean),
    Column("has_news", Boolean),
    Column("shown_at", Double),
)
items = Table(
    "items",
    metadata,
    _part_of("round_id", "rounds"),
    _key("item", Integer),
    Column("name", Text),
    Column("fields", JSON),
    Column("media", JSON),
    Column("source_id", BigInteger),  # the message that brought it
)
members = Table(
    "members",
    metadata,
    _part_of("round_id", "rounds"),
    _key("user_id"),
    Column("name", Text),
    Column("handle", Text),
    Column("language", Text),
    Column("seat", Integer),
    Column("joined_at", Double),
)
ratings = Table(
    "ratings",
    metadata,
    _part_of("round_id", "rounds"),
    _key("user_id"),
    _key("item", Integer),
    Column("category", Integer),  # NULL for a skipped item
    Column("further", JSON),  # the categories for the questions after the first
)
notes = Table(
    "notes",
    metadata,
    _part_of("round_id", "rounds"),
    _key("user_id"),
    _key("item", Integer),
    Column("text", Text),
)
resolutions = Table(
    "resolutions",
    metadata,
    _key("id", Text),
    Column("recipe_id", Text, ForeignKey("recipes.id", ondelete="CASCADE"), index=True),
    Column("chat_id", BigInteger),
    Column("thread_id", BigInteger),
    Column("organiser_id", BigInteger),
    Column("language", Text),
    Column("digest", Text),
    Column("way", Text),
)
third_raters = Table(
    "third_raters",
    metadata,
    _part_of("resolution_id", "resolutions"),
    Column("user_id", BigInteger),
)
decisions = Table(
    "decisions",
    metadata,
    _part_of("resolution_id", "resolutions"),
    _key("place", Integer),
    Column("user_id", BigInteger),
    Column("label", Integer),
    Column("way", Text),
)
ballots = Table(
    "ballots",
    metadata,
    _part_of("resolution_id", "resolutions"),
    _key("place", Integer),
    _key("user_id"),
    Column("label", Integer),
)
lessons = _expiring(
    "lessons",
    _key("id", Text),
    Column("chat_id", BigInteger, index=True),
    Column("thread_id", BigInteger),
    Column("source_id", BigInteger),
    Column("teacher_id", BigInteger),
    Column("language", Text),
    Column("setting", JSON),
    Column("is_closed", Boolean),
)
questions = Table(
    "questions",
    metadata,
    _key("id", Text),
    Column("lesson_id", Text, ForeignKey("lessons.id", ondelete="CASCADE"), index=True),
    Column("number", Integer),
    Column("exercise", JSON),
    Column("poll_id", Text, index=True),
    Column("message_id", BigInteger),
    Column("asked_at", Double),
    Column("due", Double, index=True),  # when its timer ends, or a close that was cut short
    Column("is_closing", Boolean),
    Column("is_closed", Boolean),
)
votes = Table(
    "votes",
    metadata,
    _part_of("question_id", "questions"),
    _key("user_id"),
    Column("name", Text),
    Column("handle", Text),
    Column("option", Integer),
)
homework = Table(
    "homework",
    metadata,
    _part_of("lesson_id", "lessons"),
    _key("user_id"),
    Column("name", Text),
    Column("handle", Text),
    Column("counts", JSON),
    Column("attempts", JSON),
)
inbox = _expiring(
    "inbox",
    _key("id"),
    Column("lane", Text),
    Column("chat_id", BigInteger),
    Column("request", Text),
    Column("due", Double),
    Column("attempts", Integer),
    Index("ix_inbox_lane", "lane", "id"),
)
seen = _expiring("seen", _key("id"))
proofs = _expiring(
    "proofs",
    _key("chat_id"),
    _key("user_id"),
    Column("code", Text),  # NULL once it is proven
)
versions = _expiring(
    "versions",
    _key("chat_id"),
    _key("message_id"),
    Column("user_id", BigInteger),
    Column("digest", Text),
)
erasures = _expiring(
    "erasures", _key("id", Text)
)  # They tell other replicas to empty their caches.
