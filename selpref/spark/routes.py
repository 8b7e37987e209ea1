"""How each source's bytes reach a worker: whole, as Spark's records, or opened by the worker itself."""

from __future__ import annotations

import functools
import io
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import xxhash
from pyspark.sql import DataFrame, SparkSession

from selpref.formats import pieces, registry
from selpref.formats.reader import Context, Reader
from selpref.formats.reports import PieceReport
from selpref.formats.streams import LINE_LIMIT, compression_of, decompressed, is_parquet
from selpref.spark.cluster import heap_per_task, is_local, jvm_of
from selpref.spark.listing import LOCAL, Source, is_hidden, shown

log = logging.getLogger("selpref")

_FILE_COST_BYTES = 64 << 10  # Spark's own estimate, 4 MB, would make a task of every few small files
_COPIES_IN_HEAP = 16  # eight of a file on its way to Python, in the part of the heap that keeps large arrays
_HEAD_BYTES = {None: 1 << 18, "gz": 1 << 18, "bz2": 1 << 21}  # enough of the file for its first lines


@dataclass(frozen=True)
class Whole:
    """One row holds the file."""

    source: Source


@dataclass(frozen=True)
class Records:
    """Spark decompresses the file, and each row is the text between two separators."""

    source: Source
    reader: Reader
    separator: bytes
    compressed: bool


@dataclass(frozen=True)
class Opened:
    """The worker opens the file itself, and reads all of it or a range of a Parquet file."""

    source: Source
    start: int = 0
    end: int | None = None

    @property
    def cost(self) -> int:
        return (self.end or self.source.size) - self.start + _FILE_COST_BYTES


Route = Whole | Records | Opened


@dataclass
class Plan:
    """`frame` has the columns `key`, `start` and `content`; a piece's rows are together and in order."""

    frame: DataFrame | None = None
    routes: dict[int, list[Route]] = field(default_factory=dict)  # by key; only `Opened` ones share one
    settled: list[PieceReport] = field(default_factory=list)  # of files that need no reading


def plan(spark: SparkSession, sources: Sequence[Source], context: Context) -> Plan:
    return _Planner(spark, sources, context).plan()


def _key(path: str) -> int:
    """Spark's `xxhash64`, so that a path need not travel with each row."""
    return int.from_bytes(xxhash.xxh64_digest(path.encode(), 42), "big", signed=True)


class _Planner:
    def __init__(self, spark: SparkSession, sources: Sequence[Source], context: Context) -> None:
        self._sources, self._context = sources, context
        self._jvm, self._is_local = jvm_of(spark), is_local(spark)
        self._split_bytes = max(int(context.input.split_megabytes * 2**20), 1)
        self._cores = spark.sparkContext.defaultParallelism
        self._whole_bytes = min(self._split_bytes, heap_per_task(spark) // _COPIES_IN_HEAP)
        self._session = self._own_session(spark)
        self._plan = Plan()
        self._whole: list[str] = []
        self._opened: list[Opened] = []
        self._split: dict[tuple[bytes, bool], list[str]] = defaultdict(list)
        self._unsplit: list[DataFrame] = []

    def _own_session(self, spark: SparkSession) -> SparkSession:
        """A copy of the caller's session, set to make few tasks of equal size."""
        session = SparkSession(spark.sparkContext, spark._jsparkSession.cloneSession())
        total = sum(source.size + _FILE_COST_BYTES for source in self._sources)
        settings = {
            # A little room, or Spark's packing leaves a last task of a few files.
            "files.maxPartitionBytes": max(
                int(1.03 * total / self._n_tasks(total)), min(self._split_bytes, 1 << 16)
            ),
            "files.minPartitionNum": 1,
            "files.openCostInBytes": _FILE_COST_BYTES,
            "files.ignoreCorruptFiles": "false",
            "files.ignoreMissingFiles": "false",
        }
        if all(source.path.startswith(LOCAL) for source in self._sources):
            # Else Spark starts a job, with a task for each file, to look them up.
            settings["sources.parallelPartitionDiscovery.threshold"] = 2**31 - 1
        else:
            settings["sources.parallelPartitionDiscovery.parallelism"] = self._cores
        for name, value in settings.items():
            session.conf.set(f"spark.sql.{name}", str(value))
        return session

    def plan(self) -> Plan:
        for source in self._sources:
            report = PieceReport(source.path)
            with pieces.reporting(report):
                registry.check_name(source.path)
                self._route(source)
            if report.reason or report.error:
                self._plan.settled.append(report)
        frames = [*self._opened_frames(), *self._unsplit]
        frames += [
            self._text(paths, *how, "_metadata.file_block_start") for how, paths in self._split.items()
        ]
        if self._whole:
            frames.append(
                self._load("binaryFile", self._whole).selectExpr("xxhash64(path) key", "0L start", "content")
            )
        self._plan.frame = functools.reduce(DataFrame.union, frames) if frames else None
        return self._plan

    def _route(self, source: Source) -> None:
        if not source.size:
            raise registry.PassedOver("empty")
        if source.parsed_already:
            raise registry.PassedOver("raw text whose parse is in the input")
        if (
            is_hidden(source.path)
            or ":" in source.path.rpartition("/")[2]
            or source.path.endswith("._COPYING_")
        ):
            self._opened.append(Opened(source))  # Spark would pass over such a name, or fail on it
        elif self._is_local and source.path.startswith(LOCAL) and source.size <= self._split_bytes:
            self._opened.append(Opened(source))  # the same file for the same user, without eight copies
        elif source.size <= self._whole_bytes:
            self._whole.append(source.path)
            self._plan.routes[_key(source.path)] = [Whole(source)]
        else:
            self._route_large(source)

    def _route_large(self, source: Source) -> None:
        start = self._first_bytes(source, 10)
        compression = compression_of(start)
        if is_parquet(start):
            starts = range(0, source.size, source.size if source.earlier else self._split_bytes)
            self._opened += [Opened(source, at, min(at + starts.step, source.size)) for at in starts]
            return
        named = source.path.rpartition(".")[2]
        spark_decodes = (
            compression in _HEAD_BYTES
            and (
                named == compression
                if compression
                else named.lower() not in (*registry.COMPRESSIONS, "zstd", "lz4")
            )
            and b"a\n1\t".decode(self._context.input.encoding, "ignore") == "a\n1\t"
        )
        reader = self._reader(source, compression) if spark_decodes else None
        can_split = compression is None or (compression == "bz2" and self._splits_bz2())
        if (
            reader
            and reader.separator
            and can_split
            and not source.earlier
            and (compression or self._has_lines(source))
        ):
            self._split[reader.separator, bool(compression)].append(source.path)
            self._add_records(source, reader, reader.separator, bool(compression))
            return
        if not can_split and source.size * self._cores > sum(source.size for source in self._sources):
            log.warning(
                "%s is read by one core, because a %s file cannot be split. Several smaller files, "
                "or one that is not compressed, would be faster.", shown(source.path), compression,
            )  # fmt: skip
        if reader and not source.path.startswith(LOCAL):
            separator = reader.separator or b"\n"
            self._unsplit.append(self._text([source.path], separator, bool(compression), "0L").coalesce(1))
            self._add_records(source, reader, separator, bool(compression))
        else:
            self._opened.append(Opened(source))

    def _splits_bz2(self) -> bool:
        """Before 3.4, Hadoop could give a record at the border of two bz2 splits to both."""
        major, minor, *_ = self._jvm.org.apache.hadoop.util.VersionInfo.getVersion().split(".")
        return (int(major), int(minor)) >= (3, 4)

    def _reader(self, source: Source, compression: str | None) -> Reader | None:
        """The file's reader, if Spark can find its lines."""
        start = io.BytesIO(self._first_bytes(source, _HEAD_BYTES[compression]))
        reader, text, _ = pieces.detect(
            source.path, decompressed(start, registry.HEAD_BYTES + 8), self._context
        )
        return None if text.ends_lines_with_cr else reader

    def _has_lines(self, source: Source) -> bool:
        """Whether its middle has a newline. Each split within a huge line would read on to its end."""
        return source.size < 4 * LINE_LIMIT or b"\n" in self._first_bytes(source, 1 << 16, source.size // 2)

    def _first_bytes(self, source: Source, count: int, start: int = 0) -> bytes:
        path = self._jvm.org.apache.hadoop.fs.Path(source.path)
        stream = path.getFileSystem(self._session._jsparkSession.sessionState().newHadoopConf()).open(path)
        try:
            stream.seek(start)
            return bytes(self._jvm.org.apache.commons.io.IOUtils.toByteArray(stream, min(count, source.size)))
        finally:
            stream.close()

    def _add_records(self, source: Source, reader: Reader, separator: bytes, compressed: bool) -> None:
        uri = self._jvm.org.apache.hadoop.fs.Path(source.path).toUri().toString()
        self._plan.routes[_key(uri)] = [Records(source, reader, separator, compressed)]

    def _opened_frames(self) -> list[DataFrame]:
        """The largest first, in tasks of about equal size."""
        opened = sorted(self._opened, key=lambda route: -route.cost)
        total = sum(route.cost for route in opened)
        n_tasks, before = self._n_tasks(total), 0
        tasks: dict[int, list[Route]] = defaultdict(list)
        for route in opened:
            tasks[(before + route.cost // 2) * n_tasks // total].append(route)
            before += route.cost
        if not tasks:
            return []
        self._plan.routes.update(enumerate(tasks.values()))
        keys = self._session.range(len(tasks), numPartitions=len(tasks))
        return [keys.selectExpr("id key", "0L start", "cast(null as binary) content")]

    def _n_tasks(self, n_bytes: int) -> int:
        """In whole rounds of the cores."""
        return self._cores * -(-n_bytes // (self._cores * self._split_bytes))

    def _text(self, paths: list[str], separator: bytes, compressed: bool, start: str) -> DataFrame:
        options = {"lineSep": separator.decode()}
        if not compressed:
            # Hadoop then skips a longer record instead of running out of memory, as the file's size reveals.
            options["mapreduce.input.linerecordreader.line.maxlength"] = str(LINE_LIMIT)
        columns = "xxhash64(_metadata.file_path) key", f"{start} start", "cast(value as binary) content"
        return self._load("text", paths, **options).selectExpr(*columns)

    def _load(self, kind: str, paths: list[str], **options: str) -> DataFrame:
        """These very files. One string crosses to the JVM, since a list takes a call for each item."""
        reader = self._session.read.format(kind).options(
            __globPaths__="false", recursiveFileLookup="true", **options
        )
        names = self._jvm.java.util.regex.Pattern.compile("\0").split("\0".join(paths))
        return DataFrame(reader._jreader.load(names), self._session)
