"""A file of tuples in, and the same rows out with their scores."""

from __future__ import annotations

import sys
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.columns import codes, compact, concat, constant, encoded, is_in, text, with_columns
from selpref.errors import InputError
from selpref.export.tables import FORMULA
from selpref.formats.delimited import OTHERS, column_name, read_local
from selpref.formats.tables import ALIASES, REQUIRED, slot_and_prep
from selpref.formats.words import choose
from selpref.lexicon.api import Lexicon

ROWS_AT_ONCE = 1_000_000


def read_queries(path: str, encoding: str) -> pa.Table:
    """The columns `verb`, `slot`, `noun`, `prep` if any row has one, and the file's others."""
    rows = concat([read_local(path, REQUIRED, ["prep", OTHERS], ALIASES, encoding)])
    rows = rows.filter(~np.all([is_in(rows[name], "") for name in REQUIRED], axis=0))
    others = [name for name in rows.column_names if name.startswith(OTHERS)]
    others = [name for name in others if _title(name) or not is_in(rows[name], "").all()]
    written, parsed = compact(rows["slot"]), []
    for number, cell in enumerate(written.dictionary.to_pylist()):
        try:
            parsed.append(slot_and_prep(cell))
            if not parsed[-1][0]:
                raise ValueError(f"the slot {cell!r} takes a clause, not a noun")
        except ValueError as error:
            line = rows["line"].to_numpy()[codes(written) == number][0]
            raise InputError(f"{path}, line {line}: {error}") from None
    slot, prep = (text(codes(written), [pair[part] for pair in parsed]) for part in (0, 1))
    if "prep" in rows.column_names:
        prep = choose(is_in(rows["prep"], ""), prep, rows["prep"])
    prep = choose(is_in(slot, "pp"), prep, constant("", len(rows)))
    queries = pa.table({"verb": rows["verb"], "slot": slot, "prep": prep, "noun": rows["noun"]})
    queries = with_columns(queries, **{name: rows[name] for name in others})
    return (
        queries if "prep" in rows.column_names or not is_in(prep, "").all() else queries.drop_columns("prep")
    )


def write_scored(lexicon: Lexicon, queries: pa.Table, senses: bool, output: IO[bytes]) -> None:
    words = queries["verb"], queries["slot"], queries["noun"]
    preps = queries["prep"] if "prep" in queries.column_names else None
    scores = lexicon.score(*words, preps)
    added = ("score", "sense") if senses else ("score",)
    replaced = [name for name in queries.column_names if column_name(_title(name)) in added]
    rows = with_columns(queries.drop_columns(replaced), score=pa.array(np.round(scores, 6)).cast(pa.string()))
    if senses:
        rows = with_columns(
            rows, sense=encoded(pa.array(lexicon.disambiguate(*words, preps), pa.string()).fill_null(""))
        )
    titles = _cells(encoded(pa.array(map(_title, rows.column_names), pa.string())))
    output.write("\t".join(titles.to_pylist()).encode() + b"\n")
    for batch in rows.to_batches(ROWS_AT_ONCE):
        lines = pc.binary_join_element_wise(*map(_cells, batch.columns), "\t")
        output.write(pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer())
        output.write(b"\n" if len(lines) else b"")
    if n_unknown := np.isnan(scores).sum():
        print(f"Rows whose noun is unknown: {n_unknown:,} of {len(scores):,}.", file=sys.stderr)


def _title(name: str) -> str:
    return name.partition(" ")[2].strip() if name.startswith(OTHERS) else name


def _cells(column: pa.Array) -> pa.Array:
    """Words that neither a terminal nor a spreadsheet will run, and that stay in their cell."""
    if not pa.types.is_dictionary(column.type):
        return column
    words = pc.replace_substring_regex(column.dictionary, r"\p{Cc}", " ")
    is_negative_number = pc.match_substring_regex(words, r"^-\d*[.,]?\d+([eE][-+]?\d+)?$")
    inert = pc.if_else(is_negative_number, words, pc.replace_substring_regex(words, FORMULA, r"\1'\2"))
    return inert.take(column.indices)
