"""The nouns of some groups, their leaves and their examples, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, distinct_keys, joint_key, order_by, run_index, run_starts
from selpref.columns import codes, concat, constant, is_in, ranked, replaced, with_columns
from selpref.fit.senses import fillers
from selpref.grouping import lookup, sum_by
from selpref.present.concepts import Concepts
from selpref.present.records import PRONOUNS, Example, Noun
from selpref.tuples import ALL_FRAMES, GROUP, KEYS

T = TypeVar("T")


def rank_in_run(sorted_key: Ints) -> Ints:
    starts = run_starts(sorted_key)
    return np.arange(len(sorted_key)) - starts[run_index(starts, len(sorted_key))]


def first_few(owner: Ints, n: int, *ranks: Ints) -> Ints:
    """The positions of each owner's `n` items of lowest `ranks`, sorted by owner. Owner -1 is nobody."""
    owned = np.flatnonzero(owner >= 0)
    order = owned[order_by(*(key[owned] for key in (owner, *ranks)))]
    return order[rank_in_run(owner[order]) < n]


def split(items: list[T], sorted_owner: Ints, n_owners: int) -> list[list[T]]:
    bounds = np.searchsorted(sorted_owner, np.arange(n_owners + 1)).tolist()
    return [items[start:stop] for start, stop in pairwise(bounds)]


def values(table: pa.Table, names: Sequence[str]) -> list[list]:
    """These columns as lists. Arrow's own `to_pylist` makes a scalar object of each value first."""
    plain = (
        column.cast(pa.string()) if pa.types.is_dictionary(column.type) else column
        for column in table.select(names)
    )
    return [column.to_numpy().tolist() for column in plain]


def with_pronouns_pooled(rows: pa.Table) -> pa.Table:
    """Or *I*, *he* and *you* would head every list of people."""
    is_personal = is_in(rows["kind"], "pronoun") & ~is_in(rows["sense"], "")
    return with_columns(rows, noun=replaced(rows["noun"], is_personal, PRONOUNS))


def read_counts(concepts: Concepts, verbs: Sequence[str]) -> pa.Table:
    counts = concat([concepts.lexicon.store.coded("counts", [*KEYS, "count"], verb=verbs)])
    nouns = ranked(with_pronouns_pooled(counts)["noun"])  # once, for every sort to come
    return with_columns(counts, noun=nouns, filler_from_1=fillers(counts, concepts.taxonomy) + 1)


def read_examples(concepts: Concepts, verbs: Sequence[str]) -> pa.Table:
    """In the order of their sample."""
    return concepts.lexicon.table("examples", verb=verbs).sort_by("hash")


def in_frame(rows: pa.Table, frame: str) -> pa.Table:
    """The rows that a frame's models are fitted to."""
    if frame == ALL_FRAMES:
        return with_columns(rows, frame=constant(ALL_FRAMES, len(rows)))
    return rows.filter(is_in(rows["frame"], frame))


class Leaves(NamedTuple):
    """Sorted by group, then leaf."""

    row: Ints
    group: Ints
    leaf: Ints
    share: Floats  # of the row's count


class Fillers:
    """`rows` has one row for each noun of each group: by group, then the commonest first.

    `counts` comes from `read_counts`.
    """

    def __init__(self, concepts: Concepts, counts: pa.Table, examples: pa.Table) -> None:
        self.concepts = concepts
        rows = sum_by(counts, [*KEYS, "filler_from_1"])
        starts = run_starts(*(codes(rows[key]) for key in GROUP))
        self.groups = rows.select(GROUP).take(starts)
        self.group = run_index(starts, len(rows))
        self.rows = rows.take(order_by(self.group, -rows["count"].to_numpy()))
        self.count: Ints = self.rows["count"].to_numpy()
        self.totals: Ints = np.add.reduceat(self.count, starts)
        self._examples = examples

    @cached_property
    def leaves(self) -> Leaves:
        filler = self.rows["filler_from_1"].to_numpy() - 1
        classified = np.flatnonzero(filler >= 0)
        position, leaf, share = self.concepts.leaves(filler[classified])
        row = classified[position]
        order = order_by(self.group[row], leaf)
        return Leaves(row[order], self.group[row[order]], leaf[order], share[order])

    def nouns(self, row: Ints, owner: Ints, n_owners: int, n: int) -> list[list[Noun]]:
        """For each owner, the `n` commonest nouns of its rows. One noun can have rows for several senses."""
        row, owner = row[owner >= 0], owner[owner >= 0]
        noun, is_name = codes(self.rows["noun"])[row], is_in(self.rows["kind"], "name")[row].astype(int)
        _, first, position = distinct_keys(joint_key([owner, noun, is_name]))
        count = np.bincount(position, self.count[row]).astype(np.int64)
        chosen = first_few(owner[first], n, count.max(initial=0) - count)
        words = values(self.rows.take(row[first[chosen]]), ["noun", "kind"])
        return split(list(map(Noun, *words, count[chosen].tolist())), owner[first[chosen]], n_owners)

    @cached_property
    def _example_rows(self) -> tuple[Ints, Ints]:
        """Each example's row, and how many of that row's come before it."""
        row = lookup(with_pronouns_pooled(self._examples), self.rows, KEYS)
        order = order_by(row)
        earlier = np.empty(len(row), np.int64)
        earlier[order] = rank_in_run(row[order])
        return row, earlier

    def examples(self, owner_by_row: Ints, n_owners: int, n: int) -> list[list[Example]]:
        """For each owner, `n` examples: of different nouns if it has them, the commonest first."""
        row, earlier = self._example_rows
        owner = np.append(owner_by_row, -1)[row]
        chosen = first_few(owner, n, earlier, row)
        found = self._examples.take(chosen)
        return split(list(map(Example, *values(found, ["text", "source", "noun"]))), owner[chosen], n_owners)
