"""The files of one run of a lexicon, read through Arrow's file systems."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from urllib.parse import quote

import pyarrow as pa
from pyarrow import fs

from selpref.columns import decoded
from selpref.errors import InputError, did_you_mean, without_credentials
from selpref.lexicon.manifest import MANIFESTS, Manifest, manifest_name, manifest_numbers
from selpref.lexicon.placement import holders
from selpref.lexicon.row_groups import row_groups
from selpref.taxonomy import Taxonomy

_ARROW_SCHEMES = {"s3a": "s3", "s3n": "s3"}
_FILES_AT_ONCE = 4  # more would wait less for an object store, but each is held whole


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
        return pa.concat_tables(self.scan(table, columns, decoded, **wanted))

    def coded(
        self, table: str, columns: Sequence[str] | None = None, **wanted: str | Sequence[str]
    ) -> pa.Table:
        """As `read`, with its text dictionary-encoded: each chunk's by a dictionary of its own."""
        return pa.concat_tables(self.scan(table, columns, **wanted))

    def scan(
        self,
        table: str,
        columns: Sequence[str] | None = None,
        reduce: Callable[[pa.Table], pa.Table] = lambda rows: rows,
        /,
        **wanted: str | Sequence[str],
    ) -> Iterator[pa.Table]:
        """What `reduce` makes of each row group's wanted rows, in order; one at least. Text is coded."""
        values = {
            column: pa.array([value] if isinstance(value, str) else value, pa.string())
            for column, value in wanted.items()
        }
        names = self._files(table)
        if "verb" in values:
            names = holders(names, values["verb"]) or names[:1]  # one gives the columns

        def parts(name: str) -> list[pa.Table]:
            with self._opened(name) as source:
                return [reduce(rows) for rows in row_groups(source, table, columns, values)]

        with ThreadPoolExecutor(_FILES_AT_ONCE) as pool:
            reading: deque[Future[list[pa.Table]]] = deque()
            for name in names:
                reading.append(pool.submit(parts, name))
                if len(reading) > _FILES_AT_ONCE:
                    yield from reading.popleft().result()
            while reading:
                yield from reading.popleft().result()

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
