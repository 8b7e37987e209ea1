"""A corpus written as clauses, taken through the frame filter and the comparison without Spark."""

import pyarrow as pa

from selpref.columns import concat, decoded, with_columns
from selpref.compare.decisions import decide
from selpref.compare.similarities import prior_for_gain
from selpref.compare.stage import LISTED, Comparison, profile_blocks
from selpref.compare.switches import SIDE, Switches
from selpref.fit.models import Fitter
from selpref.fit.priors import slot_totals
from selpref.fit.senses import Senses, equal_shares
from selpref.fit.shards import Shard, with_fillers
from selpref.frames.filter import error_rates, filter_frames, frame_evidence
from selpref.grouping import lookup, sum_by
from selpref.settings import load_settings
from selpref.taxonomy.tree import build_tree
from selpref.tuples import KEYS
from tests.building import thesaurus, tuple_rows

# The root base cut is person, animal, food, thing and time. Below person and food are two leaves each.
TOY = thesaurus(
    "top -",
    "being top",
    "other top",
    "person being",
    "animal being dog",
    "food other",
    "thing other glass",
    "time other night",
    "adult person cook",
    "child person girl",
    "bread food bread",
    "cake food cake",
)


def clauses(verb, count, frame="", **nouns):
    """clauses("give", 5, subj="girl", obj="cake", to="dog"): any other keyword is a preposition."""
    preps = sorted(nouns.keys() - {"subj", "obj", "iobj"})
    objects = ["NP" for slot in ("iobj", "obj") if slot in nouns]
    row = {
        "verb": verb,
        "frame": frame or " ".join(["NP V", *objects, *(f"PP.{p}" for p in preps)]),
        "count": count,
    }
    return [
        {**row, "slot": "clause", "kind": "active"},
        *(
            {**row, "noun": noun, "kind": "pronoun" if noun in ("it", "she", "they") else "common"}
            | ({"slot": "pp", "prep": slot} if slot in preps else {"slot": slot})
            for slot, noun in nouns.items()
        ),
    ]


class Compared:
    def __init__(self, *groups, taxonomy=TOY, settings=()):
        self.settings = settings = load_settings({"fit.wsd": "none", "fit.weight": 0, **dict(settings)})
        totals = sum_by(tuple_rows(*(row for group in groups for row in group)), KEYS)
        shard = Shard(with_columns(totals, copy=pa.repeat(0, len(totals))))
        rates = error_rates(frame_evidence(shard.frequencies, settings.frames))
        folding = filter_frames(shard.frequencies, rates, settings.frames)
        rows = with_fillers(folding.apply(shard.tuples), taxonomy)
        senses, switches = Senses(taxonomy), Switches(settings.alternations)
        fitter = Fitter(settings.fit, build_tree(taxonomy), senses, equal_shares(senses), {})
        self.fitter = fitter.with_priors(slot_totals(rows))
        self.prior = prior_for_gain(self.fitter, slot_totals(rows), settings.compare)
        sides = rows.filter(lookup(rows, switches.sides, SIDE) >= 0)
        self.given = {
            "frames": folding.frames,
            "sides": sides,
            **dict(profile_blocks(shard, self.fitter, switches)),
        }
        self.comparison = Comparison.of([self.given[LISTED]], switches, self.fitter, settings.compare)
        self.tables = self.of(self.given)
        if settings.compare.method != "cues" and self.tables:
            decided = decide(self.tables["similarities"], settings.alternations, settings.compare)
            self.tables["alternations"] = concat([self.tables["alternations"], decided])

    def of(self, given):
        return dict(self.comparison.tables(given, self.fitter, self.prior))

    def rows(self, table, key="verb", **wanted):
        rows = decoded(self.tables[table]).to_pylist()
        return {row[key]: row for row in rows if all(row[name] == value for name, value in wanted.items())}

    def decisions(self, alternation="causative", **wanted):
        rows = self.rows("alternations", alternation=alternation, **wanted)
        return {verb: row["participates"] for verb, row in rows.items()}
