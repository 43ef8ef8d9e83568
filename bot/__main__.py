"""The `kappa-bot` command. Each subcommand imports only what it needs, to start quickly."""

import argparse
import asyncio
import atexit
import gc
import io
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from bot import logs

if TYPE_CHECKING:
    from bot.settings import Settings


def main() -> int:
    # Work is spread over processes, and idle BLAS threads only slow their start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Workers reuse their large buffers: fresh pages took a fifth of a large file's time.
    os.environ.setdefault("MALLOC_MMAP_THRESHOLD_", str(32 << 20))
    os.environ.setdefault("MALLOC_TRIM_THRESHOLD_", str(128 << 20))
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # so that it shares that memory
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    arguments = _arguments()
    logs.configure()
    if arguments.version:
        from importlib.metadata import version

        print(version("kappa-bot"))
        return 0
    if arguments.command == "ask":
        gc.set_threshold(1_000_000)  # It answers once, so collecting only delays it.
        atexit.register(gc.freeze)
        from bot.adapters.terminal import ask

        text = " ".join(arguments.text)
        if text == "-" or not (text or arguments.file or sys.stdin.isatty()):
            text = sys.stdin.read()
        return asyncio.run(ask(text, arguments.file, arguments.lang, arguments.json))
    settings = _settings()
    if arguments.command == "doctor":
        from bot.adapters.telegram.doctor import doctor

        return asyncio.run(doctor(settings))
    if arguments.command == "run" or (arguments.command is None and settings.token):
        return _run(settings)
    from bot.adapters.terminal import chat
    from bot.i18n import voice
    from bot.preferences import language_of
    from bot.settings import local_database

    if arguments.command is None:
        t = voice(language_of(arguments.lang))
        print(t("TELEGRAM_BOT_TOKEN is not set, so this is the terminal chat."))
    chat(settings.database_url.get_secret_value() or local_database("terminal"), arguments.lang)
    return 0


def _arguments() -> argparse.Namespace:
    system = (os.environ.get("LC_ALL") or os.environ.get("LANG") or "").partition(".")[0]
    parser = argparse.ArgumentParser(
        prog="kappa-bot", description="Measure agreement between raters."
    )
    parser.set_defaults(lang=system)
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command")
    commands.add_parser("run", help="run the Telegram bot")
    commands.add_parser("doctor", help="check a deployment, and say what to change")
    chat = commands.add_parser("chat", help="chat in the terminal")
    ask = commands.add_parser("ask", help="one message, one reply")
    for command in (chat, ask):
        command.add_argument(
            "--lang", default=system, help="en, es, fr, it, pt_BR, pt_PT, de or ru"
        )
    ask.add_argument("--json", action="store_true", help="print every statistic as one JSON object")
    ask.add_argument("--file", action="append", default=[], type=Path, help="may be repeated")
    ask.add_argument("text", nargs="*", help="counts, ratings, options or a command; - reads stdin")
    # "-1,2,3,4" is data to be refused in words, not an unknown flag.
    return parser.parse_args(
        [f" {word}" if re.match(r"-[\d.]", word) else word for word in sys.argv[1:]]
    )


def _settings() -> "Settings":
    from pydantic import ValidationError

    from bot.settings import Settings

    try:
        return Settings()
    except ValidationError as invalid:
        reasons = (
            " ".join([*map(str.upper, map(str, e["loc"][:1])), e["msg"]]) for e in invalid.errors()
        )
        sys.exit(f"kappa-bot: {'; '.join(reasons)}")


def _run(settings: "Settings") -> int:
    if not settings.token:
        sys.exit(
            "kappa-bot: set TELEGRAM_BOT_TOKEN to the token from @BotFather, in the environment "
            "or in .env"
        )
    from bot.adapters.telegram.app import run
    from bot.adapters.telegram.sources import Fatal

    logs.configure(settings.log_level, settings.token, settings.webhook_secret.get_secret_value())
    try:
        asyncio.run(run(settings))
    except Fatal as fatal:
        sys.exit(f"kappa-bot: {fatal}")
    except Exception as bug:
        sys.exit(logs.trace(bug))
    return 0


if __name__ == "__main__":
    sys.exit(main())
