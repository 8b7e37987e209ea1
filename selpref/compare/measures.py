"""Base cuts, and the distances between two distributions on one. Each function takes many pairs at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from selpref.arrays import Floats, Ints, spans
from selpref.taxonomy.tree import Tree

ROOT_CUT_DEPTH = 2
SKEW = 0.99


class Sparse(NamedTuple):
    """Vectors by their non-zero entries, sorted by row."""

    row: Ints
    column: Ints
    value: Floats

    def take(self, rows: Ints) -> Sparse:
        """Row `i` of the result is row `rows[i]`; -1 gives an empty one."""
        starts = np.searchsorted(self.row, rows)
        owner, at = spans(starts, np.searchsorted(self.row, rows, "right") - starts)
        return Sparse(owner, self.column[at], self.value[at])

    def keys(self) -> Ints:
        return self.row.astype(np.int64) << 32 | self.column


def aligned(first: Sparse, second: Sparse) -> tuple[Ints, Floats, Floats]:
    """(row, first value, second value) for each entry that either has. Repeated entries are added."""
    keys, entry = np.unique(np.concatenate([first.keys(), second.keys()]), return_inverse=True)
    split = len(first.row)
    return (
        keys >> 32,
        np.bincount(entry[:split], first.value, len(keys)).astype(np.float64),
        np.bincount(entry[split:], second.value, len(keys)).astype(np.float64),
    )


def on_root_cut(tree: Tree, classes: Sparse) -> Sparse:
    """Classes at or below the root base cut, each raised to its ancestor on it."""
    top = np.flatnonzero(tree.depth <= ROOT_CUT_DEPTH)
    return classes._replace(column=top[np.searchsorted(top, classes.column, "right") - 1])


def on_union_cut(tree: Tree, classes: Sparse, other: Sparse) -> Sparse:
    """Each class raised to the other model's class that subsumes it, if there is one.

    That class may be empty, and so not listed: it is the highest ancestor with no listed class below it.
    """
    others = np.sort(other.keys())
    node = classes.column.copy()
    rising = np.flatnonzero(tree.depth[node] > ROOT_CUT_DEPTH)
    while len(rising):
        parent, row = tree.parent[node[rising]], classes.row[rising].astype(np.int64) << 32
        is_whole = np.searchsorted(others, row | parent, "right") == np.searchsorted(
            others, row | tree.end[parent]
        )
        node[rising[is_whole]] = parent[is_whole]
        rising = rising[is_whole & (tree.depth[parent] > ROOT_CUT_DEPTH)]
    return classes._replace(column=node)


def distances(first: Sparse, second: Sparse, n_pairs: int) -> dict[str, Floats]:
    """The four measures between distributions on a common cut. `skew` is D(second || 0.99 first + 0.01 second)."""
    pair, p1, p2 = aligned(first, second)

    def total(terms: Floats) -> Floats:
        return np.bincount(pair, terms, n_pairs).astype(np.float64)

    ratio = np.divide(p2, SKEW * p1 + (1 - SKEW) * p2, out=np.ones(len(pair)), where=p2 > 0)
    return {
        "euclidean": np.sqrt(total((p1 - p2) ** 2)),
        "cosine": total(p1 * p2) / np.sqrt(total(p1**2) * total(p2**2)),
        "l1": total(np.abs(p1 - p2)),
        "skew": total(p2 * np.log2(ratio)),
    }


def lemma_overlap(first: Sparse, second: Sparse, n_pairs: int) -> Floats:
    """The size of two multisets' intersection, over the size of the smaller; 0 if one is empty."""
    pair, count1, count2 = aligned(first, second)
    smaller = np.minimum(np.bincount(pair, count1, n_pairs), np.bincount(pair, count2, n_pairs))
    return np.bincount(pair, np.minimum(count1, count2), n_pairs) / np.maximum(smaller, 1)
