"""A seeded, made-up language whose preferences and alternations are known. generate.py writes it out.

Word frequencies follow Zipf's law in two regimes, as in real text: an exponent of 1 over a core
vocabulary, and a steeper one over a tail that has no end. The tail makes the vocabulary grow as a
power of the text's length (Heaps' law). WordNet's words take the first ranks, and invented ones the rest.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Ints, spans
from selpref.taxonomy import wordnet
from selpref.taxonomy.tree import build_tree

PRONOUNS = ("he", "she", "it", "they")
PREPOSITIONS = ("to", "in", "on", "with", "for", "from", "at", "into", "by", "over", "through", "after")
FUNCTION_WORDS = (*PRONOUNS, *PREPOSITIONS, "the", "a", "of", "while", "will", ",", ".")
NOT_CONTENT_WORDS = (*FUNCTION_WORDS, "be", "one", "someone", "somebody", "who")
TO = FUNCTION_WORDS.index("to")
ABSENT = -1

# The commonest verbs take these parts in turn. A mimic has an alternation's frames, with other nouns in them.
PARTS = ("control", "causative", "causative mimic", "control", "dative", "dative mimic")
N_PLANTED = 1_200
PLANTED_SHARE = 0.7  # of a slot's nouns that come from its class
CLASS_WORDS = range(60, 600)  # how many unambiguous nouns a planted class has


class Zipf(NamedTuple):
    """The density is 1 / (rank + shift) below `core`, and falls as rank ** -tail_exponent from there."""

    shift: float
    core: float
    tail_exponent: float
    limit: int  # so that a tuple packs into 63 bits

    def draw(self, random: np.random.Generator, n: int) -> Ints:
        core_mass, slope = np.log(self.core / self.shift), self.tail_exponent - 1
        mass = random.random(n) * (core_mass + 1 / slope)
        rank = self.shift * np.exp(mass)
        in_tail = np.flatnonzero(mass > core_mass)
        rank[in_tail] = self.core * np.maximum(1 - slope * (mass[in_tail] - core_mass), 1e-9) ** (-1 / slope)
        return (rank - self.shift).astype(np.int64) % self.limit


VERBS, NOUNS, MODIFIERS = Zipf(4, 500, 2.0, 2**22), Zipf(10, 8_000, 1.7, 2**28), Zipf(4, 1_500, 1.9, 2**26)


class Clauses(NamedTuple):
    """Word numbers, or ABSENT."""

    verb: Ints
    subj: Ints
    iobj: Ints
    obj: Ints
    prep: Ints
    pp: Ints


class Language:
    """A word's number is its place in `words`. A larger number is an invented word."""

    def __init__(self, seed: int) -> None:
        self.seed, random, taxonomy = seed, np.random.default_rng(seed), wordnet()
        verbs, nouns = (_by_frequency(section, random) for section in (taxonomy.verbs, taxonomy.nouns))
        self.words = pa.concat_arrays([pa.array(FUNCTION_WORDS), verbs["name"], nouns["name"]])
        self.first_verb, self.first_noun = len(FUNCTION_WORDS), len(FUNCTION_WORDS) + len(verbs)

        self.concepts, members = _classes(nouns)
        self.class_size = np.array([len(words) for words in members])
        self.class_start = np.cumsum(self.class_size) - self.class_size
        self.members = self.first_noun + np.concatenate(members)
        # By verb rank. The last entry stands for every rarer verb. Class 0 is people.
        self.part = np.append(np.resize(np.arange(len(PARTS)), N_PLANTED), 0)
        self.object_class = np.where(
            self._plays("control"), ABSENT, random.integers(1, len(members), N_PLANTED + 1)
        )
        self.other_class = random.integers(1, len(members), N_PLANTED + 1)
        self.transitivity = np.append(random.uniform(0.45, 0.8, N_PLANTED), 0.65)

    def _plays(self, *parts: str) -> np.ndarray:
        return np.isin(PARTS, parts)[self.part]

    def truth(self) -> list[dict[str, object]]:
        """For each of the commonest verbs, its part and the class that its objects prefer, if any."""
        verbs = self.words[self.first_verb : self.first_verb + N_PLANTED].to_pylist()
        return [
            {"verb": verb, "part": PARTS[part], "object": None if own == ABSENT else self.concepts[own]}
            for verb, part, own in zip(verbs, self.part, self.object_class, strict=False)
        ]

    def clauses(self, random: np.random.Generator, n: int) -> Clauses:
        rank = VERBS.draw(random, n)
        entry = np.minimum(rank, N_PLANTED)
        object_class = self.object_class[entry]
        is_transitive = random.random(n) < self.transitivity[entry]

        is_patient = self._plays("causative")[entry] & ~is_transitive
        subj = self._nouns_of(random, np.where(is_patient, object_class, 0))
        is_pronoun = ~is_patient & (random.random(n) < 0.35)
        subj = np.where(is_pronoun, random.integers(0, len(PRONOUNS), n), subj)
        obj = np.where(is_transitive, self._nouns_of(random, object_class), ABSENT)

        chance = np.where(self._plays("dative", "dative mimic")[entry] & is_transitive, random.random(n), 1)
        has_iobj, has_goal = chance < 0.3, (chance >= 0.3) & (chance < 0.6)
        has_adjunct = (chance >= 0.6) & (random.random(n) < 0.45)
        goal_class = np.where(self._plays("dative"), 0, self.other_class)[entry]
        third = self._nouns_of(random, np.select([has_iobj, has_goal], [0, goal_class], ABSENT))
        adjunct_prep = TO + (len(PREPOSITIONS) ** random.random(n)).astype(np.int64)  # any but "to"
        return Clauses(
            verb=self._numbered(rank, self.first_verb, self.first_noun, 0),
            subj=subj,
            iobj=np.where(has_iobj, third, ABSENT),
            obj=obj,
            prep=np.select([has_goal, has_adjunct], [TO, adjunct_prep], ABSENT),
            pp=np.where(has_goal | has_adjunct, third, ABSENT),
        )

    def nouns(self, random: np.random.Generator, n: int) -> Ints:
        return self._numbered(NOUNS.draw(random, n), self.first_noun, len(self.words), 1)

    def modifiers(self, random: np.random.Generator, n: int) -> Ints:
        return self._numbered(MODIFIERS.draw(random, n), 0, 0, 2)

    def _numbered(self, rank: Ints, first: int, end: int, kind: int) -> Ints:
        return np.where(rank < end - first, first + rank, len(self.words) + 3 * rank + kind)

    def _nouns_of(self, random: np.random.Generator, classes: Ints) -> Ints:
        """A noun for each class, or from the whole language. Zipf's law holds within a class too."""
        nouns = self.nouns(random, len(classes))
        planted = np.flatnonzero((classes != ABSENT) & (random.random(len(classes)) < PLANTED_SHARE))
        own = classes[planted]
        rank = ((self.class_size[own] + 1) ** random.random(len(own))).astype(np.int64) - 1
        nouns[planted] = self.members[self.class_start[own] + rank]
        return nouns


def _by_frequency(lemmas: pa.RecordBatch, random: np.random.Generator) -> pa.RecordBatch:
    """WordNet's single words, those that it has tagged most often first."""
    names = lemmas["name"]
    lemmas = lemmas.filter(
        pc.and_not(
            pc.match_substring_regex(names, "^[a-z]{2,}$"), pc.is_in(names, pa.array(NOT_CONTENT_WORDS))
        )
    )
    tags = lemmas["tag_counts"]
    tagged = np.bincount(pc.list_parent_indices(tags), tags.flatten(), len(lemmas))
    return lemmas.take(np.argsort(random.random(len(lemmas)) - tagged))


def _classes(nouns: pa.RecordBatch) -> tuple[list[str], list[Ints]]:
    """People, then disjoint classes of other things; and the ranks of the unambiguous nouns in each."""
    tree = build_tree(wordnet())
    ranks = np.flatnonzero(pc.list_value_length(nouns["links"]).to_numpy() == 1)
    offsets, leaves = tree.sense_leaves
    leaf = leaves[offsets[nouns["links"].take(ranks).flatten().to_numpy()]]
    n_words = tree.summed_upward(np.bincount(leaf, minlength=len(tree)))

    people = tree.names(np.arange(len(tree))).cast(pa.string()).index("person.n.01").as_py()
    is_free = ~tree.is_rest
    is_free[spans(np.array([people]), tree.end[[people]] - people)[1]] = False
    is_largest = (n_words < CLASS_WORDS.stop) & (n_words[tree.parent] >= CLASS_WORDS.stop)
    nodes = np.append(people, np.flatnonzero(is_free & is_largest & (n_words >= CLASS_WORDS.start)))
    return tree.names(nodes).to_pylist(), [ranks[(leaf >= node) & (leaf < tree.end[node])] for node in nodes]
