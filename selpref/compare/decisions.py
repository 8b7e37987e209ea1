"""The table `alternations`, by the thesis's methods: frames first, then MDL or a threshold."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, run_starts
from selpref.columns import constant, is_in, with_columns
from selpref.compare.settings import Alternation, CompareSettings
from selpref.compare.similarities import COUNTS, KEY, case_rows
from selpref.compare.slots import SlotData

LOWER_IS_NEARER = ("euclidean", "l1", "skew")


def _decided(cases: pa.Table, participates: Flags, basis: str) -> pa.Table:
    return with_columns(
        cases.select([*KEY, *COUNTS]),
        probability=participates.astype(np.float64),
        participates=participates,
        basis=constant(basis, len(cases)),
    )


def screened_out(data: SlotData, settings: CompareSettings) -> pa.Table:
    """The negatives by frames alone: well attested verbs with a model of one side, that lack the other frame."""
    switches = data.switches
    verb, switch = data.verbs_by_switches()
    first, second = data.groups(verb, switches.first[switch]), data.groups(verb, switches.second[switch])
    starts = run_starts(verb, switches.case[switch])
    has_both_frames = data.frame_value("accepted", first) & data.frame_value("accepted", second)
    is_negative = (
        np.logical_or.reduceat(data.has_model(first) | data.has_model(second), starts)
        & ~np.logical_or.reduceat(has_both_frames, starts)
        & (data.n_clauses[verb[starts]] >= settings.min_clauses)
    )
    cases = case_rows(data, verb, switch, starts).filter(is_negative)
    return _decided(cases, np.zeros(len(cases), bool), "frames")


def decide(
    similarities: pa.Table, alternations: Mapping[str, Alternation], settings: CompareSettings
) -> pa.Table:
    """The decision for each candidate. A mean or median is over all the verbs given, sorted by verb."""
    rows = similarities.filter(is_in(similarities["base_cut"], settings.base_cut))
    needs_strength = is_in(
        rows["alternation"], *(name for name, own in alternations.items() if own.selective)
    )
    measure, threshold = (
        ("mdl_gain", 0.0) if settings.method == "mdl" else (settings.measure, settings.threshold)
    )
    undecided = np.isnan(rows[measure].to_numpy()) | needs_strength & np.isnan(rows["strength"].to_numpy())
    if settings.skip_similar_slots:
        undecided |= rows["contrast_gain"].to_numpy() > 0
    rows = rows.filter(~undecided)

    participates = np.zeros(len(rows), bool)
    for name, alternation in alternations.items():
        if (own := is_in(rows["alternation"], name)).any():
            participates[own] = is_beyond(
                rows[measure].to_numpy()[own], threshold, measure in LOWER_IS_NEARER
            )
            if alternation.selective:
                strong_from = "median" if threshold == "median" else "mean"
                participates[own] &= is_beyond(rows["strength"].to_numpy()[own], strong_from, below=False)
    return _decided(rows, participates, settings.method)


def is_beyond(values: Floats, threshold: str | float, below: bool) -> Flags:
    """Whether each value is strictly on the chosen side of a number, or of their `mean` or `median`."""
    if isinstance(threshold, str):
        threshold = float(np.mean(values) if threshold == "mean" else np.median(values))
    return values < threshold if below else values > threshold
