"""The files that the input paths stand for, on any file system that Spark reaches."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from selpref.errors import InputError
from selpref.formats.registry import is_named_as_data
from selpref.parse.names import parsed_already, partial_parses
from selpref.spark.cluster import jvm_of

log = logging.getLogger("selpref")

LOCAL = "file:"


@dataclass(frozen=True, order=True)
class Source:
    """An input file. Given the checksum of an `earlier` report, its report says if it was only extended."""

    path: str  # qualified, as Hadoop writes it: not percent-encoded
    size: int
    modified: int  # milliseconds
    earlier: str | None = None
    parsed_already: bool = False  # raw text whose parse is in the input too


def list_sources(
    spark: SparkSession,
    inputs: Iterable[str | os.PathLike[str]],
    exclude: Iterable[str] = (),
    may_be_empty: bool = False,
) -> list[Source]:
    """A job's input, with raw text marked where its parse is there too."""
    paths = [os.fspath(path) for path in inputs]
    sources = list_files(spark, paths, exclude)
    if not sources and not may_be_empty:
        raise InputError(f"The input is empty: there is no file in {', '.join(paths) or 'it'}.")
    _check_parses(sources)
    parsed = parsed_already(source.path for source in sources)
    return [replace(source, parsed_already=True) if source.path in parsed else source for source in sources]


def list_files(spark: SparkSession, paths: Iterable[str], exclude: Iterable[str] = ()) -> list[Source]:
    """Each file of these files, folders and globs once, sorted, unless hidden or under `exclude`."""
    lister = _Lister(spark, exclude)
    found: list[Source] = []
    for path in paths:
        try:
            found += lister.files(path)
        except (Py4JJavaError, PySparkException) as error:
            cause = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else error
            raise InputError(f"The input {path} cannot be listed: {cause}") from None
    return sorted({_identity(source.path): source for source in sorted(found, reverse=True)}.values())


def _check_parses(sources: Iterable[Source]) -> None:
    """A parse stands in for its text, so it must cover all of it."""
    for file, text, why in partial_parses({source.path: source.size for source in sources}):
        if text:
            raise InputError(
                f"The input has {shown(text)} and its parse, {shown(file)}, which {why}. "
                "Run `selpref parse` again, or give only the text."
            )
        log.warning("The parse that starts with %s %s.", shown(file), why)


def shown(path: str) -> str:
    """A source's path as users write it."""
    return path.removeprefix(LOCAL)


def is_hidden(path: str) -> bool:
    """By Hadoop's convention, which covers `_SUCCESS`, `_temporary` and checksum files."""
    return path.rpartition("/")[2].startswith((".", "_"))


def _is_data_despite_its_name(path: str) -> bool:
    """`_draft.conllu` is no bookkeeping of Hadoop's."""
    return path.rpartition("/")[2].startswith("_") and is_named_as_data(path)


def _identity(path: str) -> str:
    """The same for all the links to one file."""
    return LOCAL + os.path.realpath(shown(path)) if path.startswith(LOCAL) else path


class _Lister:
    def __init__(self, spark: SparkSession, exclude: Iterable[str]) -> None:
        self._jvm = jvm_of(spark)
        self._configuration = spark._jsparkSession.sessionState().newHadoopConf()
        self._hadoop_path = self._jvm.org.apache.hadoop.fs.Path
        self._getters = [
            self._getter(name) for name in ("getPath", "getLen", "getModificationTime", "isDirectory")
        ]
        self._excluded = tuple(
            _identity(self._locate(os.fspath(path))[1].toString()).rstrip("/") + "/" for path in exclude
        )

    def files(self, pattern: str) -> Iterator[Source]:
        system, path = self._locate(pattern)
        # A name with brackets means itself if it exists, and is a glob otherwise.
        named = system.exists(path)
        matches = [system.getFileStatus(path)] if named else system.globStatus(path)
        if not matches:
            raise InputError(f"The input {pattern} does not exist, and matches no file.")
        entries = self._entries(matches, with_hidden=named or is_hidden(pattern))
        visited = set()
        while entries:
            source, is_folder = entries.pop()
            identity = _identity(source.path)
            if identity in visited or f"{identity}/".startswith(self._excluded):
                continue
            if is_folder:
                visited.add(identity)
                entries += self._entries(system.listStatus(self._hadoop_path(source.path)))
            else:
                yield source

    def _locate(self, text: str) -> tuple[Any, Any]:
        path = self._hadoop_path(os.path.expanduser(text))
        system = path.getFileSystem(self._configuration)
        return system, system.makeQualified(path)

    def _getter(self, name: str) -> Any:
        """A method of FileStatus as a Java function."""
        java = self._jvm.java
        status = self._jvm.org.apache.hadoop.fs.FileStatus._java_lang_class
        handle = java.lang.invoke.MethodHandles.publicLookup().unreflect(status.getMethod(name, None))
        function = java.util.function.UnaryOperator._java_lang_class
        return java.lang.invoke.MethodHandleProxies.asInterfaceInstance(function, handle)

    def _entries(self, statuses: Any, with_hidden: bool = False) -> list[tuple[Source, bool]]:
        """Each status, and whether it is a folder's. A call to the JVM for each field would take seconds."""
        util, join = self._jvm.java.util, self._jvm.org.apache.commons.lang3.StringUtils.join
        if not isinstance(statuses, list):
            scala = self._jvm.scala
            statuses = scala.collection.JavaConverters.seqAsJavaList(scala.Predef.genericWrapArray(statuses))
        columns = []
        for getter in self._getters:
            values = util.ArrayList(statuses)
            values.replaceAll(getter)
            columns.append(join(values, "\0").split("\0"))
        entries = [
            (Source(path, int(size), int(modified)), is_folder == "true")
            for path, size, modified, is_folder in zip(*columns, strict=True)
            if path and (with_hidden or not is_hidden(path) or _is_data_despite_its_name(path))
        ]
        return sorted(entries, reverse=True)
