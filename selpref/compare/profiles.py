"""A few sums for each verb and side, taken before the frame filter folds anything."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags, Floats, Ints, pick, run_starts, spans
from selpref.columns import codes, compact, concat, is_in, position_in, ranked, with_columns
from selpref.compare.switches import Switches
from selpref.extract.pronouns import CLASSLESS, PERSON, PERSONAL
from selpref.fit.models import Fitter
from selpref.fit.senses import fillers
from selpref.fit.shards import Shard
from selpref.frames.trials import PP
from selpref.grouping import lookup, sum_by
from selpref.tuples import GROUP

ANIMATE = (PERSON, "social_group.n.01", "animal.n.01")
CONCRETE = ("physical_entity.n.01",)
THINGS = tuple(word for word in CLASSLESS if word not in ("they", "them", "themselves", "these", "those"))

CLAUSE_SUMS = ("clauses", "passive")
NOUN_SUMS = ("animate", "inanimate", "concrete", "abstract")
SUMS = (*CLAUSE_SUMS, *NOUN_SUMS)

# A share counts half when it rests on this many clauses, or nouns.
HALF_CLAUSES, HALF_NOUNS = 10, 4


class Share(NamedTuple):
    """By verb, a share, and from 0 to 1 how far the amount of evidence lets it be trusted."""

    value: Floats
    reliability: Floats

    @classmethod
    def of(cls, part: Floats, whole: Floats, half: float) -> Share:
        return cls(np.divide(part, whole, out=np.zeros(len(part)), where=whole > 0), whole / (whole + half))


def profile(shard: Shard, fitter: Fitter, switches: Switches) -> pa.Table:
    """The shard's part of `SUMS` by `verb` and `side`, for the verbs that have `min_count` clauses.

    A side's frame stands for itself with any further PPs. The side after the last is the whole verb.
    """
    totals = sum_by(shard.frequencies, ["verb"], ["count", "passive"])
    totals = totals.filter(totals["count"].to_numpy() >= fitter.settings.min_count)
    nouns, clauses, whole = _noun_sums(shard.tuples, fitter), shard.own(shard.frequencies), shard.own(totals)
    frames = compact(shard.frequencies["frame"]).dictionary
    frame, frames_side = _matches(frames.to_pylist(), switches)

    def with_sides(rows: pa.Table) -> tuple[Ints, Ints]:
        own = position_in(rows["frame"], frames)
        bounds = np.searchsorted(frame, np.arange(-1, len(frames) + 1))
        row, at = spans(bounds[own + 1], np.diff(bounds)[own + 1])
        return row, frames_side[at]

    row, side = with_sides(nouns)
    slots = switches.sides.select(["slot", "prep"])
    is_same_slot = (
        lookup(nouns, slots, slots.column_names)[row] == lookup(slots, slots, slots.column_names)[side]
    )
    parts = [with_columns(nouns.take(row[is_same_slot]), side=side[is_same_slot])]
    row, side = with_sides(clauses)
    parts.append(with_columns(clauses.take(row), side=side, clauses=clauses["count"].take(row)))
    parts.append(with_columns(whole, side=np.full(len(whole), len(switches.sides)), clauses=whole["count"]))

    def with_all_sums(part: pa.Table) -> pa.Table:
        given = {name: part[name].cast(pa.float64()) for name in SUMS if name in part.column_names}
        sums = {**dict.fromkeys(SUMS, np.zeros(len(part))), **given}
        return pa.table({"verb": part["verb"], "side": part["side"], **sums})

    rows = concat(map(with_all_sums, parts))
    return sum_by(rows.filter(lookup(rows, totals, ["verb"]) >= 0), ["verb", "side"], SUMS)


def _matches(frames: list[str], switches: Switches) -> tuple[Ints, Ints]:
    """Each (frame, side) for which the frame is the side's, or that with further PPs. Sorted."""
    written = pa.array([f" {frame} " for frame in frames], pa.string())
    cores = pc.replace_substring_regex(written, r" PP\.\S+", "")

    @cache
    def having(frame: str) -> Ints:
        pps = [word for word in frame.split() if word.startswith(PP)]
        core = " ".join(word for word in frame.split() if word not in pps)
        found = np.flatnonzero(pc.equal(cores, f" {core} "))
        for pp in pps:
            found = found[np.flatnonzero(pc.match_substring(written.take(found), f" {pp} "))]
        return found

    is_match = np.zeros((len(frames), len(switches.sides)), bool)
    for side, frame in enumerate(switches.sides["frame"].to_pylist()):
        is_match[having(frame), side] = True
    frame_of, side_of = np.nonzero(is_match)
    return frame_of, side_of


def _noun_sums(tuples: pa.Table, fitter: Fitter) -> pa.Table:
    """`NOUN_SUMS` by group, from tuples sorted by group. Pronouns show animacy under any taxonomy."""
    animate, inanimate = fitter.once(_shares_under, ANIMATE)
    filler = fillers(tuples, fitter.tree.taxonomy)
    pronoun = np.where(is_in(tuples["kind"], "pronoun"), position_in(tuples["noun"], PERSONAL + THINGS), -1)
    shares = (
        np.where(pronoun >= 0, pronoun < len(PERSONAL), animate[filler]),
        np.where(pronoun >= 0, pronoun >= len(PERSONAL), inanimate[filler]),
        *(share[filler] for share in fitter.once(_shares_under, CONCRETE)),
    )
    starts, count = run_starts(*(codes(tuples[key]) for key in GROUP)), tuples["count"].to_numpy()
    sums = {
        name: np.add.reduceat(share * count, starts) for name, share in zip(NOUN_SUMS, shares, strict=True)
    }
    return with_columns(tuples.select(GROUP).take(starts), **sums)


def _shares_under(fitter: Fitter, concepts: tuple[str, ...]) -> tuple[Floats, Floats]:
    """By filler, its share under these concepts and elsewhere. Both are 0 for -1, or if the taxonomy has none."""
    tree, spread = fitter.tree, fitter.spread
    is_under: Flags = np.zeros(len(tree), bool)
    for node in np.flatnonzero(pick(is_in(tree.taxonomy.concepts["name"], *concepts), tree.concept, False)):
        is_under[node : tree.end[node]] = True
    under = np.add.reduceat(spread.shares * is_under[spread.leaves], spread.offsets[:-1])
    return np.append(under, 0), np.append(np.maximum(1 - under, 0) * is_under.any(), 0)


class Profiles:
    """The rows of `profile` from all shards, for some verbs."""

    def __init__(self, rows: pa.Table, switches: Switches) -> None:
        verbs = ranked(compact(rows["verb"]))
        self.verbs = verbs.dictionary
        shape = len(switches.sides) + 1, len(self.verbs)
        cell = np.ravel_multi_index((rows["side"].to_numpy(), codes(verbs)), shape)
        self.sums = {
            name: np.bincount(cell, rows[name].to_numpy(), shape[0] * shape[1]).reshape(shape)
            for name in SUMS
        }
        self.n_clauses = self.sums["clauses"][-1]

    def share(self, trait: str, side: int) -> Share:
        """A side's `rate`, `active_rate`, `passive`, `animacy` or `concreteness`."""
        clauses, passive, animate, inanimate, concrete, abstract = (self.sums[name][side] for name in SUMS)
        part, whole, half = {
            "rate": (clauses, self.n_clauses, HALF_CLAUSES),
            "active_rate": (clauses - passive, self.n_clauses, HALF_CLAUSES),
            "passive": (passive, clauses, HALF_CLAUSES),
            "animacy": (animate, animate + inanimate, HALF_NOUNS),
            "concreteness": (concrete, concrete + abstract, HALF_NOUNS),
        }[trait]
        return Share.of(part, whole, half)
