"""The private temporary folders that hold users' files while a worker reads them."""

import shutil
import tempfile
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bot.problems import Cause, problem
from bot.reading import LocalFile

Upload = tuple[str, bytes]  # a file's name and content
_PREFIX = "kappa-bot-job-"


@contextmanager
def saved(uploads: Sequence[Upload], owners: Collection[int]) -> Iterator[list[LocalFile]]:
    """The folder names its owners, so that /forget finds one that a killed process left."""
    files: list[LocalFile] = []
    with ExitStack() as stack:
        try:
            if uploads:
                own = tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True)
                folder = Path(stack.enter_context(own))
                for owner in owners:
                    (folder / f"owner{owner}").touch()
            for at, (name, content) in enumerate(uploads):
                files.append(LocalFile(name, folder / str(at)))
                files[-1].path.write_bytes(content)
        except OSError as error:
            raise problem(Cause.STORE_DOWN) from error
        yield files


def erase_folders(owner: int) -> None:
    for folder in _folders():
        with suppress(OSError):
            if (folder / f"owner{owner}").exists():
                shutil.rmtree(folder)


def erase_abandoned_folders(older_than: float) -> None:
    for folder in _folders():
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > older_than:
                shutil.rmtree(folder)


def _folders() -> Iterator[Path]:
    return Path(tempfile.gettempdir()).glob(f"{_PREFIX}*")
