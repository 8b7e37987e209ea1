"""What a worker does with its share of the sources: read them, and gather their rows into few tables."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import IO

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.fs

from selpref import tuples
from selpref.arrays import run_starts
from selpref.columns import concat, constant, encoded, with_columns
from selpref.extract.examples import keep_sample
from selpref.formats import pieces
from selpref.formats.reader import BadFile, Context
from selpref.formats.reports import PieceReport
from selpref.grouping import sum_by
from selpref.spark.blocks import ROWS_PER_BLOCK, Named, gathered
from selpref.spark.listing import LOCAL, shown
from selpref.spark.routes import Opened, Records, Route, Whole

TUPLES, EXAMPLES, PASSAGES = "tuples", "examples", "passages"
PASSAGE_BYTES = 4 << 20  # of a block: the JVM decodes these, and holds several copies of each


@dataclass(frozen=True)
class Job:
    context: Context
    routes: Mapping[int, list[Route]]
    reports: str  # the table that takes the reports
    origins: Mapping[str, str]  # for a file that the parser wrote, the source that its rows belong to

    def __call__(self, batches: Iterator[pa.RecordBatch]) -> Iterator[Named]:
        reports: list[PieceReport] = []
        yield from gathered(self._tables(batches, reports), {PASSAGES: PASSAGE_BYTES})
        if reports:
            yield self.reports, pa.table({"report": [msgspec.json.encode(report) for report in reports]})

    def _tables(self, batches: Iterator[pa.RecordBatch], reports: list[PieceReport]) -> Iterator[Named]:
        failed = False
        for (key, start), runs in itertools.groupby(_runs(batches), lambda run: run[0]):
            for route in self.routes[key]:
                if failed and route in (Whole(route.source), Opened(route.source)):  # pieces number lines
                    continue
                report = PieceReport(route.source.path, route.start if isinstance(route, Opened) else start)
                yield from self._of_source(self._read(route, (run[1] for run in runs), report), report)
                reports.append(report)
                failed |= bool(report.error) and not self.context.input.skip_bad_files

    def _of_source(self, tables: Iterable[pa.Table], report: PieceReport) -> Iterator[Named]:
        origin = self.origins.get(report.path, report.path)
        for name, table in self._reduced(tables):
            if name == TUPLES:
                report.tuples += _tuple_count(table)
            yield name, with_columns(table, source=constant(origin, len(table)))

    def _read(self, route: Route, contents: Iterator[pa.Array], report: PieceReport) -> Iterator[pa.Table]:
        earlier = route.source.earlier
        if isinstance(route, Whole):
            file = pa.BufferReader(next(contents)[0].as_buffer())
            yield from pieces.read_file(file, self.context, report, earlier)
        elif isinstance(route, Records):
            chunks = _rejoined(contents, route.separator, report)
            yield from pieces.read_piece(route.reader, chunks, self.context, report, earlier)
        else:
            with pieces.reporting(report), _open(report.path) as file:
                yield from pieces.read_file(file, self.context, report, earlier, route.end)

    def _reduced(self, tables: Iterable[pa.Table]) -> Iterator[Named]:
        """One source's tables by name, with equal tuples summed and one sample of examples."""
        held: list[pa.Table] = []
        examples = None
        for table in filter(len, tables):
            if PASSAGES in table.column_names:
                yield PASSAGES, table
            elif "text" in table.column_names:
                examples = keep_sample(
                    concat([examples, table]) if examples else table, self.context.extract.examples_per_slot
                )
            elif self.context.extract.distinct_sentences:
                nothing = np.zeros(len(table), np.int64)
                has_sentences = "sentence" in table.column_names
                yield TUPLES, table if has_sentences else with_columns(table, sentence=nothing, parse=nothing)
            else:
                if sum(map(len, held)) + len(table) > ROWS_PER_BLOCK and held:
                    yield TUPLES, _summed(held)
                    held = []
                held.append(table)
        if held:
            yield TUPLES, _summed(held)
        if examples:
            yield EXAMPLES, examples


def _tuple_count(table: pa.Table) -> int:
    slots = encoded(table["slot"])
    is_tuple = np.array([slot != tuples.CLAUSE for slot in slots.dictionary.to_pylist()])
    return int(table["count"].to_numpy()[is_tuple[slots.indices.to_numpy()]].sum())


def _summed(tables: list[pa.Table]) -> pa.Table:
    return tables[0] if len(tables) == 1 else sum_by(concat(tables), tuples.KEYS)


def _runs(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[tuple[int, int], pa.Array]]:
    """The contents of each run of rows from one piece, under its key and start."""
    for batch in batches:
        keys, starts = batch["key"].to_numpy(), batch["start"].to_numpy()
        for first, end in itertools.pairwise([*run_starts(keys, starts), len(batch)]):
            yield (int(keys[first]), int(starts[first])), batch["content"][first:end]


def _rejoined(records: Iterable[pa.Array], separator: bytes, report: PieceReport) -> Iterator[bytes]:
    """The piece's bytes. It has the newline of the separator after it, and the rest of the one before."""
    before = separator[1:] if report.start else b""
    for array in records:
        rows = pa.ListArray.from_arrays([0, len(array)], array)
        chunk = before + pc.binary_join(rows, pa.scalar(separator, array.type))[0].as_py()
        report.bytes_split += len(chunk) + 1
        yield chunk + b"\n"
        before = separator[1:]


def _open(path: str) -> IO[bytes]:
    if path.startswith(LOCAL):
        try:
            return open(shown(path), "rb")
        except (PermissionError, FileNotFoundError) as error:
            raise BadFile(f"it cannot be read ({error.strerror})") from None
    scheme, _, rest = path.partition("://")
    authority, _, name = rest.partition("/")
    system, root = pyarrow.fs.FileSystem.from_uri(
        f"{'s3' if scheme in ('s3a', 's3n') else scheme}://{authority}/"
    )
    return system.open_input_file(f"{root.rstrip('/')}/{name}")
