"""Which of a verb's synsets a preference belongs to.

Preferences are learned for a verb, whatever its sense. If one belongs to a synset, the synset's other
members should show it too: *imbibe* takes beverages, which points to the sense that it shares with *drink*.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from selpref.arrays import Floats, Ints, run_starts, spans
from selpref.columns import position_in
from selpref.export.samples import KEY, Samples, sense_shares
from selpref.export.targets import odds
from selpref.grouping import lookup
from selpref.taxonomy import Taxonomy

RELATIVE = 0.3  # the say of a hypernym's or troponym's member, to that of the synset's own
HALF_TRUSTED_AT = 10  # tuples
NO_EVIDENCE, ITS_SAY = 0.35, 0.2  # an agreement that every synset starts with
FULL_AGREEMENT = 1_000.0  # how many times likelier it makes a synset than none does


def choose_synsets(samples: Samples, sample: Ints, node: Ints) -> tuple[Ints, Floats]:
    """For each preference of a verb that WordNet has, the likeliest synset and its probability."""
    taxonomy = samples.tree.taxonomy
    verb = position_in(samples.keys["verb"], taxonomy.verbs["name"])[sample]
    senses, witnesses = _senses(taxonomy), _witnesses(taxonomy)
    preference, synset, tagged_share = _entries(senses, verb)
    option, witness, say = _entries(witnesses, synset)

    keys = {"verb": taxonomy.verbs["name"].take(witness), "position": samples.keys["position"]}
    keys["position"] = keys["position"].take(sample[preference[option]])
    its_sample = lookup(pa.table(keys), samples.keys, KEY)
    heard = (its_sample >= 0) & (witness != verb[preference[option]])
    option, say, its_sample = option[heard], say[heard], its_sample[heard]

    about = preference[option]
    agreement = _leaning(samples, its_sample, node[about]) / _leaning(samples, sample, node)[about]
    say = say * samples.size[its_sample] / (samples.size[its_sample] + HALF_TRUSTED_AT)
    agreed = np.bincount(option, say * np.clip(agreement, 0, 1), len(synset)) + ITS_SAY * NO_EVIDENCE
    mean_agreement = agreed / (np.bincount(option, say, len(synset)) + ITS_SAY)

    likelihood = tagged_share * FULL_AGREEMENT**mean_agreement
    best = np.lexsort((synset, -likelihood, preference))[run_starts(preference)]
    return synset[best], likelihood[best] / np.bincount(preference, likelihood)


def _leaning(samples: Samples, sample: Ints, node: Ints) -> Floats:
    """The log odds ratio of the class with this verb to the class with others."""
    prior = samples.prior(sample, node)
    return np.log(
        odds((samples.weights.under(sample, node) + prior) / (samples.size[sample] + 1)) / odds(prior)
    )


def _senses(taxonomy: Taxonomy) -> sparse.csr_array:
    """[verb, synset]: the share of the verb's uses."""
    links = taxonomy.verbs["links"]
    verb = pc.list_parent_indices(links).to_numpy()
    shares = sense_shares(taxonomy.verbs["tag_counts"].flatten().to_numpy(), verb)
    return sparse.csr_array((shares, (verb, links.flatten().to_numpy())))


def _witnesses(taxonomy: Taxonomy) -> sparse.csr_array:
    """[synset, verb]: how much the verb's nouns say about the synset. A verb mostly used otherwise says little."""
    links, members = taxonomy.verb_synsets["links"], _senses(taxonomy).T
    pairs = pc.list_parent_indices(links).to_numpy(), links.flatten().to_numpy()
    hypernyms = sparse.csr_array((np.full(len(pairs[0]), RELATIVE), pairs), shape=(len(links), len(links)))
    return sparse.csr_array(members + (hypernyms + hypernyms.T) @ members)


def _entries(matrix: sparse.csr_array, rows: Ints) -> tuple[Ints, Ints, Floats]:
    """Each entry of these rows, as (position in `rows`, column, value)."""
    owner, entry = spans(matrix.indptr[rows], np.diff(matrix.indptr)[rows])
    return owner, matrix.indices[entry], matrix.data[entry]
