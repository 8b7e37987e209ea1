"""Fit the few numbers behind `score` and `disambiguate`, and measure what each part adds.

    python benchmarks/fit_prediction.py CORPUS GOLD_FOLDER

A tenth of the documents is held out. Wagner's weight and the score's mixture are chosen by the likelihood of
their tuples; ratings are only reported. The weights of a sense are fitted on tagged nouns, cross-validated by
verb. The values that are printed belong in fit/settings.py, predict/contexts.py and fit/sense_em.py.
"""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from documents import write_parts
from harness import print_table, scratch
from scipy.optimize import minimize

import selpref
from selpref import evaluate
from selpref.arrays import Floats, order_by, pick, run_starts
from selpref.columns import constant, is_in, position_in, with_columns
from selpref.cuts.averaging import Averaging
from selpref.evaluate.held_out import read_held_out
from selpref.evaluate.noun_senses import read_senses
from selpref.evaluate.unseen_pairs import unseen_trials
from selpref.fit import sense_em, shards
from selpref.fit.models import Fitter
from selpref.fit.priors import slot_totals
from selpref.fit.senses import Senses, leaves_of, senses_table, shares_in
from selpref.fit.settings import FitSettings
from selpref.formats.settings import InputSettings
from selpref.grouping import lookup, sum_by
from selpref.predict.contexts import FITTED, Mixture
from selpref.predict.predictor import Predictor
from selpref.spark.session import spark_session
from selpref.tuples import ALL_FRAMES, CONTEXT

WAGNER_WEIGHTS, MIN_PROBABILITIES = (0, 50, 100, 200, 400, 1000), (0, 0.05, 0.15, 0.3)
N_FOLDS = 5


def answering(lexicon: selpref.Lexicon, mixture: Mixture = FITTED, **tables: pa.Table) -> selpref.Lexicon:
    """The lexicon, with another mixture or other tables behind `score` and `disambiguate`."""
    other = selpref.open(lexicon.store.location)

    def read(name: str, *columns: object, **wanted: object) -> pa.Table:
        return tables[name] if name in tables else lexicon.table(name, *columns, **wanted)

    other._predictor = Predictor(lexicon.tree, read, mixture)
    return other


def bits(lexicon: selpref.Lexicon, held_out: pa.Table) -> float:
    scores = lexicon.score(held_out["verb"], held_out["slot"], held_out["noun"], held_out["prep"])
    known = ~np.isnan(scores)
    return -np.average(scores[known], weights=held_out["count"].to_numpy()[known])


def fit_mixture(training: selpref.Lexicon, held_out: pa.Table) -> Mixture:
    """One number at a time for those that need a new pass; the three others together, each time."""

    def best(mixture: Mixture) -> tuple[float, Mixture]:
        [(rows, contexts, *query)] = answering(training, mixture)._predictor._batches(held_out)
        parts, context, weight = contexts.parts(*query), query[0], held_out["count"].to_numpy()[rows]
        size, n_nouns, is_directed = contexts.size[context], contexts.n_nouns[context], parts.usage > 0

        def cost(values: Floats) -> float:
            discount, concentration, usage = values[0], 100 * values[1], values[2] * is_directed
            estimate = parts.prior * ((1 - usage) * parts.class_association + usage * parts.usage_association)
            mass = np.maximum(parts.count_ - discount, 0) + (concentration + discount * n_nouns) * estimate
            return -np.average(np.log2(mass / (size + concentration)), weights=weight)

        found = minimize(cost, [0.9, 0.1, 0.6], bounds=[(0.01, 0.99)] * 3)
        discount, concentration, usage = np.round(found.x, 2).tolist()
        return found.fun, mixture._replace(discount=discount, concentration=100 * concentration, usage=usage)

    mixture = min(best(FITTED._replace(sharpness=value)) for value in (4.0, 4.5, 5.0, 5.5))[1]
    for name, values in {"split": (0.8, 0.9, 1.0), "smoothing": (1.5, 3.0, 6.0, 12.0)}.items():
        others = (mixture._replace(averaging=mixture.averaging._replace(**{name: value})) for value in values)
        mixture = min(map(best, others))[1]
    return mixture


def score_parts(
    whole: selpref.Lexicon, training: selpref.Lexicon, held_out: pa.Table, folder: Path, gold: Path
):
    trials = unseen_trials(training, folder)
    real, rival, objects = trials.real, trials.rival, trials.covered & is_in(trials.real["slot"], "obj")
    no_classes = Averaging(split=0.0)
    variants = {
        "Own counts, backing off to the slot": (FITTED._replace(usage=0.0, averaging=no_classes), False),
        "+ classes, averaged over all cuts": (FITTED._replace(usage=0.0), False),
        "+ senses by EM": (FITTED._replace(usage=0.0), True),
        "+ nouns used alike (the default)": (FITTED, True),
        "The default without classes": (FITTED._replace(averaging=no_classes), True),
    }
    for name, (mixture, has_senses) in variants.items():
        tables = {} if has_senses else {"senses": whole.table("senses")[:0]}
        learned, rated = answering(training, mixture, **tables), answering(whole, mixture, **tables)
        first, second = (learned.score(r["verb"], r["slot"], r["noun"], r["prep"]) for r in (real, rival))
        sp10k, pado = (
            evaluate.plausibility(rated, gold / f"plausibility-{own}.tsv") for own in ("sp10k", "pado")
        )
        ratings = (
            section["score, all pairs"].value for section in (sp10k["obj"], sp10k["subj"], pado["all"])
        )
        pseudo = np.mean((1 + np.sign(first - second))[objects] / 2)
        yield name, f"{bits(learned, held_out):.3f}", f"{pseudo:.1%}", *(f"{value:.3f}" for value in ratings)


def wagner_weights(training: selpref.Lexicon, held_out: pa.Table):
    """The bits that each weight's `atcm` saves on the slot's prior, per held-out noun that is new to the verb.

    A cut gives an empty class nothing, so each is mixed with the prior, in the proportion that suits it best.
    """
    tree, senses = training.tree, Senses(training.taxonomy)
    counts = training.table("counts")
    rows = shards.classified(shards.with_fillers(counts, training.taxonomy))
    rows = with_columns(rows, frame=constant(ALL_FRAMES, len(rows)))
    fitter = Fitter(
        FitSettings(), tree, senses, shares_in(training.table("senses"), senses, tree.taxonomy), {}
    )
    fitter = fitter.with_priors(slot_totals(rows))
    groups = list(fitter.groups_by_slot(rows))
    is_new = lookup(held_out, counts, [*CONTEXT, "noun"]) < 0
    tests = held_out.filter(is_in(held_out["kind"], "common") & is_new)
    noun = position_in(tests["noun"], tree.taxonomy.nouns["name"])

    def bits_saved(settings: FitSettings) -> str:
        ratios, weights = [], []
        for keys, samples, prior in groups:
            cuts = replace(fitter, settings=settings).search(samples, "atcm", prior)
            group = lookup(tests, keys, CONTEXT)
            own = np.flatnonzero((group >= 0) & (noun >= 0))
            row, sense = senses.of(noun[own])
            leaf, order = leaves_of(tree, senses.concept[sense])[1], order_by(cuts.group, cuts.node)
            holder = tree.class_over(cuts.group[order], cuts.node[order], group[own][row], leaf)
            association = (cuts.count / samples.size[cuts.group] / prior.probability[cuts.node])[order]
            ratios.append(np.bincount(row, fitter.shares[sense] * pick(association, holder, 0)))
            weights.append(tests["count"].to_numpy()[own])
        ratio, count = np.concatenate(ratios), np.concatenate(weights)
        saved = (
            np.average(np.log2(share * ratio + 1 - share), weights=count)
            for share in np.arange(0.05, 1, 0.05)
        )
        return f"{max(saved):.3f}"

    for least in MIN_PROBABILITIES:
        yield least, *(bits_saved(FitSettings(weight=own, min_probability=least)) for own in WAGNER_WEIGHTS)


def sense_parts(whole: selpref.Lexicon, gold: Path):
    """Accuracy on objects. The weights of each row are fitted on other verbs than they are tested on."""
    tree, senses = whole.tree, Senses(whole.taxonomy)
    rows, _ = read_senses(whole, gold / "senses-semcor.tsv")
    row, sense = senses.of(position_in(rows["noun"], tree.taxonomy.nouns["name"]))
    is_right, starts = senses.concept[sense] == rows["concept"].to_numpy()[row], run_starts(row)
    cues, _ = sense_em.estimate(tree, senses, whole.table("vectors"), sense_em.WEIGHTS)
    verbs = sum_by(with_columns(rows, count=np.ones(len(rows), np.int64)), ["verb"])
    fold = np.random.default_rng(0).integers(N_FOLDS, size=len(verbs))[lookup(rows, verbs, ["verb"])]

    def posterior(odds: Floats) -> Floats:
        weight = np.exp(odds - np.maximum.reduceat(odds, starts)[row])
        return weight / np.add.reduceat(weight, starts)[row]

    def fitted(columns: Floats, used: np.ndarray) -> Floats:
        def cost(weights: Floats) -> tuple[float, Floats]:
            chance = posterior(columns @ weights)
            return -np.log(chance[is_right & used]).sum(), columns[used].T @ (chance - is_right)[used]

        return minimize(cost, np.zeros(columns.shape[1]), jac=True, method="L-BFGS-B").x

    def accuracy(*columns: Floats) -> str:
        stacked, odds = np.column_stack(columns), np.zeros(len(row))
        for number in range(N_FOLDS):
            tested = fold[row] == number
            odds[tested] = stacked[tested] @ fitted(stacked, ~tested)
        is_top = odds >= np.maximum.reduceat(odds, starts)[row] - 1e-9
        hits = np.add.reduceat(is_top & is_right, starts) / np.add.reduceat(is_top.astype(float), starts)
        return f"{hits[is_in(rows['slot'], 'obj')].mean():.1%}"

    def preference(tag_counts: bool) -> tuple[Floats, Floats]:
        shares = sense_em.em_shares(tree, senses, whole.table("vectors"), tag_counts)
        predictor = answering(whole, senses=senses_table(senses, shares, tree.taxonomy))._predictor
        [(_, contexts, context, _, _)] = predictor._batches(rows)
        leaf = leaves_of(tree, senses.concept[sense])[1]
        return np.log(shares[sense] + 0.003), np.log(contexts._leaf_association(context[row], leaf))

    everything = np.ones(len(row), bool)
    print("\nA sense's weights:", sense_em.Weights(*np.round(fitted(cues[sense], everything), 2).tolist()))
    untagged, tagged = preference(False), preference(True)
    for own in untagged, tagged:
        print("The exponents of prior and preference:", np.round(fitted(np.column_stack(own), everything), 2))
    yield "A random sense", accuracy(np.zeros(len(row)))
    yield "EM over the noun's verbs and slots, alone", accuracy(cues[sense, -1])
    yield "The taxonomy's shape, alone", accuracy(cues[sense, :-1])
    yield "Both", accuracy(cues[sense])
    yield "+ the verb's preference (`tag_counts = false`)", accuracy(cues[sense], untagged[1])
    yield "Both, with tag counts", accuracy(tagged[0])
    yield "+ the verb's preference (the default)", accuracy(*tagged)


def report(whole: selpref.Lexicon, training: selpref.Lexicon, folder: Path, gold: Path) -> None:
    held_out, _ = read_held_out(training, folder, InputSettings())
    header = ("`min_probability`", *(f"`weight` = {weight}" for weight in WAGNER_WEIGHTS))
    print_table("Bits saved on a new noun", header, list(wagner_weights(training, held_out)))
    print("\nThe best mixture:", fit_mixture(training, held_out))
    header = ("Parts", "Held-out bits", "Pseudo", "SP-10K objects", "SP-10K subjects", "Padó")
    print_table("The score", header, list(score_parts(whole, training, held_out, folder, gold)))
    print_table("Senses", ("Parts", "Objects in SemCor"), list(sense_parts(whole, gold)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("gold", type=Path)
    arguments = parser.parse_args()
    with scratch() as folder:
        parts = write_parts(arguments.corpus, {"training": 0.9, "held-out": 0.1}, folder)
        with spark_session() as spark:
            selpref.run(spark, arguments.corpus, folder / "whole")
            selpref.run(spark, parts["training"], folder / "learned")
        report(
            selpref.open(folder / "whole"),
            selpref.open(folder / "learned"),
            parts["held-out"],
            arguments.gold,
        )


if __name__ == "__main__":
    main()
