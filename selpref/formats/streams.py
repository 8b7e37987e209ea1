"""From a file's bytes to chunks of valid UTF-8."""

from __future__ import annotations

import codecs
import lzma
from collections.abc import Iterable, Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa
from isal import igzip, isal_zlib

from selpref.formats.reader import BadFile

CHUNK_BYTES = 2 << 20
LINE_LIMIT = 32 << 20
LONG_LINE = f"a line is longer than the limit of {LINE_LIMIT >> 20} MB"

_MAGIC = {
    "gz": (b"\x1f\x8b",),
    "bz2": tuple(b"BZh%d%s" % (level, block) for level in range(1, 10) for block in (b"1AY&SY", b"\x17rE8P")),
    "xz": (b"\xfd7zXZ\x00",),
    "zst": (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"),
}
COMPRESSIONS = tuple(_MAGIC)


def compression_of(start: bytes) -> str | None:
    """The compression that a file's first ten bytes show, as its usual extension."""
    return next((name for name, magic in _MAGIC.items() if start.startswith(magic)), None)


def is_parquet(start: bytes) -> bool:
    return start.startswith(b"PAR1")


def peek(file: IO[bytes]) -> bytes:
    start = file.read(10)
    file.seek(0)
    return start


def decompressed(file: IO[bytes], chunk_bytes: int = CHUNK_BYTES) -> Iterator[bytes]:
    """A seekable file's content, through all its members if it is compressed."""
    compression = compression_of(peek(file))
    stream: Any = file
    if compression == "gz":
        stream = igzip.open(file)
    elif compression == "xz":
        stream = lzma.LZMAFile(file)  # noqa: SIM115
    elif compression:
        stream = pa.CompressedInputStream(file, {"bz2": "bz2", "zst": "zstd"}[compression])
    try:
        while chunk := stream.read(chunk_bytes):
            yield chunk
    except (EOFError, OSError, lzma.LZMAError, isal_zlib.error) as error:  # type: ignore[misc]
        if compression is None or getattr(error, "errno", None):
            raise
        raise BadFile(f"the {compression} archive is truncated or corrupt ({error})") from None


def count_lines(chunk: bytes) -> int:
    # Several times as fast as bytes.count.
    return int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))


def _is_utf8(chunk: bytes) -> bool:
    """Arrow checks without building a string, at several times the speed of a decoder."""
    offsets = pa.py_buffer(np.array([0, len(chunk)], np.int64))
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(chunk)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


class Text:
    """Chunks in some encoding, as UTF-8 without a byte-order mark. Counts the lines that it has given."""

    def __init__(self, chunks: Iterable[bytes], encoding: str, may_use_cr: bool = True) -> None:
        self._may_use_cr = may_use_cr
        self._chunks = chunks
        self._encoding = encoding
        self._newlines = 0
        self._open_line_bytes = 0
        self.ends_lines_with_cr = False  # as Excel for Mac does

    @property
    def lines(self) -> int:
        return self._newlines + bool(self._open_line_bytes)

    def __iter__(self) -> Iterator[bytes]:
        for number, chunk in enumerate(filter(None, self._recoded())):
            if not number:
                chunk = chunk.removeprefix(codecs.BOM_UTF8)
                start = chunk[: 1 << 16] if self._may_use_cr else b""
                self.ends_lines_with_cr = b"\r" in start and start.count(b"\r") > 3 * start.count(b"\n")
            if self.ends_lines_with_cr:
                chunk = chunk.replace(b"\r", b"\n")
            self._measure(chunk)
            yield chunk

    def _recoded(self) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self._encoding)()
        from_utf8 = codecs.lookup(self._encoding).name == "utf-8"
        try:
            for chunk in self._chunks:
                as_it_is = from_utf8 and not decoder.getstate()[0] and _is_utf8(chunk)
                yield chunk if as_it_is else decoder.decode(chunk).encode()
            yield decoder.decode(b"", final=True).encode()
        except UnicodeError as error:
            before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            raise BadFile(
                f"the bytes do not decode as {self._encoding.upper()}. If the file has another encoding, "
                "name it, as in --set input.encoding=cp1252 or utf-16",
                self._newlines + before.count(b"\n") + 1,
            ) from None

    def _measure(self, chunk: bytes) -> None:
        first, last = chunk.find(b"\n"), chunk.rfind(b"\n")
        if self._open_line_bytes + (len(chunk) if first < 0 else first) > LINE_LIMIT:
            raise BadFile(LONG_LINE, self._newlines + 1)
        self._open_line_bytes = len(chunk) - last - 1 + (self._open_line_bytes if last < 0 else 0)
        self._newlines += count_lines(chunk)


def whole_lines(chunks: Iterable[bytes], block_bytes: int) -> Iterator[bytes]:
    """The same bytes in blocks of about this size that end where a line does."""
    held: list[bytes] = []
    size = 0
    for chunk in chunks:
        size += len(chunk)
        end = chunk.rfind(b"\n") + 1 if size >= block_bytes else 0
        if end:
            yield b"".join([*held, chunk[:end]])
            held, size = [], len(chunk) - end
        held.append(chunk[end:])
    if size:
        yield b"".join(held)
