"""The lexicon's scores against people's ratings of plausibility."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Floats, pick
from selpref.columns import with_columns
from selpref.evaluate.bootstrap import Bootstrap
from selpref.evaluate.gold import GoldFile, GoldPath, by_slot, distinct
from selpref.evaluate.preferences import GROUP, NounSenses, Preferences, slot_counts
from selpref.evaluate.results import Result, Section
from selpref.grouping import lookup, sum_by
from selpref.lexicon.api import Lexicon


def read_ratings(path: GoldPath, encoding: str = "utf-8") -> pa.Table:
    """The columns `verb`, `slot`, `prep`, `noun` and `rating`."""
    file = GoldFile(path, ("verb", "slot", "noun", "rating"), ["prep"], encoding)
    return with_columns(file.groups(), noun=file.words("noun"), rating=file.numbers("rating"))


def scores(lexicon: Lexicon, rows: pa.Table) -> Floats:
    return np.asarray(lexicon.score(rows["verb"], rows["slot"], rows["noun"], preps=rows["prep"]))


def plausibility(lexicon: Lexicon, gold: GoldPath, encoding: str = "utf-8") -> Result:
    """Spearman's correlations: a section for each slot, and `all` if there are several."""
    rows = read_ratings(gold, encoding)
    counts = slot_counts(lexicon)

    def count_of(*keys: str) -> Floats:
        totals = sum_by(counts.filter(lookup(counts, rows, keys) >= 0), keys)
        return pick(totals["count"].to_numpy(), lookup(rows, totals, keys), 0)

    score, senses = scores(lexicon, rows), NounSenses.of(lexicon, rows)
    by_model = {
        model: Preferences(lexicon, model, rows["verb"]).of_nouns(rows, senses) for model in lexicon.models
    }
    by_baseline = {"raw counts": count_of(*GROUP, "noun"), "noun frequency": count_of("slot", "noun")}
    covered = (count_of(*GROUP) > 0) & ~np.isnan(score)

    parts = dict(by_slot(rows))
    if len(parts) > 1:
        parts["all"] = np.ones(len(rows), bool)
    bootstrap, rating, sections = Bootstrap(rows["verb"]), rows["rating"].to_numpy(), {}
    for name, own in parts.items():
        judged = own & covered
        figures = {
            "score": bootstrap.spearman(score, rating, judged),
            "score, all pairs": bootstrap.spearman(np.where(np.isnan(score), -np.inf, score), rating, own),
        }
        for model, values in by_model.items():
            figures[model] = bootstrap.spearman(values, rating, judged & ~np.isnan(values))
        baselines = {what: bootstrap.spearman(values, rating, judged) for what, values in by_baseline.items()}
        details = {
            "verbs never seen with the slot": distinct(
                rows["verb"].filter(own & ~covered & ~np.isnan(score))
            ),
            "unknown nouns": distinct(rows["noun"].filter(own & np.isnan(score))),
        }
        sections[name] = Section(int(own.sum()), int(judged.sum()), figures, baselines, {**details})
    return Result("plausibility", sections)
