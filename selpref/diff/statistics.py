"""Whether a share differs between two samples of text, and which of many such tests to believe."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from selpref.arrays import Flags, Floats, Ints

# Words come in bursts: one text repeats its own phrases. So this many tuples count as one draw.
BURST = 2.0
STANDARD_ERRORS = 2.0


@dataclass(frozen=True)
class Shares:
    """`hits[side, test]` of `totals[side, test]`. Side 0 is the old lexicon, and 1 the new."""

    hits: Ints
    totals: Ints

    def __getitem__(self, tests: Ints | Flags) -> Shares:
        return Shares(self.hits[:, tests], self.totals[:, tests])

    def disjoint(self, inner: int | None) -> Shares:
        """If one side's text is part of the other's, that text and the rest. Else the sides as they are."""
        if inner is None:
            return self
        hits, totals = self.hits.copy(), self.totals.copy()
        totals[1 - inner] = np.maximum(totals[1 - inner] - totals[inner], 0)
        hits[1 - inner] = np.clip(hits[1 - inner] - hits[inner], 0, totals[1 - inner])
        return Shares(hits, totals)

    @property
    def difference(self) -> Floats:
        old, new = self.hits / np.maximum(self.totals, 1)
        return new - old

    def log_p(self) -> Floats:
        """The logarithm of the two-sided p of a G-test with Yates's correction, on counts divided by BURST."""
        hits, totals = self.hits / BURST, self.totals / BURST
        expected = totals * hits.sum(0) / np.maximum(totals.sum(0), 1e-9)
        hits = hits - np.clip(hits - expected, -0.5, 0.5)
        cells = special.rel_entr(hits, expected) + special.rel_entr(
            np.maximum(totals - hits, 0), np.maximum(totals - expected, 1e-12)
        )
        return np.log(2) + special.log_ndtr(-np.sqrt(2 * np.maximum(cells.sum(0), 0)))

    def sure_part(self) -> Floats:
        """The part of the difference that is left at the near end of its confidence interval."""
        share = (self.hits + BURST) / (self.totals + 2 * BURST)
        error = np.sqrt((BURST * share * (1 - share) / (self.totals + 2 * BURST)).sum(0))
        sure = np.maximum(np.abs(share[1] - share[0]) - STANDARD_ERRORS * error, 0)
        return np.minimum(sure / np.maximum(np.abs(self.difference), 1e-12), 1)


def discovery_level(p_values: Floats, rate: float) -> float:
    """The level at which, by Benjamini and Hochberg, false discoveries are this share of all."""
    return rate * np.count_nonzero(stats.false_discovery_control(p_values) <= rate) / max(len(p_values), 1)
