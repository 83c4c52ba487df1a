from itertools import combinations

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import chi2_contingency, false_discovery_control

from tests.corpus.notation import conllu
from tests.questions.corpora import GENRES, HABITS, extracted, text
from verbclust_lab.questions.compare import Comparison, compare
from verbclust_lab.questions.shuffling import VerbTest, p_values


@pytest.fixture(scope="module")
def genres(tmp_path_factory):
    uses = extracted(tmp_path_factory.mktemp("compare") / "a.conllu", GENRES)
    return uses.select(genre="news"), uses.select(genre="talk")


def test_swapped_verbs_are_found_with_what_changed(genres):
    table = compare(*genres)
    assert set(table.index[table["changed"]]) == set(table.index[:2]) == {"make", "sleep"}
    make = table.loc["make"]
    assert "NP" in make["more_in_a"] and make["more_in_b"] == ["INTRANS"]
    assert (make["gained"], make["lost"]) == (["walk"], ["read"])
    assert table.equals(compare(*genres))


def test_every_figure_is_the_number_of_its_lines(genres):
    found = Comparison(*genres)
    for feature, counts in found.differences("make").iterrows():
        assert [len(found.uses(side, "make", feature)) for side in (0, 1)] == [counts.a, counts.b]
    assert len(found.uses(1, "make")) == found.table.loc["make", "uses_b"] == 48


def test_documents_with_habits_of_their_own_are_no_difference(tmp_path):
    uses = extracted(tmp_path / "a.conllu", text(24, whim=1.0))
    rng, flagged, low = np.random.default_rng(0), 0, 0
    for _ in range(15):
        names = rng.permutation(uses.documents.index.tolist())
        table = compare(uses.select(documents=names[:12]), uses.select(documents=names[12:]))
        flagged, low = flagged + table["changed"].any(), low + (table["p_value"] <= 0.1).sum()
    # Shuffling single uses would put 4 in 10 below 0.1.
    assert flagged <= 2 and low <= 0.2 * 15 * len(HABITS)


def test_the_statistic_and_p_value_match_a_plain_enumeration():
    uses, having = np.array([5, 7, 4, 6, 9, 3, 8, 5]), np.array([4, 6, 1, 5, 2, 1, 3, 0])
    counts = sparse.coo_array(having[None] * 1.0)

    def plain(first):
        side = np.isin(range(8), first)
        table = [[having[s].sum(), (uses - having)[s].sum()] for s in (side, ~side)]
        return chi2_contingency(table, correction=False).statistic

    side = np.arange(8) < 4
    assert VerbTest(uses, counts, side, 1).observed == pytest.approx(plain(range(4)))
    exact = np.mean([plain(c) >= plain(range(4)) - 1e-9 for c in combinations(range(8), 4)])
    tests = [VerbTest(uses, counts, side, 1) for _ in range(40)]
    found = p_values(tests, 0.05, np.random.default_rng(0), int)
    assert np.mean(found) == pytest.approx(exact, rel=0.15)


def simulated(rng, sides, lengths, shift):
    """Each document has a habit of its own, and the first side's are shifted."""
    in_first = np.repeat([True, False], sides)
    uses = 1 + rng.poisson(np.repeat(lengths, sides))
    having = rng.binomial(uses, 0.5 * rng.beta(3, 3, len(uses)) + shift * in_first)
    return VerbTest(uses, sparse.coo_array([having * 1.0, uses - having]), in_first, 10)


@pytest.mark.parametrize("changed", [0, 1, 15])
@pytest.mark.parametrize(
    ("sides", "lengths"), [((40, 40), (1, 1)), ((25, 300), (1, 1)), ((15, 200), (4, 0.3))]
)
def test_changes_are_found_and_little_else_whatever_the_sizes_of_the_sides(sides, lengths, changed):
    rng = np.random.default_rng(0)
    tests = [simulated(rng, sides, lengths, 0.5 * (verb < changed)) for verb in range(57)]
    flagged = false_discovery_control(p_values(tests, 0.05, rng, int)) <= 0.05
    assert flagged[:changed].sum() >= 0.9 * changed
    assert flagged[changed:].sum() <= 1 + 0.15 * changed


def test_shuffling_ends_where_next_to_no_shuffle_can_be_counted():
    uses = np.array([4, 3, 3, *[1] * 300])
    test = VerbTest(uses, sparse.coo_array([uses * (uses > 1.0) * 1.0]), uses > 1, 10)
    assert p_values([test], 0.05, np.random.default_rng(0), int)[0] > 0.05


def test_two_corpora_are_framed_as_one(tmp_path):
    """Alone, the second corpus would pool its one rare frame and so differ from the first."""
    common = "waits=wait/VBZ/root/0 for/IN/case/3 bus/NN/obl/1"

    def corpus(name, extra):
        documents = "".join(f"# newdoc\n{conllu(common, common)}" for _ in range(8))
        others = conllu(*[common.replace("wait", "look")] * extra) if extra else ""
        return extracted(tmp_path / name, documents + others, pool=20, language="en")

    a, b = corpus("a.conllu", 10), corpus("b.conllu", 0)
    assert set(a.to_frame()["frame"]) != set(b.to_frame()["frame"])
    table = compare(a, b)
    assert table.loc["wait", ["distance", "changed", "note"]].tolist() == [0, False, ""]
    assert table.loc["look", ["p_value", "note"]].tolist() == [1, "too few uses to tell"]


def test_it_says_when_there_is_too_little_to_tell(genres):
    def first(count):
        return [uses.select(documents=uses.documents.index[:count]) for uses in genres]

    with pytest.raises(ValueError, match=r"too few documents to tell \(3 against 3\)"):
        compare(*first(3))
    with pytest.warns(UserWarning, match="few documents"):
        compare(*first(5))
    with pytest.raises(ValueError, match="too few uses"):
        compare(*genres, min_count=49)
    with pytest.warns(UserWarning, match="share 12 documents"):
        assert not compare(genres[0], genres[0])["changed"].any()
    with pytest.raises(ValueError, match="second corpus must be uses"):
        compare(genres[0], "talk")
