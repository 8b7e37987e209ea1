"""What a session's JVM and executors are like."""

from __future__ import annotations

from typing import Any

from pyspark.sql import SparkSession


def jvm_of(spark: SparkSession) -> Any:
    return spark._jvm


def is_local(spark: SparkSession) -> bool:
    """Whether tasks run in the driver's JVM."""
    return bool(spark.sparkContext._jsc.isLocal())


def heap_per_task(spark: SparkSession) -> int:
    """In bytes. Where no property says how many cores an executor has, those that are up show it."""
    context = spark.sparkContext
    if is_local(spark):
        return jvm_of(spark).java.lang.Runtime.getRuntime().maxMemory() // context.defaultParallelism
    scala = context._jsc.sc()
    n_executors = max(len(scala.statusTracker().getExecutorInfos()) - 1, 1)  # the driver is listed too
    cores = scala.conf().getInt("spark.executor.cores", -(-context.defaultParallelism // n_executors))
    return (scala.conf().getSizeAsMb("spark.executor.memory", "1g") << 20) // cores
