"""Time the first reply to each file in a folder, such as one of real files.

uv run python -m benchmarks.folder FOLDER
"""

import sys
from functools import partial
from pathlib import Path

import numpy as np

import bot.workers.warm  # noqa: F401
from benchmarks.timing import seconds, shown
from bot.pipeline import Job, answer
from bot.reading import LocalFile

paths = sorted(path for path in Path(sys.argv[1]).rglob("*") if path.is_file())
times = np.array([seconds(partial(answer, Job(), [LocalFile(p.name, p)])) for p in paths])
median, most, nearly_all = map(shown, np.quantile(times, [0.5, 0.9, 0.99]))
print(f"{len(paths)} files: half within {median}, 90% within {most}, 99% within {nearly_all}.")
for at in np.argsort(-times)[:5]:
    print(f"{shown(times[at])}: {paths[at].name}, {paths[at].stat().st_size:,} bytes")
