"""The table `neighbours`: verbs whose preferences in a slot are nearest, by the cosine over its large classes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from selpref.arrays import Ints, run_index
from selpref.columns import concat, constant, is_in, with_columns
from selpref.cuts.arrays import Samples
from selpref.fit.models import Fitter, select_samples
from selpref.fit.vectors import Vectors, as_bytes, from_bytes
from selpref.grouping import sort_by
from selpref.tuples import ALL_FRAMES, SLOTS

N_CLASSES = 512
MAX_CANDIDATES = 5_000  # a neighbour is one of the slot's commonest verbs, so the work is linear in the verbs
VERBS_AT_ONCE = 512


def preferences(rows: pa.Table, fitter: Fitter) -> Iterator[pa.Table]:
    """For each verb and slot that reaches `min_count`, all prepositions pooled, its `size` and `vector`."""
    pooled = with_columns(rows, frame=constant(ALL_FRAMES, len(rows)), prep=constant("", len(rows)))
    for keys, samples, _ in fitter.groups_by_slot(pooled):
        yield with_columns(
            keys.select(["verb", "slot"]),
            size=samples.size,
            vector=as_bytes(_vectors(samples, keys["slot"][0].as_py(), fitter)),
        )


def _large_classes(fitter: Fitter, slot: str) -> tuple[Ints, Ints, Ints]:
    """The slot's largest classes, in preorder; by node, the lowest of them above it; and each one's end."""
    tree, prior = fitter.tree, fitter.priors[slot]
    has_all_of_parent = prior.count >= 0.95 * prior.count[np.maximum(tree.parent, 0)]
    has_all_of_parent[0] = False
    size = np.where(has_all_of_parent, 0, prior.count)
    largest = np.argsort(-size, kind="stable")[:N_CLASSES]
    classes = np.sort(largest[size[largest] > 0])
    lowest = np.zeros(len(tree), np.int64)
    for number, node in enumerate(classes):
        lowest[node : tree.end[node]] = number
    return classes, lowest, np.searchsorted(classes, tree.end[classes])


def _vectors(samples: Samples, slot: str, fitter: Fitter) -> Vectors:
    """By class, how much the verb prefers it. Counts are damped, so that one idiom does not decide."""
    classes, lowest, end = fitter.once(_large_classes, slot)
    prior, spread, width = fitter.priors[slot], fitter.spread, len(classes) + 1
    parts = []
    for groups in np.array_split(np.arange(len(samples.size)), len(samples.size) // VERBS_AT_ONCE + 1):
        some = select_samples(samples, groups)
        row, sense = spread.of(some.filler)
        cell = run_index(some.offsets[:-1], len(some.filler))[row] * width + lowest[spread.leaves[sense]] + 1
        own = np.bincount(cell, np.sqrt(some.count)[row] * spread.shares[sense], len(groups) * width)
        before = np.cumsum(own.reshape(-1, width), axis=1)
        probability = (before[:, end] - before[:, :-1]) / before[:, -1:]
        association = probability / (prior.count[classes] / prior.size)
        parts.append((np.sqrt(probability) * np.log(np.maximum(association, 1))).astype(np.float32))
    return np.concatenate(parts)


def nearest(table: pa.Table, count: int) -> Iterator[pa.Table]:
    """The neighbours of each verb, given all the `preferences` of some slots. One table, or none."""
    slots = (sort_by(table.filter(is_in(table["slot"], slot)), ["verb"])[0] for slot in SLOTS)
    if count and (parts := [part for verbs in slots for part in _nearest_in_slot(verbs, count)]):
        yield sort_by(concat(parts), ["verb", "slot"])[0]


def _nearest_in_slot(verbs: pa.Table, count: int) -> Iterator[pa.Table]:
    def with_lengths(rows: Ints) -> tuple[Vectors, np.ndarray]:
        vectors = from_bytes(verbs["vector"].take(rows))
        return vectors, np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)

    candidate = np.sort(np.argsort(-verbs["size"].to_numpy(), kind="stable")[:MAX_CANDIDATES])
    candidates, candidate_length = with_lengths(candidate)
    n_kept = min(count, len(candidate))
    for start in range(0, len(verbs), VERBS_AT_ONCE):
        rows = np.arange(start, min(start + VERBS_AT_ONCE, len(verbs)))
        vectors, length = with_lengths(rows)
        cosine = vectors @ candidates.T
        cosine /= candidate_length  # the verb's own length changes no order, so it waits
        is_candidate = np.isin(rows, candidate)
        cosine[is_candidate, np.searchsorted(candidate, rows[is_candidate])] = 0
        least = np.maximum(_reached_by(cosine, n_kept), 1e-9)
        row, column = np.divmod(np.flatnonzero(cosine >= least[:, None]), len(candidate))
        order = np.lexsort((-cosine[row, column], row))  # ties stay in alphabetical order
        order = order[np.arange(len(row)) - np.searchsorted(row, row) < count]
        row, column = row[order], column[order]
        yield with_columns(
            verbs.select(["verb", "slot"]).take(rows[row]),
            neighbour=verbs["verb"].take(candidate[column]),
            similarity=np.round(np.minimum(cosine[row, column].astype(np.float64) / length[row], 1), 6),
        )


def _reached_by(values: Vectors, n: int) -> Vectors:
    """By row, a value that `n` of its cells reach, and few more. Maxima cost less than a partition of all."""
    width = min(16 * n, values.shape[1])
    maxima = values[:, : values.shape[1] // width * width].reshape(len(values), -1, width).max(axis=1)
    return np.partition(maxima, -n, axis=1)[:, -n]
