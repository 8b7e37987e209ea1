"""spark-submit's options: what the user chose, and what selpref adds to them."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from importlib import resources
from pathlib import Path

from selpref.errors import InputError

VARIABLE = "PYSPARK_SUBMIT_ARGS"
SHELL = "pyspark-shell"
SHIP_ENVIRONMENT = "--ship-environment"
JAVA_ADVICE = (
    "Install Java 17 or 21 (`sudo apt install openjdk-17-jre-headless`, or `brew install openjdk@17`), "
    "or set JAVA_HOME to it."
)
CONNECT_ADVICE = (
    "Spark Connect is not supported: selpref needs the driver's JVM, for broadcasts and for Hadoop's file "
    "systems. Use a classic session: name the cluster with --master, and leave out --remote, SPARK_REMOTE "
    "and spark.api.mode."
)
MEGABYTES_PER_WORKER = 1024
JVM_OVERHEAD_MEGABYTES = 384
HEAP_MEGABYTES_PER_TASK = 384  # in local mode

_SWITCHES = {SHIP_ENVIRONMENT, "--verbose", "-v", "--supervise", "--load-spark-defaults"}
_PROPERTY_OF = {
    "--master": "spark.master",
    "--remote": "spark.remote",
    "--deploy-mode": "spark.submit.deployMode",
    "--executor-cores": "spark.executor.cores",
    "--files": "spark.files",
    "--py-files": "spark.submit.pyFiles",
    "--archives": "spark.archives",
}
_SECRET = re.compile("secret|password|token|access[.]?key|account[.]key", re.IGNORECASE)


@dataclass
class Options:
    """Each option with its value, in order. As in spark-submit, a later one wins."""

    given: list[tuple[str, ...]] = field(default_factory=list)

    @classmethod
    def leading(cls, words: Sequence[str]) -> tuple[Options, list[str]]:
        """The options that a command line starts with, and the rest of it."""
        options, rest = cls(), list(words)
        while rest and rest[0].startswith("-") and rest[0] not in ("-h", "--help", "--version"):
            name, equals, value = rest.pop(0).partition("=")
            if name in _SWITCHES:
                options.add(name)
            elif equals or rest:
                options.add("--conf" if name == "-c" else name, value if equals else rest.pop(0))
            else:
                raise InputError(f"{name} needs a value.")
        return options, rest

    @classmethod
    def from_environment(cls) -> Options:
        options, rest = cls.leading(shlex.split(os.environ.get(VARIABLE, "")))
        if rest not in ([], [SHELL]):
            raise InputError(f"{VARIABLE} holds something other than spark-submit's options.")
        return options

    def add(self, *option: str) -> None:
        self.given.append(option)

    def set(self, properties: dict[str, str]) -> None:
        self.given += [("--conf", f"{key}={value}") for key, value in properties.items()]

    def extend_list(self, name: str, items: Iterable[str]) -> None:
        """Add to the user's --files, --py-files or --archives."""
        if joined := ",".join(filter(None, [self.properties().get(_PROPERTY_OF[name]), *items])):
            self.given = [option for option in self.given if option[0] != name]
            self.add(name, joined)

    def has(self, name: str) -> bool:
        return any(option[0] == name for option in self.given)

    def values(self, name: str) -> list[str]:
        return [option[1] for option in self.given if option[0] == name]

    def words(self) -> list[str]:
        """For Spark, which does not know our own option."""
        return [word for option in self.given if option[0] != SHIP_ENVIRONMENT for word in option]

    def properties(self) -> dict[str, str]:
        """What Spark will make of its defaults file, --conf and the other options, in rising precedence."""
        files = [Path(name) for name in self.values("--properties-file")]
        if not files or self.has("--load-spark-defaults"):
            files = [*_defaults_file(), *files]
        properties: dict[str, str] = {}
        for file in files:
            if not file.is_file():
                raise InputError(f"{file}: there is no such properties file.")
            properties |= parse_properties(file.read_text(errors="replace"))
        properties |= dict(setting.partition("=")[::2] for setting in self.values("--conf"))
        return properties | {key: value for name, key in _PROPERTY_OF.items() for value in self.values(name)}

    @property
    def master(self) -> str:
        return self.properties().get("spark.master", "local[*]")

    @property
    def driver_on_cluster(self) -> bool:
        return self.properties().get("spark.submit.deployMode") == "cluster"

    def without_secrets(self, text: str) -> str:
        for key, value in self.properties().items():
            if value and _SECRET.search(key):
                text = text.replace(value, "***")
        return text


def _defaults_file() -> list[Path]:
    home = os.environ.get("SPARK_HOME")
    folder = os.environ.get("SPARK_CONF_DIR") or (home and Path(home, "conf"))
    return list(Path(folder).glob("spark-defaults.conf")) if folder else []


def parse_properties(text: str) -> dict[str, str]:
    return dict(re.findall(r"^[ \t]*([^#!\s=:]+)[ \t]*[=:]?[ \t]*(.*?)[ \t\r]*$", text, re.MULTILINE))


def is_local(master: str) -> bool:
    return master.startswith("local")


def missing_properties(chosen: dict[str, str]) -> dict[str, str]:
    """Those of conf/spark-local.conf or conf/spark-cluster.conf that the user has not set."""
    local = is_local(chosen.get("spark.master", "local"))
    file = resources.files("selpref") / "data" / f"spark-{'local' if local else 'cluster'}.conf"
    ours = parse_properties(file.read_text())
    cores = chosen.get("spark.executor.cores", "1")
    if not local and cores.isdecimal() and "spark.executor.memoryOverheadFactor" not in chosen:
        overhead = JVM_OVERHEAD_MEGABYTES + MEGABYTES_PER_WORKER * (int(cores) + 1)  # one for a huge verb
        ours["spark.executor.memoryOverhead"] = f"{overhead}m"
    if local:
        named = re.search(r"local\[(\d+)|^local$", chosen.get("spark.master", "local[*]"))
        n_tasks = int(named[1] or 1) if named else os.cpu_count() or 1
        ours["spark.driver.memory"] = f"{HEAP_MEGABYTES_PER_TASK * max(n_tasks, 2)}m"
    if local and sys.platform == "linux":  # Hadoop runs `chmod` for each file, and this starts it quickest
        ours["spark.driver.defaultJavaOptions"] += " -Djdk.lang.Process.launchMechanism=VFORK"
    return {key: value for key, value in ours.items() if key not in chosen}


def require_java() -> None:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which(Path(home, "bin", "java") if home else "java"):
        raise InputError(
            f"Spark needs Java, and there is none {f'in {home}' if home else 'on the PATH'}. {JAVA_ADVICE}"
        )


def refuse_connect(properties: dict[str, str]) -> None:
    mode = properties.get("spark.api.mode", os.environ.get("SPARK_API_MODE", ""))
    if (
        "spark.remote" in properties
        or "SPARK_REMOTE" in os.environ
        or mode.lower() == "connect"
        or properties.get("spark.master", "").startswith("sc://")
    ):
        raise InputError(CONNECT_ADVICE)


def use_spark_home() -> None:
    """Import the pyspark of $SPARK_HOME, if that is set: Python's side must match the JVM's."""
    if (home := os.environ.get("SPARK_HOME")) and "pyspark" not in sys.modules:
        if not Path(home, "bin", "spark-submit").is_file():
            raise InputError(f"SPARK_HOME is {home}, which holds no Spark. Correct it or unset it.")
        sys.path[:0] = [str(file) for file in Path(home, "python", "lib").glob("*.zip")]
