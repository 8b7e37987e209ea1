"""What the driver learns from all shards before any is fitted. The taxonomy and a sample bound its size."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import pyarrow as pa

from selpref.compare.similarities import prior_for_gain
from selpref.fit import shards
from selpref.fit.models import Fitter
from selpref.fit.priors import TOTAL_KEYS, TOTAL_VALUES, priors_table, slot_totals
from selpref.fit.second_pass import disambiguated
from selpref.fit.sense_em import sense_shares
from selpref.fit.senses import Senses, senses_table
from selpref.fit.shards import Shard
from selpref.fit.vectors import SAMPLE_TUPLES, learn_vectors, sampled, words_in_context
from selpref.frames.filter import EVIDENCE_VALUES, error_rates
from selpref.settings import Settings
from selpref.spark.blocks import Named, map_blocks
from selpref.spark.fitting import Learned
from selpref.spark.workspace import Workspace
from selpref.taxonomy import Taxonomy
from selpref.taxonomy.tree import build_tree

PARTS_FOR_DRIVER = 64
PARTIAL = "partial_"


def load_libraries() -> None:
    """What `learn` would otherwise load while every executor waits."""
    import scipy.sparse  # noqa: F401

    from selpref.cuts.likelihood import log_likelihood_ratio

    log_likelihood_ratio(1.0, 1.0, 1.0, 1.0)  # Numba sets itself up on the first call


def learn(workspace: Workspace, taxonomy: Taxonomy, settings: Settings) -> Learned:
    """Keep `vectors`, `senses` and `priors`. A second pass over the senses costs one more Spark job."""
    fit = settings.fit
    tree, senses = build_tree(taxonomy, fit.parents), Senses(taxonomy)
    totals = _summed(workspace, "slot_totals", TOTAL_KEYS, TOTAL_VALUES)
    vectors = learn_vectors(_sample(workspace, int(totals["whole"].to_numpy().sum())))
    shares = sense_shares(tree, senses, vectors, fit)
    fitter, first_pass = Fitter(fit, tree, senses, shares, {}).with_priors(totals), None
    if fit.has_second_pass:
        first_pass, totals = fitter, _totals_after_second_pass(workspace, fitter)
        fitter = fitter.with_priors(totals)

    evidence = _summed(workspace, "frame_evidence", ["frame"], EVIDENCE_VALUES)
    workspace.keep_table("vectors", vectors)
    workspace.keep_table("senses", senses_table(senses, shares, taxonomy))
    for table in priors_table(tree, fitter.priors):
        workspace.keep_table("priors", table)
    return Learned(
        fitter, first_pass, error_rates(evidence), prior_for_gain(fitter, totals, settings.compare)
    )


def _summed(workspace: Workspace, name: str, keys: Sequence[str], values: Sequence[str]) -> pa.Table:
    """The sum of every shard's table. Of many, the executors first add up each its share."""
    if (n_parts := workspace.n_parts(name)) > PARTS_FOR_DRIVER:

        def added(tables: Iterator[Named]) -> Iterator[Named]:
            total = shards.summed((table for _, table in tables), keys, values)
            yield from [] if total is None else [(PARTIAL + name, total)]

        workspace.keep(map_blocks(workspace.blocks(name).coalesce(math.isqrt(n_parts)), added))
    total = shards.summed(workspace.tables(PARTIAL * (n_parts > PARTS_FOR_DRIVER) + name), keys, values)
    assert total is not None  # there is a shard, since there is a tuple
    return total


def _sample(workspace: Workspace, n_tuples: int) -> Iterator[pa.Table]:
    if n_tuples <= SAMPLE_TUPLES:
        return map(words_in_context, workspace.tables("totals"))

    def thinned(tables: Iterator[Named]) -> Iterator[Named]:
        return (("pairs", sampled(words_in_context(table), SAMPLE_TUPLES / n_tuples)) for _, table in tables)

    workspace.keep(map_blocks(workspace.blocks("totals"), thinned))
    return workspace.tables("pairs")


def _totals_after_second_pass(workspace: Workspace, first_pass: Fitter) -> pa.Table:
    shared = workspace.spark.sparkContext.broadcast(first_pass)

    def totals(tables: Iterator[Named]) -> Iterator[Named]:
        for _, table in tables:
            rows = shards.classified(shards.with_fillers(Shard(table).tuples, shared.value.tree.taxonomy))
            yield "second_slot_totals", slot_totals(disambiguated(rows, shared.value))

    workspace.keep(map_blocks(workspace.blocks("totals"), totals))
    return _summed(workspace, "second_slot_totals", TOTAL_KEYS, TOTAL_VALUES)
