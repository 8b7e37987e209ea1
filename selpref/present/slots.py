"""Each slot's cut, with the nouns and examples that fall under its classes."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, joint_key, order_by, run_starts, sorted_keys
from selpref.columns import is_in, with_columns
from selpref.grouping import lookup
from selpref.present.fillers import Fillers, split, values
from selpref.present.records import NounClass, Slot
from selpref.taxonomy.tree import Tree
from selpref.tuples import GROUP

# A preferred class was seen this often, and its log-likelihood ratio (in bits) has p < 0.05.
LEAST_COUNT, LEAST_LLR = 3.0, 3.84 / np.log(2)
MOST, LEAST_FOR_MOST = 0.75, 5.0  # a narrower class is named if it holds this share, and this count


class Limits(NamedTuple):
    """How many of each are gathered for a class."""

    nouns: int = 12
    examples: int = 3


def salience(count: Floats, expected: Floats) -> Floats:
    """High for what is both common and unexpected. The added ones hold down what was seen once or twice."""
    return count * np.log2((count + 1) / (expected + 1))


def slots(fillers: Fillers, models: pa.Table, classes: pa.Table, limits: Limits) -> list[Slot]:
    """One for each of `fillers.groups`. `models` and `classes` are of one kind of model."""
    n_groups, every_row = len(fillers.groups), np.arange(len(fillers.rows))
    group = lookup(classes, fillers.groups, GROUP)
    order = order_by(group, classes["node"].to_numpy())
    order = order[group[order] >= 0]
    found, home = _classes(fillers, classes.take(order), group[order], limits)
    cuts = split(found, group[order], n_groups)

    unlisted = np.where(home < 0, fillers.group, -1)
    is_word = is_in(fillers.rows["kind"], "common", "name") | ~is_in(fillers.rows["sense"], "")
    is_telling = is_word | (np.bincount(fillers.group, is_word) == 0)[fillers.group]
    model = lookup(fillers.groups, models, GROUP).tolist()
    models = with_columns(models, strength=np.maximum(models["strength"].to_numpy(), 0.0))  # never -0.00
    sizes, strengths = ([*column, None] for column in values(models, ["sample_size", "strength"]))
    return list(
        map(
            Slot,
            *values(fillers.groups, ["slot", "prep", "frame"]),
            fillers.totals.tolist(),
            [sizes[row] for row in model],
            [strengths[row] for row in model],
            [sorted(cut, key=lambda found: -found.salience) for cut in cuts],
            fillers.nouns(every_row, np.where(is_telling, fillers.group, -1), n_groups, limits.nouns),
            fillers.nouns(every_row, unlisted, n_groups, limits.nouns),
            fillers.examples(unlisted, n_groups, limits.examples),
        )
    )


def _classes(
    fillers: Fillers, classes: pa.Table, group: Ints, limits: Limits
) -> tuple[list[NounClass], Ints]:
    """The records of classes sorted by group and node, and the class that lists each row, or -1."""
    concepts, leaves, n = fillers.concepts, fillers.leaves, len(classes)
    node, count, probability, association, llr = (
        classes[name].to_numpy() for name in ("node", "count", "probability", "association", "llr")
    )
    holder = concepts.tree.class_over(group, node, leaves.group, leaves.leaf)
    held = holder >= 0
    holder, row, share = holder[held], leaves.row[held], leaves.share[held]

    home, pair_row, pair_class = _homes(row, holder, share, count, association, len(fillers.rows))
    nouns = fillers.nouns(np.arange(len(home)), home, n, limits.nouns)
    # A shadow owes most of its count to other senses of nouns that are listed elsewhere.
    is_shadow = np.bincount(home + 1, fillers.count, n + 1)[1:] < count / 2
    lends = is_shadow[pair_class] & (home[pair_row] != pair_class)
    others = fillers.nouns(pair_row, np.where(lends, pair_class, -1), n, 3)
    narrowest = _narrowest(concepts.tree, holder, leaves.leaf[held], share * fillers.count[row], node)
    mostly = np.where(
        (narrowest != node) & ~is_shadow & ~concepts.is_vague(narrowest), narrowest, -1
    ).tolist()
    preferred = (association > 1) & (count.round() >= LEAST_COUNT) & (llr >= LEAST_LLR) & ~is_shadow
    figures = (count, probability, association, llr, salience(count, count / association), preferred)
    records = [
        NounClass(concept.concept, concept.words, concept.own_sense, concept.node, *rest)
        for concept, *rest in zip(
            map(concepts.__getitem__, node.tolist()),
            *(figure.tolist() for figure in figures),
            [concepts[narrow] if narrow >= 0 else None for narrow in mostly],
            nouns,
            others,
            fillers.examples(home, n, limits.examples),
            strict=True,
        )
    ]
    return records, home


def _homes(
    row: Ints, holder: Ints, share: Floats, count: Floats, association: Floats, n_rows: int
) -> tuple[Ints, Ints, Ints]:
    """The likeliest class of each row, then every (row, class) pair.

    By Bayes' rule that is its share in the class times the class's association. One is added to the
    observed and the expected count, so that a sliver of a rare class does not capture a noun.
    """
    key, order = sorted_keys(joint_key([row, holder]))
    starts = run_starts(key)
    row, holder = row[order][starts], holder[order][starts]
    odds = np.add.reduceat(share[order], starts) * ((count + 1) / (count / association + 1))[holder]
    best = np.zeros(n_rows)
    np.maximum.at(best, row, odds)
    home = np.full(n_rows, -1)
    np.maximum.at(home, row, np.where(odds == best[row], holder, -1))
    return home, row, holder


def _narrowest(tree: Tree, holder: Ints, leaf: Ints, weight: Floats, node: Ints) -> Ints:
    """For each class, the lowest concept that holds `MOST` of it. It lies above the median leaf."""
    width = np.int64(len(tree))
    key, base = holder * width + leaf, np.arange(len(node)) * width
    before = np.concatenate([[0], np.cumsum(weight)])

    def weight_under(classes: Ints, at: Ints) -> tuple[Floats, Floats]:
        start, stop = (before[np.searchsorted(key, base[classes] + edge)] for edge in (at, tree.end[at]))
        return start, np.round(stop - start, 6)  # the sum's rounding must not depend on other verbs

    start, total = weight_under(np.arange(len(node)), node)
    narrowest, climbing = node.copy(), np.flatnonzero(total >= LEAST_FOR_MOST)
    narrowest[climbing] = leaf[np.searchsorted(before, (start + total / 2)[climbing]) - 1]
    while len(climbing := climbing[narrowest[climbing] != node[climbing]]):
        at = narrowest[climbing]
        is_short = weight_under(climbing, at)[1] < MOST * total[climbing]
        climbing = climbing[is_short | tree.is_rest[at]]
        narrowest[climbing] = tree.parent[narrowest[climbing]]
    return narrowest
