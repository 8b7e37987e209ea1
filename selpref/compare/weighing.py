"""The tables `alternations` and `evidence`, by the default method: a logistic model of a few cues."""

from __future__ import annotations

from importlib import resources
from typing import NamedTuple

import msgspec
import numpy as np
import pyarrow as pa
from msgspec import Struct

from selpref.arrays import Flags, Floats, Ints
from selpref.columns import concat, constant, text, with_columns
from selpref.compare.cues import Cues, scaled
from selpref.compare.profiles import Share
from selpref.compare.settings import CompareSettings, standard_alternations
from selpref.compare.similarities import KEY, case_keys
from selpref.compare.switches import Switches
from selpref.grouping import sort_by

GENERIC = "generic"


class Weight(Struct, frozen=True):
    """A cue speaks by how far it is from its `typical` value, times its reliability."""

    bits: float
    typical: float

    def of(self, cue: str, share: Share) -> Floats:
        return self.bits * share.reliability * (scaled(cue, share.value) - self.typical)


class Weights(Struct, frozen=True):
    """One alternation's model, as benchmarks/fit_alternations.py writes it."""

    baseline: float  # log2 of the odds of a verb whose cues are all typical
    cues: dict[str, Weight]
    lacking: float  # the probability of a verb that clearly lacks one of the frames


def weights_by_case(switches: Switches) -> list[Weights]:
    """A case has its own weights if it asks what a fitted alternation asks, under whatever name."""
    written = (resources.files("selpref.compare") / "weights.json").read_bytes()
    fitted = msgspec.json.decode(written, type=dict[str, Weights])
    standard = Switches({name: own for name, own in standard_alternations().items() if name in fitted})
    names = standard.cases["alternation"].to_pylist()
    known = {standard.definition(case): fitted[name] for case, name in enumerate(names)}
    return [known.get(switches.definition(case), fitted[GENERIC]) for case in range(len(switches.cases))]


class Screened(NamedTuple):
    """The verbs that a case covers, their clauses in its two frames, and which of them the cues decide."""

    verb: Ints
    first_count: Ints
    second_count: Ints
    is_weighed: Flags


def screen(cues: Cues, case: int, settings: CompareSettings) -> Screened:
    """A verb clearly lacks a frame if it has `min_clauses` of the other frame and none of this one."""
    first, second = (count.astype(np.int64) for count in cues.frame_counts(case))
    fewer, more = np.minimum(first, second), np.maximum(first, second)
    lacks = (fewer == 0) & (more >= settings.min_clauses)
    is_weighed = fewer > 0
    verb = np.flatnonzero(is_weighed | lacks)
    return Screened(verb, first[verb], second[verb], is_weighed[verb])


def weigh(cues: Cues, weights: list[Weights], settings: CompareSettings) -> tuple[pa.Table, pa.Table]:
    """The decisions and their evidence, sorted by verb. A cue of which nothing is known has no row."""
    decisions, evidence = [], []
    for case, own in enumerate(weights):
        verb, first_count, second_count, is_weighed = screen(cues, case, settings)
        keys = case_keys(cues.profiles.verbs, cues.switches, verb, np.full(len(verb), case))
        weighed = keys.filter(is_weighed)
        total = np.full(len(weighed), own.baseline)
        evidence.append(_evidence(weighed, "baseline", pa.nulls(len(weighed), pa.float64()), total))
        for cue, weight in own.cues.items():
            share = cues.measure(cue, case, verb[is_weighed])
            bits = weight.of(cue, share)
            evidence.append(
                _evidence(weighed, cue, pa.array(share.value), bits).filter(share.reliability > 0)
            )
            total = total + bits
        probability = np.full(len(verb), own.lacking)
        probability[is_weighed] = 1 / (1 + 2**-total)
        decisions.append(
            with_columns(
                keys,
                probability=probability,
                participates=probability > 0.5,
                basis=text(is_weighed.view(np.int8), ["frames", "cues"]),
                first_count=first_count,
                second_count=second_count,
            )
        )
    return sort_by(concat(decisions), KEY)[0], sort_by(concat(evidence), [*KEY, "cue"])[0]


def _evidence(keys: pa.Table, cue: str, value: pa.Array, bits: Floats) -> pa.Table:
    return with_columns(keys, cue=constant(cue, len(keys)), value=value, bits=bits)
