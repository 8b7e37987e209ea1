"""Where the stages keep the blocks that they hand on: a run's folder, or the executors."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from functools import reduce
from typing import Protocol

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from selpref.parquet import from_parquet
from selpref.spark.blocks import BLOCKS, encode
from selpref.spark.files import Folder
from selpref.spark.storage import read_blocks, read_tables, write_blocks


class Workspace(Protocol):
    spark: SparkSession

    def keep(self, blocks: DataFrame) -> None:
        """Compute these blocks now, and keep them under their names."""

    def keep_table(self, name: str, table: pa.Table) -> None:
        """Keep a table that the driver made."""

    def blocks(self, *names: str) -> DataFrame: ...

    def n_parts(self, name: str) -> int: ...

    def tables(self, name: str) -> Iterator[pa.Table]:
        """The parts of a small table, on the driver."""


class FolderWorkspace:
    """Each name is a subfolder of Parquet files."""

    def __init__(self, folder: Folder) -> None:
        self.spark, self.folder = folder.spark, folder

    def keep(self, blocks: DataFrame) -> None:
        write_blocks(blocks, self.folder.uri)

    def keep_table(self, name: str, table: pa.Table) -> None:
        self.folder.write(f"{name}/part-{uuid.uuid4().hex}.parquet", encode(name, table))

    def blocks(self, *names: str) -> DataFrame:
        return read_blocks(self.spark, [self.folder.path(name) for name in names if self.folder.exists(name)])

    def tables(self, name: str) -> Iterator[pa.Table]:
        return read_tables(self.folder, name)

    def n_parts(self, name: str) -> int:
        return len(self.folder.sizes(name))


class CheckpointWorkspace:
    """Local checkpoints, which Spark frees once no DataFrame uses them."""

    def __init__(self, spark: SparkSession) -> None:
        self.spark = spark
        self._kept: list[DataFrame] = []

    def copy(self) -> CheckpointWorkspace:
        other = CheckpointWorkspace(self.spark)
        other._kept = list(self._kept)
        return other

    def keep(self, blocks: DataFrame) -> None:
        without_marks = blocks.withColumn("name", F.substring_index("name", ".", 1))
        self._kept.append(without_marks.localCheckpoint())

    def keep_table(self, name: str, table: pa.Table) -> None:
        self._kept.append(
            self.spark.range(0, 1, 1, 1).select(
                F.lit(name).alias("name"), F.lit(encode(name, table)).alias("data")
            )
        )

    def blocks(self, *names: str) -> DataFrame:
        kept = self._kept or [self.spark.createDataFrame([], BLOCKS)]
        return reduce(DataFrame.union, kept).where(F.col("name").isin(*names))

    def tables(self, name: str) -> Iterator[pa.Table]:
        return (from_parquet(bytes(row["data"])) for row in self.blocks(name).collect())

    def n_parts(self, name: str) -> int:
        return self.blocks(name).count()
