import pytest

import verbclust_lab as vc
from tests.bundled.class_sets import class_set


def test_fewest_classes_first_then_the_more_frequent_and_no_verb_twice():
    gold = {"a": ["x-9.1", "y-9.10"], "b": "x-9.1", "c": "x-9.1", "d": ["x-9.1", "y-9.10"]}
    data = vc.VerbData([[9], [1], [2], [5]], verbs="abcd", gold=gold)
    assert class_set(data, ["9.1", "9.10"], 1).gold.to_dict() == {"c": "x-9.1", "a": "y-9.10"}
    with pytest.raises(ValueError, match="'9.1' has 0 verbs left"):
        class_set(data, ["9.10", "9.1", "9.1"], 2)
