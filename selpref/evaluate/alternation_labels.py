"""The lexicon's alternations against labelled verbs (McCarthy, section 5.8)."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, pick
from selpref.columns import codes, constant, encoded, is_in, with_columns
from selpref.compare.decisions import LOWER_IS_NEARER
from selpref.errors import InputError, did_you_mean
from selpref.evaluate.bootstrap import Bootstrap, ratio
from selpref.evaluate.gold import GoldFile, GoldPath, first_alike
from selpref.evaluate.results import Figure, Result, Section
from selpref.formats.words import choose
from selpref.grouping import lookup
from selpref.lexicon.api import Lexicon

KEY = ("verb", "alternation", "prep")
FREQUENT = 50  # clauses


def alternations(
    lexicon: Lexicon,
    gold: GoldPath,
    measure: str | None = None,
    base_cut: str | None = None,
    encoding: str = "utf-8",
) -> Result:
    """One section for each alternation and sample, named as in `causative levin`.

    `measure` and `base_cut` choose the similarity for the thesis's figures; by default, the lexicon's own.
    """
    settings = lexicon.manifest["settings"]
    measure, base_cut = measure or settings["compare"]["measure"], base_cut or settings["compare"]["base_cut"]
    items, n_repeats = _read(gold, settings["alternations"], encoding)
    decisions = lexicon.table("alternations")
    similarities = lexicon.table("similarities", base_cut=base_cut)
    if measure not in (measures := similarities.drop_columns([*KEY, "base_cut"]).column_names):
        raise InputError(f"There is no measure {measure!r}. The measures are {', '.join(measures)}.")
    sign = -1 if measure in LOWER_IS_NEARER else 1
    verbs = lexicon.table("verbs", ["verb", "clauses"])
    items = with_columns(
        items,
        decision=_highest(items, decisions, decisions["participates"].cast(pa.float64()).to_numpy()),
        probability=_highest(items, decisions, decisions["probability"].to_numpy()),
        nearness=_highest(items, similarities, sign * similarities[measure].to_numpy()),
        clauses=pick(verbs["clauses"].to_numpy(), lookup(items, verbs, ["verb"]), 0),
    )
    sections = {}
    for name in items["section"].unique().to_pylist():
        own = items.filter(is_in(items["section"], name))
        bootstrap = Bootstrap(own["verb"])
        sections[name] = section = _decided(own, bootstrap)
        section.details["similarity"] = f"{measure} on the {base_cut} base cut"
        _add_thresholds(section, own, bootstrap, sign)
    return Result("alternations", sections, {"repeated row": n_repeats})


def _read(path: GoldPath, known: Mapping[str, Any], encoding: str) -> tuple[pa.Table, int]:
    """The distinct items, and the number of repeats. An empty `prep` stands for any preposition."""
    gold = GoldFile(path, ("alternation", "verb", "participates"), ("prep", "sample"), encoding)
    spellings = {"-".join(name.lower().replace("_", " ").split()): name for name in known}

    def alternation(cell: str) -> str:
        spelling = "-".join(cell.lower().replace("_", " ").split())
        if spelling not in spellings:
            raise ValueError(f"the lexicon has no alternation {cell[:50]!r}.{did_you_mean(spelling, known)}")
        return spellings[spelling]

    names = gold.converted("alternation", alternation)
    sections = np.char.strip(np.char.add(np.char.add(names, " "), gold.converted("sample", str)))
    items = pa.table(
        {"verb": gold.words("verb"), "alternation": names, "prep": gold.words("prep"), "section": sections}
    )
    # The locative's `with` is in every one of its cases, so it chooses none of them.
    fixed = [
        {"alternation": name, "prep": word.removeprefix("PP.")}
        for name, own in known.items()
        for word in ["-", "_", *(word for switch in own["switches"] for word in " ".join(switch).split())]
        if word.removeprefix("PP.") not in own["preps"]
    ]
    is_any = lookup(items, pa.Table.from_pylist(fixed), KEY[1:]) >= 0
    items = with_columns(items, prep=choose(is_any, constant("", len(items)), items["prep"]))
    label, first = gold.truths("participates"), first_alike(items)
    gold.refuse(label != label[first], "verb", "an earlier row of this sample gives {} the opposite label")
    is_first = first == np.arange(len(items))
    return with_columns(items, label=label).filter(is_first), int((~is_first).sum())


def _highest(items: pa.Table, rows: pa.Table, values: Floats) -> Floats:
    """Each item's value, the highest over the prepositions if it names none; NaN if it has no row."""
    order = np.argsort(-values, kind="stable")
    rows = rows.take(order)
    found = np.where(is_in(items["prep"], ""), lookup(items, rows, KEY[:2]), lookup(items, rows, KEY))
    return pick(values[order], found, np.nan)


def _decided(items: pa.Table, bootstrap: Bootstrap) -> Section:
    label, decision = items["label"].to_numpy(), items["decision"].to_numpy()
    covered, says_yes = ~np.isnan(decision), decision == 1
    is_right, is_frequent = says_yes == label, items["clauses"].to_numpy() >= FREQUENT
    everything = np.ones(len(items), bool)

    def balanced(right: Flags, among: Flags) -> Figure:
        recalls = bootstrap.means(right, among & label) + bootstrap.means(right, among & ~label)
        return bootstrap.figure(recalls / 2, among)

    majority = label[covered].sum() * 2 > covered.sum()
    return Section(
        items=len(items),
        covered=int(covered.sum()),
        figures={
            "accuracy": bootstrap.mean(is_right, covered),
            "balanced accuracy": balanced(is_right, covered),
            "precision": bootstrap.mean(label, says_yes),
            "recall": bootstrap.mean(says_yes, covered & label),
            "AUC": bootstrap.area_under_curve(items["probability"].to_numpy(), label, covered),
            "accuracy, uncovered as no": bootstrap.mean(is_right, everything),
            "balanced accuracy, frequent verbs, uncovered as no": balanced(is_right, is_frequent),
        },
        baselines={
            "majority label": bootstrap.mean(label == majority, covered),
            "majority label, balanced": balanced(label == majority, covered),
        },
        details={
            "false positives": _names(items, says_yes & ~label),
            "false negatives": _names(items, covered & ~says_yes & label),
            "not covered": _names(items, ~covered),
        },
    )


def _names(items: pa.Table, chosen: Flags) -> list[str]:
    """The verbs, each with its preposition if the items have several."""
    has_several = np.ptp(codes(encoded(items["prep"]))) > 0
    rows = items.select(["verb", "prep"] if has_several else ["verb"]).filter(chosen).to_pylist()
    return sorted(" ".join(row.values()).strip() for row in rows)


def _add_thresholds(section: Section, items: pa.Table, bootstrap: Bootstrap, sign: int) -> None:
    """The thesis's figures, over the items that have a similarity. The thresholds are those items' own."""
    compared = ~np.isnan(items["nearness"].to_numpy())
    nearness, label = items["nearness"].to_numpy()[compared], items["label"].to_numpy()[compared]
    for name, centre in (("mean", _weighted_mean), ("median", _weighted_median)):

        def accuracy(weights: Floats, centre: Any = centre) -> Floats:
            says_yes = nearness > centre(nearness, weights)[:, None]
            return ratio((weights * (says_yes == label)).sum(axis=1), weights.sum(axis=1))

        figure = bootstrap.figure(bootstrap.weighted(accuracy, compared), compared)
        section.figures[f"accuracy at the {name}"] = figure
        if len(label):
            threshold = float(centre(nearness, np.ones((1, len(label))))[0])
            section.details[f"threshold at the {name}"] = sign * threshold
            section.details[f"false positives at the {name}"] = int(((nearness > threshold) & ~label).sum())
            section.details[f"false negatives at the {name}"] = int(((nearness <= threshold) & label).sum())
    if label.any() and not label.all() and np.ptp(nearness) > 0:
        u, z, p = _mann_whitney(nearness, label)
        section.details |= {"Mann-Whitney U": u, "Mann-Whitney z": sign * z, "Mann-Whitney p": p}


def _weighted_mean(values: Floats, weights: Floats) -> Floats:
    return ratio(weights @ values, weights.sum(axis=1))


def _weighted_median(values: Floats, weights: Floats) -> Floats:
    order = np.argsort(values)
    through = np.cumsum(weights[:, order], axis=1)
    half = through[:, -1:] / 2
    return (
        values[order][(through >= half).argmax(axis=1)] + values[order][(through > half).argmax(axis=1)]
    ) / 2


def _mann_whitney(nearness: Floats, label: Flags) -> tuple[float, float, float]:
    """U, the pairs in which the positive is nearer; its z, corrected for ties; and the one-tailed p."""
    _, tie, tied = np.unique(nearness, return_inverse=True, return_counts=True)
    ranks = (np.cumsum(tied) - (tied - 1) / 2)[tie]
    n, n_positive = len(label), int(label.sum())
    n_pairs = n_positive * (n - n_positive)
    u = float(ranks[label].sum() - n_positive * (n_positive + 1) / 2)
    z = (u - n_pairs / 2) / math.sqrt(n_pairs * ranks.var(ddof=1) / n)
    return u, z, math.erfc(z / math.sqrt(2)) / 2
