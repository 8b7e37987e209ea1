"""Dunning's log-likelihood ratio."""

from __future__ import annotations

import math

import numpy as np

from selpref.arrays import Floats
from selpref.jit import compiled


@compiled
def _cell(observed: float, expected: float) -> float:
    """One cell's share of the statistic. log1p keeps large, nearly equal counts exact."""
    if observed <= 0.0 or expected <= 0.0:
        return 0.0
    excess = (observed - expected) / expected
    return observed * (math.log1p(excess) if excess > -0.5 else math.log(observed / expected))


@compiled
def log_likelihood_ratio(k1: float, n1: float, k2: float, n2: float) -> float:
    """In bits, how unlikely it is that k1 of n1 and k2 of n2 come from one binomial.

    1 in 100 against 0 in 99,900 gives 19.9.
    """
    k2 = min(max(k2, 0.0), n2)  # a difference of fractional counts can stray past either end
    miss1, miss2 = max(n1 - k1, 0.0), n2 - k2
    hit_rate, miss_rate = (k1 + k2) / (n1 + n2), (miss1 + miss2) / (n1 + n2)
    hits = _cell(k1, n1 * hit_rate) + _cell(k2, n2 * hit_rate)
    misses = _cell(miss1, n1 * miss_rate) + _cell(miss2, n2 * miss_rate)
    return max(2.0 / math.log(2.0) * (hits + misses), 0.0)


@compiled
def signed_ratios(k1: Floats, n1: Floats, k2: Floats, n2: Floats) -> Floats:
    """The ratio for each row, negative where the first sample has the lower rate."""
    ratios = np.empty(len(k1))
    for row in range(len(k1)):
        ratio = log_likelihood_ratio(k1[row], n1[row], k2[row], n2[row])
        ratios[row] = -ratio if k1[row] * n2[row] < k2[row] * n1[row] else ratio
    return ratios
