"""Peak memory under skew: one verb with half of all tuples, the corpus as one gzip file, and one huge slot.

    python benchmarks/skew.py CORPUS [--copies N]

CORPUS is a folder of .conllu.gz files. Exits with 1 if a run passes 2 GB in the driver or 1 GB in a
Python worker, or if the second does not say why it is slow. The huge slot may take the 2 GB that a cluster
allows for one.
"""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from harness import ROLES, SELPREF, Measured, measure, print_table, scratch
from isal import igzip

import selpref
from selpref.columns import constant, decoded, text
from selpref.taxonomy import wordnet

GIGABYTE = 2**30
HUGE_SLOT = 7_000_000  # distinct tuples
LEMMA_OF_A_VERB = re.compile(rb"\t[^\t\n]*\tVERB\t")


def write_one_verb(files: list[Path], folder: Path) -> None:
    """In the first half of each file, every verb becomes `take`, with all the arguments that it had."""
    folder.mkdir()
    for number, file in enumerate(files):
        text = igzip.decompress(file.read_bytes())
        middle = text.find(b"\n", len(text) // 2)
        text = LEMMA_OF_A_VERB.sub(b"\ttake\tVERB\t", text[:middle]) + text[middle:]
        (folder / f"{number}.conllu.gz").write_bytes(igzip.compress(text, 1))


def write_one_file(files: list[Path], target: Path) -> None:
    with target.open("wb") as stream:
        stream.writelines(file.read_bytes() for file in files)


def write_huge_slot(target: Path) -> None:
    """One verb's subjects: nouns of WordNet and unknown ones, each in seven frames."""
    frames = ["NP V", "NP V NP", "NP V S", *(f"NP V PP.{prep}" for prep in ("in", "on", "to", "with"))]
    noun, frame = np.divmod(np.arange(HUGE_SLOT), len(frames))
    nouns = pa.concat_arrays([wordnet().nouns["name"], pa.array(f"noun{n}" for n in range(noun[-1] + 1))])
    columns = {"verb": constant("say", HUGE_SLOT), "slot": constant("subj", HUGE_SLOT)}
    pq.write_table(
        decoded(pa.table({**columns, "noun": text(noun, nouns), "frame": text(frame, frames)})), target
    )


def run(corpus: Path, lexicon: Path) -> Measured:
    """With the progress lines in the output."""
    return measure(
        "sh", "-c", 'exec "$@" 2>&1', "sh", *SELPREF, "run", "--input", corpus, "--output", lexicon
    )


def largest_share(lexicon: Path) -> float:
    totals = selpref.open(lexicon).table("counts").group_by("verb").aggregate([("count", "sum")])["count_sum"]
    return pc.max(totals).as_py() / pc.sum(totals).as_py()


def fits(measured: Measured) -> bool:
    jvm, python, worker = (measured.peak[role] for role in ROLES)
    return jvm + python <= 2 * GIGABYTE and 0 < worker <= GIGABYTE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    arguments = parser.parse_args()
    files = sorted(arguments.corpus.rglob("*.conllu.gz")) * arguments.copies

    with scratch() as folder:
        write_one_verb(files, folder / "skewed")
        write_one_file(files, large := folder / "all.conllu.gz")
        one_verb, one_file = run(folder / "skewed", folder / "first"), run(large, folder / "second")
        write_huge_slot(folder / "slot.parquet")
        one_slot = run(folder / "slot.parquet", folder / "third")
        rows = [
            [f"One verb has {largest_share(folder / 'first'):.0%} of the tuples", *one_verb.megabytes],
            [f"One gzip file of {large.stat().st_size / 2**20:,.0f} MB", *one_file.megabytes],
            [f"One slot of {HUGE_SLOT:,} distinct tuples", *one_slot.megabytes],
        ]
    print_table("Peak memory under skew (MB)", ["Input", *ROLES], rows)
    reasons = [line for line in one_file.output.splitlines() if "cannot be split" in line]
    print("", *reasons or ["The run did not say why it is slow."], sep="\n")
    return (
        0 if fits(one_verb) and fits(one_file) and one_slot.peak[ROLES[2]] <= 2 * GIGABYTE and reasons else 1
    )


if __name__ == "__main__":
    sys.exit(main())
