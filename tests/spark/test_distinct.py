from selpref.extract.settings import ExtractSettings
from selpref.parquet import from_parquet
from selpref.spark.distinct import distinct_sentences
from selpref.spark.listing import list_sources
from selpref.spark.reading import read_sources
from selpref.spark.storage import read_blocks
from tests.formats.samples import TABLE, context, sentence, totals


def test_each_sentence_counts_once_across_files_and_tables_count_in_full(spark, tmp_path):
    folder = tmp_path / "in"
    folder.mkdir()
    cake, pie = sentence("girl", "eat", "cake"), sentence("girl", "eat", "pie")
    (folder / "a.conllu").write_bytes(cake * 3 + pie)
    (folder / "b.conllu").write_bytes(
        cake + pie.replace(b"\tobj\t", b"\tiobj\t") + sentence("dog", "eat", "cake")
    )
    (folder / "c.tsv").write_bytes(TABLE)
    (folder / "d.tsv").write_bytes(TABLE)
    settings = context(ExtractSettings(distinct_sentences=True))
    read_sources(spark, list_sources(spark, [folder]), settings, f"file:{tmp_path}/out")

    blocks = distinct_sentences(read_blocks(spark, [f"file:{tmp_path}/out/tuples"]), 2).collect()
    counts = totals([row for block in blocks for row in from_parquet(bytes(block.data)).to_pylist()])
    assert counts.pop("eat obj pie", 0) + counts.pop("eat iobj pie", 0) == 1
    assert counts == {"eat obj cake": 2 + 24, "eat subj girl": 2 + 6, "eat subj dog": 1, "drink obj café": 2}
