"""A lexicon's tree as readers meet it: the words of its classes, and where nouns fall in it."""

from __future__ import annotations

from functools import cached_property

from selpref.arrays import Flags, Floats, Ints
from selpref.fit.senses import Senses, leaves_of, shares_in
from selpref.lexicon.api import Lexicon
from selpref.present.records import Concept
from selpref.taxonomy.tree import ADDED_ROOT, REST

VAGUE = 0.25  # of the tree's nodes: *whole* and *abstraction* say next to nothing


class Concepts:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.taxonomy, self.tree = lexicon, lexicon.taxonomy, lexicon.tree
        self.senses = Senses(self.taxonomy)
        self._names, self._words = self.taxonomy.concepts["name"], self.taxonomy.concepts["words"]
        self._described: dict[int, Concept] = {}

    def __getitem__(self, node: int) -> Concept:
        if node not in self._described:
            row, is_rest = int(self.tree.concept[node]), bool(self.tree.is_rest[node])
            if row == len(self._names):
                name, words = ADDED_ROOT, ["anything"]
            else:
                name = self._names[row].as_py()
                words = [word.replace("_", " ") for word in self._words[row].as_py() or [name]]
            self._described[node] = Concept(REST + name if is_rest else name, words, is_rest, node)
        return self._described[node]

    def is_vague(self, node: Ints) -> Flags:
        return self.tree.end[node] - node > VAGUE * len(self.tree)

    def ancestors(self, node: int) -> list[int]:
        """The nodes above this one, the nearest first."""
        above = []
        while (node := int(self.tree.parent[node])) >= 0:
            above.append(node)
        return above

    @cached_property
    def _shares(self) -> Floats:
        return shares_in(self.lexicon.store.coded("senses"), self.senses, self.taxonomy)

    def leaves(self, filler: Ints) -> tuple[Ints, Ints, Floats]:
        """Where these fillers' counts go, as (position in `filler`, leaf, share), in sense order."""
        owner, sense = self.senses.of(filler)
        kept = self._shares[sense] > 0
        owner, sense = owner[kept], sense[kept]
        of_sense, leaf, part = leaves_of(self.tree, self.senses.concept[sense])
        return owner[of_sense], leaf, self._shares[sense][of_sense] * part
