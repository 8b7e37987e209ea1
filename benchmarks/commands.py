"""Every command and public call, on a small and a large generated corpus, the furthest from its floor first.

    python benchmarks/commands.py [--tokens 2e5 2e7] [--seed N] [--only WORD ...]

A *floor* is the least that the work could cost. For a command it is starting Python with Arrow, or starting
Spark, and decoding the files that it needs: of a table that it searches by verb, one row group. A call's floor is
that without the start. A Spark call's is a job that hands the same rows to Python. parsing.py times `parse`.
"""

from __future__ import annotations

import argparse
import itertools
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from baselines import decompress
from generate import generate
from harness import EMPTY_SPARK_JOB, SELPREF, measure, print_table, run_job, scratch, seconds
from pyarrow import csv

import selpref
from selpref.lexicon.tables import SCHEMAS
from selpref.spark.session import spark_session

PROFILE = ("verbs", "counts", "frames", "models", "classes", "alternations", "similarities", "evidence")
SCORING = ("nouns", "senses", "vectors", "verbs")
TOKENS_PER_QUERY, TOKENS_PER_CONCEPT, GOLD_ROWS = 20, 200, 2_000


class Timing(NamedTuple):
    name: str
    work: Callable[[], object]
    floor: Callable[[], float]


class Case:
    """One corpus, its lexicon, and files to ask with. The gold is random, since only its time is wanted."""

    def __init__(self, folder: Path, tokens: int, seed: int) -> None:
        self.folder, self.corpus, self.location = folder, folder / "corpus" / "data", folder / "lexicon"
        generate("corpus", folder / "corpus", tokens, 10, seed)
        self.held_out = sorted(self.corpus.iterdir())[-1].rename(folder / "held-out.conllu.gz")
        run_job(self.corpus, self.location)
        run_job(self.held_out, folder / "other")
        self.lexicon = lexicon = selpref.open(self.location)
        self.verbs = lexicon.table("verbs").sort_by([("tuples", "descending")])["verb"][9:11].to_pylist()

        random, counts = (
            np.random.default_rng(seed),
            lexicon.table("counts", ["verb", "slot", "noun", "prep"]),
        )
        rows, others = random.integers(len(counts), size=(2, tokens // TOKENS_PER_QUERY))
        nouns = counts["noun"].take(np.where(np.arange(len(rows)) % 2, rows, others))
        self.queries = counts.take(rows).set_column(2, "noun", nouns)
        gold = self.queries[:GOLD_ROWS].group_by(self.queries.column_names).aggregate([])
        senses = pa.array(lexicon.disambiguate(*gold.columns))
        verbs, concepts = gold["verb"].unique(), np.arange(tokens // TOKENS_PER_CONCEPT)
        files = {
            "score": self.queries,
            "plausibility": gold.append_column("rating", [random.random(len(gold))]),
            "senses": gold.append_column("sense", senses).drop_null(),
            "concepts": gold.drop_columns("noun").append_column("concept", senses).drop_null(),
            "frames": lexicon.table(
                "frames", ["verb", "frame"], verb=verbs[:200].to_pylist(), frame="NP V NP"
            ),
            "alternations": {
                "alternation": ["causative"] * len(verbs),
                "verb": verbs,
                "participates": random.random(len(verbs)) < 0.5,
            },
            "thesaurus": {
                "concept": concepts,
                "parent": pa.array(concepts // 8, mask=concepts == 0),
                "words": [f"word{number}" for number in concepts],
            },
        }
        for name, table in files.items():
            csv.write_csv(pa.table(table), folder / f"{name}.csv")
        self._outputs = itertools.count()

    def output(self) -> Path:
        shutil.rmtree(self.folder / "outputs", ignore_errors=True)
        (self.folder / "outputs").mkdir()
        return self.folder / "outputs" / str(next(self._outputs))

    def reading(self, whole: Iterable[str] = (), by_verb: Iterable[str] = (), taxonomy: bool = True) -> float:
        def read() -> None:
            for name in whole:
                pq.read_table(self.lexicon.path(name))
            for name in by_verb:
                pq.ParquetFile(max(Path(self.lexicon.path(name)).iterdir())).read_row_group(0)
            if taxonomy:
                pq.read_table(self.location / self.lexicon.manifest["taxonomy"]["path"])

        return seconds(read)


def commands(case: Case, python: float, spark: float) -> Iterator[Timing]:
    def command(line: str, floor: Callable[[], float], start: float = python) -> Timing:
        def work() -> None:
            files = {"LEXICON": case.location, "OTHER": case.folder / "other", "CORPUS": case.corpus}
            files |= {"OUT": case.output(), "HELD-OUT": case.held_out}
            files |= dict(zip(("VERB", "VERB2"), case.verbs, strict=True))
            words = (case.folder / word if ".csv" in word else files.get(word, word) for word in line.split())
            measure(*SELPREF, *words)

        return Timing(f"`selpref {line}`", work, lambda: start + floor())

    def table(name: str) -> float:
        return seconds(lambda: csv.read_csv(case.folder / f"{name}.csv"))

    def unzipping() -> float:
        return seconds(lambda: decompress(list(case.corpus.iterdir()), case.folder))

    reading = case.reading
    yield command("run --input CORPUS --output OUT", unzipping, spark)
    yield command("run --input CORPUS --output LEXICON", float, spark)
    yield command("settings", float)
    yield command("taxonomy --thesaurus thesaurus.csv --output OUT", lambda: table("thesaurus"))
    yield command("show LEXICON VERB", lambda: reading(["senses"], [*PROFILE, "neighbours"]))
    yield command("versus LEXICON VERB VERB2", lambda: reading(["senses"], 2 * PROFILE))
    yield command("similar LEXICON VERB", lambda: reading([], ["verbs", "neighbours"], False))
    yield command("why LEXICON VERB obj dog", lambda: reading(SCORING, ["counts", "classes"]))
    yield command("verbs LEXICON dog", lambda: reading(["counts"]))
    yield command("score LEXICON score.csv", lambda: reading([*SCORING, "counts"]) + table("score"))
    yield command("diff OTHER LEXICON", lambda: reading(["counts", "frames", "alternations"]))
    yield command("report LEXICON --output OUT", lambda: reading([*PROFILE, "neighbours"]))
    yield command("export LEXICON --format wn-lmf --output OUT", lambda: reading(["counts", "classes"]))
    for kind in "parquet", "csv":
        yield command(f"export LEXICON --format {kind} --output OUT", lambda: reading(SCHEMAS, [], False))
    for task, (gold, tables) in tasks(case).items():
        shown = "HELD-OUT" if gold == case.held_out else gold.name
        yield command(f"evaluate {task} LEXICON --gold {shown}", partial(reading, tables))


def tasks(case: Case) -> dict[str, tuple[Path, list[str]]]:
    """Each task's gold, and the tables that it needs."""
    cuts = ["counts", "models", "classes"]
    tables = {"alternations": ["alternations", "similarities"], "frames": ["frames"], "concepts": cuts}
    tables |= dict.fromkeys(("plausibility", "senses", "pseudo"), [*SCORING, *cuts])  # noqa: RUF024
    return {
        task: (case.held_out if task == "pseudo" else case.folder / f"{task}.csv", needed)
        for task, needed in tables.items()
    }


def calls(case: Case) -> Iterator[Timing]:
    from selpref import evaluate

    lexicon, verb, reading = case.lexicon, case.verbs[0], partial(case.reading, taxonomy=False)
    lists = [column.to_pylist() for column in case.queries.columns]

    def fresh() -> selpref.Lexicon:
        return selpref.open(case.location)

    def encoding(columns: Iterable[object]) -> float:
        return seconds(lambda: [pa.array(column).dictionary_encode() for column in columns])

    yield Timing("`selpref.open`", fresh, lambda: reading([], ["verbs"]))
    yield Timing("`table`", lambda: lexicon.table("classes"), lambda: reading(["classes"]))
    yield Timing(
        "`table`, one verb", lambda: lexicon.table("counts", verb=verb), lambda: reading([], ["counts"])
    )
    yield Timing("`cut`", lambda: lexicon.cut(verb, "obj"), lambda: reading([], ["classes"]))
    yield Timing("`similar`", lambda: lexicon.similar(verb), lambda: reading([], ["neighbours"]))
    yield Timing(
        "`explain`, first call",
        lambda: fresh().explain(verb, "obj", "dog"),
        lambda: case.reading(SCORING, ["counts"]),
    )
    yield Timing(
        "`score`, first call",
        lambda: fresh().score(*lists),
        lambda: case.reading([*SCORING, "counts"]) + encoding(lists),
    )
    lexicon.score(*lists)
    yield Timing("`score`", lambda: lexicon.score(*lists), lambda: encoding(lists))
    yield Timing("`disambiguate`", lambda: lexicon.disambiguate(*lists), lambda: encoding(lists))
    for task, (gold, tables) in tasks(case).items():
        yield Timing(
            f"`evaluate.{task}`",
            lambda task=task, gold=gold: getattr(evaluate, task)(fresh(), gold),
            partial(case.reading, tables),
        )


def spark_calls(case: Case, spark) -> Iterator[Timing]:
    def drain(*frames) -> None:
        for frame in frames:
            frame.write.format("noop").mode("overwrite").save()

    def handing(frame) -> Callable[[], float]:
        return lambda: seconds(lambda: drain(frame.mapInArrow(lambda batches: batches, frame.schema)))

    pq.write_table(case.queries, case.folder / "score.parquet", row_group_size=100_000)
    counts, queries = map(
        spark.read.parquet, (case.lexicon.path("counts"), str(case.folder / "score.parquet"))
    )
    fitted = selpref.spark.fit(counts)
    yield Timing("`spark.count`", lambda: drain(selpref.spark.count(counts)), handing(counts))
    yield Timing("`spark.fit`", lambda: drain(selpref.spark.fit(counts)["classes"]), handing(counts))
    yield Timing("`spark.compare`", lambda: drain(selpref.spark.compare(fitted)["evidence"]), handing(counts))
    yield Timing("`spark.score`", lambda: drain(selpref.spark.score(queries, case.lexicon)), handing(queries))
    yield Timing("`selpref.run`", lambda: selpref.run(spark, case.corpus, case.output()), handing(counts))


def cells(own: float, floor: float) -> tuple[str, str]:
    return f"{own:.3f}", f"{own / floor:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tokens", type=float, nargs=2, default=[2e5, 2e7], metavar=("SMALL", "LARGE"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--only", nargs="+", default=[""], metavar="WORD", help="those with one in their name"
    )
    arguments = parser.parse_args()
    results: dict[str, list[tuple[float, float]]] = {}

    def record(timings: Iterable[Timing]) -> None:
        for name, work, floor in timings:
            if any(word in name for word in arguments.only):
                results.setdefault(name, []).append((seconds(work), floor()))

    python = seconds(lambda: measure(sys.executable, "-c", "import pyarrow.compute, pyarrow.parquet"))
    spark_start = seconds(lambda: measure(*EMPTY_SPARK_JOB))
    with scratch() as folder:
        cases = [
            Case(folder / str(at), int(size), arguments.seed) for at, size in enumerate(arguments.tokens)
        ]
        for case in cases:
            record(itertools.chain(commands(case, python, spark_start), calls(case)))
        with spark_session() as spark:
            for case in cases:
                record(spark_calls(case, spark))

    ranked = sorted(results.items(), key=lambda item: item[1][1][1] - item[1][1][0])
    print_table(
        "By the seconds above the floor on the large input",
        ["", "small, s", "times its floor", "large, s", "times its floor"],
        [[name, *cells(*small), *cells(*large)] for name, (small, large) in ranked],
    )


if __name__ == "__main__":
    main()
