"""Compile a WordNet or a thesaurus into a file for --taxonomy.

examples:
  selpref taxonomy --wordnet WordNet-3.0/dict --output wordnet-3.0.parquet
  selpref taxonomy --thesaurus foods.csv --output foods.parquet
"""

from __future__ import annotations

import argparse
from pathlib import Path

from selpref.cli._startup import start_quickly
from selpref.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--wordnet",
        type=Path,
        metavar="PATH",
        help="folder or zip file with data.noun (default: NLTK's WordNet)",
    )
    source.add_argument(
        "--thesaurus", metavar="FILE", help="table with the columns concept, parent and words"
    )
    parser.add_argument("--output", type=Path, required=True, metavar="FILE")


def main(arguments: argparse.Namespace) -> None:
    start_quickly()
    if arguments.thesaurus:
        from selpref.formats.taxonomies import load_taxonomy

        taxonomy = load_taxonomy(arguments.thesaurus)
    else:
        from selpref.taxonomy.princeton import compile_wordnet

        taxonomy = compile_wordnet(arguments.wordnet)
    try:
        arguments.output.write_bytes(taxonomy.content)
    except OSError as error:
        raise InputError(f"{arguments.output}: cannot write: {error.strerror}.") from error
    print(f"{taxonomy.name}: {len(taxonomy.concepts):,} concepts, {len(taxonomy.nouns):,} nouns")
