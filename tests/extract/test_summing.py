import random
from collections import Counter

import pytest

from selpref.extract import summing, vocabulary
from selpref.tuples import KEYS
from tests.building import tuple_rows


@pytest.mark.parametrize(("most_rows", "most_words"), [(10_000, 10_000), (50, 10_000), (10_000, 2)])
def test_combined_tables_have_the_same_sums_and_no_tuple_twice(monkeypatch, most_rows, most_words):
    monkeypatch.setattr(summing, "_ROWS_AT_ONCE", 16)
    monkeypatch.setattr(vocabulary, "MOST_WORDS", most_words)
    chance = random.Random(0)
    parts = [
        [
            {**{key: chance.choice(["", "a", "é" * 9]) for key in KEYS}, "count": chance.randint(-2, 2**40)}
            for _ in range(length)
        ]
        for length in (300, 0, 1, 900)
    ]
    expected, found = Counter(), Counter()
    for row in (row for part in parts for row in part):
        expected[tuple(row[key] for key in KEYS)] += row["count"]
    tables = list(summing.combined((tuple_rows(*part) for part in parts), most_rows))
    for table in tables:
        sums = {tuple(row[key] for key in KEYS): row["count"] for row in table.to_pylist()}
        assert len(sums) == len(table) <= most_rows + 16
        found.update(sums)
    assert found == expected
    assert (len(tables) == 1) == (most_rows == most_words)
