"""The ledger: each input file's own counts and sample of sentences, kept so that it can be taken back.

A *segment* is a folder with the tables `tuples` and `examples`, each with the column `source`. A segment
that a manifest names holds the rows of just the files that name it, and is never changed.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from selpref import tuples
from selpref.columns import position_in, with_columns
from selpref.spark.blocks import Named, map_blocks
from selpref.spark.files import Folder
from selpref.spark.storage import read_blocks, write_blocks

TUPLES, EXAMPLES, TAKEN_BACK = "tuples", "examples", "taken-back"


class Ledger:
    def __init__(self, lexicon: Folder) -> None:
        self._lexicon = lexicon

    def folders(self, segments: Iterable[str], *tables: str) -> list[str]:
        """The folders of these tables in these segments, where they have rows."""
        names = (f"{segment}/{table}" for segment in sorted(set(segments)) for table in tables)
        return [name for name in names if self._lexicon.exists(name)]

    def blocks(self, folders: Iterable[str]) -> DataFrame:
        return read_blocks(self._lexicon.spark, map(self._lexicon.path, folders))

    def stored_bytes(self, folders: Iterable[str]) -> int:
        return sum(sum(self._lexicon.sizes(folder).values()) for folder in folders)

    def copy_without(self, segments: Iterable[str], sources: Collection[str], target: str) -> None:
        """Make a segment of all other sources' rows. These sources' tuples go to `TAKEN_BACK`, negated."""
        leaving = pa.array(sources, pa.string())

        def divided(tables: Iterator[Named]) -> Iterator[Named]:
            for name, table in tables:
                leaves = position_in(table["source"], leaving) >= 0
                if not leaves.all():
                    yield name, table.filter(~leaves)
                if name == TUPLES and leaves.any():
                    rows = table.filter(leaves).select(tuples.SCHEMA.names)
                    yield TAKEN_BACK, with_columns(rows, count=-rows["count"].to_numpy())

        if folders := self.folders(segments, TUPLES, EXAMPLES):
            write_blocks(map_blocks(self.blocks(folders), divided), self._lexicon.path(target))

    def tidy(self, segment: str) -> None:
        """Remove what a stage left beside the tables, such as passages of raw text."""
        for name in self._lexicon.sizes(segment).keys() - {TUPLES, EXAMPLES}:
            self._lexicon.delete(f"{segment}/{name}")
