"""What the benchmarks share: running a command for its time and peak memory, and printing Markdown.

A script beside this file imports it as `harness`; `python benchmarks/NAME.py` finds it there.
"""

from __future__ import annotations

import contextlib
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

SELPREF = (sys.executable, "-m", "selpref")
EMPTY_SPARK_JOB = (
    sys.executable,
    "-c",
    "from selpref.spark.session import spark_session\nwith spark_session(): pass",
)
# The same without selpref's properties for the JVM, as a user would write it.
PLAIN_SPARK_JOB = (
    sys.executable,
    "-c",
    "import os; os.environ['SPARK_LOCAL_IP'] = '127.0.0.1'\n"
    "from pyspark.sql import SparkSession; SparkSession.builder.getOrCreate().stop()",
)
ROLES = ("driver JVM", "driver's Python", "largest Python worker")
SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak: dict[str, int]  # resident bytes, for each of ROLES
    output: str

    @property
    def megabytes(self) -> list[str]:
        return [f"{self.peak[role] / 2**20:,.0f}" for role in ROLES]


def measure(*command: object, cores: int | None = None, env: Mapping[str, str] | None = None) -> Measured:
    """Run a command to its end, on so many cores if told. A failure stops the benchmark with its message."""
    words = [str(word) for word in command]
    if cores:
        words = ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores])), *words]
    peak, ended = dict.fromkeys(ROLES, 0), threading.Event()
    start = time.perf_counter()
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, env={**os.environ, **(env or {})}
    ) as process:
        watcher = threading.Thread(target=_watch, args=(psutil.Process(process.pid), peak, ended))
        watcher.start()
        try:
            output, messages = process.communicate()
            seconds = time.perf_counter() - start
        finally:
            ended.set()
            watcher.join()
    if process.returncode:
        raise RuntimeError(f"{shlex.join(words)} exited with {process.returncode}:\n{messages[-3000:]}")
    print(f"{seconds:7.1f} s  {shlex.join(words)[-110:]!r}", file=sys.stderr, flush=True)
    return Measured(seconds, peak, output)


def seconds(work: Callable[[], object]) -> float:
    """The least of up to three runs, as many as fit in three seconds."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 3:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_job(inputs: object, lexicon: object, *options: str, **how: object) -> Measured:
    """`selpref run`, measured. `how` is passed to `measure`."""
    return measure(*SELPREF, "run", "--input", inputs, "--output", lexicon, *options, **how)


def _watch(root: psutil.Process, peak: dict[str, int], ended: threading.Event) -> None:
    while not ended.wait(SAMPLE_SECONDS):
        with contextlib.suppress(psutil.Error):
            for process in [root, *root.children(recursive=True)]:
                with contextlib.suppress(psutil.Error, OSError):
                    if role := _role(process):
                        peak[role] = max(peak[role], _high_water_mark(process))


def _role(process: psutil.Process) -> str | None:
    program, *arguments = process.cmdline() or [""]
    if Path(program).name == "java":
        return ROLES[0]
    if not Path(program).name.startswith("python"):
        return None
    is_worker = any(word.endswith(("daemon", ".worker")) for word in arguments[:3])
    return ROLES[2] if is_worker else ROLES[1]


def _high_water_mark(process: psutil.Process) -> int:
    """Linux remembers the peak, so a spike between two samples is not missed."""
    if not psutil.LINUX:
        return process.memory_info().rss
    kilobytes = Path(f"/proc/{process.pid}/status").read_text().partition("VmHWM:")[2].split()[:1]
    return int(kilobytes[0]) * 1024 if kilobytes else 0


@contextlib.contextmanager
def reporting_failure(part: str, failed: list[str]) -> Iterator[None]:
    """A part that fails is noted in `failed`, and does not cost a long run its other parts."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        print(f"\nThe part {part} FAILED.", flush=True)
        failed.append(part)


@contextlib.contextmanager
def scratch(parent: str | Path | None = None) -> Iterator[Path]:
    """A folder that is deleted afterwards, whatever happens."""
    with tempfile.TemporaryDirectory(prefix="selpref-benchmark-", dir=parent) as folder:
        yield Path(folder)


def stored_bytes(path: str | Path) -> int:
    return sum(file.stat().st_size for file in Path(path).rglob("*") if file.is_file())


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)
