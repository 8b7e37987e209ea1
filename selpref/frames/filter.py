"""The subcategorization lexicon: which frames a verb takes, and which PPs are only adjuncts."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints, pick, run_starts
from selpref.columns import codes, concat, constant, encoded, is_in, replaced, text, with_columns
from selpref.frames.settings import FrameSettings
from selpref.frames.trials import Trials, Words
from selpref.grouping import lookup, sum_by
from selpref.tuples import ALL_FRAMES, KEYS, PASSIVE, SLOT_TOTAL

PAIR = ("verb", "frame")
EVIDENCE_VALUES = ("count", "takers", "votes")
# A verb with fewer clauses says little about how many verbs take a frame.
INFORMATIVE_CLAUSES = 50
# No parser is better than this, though a frame that every verb takes would be estimated at 0.
LEAST_ERROR_RATE = 0.005
# An argument must beat the typical verb's rate by this factor, or half of all verbs would take `in`.
ADJUNCT_MARGIN = 2
# Any PP is an adjunct now and then. In a corpus of few verbs, the typical one may take it as an argument.
ADJUNCT_RATES = (0.02, 0.2)
VOTE = 2**20  # votes are added as integers, so that the sum is the same in any order


def frame_frequencies(clauses: pa.Table) -> pa.Table:
    """From clause rows, `count` and `passive` by verb and frame, sorted."""
    clauses = sum_by(clauses.filter(~is_in(clauses["frame"], ALL_FRAMES)), [*PAIR, "kind", "noun", "prep"])
    count, is_slot_total = clauses["count"].to_numpy(), is_in(clauses["kind"], SLOT_TOTAL)
    starts = run_starts(*(codes(clauses[key]) for key in PAIR))
    return with_columns(
        clauses.select(PAIR).take(starts),
        count=np.add.reduceat(count * ~is_slot_total, starts)
        + np.maximum.reduceat(count * is_slot_total, starts),
        passive=np.add.reduceat(count * is_in(clauses["kind"], PASSIVE), starts),
    )


def _verb_totals(rows: pa.Table, frequencies: pa.Table) -> Ints:
    totals = sum_by(frequencies, ["verb"])
    return totals["count"].to_numpy()[lookup(rows, totals, ["verb"])]


def frame_evidence(frequencies: pa.Table, settings: FrameSettings) -> pa.Table:
    """What the error rates need. Tables from different verbs add up.

    There is a row for each tested frame, for each preposition, and for `*`, which is all clauses.
    `takers` counts the verbs that seem to take it. Each verb `votes` with the square root of the share
    of its clauses that have it, which keeps the few verbs that select a PP from setting its rate.
    """
    trials = Trials.of(frequencies)
    pps = trials.table.filter(trials.bit > 0)
    parts = (
        trials.table,
        with_columns(pps, frame=pps["prep"]),
        with_columns(frequencies, frame=constant(ALL_FRAMES, len(frequencies))),
    )
    rows = concat(sum_by(part, PAIR) for part in parts)
    count, total = rows["count"].to_numpy(), _verb_totals(rows, frequencies)
    takes = (total >= INFORMATIVE_CLAUSES) & (count / total >= settings.threshold)
    votes = np.sqrt(count / total) * np.minimum(total / INFORMATIVE_CLAUSES, 1) * VOTE
    rows = with_columns(rows, takers=takes.astype(np.int64), votes=votes.astype(np.int64))
    return sum_by(rows, ["frame"], EVIDENCE_VALUES)


def error_rates(evidence: pa.Table) -> pa.Table:
    """How often a verb shows a frame or a preposition that it does not take.

    A frame's `error_rate` is its share of all clauses, times the share of verbs that do not take it
    (McCarthy, eq. 5.4). A preposition's `adjunct_rate` comes from its share for the typical verb.
    """
    whole = is_in(evidence["frame"], ALL_FRAMES)

    def share(value: str) -> Floats:
        return evidence[value].to_numpy() / max(evidence[value].to_numpy()[whole].sum(), 1)

    return pa.table(
        {
            "frame": evidence["frame"],
            "error_rate": np.maximum((1 - share("takers")) * share("count"), LEAST_ERROR_RATE),
            "adjunct_rate": np.clip(ADJUNCT_MARGIN * share("votes") ** 2, *ADJUNCT_RATES),
        }
    )


def _rate(rates: pa.Table, column: str, of: pa.ChunkedArray) -> Floats:
    row = lookup(pa.table({"frame": of}), rates, ["frame"])
    return pick(rates[column].to_numpy(), row, LEAST_ERROR_RATE)


def _is_significant(count: Ints, total: Ints, rate: Floats, settings: FrameSettings) -> Flags:
    """Whether `count` or more of `total` is unlikely at this rate."""
    from scipy.special import betainc

    return betainc(count, total - count + 1, rate) <= settings.significance


def _passes(rows: pa.Table, total: Ints, rates: pa.Table, settings: FrameSettings) -> Flags:
    count = rows["count"].to_numpy()
    if settings.filter == "binomial":
        return _is_significant(count, total, _rate(rates, "error_rate", rows["frame"]), settings)
    return count / total >= (0.0 if settings.filter == "none" else settings.threshold)


def _passed_trials(trials: Trials, frequencies: pa.Table, rates: pa.Table, settings: FrameSettings) -> Flags:
    tested = sum_by(trials.table, PAIR)
    test = lookup(trials.table, tested, PAIR)
    passed = _passes(tested, _verb_totals(tested, frequencies), rates, settings)[test]
    if settings.filter == "adjunct":
        count, pps = tested["count"].to_numpy()[test], np.flatnonzero(passed & (trials.bit > 0))
        rate = _rate(rates, "adjunct_rate", trials.table["prep"].take(pps))
        passed[pps] = _is_significant(count[pps], count[trials.core[pps]], rate, settings)
    return passed


@dataclass(frozen=True)
class Folding:
    """The filter's decisions for some verbs."""

    frames: pa.Table  # the lexicon's table
    unfolded: pa.Table  # verb and frame, before folding
    folded: pa.DictionaryArray  # by row of `unfolded`
    adjuncts: pa.Table  # verb, frame before folding, prep

    def relabelled(self, rows: pa.Table) -> pa.Table:
        """The rows under their folded frames. An adjunct's noun moves to the frame `*`."""
        pair = lookup(rows, self.unfolded, PAIR)
        frame = text(pick(codes(self.folded), pair, -1), self.folded.dictionary)
        is_adjunct = is_in(rows["slot"], "pp") & (lookup(rows, self.adjuncts, [*PAIR, "prep"]) >= 0)
        return with_columns(rows, frame=replaced(frame, is_adjunct | (pair < 0), ALL_FRAMES))

    def apply(self, tuples: pa.Table) -> pa.Table:
        """The lexicon's `counts`."""
        return sum_by(self.relabelled(tuples), KEYS)


def filter_frames(frequencies: pa.Table, rates: pa.Table, settings: FrameSettings) -> Folding:
    """Test each PP alone, fold the clauses onto the PPs that pass, then test the frames that result."""
    trials = Trials.of(frequencies)
    passed = _passed_trials(trials, frequencies, rates, settings)
    folded = trials.folded(passed)

    frames = sum_by(with_columns(frequencies, frame=folded), PAIR, ["count", "passive"])
    total, names = _verb_totals(frames, frequencies), encoded(frames["frame"])
    # A frame with one PP has passed already.
    has_one_pp = Words(names.dictionary).n_pps == 1
    frames = with_columns(
        frames,
        relative_frequency=frames["count"].to_numpy() / total,
        accepted=has_one_pp[codes(names)] | _passes(frames, total, rates, settings),
    )

    failed = np.flatnonzero((trials.bit > 0) & ~passed)
    adjuncts = with_columns(
        frequencies.select(PAIR).take(trials.row[failed]), prep=trials.table["prep"].take(failed)
    )
    return Folding(frames, frequencies.select(PAIR), folded, adjuncts)
