import json
import math

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import selpref
from selpref.cli import main
from selpref.columns import decoded
from selpref.cuts.averaging import Averaging
from selpref.fit.vectors import learn_vectors
from selpref.grouping import sum_by
from selpref.lexicon.tables import SCHEMAS
from selpref.predict import predictor
from selpref.predict.contexts import Mixture
from selpref.predict.nouns import noun_totals
from selpref.predict.queries import query_table
from selpref.taxonomy.tree import build_tree
from tests.building import objects, thesaurus


@pytest.fixture(scope="module")
def lexicon(example_lexicon):
    return selpref.open(example_lexicon)


def score(lexicon, verb, *nouns, slot="obj", prep=""):
    return lexicon.score([verb] * len(nouns), [slot] * len(nouns), nouns, [prep] * len(nouns))


def test_a_score_worked_out_by_hand():
    counts = objects(eat={"cake": 3, "zorp": 1})
    tables = {
        "counts": counts,
        "nouns": noun_totals(counts),
        "verbs": sum_by(counts, ["verb"]).rename_columns(["verb", "tuples"]),
        "senses": SCHEMAS["senses"].empty_table(),
        "vectors": learn_vectors([counts]),
    }
    tree = build_tree(thesaurus("thing -", "c thing cake", "p thing pie"))
    mixture = Mixture(discount=0.5, concentration=2.0, averaging=Averaging(least_count=1.0))
    toy = predictor.Predictor(tree, lambda name, *_, **__: decoded(tables[name]), mixture)
    anywhere = (1 + 2 / len(toy.nouns.words)) / 4  # in one of two contexts, beside two distinct nouns
    prior = (1 + 2 * anywhere) / 4
    # One classified noun splits no class, so the estimate is the prior.
    expected = [(3 - 0.5 + (2 + 0.5 * 2) * prior) / (4 + 2), prior]
    found = toy.score(query_table(["eat", "unseen"], ["obj"] * 2, ["cake"] * 2, None))
    assert (2**found).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("verb", "slot", "prep"),
    [("drink", "obj", ""), ("give", "pp", "to"), ("give", "pp", ""), ("zorp", "subj", "")],
)
def test_probabilities_over_all_nouns_sum_to_one(lexicon, verb, slot, prep):
    nouns = lexicon._predictor.nouns.words.to_pylist()
    assert (2 ** score(lexicon, verb, *nouns, slot=slot, prep=prep)).sum() == pytest.approx(1, abs=1e-3)


def test_an_unseen_noun_of_a_preferred_class_beats_one_of_another(lexicon):
    assert not lexicon.table("counts", noun=["madeira", "sextant"])
    madeira, sextant = score(lexicon, "drink", "madeira", "sextant")
    assert math.isfinite(sextant) and madeira > sextant + 2


def test_only_an_unknown_noun_has_no_score_and_an_unseen_verb_gets_the_prior(lexicon):
    assert np.isnan(score(lexicon, "drink", "xyzzy", None)).all()
    assert score(lexicon, "zorp", "tea") == score(lexicon, "blick", "tea") < score(lexicon, "drink", "tea")


def test_senses_follow_the_verb_and_pronouns_keep_their_treatment(lexicon):
    verbs, nouns = ["drink", "zorp", "thank", "drink", "drink"], ["java", "java", "he", "it", "xyzzy"]
    assert lexicon.disambiguate(verbs, ["obj"] * 5, nouns) == [
        "coffee.n.01",
        "java.n.01",
        "person.n.01",
        None,
        None,
    ]


@pytest.mark.parametrize("sequence", [tuple, np.array, pd.Series, pd.Categorical, pa.array, iter])
def test_any_sequence_and_spelling_will_do(lexicon, sequence):
    found = lexicon.score(
        sequence([" Eat", "eat"]), sequence(["OBJ", "obj"]), sequence(["Ice Cream", "cake"])
    )
    assert found.tolist() == score(lexicon, "eat", "ice_cream", "cake").tolist()


def test_no_tuples_give_no_answers(lexicon):
    assert len(lexicon.score([], [], [])) == len(lexicon.disambiguate([], [], [])) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["eat"], ["obj", "obj"], ["cake"]), "equally long"),
        ((["eat"], ["objs"], ["cake"]), "no slot 'objs'. Did you mean 'obj'"),
        (("eat", "obj", "tea"), "must be a sequence"),
        ((["eat"], ["obj"], [3]), "nouns must be a sequence of words"),
    ],
)
def test_mistakes_are_named(lexicon, arguments, message):
    with pytest.raises(selpref.InputError, match=message):
        lexicon.score(*arguments)


def test_a_lexicon_too_large_to_load_gives_the_same_scores(lexicon, monkeypatch):
    rows = lexicon.table("counts").take(np.arange(0, 1000, 7))
    query = rows["verb"], rows["slot"], rows["noun"], rows["prep"]
    expected = lexicon.score(*query)
    monkeypatch.setattr(predictor, "TUPLES_AT_ONCE", lexicon.manifest["summary"]["tuples"] // 3)
    np.testing.assert_allclose(selpref.open(lexicon.store.location).score(*query), expected, atol=1e-5)


def test_an_explanation_adds_up_to_the_score(lexicon):
    why = lexicon.explain("drink", "obj", "tea")
    assert (
        why.count == lexicon.table("counts", verb="drink", slot="obj", noun="tea")["count"].to_numpy().sum()
    )
    assert math.log2(why.from_count + why.from_classes + why.from_usage) == pytest.approx(why.score)
    assert why.score == pytest.approx(score(lexicon, "drink", "tea")[0])
    assert lexicon.explain("drink", "obj", "xyzzy") is None


def test_the_score_command_keeps_rows_in_order_and_text_as_text(lexicon, tmp_path, capfd):
    file = tmp_path / "pairs.csv"
    file.write_text("Noun;Verb;Slot\r\ntea;drink;dobj\r\n=1+1;drink;obj\r\nchild;give;pp.to\r\n")
    assert main(["score", lexicon.store.location, str(file)]) == 0
    rows = [line.split("\t") for line in capfd.readouterr().out.splitlines()]
    assert [row[3] for row in rows] == ["noun", "tea", "'=1+1", "child"]
    expected = [
        score(lexicon, "drink", "tea")[0],
        np.nan,
        score(lexicon, "give", "child", slot="pp", prep="to")[0],
    ]
    np.testing.assert_allclose([float(row[4]) for row in rows[1:]], expected, atol=1e-5)
    file.write_text("verb,slot,noun\ndrink,obj,tea\ndrink,ojb,tea\n")
    assert main(["score", lexicon.store.location, str(file)]) == 2
    assert "pairs.csv, line 3: the slot 'ojb'" in capfd.readouterr().err


def test_the_similar_command_lists_the_nearest_first(lexicon, capsys):
    assert main(["similar", lexicon.store.location, "Broke", "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)
    assert rows[0]["neighbour"] == "shatter"
    assert [row["similarity"] for row in rows] == sorted((row["similarity"] for row in rows), reverse=True)


def test_the_command_keeps_a_files_other_columns(example_lexicon, tmp_path, capfd):
    file = tmp_path / "rated.csv"
    file.write_text("id,Verb,slot,noun,rating,score,=note,\n7,drink,obj,tea,-1.5,9,-a,\n8,,,,,,,\n")
    assert main(["score", str(example_lexicon), str(file)]) == 0
    header, (*cells, score) = (line.split("\t") for line in capfd.readouterr().out.splitlines())
    assert header == ["verb", "slot", "noun", "id", "rating", "'=note", "score"]
    assert cells == ["drink", "obj", "tea", "7", "-1.5", "'-a"]
    assert float(score) == pytest.approx(selpref.open(example_lexicon).score(["drink"], ["obj"], ["tea"])[0])
