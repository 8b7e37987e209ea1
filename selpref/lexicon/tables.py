"""The tables of a lexicon and their columns."""

from __future__ import annotations

import pyarrow as pa


def _schema(texts: str, **others: pa.DataType) -> pa.Schema:
    return pa.schema([*((name, pa.string()) for name in texts.split()), *others.items()])


_WHOLE, _REAL, _FLAG, _NODE = pa.int64(), pa.float64(), pa.bool_(), pa.int32()
_MEASURES = ("euclidean", "cosine", "l1", "skew", "lemma_overlap", "mdl_gain", "contrast_gain", "strength")
_FRAME_COUNTS = {"first_count": _WHOLE, "second_count": _WHOLE}

SCHEMAS = {
    "verbs": _schema("verb", tuples=_WHOLE, clauses=_WHOLE),
    "counts": _schema("verb frame slot prep noun kind sense", count=_WHOLE),
    "examples": _schema("verb frame slot prep noun kind sense text source", hash=_WHOLE),
    "frames": _schema("verb frame", count=_WHOLE, passive=_WHOLE, relative_frequency=_REAL, accepted=_FLAG),
    "models": _schema(
        "verb frame slot prep model",
        sample_size=_WHOLE,
        n_classes=_WHOLE,
        description_length=_REAL,
        strength=_REAL,
    ),
    "classes": _schema(
        "verb frame slot prep model concept",
        count=_REAL,
        probability=_REAL,
        association=_REAL,
        llr=_REAL,
        node=_NODE,
    ),
    "priors": _schema("slot concept", probability=_REAL, count=_REAL, node=_NODE),
    "similarities": _schema(
        "verb alternation prep base_cut", **dict.fromkeys(_MEASURES, _REAL), **_FRAME_COUNTS
    ),
    "alternations": _schema(
        "verb alternation prep", probability=_REAL, participates=_FLAG, basis=pa.string(), **_FRAME_COUNTS
    ),
    "evidence": _schema("verb alternation prep cue", value=_REAL, bits=_REAL),
    "neighbours": _schema("verb slot neighbour", similarity=_REAL),
    "nouns": _schema("noun slot", count=_WHOLE, contexts=_WHOLE),
    "senses": _schema("noun concept", probability=_REAL),
    "vectors": _schema("noun", vector=pa.list_(pa.int8())),
}
