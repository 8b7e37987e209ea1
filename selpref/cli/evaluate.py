"""Measure a lexicon against gold data.

tasks, and the columns of their gold files:
  alternations   alternation, verb, participates [, prep, sample]
  frames         verb, frame [, relative_frequency]
  concepts       verb, slot, concept [, prep]
  plausibility   verb, slot, noun, rating [, prep]
  senses         verb, slot, noun, sense [, prep]
  pseudo         no gold file, but held-out documents: a file, folder or glob of parsed text or tuples

examples:
  selpref evaluate plausibility out/lexicon --gold ratings.tsv
  selpref evaluate alternations out/lexicon --gold levin.csv --measure skew --base-cut union --json
  selpref evaluate pseudo out/lexicon --gold held-out/
"""

from __future__ import annotations

import argparse

from selpref.cli._startup import start_quickly
from selpref.errors import InputError

TASKS = ("alternations", "frames", "concepts", "plausibility", "senses", "pseudo")
TASK_OF_OPTION = {
    "measure": "alternations",
    "base_cut": "alternations",
    "model": "concepts",
    "format": "pseudo",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("task", choices=TASKS, metavar="TASK", help="one of the tasks above")
    parser.add_argument("lexicon", metavar="LEXICON", help="the lexicon's folder")
    parser.add_argument("--gold", required=True, metavar="PATH", help="TSV, CSV or Parquet, with a header")
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")
    parser.add_argument("--measure", help="alternations: the similarity to test (default: the lexicon's)")
    parser.add_argument("--base-cut", choices=("root", "union"), help="alternations: its base cut")
    parser.add_argument("--model", help="concepts: the model whose cuts are read (default: atcm)")
    parser.add_argument("--format", metavar="NAME", help="pseudo: the documents' format (default: inferred)")
    parser.add_argument(
        "--set",
        nargs="+",
        action="extend",
        default=[],
        metavar="KEY=VALUE",
        help="how to read the gold, as in input.encoding=cp1252",
    )


def main(arguments: argparse.Namespace) -> None:
    start_quickly()
    import selpref
    from selpref import evaluate
    from selpref.formats.registry import check_settings
    from selpref.settings import load_settings

    options = {name: value for name in TASK_OF_OPTION if (value := getattr(arguments, name))}
    for name in options:
        if TASK_OF_OPTION[name] != arguments.task:
            raise InputError(f"--{name.replace('_', '-')} is only for the task {TASK_OF_OPTION[name]}.")
    for override in arguments.set:
        if not override.strip().startswith("input." if arguments.task == "pseudo" else "input.encoding"):
            raise InputError(
                f"--set {override}: evaluate takes only input.encoding, or for pseudo any input key."
            )
    reading = load_settings({"input.format": options.pop("format", "auto")}, arguments.set).input
    check_settings(reading)
    options |= {"reading": reading} if arguments.task == "pseudo" else {"encoding": reading.encoding}
    result = getattr(evaluate, arguments.task)(selpref.open(arguments.lexicon), arguments.gold, **options)
    print(result.json() if arguments.json else result)
