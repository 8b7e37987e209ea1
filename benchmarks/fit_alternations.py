"""Fit the weights of the alternations' cues, and measure them on verbs that they were not fitted on.

    python benchmarks/fit_alternations.py LEXICON GOLD_FOLDER

The lexicon, made with the default settings, gives the counts and the senses. The folder has the
files alternations-*.tsv. Rewrites selpref/compare/weights.json, docs/alternations-reliability.svg and
the tables of docs/alternations.md.
"""

from __future__ import annotations

import argparse
import tempfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import expit
from stand_ins import ROOT, WithTables, read_totals, rewrite_table

import selpref
from selpref import evaluate
from selpref.arrays import Flags, Floats
from selpref.columns import concat, decoded
from selpref.compare.cues import Cues, Pooled, scaled
from selpref.compare.profiles import Profiles, Share
from selpref.compare.settings import CompareSettings
from selpref.compare.slots import SlotData
from selpref.compare.stage import LISTED, PROFILES, profile_blocks
from selpref.compare.switches import SIDE, Switches
from selpref.compare.weighing import GENERIC, Weight, Weights, screen
from selpref.fit.models import Fitter
from selpref.fit.priors import fit_priors, slot_totals
from selpref.fit.senses import Senses, shares_in
from selpref.fit.shards import Shard, with_fillers
from selpref.frames.filter import error_rates, filter_frames, frame_evidence
from selpref.grouping import lookup
from selpref.lexicon.api import Lexicon
from selpref.settings import Settings

CUES = {
    name: ("switch_rate", *others.split())
    for name, others in {
        "causative": "first_active_rate relatives_contrast_animacy relatives_rarer_rate",
        "dative": "first_active_rate verb_passive syllables relatives_first_rate relatives_second_rate",
        "benefactive": "rarer_active_rate second_rate syllables relatives_second_concreteness",
        "conative": "verb_passive relatives_first_active_rate relatives_first_concreteness "
        "relatives_second_concreteness",
        "locative": "second_rate relatives_rarer_rate",
        "unexpressed-object": "second_animacy relatives_second_concreteness",
        GENERIC: "",
    }.items()
}
FITTED = [name for name in CUES if name != GENERIC]
# How much a sample's labels count. VerbNet's are derived by script; the thesis's two samples share verbs.
TRUST = {"verbnet": 0.3, "causative-110": 0.5, "causative-92": 0.5}
MOST_ITEMS = 600  # a larger sample counts as one of this size
PENALTY, FOLDS = 4.0, 10
FREQUENT = "balanced accuracy, frequent verbs, uncovered as no"
DOC = ROOT / "docs" / "alternations.md"
SETTINGS = CompareSettings()


def fitted_blocks(lexicon: Lexicon, totals: pa.Table) -> tuple[Fitter, dict[str, pa.Table]]:
    """What the fit hands to the comparison, for these counts and the lexicon's senses."""
    settings, shard, taxonomy = Settings(), Shard(totals), lexicon.taxonomy
    rates = error_rates(frame_evidence(shard.frequencies, settings.frames))
    folding = filter_frames(shard.frequencies, rates, settings.frames)
    rows = with_fillers(folding.apply(shard.tuples), taxonomy)
    senses, switches = Senses(taxonomy), Switches(settings.alternations)
    fitter = Fitter(
        settings.fit, lexicon.tree, senses, shares_in(lexicon.table("senses"), senses, taxonomy), {}
    )
    fitter = replace(fitter, priors=fit_priors(fitter.tree, fitter.spread, slot_totals(rows), 0.0))
    sides = rows.filter(lookup(rows, switches.sides, SIDE) >= 0)
    return fitter, {"frames": folding.frames, "sides": sides, **dict(profile_blocks(shard, fitter, switches))}


@dataclass(frozen=True)
class Case:
    """The verbs that one alternation covers with one preposition, and the gold items among them."""

    rows: pd.DataFrame  # verb, alternation, prep, is_weighed, fold
    shares: dict[str, Share]  # by row
    items: pd.DataFrame  # the gold's columns, and `row`

    def probability(self, weights: Weights) -> Floats:
        bits = weights.baseline + sum(own.of(cue, self.shares[cue]) for cue, own in weights.cues.items())
        return np.where(self.rows["is_weighed"], expit(bits * np.log(2)), weights.lacking)


def cases_of(name: str, model: str, cues: Cues, gold: pd.DataFrame) -> list[Case]:
    """An item whose preposition is none of the alternation's stands for each of them."""
    keys = decoded(cues.switches.cases).to_pandas().query("alternation == @name")
    gold, cases = gold[gold["alternation"] == name], []
    for case, prep in keys["prep"].items():
        verb, _, _, is_weighed = screen(cues, case, SETTINGS)
        verbs = cues.profiles.verbs.take(verb).to_pylist()
        rows = pd.DataFrame({"verb": verbs, "alternation": name, "prep": prep, "is_weighed": is_weighed})
        rows["fold"] = [zlib.crc32(verb.encode()) % FOLDS for verb in verbs]
        items = gold[(gold["prep"] == prep) | ~gold["prep"].isin(keys["prep"])]
        items = items.merge(rows[["verb", "is_weighed", "fold"]].reset_index(names="row"))
        cases.append(Case(rows, {cue: cues.measure(cue, case, verb) for cue in CUES[model]}, items))
    return cases


def best_of_each(items: pd.DataFrame) -> pd.DataFrame:
    """Each item with its likeliest preposition, weighted so that a sample's two labels count alike."""
    items = items.sort_values("probability", ascending=False, kind="stable").drop_duplicates("item")
    sample, label = (
        items.groupby(["alternation", "sample", *more])["item"] for more in ([], ["participates"])
    )
    weight = sample.transform("size").clip(upper=MOST_ITEMS) / label.transform("size") / 2
    return items.assign(weight=weight * items["sample"].map(lambda name: TRUST.get(name, 1.0)))


def logistic(x: Floats, label: Flags, weight: Floats) -> Floats:
    """Ridge regression on standardized columns, by Newton's method. The intercept comes first, in bits."""
    spread = np.append(1, x.std(axis=0))
    x, penalty = np.column_stack([np.ones(len(x)), x]) / spread, np.diag([1e-6] + [PENALTY] * x.shape[1])
    beta = np.zeros(x.shape[1])
    for _ in range(10):
        p = expit(x @ beta)
        slope = x.T @ (weight * (p - label)) + penalty @ beta
        beta -= np.linalg.solve((x.T * (weight * p * (1 - p))) @ x + penalty, slope)
    return beta / spread / np.log(2)


def fit(cases: Sequence[Case], names: Sequence[str], held_out: int = -1) -> Weights:
    """Which preposition is likeliest depends on the weights, so the two are found in turn."""
    items = pd.concat([case.items for case in cases], ignore_index=True)
    shares = {
        cue: Share(*np.hstack([np.array(c.shares[cue])[:, c.items["row"]] for c in cases])) for cue in names
    }
    used = (items["fold"] != held_out).to_numpy()
    typical = {
        cue: np.average(scaled(cue, share.value), weights=share.reliability * used * items["is_weighed"])
        for cue, share in shares.items()
    }
    x = np.column_stack([Weight(1, typical[cue]).of(cue, shares[cue]) for cue in names])
    beta = np.append(0, np.ones(len(names)))
    for _ in range(3 if len(cases) > 1 else 1):
        best = best_of_each(items.assign(probability=expit(x @ beta[1:]) * items["is_weighed"])[used])
        weighed, lacking = best[best["is_weighed"]], best[~best["is_weighed"]]
        beta = logistic(x[weighed.index], weighed["participates"].to_numpy(), weighed["weight"].to_numpy())
    share = (lacking["weight"] @ lacking["participates"] + 0.5) / (
        lacking["weight"].sum() + 5
    )  # from one in ten
    cues = {
        cue: Weight(_short(bits), _short(typical[cue])) for cue, bits in zip(names, beta[1:], strict=True)
    }
    return Weights(_short(beta[0]), cues, _short(min(share, 0.45)))


def _short(number: float) -> float:
    return round(float(number), 3)


class HeldOut:
    """Each verb's decisions, by weights that were fitted without the verbs of its fold."""

    def __init__(self, cases: Sequence[Case], by_fold: Sequence[Weights]) -> None:
        rows, items = [], []
        for case in cases:
            probability = np.choose(case.rows["fold"], [case.probability(weights) for weights in by_fold])
            rows.append(case.rows.assign(probability=probability, participates=probability > 0.5))
            items.append(case.items.assign(probability=probability[case.items["row"]]))
        self.rows, self.items = pd.concat(rows), best_of_each(pd.concat(items, ignore_index=True))

    @classmethod
    def of(cls, cases: Sequence[Case], names: Sequence[str]) -> HeldOut:
        return cls(cases, [fit(cases, names, fold) for fold in range(FOLDS)])

    @property
    def bits(self) -> float:
        """The cross-entropy of the labels: 1 for a coin."""
        p, label = self.items["probability"], self.items["participates"]
        return np.average(-np.log2(p.where(label, 1 - p)), weights=self.items["weight"])

    def scored(self, lexicon: Lexicon, gold: Path) -> evaluate.Result:
        return evaluate.alternations(WithTables(lexicon, alternations=pa.Table.from_pandas(self.rows)), gold)


def plot_reliability(held_out: dict[str, HeldOut]) -> float:
    """Returns the mean distance of the pooled points from the diagonal."""
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.hashsalt": "", "svg.fonttype": "none"})
    figure, axes = plt.subplots(figsize=(5, 5), layout="tight")
    axes.plot([0, 1], [0, 1], ":", color="grey")
    groups = {name: (held_out[name].items, 5) for name in ("causative", "dative")}
    for name, (items, n_bins) in {
        **groups,
        "all six": (pd.concat(h.items for h in held_out.values()), 10),
    }.items():
        in_bin = (items["probability"].to_numpy() * n_bins).astype(int)
        weight = np.bincount(in_bin, items["weight"])
        said, found = (
            np.bincount(in_bin, items["weight"] * items[column])[weight > 0] / weight[weight > 0]
            for column in ("probability", "participates")
        )
        axes.plot(said, found, "o-", label=name, **({} if name in groups else {"color": "black"}))
    axes.set(xlabel="probability, held out", ylabel="share that alternates, at a base rate of one half")
    axes.legend()
    figure.savefig(DOC.with_name("alternations-reliability.svg"), metadata={"Date": None, "Creator": None})
    return np.average(np.abs(said - found), weights=weight[weight > 0])


def read_gold(folder: Path) -> pd.DataFrame:
    """The samples that have both labels."""
    files = sorted(folder.glob("alternations-*.tsv"))
    gold = pd.concat(
        [pd.read_csv(file, sep="\t", keep_default_na=False) for file in files], ignore_index=True
    )
    has_both = gold.groupby(["alternation", "sample"])["participates"].transform("nunique") == 2
    return gold[has_both].reset_index(names="item")


def refit(lexicon: Lexicon, folder: Path, fitter: Fitter, tables: dict[str, pa.Table]) -> None:
    switches, gold = Switches(Settings().alternations), read_gold(folder)
    wanted = [CUES.get(name, ()) for name in switches.cases["alternation"].to_pylist()]
    cues = Cues(
        Profiles(concat(tables[name] for name in PROFILES), switches),
        Pooled.of([tables[LISTED]], wanted, switches, fitter),
        SlotData(tables["sides"], tables["frames"], switches, fitter),
    )
    own = {name: cases_of(name, name, cues, gold) for name in FITTED}
    generic = {name: cases_of(name, GENERIC, cues, gold) for name in FITTED}

    def generic_weights(without: str = "") -> Weights:
        return fit([case for name in FITTED if name != without for case in generic[name]], CUES[GENERIC])

    weights = {
        **{name: fit(own[name], CUES[name]) for name in FITTED},
        GENERIC: generic_weights(),
    }
    (ROOT / "selpref/compare/weights.json").write_bytes(
        msgspec.json.format(msgspec.json.encode(weights)) + b"\n"
    )

    held_out = {name: HeldOut.of(own[name], CUES[name]) for name in FITTED}
    unfitted = {name: HeldOut(generic[name], [generic_weights(name)] * FOLDS) for name in FITTED}
    with tempfile.TemporaryDirectory() as scratch:

        def scored(decisions: HeldOut, name: str, samples: str = "") -> evaluate.Result:
            file, items = Path(scratch, "gold.tsv"), gold[gold["alternation"] == name]
            items[items["sample"].str.startswith(samples)].to_csv(file, sep="\t", index=False)
            return decisions.scored(lexicon, file)

        accuracy = []
        for name in FITTED:
            with_generic = scored(unfitted[name], name)
            for title, section in scored(held_out[name], name).sections.items():
                sample = title.removeprefix(f"{name} ")
                figure = "accuracy, uncovered as no" if sample.startswith(name) else FREQUENT
                figures = (
                    f"{section[figure]:.0%}",
                    f"{section['AUC']:.2f}",
                    f"{with_generic[title][figure].value:.0%}",
                )
                accuracy.append((name, sample, section[figure].n, *figures))

        ablation = []
        for name in FITTED:
            for cue in ("", *CUES[name]):
                decisions = (
                    HeldOut.of(own[name], [c for c in CUES[name] if c != cue]) if cue else held_out[name]
                )
                levin = (
                    ""
                    if name == "unexpressed-object"
                    else f"{scored(decisions, name, 'levin')[f'{name} levin'][FREQUENT].value:.0%}"
                )
                first = (
                    ("", f"`{cue}`", f"{weights[name].cues[cue].bits:+.2f}") if cue else (name, "none", "")
                )
                ablation.append((*first, f"{decisions.bits:.3f}", levin))

    rewrite_table(
        DOC,
        "accuracy",
        ("Alternation", "Sample", "Verbs", "Accuracy", "AUC", "Accuracy, generic weights"),
        accuracy,
    )
    rewrite_table(DOC, "ablation", ("Alternation", "Cue left out", "Its weight", "Bits", "Levin"), ablation)
    rewrite_table(
        DOC, "calibration", ("Mean distance from the diagonal",), [(f"{plot_reliability(held_out):.3f}",)]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lexicon", type=selpref.open)
    parser.add_argument("gold", type=Path)
    arguments = parser.parse_args()
    refit(
        arguments.lexicon, arguments.gold, *fitted_blocks(arguments.lexicon, read_totals(arguments.lexicon))
    )


if __name__ == "__main__":
    main()
