"""Opening a lexicon. `format-1/lexicon` must open in every later version, so it is never made again.

It was made from the two files beside it by
    selpref run --input corpus.conllu --taxonomy thesaurus.tsv --output lexicon --examples --set fit.min_count=3
"""

import json
import pickle
import shutil
from pathlib import Path

import pyarrow as pa
import pytest

import selpref
from selpref.errors import InputError, without_credentials
from selpref.lexicon.store import Store
from selpref.parquet import to_searchable_parquet
from tests.nights import bare_manifest

FORMAT_1 = Path(__file__).parent / "format-1" / "lexicon"


def test_a_lexicon_of_format_1_opens():
    lexicon = selpref.open(FORMAT_1)
    assert lexicon.manifest["format_version"] == 1
    assert all(lexicon.table(name).num_columns for name in lexicon.manifest["tables"])
    counts = lexicon.table("counts", ["noun", "count"], verb="eat", slot="obj").sort_by("noun")
    assert counts.to_pydict() == {"noun": ["cake", "egg"], "count": [6, 6]}
    cut = lexicon.cut("eat", "obj", model="ptcm")
    assert dict(zip(cut["concept"], cut["probability"], strict=True)) == {"cake": 0.5, "egg": 0.5}
    food, animal = lexicon.score(["eat", "eat"], ["obj", "obj"], ["cake", "dog"])
    assert food > animal
    assert "dog eat cake" in lexicon.table("examples", verb="eat")["text"].to_pylist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: json.dumps({"format_version": 2, "tables": []}), "format version 2.*Upgrade selpref"),
        (lambda text: text[:200], "the manifest is damaged"),
    ],
)
def test_a_newer_or_damaged_lexicon_is_neither_read_nor_written(spark, tmp_path, change, message):
    lexicon = shutil.copytree(FORMAT_1, tmp_path / "lexicon")
    manifest = lexicon / "manifests" / "00000001.json"
    manifest.write_text(change(manifest.read_text()))
    with pytest.raises(InputError, match=message):
        selpref.open(lexicon)
    with pytest.raises(InputError, match=message):
        selpref.run(spark, FORMAT_1.with_name("corpus.conllu"), lexicon, replace=True)


@pytest.fixture
def lexicon(tmp_path, monkeypatch):
    """Runs 7 and 8 of one table, in two files with row groups of two."""
    monkeypatch.setattr("selpref.parquet.ROWS_PER_GROUP", 2)
    for folder in "manifests", "words":
        (tmp_path / folder).mkdir()
    for number in 7, 8:
        manifest = bare_manifest(str(number), tables={"words": "words"})
        (tmp_path / "manifests" / f"{number:08}.json").write_bytes(manifest.encode())
    for name, verbs in ("0", "aabde"), ("1", "bcéé"):
        rows = pa.table({"verb": list(verbs), "n": range(len(verbs))})
        (tmp_path / "words" / f"{name}.parquet").write_bytes(to_searchable_parquet(rows))
    (tmp_path / "words" / ".DS_Store").touch()
    return tmp_path


def test_runs_are_chosen_by_number_or_from_the_end(lexicon):
    assert [Store(lexicon, run).manifest.run for run in (-1, -2, 7, 8)] == ["8", "7", "7", "8"]
    for run in -3, 0, 6:
        with pytest.raises(InputError, match=r"Its runs are: 7, 8\."):
            Store(lexicon, run)


@pytest.mark.parametrize(
    ("verb", "rows"), [("a", [0, 1]), ("b", [2, 0]), (["é", "e"], [4, 2, 3]), ("bb", []), ([], [])]
)
def test_rows_are_found_in_any_row_group(lexicon, verb, rows):
    store = pickle.loads(pickle.dumps(Store(lexicon.as_uri())))
    assert store.read("words", ["n"], verb=verb).to_pydict() == {"n": rows}


def test_a_scan_gives_every_row(lexicon):
    assert (
        "".join(verb for part in Store(lexicon).scan("words") for verb in part["verb"].to_pylist())
        == "aabdebcéé"
    )


def test_mistakes_are_named(lexicon):
    with pytest.raises(InputError, match="no lexicon here"):
        Store(lexicon / "words")
    with pytest.raises(InputError, match=r"no table 'word'\. Did you mean 'words'"):
        Store(lexicon).read("word")
    with pytest.raises(InputError, match=r"no column 'verbs'\. Did you mean 'verb'"):
        Store(lexicon).read("words", verbs="a")
    (lexicon / "words" / "1.parquet").write_bytes(b"half a file")
    with pytest.raises(InputError, match=r"1\.parquet cannot be read"):
        Store(lexicon).read("words")


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("s3://KEY:a/b+c@bucket/x", "s3://bucket/x"),
        ("no ftp://me:pw@host:21/x here", "no ftp://host:21/x here"),
        ("hdfs://node:8020/mail@home", None),
        ("abfss://container@account.example/x", None),
        ("file:///a:b@c", None),
    ],
)
def test_only_credentials_are_taken_out_of_a_uri(given, shown):
    assert without_credentials(given) == (shown or given)
