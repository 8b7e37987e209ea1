"""`wsd = "em"`: each noun's distribution over its senses, learned from all of its verbs and slots.

A sense is likely if the taxonomy makes much of it, and if the other nouns near it in the tree are used
as this noun is. EM alternates between the classes' mean vectors and the senses' probabilities.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Floats, Ints, pick
from selpref.columns import index_in, position_in
from selpref.fit.senses import Senses, starting_shares
from selpref.fit.settings import FitSettings
from selpref.fit.vectors import from_bytes, unit
from selpref.taxonomy import Taxonomy
from selpref.taxonomy.tree import Tree


class Weights(NamedTuple):
    """Of a sense's log odds. benchmarks/fit_prediction.py fits them."""

    late_word: float = -0.9  # log of the noun's place among the concept's words
    capitalised: float = -0.9  # the concept has the noun only with a capital
    words: float = 0.3  # log of how many words the concept has
    hyponyms: float = 0.6  # log of one more than its hyponyms
    usage: float = 2.6  # the cosine between the noun and the other nouns near the sense


WEIGHTS = Weights()
ITERATIONS = 2  # more change nothing that can be measured
NEARNESS = 0.75  # an ancestor counts this much of its child
EMPTY_CLASS = 2.0  # nouns' worth of nothing in each class's mean, so that a lone member counts for less
TAGS_WORTH = 1.0  # what is learned here weighs as this many tagged occurrences
LEAST_SHARE = 0.01


def sense_shares(tree: Tree, senses: Senses, vectors: pa.Table, settings: FitSettings) -> Floats:
    """By sense, its share of its filler's count under any `wsd` mode, before a second pass."""
    if settings.wsd == "em":
        return em_shares(tree, senses, vectors, settings.tag_counts)
    return starting_shares(senses, settings)


def em_shares(tree: Tree, senses: Senses, vectors: pa.Table, tag_counts: bool) -> Floats:
    _, shares = estimate(tree, senses, vectors, WEIGHTS)
    if tag_counts:
        shares = senses.normalized(senses.tag_count + TAGS_WORTH * shares)
    least = np.minimum(np.maximum.reduceat(shares, senses.starts), LEAST_SHARE)[senses.filler]
    return senses.normalized(np.round(shares * (shares >= least), 6))


def estimate(tree: Tree, senses: Senses, vectors: pa.Table, weights: Weights) -> tuple[Floats, Floats]:
    """By sense, the cues that `weights` weigh, and its probability."""

    def posterior() -> Floats:
        odds = cues @ np.array(weights)
        return senses.normalized(np.exp(odds - np.maximum.reduceat(odds, senses.starts)[senses.filler]))

    cues = np.column_stack([*_prominence(tree.taxonomy, senses), np.zeros(len(senses.concept))])
    noun = position_in(vectors["noun"], tree.taxonomy.nouns["name"])
    if (noun >= 0).any():
        owner, sense = senses.of(noun[noun >= 0])
        fit = _usage_fit(tree, senses.concept[sense], owner, unit(from_bytes(vectors["vector"]))[noun >= 0])
        for _ in range(ITERATIONS):
            cues[sense, -1] = fit(posterior()[sense])
    return cues, posterior()


def _prominence(taxonomy: Taxonomy, senses: Senses) -> list[Floats]:
    """The cues that come from the taxonomy's shape. None depends on tag counts or on the order of senses."""
    words = taxonomy.concepts["words"]
    flat, concept = words.flatten(), pc.list_parent_indices(words).to_numpy()
    lower = pc.utf8_lower(flat)
    noun = index_in(lower, taxonomy.nouns["name"])
    n_words = pc.list_value_length(words).to_numpy()
    place = np.arange(len(flat)) - (np.cumsum(n_words) - n_words)[concept]
    is_capitalised = pc.not_equal(flat, lower).to_numpy(zero_copy_only=False)

    order = np.argsort(is_capitalised, kind="stable")  # a concept may have the noun both ways
    listed = (noun.astype(np.int64) << 32 | concept)[order]
    word = pick(order, index_in(senses.filler << 32 | senses.concept, listed), -1)
    n_hyponyms = np.bincount(taxonomy.concepts["links"].flatten().to_numpy(), minlength=len(words))
    return [
        np.log1p(pick(place, word, 0)),
        pick(is_capitalised, word, False).astype(np.float64),
        np.log(np.maximum(n_words, 1))[senses.concept],
        np.log1p(n_hyponyms)[senses.concept],
    ]


def _usage_fit(tree: Tree, concept: Ints, noun: Ints, vectors: np.ndarray) -> Callable[[Floats], Floats]:
    """From the senses' probabilities to each one's cosine with the mean of the other nouns near it."""
    from scipy.sparse import csr_array

    offsets, leaves = tree.sense_leaves
    sense, ancestor, height = tree.ancestors(leaves[offsets[concept]])
    classes, ancestor = np.unique(ancestor, return_inverse=True)
    _, own_class = np.unique(noun[sense] * len(classes) + ancestor, return_inverse=True)
    nearness = (NEARNESS**height).astype(np.float32)
    near = csr_array((nearness, (sense, ancestor)), (len(concept), len(classes)))
    own = vectors[noun]

    def fit(probability: Floats) -> Floats:
        members = near.T @ probability + EMPTY_CLASS
        means = (near.T @ (own * probability[:, None].astype(np.float32))) / members[:, None].astype(
            np.float32
        )
        own_part = np.bincount(own_class, nearness * probability[sense])[own_class] / members[ancestor]
        own_weight = np.bincount(sense, nearness * own_part).astype(np.float32)
        others = near @ means - own_weight[:, None] * own
        length = np.sqrt(np.einsum("ij,ij->i", others, others))
        return np.einsum("ij,ij->i", others, own) / (length + 1e-3)

    return fit
