"""Fillers, and how their counts reach the leaves of the tree.

A *filler* is what a tuple counts as: a noun of the taxonomy, numbered by its row, or one fixed
concept, numbered by its row after all the nouns. A tuple that cannot be classified has the filler -1.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Floats, Ints, run_index, spans
from selpref.columns import is_in, position_in, text
from selpref.cuts.arrays import Spread
from selpref.fit.settings import FitSettings
from selpref.taxonomy import Taxonomy
from selpref.taxonomy.tree import Tree


def fillers(rows: pa.Table, taxonomy: Taxonomy) -> Ints:
    """The filler of each row of `noun`, `kind` and `sense`. Only a common noun is looked up."""
    noun = np.where(is_in(rows["kind"], "common"), position_in(rows["noun"], taxonomy.nouns["name"]), -1)
    concept = position_in(rows["sense"], taxonomy.concepts["name"])
    return np.where(concept >= 0, len(taxonomy.nouns) + concept, noun).astype(np.int64)


class Senses:
    """Every filler's senses, as parallel arrays sorted by filler. A noun's are in the taxonomy's order."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        links, n_concepts = taxonomy.nouns["links"], len(taxonomy.concepts)
        self.n_nouns = len(taxonomy.nouns)
        self.per_filler = np.concatenate(
            [pc.list_value_length(links).to_numpy(), np.ones(n_concepts, np.int32)]
        )
        self.starts = np.cumsum(self.per_filler) - self.per_filler
        self.concept = np.concatenate([links.flatten().to_numpy(), np.arange(n_concepts)])
        self.filler = run_index(self.starts, len(self.concept))
        self.tag_count = np.concatenate(
            [taxonomy.nouns["tag_counts"].flatten().to_numpy(), np.zeros(n_concepts)]
        )

    def of(self, filler: Ints) -> tuple[Ints, Ints]:
        """Each sense of these fillers, as (position in `filler`, position in the arrays here)."""
        return spans(self.starts[filler], self.per_filler[filler])

    def normalized(self, weight: Floats) -> Floats:
        """Weights by sense, scaled to sum to 1 for each filler."""
        return weight / np.add.reduceat(weight, self.starts)[self.filler]


def equal_shares(senses: Senses) -> Floats:
    return 1.0 / senses.per_filler[senses.filler]


def first_sense_shares(senses: Senses, settings: FitSettings) -> Floats:
    """All of a noun's count to its most frequent sense, where the tag counts clearly favour one."""
    order = np.lexsort((-senses.tag_count, senses.filler))
    first, second = order[senses.starts], order[senses.starts + (senses.per_filler > 1)]
    top, runner_up = senses.tag_count[first], senses.tag_count[second]
    is_clear = (top >= settings.first_sense_count) & (top >= settings.first_sense_ratio * runner_up)
    shares = np.where(is_clear[senses.filler], 0.0, equal_shares(senses))
    shares[first[is_clear]] = 1.0
    return shares


def starting_shares(senses: Senses, settings: FitSettings) -> Floats:
    """Each sense's share of its filler's count, before anything is learned from the corpus."""
    return (
        first_sense_shares(senses, settings)
        if settings.wsd in ("first-sense", "combined")
        else equal_shares(senses)
    )


def senses_table(senses: Senses, shares: Floats, taxonomy: Taxonomy) -> pa.Table:
    """The lexicon's `senses`: the shares of the nouns whose count is not divided equally."""
    is_uneven = np.logical_or.reduceat(np.abs(shares - equal_shares(senses)) > 1e-12, senses.starts)
    listed = np.flatnonzero(is_uneven[senses.filler] & (shares > 0))
    return pa.table(
        {
            "noun": text(senses.filler[listed], taxonomy.nouns["name"]),
            "concept": text(senses.concept[listed], taxonomy.concepts["name"]),
            "probability": shares[listed],
        }
    )


def shares_in(table: pa.Table, senses: Senses, taxonomy: Taxonomy) -> Floats:
    """By sense, the shares that a `senses_table` stands for."""
    row, sense = senses.of(noun := position_in(table["noun"], taxonomy.nouns["name"]))
    is_listed = senses.concept[sense] == position_in(table["concept"], taxonomy.concepts["name"])[row]
    is_uneven = np.bincount(noun, minlength=len(senses.starts)) > 0
    shares = np.where(is_uneven[senses.filler], 0, equal_shares(senses))
    shares[sense[is_listed]] = table["probability"].to_numpy()[row[is_listed]]
    return shares


def leaves_of(tree: Tree, concept: Ints) -> tuple[Ints, Ints, Floats]:
    """Each leaf of these senses, as (position in `concept`, leaf, its part of the sense)."""
    offsets, leaves = tree.sense_leaves
    n_copies = np.diff(offsets)[concept]
    owner, position = spans(offsets[concept], n_copies)
    return owner, leaves[position], 1.0 / n_copies[owner]


def spread_over(tree: Tree, senses: Senses, shares: Floats) -> Spread:
    """Carry the senses' shares on to the leaves, dividing each equally among its copies."""
    kept = np.flatnonzero(shares > 0)
    owner, leaves, part = leaves_of(tree, senses.concept[kept])
    offsets = np.searchsorted(senses.filler[kept][owner], np.arange(len(senses.starts) + 1))
    return Spread(offsets, leaves, shares[kept][owner] * part)
