"""The bias-corrected and accelerated bootstrap over items (Efron 1987)."""

from statistics import NormalDist

import numpy as np

from kappa.arrays import ROUNDING_ERROR, Floats
from kappa.model import Model, Recomputed
from kappa.pooling import pooled

RESAMPLES = 2000


def bca(sample: Model | Recomputed, value: float, tail: float) -> tuple[float, float]:
    """Resamples in which the coefficient is undefined are left out."""
    values = _resampled(sample)
    values = values[np.isfinite(values)]
    spread = sample.frequency @ sample.influence**2
    if not len(values) or np.ptp(values) < ROUNDING_ERROR:
        return value, value
    below = (
        np.mean(values < value - ROUNDING_ERROR)
        + np.mean(abs(values - value) <= ROUNDING_ERROR) / 2
    )
    normal = NormalDist()
    bias = normal.inv_cdf(float(np.clip(below, 0.5 / RESAMPLES, 1 - 0.5 / RESAMPLES)))
    skew = sample.frequency @ sample.influence**3
    acceleration = float(skew / (6 * spread**1.5)) if spread > ROUNDING_ERROR else 0.0
    scores = [bias + normal.inv_cdf(share) for share in (tail, 1 - tail)]
    shares = [normal.cdf(bias + z / max(1 - acceleration * z, ROUNDING_ERROR)) for z in scores]
    low, high = np.quantile(values, shares)
    return float(low), float(high)


def _resampled(sample: Model | Recomputed) -> Floats:
    random = np.random.default_rng(0)
    n = round(sample.frequency.sum())
    if isinstance(sample, Model):
        form = pooled(sample)
        return form.values(random.multinomial(n, form.frequency / n, RESAMPLES).T.astype(float))
    draws = (random.multinomial(n, sample.frequency / n) for _ in range(RESAMPLES))
    return np.array([sample.statistic(draw.astype(float)) for draw in draws], dtype=float)
