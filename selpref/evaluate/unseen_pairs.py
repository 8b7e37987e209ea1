"""Pseudo-disambiguation: which of two verbs took this noun in held-out text? (McCarthy, section 4.4.4)"""

from __future__ import annotations

import os
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, Ints, pick, run_index, run_starts
from selpref.columns import codes, concat, is_in, position_in, with_columns
from selpref.errors import InputError
from selpref.evaluate.bootstrap import Bootstrap
from selpref.evaluate.gold import GoldPath, by_slot
from selpref.evaluate.held_out import read_held_out
from selpref.evaluate.preferences import GROUP, ROUNDING, NounSenses, Preferences, has_model, slot_counts
from selpref.evaluate.ratings import scores
from selpref.evaluate.results import Figure, Result, Section
from selpref.formats.settings import InputSettings
from selpref.grouping import lookup, sum_by
from selpref.lexicon.api import Lexicon

POOL_ORDER = ("slot", "prep", "verb")
DRAWS = 50
LIKE_FREQUENCY = 2  # the greatest ratio


class Trials(NamedTuple):
    """Unseen pairs, and for each the same noun with a rival verb. Only `covered` rows have a rival."""

    real: pa.Table  # verb, slot, prep, noun, and `frequency`: the lexicon's count of the verb's slot
    rival: pa.Table
    covered: Flags
    senses: NounSenses
    skipped: dict[str, int]


def pseudo(lexicon: Lexicon, gold: GoldPath, reading: InputSettings | None = None) -> Result:
    """A section for each slot. `gold` is parsed text or tuples that the lexicon was not made from."""
    trials = unseen_trials(lexicon, gold, reading)
    real, rival, covered, _, skipped = trials
    bootstrap = Bootstrap(real["verb"])
    by_score = _outcomes(*scores(lexicon, concat([real, rival])).reshape(2, -1))
    frequencies = real["frequency"].to_numpy(), rival["frequency"].to_numpy()
    by_frequency = _outcomes(*frequencies)
    is_close = np.maximum(*frequencies) <= LIKE_FREQUENCY * np.minimum(*frequencies)
    by_model = {model: by_preference(lexicon, trials, model, bootstrap) for model in lexicon.models}
    sections = {}
    for slot, own in by_slot(real):
        figures = {
            "accuracy": bootstrap.mean(by_score, own & covered),
            "accuracy, verbs of like frequency": bootstrap.mean(by_score, own & covered & is_close),
        }
        for model, parts in by_model.items():
            figures |= {f"{model} {name}": figure for name, figure in parts[slot].figures.items()}
        n_covered = int((own & covered).sum())
        baselines = {
            "random": Figure(0.5, None, None, n_covered),
            "more frequent verb": bootstrap.mean(by_frequency, own & covered),
        }
        sections[slot] = Section(int(own.sum()), n_covered, figures, baselines)
    return Result("pseudo", sections, skipped)


def by_preference(lexicon: Lexicon, trials: Trials, model: str, bootstrap: Bootstrap) -> Result:
    """The thesis's method: the verb that prefers the noun's best class more, or no answer on a tie."""
    real, rival, covered, senses, _ = trials
    cuts = Preferences(lexicon, model, concat([real.select(["verb"]), rival.select(["verb"])])["verb"])
    outcome = _outcomes(cuts.of_nouns(real, senses), cuts.of_nouns(rival, senses))
    sections = {}
    for slot, own in by_slot(real):
        figures = {
            "precision": bootstrap.mean(outcome, own & covered & (outcome != 0.5)),
            "recall": bootstrap.mean(outcome == 1, own & covered),
        }
        sections[slot] = Section(int(own.sum()), int((own & covered).sum()), figures)
    return Result("pseudo", sections)


def _outcomes(real: Floats, rival: Floats) -> Floats:
    """1 where the real pair scores higher, 0 where the rival does, and a half where neither does."""
    return 0.5 + 0.5 * (real > rival + ROUNDING) - 0.5 * (rival > real + ROUNDING)


def unseen_trials(lexicon: Lexicon, held_out: GoldPath, reading: InputSettings | None = None) -> Trials:
    """Each distinct held-out pair that the lexicon has not seen, though it has seen the noun."""
    tuples, dropped = read_held_out(lexicon, held_out, reading or InputSettings())
    pairs = sum_by(tuples, [*POOL_ORDER, "noun", "kind"])
    groups = sum_by(pairs, POOL_ORDER)
    group, nouns = lookup(pairs, groups, GROUP), pairs["noun"].combine_chunks().dictionary
    noun = codes(pairs["noun"])

    counts = slot_counts(lexicon)
    seen_group, seen_noun = lookup(counts, groups, GROUP), position_in(counts["noun"], nouns)
    seen = np.sort(_keys(seen_group, seen_noun))
    frequency = np.bincount(seen_group + 1, counts["count"].to_numpy(), len(groups) + 1)[1:]

    wanted, skipped = np.ones(len(pairs), bool), dict(dropped)
    for reason, unfit in {
        "pair whose noun is a name, pronoun or number": ~is_in(pairs["kind"], "common"),
        "pair that the lexicon has seen": _is_among(_keys(group, noun), seen),
        "pair whose noun the lexicon has never seen": ~np.isin(noun, seen_noun),
    }.items():
        skipped[reason] = int((wanted & unfit).sum())
        wanted &= ~unfit
    if not wanted.any():
        raise InputError(
            f"{os.fspath(held_out)}: it has no new pair of a verb and a noun that the lexicon knows. "
            "Give documents that the lexicon was not made from."
        )
    attested = np.sort(np.concatenate([seen, _keys(group, noun)]))
    group, noun = group[wanted], noun[wanted]
    rival = _rivals(groups, has_model(lexicon, groups), group, noun, attested)

    def rows(chosen: Ints) -> pa.Table:
        keys = groups.select(GROUP).take(chosen)
        return with_columns(keys, noun=pairs["noun"].filter(wanted), frequency=frequency[chosen])

    real, covered = rows(group), rival >= 0
    return Trials(real, rows(np.where(covered, rival, group)), covered, NounSenses.of(lexicon, real), skipped)


def _keys(group: Ints, noun: Ints) -> Ints:
    return group.astype(np.int64) << 32 | noun


def _is_among(keys: Ints, sorted_keys: Ints) -> Flags:
    return pick(sorted_keys, np.searchsorted(sorted_keys, keys, "right") - 1, -1) == keys


def _rivals(groups: pa.Table, is_modelled: Flags, group: Ints, noun: Ints, attested: Ints) -> Ints:
    """For each pair, a group of its slot and preposition that never had the noun; -1 if none is found.

    Groups are drawn by their held-out frequency, as the real ones were. Both need a model.
    """
    weight = groups["count"].to_numpy() * is_modelled
    through = np.cumsum(weight)
    starts = run_starts(codes(groups["slot"]), codes(groups["prep"]))
    pool = run_index(starts, len(groups))[group]
    before, size = (through - weight)[starts][pool], np.add.reduceat(weight, starts)[pool]

    rival, chance = np.full(len(group), -1), np.random.default_rng(0)
    waiting = np.flatnonzero(is_modelled[group])
    for _ in range(DRAWS):
        drawn = np.searchsorted(through, before[waiting] + chance.integers(size[waiting]), "right")
        is_new = ~_is_among(_keys(drawn, noun[waiting]), attested)
        rival[waiting[is_new]] = drawn[is_new]
        waiting = waiting[~is_new]
    return rival
