"""Write a lexicon as Parquet files, as CSV for a spreadsheet, or as an extension of a wordnet.

examples:
  selpref export out/lexicon --format csv --output out/tables --tables frames alternations
  selpref export out/lexicon --format wn-lmf --output out/preferences.xml
"""

from __future__ import annotations

import argparse
from collections import Counter

from selpref.cli._startup import start_quickly
from selpref.errors import InputError

MIN_CONFIDENCE = 0.5
TABLE_OPTIONS, WORDNET_OPTIONS = ("tables", "examples"), ("min_confidence", "email", "license")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="LEXICON", help="the lexicon's folder")
    parser.add_argument("--format", required=True, choices=["parquet", "csv", "wn-lmf"])
    parser.add_argument("--output", required=True, metavar="PATH", help="a folder; for wn-lmf, a file")
    tables = parser.add_argument_group("parquet and csv")
    tables.add_argument("--tables", nargs="+", action="extend", metavar="TABLE", help="only these tables")
    tables.add_argument(
        "--examples", action="store_const", const=True, help="also the corpus's example sentences"
    )
    wordnet = parser.add_argument_group("wn-lmf")
    wordnet.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help=f"leave out weaker links (default: {MIN_CONFIDENCE})",
    )
    wordnet.add_argument("--email", help="the contact that the extension names")
    wordnet.add_argument("--license", metavar="URL", help="the licence that the extension names")


def main(arguments: argparse.Namespace) -> None:
    for option in TABLE_OPTIONS if arguments.format == "wn-lmf" else WORDNET_OPTIONS:
        if getattr(arguments, option) is not None:
            raise InputError(f"--{option.replace('_', '-')} does not apply to --format {arguments.format}.")
    least = MIN_CONFIDENCE if arguments.min_confidence is None else arguments.min_confidence
    if not 0 <= least <= 1:
        raise InputError("--min-confidence must be between 0 and 1.")

    start_quickly()
    from selpref.export import destination
    from selpref.lexicon.store import Store

    store = Store(arguments.lexicon)
    output = destination.local_path(arguments.output, store.location)
    if arguments.format == "wn-lmf":
        from selpref.export.links import find_links
        from selpref.export.lmf import extension

        destination.check_xml_file(output)
        links = find_links(store, least)
        content = extension(links, store.manifest, arguments.email or "", arguments.license or "")
        destination.replace_xml_file(output, content)
        relations = Counter(link.relation for link in links).most_common()
        lines = [f"{count:>15,}  {relation} links" for relation, count in relations]
    else:
        from selpref.export.tables import export_tables

        rows = export_tables(
            store, arguments.format, output, arguments.tables or (), bool(arguments.examples)
        )
        lines = [f"{count:>15,}  rows in {name}" for name, count in rows.items()]
    print(f"Wrote {arguments.output}", *lines or ["No preference is sure enough for a link."], sep="\n")
