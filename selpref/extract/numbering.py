"""The compiled pass that gives each token's lemma, tags and label their numbers."""

from __future__ import annotations

import numpy as np

from selpref.extract import words
from selpref.extract.native import (
    AHEAD,
    Bytes,
    Records,
    hash_of,
)
from selpref.extract.pointers import bare
from selpref.extract.vocabulary import (
    Strings,
    expect,
    expect_soon,
    number_by_hash,
    number_of,
)
from selpref.jit import compiled

# The numbers of a token's strings. A negative `word` is the complement of its form's: it had no lemma.
NUMBERED = np.dtype([(name, np.int32) for name in ("word", "upos", "xpos", "label")], align=True)


@compiled
def number_tokens(
    content: Bytes, tokens: Records, lemmas: Strings, tags_and_labels: Strings, numbered: Records
) -> int:
    """Fill `numbered`, and return how many tokens lack a lemma."""
    data, strings, symbols = bare(content), bare(lemmas), bare(tags_and_labels)
    keys, missing = np.zeros(len(tokens) + AHEAD, np.int64), 0
    for i in range(len(tokens)):
        token = tokens[i]
        keys[i] = hash_of(data, token.lemma, token.lemma_end)
        expect(strings, keys[i])
        numbered[i].upos = number_of(symbols, data, token.upos, token.upos_end)
        numbered[i].xpos = number_of(symbols, data, token.xpos, token.xpos_end)
        numbered[i].label = number_of(symbols, data, token.label, token.label_end)
    for i in range(len(tokens)):
        token = tokens[i]
        expect_soon(strings, keys[i + AHEAD])
        word = number_by_hash(strings, keys[i], data, token.lemma, token.lemma_end)
        if word < words.LEMMA_PLACEHOLDERS:
            word = ~number_of(strings, data, token.form, token.form_end)
            missing += 1
        numbered[i].word = word
    return missing
