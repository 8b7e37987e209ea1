"""Strings as small integers, in a hash table that compiled code reads and extends.

A string is known by its 64-bit hash: the chance that any two of a million are confused is 1 in 30 million.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selpref.arrays import Ints
from selpref.extract.native import AHEAD, PADDING, Bytes, hash_of, inlined, inner, prefetch, widened
from selpref.extract.pointers import bare
from selpref.jit import compiled

# Past either, a vocabulary's user starts afresh, so that its memory does not grow with the corpus.
MOST_WORDS, MOST_BYTES = 2_000_000, 48 << 20

_UNDERSCORE, _A, _Z = b"_AZ"


class Strings(NamedTuple):
    slots: NDArray[np.int32]  # open addressing; a string's number + 1, or 0
    hashes: NDArray[np.int64]  # by number
    offsets: NDArray[np.int32]
    text: Bytes  # new strings are put together after the last one
    total: NDArray[np.int64]  # one cell: how many strings there are
    mask: int  # the number of slots, less one


@inlined
def _first_slot(strings: Strings, key: int) -> int:
    return (key >> 34) & strings.mask


@inlined
def expect(strings: Strings, key: int) -> None:
    """Start to fetch the slot of a string with this hash."""
    prefetch(strings.slots, _first_slot(strings, key))


@inlined
def expect_soon(strings: Strings, key: int) -> None:
    """A while after `expect`, start to fetch what that slot leads to."""
    prefetch(strings.hashes, strings.slots[_first_slot(strings, key)] - 1)


@inlined
def _slot(strings: Strings, key: int) -> int:
    slot = _first_slot(strings, key)
    while strings.slots[slot] and strings.hashes[strings.slots[slot] - 1] != key:
        slot = (slot + 1) & strings.mask
    return slot


@inner
def _add(strings: Strings, key: int, data: Bytes, start: int, end: int) -> int:
    number = strings.total[0]
    at = strings.offsets[number]
    for position in range(end - start):
        strings.text[at + position] = data[start + position]
    strings.offsets[number + 1] = at + end - start
    strings.hashes[number], strings.total[0] = key, number + 1
    strings.slots[_slot(strings, key)] = number + 1
    return number


@inlined
def number_of(strings: Strings, data: Bytes, start: int, end: int) -> int:
    """The number of these bytes, which are added if they are new. The caller has reserved room."""
    return number_by_hash(strings, hash_of(data, start, end), data, start, end)


@inlined
def number_by_hash(strings: Strings, key: int, data: Bytes, start: int, end: int) -> int:
    found = strings.slots[_slot(strings, key)]
    return found - 1 if found else _add(strings, key, data, start, end)


@inlined
def draft_start(strings: Strings) -> int:
    """Where to write a new string. Each `write` function takes and returns the end of the draft."""
    return widened(strings.offsets[strings.total[0]])


@inlined
def write(strings: Strings, at: int, number: int) -> int:
    for position in range(strings.offsets[number], strings.offsets[number + 1]):
        strings.text[at] = strings.text[position]
        at += 1
    return at


@inlined
def write_lower_case(strings: Strings, at: int, data: Bytes, start: int, end: int) -> int:
    """Write these bytes with an underscore after them."""
    for position in range(start, end):
        byte = data[position]
        strings.text[at] = byte | 0x20 if _A <= byte <= _Z else byte
        at += 1
    strings.text[at] = _UNDERSCORE
    return at + 1


@inner
def keep_draft(strings: Strings, end: int) -> int:
    return number_of(strings, strings.text, draft_start(strings), end)


@inner
def find_draft(strings: Strings, end: int) -> int:
    """The draft's number, or -1."""
    return strings.slots[_slot(strings, hash_of(strings.text, draft_start(strings), end))] - 1


@inlined
def length_of(strings: Strings, number: int) -> int:
    return strings.offsets[number + 1] - strings.offsets[number]


@inner
def sorts_before(strings: Strings, first: int, second: int) -> bool:
    for position in range(min(length_of(strings, first), length_of(strings, second))):
        one = strings.text[strings.offsets[first] + position]
        other = strings.text[strings.offsets[second] + position]
        if one != other:
            return one < other
    return length_of(strings, first) < length_of(strings, second)


@compiled
def _number_all(strings: Strings, data: Bytes, offsets: Ints, numbers: Ints) -> None:
    keys = np.zeros(len(numbers) + 2 * AHEAD, np.int64)
    for row in range(len(numbers)):
        keys[row] = hash_of(bare(data), offsets[row], offsets[row + 1])
    for row in range(len(numbers)):
        expect(bare(strings), keys[row + 2 * AHEAD])
        expect_soon(bare(strings), keys[row + AHEAD])
        numbers[row] = number_by_hash(bare(strings), keys[row], bare(data), offsets[row], offsets[row + 1])


@compiled
def _fill_slots(strings: Strings) -> None:
    for number in range(strings.total[0]):
        strings.slots[_slot(bare(strings), strings.hashes[number])] = number + 1


def grown(array: NDArray, length: int, used: int | None = None) -> NDArray:
    """The array itself if it is this long, or else a longer copy with zeros after what was `used`."""
    if length <= len(array):
        return array
    used = len(array) if used is None else used
    longer = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    longer[:used] = array[:used]
    return longer


class Vocabulary:
    """Strings numbered in the order of their arrival."""

    def __init__(self) -> None:
        slots, offsets = np.zeros((2, 1), np.int32)
        hashes, total = np.zeros((2, 1), np.int64)
        self.strings = Strings(slots, hashes, offsets, np.zeros(0, np.uint8), total, 0)

    def __len__(self) -> int:
        return int(self.strings.total[0])

    @property
    def size(self) -> int:
        """In bytes of text."""
        return int(self.strings.offsets[len(self)])

    @property
    def is_full(self) -> bool:
        return len(self) > MOST_WORDS or self.size > MOST_BYTES

    def reserve(self, count: int, size: int) -> None:
        """Make room for so many more strings, of so many bytes in all."""
        used, wanted = len(self), len(self) + count + 2
        text = grown(self.strings.text, self.size + size + len(PADDING), self.size)
        if wanted > len(self.strings.hashes):
            hashes = grown(self.strings.hashes, wanted, used)
            offsets = grown(self.strings.offsets, wanted, used + 1)
            slots = np.zeros(2 << (2 * wanted).bit_length(), np.int32)
            self.strings = Strings(slots, hashes, offsets, text, self.strings.total, len(slots) - 1)
            _fill_slots(self.strings)
        elif text is not self.strings.text:
            self.strings = self.strings._replace(text=text)

    def numbers(self, words: pa.StringArray) -> NDArray[np.int32]:
        """The number of each word, new or not."""
        offsets = np.frombuffer(words.buffers()[1], np.int32, len(words) + 1, 4 * words.offset)
        data = np.frombuffer(b"".join([words.buffers()[2][: offsets[-1]], PADDING]), np.uint8)
        self.reserve(len(words), len(data))
        numbers = np.empty(len(words), np.int32)
        _number_all(self.strings, data, offsets.copy(), numbers)
        return numbers

    def words(self) -> pa.StringArray:
        """All the strings, without a copy."""
        return pa.StringArray.from_buffers(
            len(self), pa.py_buffer(self.strings.offsets), pa.py_buffer(self.strings.text)
        )
