import pytest

import verbclust_lab as vc
from verbclust_lab.evaluation.class_sets import LEVIN17, class_set


@pytest.mark.slow
def test_levin17_follows_from_novels_by_the_rule():
    rebuilt = class_set(vc.load_verbs("novels"), LEVIN17, 12)
    assert rebuilt.gold.to_dict() == vc.load_verbs("levin17").gold.to_dict()


def test_fewest_classes_first_then_the_more_frequent_and_no_verb_twice():
    gold = {"a": ["x-9.1", "y-9.10"], "b": "x-9.1", "c": "x-9.1", "d": ["x-9.1", "y-9.10"]}
    data = vc.VerbData([[9], [1], [2], [5]], verbs="abcd", gold=gold)
    assert class_set(data, ["9.1", "9.10"], 1).gold.to_dict() == {"c": "x-9.1", "a": "y-9.10"}
    with pytest.raises(ValueError, match="'9.1' has 0 verbs left"):
        class_set(data, ["9.10", "9.1", "9.1"], 2)
