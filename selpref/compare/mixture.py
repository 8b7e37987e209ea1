"""How many of the second slot's nouns are the first slot's kind, and not the kind it would have anyway.

The subjects of *the wax melted* are like the objects of *melt*. Those of *she read* are like its subjects.
"""

from __future__ import annotations

import numpy as np

from selpref.arrays import Floats, Ints, distinct_keys, joint_key, run_index
from selpref.columns import is_in
from selpref.compare.profiles import THINGS
from selpref.compare.slots import SlotData
from selpref.cuts.arrays import Spread
from selpref.fit.models import Fitter

CLASS_SHARE = 0.02  # of all slots' tuples: about 30 classes of WordNet
THING_SHARE = 0.05  # of a slot, for *it*, *this* and the like, which are one more class
PRIOR_NOUNS = 5  # from the slot's prior, added to a verb's own
STEPS = 12


def broad_classes(fitter: Fitter) -> Ints:
    """By node, a number for the lowest class at or above it that is common in the corpus."""
    count = np.sum([prior.count for prior in fitter.priors.values()], axis=0)
    broad = np.zeros(len(fitter.tree), np.int64)
    for number, node in enumerate(np.flatnonzero(count >= CLASS_SHARE * count[0])):
        broad[node : fitter.tree.end[node]] = number
    return broad


def _spread_over_broad_classes(fitter: Fitter) -> Spread:
    """Each filler's senses summed by class, which makes them fewer."""
    spread, broad = fitter.spread, fitter.once(broad_classes)
    owner = run_index(spread.offsets[:-1], len(spread.leaves))
    _, first, cell = distinct_keys(joint_key([owner, broad[spread.leaves]]))
    offsets = np.searchsorted(owner[first], np.arange(len(spread.offsets)))
    return Spread(offsets, broad[spread.leaves[first]], np.bincount(cell, spread.shares).astype(np.float64))


class Mixtures:
    """Each group's counts in the broad classes."""

    def __init__(self, data: SlotData) -> None:
        self._data, fitter = data, data.fitter
        broad, is_leaf = fitter.once(broad_classes), fitter.tree.is_leaf
        width = int(broad.max()) + 2
        self._priors = np.full((len(data.switches.sides), width), THING_SHARE)
        for slot, prior in fitter.priors.items():
            own = np.bincount(broad[is_leaf], prior.probability[is_leaf]) * (1 - THING_SHARE)
            self._priors[is_in(data.switches.sides["slot"], slot), : len(own)] = own

        spread, rows = fitter.once(_spread_over_broad_classes), data.by_filler
        row, at = spread.of(rows.filler)
        sample = run_index(rows.offsets[:-1], len(rows.filler))
        n_samples = len(rows.size) + 1  # the last is empty
        self._counts = (
            np.bincount(
                sample[row] * width + spread.leaves[at],
                rows.count[row] * spread.shares[at],
                n_samples * width,
            )
            .astype(np.float64)
            .reshape(n_samples, width)
        )
        things = data.rows.filter(is_in(data.rows["noun"], *THINGS) & (data.rows["filler"].to_numpy() < 0))
        self._things = np.bincount(things["group"].to_numpy(), things["count"].to_numpy(), data.n_groups + 1)

    def _counted(self, verb: Ints, side: int) -> Floats:
        group = self._data.groups(verb, side)
        counts = self._counts[self._data.sample_of[group]]
        counts[:, -1] = self._things[group]
        return counts

    def switched(self, verb: Ints, first: int, second: int, contrast: int) -> Floats:
        """By verb, the first side's weight in a mixture with the contrast that best explains the second side.

        Without a contrast, the second slot's prior stands in.
        """

        def smoothed(side: int, like: int) -> Floats:
            counts = self._counted(verb, side) + PRIOR_NOUNS * self._priors[like]
            return counts / counts.sum(axis=1, keepdims=True)

        seen = self._counted(verb, second)
        row, column = np.nonzero(seen)
        count, size = seen[row, column], seen.sum(axis=1)
        own, other = smoothed(first, first)[row, column], smoothed(contrast, second)[row, column]
        share = np.full(len(verb), 0.5)
        for _ in range(STEPS):
            explained = share[row] * own
            explained /= explained + (1 - share[row]) * other
            share = (np.bincount(row, explained * count, len(verb)) + 0.25) / (size + 0.5)
        return share
