"""The preferred classes of a cut against gold concepts (Wagner, table 7; McCarthy, section 4.4.1)."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Ints, pick, spans
from selpref.columns import with_columns
from selpref.compare.measures import ROOT_CUT_DEPTH
from selpref.evaluate.bootstrap import Bootstrap, ratio
from selpref.evaluate.gold import GoldFile, GoldPath, by_slot, distinct, first_alike
from selpref.evaluate.preferences import Preferences
from selpref.evaluate.results import Result, Section
from selpref.grouping import sort_by
from selpref.lexicon.api import Lexicon
from selpref.taxonomy.tree import Tree

UNMATCHED = 1 << 20  # as a deviation, further than any
# Each outcome's least and greatest deviation: the levels by which the class is below the gold concept.
OUTCOMES = {
    "exact": (0, 0),
    "within one level": (-1, 1),
    "1 level too general": (-1, -1),
    "1 level too specific": (1, 1),
    "2 levels too general": (-2, -2),
    "2 levels too specific": (2, 2),
    "3 or more levels too general": (-UNMATCHED + 1, -3),
    "3 or more levels too specific": (3, UNMATCHED - 1),
    "not matched": (UNMATCHED, UNMATCHED),
}


def concepts(lexicon: Lexicon, gold: GoldPath, model: str | None = None, encoding: str = "utf-8") -> Result:
    """One section for each slot. `model` is by default the lexicon's first: the `atcm`, if it has one."""
    file = GoldFile(gold, ("verb", "slot", "concept"), ["prep"], encoding)
    rows, concept = file.groups(), file.concepts("concept", lexicon.taxonomy)
    is_first = first_alike(with_columns(rows, concept=pa.array(concept))) == np.arange(len(rows))
    rows, concept = rows.filter(is_first), concept[is_first]
    model = model or lexicon.models[0]
    cuts = Preferences(lexicon, model, rows["verb"])
    sections = {slot: _scored(cuts, rows.filter(own), concept[own]) for slot, own in by_slot(rows)}
    for section in sections.values():
        section.details["model"] = model
    return Result("concepts", sections, {"repeated row": (~is_first).sum()})


class _Matches(NamedTuple):
    """Each preferred class that is at, above or below an item's concept."""

    item: Ints
    matched_class: Ints
    deviation: Ints

    @classmethod
    def of(cls, cuts: Preferences, group: Ints, concept: Ints) -> _Matches:
        tree = cuts.tree
        item, node = _copies(tree, concept)
        above = cuts.class_over(group[item], node)
        first = cuts.position(group[item], node + 1)
        copy, below = spans(first, cuts.position(group[item], tree.end[node]) - first)
        copy, found = np.concatenate([np.arange(len(node)), copy]), np.concatenate([above, below])
        is_match = pick(cuts.is_preferred, found, False)
        copy, found = copy[is_match], found[is_match]
        return cls(item[copy], found, tree.depth[cuts.node[found]] - tree.depth[node[copy]])

    def nearest(self, n_items: int) -> Ints:
        """Each item's least deviation. Of two equally far, the more general class counts."""
        order = np.lexsort((self.deviation, np.abs(self.deviation), self.item))
        items, first = np.unique(self.item[order], return_index=True)
        nearest = np.full(n_items, UNMATCHED)
        nearest[items] = self.deviation[order[first]]
        return nearest


def _copies(tree: Tree, concept: Ints) -> tuple[Ints, Ints]:
    """Each node of these concepts, as (position in `concept`, node)."""
    nodes = np.flatnonzero(np.isin(tree.concept, concept) & ~tree.is_rest)
    nodes = nodes[np.argsort(tree.concept[nodes])]
    first, last = (np.searchsorted(tree.concept[nodes], concept, side) for side in ("left", "right"))
    owner, position = spans(first, last - first)
    return owner, nodes[position]


def _scored(cuts: Preferences, rows: pa.Table, concept: Ints) -> Section:
    bootstrap, group = Bootstrap(rows["verb"]), cuts.group_of(rows)
    covered, everything = group >= 0, np.ones(len(rows), bool)
    matches = _Matches.of(cuts, group, concept)
    deviation = matches.nearest(len(rows))

    def has(outcome: str, deviation: Ints = deviation) -> Flags:
        least, greatest = OUTCOMES[outcome]
        return (least <= deviation) & (deviation <= greatest)

    figures = {outcome: bootstrap.mean(has(outcome), covered) for outcome in OUTCOMES}
    n_found = bootstrap.total(~has("not matched"))
    n_wrong = bootstrap.total(_false_positives(cuts, group, concept, matches))
    figures["precision"] = bootstrap.figure(ratio(n_found, n_found + n_wrong), covered)
    figures["recall"] = bootstrap.mean(~has("not matched"), covered)
    baselines = {"exact, the commonest gold concept": bootstrap.mean(concept == _commonest(concept), covered)}
    by_chance = _Matches.of(cuts, _other_groups(rows, group), concept).nearest(len(rows))
    for outcome in ("exact", "within one level"):
        figures[f"{outcome}, of all items"] = bootstrap.mean(has(outcome), everything)
        baselines[f"{outcome}, another verb's cut"] = bootstrap.mean(has(outcome, by_chance), covered)
    details = {"not covered": distinct(rows["verb"].filter(~covered))}
    return Section(len(rows), int(covered.sum()), figures, baselines, {**details})


def _commonest(concept: Ints) -> int:
    return int(np.bincount(concept).argmax())


def _other_groups(rows: pa.Table, group: Ints) -> Ints:
    """For each item, the group that follows its own in a random cycle."""
    rows, starts = sort_by(with_columns(rows, group=group), ["verb", "prep"])
    groups = rows["group"].to_numpy()[starts]
    cycle = np.random.default_rng(0).permutation(groups[groups >= 0])
    following = np.full(group.max() + 2, -1)
    following[cycle] = np.roll(cycle, -1)
    return following[group]


def _false_positives(cuts: Preferences, group: Ints, concept: Ints, matches: _Matches) -> Ints:
    """At each group's first item, the number of its wrong preferences, in the gold's own units.

    Classes count as one if they are under the same gold concept or, failing that, class of the root base cut.
    """
    tree = cuts.tree
    top = np.flatnonzero(tree.depth <= ROOT_CUT_DEPTH)
    unit = top[np.searchsorted(top, np.arange(len(tree)), "right") - 1]
    for node in np.unique(_copies(tree, np.unique(concept))[1]):  # in preorder, so the lowest stays
        unit[node : tree.end[node]] = node
    is_wrong = cuts.is_preferred.copy()
    is_wrong[matches.matched_class] = False
    wrong = np.unique(cuts.group[is_wrong].astype(np.int64) << 32 | tree.concept[unit[cuts.node[is_wrong]]])
    groups, first = np.unique(group, return_index=True)
    counts = np.zeros(len(group), np.int64)
    counts[first] = pick(np.bincount(wrong >> 32, minlength=len(cuts.groups)), groups, 0)
    return counts
