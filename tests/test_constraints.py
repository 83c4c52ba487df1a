import itertools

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


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ({"must": [("a", "x")]}, "must-link between 'a' and 'x' contradicts the locked class"),
        ({"cannot": [("b", "a")]}, "cannot-link between 'b' and 'a' contradicts the locked class"),
        ({"locked": [["a", "b"], ["b", "x"]]}, "'b' is in two locked classes"),
        ({"locked": ["ab"]}, "is a list of verbs"),
    ],
)
def test_what_contradicts_a_lock_is_refused(links, message):
    with pytest.raises(ValueError, match=message):
        vc.Constraints(**{"locked": [["a", "b"]], **links})


def test_a_lock_decides_every_pair_of_its_verbs_without_a_link():
    links = vc.Constraints(locked=[["b", "a"], ["a", "b"]]).closure(["x", "a", "y", "b"])
    assert links.apart.nnz == 0
    assert links.decided(1).all()
    assert links.decided(0).tolist() == [True, True, False, True]


@pytest.mark.slow
def test_links_past_the_limit_are_refused_before_they_are_all_read():
    endless = ((f"a{n}", f"b{n}") for n in itertools.count())
    with pytest.raises(ValueError, match="limit of 100,000 links"):
        vc.Constraints(must=[("a", "b")], cannot=endless)
