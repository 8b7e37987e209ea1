"""From blocks of sentences to tables of `tuples.SCHEMA`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from selpref import tuples
from selpref.arrays import joint_key, run_starts
from selpref.extract import wording, words
from selpref.extract.examples import lowest_hashes
from selpref.extract.lexis import Lexis, lexis_for
from selpref.extract.native import mixed
from selpref.extract.nouns import Source
from selpref.extract.rows import BYTES_PER_TOKEN, WIDTH, Rows, find_rows
from selpref.extract.sentences import WHOLE, Sentences
from selpref.extract.settings import ExtractSettings
from selpref.extract.summing import key_columns, summed
from selpref.extract.vocabulary import grown
from selpref.taxonomy import Taxonomy

ROWS_PER_BATCH = 400_000

_SLOT, _SENTENCE = tuples.KEYS.index("slot"), WIDTH - 1
_NON_NEGATIVE = 2**63 - 1


@dataclass
class Unknown:
    """The tokens whose label or tags meant nothing to the rules."""

    labels: Counter[str] = field(default_factory=Counter)
    untagged: int = 0


def extract(
    blocks: Iterable[Sentences], taxonomy: Taxonomy, settings: ExtractSettings, unknown: Unknown
) -> Iterator[pa.Table]:
    """Tables of summed tuples and clauses; with `settings.examples`, also tables with a `text` column."""
    batch = None
    for sentences in blocks:
        batch = batch or _Batch(lexis_for(taxonomy, settings), settings)
        batch.add(sentences, unknown)
        if batch.size >= ROWS_PER_BATCH or batch.lexis.is_full:
            yield from batch.tables()
            batch = None
    if batch:
        yield from batch.tables()


class _Batch:
    """The rows of some blocks. Sentences are numbered through the batch."""

    def __init__(self, lexis: Lexis, settings: ExtractSettings) -> None:
        self.lexis, self.settings = lexis, settings
        self.rows: Rows = np.empty((0, WIDTH), np.int32)
        self.size = self.sentences = 0
        self.counts: list[NDArray[np.int64]] = []  # these three are by sentence, where they are needed
        self.hashes: list[NDArray[np.int64]] = []
        self.texts: list[pa.StringArray] = []

    def add(self, sentences: Sentences, unknown: Unknown) -> None:
        lexis, tokens = self.lexis, sentences.tokens
        numbered = lexis.number(sentences)
        lexis.words.reserve(2 * len(tokens), BYTES_PER_TOKEN * len(tokens))
        source = Source(
            sentences.data,
            tokens,
            lexis.words.strings,
            lexis.senses,
            lexis.compounds_end,
            self.settings.entities,
        )
        needed, room = len(tokens) // 2, -1
        while (
            needed > room
        ):  # a second time only if long coordinations gave more rows than there was room for
            self.rows = grown(self.rows, self.size + needed, self.size)
            new = self.rows[self.size :]
            lexis.meanings["unknown"] = 0
            room = len(new)
            needed, untagged = find_rows(
                source,
                sentences.starts,
                sentences.extent,
                numbered,
                lexis.normal,
                lexis.meanings,
                lexis.tree,
                new,
            )
        new[:needed, _SENTENCE] += self.sentences
        self.size += needed
        self.sentences += len(sentences.starts) - 1
        unknown.untagged += untagged
        for symbol in np.flatnonzero(lexis.meanings["unknown"]):
            unknown.labels[lexis.symbols.words()[symbol].as_py()] += int(lexis.meanings["unknown"][symbol])
        if sentences.counts is not None:
            self.counts.append(sentences.counts)
        if sentences.extent == WHOLE and (self.settings.examples or self.settings.distinct_sentences):
            self.hashes.append(wording.sentence_hashes(sentences))
            if self.settings.examples:
                self.texts.append(wording.short_texts(sentences))

    def tables(self) -> Iterator[pa.Table]:
        rows = self.rows[: self.size]
        if not len(rows):
            return
        examples = self._examples(rows) if self.texts else None
        counts = (
            np.concatenate(self.counts)[rows[:, _SENTENCE]] if self.counts else np.ones(len(rows), np.int64)
        )
        if self.settings.distinct_sentences and self.hashes:
            yield self._distinct(rows, counts)
        else:
            rows, counts = summed(rows, counts, by_sentence=False)
            yield pa.table({**key_columns(rows, self.lexis.words), "count": counts})
        if examples:
            yield examples

    def _row_hashes(self, rows: Rows, seeds: NDArray[np.int64] | int) -> NDArray[np.int64]:
        """Hashes of the rows' strings, which are the same in every process."""
        hashes = seeds
        for column in range(len(tuples.KEYS)):
            hashes = mixed(hashes, self.lexis.words.strings.hashes[rows[:, column]])
        return np.asarray(hashes)

    def _distinct(self, rows: Rows, counts: NDArray[np.int64]) -> pa.Table:
        """Each sentence's rows. Of sentences with the same words, the one with the lowest `parse` is kept."""
        starts = run_starts(rows[:, _SENTENCE])
        numbers = rows[starts, _SENTENCE]
        sentence, parse = np.concatenate(self.hashes) & _NON_NEGATIVE | 1, np.zeros(self.sentences, np.int64)
        parse[numbers] = np.add.reduceat(self._row_hashes(rows, 0), starts) & _NON_NEGATIVE
        numbers = numbers[np.lexsort((parse[numbers], sentence[numbers]))]
        is_kept = np.zeros(self.sentences, bool)
        is_kept[numbers[run_starts(sentence[numbers])]] = True
        kept = is_kept[rows[:, _SENTENCE]]
        rows, counts = summed(rows[kept], counts[kept], by_sentence=True)
        owner = rows[:, _SENTENCE]
        columns = key_columns(rows, self.lexis.words)
        return pa.table({**columns, "count": counts, "sentence": sentence[owner], "parse": parse[owner]})

    def _examples(self, rows: Rows) -> pa.Table:
        texts = pa.concat_arrays(self.texts)
        is_short = pc.binary_length(texts).to_numpy() > 0
        rows = rows[is_short[rows[:, _SENTENCE]] & (rows[:, _SLOT] != words.fixed(tuples.CLAUSE))]
        hashes = self._row_hashes(rows, np.concatenate(self.hashes)[rows[:, _SENTENCE]]) & _NON_NEGATIVE
        group = joint_key(rows[:, column] for column in range(len(tuples.GROUP)))
        kept = lowest_hashes(group, hashes, self.settings.examples_per_slot)
        sentences = texts.take(rows[kept, _SENTENCE]).dictionary_encode()
        return pa.table(
            {**key_columns(rows[kept], self.lexis.words), "text": sentences, "hash": hashes[kept]}
        )
