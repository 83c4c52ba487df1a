"""Corrections stay with the uses that they were made on."""

import json

import numpy as np
import pytest

from tests.uses.corpora import attached
from tests.uses.sense_corpus import clause, extracted, sense_of, sentences
from verbclust_lab.uses.store import Vectors


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    sensed = extracted(tmp_path_factory.mktemp("corpus")).senses()
    firm, race = sense_of(sensed, "firm"), sense_of(sensed, "race")
    moved = sensed.select(sense=firm).ids[0]
    made = [["rename", firm, "manage"], ["move", moved, race], ["split", "eat"]]
    return sensed.senses(corrections=[*made, ["rename", "run (out)", "end"]])


def by_text(uses):
    table = uses.select(["run", "eat"]).to_frame()
    return dict(zip(table["text"], table["sense"], strict=True))


def test_through_json_another_order_and_added_texts(mine, tmp_path):
    added = [clause("king", "ran", "run", "firm"), clause("soup", "ran", "run", particle="out")]
    stored = json.loads(json.dumps(mine.corrections))
    again = by_text(extracted(tmp_path, added + sentences()[::-1]).senses(corrections=stored))
    assert list(again.values())[:2] == ["run (manage)", "run (end)"]
    assert again.items() >= by_text(mine).items()


def test_through_an_encoder_that_groups_the_uses_otherwise(mine):
    rows = mine.ids - 1
    encoded = attached(mine, vectors=Vectors(rows, np.eye(2)[rows % 2], "made up")).senses()
    assert by_text(encoded) == by_text(mine)
    assert encoded.select("break").column("sense").nunique() == 2


def test_through_frames_that_change_the_verbs(mine):
    phrasal = mine.reframe(particles="lemma").senses()
    assert set(phrasal.select("run out").column("sense")) == {"run out (end)"}
    assert by_text(phrasal).items() <= by_text(mine).items()
    assert by_text(phrasal.reframe(particles=None).senses()) == by_text(mine)


def test_one_copy_of_a_repeated_sentence_moves_alone(tmp_path):
    sensed = extracted(tmp_path, sentences() * 2).senses()
    use = sensed.select(sense=sense_of(sensed, "firm")).ids[-1]
    after = sensed.senses(corrections=[["move", use, "run (out)"]]).column("sense").astype(str)
    assert after.index[after != sensed.column("sense").astype(str)].tolist() == [use]
