"""The one reader of the CoNLL family and of vertical files."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from selpref.formats.conll.layouts import Columns
from selpref.formats.reader import Context, Report


@dataclass(frozen=True)
class ConllReader:
    name: str
    columns: Columns
    separator: bytes | None

    def read(self, chunks: Iterable[bytes], context: Context, report: Report) -> Iterator[pa.Table]:
        # Numba is imported only where files are read, not where they are detected.
        from selpref.extract.sentences import LONGEST_SENTENCE, TOKEN, Sentences
        from selpref.formats.conll import blocks, damage, scanner

        work = np.empty((3, LONGEST_SENTENCE + 1), np.int64)

        def scan(data: np.ndarray, end: int, final: bool, lines_before: int) -> tuple[Sentences, int, int]:
            most = len(data) // self.columns.fewest + 1  # pages that stay untouched cost nothing
            tokens, starts = np.empty(most, TOKEN), np.empty(most, np.int32)
            faults = np.empty((len(data) // 2, 2), np.int32)
            used_bytes, used_lines, sentences, dropped = scanner.scan(
                data, end, final, self.columns, tokens, starts, faults, work
            )
            damage.record(faults[:dropped], lines_before, report)
            return (
                Sentences(data, tokens[: starts[sentences]], starts[: sentences + 1]),
                used_bytes,
                used_lines,
            )

        return blocks.read_parsed(chunks, scan, context, report)
