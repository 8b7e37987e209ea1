"""Write a seeded corpus, or a table of distinct tuples, with preferences and alternations planted in it.

    python benchmarks/generate.py corpus out/synthetic --size 1e9 --files 500
    python benchmarks/generate.py table out/tuples --size 1e8 --files 20

The data goes to FOLDER/data, and what was planted to FOLDER/truth.json. The size is in tokens, to within
a percent, or in distinct tuples, exactly. A seed gives the same text in any number of files, and a
smaller corpus is the start of a larger one. language.py has the model.
"""

from __future__ import annotations

import argparse
import json
import os
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import product
from pathlib import Path

import numba
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from isal import igzip
from language import ABSENT, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS, TO, Language

from selpref.arrays import Ints, run_starts
from selpref.columns import text
from selpref.tuples import SLOTS

TOKENS_PER_SENTENCE = 21.0  # measured on the output
CLAUSES_PER_SENTENCE = 1.68
SENTENCES_PER_CHUNK = 4_000
CLAUSES_PER_DRAW = 100_000
LONGEST_LINE = 160
CORES = len(os.sched_getaffinity(0))
SYLLABLES = np.frombuffer("".join(map("".join, product("bdfghjklmnprstvz", "aeiou"))).encode(), np.uint8)


def _noun_phrase(slot: str, relation: str) -> dict[str, tuple[str, str, str]]:
    return {
        f"{slot} article": ("DET\tDT\t_", slot, "det"),
        f"{slot} adjective": ("ADJ\tJJ\t_", slot, "amod"),
        slot: ("NOUN\tNN\tNumber=Sing", "verb", relation),
        f"{slot} of": ("ADP\tIN\t_", f"{slot} owner", "case"),
        f"{slot} owner's article": ("DET\tDT\t_", f"{slot} owner", "det"),
        f"{slot} owner": ("NOUN\tNN\tNumber=Sing", slot, "nmod"),
    }


# Each place that a clause can fill, in order: its tags, its head's place and its relation.
PLACES = {
    "comma": ("PUNCT\t,\t_", "verb", "punct"),
    "while": ("SCONJ\tIN\t_", "verb", "mark"),
    "pronoun": ("PRON\tPRP\t_", "verb", "nsubj"),
    **_noun_phrase("subj", "nsubj"),
    "will": ("AUX\tMD\t_", "verb", "aux"),
    "adverb": ("ADV\tRB\t_", "verb", "advmod"),
    "verb": ("VERB\tVB\t_", "verb", "advcl"),
    **_noun_phrase("iobj", "iobj"),
    **_noun_phrase("obj", "obj"),
    "prep": ("ADP\tIN\t_", "pp", "case"),
    **_noun_phrase("pp", "obl"),
    "stop": ("PUNCT\t.\t_", "verb", "punct"),
}
VERB, ROOT = list(PLACES).index("verb"), len(PLACES)
HEADS = np.array([list(PLACES).index(head) for _, head, _ in PLACES.values()])


def _strings(strings: list[str] | pa.Array) -> tuple[Ints, Ints]:
    """(offsets, bytes)"""
    _, offsets, content = pa.array(strings, pa.string()).buffers()
    return np.frombuffer(offsets, np.int32)[: len(strings) + 1].copy(), np.frombuffer(
        content, np.uint8
    ).copy()


TAGS = _strings([f"\t{tags}\t" for tags, _, _ in PLACES.values()])
ENDINGS = _strings([*(f"\t{relation}\t_\t_\n" for _, _, relation in PLACES.values()), "\troot\t_\t_\n"])
NUMBERS = _strings([str(number) for number in range(1_000)])


@numba.njit(nogil=True, inline="always")
def _copy(out, at, offsets, content, item):
    start, length = np.uint64(offsets[item]), np.uint64(offsets[item + 1] - offsets[item])
    for step in range(length):  # unsigned positions spare the check for negative ones
        out[np.uint64(at) + step] = content[start + step]
    return at + np.int64(length)


@numba.njit(nogil=True)
def _invent(out, at, word):
    while word:
        word, syllable = divmod(word, len(SYLLABLES) // 2)
        out[at], out[at + 1] = SYLLABLES[2 * syllable], SYLLABLES[2 * syllable + 1]
        at += 2
    out[at] = ord("q")  # which keeps it out of WordNet
    return at + 1


@numba.njit(nogil=True)
def _spell(words, offsets, content):
    out, ends = np.empty(40 * len(words), np.uint8), np.zeros(len(words) + 1, np.int32)
    for row, word in enumerate(words):
        if word < len(offsets) - 1:
            ends[row + 1] = _copy(out, np.int64(ends[row]), offsets, content, word)
        else:
            ends[row + 1] = _invent(out, np.int64(ends[row]), word)
    return ends, out[: ends[-1]]


@numba.njit(nogil=True)
def _conllu(grid, first_clause, offsets, content):
    """The text of `grid[clause, place]`, and where each sentence starts."""
    out = np.empty(LONGEST_LINE * np.count_nonzero(grid != ABSENT), np.uint8)
    starts, ids, at = np.zeros(len(first_clause), np.int64), np.zeros(grid.shape[1], np.int64), 0
    for sentence in range(len(first_clause) - 1):
        n_words = main_verb = 0
        for clause in range(first_clause[sentence], first_clause[sentence + 1]):
            for place in range(len(ids)):
                n_words += grid[clause, place] != ABSENT
                ids[place] = n_words
            for place in range(len(ids)):
                word = grid[clause, place]
                if word == ABSENT:
                    continue
                at = _copy(out, at, NUMBERS[0], NUMBERS[1], ids[place])
                for _form_then_lemma in range(2):
                    out[at] = ord("\t")
                    if word < len(offsets) - 1:
                        at = _copy(out, at + 1, offsets, content, word)
                    else:
                        at = _invent(out, at + 1, word)
                at = _copy(out, at, TAGS[0], TAGS[1], place)
                head = main_verb if place == VERB else ids[HEADS[place]]
                at = _copy(out, at, NUMBERS[0], NUMBERS[1], head)
                at = _copy(out, at, ENDINGS[0], ENDINGS[1], place if head else ROOT)
            main_verb = main_verb or ids[VERB]
        out[at] = ord("\n")
        at = starts[sentence + 1] = at + 1
    return out, starts


def sentences(language: Language, chunk: int) -> tuple[Ints, Ints]:
    """One chunk's word in each place of each clause, and each sentence's first clause."""
    random, word = np.random.default_rng([language.seed, chunk]), FUNCTION_WORDS.index
    lengths = np.minimum(random.geometric(1 / CLAUSES_PER_SENTENCE, SENTENCES_PER_CHUNK), 12)
    first_clause = np.append(0, np.cumsum(lengths))
    clauses = language.clauses(random, n := int(first_clause[-1]))
    grid = np.full((n, len(PLACES)), ABSENT, np.int32)
    column = dict(zip(PLACES, grid.T, strict=True))

    def some(rows: Ints, share: float) -> Ints:
        return rows[random.random(len(rows)) < share]

    column["verb"][:], column["prep"][:] = clauses.verb, clauses.prep
    column["comma"][:], column["while"][:] = word(","), word("while")
    column["comma"][first_clause[:-1]] = column["while"][first_clause[:-1]] = ABSENT
    column["stop"][first_clause[1:] - 1] = word(".")
    column["will"][some(np.arange(n), 0.6)] = word("will")
    rows = some(np.arange(n), 0.6)
    column["adverb"][rows] = language.modifiers(random, len(rows))
    column["pronoun"][:] = np.where(clauses.subj < len(PRONOUNS), clauses.subj, ABSENT)
    for slot in SLOTS:
        nouns = getattr(clauses, slot)
        rows = np.flatnonzero(nouns >= len(PRONOUNS))
        column[slot][rows] = nouns[rows]
        column[f"{slot} article"][rows] = word("the") + (random.random(len(rows)) < 0.3)
        described, owned = some(rows, 0.7), some(rows, 0.6)
        column[f"{slot} adjective"][described] = language.modifiers(random, len(described))
        column[f"{slot} of"][owned], column[f"{slot} owner's article"][owned] = word("of"), word("the")
        column[f"{slot} owner"][owned] = language.nouns(random, len(owned))
    return grid, first_clause


def write_corpus(language: Language, folder: Path, tokens: int, n_files: int) -> None:
    n_sentences, spellings = round(tokens / TOKENS_PER_SENTENCE), _strings(language.words)

    @lru_cache(maxsize=2 * CORES)  # small files share a chunk
    def chunk_text(chunk: int) -> tuple[Ints, Ints]:
        return _conllu(*sentences(language, chunk), *spellings)

    def write(number: int) -> None:
        first, end = (n_sentences * border // n_files for border in (number, number + 1))
        with igzip.open(folder / f"part-{number:05}.conllu.gz", "wb", compresslevel=1) as file:
            while first < end:
                chunk, own_first = divmod(first, SENTENCES_PER_CHUNK)
                taken = min(end - first, SENTENCES_PER_CHUNK - own_first)
                content, starts = chunk_text(chunk)
                file.write(content[starts[own_first] : starts[own_first + taken]].data)
                first += taken

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(write, range(n_files)))


# A tuple packs into one integer: its verb, its noun, then its group, which is a place in this list.
GROUPS = [
    (" ".join(["NP V", *["NP"] * n_objects, *([f"PP.{prep}"] if prep else [])]), slot, prep * (slot == "pp"))
    for n_objects, prep, slot in product(range(3), ["", *PREPOSITIONS], SLOTS)
]
GROUP_BITS, NOUN_BITS = 8, 30


def packed_tuples(language: Language, draw: int) -> Ints:
    clauses = language.clauses(np.random.default_rng([language.seed, draw]), CLAUSES_PER_DRAW)
    n_objects = (clauses.obj != ABSENT).astype(np.int64) + (clauses.iobj != ABSENT)
    frame = n_objects * (len(PREPOSITIONS) + 1) + np.maximum(clauses.prep - TO + 1, 0)
    nouns = np.stack([getattr(clauses, slot) for slot in SLOTS])
    group = frame * len(SLOTS) + np.arange(len(SLOTS))[:, None]
    return ((clauses.verb << NOUN_BITS | nouns) << GROUP_BITS | group)[nouns != ABSENT]


def distinct_tuples(language: Language, wanted: int, pool: ThreadPoolExecutor) -> tuple[Ints, Ints]:
    """Packed tuples and their counts: those of a text long enough, less a surplus of those seen once."""
    drawn, n_draws, needed = np.empty(0, np.int64), 0, 1 + wanted // (2 * CLAUSES_PER_DRAW)
    while True:
        drawn = np.concatenate(
            [drawn, *pool.map(lambda d: packed_tuples(language, d), range(n_draws, needed))]
        )
        drawn.sort()
        starts, n_draws = run_starts(drawn), needed
        if len(starts) >= wanted:
            break
        needed = 1 + int(1.02 * n_draws * (wanted / len(starts)) ** 1.4)  # repeats grow commoner
    counts = np.diff(starts, append=len(drawn))
    rarest_first = np.concatenate([np.flatnonzero(counts == 1), np.flatnonzero(counts > 1)])
    surplus = len(starts) - wanted
    candidates = rarest_first[: max(np.count_nonzero(counts == 1), surplus)]
    dropped = candidates[np.arange(surplus) * len(candidates) // max(surplus, 1)]
    return drawn[np.delete(starts, dropped)], np.delete(counts, dropped)


def write_table(language: Language, folder: Path, n_tuples: int, n_files: int) -> None:
    spellings = _strings(language.words)

    def spelled(words: Ints) -> pa.Array:
        return pa.StringArray.from_buffers(len(words), *map(pa.py_buffer, _spell(words, *spellings)))

    def rows(packed: Ints, count: Ints) -> pa.Table:
        frame, slot, prep = (text(packed % 2**GROUP_BITS, names) for names in zip(*GROUPS, strict=True))
        verb, noun = map(spelled, np.divmod(packed >> GROUP_BITS, 2**NOUN_BITS))
        columns = {"verb": verb, "frame": frame, "slot": slot, "prep": prep, "noun": noun}
        return pa.table({**{name: own.cast(pa.string()) for name, own in columns.items()}, "count": count})

    def write(number: int) -> None:
        own, counts, step = (
            packed[number::n_files],
            count[number::n_files],
            2**20,
        )  # every file has every verb
        with pq.ParquetWriter(folder / f"part-{number:05}.parquet", rows(own[:0], counts[:0]).schema) as file:
            for start in range(0, len(own), step):
                file.write_table(rows(own[start : start + step], counts[start : start + step]))

    with ThreadPoolExecutor(CORES) as pool:
        packed, count = distinct_tuples(language, n_tuples, pool)
        list(pool.map(write, range(n_files)))


def generate(kind: str, folder: Path, size: int, n_files: int, seed: int = 0) -> None:
    language = Language(seed)
    (folder / "data").mkdir(parents=True)
    (folder / "truth.json").write_text(json.dumps(language.truth(), indent=1))
    {"corpus": write_corpus, "table": write_table}[kind](language, folder / "data", size, n_files)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=["corpus", "table"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=float, required=True, help="tokens, or distinct tuples")
    parser.add_argument("--files", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    generate(arguments.kind, arguments.folder, int(arguments.size), arguments.files, arguments.seed)
