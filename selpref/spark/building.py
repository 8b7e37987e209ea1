"""The work of a run that has any: reading what is new, and making every table from the counts."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from selpref.errors import SelprefError
from selpref.formats.reader import Context
from selpref.formats.reports import SourceReport
from selpref.lexicon.manifest import LEDGER, TAXONOMY_FILE
from selpref.lexicon.tables import SCHEMAS
from selpref.settings import Settings
from selpref.spark.counting import shard_count
from selpref.spark.distinct import distinct_sentences
from selpref.spark.files import Folder
from selpref.spark.ledger import EXAMPLES, TAKEN_BACK, TUPLES, Ledger
from selpref.spark.listing import Source
from selpref.spark.pipeline import Pipeline
from selpref.spark.planning import Input, Settlement
from selpref.spark.reading import read_sources
from selpref.spark.sampling import SAMPLE, sample_examples
from selpref.spark.transaction import Transaction
from selpref.spark.workspace import FolderWorkspace
from selpref.taxonomy import Taxonomy

TOTALS = "totals"


class Builder:
    def __init__(self, transaction: Transaction, taxonomy: Taxonomy, settings: Settings) -> None:
        self._transaction, self._settings = transaction, settings
        self._lexicon, self._spark = transaction.folder, transaction.folder.spark
        self._folder = Folder(self._spark, self._lexicon.path(transaction.run_folder))
        self._ledger = Ledger(self._lexicon)
        self.pipeline = Pipeline(FolderWorkspace(self._folder), taxonomy, settings)
        self.segment = f"{LEDGER}/{transaction.name}"  # of the files that this run reads

    def read(self, sources: Sequence[Source]) -> list[SourceReport]:
        settings, lexicon = self._settings, self._lexicon
        context = Context(self.pipeline.taxonomy, settings.input, settings.extract, settings.parse)
        with self.pipeline.stage("read", f"Reading {len(sources):,} file{'s' * (len(sources) != 1)}"):
            parsed = lexicon.path(self._transaction.parsed)
            reports = read_sources(self._spark, sources, context, lexicon.path(self.segment), parsed)
            if skipped := [
                report.path for report in reports if report.error
            ]:  # they may have given some rows
                self._ledger.copy_without([self.segment], skipped, f"{self.segment}-sound")
                self.segment += "-sound"
            self._ledger.tidy(self.segment)
        return reports

    def build(self, settlement: Settlement, earlier_run: str | None) -> list[Input]:
        """Write all tables, starting from those in the folder `earlier_run`. Gives the files' records."""
        self._transaction.check_turn()  # a run that has lost need not go on
        carried = f"{LEDGER}/{self._transaction.name}-carried"
        if all(file.ledger in ("", self.segment) for file in settlement.inputs):  # no earlier count stays
            settlement, earlier_run = dataclasses.replace(settlement, taken_back=[]), None
        inputs = self._take_back(settlement, carried)
        every = {file.ledger for file in inputs if file.ledger}
        new, earlier = every & {self.segment}, [earlier_run] if earlier_run else []
        folders = self._ledger.folders

        if self._settings.extract.distinct_sentences and settlement.counts_changed:
            self._count(folders(every, TUPLES), inputs, distinct=True)  # new files can repeat old sentences
        else:
            self._count(
                [*folders(earlier, TOTALS), *folders(new, TUPLES), *folders([carried], TAKEN_BACK)], inputs
            )
        self._ledger.tidy(carried)
        for stage in self.pipeline.fit, self.pipeline.compare:
            self._transaction.check_turn()
            stage()
        if settlement.taken_back:  # other sentences take the place of those that leave
            self._sample(folders(every, EXAMPLES))
        else:
            self._sample([*folders(earlier, SAMPLE), *folders(new, EXAMPLES)])
        return inputs

    def _take_back(self, settlement: Settlement, carried: str) -> list[Input]:
        """Files that share a segment with one that leaves get a segment without it."""
        segments = {file.ledger for file in settlement.taken_back}
        if segments:
            with self.pipeline.stage("take_back", "Taking back earlier counts"):
                self._ledger.copy_without(segments, [file.path for file in settlement.taken_back], carried)
        return [
            replace(file, ledger=carried) if file.ledger in segments else file for file in settlement.inputs
        ]

    def _count(self, folders: Sequence[str], inputs: Sequence[Input], distinct: bool = False) -> None:
        n_shards = shard_count(
            self._spark, self._ledger.stored_bytes(folders), sum(file.tuples for file in inputs)
        )
        blocks = self._ledger.blocks(folders)
        if distinct:
            blocks = distinct_sentences(blocks, n_shards)
        self.pipeline.count(blocks, n_shards)

    def _sample(self, folders: Sequence[str]) -> None:
        if folders:
            with self.pipeline.stage("examples", "Choosing examples"):
                blocks = self._ledger.blocks([*folders, f"{self._transaction.run_folder}/{TOTALS}"])
                n_buckets = shard_count(self._spark, self._ledger.stored_bytes(folders) // 6)  # mostly text
                rates = self.pipeline.learned.value.error_rates
                self.pipeline.workspace.keep(sample_examples(blocks, n_buckets, rates, self._settings))

    def check_sum(self, counted: int, inputs: Sequence[Input]) -> None:
        """The tables must hold as many tuples as the files gave."""
        read = sum(file.tuples for file in inputs)
        if counted != read and not self._settings.extract.distinct_sentences:
            raise SelprefError(
                f"The counts add up to {counted:,} tuples, but the files gave {read:,}. The lexicon is as "
                f"it was. If some of its files were lost, remove its folder {LEDGER!r} to count afresh."
            )

    def finish(self) -> None:
        """Remove what the stages handed each other. Give every table a file, so that an empty one can be read."""
        present = self._folder.sizes()
        for name in present.keys() - {*SCHEMAS, TOTALS, SAMPLE}:
            self._folder.delete(name)
        for name in SCHEMAS.keys() - present.keys():
            self.pipeline.workspace.keep_table(name, SCHEMAS[name].empty_table())
        self._folder.write(TAXONOMY_FILE, self.pipeline.taxonomy.content)
