"""The cut search per group, against NumPy one level at a time over the whole tree, one group at a time.

    python benchmarks/search.py LEXICON [--sample 300]

The search runs on all of the lexicon's groups, and the baseline on a random sample of them. Both start from a
group's counts by noun, use standard MDL and one core, and must give the same cuts at the same costs.
"""

from __future__ import annotations

import argparse
import time

import numpy as np
from harness import print_table
from scipy.special import xlogy

import selpref
from selpref.arrays import Floats, Ints
from selpref.columns import concat
from selpref.cuts.arrays import Samples, Spread
from selpref.cuts.search import TIE
from selpref.fit.models import Fitter, select_samples
from selpref.fit.priors import Prior, fit_priors, leaf_counts, slot_totals
from selpref.fit.senses import Senses, starting_shares
from selpref.fit.settings import FitSettings
from selpref.fit.shards import classified, modelled, with_fillers
from selpref.lexicon.api import Lexicon
from selpref.taxonomy.tree import Tree

STANDARD_MDL = FitSettings(weight=0, min_probability=0, min_prior=0, wsd="none", parameter_code="uniform")


class Dense:
    """The baseline. Nodes are renumbered by level, so that a level is a slice and siblings are neighbours."""

    def __init__(self, tree: Tree, spread: Spread) -> None:
        self.tree, self.node = tree, np.concatenate(tree.levels)
        place = np.argsort(self.node)
        self.spread = spread._replace(leaves=place[spread.leaves])
        self.levels = []  # deepest first: its slice, each node's parent, the parents, their first children
        for level in tree.levels[:0:-1]:
            parent = place[tree.parent[level]]
            rows = slice(place[level[0]], place[level[-1]] + 1)
            self.levels.append((rows, parent, *np.unique(parent, return_index=True)))

    def prepare(self, model: str, prior: Prior) -> None:
        self.by_ratio, self.slot_size, self.slot_count = model == "llrtcm", prior.size, prior.count[self.node]
        with np.errstate(divide="ignore"):
            self.log_extent = np.log2(prior.probability if model == "atcm" else self.tree.n_leaves)[self.node]
        self.slot_term = _entropy_term(self.slot_count, prior.size)

    def data_cost(self, count: Floats, size: float) -> Floats:
        if self.by_ratio:
            others = _entropy_term(self.slot_count - count, self.slot_size - size)
            cost = self.slot_term - others
            seen = np.flatnonzero(count)
            cost[seen] -= _entropy_term(count[seen], size)
            return 2 * cost
        cost, seen = np.zeros(len(count)), np.flatnonzero(count)
        cost[seen] = count[seen] * (self.log_extent[seen] - np.log2(count[seen] / size))
        return cost

    def search(self, samples: Samples, group: int) -> tuple[float, Ints]:
        """The cut's cost, and its classes with f(c) > 0."""
        rows, size = slice(*samples.offsets[group : group + 2]), samples.size[group]
        count = leaf_counts(self.tree, self.spread, samples.filler[rows], samples.count[rows])
        for level, _, parents, firsts in self.levels:
            count[parents] = np.add.reduceat(count[level], firsts)

        parameter = np.log2(size) / 2
        cost, is_split = self.data_cost(count, size) + parameter, np.zeros(len(count), bool)
        for level, _, parents, firsts in self.levels:
            whole, split = cost[parents], np.add.reduceat(cost[level], firsts)
            is_split[parents] = wins = split < whole - TIE
            cost[parents] = np.where(wins, split, whole)

        is_reached = np.zeros(len(count), bool)
        is_reached[0] = True
        for level, parent, _, _ in reversed(self.levels):
            is_reached[level] = is_reached[parent] & is_split[parent]
            if not is_reached[level].any():
                break
        return cost[0] - parameter, self.node[is_reached & ~is_split & (count > 0)]


def _entropy_term(hits: Floats, size: float) -> Floats:
    """The log likelihood of a binomial sample at its own rate, in bits."""
    rate = np.clip(hits / max(size, 1), 0, 1)
    return size / np.log(2) * (xlogy(rate, rate) + (1 - rate) * np.log1p(-np.minimum(rate, 1 - 1e-16)))


def groups_of(lexicon: Lexicon) -> tuple[Fitter, list[tuple[Samples, Prior]]]:
    settings, senses = STANDARD_MDL, Senses(lexicon.taxonomy)
    rows = classified(with_fillers(concat([lexicon.table("counts")]), lexicon.taxonomy))
    fitter = Fitter(settings, lexicon.tree, senses, starting_shares(senses, settings), {})
    fitter.priors.update(fit_priors(fitter.tree, fitter.spread, slot_totals(rows), 0.0))
    slots = fitter.groups_by_slot(modelled(rows, concat([lexicon.table("frames")])))
    return fitter, [(samples, prior) for _, samples, prior in slots]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lexicon")
    parser.add_argument("--sample", type=int, default=300, help="about how many groups the baseline searches")
    arguments = parser.parse_args()
    fitter, slots = groups_of(selpref.open(arguments.lexicon))
    dense, random = Dense(fitter.tree, fitter.spread), np.random.default_rng(0)
    n_groups = sum(len(samples.size) for samples, _ in slots)

    rows = []
    for model in ("ptcm", "atcm", "llrtcm"):
        own_seconds = dense_seconds = n_sampled = 0
        for samples, prior in slots:
            fitter.search(select_samples(samples, np.array([0])), model, prior)  # loads the compiled code
            start = time.process_time()
            cuts = fitter.search(samples, model, prior)
            own_seconds += time.process_time() - start
            dense.prepare(model, prior)
            for group in np.flatnonzero(random.random(len(samples.size)) < arguments.sample / n_groups):
                start = time.process_time()
                cost, nodes = dense.search(samples, group)
                dense_seconds, n_sampled = dense_seconds + time.process_time() - start, n_sampled + 1
                assert set(nodes) == set(cuts.node[cuts.group == group]), f"{model}: the cuts differ"
                assert np.isclose(cost, cuts.cost[group], atol=1e-4), f"{model}: the costs differ"
        own, baseline = own_seconds / n_groups, dense_seconds / n_sampled
        rows.append([model, f"{own * 1e3:.3f}", f"{baseline * 1e3:.2f}", f"{baseline / own:.0f}x", n_sampled])
    header = ["model", "selpref, ms a group", "NumPy, ms a group", "ratio", "cuts compared, all the same"]
    print_table(f"The cut search over {n_groups:,} groups", header, rows)


if __name__ == "__main__":
    main()
