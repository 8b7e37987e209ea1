"""The taxonomy as a tree of parallel arrays, in which every sense is a leaf."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags, Floats, Ints, pick, spans
from selpref.columns import codes, encoded, text
from selpref.errors import InputError
from selpref.taxonomy.model import Taxonomy

REST = "REST:"
ADDED_ROOT = "ROOT:all"
MAX_NODES = 5_000_000
MAX_DEPTH = 1_000


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in preorder, so node `c` covers the nodes `c` to `end[c] - 1`."""

    taxonomy: Taxonomy
    parent: Ints  # -1 at the root
    end: Ints
    depth: Ints
    concept: Ints  # row of `taxonomy.concepts`; one past the last for an added root
    is_rest: Flags

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def n_children(self) -> Ints:
        return np.bincount(self.parent[1:], minlength=len(self)).astype(np.int32)

    @cached_property
    def is_leaf(self) -> Flags:
        return self.n_children == 0

    @cached_property
    def n_leaves(self) -> Ints:
        leaves_before = np.concatenate([[0], np.cumsum(self.is_leaf)])
        return leaves_before[self.end] - leaves_before[:-1]

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at each depth."""
        return np.split(
            np.argsort(self.depth.astype(np.int16), kind="stable"), np.cumsum(np.bincount(self.depth))[:-1]
        )

    @cached_property
    def children(self) -> tuple[Ints, Ints]:
        """(offsets, nodes): the children of `c` are `nodes[offsets[c]:offsets[c + 1]]`."""
        return _offsets(self.n_children), np.argsort(self.parent, kind="stable")[1:].astype(np.int32)

    @cached_property
    def sense_leaves(self) -> tuple[Ints, Ints]:
        """(offsets, leaves) by concept: the copies of its sense, or all below it if it has no words."""
        has_rest = np.zeros(len(self), bool)
        has_rest[self.parent[self.is_rest]] = True
        holders = np.flatnonzero(~has_rest & (self.concept < len(self.taxonomy.concepts)))
        holders = holders[np.argsort(self.concept[holders], kind="stable")]
        holder, below = spans(holders, self.end[holders] - holders)
        holder, leaves = holder[self.is_leaf[below]], below[self.is_leaf[below]]
        per_concept = np.bincount(self.concept[holders][holder], minlength=len(self.taxonomy.concepts))
        return _offsets(per_concept), leaves.astype(np.int32)

    def summed_upward(self, leaf_values: Floats) -> Floats:
        """For each node, the sum of the values of the leaves under it."""
        totals = leaf_values.astype(np.float64)
        for level in self.levels[:0:-1]:
            np.add.at(totals, self.parent[level], totals[level])
        return totals

    def ancestors(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """Each node and all above it, as (position in `nodes`, the ancestor, how far up it is)."""
        steps: list[tuple[Ints, Ints, Ints]] = []
        position = np.arange(len(nodes))
        while len(nodes):
            steps.append((position, nodes, np.full(len(nodes), len(steps))))
            position, nodes = position[nodes > 0], self.parent[nodes[nodes > 0]]
        owner, ancestor, height = map(np.concatenate, zip(*steps, strict=True))
        return owner, ancestor, height

    def class_over(self, cut: Ints, classes: Ints, of_cut: Ints, nodes: Ints) -> Ints:
        """For each node and its cut, the position in `classes` of the one at or above it, or -1.

        `classes` lists many cuts, sorted by `cut` and then by node.
        """
        first, wanted = cut.astype(np.int64) << 32, (of_cut.astype(np.int64) << 32) + nodes
        last = np.searchsorted(first + classes, wanted, "right") - 1  # in preorder, no other can cover it
        return np.where(wanted < pick(first + self.end[classes], last, -1), last, -1)

    def names(self, nodes: Ints) -> pa.DictionaryArray:
        """Each node's name: its concept's, after `REST:` for an inner concept's own sense."""
        distinct = pa.array(nodes).dictionary_encode()
        names = encoded(self._names.take(distinct.dictionary))  # copies of a concept share one
        return text(codes(names)[distinct.indices.to_numpy()], names.dictionary)

    @cached_property
    def _names(self) -> pa.StringArray:
        names = pa.concat_arrays([self.taxonomy.concepts["name"], pa.array([ADDED_ROOT])]).take(self.concept)
        return pc.if_else(self.is_rest, pc.binary_join_element_wise(REST, names, ""), names)


def build_tree(taxonomy: Taxonomy, parents: Literal["first", "all"] = "first") -> Tree:
    """Keep each concept's first parent, or copy its subtree under all of them."""
    child_offsets, children, root = _child_lists(taxonomy, parents)
    n_concepts = len(taxonomy.concepts)
    has_words = pc.list_value_length(taxonomy.concepts["words"]).to_numpy() > 0

    # By level: each node's concept, whether it is a REST leaf, and its parent's place in the level above.
    levels: list[tuple[Ints, Flags, Ints]] = []
    concept, is_rest, above = np.array([root]), np.array([False]), np.array([-1])
    n_nodes = 1
    while len(concept):
        levels.append((concept, is_rest, above))
        n_below = np.where(is_rest, 0, np.diff(child_offsets)[concept])
        gets_rest = (n_below > 0) & pick(has_words, np.where(concept < n_concepts, concept, -1), False)
        n_nodes += int(n_below.sum() + gets_rest.sum())
        if n_nodes > MAX_NODES or len(levels) > MAX_DEPTH:
            raise InputError(
                f"{taxonomy.name}: the tree has over {MAX_NODES:,} nodes or {MAX_DEPTH:,} levels."
            )
        above, position = spans(child_offsets[concept] - gets_rest, n_below + gets_rest)
        is_rest = position < child_offsets[concept][above]
        concept = np.where(is_rest, concept[above], children[position])
    return _in_preorder(taxonomy, levels)


def _offsets(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths)]).astype(np.int32)


def _child_lists(taxonomy: Taxonomy, parents: str) -> tuple[Ints, Ints, int]:
    """(offsets, children, root), with one more concept above the roots."""
    links = taxonomy.concepts["links"]
    n_parents = pc.list_value_length(links).to_numpy()
    kept = np.minimum(n_parents, 1) if parents == "first" else n_parents
    child, position = spans(_offsets(n_parents)[:-1], kept)
    roots = np.flatnonzero(n_parents == 0)
    parent = np.concatenate([links.flatten().to_numpy()[position], np.full(len(roots), len(links))])
    children = np.concatenate([child, roots])[np.argsort(parent, kind="stable")]
    return _offsets(np.bincount(parent)), children, int(roots[0]) if len(roots) == 1 else len(links)


def _in_preorder(taxonomy: Taxonomy, levels: list[tuple[Ints, Flags, Ints]]) -> Tree:
    sizes = [np.ones(len(concept), np.int64) for concept, _, _ in levels]
    for depth in range(len(levels) - 1, 0, -1):
        np.add.at(sizes[depth - 1], levels[depth][2], sizes[depth])

    parent, end, depths, concepts = (np.zeros(sizes[0][0], np.int32) for _ in range(4))
    rests = np.zeros(sizes[0][0], bool)
    nodes = np.array([-1])
    for depth, ((concept, is_rest, above), size) in enumerate(zip(levels, sizes, strict=True)):
        before = np.cumsum(size) - size
        parents = nodes[above]
        nodes = parents + 1 + before - before[np.searchsorted(above, above)]
        parent[nodes], end[nodes], depths[nodes] = parents, nodes + size, depth
        concepts[nodes], rests[nodes] = concept, is_rest
    return Tree(taxonomy, parent, end, depths, concepts, rests)
