from importlib.resources import files

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.bundled.class_sets import LEVIN17, class_set
from verbclust_lab.corpus.trees.nouns import CONCEPTS, wordnet_types


@pytest.fixture(scope="module")
def novels():
    return vc.load_verbs("novels")


def test_the_verbs_of_the_novels_are_the_frequent_ones(novels):
    assert 2300 < len(novels) < 2800
    assert (novels.counts[:, novels.families()["frame"]].sum(axis=1) >= 50).mean() > 0.98
    assert "put-9.1" in novels.classes["put"]
    assert len(novels.classes["run"]) > 1


@pytest.mark.slow
def test_levin17_is_what_the_rule_picks_from_the_novels(novels):
    levin17, picked = vc.load_verbs("levin17"), class_set(novels, LEVIN17, 12)
    assert levin17.gold.value_counts().tolist() == [12] * 17
    pd.testing.assert_series_equal(levin17.gold, picked.gold)
    pd.testing.assert_frame_equal(levin17.to_frame(), picked.to_frame())


@pytest.mark.parametrize(
    ("verb", "frame"),
    [("devour", "NP"), ("depend", "PP(on)"), ("exclaim", "QUOTE"), ("deprive", "NP-PP(of)")],
)
def test_the_commonest_frame_is_the_dictionarys(novels, verb, frame):
    assert novels.select([verb], family="frame").to_frame().loc[verb].idxmax() == frame


@pytest.mark.parametrize(
    ("name", "size", "verbs"), [("legal", 3325, 371), ("commercial", 1296, 41)]
)
def test_instances_are_as_many_as_the_papers_and_name_nobody(name, size, verbs):
    uses = vc.load_instances(name)
    assert uses.columns.tolist() == ["instance", "verb", "role", "type", "head"]
    assert uses["instance"].nunique() >= size and uses["verb"].nunique() >= verbs
    assert not uses.duplicated(["instance", "role"]).any()
    assert set(uses["type"]) <= set(CONCEPTS.values()) - {""}
    assert all(head.islower() and head in wordnet_types() for head in set(uses["head"]))


def test_an_unknown_name_gets_the_choices():
    with pytest.raises(ValueError, match="levin17 or novels"):
        vc.load_verbs("levin")
    with pytest.raises(ValueError, match="legal or commercial"):
        vc.load_instances("novels")


def test_the_data_carries_its_notices():
    data = files("verbclust_lab.data")
    assert "Princeton University" in data.joinpath("LICENSE-WordNet.txt").read_text()
    assert "University of Colorado" in data.joinpath("LICENSE-VerbNet.txt").read_text()
