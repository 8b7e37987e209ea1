"""A lexicon's tables as Parquet or CSV, with a few of its files in memory at a time."""

from __future__ import annotations

import codecs
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import csv

from selpref.columns import decoded
from selpref.errors import InputError, did_you_mean
from selpref.export.destination import replacing_folder
from selpref.lexicon.store import Store
from selpref.lexicon.tables import SCHEMAS

SENTENCES = "examples"
SHEET_ROWS = 2**20 - 1  # what Excel and LibreOffice show under a header; they drop the rest
# Where the list separator is a semicolon, a spreadsheet starts a cell after one, whatever the quotes.
FORMULA = r'(^|[;\t\r\n])([\s\pZ"]*[=+\-@\x{FF1D}\x{FF0B}\x{FF0D}\x{FF20}])'


def export_tables(
    store: Store, kind: str, folder: Path, names: Sequence[str] = (), examples: bool = False
) -> dict[str, int]:
    """Write the named tables, or all but the sentences. Returns each file's number of rows."""
    manifest = store.manifest
    known = [name for name in SCHEMAS if name in manifest.tables]
    for name in set(names) - set(known):
        raise InputError(f"The lexicon has no table {name!r}.{did_you_mean(name, known)}")
    chosen = [name for name in known if name in names or (examples if name == SENTENCES else not names)]
    if (examples or SENTENCES in names) and not manifest.settings["extract"].get("examples"):
        raise InputError("The lexicon has no sentences. `selpref run --examples` keeps them.")
    # Not the list of input files, whose paths may be private.
    about = {key: getattr(manifest, key) for key in ("selpref_version", "run", "created", "summary")}
    about |= {"taxonomy": manifest.taxonomy.name, "settings": manifest.settings}
    rows: dict[str, int] = {}
    with replacing_folder(folder, about) as staging:
        for name in chosen:
            rows |= WRITERS[kind](_pieces(store, name), staging / name)
    return rows


def _pieces(store: Store, name: str) -> Iterator[pa.Table]:
    """At least one, so that an empty table has its columns."""
    pieces = (piece for piece in store.scan(name, None) if len(piece))
    yield next(pieces, SCHEMAS[name].empty_table())
    yield from pieces


def _write_parquet(pieces: Iterator[pa.Table], stem: Path) -> dict[str, int]:
    path, first = stem.with_suffix(".parquet"), decoded(next(pieces))
    with pq.ParquetWriter(path, first.schema, compression="zstd") as writer:
        writer.write_table(first)
        for piece in pieces:
            writer.write_table(decoded(piece))
    return {path.name: pq.read_metadata(path).num_rows}


def _write_csv(pieces: Iterator[pa.Table], stem: Path) -> dict[str, int]:
    rows = {}
    for sheet, own in groupby(_by_sheet(pieces), key=lambda numbered: numbered[0]):
        name = f"{stem.name}{f'-{sheet + 1}' if sheet else ''}.csv"
        rows[name] = 0
        with stem.with_name(name).open("wb") as file:
            file.write(codecs.BOM_UTF8)  # or Excel takes the machine's own code page
            for _, piece in own:
                inert = pa.table([_inert(column.combine_chunks()) for column in piece], piece.column_names)
                csv.write_csv(inert, file, csv.WriteOptions(include_header=not rows[name]))
                rows[name] += len(piece)
    return rows


def _by_sheet(pieces: Iterable[pa.Table]) -> Iterator[tuple[int, pa.Table]]:
    n_rows = 0
    for piece in pieces:
        while True:
            sheet, used = divmod(n_rows, SHEET_ROWS)
            part, piece = piece[: SHEET_ROWS - used], piece[SHEET_ROWS - used :]
            yield sheet, part
            n_rows += len(part)
            if not len(piece):
                break


def _inert(column: pa.Array) -> pa.Array:
    """The column with an apostrophe before whatever a spreadsheet would run. NaN becomes an empty cell."""
    if pa.types.is_dictionary(column.type):
        return _inert(column.dictionary).take(column.indices)
    if pa.types.is_list(column.type):
        return _inert(pc.binary_join(column.cast(pa.list_(pa.string())), " "))
    if pa.types.is_string(column.type):
        return pc.replace_substring_regex(column, FORMULA, r"\1'\2")
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        if pc.any(pc.is_inf(column)).as_py():
            return pc.replace_substring(column.cast(pa.string()), "-inf", "'-inf")
    return column


WRITERS = {"parquet": _write_parquet, "csv": _write_csv}
