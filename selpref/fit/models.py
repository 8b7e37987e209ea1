"""Tree cut models for many groups at once, as the tables `models` and `classes`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, run_starts, spans
from selpref.columns import codes, concat, constant, is_in, with_columns
from selpref.cuts.arrays import Criteria, Cuts, Samples, Shape, Spread
from selpref.fit.criteria import MODELS
from selpref.fit.priors import Prior, fit_priors
from selpref.fit.senses import Senses, spread_over
from selpref.fit.settings import FitSettings, Model
from selpref.grouping import sort_by, sum_by
from selpref.taxonomy.tree import Tree
from selpref.tuples import GROUP

Result = TypeVar("Result")


@dataclass(frozen=True)
class Fitter:
    """All that the search needs beside a group's own counts. It is what Spark broadcasts."""

    settings: FitSettings
    tree: Tree
    senses: Senses
    shares: Floats  # by sense
    priors: dict[str, Prior]

    @cached_property
    def spread(self) -> Spread:
        return spread_over(self.tree, self.senses, self.shares)

    def once(self, work: Callable[..., Result], *arguments: Hashable) -> Result:
        """`work(self, *arguments)`, kept, since a worker fits many shards with one fitter."""
        known = vars(self).setdefault("_known", {})
        if (work, arguments) not in known:
            known[work, arguments] = work(self, *arguments)
        return known[work, arguments]

    def with_priors(self, totals: pa.Table) -> Fitter:
        """This fitter, with the priors of these `slot_totals`."""
        return replace(self, priors=fit_priors(self.tree, self.spread, totals, self.settings.min_prior))

    def search(self, samples: Samples, model: Model, prior: Prior, least_depth: int = 0) -> Cuts:
        return self.search_each(samples, [model], prior, least_depth)[0]

    def search_each(
        self, samples: Samples, models: Sequence[Model], prior: Prior, least_depth: int = 0
    ) -> list[Cuts]:
        from selpref.cuts.search import search

        settings = self.settings
        criteria = Criteria.of(
            [MODELS[model].criterion(self.tree, prior, settings) for model in models],
            slot_count=prior.count,
            slot_size=prior.size,
            weight=float(settings.weight),
            min_probability=float(settings.min_probability),
            sparse=settings.parameter_code == "sparse",
            prune=settings.leaves == "prune",
        )
        return search(Shape.of(self.tree), self.spread, samples, criteria, least_depth)

    def groups_by_slot(self, rows: pa.Table) -> Iterator[tuple[pa.Table, Samples, Prior]]:
        """For each slot, the keys and samples of its groups that reach `min_count`.

        `rows` has the columns of a group, `filler` and `count`.
        """
        for slot, prior in self.priors.items():
            keys, samples = group_samples(rows.filter(is_in(rows["slot"], slot)))
            chosen = np.flatnonzero(samples.size >= self.settings.min_count)
            if len(chosen):
                yield keys.take(chosen), select_samples(samples, chosen), prior

    def fit(self, rows: pa.Table) -> Iterator[tuple[str, pa.Table]]:
        """The tables `models` and `classes`, sorted by verb; nothing if no group reaches `min_count`."""
        described = [
            self._describe(keys, samples, model, cuts, prior)
            for keys, samples, prior in self.groups_by_slot(rows)
            for model, cuts in zip(
                self.settings.models, self.search_each(samples, self.settings.models, prior), strict=True
            )
        ]
        if described:
            models, classes = zip(*described, strict=True)
            yield "models", sort_by(concat(models), [*GROUP, "model"])[0]
            yield "classes", sort_by(concat(classes), [*GROUP, "model", "node"])[0]

    def _describe(
        self, keys: pa.Table, samples: Samples, model: Model, cuts: Cuts, prior: Prior
    ) -> tuple[pa.Table, pa.Table]:
        from selpref.cuts.likelihood import signed_ratios

        size = samples.size[cuts.group]
        probability = cuts.count / size
        association = probability / prior.probability[cuts.node]
        keys = with_columns(keys, model=constant(model, len(keys)))
        models = with_columns(
            keys,
            sample_size=samples.size.astype(np.int64),
            n_classes=cuts.n_classes,
            description_length=cuts.cost,
            strength=prior.strength(cuts, samples),
        )
        classes = with_columns(
            keys.take(cuts.group),
            concept=self.tree.names(cuts.node),
            count=cuts.count,
            probability=probability,
            association=association,
            llr=signed_ratios(cuts.count, size, prior.count[cuts.node] - cuts.count, prior.size - size),
            node=cuts.node,
        )
        return models, classes


def group_samples(rows: pa.Table) -> tuple[pa.Table, Samples]:
    """Each group's key and its sample, sorted."""
    rows = sum_by(rows, [*GROUP, "filler"])
    starts = run_starts(*(codes(rows[key]) for key in GROUP))
    return rows.select(GROUP).take(starts), Samples.of(
        starts, rows["filler"].to_numpy(), rows["count"].to_numpy()
    )


def select_samples(samples: Samples, groups: Ints) -> Samples:
    lengths = np.diff(samples.offsets)[groups]
    _, rows = spans(samples.offsets[groups], lengths)
    return Samples.of(np.cumsum(lengths) - lengths, samples.filler[rows], samples.count[rows])
