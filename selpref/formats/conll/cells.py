"""Finding the lines and cells of a buffer, 64 bytes at a time."""

from __future__ import annotations

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from selpref.arrays import Ints
from selpref.extract.native import Bytes, inlined, inner, load
from selpref.formats.conll.layouts import MOST_COLUMNS

TAB, NEWLINE, SPACE, ZERO, NINE = b"\t\n 09"
NOT_A_NUMBER = -1
_MOST_DIGITS = 15


@intrinsic
def matches(typing: Any, data: Any, position: Any, byte: Any) -> Any:
    """A bit for each of the 64 bytes from `position` that equals `byte`, by vector instructions."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), 64)
        equal = builder.icmp_unsigned(
            "==",
            load(context, builder, signature, arguments, vector),
            ir.Constant(vector, [byte.literal_value] * 64),
        )
        return builder.bitcast(equal, ir.IntType(64))

    if not isinstance(byte, types.IntegerLiteral):
        return None
    return types.int64(data, position, byte), generate


@inlined
def split_at_tabs(data: Bytes, start: int, bounds: Ints) -> tuple[int, int]:
    """How many cells the line has, and where its newline is. Cell `k` is `bounds[2k]:bounds[2k + 1]`."""
    cells, bounds[0] = 0, start
    while True:
        tabs, newlines = matches(data, start, TAB), matches(data, start, NEWLINE)
        tabs &= ~newlines & (newlines - 1)
        while tabs and cells < MOST_COLUMNS:
            tab = start + trailing_zeros(tabs)
            bounds[2 * cells + 1], bounds[2 * cells + 2] = tab, tab + 1
            cells += 1
            tabs &= tabs - 1
        if newlines:
            newline = end = start + trailing_zeros(newlines)
            while end > bounds[2 * cells] and data[end - 1] <= SPACE:
                end -= 1
            bounds[2 * cells + 1] = end
            return cells + 1, newline
        start += 64


@inner
def split_at_spaces(data: Bytes, start: int, bounds: Ints) -> tuple[int, int]:
    """As `split_at_tabs`, for cells with any white space between them."""
    edges, bounds[0], bounds[1], after_space = 0, start, start, 1
    while True:
        newlines = matches(data, start, NEWLINE)
        spaces = matches(data, start, SPACE) | matches(data, start, TAB) | matches(data, start, 13) | newlines
        changes = (spaces ^ (spaces << 1 | after_space)) & (newlines ^ (newlines - 1))
        while changes and edges < 2 * MOST_COLUMNS:
            bounds[edges] = start + trailing_zeros(changes)
            edges += 1
            changes &= changes - 1
        if newlines:
            return max(edges // 2, 1), start + trailing_zeros(newlines)
        start, after_space = start + 64, (spaces >> 63) & 1


@inlined
def number_in(data: Bytes, start: int, end: int) -> int:
    """A whole number with nothing but spaces around it, or `NOT_A_NUMBER`."""
    first, last = np.int64(data[start]) - ZERO, np.int64(data[max(end - 1, 0)]) - ZERO
    if (0 < end - start <= 2) & (0 <= first <= 9) & (0 <= last <= 9):  # without a branch on the length
        return last + 10 * first * (end - start - 1)  # type: ignore[return-value]
    return _long_number_in(data, start, end)


@inner
def _long_number_in(data: Bytes, start: int, end: int) -> int:
    while start < end and data[start] == SPACE:
        start += 1
    while start < end and data[end - 1] == SPACE:
        end -= 1
    value = 0
    for position in range(start, end):
        if not ZERO <= data[position] <= NINE:
            return NOT_A_NUMBER
        value = 10 * value + data[position] - ZERO
    return value if 0 < end - start <= _MOST_DIGITS else NOT_A_NUMBER


@inlined
def position_of(data: Bytes, start: int, end: int, byte: int) -> int:
    """Where the byte first is, or `end`."""
    while start < end and data[start] != byte:
        start += 1
    return start
