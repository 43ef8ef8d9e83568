"""Jobs for a worker, in a module that it can import."""

import os
import time


def run_named(name, files):
    content = files[0].path.read_bytes()
    if name == "die":
        os._exit(1)
    if name == "overeat":
        return len(b"x" * (1 << 30))
    if name == "hang":
        time.sleep(60)
    return {}[content] if name == "fail" else content
