"""Jobs for a worker, in a module that it can import."""

import mmap
import os
import time

HOARD = []


def run_named(name, files):
    content = files[0].path.read_bytes()
    if name == "die":
        os._exit(1)
    if name == "overeat":
        HOARD.append(b"x" * (400 << 20))
        time.sleep(60)
    if name == "reserve":
        return len(mmap.mmap(-1, 2 << 30))
    if name == "hoard":
        HOARD.append(b"x" * (130 << 20))
        time.sleep(0.1)
    while name == "spin":
        pass
    if name == "dawdle":
        time.sleep(0.2)
        return os.getpid()
    if name == "lose":
        files[0].path.with_name("absent").read_bytes()
    if name == "hold":
        return (byte for byte in content)
    if name == "hang":
        time.sleep(60)
    return {}[content] if name == "fail" else content
