"""One group's counts on the tree, held only for the ancestors of the senses seen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from selpref.arrays import Floats, Ints
from selpref.cuts.arrays import Samples, Shape, Spread
from selpref.jit import compiled


class Seen(NamedTuple):
    """The classes with f(c) > 0, each at a *place* after its parent's. Reused from group to group."""

    place: Ints  # by node; -1 for an empty class
    node: Ints  # by place, as are the rest
    above: Ints  # the parent's place
    count: Floats  # type: ignore[assignment]


@compiled
def nothing_seen(n_nodes: int) -> Seen:
    return Seen(
        np.full(n_nodes, -1, np.int32),
        np.empty(n_nodes, np.int32),
        np.empty(n_nodes, np.int32),
        np.empty(n_nodes),
    )


@compiled
def populate(seen: Seen, shape: Shape, spread: Spread, samples: Samples, group: int) -> int:
    """Work out f(c) for one group, and return how many classes have any."""
    place, node, above, count = seen
    parent = shape.parent
    offsets, leaves, shares = spread
    place[0], node[0], above[0], count[0] = 0, 0, -1, 0.0
    n_seen = 1
    for row in range(samples.offsets[group], samples.offsets[group + 1]):
        filler = samples.filler[row]
        for sense in range(offsets[filler], offsets[filler + 1]):
            leaf = leaves[sense]
            ancestor, n_new = leaf, 0
            while place[ancestor] < 0:
                ancestor, n_new = parent[ancestor], n_new + 1
            new = leaf
            for at in range(n_seen + n_new - 1, n_seen - 1, -1):
                place[new], node[at], count[at] = at, new, 0.0
                above[at] = at - 1 if at > n_seen else place[ancestor]
                new = parent[new]
            n_seen += n_new
            count[place[leaf]] += samples.count[row] * shares[sense]
    for at in range(n_seen - 1, 0, -1):
        count[above[at]] += count[at]
    return n_seen


@compiled
def forget(seen: Seen, n_seen: int) -> None:
    for at in range(n_seen):
        seen.place[seen.node[at]] = -1
