"""The command line before Spark starts. Nothing here launches Java."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.parse import urlparse

import pytest

from selpref.cli import _submit as submit
from selpref.errors import ClusterError, InputError
from selpref.spark import session
from selpref.submit.options import Options, missing_properties

ROOT = Path(__file__).parents[2]
RUN = ["run", "--input", str(ROOT / "examples" / "corpus"), "--output", "lexicon"]


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYSPARK_SUBMIT_ARGS", "")
    monkeypatch.setenv("SELPREF_CACHE", str(tmp_path / "cache"))
    for name in "SPARK_HOME", "SPARK_CONF_DIR", "SPARK_REMOTE":
        monkeypatch.delenv(name, raising=False)


def options(*words):
    return Options.leading(words)[0]


def test_sparks_options_end_at_the_job_even_if_a_value_is_a_jobs_name():
    given, job = Options.leading(
        ["--name", "run", "-v", "--conf=a=b=c", "-c", "d=e", "parse", "--master", "x"]
    )
    assert given.words() == ["--name", "run", "-v", "--conf", "a=b=c", "--conf", "d=e"]
    assert job == ["parse", "--master", "x"]


def test_options_beat_conf_which_beats_the_defaults_file_which_beats_ours(tmp_path, monkeypatch):
    Path("spark-defaults.conf").write_bytes(b"# site\r\nspark.master yarn\r\nspark.executor.memory = 9g\r\n")
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    assert options().properties() == {"spark.master": "yarn", "spark.executor.memory": "9g"}
    assert options("--conf", "spark.master=local[3]").master == "local[3]"
    assert options("--master", "local[4]", "--conf", "spark.master=local[3]").master == "local[4]"
    added = missing_properties(options("--executor-cores", "4").properties())
    assert "spark.executor.memory" not in added and "spark.driver.bindAddress" not in added
    assert added["spark.executor.memoryOverhead"] == "5504m"


@pytest.mark.parametrize(
    ("master", "heap"), [("local", "768m"), ("local[2,2]", "768m"), ("local[16]", "6144m")]
)
def test_a_local_heap_grows_with_the_tasks_that_share_it(master, heap):
    assert missing_properties({"spark.master": master})["spark.driver.memory"] == heap


@pytest.mark.parametrize("master", ["yarn", "k8s://https://127.0.0.1:6443"])
def test_cluster_mode_sends_the_package_and_the_drivers_files(tmp_path, master):
    Path("my settings.toml").write_text("")
    Path("thesaurus.tsv").write_text("")
    given = options("--master", master, "--deploy-mode", "cluster", "--files", "mine.txt")
    job = [*RUN, "--config", "my settings.toml", f"--taxonomy={tmp_path}/thesaurus.tsv"]
    program, *words = submit.cluster_mode_command(given, job)

    sent, (script, *drivers) = Options.leading(words)
    assert os.access(program, os.X_OK) and Path(script).is_file()
    here = tmp_path.as_uri()
    assert sent.values("--files") == [f"mine.txt,{here}/my%20settings.toml,{here}/thesaurus.tsv"]
    arguments = submit.cli.build_parser().parse_args(drivers)
    assert (arguments.config, arguments.taxonomy) == ("./my settings.toml", "./thesaurus.tsv")
    [package] = sent.values("--py-files")
    assert "selpref/data/wordnet-3.0.parquet" in zipfile.ZipFile(urlparse(package).path).namelist()


@pytest.mark.parametrize(
    ("words", "variables", "message"),
    [
        (RUN, {"JAVA_HOME": "nowhere"}, "Spark needs Java, and there is none in nowhere. Install Java 17"),
        (RUN, {"JAVA_HOME": "", "PATH": "nowhere"}, "none on the PATH"),
        (RUN, {"SPARK_REMOTE": "sc://127.0.0.1:1"}, "Spark Connect is not supported"),
        (["--remote", "sc://127.0.0.1:1", *RUN], {}, "Spark Connect is not supported"),
        (["--conf", "spark.api.mode=connect", *RUN], {}, "Spark Connect is not supported"),
        ([*RUN, "--master", "sc://127.0.0.1:1"], {}, "Spark Connect is not supported"),
        (["--deploy-mode", "cluster", *RUN], {}, "only on YARN and Kubernetes"),
        (["--properties-file", "missing.conf", *RUN], {}, "missing.conf: there is no such"),
        (["--master"], {}, "--master needs a value"),
        (["--master", "local"], {}, "Name a job"),
        (["rnu"], {}, "rnu"),
    ],
)
def test_a_mistake_is_one_message_and_exit_2(words, variables, message, monkeypatch, capsys):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert submit.main(words) == 2
    out, err = capsys.readouterr()
    assert message in err and err.count("\n") == 1 and not out


def test_a_session_of_spark_connect_is_refused_and_a_classic_one_is_not(spark):
    session.require_classic(spark)
    connect = type("SparkSession", (), {"__module__": "pyspark.sql.connect.session"})
    with pytest.raises(InputError, match="Spark Connect is not supported"):
        session.require_classic(connect())


def test_a_failed_start_is_told_without_secrets():
    given = options("--conf", "spark.hadoop.fs.s3a.secret.key=hunter2")
    error = session._start_failure(given.without_secrets("Exception: bad key hunter2\n\tat Main.main"))
    assert isinstance(error, ClusterError)
    assert str(error) == "Spark did not start:\nException: bad key ***"


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's table of sockets")
def test_local_mode_listens_on_loopback_only(spark):
    import psutil

    spark.range(2).mapInArrow(lambda batches: batches, "id long").collect()
    jvm = psutil.Process(spark.sparkContext._gateway.proc.pid)
    listening = [
        connection.laddr.ip
        for process in [psutil.Process(), jvm, *jvm.children(recursive=True)]
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert len(listening) >= 3
    assert set(listening) <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}


class Checkout:
    """The scripts, with a `uv` that notes its call and installs a program that echoes and exits with 7."""

    UV = """#!/bin/sh
echo >>calls
test -e interrupt && kill -9 $$
test -e offline && exit 1
printf '#!/bin/sh\\nprintf "%%s\\\\n" "$PWD" "$@"; exit 7' >.venv/bin/selpref-submit
chmod +x .venv/bin/selpref-submit
"""
    PYTHON = f"""#!/bin/sh
case $2 in
    venv) rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; echo "$4" >"$4/bin/activate" ;;
    *sys.executable*) echo "$0" ;;
    *) exec "{sys.executable}" "$@" ;;
esac
"""

    def __init__(self, folder):
        self.root, self.tools = folder / "a checkout", folder / "tools"
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        shutil.copy(ROOT / "submit.sh", self.root)
        (self.root / "pyproject.toml").write_text("")
        self.tools.mkdir()
        for name, script in {"uv": self.UV, "python3": self.PYTHON}.items():
            (self.tools / name).write_text(script)
            (self.tools / name).chmod(0o755)

    def submit(self, *words):
        variables = {"PATH": f"{self.tools}:{os.environ['PATH']}"}
        return subprocess.run(
            [self.root / "submit.sh", *words], env=variables, capture_output=True, text=True
        )

    def installs(self):
        return len((self.root / "calls").read_text())


def test_submit_sh_sets_up_once_and_again_when_the_project_changes_or_moves(tmp_path):
    checkout = Checkout(tmp_path)
    ended = checkout.submit("show", "two words")
    assert (ended.returncode, ended.stdout.splitlines()) == (7, [str(tmp_path), "show", "two words"])
    assert (checkout.submit().stderr, checkout.installs()) == ("", 1)
    (checkout.root / "pyproject.toml").write_text("changed")
    assert (checkout.submit().returncode, checkout.installs()) == (7, 2)
    checkout.root = checkout.root.rename(tmp_path / "moved")
    assert (checkout.submit().returncode, checkout.installs()) == (7, 3)


@pytest.mark.parametrize(("fault", "kept"), [("interrupt", False), ("offline", True)])
def test_submit_sh_finishes_a_failed_setup_afresh_only_if_it_was_cut_short(tmp_path, fault, kept):
    checkout = Checkout(tmp_path)
    (checkout.root / fault).touch()
    assert checkout.submit().returncode == 1
    (checkout.root / fault).unlink()
    (checkout.root / ".venv" / "package").touch()
    assert checkout.submit().returncode == 7
    assert (checkout.root / ".venv" / "package").exists() == kept


def test_a_library_missing_on_executors_is_told_with_the_cure_and_other_failures_are_left_alone():
    from pyspark.errors import PythonException

    with pytest.raises(ClusterError, match=r"No module named 'numba'.*--ship-environment"):
        session._blame_executors_python(PythonException("ModuleNotFoundError: No module named 'numba'"))
    session._blame_executors_python(PythonException("ZeroDivisionError"))
    session._blame_executors_python(ModuleNotFoundError("No module named 'spacy'"))
