"""A SparkSession for the command line: quiet, and on loopback unless a cluster is named."""

from __future__ import annotations

import logging
import os
import re
import shlex
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import IO, TYPE_CHECKING

from selpref import cache
from selpref.errors import ClusterError, InputError
from selpref.submit import shipping
from selpref.submit.options import (
    CONNECT_ADVICE,
    JAVA_ADVICE,
    SHELL,
    VARIABLE,
    Options,
    is_local,
    missing_properties,
    refuse_connect,
    require_java,
    use_spark_home,
)

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

log = logging.getLogger("selpref")

LOG_LINES_SHOWN = 8
SECONDS_BETWEEN_LOOKS = 2.0
_WRONG_PYTHON = re.compile(
    r"No module named '[\w.]+'|Cannot run program \"[^\"]+\"|Python in worker has different version[^,\n]*"
)


def require_classic(spark: object) -> None:
    """Refuse a session or DataFrame of Spark Connect, before any work is done."""
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise InputError(CONNECT_ADVICE)


@contextmanager
def spark_session(
    master: str | None = None, meanwhile: Callable[[], object] = lambda: None
) -> Iterator[SparkSession]:
    """Join the spark-submit that started this process, or start Spark with its log kept off the terminal.

    `meanwhile` is work for the seconds in which the JVM starts and Python would wait.
    """
    warnings.filterwarnings("ignore", module="pyspark")
    with tempfile.TemporaryFile("a+", errors="replace") as spark_log:
        spark = (
            _join(master) if "PYSPARK_GATEWAY_PORT" in os.environ else _start(master, spark_log, meanwhile)
        )
        context = spark.sparkContext
        url = str(context.master)
        in_one_jvm = is_local(url) and "cluster" not in url
        try:
            default_python = sys.executable if is_local(url) else "python3"
            context.pythonExec = spark.conf.get("spark.pyspark.python", None) or os.environ.get(
                "PYSPARK_PYTHON", default_python
            )
            if not in_one_jvm and shipping.PACKAGE.is_dir():  # else it came as a zip, as it will to executors
                context.addPyFile(str(shipping.package_archive()))
            with _explaining_waits(spark_log):
                yield spark
        except Exception as error:
            if not in_one_jvm:
                _blame_executors_python(error)
            raise
        finally:
            with suppress(ConnectionError):  # the JVM has died, which the job's own error says
                spark.stop()


def _join(master: str | None) -> SparkSession:
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    refuse_connect({})
    SparkContext._ensure_initialized()
    conf = SparkConf().setIfMissing("spark.log.level", "ERROR")
    if master:
        conf.setMaster(master)
    chosen = dict(conf.getAll())
    refuse_connect(chosen)
    conf.setAll(list(missing_properties(chosen).items()))
    return SparkSession.builder.config(conf=conf).appName("selpref").getOrCreate()


def _start(master: str | None, spark_log: IO[str], meanwhile: Callable[[], object]) -> SparkSession:
    options = Options.from_environment()
    options.add("--master", master or options.master)
    refuse_connect(options.properties())
    if options.driver_on_cluster:
        raise InputError("For cluster deploy mode, use submit.sh or selpref-submit.")
    require_java()
    use_spark_home()
    if is_local(options.master):
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    else:
        shipping.add_environment(options)
    options.set(missing_properties(options.properties()))
    if not options.has("--name") and "spark.app.name" not in options.properties():
        options.add("--name", "selpref")
    os.environ[VARIABLE] = shlex.join([*options.words(), SHELL])

    from pyspark.sql import SparkSession

    try:
        with _output_to(spark_log), ThreadPoolExecutor(1) as aside:
            aside.submit(meanwhile)
            return SparkSession.builder.getOrCreate()
    except Exception as error:
        spark_log.seek(0)
        raise _start_failure(options.without_secrets(f"{spark_log.read()}\n{error}")) from None


def _start_failure(said: str) -> Exception:
    if "UnsupportedClassVersionError" in said:
        return InputError(f"This Java is too old for Spark. {JAVA_ADVICE}")
    if "Unable to locate a Java Runtime" in said:  # macOS has a `java` that only says so
        return InputError(f"Spark needs Java, and there is none. {JAVA_ADVICE}")
    if "All masters are unresponsive" in said:
        return ClusterError("Spark's master does not answer. Check --master.")
    if mistake := re.search(r"Unrecognized option: .*|Master must either .*|Spark config without '='", said):
        return InputError(f"Spark refuses its options. {mistake[0]}")
    lines = [line for line in said.splitlines() if line and not line.startswith(("\t", "WARNING"))]
    return ClusterError("\n".join(["Spark did not start:", *lines[-LOG_LINES_SHOWN:]]))


def _blame_executors_python(error: Exception) -> None:
    causes = "".join(traceback.format_exception(error) + traceback.format_exception(error.__context__))
    if ("py4j" in causes or "PythonException" in causes) and (cause := _WRONG_PYTHON.search(causes)):
        raise ClusterError(
            f"The executors' Python cannot run the job ({cause[0]}). Add --ship-environment before the "
            "job's name, or install selpref there and name that Python in PYSPARK_PYTHON."
        ) from None


@contextmanager
def _explaining_waits(spark_log: IO[str]) -> Iterator[None]:
    """Say once that workers are compiling, and once that the cluster has no room: both look like a hang."""
    started, ended = time.time(), threading.Event()

    def watch() -> None:
        read, said_no_room = 0, False
        while not ended.wait(SECONDS_BETWEEN_LOOKS):
            if cache.made_since(cache.MACHINE_CODE, started):
                cache.announce_compiling()
            news = os.pread(spark_log.fileno(), 1 << 20, read)
            read += len(news)
            if b"has not accepted any resources" in news and not said_no_room:
                said_no_room = True
                log.warning("Waiting for executors. Check that the cluster has the cores and memory free.")

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()


@contextmanager
def _output_to(spark_log: IO[str]) -> Iterator[None]:
    """The JVM inherits the descriptors, and so do its Python workers. SELPREF_SPARK_LOG=1 shows their log."""
    sys.stdout.flush()
    own = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        for descriptor in own:
            os.dup2(own[2] if os.environ.get("SELPREF_SPARK_LOG") else spark_log.fileno(), descriptor)
        yield
    finally:
        for descriptor, copy in own.items():
            os.dup2(copy, descriptor)
            os.close(copy)
