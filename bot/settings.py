"""The operator's settings, from the environment or `.env`."""

import re
from pathlib import Path
from typing import Annotated, Literal, Self

from platformdirs import user_data_path
from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt, SecretStr, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

Ids = Annotated[
    frozenset[int],
    NoDecode,
    BeforeValidator(lambda ids: ids.replace(",", " ").split() if isinstance(ids, str) else ids),
]
_TELEGRAM = "https://api.telegram.org"
Port = Annotated[int, Field(gt=0, lt=65536)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_ignore_empty=True, extra="ignore", hide_input_in_errors=True
    )

    telegram_bot_token: SecretStr = SecretStr("")
    telegram_api_url: str = Field(default=_TELEGRAM, pattern="^https?://")
    database_url: SecretStr = SecretStr("")
    webhook_url: str = Field(default="", pattern="^$|^https?://")
    webhook_secret: SecretStr = SecretStr("")
    webhook_host: str = "0.0.0.0"
    port: Port = 8080
    health_host: str = "127.0.0.1"
    health_port: Port | None = None
    allowed_users: Ids = frozenset()
    allowed_chats: Ids = frozenset()
    user_messages_per_minute: PositiveInt = 300
    messages_per_second: PositiveInt = 30
    workers: int = Field(default=3, ge=2)
    worker_seconds: PositiveFloat = 60
    worker_megabytes: PositiveInt = 1500
    drain_seconds: PositiveFloat = 7
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.webhook_url and not re.fullmatch(
            r"[A-Za-z0-9_-]{1,256}", self.webhook_secret.get_secret_value()
        ):
            raise ValueError("WEBHOOK_URL needs a WEBHOOK_SECRET of letters, digits, _ and -")
        if not re.match(r"$|sqlite\b.*://|postgres.*://", self.database_url.get_secret_value()):
            raise ValueError("DATABASE_URL must start with sqlite:/// or postgresql://")
        return self

    @property
    def token(self) -> str:
        return self.telegram_bot_token.get_secret_value().strip()

    @property
    def database(self) -> str:
        return self.database_url.get_secret_value() or local_database("bot")

    @property
    def is_self_hosted(self) -> bool:
        return self.telegram_api_url.rstrip("/") != _TELEGRAM

    @property
    def spool(self) -> Path:
        """Where updates wait while the database is down."""
        return _data_folder() / f"waiting-{self.token.partition(':')[0]}.json"

    def allows(self, user_id: int, chat_id: int) -> bool:
        is_public = not (self.allowed_users or self.allowed_chats)
        return is_public or user_id in self.allowed_users or chat_id in self.allowed_chats


def _data_folder() -> Path:
    return user_data_path("kappa-bot", appauthor=False)


def local_database(name: str) -> str:
    folder = _data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return f"sqlite:///{folder / name}.sqlite3"
