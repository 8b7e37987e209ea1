"""Repeat the experiments of McCarthy's thesis and Wagner's paper, and set the figures beside theirs.

    python benchmarks/papers.py CORPUS GOLD_FOLDER [--write docs/papers.md]

CORPUS is a folder of CoNLL-U files. GOLD_FOLDER holds alternations-mccarthy.tsv, senses-semcor.tsv and
concepts-verbnet.tsv. The tables are printed as Markdown, or with --write replace the marked blocks of a page.
Each cell is our figure, then the published one in brackets.
"""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from documents import divided
from harness import scratch
from refit import Corpus, Refitted, extracted

from selpref import evaluate, load_settings
from selpref.columns import concat, decoded, is_in
from selpref.evaluate import Figure, Section, noun_senses, unseen_pairs
from selpref.evaluate.bootstrap import Bootstrap
from selpref.evaluate.gold import GoldFile, distinct
from selpref.evaluate.preferences import NounSenses, Preferences
from selpref.evaluate.preferred_concepts import OUTCOMES
from selpref.grouping import lookup, sum_by

CONF = Path(__file__).parent.parent / "conf"
MCCARTHY, WAGNER = (load_settings(CONF / f"{name}.toml") for name in ("mccarthy", "wagner"))
# The thesis's lexicons nest: B and C had 1.8 million words, A 10.8 million, and D 19.3 million.
SHARES = {"small": 1.8 / 19.3, "rest of A": 9.0 / 19.3, "held out": 8.5 / 19.3}
WSD = {"NOWSD": "none", "SPass": "second-pass", "FirstS": "first-sense", "COMB": "combined"}
MODELS = ("ptcm", "atcm", "llrtcm")
MEASURES = {"Euclidean": "euclidean", "cosine": "cosine", "L1": "l1", "skew": "skew"}

Row = Sequence[object]
Table = tuple[str, Row, Iterable[Row]]  # its block's name, its header and its rows


def beside(
    ours: Iterable[float | Figure | None], theirs: str, scale: float = 100, digits: int = 0
) -> list[str]:
    """Cells of our values, scaled, and the published ones, which are separated by spaces."""
    values = (value.value if isinstance(value, Figure) else value for value in ours)
    return [
        f"**{'-' if value is None else format(value * scale, f'.{digits}f')}** ({published})"
        for value, published in zip(values, theirs.split(), strict=True)
    ]


def interval(figure: Figure) -> str:
    return "-" if figure.low is None else f"{figure.low * 100:.0f} to {figure.high * 100:.0f}"


class Data:
    """The corpus, divided and counted as the thesis's lexicons were, and the verb samples."""

    def __init__(self, corpus: Path, gold: Path) -> None:
        self.gold, self.tokens = gold, Counter()
        parts: dict[str, list[pa.Table]] = defaultdict(list)
        with_names = load_settings(MCCARTHY, ["extract.entities=true"])
        for part, name, content in divided(corpus, SHARES):
            tuples, n_tokens = extracted(name, content, MCCARTHY)
            parts[part] += tuples
            self.tokens[part] += n_tokens
            if part == "small":
                parts["small, with names"] += extracted(name, content, with_names)[0]
        self.small, self.named = (
            Corpus(parts["small"], MCCARTHY),
            Corpus(parts["small, with names"], MCCARTHY),
        )
        self.a = Corpus(parts["small"] + parts["rest of A"], MCCARTHY)
        self.d = Corpus([table for part in SHARES for table in parts[part]], MCCARTHY)
        self.held_out = concat(parts["held out"])
        self.sample = self._verbs_of_random_clauses(395)

    def _verbs_of_random_clauses(self, n_verbs: int) -> list[str]:
        """Verbs with an object model, drawn by frequency as those of a few hundred sentences would be."""
        rows = self.a.rows
        sizes = sum_by(rows.filter(is_in(rows["slot"], "obj") & (rows["filler"].to_numpy() >= 0)), ["verb"])
        verbs = sizes["verb"].filter(sizes["count"].to_numpy() >= MCCARTHY.fit.min_count)
        totals = sum_by(self.a.counts, ["verb"])
        frequency = totals["count"].to_numpy()[lookup(pa.table({"verb": verbs}), totals, ["verb"])]
        first_met = np.random.default_rng(0).exponential(1 / frequency)
        return verbs.take(np.argsort(first_met)[:n_verbs]).to_pylist()

    def verbs_in(self, name: str) -> list[str]:
        return distinct(GoldFile(self.gold / name, ["verb"], [], "utf-8").words("verb"))


def thesis(corpus: Corpus, verbs: Sequence[str], *overrides: str) -> Refitted:
    return Refitted(corpus, load_settings(MCCARTHY, overrides), verbs)


def is_root_cut(lexicon: Refitted, model: str, slot: str, frame: str = "*") -> np.ndarray:
    return lexicon.table("models", model=model, slot=slot, frame=frame)["n_classes"].to_numpy() == 1


def sizes(data: Data) -> Iterator[Table]:
    small, rest, held_out = (data.tokens[part] / 1e6 for part in SHARES)
    rows = [
        ("B and C", *beside([small], "1.8", 1, 1)),
        ("A", *beside([small + rest], "10.8", 1, 1)),
        ("held out from A", *beside([held_out], "8", 1, 1)),
        ("D, and Wagner's", *beside([small + rest + held_out], "19.3;40", 1, 1)),
    ]
    yield "sizes", ("Lexicon", "Millions of tokens"), [(name, cell.replace(";", "; ")) for name, cell in rows]


def root_cuts(data: Data, by_wsd: dict[str, Refitted]) -> Iterator[Table]:
    counts = [is_root_cut(by_wsd["NOWSD"], model, "obj").sum() for model in MODELS]
    yield "M 2.5", [f"`{model}`" for model in MODELS], [beside(counts, "141 101 63", 1)]
    published = {
        "obj": ("36 36 31 31", "26 22 18 17", "16 16 11 11"),
        "subj": ("41 41 39 39", "22 20 20 20", "28 27 21 21"),
        "pp": ("76 76 65 65", "67 65 48 51", "59 56 39 39"),
    }
    rows = [
        (
            f"`{slot}`",
            f"`{model}`",
            *beside((is_root_cut(own, model, slot).mean() for own in by_wsd.values()), theirs),
        )
        for slot, by_model in published.items()
        for model, theirs in zip(MODELS, by_model, strict=True)
    ]
    yield "M 3.7 to 3.9", ("Slot", "Model", *WSD), rows


def sense_choice(data: Data, by_wsd: dict[str, Refitted]) -> Iterator[Table]:
    tagged, _ = noun_senses.read_senses(by_wsd["NOWSD"], data.gold / "senses-semcor.tsv")
    few = data.sample[:30]
    header = ("Recall", "Precision", "Multiple choice", "Random", "Precision's interval", "Nouns")

    def cells(lexicon: Refitted, verbs: list[str], theirs: str, slot="obj", model="atcm", frame="*") -> Row:
        rows = tagged.filter(is_in(tagged["verb"], *verbs) & is_in(tagged["slot"], slot))
        cuts = Preferences(lexicon, model, rows["verb"], frame)
        found = noun_senses.by_preference(rows, NounSenses.of(lexicon, rows), cuts, Bootstrap(rows["verb"]))[
            slot
        ]
        figures = (found[name] for name in ("recall", "precision", "multiple choice", "random"))
        return (*beside(figures, theirs), interval(found["precision"]), f"{found.covered:,}")

    published = {
        "obj": ("35 48 43 28", "28 43 37 26", "31 42 42 28", "28 41 39 27"),
        "subj": ("35 51 47 27", "31 48 45 26", "35 52 47 27", "35 53 47 27"),
        "pp": ("9 27 40 26", "9 29 39 25", "15 43 40 26", "13 43 39 24"),
    }
    rows = [
        (f"`{slot}`", wsd, *cells(by_wsd[wsd], few, theirs, slot))
        for slot, each in published.items()
        for wsd, theirs in zip(WSD, each, strict=True)
    ]
    yield "M 4.8", ("Slot", "WSD", *header), rows

    variants = [
        ("no pruning", thesis(data.a, few), "*", "35 48 43 28", "0"),
        ("Li and Abe's pruning", thesis(data.a, few, "fit.leaves=prune"), "*", "34 52 51 28", "20"),
        ("only the frame `NP V NP`", thesis(data.a, few), "NP V NP", "36 48 44 28", "0"),
        ("small corpus, without names", thesis(data.small, few), "*", "29 55 45 29", "43"),
        ("small corpus, with names", thesis(data.named, few), "*", "31 48 42 28", "25"),
    ]
    rows = [
        (
            name,
            *cells(own, few, theirs, frame=frame),
            *beside([is_root_cut(own, "atcm", "obj", frame).mean()], roots),
        )
        for name, own, frame, theirs, roots in variants
    ]
    yield "M 4.9", ("", *header, "Root cuts"), rows

    runs = [
        *zip(["atcm"] * 4, WSD, ("32 48 44 26", "34 48 44 26", "33 46 43 26", "33 47 43 26"), strict=True),
        ("llrtcm", "NOWSD", "35 49 42 26"),
        ("ptcm", "NOWSD", "35 48 46 26"),
    ]
    rows = [
        (f"`{model}`", wsd, *cells(by_wsd[wsd], data.sample, theirs, model=model))
        for model, wsd, theirs in runs
    ]
    yield "M 4.10", ("Model", "WSD", *header), rows


def pseudo_disambiguation(data: Data, by_wsd: dict[str, Refitted]) -> Iterator[Table]:
    held_out = data.held_out.filter(is_in(data.held_out["slot"], "obj"))
    with scratch() as folder:
        pq.write_table(decoded(held_out), folder / "objects.parquet")
        trials = unseen_pairs.unseen_trials(by_wsd["NOWSD"], folder / "objects.parquet")
    bootstrap = Bootstrap(trials.real["verb"])
    published = {
        "atcm": ("58 55", "55 51", "59 55", "59 54"),
        "ptcm": ("58 58", "55 53", "56 56", "57 55"),
        "llrtcm": ("58 58", "59 59", "59 59", "59 59"),
    }
    rows = []
    for model, each in published.items():
        for wsd, theirs in zip(WSD, each, strict=True):
            found = unseen_pairs.by_preference(by_wsd[wsd], trials, model, bootstrap)["obj"]
            figures = beside([found["precision"], found["recall"]], theirs)
            rows.append((f"`{model}`", wsd, *figures, interval(found["precision"]), f"{found.covered:,}"))
    yield "M 4.11", ("Model", "WSD", "Precision", "Recall", "Precision's interval", "Pairs"), rows


def alternations_by_mdl(data: Data) -> Iterator[Table]:
    gold, verbs = data.gold / "alternations-mccarthy.tsv", data.verbs_in("alternations-mccarthy.tsv")

    def causative(*overrides: str) -> Section:
        lexicon = thesis(data.a, verbs, "compare.method=mdl", *overrides)
        return evaluate.alternations(lexicon, gold)["causative causative-110"]

    def cells(found: Section, theirs: str) -> Row:
        errors = (len(found.details[kind]) for kind in ("false positives", "false negatives"))
        return (*beside([found["accuracy"]], theirs), interval(found["accuracy"]), found.covered, *errors)

    header = ("Accuracy", "Interval", "Verbs", "False positives", "False negatives")
    rows = [
        (f"`{prior}`", *cells(causative("compare.mdl_model=atcm", f"compare.mdl_prior={prior}"), theirs))
        for prior, theirs in {"obj": "50", "subj": "77", "obj+subj": "55", "all": "45"}.items()
    ]
    yield "M 5.7", ("Prior", *header), rows

    plain, filtered = causative(), causative("compare.skip_similar_slots=true")
    rows = [
        (name, *cells(found, theirs), *beside([found.covered / max(plain.covered, 1)], share))
        for name, found, theirs, share in (("no", plain, "63", "100"), ("yes", filtered, "77", "35"))
    ]
    yield "M 5.8", ("Filter", *header, "Candidates kept"), rows

    frames = {
        (row["verb"], row["frame"]): row["count"] for row in thesis(data.a, verbs).table("frames").to_pylist()
    }
    items = GoldFile(gold, ["verb", "sample"], ["prep"], "utf-8").cells.to_pylist()
    rows = []
    for name, sample, prep, frame, theirs in (
        ("causative", "causative-110", "", "NP V", "1.16"),
        ("conative, *on*", "conative-16", "on", "NP V PP.on", "28.99"),
        ("conative, *at*", "conative-16", "at", "NP V PP.at", "32.72"),
    ):
        own = [item["verb"] for item in items if (item["sample"], item["prep"]) == (sample, prep)]
        ratios = [
            frames.get((verb, "NP V NP"), 0) / frames[verb, frame] for verb in own if (verb, frame) in frames
        ]
        rows.append((name, *beside([np.mean(ratios) if ratios else None], theirs, 1, 2), len(ratios)))
    yield "M 5.10", ("Alternation", "Mean ratio of the frames' frequencies", "Verbs"), rows


def alternations_by_similarity(data: Data) -> Iterator[Table]:
    gold, verbs = data.gold / "alternations-mccarthy.tsv", data.verbs_in("alternations-mccarthy.tsv")
    lexicons = {name: thesis(data.d, verbs, f"fit.wsd={wsd}") for name, wsd in WSD.items()}

    @cache
    def result(wsd: str, measure: str, base_cut: str) -> evaluate.Result:
        return evaluate.alternations(lexicons[wsd], gold, measure, base_cut)

    def table(name: str, sample: str, published: dict[tuple[str, ...], str], keys: Row) -> Table:
        statistic, digits = ("z", 2) if "causative" in sample else ("p", 3)
        rows = []
        for (measure, base_cut, wsd), theirs in published.items():
            found, (test, accuracies) = result(wsd, MEASURES[measure], base_cut)[sample], theirs.split(" ", 1)
            mean, median = found["accuracy at the mean"], found["accuracy at the median"]
            labels = {"Measure": measure, "Base cut": base_cut, "WSD": wsd}
            test = beside([found.details.get(f"Mann-Whitney {statistic}")], test, 1, digits)
            rows.append(
                (*map(labels.get, keys), *test, *beside([mean, median], accuracies), interval(mean), mean.n)
            )
        return (
            name,
            (*keys, f"Mann-Whitney {statistic}", "At the mean", "At the median", "Mean's interval", "Verbs"),
            rows,
        )

    def by_measure(name: str, sample: str, theirs: str) -> Table:
        runs = [(measure, "root", "NOWSD") for measure in MEASURES]
        return table(name, sample, dict(zip(runs, theirs.split(", "), strict=True)), ["Measure"])

    def by_wsd(name: str, sample: str, measure: str, root: str, union: str) -> Table:
        runs = [(measure, base_cut, wsd) for base_cut in ("root", "union") for wsd in WSD]
        return table(
            name, sample, dict(zip(runs, f"{root}, {union}".split(", "), strict=True)), ["Base cut", "WSD"]
        )

    causative, conative = "causative causative-92", "conative conative-16"
    yield by_measure("M 5.12", causative, "-4.2 72 65, 3.7 65 63, -4.05 68 63, -4.03 71 63")
    yield by_wsd(
        "M 5.13",
        causative,
        "Euclidean",
        "-4.2 72 65, -2.75 62 63, -3.29 67 63, -3.48 68 65",
        "-4.59 72 70, -3.10 64 63, -3.11 65 67, -2.81 65 65",
    )
    yield by_wsd(
        "M 5.14",
        causative,
        "skew",
        "-4.03 71 63, -3.08 66 63, -3.5 70 61, -3.7 67 67",
        "-4.3 73 70, -1.9 61 57, -4.4 75 67, -3.2 64 61",
    )
    yield by_measure("M 5.15", conative, "0.09 83 67, 0.008 67 83, 0.07 83 67, 0.02 67 83")
    yield by_wsd(
        "M 5.16",
        conative,
        "Euclidean",
        "0.09 83 67, 0.07 67 67, 0.004 75 83, 0.02 75 83",
        "0.197 67 67, 0.155 67 67, 0.021 75 83, 0.033 75 67",
    )
    yield by_wsd(
        "M 5.17",
        conative,
        "skew",
        "0.02 67 83, 0.02 75 83, 0.02 67 83, 0.002 83 83",
        "0.2 58 67, 0.02 67 83, 0.2 58 67, 0.002 83 83",
    )


def weighted(data: Data, verbs: Sequence[str], weight: int) -> Refitted:
    return Refitted(data.d, load_settings(WAGNER, [f"fit.weight={weight}"]), verbs)


def killing_verbs(data: Data) -> Iterator[Table]:
    published = {
        ("kill", 0): "1: *person* 3.11, and 20 kinds of animal",
        ("murder", 0): "2: *life form* 4.15",
        ("assassinate", 0): "3: *entity* 2.29",
        ("kill", 50): "4: *life form* 3.25",
        ("murder", 50): "5: *person* 4.65",
        ("assassinate", 50): "6: 13 kinds of person, such as *president* 983",
    }
    rows = []
    for (verb, weight), theirs in published.items():
        cut = weighted(data, [verb, data.sample[0]], weight).table(
            "classes", verb=verb, slot="obj", frame="*"
        )
        preferred = [
            row for row in cut.sort_by([("count", "descending")]).to_pylist() if row["association"] > 1
        ]
        largest = ", ".join(f"`{row['concept']}` {row['association']:.2f}" for row in preferred[:4])
        rows.append(
            (
                f"*{verb}*",
                weight or "none",
                f"{cut['count'].to_numpy().sum():.0f}",
                len(preferred),
                largest,
                theirs,
            )
        )
    yield (
        "W 1 to 6",
        ("Verb", "Weight", "Objects", "Preferred classes", "The largest, with association", "His table"),
        rows,
    )


def generality(data: Data) -> Iterator[Table]:
    objects = sum_by(data.d.counts.filter(is_in(data.d.counts["slot"], "obj")), ["verb", "noun"])
    n_nouns = Counter(objects["verb"].to_pylist())
    bands = {
        "1,000 or more": (1000, np.inf, "100 -"),
        "400 to 600": (400, 600, "89 -"),
        "70 to 100": (70, 100, "- 95.9"),
        "10 to 40": (10, 40, "- 99.5"),
    }
    rows = []
    for name, (least, most, theirs) in bands.items():
        if verbs := [verb for verb, n in n_nouns.items() if least <= n <= most]:
            standard, weighed = (
                weighted(data, verbs, weight).table("models", slot="obj", frame="*")["n_classes"].to_numpy()
                for weight in (0, 50)
            )
            shares = [(weighed < standard).mean(), (weighed > standard).mean()]
            rows.append(
                (
                    name,
                    len(standard),
                    *beside(shares, theirs, digits=1),
                    f"{(weighed == standard).mean() * 100:.1f}",
                )
            )
    yield "W 3.2", ("Different objects", "Verbs", "More general", "More specific", "The same"), rows


def preferred_concepts(data: Data) -> Iterator[Table]:
    weights, verbs = (0, 100, 1_000, 10_000, 100_000), data.verbs_in("concepts-verbnet.tsv")
    found = [
        evaluate.concepts(weighted(data, verbs, weight), data.gold / "concepts-verbnet.tsv")["obj"]
        for weight in weights
    ]
    published = (
        "5.3 9.8 14.8 15.0 15.0",
        "10.9 21.6 31.7 33.0 33.0",
        "5.2 8.3 11.1 11.6 11.6",
        "0.5 3.5 5.8 6.4 6.4",
        "9.9 7.9 11.3 11.6 11.6",
        "0.0 0.6 0.6 0.6 0.6",
        "48.4 27.4 17.8 17.9 17.9",
        "0.0 0.8 1.0 1.0 1.0",
        "30.8 41.7 37.6 36.0 36.0",
    )
    rows: list[Row] = [
        (outcome, *beside((own[outcome] for own in found), theirs, digits=1))
        for outcome, theirs in zip(OUTCOMES, published, strict=True)
    ]
    by_chance = "within one level, another verb's cut"
    rows.append((by_chance, *beside((own[by_chance] for own in found), "- " * len(weights), digits=1)))
    rows.append(("gold concepts covered", *beside((own.covered for own in found), "1082 " * len(weights), 1)))
    yield "W 7", ("", "Standard MDL", *(f"C = {weight:,}" for weight in weights[1:])), rows


def tables(data: Data) -> Iterator[Table]:
    yield from sizes(data)
    by_wsd = {name: thesis(data.a, data.sample, f"fit.wsd={wsd}") for name, wsd in WSD.items()}
    for experiment in (root_cuts, sense_choice, pseudo_disambiguation):
        yield from experiment(data, by_wsd)
    others: list[Callable[[Data], Iterator[Table]]] = [
        alternations_by_mdl,
        alternations_by_similarity,
        killing_verbs,
        generality,
        preferred_concepts,
    ]
    for other in others:
        yield from other(data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("gold", type=Path)
    parser.add_argument("--write", type=Path, metavar="PAGE", help="the page whose tables to replace")
    arguments = parser.parse_args()
    for name, header, rows in tables(Data(arguments.corpus, arguments.gold)):
        lines = (f"| {' | '.join(map(str, line))} |\n" for line in (header, ["---"] * len(header), *rows))
        block = f"<!-- {name} -->\n{''.join(lines)}<!-- end -->"
        if arguments.write:
            parts = re.split(
                f"<!-- {re.escape(name)} -->.*?<!-- end -->", arguments.write.read_text(), flags=re.S
            )
            if len(parts) != 2:
                sys.exit(f"{arguments.write}: there must be one block from <!-- {name} --> to <!-- end -->.")
            arguments.write.write_text(block.join(parts))
        else:
            print(block, end="\n\n", flush=True)


if __name__ == "__main__":
    main()
