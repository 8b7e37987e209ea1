"""The compiled pass from the lines of a CoNLL or vertical file to sound sentences."""

from __future__ import annotations

import codecs
from typing import Any

import numpy as np

from selpref.arrays import Ints
from selpref.extract.native import Bytes, Records, first_bytes, inlined, inner, spelled, spelling
from selpref.extract.pointers import bare
from selpref.extract.sentences import LONGEST_SENTENCE
from selpref.formats.conll import damage
from selpref.formats.conll.cells import (
    NINE,
    NOT_A_NUMBER,
    SPACE,
    ZERO,
    number_in,
    position_of,
    split_at_spaces,
    split_at_tabs,
)
from selpref.formats.conll.layouts import ABSENT, Columns
from selpref.jit import compiled

_BLANK, _IGNORED, _TOKEN, _STRAY, _NAME_OPENS, _NAME_CLOSES = range(6)
_HASH, _LESS, _GREATER, _DASH, _DOT, _COMMA, _EQUALS, _PLUS, _UNDERSCORE = b"#<>-.,=+_"
_SENTENCE_TAGS = tuple(map(spelled, ("<s", "</s", "<sentence", "</sentence")))
_NAME_TAGS, _NAME_END_TAGS = (
    tuple(spelled(start + name) for name in ("name", "ne")) for start in ("<", "</")
)
_TYPE, _CONJ = spelled("type="), spelled("conj")
_BOM = int.from_bytes(codecs.BOM_UTF8, "little")


@compiled
def scan(
    content: Bytes,
    end: int,
    final: bool,
    columns: Columns,
    records: Records,
    starts: Ints,
    faults: Ints,
    work: Ints,
) -> tuple[int, int, int, int]:
    """Read the whole sentences in `content[:end]`, which ends with a newline.

    A sentence ends at a blank line, a sentence tag or the next id 1, so a file may be split before any of
    them. Returns how many bytes and lines were used, and how many sentences and faults were written.
    """
    data, tokens = bare(content), bare(records)
    bounds, lines, reached_from = bare(work[0]), bare(work[1]), bare(work[2])
    position = line = sentences = dropped = 0
    used = (0, 0, 0, 0)  # up to the last place where the scan can start afresh
    first = length = fault = fault_line = name = name_end = 0
    was_cut = is_rest = False  # a newline inside a token can put blank lines into one sentence
    starts[0] = bounds[2 * ABSENT] = bounds[2 * ABSENT + 1] = 0
    while position < end or (final and (length or fault)):
        kind, cells, newline, number = _BLANK, 0, end - 1, 0
        if position < end:
            if first_bytes(data, position, position + 3) == _BOM:  # of a joined file
                position += 3
            if columns.spaces:
                cells, newline = split_at_spaces(data, position, bounds)
            else:
                cells, newline = split_at_tabs(data, position, bounds)
            number = NOT_A_NUMBER
            if columns.id == ABSENT:
                number = length + 1 if cells >= columns.fewest and bounds[1] > bounds[0] else NOT_A_NUMBER
                number = (
                    NOT_A_NUMBER
                    if data[position] == _LESS and data[bounds[2 * cells - 1] - 1] == _GREATER
                    else number
                )
            elif columns.id < cells:
                number = number_in(data, bounds[2 * columns.id], bounds[2 * columns.id + 1])
            kind = _TOKEN
            if number == NOT_A_NUMBER:
                kind, number = _other_line(data, position, newline, cells, bounds, columns)
        is_first = kind == _TOKEN and number == 1 and columns.id != ABSENT
        if kind == _BLANK or is_first:
            if length and not fault:
                if columns.head == columns.label:
                    _choose_edges(data, tokens, first, length)
                fault, culprit = damage.check_tree(tokens, first, length, reached_from)
                fault_line = lines[culprit]
            if fault and not is_rest:
                faults[dropped, 0], faults[dropped, 1] = fault_line, fault
                dropped += 1
            elif length and not fault:
                first += length
                sentences += 1
                starts[sentences] = first
            was_cut = (was_cut or fault == damage.COLUMNS) and columns.id != ABSENT and not is_first
            if is_first and not name:
                used = (position, line, sentences, dropped)
            if kind == _BLANK:
                used = used if was_cut else (newline + 1, line + 1, sentences, dropped)
                name = name_end = 0
            length = fault = 0
            is_rest = False
        line += 1
        if kind == _TOKEN and not fault:
            if cells < columns.fewest:
                fault = damage.COLUMNS
            elif number != length + 1:
                fault = damage.IDS
            elif length == LONGEST_SENTENCE:
                fault = damage.TOO_LONG
            else:
                fault = _read_token(data, bounds, columns, tokens[first + length], number)
                if fault and cells > columns.fewest and _is_shifted(data, bounds, columns):
                    fault = damage.COLUMNS
                if name:
                    tokens[first + length].entity, tokens[first + length].entity_end = name, name_end
                lines[length] = line
                length += 1
            fault_line, is_rest = line, fault != 0 and was_cut
        elif kind == _STRAY and not fault:
            fault = (
                damage.STRAY_LINE if cells == 1 else damage.COLUMNS if cells < columns.fewest else damage.IDS
            )
            fault_line, is_rest = line, was_cut and cells > 1
        elif kind == _NAME_OPENS:
            name, name_end = _entity_type(data, position, newline)
        elif kind == _NAME_CLOSES:
            name = name_end = 0
        position = newline + 1
    return (end, line, sentences, dropped) if final else used


@inner
def _is_shifted(data: Bytes, bounds: Ints, columns: Columns) -> bool:
    """Whether the head is one cell late, as after a tab inside a token."""
    return number_in(data, bounds[2 * columns.head + 2], bounds[2 * columns.head + 3]) != NOT_A_NUMBER


@inlined
def _read_token(data: Bytes, bounds: Ints, columns: Columns, token: Records, number: int) -> int:
    token.form, token.form_end = bounds[2 * columns.form], bounds[2 * columns.form + 1]
    token.lemma, token.lemma_end = bounds[2 * columns.lemma], bounds[2 * columns.lemma + 1]
    token.upos, token.upos_end = bounds[2 * columns.upos], bounds[2 * columns.upos + 1]
    token.xpos, token.xpos_end = bounds[2 * columns.xpos], bounds[2 * columns.xpos + 1]
    token.label, token.label_end = bounds[2 * columns.label], bounds[2 * columns.label + 1]
    token.entity, token.entity_end = bounds[2 * columns.entity], bounds[2 * columns.entity + 1]
    if columns.lemma_suffix and token.lemma_end - token.lemma > columns.lemma_suffix:
        token.lemma_end -= (
            columns.lemma_suffix if data[token.lemma_end - columns.lemma_suffix] == _DASH else 0
        )
    start, end = bounds[2 * columns.head], bounds[2 * columns.head + 1]
    head = 0 if columns.head == columns.label else number_in(data, start, end)
    if head == NOT_A_NUMBER or columns.relative_heads:
        head = _unusual_head(data, start, end, columns, number)
    token.head = min(head, LONGEST_SENTENCE + 1)
    return damage.NO_HEAD if head == NOT_A_NUMBER else damage.SOUND


@inner
def _unusual_head(data: Bytes, start: int, end: int, columns: Columns, number: int) -> int:
    if end - start <= 1 and (start == end or data[start] == _DASH or data[start] == _UNDERSCORE):
        return 0 if columns.loose_heads else NOT_A_NUMBER
    if not columns.relative_heads:
        return _prefixed_number(data, start, end) if columns.markup else NOT_A_NUMBER
    distance = number_in(data, start + (data[start] == _DASH or data[start] == _PLUS), end)
    if distance <= 0:
        return distance
    head = number - distance if data[start] == _DASH else number + distance
    return head if head > 0 else LONGEST_SENTENCE + 1


@inner
def _prefixed_number(data: Bytes, start: int, end: int) -> int:
    """`tok7`"""
    while start < end and data[start] > NINE:
        start += 1
    return number_in(data, start, end)


@inner
def _other_line(
    data: Bytes, start: int, end: int, cells: int, bounds: Ints, columns: Columns
) -> tuple[int, int]:
    """The kind of a line without a plain id, and its id if it has another."""
    while start < end and data[start] <= SPACE:
        start += 1
    while start < end and data[end - 1] <= SPACE:
        end -= 1
    if start == end:
        return _BLANK, 0
    if data[start] == _HASH and (columns.id == 0 or cells < columns.fewest):
        return _IGNORED, 0
    if columns.markup and data[start] == _LESS and data[end - 1] == _GREATER:
        tag = spelling(data, start, position_of(data, start, end - 1, SPACE))
        if tag in _SENTENCE_TAGS:
            return _BLANK, 0
        return _NAME_OPENS if tag in _NAME_TAGS else _NAME_CLOSES if tag in _NAME_END_TAGS else _IGNORED, 0
    if columns.id >= cells or cells == 1:
        return _STRAY, 0
    start, end = bounds[2 * columns.id], bounds[2 * columns.id + 1]
    mark = start
    while mark < end and ZERO <= data[mark] <= NINE:
        mark += 1
    if start < mark < end and (data[mark] == _DASH or data[mark] == _DOT):  # a range, or an empty node
        return _STRAY if number_in(data, mark + 1, end) == NOT_A_NUMBER else _IGNORED, 0
    number = _prefixed_number(data, start, end) if columns.markup else NOT_A_NUMBER
    return _STRAY if number == NOT_A_NUMBER else _TOKEN, number


@inner
def _entity_type(data: Bytes, start: int, end: int) -> tuple[int, int]:
    """Where `PER` is in `<name type="PER">`."""
    for position in range(start, end - 6):
        if spelling(data, position, position + 5) == _TYPE:
            return position + 6, position_of(data, position + 6, end, data[position + 5])
    return 0, 0


@inner
def _choose_edges(data: Bytes, tokens: Records, first: int, length: int) -> None:
    """Make a tree of enhanced dependencies: keep one edge of each token, and none that a relative adds."""
    for i in range(length):
        tokens[first + i].head = _best_edge(data, tokens, first, length, i, False)[2]
    for i in range(length):
        token = tokens[first + i]
        token.label, token.label_end, token.head = _best_edge(data, tokens, first, length, i, True)


@inner
def _best_edge(
    data: Bytes, tokens: Records, first: int, length: int, i: int, checked: bool
) -> tuple[int, int, int]:
    """The root's or a conjunct's edge, or else the first; if `checked`, none from the token's own child."""
    start: Any
    end: Any
    start, end = np.int64(tokens[first + i].label), np.int64(tokens[first + i].label_end)
    best, best_rank = (start, end, LONGEST_SENTENCE + 1), -1
    while start < end:
        equals = position_of(data, start, end, _EQUALS)
        stop = position_of(data, equals, end, _COMMA)
        head = number_in(data, min(equals + 1, stop), stop)
        if 0 <= head <= length and head != i + 1:
            rank = 3 if head == 0 else 2 if spelling(data, start, start + 4) == _CONJ else 1
            if checked and head > i + 1:
                rank = 0 if _leads_to(tokens, first, length, head, i + 1) else rank
            if rank > best_rank:
                best, best_rank = (start, equals, head), rank
        start = stop + 1
    return best


@inner
def _leads_to(tokens: Records, first: int, length: int, start: int, goal: int) -> bool:
    for _ in range(8):
        if not 0 < start <= length or start == goal:
            break
        start = tokens[first + start - 1].head
    return start == goal
