"""A sentence's own words: a hash of them, and their text."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selpref.arrays import Ints
from selpref.extract.native import Bytes, Records, hash_of, inlined, mixed, spelled, spelling, widened
from selpref.extract.sentences import Sentences
from selpref.jit import compiled

FEWEST_TOKENS, MOST_TOKENS, MOST_BYTES = 3, 20, 160  # of an example

_SPACE, _QUOTE = b' "'
_APOSTROPHE = "\N{RIGHT SINGLE QUOTATION MARK}"
_CLITICS = ("n't", "'s", "'m", "'re", "'ve", "'ll", "'d")
_CLOSING = np.array(
    [
        spelled(word)
        for word in (
            *_CLITICS,
            *(clitic.replace("'", _APOSTROPHE) for clitic in _CLITICS),
            "\N{RIGHT DOUBLE QUOTATION MARK}",
        )
    ]
)
_OPENING_QUOTE = spelled("\N{LEFT DOUBLE QUOTATION MARK}")
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = (
    np.isin(np.arange(256), list(marks)) for marks in (b".,;:!?)]%-", b"([$-")
)


@compiled
def _hash_forms(data: Bytes, tokens: Records, starts: Ints, hashes: NDArray[np.int64]) -> None:
    for sentence in range(len(hashes)):
        state = 0
        for i in range(starts[sentence], starts[sentence + 1]):
            state = mixed(state, hash_of(data, tokens[i].form, tokens[i].form_end))
        hashes[sentence] = state


def sentence_hashes(sentences: Sentences) -> NDArray[np.int64]:
    hashes = np.empty(len(sentences.starts) - 1, np.int64)
    _hash_forms(sentences.data, sentences.tokens, sentences.starts, hashes)
    return hashes


@inlined
def _clings(data: Bytes, start: int, end: int) -> bool:
    """Whether a token is written without a space before it."""
    if end - start == 1:
        return _NO_SPACE_BEFORE[data[start]]
    if data[start] == ord("'") or data[start] > 127 or data[start + 1] == ord("'") or data[start + 1] > 127:
        for closing in _CLOSING:
            if spelling(data, start, end) == closing:
                return True
    return False


@compiled
def _join_forms(data: Bytes, tokens: Records, starts: Ints, offsets: Ints, text: Bytes) -> None:
    at = 0
    for sentence in range(len(starts) - 1):
        if FEWEST_TOKENS <= starts[sentence + 1] - starts[sentence] <= MOST_TOKENS:
            joined, quoting = True, False
            for i in range(starts[sentence], starts[sentence + 1]):
                start, end = widened(tokens[i].form), widened(tokens[i].form_end)
                is_quote = end - start == 1 and data[start] == _QUOTE
                if not (joined or _clings(data, start, end) or (is_quote and quoting)):
                    text[at] = _SPACE
                    at += 1
                for position in range(start, end):
                    text[at] = data[position]
                    at += 1
                quoting ^= is_quote
                joined = (is_quote and quoting) or spelling(data, start, end) == _OPENING_QUOTE
                joined |= end - start == 1 and _NO_SPACE_AFTER[data[start]]
            if at - offsets[sentence] > MOST_BYTES:
                at = offsets[sentence]
        offsets[sentence + 1] = at


def short_texts(sentences: Sentences) -> pa.StringArray:
    """Each sentence as it might be written; empty if it is too short or too long to be an example."""
    offsets = np.zeros(len(sentences.starts), np.int32)
    text = np.empty(len(sentences.data), np.uint8)
    _join_forms(sentences.data, sentences.tokens, sentences.starts, offsets, text)
    return pa.StringArray.from_buffers(
        len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text[: offsets[-1]].copy())
    )
