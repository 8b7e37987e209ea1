"""Each verb's alternations, with the evidence for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from selpref.columns import is_in
from selpref.compare.settings import Side
from selpref.compare.wording import describe
from selpref.grouping import lookup
from selpref.lexicon.api import Lexicon
from selpref.present.concepts import Concepts
from selpref.present.contrasts import contrasts
from selpref.present.fillers import Fillers, values
from selpref.present.records import Alternation, Reason, side_title
from selpref.tuples import GROUP

KEY = ("verb", "alternation", "prep")
MEASURES = {
    "cosine": "the two slots' classes have a cosine of {:.2f}",
    "euclidean": "the two slots' classes are {:.2f} apart (Euclidean)",
    "l1": "the two slots' classes are {:.2f} apart (L1)",
    "skew": "the two slots' classes have a skew divergence of {:.2f}",
    "lemma_overlap": "the two slots' nouns overlap by {:.0%}",
    "mdl_gain": "one model for both slots has an MDL gain of {:+,.0f} bits",
}
WORTH_A_LOOK = 0.2  # a rejected alternation this probable is drawn even if it has no `similarities`


def alternations(
    concepts: Concepts, verbs: Sequence[str], counts: pa.Table, examples: pa.Table
) -> dict[str, list[Alternation]]:
    """By verb: the accepted first, of those the ones that the corpus shows, then the likeliest."""
    lexicon = concepts.lexicon
    settings = lexicon.manifest["settings"]
    decisions = lexicon.table("alternations", verb=verbs)
    measured = lexicon.table("similarities", verb=verbs, base_cut=settings["compare"]["base_cut"])
    is_measured = lookup(decisions, measured, KEY) >= 0
    is_drawn = (
        is_measured
        | decisions["participates"].to_numpy()
        | (decisions["probability"].to_numpy() >= WORTH_A_LOOK)
    )
    reasons = _measures(measured, settings["compare"]) | _cues(lexicon, verbs, decisions.filter(is_drawn))

    found: dict[str, list[Alternation]] = defaultdict(list)
    owners, sides = [], []
    columns = values(decisions, [*KEY, "probability", "participates", "basis"])
    for drawn, verb, name, prep, probability, participates, basis in zip(
        is_drawn.tolist(), *columns, strict=True
    ):
        own_reasons = reasons.get((verb, name, prep), [])
        alternation = Alternation(name, prep, probability, participates, basis, own_reasons, [], [])
        found[verb].append(alternation)
        for switch in settings["alternations"][name]["switches"] if drawn else ():
            owners.append(alternation)
            sides += [(verb, *_side(written, prep)) for written in switch]

    if sides:
        wanted = pa.table(list(zip(*sides, strict=True)), GROUP)
        fillers = Fillers(concepts, counts.filter(lookup(counts, wanted, GROUP) >= 0), examples)
        pairs = lookup(wanted, fillers.groups, GROUP).reshape(-1, 2)
        occurring = np.flatnonzero((pairs >= 0).all(axis=1))
        for at, contrast in zip(occurring, contrasts(fillers, pairs[occurring]), strict=True):
            owners[at].contrasts.append(contrast)
        for at in np.flatnonzero(pairs.ravel() < 0):
            if not (owner := owners[at // 2]).contrasts:
                owner.unseen.append(side_title(*sides[at][1:]))
    for own in found.values():
        own.sort(key=_rank)
    return found


_side = cache(Side.parse)


def _rank(one: Alternation) -> tuple[bool, bool, float, int, str]:
    support = sum(min(side.count for side in contrast.sides) for contrast in one.contrasts)
    return not one.participates, not support, -one.probability, -support, one.title


def _measures(measured: pa.Table, settings: dict[str, Any]) -> dict[tuple[str, ...], list[Reason]]:
    """The measure that a thesis's method decides by, then two that are easy to read."""
    deciding = "mdl_gain" if settings["method"] == "mdl" else settings["measure"]
    names = dict.fromkeys([deciding, "lemma_overlap", "mdl_gain"])
    return {
        tuple(row[key] for key in KEY): [
            Reason(MEASURES[name].format(row[name]), None) for name in names if row[name] is not None
        ]
        for row in measured.to_pylist()
    }


def _cues(lexicon: Lexicon, verbs: Sequence[str], drawn: pa.Table) -> dict[tuple[str, ...], list[Reason]]:
    """The evidence that was weighed for these decisions."""
    cues = lexicon.table("evidence", verb=verbs)
    cues = cues.filter(lookup(cues, drawn, KEY) >= 0)
    cues = cues.take(np.lexsort((-np.abs(cues["bits"].to_numpy()), is_in(cues["cue"], "baseline"))))
    found = defaultdict(list)
    for *key, cue, value, bits in zip(*values(cues, [*KEY, "cue", "value", "bits"]), strict=True):
        found[tuple(key)].append(Reason(describe(cue, value), bits))
    return found
