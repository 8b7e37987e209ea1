"""Two slots side by side, over the classes that hold most of their nouns."""

from __future__ import annotations

import numpy as np

from selpref.arrays import Floats, Ints, distinct_keys, order_by, run_index, run_starts, spans
from selpref.columns import codes, is_in
from selpref.present.fillers import Fillers, first_few, split, values
from selpref.present.records import Contrast, Share, SharedNoun, Side
from selpref.taxonomy.tree import Tree
from selpref.tuples import GROUP

LEAST_SHARE = 0.1  # of the two slots on average, so there are at most ten classes and a remainder
NOUNS, SHARED_NOUNS, EXAMPLES = 3, 8, 2


def contrasts(fillers: Fillers, pairs: Ints) -> list[Contrast]:
    """`pairs` has two of `fillers.groups` in each row."""
    examples = fillers.examples(fillers.group, len(fillers.groups), EXAMPLES)
    sides = list(map(Side, *values(fillers.groups, GROUP), fillers.totals.tolist(), examples))
    both = [(sides[first], sides[second]) for first, second in pairs.tolist()]
    return list(map(Contrast, both, _shares(fillers, pairs), _shared_nouns(fillers, pairs)))


def _members(sorted_group: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """Each item of the wanted groups, as (position in `wanted`, item)."""
    starts = np.searchsorted(sorted_group, wanted)
    return spans(starts, np.searchsorted(sorted_group, wanted, side="right") - starts)


def _shares(fillers: Fillers, pairs: Ints) -> list[list[Share]]:
    leaves, concepts, tree = fillers.leaves, fillers.concepts, fillers.concepts.tree
    side, entry = _members(leaves.group, pairs.ravel())
    order = order_by(side // 2, leaves.leaf[entry])
    side, entry = side[order], entry[order]
    row, leaf = leaves.row[entry], leaves.leaf[entry]
    weight = leaves.share[entry] * fillers.count[row]
    probability = weight / np.bincount(side, weight)[side]

    width = np.int64(len(tree))
    keys, _, share = distinct_keys(side // 2 * width + _heavy_classes(tree, side // 2, leaf, probability / 2))
    pair, node = np.divmod(keys, width)
    has_narrower = np.append(keys[1:] < (pair * width + tree.end[node])[:-1], False)[: len(keys)]
    cell = share * 2 + side % 2
    probabilities = np.bincount(cell, probability, 2 * len(keys)).tolist()

    # A noun illustrates a class only if that class has half of it or more.
    held, _, position = distinct_keys(cell * len(fillers.rows) + row)
    held = held[np.bincount(position, leaves.share[entry]) > 0.499]
    held_cell, held_row = np.divmod(held, max(len(fillers.rows), 1))
    nouns = fillers.nouns(held_row, held_cell, 2 * len(keys), NOUNS)
    records = map(
        Share,
        map(concepts.__getitem__, node.tolist()),
        has_narrower.tolist(),
        zip(probabilities[::2], probabilities[1::2], strict=True),
        zip(nouns[::2], nouns[1::2], strict=True),
    )
    shares = list(records)
    breadth = concepts.is_vague(node) * (tree.end[node] - node)
    order = np.lexsort((-np.bincount(share, probability).round(9), breadth, pair))  # the vague ones last
    return split([shares[at] for at in order], pair, len(pairs))


def _heavy_classes(tree: Tree, pair: Ints, leaf: Ints, weight: Floats) -> Ints:
    """Each leaf's class. Weight climbs the tree, and stops where `LEAST_SHARE` of it has gathered.

    The leaves are sorted within each pair, so those that meet at a node are next to each other.
    """
    at = np.where(tree.is_rest[leaf], tree.parent[leaf], leaf)
    depth = tree.depth[at].astype(np.int16)
    for level in range(int(depth.max(initial=0)), 0, -1):
        here = np.flatnonzero(depth == level)
        starts = run_starts(pair[here], at[here])
        is_light = np.add.reduceat(weight[here], starts) < LEAST_SHARE - 1e-9
        climbing = here[is_light[run_index(starts, len(here))]]
        at[climbing], depth[climbing] = tree.parent[at[climbing]], level - 1
    return at


def _shared_nouns(fillers: Fillers, pairs: Ints) -> list[list[SharedNoun]]:
    """The common nouns of both slots, by the lesser of their two relative frequencies."""
    common = np.flatnonzero(is_in(fillers.rows["kind"], "common"))
    noun = codes(fillers.rows["noun"])
    width = np.int64(noun.max(initial=0)) + 1
    (pair, first), (other_pair, second) = (_members(fillers.group[common], groups) for groups in pairs.T)
    first, second = common[first], common[second]
    _, in_first, in_second = np.intersect1d(
        pair * width + noun[first], other_pair * width + noun[second], return_indices=True
    )
    pair, first, second = pair[in_first], first[in_first], second[in_second]
    frequency = fillers.count / fillers.totals[fillers.group]
    rank = np.unique(-np.minimum(frequency[first], frequency[second]), return_inverse=True)[1]
    chosen = first_few(pair, SHARED_NOUNS, rank)
    [names] = values(fillers.rows.take(first[chosen]), ["noun"])
    counts = zip(fillers.count[first[chosen]].tolist(), fillers.count[second[chosen]].tolist(), strict=True)
    return split(list(map(SharedNoun, names, counts)), pair[chosen], len(pairs))
