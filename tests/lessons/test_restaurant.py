from collections import Counter

import numpy as np
import pytest

import verbclust_lab as vc
from tests.dpmm import exact
from verbclust_lab.lessons.restaurant import seat


def test_table_sizes_follow_the_prior_of_the_mixture():
    expected = Counter()
    for labels, p in exact.posterior(np.zeros((5, 2)), vc.Constraints(), 1.7).items():
        expected[tuple(np.bincount(labels))] += p
    seen = Counter(tuple(seat(5, 1.7, seed)) for seed in range(8000))
    assert sum(abs(seen[sizes] / 8000 - p) for sizes, p in expected.items()) / 2 < 0.03


def test_the_sliders_reseat_the_verbs_and_redraw():
    restaurant = vc.lessons.Restaurant(204)
    few = restaurant.tables
    restaurant.alpha.value = 30
    many = restaurant.tables
    assert sum(few) == sum(many) == 204 and len(few) < len(many)
    assert restaurant._view.spec["title"]["text"].endswith(f": {len(many)}")
    restaurant.seed.value = 1
    assert restaurant.tables != many


def test_a_saved_notebook_keeps_a_picture():
    shown = vc.lessons.Restaurant(10)._repr_mimebundle_()
    assert shown["image/png"].startswith("iVBOR")
    assert "application/vnd.jupyter.widget-view+json" in shown


@pytest.mark.parametrize(("verbs", "alpha", "named"), [(0, 1, "verbs"), (5, 0, "alpha")])
def test_impossible_settings_are_named(verbs, alpha, named):
    with pytest.raises(ValueError, match=f"{named} must be"):
        vc.lessons.Restaurant(verbs, alpha=alpha)
