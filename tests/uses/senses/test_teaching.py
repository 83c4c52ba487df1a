"""Senses that are taught by labelling lines."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import Ridge

import verbclust_lab as vc
from tests.uses.corpora import attached
from tests.uses.sense_corpus import FIRMS, PEOPLE, clause, extracted, sense_of, sentences
from verbclust_lab.uses.senses import guessing
from verbclust_lab.uses.store import Vectors


@pytest.fixture(scope="module")
def uses(tmp_path_factory):
    return extracted(tmp_path_factory.mktemp("corpus"))


def line(uses, word):
    table = uses.to_frame()
    return int(table["use"][table["text"].str.contains(word)].iloc[0])


@pytest.fixture(scope="module")
def labels(uses):
    words = {"firm": "manage", "race": "compete", "milk": "end"}
    return pd.DataFrame({"use": [line(uses, word) for word in words], "sense": words.values()})


def sizes(uses, verb="run"):
    return Counter(uses.select(verb).column("sense"))


def test_the_verbs_other_lines_follow_as_guesses_and_other_verbs_stay(uses, labels):
    taught = uses.senses(labels=labels)
    assert sizes(taught) == {"run (manage)": 24, "run (compete)": 24, "run (end)": 5}
    table = taught.to_frame()
    assert table["text"][table["sense"] == "run (manage)"].str.contains("|".join(FIRMS)).all()
    assert sorted(table["use"][table["guess"].isna()]) == sorted(labels["use"])
    assert sizes(taught, "eat") == {"eat": 24}


def test_the_senses_that_were_found_stay_beside_one_new_sense_or_one_of_their_own(uses):
    sensed = uses.senses()
    race = sense_of(sensed, "race")
    one = sensed.senses(labels={line(uses, "firm"): "manage"})
    assert {race, "run (out)", "run (manage)"} <= set(sizes(one))
    two = one.senses(labels={line(uses, "milk"): "OUT"})
    assert sizes(two)["run (out)"] == 5 and sizes(two)[race] == 24


def test_confirming_one_sense_that_was_found_does_not_keep_the_others(uses, labels):
    taught = uses.senses(labels=labels.replace("end", "out"))
    assert sizes(taught) == {"run (manage)": 24, "run (compete)": 24, "run (out)": 5}


@pytest.mark.slow
@settings(max_examples=8)
@given(st.dictionaries(st.integers(1, 53), st.sampled_from("abc"), min_size=2, max_size=6))
def test_a_label_is_kept_for_good_and_the_order_of_labelling_does_not_matter(uses, labels):
    stepwise = uses.senses()
    for use, sense in reversed(labels.items()):
        stepwise = stepwise.senses(labels={use: sense})
    assert stepwise.to_frame().equals(uses.senses(labels=labels).to_frame())
    later = stepwise.reframe(particles="lemma", obliques="none").senses().column("sense")
    assert all(later[use].endswith(f"({sense})") for use, sense in labels.items())


def test_a_label_outlives_a_renaming_and_more_teaching(uses, labels):
    odd = line(uses, "marathon")
    taught = uses.senses(labels=labels).senses(labels={odd: "manage"})
    taught = taught.senses(corrections=[["rename", "run (manage)", "direct"]])
    taught = taught.senses(labels={odd + 6: "compete", odd + 12: "compete"})
    assert taught.column("sense")[odd] == "run (direct)" and taught.column("labelled").sum() == 6


def test_an_analysis_takes_a_table_of_labels_as_one_step(uses, labels):
    analysis = vc.Analysis(uses.verbs())
    for _ in range(2):  # Labels that the lines already have make no step.
        analysis.teach_senses(labels)
        assert sizes(analysis.find_senses()) == sizes(uses.senses(labels=labels))
    analysis.undo()
    assert sizes(analysis.find_senses()) == sizes(uses.senses())


def test_vectors_tell_what_the_features_cannot(tmp_path):
    uses = extracted(tmp_path, [clause(who, "ran", "run") for who in PEOPLE] * 2)
    meanings = np.arange(16) // 8
    random = np.random.default_rng(0)
    values = random.normal(size=(2, 64))[meanings] + random.normal(size=(16, 64)) / 4
    encoded = attached(uses, vectors=Vectors(np.arange(16), values, "made up"))
    found = encoded.senses(labels={1: "a", 16: "b"}).column("sense")
    assert found.tolist() == ["run (a)"] * 8 + ["run (b)"] * 8


@pytest.mark.parametrize("meanings", ["abab", "abba"])
def test_uses_with_no_vector_learn_from_the_encoded_uses_that_are_like_them(tmp_path, meanings):
    objects = ["race", "firm", "idea", "knife"]
    uses = extracted(tmp_path, [clause("man", "ran", "run", what) for what in objects] * 3)
    # Too few are encoded for senses to be found from them.
    values = np.random.default_rng(0).normal(size=(2, 64))[list(map("ab".index, meanings))]
    encoded = attached(uses, vectors=Vectors(np.arange(4), values, "made up"))
    found = encoded.senses(labels={5: "a", 6: "b"}).column("sense")
    assert found.tolist() == [f"run ({meaning})" for meaning in meanings] * 3


def test_the_next_word_tells_what_the_features_cannot(tmp_path):
    lines = [
        f"They/PRP/nsubj/2 ran=run/VBD/root/0 {word}/DT/det/4 {noun}/NN/obj/2"
        for word, nouns in (("a", PEOPLE[:4]), ("their", PEOPLE[4:]))
        for noun in nouns
    ]
    found = extracted(tmp_path, lines).senses(labels={1: "x", 8: "y"}).column("sense")
    assert found.tolist() == ["run (x)"] * 4 + ["run (y)"] * 4


def test_the_scores_are_those_of_ridge_regression():
    random = np.random.default_rng(0)
    points, senses = random.normal(size=(30, 5)), random.choice(["a", "b", "c"], 30)
    weights = random.random(30) * (np.arange(30) < 12)
    ridge = Ridge(0.3, fit_intercept=False).fit(points, pd.get_dummies(senses), weights)
    scores = guessing._scores(
        guessing.Points(*map(sparse.csr_array, (points, np.eye(5)))), senses, weights
    )
    assert np.allclose(scores, ridge.predict(points))


def test_the_lines_offered_cover_the_senses_and_none_is_labelled_already(uses):
    running = uses.select("run").senses()
    first = running.concordance("instructive").ids[:3]
    assert running.column("sense")[first].nunique() == 3
    again = running.senses(labels=dict.fromkeys(first, "a")).concordance("instructive").ids
    assert not set(first) & set(again[:20]) and sorted(again) == running.ids.tolist()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_edited_concordance_gives_only_what_was_typed_even_on_another_reading(
    uses, tmp_path, suffix
):
    path = uses.senses().select("run").concordance("left").save(tmp_path / f"lines{suffix}")
    table = pd.read_csv(path) if suffix == ".csv" else pd.read_excel(path)
    for word, sense in (("firm", "manage"), ("race", "compete")):
        table.loc[table["right"].str.contains(word).idxmax(), "sense"] = sense
    table.to_csv(path, sep=";") if suffix == ".csv" else table.to_excel(path)
    for reading in (uses, extracted(tmp_path, sentences()[::-1])):
        mine = reading.senses(labels=path).to_frame().query("guess.isna()")
        assert dict(zip(mine["sense"], mine["text"].str.split().str[4], strict=True)) == {
            "run (manage)": "firm",
            "run (compete)": "race",
        }


def test_a_table_as_people_type_it(uses):
    typed = "My labels\n\n Use ;SENSE;note\n1;Compete \n2.0;compete;x\n3;\n4;Run (manage)\n5;NA\n"
    mine = uses.senses(labels=typed.encode()).to_frame().query("guess.isna()")
    assert mine["sense"].tolist() == ["run (Compete)", "run (Compete)", "run (manage)"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,sense\n1,a", "one column headed “use”"),
        ("use,sense\n1,\0", "not text. Save the labels as"),
        ("use,sense\n1,", "has no labels"),
        ("use,sense\n1.000,a", "line 2: '1.000' is not a use's id"),
        ("use,sense\n9999,a", "line 2: corpus has no use 9999"),
        ("use,verb,sense\n1,eat,a", "Ids belong to one reading"),
        ("use,sense\n1,a\n1,b", "line 3: use 1 has two senses"),
        (f"use,sense\n1,{'a' * 61}", "1 to 60"),
    ],
)
def test_a_table_that_cannot_be_followed_says_why(uses, text, message):
    with pytest.raises(ValueError, match=message):
        uses.senses(labels=text.encode())
