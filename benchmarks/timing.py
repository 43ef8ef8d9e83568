"""Timing and printing that the comparisons share."""

from statistics import median
from time import perf_counter


def seconds(call, repeats=1):
    started = perf_counter()
    for _ in range(repeats):
        call()
    return (perf_counter() - started) / repeats


def shown(time):
    scale, unit = (1, "s") if time >= 0.9995 else (1e3, "ms") if time >= 1e-3 else (1e6, "µs")
    return f"{time * scale:.3g} {unit}"


def print_row(work, peer, their_times, our_times):
    theirs, ours = median(their_times), median(our_times)
    print(
        f"| {work} | {peer} | {shown(theirs)} | {shown(ours)} | {theirs / ours:.1f}× |", flush=True
    )
