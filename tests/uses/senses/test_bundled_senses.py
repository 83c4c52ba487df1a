import numpy as np
import pytest

import verbclust_lab as vc
from verbclust_lab.bundled.vectors import packed, unpacked
from verbclust_lab.uses.encoder.encoding import ENGLISH
from verbclust_lab.uses.senses.induction import find_senses
from verbclust_lab.uses.succession import verbs_of


@pytest.fixture(scope="module")
def sensed():
    return vc.load_uses("novels").senses()


def test_packing_loses_at_most_half_a_step():
    values = np.random.default_rng(0).normal(size=(500, 4)) * [1, 100, 0.01, 0] + 7
    error = abs(unpacked(packed("x", values, steps=8), "x") - values).max(axis=0)
    assert (error <= values.std(axis=0) / 16 + 1e-4).all()


def test_every_bundled_verb_has_a_vector_that_lies_near_its_like():
    data = vc.load_verbs("novels")
    assert data.encoder == ENGLISH and data.vectors.any(axis=1).all()
    likeness = (data.vectors - data.vectors.mean()).loc[["stroll", "saunter", "whisper"]].T.corr()
    assert likeness.loc["stroll", "saunter"] > likeness.loc["stroll", "whisper"] + 0.3


@pytest.mark.slow
def test_bundled_senses_belong_to_their_uses(sensed):
    table = sensed.to_frame()
    assert (table["sense"].map(verbs_of(sensed)) == table["verb"]).all()
    phrasal = table[table["sense"].str.endswith(" (up)") & (table["frame"] != "OTHER")]
    assert phrasal["frame"].str.contains("PRT(up)", regex=False).mean() > 0.95
    assert table[table["verb"] == "draw"]["sense"].nunique() > 1


def test_each_bundled_sense_has_a_vector_of_its_own_with_no_model(sensed):
    data = sensed.select("draw").verbs(by="sense")
    assert data.encoder == ENGLISH and not data.vectors.duplicated().any()
    with pytest.raises(ValueError, match="no sentences"):
        sensed.encode()


def test_bundled_senses_obey_the_rules_for_phrasal_verbs_and_labels(sensed):
    some = sensed.select(["draw", "look", "run", "take"])
    selected, sizes = some._selected, some.to_frame()["sense"].value_counts()
    assert {"take (off)", "take (up)"} <= set(sizes.index)
    assert len(some.select(sense="run (down)", feature="head:particle=down")) == sizes["run (down)"]
    again = find_senses(selected, selected.senses.codes)
    assert list(again[selected.clauses]) == list(selected.senses[selected.clauses])
