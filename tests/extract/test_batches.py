"""Counts, samples and duplicates do not depend on where the text is cut into blocks and batches."""

import random
from collections import Counter
from pathlib import Path

import pytest

from selpref import tuples
from selpref.extract import batches, vocabulary
from selpref.extract.settings import ExtractSettings
from selpref.formats.conll import blocks
from tests.extract.parses import clauses, conllu, rows

CORPUS = (Path(__file__).parents[2] / "examples" / "corpus" / "kitchen.conllu").read_text()
ATE = "The boy/NN/nsubj/ate ate=eat/VBD/root {}/NN/obj/ate ."
WORDS = "the that who by to of out it he be have than as eat cake day , : there ice cream"
LABELS = """nsubj nsubjpass obj iobj obl case prep pobj pcomp aux auxpass cop mark prt advmod xcomp ccomp
advcl acl relcl conj conj compound flat fixed expl attr dep parataxis VC IM CONJ COORD OBJ SBJ NMOD"""
TAGS = "VB VBD VBD VBN VBG VBZ NN NN NNP PRP IN TO JJ CD"


def totals(text, **settings):
    found = Counter()
    for row in rows(text, **settings):
        found[tuple(row[key] for key in tuples.KEYS)] += row["count"]
    return found


def test_counts_match_a_plain_count_of_the_lines():
    expected = Counter()
    for sentence in CORPUS.strip().split("\n\n"):
        tokens = [line.split("\t") for line in sentence.splitlines()]
        verb = next(token[2] for token in tokens if token[7] == "root")
        expected[verb, "clause"] += 1
        expected[verb, "obj"] += sum(token[7] in ("obj", "nsubj:pass") for token in tokens)
    found = Counter()
    for (verb, _, slot, *_), count in totals(CORPUS).items():
        found[verb, slot] += count * (slot in ("clause", "obj"))
    assert +found == +expected


def test_small_blocks_and_a_vocabulary_that_starts_afresh_change_nothing(monkeypatch):
    whole = totals(CORPUS)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 40_000)
    monkeypatch.setattr(batches, "ROWS_PER_BATCH", 100)
    assert totals(CORPUS) == whole
    monkeypatch.setattr(vocabulary, "MOST_WORDS", 10)
    assert totals(CORPUS) == whole


def test_passive_clauses_are_told_from_active_ones():
    passive = "It/PRP/nsubj:pass/eaten was=be/VBD/aux:pass/eaten eaten=eat/VBN/root"
    found = rows(conllu(passive) + 2 * conllu(ATE.format("ham")))
    assert {row["kind"]: row["count"] for row in found if row["slot"] == "clause"} == {
        "active": 2,
        "passive": 1,
    }


def test_more_rows_than_tokens():
    nouns = " ".join(f"n{i}/NN/conj/ham" for i in range(40))
    verbs = " ".join(f"v{i}/VBD/conj/fell" for i in range(40))
    found = totals(conllu(f"ham/NN/nsubj/fell {nouns} fell/VBD/root , {verbs}"))
    assert sum(count for key, count in found.items() if key[2] == "subj") == 41 * 41


def test_a_repeated_sentence_can_count_once():
    text = 3 * conllu(ATE.format("ham")) + conllu(ATE.format("pie"))
    found = totals(text, distinct_sentences=True)
    assert found["eat", "NP V NP", "subj", "", "boy", "common", ""] == 2


def test_examples_are_the_same_sentences_in_any_order():
    sentences = [conllu(ATE.format(f"pie{i}")) for i in range(30)]

    def sample(texts):
        found = rows("".join(texts), examples=True, examples_per_slot=3)
        return {(row["noun"], row["text"]) for row in found if "text" in row and row["slot"] == "obj"}

    kept = sample(sentences)
    assert len(kept) == 3
    assert all(text == f"The boy ate {noun}." for noun, text in kept)
    assert sample(sentences[::-1]) == kept


def test_labels_of_another_scheme_can_be_named():
    text = conllu("boy/NN/SB/ate ate=eat/VBD/root ham/NN/OA/ate")
    assert clauses(text, labels={"SB": "nsubj", "OA": "obj"}) == "eat [NP V NP] obj=ham subj=boy"
    with pytest.raises(ValueError, match="'subject'"):
        ExtractSettings(labels={"SB": "subject"})


def test_random_trees_give_rows_that_ignore_the_neighbouring_sentences():
    chance = random.Random(0)
    words, labels, tags = WORDS.split(), LABELS.split(), TAGS.split()
    sentences = []
    for _ in range(3000):
        order = chance.sample(range(1, (length := chance.randint(1, 12)) + 1), length)
        heads = {i: chance.choice(order[:place] or [0]) for place, i in enumerate(order)}
        lines = (
            [i, word, word, "_", chance.choice(tags), "_", heads[i], chance.choice(labels), "_", "_"]
            for i, word in enumerate(chance.choices(words, k=length), 1)
        )
        sentences.append("".join("\t".join(map(str, line)) + "\n" for line in lines) + "\n")
    found = totals("".join(sentences))
    assert len(found) > 500
    assert totals("".join(reversed(sentences))) == found
