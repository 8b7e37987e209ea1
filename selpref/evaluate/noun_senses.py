"""The senses that the lexicon chooses against tagged nouns (McCarthy, sections 4.4.2 and 4.4.3)."""

from __future__ import annotations

import numpy as np
import pyarrow as pa

from selpref.arrays import Flags, Floats, run_starts
from selpref.columns import position_in, with_columns
from selpref.evaluate.bootstrap import Bootstrap
from selpref.evaluate.gold import GoldFile, GoldPath, by_slot
from selpref.evaluate.preferences import ROUNDING, NounSenses, Preferences, has_model
from selpref.evaluate.results import Result, Section
from selpref.lexicon.api import Lexicon


def read_senses(lexicon: Lexicon, path: GoldPath, encoding: str = "utf-8") -> tuple[pa.Table, int]:
    """The rows whose `concept` is one of their noun's senses, and how many others there were."""
    file = GoldFile(path, ("verb", "slot", "noun", "sense"), ["prep"], encoding)
    concept = file.concepts("sense", lexicon.taxonomy)
    rows = with_columns(file.groups(), noun=file.words("noun"), concept=concept)
    choices = NounSenses.of(lexicon, rows)
    possible = np.unique(choices.row[choices.concept == concept[choices.row]])
    file.refuse(np.array([not len(possible)]), "sense", "{} is no sense of its noun, nor is any other row's")
    return rows.take(possible), len(rows) - len(possible)


def senses(lexicon: Lexicon, gold: GoldPath, encoding: str = "utf-8") -> Result:
    """One section for each slot: `lexicon.disambiguate`, then each model as the thesis applies it."""
    rows, n_impossible = read_senses(lexicon, gold, encoding)
    concept, choices = rows["concept"].to_numpy(), NounSenses.of(lexicon, rows)
    answers = lexicon.disambiguate(rows["verb"], rows["slot"], rows["noun"], preps=rows["prep"])
    answers = pa.array([answer or "" for answer in answers], pa.string())
    is_right = position_in(answers, lexicon.taxonomy.concepts["name"]) == concept
    is_first, chance = choices.concept[run_starts(choices.row)] == concept, 1 / np.bincount(choices.row)
    covered, bootstrap = has_model(lexicon, rows), Bootstrap(rows["verb"])

    by_model = {
        model: by_preference(rows, choices, Preferences(lexicon, model, rows["verb"]), bootstrap)
        for model in lexicon.models
    }
    sections = {}
    for slot, own in by_slot(rows):
        sections[slot] = section = Section(int(own.sum()), int((own & covered).sum()))
        section.figures["accuracy"] = bootstrap.mean(is_right, own & covered)
        section.figures["accuracy, all verbs"] = bootstrap.mean(is_right, own)
        section.baselines["random sense"] = bootstrap.mean(chance, own)
        section.baselines["first sense"] = bootstrap.mean(is_first, own)
        for model, parts in by_model.items():
            section.figures |= {f"{model} {name}": figure for name, figure in parts[slot].figures.items()}
            section.baselines |= {f"{model} {name}": figure for name, figure in parts[slot].baselines.items()}
        uses_tags = lexicon.manifest["settings"]["fit"]["tag_counts"]
        section.details["tag counts"] = "on; WordNet's were counted on SemCor" if uses_tags else "off"
    return Result("senses", sections, {"sense that is not one of its noun's": n_impossible})


def by_preference(rows: pa.Table, choices: NounSenses, cuts: Preferences, bootstrap: Bootstrap) -> Result:
    """The thesis's method: keep every sense under the best class, or abstain if that is not preferred."""
    group = cuts.group_of(rows)
    value = cuts.of_senses(group[choices.row], choices.concept)
    best = choices.best(value, len(rows))
    is_kept = (value > cuts.threshold) & (value >= best[choices.row] * (1 - ROUNDING))
    is_gold = choices.concept == rows["concept"].to_numpy()[choices.row]

    def per_row(flags: Flags) -> Floats:
        return np.bincount(choices.row, flags).astype(np.float64)

    is_right, n_kept, n_senses = per_row(is_kept & is_gold) > 0, per_row(is_kept), np.bincount(choices.row)
    is_preferred = per_row(is_gold & (value > cuts.threshold)) > 0
    sections = {}
    for slot, own in by_slot(rows):
        covered = own & (group >= 0)
        attempted = covered & (n_kept > 0)
        figures = {
            "precision": bootstrap.mean(is_right, attempted),
            "recall": bootstrap.mean(is_right, covered),
            "token coverage": bootstrap.mean(is_preferred, covered),
        }
        baselines = {
            "random": bootstrap.mean(1 / n_senses, attempted),
            "multiple choice": bootstrap.mean(n_kept / n_senses, attempted),
            "preferred classes": bootstrap.mean(cuts.preferred_share(group), covered),
        }
        sections[slot] = Section(int(own.sum()), int(covered.sum()), figures, baselines)
    return Result("senses", sections)
