"""The job's speed on a folder of gzipped CoNLL-U, as ratios to what a user could run instead.

    python benchmarks/speed.py CORPUS [--parts token whole cores examples wsd] [--repeats N] [--copies N]

token      the cost of one more token (several copies less one), against Spark SQL, DuckDB and only decompressing
whole      the whole job, by default and with ptcm only, against a Spark job that does nothing
cores      the cost of one more token on two cores and on one
examples   the job with example sentences, against the default
wsd        the job with each way of dividing counts among senses

Parts share their runs. The time of each is the least of its repeats, and peak memory is listed for all.
"""

from __future__ import annotations

import argparse
import itertools
import shutil
import sys
from collections import Counter
from pathlib import Path

import baselines
import pyarrow.parquet as pq
from harness import (
    EMPTY_SPARK_JOB,
    PLAIN_SPARK_JOB,
    ROLES,
    Measured,
    measure,
    print_table,
    reporting_failure,
    run_job,
    scratch,
)
from msgspec import inspect

import selpref
from selpref.fit.settings import FitSettings

EXAMPLES = "extract.examples=true"
BASELINES = {"spark-sql": "Spark SQL", "duckdb": "DuckDB", "decompress": "only decompressing"}


class Runs:
    """Each run is made when first asked for."""

    def __init__(self, corpus: Path, folder: Path, repeats: int, many: int) -> None:
        self.many = many  # copies, to set against one
        self.folder, self.repeats, self._names = folder, repeats, itertools.count()
        self.files = sorted(corpus.rglob("*.conllu.gz"))
        if not self.files:
            sys.exit(f"{corpus} has no *.conllu.gz file.")
        self.jobs: dict[tuple[int, str, int | None], Measured] = {}
        self.tokens: dict[int, int] = {}

    def output(self) -> Path:
        return self.folder / f"output-{next(self._names)}"

    def corpus(self, copies: int) -> Path:
        folder = self.folder / f"copies-{copies}"
        if not folder.exists():
            folder.mkdir()
            for copy, (number, file) in itertools.product(range(copies), enumerate(self.files)):
                shutil.copyfile(file, folder / f"{copy}-{number}-{file.name}")
        return folder

    def fastest(self, run) -> Measured:
        return min((run() for _ in range(self.repeats)), key=lambda measured: measured.seconds)

    def job(self, copies: int = 1, setting: str = "", cores: int | None = None) -> Measured:
        def run() -> Measured:
            lexicon, options = self.output(), ["--set", setting] if setting else []
            measured = run_job(self.corpus(copies), lexicon, *options, cores=cores)
            self.tokens[copies] = selpref.open(lexicon).manifest["summary"]["tokens"]
            shutil.rmtree(lexicon)
            return measured

        key = copies, setting, None if cores == baselines.CORES else cores
        if key not in self.jobs:
            self.jobs[key] = self.fastest(run)
        return self.jobs[key]

    def baseline(self, name: str, copies: int) -> tuple[float, Counter]:
        """Its time and its counts."""
        output = self.output()

        def run() -> Measured:
            shutil.rmtree(output, ignore_errors=True)
            return measure(sys.executable, baselines.__file__, name, self.corpus(copies), output)

        return self.fastest(run).seconds, counts_in(output) if output.exists() else Counter()

    def per_token(self, one: float, many: float) -> list[str]:
        assert self.tokens[self.many] == self.many * self.tokens[1], "the job did not read every copy"
        rate = (self.tokens[self.many] - self.tokens[1]) / (many - one)
        return [f"{one:.1f}", f"{many:.1f}", f"{rate / 1e6:.2f}"]

    @property
    def titles(self) -> list[str]:
        return ["1 copy, s", f"{self.many} copies, s", "M tokens/s"]


def counts_in(path: Path) -> Counter:
    *key, count = pq.read_table(path, columns=["verb", "slot", "noun", "count"]).to_pydict().values()
    return Counter(dict(zip(zip(*key, strict=True), count, strict=True)))


def token(runs: Runs) -> None:
    sample, output = [runs.files[0], runs.files[-1]], runs.output()
    baselines.duck(sample, output)
    assert counts_in(output) == sum(map(baselines.plain_count, sample), Counter()), "DuckDB miscounts"

    own = runs.job(1).seconds, runs.job(runs.many).seconds
    rows, counts = [["selpref, default job", *runs.per_token(*own), ""]], {}
    for name, label in BASELINES.items():
        (one, counts[name, 1]), (many, counts[name, runs.many]) = (
            runs.baseline(name, n) for n in (1, runs.many)
        )
        rows.append([label, *runs.per_token(one, many), f"{(many - one) / (own[1] - own[0]):.2f}x"])
    print_table(
        f"One more token ({runs.tokens[1]:,} a copy)", ["", *runs.titles, "selpref's speed to this"], rows
    )
    for copies in (1, runs.many):
        expected = Counter({key: copies * count for key, count in counts["duckdb", 1].items()})
        assert counts["spark-sql", copies] == counts["duckdb", copies] == expected, "the baselines disagree"
    print(f"\nSpark SQL and DuckDB agree on all {counts['duckdb', 1].total():,} subjects and objects.")


def against(title: str, base: tuple[str, Measured], others: dict[str, Measured]) -> None:
    rows = [
        [name, f"{run.seconds:.1f}", f"{run.seconds / base[1].seconds:.2f}x"]
        for name, run in [base, *others.items()]
    ]
    print_table(title, ["", "s", "time to the first row's"], rows)


def whole(runs: Runs) -> None:
    empty = runs.fastest(lambda: measure(*EMPTY_SPARK_JOB))
    jobs = {"ptcm only": runs.job(setting='fit.models=["ptcm"]'), "default": runs.job()}
    against("The whole job", ("an empty Spark job", runs.fastest(lambda: measure(*PLAIN_SPARK_JOB))), jobs)
    against("The whole job", ("an empty Spark job with selpref's JVM options", empty), jobs)


def cores(runs: Runs) -> None:
    times = {n: [runs.job(copies, cores=n).seconds for copies in (1, runs.many)] for n in (1, 2)}
    rows = [
        [n, *runs.per_token(one, many), f"{(times[1][1] - times[1][0]) / (many - one):.2f}x"]
        for n, (one, many) in times.items()
    ]
    print_table("Two cores against one, start-up aside", ["cores", *runs.titles, "speed to one core's"], rows)


def examples(runs: Runs) -> None:
    against("Example sentences", ("default", runs.job()), {"--examples": runs.job(setting=EXAMPLES)})


def wsd(runs: Runs) -> None:
    default = FitSettings().wsd
    (field,) = (field for field in inspect.type_info(FitSettings).fields if field.name == "wsd")
    modes = [mode for mode in field.type.type.values if mode != default]
    others = {mode: runs.job(setting=f"fit.wsd={mode}") for mode in modes}
    against("Sense disambiguation", (f"{default} (default)", runs.job()), others)


PARTS = {part.__name__: part for part in (token, whole, cores, examples, wsd)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--copies", type=int, default=5, help="more make a difference of times less noisy")
    parser.add_argument("--warm", action="store_true", help="Numba's cache is filled: skip the untimed run")
    arguments, failed = parser.parse_args(), []
    with scratch() as folder:
        runs = Runs(arguments.corpus, folder, arguments.repeats, arguments.copies)
        if not arguments.warm:
            run_job(runs.files[0], runs.output(), "--set", EXAMPLES)
        for part in arguments.parts:
            with reporting_failure(part, failed):
                PARTS[part](runs)
        rows = [
            [copies, setting or "default", n_cores or baselines.CORES, *run.megabytes]
            for (copies, setting, n_cores), run in runs.jobs.items()
        ]
        print_table("Peak memory, MB", ["copies", "settings", "cores", *ROLES], rows)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
