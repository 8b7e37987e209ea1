"""The compiled pass over a block of sentences: one row of string numbers per tuple and per clause."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from selpref import tuples
from selpref.arrays import Ints
from selpref.extract import labels as rel
from selpref.extract import tags, words
from selpref.extract.clauses import ADJ, NP, Clause, clause_of, is_main_verb
from selpref.extract.gaps import antecedent, place_gap
from selpref.extract.native import (
    Records,
    inlined,
    inner,
    prefetch,
    spelled,
    spelling,
    widened,
)
from selpref.extract.nouns import LONGEST_PART, Source, filler
from selpref.extract.pointers import bare
from selpref.extract.repairs import repair
from selpref.extract.sentences import FRAGMENT, WHOLE
from selpref.extract.tree import DOUBTFUL, LONGEST_CHAIN, Tree, child, link
from selpref.extract.treebank import rewrite_treebank
from selpref.extract.vocabulary import (
    Strings,
    draft_start,
    keep_draft,
    length_of,
    sorts_before,
    write,
    write_lower_case,
)
from selpref.jit import compiled

Rows = NDArray[np.int32]  # the columns of `tuples.KEYS`, then the sentence
WIDTH = len(tuples.KEYS) + 1
BYTES_PER_TOKEN = 8 * LONGEST_PART  # at most this much text is put together: verbs, prepositions and frames

# What a tag or label means, and how often it was an unknown label.
SYMBOL = np.dtype([(name, np.int64) for name in ("relation", "pos", "inflection", "unknown")], align=True)

_SUBJ, _OBJ, _IOBJ, _PP = map(words.fixed, tuples.SLOTS)
_CLAUSE, _ACTIVE, _PASSIVE = map(words.fixed, (tuples.CLAUSE, tuples.ACTIVE, tuples.PASSIVE))
_ALL_FRAMES, _NP_V, _PP_DOT, _JOINER = map(words.fixed, (tuples.ALL_FRAMES, "NP V", " PP.", "_"))
_ING, _S = spelled("ing"), spelled("s")
_A, _Z = b"az"


@compiled
def find_rows(
    block: Source,
    starts: Ints,
    extent: int,
    numbered: Records,
    normal: Ints,
    symbols: Records,
    nodes: Records,
    rows: Rows,
) -> tuple[int, int]:
    """The number of rows, of which only those that fit are written, and of tokens without a known tag."""
    source, s = bare(block), bare(nodes[-DOUBTFUL:])
    count = untagged = 0
    for i in range(len(numbered)):
        prefetch(normal, numbered[i].word)
    for sentence in range(len(starts) - 1):
        first, length = widened(starts[sentence]), starts[sentence + 1] - starts[sentence]
        relations, unknown_tags = _load(s, source, first, length, bare(numbered), bare(normal), bare(symbols))
        untagged += unknown_tags
        if relations & rel.PENN:
            rewrite_treebank(s, length)
        link(s, length)
        repair(s, length)
        if relations & (rel.RELATIVE_CLAUSE | rel.NOUN_CLAUSE | rel.PENN):
            for i in range(1, length + 1):
                if s[i].rel & (rel.RELATIVE_CLAUSE | rel.NOUN_CLAUSE):
                    place_gap(s, i)
        before = count
        for i in range(1, length + 1):
            if s[i].pos & tags.VERBAL and (extent == WHOLE or not s[i].head) and is_main_verb(s, i):
                count = _add_clause(s, i, source, first, extent, rows, count)
        for row in range(before, min(count, len(rows))):
            rows[row, WIDTH - 1] = sentence
    return count, untagged


@inlined
def _load(
    s: Tree, source: Source, first: int, length: int, numbered: Records, normal: Ints, symbols: Records
) -> tuple[int, int]:
    relations = untagged = 0
    for i in range(1, length + 1):
        token, numbers, node = source.tokens[first + i - 1], numbered[first + i - 1], s[i]
        coarse, fine = symbols[numbers.upos], symbols[numbers.xpos]
        node.word = normal[numbers.word]
        node.classes = words.CLASSES[min(node.word, len(words.CLASSES) - 1)]
        node.pos = (
            fine.pos if not coarse.pos or (coarse.pos == tags.NOUN and fine.pos == tags.NAME) else coarse.pos
        )
        node.inflection = fine.inflection if fine.inflection else coarse.inflection
        node.spelling = spelling(source.data, token.form, token.form_end)
        node.rel, node.head = symbols[numbers.label].relation, token.head
        relations |= node.rel
        untagged += node.pos == 0
        if node.rel == rel.UNKNOWN:
            symbols[numbers.label].unknown += 1
        if node.pos == tags.VERB and not node.inflection:
            node.inflection = tags.GUESSED | _guess_inflection(source, token, node.word)
    for beyond in (length + 1, length + 2):
        node = s[beyond]
        node.classes = node.pos = node.inflection = node.spelling = node.rel = node.head = 0
    return relations, untagged


@inner
def _guess_inflection(source: Source, token: Records, lemma: int) -> int:
    """From how the form differs from the lemma, where no Penn tag says."""
    strings, start, end = source.strings, source.strings.offsets[lemma], source.strings.offsets[lemma + 1]
    form = spelling(source.data, token.form, token.form_end)
    if token.form_end - token.form == end - start and form == spelling(strings.text, start, end):
        return tags.PRESENT
    if spelling(source.data, max(token.form, token.form_end - 3), token.form_end) == _ING:
        return tags.GERUND
    is_s = spelling(source.data, max(token.form, token.form_end - 1), token.form_end) == _S
    return tags.THIRD_PERSON if is_s else tags.PAST


@inlined
def _add_clause(s: Tree, i: int, source: Source, first: int, extent: int, rows: Rows, count: int) -> int:
    clause = clause_of(s, i, extent == WHOLE)
    verb = _verb_with_particle(s, i, source.strings)
    phrase = s[i].next_phrase
    while phrase:
        s[phrase].prep = _preposition(s, phrase, source, first)
        phrase = s[phrase].next_phrase
    frame = _ALL_FRAMES
    if clause.shows_frame and extent != FRAGMENT:
        frame = _frame(s, i, clause, source.strings)
        count = _add_row(
            rows, count, (verb, frame, _CLAUSE, 0, 0, _PASSIVE if clause.passive else _ACTIVE, 0)
        )
    # One loop for all slots, so that the code for a noun is compiled once.
    arguments, slots = (clause.subject, clause.object, clause.recipient), (_SUBJ, _OBJ, _IOBJ)
    position, phrase = 0, s[i].next_phrase
    while position < len(slots) or phrase:
        if position < len(slots):
            noun, slot, prep = arguments[position], slots[position], 0
        else:
            noun, slot, prep = s[phrase].noun if s[phrase].prep else 0, _PP, s[phrase].prep
            phrase = s[phrase].next_phrase
        position += 1
        if noun > 0 and s[noun].classes & words.RELATIVE:
            noun = antecedent(s, noun)
        for _ in range(LONGEST_CHAIN):
            if noun <= 0:
                break
            word, kind, sense = filler(s, noun, source, first)
            if word:
                count = _add_row(rows, count, (verb, frame, slot, prep, word, kind, sense))
            noun = _next_noun(s, noun, i)
    return count


@inlined
def _next_noun(s: Tree, noun: int, verb: int) -> int:
    """*bread and cheese*. A conjunct with its own preposition or subject is not in the slot."""
    following = s[noun].next_conjunct
    if s[following].has & (rel.CASE | rel.ANY_SUBJECT | rel.COPULA) or noun < verb < following:
        return 0
    return following


@inlined
def _add_row(rows: Rows, count: int, row: tuple[int, ...]) -> int:
    if count < len(rows):
        for column in range(len(row)):
            rows[count, column] = row[column]
    return count + 1


@inlined
def _verb_with_particle(s: Tree, i: int, strings: Strings) -> int:
    """*gave it up* is `give_up`."""
    verb, particle = s[i].word, s[child(s, i, rel.PARTICLE)].word
    if not particle or max(length_of(strings, verb), length_of(strings, particle)) > LONGEST_PART:
        return verb
    at = draft_start(strings)
    for part in (verb, _JOINER, particle):
        at = write(strings, at, part)
    return keep_draft(strings, at)


@inlined
def _preposition(s: Tree, last: int, source: Source, first: int) -> int:
    """Its words as they are written, such as `according_to`; 0 if one is not made of letters."""
    at = draft_start(source.strings)
    for i in range(s[last].first_word, last + 1):
        token = source.tokens[first + i - 1]
        if not 0 < token.form_end - token.form <= LONGEST_PART:
            return 0
        for position in range(token.form, token.form_end):
            if not _A <= source.data[position] | 0x20 <= _Z:
                return 0
        at = write_lower_case(source.strings, at, source.data, token.form, token.form_end)
    return keep_draft(source.strings, at - 1)


@inner
def _frame(s: Tree, verb: int, clause: Clause, strings: Strings) -> int:
    at = write(strings, draft_start(strings), _NP_V)
    for _ in range(min(2, (clause.object != 0) + (clause.recipient != 0) + (clause.predicate == NP))):
        at = write(strings, at, NP)
    if clause.predicate == ADJ:
        at = write(strings, at, ADJ)
    written = 0
    while True:  # each round writes the first of the prepositions that sort after the last one written
        following, phrase = 0, s[verb].next_phrase
        while phrase:
            prep = s[phrase].prep
            if sorts_before(strings, written, prep) and (
                not following or sorts_before(strings, prep, following)
            ):
                following = prep
            phrase = s[phrase].next_phrase
        if not following:
            return keep_draft(strings, write(strings, at, clause.complement))
        at, written = write(strings, write(strings, at, _PP_DOT), following), following
