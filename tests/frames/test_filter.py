from collections import Counter
from math import comb

import numpy as np
import pytest

from selpref.columns import concat
from selpref.fit.shards import Shard
from selpref.frames.filter import (
    EVIDENCE_VALUES,
    error_rates,
    filter_frames,
    frame_evidence,
    frame_frequencies,
)
from selpref.frames.settings import FrameSettings
from selpref.grouping import sum_by
from selpref.tuples import with_slot_totals
from tests.building import tuple_rows

FILTERS = ["adjunct", "binomial", "threshold", "none"]


def frequencies(**verbs):
    clause = {"slot": "clause", "kind": "active"}
    return frame_frequencies(
        tuple_rows(
            *({"verb": v, "frame": f, "count": n, **clause} for v in verbs for f, n in verbs[v].items())
        )
    )


def filtered(table, **options):
    settings = FrameSettings(**options)
    return filter_frames(table, error_rates(frame_evidence(table, settings)), settings)


def frames_of(folding, verb):
    return {
        row["frame"]: (row["count"], row["accepted"])
        for row in folding.frames.to_pylist()
        if row["verb"] == verb
    }


def test_a_frame_at_the_threshold_passes_and_one_below_is_kept_unaccepted():
    folding = filtered(
        frequencies(eat={"NP V NP": 91, "NP V": 5, "NP V S": 4}), filter="threshold", threshold=0.05
    )
    assert frames_of(folding, "eat") == {"NP V": (5, True), "NP V NP": (91, True), "NP V S": (4, False)}
    assert folding.frames["relative_frequency"].to_pylist() == [0.05, 0.91, 0.04]


def test_each_pp_is_tested_alone_with_the_other_complements():
    put = {"NP V NP": 80, "NP V NP PP.on": 6, "NP V NP PP.at PP.on": 6, "NP V PP.on": 8}
    folding = filtered(frequencies(put=put), filter="threshold", threshold=0.1)
    assert frames_of(folding, "put") == {
        "NP V NP": (80, True),
        "NP V NP PP.on": (12, True),
        "NP V": (8, False),
    }


def test_two_pps_that_pass_stay_together_and_are_tested_as_a_whole():
    go = {"NP V PP.from": 48, "NP V PP.to": 48, "NP V PP.from PP.to": 4}
    assert frames_of(filtered(frequencies(go=go), filter="threshold", threshold=0.05), "go") == {
        "NP V PP.from": (48, True),
        "NP V PP.to": (48, True),
        "NP V PP.from PP.to": (4, False),
    }


def test_an_error_rate_is_the_frames_share_times_the_share_of_verbs_without_it():
    table = frequencies(
        say={"NP V S": 38, "NP V": 62}, **{v: {"NP V S": 1, "NP V": 99} for v in "ab"}, c={"NP V": 100}
    )
    rates = {
        r["frame"]: r["error_rate"] for r in error_rates(frame_evidence(table, FrameSettings())).to_pylist()
    }
    assert rates["NP V S"] == pytest.approx(40 / 400 * 3 / 4)
    assert rates["NP V"] == 0.005


@pytest.mark.parametrize("count", range(1, 7))
def test_the_binomial_filter_accepts_what_errors_would_rarely_give(count):
    others = frequencies(say={"NP V S": 20, "NP V": 80}, sleep={"NP V": 100})
    settings = FrameSettings(filter="binomial")
    rates = error_rates(frame_evidence(others, settings))  # 20/200 * 1/2
    chance = sum(comb(20, k) * 0.05**k * 0.95 ** (20 - k) for k in range(count, 21))
    folding = filter_frames(frequencies(hope={"NP V S": count, "NP V": 20 - count}), rates, settings)
    assert frames_of(folding, "hope")["NP V S"] == (count, chance <= 0.05)
    assert (chance <= 0.05) == (count >= 4)


def test_a_pp_that_every_verb_has_as_often_is_an_adjunct_by_default():
    verbs = {verb: {"NP V": 920, "NP V PP.in": 80} for verb in ("break", "sing", "sleep", "fall", "cry")}
    table = frequencies(**verbs, live={"NP V": 400, "NP V PP.in": 600})
    assert frames_of(filtered(table), "break") == {"NP V": (1000, True)}
    assert frames_of(filtered(table), "live") == {"NP V": (400, True), "NP V PP.in": (600, True)}
    assert frames_of(filtered(table, filter="threshold"), "break")["NP V PP.in"] == (80, True)


def test_a_pp_is_an_argument_even_if_the_corpus_has_no_other_verb():
    assert frames_of(filtered(frequencies(rely={"NP V PP.on": 12})), "rely") == {"NP V PP.on": (12, True)}


def test_an_adjuncts_noun_moves_to_the_pooled_frame_and_the_subject_to_the_folded_one():
    folding = filtered(frequencies(crack={"NP V": 30, "NP V PP.in": 1}))
    clause = {"verb": "crack", "frame": "NP V PP.in"}
    tuples = tuple_rows(
        {"verb": "crack", "frame": "NP V", "slot": "subj", "noun": "window", "count": 30},
        {**clause, "slot": "subj", "noun": "window"},
        {**clause, "slot": "pp", "prep": "in", "noun": "night"},
    )
    counts = folding.apply(tuples).select(["frame", "slot", "prep", "noun", "count"]).to_pylist()
    assert [tuple(row.values()) for row in counts] == [
        ("*", "pp", "in", "night", 1),
        ("NP V", "subj", "", "window", 31),
    ]


def test_a_frame_of_a_tuple_table_is_as_frequent_as_its_largest_slot():
    row = {"verb": "eat", "frame": "NP V NP"}
    tuples = tuple_rows(
        {**row, "slot": "subj", "noun": "girl", "count": 4},
        {**row, "noun": "cake", "count": 3},
        {**row, "noun": "pie", "count": 2},
        {"verb": "eat", "noun": "soup", "count": 9},
    )
    assert Shard(with_slot_totals(tuples)).frequencies.to_pylist() == [{**row, "count": 5, "passive": 0}]


def random_corpus(seed):
    random, rows = np.random.default_rng(seed), []
    for _ in range(120):
        preps = [prep for prep in ("at", "in", "to") if random.random() < 0.25]
        frame = " ".join([random.choice(["NP V", "NP V NP"]), *(f"PP.{prep}" for prep in preps)])
        clause = {"verb": f"v{random.integers(6)}", "frame": frame, "count": int(random.geometric(0.15))}
        rows.append({**clause, "slot": "clause", "kind": random.choice(["active", "passive"]).item()})
        rows += [
            {**clause, "slot": "pp" if p else "subj", "prep": p, "noun": f"n{random.integers(4)}"}
            for p in ["", *preps]
        ]
    return Shard(tuple_rows(*rows))


def totals(table, *keys, value="count"):
    sums = Counter()
    for row in table.to_pylist():
        sums[tuple(row[key] for key in keys)] += row[value]
    return sums


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("seed", range(3))
def test_folding_moves_counts_and_loses_none(name, seed):
    shard = random_corpus(seed)
    folding = filtered(shard.frequencies, filter=name, threshold=0.1)
    counts = folding.apply(shard.tuples)
    assert totals(counts, "verb", "slot", "prep", "noun") == totals(
        shard.tuples, "verb", "slot", "prep", "noun"
    )
    for value in ("count", "passive"):
        assert totals(folding.frames, "verb", value=value) == totals(shard.frequencies, "verb", value=value)
    subjects = {key[:2]: n for key, n in totals(counts, "verb", "frame", "slot").items() if key[2] == "subj"}
    assert subjects == totals(folding.frames, "verb", "frame")
    assert ("*" in counts["frame"].to_pylist()) == (name != "none")
    for row in counts.to_pylist():
        assert row["slot"] != "pp" or row["frame"] == "*" or f"PP.{row['prep']}" in row["frame"].split()


def test_the_error_rates_do_not_depend_on_how_the_verbs_are_divided():
    table, settings = random_corpus(0).frequencies, FrameSettings()
    verbs = np.array(table["verb"].to_pylist())
    parts = [
        frame_evidence(table.filter(verbs == verb), settings) for verb in sorted(set(verbs), reverse=True)
    ]
    added = sum_by(concat(parts), ["frame"], EVIDENCE_VALUES)
    assert error_rates(added).to_pylist() == error_rates(frame_evidence(table, settings)).to_pylist()
