"""What a slot takes whatever the verb: its counts on the tree, and the cut through them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, spans
from selpref.columns import concat, constant, is_in
from selpref.cuts.arrays import Criteria, Criterion, Cuts, Samples, Shape, Spread
from selpref.grouping import sum_by
from selpref.taxonomy.tree import Tree
from selpref.tuples import SLOTS

# Fractions of a count are added as integers, so that the sum is the same in any order.
FRACTION_UNIT = 2.0**-36
TOTAL_KEYS, TOTAL_VALUES = ("slot", "filler"), ("whole", "fraction")


def slot_totals(rows: pa.Table) -> pa.Table:
    """Rows of `slot`, `filler` and `count`, summed into a form that `sum_by` can add to others."""
    fraction, whole = np.modf(rows["count"].to_numpy())
    parts = {"whole": whole.astype(np.int64), "fraction": np.rint(fraction / FRACTION_UNIT).astype(np.int64)}
    return sum_by(
        pa.table({"slot": rows["slot"], "filler": rows["filler"], **parts}), TOTAL_KEYS, TOTAL_VALUES
    )


@dataclass(frozen=True)
class Prior:
    """One slot's data and its plain `ptcm`."""

    size: float
    count: Floats  # by node: f(c)
    cut: Ints  # its classes, the empty ones included
    probability: Floats  # by node: prior(c)

    def strength(self, cuts: Cuts, samples: Samples) -> Floats:
        """Resnik's measure: the relative entropy of each cut's probabilities from the prior's."""
        probability = cuts.count / samples.size[cuts.group]
        terms = probability * np.log2(probability / self.probability[cuts.node])
        return np.bincount(cuts.group, terms, len(samples.size)).astype(np.float64)


def fit_prior(
    tree: Tree, spread: Spread, totals: pa.Table, slots: Sequence[str], min_prior: float
) -> Prior | None:
    """The prior of these slots pooled, or None if none of their nouns can be classified."""
    from selpref.cuts.search import search

    classified = is_in(totals["slot"], *slots) & (totals["filler"].to_numpy() >= 0)
    totals = sum_by(totals.filter(classified), ["filler"], TOTAL_VALUES)
    if not len(totals):
        return None
    count = totals["whole"].to_numpy() + totals["fraction"].to_numpy() * FRACTION_UNIT
    samples = Samples.of(np.array([0]), totals["filler"].to_numpy(), count)
    plain = Criteria.of([Criterion(np.log2(tree.n_leaves))], min_probability=float(min_prior))
    [found] = search(Shape.of(tree), spread, samples, plain)

    size = float(samples.size[0])
    owner, below = spans(found.node, tree.end[found.node] - found.node)
    per_leaf = np.zeros(len(tree))
    per_leaf[below] = (found.count / size / tree.n_leaves[found.node])[owner] * tree.is_leaf[below]
    return Prior(
        size=size,
        count=tree.summed_upward(leaf_counts(tree, spread, samples.filler, count)),
        cut=_with_empty_classes(tree, found.node),
        probability=tree.summed_upward(per_leaf),
    )


def leaf_counts(tree: Tree, spread: Spread, filler: Ints, count: Floats) -> Floats:
    """By node, the counts that these fillers give to each leaf."""
    owner, sense = spread.of(filler)
    return np.bincount(spread.leaves[sense], count[owner] * spread.shares[sense], len(tree)).astype(
        np.float64
    )


def _with_empty_classes(tree: Tree, seen_classes: Ints) -> Ints:
    """A cut is the unsplit children of split classes, and those are the ancestors of its seen classes."""
    has_seen_child = np.zeros(len(tree))
    has_seen_child[tree.parent[seen_classes[seen_classes > 0]]] = 1
    is_split = tree.summed_upward(has_seen_child) > 0
    return np.flatnonzero(~is_split & np.append(is_split, True)[tree.parent])


def fit_priors(tree: Tree, spread: Spread, totals: pa.Table, min_prior: float) -> dict[str, Prior]:
    priors = {slot: fit_prior(tree, spread, totals, [slot], min_prior) for slot in SLOTS}
    return {slot: prior for slot, prior in priors.items() if prior}


def priors_table(tree: Tree, priors: dict[str, Prior]) -> list[pa.Table]:
    """The lexicon's `priors`: one table, or none if there are no priors."""
    parts = [
        pa.table(
            {
                "slot": constant(slot, len(prior.cut)),
                "concept": tree.names(prior.cut),
                "probability": prior.probability[prior.cut],
                "count": prior.count[prior.cut],
                "node": prior.cut.astype(np.int32),
            }
        )
        for slot, prior in priors.items()
    ]
    return [concat(parts)] if parts else []
