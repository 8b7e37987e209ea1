"""The quick sorts, against NumPy's own."""

import numpy as np
import pytest

from selpref.arrays import distinct_keys, order_by


@pytest.mark.parametrize("largest", [3, 1_000, 2**62])
@pytest.mark.parametrize("length", [0, 1, 500])
def test_orders_and_distinct_keys_are_numpys(length, largest):
    random = np.random.default_rng(length)
    first, second = random.choice(random.integers(largest, size=20), (2, length))
    assert order_by(first, -second).tolist() == np.lexsort((-second, first)).tolist()
    expected = np.unique(first, return_index=True, return_inverse=True)
    assert [part.tolist() for part in distinct_keys(first)] == [part.tolist() for part in expected]
