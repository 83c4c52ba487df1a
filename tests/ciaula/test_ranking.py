from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.ciaula.plain_tree import as_table, random_instances

pytestmark = pytest.mark.slow
SENDING, MOVING = "AGENT:HUMAN, OBJECT:DOCUMENT, RECIPIENT:HUMAN", "THEME:MACHINE, GOAL:PLACE"


def lines(frame, **counts):
    return [f"{verb}/({frame})" for verb, count in counts.items() for _ in range(count)]


def assert_as_promised(tree, best):
    totals = tree.root.verbs
    assert len({found.label for found in best}) == len(best)
    assert max(Counter(n for found in best for n in found.instances).values(), default=1) == 1
    for one, other in combinations(best, 2):
        assert len(set(list(one.verbs)[:3]) & set(list(other.verbs)[:3])) < 2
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


def fitted(text):
    return vc.Ciaula(nu=1).fit("\n".join(np.random.default_rng(0).permutation(text)))


def test_a_class_with_stray_verbs_comes_after_one_without():
    strays = {f"stray{letter}": 1 for letter in "abcdefghij"}
    sending, moving = {"send": 10, "mail": 10, "post": 10}, {"go": 10, "sail": 10, "fly": 10}
    for first, second in (strays, {}), ({}, strays):
        tree = fitted(lines(SENDING, **sending, **first) + lines(MOVING, **moving, **second))
        assert [found.size for found in tree.best_classes()] == [30, 40]


def test_verbs_that_are_alike_elsewhere_come_first():
    text = lines(SENDING, send=10, mail=10, post=10) + lines(MOVING, go=10, sail=10, fly=10)
    text += lines("TIME:ACT", last=100)
    for verb in ("send", "mail", "post"):
        text += lines(f"{verb}:ACT", **{verb: 10})
    assert [set(found.verbs) for found in fitted(text).best_classes()] == [
        {"go", "sail", "fly"},
        {"send", "mail", "post"},
    ]


def test_a_group_of_verbs_is_listed_once_and_a_verb_finds_the_classes_that_it_leads():
    text = lines(SENDING, send=10, mail=10, post=10) + lines(MOVING, send=9, sail=9, fly=9)
    text += lines("RESULT:ACT", send=8, mail=8, post=8) + lines("TOPIC:ACT", say=60)
    text += lines("CAUSE:ACT", harm=20, hurt=20, help=20) + lines("TIME:ACT", last=200)
    tree = fitted(text)
    groups = ["fly sail send", "harm help hurt", "mail post send"]
    assert sorted(" ".join(sorted(found.verbs)) for found in tree.best_classes()) == groups
    assert [found.size for found in tree.best_classes(verb="sail")] == [27]
    assert len(tree.best_classes(verb="send")) == 2 and not tree.best_classes(verb="say")
    with pytest.raises(ValueError, match="sial"):
        tree.best_classes(verb="sial")


def test_a_class_that_holds_most_of_the_data_can_be_best():
    text = lines(SENDING, send=20, mail=20, submit=20) + lines(MOVING, arrive=9, sail=9, fly=9)
    assert {c.size for c in vc.Ciaula().fit("\n".join(text)).best_classes()} == {27, 60}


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
