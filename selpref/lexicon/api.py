"""`selpref.open` and what it returns."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

import msgspec
import pyarrow as pa

from selpref.errors import InputError, did_you_mean
from selpref.fit.criteria import MODELS
from selpref.lexicon.store import Store
from selpref.predict.queries import Words, query_table
from selpref.taxonomy import Taxonomy
from selpref.taxonomy.tree import REST, Tree, build_tree
from selpref.tuples import ALL_FRAMES, SLOTS

if TYPE_CHECKING:
    import pandas as pd

    from selpref.arrays import Floats
    from selpref.predict.predictor import Explanation, Predictor


def open(location: str | os.PathLike[str], run: int = -1) -> Lexicon:
    """The lexicon in a folder, or at a URI of one of Arrow's file systems. No JVM is started.

    `run` is a run's number, or -1 for the current run and -2 for the one before it.
    """
    return Lexicon(Store(location, run))


class Lexicon:
    """One whole run of `selpref run`: the one that was current when it was opened."""

    def __init__(self, store: Store) -> None:
        self.store = store

    def __repr__(self) -> str:
        return f"<Lexicon {self.store.location}: {self.store.manifest.summary['verbs']:,} verbs>"

    def _repr_html_(self) -> str:
        facts = {"location": self.store.location, "taxonomy": self.store.manifest.taxonomy.name}
        facts |= {what: f"{count:,}" for what, count in self.store.manifest.summary.items()}
        facts["tables"] = ", ".join(self.store.manifest.tables)
        rows = (f"<tr><th>{escape(what)}</th><td>{escape(fact)}</td></tr>" for what, fact in facts.items())
        return f"<table>{''.join(rows)}</table>"

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """The run's settings, taxonomy, input files, tables, and the count of all that it dropped."""
        return msgspec.to_builtins(self.store.manifest)

    @property
    def taxonomy(self) -> Taxonomy:
        return self.store.taxonomy

    @cached_property
    def tree(self) -> Tree:
        """The tree that the column `node` refers to."""
        return build_tree(self.taxonomy, self.store.manifest.settings["fit"]["parents"])

    @property
    def models(self) -> list[str]:
        """The kinds of model that were fitted, the default first."""
        return [model for model in MODELS if model in self.store.manifest.settings["fit"]["models"]]

    def path(self, name: str) -> str:
        """A table's folder of Parquet files, for `spark.read.parquet`, DuckDB or pandas."""
        return self.store.path(name)

    def table(
        self, name: str, columns: Sequence[str] | None = None, **wanted: str | Sequence[str]
    ) -> pa.Table:
        """A table, or the rows of it that have the wanted values: `table("frames", verb="eat")`."""
        return self.store.read(name, columns, **wanted)

    def cut(
        self, verb: str, slot: str, prep: str = "", frame: str = ALL_FRAMES, model: str | None = None
    ) -> pd.DataFrame:
        """One model's rows of `classes`, the most preferred first; no rows if the group has no model.

        `synset` is the concept without `REST:`, as NLTK's `wordnet.synset` takes it.
        """
        model = model or self.models[0]
        if slot not in SLOTS:
            raise InputError(f"There is no slot {slot!r}. The slots are {', '.join(SLOTS)}.")
        if (slot == "pp") != bool(prep):
            raise InputError("The slot pp needs a preposition, and no other slot has one.")
        if model not in self.models:
            raise InputError(f"The lexicon has no {model!r} models.{did_you_mean(model, self.models)}")
        verb, prep = ("_".join(word.lower().split()) for word in (verb, prep))
        classes = self.table("classes", verb=verb, slot=slot, prep=prep, frame=frame, model=model)
        rows = classes.sort_by([(MODELS[model].ranked_by, "descending"), ("node", "ascending")]).to_pandas()
        return rows.assign(synset=rows["concept"].str.removeprefix(REST))

    def similar(self, verb: str, slot: str = "obj") -> pd.DataFrame:
        """The verb's rows of `neighbours` for one slot, the nearest first."""
        query = query_table([verb], [slot], [""], None).to_pylist()[0]
        near = self.table("neighbours", verb=query["verb"], slot=query["slot"])
        return near.sort_by([("similarity", "descending"), ("neighbour", "ascending")]).to_pandas()

    def score(self, verbs: Words, slots: Words, nouns: Words, preps: Words | None = None) -> Floats:
        """log2 p(noun | verb, slot) for each tuple; NaN for a noun that neither taxonomy nor corpus has.

        An unseen verb gets the slot's prior. The slot `pp` without a preposition pools them all.

        >>> lexicon.score(["drink", "drink"], ["obj", "obj"], ["tea", "table"])
        """
        return self._predictor.score(query_table(verbs, slots, nouns, preps))

    def disambiguate(
        self, verbs: Words, slots: Words, nouns: Words, preps: Words | None = None
    ) -> list[str | None]:
        """The likeliest of each noun's own senses, such as `"port.n.02"`; None for a noun that has none."""
        return self._predictor.disambiguate(query_table(verbs, slots, nouns, preps))

    def explain(self, verb: str, slot: str, noun: str, prep: str = "") -> Explanation | None:
        """The parts of one tuple's score; None where `score` gives NaN."""
        return self._predictor.explain(query_table([verb], [slot], [noun], [prep]))

    @cached_property
    def _predictor(self) -> Predictor:
        from selpref.predict.predictor import Predictor

        return Predictor(self.tree, self.store.coded)
