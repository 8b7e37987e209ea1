"""Which of a table's files can hold a verb, by their names alone.

Verbs are dealt to tasks by a hash. A file's name gives the least and greatest hash of its verbs, as in
`part-00007.verbs-1a0000-1cffff.parquet`. A file without such a mark can hold any verb.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from selpref.columns import compact
from selpref.grouping import word_places


def mark(table: pa.Table) -> str:
    """What to put before the extension of this table's file."""
    if "verb" not in table.column_names or not len(table):
        return ""
    places = word_places(compact(table["verb"]).dictionary)
    return f".verbs-{places.min():06x}-{places.max():06x}"


def holders(names: Iterable[str], verbs: pa.Array) -> list[str]:
    """The files that can hold any of these verbs."""
    places = np.sort(word_places(verbs.drop_null()))

    def can_hold(name: str) -> bool:
        found = re.search(r"\.verbs-([0-9a-f]{6})-([0-9a-f]{6})\.parquet$", name)
        return not found or bool(np.ptp(places.searchsorted([int(found[1], 16), int(found[2], 16) + 1])))

    return list(filter(can_hold, names))
