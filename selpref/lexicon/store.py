"""The files of one run of a lexicon, read through Arrow's file systems."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property, reduce
from urllib.parse import quote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyarrow import fs

from selpref.errors import InputError, did_you_mean, without_credentials
from selpref.lexicon.manifest import MANIFESTS, Manifest, manifest_name, manifest_numbers
from selpref.lexicon.placement import holders
from selpref.taxonomy import Taxonomy

_ARROW_SCHEMES = {"s3a": "s3", "s3n": "s3"}
_FILES_AT_ONCE = 8  # an object store answers slowly, but many requests at once


class Store:
    """One run of a lexicon. Later runs do not change it.

    `run` is a run's number, or counts back as a list index does: -1 is the current run, -2 the one before.
    """

    def __init__(self, location: str | os.PathLike[str], run: int = -1) -> None:
        given = os.fspath(location)
        self.location = without_credentials(given)
        try:
            self._system, self._root, self.location = _located(given)
            listed = self._system.get_file_info(
                fs.FileSelector(f"{self._root}/{MANIFESTS}", allow_not_found=True)
            )
        except (OSError, pa.ArrowException) as error:
            raise InputError(f"{self.location}: cannot open the lexicon: {error}") from None
        self.runs = manifest_numbers(
            entry.base_name for entry in listed
        )  # all that are readable, oldest first
        if not self.runs:
            raise InputError(f"{self.location}: there is no lexicon here. `selpref run --output` makes one.")
        if run not in self.runs and not -len(self.runs) <= run < 0:
            raise InputError(
                f"{self.location}: the lexicon has no {'such earlier run' if run < 0 else f'run {run}'}. "
                f"Its runs are: {', '.join(map(str, self.runs))}."
            )
        self.run = self.runs[run] if run < 0 else run
        name = manifest_name(self.run)
        self.manifest = Manifest.decode(self._read(name), f"{self.location}/{name}")

    @contextmanager
    def _reading(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise InputError(
                f"{self.location}/{name} is missing. If later runs have replaced this one, open the lexicon "
                "again; the setting output.keep_runs says how many stay."
            ) from None
        except (OSError, pa.ArrowInvalid) as error:
            raise InputError(f"{self.location}/{name} cannot be read: {error}") from None

    def _read(self, name: str) -> bytes:
        with self._reading(name), self._system.open_input_stream(f"{self._root}/{name}") as file:
            return file.read()

    def _folder(self, table: str) -> str:
        if table not in self.manifest.tables:
            raise InputError(
                f"The lexicon has no table {table!r}.{did_you_mean(table, self.manifest.tables)}"
            )
        return self.manifest.tables[table]

    def path(self, table: str) -> str:
        return f"{self.location}/{self._folder(table)}"

    def _files(self, table: str) -> list[str]:
        folder = self._folder(table)
        with self._reading(folder):
            entries = self._system.get_file_info(fs.FileSelector(f"{self._root}/{folder}"))
            names = sorted(entry.base_name for entry in entries if not entry.base_name.startswith((".", "_")))
            if not names:  # even an empty table has a file
                raise FileNotFoundError(folder)
        return [f"{folder}/{name}" for name in names]

    @contextmanager
    def _opened(self, name: str) -> Iterator[pa.NativeFile]:
        with self._reading(name), self._system.open_input_file(f"{self._root}/{name}") as file:
            yield file

    def read(
        self, table: str, columns: Sequence[str] | None = None, **wanted: str | Sequence[str]
    ) -> pa.Table:
        """The rows whose columns have the wanted value, or one of the wanted values."""
        values = {
            column: pa.array([value] if isinstance(value, str) else value, pa.string())
            for column, value in wanted.items()
        }

        def part(name: str) -> pa.Table:
            with self._opened(name) as source:
                file = pq.ParquetFile(source)
                known = file.schema_arrow.names
                for column in [*(columns or ()), *values]:
                    if column not in known:
                        raise InputError(
                            f"The table {table} has no column {column!r}.{did_you_mean(column, known)}"
                        )
                return _matching(source, file, known if columns is None else list(columns), values)

        names = self._files(table)
        if "verb" in values:
            names = holders(names, values["verb"]) or names[:1]  # one gives the columns
        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            return pa.concat_tables(pool.map(part, names))

    def scan(self, table: str, columns: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """A large table, one row group at a time, with its text dictionary-encoded."""
        names = self._files(table)
        with self._opened(names[0]) as source:
            texts = [field.name for field in pq.read_schema(source) if field.type == pa.string()]
        for name in names:
            with self._opened(name) as source:
                file = pq.ParquetFile(source, read_dictionary=texts)
                for group in range(file.num_row_groups):
                    yield file.read_row_group(group, columns, use_threads=False)

    @cached_property
    def taxonomy(self) -> Taxonomy:
        return Taxonomy.from_bytes(self._read(self.manifest.taxonomy.path))


def _located(location: str) -> tuple[fs.FileSystem, str, str]:
    """Arrow's file system, the folder in it, and the location as others may be shown it."""
    location = location.removeprefix("file://").removeprefix("file:")
    uri = re.fullmatch(r"(\w+)://([^/?]*)([^?]*)(\?.*)?", location)
    if not uri:
        root = os.path.abspath(os.path.expanduser(location))
        return fs.LocalFileSystem(), root, root
    scheme, authority, path, options = uri.groups("")
    path = path.rstrip("/")
    system, root = fs.FileSystem.from_uri(
        f"{_ARROW_SCHEMES.get(scheme, scheme)}://{authority}{quote(path)}{options}"
    )
    return system, root, without_credentials(f"{scheme}://{authority}{path}")


def _matching(
    source: pa.NativeFile, file: pq.ParquetFile, columns: list[str], wanted: dict[str, pa.Array]
) -> pa.Table:
    """The wanted rows. Only row groups that have a wanted value in the first column are decoded."""
    if not wanted:
        return file.read(columns)
    first, groups = file.schema_arrow.names[0], list(range(file.num_row_groups))
    if first in wanted:
        coded = pq.ParquetFile(source, metadata=file.metadata, read_dictionary=[first])
        groups = [group for group in groups if _has_any(coded, group, first, wanted[first])]
    parts = []
    for group in groups:
        rows = file.read_row_group(group, list(dict.fromkeys([*columns, *wanted])), use_threads=False)
        matches = reduce(pc.and_, (pc.is_in(rows[column], values) for column, values in wanted.items()))
        parts.append(rows.select(columns).filter(matches))
    return pa.concat_tables(parts) if parts else file.read_row_groups([], columns)


def _has_any(file: pq.ParquetFile, group: int, first: str, words: pa.Array) -> bool:
    """By the row group's statistics, and then by its dictionary."""
    bounds = file.metadata.row_group(group).column(0).statistics
    if bounds and bounds.has_min_max:
        low, high = bounds.min, bounds.max
        if not any(low <= word <= high for word in words.drop_null().to_pylist()):
            return False
    chunks = file.read_row_group(group, [first], use_threads=False)[first].chunks
    return any(pc.is_in(chunk.dictionary, words).true_count for chunk in chunks)
