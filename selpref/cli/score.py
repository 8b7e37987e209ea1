"""Score a file of tuples: log2 p(noun | verb, slot) for each row.

FILE is a table (TSV, CSV or Parquet, or - for standard input) with the columns verb, slot and noun, and
prep if it has PPs. The same rows are printed in the same order, separated by tabs, with any other
columns and then their score, which replaces an earlier one. It is nan for a noun that neither
the taxonomy nor the corpus has.

examples:
  selpref score out/lexicon pairs.csv > scored.tsv
  printf 'verb,slot,noun\\ndrink,obj,port\\n' | selpref score out/lexicon - --senses
"""

from __future__ import annotations

import argparse
import sys

from selpref.cli._startup import start_quickly


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", help="the lexicon's folder")
    parser.add_argument("file", metavar="FILE", help="the tuples")
    parser.add_argument("--senses", action="store_true", help="add the likeliest sense of each noun")
    parser.add_argument("--encoding", default="utf-8", help="the file's encoding (default: utf-8)")


def main(arguments: argparse.Namespace) -> None:
    start_quickly()
    import selpref
    from selpref.present.scored import read_queries, write_scored

    lexicon = selpref.open(arguments.lexicon)
    rows = read_queries("/dev/stdin" if arguments.file == "-" else arguments.file, arguments.encoding)
    write_scored(lexicon, rows, arguments.senses, sys.stdout.buffer)
