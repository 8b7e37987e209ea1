"""The exact search, which visits only the classes that a group's nouns fall under.

An empty class is never worth splitting. Under `ptcm` and `atcm` it has no data cost to save. Under
`llrtcm` its ratio is a convex function of the other verbs' count that is 0 at 0, so the ratios of its
parts sum to no more than its own.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from selpref.arrays import Flags, Floats, Ints
from selpref.cuts.arrays import Criteria, Cuts, Samples, Shape, Spread
from selpref.cuts.likelihood import log_likelihood_ratio
from selpref.cuts.population import Seen, forget, nothing_seen, populate
from selpref.jit import compiled

TIE = 1e-9  # bits
ROUNDING = 1e-12  # a share that equals a threshold on paper is not below it

SPLIT, ON_CUT, BELOW_CUT, REFINED = range(4)


class Prices(NamedTuple):
    """One group's cost per class, by the class's count, and the weight of its data."""

    seen_class: float
    empty_class: float
    constant: float
    data_weight: float


class Below(NamedTuple):
    """By place: what the seen children of a class add up to."""

    cost: Floats
    n_seen: Ints
    slot_count: Floats


@compiled
def _prices(criterion: Criteria, size: float) -> Prices:
    parameter = math.log2(size) / 2
    data_weight = criterion.weight * math.log2(size) / size if criterion.weight > 0 else 1.0
    if criterion.sparse:
        return Prices(1.0 + parameter, 1.0, 0.0, data_weight)
    return Prices(parameter, parameter, -parameter, data_weight)


@compiled
def _reachable(
    places: Ints, seen: Seen, n_seen: int, shape: Shape, least_count: float, least_depth: int
) -> Ints:
    """The places that could be listed: not those under a class that is too small to be split."""
    n_places = 1
    places[0] = 0
    for at in range(1, n_seen):
        if seen.count[seen.above[at]] >= least_count or (
            least_depth and shape.depth[seen.node[at]] <= least_depth
        ):
            places[n_places] = at
            n_places += 1
    return places[:n_places]


@compiled
def _choose_splits(
    split: Flags,
    below: Below,
    seen: Seen,
    places: Ints,
    shape: Shape,
    criterion: Criteria,
    model: int,
    size: float,
) -> float:
    """From the leaves up, mark the classes that their children's best cuts beat. Returns the least cost."""
    prices = _prices(criterion, size)
    log_size, others = math.log2(size), criterion.slot_size - size
    log_extent, slot_count, child_offsets = (
        criterion.log_extent[model],
        criterion.slot_count,
        shape.child_offsets,
    )
    by_ratio, least_log_extent = criterion.by_ratio[model], criterion.least_log_extent[model]
    for at in places:
        below.cost[at], below.n_seen[at], below.slot_count[at] = 0.0, 0, 0.0
    cost = 0.0
    for at in places[::-1]:
        node, count = seen.node[at], seen.count[at]
        if by_ratio:
            data_cost = -log_likelihood_ratio(count, size, slot_count[node] - count, others)
        elif log_extent[node] == -np.inf:  # another slot's prior can rule a class out
            data_cost = np.inf
        else:
            data_cost = count * (log_size + log_extent[node] - math.log2(count))
        cost = prices.seen_class + prices.data_weight * data_cost

        split[at] = False
        too_small = (
            count / size < criterion.min_probability - ROUNDING
            or log_extent[node] < least_log_extent - ROUNDING
        )
        if below.n_seen[at] > 0 and not too_small:
            first, last = child_offsets[node], child_offsets[node + 1]
            n_empty = last - first - below.n_seen[at]
            split_cost = below.cost[at] + n_empty * prices.empty_class
            if by_ratio and n_empty > 0:
                # The empty children earn no more apart than as one class. Mostly that bound settles it.
                most = log_likelihood_ratio(0.0, size, slot_count[node] - below.slot_count[at], others)
                if split_cost - prices.data_weight * most < cost:
                    for child in shape.children[first:last]:
                        if seen.place[child] < 0 and slot_count[child] > 0:
                            earned = log_likelihood_ratio(0.0, size, slot_count[child], others)
                            split_cost -= prices.data_weight * earned
            if split_cost < cost - TIE:
                split[at], cost = True, split_cost

        if at > 0:
            above = seen.above[at]
            below.cost[above] += np.inf if criterion.prune and shape.is_rest[node] else cost
            below.n_seen[above] += 1
            if by_ratio:
                below.slot_count[above] += slot_count[node]
    return cost + prices.constant


@compiled
def _follow_splits(
    on_cut: Ints, state: Ints, split: Flags, seen: Seen, places: Ints, shape: Shape, least_depth: int
) -> tuple[int, int]:
    """From the root down, list the seen classes of the cut. Returns their number and the cut's size."""
    n_listed, n_classes = 0, 1
    for at in places:
        reached = SPLIT if at == 0 else state[seen.above[at]]
        state[at] = BELOW_CUT
        if reached in (SPLIT, REFINED):
            node = seen.node[at]
            n_children = shape.child_offsets[node + 1] - shape.child_offsets[node]
            if reached == SPLIT and split[at]:
                state[at] = SPLIT
                n_classes += n_children - 1
            elif shape.depth[node] < least_depth and n_children > 0:
                state[at] = REFINED
            else:
                state[at] = ON_CUT
                on_cut[n_listed] = node
                n_listed += 1
    return n_listed, n_classes


@compiled
def _search(
    shape: Shape, spread: Spread, samples: Samples, criteria: Criteria, least_depth: int
) -> tuple[Cuts, Ints]:
    """Each array has a row for each model. Also gives how much of each row of classes is filled."""
    n_nodes, n_groups, n_models = len(shape.parent), len(samples.size), len(criteria.by_ratio)
    seen = nothing_seen(n_nodes)
    below = Below(np.empty(n_nodes), np.empty(n_nodes, np.int32), np.empty(n_nodes))
    split, state = np.empty(n_nodes, np.bool_), np.empty(n_nodes, np.int8)
    on_cut, all_places = np.empty(n_nodes, np.int32), np.empty(n_nodes, np.int32)
    cost, n_classes = np.empty((n_models, n_groups)), np.empty((n_models, n_groups), np.int64)
    # A cut has no more seen classes than its group has senses. Untouched pages cost nothing.
    room = 0
    for filler in samples.filler:
        room += spread.offsets[filler + 1] - spread.offsets[filler]
    groups, nodes = np.empty((n_models, room), np.int32), np.empty((n_models, room), np.int32)
    counts, n_rows = np.empty((n_models, room)), np.zeros(n_models, np.int64)

    for group in range(n_groups):
        n_seen, size = populate(seen, shape, spread, samples, group), samples.size[group]
        least_count = (criteria.min_probability - 2 * ROUNDING) * size
        places = _reachable(all_places, seen, n_seen, shape, least_count, least_depth)
        for model in range(n_models):
            cost[model, group] = _choose_splits(split, below, seen, places, shape, criteria, model, size)
            n_listed, n_classes[model, group] = _follow_splits(
                on_cut, state, split, seen, places, shape, least_depth
            )
            for node in on_cut[:n_listed]:
                row = model, n_rows[model]
                groups[row], nodes[row], counts[row] = group, node, seen.count[seen.place[node]]
                n_rows[model] += 1
        forget(seen, n_seen)
    return Cuts(cost, n_classes, groups, nodes, counts), n_rows


def search(
    shape: Shape, spread: Spread, samples: Samples, criteria: Criteria, least_depth: int = 0
) -> list[Cuts]:
    """For each model, each group's cut of least cost. The models share the work of counting.

    A class above `least_depth` is listed as its descendants at that depth; the cost and size stay the cut's.
    """
    found, n_rows = _search(shape, spread, samples, criteria, least_depth)
    return [
        Cuts(cost, n_classes, group[:filled], node[:filled], count[:filled])
        for cost, n_classes, group, node, count, filled in zip(*found, n_rows, strict=True)
    ]
