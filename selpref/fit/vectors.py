"""How each noun is used: its associations with all verbs and slots, reduced to a short vector."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selpref.arrays import Floats, Ints, dense_ranks, joint_key
from selpref.columns import codes, concat, is_in, ranked, with_columns
from selpref.grouping import hashed, sum_by
from selpref.tuples import CLAUSE, CONTEXT

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Vectors = NDArray[np.float32]  # one to a row

PAIR = (*CONTEXT, "noun")
SAMPLE_TUPLES = 4_000_000  # a larger corpus is sampled down to this, which bounds the driver's work
MAX_NOUNS = 20_000
MIN_PARTNERS = 3  # a noun needs this many contexts, and a context this many nouns
DIMENSIONS = 48
POWER_ITERATIONS = 4
FLATTENING = 0.75  # of the nouns' frequencies, or rare nouns would have the strongest associations
BYTE_RANGE = 127


def words_in_context(totals: pa.Table) -> pa.Table:
    """A shard's tuples of common nouns and pronouns. A name says nothing about the noun that it looks like."""
    wanted = is_in(totals["kind"], "common", "pronoun") & ~is_in(totals["slot"], CLAUSE)
    return totals.select([*PAIR, "count"]).filter(wanted)


def sampled(rows: pa.Table, rate: float) -> pa.Table:
    """About this share of the counts of whole contexts. Each is rounded up or down by its own hash."""
    pairs = sum_by(rows, PAIR)
    chance = (hashed(pairs, PAIR) >> np.uint64(11)) / 2.0**53
    count = np.floor(pairs["count"].to_numpy() * rate + chance).astype(np.int64)
    return with_columns(pairs, count=count).filter(count > 0)


def associations(context: Ints, noun: Ints, count: Floats, noun_count: Floats) -> NDArray[np.float32]:
    """The pointwise mutual information of each distinct pair, or 0 where it is negative."""
    expected = noun_count**FLATTENING
    expected /= expected.sum()
    ratio = count / (np.bincount(context, count)[context] * expected[noun])
    return np.log(np.maximum(ratio, 1).astype(np.float32))


def learn_vectors(parts: Iterable[pa.Table]) -> pa.Table:
    """The lexicon's `vectors`, from `words_in_context`: the leading singular vectors of the associations."""
    from scipy.sparse import csr_array

    rows = concat(parts)
    nouns = ranked(rows["noun"])
    context, n_distinct = dense_ranks(joint_key(codes(ranked(rows[key])) for key in CONTEXT))
    shape = max(n_distinct, 1), max(len(nouns.dictionary), 1)
    pairs = csr_array((rows["count"].to_numpy().astype(np.float64), (context, codes(nouns))), shape)

    n_nouns, n_contexts = np.diff(pairs.indptr), np.bincount(pairs.indices, minlength=shape[1])
    commonest = np.argsort(-n_contexts, kind="stable")[:MAX_NOUNS]
    kept = np.sort(commonest[n_contexts[commonest] >= MIN_PARTNERS])
    contexts = np.flatnonzero(n_nouns >= MIN_PARTNERS)
    dimensions = min(DIMENSIONS, len(kept) // 4, len(contexts) // 4)
    if dimensions < 2:
        return pa.table({"noun": pa.array([], pa.string()), "vector": as_bytes(np.empty((0, 1), np.float32))})

    context, noun_count = np.repeat(np.arange(shape[0]), n_nouns), pairs.sum(axis=0)
    pairs.data = associations(context, pairs.indices, pairs.data, noun_count)
    pairs.eliminate_zeros()
    vectors = unit(_singular_vectors(pairs[contexts][:, kept], dimensions))
    return pa.table({"noun": nouns.dictionary.take(kept), "vector": as_bytes(vectors - vectors.mean(axis=0))})


def _singular_vectors(matrix: csr_array, dimensions: int) -> Vectors:
    """By column, scaled by the root of their singular values: a randomised SVD, a tenth of ARPACK's cost."""

    def orthonormal(vectors: Vectors) -> tuple[Vectors, Floats]:
        precise = vectors.astype(np.float64)
        squares, axes = np.linalg.eigh(precise.T @ precise)
        lengths = np.sqrt(np.maximum(squares, max(squares[-1] * 1e-10, 1e-30)))
        axes *= np.where(axes.sum(axis=0) < 0, -1, 1)  # LAPACK builds differ in the sign
        return (precise @ (axes / lengths)).astype(np.float32), lengths

    vectors = np.random.default_rng(0).standard_normal((matrix.shape[1], dimensions), np.float32)
    for _ in range(POWER_ITERATIONS + 1):
        vectors, squared_values = orthonormal(matrix.T @ (matrix @ vectors))
    return vectors * (squared_values**0.25).astype(np.float32)


def unit(vectors: Vectors) -> Vectors:
    """Each vector at length 1, unless it is 0."""
    return vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-20)[:, None]


def as_bytes(vectors: Vectors) -> pa.ListArray:
    """Directions, one byte to a dimension. Sums of their products are exact, in any order."""
    values = np.rint(unit(vectors) * BYTE_RANGE).astype(np.int8)
    offsets = np.arange(len(values) + 1, dtype=np.int32) * values.shape[1]
    return pa.ListArray.from_arrays(offsets, values.ravel())


def from_bytes(column: pa.ChunkedArray) -> Vectors:
    """The vectors of `as_bytes`, as whole numbers."""
    values = column.combine_chunks().flatten().to_numpy()
    return values.reshape(len(column), -1 if len(column) else 1).astype(np.float32)
