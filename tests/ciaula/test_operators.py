from collections import Counter

import numpy as np
import pytest
from concept_formation.cobweb import CobwebNode

import verbclust_lab as vc
from tests.ciaula.plain_tree import Instance, PlainTree, as_table, classes_of, random_instances

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("nu", "utility"), [(0.9, "scaled"), (0.5, "scaled"), (1, "scaled"), (0.97, "literal")]
)
@pytest.mark.parametrize("split_verbs", [False, True])
def test_the_jitted_tree_equals_its_plain_twin(nu, utility, split_verbs):
    moves = Counter()
    for seed in range(4 if split_verbs else 8):
        instances = random_instances(seed, 70, verbs=3 + seed, roles=2 + seed % 3)
        twin = PlainTree(nu, utility == "scaled", split_verbs).fit(instances)
        tree = vc.Ciaula(nu, utility=utility, split_verbs=split_verbs).fit(as_table(instances))
        assert classes_of(tree) == twin.classes(), seed
        moves += twin.moves
    assert set(moves) >= {"insert", "new", "merge", "split", "fork", "side by side"}


def test_the_elementary_merge_fuses_singletons_of_one_verb_as_in_the_twin():
    fused = 0
    for seed in range(20):
        instances = random_instances(seed, 40, verbs=3, roles=4, types=2)
        twin = PlainTree(0.9).fit(instances)
        assert classes_of(vc.Ciaula().fit(as_table(instances))) == twin.classes()
        fused += twin.moves["fuse"]
    assert fused > 0


@pytest.mark.parametrize("nu", [0, 0.75, 0.9, 1])
@pytest.mark.parametrize("order", ["in turn", "mixed"])
def test_one_verbs_unlike_uses_part_only_when_verbs_are_split(nu, order):
    senses = ["run/(AGENT:HUMAN_ENTITY, DESTINATION:PLACE)", "run/(OBJECT:MACHINE)"]
    text = "\n".join(sorted(senses * 20) if order == "in turn" else senses * 20)
    assert len(vc.Ciaula(nu).fit(text).classes()) == 1
    tree = vc.Ciaula(nu, split_verbs=True).fit(text)
    if nu:
        assert tree.basic_level() == tree.root.children
        assert [(c.size, c.typicality) for c in tree.basic_level()] == [(20, 1), (20, 1)]
    assert all(c.typicality == 1 for c in tree.classes() if not c.children)


@pytest.mark.parametrize(
    ("seen", "typed", "reason"),
    [
        ("a/(R:T)", "a/(R:U)", "Forced. A singleton has no subclasses"),
        ("a/(R:T)", "b/(R:T)", "differs from it in its verb"),
        ("a/(R:T)\nb/(R:T)", "b/(R:U)", "differs from it in its roles or types"),
        ("a/(R:T)\nb/(R:T)", "b/(R:T)", "only the verb tells"),
        ("a/(R:T)\nb/(R:T)", "c/(R:T)", "none has this verb"),
        (
            "a/(R:T)\na/(R:T)\nb/(S:T)\nb/(S:T)",
            "c/()",
            "A tie of 2 options. Among equals, the class",
        ),
    ],
)
def test_ties_and_forced_moves_are_given_their_reason(seen, typed, reason):
    placed = vc.Ciaula().fit(seen).place(typed)
    assert reason in placed.reasons[0] and len(placed.reasons) == placed.options["step"].max()


def cobweb_utility(partition):
    parent = CobwebNode()
    for members in partition:
        parent.children.append(CobwebNode())
        for member in members:
            parent.increment_counts(dict(member.pairs))
            parent.children[-1].increment_counts(dict(member.pairs))
    # concept_formation averages over the roles that a class has, where Equation 5 sums. With
    # every role in every instance, that is one constant factor.
    return parent.category_utility() * len(list(parent.attrs()))


@pytest.mark.parametrize("seed", range(5))
def test_category_utility_agrees_with_concept_formation(seed):
    *seen, last = [one for one in random_instances(seed, 300, verbs=30) if len(one.pairs) == 3]
    tree = vc.Ciaula(1, utility="literal").fit(as_table(seen))
    by_number = {instance.number: instance for instance in seen}
    parts = [[by_number[number] for number in child.instances] for child in tree.root.children]
    options = tree.place(as_table([last])).options.query("step == 1").groupby("operator")
    inserted = [[part + [last] * (part is host) for part in parts] for host in parts]
    found = options["category_utility"].agg(list)
    assert found["insert"] == pytest.approx([cobweb_utility(each) for each in inserted])
    assert found["new"] == pytest.approx([cobweb_utility([*parts, [last]])])


def test_utilities_worked_by_hand():
    tree = vc.Ciaula(0.9).fit("pay/(OBJECT:AMOUNT)\nfile/(OBJECT:DOCUMENT)")
    options = tree.place("pay/(OBJECT:AMOUNT)").options.query("step == 1")
    # Sum x^2 is 5/9 at the root, and 1, 2/3 and 1 within the classes; the scale is 3 x 2.
    expected = [6 * (1 - 5 / 9) / 2, 6 * (2 / 3 - 5 / 9) / 2, 6 * (1 - 5 / 9) / 3]
    assert list(options["operator"]) == ["insert", "insert", "new"]
    assert list(options["category_utility"]) == pytest.approx(expected)
    assert list(options["utility"]) == pytest.approx(0.9 * np.array(expected) + [0.1, 0, 0])
    assert list(options["won"]) == [True, False, False]


@pytest.mark.parametrize("nu", [0.5, 0.9, 1])
@pytest.mark.parametrize("odd", [0, 1, 1500])
def test_verbs_with_identical_pairs_hang_side_by_side(nu, odd):
    same, other = frozenset({("AGENT", "HUMAN")}), frozenset({("AGENT", "HUMAN"), ("OBJECT", "X")})
    instances = [Instance(at, f"v{at % 2000}", other if at == odd else same) for at in range(3000)]
    assert vc.Ciaula(nu).fit(as_table(instances)).depth <= 3


def test_the_literal_utility_collapses_to_about_one_class_a_verb():
    table = as_table(random_instances(0, 1500, verbs=60))
    assert len(vc.Ciaula(utility="literal").fit(table).classes()) < 2 * 60
    assert len(vc.Ciaula().fit(table).classes()) > 600


def test_the_arrays_grow_without_changing_the_tree():
    table = as_table(random_instances(1, 9000, verbs=900, roles=5, types=4))
    whole = vc.Ciaula().fit(table)
    resumed = vc.Ciaula.reopened(*vc.Ciaula().fit(table[table["instance"] < 5000]).stored())
    resumed.partial_fit(table[table["instance"] >= 5000])
    assert classes_of(resumed) == classes_of(whole)
