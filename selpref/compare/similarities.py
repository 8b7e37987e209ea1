"""The table `similarities`: each measure, for the verbs that have both frames of an alternation."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, Ints, run_starts
from selpref.columns import concat, constant, position_in, text, with_columns
from selpref.compare.measures import distances, lemma_overlap, on_root_cut, on_union_cut
from selpref.compare.settings import CompareSettings
from selpref.compare.slots import SlotData
from selpref.compare.switches import Switches
from selpref.fit.models import Fitter
from selpref.fit.priors import Prior, fit_prior
from selpref.grouping import sort_by
from selpref.tuples import SLOTS

KEY = ("verb", "alternation", "prep")
COUNTS = ("first_count", "second_count")
MDL_PRIOR_SLOTS = {"subj": ["subj"], "obj": ["obj"], "obj+subj": ["obj", "subj"], "all": SLOTS}


def prior_for_gain(fitter: Fitter, totals: pa.Table, settings: CompareSettings) -> Prior | None:
    """The one prior under which two slots' costs are compared. None if no noun can be classified."""
    if settings.mdl_model == "ptcm":  # its cost does not depend on the prior
        return next(iter(fitter.priors.values()), None)
    slots = MDL_PRIOR_SLOTS[settings.mdl_prior]
    return fit_prior(fitter.tree, fitter.spread, totals, slots, fitter.settings.min_prior)


def case_keys(verbs: pa.Array, switches: Switches, verb: Ints, case: Ints) -> pa.Table:
    return pa.table({"verb": text(verb, verbs), **{key: switches.cases[key].take(case) for key in KEY[1:]}})


def case_rows(data: SlotData, verb: Ints, switch: Ints, starts: Ints) -> pa.Table:
    """`KEY` and `COUNTS` for each run of one verb's switches of one case."""
    switches = data.switches
    counts = {
        name: np.maximum.reduceat(data.frame_value("count", data.groups(verb, side[switch])), starts)
        for name, side in zip(COUNTS, (switches.first, switches.second), strict=True)
    }
    return with_columns(
        case_keys(data.verbs, switches, verb[starts], switches.case[switch[starts]]), **counts
    )


def similarities(data: SlotData, mdl_prior: Prior, settings: CompareSettings) -> pa.Table:
    """An alternation with several switches has the mean of each measure over those that have models."""
    switches, tree = data.switches, data.fitter.tree
    verb, switch = data.verbs_by_switches()
    screened = data.has_model(data.groups(verb, switches.first[switch]))
    screened &= data.has_model(data.groups(verb, switches.second[switch]))
    verb, switch = verb[screened], switch[screened]
    first, second, contrast, selective = (
        data.groups(verb, side[switch])
        for side in (switches.first, switches.second, switches.contrast, switches.selective)
    )

    def cost(*groups: Ints) -> Floats:
        """The description length of each group's model, or of that of several groups' data pooled."""
        distinct, position = np.unique(np.column_stack(groups), axis=0, return_inverse=True)
        found = data.fitter.search(data.samples(*distinct.T), settings.mdl_model, mdl_prior)
        return found.cost[position.ravel()]

    both, pair = np.concatenate([first, second]), np.arange(len(verb))
    classes, ptcm_cost = data.ptcms(both, mdl_prior)
    p1, p2 = classes.take(pair), classes.take(pair + len(verb))
    cost1, cost2 = (ptcm_cost if settings.mdl_model == "ptcm" else cost(both)).reshape(2, -1)
    contrast_gain = np.full(len(verb), np.nan)
    if settings.skip_similar_slots:
        own = data.has_model(contrast)
        contrast_gain[own] = _gain(cost1[own] + cost(contrast[own]), cost(first[own], contrast[own]))
    shared = {
        "lemma_overlap": lemma_overlap(data.lemmas.take(first), data.lemmas.take(second), len(verb)),
        "mdl_gain": _gain(cost1 + cost2, cost(first, second)),
        "contrast_gain": contrast_gain,
        "strength": _strength(data, selective),
    }
    on_base_cut = {
        "root": (on_root_cut(tree, p1), on_root_cut(tree, p2)),
        "union": (on_union_cut(tree, p1, p2), on_union_cut(tree, p2, p1)),
    }
    starts = run_starts(verb, switches.case[switch])
    cases = case_rows(data, verb, switch, starts)
    parts = []
    for base_cut, (p1, p2) in on_base_cut.items():
        measures = {**distances(p1, p2, len(verb)), **shared}
        means = {name: _known_mean(values, starts) for name, values in measures.items()}
        parts.append(with_columns(cases, base_cut=constant(base_cut, len(cases)), **means))
    return sort_by(concat(parts), [*KEY, "base_cut"])[0]


def _known_mean(values: Floats, starts: Ints) -> pa.Array:
    n_known = np.add.reduceat(~np.isnan(values), starts, dtype=np.int64)
    return pa.array(
        np.add.reduceat(np.nan_to_num(values), starts) / np.maximum(n_known, 1), mask=n_known == 0
    )


def _gain(apart: Floats, pooled: Floats) -> Floats:
    """The bits that pooling saves. NaN where another slot's prior gives some noun no probability at all."""
    return np.subtract(apart, pooled, out=np.full(len(apart), np.nan), where=np.isfinite(apart + pooled))


def _strength(data: SlotData, group: Ints) -> Floats:
    """Resnik's strength of each group's `ptcm`; NaN where it has none."""
    strength = np.full(len(group), np.nan)
    priors = data.fitter.priors
    slot = position_in(data.switches.sides["slot"], list(priors))[group % len(data.switches.sides)]
    for number, prior in enumerate(priors.values()):
        chosen = data.has_model(group) & (slot == number)
        samples = data.samples(group[chosen])
        strength[chosen] = prior.strength(data.fitter.search(samples, "ptcm", prior), samples)
    return strength
