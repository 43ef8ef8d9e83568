"""The terminal: the same conversation, with numbered buttons and files by path."""

import asyncio
import json
import os
import re
import select
import shlex
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from itertools import count
from pathlib import Path

from bot.conversation import handle
from bot.conversation.channel import Place, Sent
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.i18n import voice
from bot.limits import MAX_FILE_BYTES
from bot.preferences import language_of
from bot.problems import Cause, problem
from bot.reply import Attachment, Button, Reply, printable
from bot.request import FileRef, Kind, Quoted, Request, Vote
from bot.workers import Workers


class Terminal:
    username = "kappa_bot"

    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.lone_files: set[str] = set()
        self.choices: list[Request | str] = []  # a request to make, or a text to print
        self.last_id = 0
        self.ids = count(time.time_ns() // 1000)  # Never those of an earlier chat's cards.

    async def send(self, place: Place, reply: Reply) -> Sent:
        self.last_id = next(self.ids)
        await self.edit(place.chat_id, self.last_id, reply)
        return Sent(self.last_id, poll_id=str(self.last_id))

    async def edit(self, chat_id: int, message_id: int, reply: Reply) -> bool:
        lines = [reply.plain()]
        if reply.attachment:
            lines.append(f"→ {_save(reply.attachment)}")
        offered = [(b.label, self._choice(b, message_id)) for row in reply.buttons for b in row]
        if reply.quiz:
            lines.append(reply.quiz.question)
            offered = [
                (label, Request(Kind.VOTE, vote=Vote(str(message_id), at)))
                for at, label in enumerate(reply.quiz.options)
            ]
        if offered or reply.awaits_text:
            self.choices = [choice for _, choice in offered]
            lines.append("  ".join(f"[{n}] {label}" for n, (label, _) in enumerate(offered, 1)))
        self.say(printable("\n\n".join(filter(None, lines))))
        return True

    async def delete(self, chat_id: int, message_id: int) -> None:
        pass

    async def announce_wait(self, place: Place, notice: str) -> Sent | None:
        print(notice, file=sys.stderr)
        return None

    async def answer_tap(self, request: Request, notice: str = "", start: str = "") -> None:
        if notice:
            self.say(notice)

    async def answer_inline(self, request: Request, results: Sequence[Reply], hint: str) -> None:
        self.say("\n\n".join(result.plain() for result in results) or hint)

    async def stop_poll(self, chat_id: int, message_id: int) -> None:
        self.choices = []

    async def is_admin(self, chat_id: int, user_id: int) -> bool:
        return True

    async def download(self, file: FileRef) -> bytes:
        return await asyncio.to_thread(_read, Path(file.id.rpartition("@")[0]))

    def working(self, place: Place) -> AbstractAsyncContextManager[None]:
        return nullcontext()

    def request(self, line: str) -> Request | str:
        """A button's number, paths with any options after them, or a message."""
        numbered = {str(number): choice for number, choice in enumerate(self.choices, 1)}
        if line in numbered:
            return numbered[line]
        files, words = _paths_in(line)
        # A terminal has no replies. Words refer to the last answer, and files start afresh
        # unless that answer asked for another rater's.
        names = {file.name for file in files}
        is_reply = (
            not files or words.startswith("/") or (self.lone_files and not names & self.lone_files)
        )
        quoted = Quoted(self.last_id, True) if is_reply else None
        return Request(text=words, files=files, message_id=next(self.ids), quoted=quoted)

    def note(self, turn: Turn) -> None:
        """Remember the files that gave no result by themselves."""
        names = {file.name for file in turn.request.files}
        self.lone_files = names if turn.status == "error" else set()

    def _choice(self, button: Button, message_id: int) -> Request | str:
        if button.action:
            return Request(Kind.TAP, action=button.action, message_id=message_id)
        return button.copy or Request(text=f"/start {button.start}")


async def ask(text: str, paths: Sequence[Path], language: str | None, as_json: bool) -> int:
    """One message and one reply, with nothing stored."""
    said: list[str] = []

    def say(words: str) -> None:
        if not as_json:  # A card does not wait for its workbook.
            _print(f"\n{words}" if said else words)
        said.append(words)

    terminal, workers = Terminal(say), Workers(size=1)
    if paths:
        workers.start()
    try:
        request = Request(text=text, files=tuple(map(_reference, paths)), language=language)
        if not text.strip() and not paths:
            request = replace(request, text="?")
        turn = await handle(Services(terminal, workers, wants_figures=as_json), request)
    finally:
        workers.stop()
    if as_json:
        result = {"status": turn.status, "text": "\n\n".join(said), "results": [], **turn.figures}
        _print(json.dumps(result, allow_nan=False))
    return int(turn.status != "result")


def _print(words: str) -> None:
    try:
        print(words, flush=True)
    except BrokenPipeError:  # A reader such as `head` has left, so later words must go nowhere.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def chat(database_url: str, language: str | None) -> None:
    from bot.store.store import Store

    terminal = Terminal(lambda words: _print(f"\n{words}"))
    workers, store = Workers(size=2), Store(database_url)
    services = Services(terminal, workers, store)
    t = voice(language_of(language))
    hint = t(
        "Type a message, a button's number or a file's path. End a line with \\ to go on. "
        "Ctrl-D quits."
    )
    with asyncio.Runner() as runner:
        try:
            runner.run(store.database.migrate())
            runner.run(store.expire())
            print(hint)
            line = "/start"
            while line not in ("/quit", "/exit"):
                request = terminal.request(line)
                if isinstance(request, str):
                    terminal.say(request)
                elif line:
                    terminal.note(runner.run(handle(services, replace(request, language=language))))
                print()
                line = _input()
        except (EOFError, KeyboardInterrupt):
            print()
        finally:
            workers.stop()
            store.database.close()


def _input() -> str:
    lines = [input("> ")]
    while lines[-1].endswith("\\") or _more_was_pasted():
        lines.append(input())
    return "\n".join(line.removesuffix("\\") for line in lines).strip()


def _more_was_pasted() -> bool:
    return (
        sys.platform != "win32"
        and sys.stdin.isatty()
        and bool(select.select([sys.stdin], [], [], 0.02)[0])
    )


def _paths_in(line: str) -> tuple[tuple[FileRef, ...], str]:
    if _is_file(line):
        return (_reference(Path(line)),), ""
    try:
        words = shlex.split(line, posix=sys.platform != "win32")
    except ValueError:
        return (), line
    paths = [word for word in words if _is_file(word)]
    rest = [re.sub(r"=(.* .*)", r'="\1"', word) for word in words if word not in paths]
    return tuple(_reference(Path(path)) for path in paths), " ".join(rest) if paths else line


def _is_file(word: str) -> bool:
    return "." in word and os.path.isfile(os.path.expanduser(word))  # noqa: PTH111, PTH113


def _reference(path: Path) -> FileRef:
    """The time of the last change is part of the id, so that an edited file is read again."""
    path = path.expanduser().absolute()
    status = path.stat() if path.is_file() else None
    return FileRef(
        f"{path}@{status and status.st_mtime_ns}", path.name, status.st_size if status else 0
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise problem(Cause.FILE_UNAVAILABLE) from error
    if len(content) > MAX_FILE_BYTES:
        raise problem(Cause.FILE_TOO_LARGE)
    return content


def _save(attachment: Attachment) -> Path:
    """Into the working folder, never over an existing file."""
    name = Path(attachment.name)
    paths = (name.with_stem(f"{name.stem}-{n}") if n > 1 else name for n in count(1))
    path = next(path for path in paths if not path.exists())
    path.write_bytes(attachment.content)
    return path.absolute()
