"""For scripts that make one table of a lexicon again, score it, and put the figures in the docs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from selpref.columns import concat, decoded
from selpref.grouping import sum_by
from selpref.lexicon.api import Lexicon
from selpref.parquet import from_parquet
from selpref.tuples import KEYS

ROOT = Path(__file__).parent.parent


class WithTables(Lexicon):
    """A lexicon with some of its tables replaced."""

    def __init__(self, lexicon: Lexicon, **tables: pa.Table) -> None:
        super().__init__(lexicon.store)
        self._replaced = tables

    def table(
        self, name: str, columns: Sequence[str] | None = None, **wanted: str | Sequence[str]
    ) -> pa.Table:
        if name not in self._replaced:
            return super().table(name, columns, **wanted)
        table = decoded(self._replaced[name])
        for column, values in wanted.items():
            table = table.filter(pc.field(column).isin([values] if isinstance(values, str) else values))
        return table.select(columns or table.column_names)


def read_totals(lexicon: Lexicon) -> pa.Table:
    """The run's counts from before the frame filter, as one shard."""
    files = Path(lexicon.path("counts")).with_name("totals").glob("[!._]*.parquet")
    totals = concat(from_parquet(file.read_bytes()) for file in files)
    return sum_by(totals.filter(totals["copy"].to_numpy() == 0), [*KEYS, "copy"])


def rewrite_table(page: Path, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a table, and put it between `<!-- NAME -->` and `<!-- end -->` in the page."""
    table = "".join(f"| {' | '.join(map(str, row))} |\n" for row in (header, ["---"] * len(header), *rows))
    print(table)
    text, found = re.subn(
        f"(?s)(<!-- {name} -->\n).*?(<!-- end -->)", lambda m: m[1] + table + m[2], page.read_text()
    )
    if found != 1:
        raise SystemExit(f"{page}: there must be one block from <!-- {name} --> to <!-- end -->.")
    page.write_text(text)
