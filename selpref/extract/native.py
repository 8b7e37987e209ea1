"""What the compiled functions are built from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from selpref.extract.pointers import address, primitive
from selpref.jit import Function, callee

Bytes = NDArray[np.uint8]
Records = Any  # an array of records, whose fields Numba reads as attributes

widened = cast(Callable[[Any], int], np.int64)  # so that a function is not compiled again for 32 bits

PADDING = bytes(64)  # ends every buffer, so that a wide load may start at its last byte
AHEAD = 24  # how many items before its turn one is prefetched
_ODD = 0x2545F4914F6CDD1D
_LOWER_CASE = 0x2020202020202020


def inner(function: Function) -> Function:
    """A function for compiled code to call. It may not allocate, and so pays for no reference counts."""
    return callee(function, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def inlined(function: Function) -> Function:
    """As `inner`, for a function that costs less than a call."""
    return callee(function, _nrt=False, error_model="numpy", no_cfunc_wrapper=True, forceinline=True)


def load(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    """LLVM code that reads a value of any width from an array of bytes, at any position."""
    place = address(context, builder, signature, arguments)
    return builder.load(builder.bitcast(place, kind.as_pointer()), align=1)


@primitive
def _eight_bytes(typing: Any, data: Any, position: Any) -> Any:
    return types.int64(data, position), lambda context, builder, signature, arguments: load(
        context, builder, signature, arguments, ir.IntType(64)
    )


@primitive
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Ask for an item that is needed soon. Waiting for memory costs more than all else that a lookup does."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte, flag = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [byte, flag, flag, flag])
        place = builder.bitcast(address(context, builder, signature, arguments), byte)
        read, keep_near, of_data = flag(0), flag(3), flag(1)
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [byte], kind), [place, read, keep_near, of_data]
        )
        return context.get_dummy_value()

    return types.none(array, position), generate


@inlined
def first_bytes(data: Bytes, start: int, end: int) -> int:
    """Up to eight bytes as one number, the first lowest."""
    half = 4 * min(end - start, 8)
    return _eight_bytes(data, start) & ~(-1 << half << half)


@inlined
def spelling(data: Bytes, start: int, end: int) -> int:
    """As `first_bytes`, whatever the case of ASCII letters. `spelled` gives the same for a constant."""
    half = 4 * min(end - start, 8)
    return (_eight_bytes(data, start) | _LOWER_CASE) & ~(-1 << half << half)


def spelled(word: str) -> int:
    return int.from_bytes(bytes(byte | 0x20 for byte in word.encode()[:8]), "little", signed=True)


@inlined
def mixed(state: Any, value: Any) -> Any:
    """One step of a 64-bit hash. NumPy runs it too, on arrays of int64."""
    state = (state ^ value) * _ODD
    return state ^ ((state >> 32) & 0xFFFFFFFF)


@inlined
def hash_of(data: Bytes, start: int, end: int) -> int:
    state = (end - start) * _ODD
    while end - start > 8:
        state = mixed(mixed(state, _eight_bytes(data, start)), 1)
        start += 8
    return mixed(state, first_bytes(data, start, end))
