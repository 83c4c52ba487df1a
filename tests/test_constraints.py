import pytest

import verbclust_lab as vc


def test_a_conflict_gives_the_chain_that_causes_it():
    must = [("gaze", "stare"), ("run", "walk"), ("peer", "stare"), ("peer", "look")]
    with pytest.raises(ValueError, match="'gaze' and 'look'.* gaze = stare = peer = look\\."):
        vc.Constraints(must, cannot=[("run", "gaze"), ("gaze", "look")])


def test_a_conflict_at_the_ends_of_a_long_chain():
    with pytest.raises(ValueError, match="'0' and '5000'"):
        vc.Constraints([(n, n + 1) for n in range(5000)], [(0, 5000)])


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"cannot": [("run", "run")]}, "from itself"),
        ({"must": ("go", "do")}, "pair of verbs"),
        ({"must": [("a", "b", "c")]}, "pair of verbs"),
    ],
)
def test_malformed_links(links, message):
    with pytest.raises(ValueError, match=message):
        vc.Constraints(**links)


def test_repeats_count_once():
    assert vc.Constraints([("a", "b"), ["b", "a"]]).must == (("a", "b"),)


def test_an_unknown_verb_gets_its_nearest_spellings():
    with pytest.raises(ValueError, match="'stair'. Nearest spellings: stare"):
        vc.Constraints([("gaze", "stair")]).closure(["gaze", "stare", "run"])
