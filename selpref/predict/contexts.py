"""p(noun | verb, slot, preposition) for some verbs: their own counts, their classes, and nouns used alike."""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, pick, run_starts, sorted_keys, sorted_set
from selpref.columns import Column, codes, encoded, index_in, position_in
from selpref.cuts.averaging import Averaging, Steps, averaged
from selpref.fit.senses import fillers, leaves_of
from selpref.fit.vectors import Vectors, associations, unit
from selpref.predict.nouns import Nouns
from selpref.tuples import CONTEXT, FILLER, SLOTS

COLUMNS = (*CONTEXT, *FILLER, "count")
MIN_VECTORS = 3  # a context with fewer nouns that have vectors relies on its classes
UNLISTED_SENSE = 0.003  # a sense too rare to be counted can still be chosen
NORMALISING_NOUNS = 4096  # summing over all would take five times as long, for one per cent
_ROWS_IN_CACHE = 2048


class Mixture(NamedTuple):
    """benchmarks/fit_prediction.py fits these on held-out counts."""

    discount: float = 0.92  # taken from each noun's own count
    concentration: float = 4.0  # counts' worth of trust in the estimates, beside what is discounted
    usage: float = 0.47  # the share of those estimates that comes from vectors; the rest is from classes
    sharpness: float = 5.0  # a noun's weight grows as exp(sharpness * cosine)
    preference: float = 0.6  # a sense's weight is its prior times its association to this power
    averaging: Averaging = Averaging()


FITTED = Mixture()


class Parts(NamedTuple):
    """By query, three probabilities that sum to p(noun | context), and what they come from."""

    own: Floats
    classes: Floats
    usage: Floats
    count_: Floats
    prior: Floats
    class_association: Floats
    usage_association: Floats


class Contexts:
    """A *context* is a verb, slot and preposition. The one after the last stands for all that are unseen."""

    def __init__(self, counts: pa.Table, nouns: Nouns, mixture: Mixture) -> None:
        self.nouns, self.mixture = nouns, mixture
        self._verbs, self._preps = encoded(counts["verb"]).dictionary, encoded(counts["prep"]).dictionary
        key = self._key(counts["verb"], position_in(counts["slot"], SLOTS), counts["prep"])
        numbered = pa.array(key).dictionary_encode()
        self._keys, context = numbered.dictionary, codes(numbered).astype(np.int64)
        self.unseen = len(self._keys)
        self.slot = self._keys.to_numpy() % len(SLOTS)

        pair, order = sorted_keys(context * len(nouns.words) + nouns.number(counts["noun"]))
        starts = run_starts(pair)
        self._pairs = pair[starts]  # sorted; the next three are by pair
        self._count = np.add.reduceat(counts["count"].to_numpy()[order].astype(np.float64), starts)
        self._context, self._word = np.divmod(self._pairs, len(nouns.words))
        self.size = np.bincount(self._context, self._count, self.unseen + 1)
        self.n_nouns = np.bincount(self._context, minlength=self.unseen + 1)
        self._fillers = context, fillers(counts, nouns.tree.taxonomy)
        self._steps_by_slot: dict[int, Steps] = {}

    def _key(self, verbs: Column, slot: Ints, preps: Column) -> Ints:
        verb, prep = position_in(verbs, self._verbs), position_in(preps, self._preps)
        key = (verb.astype(np.int64) * len(self._preps) + prep) * len(SLOTS) + slot
        return np.where((verb < 0) | (prep < 0), -1, key)

    def number(self, verbs: Column, slot: Ints, preps: Column) -> Ints:
        found = index_in(self._key(verbs, slot, preps), self._keys)
        return np.where(found < 0, self.unseen, found).astype(np.int64)

    def _steps(self, slot: int) -> Steps:
        """Each distinct filler counts once, since the classes are to predict new nouns."""
        if slot not in self._steps_by_slot:
            spread, (context, filler) = self.nouns.spread, self._fillers
            pairs = (context * len(spread.offsets) + filler)[(filler >= 0) & (self.slot[context] == slot)]
            context, filler = np.divmod(sorted_set(pairs), len(spread.offsets))
            row, sense = spread.of(filler)
            leaves = context[row], spread.leaves[sense], spread.shares[sense]
            prior = self.nouns.class_prior(slot) if len(row) else np.ones(len(self.nouns.tree))
            self._steps_by_slot[slot] = averaged(self.nouns.tree, prior, *leaves, self.mixture.averaging)
        return self._steps_by_slot[slot]

    def _leaf_association(self, context: Ints, leaf: Ints) -> Floats:
        association, slot = np.ones(len(leaf)), np.append(self.slot, -1)[context]
        for number in range(len(SLOTS)):
            if len(rows := np.flatnonzero(slot == number)):
                association[rows] = self._steps(number).at(context[rows] * len(self.nouns.tree) + leaf[rows])
        return association

    def _class_association(self, context: Ints, word: Ints) -> Floats:
        spread, filler = self.nouns.spread, self.nouns.filler[word]
        row, sense = spread.of(filler)
        by_sense = spread.shares[sense] * self._leaf_association(context[row], spread.leaves[sense])
        return np.where(filler >= 0, np.bincount(row, by_sense, len(word)), 1.0)

    @cached_property
    def _directions(self) -> tuple[Vectors, Ints, Floats]:
        """The sharpened direction of each context's nouns; by context, its row or -1; by row, the normaliser."""
        nouns = self.nouns
        weight = associations(self._context, self._word, self._count, nouns.count)
        pairs = np.flatnonzero((weight > 0) & (nouns.vector_row[self._word] >= 0))
        is_directed = np.bincount(self._context[pairs], minlength=self.unseen + 1) >= MIN_VECTORS
        pairs = pairs[is_directed[self._context[pairs]]]
        bounds = np.append(run_starts(self._context[pairs]), len(pairs))
        sums = _weighted_sums(weight[pairs], nouns.vector_row[self._word[pairs]], bounds, nouns.vectors)
        directions = np.pad(unit(sums), ((0, 1), (0, 0))) * np.float32(self.mixture.sharpness)

        normaliser = np.ones(len(directions))
        for slot in range(len(SLOTS)):
            rows = np.flatnonzero(self.slot[is_directed[:-1]] == slot)
            sample, mass = _representatives(nouns.prior(slot, nouns.with_vector))
            vectors = np.ascontiguousarray(nouns.vectors[sample].T)
            for some in np.array_split(rows, len(rows) // 64 + 1):
                weights = directions[some] @ vectors
                normaliser[some] = np.exp(weights, out=weights) @ mass + (1 - mass.sum())
        return directions, np.where(is_directed, np.cumsum(is_directed) - 1, -1), normaliser

    def _usage_association(self, context: Ints, word: Ints) -> tuple[Floats, np.ndarray]:
        directions, row_of, normaliser = self._directions
        row, noun = row_of[context], self.nouns.vector_row[word]
        exponent = np.empty(len(word), np.float32)
        for start in range(0, len(word), _ROWS_IN_CACHE):
            some = slice(start, start + _ROWS_IN_CACHE)
            pair = directions.take(row[some], axis=0), self.nouns.vectors.take(noun[some], axis=0)
            np.einsum("ij,ij->i", *pair, out=exponent[some])
        return np.exp(exponent) / normaliser[row], row >= 0

    def parts(self, context: Ints, slot: Ints, word: Ints) -> Parts:
        """Quickest when sorted by context and word. Over all words, a context's parts sum to 1."""
        mixture, key = self.mixture, context * len(self.nouns.words) + word
        pair = np.searchsorted(self._pairs, key)
        count = pick(self._count, pair, 0) * (pick(self._pairs, pair, -1) == key)
        size = self.size[context] + mixture.concentration
        prior = self.nouns.prior(slot, word)
        estimated = prior * (mixture.concentration + mixture.discount * self.n_nouns[context]) / size
        by_class = self._class_association(context, word)
        by_usage, is_directed = self._usage_association(context, word)
        usage = mixture.usage * is_directed
        own = np.maximum(count - mixture.discount, 0) / size
        return Parts(
            own,
            estimated * (1 - usage) * by_class,
            estimated * usage * by_usage,
            count,
            prior,
            by_class,
            by_usage,
        )

    def best_senses(self, context: Ints, word: Ints) -> Ints:
        """The concept of each word's likeliest sense, or -1. A tie goes to the first in the taxonomy."""
        nouns, rows = self.nouns, np.flatnonzero(self.nouns.filler[word] >= 0)
        row, sense = nouns.senses.of(nouns.filler[word[rows]])
        concept = nouns.senses.concept[sense]
        owner, leaf, part = leaves_of(nouns.tree, concept)
        association = np.bincount(owner, part * self._leaf_association(context[rows][row][owner], leaf))
        weight = (nouns.shares[sense] + UNLISTED_SENSE) * association**self.mixture.preference
        starts = run_starts(row)
        is_best = weight >= np.maximum.reduceat(weight, starts)[row] * (1 - 1e-9)
        best = np.full(len(word), -1)
        best[rows] = np.minimum.reduceat(np.where(is_best, concept, concept.max(initial=0)), starts)
        return best

    def nouns_like(self, context: int, word: int, limit: int) -> list[str]:
        """The context's other nouns that pull its direction most toward this word."""
        nouns, pairs = self.nouns, np.flatnonzero((self._context == context) & (self._word != word))
        weight = associations(self._context, self._word, self._count, nouns.count)[pairs]
        cosine = nouns.vectors[nouns.vector_row[self._word[pairs]]] @ nouns.vectors[nouns.vector_row[word]]
        pull = weight * np.maximum(cosine, 0) ** 3
        nearest = np.argsort(-pull, kind="stable")[:limit]
        return nouns.words.take(self._word[pairs][nearest[pull[nearest] > 0]]).to_pylist()


def _representatives(prior: Floats) -> tuple[Ints, np.ndarray]:
    """Nouns and masses that stand for all in a sum: the common ones themselves, and a sample of the rare."""
    step = prior.sum() / NORMALISING_NOUNS
    rare = np.flatnonzero(prior < step)
    drawn = rare[np.diff(np.floor(np.cumsum(prior[rare]) / step + 0.5), prepend=0) > 0]
    mass = np.where(prior < step, 0, prior)
    mass[drawn] = prior[rare].sum() / max(len(drawn), 1)
    return np.flatnonzero(mass), mass[mass > 0].astype(np.float32)


def _weighted_sums(weight: np.ndarray, row: Ints, bounds: Ints, vectors: Vectors) -> Vectors:
    """The sum of `weight * vectors[row]` between each two bounds."""
    if len(bounds) < 2_000:  # a few verbs take less time than importing SciPy
        sums = [weight[start:end] @ vectors[row[start:end]] for start, end in pairwise(bounds)]
        return np.array(sums, np.float32).reshape(-1, vectors.shape[1])
    from scipy.sparse import csr_array

    return csr_array((weight, row, bounds), (len(bounds) - 1, len(vectors))) @ vectors
