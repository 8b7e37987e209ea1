"""The whole job: input files in, a lexicon out. A run with nothing to do imports none of the stages."""

from __future__ import annotations

import logging
import os
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone

import msgspec
from msgspec.structs import replace as with_fields
from py4j.protocol import Py4JError
from pyspark.sql import SparkSession

from selpref import __version__
from selpref.errors import InputError, without_credentials
from selpref.extract import RULES_VERSION
from selpref.formats.taxonomies import load_taxonomy
from selpref.lexicon.manifest import FORMAT_VERSION, LEDGER, TAXONOMY_FILE, Manifest, TaxonomyRecord
from selpref.lexicon.summary import Outcome
from selpref.lexicon.tables import SCHEMAS
from selpref.settings import Settings, SettingsLike, load_settings
from selpref.spark.failures import explained
from selpref.spark.listing import list_sources
from selpref.spark.planning import Input, Mode, Plan, as_json, needs_refit, why_recount
from selpref.spark.session import require_classic
from selpref.spark.transaction import Transaction
from selpref.taxonomy import Taxonomy

log = logging.getLogger("selpref")

Path = str | os.PathLike[str]
NO_CLASS = "no class: "


def run(
    spark: SparkSession,
    inputs: Path | Iterable[Path],
    output: Path,
    settings: SettingsLike = None,
    *,
    taxonomy: Path | Taxonomy | None = None,
    append: bool = False,
    replace: bool = False,
) -> Outcome:
    """Learn a lexicon from files, folders or globs, reading only what the lexicon does not have yet.

    `settings` is a `Settings`, a TOML file, or a mapping such as `{"fit": {"weight": 50}}`. If files that
    the lexicon was built from are gone, `append` keeps their counts and `replace` drops them.
    A run that fails leaves the lexicon as it was.
    """
    require_classic(spark)
    started = time.monotonic()
    if append and replace:
        raise InputError("Choose --append or --replace, not both.")
    settings = load_settings(settings)
    paths = [os.fspath(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    _check_paths([*paths, os.fspath(output), *filter(None, [settings.parse.keep])])
    taxonomy = taxonomy if isinstance(taxonomy, Taxonomy) else load_taxonomy(taxonomy)

    transaction = Transaction(spark, os.fspath(output))
    mode: Mode = "append" if append else "replace" if replace else None
    try:
        outcome = _Run(transaction, taxonomy, settings, started).update(paths, mode)
    except Exception as error:
        _raise_if_overtaken(transaction)
        if (message := explained(error)) and message is not error:
            raise message from error
        raise
    finally:
        transaction.close()
    transaction.sweep(settings.output.keep_runs)
    outcome.seconds["total"] = round(time.monotonic() - started, 2)
    return outcome


def _check_paths(paths: Iterable[str]) -> None:
    for path in paths:
        if not path.strip():
            raise InputError("A path is empty. Is a variable of the shell unset?")
        if without_credentials(path) != path:
            raise InputError(
                f"The URI {path} was given with a password, which would reach logs and the manifest. "
                "Put credentials in Spark's configuration or the environment."
            )


def _raise_if_overtaken(transaction: Transaction) -> None:
    """A run that has lost may fail in any way, as the winner clears its files away."""
    try:
        transaction.check_turn()
    except (Py4JError, OSError):
        return


class _Run:
    def __init__(
        self, transaction: Transaction, taxonomy: Taxonomy, settings: Settings, started: float
    ) -> None:
        self._transaction, self._previous = transaction, transaction.previous
        self._taxonomy, self._settings, self._started = taxonomy, settings, started

    def update(self, paths: Sequence[str], mode: Mode) -> Outcome:
        transaction, previous = self._transaction, self._previous
        plan = self._plan(paths, mode)
        seconds = {"plan": round(time.monotonic() - self._started, 2)}
        refit = (
            not previous or needs_refit(previous, self._settings) or previous.tables.keys() != SCHEMAS.keys()
        )
        if previous and not refit and not plan.to_read:
            settlement = plan.settled([], "")
            if settlement.inputs == list(plan.earlier.values()):
                return Outcome(previous, False, settlement.changes, seconds)

        transaction.begin()
        from selpref.spark.building import Builder

        builder = Builder(transaction, self._taxonomy, self._settings)
        reports = builder.read(plan.to_read) if plan.to_read else []
        settlement = plan.settled(reports, builder.segment)
        if not any(file.tuples for file in settlement.inputs):
            raise InputError(_emptiness(settlement.inputs))

        if previous and not refit and not settlement.counts_changed:
            seconds |= builder.pipeline.seconds
            if settlement.inputs == list(plan.earlier.values()):
                return Outcome(previous, False, settlement.changes, seconds)
            manifest = self._recording(previous, settlement.inputs)
        else:
            inputs = builder.build(settlement, previous.run_folder if previous else None)
            seconds |= builder.pipeline.seconds
            tallies = builder.pipeline.tallies()
            builder.check_sum(tallies["tuples"], inputs)
            manifest = self._recording(self._new_tables(tallies), inputs)
            builder.finish()

        committing = time.monotonic()
        manifest = with_fields(manifest, changes=settlement.changes, seconds=seconds)
        transaction.commit(manifest)
        return Outcome(
            manifest, True, settlement.changes, seconds | {"commit": round(time.monotonic() - committing, 2)}
        )

    def _plan(self, paths: Sequence[str], mode: Mode) -> Plan:
        lexicon, previous = self._transaction.folder, self._previous
        sources = list_sources(lexicon.spark, paths, [lexicon.uri], may_be_empty=previous is not None)
        if previous is None:
            return Plan([], sources)
        earlier = msgspec.convert(previous.inputs, list[Input])
        recount = why_recount(previous, self._settings, self._taxonomy.digest) or self._lost(
            previous, earlier
        )
        plan = Plan(earlier, sources, mode, recount, self._settings.input.skip_bad_files)
        if recount:
            log.info("Counting everything again, because %s.", recount)
        return plan

    def _lost(self, previous: Manifest, earlier: Sequence[Input]) -> str | None:
        lexicon = self._transaction.folder
        needed = {file.ledger for file in earlier if file.tuples}
        present = {f"{LEDGER}/{name}" for name in lexicon.sizes(LEDGER)}
        if needed <= present and lexicon.exists(f"{previous.run_folder}/totals"):
            return None
        return "the lexicon's record of each file's counts has been removed"

    def _new_tables(self, tallies: Counter[str]) -> Manifest:
        folder = self._transaction.run_folder
        return Manifest(
            format_version=FORMAT_VERSION,
            selpref_version=__version__,
            rules_version=RULES_VERSION,
            taxonomy=TaxonomyRecord(self._taxonomy.name, self._taxonomy.digest, f"{folder}/{TAXONOMY_FILE}"),
            tables={name: f"{folder}/{name}" for name in SCHEMAS},
            summary={what: tallies[what] for what in ("tuples", "verbs", "models")},
            unclassified={
                what.removeprefix(NO_CLASS): count
                for what, count in sorted(tallies.items())
                if what.startswith(NO_CLASS)
            },
        )

    def _recording(self, tables: Manifest, inputs: Sequence[Input]) -> Manifest:
        """This run's manifest, with the tables of another."""
        dropped: Counter[str] = Counter()
        for file in inputs:
            dropped.update(file.dropped)
        read = {
            "files": sum(file.counted for file in inputs),
            "sentences": sum(file.sentences for file in inputs),
            "tokens": sum(file.tokens for file in inputs),
        }
        return with_fields(
            tables,
            run=self._transaction.name,
            created=datetime.now(timezone.utc).isoformat(timespec="seconds"),
            settings=as_json(self._settings),
            summary=read | tables.summary | read,
            dropped=dict(sorted(dropped.items())),
            inputs=msgspec.json.decode(msgspec.json.encode(inputs)),
        )


def _emptiness(inputs: Sequence[Input]) -> str:
    """Why there is nothing to learn from."""
    causes = Counter(
        "skipped as unreadable" if file.error else file.reason and f"passed over ({file.reason})"
        for file in inputs
    )
    causes.pop(None, None)
    for file in inputs:
        causes.update({f"dropped ({reason})": count for reason, count in file.dropped.items()})
    details = "; ".join(f"{count:,} {cause}" for cause, count in causes.most_common(3))
    return (
        f"The input is empty: no file in it has a verb with an argument.{f' {details}.' if details else ''}"
    )
