"""The stage that brings each verb's slots together, for `verbs`, `similarities` and `alternations`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark import Broadcast

from selpref.arrays import pick
from selpref.columns import concat, position_in
from selpref.compare.decisions import decide
from selpref.compare.similarities import KEY
from selpref.compare.stage import LISTED, PROFILES, Comparison
from selpref.compare.switches import Switches
from selpref.grouping import buckets, lookup, sort_by, sum_by
from selpref.predict.neighbours import nearest
from selpref.predict.nouns import NOUN_KEYS, NOUN_VALUES
from selpref.settings import Settings
from selpref.spark.blocks import Named, gathered, map_blocks
from selpref.spark.fitting import Learned, tallied
from selpref.spark.shuffling import Routed, shuffle
from selpref.spark.workspace import Workspace
from selpref.tuples import SLOTS


def by_name(tables: Iterator[Named]) -> dict[str, pa.Table]:
    parts = defaultdict(list)
    for name, table in tables:
        parts[name].append(table)
    return {name: concat(own) for name, own in parts.items()}


def compare(workspace: Workspace, learned: Broadcast[Learned], settings: Settings, n_buckets: int) -> None:
    def by_verb(tables: Iterator[Named]) -> Iterator[Routed]:
        for name, table in gathered(tables):
            if name == "preferences":  # a verb's neighbours are sought among all verbs
                yield name, table, position_in(table["slot"], SLOTS) % n_buckets
            else:
                yield name, table, buckets(table, "noun" if name == "noun_totals" else "verb", n_buckets)

    switches, listed = Switches(settings.alternations), list(workspace.tables(LISTED))
    comparison = workspace.spark.sparkContext.broadcast(
        Comparison.of(listed, switches, learned.value.fitter, settings.compare)
    )

    def compare_verbs(parts: Iterator[Named]) -> Iterator[Named]:
        tables = by_name(parts)
        yield from _summed_up(tables, settings)
        yield from comparison.value.tables(tables, learned.value.fitter, learned.value.mdl_prior)

    blocks = workspace.blocks("verb_totals", "noun_totals", "preferences", "frames", "sides", *PROFILES)
    workspace.keep(map_blocks(shuffle(blocks, by_verb, n_buckets), compare_verbs))
    if settings.compare.method != "cues":
        _decide_among_all(workspace, settings)


def _decide_among_all(workspace: Workspace, settings: Settings) -> None:
    """A mean or a median is over all of an alternation's candidates, so they meet in one task."""

    def together(tables: Iterator[Named]) -> Iterator[Routed]:
        return ((name, table, np.zeros(len(table), np.int32)) for name, table in tables)

    def decide_all(parts: Iterator[Named]) -> Iterator[Named]:
        for rows in by_name(parts).values():
            yield (
                "alternations",
                decide(sort_by(rows, [*KEY, "base_cut"])[0], settings.alternations, settings.compare),
            )

    workspace.keep(map_blocks(shuffle(workspace.blocks("similarities"), together, 1), decide_all))


def _summed_up(tables: dict[str, pa.Table], settings: Settings) -> Iterator[Named]:
    if "noun_totals" in tables:
        yield "nouns", sum_by(tables["noun_totals"], NOUN_KEYS, NOUN_VALUES)
    if "preferences" in tables:
        yield from (
            ("neighbours", near) for near in nearest(tables["preferences"], settings.neighbours.count)
        )
    if "verb_totals" in tables:
        verbs = _verbs(tables["verb_totals"], tables.get("frames"))
        yield "verbs", verbs
        yield tallied({"verbs": len(verbs), "tuples": int(verbs["tuples"].to_numpy().sum())})


def _verbs(verb_totals: pa.Table, frames: pa.Table | None) -> pa.Table:
    verbs = sum_by(verb_totals, ["verb"])
    clauses = sum_by(verbs[:0] if frames is None else frames, ["verb"])
    n_clauses = pick(clauses["count"].to_numpy(), lookup(verbs, clauses, ["verb"]), 0)
    return pa.table({"verb": verbs["verb"], "tuples": verbs["count"], "clauses": n_clauses})
