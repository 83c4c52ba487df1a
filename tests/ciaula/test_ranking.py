from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.ciaula.plain_tree import as_table, random_instances
from verbclust_lab.ciaula import ranking

SENDING, MOVING = "AGENT:HUMAN, OBJECT:DOCUMENT, RECIPIENT:HUMAN", "THEME:MACHINE, GOAL:PLACE"


def lines(frame, **counts):
    return [f"{verb}/({frame})" for verb, count in counts.items() for _ in range(count)]


def assert_as_promised(tree, best):
    totals = tree.root.verbs
    assert len({found.label for found in best}) == len(best)
    assert max(Counter(n for found in best for n in found.instances).values(), default=1) == 1
    for found in best:
        outside = len(tree) - found.size
        drawn = [
            verb
            for verb, n in found.verbs.items()
            if n > 1 and n * outside >= 2 * (totals[verb] - n) * found.size
        ]
        assert len(drawn) >= 3


def test_planted_classes_are_found_and_light_verbs_and_lone_verbs_make_none():
    light = dict.fromkeys(("make", "have", "take"), 4)
    planted = [
        *lines(SENDING, send=12, mail=10, submit=9, **light),
        *lines(MOVING, arrive=8, sail=8, fly=8, **light),
        *lines("STIMULUS:ACT, EXPERIENCER:ANIMAL", scare=40, alarm=1, upset=1, **light),
    ]
    tree = vc.Ciaula().fit("\n".join(np.random.default_rng(0).permutation(planted)))
    assert {frozenset(list(found.verbs)[:3]) for found in tree.best_classes(30)} == {
        frozenset({"send", "mail", "submit"}),
        frozenset({"arrive", "sail", "fly"}),
    }


def test_stray_verbs_lower_a_score_by_their_share(monkeypatch):
    strays = {f"stray{letter}": 1 for letter in "abcdefghij"}
    text = lines(SENDING, send=10, mail=10, submit=10, **strays)
    text += lines(MOVING, arrive=20, sail=20, fly=20)
    tree = vc.Ciaula(nu=1).fit("\n".join(np.random.default_rng(0).permutation(text))).hierarchy
    monkeypatch.setattr(ranking, "likeness", lambda *_: 1)
    classes, score = ranking._scored(tree)
    by_size = dict(zip(tree.size[classes], score, strict=True))
    assert by_size[40] == pytest.approx(20 * np.log(100 / 40) / 40**0.75 * 30 / 40)
    assert by_size[60] == pytest.approx(40 * np.log(100 / 60) / 60**0.75)


def test_a_class_that_holds_most_of_the_data_can_be_best():
    text = lines(SENDING, send=20, mail=20, submit=20) + lines(MOVING, arrive=9, sail=9, fly=9)
    assert [c.size for c in vc.Ciaula().fit("\n".join(text)).best_classes()] == [27, 60]


@pytest.mark.parametrize("text", ["rain/()", "a/()\nb/()\nc/()\n" * 9 + "d/(R:T)\n" * 60])
def test_a_tree_with_no_such_class_gives_none(text):
    assert vc.Ciaula().fit(text).best_classes(5).to_frame().empty


@given(st.integers(0, 50), st.booleans())
def test_best_classes_keep_their_promises(seed, split_verbs):
    instances = [
        one._replace(verb=f"{one.verb}{sorted(one.pairs)[:1]}".replace(" ", "").lower())
        for one in random_instances(seed, 150, verbs=3)
    ]
    tree = vc.Ciaula(split_verbs=split_verbs).fit(as_table(instances))
    best = tree.best_classes(30)
    assert_as_promised(tree, best)
    assert tree.best_classes(2) == best[:2] != []


@pytest.mark.parametrize("name", ["legal", "commercial"])
def test_the_bundled_sets_have_thirty(name):
    tree = vc.Ciaula().fit(vc.load_instances(name))
    assert len(tree.best_classes(30)) == 30
    assert_as_promised(tree, tree.best_classes(30))


def test_likeness_is_the_mean_cosine_over_pairs_of_instances():
    tree = vc.Ciaula().fit(as_table(random_instances(0, 40))).hierarchy
    profiles, verbs = ranking._profiles(tree).toarray(), tree.instances.verb_of
    cosines = [profiles[a] @ profiles[b] for a, b in combinations(verbs, 2) if a != b]
    assert np.linalg.norm(profiles, axis=1) == pytest.approx(1)
    assert ranking.likeness(tree, np.array([0])) == pytest.approx(np.mean(cosines))
