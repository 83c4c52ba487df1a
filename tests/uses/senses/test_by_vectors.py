import numpy as np
import pytest

from tests.uses.corpora import attached
from tests.uses.sense_corpus import PEOPLE, STUFF, clause, extracted
from verbclust_lab.uses.encoder.encoding import reference_rows
from verbclust_lab.uses.senses.cues import Space
from verbclust_lab.uses.store import Vectors


def sizes(uses, verb):
    return uses.select(verb).to_frame()["sense"].value_counts().to_dict()


@pytest.mark.parametrize("other_verbs", [0, 20])
def test_vectors_part_what_the_rules_cannot_and_unencoded_uses_follow(tmp_path, other_verbs):
    nouns = {"sword": 0, "knife": 0, "cart": 1, "wagon": 1}
    verbs = ["draw", "hold", *(f"verb{letter}" for letter in "abcdefghijklmnopqrst"[:other_verbs])]
    lines = [clause(who, v, v, noun) for v in verbs for noun in nouns for who in PEOPLE]
    uses = extracted(tmp_path, lines)
    assert sizes(uses.senses(), "draw") == {"draw": 32}
    table, random = uses.to_frame(), np.random.default_rng(0)
    pulled = (table["verb"] == "draw") & table["text"].str.contains("cart|wagon")
    meanings = np.where(pulled, len(verbs), table["verb"].map(verbs.index))
    values = random.normal(size=(len(verbs) + 1, 256))[meanings]
    values += random.normal(size=values.shape) / 2
    rows = uses._selected.lowest_lots(24)
    found = attached(uses, vectors=Vectors(rows, values[rows], "made up")).senses()
    assert sizes(found, "draw") == {"draw (cart/wagon)": 16, "draw (knife/sword)": 16}
    assert sizes(found, "hold") == {"hold": 32}


def test_a_phrasal_verb_is_a_sense_even_if_none_of_its_uses_is_encoded(tmp_path):
    particles = [""] * 4 + ["off", "up"]
    uses = extracted(
        tmp_path, [clause(w, "took", "take", "hat", p) for p in particles for w in PEOPLE]
    )
    rows = uses.select(frame="NP").ids - 1
    values = np.random.default_rng(0).normal(size=(len(rows), 256))
    found = attached(uses, vectors=Vectors(rows, values, "made up")).senses()
    assert sizes(found, "take") == {"take (general)": 32, "take (off)": 8, "take (up)": 8}


def test_the_scale_does_not_depend_on_what_else_has_vectors(tmp_path):
    verbs = [f"verb{letter}" for letter in "abcdefghijklmnopqrst"]
    uses = extracted(tmp_path, [clause(w, v, v, n) for v in verbs for n in STUFF for w in PEOPLE])
    store, own = uses._selected.store, uses.select("verba").ids - 1
    values = np.random.default_rng(0).normal(size=(len(store), 32))
    alone, among = (
        Space(store, Vectors(rows, values[rows], "made up")).points(own)
        for rows in (np.union1d(own, reference_rows(store)), np.arange(len(store)))
    )
    assert np.array_equal(alone, among) and len(reference_rows(store)) == 20 * 16
