import copy
import csv
import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.ciaula.plain_tree import Instance, as_table, classes_of, random_instances

pytestmark = pytest.mark.slow

pairs = st.frozensets(st.tuples(st.sampled_from("ABC"), st.sampled_from("xyz")), max_size=4)
instances = st.lists(st.tuples(st.sampled_from("pqrst"), pairs), min_size=1, max_size=40).map(
    lambda drawn: [Instance(number, *each) for number, each in enumerate(drawn)]
)
settings = st.fixed_dictionaries(
    {
        "nu": st.sampled_from([0, 0.5, 0.75, 0.9, 1]),
        "utility": st.sampled_from(["scaled", "literal"]),
        "split_verbs": st.booleans(),
    }
)


def through_json(tree):
    meta, arrays = tree.stored()
    return vc.Ciaula.reopened(json.loads(json.dumps(meta)), arrays)


@given(instances, settings)
def test_counts_add_up_and_each_instance_is_in_one_singleton(instances, settings):
    tree = vc.Ciaula(**settings).fit(as_table(instances))
    in_leaves = []
    for found in tree.classes():
        members = [instances[number] for number in found.instances]
        assert found.size == len(members)
        assert found.verbs == Counter(member.verb for member in members)
        counts = Counter(pair for member in members for pair in member.pairs)
        assert found.shares == {pair: n / found.size for pair, n in counts.items()}
        alike = len({member.pairs for member in members}) == 1
        if len(found.verbs) == 1 and (alike or not settings["split_verbs"]):
            assert found.children == []
            in_leaves += found.instances
        else:
            assert len(found.children) > 1
            assert sorted(n for c in found.children for n in c.instances) == found.instances
            assert all(c.parent == found and c.depth == found.depth + 1 for c in found.children)
    assert sorted(in_leaves) == list(range(len(instances)))


@given(instances, settings, st.sets(st.integers(0, 40), max_size=4), st.booleans())
def test_fitting_in_pieces_equals_fitting_at_once(instances, settings, cuts, stored):
    tree, edges = vc.Ciaula(**settings), [0, *sorted(cuts), 41]
    for start, stop in zip(edges, edges[1:], strict=False):
        tree = (through_json(tree) if stored else tree).partial_fit(as_table(instances[start:stop]))
    assert tree.to_json() == vc.Ciaula(**settings).fit(as_table(instances)).to_json()


@given(instances, settings)
def test_placing_foretells_the_fit_and_changes_nothing(instances, settings):
    *seen, last = instances
    tree = vc.Ciaula(**settings).partial_fit(as_table(seen))
    before = tree.instances, tree.stored()[1]["leaf"]
    placed = tree.place(as_table([last]))
    assert tree.instances.equals(before[0]) and (tree.stored()[1]["leaf"] == before[1]).all()
    after = classes_of(copy.copy(tree).partial_fit(as_table([last])))
    assert all(frozenset([*found.instances, last.number]) in after for found in placed.path)
    for _, step in placed.options.groupby("step"):
        (won,) = step.loc[step["won"], "utility"]
        assert len(step) == 1 or won == pytest.approx(step["utility"].max(), abs=1e-8)


@given(instances, st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_the_basic_level_is_equation_10(instances, gamma, delta, alpha):
    tree = vc.Ciaula().fit(as_table(instances))
    basic = [c for c in tree.classes(alpha=alpha) if c.omega < gamma and c.typicality > delta]
    assert tree.basic_level(gamma, delta, alpha) == basic
    several = [c for c in basic if len(c.verbs) > 1]
    assert tree.basic_level(gamma, delta, alpha, singletons=False) == several
    topmost = [c for c in basic if not any(set(c.instances) < set(o.instances) for o in basic)]
    assert tree.basic_level(gamma, delta, alpha, topmost=True) == topmost


def test_the_published_class():
    counts = {"approvare": 8, "stabilire": 7, "a": 1, "b": 1, "c": 1}
    lines = [
        f"{v}/(AGENT:HUMAN_ENTITY, OBJECT:DOCUMENT)" for v, n in counts.items() for _ in range(n)
    ]
    tree = vc.Ciaula().fit("\n".join([*lines, *["stabilire/(MEASURE:AMOUNT)"] * 3]))
    found = tree.root.children[0]
    assert found in tree.basic_level(gamma=0.6, delta=0.75)
    assert (found.size, found.verbs) == (18, counts)
    assert (round(found.omega, 2), found.typicality) == (0.28, 1)
    assert found.label == "agent: human entity · object: document"
    assert found.memberships().loc["stabilire"].tolist() == [7, 7 / 8, 7 / 10]


def test_typicality_takes_shares_strictly_above_alpha():
    tree = vc.Ciaula().fit("v/(A:x, B:y, C:z)\nv/(A:x, B:y, C:z)\nv/(A:x, B:y)\nv/(A:x)")
    assert [tree.classes(alpha=a)[0].typicality for a in (0.4, 0.5, 1)] == [0.75, 0.875, 0]
    assert tree.basic_level(alpha=0.4) == []


def test_stability_is_the_mean_best_jaccard_overlap_over_orders():
    instances = random_instances(3, 150)
    tree, generator = vc.Ciaula().fit(as_table(instances)), np.random.default_rng(7)
    orders = [[instances[at] for at in generator.permutation(150)] for _ in range(3)]
    refits = [vc.Ciaula().fit(as_table(order)) for order in orders]

    def best(found, rivals):
        own = set(found.instances)
        return max(len(own & set(r.instances)) / len(own | set(r.instances)) for r in rivals)

    basic = tree.basic_level()
    expected = {
        c.id: np.mean([best(c, r.basic_level() if c in basic else r.classes()) for r in refits])
        for c in tree.classes()
    }
    assert tree.stability(tree.classes(), orders=3, seed=7).to_dict() == pytest.approx(expected)
    assert list(tree.stability().index) == [c.id for c in basic] != []


def test_a_stray_use_of_a_verb_is_suspect():
    usual = "pay/(OBJECT:AMOUNT)\nowe/(OBJECT:AMOUNT)\nsit/(LOCATION:PLACE)\n" * 30
    tree = vc.Ciaula().fit(usual + "pay/(LOCATION:PLACE)")
    uses = tree.uses_of("pay")
    assert uses[["count", "suspect", "with"]].to_numpy().tolist() == [
        [30, False, "owe"],
        [1, True, "sit"],
    ]
    assert uses["global"].tolist() == [30 / 31, 1 / 31] == tree.profile("pay")["share"].tolist()
    with pytest.raises(ValueError, match="Nearest spellings: pay"):
        tree.uses_of("pey")


def test_the_rare_senses_of_a_verb_that_has_many_are_not_suspect():
    usual = "run/(AGENT:HUMAN)\nwalk/(AGENT:HUMAN)\n" * 33
    rare = [f"other{n}/(R{n}:T)\n" * 5 + f"run/(R{n}:T)\n" for n in range(28)]
    uses = vc.Ciaula().fit(usual + "".join(rare)).uses_of("run")
    assert (uses["global"] < 0.05).sum() > 20 and not uses["suspect"].any()


def test_rows_of_an_instance_may_be_apart_repeated_or_without_a_head():
    rows = [
        ("b", "null", "OBJECT", "GOODS", "car"),
        ("a", "nan", None, None, None),
        ("b", "null", "OBJECT", "GOODS", "van"),
        ("b", "null", "AGENT", "HUMAN", ""),
    ]
    tree = vc.Ciaula().fit(pd.DataFrame(rows, columns=["instance", "verb", "role", "type", "head"]))
    assert tree.root.instances == ["b", "a"]
    assert tree.root.shares == {("OBJECT", "GOODS"): 0.5, ("AGENT", "HUMAN"): 0.5}
    assert tree.root.heads == {("OBJECT", "GOODS"): ["car", "van"], ("AGENT", "HUMAN"): []}
    assert through_json(tree).instances.equals(tree.instances)
    assert vc.Ciaula().fit(tree.instances).to_json() == tree.to_json()


def test_typed_instances_take_new_numbers_and_the_spelling_of_the_tree():
    tree = vc.Ciaula().fit("pay/(AGENT:HUMAN_ENTITY)")
    tree.partial_fit("Pay / (agent: human entity)").partial_fit(vc.read_instances(b"pay/()"))
    assert (tree.root.instances, tree.root.verbs) == ([1, 2, 3], {"pay": 3})
    assert tree.root.shares == {("AGENT", "HUMAN_ENTITY"): 2 / 3}


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ("a/(R:T)\n\nb/(R T)", "line 3"),
        (as_table(random_instances(0, 30)[19:]), "Instance 19 is already"),
        (
            pd.DataFrame({"instance": [50], "verb": "v", "role": "R", "type": None}),
            "row 0: the type",
        ),
        (pd.DataFrame({"instance": 50, "verb": ["v", "w"], "role": "R", "type": "T"}), "two verbs"),
        (pd.DataFrame({"verb": ["v"]}), "no column 'instance', 'role', 'type'"),
        (7, "got int"),
    ],
)
def test_bad_instances_leave_the_tree_unchanged(bad, message):
    tree = vc.Ciaula().fit(as_table(random_instances(0, 20)))
    before = tree.to_json()
    with pytest.raises(ValueError, match=message):
        tree.partial_fit(bad)
    assert tree.to_json() == before


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: vc.Ciaula(1.1), "nu must"),
        (lambda tree: vc.Ciaula(float("nan")), "nu must"),
        (lambda tree: vc.Ciaula(utility="other"), "utility must"),
        (lambda tree: vc.Ciaula().basic_level(), "Call fit"),
        (lambda tree: vc.Ciaula().fit(as_table([])), "no instances"),
        (lambda tree: tree.basic_level(delta=75), "delta must"),
        (lambda tree: tree.stability(orders=0), "orders must"),
        (lambda tree: tree.place("a/()\nb/()"), "one instance"),
        (lambda tree: vc.Ciaula(split_verbs="no"), "split_verbs must"),
        (lambda tree: tree.best_classes(-1), "n must"),
        (lambda tree: tree[1], "no class 1"),
    ],
)
def test_impossible_settings_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(vc.Ciaula().fit("v/(R:T)"))


def test_too_many_instances_are_refused(monkeypatch):
    monkeypatch.setattr("verbclust_lab.ciaula.instances.MAX_INSTANCES", 2)
    with pytest.raises(ValueError, match="at most 2 instances"):
        vc.Ciaula().fit("v/()\n" * 3)


@pytest.mark.parametrize("name", ["verb", "arguments", "parent", "leaf"])
@pytest.mark.parametrize("value", [-2, 10_000])
def test_a_damaged_stored_tree_is_refused(name, value):
    meta, arrays = vc.Ciaula().fit(as_table(random_instances(0, 20))).stored()
    arrays[name].flat[4] = value
    with pytest.raises(ValueError, match="damaged"):
        vc.Ciaula.reopened(meta, arrays)


def test_exports_number_classes_as_the_tree_does(tmp_path):
    tree = vc.Ciaula().fit("=SUM(A1)/(R:T)\n=SUM(A1)/(R:T)\nété/(R:T)\nété/(R:T)\nb/(S:U)")
    listed = json.loads(tree.to_json(tmp_path / "tree.json").read_text("utf-8"))["classes"]
    assert [(c["id"], c["children"], c["verbs"]) for c in listed] == [
        (c.id, [child.id for child in c.children], c.verbs) for c in tree.classes()
    ]
    assert sorted(number for c in listed for number in c["instances"]) == [1, 2, 3, 4, 5]
    text = tree.to_csv(tmp_path / "classes.csv", delta=0.9, singletons=False).read_text("utf-8-sig")
    (row,) = csv.DictReader(text.splitlines())
    assert (row["class"], row["parent"], row["verbs"]) == ("1", "0", "'=SUM(A1) (2), été (2)")
    assert (row["omega"], row["stability"]) == ("0.5", "1.0")


def test_the_legal_basic_level_is_rich_and_stable():
    uses = vc.load_instances("legal")
    tree = vc.Ciaula(nu=0.9).fit(uses[uses["instance"].isin(uses["instance"].unique()[:3325])])
    stability = tree.stability(singletons=False)
    assert len(stability) >= 100
    assert stability.median() >= 0.8
