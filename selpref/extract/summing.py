"""Summing tuples in a hash table, as rows of string numbers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selpref import tuples
from selpref.arrays import Ints
from selpref.columns import codes, encoded, text
from selpref.extract.native import AHEAD, mixed, prefetch
from selpref.extract.rows import WIDTH, Rows
from selpref.extract.vocabulary import Vocabulary
from selpref.jit import compiled

_KEYS = len(tuples.KEYS)
_ROWS_AT_ONCE = 1 << 15  # they stay in the processor's cache


@compiled
def _sum_in_place(
    rows: Rows, counts: NDArray[np.int64], start: int, width: int, slots: NDArray[np.int32]
) -> int:
    """The rows before `start` are distinct and in `slots`. Add the others to them, and say how many there are."""
    kept, mask = start, len(slots) - 1
    first_slot = np.zeros(len(rows) - start + 2 * AHEAD, np.int64)
    for row in range(start, len(rows)):
        key = 0
        for column in range(0, WIDTH - 2, 2):
            key = mixed(key, (np.int64(rows[row, column]) << 32) | rows[row, column + 1])
        key = mixed(key, (np.int64(rows[row, WIDTH - 2]) << 32) | rows[row, width - 1])
        first_slot[row - start] = key & mask
    for row in range(start, len(rows)):
        prefetch(slots, first_slot[row - start + 2 * AHEAD])
        likely = max(slots[first_slot[row - start + AHEAD]] - 1, 0)
        prefetch(rows, likely * WIDTH)
        prefetch(counts, likely)
        slot = first_slot[row - start]
        while slots[slot]:
            other, differences = slots[slot] - 1, 0
            for column in range(width):
                differences |= rows[other, column] ^ rows[row, column]
            if not differences:
                counts[other] += counts[row]
                break
            slot = (slot + 1) & mask
        else:
            for column in range(WIDTH):
                rows[kept, column] = rows[row, column]
            counts[kept] = counts[row]
            kept += 1
            slots[slot] = kept
    return kept


def _slots_for(n_rows: int) -> NDArray[np.int32]:
    return np.zeros(2 << n_rows.bit_length(), np.int32)


def summed(rows: Rows, counts: NDArray[np.int64], by_sentence: bool) -> tuple[Rows, NDArray[np.int64]]:
    """The distinct rows in the order of their first occurrence, with their counts. Overwrites both."""
    kept = _sum_in_place(rows, counts, 0, WIDTH if by_sentence else _KEYS, _slots_for(len(rows)))
    return rows[:kept], counts[:kept]


@compiled
def _fill_column(rows: Rows, column: int, numbers: Ints, codes: Ints) -> None:
    for row in range(len(rows)):
        rows[row, column] = numbers[codes[row]]


def combined(tables: Iterable[pa.Table], most_rows: int) -> Iterator[pa.Table]:
    """Tables of `tuples.SCHEMA` with the same sums, in which no tuple comes twice. They are not sorted."""
    room, kept = most_rows + _ROWS_AT_ONCE, 0
    rows, counts, slots = np.empty((room, WIDTH), np.int32), np.empty(room, np.int64), _slots_for(room)
    vocabulary = Vocabulary()

    def emptied() -> Iterator[pa.Table]:
        nonlocal kept
        if kept:
            yield pa.table({**key_columns(rows[:kept], vocabulary), "count": counts[:kept].copy()})
            slots[:] = kept = 0

    for table in filter(len, tables):
        if vocabulary.is_full:
            yield from emptied()
            vocabulary = Vocabulary()
        keys = [encoded(table[key]) for key in tuples.KEYS]
        numbers = [vocabulary.numbers(key.dictionary) for key in keys]
        for start in range(0, len(table), _ROWS_AT_ONCE):
            some = slice(start, start + _ROWS_AT_ONCE)
            end = kept + len(table[some])
            for column, key in enumerate(keys):
                _fill_column(rows[kept:end], column, numbers[column], codes(key[some]))
            counts[kept:end] = table["count"][some].to_numpy()
            kept = _sum_in_place(rows[:end], counts, kept, _KEYS, slots)
            if kept >= most_rows:
                yield from emptied()
    yield from emptied()


@compiled
def _renumber(rows: Rows, column: int, position: Ints, codes: Ints, used: Ints) -> int:
    """List the strings that a column uses, and give each row's place in the list. `position` stays zero."""
    count = 0
    for row in range(len(rows)):
        number = rows[row, column]
        if not position[number]:
            used[count] = number
            count += 1
            position[number] = count
        codes[row] = position[number] - 1
    for place in range(count):
        position[used[place]] = 0
    return count


def key_columns(rows: Rows, vocabulary: Vocabulary) -> dict[str, pa.DictionaryArray]:
    """The text columns of `tuples.KEYS`, each with a dictionary of its own words."""
    strings, columns = vocabulary.words(), {}
    position, used = np.zeros(len(strings), np.int32), np.empty(len(rows), np.int32)
    for column, name in enumerate(tuples.KEYS):
        own = np.empty(len(rows), np.int32)
        count = _renumber(rows, column, position, own, used)
        columns[name] = text(own, strings.take(used[:count]))
    return columns
