import bz2
import gzip
import lzma
import os
import random
import uuid
from collections import Counter
from dataclasses import replace

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from selpref.errors import InputError
from selpref.extract.settings import ExtractSettings
from selpref.spark.listing import list_sources
from selpref.spark.reading import read_sources
from selpref.spark.scan import scan
from tests.formats.samples import TABLE, TABLE_COUNTS, context, sentence, totals

_chance = random.Random(0)
CLAUSES = [
    (
        _chance.choice(["dog", "girl"]),
        _chance.choice(["eat", "see", "find"]),
        f"noun{_chance.randrange(10**6)}",
    )
    for _ in range(1500)
]
BROKEN = b"1\tdog\tdog\tNOUN\tNN\t_\t7\tnsubj\t_\t_\n2\tbark\tbark\tVERB\tVB\t_\t0\troot\t_\t_\n\n"
CONLLU = b"".join(sentence(*clause) for clause in CLAUSES) + BROKEN
CONLLU_COUNTS = Counter(
    key for subject, verb, thing in CLAUSES for key in (f"{verb} subj {subject}", f"{verb} obj {thing}")
)
LONG_TABLE = (
    b"Title\nverb,slot,noun\n" + "".join(f"{verb},obj,{thing}\n" for _, verb, thing in CLAUSES * 2).encode()
)
SMALL = {"split_megabytes": 0.005}


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


def read(spark, sources, tmp_path, **settings):
    """Each file's counts and report, by its name."""
    out = tmp_path / uuid.uuid4().hex
    reports = read_sources(spark, sources, context(**settings), f"file:{out}")
    rows = pq.read_table(out / "tuples").to_pylist()
    return {
        report.path.rpartition("/")[2]: (
            totals([row for row in rows if row["source"] == report.path]),
            report,
        )
        for report in reports
    }


@pytest.fixture(scope="module")
def mixed(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed") / "in put"
    parquet = pa.BufferOutputStream()
    verbs, things = [clause[1] for clause in CLAUSES], [clause[2] for clause in CLAUSES]
    pq.write_table(
        pa.table({"verb": verbs, "slot": ["obj"] * len(verbs), "noun": things}), parquet, row_group_size=400
    )
    files = {
        "plain [1] é%20.CONLLU": CONLLU,
        "windows.conllu": b"\xef\xbb\xbf"
        + CONLLU.replace(b"\n\n", b"\n\n\n").replace(b"\n", b"\r\n").rstrip(),
        "a.conllu.gz": gzip.compress(CONLLU),
        "a.conllu.bz2": bz2.compress(CONLLU, 1),
        "a.conllu.xz": lzma.compress(CONLLU),
        "long.csv": LONG_TABLE,
        "mac.conllu": CONLLU.replace(b"\n", b"\r"),
        "10:30.tsv": TABLE,
        "t.parquet": parquet.getvalue().to_pybytes(),
        "README.txt": b"A corpus of dogs and girls.\n",
        "empty.conllu": b"",
    }
    return folder, read(spark, list_sources(spark, [write(folder, files)]), folder.parent)


def test_a_folder_of_mixed_formats(mixed):
    _, found = mixed
    for name in (name for name in found if ".conllu" in name.lower() and name != "empty.conllu"):
        counts, report = found[name]
        assert counts == CONLLU_COUNTS
        assert (report.sentences, report.tuples, sum(report.dropped.values())) == (1500, 3000, 1)
    assert found["a.conllu.gz"][1].places[0][0] == 5 * 1500 + 1
    assert (
        found["a.conllu.gz"][1].checksum == found["a.conllu.xz"][1].checksum != found["long.csv"][1].checksum
    )
    assert found["10:30.tsv"][0] == TABLE_COUNTS
    assert (found["t.parquet"][1].tuples, found["long.csv"][1].tuples) == (1500, 3000)
    assert {name for name, (_, report) in found.items() if report.format is None} == {
        "README.txt",
        "empty.conllu",
    }


def test_nothing_depends_on_splits_order_or_batches(spark, mixed, tmp_path):
    folder, whole = mixed
    session = spark.newSession()
    session.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", "37")
    before = session.conf.get("spark.sql.files.maxPartitionBytes")
    assert read(session, list_sources(spark, [folder])[::-1], tmp_path, split_megabytes=0.01) == whole
    assert session.conf.get("spark.sql.files.maxPartitionBytes") == before


def seeing(spark, folder, table):
    """A session in which the folder is viewfs://TABLE/corpus, which only Spark can open."""
    session = spark.newSession()
    session.conf.set(f"fs.viewfs.mounttable.{table}.link./corpus", folder.as_uri())
    return session


def test_small_files_that_come_through_spark_give_the_same(spark, mixed, tmp_path):
    folder, whole = mixed
    session, names = seeing(spark, folder, "small"), ["a.conllu.xz", "windows.conllu", "t.parquet"]
    found = read(
        session, list_sources(session, [f"viewfs://small/corpus/{name}" for name in names]), tmp_path
    )
    for name in names:
        assert (found[name][0], found[name][1].checksum) == (whole[name][0], whole[name][1].checksum)


def test_a_file_that_vanishes_after_it_was_listed_is_named(spark, tmp_path):
    sources = list_sources(spark, [write(tmp_path / "in", {"a.tsv": TABLE, "b.tsv": TABLE})])
    (tmp_path / "in" / "b.tsv").unlink()
    with pytest.raises(InputError, match=r"in/b\.tsv: it cannot be read \(No such file"):
        read(spark, sources, tmp_path)


def test_large_files_on_a_file_system_that_only_spark_reaches(spark, mixed, tmp_path, caplog):
    folder, whole = mixed
    session = seeing(spark, folder, "reading")
    sources = list_sources(session, ["viewfs://reading/corpus/a.conllu.gz"])
    counts, report = read(session, sources, tmp_path, **SMALL)["a.conllu.gz"]
    assert (counts, report.checksum) == (CONLLU_COUNTS, whole["a.conllu.gz"][1].checksum)
    assert "cannot be split" in caplog.text


def test_a_fault_in_a_split_file_has_its_true_line(spark, tmp_path):
    sources = list_sources(
        spark, [write(tmp_path / "in", {"t.csv": LONG_TABLE + b"a,obj,b\n" * 3000 + b"eat,obj,caf\xe9\n"})]
    )
    with pytest.raises(InputError, match=r"in/t\.csv, line 6003: the bytes do not decode"):
        read(spark, sources, tmp_path, split_megabytes=0.02)


def test_bad_files_are_skipped_on_request(spark, tmp_path):
    cut = bz2.compress(CONLLU * 3, 1)[:-2000]
    files = {
        "good.tsv": TABLE,
        "cut.conllu.bz2": cut,
        "cut.gz": gzip.compress(TABLE)[:-9],
        "broken.conllu": BROKEN,
    }
    folder = write(tmp_path / "in", {**files, "endless.conllu": CONLLU})
    os.truncate(folder / "endless.conllu", 1 << 30)  # takes no room on disk
    sources = list_sources(spark, [folder])
    found = read(spark, sources, tmp_path, skip_bad_files=True, split_megabytes=0.02)
    assert found["good.tsv"][0] == TABLE_COUNTS
    assert "truncated" in found["cut.conllu.bz2"][1].error and "truncated" in found["cut.gz"][1].error
    assert "mostly damage" in found["broken.conllu"][1].error
    assert found["endless.conllu"][1].error.startswith("line 7504: a sentence or line is longer")


def test_a_large_file_says_whether_it_was_extended(spark, mixed, tmp_path):
    _, whole = mixed
    files = {"more.csv": LONG_TABLE + b"eat,obj,pie\n", "other.csv": LONG_TABLE.replace(b"eat", b"hit")}
    earlier = whole["long.csv"][1].checksum
    sources = [
        replace(source, earlier=earlier) for source in list_sources(spark, [write(tmp_path / "in", files)])
    ]
    found = read(spark, sources, tmp_path, **SMALL)
    assert {name: report.extended for name, (_, report) in found.items()} == {
        "more.csv": True,
        "other.csv": False,
    }


def test_an_unknown_format_names_the_nearest(spark, mixed, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'valex'"):
        read(spark, list_sources(spark, [mixed[0]]), tmp_path, format="valx")


def test_examples_are_sampled_for_each_source(spark, tmp_path):
    clause = sentence("girl", "eat", "cake").rstrip() + b"\n4\tat\tat\tADP\tIN\t_\t5\tcase\t_\t_\n"
    content = b"".join(clause + b"5\t%d\t_\tNUM\tCD\t_\t2\tobl\t_\t_\n\n" % hour for hour in range(12))
    sources = list_sources(spark, [write(tmp_path / "in", {"a.conllu": content, "b.conllu": content})])
    read_sources(
        spark, sources, context(ExtractSettings(examples=True, examples_per_slot=2)), f"file:{tmp_path}/out"
    )
    rows = [row for row in pq.read_table(tmp_path / "out/examples").to_pylist() if row["slot"] == "obj"]
    assert Counter(row["source"] for row in rows) == {source.path: 2 for source in sources}
    assert all(row["text"].startswith("girl eat cake at ") for row in rows)


def test_files_within_the_split_size_but_too_large_for_the_heap(spark, tmp_path):
    content = (CONLLU + (b"# " + b"a comment " * 100 + b"\n") * 1_000 + b"\n") * 55
    folder = write(tmp_path / "in", {"a.conllu": content, "b.conllu.gz": gzip.compress(content, 0)})
    session = seeing(spark, folder, "heap")
    found = read(session, list_sources(session, ["viewfs://heap/corpus"]), tmp_path)
    expected = {key: 55 * count for key, count in CONLLU_COUNTS.items()}
    assert [counts for counts, _ in found.values()] == [expected, expected]


def test_raw_text_is_stored_in_blocks_that_the_heap_can_decode(spark, tmp_path):
    folder = write(tmp_path / "in", {"book.txt": (b"The girl ate a cake. " * 40 + b"\n\n") * 25_000})
    scan(spark, list_sources(spark, [folder]), context(), f"file:{tmp_path}/out")
    sizes = [
        sum(pq.read_table(file)["size"].to_pylist()) for file in (tmp_path / "out/passages").glob("*.parquet")
    ]
    assert sum(sizes) > 20e6 and max(sizes) < 10e6
