"""Measures with intervals. Items of one verb are not independent, so whole verbs are resampled."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from selpref.arrays import Flags, Floats, Ints, run_starts
from selpref.columns import Column, codes, ranked
from selpref.evaluate.results import Figure

RESAMPLES = 1000
CELLS_AT_ONCE = 2_000_000


def ratio(above: Floats, below: Floats) -> Floats:
    return np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0)


class Bootstrap:
    """Items by their verb. A measure is an array: its value on the items, then on each resample."""

    def __init__(self, verbs: Column) -> None:
        distinct, self._verb = np.unique(codes(ranked(verbs)), return_inverse=True)
        n_verbs = len(distinct)
        drawn = np.random.default_rng(0).integers(max(n_verbs, 1), size=(RESAMPLES, n_verbs))
        cells = (drawn + np.arange(RESAMPLES)[:, None] * n_verbs).ravel()
        copies = np.bincount(cells, minlength=cells.size).reshape(drawn.shape)
        self._copies: Floats = np.vstack([np.ones(n_verbs), copies])  # resample x verb

    def total(self, values: Floats | Flags | Ints) -> Floats:
        return self._copies @ np.bincount(self._verb, values, self._copies.shape[1])

    def weighted(self, measure: Callable[[Floats], Floats], among: Flags) -> Floats:
        """A measure that is no sum. It gets the chosen items' weights, a row for each resample."""
        verb = self._verb[among]
        if not len(verb):
            return np.full(len(self._copies), np.nan)
        n_parts = min(len(verb) * RESAMPLES // CELLS_AT_ONCE + 1, RESAMPLES)
        return np.concatenate([measure(part[:, verb]) for part in np.array_split(self._copies, n_parts)])

    def figure(self, measure: Floats, among: Flags) -> Figure:
        """The percentile interval. Items of a single verb have none."""
        n, resampled = int(among.sum()), measure[1:][~np.isnan(measure[1:])]
        if np.isnan(measure[0]):
            return Figure(None, None, None, n)
        if np.ptp(self._verb[among]) == 0:
            return Figure(float(measure[0]), None, None, n)
        low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
        return Figure(float(measure[0]), low, high, n)

    def means(self, values: Floats | Flags, among: Flags) -> Floats:
        return ratio(self.total(np.where(among, values, 0.0)), self.total(among))

    def mean(self, values: Floats | Flags, among: Flags) -> Figure:
        return self.figure(self.means(values, among), among)

    def spearman(self, first: Floats, second: Floats, among: Flags) -> Figure:
        def correlations(weights: Floats) -> Floats:
            x, y = (_centred_ranks(values[among], weights) for values in (first, second))
            xy, xx, yy = (np.einsum("ij,ij,ij->i", weights, a, b) for a, b in ((x, y), (x, x), (y, y)))
            return ratio(xy, np.sqrt(xx * yy))

        return self.figure(self.weighted(correlations, among), among)

    def area_under_curve(self, scores: Floats, labels: Flags, among: Flags) -> Figure:
        """The chance that a positive outscores a negative, a tie counting half: U over its maximum."""

        def areas(weights: Floats) -> Floats:
            positive = labels[among]
            ranks = (_centred_ranks(scores[among], weights) * weights) @ positive
            return 0.5 + ratio(ranks, (weights @ positive) * (weights @ ~positive))

        return self.figure(self.weighted(areas, among), among)


def _centred_ranks(values: Floats, weights: Floats) -> Floats:
    """Each item's rank less the mean rank, when items repeat as their weights say. Ties share a rank."""
    _, tie = np.unique(values, return_inverse=True)
    order = np.argsort(tie)
    tied = np.add.reduceat(weights[:, order], run_starts(tie[order]), axis=1)
    through = np.cumsum(tied, axis=1)
    return (through - (tied + through[:, -1:]) / 2)[:, tie]
