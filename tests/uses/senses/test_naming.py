import numpy as np
import pytest

from verbclust_lab.uses.senses.cues import Cues
from verbclust_lab.uses.senses.naming import name_senses


def name(**columns):
    """Name 40 uses with these cues, beside 60 that have none."""
    words = ["", *sorted({word for column in columns.values() for word in column} - {""})]
    table = {field: np.zeros(100, int) for field in Cues._fields[1:]}
    for field, column in columns.items():
        table[field][100 - len(column) :] = [words.index(word) for word in column]
    cues = Cues(np.array(words, dtype=object), **table)
    return name_senses("run", cues, np.repeat([0, 1], [60, 40]))[1]


@pytest.mark.parametrize(
    ("count", "label"),
    [(40, "to"), (32, "to"), (21, "mostly to"), (18, "often to"), (5, "other")],
)
def test_a_label_says_how_many_uses_have_its_cue(count, label):
    assert name(preposition=["to"] * count) == f"run ({label})"


def test_pooled_particles_are_not_named_after_the_commonest():
    assert name(particle=["down"] * 21 + ["back"] * 10 + ["off"] * 9) == "run (down/back/…)"


def test_a_preposition_does_not_take_a_phrasal_verbs_name():
    label = name(preposition=["down"] * 40, particle=["down"] * 5 + [""] * 40)
    assert label == "run (down + noun)"


@pytest.mark.parametrize(
    ("objects", "label"),
    [
        (["bolt", "brother", "cart", "dog"], "other"),
        (["firm"] * 9 + ["bolt"], "firm"),
        (["firm"] * 9 + ["shop"] * 3, "firm/shop"),
    ],
)
def test_a_word_seen_once_names_nothing(objects, label):
    types = ["THING"] * 100
    assert name(object=objects, object_type=types) == f"run ({label})"
