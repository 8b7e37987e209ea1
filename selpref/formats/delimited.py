"""Tables as scripts and spreadsheets save them: tuple tables, thesauri, gold files, files to score."""

from __future__ import annotations

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from selpref.columns import encoded
from selpref.errors import InputError
from selpref.formats.reader import BadFile
from selpref.formats.streams import Text, count_lines, decompressed, is_parquet, peek, whole_lines

DELIMITERS = "\t,;|"
LINES_ABOVE_HEADER = 30
# As an optional column: all further ones, each named by this, its place, a space and its header.
OTHERS = "\0"
BLOCK_BYTES = 16 << 20
_LINES_IN_CELL = 100


def column_name(cell: str) -> str:
    """A header cell as it is compared: `" Verb Class"` is `verb_class`."""
    return "_".join(cell.strip().strip('"#\ufeff').lower().replace("-", " ").split())


def positions_of(
    header: Sequence[str], wanted: Collection[str], aliases: Mapping[str, str] | None = None
) -> dict[str, int]:
    """Where each wanted column that the header has is. A column's own name beats an alias of it."""
    names = [column_name(cell) for cell in header]
    meanings = [(aliases or {}).get(name) for name in names]
    positions = {}
    for column in wanted:
        name = column_name(column)
        among = names if name in names else meanings
        if among.count(name) > 1:
            raise BadFile(f"more than one column stands for {column!r}")
        if name in among:
            positions[column] = among.index(name)
    if OTHERS in wanted:
        taken = set(positions.values())
        positions |= {f"{OTHERS}{at} {cell}": at for at, cell in enumerate(header) if at not in taken}
    return positions


@dataclass(frozen=True)
class Layout:
    """Where a delimited file keeps the wanted columns."""

    delimiter: str
    width: int
    positions: dict[str, int]
    preamble: tuple[bytes, ...] = ()  # the header and the lines above it, stripped

    def read(self, chunks: Iterable[bytes]) -> Iterator[pa.Table]:
        """Trimmed strings and `line`, for the rows below the header that have a wanted cell."""
        line, above = 1, set(self.preamble)
        for block in self._blocks(chunks):
            rest = io.BytesIO(block)
            while above and (text := rest.readline()) and text.strip() in above:
                line, block = line + 1, block[len(text) :]
                above = set() if text.strip() == self.preamble[-1] else above
            if block:
                above = set()
                yield self._rows(block, line)
                line += count_lines(block)

    def _blocks(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Blocks of lines that do not end within quotes."""
        held = b""
        for block in whole_lines(chunks, BLOCK_BYTES):
            block = held + block
            end = len(block)
            if self.delimiter != "\t" and b'"' in block and block.count(b'"') % 2:
                end = _start_of_open_row(block)
            held = block[end:]
            yield block[:end]
        yield held

    def _rows(self, block: bytes, line: int) -> pa.Table:
        cells, lines = self._regular(block) or self._irregular(block, line)
        columns = {name: self._trimmed(column) for name, column in zip(self.positions, cells, strict=True)}
        return _without_empty_rows(columns, lines + line)

    def _regular(self, block: bytes) -> tuple[list[pa.ChunkedArray], np.ndarray] | None:
        """The cells, if every line is one full row."""
        names = [str(position) for position in range(self.width)]
        wanted = [names[position] for position in self.positions.values()]
        quote = self.delimiter != "\t" and '"'
        if quote and b'"' in block and block.count(b'"') % 2:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, quote_char=quote, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()), include_columns=wanted
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != count_lines(block) + (not block.endswith(b"\n")):
            return None
        return table.columns, np.arange(len(table))

    def _irregular(self, block: bytes, line: int) -> tuple[list[pa.Array], np.ndarray]:
        """The cells where rows are short, have delimiters to spare, or run over several lines."""
        reader = _csv_reader(io.StringIO(block.decode(), newline=""), self.delimiter)
        columns: list[list[str]] = [[] for _ in self.positions]
        starts = [0]
        try:
            for row in reader:
                if any(cell.strip() for cell in row[self.width :]):
                    raise BadFile(f"the row has {len(row)} cells, not {self.width}", line + starts[-1])
                for column, position in zip(columns, self.positions.values(), strict=True):
                    column.append(row[position] if position < len(row) else "")
                starts.append(reader.line_num)
        except csv.Error as error:
            raise BadFile(
                f"the row cannot be read; is a quote left open? ({error})", line + starts[-1]
            ) from None
        return [pa.array(column, pa.string()) for column in columns], np.array(starts[:-1], np.int64)

    def _trimmed(self, column: pa.Array | pa.ChunkedArray) -> pa.DictionaryArray:
        cells = encoded(column)
        words = pc.utf8_trim_whitespace(cells.dictionary)
        quoted = pc.and_(pc.starts_with(words, '"'), pc.ends_with(words, '"'))
        if pc.any(quoted).as_py():
            # Between tabs a lone quote is a word, so quotes come off only in pairs, after splitting.
            inner = pc.replace_substring(pc.utf8_slice_codeunits(words, 1, -1), '""', '"')
            paired = pc.and_(quoted, pc.greater(pc.binary_length(words), 1))
            words = pc.if_else(paired, pc.utf8_trim_whitespace(inner), words)
        return pa.DictionaryArray.from_arrays(cells.indices, words, safe=False)


def _csv_reader(lines: Iterable[str], delimiter: str, strict: bool = True) -> Any:
    quoting: Any = csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=strict)


def _start_of_open_row(block: bytes) -> int:
    """Where the row starts whose quote is still open at the end; the end, if that quote looks stray."""
    start = len(block)
    for _ in range(_LINES_IN_CELL):
        start = block.rfind(b"\n", 0, max(start - 1, 0)) + 1
        if block.count(b'"', start) % 2:
            return start
    return len(block)


def _without_empty_rows(columns: Mapping[str, pa.DictionaryArray], lines: np.ndarray) -> pa.Table:
    filled = np.zeros(len(lines), bool)
    for column in columns.values():
        filled |= pc.binary_length(column.dictionary).to_numpy()[column.indices.to_numpy()] > 0
    table = pa.table({**columns, "line": lines})
    return table if filled.all() else table.filter(filled)


def find_header(
    head: bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
) -> Layout:
    """The layout given by the first line that names every required column."""
    lines = [line.strip(b"\r\n") for line in head[: 1 << 16].splitlines()[: LINES_ABOVE_HEADER + 1]]
    nearest: tuple[int, list[str]] = (1, list(required))
    for number, line in enumerate(lines, 1):
        text = line.decode(errors="replace").replace("\0", "?")
        splits: list[tuple[list[str], str]] = [
            (next(_csv_reader([text], mark, strict=False), []), mark) for mark in DELIMITERS
        ]
        for cells, delimiter in sorted(splits, key=lambda split: -len(split[0])):
            names = {name for cell in map(column_name, cells) for name in (cell, (aliases or {}).get(cell))}
            missing = [name for name in required if column_name(name) not in names]
            if not missing and (positions := positions_of(cells, [*required, *optional], aliases)):
                preamble = tuple(line.strip() for line in lines[:number])
                return Layout(delimiter, len(cells), positions, preamble)
            if len(missing) < len(nearest[1]):
                nearest = (number, missing)
    raise MissingColumns(required, nearest[1], nearest[0])


class MissingColumns(BadFile):
    def __init__(self, required: Sequence[str], missing: Sequence[str], line: int | None = None) -> None:
        lacks = " or ".join(map(repr, missing))
        super().__init__(f"the header has no column {lacks}; the table needs {', '.join(required)}", line)
        self.missing = missing


def typed_columns(
    table: pa.Table,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    first_row: int = 1,
) -> pa.Table:
    """What `Layout.read` gives, from a table of any types. A null is an empty cell, and `line` is the row."""
    positions = positions_of(table.column_names, [*required, *optional], aliases)
    if missing := [name for name in required if name not in positions]:
        raise MissingColumns(required, missing)
    columns = {}
    for name, position in positions.items():
        try:
            cells = encoded(table.column(position).cast(pa.string()).fill_null(""))
        except pa.ArrowException:
            if name.startswith(OTHERS):
                continue
            raise BadFile(f"the column {name!r} holds {table.field(position).type}, not text") from None
        columns[name] = pa.DictionaryArray.from_arrays(
            cells.indices, pc.utf8_trim_whitespace(cells.dictionary)
        )
    return _without_empty_rows(columns, np.arange(len(table)) + first_row)


def _plain(tables: Iterable[pa.Table], names: Iterable[str]) -> pa.Table:
    schema = pa.schema([*((name, pa.string()) for name in names), ("line", pa.int64())])
    return pa.concat_tables(
        [schema.empty_table(), *(table.cast(schema) for table in tables)]
    ).combine_chunks()


def read_columns(
    content: bytes,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
) -> pa.Table:
    """The required columns and those optional ones that the table has, as trimmed strings, and `line`.

    No cell is null. `aliases` maps other header names, as `column_name` writes them, to wanted ones.
    """
    content = b"".join(Text([content], encoding))
    layout = find_header(content, required, optional, aliases)
    return _plain(layout.read([content]), layout.positions)


def read_local(
    path: str | Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
) -> pa.Table:
    """`read_columns` for a file on this machine, which may be compressed, or Parquet."""
    try:
        file = io.BytesIO(Path(path).read_bytes())
        if not is_parquet(peek(file)):
            return read_columns(b"".join(decompressed(file)), required, optional, aliases, encoding)
        table = typed_columns(pq.ParquetFile(file).read(), required, optional, aliases)
        return _plain([table], table.column_names[:-1])
    except BadFile as error:
        raise InputError(f"{path}{f', line {error.line}' if error.line else ''}: {error}") from None
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
