"""A *shard* is the part of the counts that one task fits: whole slots of verbs, with those verbs' clauses.

A verb's slots go to different shards, so that one huge verb spreads out. Each of them gets the verb's
clause rows, which the frame filter needs; all but the first are marked `copy`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from selpref.arrays import Ints, pick
from selpref.columns import concat, constant, is_in, position_in, with_columns
from selpref.fit.senses import fillers
from selpref.frames.filter import PAIR, frame_frequencies
from selpref.grouping import buckets, lookup, sum_by
from selpref.taxonomy import Taxonomy
from selpref.tuples import ALL_FRAMES, CLAUSE, KEYS, KINDS, SCHEMA, SLOTS

SLOT_ORDER = ("subj", "obj", "pp", "iobj")  # the two commonest never share a shard
ROWS_BEFORE_SUMMING = 3_000_000
NO_CLASS = {
    "common": "noun outside the taxonomy",
    "name": "name of no known type",
    "pronoun": "pronoun without a class",
    "number": "number of no known type",
}


def sharded(rows: pa.Table, n_shards: int) -> tuple[pa.Table, Ints]:
    """Rows of `tuples.SCHEMA` with the copies added, and each one's shard."""
    clauses, n_copies = np.flatnonzero(is_in(rows["slot"], CLAUSE)), min(n_shards, len(SLOTS)) - 1
    own_offset = np.maximum(position_in(rows["slot"], SLOT_ORDER), 0)  # a clause's is the subject's
    offset = np.concatenate([own_offset, np.repeat(np.arange(n_copies, dtype=np.int32) + 1, len(clauses))])
    is_copy = (np.arange(len(offset)) >= len(rows)).astype(np.int8)
    rows = concat([rows.select(SCHEMA.names), *[rows.take(clauses)] * n_copies])
    return with_columns(rows, copy=is_copy), (buckets(rows, "verb", n_shards) + offset) % n_shards


def without_copies(rows: pa.Table) -> pa.Table:
    """The rows that count, of an earlier run's shard or of any other table of tuples."""
    return rows.filter(rows["copy"].to_numpy() == 0) if "copy" in rows.column_names else rows


def summed(
    tables: Iterable[pa.Table], keys: Iterable[str], values: Iterable[str] = ("count",)
) -> pa.Table | None:
    """`sum_by` over many tables, holding little more than the distinct rows. None if there are no tables."""
    keys, values = list(keys), list(values)
    held: list[pa.Table] = []
    for table in tables:
        held.append(table)
        if sum(map(len, held[1:])) > max(ROWS_BEFORE_SUMMING, len(held[0]) // 2):
            held = [sum_by(concat(held), keys, values)]
    return sum_by(concat(held), keys, values) if held else None


def merged(parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """The shard that these parts add up to, if it has any rows. A negative count takes back an earlier one."""
    if totals := summed(parts, [*KEYS, "copy"]):
        totals = totals.filter(totals["count"].to_numpy() > 0)
        yield from [totals] if len(totals) else []


@dataclass(frozen=True)
class Shard:
    totals: pa.Table

    @cached_property
    def tuples(self) -> pa.Table:
        return self.totals.filter(~is_in(self.totals["slot"], CLAUSE)).select(SCHEMA.names)

    @cached_property
    def _clauses(self) -> pa.Table:
        return self.totals.filter(is_in(self.totals["slot"], CLAUSE))

    @cached_property
    def frequencies(self) -> pa.Table:
        return frame_frequencies(self._clauses)

    def own(self, rows: pa.Table) -> pa.Table:
        """The rows of verbs whose clauses here are not copies. Each verb is one shard's own."""
        originals = sum_by(self._clauses.filter(self._clauses["copy"].to_numpy() == 0), ["verb"])
        return rows.filter(lookup(rows, originals, ["verb"]) >= 0)


def with_fillers(counts: pa.Table, taxonomy: Taxonomy) -> pa.Table:
    return with_columns(counts, filler=fillers(counts, taxonomy))


def classified(rows: pa.Table) -> pa.Table:
    return rows.filter(rows["filler"].to_numpy() >= 0)


def modelled(rows: pa.Table, frames: pa.Table) -> pa.Table:
    """Classified rows under each group that they belong to: their frame's, if it is accepted, and that of `*`."""
    is_accepted = pick(frames["accepted"].to_numpy(), lookup(rows, frames, PAIR), False)
    return concat([with_columns(rows, frame=constant(ALL_FRAMES, len(rows))), rows.filter(is_accepted)])


def unclassified(rows: pa.Table) -> Counter[str]:
    """How many tuples count toward no class, by reason."""
    lacking = rows.filter(rows["filler"].to_numpy() < 0)
    count = lacking["count"].to_numpy()
    return +Counter({NO_CLASS[kind]: int(count[is_in(lacking["kind"], kind)].sum()) for kind in KINDS})
