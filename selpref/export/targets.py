"""The noun classes that are worth a link: few, specific, and each with evidence of its own.

A cut is a partition, so it also lists what a verb avoids, classes too wide to say anything, and every
sense of a frequent noun. Its preferred classes, and those above and below them, are the candidates here.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints, run_starts, sorted_set, spans
from selpref.columns import is_in, position_in, replaced, with_columns
from selpref.export.samples import INTRANSITIVE, KEY, Samples, Weights
from selpref.grouping import lookup
from selpref.lexicon.arguments import positions
from selpref.lexicon.store import Store

MAX_TARGETS = 3
MIN_COUNT = 5
MIN_SHARE, MIN_ODDS_RATIO = 0.08, 3.0  # both at the lower end of a confidence interval
STANDARD_ERRORS = 2.0
NARROWED_TO = 0.75  # of a class's count
# A class that rests on one noun is often an idiom or a misparse, such as baking powder.
MIN_FROM_OTHER_NOUNS, MIN_FROM_ONE_NOUN = 2, 50
MIN_TIME_SHARE = 1 / 3  # below it, "boil ten minutes" is likelier than "spend ten minutes"
TIMES = ("time_period.n.01", "time_unit.n.01")
MIN_DEPTH, MAX_LEAVES = 4, 2_500  # matter, artifact and cognition say too little
WIDE_BUT_NATURAL = ("person.n.01", "animal.n.01", "plant.n.02", "location.n.01", "device.n.01")


def targets(store: Store, samples: Samples) -> pa.Table:
    """Rows of `sample`, `node`, `count` and `odds_ratio`, which is a lower bound."""
    weights, found = samples.weights, []
    sample, node = _with_relatives(samples, *_preferred_classes(store, samples))
    for _ in range(MAX_TARGETS):
        kept = weights.under(sample, node) >= _least_count(samples, sample)
        sample, node = sample[kept], node[kept]
        count, size, prior = weights.under(sample, node), samples.size[sample], samples.prior(sample, node)
        least_share = _lower_bound(count, size)
        odds_ratio = odds(least_share) / odds(prior)
        passed = np.flatnonzero(
            (least_share >= MIN_SHARE)
            & (odds_ratio >= MIN_ODDS_RATIO)
            & _is_narrowest(weights, sample, node, count)
            & _is_telling(samples, weights, sample, node, count)
        )
        # The best is the one that adds most to the slot's strength.
        strength = count[passed] * np.log(count[passed] / size[passed] / prior[passed])
        ranked = passed[np.lexsort((node[passed], -strength, sample[passed]))]
        best = ranked[run_starts(sample[ranked])]
        columns = {"sample": sample, "node": node, "count": count, "odds_ratio": odds_ratio}
        found.append(pa.table(columns).take(best))
        weights = weights.without(_explained(samples, sample[best], node[best]))
    return pa.concat_tables(found).combine_chunks()


def odds(share: Floats) -> Floats:
    return share / (1 - share)


def _least_count(samples: Samples, sample: Ints) -> Floats:
    return np.maximum(MIN_SHARE * samples.size[sample], MIN_COUNT)


def _preferred_classes(store: Store, samples: Samples) -> tuple[Ints, Ints]:
    """(sample, node) for the classes that the verb's cuts for that slot prefer, in any frame and model."""
    n_nodes, places = len(samples.tree), [np.empty(0, np.int64)]
    for classes in store.scan("classes", ["verb", "slot", "prep", "concept", "association"]):
        classes = classes.filter(classes["association"].to_numpy() > 1)
        node, position = position_in(classes["concept"], samples.node_names), positions(classes)
        for own in (position, replaced(position, is_in(position, "subj"), INTRANSITIVE)):
            sample = lookup(with_columns(classes, position=own), samples.keys, KEY).astype(np.int64)
            places.append((sample * n_nodes + node)[(sample >= 0) & (node >= 0)])
    return np.divmod(sorted_set(np.concatenate(places)), n_nodes)


def _with_relatives(samples: Samples, sample: Ints, node: Ints) -> tuple[Ints, Ints]:
    """These classes, all above them, and their large parts, each of which spans one of the leaves probed."""
    tree, step = samples.tree, _least_count(samples, sample)
    n_probes = (samples.weights.under(sample, node) // step).astype(np.int64)
    owner, probe = spans(np.zeros_like(n_probes), n_probes)
    leaf = samples.weights.leaf_at(sample[owner], node[owner], (probe + 0.999) * step[owner])
    places = [np.concatenate([sample * len(tree) + node, sample[owner] * len(tree) + leaf])]
    while len(places[-1]):
        sample, node = np.divmod(places[-1], len(tree))
        places.append(sorted_set((sample * len(tree) + tree.parent[node])[node > 0]))
    return np.divmod(sorted_set(np.concatenate(places)), len(tree))


def _is_narrowest(weights: Weights, sample: Ints, node: Ints, count: Floats) -> Flags:
    """Not if one subclass has most of the count: what people eat under `solid` is `food`."""
    tree = weights.tree
    child = weights.leaf_at(sample, node, count / 2)  # such a subclass is above the middle leaf
    while len(deeper := np.flatnonzero(tree.parent[child] > node)):
        child[deeper] = tree.parent[child[deeper]]
    is_own_sense = (child == node) | tree.is_rest[child]
    return ~tree.is_rest[node] & (is_own_sense | (weights.under(sample, child) < NARROWED_TO * count))


def _is_telling(samples: Samples, weights: Weights, sample: Ints, node: Ints, count: Floats) -> Flags:
    tree = samples.tree
    is_specific = (tree.depth[node] >= MIN_DEPTH) & (tree.n_leaves[node] <= MAX_LEAVES)
    is_specific |= np.isin(node, samples.nodes(WIDE_BUT_NATURAL))
    is_duration = samples.is_under(node, TIMES) & (count < MIN_TIME_SHARE * samples.size[sample])
    # Names and pronouns share one filler for their class, but are many words.
    borders = np.column_stack(weights.span(sample, node)).ravel()
    commonest = np.maximum.reduceat(np.append(weights.weight * samples.is_noun, 0), borders)[::2]
    is_varied = (count - commonest >= MIN_FROM_OTHER_NOUNS) | (commonest >= MIN_FROM_ONE_NOUN)
    return is_specific & is_varied & ~is_duration


def _lower_bound(hits: Floats, size: Floats) -> Floats:
    """Wilson's, for a share."""
    squared = STANDARD_ERRORS**2
    margin = STANDARD_ERRORS * np.sqrt(np.maximum(hits * (1 - hits / size), 0) + squared / 4)
    return (hits + squared / 2 - margin) / (size + squared)


def _explained(samples: Samples, sample: Ints, node: Ints) -> Flags:
    """By weight: whether its noun has a sense in the sample's class. Its other senses then earn no link."""
    start, end = samples.weights.span(sample, node)
    is_explained = np.zeros(len(samples.count), bool)
    is_explained[samples.row[spans(start, end - start)[1]]] = True
    return is_explained[samples.row]
