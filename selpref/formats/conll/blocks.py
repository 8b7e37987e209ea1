"""What the readers of parsed text share: cutting a file into blocks, and extracting from their sentences."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

import numpy as np
import pyarrow as pa

from selpref.extract.batches import Unknown, extract
from selpref.extract.native import PADDING, Bytes
from selpref.extract.sentences import Sentences
from selpref.formats.reader import BadFile, Context, Report

BLOCK_BYTES = 2 << 20
SENTENCE_BYTES = 16 << 20

# Takes a buffer, the end of its last line, whether it is the last, and the lines before it.
# Returns its whole sentences, and the bytes and lines that they took.
Scan = Callable[[Bytes, int, bool, int], tuple[Sentences, int, int]]


def _scanned(chunks: Iterable[bytes], scan: Scan, report: Report) -> Iterator[Sentences]:
    rest, lines = b"", 0
    held: list[bytes | memoryview] = []
    size = 0
    pieces = (
        memoryview(chunk)[at : at + BLOCK_BYTES]
        for chunk in chunks
        for at in range(0, len(chunk), BLOCK_BYTES)
    )
    while True:
        piece = next(pieces, None)
        held.append(b"\n" if piece is None else piece)
        size += len(held[-1])
        if piece is not None and size < max(BLOCK_BYTES, len(rest)):
            continue
        content = b"".join([rest, *held, PADDING])
        sentences, used_bytes, used_lines = scan(
            np.frombuffer(content, np.uint8), content.rfind(b"\n") + 1, piece is None, lines
        )
        report.sentences += len(sentences.starts) - 1
        report.tokens += len(sentences.tokens)
        if len(sentences.tokens):
            yield sentences
        if piece is None:
            return
        rest, lines, held, size = content[used_bytes : -len(PADDING)], lines + used_lines, [], 0
        if len(rest) > SENTENCE_BYTES:
            raise BadFile(
                f"a sentence or line is longer than the limit of {SENTENCE_BYTES >> 20} MB", lines + 1
            )


def read_parsed(chunks: Iterable[bytes], scan: Scan, context: Context, report: Report) -> Iterator[pa.Table]:
    unknown = Unknown(report.unknown_labels)
    yield from extract(_scanned(chunks, scan, report), context.taxonomy, context.extract, unknown)
    report.untagged = unknown.untagged
