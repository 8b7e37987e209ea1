"""The default way to decide."""

from math import log2

import numpy as np
import pyarrow as pa
import pytest

from selpref.columns import concat, decoded, is_in
from selpref.compare.profiles import SUMS, profile
from selpref.compare.relatives import Relatives
from selpref.compare.settings import standard_alternations
from selpref.compare.switches import Switches
from selpref.compare.weighing import weights_by_case
from selpref.compare.wording import describe
from selpref.fit.shards import Shard, merged, sharded
from selpref.grouping import sum_by
from selpref.taxonomy import wordnet
from selpref.taxonomy.model import Entry, Taxonomy
from tests.building import tuple_rows
from tests.compare.clauses import Compared, clauses

CORPUS = [
    clauses("shatter", 40, subj="cook", obj="glass") + clauses("shatter", 30, subj="glass"),
    clauses("eat", 40, subj="cook", obj="cake") + clauses("eat", 30, subj="cook"),
    clauses("kill", 60, subj="cook", obj="dog"),
    clauses("slay", 30, subj="cook", obj="dog"),
    clauses("thaw", 4, subj="cook", obj="cake") + clauses("thaw", 4, subj="cake"),
    clauses("crack", 8, subj="cook", obj="glass") + clauses("crack", 6, subj="glass"),
    clauses("give", 30, subj="cook", iobj="she", obj="cake")
    + clauses("give", 30, subj="cook", obj="cake", to="she"),
    clauses("donate", 60, subj="cook", obj="cake", to="she"),
    clauses("buy", 30, subj="cook", iobj="she", obj="cake") + clauses("buy", 30, subj="cook", obj="cake"),
    clauses("chew", 30, subj="dog", obj="bread") + clauses("chew", 30, subj="dog", upon="bread"),
    clauses("call", 30, subj="dog", obj="cook") + clauses("call", 30, subj="dog", upon="night"),
    clauses("doze", 60, "NP V S"),
]
MINE = {
    "upon-drop": {"switches": [["obj of NP V NP", "pp of NP V PP.upon"]]},
    "ergative": {"switches": [["obj of NP V NP", "subj of NP V"]]},
    "conative": {"enabled": False},
}


@pytest.fixture(scope="module")
def toy():
    return Compared(*CORPUS, settings={"alternations": MINE})


@pytest.fixture(scope="module")
def real():
    return Compared(*CORPUS, taxonomy=wordnet())


@pytest.fixture(params=["toy", "real"])
def compared(request):
    return request.getfixturevalue(request.param)


def test_a_subject_like_the_object_is_causative_and_one_like_the_subject_is_not(compared):
    causative, unexpressed = compared.decisions(), compared.decisions("unexpressed-object")
    assert (causative["shatter"], causative["eat"]) == (True, False)
    assert (unexpressed["shatter"], unexpressed["eat"]) == (False, True)


def test_no_verb_participates_without_both_frames(compared):
    assert compared.decisions("dative") == {"give": True, "donate": False}


def test_a_verb_with_too_little_data_has_no_row_and_one_that_clearly_lacks_a_frame_is_a_negative(compared):
    rows = compared.rows("alternations", alternation="causative")
    assert not {"thaw", "slay"} & rows.keys()
    kill = rows["kill"]
    assert (kill["participates"], kill["basis"], kill["first_count"], kill["second_count"]) == (
        False,
        "frames",
        60,
        0,
    )
    assert 0 < kill["probability"] < 0.5


def test_less_evidence_gives_a_less_certain_probability(toy):
    rows = toy.rows("alternations", alternation="causative")
    assert 0.5 < rows["crack"]["probability"] < rows["shatter"]["probability"] < 1


def test_a_users_alternation_is_decided_by_the_classes_of_its_slots(toy):
    decisions = toy.decisions("upon-drop")
    assert (decisions["chew"], decisions["call"], decisions["kill"]) == (True, False, False)
    assert toy.decisions("conative") == {}


def test_weights_go_by_an_alternations_slots_and_not_by_its_name(toy):
    mine, standard = (toy.rows("alternations", alternation=name) for name in ("ergative", "causative"))
    assert {v: row["probability"] for v, row in mine.items()} == {
        v: row["probability"] for v, row in standard.items()
    }


def test_the_bits_of_the_evidence_add_up_to_the_odds(compared):
    keys = ["verb", "alternation", "prep"]
    total = {
        tuple(r[k] for k in keys): r["bits"]
        for r in sum_by(compared.tables["evidence"], keys, ["bits"]).to_pylist()
    }
    weighed = [row for row in compared.tables["alternations"].to_pylist() if row["basis"] == "cues"]
    assert total == pytest.approx(
        {tuple(r[k] for k in keys): log2(r["probability"] / (1 - r["probability"])) for r in weighed}
    )


def test_cues_have_the_values_that_the_clauses_give():
    passive = [{**row, "kind": "passive"} for row in clauses("send", 10, "NP V NP NP")]
    compared = Compared(
        clauses("send", 15, subj="cook", iobj="she", obj="cake"),
        clauses("send", 5, subj="cook", iobj="it", obj="cake", at="night"),  # counts, with its further PP
        clauses("send", 10, subj="cook", iobj="they", obj="cake"),
        clauses("send", 60, subj="cook", obj="cake", to="girl"),
        passive,
    )
    values = {
        cue: row["value"] for cue, row in compared.rows("evidence", "cue", alternation="dative").items()
    }
    expected = {"first_active_rate": 0.3, "verb_passive": 0.1, "syllables": 1}
    assert {cue: values[cue] for cue in expected} == pytest.approx(expected)


def test_the_switch_rate_counts_the_clauses_whose_noun_has_switched():
    intransitive = clauses("roll", 1000, subj="it") + clauses("roll", 3000, subj="cook")
    compared = Compared(clauses("roll", 6000, subj="cook", obj="it"), intransitive)
    value = compared.rows("evidence", "cue", alternation="causative")["switch_rate"]["value"]
    assert value == pytest.approx(0.1, abs=0.002)


def test_a_verbs_rows_do_not_depend_on_the_verbs_beside_it(compared):
    verbs = sorted(set(compared.given["frames"]["verb"].to_pylist()))
    at = verbs.index("doze")  # it has no nouns at all
    parts = []
    for own in (verbs[:at], ["doze"], verbs[at + 1 :]):
        given = {name: rows.filter(is_in(rows["verb"], *own)) for name, rows in compared.given.items()}
        parts.append(compared.of({name: rows for name, rows in given.items() if len(rows)}))
    for name, whole in compared.tables.items():
        assert decoded(concat(part[name] for part in parts)) == decoded(whole)


def test_the_profiles_of_shards_add_up_to_that_of_the_whole(toy):
    rows, switches = tuple_rows(*(row for group in CORPUS for row in group)), toy.comparison.switches

    def profiles(n_shards):
        table, shard = sharded(rows, n_shards)
        totals = (total for number in range(n_shards) for total in merged([table.filter(shard == number)]))
        parts = concat(profile(Shard(total), toy.fitter, switches) for total in totals)
        return decoded(sum_by(parts, ["verb", "side"], SUMS))

    assert profiles(5) == profiles(1)


@pytest.mark.parametrize(("tag_counts", "share"), [(True, 3 / 4), (False, 1 / 2)])
def test_relatives_count_by_their_share_of_a_synset_and_a_verb_is_not_its_own(tag_counts, share):
    taxonomy = Taxonomy.from_entries(
        "toy",
        verb_synset=[Entry("change"), Entry("melt", links=(0,)), Entry("go")],
        verb=[
            Entry("alter", links=(0,), tag_counts=(0,)),
            Entry("melt", links=(1,), tag_counts=(0,)),
            Entry("run", links=(1, 2), tag_counts=(2, 0)),
        ],
    )
    relatives = Relatives(pa.array(["alter", "melt", "run"]), taxonomy, tag_counts)
    mean, reliability = relatives.mean(np.array([100.0, 2.0, 9.0]), np.ones(3))
    assert mean[0] == pytest.approx((2 + 9 * share) / (1 + share))
    assert reliability[0] == pytest.approx((1 + share) / (2 + share))


def test_every_cue_that_has_a_weight_can_be_put_in_words():
    cues = {cue for weights in weights_by_case(Switches(standard_alternations())) for cue in weights.cues}
    assert len({describe(cue, 1.0) for cue in cues}) == len(cues) > 5
    assert describe("verb_passive", 0.2) == "20.0% of its clauses are passive"
    assert "have the second frame 0.5 times as often" in describe("relatives_second_rate", -1.0)


def test_pronouns_show_animacy_under_a_taxonomy_that_does_not():
    subjects = {"she": 30, "it": 10, "they": 10, "cook": 10}
    intransitive = (clauses("roll", n, subj=noun) for noun, n in subjects.items())
    compared = Compared(clauses("roll", 20, subj="she", obj="glass"), *intransitive)
    assert (
        compared.rows("evidence", "cue", alternation="unexpressed-object")["second_animacy"]["value"] == 0.75
    )


def test_only_a_verb_that_the_wordnet_lists_has_the_evidence_of_relatives():
    def both(verb, n):
        return clauses(verb, 60, subj="cook", obj="cake") + clauses(verb, n, subj="cake")

    unrelated = [clauses(verb, 60, subj="cook", obj="dog") for verb in ("kill", "hire", "murder")]
    compared = Compared(
        both("thaw", 5), both("blick", 5), both("unfreeze", 60), *unrelated, taxonomy=wordnet()
    )
    thaw, blick = (
        compared.rows("evidence", "cue", alternation="causative", verb=v) for v in ("thaw", "blick")
    )
    assert thaw["relatives_rarer_rate"]["value"] > 0
    assert "relatives_rarer_rate" not in blick
    assert thaw["switch_rate"]["bits"] == blick["switch_rate"]["bits"]


@pytest.mark.parametrize("method", ["cues", "threshold", "mdl"])
@pytest.mark.parametrize(
    ("corpus", "settings"),
    [
        ([[{"verb": "eat", "slot": "subj", "noun": "cook", "count": 60}]], {}),
        ([clauses("say", 60, "NP V S", subj="cook")], {}),
        (CORPUS[:2], {f"alternations.{name}.enabled": False for name in standard_alternations()}),
    ],
    ids=["no frames", "other frames", "no alternations"],
)
def test_nothing_to_compare_gives_no_rows(corpus, settings, method):
    tables = Compared(*corpus, settings={**settings, "compare.method": method}).tables
    assert not any(map(len, tables.values()))
