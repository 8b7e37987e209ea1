"""The Spark job that reads sources into tables under a folder, and reports on each."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

import msgspec
from pyspark.sql import SparkSession

from selpref.errors import InputError, SelprefError
from selpref.formats import registry
from selpref.formats.reader import Context
from selpref.formats.reports import PieceReport, SourceReport, merge
from selpref.formats.streams import LINE_LIMIT, LONG_LINE
from selpref.spark.listing import Source, shown
from selpref.spark.routes import Plan, Records, plan
from selpref.spark.storage import read_table, write_files
from selpref.spark.workers import Job

# How Hadoop's codecs complain, as opposed to a network or a disk.
_CORRUPT = re.compile(
    r"(?:EOFException|ZipException|IOException): ((?:unexpected end|invalid |incorrect |crc error|bad block|"
    r"block overrun|stream corrupted|not a gzip|stored gzip|Error: End of File)[^\n]*)",
    re.IGNORECASE,
)
_UNREADABLE = re.compile(r"(Permission denied|Checksum error|AccessDenied|No such file|does not exist)")


def scan(
    spark: SparkSession,
    sources: Sequence[Source],
    context: Context,
    folder: str,
    origins: Mapping[str, str] | None = None,
) -> list[SourceReport]:
    """Read the sources, and raise `InputError` for a bad one unless the settings say to skip it."""
    registry.check_settings(context.input)
    found: list[PieceReport] = []
    remaining = list(sources)
    table = "parsed-reports" if origins else "reports"
    while remaining:
        planned = plan(spark, remaining, context)
        try:
            found += _run(spark, planned, Job(context, planned.routes, table, origins or {}), folder)
            break
        except Exception as error:
            blamed = _blame(str(error), remaining)
            if blamed is None:
                raise
            found.append(blamed)
            skip = context.input.skip_bad_files
            remaining = [source for source in remaining if skip and source.path != blamed.path]
    return _merged(sources, found, context)


def _run(spark: SparkSession, planned: Plan, job: Job, folder: str) -> list[PieceReport]:
    if planned.frame is None or (
        any(piece.error for piece in planned.settled) and not job.context.input.skip_bad_files
    ):
        return planned.settled
    # A worker unpacks a broadcast once, and so keeps what it derives from the taxonomy between tasks.
    shared = spark.sparkContext.broadcast(job)
    try:
        write_files(planned.frame, lambda batches: shared.value(batches), folder)
    finally:
        shared.destroy()
    rows = read_table(spark, folder, job.reports)
    decoder = msgspec.json.Decoder(PieceReport, dec_hook=lambda _, counts: Counter(counts))
    pieces = [decoder.decode(row) for row in rows["report"].to_pylist()]
    return [*planned.settled, *pieces, *_skipped_records(planned, pieces)]


def _skipped_records(planned: Plan, pieces: Sequence[PieceReport]) -> list[PieceReport]:
    """An error for each plain file of which Spark left out a record for its length."""
    seen: dict[str, int] = defaultdict(int)
    for piece in pieces:
        seen[piece.path] += piece.bytes_split
    return [
        PieceReport(route.source.path, route.source.size, error=LONG_LINE.replace("line", "line or sentence"))
        for route, *_ in planned.routes.values()
        if isinstance(route, Records)
        and not route.compressed
        and route.source.size - seen[route.source.path] > LINE_LIMIT // 2
    ]


def _blame(failure: str, sources: Sequence[Source]) -> PieceReport | None:
    """The report of the file that made the job fail in the JVM, if one did."""
    named = re.search(r"error while reading file (\S+?)\.?\s", failure)
    corrupt, unreadable = _CORRUPT.search(failure), _UNREADABLE.search(failure)
    if not named or not (corrupt or unreadable):
        return None
    path = unquote(named[1]).replace(":///", ":/", 1)
    if path not in {source.path for source in sources}:
        return None
    if corrupt:
        return PieceReport(path, error=f"the archive is truncated or corrupt ({corrupt[1]})")
    return PieceReport(path, error=f"it cannot be read ({unreadable and unreadable[1]})")


def _merged(sources: Sequence[Source], pieces: Sequence[PieceReport], context: Context) -> list[SourceReport]:
    by_path: dict[str, list[PieceReport]] = defaultdict(list)
    for piece in pieces:
        by_path[piece.path].append(piece)
    reports = [
        merge(source.path, source.size, source.modified, by_path[source.path])
        for source in sources
        if source.path in by_path
    ]
    bad = next((report for report in reports if report.error), None)
    if bad and bad.error and not context.input.skip_bad_files:
        raise InputError(
            f"{shown(bad.path)}{', ' if bad.error.startswith('line ') else ': '}{bad.error.rstrip('.')}"
            f"{'' if bad.error.endswith('?') else '.'} "
            "To leave out such files, use --set input.skip_bad_files=true."
        )
    if unread := [source.path for source in sources if source.path not in by_path]:
        raise SelprefError(f"Spark did not read {shown(unread[0])}. Was it removed during the run?")
    return reports
