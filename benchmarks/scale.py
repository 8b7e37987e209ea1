"""The default job on generated data, at a tenth of its size and at all of it. The data is then deleted.

    python benchmarks/scale.py [--parts corpus table files] [--tokens 1e9] [--tuples 1e8] [--scratch FOLDER]

corpus   gzipped CoNLL-U, in files of two million tokens
table    a Parquet table of distinct tuples
files    the same text (--file-tokens) in ten files and in ten thousand

Each run is reported as it ends: time, memory, stages, bytes, lookups, and what it found of what was planted.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import shutil
import sys
from pathlib import Path

import planted
from harness import (
    ROLES,
    SELPREF,
    measure,
    print_table,
    reporting_failure,
    run_job,
    scratch,
    seconds,
    stored_bytes,
)

import selpref

GENERATE = Path(__file__).with_name("generate.py")
TOKENS_PER_FILE, TUPLES_PER_FILE = 2_000_000, 5_000_000
MEGABYTE = 2**20


def generate(kind: str, folder: Path, size: float, n_files: int) -> Path:
    measure(sys.executable, GENERATE, kind, folder, "--size", size, "--files", n_files)
    os.sync()  # or the job would share the machine with the writing
    return folder


def run_and_report(title: str, source: Path, rows: int | None = None) -> tuple[float, int]:
    """The job's seconds, and its tokens, or the `rows` of a table."""
    location, events = source / "lexicon", source / "events"
    events.mkdir()
    logging = {"enabled": "true", "dir": events.as_uri(), "compress": "false", "rolling.enabled": "false"}
    options = " ".join(f"--conf spark.eventLog.{key}={value}" for key, value in logging.items())
    job = run_job(source / "data", location, env={"PYSPARK_SUBMIT_ARGS": f"{options} pyspark-shell"})

    lexicon = selpref.open(location)
    summary, (shuffled, busy) = lexicon.manifest["summary"], task_totals(events)
    size, unit = (rows, "distinct tuple") if rows else (summary["tokens"], "token")
    truth = json.loads((source / "truth.json").read_text())
    commonest = truth[0]["verb"]
    figures = {
        **{what: f"{count:,}" for what, count in summary.items() if count},
        "time, s": f"{job.seconds:.1f}",
        f"time per {unit}, ns": f"{job.seconds / size * 1e9:,.0f}",
        **{f"stage {stage}, s": own for stage, own in lexicon.manifest["seconds"].items()},
        "time with no task running, s": f"{job.seconds - busy:.1f}",
        **{f"peak of the {role}, MB": peak for role, peak in zip(ROLES, job.megabytes, strict=True)},
        "input, MB": f"{stored_bytes(source / 'data') / MEGABYTE:,.0f}",
        "shuffled, MB": f"{shuffled / MEGABYTE:,.0f}",
        "stored, MB": stored_by_table(location),
        "distinct tuples of the largest slot": f"{largest_slot(lexicon, commonest):,}",
        "`lexicon.cut`, commonest verb, s": f"{seconds(lambda: selpref.open(location).cut(commonest, 'obj')):.2f}",
        **{
            f"`selpref {command}`, {which} verb, s": lookup_seconds(command, location, verb)
            for command in ("show", "similar", "why")
            for which, verb in (("commonest", commonest), ("101st", truth[100]["verb"]))
        },
    }
    for what, tally in planted.check(lexicon, source / "truth.json").items():
        figures[f"planted {what}"] = str(tally)
    print_table(title, ["", ""], figures.items())
    shutil.rmtree(location)
    return job.seconds, size


def lookup_seconds(command: str, location: Path, verb: str) -> str:
    rest = ("obj", "dog") if command == "why" else ()
    return f"{seconds(lambda: measure(*SELPREF, command, location, verb, *rest)):.2f}"


def largest_slot(lexicon: selpref.Lexicon, verb: str) -> int:
    return max(
        lexicon.table("counts", ["slot"], verb=verb)["slot"].value_counts().field("counts").to_pylist()
    )


def stored_by_table(location: Path) -> str:
    tables: dict[str, float] = {}
    for folder in location.glob("*/*/*/"):  # in runs/ and ledger/
        tables[folder.name] = tables.get(folder.name, 0) + stored_bytes(folder) / MEGABYTE
    largest = [
        f"{name} {size:,.0f}" for name, size in sorted(tables.items(), key=lambda t: -t[1]) if size >= 1
    ]
    return f"{stored_bytes(location) / MEGABYTE:,.0f} ({', '.join(largest)})"


def task_totals(events: Path) -> tuple[int, float]:
    """From Spark's event log, the bytes shuffled and the seconds in which any task ran."""
    shuffled, periods = 0, []
    for log in events.glob("[!.]*"):
        with log.open() as lines:
            for event in (json.loads(line) for line in lines if '"SparkListenerTaskEnd"' in line[:40]):
                written = event.get("Task Metrics", {}).get("Shuffle Write Metrics", {})
                shuffled += written.get("Shuffle Bytes Written", 0)
                periods.append((event["Task Info"]["Launch Time"], event["Task Info"]["Finish Time"]))
    busy = reached = 0
    for start, end in sorted(periods):
        busy, reached = busy + max(end - max(start, reached), 0), max(end, reached)
    return shuffled, busy / 1000


def print_growth(small: tuple[float, int], large: tuple[float, int]) -> None:
    time, size = large[0] / small[0], large[1] / small[1]
    print(
        f"\n{size:.1f}x the input took {time:.1f}x the time: {time / size:.2f}x as much for each part of it."
    )


def corpus(folder: Path, arguments: argparse.Namespace) -> None:
    files_in_tenth = math.ceil(arguments.tokens / 10 / TOKENS_PER_FILE)
    whole = generate("corpus", folder / "whole", arguments.tokens, 10 * files_in_tenth)
    tenth = folder / "tenth"
    (tenth / "data").mkdir(parents=True)
    for file in [whole / "truth.json", *sorted((whole / "data").iterdir())[:files_in_tenth]]:
        os.link(file, tenth / file.relative_to(whole))
    print_growth(run_and_report("A tenth of the corpus", tenth), run_and_report("The whole corpus", whole))


def table(folder: Path, arguments: argparse.Namespace) -> None:
    runs = []
    for title, rows in (
        ("A tenth of the table", arguments.tuples / 10),
        ("The whole table", arguments.tuples),
    ):
        source = generate("table", folder / str(len(runs)), rows, math.ceil(rows / TUPLES_PER_FILE))
        runs.append(run_and_report(title, source, int(rows)))
    print_growth(*runs)


def files(folder: Path, arguments: argparse.Namespace) -> None:
    runs, summaries = {}, []
    for n_files in (10, arguments.many_files):
        source = generate("corpus", folder / str(n_files), arguments.file_tokens, n_files)
        runs[n_files] = run_job(source / "data", source / "lexicon")
        summaries.append({**selpref.open(source / "lexicon").manifest["summary"], "files": 0})
    print_table(
        f"The same {summaries[0]['tokens']:,} tokens in few files and in many",
        ["files", "s", "time to the first row's", *(f"{role}, MB" for role in ROLES)],
        [
            [f"{n:,}", f"{run.seconds:.1f}", f"{run.seconds / runs[10].seconds:.2f}x", *run.megabytes]
            for n, run in runs.items()
        ],
    )
    assert summaries[0] == summaries[1], f"the lexicons differ: {summaries}"


PARTS = {part.__name__: part for part in (corpus, table, files)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--tokens", type=float, default=1e9)
    parser.add_argument("--tuples", type=float, default=1e8)
    parser.add_argument("--file-tokens", type=float, default=5e7)
    parser.add_argument("--many-files", type=int, default=10_000)
    parser.add_argument("--scratch", type=Path, help="where the data goes (default: the temporary folder)")
    parser.add_argument("--warm", action="store_true", help="Numba's cache is filled: skip the untimed run")
    arguments, failed = parser.parse_args(), []
    if not arguments.warm:
        with scratch(arguments.scratch) as folder:
            run_job(generate("corpus", folder / "warm", 2e5, 2) / "data", folder / "lexicon")
    for part in arguments.parts:
        with reporting_failure(part, failed), scratch(arguments.scratch) as folder:
            PARTS[part](folder, arguments)
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
