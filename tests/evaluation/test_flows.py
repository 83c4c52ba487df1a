import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbclust_lab.evaluation.flows import Flows

CLASSES = st.dictionaries(st.sampled_from("bcdefghij"), st.integers(0, 4)).map({"a": 0}.__or__)


def test_a_verb_that_leaves_its_class_is_a_stray_and_the_same_classes_never_cross():
    before = dict(zip("abcdefg", [1, 1, 1, 1, 2, 2, 3], strict=True))
    found = Flows.between(before, dict(zip("abcdef", "yyyxxx", strict=True)))
    assert [("".join(band.verbs), band.kind) for band in found.bands] == [
        ("abc", "main"),
        ("ef", "main"),
        ("d", "stray"),
        ("g", "none"),
    ]
    assert (found.left, found.right) == (["1", "2", "3"], ["y", "x", "(none)"])
    assert Flows.between(before, before, most=2).left == ["1", "2", "(others)"]


@given(CLASSES, CLASSES)
def test_every_verb_is_in_one_band_and_the_bands_just_fill_their_classes(one, other):
    found = Flows.between(one, other)
    assert sorted(verb for band in found.bands for verb in band.verbs) == sorted(one | other)
    nodes, ends = found.stacked(1, least=3, gap=1)
    for side in (0, 1):
        held = [node.top + at for node in nodes[side] for at in range(node.size)]
        bands = zip(found.bands, ends, strict=True)
        filled = [tops[side] + at for band, tops in bands for at in range(len(band.verbs))]
        assert sorted(filled) == pytest.approx(held)


def test_what_cannot_be_compared_is_refused():
    with pytest.raises(ValueError, match="no verb in common"):
        Flows.between({"a": 1}, {"b": 1})
    with pytest.raises(ValueError, match="from verb to class"):
        Flows.between({"a": 1}, None)
