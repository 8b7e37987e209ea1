"""The kinds of tree cut model. A new one is one more entry in `MODELS`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from selpref.cuts.arrays import Criterion

if TYPE_CHECKING:
    from selpref.fit.priors import Prior
    from selpref.fit.settings import FitSettings
    from selpref.taxonomy.tree import Tree


class Kind(NamedTuple):
    criterion: Callable[[Tree, Prior, FitSettings], Criterion]
    ranked_by: str  # the column of `classes` that says how much a class is preferred
    preferred_above: float  # in that column (McCarthy, section 4.4.1)


def _atcm(tree: Tree, prior: Prior, settings: FitSettings) -> Criterion:
    with np.errstate(divide="ignore"):
        return Criterion(np.log2(prior.probability), np.log2(settings.min_prior))


def _ptcm(tree: Tree, prior: Prior, settings: FitSettings) -> Criterion:
    return Criterion(np.log2(tree.n_leaves))


def _llrtcm(tree: Tree, prior: Prior, settings: FitSettings) -> Criterion:
    return Criterion(np.zeros(len(tree)), by_ratio=True)


# The first of these that a lexicon has is its default.
MODELS = {
    "atcm": Kind(_atcm, "association", 1.0),
    "ptcm": Kind(_ptcm, "probability", 0.1),
    "llrtcm": Kind(_llrtcm, "llr", 0.0),
}
