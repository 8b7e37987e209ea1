"""What a verb's relatives in the wordnet do: the verbs that share one of its synsets or their hypernyms."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Floats, Ints, pick, spans
from selpref.columns import position_in
from selpref.taxonomy import Taxonomy

GENERATIONS = 2  # of hypernyms above a synset
HALF_RELATIVES = 1.0  # a synset's mean counts half when it rests on this many verbs


def _links(section: pa.RecordBatch) -> tuple[Ints, Ints, Ints]:
    """(starts, lengths, links) by row."""
    lengths = pc.list_value_length(section["links"]).to_numpy()
    return np.cumsum(lengths) - lengths, lengths, section["links"].flatten().to_numpy()


class Relatives:
    """Each of `verbs`, which the taxonomy lists, belongs to its synsets by the share of each sense."""

    def __init__(self, verbs: pa.Array, taxonomy: Taxonomy, tag_counts: bool) -> None:
        starts, lengths, synsets = _links(taxonomy.verbs)
        listed = position_in(verbs, taxonomy.verbs["name"])
        verb, sense = spans(starts[listed], lengths[listed])
        weight = 1.0 + taxonomy.verbs["tag_counts"].flatten().to_numpy()[sense] * tag_counts
        weight /= np.bincount(verb, weight)[verb]

        starts, lengths, hypernyms = _links(taxonomy.verb_synsets)
        parent = pick(hypernyms, np.where(lengths > 0, starts, -1), -1)
        lineage = [synsets[sense]]
        for _ in range(GENERATIONS):
            lineage.append(pick(parent, lineage[-1], -1))
        synset = np.concatenate(lineage)
        verb, weight = (np.tile(part, len(lineage))[synset >= 0] for part in (verb, weight))
        pairs, pair = np.unique(verb.astype(np.int64) << 32 | synset[synset >= 0], return_inverse=True)
        self._verb, self._synset, self._weight = pairs >> 32, pairs & 0xFFFFFFFF, np.bincount(pair, weight)

    def mean(self, values: Floats, reliability: Floats) -> tuple[Floats, Floats]:
        """By verb, the mean of the values of its relatives, itself left out, and that mean's reliability."""

        def of_others(own: Floats) -> Floats:
            terms = own[self._verb] * self._weight
            return np.bincount(self._synset, terms)[self._synset] - terms

        def over_synsets(terms: Floats) -> Floats:
            return np.bincount(self._verb, terms * self._weight, len(values)).astype(np.float64)

        evidence = of_others(reliability)
        total = over_synsets(of_others(values * reliability) / (evidence + HALF_RELATIVES))
        known = over_synsets(evidence / (evidence + HALF_RELATIVES))
        mean = np.divide(total, known, out=np.zeros(len(values)), where=known > 0)
        return mean, known / np.maximum(over_synsets(np.ones(len(evidence))), 1)
