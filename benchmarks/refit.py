"""Lexicons of the papers' methods, made in this process and only for the verbs asked for.

An experiment needs dozens of settings over the same counts, and a Spark job for each would take an hour.
The functions that extract, fit and compare are those that `selpref run` calls.
"""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import msgspec
import numpy as np
import pyarrow as pa

from selpref.columns import concat, decoded, is_in
from selpref.compare.decisions import decide
from selpref.compare.similarities import prior_for_gain, similarities
from selpref.compare.slots import SlotData
from selpref.compare.switches import SIDE, Switches
from selpref.fit import shards
from selpref.fit.criteria import MODELS
from selpref.fit.models import Fitter
from selpref.fit.priors import slot_totals
from selpref.fit.second_pass import disambiguated
from selpref.fit.senses import Senses, starting_shares
from selpref.formats.pieces import read_file
from selpref.formats.reader import Context
from selpref.formats.reports import PieceReport
from selpref.frames.filter import error_rates, filter_frames, frame_evidence
from selpref.grouping import lookup, sum_by
from selpref.settings import Settings
from selpref.taxonomy import wordnet
from selpref.taxonomy.tree import Tree, build_tree
from selpref.tuples import GROUP, KEYS, SCHEMA


def extracted(name: str, content: bytes, settings: Settings) -> tuple[list[pa.Table], int]:
    """A file's tuples and clauses, and its number of tokens."""
    report = PieceReport(name)
    tables = read_file(io.BytesIO(content), Context(wordnet(), settings.input, settings.extract), report)
    tuples = [table.select(SCHEMA.names) for table in tables if "count" in table.column_names]
    if report.error:
        raise SystemExit(f"{name}: {report.error}")
    return tuples, report.met.tokens


@cache
def tree_of(parents: Any) -> Tree:
    return build_tree(wordnet(), parents)


class Corpus:
    """Some text's counts, with the frames filtered."""

    def __init__(self, tables: Iterable[pa.Table], settings: Settings) -> None:
        shard = shards.Shard(sum_by(concat(tables), KEYS))
        rates = error_rates(frame_evidence(shard.frequencies, settings.frames))
        folding = filter_frames(shard.frequencies, rates, settings.frames)
        self.frames, self.counts = folding.frames, folding.apply(shard.tuples)
        self.rows = shards.with_fillers(self.counts, wordnet()).select([*GROUP, "noun", "filler", "count"])
        self._learned: dict[tuple[object, ...], tuple[Fitter, pa.Table]] = {}

    def learned(self, settings: Settings) -> tuple[Fitter, pa.Table]:
        """The fitter with its priors, and the rows after any second pass over the senses."""
        fit = settings.fit
        key = (fit,) if fit.has_second_pass else (fit.parents, fit.wsd, fit.min_prior)
        if key not in self._learned:
            senses, rows = Senses(wordnet()), self.rows
            fitter = Fitter(fit, tree_of(fit.parents), senses, starting_shares(senses, fit), {})
            fitter = fitter.with_priors(slot_totals(rows))
            if fit.has_second_pass:
                rows = disambiguated(rows, fitter)
                fitter = fitter.with_priors(slot_totals(rows))
            self._learned[key] = fitter, rows
        fitter, rows = self._learned[key]
        return replace(fitter, settings=fit), rows


class Refitted:
    """As much of a `Lexicon` as the papers' experiments read. Each table is made when it is first wanted.

    `alternations` has only the candidates, the verbs with a model of both slots, as the thesis's samples do.
    """

    def __init__(self, corpus: Corpus, settings: Settings, verbs: Sequence[str]) -> None:
        self.corpus, self.settings, self.taxonomy = corpus, settings, wordnet()
        self.manifest = {"settings": msgspec.to_builtins(settings)}
        self.models = [model for model in MODELS if model in settings.fit.models]
        self._fitter, self._all_rows = corpus.learned(settings)
        self.tree = self._fitter.tree
        self._rows = self._all_rows.filter(is_in(self._all_rows["verb"], *verbs))
        self._frames = corpus.frames.filter(is_in(corpus.frames["verb"], *verbs))

    def table(self, name: str, columns: Sequence[str] | None = None, **wanted: Any) -> pa.Table:
        if name == "counts":
            table = self.corpus.counts
        else:
            table = (self._fitted if name in ("models", "classes") else self._compared)[name]
        keep = np.ones(len(table), bool)
        for column, value in wanted.items():
            keep &= is_in(table[column], *([value] if isinstance(value, str) else value))
        return decoded(table.select(columns or table.column_names).filter(keep))

    @cached_property
    def _fitted(self) -> dict[str, pa.Table]:
        rows = shards.modelled(shards.classified(self._rows).drop_columns("noun"), self._frames)
        return dict(self._fitter.fit(rows.filter(is_in(rows["frame"], "*", "NP V NP"))))

    @cached_property
    def _compared(self) -> dict[str, pa.Table]:
        fitter, settings = self._fitter, self.settings
        prior = prior_for_gain(fitter, slot_totals(self._all_rows), settings.compare)
        switches = Switches(settings.alternations)
        sides = self._rows.filter(lookup(self._rows, switches.sides, SIDE) >= 0)
        measured = similarities(SlotData(sides, self._frames, switches, fitter), prior, settings.compare)
        return {
            "frames": self._frames,
            "verbs": sum_by(self._frames, ["verb"]).rename_columns(["verb", "clauses"]),
            "similarities": measured,
            "alternations": decide(measured, settings.alternations, settings.compare),
        }
