"""What is known of each word type, tag and label that a process has met. Each is worked out once."""

from __future__ import annotations

import threading

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import sorted_set
from selpref.extract import labels, tags, words
from selpref.extract.morphology import PartOfSpeech, lemma_of
from selpref.extract.native import Records
from selpref.extract.numbering import NUMBERED, number_tokens
from selpref.extract.rows import SYMBOL
from selpref.extract.sentences import LONGEST_SENTENCE, Sentences
from selpref.extract.settings import ExtractSettings
from selpref.extract.tree import NODE, SPARE_NODES
from selpref.extract.vocabulary import Vocabulary, grown
from selpref.taxonomy import Taxonomy

_LEMMATIZERS: tuple[tuple[PartOfSpeech, bool], ...] = (("noun", False), ("verb", False), ("verb", True))
_current = threading.local()


class Lexis:
    def __init__(self, taxonomy: Taxonomy, renamed: dict[str, str]) -> None:
        self.key = (taxonomy.digest, renamed)
        self.words, self.symbols = Vocabulary(), Vocabulary()
        self.words.numbers(pa.array(words.FIXED_STRINGS))
        nouns = taxonomy.nouns["name"]
        self.words.numbers(nouns.filter(pc.match_substring(nouns, "_")))
        self.compounds_end = len(self.words)
        self.senses = np.zeros(len(words.FIXED_STRINGS), np.int32)
        for concept in words.CONCEPTS:
            if taxonomy.concepts["name"].index(concept).as_py() >= 0:
                self.senses[words.fixed(concept)] = words.fixed(concept)
        self.normal = np.zeros(0, np.int32)  # by word: the word trimmed and in lower case
        self.lemmas = np.zeros((0, len(_LEMMATIZERS)), np.int32)  # by word and lemmatizer; 0 until needed
        self.meanings = np.zeros(0, SYMBOL)  # by symbol
        self.tree = np.zeros(LONGEST_SENTENCE + SPARE_NODES, NODE)
        self._words_seen = self._symbols_seen = 0

    @property
    def is_full(self) -> bool:
        return self.words.is_full or self.symbols.is_full

    def number(self, sentences: Sentences) -> Records:
        """The numbers of each token's lemma, tags and label."""
        data, tokens = sentences.data, sentences.tokens
        self.words.reserve(len(tokens), len(data))
        self.symbols.reserve(3 * len(tokens), len(data))
        numbered = np.empty(len(tokens), NUMBERED)
        missing = number_tokens(data, tokens, self.words.strings, self.symbols.strings, numbered)
        self._learn_symbols()
        self._learn_words()
        if missing:
            self._lemmatize(numbered)
        return numbered

    def _learn_symbols(self) -> None:
        if self._symbols_seen < len(self.symbols):
            self.meanings = grown(self.meanings, len(self.symbols))
            self.meanings[self._symbols_seen : len(self.symbols)] = [
                (labels.relation_of(symbol, self.key[1]), *tags.meaning_of(symbol), 0)
                for symbol in self.symbols.words()[self._symbols_seen :].to_pylist()
            ]
            self._symbols_seen = len(self.symbols)

    def _learn_words(self) -> None:
        seen, count = self._words_seen, len(self.words)
        if seen < count:
            new = pc.utf8_lower(pc.utf8_trim_whitespace(self.words.words()[seen:]))
            new = pc.replace_substring(
                pc.replace_substring(new, " ", "_"), "\N{RIGHT SINGLE QUOTATION MARK}", "'"
            )
            normal = self.words.numbers(new)
            self._words_seen = len(self.words)
            self.normal = grown(self.normal, len(self.words))
            self.normal[seen : len(self.words)] = np.append(normal, np.arange(count, len(self.words)))

    def _lemmatize(self, numbered: Records) -> None:
        """Put a lemma in place of each form, by WordNet's morphology."""
        word = numbered["word"]
        missing = word < 0
        word[:] = self.normal[np.where(missing, ~word, word)]
        by_tag = self._lemmatizer_by_symbol()
        fine = by_tag[numbered["xpos"]]
        is_name = self.meanings["pos"][numbered["xpos"]] == tags.NAME
        has_inflection = self.meanings["inflection"][numbered["xpos"]] != 0
        lemmatizer = np.where(has_inflection | is_name, fine, np.maximum(fine, by_tag[numbered["upos"]]))
        at = np.flatnonzero(missing & (lemmatizer >= 0))
        self.lemmas = grown(self.lemmas, len(self.words))
        cells, known = word[at] * len(_LEMMATIZERS) + lemmatizer[at], self.lemmas.reshape(-1)
        new = sorted_set(cells[known[cells] == 0])
        if len(new):
            forms, which = np.divmod(new, len(_LEMMATIZERS))
            pairs = zip(self.words.words().take(forms).to_pylist(), which.tolist(), strict=True)
            lemmas = [lemma_of(form, *_LEMMATIZERS[choice]) for form, choice in pairs]
            known[new] = self.words.numbers(pa.array(lemmas, pa.string()))
            self._learn_words()
        word[at] = known[cells]

    def _lemmatizer_by_symbol(self) -> np.ndarray:
        """The position in `_LEMMATIZERS` for a word with each tag, or -1 if the form is the lemma."""
        pos, inflection = self.meanings["pos"], self.meanings["inflection"]
        noun = (pos == tags.NOUN) & (inflection != tags.SINGULAR)
        verb = (pos & tags.VERBAL != 0) & (inflection == 0)
        return (noun + 2 * verb + 3 * (inflection & tags.INFLECTED != 0) - 1).astype(np.int32)


def lexis_for(taxonomy: Taxonomy, settings: ExtractSettings) -> Lexis:
    """This thread's `Lexis`, which outlives a file, so that a small file costs no set-up."""
    lexis: Lexis | None = getattr(_current, "lexis", None)
    if lexis is None or lexis.is_full or lexis.key != (taxonomy.digest, settings.labels):
        lexis = _current.lexis = Lexis(taxonomy, dict(settings.labels))
    return lexis
