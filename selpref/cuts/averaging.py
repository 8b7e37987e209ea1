"""The association of each leaf with a group, averaged over all cuts rather than read off the best one.

From the root down, a cut stops at a class or splits it. A split class divides its probability among
its children by their counts, smoothed toward the prior. The average is one pass, level by level.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from selpref.arrays import Floats, Ints, order_by, run_index, run_starts, sorted_keys
from selpref.taxonomy.tree import Tree


class Averaging(NamedTuple):
    """benchmarks/fit_prediction.py compares values on held-out counts."""

    split: float = 0.9  # the chance that a cut splits a class
    smoothing: float = 3.0  # the prior weighs as this many counts in each split
    least_count: float = 0.5  # a class with no more than this is never split


class Steps(NamedTuple):
    """A step function over `group * n_nodes + leaf`: `value[i]` holds from `start[i]` to the next start."""

    start: Ints
    value: Floats

    def at(self, keys: Ints) -> Floats:
        return self.value[np.searchsorted(self.start, keys, "right") - 1]


def averaged(tree: Tree, prior: Floats, group: Ints, leaf: Ints, count: Floats, how: Averaging) -> Steps:
    """Given each group's counts on leaves, and the prior by node. A group without counts has 1 throughout."""
    n_nodes = len(tree)
    order = order_by(group, leaf)
    base, leaf, count = group[order].astype(np.int64) * n_nodes, leaf[order], count[order]
    of_parent = prior / prior[np.maximum(tree.parent, 0)]

    # By class of the level above: its count, what the cuts that stop above its children give, and the rest.
    above: Ints = np.zeros(len(leaf), np.int64)
    total, stopped, going = np.zeros(1), np.zeros(1), np.ones(1)
    outside = np.ones(1)  # the value of a leaf that is under none of the children listed
    starts, ends = [(np.array([-1]), outside)], []
    depth = 0
    while len(leaf):
        ancestor = np.maximum.accumulate(np.where(tree.depth == depth, np.arange(n_nodes), 0))[leaf]
        first = run_starts(base + ancestor)
        node, parent, own = ancestor[first], above[first], np.add.reduceat(count, first)
        reached = going[parent]
        if depth:
            reached = reached * (own / of_parent[node] + how.smoothing) / (total[parent] + how.smoothing)
        splits = (own > how.least_count) & ~tree.is_leaf[node]
        going = reached * how.split * splits
        stopped = stopped[parent] + reached - going
        ends.append((base[first] + tree.end[node], outside[parent]))
        outside = stopped + going * how.smoothing / (own + how.smoothing)
        starts.append((base[first] + node, outside))

        above, total, depth = run_index(first, len(leaf)), own, depth + 1
        below = np.flatnonzero(splits[above])
        base, leaf, count, above = base[below], leaf[below], count[below], above[below]

    # Of steps at one place the last holds: a class's start, or else the end of the highest class.
    start, value = map(np.concatenate, zip(*reversed(ends), *starts, strict=True))
    start, order = sorted_keys(start + 1)
    is_last = np.append(start[1:] > start[:-1], True)
    return Steps(start[is_last] - 1, value[order[is_last]])
