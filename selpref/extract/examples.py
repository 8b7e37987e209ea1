"""A bounded sample of example sentences that does not depend on how the corpus was split."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Ints, joint_key, run_index, run_starts
from selpref.columns import codes, compact, is_text, ranked, with_columns
from selpref.extract.settings import EXAMPLES_PER_SLOT
from selpref.tuples import GROUP


def lowest_hashes(group: Ints, hashes: Ints, n: int) -> Ints:
    """The rows with each group's `n` lowest hashes. Of rows with equal hashes, the first stands for all."""
    order = np.argsort(joint_key([group, np.unique(hashes, return_inverse=True)[1]]))
    if not len(order):
        return order
    distinct = np.minimum.reduceat(order, run_starts(group[order], hashes[order]))
    starts = run_starts(group[distinct])
    return distinct[np.arange(len(distinct)) - starts[run_index(starts, len(distinct))] < n]


def keep_sample(table: pa.Table, n: int = EXAMPLES_PER_SLOT) -> pa.Table:
    """For each verb, frame, slot and preposition, the `n` rows of lowest `hash`.

    A sentence that several sources hold is kept with the first of them by name.
    """
    if "source" in table.column_names:
        table = table.take(np.argsort(codes(ranked(table["source"])), kind="stable"))
    group = joint_key(codes(table[key]) for key in GROUP)
    kept = table.take(lowest_hashes(group, table["hash"].to_numpy(), n))
    return with_columns(kept, **{f.name: compact(kept[f.name]) for f in kept.schema if is_text(f.type)})
