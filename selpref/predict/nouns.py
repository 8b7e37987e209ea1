"""What a lexicon knows of every noun, whatever the verb: its frequency, its senses and its vector."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Floats, Ints
from selpref.columns import Column, codes, index_in, position_in, with_columns
from selpref.extract.pronouns import PRONOUNS, kinds_and_senses
from selpref.fit.priors import leaf_counts
from selpref.fit.senses import Senses, fillers, shares_in, spread_over
from selpref.fit.vectors import from_bytes, unit
from selpref.grouping import sum_by
from selpref.taxonomy.tree import Tree
from selpref.tuples import CONTEXT, SLOTS

NOUN_KEYS, NOUN_VALUES = ("noun", "slot"), ("count", "contexts")
_TRACE = 1e-12  # of probability on every leaf, so that each class has some


def noun_totals(counts: pa.Table) -> pa.Table:
    """The part of the lexicon's `nouns` that comes from some whole contexts. Parts add up."""
    pairs = sum_by(counts, [*CONTEXT, "noun"])
    return sum_by(with_columns(pairs, contexts=np.ones(len(pairs), np.int64)), NOUN_KEYS, NOUN_VALUES)


class Nouns:
    """A *word* is a noun of the taxonomy or the corpus, or a pronoun, numbered by its place in `words`."""

    def __init__(self, tree: Tree, nouns: pa.Table, senses: pa.Table, vectors: pa.Table) -> None:
        """The rows of one noun are together in `nouns`, as they are stored. So millions need no hashing."""
        self.tree, taxonomy = tree, tree.taxonomy
        pronouns = pa.array(sorted(PRONOUNS))
        known = pa.concat_arrays([taxonomy.nouns["name"], pronouns]).dictionary_encode()
        self.words, word = _extended(known.dictionary, nouns["noun"].cast(pa.string()).combine_chunks())
        self.count = np.bincount(word, nouns["count"].to_numpy(), len(self.words)).astype(
            np.float64, copy=False
        )
        self._contexts = np.zeros((len(SLOTS) + 1, len(self.words)), np.int32)  # by slot, then in any
        self._contexts[position_in(nouns["slot"], SLOTS), word] = nouns["contexts"].to_numpy()
        self._contexts[:-1].sum(axis=0, out=self._contexts[-1])
        self._n_contexts = self._contexts.sum(axis=1)
        self._n_distinct = np.array([max(np.count_nonzero(own), 1) for own in self._contexts])

        self.senses = Senses(taxonomy)
        self.shares = shares_in(senses, self.senses, taxonomy)
        self.spread = spread_over(tree, self.senses, self.shares)
        self.filler = np.full(len(self.words), -1, np.int32)
        self.filler[: self.senses.n_nouns] = np.arange(self.senses.n_nouns)
        kind, sense = kinds_and_senses(pronouns, taxonomy)
        as_pronouns = fillers(pa.table({"noun": pronouns, "kind": kind, "sense": sense}), taxonomy)
        self.filler[codes(known)[self.senses.n_nouns :]] = as_pronouns

        self.with_vector = self.number(vectors["noun"])
        # The last row is 0, for words without a vector.
        self.vectors = np.pad(unit(from_bytes(vectors["vector"])), ((0, 1), (0, 0)))
        self.vector_row = np.full(len(self.words), -1, np.int32)
        self.vector_row[self.with_vector] = np.arange(len(vectors))

    def number(self, nouns: Column) -> Ints:
        """Each noun's word, or -1."""
        return position_in(nouns, self.words)

    def prior(self, slot: Ints | int, word: Ints) -> Floats:
        """p(noun | slot).

        A noun counts once for each context, which predicts new contexts better than its frequency does.
        Each slot is smoothed toward all slots, and those toward all words, as Witten and Bell do.
        """

        def smoothed(slot: Ints | int, toward: Floats | float) -> Floats:
            n_distinct = self._n_distinct[slot]
            return (self._contexts[slot, word] + n_distinct * toward) / (self._n_contexts[slot] + n_distinct)

        return smoothed(slot, smoothed(-1, 1 / len(self.words)))

    def class_prior(self, slot: int) -> Floats:
        """By node, the prior of the words under it."""
        words = np.flatnonzero(self.filler >= 0)
        on_leaves = leaf_counts(self.tree, self.spread, self.filler[words], self.prior(slot, words))
        return self.tree.summed_upward(on_leaves + _TRACE * self.tree.is_leaf)


def _extended(words: pa.Array, runs: pa.Array) -> tuple[pa.Array, Ints]:
    """The words with the new ones of `runs` after them, and the place there of each item of `runs`."""
    is_first = np.ones(len(runs), bool)
    is_first[1:] = pc.not_equal(runs[1:], runs[:-1]).to_numpy(zero_copy_only=False)
    distinct = runs.filter(is_first)
    place = index_in(distinct, words).copy()
    is_new = place < 0
    place[is_new] = np.arange(len(words), len(words) + np.count_nonzero(is_new), dtype=np.int32)
    return pa.concat_arrays([words, distinct.filter(is_new)]), place[np.cumsum(is_first, dtype=np.int32) - 1]
