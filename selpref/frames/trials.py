"""Each PP of a clause is tested alone, with the clause's other complements."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags, Ints, run_starts, spans
from selpref.columns import codes, compact, encoded, with_columns

PP = "PP."
MAX_PPS = 30  # further PPs of one clause are adjuncts


class Words:
    """The words of some distinct frames, as parallel arrays sorted by frame."""

    def __init__(self, frames: pa.Array) -> None:
        split = pc.split_pattern(frames, " ")
        self.words, self.frame = split.flatten(), pc.list_parent_indices(split).to_numpy()
        self._lengths = pc.list_value_length(split).to_numpy()
        is_pp = np.flatnonzero(pc.starts_with(self.words, PP).to_numpy(zero_copy_only=False))
        nth = np.arange(len(is_pp)) - np.searchsorted(self.frame[is_pp], self.frame[is_pp])
        self.pps = is_pp[nth < MAX_PPS]
        self.n_pps = np.bincount(self.frame[self.pps], minlength=len(frames))
        self._bit = np.zeros(len(self.words), np.int64)  # 1 << n for a frame's nth PP
        self._bit[is_pp] = 1 << np.minimum(nth, MAX_PPS)

    def keeping(self, frame: Ints, bits: Ints) -> pa.DictionaryArray:
        """Each of these frames with only the PPs of its bits."""
        owner, word = spans((np.cumsum(self._lengths) - self._lengths)[frame], self._lengths[frame])
        kept = (self._bit[word] == 0) | (self._bit[word] & bits[owner] > 0)
        offsets = np.searchsorted(owner[kept], np.arange(len(frame) + 1)).astype(np.int32)
        return encoded(pc.binary_join(pa.ListArray.from_arrays(offsets, self.words.take(word[kept])), " "))


@dataclass(frozen=True)
class Trials:
    """For each row of frequencies, its *core*, the frame without PPs, and then the core with each PP."""

    words: Words
    frame: Ints  # by row: its frame in `words`
    row: Ints  # by trial, as are the rest; sorted
    bit: Ints  # 1 << n for the frame's nth PP; 0 for the core
    table: pa.Table  # verb, frame, prep, count

    @classmethod
    def of(cls, frequencies: pa.Table) -> Trials:
        frames = compact(frequencies["frame"])
        words, frame = Words(frames.dictionary), codes(frames)
        lengths = words.n_pps + 1
        owner, nth = spans(np.zeros_like(lengths), lengths)  # the trials of each distinct frame
        bit = 1 << nth >> 1
        preps = pc.utf8_slice_codeunits(words.words.take(words.pps), len(PP))
        preps = encoded(pa.concat_arrays([pa.array([""]), preps])).take(np.cumsum(nth > 0) * (nth > 0))
        row, trial = spans((np.cumsum(lengths) - lengths)[frame], lengths[frame])
        names = words.keeping(owner, bit)
        table = with_columns(frequencies.take(row), frame=names.take(trial), prep=preps.take(trial))
        return cls(words, frame, row, bit[trial], table)

    @property
    def core(self) -> Ints:
        """By trial, the trial of its core."""
        return run_starts(self.row)[self.row]

    def folded(self, passed: Flags) -> pa.DictionaryArray:
        """By row, its frame with only the PPs whose trials passed."""
        return self.words.keeping(self.frame, np.add.reduceat(self.bit * passed, run_starts(self.row)))
