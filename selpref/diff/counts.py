"""Two lexicons' counts side by side, and every share of them that is tested.

Nothing here depends on the frame filter or on a cut, since those change with the size of a corpus alone.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Ints, run_index, run_starts, sorted_keys
from selpref.columns import codes, concat, encoded, is_in, text
from selpref.diff.statistics import Shares
from selpref.fit.senses import Senses, leaves_of
from selpref.fit.shards import summed
from selpref.grouping import lookup, sum_by
from selpref.lexicon.arguments import arguments
from selpref.lexicon.store import Store
from selpref.taxonomy.tree import Tree, build_tree

SIDES = ("old", "new")
SLOT = ("verb", "position")
MIN_HITS, MIN_TOTAL = 10, 5  # of both sides together, and of each


@dataclass(frozen=True)
class Tests:
    """`item` is a frame, a preposition or a node; `slot` is a row of `Counts.slots`, for a node."""

    kind: str
    verb: Ints  # a row of `Counts.verbs`
    item: pa.Array
    slot: Ints
    shares: Shares

    def take(self, rows: Ints) -> Tests:
        return Tests(self.kind, self.verb[rows], self.item.take(rows), self.slot[rows], self.shares[rows])


class Counts:
    def __init__(self, old: Store, new: Store) -> None:
        self.tree = build_tree(new.taxonomy)
        nouns = _joined([arguments(store, new.taxonomy) for store in (old, new)], [*SLOT, "filler"])
        self.frames = _joined([_without_pps(store) for store in (old, new)], ["verb", "frame"])
        self.verbs = sum_by(concat([t.select(["verb", *SIDES]) for t in (nouns, self.frames)]), ["verb"], [])
        self.clauses, self.tuples = self._by_verb(self.frames), self._by_verb(nouns)
        self.positions = sum_by(nouns, SLOT, SIDES)
        # The side whose every count is within the other's: one night's corpus, in the next night's.
        old_count, new_count = sides(nouns)
        self.inner = 0 if (old_count <= new_count).all() else 1 if (new_count <= old_count).all() else None
        self.are_equal = bool((old_count == new_count).all())

        self.nouns = nouns = nouns.filter(nouns["filler"].to_numpy() > 0)
        self.filler = nouns["filler"].to_numpy() - 1
        self.leaf = _likeliest_leaves(self.tree)[self.filler]
        self.slot_starts = run_starts(*(codes(nouns[key]) for key in SLOT))
        self.slots = sum_by(nouns, SLOT, SIDES)

    def _by_verb(self, rows: pa.Table) -> Ints:
        verb = lookup(rows, self.verbs, ["verb"])
        return np.stack([np.bincount(verb, own, len(self.verbs)) for own in sides(rows)]).astype(np.int64)

    def tests(self) -> Iterator[Tests]:
        """Those with enough data. That is judged from totals, which say nothing of the difference."""
        pps = self.positions.filter(~is_in(self.positions["position"], "subj", "obj", "iobj"))
        of_clauses = [
            self._of_clauses("frame", self.frames, "frame"),
            self._of_clauses("pp", pps, "position"),
        ]
        for tests in chain(of_clauses, self._classes()):
            own = tests.shares.disjoint(self.inner)
            is_enough = (own.hits.sum(0) >= MIN_HITS) & ((own.totals - own.hits).sum(0) >= MIN_HITS)
            yield tests.take(np.flatnonzero(is_enough & (own.totals.min(0) >= MIN_TOTAL)))

    def _of_clauses(self, kind: str, rows: pa.Table, item: str) -> Tests:
        verb = lookup(rows, self.verbs, ["verb"])
        clauses = self.clauses[:, verb]
        shares = Shares(np.minimum(sides(rows), clauses), clauses)  # "in Rome and Paris" is two tuples
        return Tests(kind, verb, encoded(rows[item]), np.full(len(rows), -1), shares)

    def _classes(self) -> Iterator[Tests]:
        """From the leaves up, each class that has nouns under more than one child, and each leaf."""
        tree, totals, verb = self.tree, sides(self.slots), lookup(self.slots, self.verbs, ["verb"])
        slot, counts = run_index(self.slot_starts, len(self.leaf)), sides(self.nouns)
        is_testable = (totals.min(0) >= MIN_TOTAL)[slot]
        place, hits = np.empty(0, np.int64), np.empty((2, 0), np.int64)
        for depth in range(len(tree.levels) - 1, 0, -1):
            own = np.flatnonzero(is_testable & (tree.depth[self.leaf] == depth))
            places, order = sorted_keys(np.concatenate([place, slot[own] * len(tree) + self.leaf[own]]))
            starts = run_starts(places)
            hits = np.add.reduceat(np.hstack([hits, counts[:, own]])[:, order], starts, axis=1)
            at, node = np.divmod(places[starts], len(tree))
            is_new = tree.is_leaf[node] | (np.diff(starts, append=len(places)) > 1)
            tests = Tests("class", verb[at], pa.array(node), at, Shares(hits, totals[:, at]))
            yield tests.take(np.flatnonzero(is_new & (hits.sum(0) >= MIN_HITS)))
            place = at * len(tree) + tree.parent[node]


def sides(rows: pa.Table) -> Ints:
    return np.stack([rows[side].to_numpy() for side in SIDES])


def _joined(pieces: Sequence[Iterator[pa.Table]], keys: Sequence[str]) -> pa.Table:
    """Both sides' counts by key. A filler is stored plus one, as keys cannot be negative."""

    def as_side(rows: pa.Table, side: int) -> pa.Table:
        columns = {key: pc.add(rows[key], 1) if key == "filler" else rows[key] for key in keys}
        count = rows["count"].to_numpy()
        return pa.table({**columns, **{name: count * (own == side) for own, name in enumerate(SIDES)}})

    joined = summed((as_side(rows, side) for side in (0, 1) for rows in pieces[side]), keys, SIDES)
    assert joined is not None
    return joined


def _without_pps(store: Store) -> Iterator[pa.Table]:
    frames = concat([store.coded("frames", ["verb", "frame", "count"])])
    bare = pc.replace_substring_regex(encoded(frames["frame"]).dictionary, r" PP\.\S+", "")
    yield frames.set_column(1, "frame", text(codes(frames["frame"]), bare).cast(pa.string()))


def _likeliest_leaves(tree: Tree) -> Ints:
    """By filler, the leaf of its first sense. Whole counts can be tested, and name no stray sense."""
    senses = Senses(tree.taxonomy)
    owner, leaves, _ = leaves_of(tree, senses.concept[senses.starts])
    return leaves[run_starts(owner)]
