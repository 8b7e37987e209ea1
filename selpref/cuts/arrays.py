"""The arrays that the compiled passes take and return. This module does not load Numba."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from selpref.arrays import Flags, Floats, Ints, spans
from selpref.taxonomy.tree import Tree


class Shape(NamedTuple):
    """A tree, by node."""

    parent: Ints
    depth: Ints
    is_rest: Ints
    child_offsets: Ints
    children: Ints

    @classmethod
    def of(cls, tree: Tree) -> Shape:
        return cls(tree.parent, tree.depth, tree.is_rest.view(np.int8), *tree.children)


class Spread(NamedTuple):
    """Filler `i` gives `shares[j]` of its count to `leaves[j]`, for `j` from `offsets[i]` to `offsets[i + 1]`."""

    offsets: Ints
    leaves: Ints
    shares: Floats

    def of(self, filler: Ints) -> tuple[Ints, Ints]:
        """Each leaf of these fillers, as (position in `filler`, `j`). The filler -1 has none."""
        starts = self.offsets[filler]
        return spans(starts, np.maximum(self.offsets[filler + 1] - starts, 0))


class Samples(NamedTuple):
    """Group `g` has the rows `offsets[g]` to `offsets[g + 1]`, whose counts sum to `size[g]`."""

    offsets: Ints
    filler: Ints
    count: Floats  # type: ignore[assignment]
    size: Floats

    @classmethod
    def of(cls, starts: Ints, filler: Ints, count: Floats) -> Samples:
        """Copies, so that the compiled code always meets the same types."""
        count = np.array(count, np.float64)
        size = np.rint(np.add.reduceat(count, starts))  # whole counts, divided among senses
        return cls(np.append(starts, len(count)).astype(np.int64), np.array(filler, np.int64), count, size)


class Criterion(NamedTuple):
    """How one model prices the data under a class."""

    log_extent: Floats  # by node: log |c| for a ptcm, log prior(c) for an atcm
    least_log_extent: float = -np.inf  # a class of smaller extent is not split
    by_ratio: bool = False  # by its log-likelihood ratio against the rest of the slot, as an llrtcm does


class Criteria(NamedTuple):
    """The fields of `Criterion` by model, and what the models share. The defaults are standard MDL."""

    log_extent: Floats
    least_log_extent: Floats
    by_ratio: Flags
    slot_count: Floats = np.empty(0)  # by node: f(c) over the whole slot
    slot_size: float = 0.0
    weight: float = 0.0
    min_probability: float = 0.0
    sparse: bool = False
    prune: bool = False

    @classmethod
    def of(cls, models: Sequence[Criterion], **shared: Any) -> Criteria:
        log_extent, least_log_extent, by_ratio = map(np.array, zip(*models, strict=True))
        return cls(log_extent, least_log_extent.astype(np.float64), by_ratio, **shared)


class Cuts(NamedTuple):
    """By group, a cut's cost and size; then its classes with f(c) > 0, sorted by group."""

    cost: Floats
    n_classes: Ints
    group: Ints
    node: Ints
    count: Floats  # type: ignore[assignment]
