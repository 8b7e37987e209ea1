"""The stage that turns shards into `counts`, `frames`, `priors`, `models` and `classes`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from selpref.columns import concat
from selpref.compare.stage import profile_blocks
from selpref.compare.switches import SIDE, Switches
from selpref.fit import shards
from selpref.fit.models import Fitter
from selpref.fit.priors import Prior
from selpref.fit.second_pass import disambiguated
from selpref.fit.shards import Shard
from selpref.frames.filter import filter_frames
from selpref.grouping import lookup, sum_by
from selpref.predict.neighbours import preferences
from selpref.predict.nouns import noun_totals
from selpref.settings import Settings
from selpref.spark.blocks import Named
from selpref.tuples import GROUP


@dataclass(frozen=True)
class Learned:
    """What the driver works out from all shards, and broadcasts. Its size is bounded by the taxonomy's."""

    fitter: Fitter
    first_pass: Fitter | None
    error_rates: pa.Table
    mdl_prior: Prior | None


def fit_shard(shard: Shard, learned: Learned, settings: Settings) -> Iterator[Named]:
    """One shard's part of the lexicon, and of what the comparison and the summary need."""
    folding = filter_frames(shard.frequencies, learned.error_rates, settings.frames)
    counts = folding.apply(shard.tuples)
    yield "counts", counts
    yield "frames", shard.own(folding.frames)
    yield "verb_totals", sum_by(counts, ["verb"])
    yield "noun_totals", noun_totals(counts)

    rows = shards.with_fillers(counts, learned.fitter.tree.taxonomy)
    tally = {f"no class: {reason}": count for reason, count in shards.unclassified(rows).items()}
    rows = rows.select([*GROUP, "noun", "filler", "count"])
    if learned.first_pass:
        rows = disambiguated(rows, learned.first_pass)

    classified = shards.classified(rows).drop_columns("noun")
    if settings.neighbours.count and (vectors := list(preferences(classified, learned.fitter))):
        yield "preferences", concat(vectors)
    for name, table in learned.fitter.fit(shards.modelled(classified, folding.frames)):
        tally[name] = len(table)
        yield name, table
    switches = Switches(settings.alternations)
    yield "sides", rows.filter(lookup(rows, switches.sides, SIDE) >= 0)
    if settings.compare.method == "cues":
        yield from profile_blocks(shard, learned.fitter, switches)
    yield tallied(tally)


def tallied(counts: dict[str, int]) -> Named:
    return "tallies", pa.table(
        {"what": pa.array(counts, pa.string()), "count": pa.array(counts.values(), pa.int64())}
    )
