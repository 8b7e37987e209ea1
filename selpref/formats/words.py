"""Words that come without a parse, in tables and lists: their spelling, kind and sense."""

from __future__ import annotations

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags
from selpref.columns import Column, codes, encoded, is_in, text
from selpref.extract.morphology import PartOfSpeech, lemmatize
from selpref.extract.pronouns import kinds_and_senses
from selpref.taxonomy import Taxonomy


def _with_words(column: Column, words: pa.Array) -> pa.DictionaryArray:
    """The column with these words, which may repeat, in place of its dictionary."""
    distinct = encoded(words)
    return text(codes(distinct)[codes(column)], distinct.dictionary)


def rewritten(column: Column) -> pa.DictionaryArray:
    """As the taxonomy writes words: `Ice Cream` is `ice_cream`."""
    words = pc.utf8_lower(encoded(column).dictionary)
    unusual = pc.invert(pc.string_is_ascii(words))
    if spellings := words.filter(unusual).to_pylist():
        plain = [unicodedata.normalize("NFC", word).replace("\u2019", "'") for word in spellings]
        words = pc.replace_with_mask(words, unusual, pa.array(plain, words.type))
    return _with_words(column, pc.binary_join(pc.utf8_split_whitespace(words), "_"))


def lemmas(column: Column, pos: PartOfSpeech) -> pa.DictionaryArray:
    return _with_words(column, lemmatize(encoded(column).dictionary, pos))


def choose(where: Flags, chosen: Column, otherwise: Column) -> pa.DictionaryArray:
    first, second = encoded(chosen), encoded(otherwise)
    if where.all() or not where.any():
        return first if where.all() else second
    words = pa.concat_arrays([first.dictionary, second.dictionary])
    return _with_words(
        text(np.where(where, codes(first), codes(second) + len(first.dictionary)), words), words
    )


def matches(column: Column, pattern: str) -> Flags:
    return pc.match_substring_regex(encoded(column).dictionary, pattern).to_numpy(zero_copy_only=False)[
        codes(column)
    ]


def kinds_in_text(written: Column, nouns: Column, taxonomy: Taxonomy) -> pa.DictionaryArray:
    """Names and numbers among words as written. *Dogs*, whose lemma differs, only began a sentence."""
    is_lemma = pc.equal(rewritten(written).dictionary_decode(), encoded(nouns).dictionary_decode())
    is_name = matches(written, r"^\p{Lu}.*[\p{Ll}.]") & is_lemma.to_numpy(zero_copy_only=False)
    is_name &= is_in(kinds_and_senses(nouns, taxonomy)[0], "common")
    return text(np.where(matches(written, r"^\d[\d.,/]*$"), 2, is_name), ["", "name", "number"])


def completed(
    nouns: Column, kinds: Column, senses: Column, taxonomy: Taxonomy
) -> tuple[pa.DictionaryArray, pa.DictionaryArray]:
    """The kinds and senses, with those of pronouns and common nouns filled in where they are empty."""
    usual_kinds, usual_senses = kinds_and_senses(nouns, taxonomy)
    kinds = choose(is_in(kinds, ""), usual_kinds, kinds)
    return kinds, choose(is_in(senses, "") & is_in(kinds, "pronoun"), usual_senses, senses)
