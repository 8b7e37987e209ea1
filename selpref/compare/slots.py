"""The data of the slots that alternations name, for some verbs."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from selpref.arrays import Flags, Floats, Ints, pick
from selpref.columns import codes, position_in, ranked, with_columns
from selpref.compare.measures import ROOT_CUT_DEPTH, Sparse
from selpref.compare.switches import SIDE, Switches
from selpref.cuts.arrays import Samples
from selpref.fit.models import Fitter, group_samples, select_samples
from selpref.fit.priors import Prior
from selpref.grouping import lookup, sum_by


class SlotData:
    """A *group* here is a verb's side, numbered `verb * n_sides + side`; -1 stands for none.

    `rows` has the columns of a group, `noun`, `filler` and `count`. `frames` is the lexicon's table.
    """

    def __init__(self, rows: pa.Table, frames: pa.Table, switches: Switches, fitter: Fitter) -> None:
        self.fitter, self.switches, self.frames = fitter, switches, frames
        totals = sum_by(frames, ["verb"])
        self.verbs = totals["verb"].combine_chunks().dictionary_decode()
        self.n_clauses = totals["count"].to_numpy()
        self.n_groups = len(self.verbs) * len(switches.sides)
        self.rows = with_columns(rows, group=self._group_of(rows))

        keys, self.by_filler = group_samples(rows.filter(rows["filler"].to_numpy() >= 0))
        self.sample_of = np.full(self.n_groups + 1, -1)
        self.sample_of[self._group_of(keys)] = np.arange(len(keys))

    def _group_of(self, rows: pa.Table) -> Ints:
        verb = position_in(rows["verb"], self.verbs).astype(np.int64)
        return verb * len(self.switches.sides) + lookup(rows, self.switches.sides, SIDE)

    def verbs_by_switches(self) -> tuple[Ints, Ints]:
        """Each verb that has a sample large enough for a model, with each switch."""
        verb = np.unique(
            np.flatnonzero(self.size(np.arange(self.n_groups)) >= self.fitter.settings.min_count)
            // len(self.switches.sides)
        )
        return np.repeat(verb, len(self.switches.case)), np.tile(
            np.arange(len(self.switches.case)), len(verb)
        )

    def groups(self, verb: Ints, side: Ints | int) -> Ints:
        return np.where(side >= 0, verb * len(self.switches.sides) + side, -1)

    def size(self, group: Ints) -> Floats:
        """How many of each group's tuples can be classified."""
        return pick(self.by_filler.size, self.sample_of[group], 0)

    def has_model(self, group: Ints) -> Flags:
        return self.frame_value("accepted", group) & (self.size(group) >= self.fitter.settings.min_count)

    def frame_value(self, column: str, group: Ints) -> NDArray[Any]:
        """A column of `frames` for each group's frame; 0 where the verb never has it."""
        return pick(self.frames[column].to_numpy(), self._frame_row[group], 0)

    @cached_property
    def _frame_row(self) -> Ints:
        side_frames = ranked(self.switches.sides["frame"])
        frame = position_in(self.frames["frame"], side_frames.dictionary)
        row = np.full((len(self.verbs), len(side_frames.dictionary) + 1), -1)
        row[position_in(self.frames["verb"], self.verbs), frame] = np.arange(len(self.frames))
        return np.append(row[:, codes(side_frames)].ravel(), -1)

    @cached_property
    def lemmas(self) -> Sparse:
        """By group, the count of each noun, classified or not."""
        rows = sum_by(self.rows, ["group", "noun"])
        return Sparse(rows["group"].to_numpy(), codes(rows["noun"]), np.rint(rows["count"].to_numpy()))

    def samples(self, *groups: Ints) -> Samples:
        """The sample of each group. Given several arrays of groups, their samples pooled."""
        single = select_samples(self.by_filler, self.sample_of[np.column_stack(groups).ravel()])
        return Samples.of(single.offsets[: -1 : len(groups)], single.filler, single.count)

    def ptcms(self, group: Ints, any_prior: Prior) -> tuple[Sparse, Floats]:
        """By group, its `ptcm` and its cost. A class above the root base cut is given as its descendants on it."""
        distinct, position = np.unique(group, return_inverse=True)
        samples = self.samples(distinct)
        cuts = self.fitter.search(samples, "ptcm", any_prior, ROOT_CUT_DEPTH)
        classes = Sparse(cuts.group, cuts.node, cuts.count / samples.size[cuts.group])
        return classes.take(position), cuts.cost[position]
