import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verbclust_lab.analysis.results.numbering import Numbering

labellings = st.lists(st.integers(0, 4), min_size=8, max_size=8)


def clusters(labels):
    return [[str(at) for at, own in enumerate(labels) if own == k] for k in set(labels) - {0}]


def test_merged_clusters_get_their_numbers_back_when_they_part():
    numbering = Numbering()
    assert list(numbering.assign(["abc", "de", "fg"])) == [1, 2, 3]
    merged = numbering.assign(["fg", "abcde"])
    numbering.anchor(merged)
    assert list(merged) == [3, 1]
    assert list(numbering.fork().assign(["de", "abc", "xy"])) == [2, 1, 4]


def test_the_larger_part_of_a_split_keeps_the_number():
    numbering = Numbering()
    numbering.assign(["abcde"])
    assert numbering.assign(["ab", "cde"]) == {2: ("a", "b"), 1: ("c", "d", "e")}


@given(st.lists(labellings, min_size=1, max_size=6))
@pytest.mark.slow
def test_numbers_are_distinct_repeatable_and_survive_storage(history):
    numbering = Numbering()
    for labels in history:
        shown = numbering.assign(clusters(labels))
        assert list(map(list, shown.values())) == clusters(labels)
        assert numbering.assign(clusters(labels)) == shown
    stored = json.loads(json.dumps(numbering.to_json()))
    assert Numbering.from_json(stored).fork(shown).assign(clusters(labels)) == shown
