"""Quantiles of a coefficient under a Dirichlet posterior, by quasi-Monte Carlo integration."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from kappa.arrays import Floats
from kappa.pooling import Form

_BITS = 12  # Each gamma distribution is cut into 2**12 equally likely slices.
_MIDDLES = (np.arange(2**_BITS) + 0.5) / 2**_BITS
_NODES = 512
_BATCH = 4096
_MOST_DRAWS = 1 << 19
_TOLERATED_ERROR = 0.001
_TOLERATED_SHARE = 0.006  # of the width
_FEW_DIMENSIONS = 9
_FEWEST_DIMENSIONS = 4  # those of a 2×2 table


def quantiles(form: Form, shares: Sequence[float]) -> Floats:
    """At these shares, lowest first. The same form gives the same answer."""
    slices = np.array([_gamma_slices(shape) for shape in form.frequency.tolist()])
    steps = _richtmyer_steps()[: len(slices), None]
    offsets = np.arange(len(slices), dtype=np.uint32)[:, None] << _BITS

    def batch(start: int) -> Floats:
        points = steps * np.arange(start + 1, start + 1 + _BATCH, dtype=np.uint32)
        points >>= 32 - _BITS
        points += offsets
        return form.values(slices.take(points))

    draws = _ordered(batch(0))
    needed = _draws_needed(draws, shares[0], len(slices)) if len(shares) == 2 else 4 * _BATCH
    if needed > _BATCH:
        draws = _ordered(np.concatenate([draws, *map(batch, range(_BATCH, needed, _BATCH))]))
    return _at(draws, shares)


def _draws_needed(pilot: Floats, tail: float, dimensions: int) -> int:
    """A quantile's error is √(tail / draws) over the density there."""
    near = _at(pilot, [tail / 2, 1.5 * tail, 1 - 1.5 * tail, 1 - tail / 2])
    sparsity = max(near[1] - near[0], near[3] - near[2]) / tail
    advantage = 8 if dimensions <= _FEWEST_DIMENSIONS else 2  # over random points, as measured
    tolerated = _TOLERATED_ERROR
    # Each draw costs more, and a wide interval needs fewer digits.
    if dimensions > _FEW_DIMENSIONS:
        tolerated = max(tolerated, _TOLERATED_SHARE * (near[2] - near[1]))
    return min(_MOST_DRAWS, int(tail * (sparsity / tolerated) ** 2 / advantage))


def _ordered(values: Floats) -> Floats:
    return np.sort(values[np.isfinite(values)])


def _at(ordered: Floats, shares: Sequence[float]) -> Floats:
    return ordered.take([int(share * len(ordered)) for share in shares], mode="clip")


@lru_cache(maxsize=256)  # The same counts recur across variables.
def _gamma_slices(shape: float) -> Floats:
    """A gamma distribution's quantiles, from its density in t = log(x / shape).

    SciPy's `gammaincinv` takes 45 times as long, and 110 ms to import.
    """
    lowest = max(-10 / math.sqrt(shape), -14 - math.log(shape))
    highest = math.log1p((5 * math.sqrt(shape) + 10) / shape)
    step = (highest - lowest) / (_NODES - 1)
    t = lowest + step * np.arange(_NODES)
    density = np.exp(shape * (t - np.expm1(t)))
    below = np.cumsum(np.append(density[0] / shape, (density[1:] + density[:-1]) / 2 * step))
    slices: Floats = np.interp(_MIDDLES * below[-1], below, shape * np.exp(t))
    return slices


@cache
def _richtmyer_steps() -> np.ndarray:
    """The fractional parts of the primes' square roots, as 32-bit fixed point.

    SciPy's sequences take 400 ms to import, which is as long as a whole `kappa-bot ask`.
    """
    primes = [n for n in range(2, 1200) if all(n % d for d in range(2, int(n**0.5) + 1))]
    return np.array([prime**0.5 % 1 * 2**32 for prime in primes]).astype(np.uint32)
