"""Preferences as the papers read them off a cut: a sense inherits the value of the class above it."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints, pick, run_starts
from selpref.columns import concat, with_columns
from selpref.errors import InputError, did_you_mean
from selpref.evaluate.gold import distinct
from selpref.extract.pronouns import kinds_and_senses
from selpref.fit.criteria import MODELS
from selpref.fit.senses import Senses, fillers, leaves_of
from selpref.grouping import lookup
from selpref.lexicon.api import Lexicon
from selpref.tuples import ALL_FRAMES

GROUP = ("verb", "slot", "prep")
ROUNDING = 1e-9  # values that are equal on paper differ by less


def has_model(lexicon: Lexicon, rows: pa.Table) -> Flags:
    """Whether each row's verb, slot and preposition had the data for a model."""
    models = lexicon.table("models", GROUP, frame=ALL_FRAMES, model=lexicon.models[0])
    return lookup(rows, models, GROUP) >= 0


def slot_counts(lexicon: Lexicon) -> pa.Table:
    """The lexicon's counts, without their frames. The text is encoded once, for all the lookups to come."""
    return concat([lexicon.table("counts", [*GROUP, "noun", "count"])])


class NounSenses(NamedTuple):
    """The senses of some rows' nouns, sorted by row, and a noun's own in the taxonomy's order."""

    row: Ints
    concept: Ints

    @classmethod
    def of(cls, lexicon: Lexicon, rows: pa.Table) -> NounSenses:
        kind, sense = kinds_and_senses(rows["noun"], lexicon.taxonomy)
        filler = fillers(with_columns(rows, kind=kind, sense=sense), lexicon.taxonomy)
        known, senses = np.flatnonzero(filler >= 0), Senses(lexicon.taxonomy)
        owner, position = senses.of(filler[known])
        return cls(known[owner], senses.concept[position])

    def best(self, values: Floats, n_rows: int) -> Floats:
        """By row, the highest of its senses' values; NaN for a noun that has none."""
        best, starts = np.full(n_rows, np.nan), run_starts(self.row)
        best[self.row[starts]] = np.maximum.reduceat(values, starts)
        return best


class Preferences:
    """Some verbs' models of one kind. A *group* is a row of `groups`. Classes sort by group and node."""

    def __init__(self, lexicon: Lexicon, model: str, verbs: pa.ChunkedArray, frame: str = ALL_FRAMES) -> None:
        if model not in lexicon.models:
            raise InputError(f"The lexicon has no {model!r} models.{did_you_mean(model, lexicon.models)}")
        self.tree, self.threshold = lexicon.tree, MODELS[model].preferred_above + ROUNDING
        wanted = {"frame": frame, "model": model, "verb": distinct(verbs)}
        self.groups = lexicon.table("models", [*GROUP, "n_classes"], **wanted)
        classes = lexicon.table("classes", [*GROUP, "node", MODELS[model].ranked_by], **wanted)
        group, node = lookup(classes, self.groups, GROUP), classes["node"].to_numpy()
        order = np.lexsort((node, group))
        self.group, self.node = group[order], node[order]
        self.value = classes[MODELS[model].ranked_by].to_numpy()[order]
        self.is_preferred = self.value > self.threshold

    def group_of(self, rows: pa.Table) -> Ints:
        return lookup(rows, self.groups, GROUP)

    @cached_property
    def _keys(self) -> Ints:
        return self.group.astype(np.int64) << 32 | self.node

    def position(self, group: Ints, node: Ints) -> Ints:
        """How many classes sort before this node of this group."""
        return np.searchsorted(self._keys, group.astype(np.int64) << 32 | node)

    def class_over(self, group: Ints, node: Ints) -> Ints:
        """The class at or above each node; -1 if that class is empty, or the cut runs below the node."""
        return self.tree.class_over(self.group, self.node, group, node)

    def of_senses(self, group: Ints, concept: Ints) -> Floats:
        """Each sense's preference in its group. An empty class ranks last, and no model gives NaN."""
        sense, leaf, _ = leaves_of(self.tree, concept)
        values = pick(self.value, self.class_over(group[sense], leaf), -np.inf)
        return np.where(group >= 0, np.maximum.reduceat(values, run_starts(sense)), np.nan)

    def of_nouns(self, rows: pa.Table, senses: NounSenses) -> Floats:
        """By row, the preference for its noun's best sense."""
        return senses.best(self.of_senses(self.group_of(rows)[senses.row], senses.concept), len(rows))

    def preferred_share(self, group: Ints) -> Floats:
        """The share of each group's classes, the empty ones included, that are preferred."""
        preferred = np.bincount(self.group, self.is_preferred, len(self.groups))
        return pick(preferred / self.groups["n_classes"].to_numpy(), group, np.nan)
