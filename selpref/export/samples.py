"""Each verb's nouns in each position, laid on the tree so that any class's count is two lookups."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags, Floats, Ints, distinct_keys, run_index, run_starts, sorted_keys
from selpref.columns import codes, encoded, is_in, replaced, with_columns
from selpref.fit.senses import Senses, leaves_of
from selpref.fit.shards import classified, summed
from selpref.lexicon.arguments import arguments
from selpref.lexicon.store import Store
from selpref.taxonomy.tree import Tree
from selpref.tuples import ALL_FRAMES

INTRANSITIVE = "intransitive subj"
KEY = ("verb", "position")
UNTAGGED = 0.3  # added to each sense's tag count


def sense_shares(tag_counts: Floats, word: Ints) -> Floats:
    """Each sense's share of its word's uses, by WordNet's tag counts."""
    weight = tag_counts + UNTAGGED
    return weight / np.bincount(word, weight)[word]


@dataclass(frozen=True)
class Weights:
    """Counts on the leaves of many samples, sorted by sample and leaf."""

    tree: Tree
    place: Ints  # sample * len(tree) + leaf
    weight: Floats

    @cached_property
    def _before(self) -> Floats:
        return np.append(0.0, np.cumsum(self.weight))

    def span(self, sample: Ints, node: Ints) -> tuple[Ints, Ints]:
        first = sample.astype(np.int64) * len(self.tree)
        return self.place.searchsorted(first + node), self.place.searchsorted(first + self.tree.end[node])

    def under(self, sample: Ints, node: Ints) -> Floats:
        start, end = self.span(sample, node)
        return np.round(self._before[end] - self._before[start], 5)  # other samples leave no trace in a tie

    def leaf_at(self, sample: Ints, node: Ints, passed: Floats) -> Ints:
        """The leaf at which so much of the class's weight has been passed."""
        start, end = self.span(sample, node)
        reached = self._before.searchsorted(self._before[start] + passed) - 1
        return self.place[np.clip(reached, start, end - 1)] % len(self.tree)

    def without(self, dropped: Flags) -> Weights:
        return replace(self, weight=np.where(dropped, 0.0, self.weight))


class Samples:
    """A *sample* is a verb's classified nouns in one position. A noun is divided by its tag counts."""

    def __init__(self, store: Store, tree: Tree, causatives: list[str]) -> None:
        pieces = (
            _with_intransitives(classified(rows), causatives) for rows in arguments(store, tree.taxonomy)
        )
        rows = summed(pieces, [*KEY, "filler"])
        assert rows is not None
        starts = run_starts(*(codes(rows[key]) for key in KEY))
        self.tree, self.keys = tree, rows.select(KEY).take(starts)
        self.filler, self.count = rows["filler"].to_numpy(), rows["count"].to_numpy()
        sample = run_index(starts, len(rows))
        self.size = np.bincount(sample, self.count).astype(np.float64)

        senses = Senses(tree.taxonomy)
        row, sense = senses.of(self.filler)
        leaf = leaves_of(tree, senses.concept)[1][sense]  # in WordNet, a sense has one
        weight = self.count[row] * sense_shares(senses.tag_count, senses.filler)[sense]
        place, order = sorted_keys(sample[row] * len(tree) + leaf)
        self.weights, self.row = Weights(tree, place, weight[order]), row[order]
        self.is_noun = self.filler[self.row] < senses.n_nouns  # by weight, as is `row`
        self.node_names = tree.names(np.arange(len(tree))).cast(pa.string())

        self._position = codes(self.keys["position"]).astype(np.int64)
        pooled, _, of_pooled = distinct_keys(self._position[sample[row]] * len(tree) + leaf)
        self._pooled = Weights(tree, pooled, np.bincount(of_pooled, weight).astype(np.float64))

    def nodes(self, names: Sequence[str]) -> Ints:
        return np.flatnonzero(pc.is_in(self.node_names, pa.array(names)))

    def is_under(self, node: Ints, names: Sequence[str]) -> Flags:
        tops = self.nodes(names)
        return np.logical_or.reduce([(top <= node) & (node < self.tree.end[top]) for top in tops])

    def prior(self, sample: Ints, node: Ints) -> Floats:
        """The class's share of the same position, with all other verbs."""
        position, root = self._position[sample], np.zeros_like(node)
        hits = self._pooled.under(position, node) - self.weights.under(sample, node)
        return (hits + 0.5) / (self._pooled.under(position, root) - self.size[sample] + 1)


def _with_intransitives(rows: pa.Table, causatives: list[str]) -> pa.Table:
    """A causative verb's subject of unknown frame could have either role, so it is left out."""
    frames, is_subject = encoded(rows["frame"]), is_in(rows["position"], "subj")
    is_bare = pc.match_substring_regex(frames.dictionary, r"^NP V( PP\.\S+)*$").to_numpy(False)[codes(frames)]
    rows = with_columns(rows, position=replaced(rows["position"], is_subject & is_bare, INTRANSITIVE))
    return rows.filter(~(is_subject & is_in(frames, ALL_FRAMES) & is_in(rows["verb"], *causatives)))
