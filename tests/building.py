"""Small taxonomies, tables and fitters, written out."""

import pyarrow as pa

from selpref.columns import concat, decoded
from selpref.fit.models import Fitter
from selpref.fit.priors import slot_totals
from selpref.fit.sense_em import sense_shares
from selpref.fit.senses import Senses
from selpref.fit.settings import FitSettings
from selpref.fit.shards import classified, with_fillers
from selpref.fit.vectors import learn_vectors, words_in_context
from selpref.taxonomy.thesaurus import compile_thesaurus
from selpref.taxonomy.tree import build_tree
from selpref.tuples import SCHEMA

DEFAULT_ROW = {"frame": "*", "slot": "obj", "prep": "", "noun": "", "kind": "common", "sense": "", "count": 1}


def thesaurus(*rows):
    """Each row is "concept parent words", with - for no parent."""
    cells = ([*row.split(), ""][:3] for row in rows)
    return compile_thesaurus("toy", [(line, c, p.strip("-"), w) for line, (c, p, w) in enumerate(cells, 2)])


def tuple_rows(*rows):
    plain = decoded(SCHEMA.empty_table()).schema
    return concat([pa.Table.from_pylist([{**DEFAULT_ROW, **row} for row in rows], plain)])


def objects(**verbs):
    """objects(eat={"cake": 2}) as tuple rows."""
    return tuple_rows(
        *({"verb": v, "noun": n, "count": c} for v, nouns in verbs.items() for n, c in nouns.items())
    )


def fitter_for(taxonomy, tuples, **options):
    """A fitter with the priors of these tuples, and their classified rows."""
    settings = FitSettings(**{"wsd": "none", "weight": 0, "min_probability": 0, "min_count": 2, **options})
    senses = Senses(taxonomy)
    tree, vectors = build_tree(taxonomy, settings.parents), learn_vectors([words_in_context(tuples)])
    fitter = Fitter(settings, tree, senses, sense_shares(tree, senses, vectors, settings), {})
    rows = classified(with_fillers(tuples, taxonomy))
    return fitter.with_priors(slot_totals(rows)), rows


def fitted(taxonomy, tuples, **options):
    fitter, rows = fitter_for(taxonomy, tuples, **options)
    return {name: table.to_pylist() for name, table in fitter.fit(rows)}
