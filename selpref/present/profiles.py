"""The profiles of some verbs: one for the terminal, a few hundred at a time for the site."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from selpref.columns import is_in
from selpref.grouping import lookup
from selpref.lexicon.api import Lexicon
from selpref.present.alternations import alternations
from selpref.present.concepts import Concepts
from selpref.present.fillers import Fillers, in_frame, read_counts, read_examples, values
from selpref.present.queries import chosen_model
from selpref.present.records import Example, Frame, Neighbour, Profile, Slot
from selpref.present.slots import Limits, slots
from selpref.tuples import ALL_FRAMES, SLOTS

SIMILAR_VERBS = 10


def has_examples(lexicon: Lexicon) -> bool:
    return bool(lexicon.manifest["settings"]["extract"]["examples"])


def profiles(
    concepts: Concepts,
    verbs: Sequence[str],
    model: str | None = None,
    frame: str = ALL_FRAMES,
    limits: Limits = Limits(),  # noqa: B008
) -> list[Profile]:
    """One for each of these verbs, which are distinct and in the lexicon. Only their rows are read."""
    lexicon = concepts.lexicon
    model = chosen_model(lexicon, model)
    counts, examples = read_counts(concepts, verbs), read_examples(concepts, verbs)
    fillers = Fillers(concepts, in_frame(counts, frame), in_frame(examples, frame))
    models, classes = (
        lexicon.table(name, verb=verbs, frame=frame, model=model) for name in ("models", "classes")
    )
    own_slots: dict[str, list[Slot]] = defaultdict(list)
    for verb, slot in zip(
        *values(fillers.groups, ["verb"]), slots(fillers, models, classes, limits), strict=True
    ):
        own_slots[verb].append(slot)

    frames, similar = _frames(lexicon, verbs, examples), _similar(lexicon, verbs)
    own_alternations = alternations(concepts, verbs, counts, examples)
    sizes = {row["verb"]: row for row in lexicon.table("verbs", verb=verbs).to_pylist()}
    return [
        Profile(
            verb=verb,
            model=model,
            frame=frame,
            clauses=sizes[verb]["clauses"],
            tuples=sizes[verb]["tuples"],
            frames=frames[verb],
            slots=_in_order(own_slots[verb], frames[verb]),
            alternations=own_alternations[verb],
            similar=similar[verb],
        )
        for verb in verbs
    ]


def _in_order(slots: list[Slot], frames: list[Frame]) -> list[Slot]:
    """Subject, objects, then PPs. Adjuncts that prefer nothing come last, however common they are."""
    complements = {word for frame in frames if frame.accepted for word in frame.frame.split()}

    def rank(slot: Slot) -> tuple[int, int, int]:
        telling = (f"PP.{slot.prep}" in complements) + bool(slot.preferred)
        return SLOTS.index(slot.slot), -telling, -slot.count

    return sorted(slots, key=rank)


def _frames(lexicon: Lexicon, verbs: Sequence[str], examples: pa.Table) -> dict[str, list[Frame]]:
    """The commonest first."""
    frames = lexicon.table("frames", verb=verbs).sort_by([("count", "descending"), ("frame", "ascending")])
    # A sentence that shows the frame's object or PP shows the frame better than one kept for its subject.
    examples = examples.take(np.argsort(is_in(examples["slot"], "subj"), kind="stable"))
    example = lookup(frames, examples, ["verb", "frame"])
    shown = map(Example, *values(examples.take(example[example >= 0]), ["text", "source", "noun"]))
    columns = values(frames, ["frame", "count", "passive", "relative_frequency", "accepted"])
    records = map(Frame, *columns, [next(shown) if row >= 0 else None for row in example.tolist()])
    found = defaultdict(list)
    for verb, frame in zip(*values(frames, ["verb"]), records, strict=True):
        found[verb].append(frame)
    return found


def _similar(lexicon: Lexicon, verbs: Sequence[str]) -> dict[str, dict[str, list[Neighbour]]]:
    rows = lexicon.table("neighbours", verb=verbs)
    rows = rows.sort_by([("slot", "descending"), ("similarity", "descending"), ("neighbour", "ascending")])
    found: dict[str, dict[str, list[Neighbour]]] = defaultdict(dict)
    for verb, slot, *row in zip(*values(rows, ["verb", "slot", "neighbour", "similarity"]), strict=True):
        if len(nearest := found[verb].setdefault(slot, [])) < SIMILAR_VERBS:
            nearest.append(Neighbour(*row))
    return found
