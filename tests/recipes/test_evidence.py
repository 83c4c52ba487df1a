import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import adjusted_rand_score

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.recipes.points import verb_points
from verbclust_lab.recipes.table import RECIPES, fit

pytestmark = pytest.mark.slow
SHORT = {"chains": 2, "burn_in": 20, "draws": 13}


def crossed():
    """Frames, head words and vectors that each sort the same verbs in a way of their own."""
    frames, heads, other = (planted(3, 10, seed=seed) for seed in range(3))
    counts = frames.to_frame().join(heads.to_frame().add_prefix("head:obj="))
    classes = {"frame": frames.gold, "head": heads.gold, "vector": other.gold}
    return vc.VerbData(counts, vectors=other.to_frame() - 7.5, encoder="a model"), classes


@pytest.mark.parametrize("kind", ["frame", "head", "vector"])
def test_the_chosen_evidence_decides_the_classes(kind):
    data, classes = crossed()
    found = vc.cluster(data, evidence=[kind], **SHORT).partition()
    assert [name for name in classes if adjusted_rand_score(classes[name], found) > 0.3] == [kind]
    assert adjusted_rand_score(classes[kind], found) == 1


def test_leaving_the_vectors_out_is_as_if_there_were_none():
    counts = crossed()[0].to_frame().assign(**{"form:past": np.arange(30)})
    both = vc.VerbData(counts, vectors=crossed()[0].vectors)
    chosen = vc.cluster(both, evidence=["head", "frame", "type"], **SHORT)
    np.testing.assert_array_equal(chosen.labels, vc.cluster(counts, **SHORT).labels)
    assert not np.array_equal(chosen.labels, vc.cluster(both, **SHORT).labels)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"evidence": ["type"]}, "no argument types. It has frames and head words and vectors"),
        ({"evidence": ["frames"]}, "one or more of 'frame'"),
        ({"evidence": []}, "one or more"),
        ({"evidence": "vector", "recipe": "paper"}, "paper recipe needs counts"),
        ({"evidence": "vector", "recipe": "raw"}, "raw recipe needs counts"),
    ],
)
def test_evidence_that_cannot_be_used_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        vc.cluster(crossed()[0], **options)


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_order_of_rows_and_columns_changes_no_draw(recipe):
    # So few counts make many ties, and classes that are far from sure.
    counts = planted(5, 12, features=60, total=4).to_frame()
    counts.columns = [f"head:obj={name}" if int(name) % 5 == 0 else name for name in counts]
    vectors = pd.DataFrame(np.random.default_rng(0).integers(3, size=(60, 4)), counts.index)

    def links(seed):
        shuffled = [
            table.sample(frac=1, random_state=seed).sample(frac=1, random_state=seed, axis=1)
            for table in (counts, vectors)
        ]
        posterior = vc.cluster(vc.VerbData(shuffled[0], vectors=shuffled[1]), recipe, **SHORT)
        return posterior.link_probabilities(counts.index), posterior.partition()[counts.index]

    (one, first), (other, second) = links(1), links(2)
    assert one.equals(other)
    assert ((one > 0) & (one < 1)).any(axis=None)
    assert adjusted_rand_score(first, second) == 1


@pytest.mark.parametrize(("size", "columns"), [(5, 6), (30, 1), (100, 3)])
def test_ratings_part_by_their_level(size, columns):
    level = np.repeat([6.5, 4, 1.5], size)
    ratings = np.random.default_rng(0).normal(level[:, None], 0.2, (len(level), columns))
    posterior = vc.cluster(vc.VerbData(vectors=ratings), **SHORT)
    assert adjusted_rand_score(level.astype(str), posterior.partition()) == 1


@settings(max_examples=10)
@pytest.mark.parametrize("encoder", [None, "a model"])
@given(
    arrays(
        float,
        st.tuples(st.integers(1, 6), st.integers(1, 3)),
        elements=st.sampled_from([0, 0, 1, -1, 6.5, 1e-200, -1e200]),
    )
)
def test_any_real_numbers_give_rows_of_shares(encoder, vectors):
    for view in fit("default", vc.VerbData(vectors=vectors, encoder=encoder)).resamples(
        vc.Constraints()
    ):
        assert set(view.sum(axis=1).round(9)) <= {0, 1}


def test_a_verb_that_lacks_one_kind_of_evidence_is_placed_by_the_other():
    data = planted(3, 10)
    counts, vectors = data.to_frame(), data.to_frame().drop("v1")
    counts.loc["v0"] = 0
    points = verb_points(vc.VerbData(counts, vectors=vectors, encoder="a model"))
    for row in (0, 1):
        assert data.gold.iloc[2 + (points[2:] @ points[row]).argmax()] == data.gold.iloc[row]


def test_the_estimator_places_unseen_verbs_by_their_vectors():
    gold = planted(3, 12)
    data = vc.VerbData(vectors=gold.to_frame() - 7.5)
    model = vc.VerbClusterer(**SHORT).fit(data.select(data.verbs[:27]))
    unseen = model.predict(data.select(data.verbs[27:]))
    assert adjusted_rand_score(gold.gold, np.r_[model.labels_, unseen]) == 1
