"""McCarthy's second pass: a verb's own preferences choose among its nouns' senses."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, order_by, pick, run_starts, sorted_set
from selpref.columns import concat, constant, is_in, with_columns
from selpref.cuts.arrays import Cuts
from selpref.fit.models import Fitter
from selpref.fit.senses import leaves_of
from selpref.grouping import lookup
from selpref.tuples import ALL_FRAMES

ROUNDING = 1e-9  # associations that are equal on paper differ by less


def disambiguated(rows: pa.Table, first_pass: Fitter) -> pa.Table:
    """The rows, with each count that a preferred class claims moved to the senses under that class.

    `rows` has the columns of a group, `filler` and `count`, and holds each occurrence once.
    """
    rows = with_columns(rows, count=rows["count"].to_numpy().astype(np.float64))
    filler = rows["filler"].to_numpy()
    pooled = with_columns(rows, frame=constant(ALL_FRAMES, len(rows))).filter(filler >= 0)
    is_ambiguous = pick(np.maximum.reduceat(first_pass.shares, first_pass.senses.starts), filler, 1) < 1
    stays = np.ones(len(rows), bool)
    moved = []
    for keys, samples, prior in first_pass.groups_by_slot(pooled):
        cuts = first_pass.search(samples, "atcm", prior)
        association = cuts.count / samples.size[cuts.group] / prior.probability[cuts.node]
        in_slot = np.flatnonzero(is_ambiguous & is_in(rows["slot"], keys["slot"][0].as_py()))
        group = lookup(rows.take(in_slot), keys, ["verb", "prep"])
        modelled, group = in_slot[group >= 0], group[group >= 0]

        row, concept = _preferred_senses(first_pass, cuts, association, group, filler[modelled])
        row = modelled[row]
        stays[row] = False
        count = rows["count"].to_numpy()[row] / np.bincount(row)[row]
        moved.append(
            with_columns(
                rows.take(row), filler=first_pass.senses.n_nouns + concept.astype(np.int64), count=count
            )
        )
    return concat([rows.filter(stays), *moved])


def _preferred_senses(
    fitter: Fitter, cuts: Cuts, association: Floats, group: Ints, filler: Ints
) -> tuple[Ints, Ints]:
    """(row, concept) for each sense under its row's class of highest association, if that is above 1."""
    row_of_sense, sense = fitter.senses.of(filler)
    concept = fitter.senses.concept[sense]
    sense_of_leaf, leaf, _ = leaves_of(fitter.tree, concept)
    row = row_of_sense[sense_of_leaf]

    order = order_by(cuts.group, cuts.node)
    holder = order[fitter.tree.class_over(cuts.group[order], cuts.node[order], group[row], leaf)]
    best = np.maximum.reduceat(association[holder], run_starts(row))[row]
    is_chosen = (best > 1 + ROUNDING) & (association[holder] >= best * (1 - ROUNDING))
    chosen = sorted_set(sense_of_leaf[is_chosen])
    return row_of_sense[chosen], concept[chosen]
