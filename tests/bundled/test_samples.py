from importlib.resources import files

import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.corpus.trees.nouns import wordnet_types
from verbclust_lab.uses.table import uses_of


@pytest.mark.parametrize("name", ["novels", "legal", "commercial"])
def test_a_sample_has_head_words_and_titles_but_no_sentence_and_no_name(name):
    uses = vc.load_uses(name)
    store = uses._store
    assert uses.is_sample and "a sample of" in repr(uses)
    assert set(store.sentences["text"].unique()) == {""}
    heads = set(store.arguments["head"].cat.categories) - {""}
    assert len(heads) > 1000 and all(head.islower() and head in wordnet_types() for head in heads)
    assert not any(title.endswith(".txt") for title in uses.documents.index)
    line = uses.select("give", "NP-PP(to)").concordance("typical").page()[0]
    assert line.verb == "give" and " to " in line.right


def test_the_sample_of_the_novels_lies_within_their_counts():
    data = vc.load_verbs("levin17")
    whole, sample = data.select(family="frame").to_frame(), data.uses.verbs().select(family="frame")
    sample = sample.to_frame().reindex(index=whole.index, columns=whole.columns, fill_value=0)
    assert sample.sum().sum() == len(data.uses)
    assert (sample <= whole).all().all()
    assert (sample.sum(axis=1) >= 0.95 * whole.sum(axis=1).clip(upper=100)).all()


@pytest.mark.parametrize("name", ["legal", "commercial", "italian"])
def test_a_bundled_instance_is_a_bundled_use(name):
    table = vc.load_instances(name)
    again = uses_of(table).select(use=table["instance"]).instances
    pd.testing.assert_frame_equal(again, table, check_dtype=False)


def test_the_data_stay_under_21_mb():
    found = [f for f in files("verbclust_lab.data").rglob("*") if f.suffix != ".pyc"]
    assert sum(file.stat().st_size for file in found) < 21_000_000


@pytest.mark.parametrize(("name", "verb"), [("italian", "dare"), ("french", "donner")])
def test_another_language_has_classes_vectors_and_lines_but_no_sentence(name, verb):
    data = vc.load_verbs(name)
    assert len(data.gold) >= 450 and data.evidence == ("frame", "type", "head", "vector")
    assert data.vectors.any(axis=1).all()
    assert set(data.uses._store.sentences["text"].unique()) == {""}
    assert data.uses.select(verb, "NP").concordance("typical").page()[0].verb == verb
