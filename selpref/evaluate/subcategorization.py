"""The accepted frames against a gold subcategorization lexicon."""

from __future__ import annotations

from collections import Counter

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints, joint_key, pick, run_index, run_starts
from selpref.columns import codes, concat, encoded, is_in, text, with_columns
from selpref.evaluate.bootstrap import Bootstrap, ratio
from selpref.evaluate.frame_notation import PP, gold_frame, without_prepositions
from selpref.evaluate.gold import GoldFile, GoldPath, distinct
from selpref.evaluate.results import Figure, Result, Section
from selpref.grouping import lookup, sum_by
from selpref.lexicon.api import Lexicon

PAIR = ("verb", "frame")
USUAL_FRAMES = ("NP V", "NP V NP")


def frames(lexicon: Lexicon, gold: GoldPath, encoding: str = "utf-8") -> Result:
    """One section, `frames`, whose items are verbs. Precision and recall count (verb, frame) pairs."""
    file = GoldFile(gold, PAIR, ["relative_frequency"], encoding)
    has_frequencies = not is_in(file.cells["relative_frequency"], "").all()
    frequency = file.numbers("relative_frequency") if has_frequencies else np.ones(len(file.cells))
    file.refuse(frequency < 0, "relative_frequency", "the relative_frequency {} is negative")
    written = file.converted("frame", gold_frame)
    listed = pa.table({"verb": file.words("verb"), "frame": written, "frequency": frequency})
    listed = listed.filter((written != "") & (frequency > 0))
    skipped = {"frame with a particle, which is another verb's": (written == "").sum()}
    skipped["frequency of zero"] = ((written != "") & (frequency == 0)).sum()

    verbs = distinct(listed["verb"])
    found = lexicon.table("frames", [*PAIR, "count", "accepted"], verb=verbs)
    found = with_columns(found, accepted=found["accepted"].cast(pa.int64()))
    if any(PP in frame.split() for frame in distinct(listed["frame"])):
        listed, found = _without_prepositions(listed), _without_prepositions(found)
    totals = sum_by(found, ["verb"])
    enough = totals["count"].to_numpy() >= lexicon.manifest["settings"]["fit"]["min_count"]
    covered = distinct(totals["verb"].filter(enough))

    section = _scored(_aligned(listed, found, covered), has_frequencies)
    section.items, section.covered = len(verbs), len(covered)
    section.details["not covered"] = sorted({*verbs} - {*covered})
    return Result("frames", {"frames": section}, skipped)


def _without_prepositions(rows: pa.Table) -> pa.Table:
    frames = encoded(rows["frame"])
    bare = [without_prepositions(frame) for frame in frames.dictionary.to_pylist()]
    return with_columns(rows, frame=text(codes(frames), bare).cast(pa.string()))


def _aligned(listed: pa.Table, found: pa.Table, verbs: list[str]) -> pa.Table:
    """Each frame of these verbs that either side or the baseline has, sorted by verb."""
    usual = {"verb": np.repeat(verbs, len(USUAL_FRAMES)).tolist(), "frame": list(USUAL_FRAMES) * len(verbs)}
    pairs = concat([listed.select(PAIR), found.select(PAIR), pa.table(usual)])
    pairs = sum_by(pairs.filter(is_in(pairs["verb"], *verbs)), PAIR, ())
    for side in (sum_by(listed, PAIR, ["frequency"]), sum_by(found, PAIR, ["count", "accepted"])):
        row = lookup(pairs, side, PAIR)
        values = side.drop_columns(PAIR).column_names
        pairs = with_columns(pairs, **{name: pick(side[name].to_numpy(), row, 0) for name in values})
    return pairs


def _scored(pairs: pa.Table, has_frequencies: bool) -> Section:
    bootstrap = Bootstrap(pairs["verb"])
    frequency, count = pairs["frequency"].to_numpy(), pairs["count"].to_numpy()
    is_gold, accepted = frequency > 0, pairs["accepted"].to_numpy() > 0

    def f_measure(chosen: Flags) -> Figure:
        both, each = bootstrap.total(chosen & is_gold), bootstrap.total(chosen) + bootstrap.total(is_gold)
        return bootstrap.figure(ratio(2 * both, each), chosen | is_gold)

    figures = {
        "precision": bootstrap.mean(is_gold, accepted),
        "recall": bootstrap.mean(accepted, is_gold),
        "F": f_measure(accepted),
    }
    if has_frequencies:
        ranked = np.flatnonzero(is_gold | accepted)
        starts = run_starts(codes(pairs["verb"])[ranked])
        correlation = np.full(len(pairs), np.nan)  # a verb's stands at its first pair
        correlation[ranked[starts]] = _rank_correlations(starts, frequency[ranked], count[ranked])
        figures["rank correlation"] = bootstrap.mean(correlation, ~np.isnan(correlation))
    baselines = {
        "F, every frame seen": f_measure(count > 0),
        f"F, {' and '.join(USUAL_FRAMES)} for every verb": f_measure(is_in(pairs["frame"], *USUAL_FRAMES)),
    }

    def commonest(wrong: Flags) -> list[str]:
        return [
            f"{frame}: {n}" for frame, n in Counter(pairs["frame"].filter(wrong).to_pylist()).most_common()
        ]

    details = {"wrongly accepted": commonest(accepted & ~is_gold), "missed": commonest(is_gold & ~accepted)}
    return Section(0, 0, figures, baselines, {**details})


def _rank_correlations(starts: Ints, first: Floats, second: Floats) -> Floats:
    """Spearman's correlation within each run of rows; NaN where a side is constant."""
    run = run_index(starts, len(first))
    middle = starts + np.diff(starts, append=len(first)) / 2

    def centred_ranks(values: Floats) -> Floats:
        key = joint_key([run, np.unique(values.round(12), return_inverse=True)[1]])
        _, tie, tied = np.unique(key, return_inverse=True, return_counts=True)
        return (np.cumsum(tied) - tied / 2)[tie] - middle[run]

    x, y = centred_ranks(first), centred_ranks(second)
    xy, xx, yy = (np.add.reduceat(product, starts) for product in (x * y, x * x, y * y))
    return ratio(xy, np.sqrt(xx * yy))
