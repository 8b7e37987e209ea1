"""The table that every reader produces: counts of tuples and of clauses, before frames are filtered.

Two kinds of row share its columns.

- A *tuple row* has one of `SLOTS`. Its frame lists every PP of the clause, or is `*`.
- A *clause row* has the slot `CLAUSE` and counts occurrences of the frame. Its `kind` is `ACTIVE` or
  `PASSIVE`. Input that lists tuples without their clauses gives rows of kind `SLOT_TOTAL` instead,
  with the slot in `noun`: such a frame's frequency is its largest slot total.

A frame is written `NP V`, then objects, `ADJ`, distinct PPs in alphabetical order, then the clause:
`NP V NP PP.in PP.to S_INF`. No value is null, and no preposition holds a space.
"""

from __future__ import annotations

import pyarrow as pa

from selpref.columns import TEXT, concat, constant, is_in, with_columns
from selpref.grouping import sum_by

SLOTS = ("subj", "obj", "iobj", "pp")
KINDS = ("common", "name", "pronoun", "number")
ALL_FRAMES = "*"

CLAUSE = "clause"
ACTIVE, PASSIVE, SLOT_TOTAL = "active", "passive", "slot-total"

GROUP = ("verb", "frame", "slot", "prep")
CONTEXT = ("verb", "slot", "prep")  # a group, whatever its frame
FILLER = ("noun", "kind", "sense")
KEYS = (*GROUP, *FILLER)
SCHEMA = pa.schema([*((key, TEXT) for key in KEYS), ("count", pa.int64())])


def with_slot_totals(tuples: pa.Table) -> pa.Table:
    """Tuple rows that came without clauses, and the clause rows that stand for their frames."""
    totals = sum_by(tuples.filter(~is_in(tuples["frame"], ALL_FRAMES)), GROUP)
    clauses = with_columns(
        totals,
        noun=totals["slot"],
        slot=constant(CLAUSE, len(totals)),
        kind=constant(SLOT_TOTAL, len(totals)),
        sense=constant("", len(totals)),
    )
    return concat([tuples.select(SCHEMA.names), clauses])
