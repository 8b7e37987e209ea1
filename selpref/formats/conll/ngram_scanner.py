"""The compiled pass from lines of syntactic n-grams to small sentences with counts."""

from __future__ import annotations

from selpref.arrays import Ints
from selpref.extract.native import Bytes, Records, inlined
from selpref.extract.sentences import LONGEST_SENTENCE
from selpref.formats.conll import damage
from selpref.formats.conll.cells import (
    NEWLINE,
    NOT_A_NUMBER,
    SPACE,
    TAB,
    matches,
    number_in,
    trailing_zeros,
)
from selpref.jit import compiled

_SLASH = ord("/")


@compiled
def scan(
    data: Bytes, end: int, tokens: Records, starts: Ints, counts: Ints, faults: Ints, reached_from: Ints
) -> tuple[int, int, int]:
    """Read the lines of `data[:end]`. Returns how many lines, n-grams and faults there were."""
    position = line = ngrams = dropped = first = starts[0] = 0
    while position < end:
        line += 1
        word_end = _cell_end(data, position)
        ngram_end = _cell_end(data, word_end + 1) if data[word_end] == TAB else word_end
        count_end = newline = _cell_end(data, ngram_end + 1) if data[ngram_end] == TAB else ngram_end
        while data[newline] != NEWLINE:  # the yearly counts
            found = matches(data, newline, NEWLINE)
            newline += trailing_zeros(found) if found else 64
        while count_end > position and data[count_end - 1] <= SPACE:
            count_end -= 1
        if count_end > position:
            fault, length, count = damage.COLUMNS, 0, 0
            if count_end > ngram_end:
                count = number_in(data, ngram_end + 1, count_end)
                fault, length = _read_tokens(data, word_end + 1, ngram_end, tokens, first)
            if not fault:
                fault = damage.check_tree(tokens, first, length, reached_from)[0]
            if fault or count == NOT_A_NUMBER:
                faults[dropped, 0], faults[dropped, 1] = line, fault if fault else damage.BAD_COUNT
                dropped += 1
            elif count:
                first += length
                counts[ngrams], starts[ngrams + 1] = count, first
                ngrams += 1
        position = newline + 1
    return line, ngrams, dropped


@inlined
def _cell_end(data: Bytes, position: int) -> int:
    while True:
        found = matches(data, position, TAB) | matches(data, position, NEWLINE)
        if found:
            return position + trailing_zeros(found)
        position += 64


@inlined
def _read_tokens(data: Bytes, start: int, end: int, tokens: Records, first: int) -> tuple[int, int]:
    """`word/TAG/label/head`, whose word may hold slashes. Returns a fault and the number of tokens."""
    length = 0
    while start < end:
        tag = label = head = -1  # the last three slashes
        stop = start
        while True:
            spaces = matches(data, stop, SPACE) | matches(data, stop, TAB)
            slashes = matches(data, stop, _SLASH) & ~spaces & (spaces - 1)
            while slashes:
                tag, label, head = label, head, stop + trailing_zeros(slashes)
                slashes &= slashes - 1
            if spaces:
                stop += trailing_zeros(spaces)
                break
            stop += 64
        if stop > start:
            number = number_in(data, head + 1, stop) if tag > start else NOT_A_NUMBER
            if number == NOT_A_NUMBER or length == LONGEST_SENTENCE:
                return damage.BAD_NGRAM, 0
            token = tokens[first + length]
            token.form, token.form_end, token.xpos, token.xpos_end = start, tag, tag + 1, label
            token.label, token.label_end, token.head = label + 1, head, min(number, LONGEST_SENTENCE + 1)
            token.lemma = token.lemma_end = token.upos = token.upos_end = token.entity = token.entity_end = 0
            length += 1
        start = stop + 1
    return damage.SOUND if length else damage.BAD_NGRAM, length
