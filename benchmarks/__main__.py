"""Run us beside the peers, interleaved, and print ratios.

uv run --group benchmark python -m benchmarks
"""

import asyncio

from benchmarks import library, through_telegram

print("| Work | Peer | Peer's time | Ours | Ratio |\n|---|---|---|---|---|")
memory = asyncio.run(through_telegram.compare())
library.compare()
print(f"\n{memory}")
