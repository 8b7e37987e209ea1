"""Why a sentence is dropped, and the check that its heads make a tree."""

from __future__ import annotations

import numpy as np

from selpref.arrays import Ints
from selpref.extract.native import Records, inlined, inner
from selpref.extract.sentences import LONGEST_SENTENCE
from selpref.formats.reader import PLACES_KEPT, Report

REASONS = (
    "",
    "a line that is not a token",
    "a wrong number of columns",
    "token ids out of sequence",
    "a head that is not a number",
    "a head outside the sentence",
    "a cycle",
    f"more than {LONGEST_SENTENCE:,} tokens",
    "a malformed n-gram",
    "a count that is not a whole number",
)
SOUND, STRAY_LINE, COLUMNS, IDS, NO_HEAD, HEAD_OUTSIDE, CYCLE, TOO_LONG, BAD_NGRAM, BAD_COUNT = range(
    len(REASONS)
)


@inner
def check_tree(tokens: Records, first: int, length: int, reached_from: Ints) -> tuple[int, int]:
    """A fault and the token that has it. Several roots are no fault."""
    for i in range(length):
        if not 0 <= tokens[first + i].head <= length:
            return HEAD_OUTSIDE, i
    if _is_shallow_tree(tokens, first, length, reached_from):
        return SOUND, 0
    for i in range(length):
        reached_from[i + 1] = 0
    reached_from[0] = -1
    for start in range(1, length + 1):
        i = start
        while not reached_from[i]:
            reached_from[i] = start
            i = tokens[first + i - 1].head
        if reached_from[i] == start:
            return CYCLE, i - 1
    return SOUND, 0


@inlined
def _is_shallow_tree(tokens: Records, first: int, length: int, above: Ints) -> bool:
    """Each round at least doubles how far up each token sees. Unlike a walk, it has no branch to mispredict."""
    above[0] = 0
    for i in range(length):
        above[i + 1] = tokens[first + i].head
    for _ in range(4):
        unrooted = 0
        for i in range(1, length + 1):
            above[i] = above[above[above[i]]]
            unrooted |= above[i]
        if not unrooted:
            return True
    return False


def record(faults: Ints, lines_before: int, report: Report) -> None:
    """Add rows of (line, reason) to a report."""
    if len(faults):
        counts = np.bincount(faults[:, 1])
        report.dropped.update({REASONS[reason]: int(counts[reason]) for reason in np.flatnonzero(counts)})
        room = max(0, PLACES_KEPT - len(report.places))
        report.places += [(lines_before + line, REASONS[reason]) for line, reason in faults[:room].tolist()]
