import pyarrow as pa

import selpref
from selpref.lexicon.placement import holders, mark


def test_a_mark_is_the_range_of_the_first_24_bits_of_xxh3():
    """Stored lexicons are named by it. The hashes are xxHash's published ones for "" and "abc"."""
    assert mark(pa.table({"verb": ["abc", ""]})) == ".verbs-2d0680-78af5f"
    assert mark(pa.table({"noun": ["abc"]})) == ""


def test_only_files_whose_range_has_the_verb_or_that_have_no_range_hold_it():
    ranges = ["000000-78af5e", "78af5f-78af5f", "78af60-ffffff", "2d0680-ffffff"]
    names = [*(f"part.verbs-{own}.parquet" for own in ranges), "part.parquet"]
    assert holders(names, pa.array(["abc"])) == [names[1], names[3], names[4]]
    assert holders(names, pa.array(["", None])) == [names[0], names[3], names[4]]


def test_every_verb_is_found_among_the_files_of_many_shards(spark, tmp_path, monkeypatch):
    monkeypatch.setattr("selpref.spark.counting.ROWS_PER_SHARD", 20)
    verbs = [f"verb{number}" for number in range(60)]
    rows = "".join(f"{verb},{slot},dog\n" for verb in verbs for slot in ("subj", "obj", "iobj"))
    (tmp_path / "tuples.csv").write_text(f"verb,slot,noun\n{rows}")
    selpref.run(spark, tmp_path / "tuples.csv", tmp_path / "lexicon")
    lexicon = selpref.open(tmp_path / "lexicon")
    files = [file.name for file in (tmp_path / "lexicon").glob("runs/*/counts/*")]
    assert min(len(holders(files, pa.array([verb]))) for verb in verbs) < len(files) - 3
    for verb in verbs:
        assert sorted(lexicon.table("counts", verb=verb)["slot"].to_pylist()) == ["iobj", "obj", "subj"]
