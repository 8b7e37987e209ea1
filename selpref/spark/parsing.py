"""Raw text to CoNLL-U files: executors parse, and the driver writes each file as soon as it is whole."""

from __future__ import annotations

import itertools
import logging
import math
import time
import uuid
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from isal import igzip
from pyspark.sql import SparkSession

from selpref.errors import InputError
from selpref.formats import raw
from selpref.formats.reader import Context
from selpref.formats.reports import SourceReport
from selpref.parse import pipeline
from selpref.parse.names import ParsedName
from selpref.parse.settings import ParseSettings
from selpref.spark.cluster import is_local
from selpref.spark.files import Folder, literal
from selpref.spark.listing import list_sources
from selpref.spark.scan import scan
from selpref.spark.workers import PASSAGES

log = logging.getLogger("selpref")

PARTS_PER_FILE = 100  # a few minutes of one core's work, which is the most that an interruption loses
_TASK_CHARACTERS = 500_000
_TASKS_PER_CORE = 8
_SECONDS_BETWEEN_NOTES = 15


@dataclass(frozen=True, order=True)
class _Part:
    source: str
    number: int
    size: int
    file: ParsedName


def parse(
    spark: SparkSession, inputs: Sequence[str], output: str, context: Context
) -> tuple[list[SourceReport], list[str]]:
    """Parse the raw text in `inputs` into `output`. Gives each input file's report, and the parses."""
    files = Folder(spark, output)
    work = f"_work-{uuid.uuid4().hex}"
    sources = list_sources(spark, inputs, exclude=[output])
    _check_early(spark, context.parse)
    for left in files.sizes():
        if left.startswith("_work-"):
            files.delete(left)
    try:
        reports = scan(spark, sources, context, files.path(work))
        texts = [report for report in reports if report.format in raw.NAMES and not report.error]
        if not texts:
            raise InputError(
                f"There is no raw text in {', '.join(inputs)}. If it is text, say so with --format text."
            )
        return reports, list(parse_passages(spark, texts, context.parse, files.path(work), output))
    finally:
        files.delete(work)


def _check_early(spark: SparkSession, settings: ParseSettings) -> None:
    """On a cluster only the executors need the model."""
    if is_local(spark):
        pipeline.check_installed(settings.model)


def parse_passages(
    spark: SparkSession, texts: Sequence[SourceReport], settings: ParseSettings, folder: str, output: str
) -> dict[str, str]:
    """Parse these texts, which `scan` put in `folder`, unless `output` has them. Gives each file's source."""
    files = Folder(spark, output)
    if not Folder(spark, folder).exists(PASSAGES):
        return {}
    table = spark.read.parquet(literal(f"{folder}/{PASSAGES}"))
    parts = sorted(_parts(table.select("source", "part", "size").collect(), texts, settings))
    shelf = _Shelf(files, {part.file for part in parts})
    if to_parse := [part for part in parts if not shelf.has(part.file)]:
        _check_early(spark, settings)
        with closing(_parsed(spark, table.rdd, to_parse, settings.model)) as members:
            for name, of_file in itertools.groupby(to_parse, lambda part: part.file):
                shelf.put(name, b"".join(next(members) for _ in of_file))
    shelf.drop_replaced()
    return {files.path(str(part.file)): part.source for part in parts}


def _parts(rows: Sequence[Any], texts: Sequence[SourceReport], settings: ParseSettings) -> Iterator[_Part]:
    by_path, lengths = {text.path: text for text in texts}, Counter(row.source for row in rows)
    for source, number, size in rows:
        if text := by_path.get(source):
            content = f"{text.checksum} {text.format} {settings.model} {settings.text_column}"
            files = math.ceil(lengths[source] / PARTS_PER_FILE)
            name = ParsedName.of(source, content, number // PARTS_PER_FILE + 1, files, text.size)
            yield _Part(source, number, size, name)


class _Shelf:
    """The folder of parsed files."""

    def __init__(self, files: Folder, wanted: set[ParsedName]) -> None:
        self._files = files
        self._present = set(filter(None, map(ParsedName.read, files.sizes())))
        places = {name.place for name in wanted}
        self._replaced = {name for name in self._present - wanted if name.place in places}
        self._elsewhere = {
            name._replace(place=""): name for name in self._present if name.place not in places
        }

    def has(self, name: ParsedName) -> bool:
        """Whether it is parsed. The same text under the same name in another folder has been moved."""
        if name not in self._present and (moved := self._elsewhere.pop(name._replace(place=""), None)):
            self._files.move(str(moved), str(name))
            self._present.add(name)
        return name in self._present

    def put(self, name: ParsedName, content: bytes) -> None:
        self.drop_replaced()
        hidden = f"_work-{uuid.uuid4().hex}"
        self._files.write(hidden, content)
        self._files.move(hidden, str(name))

    def drop_replaced(self) -> None:
        """Remove the parses of texts that have changed since, which a run would count as well."""
        while self._replaced:
            self._files.delete(str(self._replaced.pop()))


def _parsed(spark: SparkSession, rows: Any, parts: Sequence[_Part], model: str) -> Generator[bytes]:
    """Each part as a gzip member, in order. A task is a job of its own, so that none waits for another."""
    context = spark.sparkContext
    cores, total = context.defaultParallelism, sum(part.size for part in parts)
    tasks = list(_tasks(parts, min(total // (cores * _TASKS_PER_CORE), _TASK_CHARACTERS)))
    task_of = context.broadcast(
        {(part.source, part.number): at for at, task in enumerate(tasks) for part in task}
    )
    by_task = rows.flatMap(
        lambda row: [(task_of.value[key], row)] if (key := (row.source, row.part)) in task_of.value else []
    ).partitionBy(len(tasks), int)
    tag = f"selpref-parse-{uuid.uuid4().hex}"

    def run(task: int) -> list[bytes | InputError]:
        context.addJobTag(tag)
        return context.runJob(by_task, partial(_parse_task, model), [task])

    done, noted = 0, time.monotonic()
    log.info("Parsing %s characters with %s", f"{total:,}", model)
    with ThreadPoolExecutor(cores + 1) as pool:
        jobs = (pool.submit(run, task) for task in range(len(tasks)))
        running: deque[Future[list[bytes | InputError]]] = deque(itertools.islice(jobs, 4 * cores))
        try:
            for task in tasks:
                for member in running.popleft().result():
                    if isinstance(member, InputError):
                        raise member
                    yield member
                running.extend(itertools.islice(jobs, 1))
                done += sum(part.size for part in task)
                if time.monotonic() - noted > _SECONDS_BETWEEN_NOTES:
                    noted = time.monotonic()
                    log.info("Parsed %d%%", 100 * done // total)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            context.cancelJobsWithTag(tag)


def _tasks(parts: Iterable[_Part], characters: int) -> Iterator[list[_Part]]:
    task, size = [], 0
    for part in parts:
        task.append(part)
        size += part.size
        if size >= max(characters, raw.PART_CHARACTERS // 2):
            yield task
            task, size = [], 0
    if task:
        yield task


def _parse_task(model: str, rows: Iterable[tuple[int, Any]]) -> Iterator[bytes | InputError]:
    try:
        for _, row in sorted(rows, key=lambda pair: (pair[1].source, pair[1].part)):
            name = " ".join(row.source.rpartition("/")[2].split())
            documents = [f"{name}:{line}" if line else None for line in row.documents]
            yield igzip.compress(pipeline.to_conllu(model, documents, row.passages).encode(), mtime=0)
    except InputError as error:
        yield error  # raised, it would come back as a Java traceback
